//! One number, of whatever type. In later cells `let w = 0.5;` is an `f64` and `let n = 3;` an `i32`.

use super::error::{Result, bail};

/// The largest count that GL takes.
pub const LARGEST: u32 = i32::MAX as u32;

/// Any of Rust's integer and float types.
pub trait Number: Copy {
    #[doc(hidden)]
    fn get(self) -> f64;
}

macro_rules! numbers {
    ($($ty:ty),*) => {$(
        impl Number for $ty {
            fn get(self) -> f64 {
                self as f64
            }
        }
    )*};
}

numbers!(f32, f64, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

impl<T: Number> Number for &T {
    fn get(self) -> f64 {
        (*self).get()
    }
}

/// A count or a size, with any fraction dropped as JavaScript drops it.
pub fn whole(what: &str, value: f64, least: u32, most: u32) -> Result<u32> {
    if !(f64::from(least)..f64::from(most) + 1.0).contains(&value) {
        bail!("{what} is {value}, and must be from {least} to {most}");
    }
    Ok(value as u32)
}

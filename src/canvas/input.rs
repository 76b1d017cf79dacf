//! Takes numbers in whatever Rust type a cell happens to hold them.
//!
//! Generic code is compiled again in every cell, so it does no more here than reach a plain function.

use glam::{
    DMat4, DVec2, DVec3, DVec4, IVec2, IVec3, IVec4, Mat2, Mat3, Mat4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4,
};

use crate::values::constants::*;
use crate::values::glsl_type::{Base, GlslType};
use crate::values::number::Number;
use crate::values::numbers::Numbers;

/// A number, a bool, a glam vector or matrix, or an array, slice or `Vec` of those.
pub trait Value {
    #[doc(hidden)]
    const SCALAR: Scalar;
    /// The type of its innermost glam value.
    #[doc(hidden)]
    const SHAPE: Option<GlslType> = None;

    #[doc(hidden)]
    fn write(&self, bytes: &mut Vec<u8>);

    #[doc(hidden)]
    fn write_all(values: &[Self], bytes: &mut Vec<u8>)
    where
        Self: Sized,
    {
        values.iter().for_each(|value| value.write(bytes));
    }
}

/// Converting so many values and then copying them is quicker than appending each.
const BATCH: usize = 4096;

macro_rules! values {
    ($($ty:ty: $scalar:ident, $shape:expr, |$value:ident| $stored:expr;)*) => {$(
        impl Value for $ty {
            const SCALAR: Scalar = $scalar;
            const SHAPE: Option<GlslType> = $shape;

            #[inline(never)]
            fn write(&self, bytes: &mut Vec<u8>) {
                let $value = *self;
                bytes.extend_from_slice(bytemuck::bytes_of(&$stored));
            }

            #[inline(never)]
            fn write_all(values: &[Self], bytes: &mut Vec<u8>) {
                for batch in values.chunks(BATCH) {
                    let stored: Vec<_> = batch.iter().map(|&$value| $stored).collect();
                    bytes.extend_from_slice(bytemuck::cast_slice(&stored));
                }
            }
        }
    )*};
}

values! {
    f32: FLOAT, None, |value| value;
    i8: BYTE, None, |value| value;
    i16: SHORT, None, |value| value;
    i32: INT, None, |value| value;
    u8: UNSIGNED_BYTE, None, |value| value;
    u16: UNSIGNED_SHORT, None, |value| value;
    u32: UNSIGNED_INT, None, |value| value;
    f64: FLOAT, None, |value| value as f32;
    // By way of f64, so that a value out of range saturates and does not wrap.
    i64: INT, None, |value| value.get() as i32;
    isize: INT, None, |value| value.get() as i32;
    u64: UNSIGNED_INT, None, |value| value.get() as u32;
    usize: UNSIGNED_INT, None, |value| value.get() as u32;
}

const fn shape(base: Base, columns: u8, rows: u8) -> Option<GlslType> {
    Some(GlslType::numeric(base, columns, rows))
}

values! {
    bool: UNSIGNED_BYTE, None, |value| u8::from(value);
    Vec2: FLOAT, shape(Base::Float, 1, 2), |value| value.to_array();
    Vec3: FLOAT, shape(Base::Float, 1, 3), |value| value.to_array();
    Vec4: FLOAT, shape(Base::Float, 1, 4), |value| value.to_array();
    DVec2: FLOAT, shape(Base::Float, 1, 2), |value| value.as_vec2().to_array();
    DVec3: FLOAT, shape(Base::Float, 1, 3), |value| value.as_vec3().to_array();
    DVec4: FLOAT, shape(Base::Float, 1, 4), |value| value.as_vec4().to_array();
    IVec2: INT, shape(Base::Int, 1, 2), |value| value.to_array();
    IVec3: INT, shape(Base::Int, 1, 3), |value| value.to_array();
    IVec4: INT, shape(Base::Int, 1, 4), |value| value.to_array();
    UVec2: UNSIGNED_INT, shape(Base::Uint, 1, 2), |value| value.to_array();
    UVec3: UNSIGNED_INT, shape(Base::Uint, 1, 3), |value| value.to_array();
    UVec4: UNSIGNED_INT, shape(Base::Uint, 1, 4), |value| value.to_array();
    Mat2: FLOAT, shape(Base::Float, 2, 2), |value| value.to_cols_array();
    Mat3: FLOAT, shape(Base::Float, 3, 3), |value| value.to_cols_array();
    Mat4: FLOAT, shape(Base::Float, 4, 4), |value| value.to_cols_array();
    DMat4: FLOAT, shape(Base::Float, 4, 4), |value| value.as_mat4().to_cols_array();
}

macro_rules! sequences {
    ($([$($generics:tt)*] $ty:ty),*) => {$(
        impl<$($generics)*> Value for $ty {
            const SCALAR: Scalar = T::SCALAR;
            const SHAPE: Option<GlslType> = T::SHAPE;

            fn write(&self, bytes: &mut Vec<u8>) {
                T::write_all(self, bytes);
            }
        }
    )*};
}

sequences!([T: Value] [T], [T: Value] Vec<T>, [T: Value, const N: usize] [T; N]);

impl<T: Value + ?Sized> Value for &T {
    const SCALAR: Scalar = T::SCALAR;
    const SHAPE: Option<GlslType> = T::SHAPE;

    fn write(&self, bytes: &mut Vec<u8>) {
        (**self).write(bytes);
    }
}

/// Numbers as a call was given them.
#[doc(hidden)]
pub struct Given {
    pub(crate) numbers: Numbers,
    pub(crate) shape: Option<GlslType>,
}

impl Given {
    fn empty(scalar: Scalar, shape: Option<GlslType>) -> Given {
        Given { numbers: Numbers { scalar, bytes: Vec::new() }, shape }
    }
}

/// A [`Value`] or an iterator of them. `Kind` only tells the two apart, and is always inferred.
pub trait Data<Kind> {
    #[doc(hidden)]
    fn given(self) -> Given;
}

#[doc(hidden)]
pub struct Whole;
#[doc(hidden)]
pub struct Streamed;

impl<T: Value> Data<Whole> for T {
    fn given(self) -> Given {
        let mut given = Given::empty(T::SCALAR, T::SHAPE);
        self.write(&mut given.numbers.bytes);
        given
    }
}

impl<I: Iterator<Item: Value>> Data<Streamed> for I {
    fn given(self) -> Given {
        let mut given = Given::empty(I::Item::SCALAR, I::Item::SHAPE);
        for value in self {
            value.write(&mut given.numbers.bytes);
        }
        given
    }
}

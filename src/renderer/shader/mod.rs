//! A browser's verdict on a shader, what the shader declares, and its text for the driver.

mod advice;
mod angle;
mod declarations;
mod errors;
mod link_rules;
pub mod loop_guard;
mod reflect;

pub use angle::{Compiled, Translator};
pub use reflect::{driver_name, interface, uniforms};

//! What the `shaderbook` program needs from the library. It is no part of the public API.

mod cell;
#[cfg(feature = "renderer")]
mod kernel;
#[cfg(not(feature = "renderer"))]
pub mod prebuilt;
#[cfg(all(unix, feature = "renderer"))]
mod scenes;
pub mod variables;

pub use cell::*;
#[cfg(feature = "renderer")]
pub use kernel::*;
#[cfg(all(unix, feature = "renderer"))]
pub use scenes::Scenes;

//! WebGL2's vocabulary for Rust notebooks and tests: draw offscreen, see the picture, and ask why
//! it looks that way. Start at [`Canvas`].
//!
//! In a notebook the `shaderbook` program does the drawing. With the `renderer` feature, an
//! ordinary program draws in its own process.
#![deny(unsafe_code)]
// Without the renderer, only the public API is exported, and the parts that only the renderer reads lie idle.
#![cfg_attr(not(feature = "renderer"), warn(missing_docs), allow(dead_code))]

// evcxr takes an error in any file called lib.rs for the cell's own, so no code lives here.
mod canvas;
mod client;
mod display;
mod explain;
mod figures;
mod mesh;
mod picture;
mod playback;
pub mod prelude;
#[cfg(feature = "renderer")]
mod renderer;
mod settings;
mod transforms;
mod transport;
mod values;

// For the kernel and the code that it generates. These are not public API.
#[cfg(all(unix, feature = "renderer"))]
#[doc(hidden)]
pub mod cells;
#[cfg(feature = "renderer")]
#[doc(hidden)]
pub mod glsl;
#[cfg(feature = "renderer")]
#[doc(hidden)]
pub mod host;
#[doc(hidden)]
pub mod lock;
#[cfg(unix)]
#[doc(hidden)]
pub mod runtime;
#[doc(hidden)]
pub mod session;
#[cfg(all(unix, feature = "renderer"))]
#[doc(hidden)]
pub mod shadertoy;
#[doc(hidden)]
pub mod spelling;

pub use glam;

pub use crate::canvas::blit::BlitSource;
pub use crate::canvas::buffer::IntoBuffer;
pub use crate::canvas::carried::Carried;
pub use crate::canvas::input::{Data, Value};
pub use crate::canvas::uniforms::UniformValue;
pub use crate::explain::draw_call::{BoundTexture, DrawCall};
pub use crate::explain::event::{Event, Stored, Test};
pub use crate::explain::history::History;
pub use crate::explain::note::Note;
pub use crate::explain::notes::Notes;
pub use crate::explain::passes::{Pass, Passes};
pub use crate::explain::probe::Probe;
pub use crate::explain::texture_view::TextureView;
pub use crate::explain::trace::Trace;
pub use crate::explain::vertex::{Primitive, Vertex};
pub use crate::explain::vertices::Vertices;
pub use crate::figures::check::{Check, CheckTarget};
pub use crate::figures::grid::Tile;
pub use crate::mesh::MeshPart;
pub use crate::prelude::*;
pub use crate::transforms::Point;
pub use crate::values::error::Error;
pub use crate::values::expression::Expression;
pub use crate::values::protocol::RendererInfo;
pub use crate::values::trace::{Fault, TracedLoop, TracedValue};

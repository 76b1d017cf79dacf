//! GLSL cells, from their text to the passes that they play. The kernel and the command share this.

mod binding;
pub mod channel;
mod comments;
mod dialect;
mod drawings;
mod graph;
mod header;
mod include;
pub mod inputs;
mod levels;
mod line;
mod lines;
mod marks;
mod notebook;
mod pass;
mod questions;
mod scenes;
mod server;
mod stages;
pub(crate) mod stand_in;
pub(crate) mod textures;

pub use self::header::{GlslCell, Kind, MAGICS, Named, is_glsl, size};
pub use self::include::Expanded;
pub use self::line::{LINE_MAGICS, LineMagic, has_lines};
pub use self::lines::Wanted;
pub use self::marks::{Mark, marks_in_shader};
pub use self::notebook::GlslCells;
pub use self::server::serve;
pub use crate::figures::frames::{Remark, tell_user};
pub use crate::figures::reference::{TOLERANCE, compare};
pub use crate::playback::export::Run;

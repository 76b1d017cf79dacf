//! The renderer: the only code that knows GL, ANGLE and the image formats.
//!
//! It holds nothing but caches, so it can be killed and started again at any time.

mod answer;
mod cache;
mod calls;
mod codecs;
pub mod diagnostic;
mod exit;
mod gpu;
mod in_process;
mod layout;
mod models;
mod page;
mod plan;
#[cfg(unix)]
pub mod server;
mod shader;
mod trace;
mod watchdog;
mod worker;

pub use codecs::video::require_ffmpeg;
pub use in_process::answer_here;

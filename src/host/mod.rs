//! What the kernel asks of the library beyond its public API and its GLSL cells.

mod sources;
mod warm_up;

pub use self::sources::{THIN_SOURCES, fingerprint};
pub use self::warm_up::warm_up;
pub use crate::display::cell_event::{CellEvent, EVENT_START, Ending, Exit, Fault, Kept};
pub use crate::display::{BEGIN_CONTENT, Bundle, END_CONTENT};
pub use crate::renderer::diagnostic::{Diagnostic, Quote};
#[cfg(unix)]
pub use crate::renderer::server::serve;
pub use crate::transport::VERSION;
pub use crate::values::constants::is_constant;
pub use crate::values::error::QuotedLine;

//! What our kernel adds to the code of each Rust cell.

use std::io::{self, Write};
use std::panic::{self, Location};
use std::sync::Once;

use crate::display::push_block;
use crate::session::note_cell_edge;

/// A content type that says that the cell's own code has started.
pub const STARTED: &str = "shaderbook/started";
/// A content type for why a cell is failing: a line with the place, if any, and then the reason.
pub const FAILURE: &str = "shaderbook/failure";

fn tell_kernel(mime: &str, content: &str) {
    let mut block = String::new();
    push_block(&mut block, mime, content);
    print!("{block}");
}

fn report(place: Option<&Location>, reason: &str) {
    let place = place.map_or(String::new(), |place| format!("{}:{}", place.file(), place.line()));
    tell_kernel(FAILURE, &format!("{place}\n{reason}"));
}

/// Reports the error that a `?` ended the cell with.
#[track_caller]
pub fn report_error(reason: &str) {
    report(Some(Location::caller()), reason);
}

/// Lives as long as a cell runs.
pub struct RunningCell;

impl RunningCell {
    pub fn start() -> RunningCell {
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            panic::set_hook(Box::new(|panic| {
                report(panic.location(), panic.payload_as_str().unwrap_or("the cell panicked"));
            }));
        });
        tell_kernel(STARTED, "");
        note_cell_edge();
        RunningCell
    }
}

impl Drop for RunningCell {
    fn drop(&mut self) {
        note_cell_edge();
        // An unfinished line would otherwise appear under the next cell.
        io::stdout().flush().ok();
    }
}

/// A pattern that evcxr does not look into.
#[doc(hidden)]
#[macro_export]
macro_rules! local {
    ($pattern:pat) => {
        $pattern
    };
}

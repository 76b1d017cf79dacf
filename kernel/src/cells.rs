//! Sends each cell to its language.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;

use anyhow::Result;
use shaderbook::cells::{Mark, is_glsl};
use shaderbook::host;
use shaderbook::session::Session;

use crate::frontend::{CellResult, Completions, Data, Failure, Frontend};
use crate::glsl::Glsl;
use crate::process::interrupt::Interrupts;
use crate::rust::{RustCells, glsl_strings};

pub struct Cells {
    rust: RustCells,
    glsl: Glsl,
    interrupts: Arc<Interrupts>,
}

/// The library panics on misuse, and neither that nor a bug of ours may cost the user their kernel.
fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let reason =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Failure::new("Panic", reason.unwrap_or("the kernel could not run this cell"))
    })
}

impl Cells {
    pub fn start(
        session: &Session,
        frontend: Arc<dyn Frontend>,
        interrupts: Arc<Interrupts>,
    ) -> Result<Cells> {
        // Any fault is left for the user's first draw to report.
        thread::spawn(|| host::warm_up().ok());
        let glsl = Glsl::new(session.clone(), frontend)?;
        Ok(Cells {
            rust: RustCells::start(session.clone(), glsl.last_picture.clone(), interrupts.clone())?,
            glsl,
            interrupts,
        })
    }

    /// Names the cell that runs next.
    pub fn enter(&self, cell_id: &str) {
        self.glsl.enter(cell_id);
    }

    pub fn marks(&mut self, code: &str) -> Vec<Mark> {
        let _busy = self.interrupts.allow();
        guarded(|| if is_glsl(code) { self.glsl.marks(code) } else { glsl_strings::marks(code) })
            .unwrap_or_default()
    }

    /// Runs `%` lines on a cell's picture. `None` if that PNG is not the last that draws made in the cell.
    pub fn about(
        &mut self,
        cell_id: &str,
        png: &[u8],
        lines: &[String],
        keep: bool,
    ) -> Option<Vec<CellResult>> {
        let _busy = self.interrupts.allow();
        guarded(|| self.glsl.about(cell_id, png, lines, keep, &mut self.rust)).ok()?
    }

    /// `count` is the number in the cell's margin.
    pub fn execute(&mut self, code: &str, count: usize) -> CellResult {
        let _busy = self.interrupts.allow();
        let outcome = guarded(|| {
            if is_glsl(code) {
                return self.glsl.execute(code, &mut self.rust);
            }
            self.glsl.before_rust_cell();
            let value = self.rust.execute(code, count)?;
            value.iter().for_each(|value| self.glsl.last_picture.note(value));
            Ok(value)
        });
        outcome.flatten().map_err(|failure| match self.interrupts.is_raised() {
            true => Failure { kind: "Interrupted", ..failure },
            false => failure,
        })
    }

    /// Called now and then while no request is waiting.
    pub fn idle(&mut self) {
        self.rust.warm_up();
    }

    pub fn complete(&mut self, code: &str, cursor: usize) -> Option<Completions> {
        let complete = || {
            if is_glsl(code) {
                Some(self.glsl.complete(code, cursor))
            } else {
                self.rust.complete(code, cursor)
            }
        };
        guarded(complete).ok()?
    }

    pub fn inspect(&mut self, code: &str, cursor: usize) -> Option<Data> {
        guarded(
            || if is_glsl(code) { self.glsl.inspect(code, cursor) } else { self.rust.inspect(code, cursor) },
        )
        .ok()?
    }
}

/// Whether a console should run what has been typed. An empty line always ends a cell.
pub fn is_complete(code: &str) -> bool {
    let ends_in_empty_line = code.trim_end_matches(' ').ends_with('\n');
    ends_in_empty_line
        || (!code.trim_start().starts_with("%%") && code.parse::<proc_macro2::TokenStream>().is_ok())
}

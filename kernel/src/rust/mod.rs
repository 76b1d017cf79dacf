//! Rust cells. Each is parsed and rewritten as code that evcxr gets right, and then built and run by evcxr.

mod assist;
mod cell;
mod commands;
mod diagnostic;
mod errors;
pub mod glsl_strings;
mod hints;
mod item;
mod items;
mod notebook;
mod plan;
mod program;
mod rewrite;
mod run;
mod scope;
mod source_map;
mod syntax;
mod variable;

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use shaderbook::host::Bundle;
use shaderbook::session::Session;

use self::cell::Cell;
use self::notebook::Notebook;
use crate::evcxr::Starting;
use crate::frontend::{CellResult, Completions, Data, Failure, Frontend, Stream, data_of};
use crate::process::interrupt::Interrupts;

pub struct RustCells {
    evcxr: Starting,
    frontend: Arc<dyn Frontend>,
    interrupts: Arc<Interrupts>,
    pub notebook: Notebook,
}

impl RustCells {
    pub fn start(
        session: Session,
        frontend: Arc<dyn Frontend>,
        interrupts: Arc<Interrupts>,
    ) -> Result<RustCells> {
        let evcxr = Starting::new(session, frontend.clone(), interrupts.clone())?;
        Ok(RustCells { evcxr, frontend, interrupts, notebook: Notebook::default() })
    }

    /// `count` is the number in the cell's margin.
    pub fn execute(&mut self, text: &str, count: usize) -> CellResult {
        let (notebook, clock) = (&mut self.notebook, Instant::now());
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let (commands, code) = commands::split(notebook.sources.add(count, text.clone()), &text);
        let has_code = !code.parse::<proc_macro2::TokenStream>().is_ok_and(|tokens| tokens.is_empty());
        if commands.is_empty() && !has_code {
            return Ok(None);
        }
        let evcxr = self.evcxr.wait()?;
        let cell = Cell::parse(notebook.sources.latest(), &code)
            .map_err(|(message, span)| syntax::error(&code, &message, span, evcxr, &notebook.sources))?;
        let answers = Some(notebook.obey(&commands, evcxr)?).filter(|answers| !answers.is_empty());
        if !has_code {
            return Ok(answers);
        }
        let value = notebook.run(&cell, evcxr, &*self.frontend)?;
        if self.interrupts.is_raised() {
            return Err(Failure::new("Interrupted", "interrupted"));
        }
        if notebook.formats.shows_time {
            self.frontend.print(Stream::Stdout, &format!("Took {} ms\n", clock.elapsed().as_millis()));
        }
        answers.iter().filter(|_| value.is_some()).for_each(|answers| self.frontend.display(answers.clone()));
        Ok(value.or(answers))
    }

    pub fn warm_up(&mut self) {
        self.evcxr.warm_up();
    }

    pub fn complete(&mut self, cell: &str, cursor: usize) -> Option<Completions> {
        self.notebook.complete(cell, cursor, self.evcxr.wait().ok()?)
    }

    pub fn inspect(&mut self, cell: &str, cursor: usize) -> Option<Data> {
        let (text, html) = self.notebook.inspect(cell, cursor, self.evcxr.wait().ok()?)?;
        Some(data_of(Bundle { text, html: Some(html), ..Bundle::default() }))
    }
}

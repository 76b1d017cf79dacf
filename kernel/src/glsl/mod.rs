//! GLSL cells, which the library plays. None of them runs rustc, unless a channel is a Rust variable.

mod assist;
mod builtins;
mod last_picture;

use std::sync::{Arc, Mutex};
use std::{io, mem};

use shaderbook::cells::{self, GlslCell, GlslCells, Kind, Mark, Remark, Wanted};
use shaderbook::lock::lock;
use shaderbook::session::Session;

use self::last_picture::LastPicture;
use crate::frontend::{CellResult, Completions, Data, Failure, Frontend, Stream, data_of};
use crate::process::working_folder;
use crate::rust::RustCells;

pub struct Glsl {
    session: Session,
    frontend: Arc<dyn Frontend>,
    cells: Arc<Mutex<GlslCells>>,
    /// The front end for Rust cells.
    pub last_picture: Arc<LastPicture>,
}

/// Has something handed to the GLSL cells, by a Rust cell that the user does not see.
fn lend(wanted: Wanted, rust: &mut RustCells) -> Result<(), Failure> {
    let Wanted::Variable(name) = wanted else {
        return rust.execute("shaderbook::runtime::lend_last_canvas();", 0).map(drop);
    };
    let Some(ty) = rust.notebook.type_of(&name) else { return Ok(()) };
    let advice =
        format!("the Rust variable `{name}` is a {ty}: name a Texture, a Canvas, a Framebuffer or a Picture");
    let lent = rust.execute(&format!("shaderbook::runtime::lend({name:?}, &{name});"), 0);
    lent.map(drop).map_err(|failure| {
        if failure.kind == "CompileError" { Failure::new("Error", advice) } else { failure }
    })
}

impl Glsl {
    pub fn new(session: Session, frontend: Arc<dyn Frontend>) -> io::Result<Glsl> {
        let last_picture = Arc::new(LastPicture::new(frontend.clone()));
        Ok(Glsl { cells: cells::serve(&session)?, session, frontend, last_picture })
    }

    pub fn before_rust_cell(&self) {
        lock(&self.cells).forget_variables();
    }

    pub fn enter(&self, cell_id: &str) {
        lock(&self.cells).drawings.running = cell_id.into();
    }

    fn tell(&self, remark: Remark) {
        match remark {
            Remark::Note(note) => self.frontend.print(Stream::Stderr, &format!("{note}\n")),
            Remark::Progress(line) => self.frontend.progress(line),
        }
    }

    fn take_last_picture(&self) {
        if let Some(png) = self.last_picture.take() {
            lock(&self.cells).last_png = Some(png);
        }
    }

    pub fn execute(&mut self, code: &str, rust: &mut RustCells) -> CellResult {
        self.take_last_picture();
        if !cells::has_lines(code) {
            return self.run(GlslCell::parse(code)?, rust);
        }
        let wanted = lock(&self.cells).wanted_by_lines(code)?;
        wanted.into_iter().try_for_each(|wanted| lend(wanted, rust))?;
        let (_folder, show) = (working_folder::hold(), |output| self.frontend.display(data_of(output)));
        Ok(Some(data_of(lock(&self.cells).run_lines(code, &|remark| self.tell(remark), &show)?)))
    }

    fn run(&self, cell: GlslCell, rust: &mut RustCells) -> CellResult {
        let (kind, tell) = (cell.kind, |remark: Remark| self.tell(remark));
        let constant = cell.name.clone().filter(|_| cell.kind != Kind::Snippet);
        let clash =
            constant.as_ref().and_then(|name| rust.notebook.name_clash(name, cell.kind == Kind::Picture));
        if let (Kind::Stage(_), Some(name), Some(reason)) = (cell.kind, &constant, &clash) {
            return Err(cell
                .fault(name, reason, &format!("choose another name, such as `{name}_SHADER`"))
                .into());
        }
        let variables = {
            let _folder = working_folder::hold();
            lock(&self.cells).missing_variables(&cell)
        };
        variables.into_iter().try_for_each(|name| lend(Wanted::Variable(name.into()), rust))?;
        let _folder = working_folder::hold();
        let output = data_of(lock(&self.cells).run(cell, &self.session, &tell)?);
        if kind != Kind::Picture {
            self.last_picture.note(&output);
        }
        match (constant, clash) {
            (Some(name), None) => rust.notebook.name_shader(&name),
            (Some(name), Some(reason)) => {
                tell(Remark::Note(&format!("Note: Rust cells have no `{name}.canvas()`, since {reason}")))
            }
            (None, _) => {}
        }
        Ok(Some(output))
    }

    pub fn marks(&self, code: &str) -> Vec<Mark> {
        let _folder = working_folder::hold();
        if cells::has_lines(code) { Vec::new() } else { lock(&self.cells).marks(code) }
    }

    pub fn about(
        &mut self,
        cell_id: &str,
        png: &[u8],
        lines: &[String],
        keep: bool,
        rust: &mut RustCells,
    ) -> Option<Vec<CellResult>> {
        self.take_last_picture();
        let before = {
            let cells = &mut lock(&self.cells);
            if !cells.drawings.is_of(cell_id, png) || !lines.iter().all(|line| cells::has_lines(line)) {
                return None;
            }
            (mem::replace(&mut cells.drawings.last, cell_id.into()), cells.last_png.clone())
        };
        let outcomes = lines.iter().map(|line| self.execute(line, rust)).collect();
        if !keep {
            let cells = &mut *lock(&self.cells);
            (cells.drawings.last, cells.last_png) = before;
        }
        Some(outcomes)
    }

    pub fn complete(&self, code: &str, cursor: usize) -> Completions {
        assist::complete(code, cursor, &lock(&self.cells))
    }

    pub fn inspect(&self, code: &str, cursor: usize) -> Option<Data> {
        assist::inspect(code, cursor, &lock(&self.cells).named)
    }
}

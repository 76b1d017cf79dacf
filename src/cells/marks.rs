//! Checks a shader without drawing or keeping it, and finds its errors in the editor's text.

use std::ops::Range;

use super::graph::Graph;
use super::header::{GlslCell, Kind};
use super::include::Expanded;
use super::notebook::GlslCells;
use super::stages;
use crate::client;
use crate::settings::time_limit;
use crate::values::error::Result;
use crate::values::protocol::Compile;
use crate::values::shader_text::{ShaderText, Stage};

/// Bytes to underline.
pub struct Mark {
    pub span: Range<usize>,
    pub message: String,
}

/// An error that quotes none of the text's lines is shown on its first.
fn marks(text: &str, checked: Result<()>) -> Vec<Mark> {
    let Err(error) = checked else { return Vec::new() };
    let start_of = |line: &str| line.as_ptr().addr() - text.as_ptr().addr();
    let marks = error.quoted_lines.iter().filter_map(|quoted| {
        let line =
            text.lines().nth(quoted.number.checked_sub(1)?).filter(|line| line.trim_end() == quoted.text)?;
        let span = start_of(line) + quoted.span.start..start_of(line) + quoted.span.end;
        Some(Mark { span, message: quoted.message.clone() })
    });
    let mut marks: Vec<_> = marks.collect();
    if let Some(first) = text.lines().find(|line| !line.trim().is_empty()).filter(|_| marks.is_empty()) {
        marks.push(Mark { span: start_of(first)..start_of(first) + first.len(), message: error.to_string() });
    }
    marks
}

/// For a whole shader in a Rust string.
pub fn marks_in_shader(text: &str) -> Vec<Mark> {
    let is_vertex = ["gl_Position", "gl_PointSize", "gl_VertexID", "gl_InstanceID"]
        .iter()
        .any(|name| text.contains(name));
    let compile =
        |stage| client::ask(Compile { shader: ShaderText::new(stage, text), time_limit: time_limit()? });
    // One for transform feedback may name nothing that tells its stage.
    let checked = match is_vertex {
        true => compile(Stage::Vertex),
        false => compile(Stage::Fragment).or_else(|error| compile(Stage::Vertex).map_err(|_| error)),
    };
    marks(text, checked.map(drop))
}

impl GlslCells {
    fn check(&mut self, code: &str) -> Result<()> {
        let (mut cell, mut named) = (GlslCell::parse(code)?, self.named.clone());
        // Fetching a Rust variable would run a cell.
        if !self.missing_variables(&cell).is_empty() {
            return Ok(());
        }
        self.lend_variables(&mut cell);
        named.extend(cell.name.clone().map(|name| (name, cell.clone())));
        match (cell.kind, &cell.name) {
            (Kind::Stage(_) | Kind::Snippet, Some(name)) => {
                stages::check(name, &cell, &Expanded::of(&cell, &named)?).map(drop)
            }
            _ => Graph::new(&cell, &named, &[], &mut self.textures).map(drop),
        }
    }

    /// For a `%%` cell.
    pub fn marks(&mut self, code: &str) -> Vec<Mark> {
        marks(code, self.check(code))
    }
}

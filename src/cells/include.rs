//! `#include`, of a file or of an earlier cell. Each is taken once, and every line remembers its source.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, absolute};

use super::header::{GlslCell, Named};
use crate::glsl::{Preprocessor, Shader, Token, lines, tokens};
use crate::renderer::diagnostic::{Diagnostic, Quote};
use crate::spelling::nearest;
use crate::values::error::QuotedLine;
use crate::values::error::{Error, Result};
use crate::values::limits::MAX_SHADER_BYTES;
use crate::values::shader_text::{ADDED_CODE, Origin, ShaderText, Stage};

const MAX_DEPTH: usize = 32;

/// A shader's text, put together from several sources.
#[derive(Default)]
pub struct Expanded {
    pub text: String,
    origins: Vec<Origin>,
    lines: usize,
    is_wrapped: bool,
    /// The cells' names and the files' paths.
    pub included: BTreeSet<String>,
}

/// It stops just past the limit on a shader's size.
pub fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_SHADER_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy_owned(bytes))
}

/// From the tokens of an `#include` line.
fn included_name<'a>(text: &'a str, directive: &[Token]) -> &'a str {
    let rest = text[directive[1].span.end..].lines().next().unwrap_or("").trim();
    match rest.strip_prefix(['"', '<']) {
        Some(quoted) => quoted.split(['"', '>']).next().unwrap_or(""),
        None => rest.split_whitespace().next().unwrap_or("").trim_end_matches(';'),
    }
}

/// A piece of a shader: a cell, a file, or lines of our own.
struct Part<'a> {
    label: &'a str,
    text: &'a str,
    /// Where the files that it includes are.
    folder: &'a Path,
}

struct Expansion<'a> {
    expanded: Expanded,
    named: &'a Named,
    /// Follows the `#if`s, so that an include in a false branch is left out.
    preprocessor: Preprocessor,
}

impl Expansion<'_> {
    fn add(&mut self, part: &Part, depth: usize) -> Result<()> {
        let text = part.text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let tokens = tokens(&text);
        let mut directives = lines(&tokens).filter(|line| line[0].in_directive).peekable();
        for (line, number) in text.lines().zip(1..) {
            let directive = directives.next_if(|directive| directive[0].line == number).unwrap_or_default();
            match directive.get(1).map(|name| &*name.text) {
                Some("include") if self.preprocessor.is_active() => {
                    let quote = Quote::of_line(part.label.into(), number, line);
                    self.include(included_name(&text, directive), part.folder, quote, depth + 1)?;
                }
                Some("include") => {}
                // Only the first line of the whole shader may have one.
                Some("version") if depth > 0 || self.expanded.is_wrapped => {
                    self.expanded.push_line(part.label, number, "")
                }
                // It could not come before all code, and what it offers in GLSL ES 1.00 is built into 3.00.
                Some("extension") if self.expanded.is_wrapped => {
                    self.expanded.push_line(part.label, number, "")
                }
                _ => {
                    // The compile reports any fault in a directive.
                    self.preprocessor.obey(directive).ok();
                    self.expanded.push_line(part.label, number, line);
                }
            }
        }
        Ok(())
    }

    fn add_cell(&mut self, cell: &GlslCell, depth: usize) -> Result<()> {
        self.add(&Part { label: &cell.label(), text: &cell.text, folder: &cell.folder }, depth)
    }

    fn include(&mut self, name: &str, folder: &Path, quote: Quote, depth: usize) -> Result<()> {
        let fault = |message: String, help: String| {
            Error::from(Diagnostic { message, quotes: vec![quote.clone()], help: vec![help] })
        };
        if depth > MAX_DEPTH {
            return Err(fault(
                format!("includes nest deeper than the limit of {MAX_DEPTH}"),
                "include the files side by side".into(),
            ));
        }
        let (path, included) = (folder.join(name), &mut self.expanded.included);
        if let Some(cell) = self.named.get(name) {
            if included.insert(name.into()) {
                self.add_cell(cell, depth)?;
            }
        } else if included.insert(path.canonicalize().unwrap_or_else(|_| path.clone()).display().to_string())
        {
            let text = read(&path).map_err(|error| {
                let help = match nearest(name, self.named.keys().map(String::as_str)) {
                    Some(near) => format!("did you mean the cell `{near}`?"),
                    None => "name a file in quotes, or a `%%glsl NAME` cell that has been run".into(),
                };
                fault(
                    format!("cannot include {}: {error}", absolute(&path).unwrap_or(path.clone()).display()),
                    help,
                )
            })?;
            self.add(
                &Part {
                    label: &path.display().to_string(),
                    text: &text,
                    folder: path.parent().unwrap_or(folder),
                },
                depth,
            )?;
        }
        if self.expanded.text.len() > MAX_SHADER_BYTES {
            let message =
                format!("with this include the shader passes the limit of {MAX_SHADER_BYTES} bytes");
            return Err(fault(message, "move its data into a texture".into()));
        }
        Ok(())
    }
}

impl Expanded {
    pub fn of(cell: &GlslCell, named: &Named) -> Result<Expanded> {
        Expanded::after("", cell, named)
    }

    /// The cell after lines of our own. If there are any, they bring the `#version`.
    pub fn after(prelude: &str, cell: &GlslCell, named: &Named) -> Result<Expanded> {
        let expanded = Expanded { included: cell.name.iter().cloned().collect(), ..Expanded::default() };
        let mut expansion = Expansion { expanded, named, preprocessor: Preprocessor::default() };
        expansion.add(&Part { label: ADDED_CODE, text: prelude, folder: Path::new("") }, 0)?;
        expansion.expanded.is_wrapped = !prelude.is_empty();
        cell.common
            .iter()
            .map(|name| &named[name])
            .chain([cell])
            .try_for_each(|cell| expansion.add_cell(cell, 0))?;
        Ok(expansion.expanded)
    }

    fn push_line(&mut self, source: &str, number: usize, line: &str) {
        self.lines += 1;
        if self
            .origins
            .last()
            .is_none_or(|last| last.source != source || last.line + self.lines - last.from != number)
        {
            self.origins.push(Origin { from: self.lines, source: source.into(), line: number });
        }
        self.text.extend([line, "\n"]);
    }

    /// Empty if its macros expand too far, which the compile reports.
    pub fn parse(&self) -> Shader {
        Shader::parse(&self.text).unwrap_or_default()
    }

    pub fn place_of(&self, line: usize) -> (&str, usize) {
        Origin::find(&self.origins, line).unwrap_or(("", line))
    }

    /// How many of its lines follow the first that an error quotes.
    pub fn lines_after(&self, error: &Error) -> Option<usize> {
        let QuotedLine { number, text, .. } = error.quoted_lines.first()?;
        let is_quoted =
            |(line, at): &(&str, usize)| self.place_of(*at).1 == *number && line.trim_end() == text;
        self.text.lines().zip(1..).find(is_quoted).map(|(_, at)| self.lines - at)
    }

    pub fn shader(&self, stage: Stage) -> ShaderText {
        let mut shader = ShaderText::new(stage, &self.text);
        shader.origins = self.origins.clone();
        shader
    }
}

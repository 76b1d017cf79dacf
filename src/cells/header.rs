//! A GLSL cell, and the `%%` line that starts it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::playback::pass::FRAMES_A_SECOND;
use crate::renderer::diagnostic::{Diagnostic, Quote};
use crate::spelling::suggest;
use crate::values::error::{Error, Result};
use crate::values::image::Sampled;
use crate::values::shader_text::{Stage, THIS_CELL};

pub const MAGICS: [&str; 4] = ["shader", "vertex", "fragment", "glsl"];

#[derive(Clone, Default)]
pub struct Options {
    pub size: Option<[u32; 2]>,
    /// Of the still picture, in seconds.
    pub time: Option<f64>,
    /// Whether it draws the six faces of a cube, whatever functions it has.
    pub is_cube: bool,
    /// Each uniform with its numbers or its channel, as they were written.
    pub settings: Vec<(String, String)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// `%%shader`
    Picture,
    /// `%%vertex` and `%%fragment`
    Stage(Stage),
    /// `%%glsl`, which is there to be included.
    Snippet,
}

#[derive(Clone)]
pub struct GlslCell {
    pub kind: Kind,
    pub name: Option<String>,
    pub options: Options,
    /// The cell's text with its header blank, so that lines keep their numbers.
    pub(super) text: String,
    /// What errors call it, if it came from a file.
    pub(super) file: Option<String>,
    /// Where the files that it includes are.
    pub(super) folder: PathBuf,
    /// The cells that stand before its text, as Shadertoy's Common does.
    pub(crate) common: Vec<String>,
    /// The Rust variables that it names as channels, as they were when it ran.
    pub(super) variables: BTreeMap<String, Sampled>,
    header: String,
    header_line: usize,
}

/// A message and its fix.
pub(super) type Complaint = (String, String);

pub(super) fn trimmed(code: &str) -> &str {
    code.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

/// Whether it is a `%%` cell or a cell of `%` lines. No Rust starts that way.
pub fn is_glsl(code: &str) -> bool {
    trimmed(code).starts_with('%')
}

pub(super) fn is_identifier(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic())
        && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

pub(super) fn is_cell_name(word: &str) -> bool {
    is_identifier(word) && !word.contains(|c: char| c.is_ascii_lowercase())
}

/// Reads `640x360`.
pub fn size(word: &str) -> Option<[u32; 2]> {
    let (width, height) = word.split_once(['x', 'X', '×'])?;
    let side = |text: &str| text.parse::<u64>().ok().map(|side| side.try_into().unwrap_or(u32::MAX));
    Some([side(width)?, side(height)?])
}

/// Reads the value of `time=` or `frame=`, as seconds.
pub(super) fn moment(key: &str, value: &str) -> std::result::Result<f64, Complaint> {
    match value.parse::<f64>() {
        Ok(number) if (0.0..1e9).contains(&number) => {
            Ok(if key == "time" { number } else { number / FRAMES_A_SECOND })
        }
        _ => Err((
            format!("`{value}` is no {key}"),
            "give a number that is 0 or more, as in time=2.5 or frame=120".into(),
        )),
    }
}

pub(super) fn words(line: &str) -> std::result::Result<Vec<String>, Complaint> {
    let unclosed = || ("a quote is not closed".into(), "close it, as in \"my photo.jpg\"".into());
    shlex::split(&line.replace('\u{3000}', " ")).ok_or_else(unclosed)
}

/// An error that underlines a word of a line, or all of it.
pub(super) fn fault_in(mut quote: Quote, word: &str, message: &str, help: &str) -> Error {
    if let Some(start) = quote.text.rfind(word).filter(|_| !word.is_empty()) {
        quote.span = start..start + word.len();
    }
    diagnostic(message.into(), vec![quote], help)
}

fn diagnostic(message: String, quotes: Vec<Quote>, help: &str) -> Error {
    Diagnostic { message, quotes, help: Vec::from_iter((!help.is_empty()).then(|| help.into())) }.into()
}

impl GlslCell {
    fn new(kind: Kind, text: String, header: &str, header_line: usize) -> GlslCell {
        GlslCell {
            kind,
            name: None,
            options: Options::default(),
            text,
            file: None,
            folder: PathBuf::new(),
            common: Vec::new(),
            variables: BTreeMap::new(),
            header: header.trim().into(),
            header_line,
        }
    }

    pub fn parse(code: &str) -> Result<GlslCell> {
        let rest = trimmed(code);
        let header_line = code[..code.len() - rest.len()].matches('\n').count() + 1;
        let (header, body) = rest.split_once('\n').unwrap_or((rest, ""));
        let mut cell = GlslCell::new(Kind::Snippet, "\n".repeat(header_line) + body, header, header_line);
        let words = words(cell.header.trim_prefix("%%"));
        let words = words.map_err(|(message, help)| cell.fault("", &message, &help))?;
        let magic = words.first().map_or("", String::as_str);
        cell.kind = match magic {
            "shader" => Kind::Picture,
            "vertex" => Kind::Stage(Stage::Vertex),
            "fragment" => Kind::Stage(Stage::Fragment),
            "glsl" => Kind::Snippet,
            _ => {
                let message = format!("this kernel has no `%%{magic}` cell");
                return Err(cell.fault(magic, &message, &suggest(magic, &MAGICS)));
            }
        };
        cell.take_all(&words[1..])?;
        if cell.name.is_none() && cell.kind != Kind::Picture {
            let help = format!("write, say, `%%{magic} {}`", magic.to_uppercase());
            return Err(cell.fault("", "this cell needs a name", &help));
        }
        Ok(cell)
    }

    /// The text of a file, with the words that a cell would have after `%%shader`.
    pub(crate) fn of_file(kind: Kind, file: String, text: String, words: &[String]) -> Result<GlslCell> {
        let mut cell = GlslCell { file: Some(file), ..GlslCell::new(kind, text, &words.join(" "), 0) };
        cell.take_all(words).map(|()| cell)
    }

    fn take_all(&mut self, words: &[String]) -> Result<()> {
        words
            .iter()
            .try_for_each(|word| self.take(word).map_err(|(message, help)| self.fault(word, &message, &help)))
    }

    fn take(&mut self, word: &str) -> std::result::Result<(), Complaint> {
        let (options, refuse) =
            (&mut self.options, |message: String, help: &str| Err((message, help.into())));
        match (self.kind, word.split_once('=')) {
            (Kind::Picture, None) if size(word).is_some() => options.size = size(word),
            (Kind::Picture, None) if word == "cube" => options.is_cube = true,
            (Kind::Picture, Some((key @ ("time" | "frame"), value))) => {
                options.time = Some(moment(key, value)?)
            }
            (Kind::Picture, Some((_, value))) if value.ends_with(',') => {
                return refuse("something is missing after a comma".into(), "write no space there");
            }
            (Kind::Picture, Some((uniform, value))) if is_identifier(uniform) && !value.is_empty() => {
                options.settings.retain(|(earlier, _)| earlier != uniform);
                options.settings.push((uniform.into(), value.into()));
            }
            (_, None) if is_cell_name(word) && self.name.is_none() => self.name = Some(word.into()),
            // A lower-case constant would clash with variables in Rust cells.
            (_, None) if is_identifier(word) && self.name.is_none() => {
                let help = format!("write `{}`", word.to_uppercase());
                return refuse("a cell's name is in capitals, like a constant".into(), &help);
            }
            (Kind::Picture, _) => {
                let help = "the options are as in `%%shader NAME 640x360 time=2.5 iChannel0=photo.jpg`";
                return refuse(format!("`{word}` is not an option"), help);
            }
            _ => {
                let help = "this line takes one name, of capitals, digits and `_`";
                return refuse(format!("`{word}` does not belong here"), help);
            }
        }
        Ok(())
    }

    /// What errors call this cell.
    pub(super) fn label(&self) -> String {
        match (&self.file, self.kind, &self.name) {
            (Some(file), ..) => file.clone(),
            (_, Kind::Stage(stage), Some(name)) => format!("{stage} shader {name}"),
            (.., Some(name)) => format!("cell {name}"),
            (.., None) => THIS_CELL.into(),
        }
    }

    /// An error at a word of the header.
    pub fn fault(&self, word: &str, message: &str, help: &str) -> Error {
        match &self.file {
            Some(file) => diagnostic(format!("{file}: {message}"), Vec::new(), help),
            None => {
                fault_in(Quote::of_line(self.label(), self.header_line, &self.header), word, message, help)
            }
        }
    }
}

/// The last good text of each cell that has a name.
pub type Named = BTreeMap<String, GlslCell>;

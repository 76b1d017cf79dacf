//! What a cell can say to the notebook, in words that know nothing of Jupyter's wire format.

use std::ops::Range;

use serde_json::{Map, Value};
use shaderbook::host::{Bundle, Diagnostic};

/// One output, by MIME type.
pub type Data = Map<String, Value>;

pub fn data_of(bundle: Bundle) -> Data {
    bundle.forms().map(|(mime, content)| (mime.into(), content.into())).collect()
}

pub fn text_data(text: String) -> Data {
    data_of(Bundle { text, ..Bundle::default() })
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stream {
    Stdout,
    Stderr,
}

pub trait Frontend: Send + Sync {
    fn print(&self, stream: Stream, text: &str);
    fn display(&self, data: Data);
    /// Shows one line in place of the last, until the cell ends.
    fn progress(&self, line: &str);
    /// `None` if nobody can answer, or if `give_up` turns true while waiting.
    fn ask(&self, prompt: &str, is_password: bool, give_up: &dyn Fn() -> bool) -> Option<String>;
}

/// Why a cell failed.
#[derive(Debug)]
pub struct Failure {
    pub kind: &'static str,
    /// All that the user reads. Its first line is the reason in short.
    pub report: String,
}

impl Failure {
    pub fn new(kind: &'static str, report: impl ToString) -> Failure {
        Failure { kind, report: report.to_string() }
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Failure {
        Failure::new("Error", diagnostic.render())
    }
}

impl From<shaderbook::Error> for Failure {
    fn from(error: shaderbook::Error) -> Failure {
        Failure::new("Error", error)
    }
}

/// A cell's value, if it has one.
pub type CellResult = Result<Option<Data>, Failure>;

#[derive(Default)]
pub struct Completions {
    /// The bytes of the cell that a match replaces.
    pub span: Range<usize>,
    /// Each with its kind, such as "function".
    pub matches: Vec<(String, String)>,
}

/// The name that the cursor is in or just after.
pub fn word_at(code: &str, cursor: usize) -> Range<usize> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    code[..cursor].trim_end_matches(is_word).len()
        ..code.len() - code[cursor..].trim_start_matches(is_word).len()
}

/// The name that Shift-Tab asks about: the one at the cursor, or else the function whose brackets it is in.
pub fn inspected_word(code: &str, cursor: usize) -> Option<Range<usize>> {
    let is_name =
        |word: &Range<usize>| code[word.clone()].starts_with(|c: char| c.is_alphabetic() || c == '_');
    let mut depth = 0;
    let open = code[..cursor].rfind(|c| {
        depth += i32::from(c == ')') - i32::from(c == '(');
        depth < 0
    });
    [Some(cursor), open].into_iter().flatten().map(|at| word_at(code, at)).find(is_name)
}

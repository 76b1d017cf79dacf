//! The library's one error type.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::shared::Id;

/// What went wrong, with the place, the values and the fix. `Debug` prints the same text as
/// `Display`, so that `unwrap` and `?` read well in a cell.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Error {
    message: String,
    /// The step that cannot be rendered, which must leave its recording.
    pub(crate) culprit: Option<Id>,
    #[doc(hidden)]
    pub quoted_lines: Vec<QuotedLine>,
}

/// A line of GLSL that an error's message quotes.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct QuotedLine {
    pub number: usize,
    pub text: String,
    /// The bytes of `text` that are at fault.
    pub span: Range<usize>,
    /// What the error says of it, with the fix.
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Error {
        Error { message: message.into(), culprit: None, quoted_lines: Vec::new() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Returns an [`Error`] with a formatted message.
macro_rules! bail {
    ($($message:tt)*) => { return Err($crate::values::error::Error::new(format!($($message)*))) };
}
pub(crate) use bail;

pub trait OrPanic<T> {
    /// Panics at the line of the user's call.
    fn or_panic(self) -> T;
}

impl<T> OrPanic<T> for Result<T> {
    #[track_caller]
    fn or_panic(self) -> T {
        match self {
            Ok(value) => value,
            Err(error) => panic!("{error}"),
        }
    }
}

/// A count with its noun: "1 vertex", "3 vertices".
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "vertex") => format!("{count} vertices"),
        _ => format!("{count} {noun}s"),
    }
}

//! How a value reaches a notebook or a terminal.

pub mod file;
pub mod html;
pub mod table;
pub mod text;

use std::env;
use std::fmt::Write as _;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::session::Session;

pub const BEGIN_CONTENT: &str = "EVCXR_BEGIN_CONTENT ";
pub const END_CONTENT: &str = "EVCXR_END_CONTENT";
/// A content type that tells our kernel to show what came before it at once. The stock kernel never sees it.
pub const SHOW_NOW: &str = "shaderbook/show";

/// One output, in each form that a front end might want.
#[derive(Default)]
pub struct Bundle {
    pub text: String,
    pub png: Option<Vec<u8>>,
    pub html: Option<String>,
}

impl Bundle {
    /// Each form with its MIME type.
    pub fn forms(self) -> impl Iterator<Item = (&'static str, String)> {
        let png = self.png.map(|png| BASE64_STANDARD.encode(png));
        let forms = [("text/plain", Some(self.text)), ("image/png", png), ("text/html", self.html)];
        forms.into_iter().filter_map(|(mime, content)| Some((mime, content?)))
    }

    /// As a cell's result, or with `at_once` as one of its outputs. Outside a notebook, prints the text.
    pub(crate) fn emit(self, at_once: bool) {
        if !in_notebook() {
            return println!("{}", self.text);
        }
        let mut blocks = String::new();
        let flush = (at_once && Session::of_kernel().is_some()).then_some((SHOW_NOW, String::new()));
        self.forms().chain(flush).for_each(|(mime, content)| push_block(&mut blocks, mime, &content));
        print!("{blocks}");
    }
}

pub fn push_block(blocks: &mut String, mime: &str, content: &str) {
    // A word joiner keeps a user's own text from being taken for one of evcxr's markers.
    let content = content.replace("EVCXR_", "EVCXR\u{2060}_");
    writeln!(blocks, "{BEGIN_CONTENT}{mime}\n{content}\n{END_CONTENT}").ok();
}

pub fn in_notebook() -> bool {
    env::var_os("EVCXR_IS_RUNTIME").is_some()
}

/// Gives a type that has `bundle` the methods that show it.
macro_rules! shows_itself {
    ($($ty:ty),*) => {$(
        impl $ty {
            /// Shows it under the cell, from anywhere in the cell. Outside a notebook, prints it as text.
            #[track_caller]
            pub fn show(&self) {
                $crate::values::error::OrPanic::or_panic(self.bundle()).emit(true);
            }

            /// Called by the kernel on a cell's last value.
            #[doc(hidden)]
            #[track_caller]
            pub fn evcxr_display(&self) {
                $crate::values::error::OrPanic::or_panic(self.bundle()).emit(false);
            }
        }
    )*};
}
pub(crate) use shows_itself;

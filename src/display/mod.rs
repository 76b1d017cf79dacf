//! How a value reaches a notebook or a terminal.

pub mod cell_event;
pub mod file;
pub mod html;
pub mod matrix;
pub mod table;
pub mod text;

use std::env;
use std::fmt::Write as _;

use base64::prelude::{BASE64_STANDARD, Engine};

use self::cell_event::CellEvent;
use crate::session::Session;
use crate::values::shared::Id;

pub const BEGIN_CONTENT: &str = "EVCXR_BEGIN_CONTENT ";
pub const END_CONTENT: &str = "EVCXR_END_CONTENT";
const VIEW_TYPE: &str = "application/vnd.shaderbook.view.v1";

/// One output, in each form that a front end might want.
#[derive(Default)]
pub struct Bundle {
    pub text: String,
    pub png: Option<Vec<u8>>,
    pub html: Option<String>,
    /// Set if `html` holds a live view. With this and the view's data, the JupyterLab extension needs no HTML.
    pub view_caption: Option<String>,
}

impl Bundle {
    pub(crate) fn png_id(&self) -> Id {
        Id::of_bytes(self.png.as_deref().unwrap_or_default())
    }

    /// Each form with its MIME type.
    pub fn forms(self) -> impl Iterator<Item = (&'static str, String)> {
        let png = self.png.map(|png| BASE64_STANDARD.encode(png));
        let forms = [
            ("text/plain", Some(self.text)),
            ("image/png", png),
            ("text/html", self.html),
            (VIEW_TYPE, self.view_caption),
        ];
        forms.into_iter().filter_map(|(mime, content)| Some((mime, content?)))
    }

    /// As a cell's result, or with `at_once` as one of its outputs. Outside a notebook, prints the text.
    pub(crate) fn emit(self, at_once: bool) {
        if !in_notebook() {
            return println!("{}", self.text);
        }
        if Session::of_kernel().is_some() {
            let forms = self.forms().map(|(mime, content)| (mime.into(), content)).collect();
            return CellEvent::Output { forms, is_value: !at_once }.send();
        }
        let mut blocks = String::new();
        for (mime, content) in self.forms() {
            // A word joiner keeps the stock kernel from taking a user's own text for one of evcxr's markers.
            let content = content.replace("EVCXR_", "EVCXR\u{2060}_");
            writeln!(blocks, "{BEGIN_CONTENT}{mime}\n{content}\n{END_CONTENT}").ok();
        }
        print!("{blocks}");
    }
}

pub fn in_notebook() -> bool {
    env::var_os("EVCXR_IS_RUNTIME").is_some()
}

/// Says how far a long job is. Our kernel takes the line away when the job is done.
pub fn progress(line: &str) {
    match Session::of_kernel() {
        Some(_) => CellEvent::Progress(line.into()).send(),
        None => eprintln!("{line}"),
    }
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

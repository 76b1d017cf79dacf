//! An error that quotes the user's own lines.

use std::ops::Range;

use annotate_snippets::renderer::DecorStyle;
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::values::error::Error;

pub struct Quote {
    /// What the line belongs to, such as "fragment shader FLAT".
    pub source: String,
    pub line: usize,
    pub text: String,
    /// The bytes of `text` to underline.
    pub span: Range<usize>,
    pub label: String,
}

impl Quote {
    /// Underlines all the code on the line.
    pub fn of_line(source: String, line: usize, text: &str) -> Quote {
        let text = text.trim_end();
        let span = text.len() - text.trim_start().len()..text.len();
        Quote { source, line, text: text.into(), span, label: String::new() }
    }
}

#[derive(Default)]
pub struct Diagnostic {
    pub message: String,
    pub quotes: Vec<Quote>,
    pub help: Vec<String>,
}

impl Diagnostic {
    pub fn render(&self) -> String {
        let mut group = Group::with_title(Level::ERROR.primary_title(&self.message));
        for quote in &self.quotes {
            let label = Some(&quote.label).filter(|label| !label.is_empty());
            let underline = AnnotationKind::Primary.span(quote.span.clone()).label(label);
            group = group
                .element(Origin::path(format!("{}, line {}", quote.source, quote.line)))
                .element(Snippet::source(&quote.text).line_start(quote.line).annotation(underline));
        }
        let group = group.elements(self.help.iter().map(|help| Level::HELP.message(help)));
        Renderer::plain().decor_style(DecorStyle::Ascii).render(&[group])
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Error {
        Error::new(diagnostic.render())
    }
}

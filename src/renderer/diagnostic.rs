//! An error that quotes the user's own lines.

use std::ops::Range;

use annotate_snippets::renderer::DecorStyle;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::values::error::{Error, QuotedLine};

#[derive(Clone)]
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
    fn quoted_lines(&self) -> impl Iterator<Item = QuotedLine> {
        self.quotes.iter().map(|Quote { line, text, span, label, .. }| {
            let parts = [&self.message, label].into_iter().chain(&self.help).filter(|part| !part.is_empty());
            let message = parts.map(String::as_str).collect::<Vec<_>>().join("\n");
            QuotedLine { number: *line, text: text.clone(), span: span.clone(), message }
        })
    }

    pub fn render(&self) -> String {
        let mut lines = vec![format!("error: {}", self.message)];
        for quotes in self.quotes.chunk_by(|one, next| (&one.source, one.line) == (&next.source, next.line)) {
            let Quote { source, line, text, .. } = &quotes[0];
            let underlines = quotes.iter().enumerate().map(|(at, quote)| {
                let kind = if at == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
                kind.span(quote.span.clone()).label(Some(&quote.label).filter(|label| !label.is_empty()))
            });
            let snippet = Group::with_level(Level::ERROR)
                .element(Snippet::source(text).line_start(*line).annotations(underlines));
            let drawn = Renderer::plain().decor_style(DecorStyle::Ascii).render(&[snippet]);
            // The renderer's own heading would add a column, which GLSL's errors do not have.
            lines.push(format!("{}--> {source}, line {line}", " ".repeat(line.to_string().len())));
            lines.extend(drawn.lines().filter(|line| line.trim() != "|").map(Into::into));
        }
        lines.extend(self.help.iter().map(|help| format!("  = help: {help}")));
        lines.join("\n")
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Error {
        Error::from_iter([diagnostic])
    }
}

impl FromIterator<Diagnostic> for Error {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(diagnostics: I) -> Error {
        let all = Vec::from_iter(diagnostics);
        let mut error = Error::new(all.iter().map(Diagnostic::render).collect::<Vec<_>>().join("\n\n"));
        error.quoted_lines = all.iter().flat_map(Diagnostic::quoted_lines).collect();
        error
    }
}

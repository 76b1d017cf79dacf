//! Finds GLSL in the string literals of the cells.

use proc_macro2::{Literal, TokenStream, TokenTree};
use shaderbook::cells::{Mark, marks_in_shader};

use super::source_map::{Sources, Span};

/// A string literal as it is written between its quotes.
struct Quoted {
    text: String,
    /// The byte of the cell at which `text` starts.
    start: usize,
    is_raw: bool,
}

fn quoted(literal: &Literal) -> Option<Quoted> {
    let source = literal.to_string();
    let (prefix, text) = source.rsplit_once('"')?.0.split_once('"')?;
    let start = literal.span().byte_range().start + prefix.len() + 1;
    Some(Quoted { text: text.into(), start, is_raw: prefix.starts_with('r') })
}

/// Each line of each string literal: its number within the string, its text, and a byte of its line in the cell.
fn string_lines(tokens: TokenStream, lines: &mut Vec<(usize, String, usize)>) {
    for token in tokens {
        match token {
            TokenTree::Group(group) => string_lines(group.stream(), lines),
            TokenTree::Literal(literal) => {
                let Some(Quoted { text, start: mut byte, .. }) = quoted(&literal) else { continue };
                let first = lines.len();
                for line in text.split('\n') {
                    for part in line.trim_end_matches('\\').trim_end_matches("\\n").split("\\n") {
                        lines.push((lines.len() - first + 1, part.trim().into(), byte));
                    }
                    byte += line.len() + 1;
                }
            }
            _ => {}
        }
    }
}

/// The place of a shader's line in the latest cell that has such a line, unless several fit.
pub fn find(number: usize, glsl: &str, sources: &Sources) -> Option<Span> {
    (0..=sources.latest()).rev().find_map(|cell| {
        let mut lines = Vec::new();
        string_lines(sources.cell(cell).parse().ok()?, &mut lines);
        // `format!` needs its braces doubled.
        lines.retain(|(_, text, _)| text == glsl || text.replace("{{", "{").replace("}}", "}") == glsl);
        let is_unique = lines.len() == 1;
        let mut places = lines
            .iter()
            .filter(|line| is_unique || line.0 == number)
            .map(|line| Span::new(cell, line.2..line.2));
        (!lines.is_empty()).then(|| places.next().filter(|_| places.next().is_none()))
    })?
}

/// Each literal that is a whole shader as it stands.
fn whole_shaders(tokens: TokenStream, shaders: &mut Vec<Quoted>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let is_mark =
        |at: usize, mark| matches!(tokens.get(at), Some(TokenTree::Punct(it)) if it.as_char() == mark);
    for (at, token) in tokens.iter().enumerate() {
        match token {
            // One in a macro, or with a method called on it, is likely a template.
            TokenTree::Group(group) if !is_mark(at.wrapping_sub(1), '!') => {
                whole_shaders(group.stream(), shaders)
            }
            TokenTree::Literal(literal) if !is_mark(at + 1, '.') => {
                shaders.extend(quoted(literal).filter(|Quoted { text, is_raw, .. }| {
                    let is_verbatim = *is_raw || !text.contains('\\');
                    is_verbatim && text.trim_start().starts_with("#version") && text.contains("main")
                }));
            }
            _ => {}
        }
    }
}

pub fn marks(cell: &str) -> Vec<Mark> {
    let mut shaders = Vec::new();
    whole_shaders(cell.parse().unwrap_or_default(), &mut shaders);
    let marks = |Quoted { text, start, .. }| {
        let moved = move |mark: Mark| Mark { span: start + mark.span.start..start + mark.span.end, ..mark };
        marks_in_shader(&text).into_iter().map(moved)
    };
    shaders.into_iter().flat_map(marks).collect()
}

//! Finds GLSL in the string literals of the cells.

use proc_macro2::{TokenStream, TokenTree};
use shaderbook::cells::{Mark, marks_in_shader};

use super::source_map::{Sources, Span};

/// Each line of each string literal: its number within the string, its text, and a byte of its line in the cell.
fn string_lines(tokens: TokenStream, lines: &mut Vec<(usize, String, usize)>) {
    for token in tokens {
        match token {
            TokenTree::Group(group) => string_lines(group.stream(), lines),
            TokenTree::Literal(literal) => {
                let (text, mut byte, first) =
                    (literal.to_string(), literal.span().byte_range().start, lines.len());
                let Some((prefix, content)) =
                    text.rsplit_once('"').and_then(|(start, _)| start.split_once('"'))
                else {
                    continue;
                };
                byte += prefix.len() + 1;
                for line in content.split('\n') {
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

/// The text of each literal that is a whole shader as it stands, and the byte at which it starts.
fn whole_shaders(tokens: TokenStream, shaders: &mut Vec<(usize, String)>) {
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
                let (source, start) = (literal.to_string(), literal.span().byte_range().start);
                let parts = source.rsplit_once('"').and_then(|(start, _)| start.split_once('"'));
                let whole = parts.filter(|(prefix, text)| {
                    let is_verbatim = prefix.starts_with('r') || !text.contains('\\');
                    is_verbatim && text.trim_start().starts_with("#version") && text.contains("main")
                });
                shaders.extend(whole.map(|(prefix, text)| (start + prefix.len() + 1, text.into())));
            }
            _ => {}
        }
    }
}

pub fn marks(cell: &str) -> Vec<Mark> {
    let mut shaders = Vec::new();
    whole_shaders(cell.parse().unwrap_or_default(), &mut shaders);
    let marks = |(start, text): (usize, String)| {
        let moved = move |mark: Mark| Mark { span: start + mark.span.start..start + mark.span.end, ..mark };
        marks_in_shader(&text).into_iter().map(moved)
    };
    shaders.into_iter().flat_map(marks).collect()
}

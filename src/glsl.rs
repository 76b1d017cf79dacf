//! Splits GLSL into tokens, for the code that quotes, reads or instruments a shader.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token<'a> {
    pub text: &'a str,
    /// The offset of its first byte.
    pub start: usize,
    /// Counted from 1.
    pub line: usize,
    /// How many braces and parentheses enclose it. A bracket is outside its own pair.
    pub depth: usize,
    /// Whether it is on a preprocessor line.
    pub in_directive: bool,
}

impl Token<'_> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn is_name(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
    }
}

/// Names, numbers and single characters, without comments or white space.
pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let (mut start, mut line, mut depth, mut in_directive) = (0, 1, 0_usize, false);
    while let Some(first) = source[start..].chars().next() {
        let rest = &source[start..];
        let until = |end: Option<usize>| end.unwrap_or(rest.len());
        let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || (c == '.' && first.is_ascii_digit());
        let (length, is_token) = match first {
            '/' if rest.starts_with("//") => (until(rest.find('\n')), false),
            '/' if rest.starts_with("/*") => (until(rest[2..].find("*/").map(|end| end + 4)), false),
            '\\' if rest.starts_with("\\\n") => (2, false),
            _ if is_word(first) => (until(rest.find(|c| !is_word(c))), true),
            _ => (first.len_utf8(), !first.is_ascii_whitespace()),
        };
        let text = &rest[..length];
        in_directive = (in_directive || text == "#") && text != "\n";
        if is_token {
            depth = depth.saturating_sub(usize::from(!in_directive && matches!(text, "}" | ")")));
            tokens.push(Token { text, start, line, depth, in_directive });
            depth += usize::from(!in_directive && matches!(text, "{" | "("));
        } else {
            line += text.matches('\n').count();
        }
        start += length;
    }
    tokens
}

/// The index of the token that closes the brace or parenthesis at `open`.
pub fn closing(tokens: &[Token], open: usize) -> Option<usize> {
    let depth = tokens.get(open)?.depth;
    (open + 1..tokens.len()).find(|at| tokens[*at].depth <= depth)
}

/// Applies replacements. One that overlaps an earlier one is skipped.
pub fn splice(source: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(span, _)| (span.start, span.end));
    let (mut result, mut copied) = (String::new(), 0);
    for (span, replacement) in edits {
        if span.start >= copied {
            result.extend([&source[copied..span.start], &replacement]);
            copied = span.end;
        }
    }
    result + &source[copied..]
}

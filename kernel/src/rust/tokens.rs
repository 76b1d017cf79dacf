//! Rough readings of Rust source, for which no parser is needed.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// All that could be a name, in strings and comments too.
pub fn names(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The tokens of each top-level item. None, if the brackets do not match.
pub fn items(source: &str) -> Vec<Vec<TokenTree>> {
    let ends_an_item = |token: &TokenTree| match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        TokenTree::Punct(mark) => mark.as_char() == ';',
        _ => false,
    };
    let tokens: Vec<_> = source.parse::<TokenStream>().into_iter().flatten().collect();
    tokens.split_inclusive(ends_an_item).map(Vec::from).collect()
}

pub fn is_one_of(token: &TokenTree, keywords: &[&str]) -> bool {
    matches!(token, TokenTree::Ident(word) if keywords.iter().any(|keyword| word == keyword))
}

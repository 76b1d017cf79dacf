//! evcxr compiles every earlier function again with each cell. Most are of no concern to that cell.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use proc_macro2::TokenTree;
use proc_macro2::extra::invalidate_current_thread_spans;

use super::tokens::{is_one_of, items, names};

/// Fewer are not worth a second build after an error.
const FEWEST_LEFT_OUT: usize = 16;
/// A cell with one of these, or with a `:command`, could break a function that it has no other tie to.
const FAR_REACHING: [&str; 12] = [
    "const",
    "enum",
    "extern",
    "impl",
    "macro_rules",
    "mod",
    "static",
    "struct",
    "trait",
    "type",
    "union",
    "use",
];

/// The name and the bytes of a function that has no attribute but its docs.
fn plain_function(item: &[TokenTree]) -> Option<(String, Range<usize>)> {
    let keyword = item.iter().position(|token| is_one_of(token, &["fn"]))?;
    let is_plain =
        |token: &TokenTree| ["#", "pub", "[doc"].iter().any(|start| token.to_string().starts_with(start));
    let bytes = item[0].span().byte_range().start..item.last()?.span().byte_range().end;
    let name = item.get(keyword + 1)?.to_string();
    (item[..keyword].iter().all(is_plain) && names(&name).eq([&*name]) && name.is_ascii())
        .then_some((name, bytes))
}

/// The source without the functions that `cell` neither needs nor could break, if they are many. No line moves.
pub fn without_idle(source: &str, cell: &str) -> Option<String> {
    let words: Vec<_> = names(cell).collect();
    let has_command = cell.lines().any(|line| line.trim_start().starts_with(':'));
    if source.matches("fn ").count() < FEWEST_LEFT_OUT
        || has_command
        || words.iter().any(|word| FAR_REACHING.contains(word))
    {
        return None;
    }
    let functions: Vec<_> = items(source).iter().filter_map(|item| plain_function(item)).collect();
    // Or this thread would keep every source that it has read.
    invalidate_current_thread_spans();
    let defined: HashSet<_> = words.windows(2).filter(|pair| pair[0] == "fn").map(|pair| pair[1]).collect();
    let is_affected = |code: &str| names(code).any(|name| name == "impl" || defined.contains(name));
    let mut idle: HashMap<_, _> =
        functions.into_iter().filter(|(_, bytes)| !is_affected(&source[bytes.clone()])).collect();
    let rest = blanked(source, idle.values());
    let mut needed: Vec<_> = names(&rest).collect();
    while let Some(name) = needed.pop() {
        needed.extend(idle.remove(name).into_iter().flat_map(|bytes| names(&source[bytes])));
    }
    (idle.len() >= FEWEST_LEFT_OUT).then(|| blanked(source, idle.values()))
}

fn blanked<'a>(source: &str, parts: impl Iterator<Item = &'a Range<usize>>) -> String {
    let mut bytes = source.as_bytes().to_vec();
    for part in parts {
        bytes[part.clone()].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    String::from_utf8(bytes).expect("whole characters became spaces")
}

#[cfg(test)]
mod tests {
    use super::without_idle;

    fn source(cell: &str) -> String {
        let earlier: String =
            (1..40).map(|n| format!("/// 段\nfn f{n}() {{\n    f{}();\n}}\n", n - 1)).collect();
        format!("#![allow(dead_code)]\nuse std::fs;\n{earlier}#[unsafe(no_mangle)] fn entry() {{ {cell} }}")
    }

    fn kept(cell: &str) -> Option<Vec<usize>> {
        let shortened = without_idle(&source(cell), cell)?;
        assert_eq!(shortened.lines().count(), source(cell).lines().count());
        Some((1..40).filter(|n| shortened.contains(&format!("fn f{n}() {{\n"))).collect())
    }

    #[test]
    fn only_what_a_cell_calls_or_could_break_is_compiled() {
        assert_eq!(kept("f3();"), Some(vec![1, 2, 3]));
        assert_eq!(kept("fn f4() {}"), Some(vec![1, 2, 3, 4, 5]));
        assert_eq!(kept("struct New;"), None);
    }
}

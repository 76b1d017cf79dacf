//! The types that cells have defined. One that is defined anew keeps its `TypeId`, so only its text tells of the change.

use std::collections::{BTreeMap, HashMap};
use std::mem;

use proc_macro2::{TokenStream, TokenTree};
use shaderbook::host::fingerprint;

use super::tokens::{is_one_of, items};

/// The items on which the layout of a value can depend.
const KINDS: [&str; 7] = ["struct", "enum", "union", "type", "trait", "mod", "const"];
const OTHER_KINDS: [&str; 3] = ["fn", "impl", "static"];

/// The words of each, by its name.
pub struct Definitions(HashMap<String, Vec<String>>);

/// Without comments and attributes, which change no value.
fn words(code: impl IntoIterator<Item = TokenTree>) -> Vec<String> {
    let mut all: Vec<String> = Vec::new();
    for token in code {
        let TokenTree::Group(group) = token else {
            all.push(token.to_string());
            continue;
        };
        let mut inside = words(group.stream());
        if all.pop_if(|last| last == "#").is_none() {
            inside.pop_if(|last| last == ",");
            all.extend(["(".into()].into_iter().chain(inside).chain([")".into()]));
        }
    }
    all
}

/// A definition's words without the names of its own fields and variants, which another item may share.
fn mentions(words: &[String]) -> impl Iterator<Item = &String> {
    let (is_enum, mut depth) =
        (words.iter().find(|word| KINDS.contains(&word.as_str())).is_some_and(|kind| kind == "enum"), 0);
    let is = move |at: usize, mark: &str| words.get(at).is_some_and(|word| word == mark);
    words.iter().enumerate().filter_map(move |(at, word)| {
        depth += i32::from(word == "(") - i32::from(word == ")");
        let is_variant = is_enum && depth == 1 && (is(at - 1, "(") || is(at - 1, ","));
        let is_field = is(at + 1, ":") && !is(at + 2, ":");
        (!is_variant && !is_field).then_some(word)
    })
}

impl Definitions {
    pub fn of(source: &str) -> Definitions {
        let named = |item: &Vec<TokenTree>| {
            let kind =
                item.iter().position(|token| is_one_of(token, &KINDS) || is_one_of(token, &OTHER_KINDS))?;
            let name = item
                .get(kind + 1)
                .filter(|name| is_one_of(&item[kind], &KINDS) && !is_one_of(name, &OTHER_KINDS))?;
            // Of what stands before the keyword, only a `repr` belongs to it.
            let reprs = item[..kind].iter().filter(|token| token.to_string().starts_with("[repr"));
            Some((name.to_string(), words(reprs.chain(&item[kind..]).cloned())))
        };
        Definitions(items(source).iter().filter_map(named).collect())
    }

    /// A hash of every definition that a type depends on, if it depends on any.
    pub fn stamp(&self, ty: &str) -> Option<String> {
        let (mut found, mut names) = (BTreeMap::new(), words(ty.parse::<TokenStream>().ok()?));
        while !names.is_empty() {
            for (name, words) in mem::take(&mut names).iter().filter_map(|name| self.0.get_key_value(name)) {
                if found.insert(name, words).is_none() {
                    names.extend(mentions(words).cloned());
                }
            }
        }
        (!found.is_empty()).then(|| fingerprint(&found))
    }
}

#[cfg(test)]
mod tests {
    use super::Definitions;

    fn stamp(items: &str) -> Option<String> {
        Definitions::of(items).stamp("Vec<Pair>")
    }

    #[test]
    fn a_stamp_ignores_all_that_surrounds_a_definition() {
        let plain = stamp("struct Pair { a: u8 }");
        assert!(plain.is_some());
        for items in [
            "#![allow(dead_code)] struct Pair { a: u8 }",
            "use std::{fs, io}; fn f() {} #[derive(Debug)] pub struct Pair { /** First. */ a: u8, }",
            "struct Pair { a: u8 } impl Pair { const N: u8 = 1; } static P: *const u8 = 0; const fn a() {}",
        ] {
            assert_eq!(stamp(items), plain, "{items}");
        }
        assert_ne!(stamp("#[repr(C)] struct Pair { a: u8 }"), plain);
        assert_eq!(stamp("struct Other;"), None);
    }

    #[test]
    fn a_stamp_follows_the_types_of_fields_and_not_their_names() {
        let with = |other: &str| {
            stamp(&format!("enum Pair {{ Dot, Ring(Size, inner::T), Line {{ end: End }} }} {other}"))
        };
        for namesake in ["struct Dot;", "struct Ring;", "struct Line;", "mod end {}"] {
            assert_eq!(with(namesake), with(""), "{namesake}");
        }
        for part in ["struct Size;", "mod inner {}", "struct End;"] {
            assert_ne!(with(part), with(""), "{part}");
        }
    }
}

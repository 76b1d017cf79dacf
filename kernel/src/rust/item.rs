//! One definition in a cell: what it replaces, and what a stored value's layout can depend on.

use std::collections::BTreeSet;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{ImplItem, UseTree};

use super::rewrite::Rewriter;
use super::source_map::{Role, Span};

pub type Names = BTreeSet<String>;

/// The name that a glob import or a macro call defines, since we cannot know its real ones.
pub const UNKNOWN_NAMES: &str = "*";

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// Also a trait or a module.
    Type,
    Value,
    Macro,
    MacroCall,
    Import,
    /// For the type of this name. Each member of an inherent `impl` is an item of its own.
    Impl(String),
}

#[derive(Clone)]
pub struct Item {
    pub kind: Kind,
    /// A later cell's item of the same kind and key replaces this one.
    pub key: String,
    pub span: Span,
    pub code: String,
    /// Every name in it.
    pub words: Names,
    pub layout: Layout,
    pub statics: Vec<String>,
    /// The cell in which its statics last started anew.
    pub epoch: usize,
    /// The statics that a macro makes, which later cells cannot share.
    pub hidden_statics: Vec<String>,
}

/// An item without what changes no value: docs, derives, visibility, trailing commas and the bodies of functions.
#[derive(Clone, Default, PartialEq)]
pub struct Layout {
    text: String,
    pub defines: Names,
    pub mentions: Names,
}

pub fn words_of_text(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').map(Into::into)
}

/// All the names in some code, and any that a macro's format string could capture.
pub fn words(tokens: TokenStream) -> Names {
    fn add(names: &mut Names, tokens: TokenStream, is_in_macro: bool) {
        let mut follows_bang = false;
        for token in tokens {
            match &token {
                TokenTree::Ident(name) => drop(names.insert(name.unraw().to_string())),
                TokenTree::Group(group) => add(names, group.stream(), is_in_macro || follows_bang),
                TokenTree::Literal(literal) if is_in_macro => {
                    let text = literal.to_string();
                    let holes = text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
                    names.extend(holes.flat_map(words_of_text));
                }
                _ => {}
            }
            follows_bang = matches!(token, TokenTree::Punct(mark) if mark.as_char() == '!');
        }
    }
    let mut names = Names::new();
    add(&mut names, tokens, false);
    names
}

struct Strip;

impl VisitMut for Strip {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<syn::Attribute>) {
        attributes.retain(|attribute| {
            !["doc", "derive", "allow", "default"].iter().any(|name| attribute.path().is_ident(name))
        });
    }

    fn visit_visibility_mut(&mut self, visibility: &mut syn::Visibility) {
        *visibility = syn::Visibility::Inherited;
    }

    fn visit_item_mut(&mut self, item: &mut syn::Item) {
        match item {
            syn::Item::Fn(function) if function.sig.constness.is_none() => {
                *item = syn::Item::Verbatim(TokenStream::new())
            }
            syn::Item::Impl(block) => {
                block.items.retain(
                    |member| !matches!(member, ImplItem::Fn(function) if function.sig.constness.is_none()),
                );
            }
            _ => {}
        }
        visit_mut::visit_item_mut(self, item);
    }
}

impl Visit<'_> for Layout {
    fn visit_path_segment(&mut self, segment: &syn::PathSegment) {
        self.mentions.insert(segment.ident.unraw().to_string());
        visit::visit_path_segment(self, segment);
    }

    fn visit_use_tree(&mut self, tree: &UseTree) {
        self.mentions.extend(words(tree.to_token_stream()));
    }

    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        self.mentions.extend(words(tokens.clone()));
    }
}

/// Finds what the layout leaves out: the statics inside functions.
struct Statics<'a>(&'a mut Item);

impl Visit<'_> for Statics<'_> {
    fn visit_item_static(&mut self, item: &syn::ItemStatic) {
        self.0.layout.visit_item_static(item);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let tokens = call.tokens.clone().into_iter().map(|token| token.to_string());
        let tokens: Vec<_> = tokens.filter(|token| token != "ref").collect();
        let declarations = tokens.windows(3).filter(|words| words[0] == "static" && words[2] == ":");
        self.0.hidden_statics.extend(declarations.map(|words| words[1].clone()));
    }
}

/// Each import of a `use` by itself, with the name that it gives.
fn imports(prefix: &str, tree: &UseTree) -> Vec<(String, String)> {
    let leaf = |name: String| vec![(name, format!("{prefix}{{{}}}", tree.to_token_stream()))];
    match tree {
        UseTree::Path(path) if path.ident == "crate" => imports("crate::notebook::", &path.tree),
        UseTree::Path(path) => imports(&format!("{prefix}{}::", path.ident), &path.tree),
        UseTree::Group(group) => group.items.iter().flat_map(|tree| imports(prefix, tree)).collect(),
        UseTree::Name(name) if name.ident == "self" => leaf(prefix.rsplit("::").nth(1).unwrap_or("").into()),
        UseTree::Name(syn::UseName { ident }) | UseTree::Rename(syn::UseRename { rename: ident, .. }) => {
            leaf(ident.unraw().to_string())
        }
        UseTree::Glob(_) => leaf(UNKNOWN_NAMES.into()),
    }
}

fn member_name(member: &ImplItem) -> Option<String> {
    match member {
        ImplItem::Const(syn::ImplItemConst { ident, .. })
        | ImplItem::Type(syn::ImplItemType { ident, .. })
        | ImplItem::Fn(syn::ImplItemFn { sig: syn::Signature { ident, .. }, .. }) => Some(ident.to_string()),
        _ => None,
    }
}

impl Item {
    /// An item with no name, or with `_` or `*`, is replaced only by the same text.
    fn new(kind: Kind, name: Option<String>, node: &syn::Item, span: Span, code: String) -> Item {
        let mut stripped = node.clone();
        Strip.visit_item_mut(&mut stripped);
        let text = stripped.to_token_stream().to_string().replace(" , }", " }").replace(" ,)", ")");
        let defines = match &stripped {
            syn::Item::Impl(block) => block.items.iter().filter_map(member_name).collect(),
            _ => name.iter().filter(|_| !text.is_empty()).cloned().collect(),
        };
        let tokens = node.to_token_stream();
        let key =
            name.filter(|name| name != "_" && name != UNKNOWN_NAMES).unwrap_or_else(|| tokens.to_string());
        let layout = Layout { text, defines, mentions: Names::new() };
        let mut item = Item {
            kind,
            key,
            span,
            code,
            words: words(tokens),
            layout,
            statics: Vec::new(),
            epoch: span.cell,
            hidden_statics: Vec::new(),
        };
        item.layout.visit_item(&stripped);
        Statics(&mut item).visit_item(node);
        item
    }

    pub fn of_macro_call(call: &syn::StmtMacro, rewriter: &Rewriter) -> Item {
        let syn::StmtMacro { attrs, mac, semi_token } = call.clone();
        let (node, span) =
            (syn::Item::Macro(syn::ItemMacro { attrs, ident: None, mac, semi_token }), rewriter.span(call));
        Item::new(Kind::MacroCall, Some(UNKNOWN_NAMES.into()), &node, span, rewriter.code(span))
    }

    pub fn of(node: &syn::Item, rewriter: &Rewriter) -> Vec<Item> {
        let span = rewriter.span(node);
        let (kind, name) = match node {
            syn::Item::Use(import) => return Item::of_use(import, span),
            syn::Item::Impl(block) => return Item::of_impl(block, rewriter),
            syn::Item::Struct(syn::ItemStruct { ident, .. })
            | syn::Item::Enum(syn::ItemEnum { ident, .. })
            | syn::Item::Union(syn::ItemUnion { ident, .. })
            | syn::Item::Type(syn::ItemType { ident, .. })
            | syn::Item::Trait(syn::ItemTrait { ident, .. })
            | syn::Item::Mod(syn::ItemMod { ident, .. }) => (Kind::Type, Some(ident)),
            syn::Item::Fn(syn::ItemFn { sig: syn::Signature { ident, .. }, .. })
            | syn::Item::Const(syn::ItemConst { ident, .. })
            | syn::Item::Static(syn::ItemStatic { ident, .. }) => (Kind::Value, Some(ident)),
            syn::Item::Macro(definition) => (Kind::Macro, definition.ident.as_ref()),
            _ => (Kind::Value, None),
        };
        let item =
            Item::new(kind, name.map(|name| name.unraw().to_string()), node, span, rewriter.code(span));
        vec![Item { statics: rewriter.statics.clone(), ..item }]
    }

    fn of_use(import: &syn::ItemUse, span: Span) -> Vec<Item> {
        let syn::ItemUse { attrs, vis, leading_colon, tree, .. } = import;
        let single = |(name, path)| {
            let text = format!("{} use {path};", quote::quote!(#(#attrs)* #vis));
            let item = Item::new(Kind::Import, Some(name), &syn::parse_str(&text).ok()?, span, String::new());
            Some(Item { code: span.mark(Role::Import(item.key.clone()), &text), ..item })
        };
        imports(leading_colon.map_or("", |_| "::"), tree).into_iter().filter_map(single).collect()
    }

    fn of_impl(block: &syn::ItemImpl, rewriter: &Rewriter) -> Vec<Item> {
        let (whole, ty) = (rewriter.span(block), block.self_ty.to_token_stream().to_string());
        let part = |key: String, items: Vec<ImplItem>, span, code| {
            let kind = Kind::Impl(words_of_text(&ty).next().unwrap_or_default());
            let node = syn::Item::Impl(syn::ItemImpl { items, ..block.clone() });
            let item = Item::new(kind, Some(key), &node, span, code);
            Item {
                statics: rewriter.statics.iter().filter(|name| item.words.contains(*name)).cloned().collect(),
                ..item
            }
        };
        if let Some((path, _)) = &block.trait_ {
            let key = format!("{} for {ty}", path.to_token_stream());
            return vec![part(key, block.items.clone(), whole, rewriter.code(whole))];
        }
        let header = rewriter.code(Span { end: block.brace_token.span.open().byte_range().end, ..whole });
        let by_itself = |member: &ImplItem| {
            let name = member_name(member).unwrap_or_else(|| member.to_token_stream().to_string());
            let span = rewriter.span(member);
            part(
                format!("{ty}::{name}"),
                vec![member.clone()],
                span,
                format!("{header}{}\n}}", rewriter.code(span)),
            )
        };
        block.items.iter().map(by_itself).collect()
    }
}

//! Questions about a parsed shader.

use std::ops::Range;

use super::lexer::Token;
use super::syntax::{Call, Declaration, Function, Reference, Shader, Shape};

impl Shader {
    pub fn token(&self, at: usize) -> &Token {
        &self.code.tokens[at]
    }

    pub fn text(&self, at: usize) -> &str {
        &self.token(at).text
    }

    /// The global declarations that have one of these qualifiers.
    pub fn globals<'a>(&'a self, any_of: &'a [&str]) -> impl Iterator<Item = &'a Declaration> {
        self.declarations
            .iter()
            .filter(|global| global.is_global() && any_of.iter().any(|word| global.is(word)))
    }

    pub fn function_body(&self, name: &str) -> Option<Range<usize>> {
        self.functions
            .iter()
            .filter(|function| self.text(function.name) == name)
            .find_map(|function| function.body.clone())
    }

    /// What a name means at a place.
    pub fn resolve(&self, name: &str, at: usize) -> Option<&Declaration> {
        let declares = |declaration: &Declaration| declaration.named().iter().any(|named| named.name == name);
        self.declarations.iter().rfind(|declaration| declaration.scope.contains(&at) && declares(declaration))
    }

    /// The uses of global and built-in variables, but not of locals that hide them.
    pub fn global_references(&self) -> impl Iterator<Item = &Reference> {
        self.references
            .iter()
            .filter(|reference| reference.declaration.is_none_or(|at| self.declarations[at].is_global()))
    }

    pub fn uses_global(&self, name: &str) -> bool {
        self.global_references().any(|reference| self.text(reference.token) == name)
    }

    pub fn discards(&self) -> impl Iterator<Item = &Range<usize>> {
        self.exits.iter().filter(|exit| self.text(exit.start) == "discard")
    }

    /// Whether a global is declared `invariant`, or named by such a statement.
    pub fn is_invariant(&self, name: &str) -> bool {
        self.globals(&["invariant"]).any(|global| global.name == name)
            || self.invariants.iter().cloned().flatten().any(|at| self.text(at) == name)
    }

    pub fn calls_in(&self, tokens: &Range<usize>) -> &[Call] {
        let before = |at: usize| self.calls.partition_point(|call| call.arguments.end < at);
        &self.calls[before(tokens.start)..before(tokens.end)]
    }

    pub fn references_in(&self, tokens: &Range<usize>) -> &[Reference] {
        let before = |at: usize| self.references.partition_point(|reference| reference.token < at);
        &self.references[before(tokens.start)..before(tokens.end)]
    }

    pub fn function_at(&self, at: usize) -> Option<&Function> {
        self.functions.iter().find(|function| function.body.as_ref().is_some_and(|body| body.contains(&at)))
    }

    /// The code, with spaces only where they are needed or usual.
    pub fn spelling(&self, tokens: Range<usize>) -> String {
        let mut text = String::new();
        for at in tokens {
            let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
            let (last, next) = (text.chars().last().unwrap_or('('), self.text(at));
            let would_join = (is_word(last) && next.starts_with(is_word))
                || ("+-".contains(last) && next.starts_with(last));
            text.extend([if would_join || last == ',' { " " } else { "" }, next]);
        }
        text
    }

    /// Cuts a list at each separator that is outside all brackets.
    pub fn split(&self, tokens: &Range<usize>, separator: &str) -> Vec<Range<usize>> {
        let (mut parts, mut depth, mut start) = (Vec::new(), 0, tokens.start);
        for at in tokens.clone() {
            match self.text(at) {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                text if depth == 0 && text == separator => {
                    parts.push(std::mem::replace(&mut start, at + 1)..at)
                }
                _ => {}
            }
        }
        parts.push(start..tokens.end);
        parts
    }

    /// Whether an expression has only literals, constants, constructors and built-in functions.
    pub fn is_constant(&self, tokens: &Range<usize>) -> bool {
        let is_constant = |reference: &Reference| match reference.declaration {
            Some(at) => self.declarations[at].is("const") && self.declarations[at].initializer.is_some(),
            None => self.text(reference.token).starts_with("gl_Max"),
        };
        self.references_in(tokens).iter().all(is_constant)
            && self.calls_in(tokens).iter().all(|call| self.function_body(self.text(call.name)).is_none())
    }

    /// The type of the last variable or member in a use such as `a[i].b.x`. `None` for a whole array or a built-in.
    pub fn shape_of(&self, reference: &Reference) -> Option<&Shape> {
        let name = self.text(reference.token);
        let mut declaration =
            self.declarations[reference.declaration?].named().iter().find(|named| named.name == name)?;
        let (mut is_array, mut depth) = (declaration.is_array, 0);
        for at in reference.token..reference.end {
            match self.text(at) {
                "[" => (depth, is_array) = (depth + 1, false),
                "]" => depth -= 1,
                "." if depth == 0 && !declaration.fields().is_empty() => {
                    declaration =
                        declaration.fields().iter().find(|field| field.name == self.text(at + 1))?;
                    is_array = declaration.is_array;
                }
                _ => {}
            }
        }
        (!is_array).then_some(&declaration.shape)
    }
}

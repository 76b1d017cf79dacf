//! Reads the global declarations of ANGLE's ESSL output, which has no macros and explicit precisions.

use std::collections::{HashMap, HashSet};

use crate::glsl::{Token, closing, tokens};
use crate::values::glsl_type::GlslType;

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Basic(GlslType),
    Struct { name: String, fields: Vec<Declaration> },
    Block { name: String, fields: Vec<Declaration> },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    /// Empty for a block with no instance name.
    pub name: String,
    pub shape: Shape,
    pub len: Option<u32>,
    pub location: Option<u32>,
    qualifiers: Vec<String>,
}

impl Declaration {
    pub fn is(&self, qualifier: &str) -> bool {
        self.qualifiers.iter().any(|own| own == qualifier)
    }

    pub fn precision(&self) -> &'static str {
        ["highp", "mediump", "lowp"].into_iter().find(|precision| self.is(precision)).unwrap_or("")
    }

    pub fn type_name(&self) -> String {
        let element = match &self.shape {
            Shape::Basic(ty) => ty.to_string(),
            Shape::Struct { name, .. } | Shape::Block { name, .. } => name.clone(),
        };
        self.len.map_or(element.clone(), |len| format!("{element}[{len}]"))
    }

    pub fn fields(&self) -> &[Declaration] {
        match &self.shape {
            Shape::Basic(_) => &[],
            Shape::Struct { fields, .. } | Shape::Block { fields, .. } => fields,
        }
    }

    /// The name by which the other stage knows it.
    pub fn linked_name(&self) -> &str {
        if let Shape::Block { name, .. } = &self.shape { name } else { &self.name }
    }
}

#[derive(Default)]
pub struct Parsed {
    pub declarations: Vec<Declaration>,
    pub mentioned: HashSet<String>,
    pub invariant: Vec<String>,
    structs: HashMap<String, Shape>,
}

/// ANGLE puts `_u` before each of the user's names.
fn plain(name: &str) -> String {
    name.strip_prefix("_u").unwrap_or(name).into()
}

pub fn parse(essl: &str) -> Parsed {
    let mut tokens = tokens(essl);
    tokens.retain(|token| !token.in_directive);
    let mut parsed = Parsed::default();
    parsed.declarations = parsed.statements(&tokens);
    parsed
}

impl Parsed {
    fn statements(&mut self, tokens: &[Token]) -> Vec<Declaration> {
        let (mut declarations, mut start, mut at) = (Vec::new(), 0, 0);
        while let Some(token) = tokens.get(at) {
            if token.text == ";" {
                declarations.extend(self.statement(&tokens[start..at]));
                start = at + 1;
            } else if token.text == "{" {
                let end = closing(tokens, at).unwrap_or(tokens.len());
                if at > 0 && tokens[at - 1].text == ")" {
                    self.mention(&tokens[at..end]);
                    start = end + 1;
                }
                at = end;
            }
            at += 1;
        }
        declarations
    }

    fn mention(&mut self, code: &[Token]) {
        self.mentioned.extend(code.iter().filter(|token| token.is_name()).map(|token| plain(token.text)));
    }

    fn statement(&mut self, tokens: &[Token]) -> Vec<Declaration> {
        if let [first, name] = tokens
            && first.text == "invariant"
        {
            self.invariant.push(plain(name.text));
            return Vec::new();
        }
        let (mut qualifiers, mut location, mut at) = (Vec::new(), None, 0);
        let shape = loop {
            let Some(token) = tokens.get(at) else { return Vec::new() };
            let next = tokens.get(at + 1).map_or("", |next| next.text);
            if token.text == "{" || next == "{" {
                let open = at + usize::from(next == "{");
                let end = closing(tokens, open).unwrap_or(tokens.len());
                let is_struct = token.text == "struct" || qualifiers.iter().any(|word| word == "struct");
                let name = if token.text == "struct" { String::new() } else { plain(token.text) };
                let fields = self.statements(&tokens[open + 1..end]);
                at = end;
                if !is_struct {
                    break Shape::Block { name, fields };
                }
                self.structs.insert(token.text.into(), Shape::Struct { name, fields });
                break self.structs[token.text].clone();
            } else if let Some(shape) = GlslType::parse(token.text)
                .map(Shape::Basic)
                .or_else(|| self.structs.get(token.text).cloned())
            {
                break shape;
            } else if token.text == "location" {
                location = tokens.get(at + 2).and_then(|number| number.text.parse().ok());
            }
            qualifiers.push(token.text.to_owned());
            at += 1;
        };
        let declarators = tokens.get(at + 1..).unwrap_or_default();
        if declarators.iter().any(|token| matches!(token.text, "=" | "(")) {
            self.mention(declarators);
            return Vec::new();
        }
        let declare = |declarator: &[Token]| Declaration {
            name: declarator.first().map_or(String::new(), |name| plain(name.text)),
            shape: shape.clone(),
            len: declarator.get(2).and_then(|len| len.text.parse().ok()),
            location,
            qualifiers: qualifiers.clone(),
        };
        declarators.split(|token| token.text == ",").map(declare).collect()
    }
}

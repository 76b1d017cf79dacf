//! The GLSL front end: a lexer, a preprocessor and a parser. All code that reads a shader goes through it.
//!
//! It never judges a shader, which is ANGLE's job. It skips what it cannot read, so it also serves half-typed code.

mod condition;
mod declarations;
mod expressions;
mod lexer;
mod loops;
mod macros;
mod parser;
mod preprocessor;
mod printer;
mod queries;
mod sizes;
mod syntax;
#[cfg(test)]
mod tests;

pub use self::lexer::{Token, lines, tokens, trailing_comment};
pub use self::macros::ExpansionTooLarge;
pub use self::preprocessor::{Preprocessed, Preprocessor, preprocess};
pub use self::printer::Edits;
pub use self::syntax::{
    Call, Declaration, Function, Loop, Operation, Reference, Shader, Shape, Statement, StatementKind,
};

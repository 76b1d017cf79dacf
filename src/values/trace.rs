//! What the renderer finds when it follows one run of a shader.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::step::Clear;

/// Which run of a draw's shaders to follow.
#[derive(Clone, Serialize, Deserialize)]
pub enum Subject {
    /// The last fragment at this pixel to pass the draw's tests after this clear.
    Fragment([i32; 2], Box<Clear>),
    Vertex {
        id: u32,
        instance: u32,
    },
}

/// A value that a traced shader computed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TracedValue {
    /// The variable or the part of one, such as `p.xy`. Or `return`, or a condition's `if`, `for`, `while`, `switch` or `?`.
    pub name: String,
    /// Its GLSL type, such as `vec3`.
    pub type_name: String,
    /// Its components, column by column, with bools as 0 and 1.
    pub values: Vec<f64>,
    /// The shader, cell or file that its line is in.
    pub source: String,
    /// Counted from 1.
    pub line: usize,
    /// The turn of the innermost loop that was running, counted from 1.
    pub turn: Option<usize>,
}

/// One run of a loop in a traced shader.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TracedLoop {
    /// The shader, cell or file that its line is in.
    pub source: String,
    /// Of its first word.
    pub line: usize,
    /// How often its body started.
    pub turns: usize,
}

/// A place where a traced shader made NaN or infinity, or did something that GLSL leaves undefined.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    /// A function or an operator, such as `sqrt` or `/`. Or else the name of the value, as in [`TracedValue`].
    pub operation: String,
    /// The operation's own, or else the variables that the statement read.
    pub operands: Vec<Vec<f64>>,
    /// The shader, cell or file that its line is in.
    pub source: String,
    /// Counted from 1.
    pub line: usize,
    /// The turn of the innermost loop that was running, counted from 1.
    pub turn: Option<usize>,
    /// All of that in words.
    pub text: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Traced {
    pub values: Vec<TracedValue>,
    pub omitted: usize,
    pub loops: Vec<TracedLoop>,
    pub first_nan: Option<Fault>,
    pub first_undefined: Option<Fault>,
    /// The colour or the position. A fragment that was discarded has none.
    pub result: Option<[f32; 4]>,
    /// Whether the log held the whole run.
    pub is_complete: bool,
    /// What the subject's pixel holds in the request's recording.
    pub stored: Option<[f32; 4]>,
    /// Sentences on its faults and on what was cut.
    pub findings: Vec<String>,
    pub listing: String,
    pub listing_html: String,
}

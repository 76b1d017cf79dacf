//! A linked program: its two texts and what they declare.

use std::iter::repeat;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::error::{Result, bail};
use super::glsl_type::{Base, GlslType};
use super::shader_text::ShaderText;

/// Where a member of a uniform block lies, by the std140 rules.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BlockPlace {
    pub block: u32,
    pub offset: u32,
    pub row_major: bool,
}

/// One variable, or one leaf of a struct, named as WebGL names it: `lights[1].color`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: Arc<str>,
    pub ty: GlslType,
    /// Its length, if it is an array.
    pub len: Option<u32>,
    /// Whether code that can run uses it.
    pub used: bool,
    /// For a uniform, whether the vertex shader does.
    pub used_in_vertex: bool,
    /// An attribute's or an output's location, or a sampler's texture unit.
    pub location: u32,
    pub place: Option<BlockPlace>,
    /// The name by way of the block's instance, which `uniform` takes too.
    pub alias: Option<String>,
    /// What a uniform holds until it is set, if not zeros.
    pub initial: Option<Arc<[f64]>>,
}

impl Variable {
    pub fn elements(&self) -> usize {
        self.len.unwrap_or(1) as usize
    }

    pub fn components(&self) -> usize {
        self.ty.components() * self.elements()
    }

    /// The values, cut or filled with zeros to its size, which an edit of its shader may have changed.
    pub fn fit(&self, values: Arc<[f64]>) -> Arc<[f64]> {
        if values.len() == self.components() {
            return values;
        }
        values.iter().copied().chain(repeat(0.0)).take(self.components()).collect()
    }

    pub fn type_name(&self) -> String {
        self.len.map_or(self.ty.to_string(), |len| format!("{}[{len}]", self.ty))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Interface {
    pub attributes: Vec<Variable>,
    pub uniforms: Vec<Variable>,
    /// The names of the uniform blocks, in the order of their bindings.
    pub blocks: Vec<String>,
    pub varyings: Vec<Variable>,
    pub outputs: Vec<Variable>,
    pub is_es3: bool,
    pub writes_position: bool,
    pub writes_point_size: bool,
    pub discards: bool,
    pub has_loops: bool,
    /// The tokens of the vertex shader and of the fragment shader, with every call inlined.
    pub inlined_sizes: [u64; 2],
    /// Roughly how many tokens the fragment shader runs for a pixel.
    pub executed_size: u64,
}

impl Interface {
    /// By either of its names.
    pub fn uniform(&self, name: &str) -> Option<&Variable> {
        self.uniforms.iter().find(|uniform| *uniform.name == *name || uniform.alias.as_deref() == Some(name))
    }

    /// The type and the number of components of an output that transform feedback can capture.
    pub fn vertex_output(&self, name: &str) -> Result<(GlslType, usize)> {
        match self.varyings.iter().find(|varying| *varying.name == *name) {
            Some(varying) if varying.used => Ok((varying.ty, varying.components())),
            None if name == "gl_Position" && self.writes_position => {
                Ok((GlslType::numeric(Base::Float, 1, 4), 4))
            }
            _ => {
                let written: Vec<_> = self.varyings.iter().filter(|it| it.used).map(|it| &*it.name).collect();
                bail!("the vertex shader writes no output `{name}`: it writes {written:?}")
            }
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Linked {
    pub vertex: ShaderText,
    pub fragment: ShaderText,
    pub interface: Interface,
}

pub fn names(variables: &[Variable]) -> Vec<&str> {
    variables.iter().map(|variable| &*variable.name).collect()
}

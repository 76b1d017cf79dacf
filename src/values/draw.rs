//! A draw, with everything that it needs.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::by_name::ByName;
use super::constants::*;
use super::glsl_type::{Base, GlslType};
use super::image::{Image, Sampled};
use super::interface::{Linked, Variable};
use super::numbers::Numbers;
use super::recording::Recording;
use super::shared::Shared;
use super::state::State;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Uniform {
    /// Every component of the variable, column by column. An `f64` holds any float, int or uint.
    Numbers(GlslType, Arc<[f64]>),
    Texture(Sampled),
}

/// A buffer that a vertex shader filled, and how to fill it again.
#[derive(Clone, Serialize, Deserialize)]
pub struct TransformFeedback {
    /// Its one step is the draw. It has none if it has become a snapshot.
    pub pass: Recording,
    pub varying: String,
    pub numbers: Shared<Numbers>,
}

impl TransformFeedback {
    pub fn draw(&self) -> Option<&Draw> {
        self.pass.draws().next().map(|(.., draw)| draw)
    }
}

/// How an attribute walks through a buffer. Stride and offset are in bytes.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Attribute {
    pub buffer: Shared<Numbers>,
    pub scalar: Scalar,
    pub size: u32,
    pub normalized: bool,
    pub stride: u32,
    pub offset: u32,
    pub divisor: u32,
    /// What filled the buffer, if a vertex shader did.
    pub feedback: Option<Shared<TransformFeedback>>,
}

impl Attribute {
    /// Tightly packed, with one element for each vertex.
    pub fn new(buffer: Shared<Numbers>, size: u32) -> Attribute {
        let scalar = buffer.scalar;
        Attribute {
            buffer,
            scalar,
            size,
            normalized: false,
            stride: 0,
            offset: 0,
            divisor: 0,
            feedback: None,
        }
    }

    pub fn element_bytes(&self) -> usize {
        self.size as usize * self.scalar.bytes()
    }

    pub fn step(&self) -> usize {
        if self.stride == 0 { self.element_bytes() } else { self.stride as usize }
    }

    /// How many whole elements the buffer holds.
    pub fn available(&self) -> usize {
        let spare = self.buffer.bytes.len().checked_sub(self.offset as usize + self.element_bytes());
        spare.map_or(0, |spare| spare / self.step() + 1)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Range {
    Arrays { first: u32, count: u32 },
    Elements { indices: Shared<Numbers>, largest: Option<u32> },
}

impl Range {
    pub fn count(&self) -> usize {
        match self {
            Range::Arrays { count, .. } => *count as usize,
            Range::Elements { indices, .. } => indices.count(),
        }
    }

    pub fn prefix(&self, count: u32) -> Range {
        match *self {
            Range::Arrays { first, .. } => Range::Arrays { first, count },
            Range::Elements { ref indices, largest } => {
                let bytes = indices.bytes[..count as usize * indices.scalar.bytes()].to_vec();
                Range::Elements { indices: Numbers { scalar: indices.scalar, bytes }.share(), largest }
            }
        }
    }

    pub fn restarts(&self) -> usize {
        if let Range::Elements { indices, .. } = self {
            indices.indices().filter(Option::is_none).count()
        } else {
            0
        }
    }

    /// Each vertex's `gl_VertexID`, with `None` where a strip restarts.
    pub fn ids(&self) -> Box<dyn Iterator<Item = Option<u32>> + '_> {
        match self {
            Range::Arrays { first, count } => Box::new((*first..first + count).map(Some)),
            Range::Elements { indices, .. } => Box::new(indices.indices()),
        }
    }
}

/// Tells programs apart even if they have the same text, and outlasts an edit of a named shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ProgramId(pub u64, pub u64);

#[derive(Clone, Serialize, Deserialize)]
pub struct Draw {
    pub program: Shared<Linked>,
    pub program_id: ProgramId,
    pub state: Shared<State>,
    pub uniforms: ByName<Uniform>,
    pub attributes: Shared<ByName<Attribute>>,
    pub mode: Mode,
    pub range: Range,
    pub instances: u32,
    /// In seconds.
    pub time_limit: f32,
    /// Whether it is a `%%shader` pass into its buffer, or a frame of its animation. Such a draw covers its target, and gets
    /// no notes.
    pub is_repeated: bool,
}

impl Draw {
    /// The textures that the program reads, each with its sampler variable.
    pub fn textures(&self) -> impl Iterator<Item = (&Variable, &Sampled)> {
        let samplers = self
            .program
            .interface
            .uniforms
            .iter()
            .filter(|uniform| uniform.used && uniform.ty.sampler.is_some());
        samplers.filter_map(|variable| match self.uniforms.get(&variable.name) {
            Some(Uniform::Texture(sampled)) => Some((variable, sampled)),
            _ => None,
        })
    }

    /// Its vertices and its indices.
    pub fn buffers(&self) -> impl Iterator<Item = &Shared<Numbers>> {
        let indices = if let Range::Elements { indices, .. } = &self.range { Some(indices) } else { None };
        self.attributes.values().map(|attribute| &attribute.buffer).chain(indices)
    }

    /// Every component of a numeric uniform. One that was never set has its initial value, or is zero.
    pub fn numbers(&self, variable: &Variable) -> Arc<[f64]> {
        variable.fit(match self.uniforms.get(&variable.name) {
            Some(Uniform::Numbers(_, values)) => values.clone(),
            _ => variable.initial.clone().unwrap_or_default(),
        })
    }

    /// The uniforms that the program reads, and that have no value but zeros.
    pub fn unset_uniforms(&self) -> impl Iterator<Item = &Variable> {
        let is_unset = |uniform: &&Variable| {
            uniform.used && uniform.initial.is_none() && !self.uniforms.contains_key(&uniform.name)
        };
        self.program.interface.uniforms.iter().filter(is_unset)
    }

    /// An unset uniform that could be a colour or an opacity.
    pub fn unset_color(&self) -> Option<&Variable> {
        let could_be = |Variable { ty, used_in_vertex, .. }: &Variable| {
            ty.base == Base::Float
                && ty.columns == 1
                && ty.sampler.is_none()
                && (ty.rows >= 3 || !used_in_vertex)
        };
        self.unset_uniforms().filter(|uniform| could_be(uniform)).min_by_key(|uniform| uniform.used_in_vertex)
    }

    /// The recordings that it samples as textures.
    pub fn sources(&self) -> impl Iterator<Item = &Recording> {
        self.textures().flat_map(|(_, sampled)| sampled.image.recordings())
    }

    /// What filled the buffers that it reads, where a vertex shader did.
    pub fn feedbacks(&self) -> impl Iterator<Item = &Shared<TransformFeedback>> {
        let used = self.program.interface.attributes.iter().filter(|attribute| attribute.used);
        used.filter_map(|variable| self.attributes.get(&variable.name)?.feedback.as_ref())
    }

    /// Those behind all its textures and buffers, read or not. An edit of its shader may read them.
    pub fn held_recordings(&self) -> impl Iterator<Item = &Recording> {
        let feedbacks = self.attributes.values().filter_map(|attribute| attribute.feedback.as_ref());
        self.held_images()
            .flat_map(|image| image.recordings())
            .chain(feedbacks.map(|feedback| &feedback.pass))
    }

    /// Every texture that is set on a sampler, read or not.
    pub fn held_images(&self) -> impl Iterator<Item = &Shared<Image>> {
        self.uniforms.values().filter_map(|uniform| {
            if let Uniform::Texture(sampled) = uniform { Some(&sampled.image) } else { None }
        })
    }

    pub fn with_state(&self, state: State) -> Draw {
        Draw { state: Shared::new(state), ..self.clone() }
    }
}

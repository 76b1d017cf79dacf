//! Lowers steps to flat WebGL calls. The renderer and the page both merely execute these.

use std::ptr;
use std::sync::Arc;

use serde::Serialize;

use crate::values::constants::*;
use crate::values::draw::{Draw, Range, Uniform};
use crate::values::glsl_type::Base;
use crate::values::image::{Image, Sampler};
use crate::values::interface::{Linked, Variable};
use crate::values::numbers::Numbers;
use crate::values::shared::Shared;
use crate::values::state::{CAPABILITIES, Rect, State};
use crate::values::step::Step;

/// In JSON a call is `{"name": arguments}`, under WebGL's own name where it has one.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Call {
    Enable(u32),
    Disable(u32),
    Viewport(Rect),
    Scissor(Rect),
    ColorMask([bool; 4]),
    DepthMask(bool),
    DepthFunc(u32),
    DepthRange([f32; 2]),
    BlendFuncSeparate([u32; 4]),
    BlendEquationSeparate([u32; 2]),
    BlendColor([f32; 4]),
    CullFace(u32),
    FrontFace(u32),
    PolygonOffset([f32; 2]),
    StencilFuncSeparate([u32; 4]),
    StencilOpSeparate([u32; 4]),
    StencilMaskSeparate([u32; 2]),
    ClearColor([f32; 4]),
    ClearDepth(f32),
    ClearStencil(u8),
    Clear(u32),
    UseProgram(Shared<Linked>),
    /// The position in the program's interface, and every component.
    Uniform(usize, Arc<[f64]>),
    /// The position in the interface, the block's binding, the byte offset, and the member's std140 words.
    BlockMember(usize, u32, u32, Vec<u32>),
    /// The unit, the target, the image if there is a complete one, and its parameters.
    Texture(u32, u32, Option<Shared<Image>>, Sampling),
    Attribute(Pointer),
    DisableVertexAttribArray(u32),
    DrawArraysInstanced([u32; 4]),
    /// The mode, the count, the index type, the indices and the instance count.
    DrawElements(u32, u32, u32, Shared<Numbers>, u32),
}

#[derive(Serialize)]
pub struct Pointer {
    pub location: u32,
    pub buffer: Shared<Numbers>,
    pub size: u32,
    pub scalar: u32,
    pub integer: bool,
    pub normalized: bool,
    pub stride: u32,
    pub offset: u32,
    pub divisor: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub struct Sampling {
    pub mipmaps: bool,
    /// Each parameter's name and value.
    pub parameters: [[u32; 2]; 7],
}

impl From<Sampler> for Sampling {
    fn from(sampler: Sampler) -> Sampling {
        let parameters = [
            [glow::TEXTURE_MIN_FILTER, sampler.min as u32],
            [glow::TEXTURE_MAG_FILTER, sampler.mag as u32],
            [glow::TEXTURE_WRAP_S, sampler.wrap[0] as u32],
            [glow::TEXTURE_WRAP_T, sampler.wrap[1] as u32],
            [glow::TEXTURE_WRAP_R, sampler.wrap[2] as u32],
            [
                glow::TEXTURE_COMPARE_MODE,
                sampler.compare.map_or(glow::NONE, |_| glow::COMPARE_REF_TO_TEXTURE),
            ],
            [glow::TEXTURE_COMPARE_FUNC, sampler.compare.unwrap_or(LEQUAL) as u32],
        ];
        Sampling { mipmaps: sampler.has_mipmaps, parameters }
    }
}

/// Remembers what earlier calls left in force, so that a step costs only its changes.
#[derive(Default)]
pub struct Lowering<'a> {
    state: Option<&'a State>,
    draw: Option<&'a Draw>,
}

impl<'a> Lowering<'a> {
    pub fn lower(&mut self, step: &'a Step, calls: &mut Vec<Call>) {
        lower_state(step.state(), self.state.replace(step.state()), calls);
        match step {
            Step::Clear(clear) => calls.extend([
                Call::ClearColor(clear.color),
                Call::ClearDepth(clear.depth),
                Call::ClearStencil(clear.stencil),
                Call::Clear(clear.planes.0),
            ]),
            Step::Draw(draw) => {
                lower_bindings(
                    draw,
                    self.draw
                        .replace(draw)
                        .filter(|last| (&last.program, last.program_id) == (&draw.program, draw.program_id)),
                    calls,
                );
                calls.push(lower_range(draw.mode, &draw.range, draw.instances));
            }
        }
    }
}

pub fn lower_range(mode: Mode, range: &Range, instances: u32) -> Call {
    match range {
        Range::Arrays { first, count } => Call::DrawArraysInstanced([mode as u32, *first, *count, instances]),
        Range::Elements { indices, .. } => Call::DrawElements(
            mode as u32,
            indices.count() as u32,
            indices.scalar as u32,
            indices.clone(),
            instances,
        ),
    }
}

pub fn lower_state(state: &State, last: Option<&State>, calls: &mut Vec<Call>) {
    if last.is_some_and(|last| ptr::eq(last, state) || last == state) {
        return;
    }
    // Browsers ignore DITHER.
    for capability in CAPABILITIES {
        let on = |state: &State| state.is_on(capability) && capability != DITHER;
        if last.is_none_or(|last| on(last) != on(state)) {
            calls.push(if on(state) {
                Call::Enable(capability as u32)
            } else {
                Call::Disable(capability as u32)
            });
        }
    }
    macro_rules! if_changed {
        ($($field:ident => $calls:expr),* $(,)?) => {$(
            if last.is_none_or(|last| last.$field != state.$field) {
                let $field = state.$field;
                calls.extend($calls);
            }
        )*};
    }
    if_changed! {
        viewport => [Call::Viewport(viewport)],
        scissor => [Call::Scissor(scissor)],
        color_mask => [Call::ColorMask(color_mask)],
        depth_mask => [Call::DepthMask(depth_mask)],
        depth_func => [Call::DepthFunc(depth_func as u32)],
        depth_range => [Call::DepthRange(depth_range)],
        blend_func => [Call::BlendFuncSeparate(blend_func.map(|factor| factor as u32))],
        blend_equation => [Call::BlendEquationSeparate(blend_equation.map(|equation| equation as u32))],
        blend_color => [Call::BlendColor(blend_color)],
        cull_face => [Call::CullFace(cull_face as u32)],
        front_face => [Call::FrontFace(front_face as u32)],
        polygon_offset => [Call::PolygonOffset(polygon_offset)],
        stencil => [FRONT as u32, BACK as u32].into_iter().zip(stencil).flat_map(|(face, side)| [
            Call::StencilFuncSeparate([face, side.func as u32, side.reference.into(), side.read_mask.into()]),
            Call::StencilOpSeparate([face, side.ops[0] as u32, side.ops[1] as u32, side.ops[2] as u32]),
            Call::StencilMaskSeparate([face, side.write_mask.into()]),
        ]),
    }
}

/// `last` is the draw before, if it had the same program.
pub fn lower_bindings(draw: &Draw, last: Option<&Draw>, calls: &mut Vec<Call>) {
    let interface = &draw.program.interface;
    if last.is_none() {
        calls.push(Call::UseProgram(draw.program.clone()));
    }
    for (index, variable) in interface.uniforms.iter().enumerate().filter(|(_, variable)| variable.used) {
        if last.is_none_or(|last| last.uniforms.get(&variable.name) != draw.uniforms.get(&variable.name)) {
            calls.push(lower_uniform(index, variable, draw));
        }
    }
    for variable in interface.attributes.iter().filter(|variable| variable.used) {
        let attribute = draw.attributes.get(&variable.name);
        if last.is_some_and(|last| last.attributes.get(&variable.name) == attribute) {
            continue;
        }
        let columns = u32::from(variable.ty.columns);
        calls.extend((0..columns).map(|column| {
            let location = variable.location + column;
            let Some(attribute) = attribute else { return Call::DisableVertexAttribArray(location) };
            // Rust's literals are i32 and its lengths unsigned, so either serves an int or a uint.
            let scalar = match (attribute.scalar, variable.ty.base) {
                (INT, Base::Uint) => UNSIGNED_INT,
                (UNSIGNED_INT, Base::Int) => INT,
                (scalar, _) => scalar,
            };
            Call::Attribute(Pointer {
                location,
                buffer: attribute.buffer.clone(),
                size: attribute.size / columns,
                scalar: scalar as u32,
                integer: variable.ty.base != Base::Float,
                normalized: attribute.normalized,
                stride: attribute.step() as u32,
                offset: attribute.offset + column * attribute.element_bytes() as u32 / columns,
                divisor: attribute.divisor,
            })
        }));
    }
}

fn lower_uniform(index: usize, variable: &Variable, draw: &Draw) -> Call {
    if let Some(sampler) = variable.ty.sampler {
        let (image, sampling) = match draw.uniforms.get(&variable.name) {
            Some(Uniform::Texture(sampled)) if sampled.incompleteness().is_none() => {
                (Some(sampled.image.clone()), sampled.sampler)
            }
            _ => (None, Sampler::new(NEAREST)),
        };
        return Call::Texture(variable.location, sampler.kind as u32, image, sampling.into());
    }
    let values = draw.numbers(variable);
    let Some(place) = variable.place else { return Call::Uniform(index, values) };
    let (columns, rows) = (usize::from(variable.ty.columns), usize::from(variable.ty.rows));
    let mut words = Vec::new();
    for (at, value) in values.iter().enumerate() {
        let (element, column, row) = (at / (columns * rows), at / rows % columns, at % rows);
        let word = if place.row_major {
            (element * rows + row) * 4 + column
        } else {
            (element * columns + column) * 4 + row
        };
        words.resize(words.len().max(word + 1), 0);
        words[word] =
            if variable.ty.base == Base::Float { (*value as f32).to_bits() } else { *value as i64 as u32 };
    }
    Call::BlockMember(index, place.block, place.offset, words)
}

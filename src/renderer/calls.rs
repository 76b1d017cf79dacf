//! Lowers steps to flat WebGL calls. The renderer and the page both merely execute these.

use std::ptr;
use std::sync::Arc;

use serde::Serialize;

use super::layout::draw_buffers;
use crate::values::constants::*;
use crate::values::draw::{Draw, Range, TransformFeedback, Uniform};
use crate::values::format::TargetFormat;
use crate::values::glsl_type::Base;
use crate::values::image::{Image, Sampled, Sampler};
use crate::values::interface::{Linked, Variable};
use crate::values::numbers::Numbers;
use crate::values::shared::Shared;
use crate::values::state::{CAPABILITIES, Rect, State};
use crate::values::step::{Blit, Clear, Step};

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
    ClearBufferfv(u32, u32, [f32; 4]),
    ClearBufferiv(u32, u32, [i32; 4]),
    ClearBufferuiv(u32, u32, [u32; 4]),
    ClearDepth(f32),
    ClearStencil(u8),
    Clear(u32),
    DrawBuffers([Vec<u32>; 1]),
    /// Binds the framebuffer and the colour buffer that hold a rendered image, for a blit to read.
    ReadFrom(Shared<Image>),
    BlitFramebuffer([i32; 10]),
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
    /// A page fills such a buffer itself.
    pub feedback: Option<Shared<TransformFeedback>>,
    pub buffer: Shared<Numbers>,
    pub size: u32,
    pub scalar: u32,
    pub integer: bool,
    pub normalized: bool,
    pub stride: u32,
    pub offset: u32,
    pub divisor: u32,
}

/// What GL keeps in a texture, so that one image needs a texture for each of these.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Mipmaps {
    pub generated: bool,
    /// The first and the last level that are read.
    pub range: [u32; 2],
}

impl Mipmaps {
    pub fn of(sampled: &Sampled) -> Mipmaps {
        let generated = sampled.sampler.generates_mipmaps && sampled.image.levels().len() == 1;
        Mipmaps { generated, range: sampled.sampler.levels_up_to(sampled.last_level()) }
    }
}

#[derive(Serialize)]
pub struct Sampling {
    pub mipmaps: Mipmaps,
    /// Each of the sampler's parameters, by name. A float holds any of GL's constants.
    pub parameters: Vec<(u32, f32)>,
}

impl Sampling {
    fn new(sampler: Sampler, mipmaps: Mipmaps) -> Sampling {
        let constants = [
            (glow::TEXTURE_MIN_FILTER, sampler.min as u32),
            (glow::TEXTURE_MAG_FILTER, sampler.mag as u32),
            (glow::TEXTURE_WRAP_S, sampler.wrap[0] as u32),
            (glow::TEXTURE_WRAP_T, sampler.wrap[1] as u32),
            (glow::TEXTURE_WRAP_R, sampler.wrap[2] as u32),
            (
                glow::TEXTURE_COMPARE_MODE,
                sampler.compare.map_or(glow::NONE, |_| glow::COMPARE_REF_TO_TEXTURE),
            ),
            (glow::TEXTURE_COMPARE_FUNC, sampler.compare.unwrap_or(LEQUAL) as u32),
        ];
        let mut parameters = constants.map(|(name, value)| (name, value as f32)).to_vec();
        parameters.extend([glow::TEXTURE_MIN_LOD, glow::TEXTURE_MAX_LOD].into_iter().zip(sampler.lod_range));
        // It is an extension, so it is named only when it is wanted.
        parameters
            .extend((sampler.anisotropy > 1.0).then_some((glow::TEXTURE_MAX_ANISOTROPY, sampler.anisotropy)));
        Sampling { mipmaps, parameters }
    }
}

/// Remembers what earlier calls left in force, so that a step costs only its changes.
#[derive(Default)]
pub struct Lowering<'a> {
    state: Option<&'a State>,
    draw: Option<&'a Draw>,
}

fn lower_clear(clear: &Clear, target: &TargetFormat, calls: &mut Vec<Call>) {
    for (color, at) in target.colors.iter().zip(0..).filter(|(_, at)| clear.writes_color(*at as usize)) {
        calls.push(match color.base() {
            Base::Int => Call::ClearBufferiv(glow::COLOR, at, clear.color.map(|value| value as i32)),
            Base::Uint => Call::ClearBufferuiv(glow::COLOR, at, clear.color.map(|value| value as u32)),
            _ => Call::ClearBufferfv(glow::COLOR, at, clear.color.map(|value| value as f32)),
        });
    }
    let planes = (clear.planes & target.depth.planes()).0;
    calls.extend([Call::ClearDepth(clear.depth), Call::ClearStencil(clear.stencil), Call::Clear(planes)]);
}

fn lower_blit(blit: &Blit, target: &TargetFormat, calls: &mut Vec<Call>) {
    let planes = (blit.planes & (COLOR.only_if(!target.colors.is_empty()) | target.depth.planes())).0;
    let mut arguments = [blit.filter as i32; 10];
    arguments[..8].copy_from_slice(blit.corners.as_flattened());
    arguments[8] = planes as i32;
    calls.extend([
        Call::ReadFrom(blit.source.clone()),
        Call::DrawBuffers([draw_buffers(target, blit.buffer)]),
        Call::BlitFramebuffer(arguments),
        Call::DrawBuffers([draw_buffers(target, None)]),
    ]);
}

impl<'a> Lowering<'a> {
    pub fn lower(&mut self, step: &'a Step, target: &TargetFormat, calls: &mut Vec<Call>) {
        lower_state(step.state(), self.state.replace(step.state()), calls);
        match step {
            Step::Clear(clear) => lower_clear(clear, target, calls),
            Step::Blit(blit) => lower_blit(blit, target, calls),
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
                feedback: attribute.feedback.clone(),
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
                (Some(sampled.image.clone()), Sampling::new(sampled.sampler, Mipmaps::of(sampled)))
            }
            _ => (None, Sampling::new(Sampler::new(NEAREST), Mipmaps::default())),
        };
        return Call::Texture(variable.location, sampler.kind as u32, image, sampling);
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

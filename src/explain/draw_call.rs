//! One draw, as the calls that would make it.

use std::collections::BTreeMap;
use std::fmt::Display;

use super::event::mask_call;
use super::texture_view::TextureView;
use crate::display::text;
use crate::values::constants::*;
use crate::values::draw::{Draw, Range};
use crate::values::format::{Attachment, TargetFormat};
use crate::values::image::{Image, Sampled, Sampler};
use crate::values::interface::{Linked, Variable};
use crate::values::recording::Recording;
use crate::values::shared::Shared;
use crate::values::state::{CAPABILITIES, State};

/// A texture that a draw reads.
#[derive(Clone, Debug)]
pub struct BoundTexture {
    /// The sampler's.
    pub name: String,
    /// The number of the pass that drew it, if one did.
    pub pass: Option<usize>,
    /// What it held at the draw.
    pub view: TextureView,
    /// Where it came from, and its filters and wrapping.
    pub description: String,
}

/// One draw of a [`Pass`](crate::Pass).
#[derive(Clone, Debug)]
pub struct DrawCall {
    /// As in notes and histories.
    pub number: usize,
    /// Such as `draw_arrays(TRIANGLES, 0, 3)`.
    pub call: String,
    /// Those that its shaders read and that were set.
    pub textures: Vec<BoundTexture>,
    /// The components of each other uniform that its shaders read.
    pub uniforms: BTreeMap<String, Vec<f64>>,
    /// The calls that lead from WebGL's defaults to its state, such as `enable(DEPTH_TEST)`.
    pub state: Vec<String>,
    /// The uniforms and samplers that its shaders read, and that were never set.
    pub unset: Vec<String>,
    /// Each attribute that transform feedback filled, and how.
    pub(super) filled: Vec<(String, String)>,
    pub(super) program: Shared<Linked>,
}

fn call(name: &str, arguments: impl IntoIterator<Item = impl Display>) -> String {
    format!(
        "{name}({})",
        arguments.into_iter().map(|argument| argument.to_string()).collect::<Vec<_>>().join(", ")
    )
}

fn state_calls(state: &State, format: &TargetFormat) -> Vec<String> {
    let usual = State::new(format.width, format.height);
    let switched =
        CAPABILITIES.into_iter().filter(|capability| state.is_on(*capability) != usual.is_on(*capability));
    let mut calls: Vec<_> =
        switched.map(|it| call(if state.is_on(it) { "enable" } else { "disable" }, [it])).collect();
    let floats = |name: &str, values: &[f32]| call(name, values.iter().copied().map(text::float));
    let ([source, stored, source_alpha, stored_alpha], [equation, alpha_equation]) =
        (state.blend_func, state.blend_equation);
    let settings = [
        (state.viewport != usual.viewport).then(|| call("viewport", state.viewport)),
        state.is_on(SCISSOR_TEST).then(|| call("scissor", state.scissor)),
        (state.color_mask != usual.color_mask).then(|| mask_call(state)),
        (!state.depth_mask).then(|| call("depth_mask", [false])),
        (state.depth_func != usual.depth_func).then(|| call("depth_func", [state.depth_func])),
        (state.depth_range != usual.depth_range).then(|| floats("depth_range", &state.depth_range)),
        (state.blend_func != usual.blend_func).then(|| {
            match (source, stored) == (source_alpha, stored_alpha) {
                true => call("blend_func", [source, stored]),
                false => call("blend_func_separate", state.blend_func),
            }
        }),
        (state.blend_equation != usual.blend_equation).then(|| match equation == alpha_equation {
            true => call("blend_equation", [equation]),
            false => call("blend_equation_separate", state.blend_equation),
        }),
        (state.blend_color != usual.blend_color).then(|| floats("blend_color", &state.blend_color)),
        (state.cull_face != usual.cull_face).then(|| call("cull_face", [state.cull_face])),
        (state.front_face != usual.front_face).then(|| call("front_face", [state.front_face])),
        (state.polygon_offset != usual.polygon_offset)
            .then(|| floats("polygon_offset", &state.polygon_offset)),
    ];
    calls.extend(settings.into_iter().flatten());
    let faces = if state.stencil[0] == state.stencil[1] {
        &["("][..]
    } else {
        &["_separate(FRONT, ", "_separate(BACK, "]
    };
    for ((face, own), usual) in faces.iter().zip(state.stencil).zip(usual.stencil) {
        let [fails, hidden, passes] = own.ops;
        let settings = [
            ((own.func, own.reference, own.read_mask) != (usual.func, usual.reference, usual.read_mask))
                .then(|| format!("stencil_func{face}{}, {}, {})", own.func, own.reference, own.read_mask)),
            (own.ops != usual.ops).then(|| format!("stencil_op{face}{fails}, {hidden}, {passes})")),
            (own.write_mask != usual.write_mask).then(|| format!("stencil_mask{face}{})", own.write_mask)),
        ];
        calls.extend(settings.into_iter().flatten());
    }
    calls
}

fn bound(name: &str, sampled: &Sampled, number_of: &dyn Fn(&Recording) -> usize) -> BoundTexture {
    let (view, passes) = (TextureView::new(sampled.clone()), sampled.image.recordings());
    let (pass, Sampler { min, mag, wrap: [s, t, _], compare, level_range, lod_range, anisotropy, .. }) =
        (passes.first().map(|first| number_of(first)), sampled.sampler);
    let mut description = match (sampled.image.rendered(), &passes[..]) {
        (Some((_, attachment)), parts) => {
            let what = if let Attachment::Color(index) = attachment {
                format!("colour {index}")
            } else {
                "the depth".into()
            };
            let numbers: Vec<_> = parts.iter().map(|part| number_of(part).to_string()).collect();
            format!("{what} of pass{} {}", if parts.len() > 1 { "es" } else { "" }, numbers.join(", "))
        }
        _ => format!("a {view}"),
    };
    let usual = Sampler::new(min);
    let settings = [
        matches!(sampled.image.levels()[0], Image::Pixels(pixels) if pixels.is_srgb).then(|| "srgb()".into()),
        Some(call("filter", [min, mag])),
        Some(call("wrap", [s, t])),
        compare.map(|compare| call("compare", [compare])),
        (level_range != usual.level_range).then(|| call("level_range", level_range)),
        (lod_range != usual.lod_range).then(|| call("lod_range", lod_range)),
        (anisotropy != usual.anisotropy).then(|| call("anisotropy", [anisotropy])),
    ];
    description.extend(settings.into_iter().flatten().map(|setting| format!(", {setting}")));
    description.extend(sampled.incompleteness().map(|why| format!(". It reads as black, because {why}")));
    BoundTexture { name: name.into(), pass, view, description }
}

fn is_users(uniform: &&Variable) -> bool {
    uniform.used && !uniform.name.starts_with("shaderbook_")
}

impl DrawCall {
    /// `number_of` gives the number of a pass that it samples.
    pub(super) fn new(
        number: usize,
        draw: &Draw,
        format: &TargetFormat,
        number_of: &dyn Fn(&Recording) -> usize,
    ) -> DrawCall {
        let (instanced, instances) = if draw.instances == 1 {
            Default::default()
        } else {
            ("_instanced", format!(", {}", draw.instances))
        };
        let call = match draw.range {
            Range::Arrays { first, count } => {
                format!("draw_arrays{instanced}({}, {first}, {count}{instances})", draw.mode)
            }
            Range::Elements { .. } => {
                format!("draw_elements{instanced}({}, {} indices{instances})", draw.mode, draw.range.count())
            }
        };
        let numbers = draw
            .program
            .interface
            .uniforms
            .iter()
            .filter(is_users)
            .filter(|uniform| uniform.ty.sampler.is_none());
        let filled = |Variable { name, .. }: &Variable| {
            let feedback = draw.attributes.get(name)?.feedback.as_ref()?;
            let output =
                feedback.draw().map_or("a buffer".into(), |_| format!("the output `{}`", feedback.varying));
            Some((name.to_string(), format!("{output} of pass {}", number_of(&feedback.pass))))
        };
        DrawCall {
            number,
            call,
            textures: draw
                .textures()
                .map(|(variable, sampled)| bound(&variable.name, sampled, number_of))
                .collect(),
            uniforms: numbers
                .map(|uniform| (uniform.name.to_string(), draw.numbers(uniform).to_vec()))
                .collect(),
            state: state_calls(&draw.state, format),
            unset: draw.unset_uniforms().filter(is_users).map(|uniform| uniform.name.to_string()).collect(),
            filled: draw
                .program
                .interface
                .attributes
                .iter()
                .filter(|it| it.used)
                .filter_map(filled)
                .collect(),
            program: draw.program.clone(),
        }
    }

    /// Each uniform's name, and its value in words.
    pub(super) fn uniform_texts(&self) -> Vec<(&str, String)> {
        const MOST_ELEMENTS: usize = 4;
        let text_of = |Variable { name, ty, len, .. }: &Variable| match self.uniforms.get(&**name) {
            _ if self.unset.iter().any(|unset| **unset == **name) => Some("never set".into()),
            Some(values) => {
                let elements = values
                    .chunks(ty.components())
                    .take(MOST_ELEMENTS)
                    .map(|it| text::glsl_value(*ty, it, text::float));
                let more = len
                    .map(|len| len as usize)
                    .filter(|len| *len > MOST_ELEMENTS)
                    .map(|len| format!("and {} more", len - MOST_ELEMENTS));
                Some(elements.chain(more).collect::<Vec<_>>().join(", "))
            }
            None => None,
        };
        self.program
            .interface
            .uniforms
            .iter()
            .filter_map(|uniform| Some((&*uniform.name, text_of(uniform)?)))
            .collect()
    }
}

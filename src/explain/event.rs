//! One clear or fragment in a pixel's history, and the tests that decide a fragment's fate.

use std::fmt;

use super::fragments::Fragment;
use super::replays::{read_only, samples_after};
use crate::client;
use crate::display::text;
use crate::values::by_name::ByName;
use crate::values::constants::*;
use crate::values::draw::{Draw, Range, Uniform};
use crate::values::error::Result;
use crate::values::format::{Attachment, TargetFormat};
use crate::values::glsl_type::{Base, GlslType};
use crate::values::recording::Recording;
use crate::values::shader_text::{ShaderText, Stage};
use crate::values::shared::Shared;
use crate::values::state::State;
use crate::values::step::Step;

/// What a pixel holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stored {
    /// Red, green, blue and alpha.
    pub color: [u8; 4],
    /// From 0 to 1.
    pub depth: f32,
    /// The stencil value.
    pub stencil: u8,
    /// The colour in full, as a float or an integer target holds it. Bytes run from 0 to 1.
    pub value: [f64; 4],
    format: ColorFormat,
}

impl Stored {
    /// Floats are compared as bytes, since a replay may round them otherwise.
    pub(super) fn is_like(&self, other: &Stored) -> bool {
        (self.color, self.depth, self.stencil) == (other.color, other.depth, other.stencil)
            && (self.format.base() == Base::Float || self.value == other.value)
    }

    /// In its target's own terms.
    pub(super) fn color_text(&self) -> String {
        let channels = 0..usize::from(self.format.channels());
        text::tuple(channels.map(|at| match self.format.scalar() {
            UNSIGNED_BYTE => self.color[at].to_string(),
            FLOAT => text::float(self.value[at]),
            _ => self.value[at].to_string(),
        }))
    }
}

/// A test that a fragment met.
#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    /// `CULL_FACE`, `SCISSOR_TEST`, `STENCIL_TEST` or `DEPTH_TEST`.
    pub kind: Capability,
    /// Whether the fragment got through.
    pub passed: bool,
    /// What was compared, such as `0.75 LEQUAL 0.25`.
    pub operands: String,
}

impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = match self.kind {
            CULL_FACE => "culling",
            SCISSOR_TEST => "scissor test",
            STENCIL_TEST => "stencil test",
            _ => "depth test",
        };
        write!(f, "{name} {}: {}", if self.passed { "passed" } else { "failed" }, self.operands)
    }
}

/// A clear or a fragment that reached a pixel.
#[derive(Clone, Debug)]
pub struct Event {
    /// The number of the fragment's draw, or `None` for a clear, a blit or a resolve.
    pub draw: Option<usize>,
    /// Whether this is the last step on an antialiased canvas, which joins the pixel's samples.
    pub is_resolve: bool,
    /// Whether this is a copy from another framebuffer.
    pub is_blit: bool,
    /// The colour that it brought, not yet clamped or blended. A clear of other planes brings none.
    pub color: Option<[f32; 4]>,
    /// The depth that it brought.
    pub depth: Option<f32>,
    /// In order, up to the first that failed.
    pub tests: Vec<Test>,
    /// Whether the shader ran `discard`.
    pub discarded: bool,
    /// Whether it got as far as being stored.
    pub written: bool,
    /// The blend factors and equation, if it was blended.
    pub blending: Option<String>,
    /// Whatever else bore on it, such as a mask.
    pub remarks: Vec<String>,
    /// What the pixel held afterwards.
    pub stored: Stored,
}

impl Event {
    /// With nothing said of it but what the pixel held afterwards.
    pub(super) fn leaving(stored: Stored) -> Event {
        Event {
            draw: None,
            is_resolve: false,
            is_blit: false,
            color: None,
            depth: None,
            tests: Vec::new(),
            discarded: false,
            written: false,
            blending: None,
            remarks: Vec::new(),
            stored,
        }
    }
}

/// One pixel as a target of its own, on which fragments can be replayed one by one.
#[derive(Clone)]
pub(super) struct Texel {
    recording: Recording,
    pub stored: Stored,
}

const ONE_FRAGMENT: [&str; 2] = [
    "#version 300 es
     uniform float turn;
     void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0, 1) * vec4(turn, 1, 1, 1); }",
    "#version 300 es
     uniform highp vec4 color;
     uniform highp float depth;
     out highp OUTPUT result;
     void main() { result = OUTPUT(color); gl_FragDepth = depth; }",
];

impl Texel {
    /// With only the colour buffer `output`.
    pub fn of(recording: &Recording, at: [i32; 2], output: usize) -> Result<Texel> {
        let packed = client::read_pixel(recording, Attachment::DepthStencil, at)?;
        let colors: Vec<_> = recording.format.colors.get(output).copied().into_iter().collect();
        let color = colors
            .first()
            .map(|_| client::read_pixel(recording, Attachment::Color(output), at))
            .transpose()?;
        let stored = Stored {
            color: color.as_ref().map_or([0; 4], |color| color.color_bytes(0)),
            depth: packed.depth(0),
            stencil: packed.stencil(0),
            value: color.as_ref().map_or([0.0; 4], |color| color.value(0)),
            format: colors.first().copied().unwrap_or(RGBA8),
        };
        let format = TargetFormat { width: 1, height: 1, colors, antialias: false, ..recording.format };
        Ok(Texel {
            recording: Recording::holding(format, color.into_iter().chain([packed]).collect()),
            stored,
        })
    }

    /// A draw that makes this one fragment, under `draw`'s own tests and blending.
    fn stand_in(&self, draw: &Draw, fragment: &Fragment) -> Result<Draw> {
        let output = GlslType::numeric(self.stored.format.base(), 1, 4).to_string();
        let program = client::link_program(
            ShaderText::new(Stage::Vertex, ONE_FRAGMENT[0]),
            ShaderText::new(Stage::Fragment, &ONE_FRAGMENT[1].replace("OUTPUT", &output)),
            draw.time_limit,
        )?;
        let floats = |values: &[f32]| {
            Uniform::Numbers(
                GlslType::numeric(Base::Float, 1, values.len() as u8),
                values.iter().map(|value| f64::from(*value)).collect(),
            )
        };
        let turn = if fragment.is_front == (draw.state.front_face == CCW) { 1.0 } else { -1.0 };
        let mut uniforms = ByName::default();
        for (name, values) in
            [("turn", &[turn][..]), ("color", &fragment.color), ("depth", &[fragment.depth])]
        {
            uniforms.insert(name.into(), floats(values));
        }
        let mut state = draw.state.without(&[SCISSOR_TEST, POLYGON_OFFSET_FILL]);
        (state.viewport, state.depth_range) = ([0, 0, 1, 1], [0.0, 1.0]);
        state.switch(CULL_FACE, state.is_on(CULL_FACE) && draw.mode.corners() == 3);
        Ok(Draw {
            program,
            state: Shared::new(state),
            uniforms,
            attributes: Shared::default(),
            mode: TRIANGLES,
            range: Range::Arrays { first: 0, count: 3 },
            instances: 1,
            ..*draw
        })
    }

    fn operands(&self, kind: Capability, state: &State, fragment: &Fragment, [x, y]: [i32; 2]) -> String {
        match kind {
            CULL_FACE => format!(
                "{}-facing, with cull_face({})",
                if fragment.is_front { "front" } else { "back" },
                state.cull_face
            ),
            SCISSOR_TEST => {
                format!("({x}, {y}) in the box {}", text::tuple(state.scissor.map(|side| side.to_string())))
            }
            STENCIL_TEST => {
                let side = state.stencil[usize::from(!fragment.is_front)];
                let mask = if side.read_mask == 255 {
                    String::new()
                } else {
                    format!(" under mask {:#04x}", side.read_mask)
                };
                format!(
                    "{} {} {}{mask}",
                    side.reference & side.read_mask,
                    side.func,
                    self.stored.stencil & side.read_mask
                )
            }
            _ => {
                let [incoming, stored] = text::distinct(fragment.depth, self.stored.depth);
                format!("{incoming} {} {stored}", state.depth_func)
            }
        }
    }

    /// Puts a fragment of `draw` through the renderer's own tests, and moves on to what it leaves.
    pub fn receive(
        &mut self,
        number: usize,
        draw: &Draw,
        fragment: &Fragment,
        at @ [x, y]: [i32; 2],
    ) -> Result<Event> {
        let (stand_in, state) = (self.stand_in(draw, fragment)?, &draw.state);
        let replayed =
            [CULL_FACE, STENCIL_TEST, DEPTH_TEST].into_iter().filter(|kind| stand_in.state.is_on(*kind));
        let alone = replayed.clone().map(|kind| {
            let mut state = read_only(stand_in.state.without(&[
                BLEND,
                CULL_FACE,
                STENCIL_TEST,
                DEPTH_TEST,
                RASTERIZER_DISCARD,
            ]));
            state.switch(kind, true);
            stand_in.with_state(state)
        });
        let mut verdicts: Vec<_> = replayed
            .zip(samples_after(&self.recording, alone)?)
            .map(|(kind, samples)| (kind, samples > 0))
            .collect();
        if state.is_on(SCISSOR_TEST) {
            verdicts.insert(
                usize::from(stand_in.state.is_on(CULL_FACE)),
                (SCISSOR_TEST, state.scissor_covers([x, y, 1, 1])),
            );
        }
        let is_rasterized = !state.is_on(RASTERIZER_DISCARD);
        let is_shaded = is_rasterized
            && verdicts.iter().all(|(kind, passed)| *passed || matches!(kind, STENCIL_TEST | DEPTH_TEST));
        let discarded = is_shaded && fragment.discarded;
        verdicts
            .retain(|(kind, _)| is_rasterized && (!discarded || matches!(kind, CULL_FACE | SCISSOR_TEST)));
        let failed = verdicts.iter().position(|(_, passed)| !passed);
        verdicts.truncate(failed.map_or(usize::MAX, |at| at + 1));
        let test = |(kind, passed)| Test { kind, passed, operands: self.operands(kind, state, fragment, at) };
        let (tests, written) =
            (verdicts.into_iter().map(test).collect(), is_shaded && !discarded && failed.is_none());
        if is_shaded && !discarded {
            *self = Texel::of(&self.recording.clone().followed_by(Step::Draw(stand_in)), [0, 0], 0)?;
        }
        let can_blend = self.stored.format.base() == Base::Float;
        let remarks = [
            (!is_rasterized).then(|| "RASTERIZER_DISCARD is on".into()),
            (written && state.is_on(BLEND) && !can_blend).then(|| "integers are never blended".into()),
            (written && self.stored.format == SRGB8_ALPHA8).then(|| "encoded as sRGB".into()),
            (written && state.color_mask != [true; 4]).then(|| mask_call(state)),
            (written && state.is_on(DEPTH_TEST) && !state.depth_mask).then(|| "depth_mask(false)".into()),
        ];
        Ok(Event {
            draw: Some(number),
            is_resolve: false,
            is_blit: false,
            color: Some(fragment.color),
            depth: Some(fragment.depth),
            tests,
            discarded,
            written,
            blending: (written && state.is_on(BLEND) && can_blend).then(|| blending(state)),
            remarks: remarks.into_iter().flatten().collect(),
            stored: self.stored,
        })
    }
}

pub(super) fn planes_text(planes: Planes) -> String {
    let names = [(COLOR, "colour"), (DEPTH, "depth"), (STENCIL, "stencil")];
    let present = names.into_iter().filter(|(plane, _)| planes.contains(*plane));
    present.map(|(_, name)| name).collect::<Vec<_>>().join(" and ")
}

pub(super) fn mask_call(state: &State) -> String {
    format!("color_mask{}", text::tuple(state.color_mask.map(|on| on.to_string())))
}

pub(super) fn blending(state: &State) -> String {
    let describe = |source: BlendFactor, stored: BlendFactor, equation| match equation {
        FUNC_ADD => format!("new × {source} + stored × {stored}"),
        FUNC_SUBTRACT => format!("new × {source} − stored × {stored}"),
        FUNC_REVERSE_SUBTRACT => format!("stored × {stored} − new × {source}"),
        MIN | MAX => format!("{equation} of new and stored"),
    };
    let [color, alpha] = [0, 1].map(|part| {
        describe(state.blend_func[2 * part], state.blend_func[2 * part + 1], state.blend_equation[part])
    });
    if color == alpha { color } else { format!("{color}; for alpha, {alpha}") }
}

//! A recording with controls on its uniforms, as a page plays it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::constants::{TEXTURE_2D, UNSIGNED_BYTE};
use super::draw::{Draw, ProgramId, TransformFeedback};
use super::image::Image;
use super::lints::Lints;
use super::numbers::Numbers;
use super::orbit::Role;
use super::pixels::Pixels;
use super::recording::Recording;
use super::shared::Shared;

/// Something in a live view that drives a uniform.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Control {
    pub uniform: String,
    pub label: String,
    /// The one program that it drives, if not all.
    pub program: Option<ProgramId>,
    pub kind: ControlKind,
    pub start: Vec<f64>,
    /// For the mouse: each program that draws at another size than the view's, with the ratio of the sizes.
    pub scales: Vec<(ProgramId, [f64; 2])>,
    /// For an orbit: the other uniforms that it drives.
    pub followers: Vec<(String, Role)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ControlKind {
    /// One for each component.
    Slider {
        min: f64,
        max: f64,
        whole: bool,
    },
    Color,
    /// Seconds, in the last component.
    Time,
    /// The number of frames played.
    Frame,
    /// A `vec2` in pixels, or Shadertoy's `vec4`.
    Mouse,
    /// Yaw and pitch in radians, and the zoom.
    Orbit,
    /// It drives each sampler that has the texture of [`keyboard`].
    Keyboard,
}

/// Shadertoy's texture of keys, with none touched. Its rows are held, pressed in this frame, and toggled.
pub fn keyboard() -> Shared<Image> {
    let data = Numbers { scalar: UNSIGNED_BYTE, bytes: vec![0; 256 * 3] };
    Image::Pixels(Pixels::new(TEXTURE_2D, [256, 3, 1], 1, data)).share()
}

impl ControlKind {
    /// Whether the reader sets it by hand, so that its start is the uniform's value.
    pub fn is_widget(&self) -> bool {
        matches!(self, ControlKind::Slider { .. } | ControlKind::Color)
    }
}

impl Control {
    /// A slider widens to take in its start.
    pub fn new(uniform: &str, program: Option<ProgramId>, mut kind: ControlKind, start: Vec<f64>) -> Control {
        if let ControlKind::Slider { min, max, .. } = &mut kind {
            *min = start.iter().copied().fold(*min, f64::min);
            *max = start.iter().copied().fold(*max, f64::max);
        }
        Control {
            uniform: uniform.into(),
            label: uniform.into(),
            program,
            kind,
            start,
            scales: Vec::new(),
            followers: Vec::new(),
        }
    }

    pub fn reaches(&self, draw: &Draw) -> bool {
        self.program.is_none_or(|program| program == draw.program_id)
    }

    pub fn drives(&self, draw: &Draw) -> bool {
        self.reaches(draw) && draw.program.interface.uniform(&self.uniform).is_some()
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct View {
    pub recording: Recording,
    pub lints: Lints,
    pub controls: Vec<Control>,
    /// Between frames, and in this order, the first of each pair takes the result of the second.
    pub feedback: Vec<[Recording; 2]>,
    /// The same for buffers.
    pub buffer_feedback: Vec<[Shared<TransformFeedback>; 2]>,
}

impl View {
    pub fn of(recording: Recording, lints: Lints) -> View {
        View { recording, lints, controls: Vec::new(), feedback: Vec::new(), buffer_feedback: Vec::new() }
    }

    pub fn is_simulation(&self) -> bool {
        !(self.feedback.is_empty() && self.buffer_feedback.is_empty())
    }

    /// The picture, and what a frame hands on to the next.
    pub fn results(&self) -> impl Iterator<Item = &Recording> {
        let buffers = self.buffer_feedback.iter().map(|[_, next]| &next.pass);
        [&self.recording].into_iter().chain(self.feedback.iter().map(|[_, next]| next)).chain(buffers)
    }

    /// Every draw of a frame, some more than once, each with a recording that has it.
    pub fn all_draws(&self) -> impl Iterator<Item = (&Recording, &Draw)> {
        self.results().flat_map(Recording::all_draws)
    }

    pub fn shader_names(&self) -> BTreeSet<&str> {
        self.results().flat_map(Recording::shader_names).collect()
    }
}

//! A recording with controls on its uniforms, as a page plays it.

use serde::{Deserialize, Serialize};

use super::constants::{TEXTURE_2D, UNSIGNED_BYTE};
use super::draw::{Draw, ProgramId};
use super::image::Image;
use super::lints::Lints;
use super::numbers::Numbers;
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
    /// Yaw and pitch in radians.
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
        Control { uniform: uniform.into(), label: uniform.into(), program, kind, start, scales: Vec::new() }
    }

    pub fn drives(&self, draw: &Draw) -> bool {
        self.program.is_none_or(|program| program == draw.program_id)
            && draw.program.interface.uniforms.iter().any(|uniform| *uniform.name == self.uniform)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct View {
    pub recording: Recording,
    pub lints: Lints,
    pub controls: Vec<Control>,
    /// Between frames, and in this order, the first of each pair takes the result of the second.
    pub feedback: Vec<[Recording; 2]>,
}

impl View {
    pub fn of(recording: Recording, lints: Lints) -> View {
        View { recording, lints, controls: Vec::new(), feedback: Vec::new() }
    }
}

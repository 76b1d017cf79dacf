//! One shader that is drawn over a whole target in each frame.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::buffer::Buffer;
use super::drawing::{self, Conversion, OPAQUE, set};
use crate::values::constants::*;
use crate::values::draw::{Draw, Uniform};
use crate::values::error::Result;
use crate::values::format::{Attachment, TargetFormat};
use crate::values::image::{Image, Sampled, Sampler};
use crate::values::recording::Recording;
use crate::values::shared::Shared;
use crate::values::step::{Blit, Clear, Step};

pub const FRAMES_A_SECOND: f64 = 60.0;
/// A `mat3` that turns a place on a cube's face, from −1 to 1, into a direction.
pub const FACE: &str = "shaderbook_face";

/// For each face as GL lays it out, the directions of its s axis, its t axis and its centre.
const FACES: [[f64; 9]; 6] = [
    [0.0, 0.0, -1.0, 0.0, -1.0, 0.0, 1.0, 0.0, 0.0],
    [0.0, 0.0, 1.0, 0.0, -1.0, 0.0, -1.0, 0.0, 0.0],
    [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0],
    [1.0, 0.0, 0.0, 0.0, 0.0, -1.0, 0.0, -1.0, 0.0],
    [1.0, 0.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.0, 1.0],
    [-1.0, 0.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.0, -1.0],
];

pub fn frame_at(time: f64) -> f64 {
    (time * FRAMES_A_SECOND).round()
}

/// An input that changes from frame to frame.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Clock {
    Time,
    Frame,
    /// The day is fixed, so that pictures repeat.
    Date,
}

impl Clock {
    pub fn at(self, time: f64) -> Vec<f64> {
        match self {
            Clock::Time => vec![time],
            Clock::Frame => vec![frame_at(time)],
            Clock::Date => vec![2000.0, 0.0, 1.0, time],
        }
    }
}

/// A sampler that reads the latest result of a pass.
#[derive(Clone, Serialize, Deserialize)]
pub struct BufferRead {
    pub uniform: Arc<str>,
    pub pass: usize,
    pub sampler: Sampler,
    pub conversion: Conversion,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ShaderPass {
    /// With the uniforms that are the same in every frame.
    pub draw: Draw,
    pub size: [u32; 2],
    pub is_cube: bool,
    /// Whether its picture has alpha 1, whatever the shader writes.
    pub is_opaque: bool,
    /// A pixel that it discards holds what it did so many frames ago. With 0, it is blank.
    pub kept_frames: usize,
    pub clocks: Vec<(Arc<str>, Clock)>,
    pub reads: Vec<BufferRead>,
}

impl ShaderPass {
    pub fn reads_pass(&self, pass: usize) -> bool {
        self.reads.iter().any(|read| read.pass == pass)
    }

    fn format(&self, color: ColorFormat) -> TargetFormat {
        TargetFormat::single(self.size[0], self.size[1], color)
    }

    fn buffer_color(&self) -> ColorFormat {
        if self.is_cube { RGBA16F } else { RGBA32F }
    }

    pub(super) fn blank_buffer(&self, at: usize) -> Buffer {
        let faces = if self.is_cube { FACES.len() } else { 1 };
        Buffer::blank(&self.format(self.buffer_color()), [self.kept_frames.max(1), faces], at)
    }

    fn draw_at(&self, buffers: &[Buffer], time: f64) -> Result<Draw> {
        let mut draw = self.draw.clone();
        self.clocks.iter().for_each(|(name, clock)| set(&mut draw, name, &clock.at(time)));
        for BufferRead { uniform, pass, sampler, conversion } in &self.reads {
            let image = drawing::converted(buffers[*pass].latest(), *conversion)?;
            draw.uniforms.insert(uniform.clone(), Uniform::Texture(Sampled { image, sampler: *sampler }));
        }
        Ok(draw)
    }

    /// What its picture shows where the shader discards.
    fn background(&self, earlier: &Recording) -> Result<Recording> {
        if self.kept_frames > 0 {
            return self.on_canvas(earlier.picture());
        }
        let blank = Recording::new(self.format(RGBA8));
        if !(self.is_opaque && self.draw.program.interface.discards) {
            return Ok(blank);
        }
        Ok(blank.followed_by(Step::Clear(Clear {
            color: [0.0, 0.0, 0.0, 1.0],
            ..Clear::fresh(*self.draw.state)
        })))
    }

    fn on_canvas(&self, image: Shared<Image>) -> Result<Recording> {
        drawing::copy(image, RGBA8, Conversion { makes_opaque: self.is_opaque, ..Conversion::default() })
    }

    /// The next frame of its buffer, which is `buffers[at]`.
    pub(super) fn faces(&self, buffers: &[Buffer], at: usize, time: f64) -> Result<Vec<Recording>> {
        let draw = Draw { is_repeated: true, ..self.draw_at(buffers, time)? };
        let face = |(earlier, axes): (&Recording, [f64; 9])| {
            let (mut face, mut draw) = (Recording::new(self.format(self.buffer_color())), draw.clone());
            if self.kept_frames > 0 {
                face = face.followed_by(Step::Blit(Blit::implied(earlier, Attachment::Color(0), COLOR)));
            }
            set(&mut draw, FACE, &axes);
            face.followed_by(Step::Draw(draw))
        };
        Ok(buffers[at].oldest().iter().zip(FACES).map(face).collect())
    }

    /// Its next frame, drawn on a canvas.
    pub(super) fn picture(
        &self,
        buffers: &[Buffer],
        at: usize,
        time: f64,
        is_repeated: bool,
    ) -> Result<Recording> {
        let mut draw = Draw { is_repeated, ..self.draw_at(buffers, time)? };
        set(&mut draw, OPAQUE, &[1.0]);
        Ok(self.background(&buffers[at].oldest()[0])?.followed_by(Step::Draw(draw)))
    }

    /// Its buffer, copied to a canvas.
    pub(super) fn display(&self, buffer: &Buffer) -> Result<Recording> {
        if self.is_cube { drawing::panorama(buffer.latest()) } else { self.on_canvas(buffer.latest()) }
    }
}

//! The shape of a target, and what its buffers store.

use serde::{Deserialize, Serialize};

use super::constants::*;
use super::error::{Result, bail};
use super::glsl_type::Base;

/// In a pixel of an antialiased target, as in browsers.
pub const SAMPLES: u32 = 4;

impl ColorFormat {
    /// What a shader writes to it and reads from it, its channels, and the bytes of each.
    fn shape(self) -> (Base, u8, usize) {
        let channels =
            |formats: [ColorFormat; 3]| [1, 2, 4][formats.iter().take_while(|it| **it != self).count()];
        match self {
            R8 | RG8 | RGBA8 => (Base::Float, channels([R8, RG8, RGBA8]), 1),
            RGB8 => (Base::Float, 3, 1),
            SRGB8_ALPHA8 => (Base::Float, 4, 1),
            R11F_G11F_B10F => (Base::Float, 3, 2),
            R16F | RG16F | RGBA16F => (Base::Float, channels([R16F, RG16F, RGBA16F]), 2),
            R32F | RG32F | RGBA32F => (Base::Float, channels([R32F, RG32F, RGBA32F]), 4),
            R8I | RG8I | RGBA8I => (Base::Int, channels([R8I, RG8I, RGBA8I]), 1),
            R16I | RG16I | RGBA16I => (Base::Int, channels([R16I, RG16I, RGBA16I]), 2),
            R32I | RG32I | RGBA32I => (Base::Int, channels([R32I, RG32I, RGBA32I]), 4),
            R8UI | RG8UI | RGBA8UI => (Base::Uint, channels([R8UI, RG8UI, RGBA8UI]), 1),
            R16UI | RG16UI | RGBA16UI => (Base::Uint, channels([R16UI, RG16UI, RGBA16UI]), 2),
            R32UI | RG32UI | RGBA32UI => (Base::Uint, channels([R32UI, RG32UI, RGBA32UI]), 4),
        }
    }

    pub(crate) fn base(self) -> Base {
        self.shape().0
    }

    pub(crate) fn channels(self) -> u8 {
        self.shape().1
    }

    pub(crate) fn channel_bytes(self) -> usize {
        self.shape().2
    }

    /// The type in which its texels are read.
    pub(crate) fn scalar(self) -> Scalar {
        match self.shape() {
            (Base::Int, ..) => INT,
            (Base::Uint, ..) => UNSIGNED_INT,
            (.., 1) => UNSIGNED_BYTE,
            _ => FLOAT,
        }
    }
}

impl DepthFormat {
    /// The type in which its texels are read. Depth and stencil are packed in one `UNSIGNED_INT`.
    pub(crate) fn scalar(self) -> Scalar {
        match self {
            DEPTH24_STENCIL8 => UNSIGNED_INT,
            DEPTH_COMPONENT16 => UNSIGNED_SHORT,
            DEPTH_COMPONENT32F => FLOAT,
        }
    }

    pub(crate) fn planes(self) -> Planes {
        DEPTH | STENCIL.only_if(self == DEPTH24_STENCIL8)
    }
}

/// One of the buffers of a canvas or a framebuffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Attachment {
    Color(usize),
    DepthStencil,
}

/// The shape of a canvas or a framebuffer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TargetFormat {
    pub width: u32,
    pub height: u32,
    pub colors: Vec<ColorFormat>,
    pub depth: DepthFormat,
    pub antialias: bool,
}

impl TargetFormat {
    pub fn single(width: u32, height: u32, color: ColorFormat) -> TargetFormat {
        TargetFormat { width, height, colors: vec![color], depth: DEPTH24_STENCIL8, antialias: false }
    }

    /// What a shader reads from an attachment.
    pub fn base(&self, attachment: Attachment) -> Base {
        if let Attachment::Color(index) = attachment { self.colors[index].base() } else { Base::Float }
    }

    /// Whether its first colour buffer holds integers, which are not colours to show.
    pub fn holds_integers(&self) -> bool {
        self.colors.first().is_some_and(|color| color.base() != Base::Float)
    }

    pub fn rect(&self) -> [i32; 4] {
        [0, 0, self.width as i32, self.height as i32]
    }

    pub fn pixel_at(&self, x: f64, y: f64) -> Result<[i32; 2]> {
        let TargetFormat { width, height, .. } = *self;
        if !(0.0..f64::from(width)).contains(&x) || !(0.0..f64::from(height)).contains(&y) {
            bail!(
                "pixel ({x}, {y}) is outside the {width}×{height} picture, which runs from (0, 0) at the bottom left to ({}, {})",
                width - 1,
                height - 1
            );
        }
        Ok([x as i32, y as i32])
    }

    pub fn area(&self) -> usize {
        self.width as usize * self.height as usize
    }

    pub fn attachments(&self) -> impl Iterator<Item = Attachment> + use<> {
        (0..self.colors.len()).map(Attachment::Color).chain([Attachment::DepthStencil])
    }

    pub fn bytes(&self) -> usize {
        let colors = self.colors.iter().map(|color| usize::from(color.channels()) * color.channel_bytes());
        self.area() * (colors.sum::<usize>() + 4) * if self.antialias { 5 } else { 1 }
    }
}

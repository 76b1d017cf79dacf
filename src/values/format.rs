//! The shape of a target, and what its buffers store.

use serde::{Deserialize, Serialize};

use super::constants::*;
use super::error::{Result, bail};

/// In a pixel of an antialiased target, as in browsers.
pub const SAMPLES: u32 = 4;

/// One of the buffers of a canvas or a framebuffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Attachment {
    Color(usize),
    DepthStencil,
}

/// The shape of a canvas or a framebuffer. Each has 24 bits of depth and 8 of stencil.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TargetFormat {
    pub width: u32,
    pub height: u32,
    pub colors: Vec<ColorFormat>,
    pub antialias: bool,
}

impl TargetFormat {
    pub fn single(width: u32, height: u32, color: ColorFormat) -> TargetFormat {
        TargetFormat { width, height, colors: vec![color], antialias: false }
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
        let colors = self.colors.iter().map(|color| match color {
            RGBA8 => 4,
            RGBA16F => 8,
            RGBA32F => 16,
        });
        self.area() * (colors.sum::<usize>() + 4) * if self.antialias { 5 } else { 1 }
    }
}

//! Immutable pixels.

use bytemuck::pod_read_unaligned;
use serde::{Deserialize, Serialize};

use super::constants::*;
use super::error::{Result, bail};
use super::glsl_type::Base;
use super::numbers::Numbers;
use super::shared::Id;

/// Rows of texels, the one at v = 0 first. Depths have one channel, of their format's own scalar.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pixels {
    pub kind: TextureKind,
    /// Width, height and layers.
    pub size: [u32; 3],
    pub channels: u8,
    pub data: Numbers,
    /// Whether sampling turns its RGBA bytes from sRGB into linear light.
    pub is_srgb: bool,
}

/// The largest depth that 24 bits hold.
pub const DEPTH_STEPS: f64 = 16_777_215.0;

pub fn to_byte(value: f64) -> u8 {
    (value.clamp(0.0, 1.0) * 255.0 + 0.5) as u8
}

/// Linear light as sRGB stores it, both from 0 to 1.
pub fn to_srgb(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

impl Pixels {
    pub fn new(kind: TextureKind, size: [u32; 3], channels: u8, data: Numbers) -> Pixels {
        Pixels { kind, size, channels, data, is_srgb: false }
    }

    pub fn rgba(width: u32, height: u32, bytes: Vec<u8>) -> Pixels {
        Pixels::new(TEXTURE_2D, [width, height, 1], 4, Numbers { scalar: UNSIGNED_BYTE, bytes })
    }

    /// Joins layers or faces of one size and type.
    pub fn stack(kind: TextureKind, layers: Vec<Pixels>) -> Pixels {
        let bytes = layers.iter().map(|layer| &*layer.data.bytes).collect::<Vec<_>>().concat();
        let (data, [width, height, _]) = (Numbers { scalar: layers[0].data.scalar, bytes }, layers[0].size);
        Pixels { kind, size: [width, height, layers.len() as u32], data, ..layers[0] }
    }

    pub fn id(&self) -> Id {
        self.data.id().then(Id::of(&(self.kind, self.size, self.channels, self.is_srgb)))
    }

    pub fn count(&self) -> usize {
        self.size.iter().map(|side| *side as usize).product()
    }

    /// What a shader gets from sampling these.
    pub fn base(&self) -> Base {
        match self.data.scalar {
            INT => Base::Int,
            UNSIGNED_INT => Base::Uint,
            _ => Base::Float,
        }
    }

    /// A texel as it is stored, with bytes scaled to run from 0 to 1.
    pub fn value(&self, index: usize) -> [f64; 4] {
        let scale = if self.data.scalar == UNSIGNED_BYTE { 255.0 } else { 1.0 };
        let channels = usize::from(self.channels);
        let mut texel = [0.0, 0.0, 0.0, 1.0];
        for (channel, value) in texel.iter_mut().enumerate().take(channels) {
            *value = self.data.get(index * channels + channel) / scale;
        }
        texel
    }

    pub fn color(&self, index: usize) -> [f32; 4] {
        if (self.data.scalar, self.channels) == (FLOAT, 4) {
            return pod_read_unaligned(&self.data.bytes[index * 16..][..16]);
        }
        self.value(index).map(|value| value as f32)
    }

    /// An integer is kept as it is, as far as it fits.
    pub fn color_bytes(&self, index: usize) -> [u8; 4] {
        match (self.data.scalar, self.channels) {
            (UNSIGNED_BYTE, 4) => self.data.bytes.as_chunks().0[index],
            (INT | UNSIGNED_INT, _) => self.value(index).map(|value| value as u8),
            _ => self.color(index).map(|value| to_byte(value.into())),
        }
    }

    pub fn into_rgba(self) -> Vec<u8> {
        if (self.data.scalar, self.channels) == (UNSIGNED_BYTE, 4) {
            return self.data.bytes;
        }
        (0..self.count()).map(|index| self.color_bytes(index)).collect::<Vec<_>>().into_flattened()
    }

    fn packed(&self, index: usize) -> u32 {
        pod_read_unaligned(&self.data.bytes[index * 4..][..4])
    }

    /// The depth exactly as it is stored.
    pub fn stored_depth(&self, index: usize) -> f64 {
        match self.data.scalar {
            UNSIGNED_INT => f64::from(self.packed(index) >> 8) / DEPTH_STEPS,
            UNSIGNED_SHORT => self.data.get(index) / f64::from(u16::MAX),
            _ => self.data.get(index),
        }
    }

    /// 24 bits cannot hold 0.25, so the stored value nearest to a short decimal reads as that decimal.
    pub fn depth(&self, index: usize) -> f32 {
        let stored = self.stored_depth(index);
        let short = f64::from((stored * 1e4 + 0.5) as u32) / 1e4;
        let is_short = self.data.scalar == UNSIGNED_INT && (short - stored).abs() * DEPTH_STEPS < 0.99;
        (if is_short { short } else { stored }) as f32
    }

    /// 0 where there is no stencil buffer.
    pub fn stencil(&self, index: usize) -> u8 {
        if self.data.scalar == UNSIGNED_INT { self.packed(index) as u8 } else { 0 }
    }

    /// As RGBA bytes that sampling turns into linear light.
    pub fn into_srgb(self) -> Result<Pixels> {
        if self.data.scalar != UNSIGNED_BYTE {
            bail!("`srgb` is for textures of bytes: floats hold linear light already");
        }
        let (kind, size) = (self.kind, self.size);
        let data = Numbers { scalar: UNSIGNED_BYTE, bytes: self.into_rgba() };
        Ok(Pixels { is_srgb: true, ..Pixels::new(kind, size, 4, data) })
    }

    /// With each colour multiplied by its alpha. Integers are left as they are.
    pub fn premultiplied(mut self) -> Pixels {
        match (self.data.scalar, self.channels) {
            (UNSIGNED_BYTE, 4) => {
                for [color @ .., alpha] in self.data.bytes.as_chunks_mut::<4>().0 {
                    *color =
                        color.map(|channel| ((u32::from(channel) * u32::from(*alpha) + 127) / 255) as u8);
                }
            }
            (FLOAT, 4) => {
                for texel in self.data.bytes.as_chunks_mut::<16>().0 {
                    let [red, green, blue, alpha]: [f32; 4] = bytemuck::cast(*texel);
                    *texel = bytemuck::cast([red * alpha, green * alpha, blue * alpha, alpha]);
                }
            }
            _ => {}
        }
        self
    }

    pub fn layer(&self, index: u32) -> Pixels {
        let ([width, height, layers], scalar) = (self.size, self.data.scalar);
        let length = self.data.bytes.len() / layers as usize;
        let data = Numbers { scalar, bytes: self.data.bytes[index as usize * length..][..length].to_vec() };
        Pixels { size: [width, height, 1], data, ..*self }
    }

    /// Turns each layer upside down.
    pub fn flipped(mut self) -> Pixels {
        let row = self.size[0] as usize * usize::from(self.channels) * self.data.scalar.bytes();
        let layers = self.data.bytes.chunks(row * self.size[1] as usize);
        self.data.bytes = layers.flat_map(|layer| layer.rchunks(row)).collect::<Vec<_>>().concat();
        self
    }
}

/// Whether every pixel that has changed is now transparent.
pub fn only_erased(before: &[Pixels], after: &[Pixels]) -> bool {
    before.iter().zip(after).all(|(before, after)| {
        (0..after.count()).all(|at| after.color(at)[3] == 0.0 || after.color(at) == before.color(at))
    })
}

/// A stored pixel as a page would show it, in front of grey squares.
pub fn over_checkerboard([red, green, blue, alpha]: [u8; 4], x: usize, y: usize) -> [u8; 4] {
    if alpha == 255 {
        return [red, green, blue, alpha];
    }
    let square: u32 = if (x / 8 + y / 8).is_multiple_of(2) { 255 } else { 204 };
    let over = |channel: u8| channel.min(alpha) + (square * u32::from(255 - alpha) / 255) as u8;
    [over(red), over(green), over(blue), 255]
}

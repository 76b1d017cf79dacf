//! GL's names for how texels are stored and transferred.

use serde::Serialize;

use crate::values::constants::*;
use crate::values::format::{Attachment, TargetFormat};
use crate::values::pixels::Pixels;

#[derive(Clone, Copy, Serialize)]
pub struct Layout {
    pub internal: u32,
    pub format: u32,
    pub ty: u32,
    /// Of a texel in transfer.
    #[serde(skip)]
    pub texel_bytes: usize,
}

impl Layout {
    pub fn of_pixels(pixels: &Pixels) -> Layout {
        use glow::{R8, R32F, R32I, R32UI, RG8, RG32F, RG32I, RG32UI, RGB8, RGB32F, RGB32I, RGB32UI};
        let plain = [glow::RED, glow::RG, glow::RGB, glow::RGBA];
        let integer = [glow::RED_INTEGER, glow::RG_INTEGER, glow::RGB_INTEGER, glow::RGBA_INTEGER];
        let (internal, format) = match pixels.data.scalar {
            FLOAT => ([R32F, RG32F, RGB32F, glow::RGBA32F], plain),
            INT => ([R32I, RG32I, RGB32I, glow::RGBA32I], integer),
            UNSIGNED_INT => ([R32UI, RG32UI, RGB32UI, glow::RGBA32UI], integer),
            _ if pixels.is_srgb => ([R8, RG8, glow::SRGB8, glow::SRGB8_ALPHA8], plain),
            _ => ([R8, RG8, RGB8, glow::RGBA8], plain),
        };
        let (channels, scalar) = (usize::from(pixels.channels), pixels.data.scalar);
        Layout {
            internal: internal[channels - 1],
            format: format[channels - 1],
            ty: scalar as u32,
            texel_bytes: channels * scalar.bytes(),
        }
    }

    pub fn of_attachment(target: &TargetFormat, attachment: Attachment) -> Layout {
        let Attachment::Color(index) = attachment else {
            return Layout {
                internal: glow::DEPTH24_STENCIL8,
                format: glow::DEPTH_STENCIL,
                ty: glow::UNSIGNED_INT_24_8,
                texel_bytes: 4,
            };
        };
        let scalar = if target.colors[index] == RGBA8 { UNSIGNED_BYTE } else { FLOAT };
        Layout {
            internal: target.colors[index] as u32,
            format: glow::RGBA,
            ty: scalar as u32,
            texel_bytes: 4 * scalar.bytes(),
        }
    }
}

pub fn attachment_point(attachment: Attachment) -> u32 {
    match attachment {
        Attachment::Color(index) => glow::COLOR_ATTACHMENT0 + index as u32,
        Attachment::DepthStencil => glow::DEPTH_STENCIL_ATTACHMENT,
    }
}

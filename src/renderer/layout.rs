//! GL's names for how texels are stored and transferred.

use serde::Serialize;

use crate::values::constants::*;
use crate::values::format::{Attachment, TargetFormat};
use crate::values::image::Image;
use crate::values::numbers::Numbers;
use crate::values::pixels::Pixels;

#[derive(Clone, Copy, Serialize)]
pub struct Layout {
    pub internal: u32,
    pub format: u32,
    pub ty: u32,
    /// Of the [`Pixels`] that hold its texels in transfer.
    #[serde(skip)]
    channels: u8,
    #[serde(skip)]
    scalar: Scalar,
}

impl Layout {
    fn of_colors(internal: u32, channels: u8, scalar: Scalar) -> Layout {
        let formats = match scalar {
            INT | UNSIGNED_INT => {
                [glow::RED_INTEGER, glow::RG_INTEGER, glow::RGB_INTEGER, glow::RGBA_INTEGER]
            }
            _ => [glow::RED, glow::RG, glow::RGB, glow::RGBA],
        };
        Layout { internal, format: formats[usize::from(channels) - 1], ty: scalar as u32, channels, scalar }
    }

    pub fn of_pixels(pixels: &Pixels) -> Layout {
        let internal = match pixels.data.scalar {
            FLOAT => [glow::R32F, glow::RG32F, glow::RGB32F, glow::RGBA32F],
            INT => [glow::R32I, glow::RG32I, glow::RGB32I, glow::RGBA32I],
            UNSIGNED_INT => [glow::R32UI, glow::RG32UI, glow::RGB32UI, glow::RGBA32UI],
            _ if pixels.is_srgb => [glow::SRGB8_ALPHA8; 4],
            _ => [glow::R8, glow::RG8, glow::RGB8, glow::RGBA8],
        };
        Layout::of_colors(internal[usize::from(pixels.channels) - 1], pixels.channels, pixels.data.scalar)
    }

    pub fn of_attachment(target: &TargetFormat, attachment: Attachment) -> Layout {
        if let Attachment::Color(index) = attachment {
            let color = target.colors[index];
            return Layout::of_colors(color as u32, color.channels(), color.scalar());
        }
        let scalar = target.depth.scalar();
        let (format, ty) = match target.depth {
            DEPTH24_STENCIL8 => (glow::DEPTH_STENCIL, glow::UNSIGNED_INT_24_8),
            _ => (glow::DEPTH_COMPONENT, scalar as u32),
        };
        Layout { internal: target.depth as u32, format, ty, channels: 1, scalar }
    }

    pub fn of_image(image: &Image) -> Layout {
        match image {
            Image::Pixels(pixels) => Layout::of_pixels(pixels),
            Image::Rendered(recording, attachment) => Layout::of_attachment(&recording.format, *attachment),
            Image::RenderedLayers(_, layers, attachment) => {
                Layout::of_attachment(&layers[0].format, *attachment)
            }
            Image::Levels(levels) => Layout::of_image(&levels[0]),
        }
    }

    /// In transfer.
    pub fn bytes(self, size: [u32; 3]) -> usize {
        size.iter().map(|side| *side as usize).product::<usize>()
            * usize::from(self.channels)
            * self.scalar.bytes()
    }

    /// Zeros, for GL to read into.
    pub fn blank(self, kind: TextureKind, size: [u32; 3]) -> Pixels {
        let data = Numbers { scalar: self.scalar, bytes: vec![0; self.bytes(size)] };
        Pixels {
            is_srgb: self.internal == glow::SRGB8_ALPHA8,
            ..Pixels::new(kind, size, self.channels, data)
        }
    }
}

pub fn attachment_point(target: &TargetFormat, attachment: Attachment) -> u32 {
    match attachment {
        Attachment::Color(index) => glow::COLOR_ATTACHMENT0 + index as u32,
        Attachment::DepthStencil if target.depth == DEPTH24_STENCIL8 => glow::DEPTH_STENCIL_ATTACHMENT,
        Attachment::DepthStencil => glow::DEPTH_ATTACHMENT,
    }
}

/// What `drawBuffers` takes so that all the colour buffers are written, or only one.
pub fn draw_buffers(target: &TargetFormat, only: Option<usize>) -> Vec<u32> {
    let point = |at| match only.is_none_or(|only| only == at) {
        true => attachment_point(target, Attachment::Color(at)),
        false => glow::NONE,
    };
    (0..target.colors.len()).map(point).collect()
}

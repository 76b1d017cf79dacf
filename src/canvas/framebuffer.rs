//! Drawing into textures.

use std::fmt;

use super::target::Target;
use super::texture::Texture;
use crate::values::constants::{ColorFormat, RGBA8};
use crate::values::error::{OrPanic, Result, bail, counted};
use crate::values::format::TargetFormat;
use crate::values::limits::{MAX_IMAGE_BYTES, MAX_OUTPUTS, MAX_SIZE};
use crate::values::number::{Number, whole};
use crate::values::recording::Recording;

/// Somewhere to draw other than a canvas, with its own depth and stencil. Clones are the same framebuffer.
///
/// ```
/// use shaderbook::prelude::*;
///
/// let gl = canvas(64, 64);
/// let target = gl.framebuffer(16, 16);
/// gl.bind_framebuffer(&target);
/// gl.viewport(0, 0, 16, 16);
/// gl.clear_color(0.0, 1.0, 0.0, 1.0);
/// gl.clear(COLOR);
/// gl.bind_framebuffer(None);
/// gl.viewport(0, 0, 64, 64);
/// // Later draws can sample `target.texture()`. The canvas itself is untouched.
/// gl.assert_pixel(0, 0, [0, 0, 0, 0]);
/// ```
#[derive(Clone)]
pub struct Framebuffer {
    pub(super) target: Target,
    /// One for each colour buffer, then the depth buffer's.
    pub(crate) textures: Vec<Texture>,
}

pub(crate) fn target_format(
    what: &str,
    size: [f64; 2],
    colors: &[ColorFormat],
    antialias: bool,
) -> Result<TargetFormat> {
    let [Ok(width), Ok(height)] = size.map(|side| whole(what, side, 1, MAX_SIZE)) else {
        bail!(
            "a {what} cannot be {}×{}: each side must be from 1 to the limit of {MAX_SIZE}",
            size[0],
            size[1]
        );
    };
    if colors.len() > MAX_OUTPUTS {
        bail!("a {what} cannot have {} colour buffers: the limit is {MAX_OUTPUTS}", colors.len());
    }
    let format = TargetFormat { width, height, colors: colors.to_vec(), antialias };
    if format.bytes() > MAX_IMAGE_BYTES {
        bail!(
            "this {width}×{height} {what} needs {} MB, and the limit is {} MB: make it smaller",
            format.bytes() >> 20,
            MAX_IMAGE_BYTES >> 20
        );
    }
    Ok(format)
}

/// A framebuffer with one colour buffer like a canvas's.
#[track_caller]
pub fn framebuffer(width: impl Number, height: impl Number) -> Framebuffer {
    Framebuffer::new([width.get(), height.get()], &[RGBA8]).or_panic()
}

impl Framebuffer {
    pub(super) fn new(size: [f64; 2], colors: &[ColorFormat]) -> Result<Framebuffer> {
        let format = target_format("framebuffer", size, colors, false)?;
        let (attachments, target) = (format.attachments(), Target::new(Recording::new(format)));
        Ok(Framebuffer {
            textures: attachments.map(|attachment| Texture::of_target(&target, attachment)).collect(),
            target,
        })
    }

    /// In pixels.
    pub fn width(&self) -> i32 {
        self.target.format().width as i32
    }

    /// In pixels.
    pub fn height(&self) -> i32 {
        self.target.format().height as i32
    }

    /// Its first colour buffer. A draw that samples it sees what it holds at the time of that draw.
    #[track_caller]
    pub fn texture(&self) -> Texture {
        self.texture_at(0)
    }

    /// The colour buffer that `layout(location = index)` writes.
    #[track_caller]
    pub fn texture_at(&self, index: impl Number) -> Texture {
        self.color(index.get()).or_panic()
    }

    fn color(&self, index: f64) -> Result<Texture> {
        let count = self.textures.len() - 1;
        if !(0.0..count as f64).contains(&index) {
            bail!(
                "there is no colour buffer {index}: this framebuffer has {}, counted from 0",
                counted(count, "colour buffer")
            );
        }
        Ok(self.textures[index as usize].clone())
    }

    /// Its depth buffer, which a shader reads in the red channel.
    pub fn depth_texture(&self) -> Texture {
        self.textures[self.textures.len() - 1].clone()
    }
}

impl fmt::Debug for Framebuffer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let TargetFormat { width, height, colors, .. } = self.target.format();
        write!(f, "framebuffer {width}×{height} {colors:?}")
    }
}

//! A framebuffer that holds the result of a recording.

use std::rc::Rc;

use glow::{HasContext, PixelPackData};

use super::objects::{Framebuffer, TextureObject};
use super::texture::GlTexture;
use super::{Gl, OVERHEAD_BYTES};
use crate::renderer::layout::{Layout, attachment_point};
use crate::values::constants::{FLOAT, TextureKind::TEXTURE_2D, UNSIGNED_BYTE, UNSIGNED_INT};
use crate::values::error::{Result, bail};
use crate::values::format::{Attachment, SAMPLES, TargetFormat};
use crate::values::numbers::Numbers;
use crate::values::pixels::Pixels;
use crate::values::protocol::{COUNTED_STEPS, StepStats};
use crate::values::state::Rect;

pub struct Surface {
    gl: Gl,
    pub format: TargetFormat,
    /// Of the first steps that made its contents.
    pub stats: Vec<StepStats>,
    pub has_all_stats: bool,
    /// The lowest pixel for which a fragment shader gave NaN.
    pub nan_pixel: Option<[i32; 2]>,
    /// Whether a pass has read its contents.
    pub was_sampled: bool,
    plain: Framebuffer,
    /// The plain framebuffer's attachments.
    textures: Vec<(Attachment, Rc<GlTexture>)>,
    multisampled: Option<(Framebuffer, Vec<TextureObject>)>,
}

/// A new framebuffer, left bound. It names no colour buffer yet: on macOS, naming a missing one makes it incomplete.
fn bound_framebuffer(gl: Gl) -> Result<Framebuffer> {
    let framebuffer = Framebuffer::new(gl)?;
    unsafe {
        gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer.name));
        gl.draw_buffer(glow::NONE);
        gl.read_buffer(glow::NONE);
    }
    Ok(framebuffer)
}

/// A new texture, attached to the bound framebuffer.
fn attach_texture(
    gl: Gl,
    format: &TargetFormat,
    attachment: Attachment,
    data: Option<&[u8]>,
) -> Result<GlTexture> {
    let layout = Layout::of_attachment(format, attachment);
    let (texture, point) = (
        GlTexture::new(gl, TEXTURE_2D, [format.width, format.height, 1], layout, data)?,
        attachment_point(attachment),
    );
    unsafe {
        gl.framebuffer_texture_2d(glow::FRAMEBUFFER, point, glow::TEXTURE_2D, Some(texture.object.name), 0)
    };
    Ok(texture)
}

/// A new multisampled buffer, attached to the bound framebuffer.
fn attach_samples(gl: Gl, format: &TargetFormat, attachment: Attachment) -> Result<TextureObject> {
    let (buffer, [_, _, width, height]) = (TextureObject::new(gl)?, format.rect());
    let (internal, point) =
        (Layout::of_attachment(format, attachment).internal, attachment_point(attachment));
    unsafe {
        gl.bind_texture(glow::TEXTURE_2D_MULTISAMPLE, Some(buffer.name));
        gl.tex_image_2d_multisample(
            glow::TEXTURE_2D_MULTISAMPLE,
            SAMPLES as i32,
            internal as i32,
            width,
            height,
            true,
        );
        gl.framebuffer_texture_2d(
            glow::FRAMEBUFFER,
            point,
            glow::TEXTURE_2D_MULTISAMPLE,
            Some(buffer.name),
            0,
        );
    }
    Ok(buffer)
}

/// A new framebuffer, with what `attach` makes for each attachment.
fn complete_framebuffer<T>(
    gl: Gl,
    format: &TargetFormat,
    attach: impl Fn(Attachment) -> Result<T>,
) -> Result<(Framebuffer, Vec<T>)> {
    let (framebuffer, storage) =
        (bound_framebuffer(gl)?, format.attachments().map(attach).collect::<Result<_>>()?);
    if unsafe { gl.check_framebuffer_status(glow::FRAMEBUFFER) } != glow::FRAMEBUFFER_COMPLETE {
        bail!("the renderer has no room for a {}×{} target: make it smaller", format.width, format.height);
    }
    Ok((framebuffer, storage))
}

impl Surface {
    pub fn new(gl: Gl, format: &TargetFormat) -> Result<Surface> {
        let texture = |attachment| Ok((attachment, Rc::new(attach_texture(gl, format, attachment, None)?)));
        let (plain, textures) = complete_framebuffer(gl, format, texture)?;
        let samples = |attachment| attach_samples(gl, format, attachment);
        let multisampled = format.antialias.then(|| complete_framebuffer(gl, format, samples)).transpose()?;
        Ok(Surface {
            gl,
            format: format.clone(),
            stats: Vec::new(),
            has_all_stats: false,
            nan_pixel: None,
            was_sampled: false,
            plain,
            textures,
            multisampled,
        })
    }

    pub fn without_history(self) -> Surface {
        Surface { stats: Vec::new(), nan_pixel: None, was_sampled: false, ..self }
    }

    pub fn cost_of(format: &TargetFormat) -> usize {
        format.bytes() + OVERHEAD_BYTES
    }

    pub fn cost(&self) -> usize {
        Surface::cost_of(&self.format)
    }

    /// Whether more of its steps had their samples counted than usual.
    pub fn is_counted(&self) -> bool {
        self.stats.len() > COUNTED_STEPS
    }

    fn drawn(&self) -> &Framebuffer {
        self.multisampled.as_ref().map_or(&self.plain, |(framebuffer, _)| framebuffer)
    }

    pub fn bind(&self) {
        let buffers: Vec<_> =
            (0..self.format.colors.len()).map(|index| attachment_point(Attachment::Color(index))).collect();
        unsafe {
            self.gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.drawn().name));
            self.gl.draw_buffers(&buffers);
        }
    }

    /// Turns the scissor test and rasterizer discard off.
    fn blit(
        &self,
        from: &Framebuffer,
        to: &Framebuffer,
        attachment: Attachment,
        [x, y, width, height]: Rect,
    ) {
        let (gl, right, top) = (self.gl, x + width, y + height);
        unsafe {
            gl.disable(glow::SCISSOR_TEST);
            gl.disable(glow::RASTERIZER_DISCARD);
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(from.name));
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(to.name));
            let mask = if attachment == Attachment::DepthStencil {
                glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT
            } else {
                gl.read_buffer(attachment_point(attachment));
                gl.draw_buffers(&[attachment_point(attachment)]);
                glow::COLOR_BUFFER_BIT
            };
            gl.blit_framebuffer(x, y, right, top, x, y, right, top, mask, glow::NEAREST);
        }
    }

    /// A new texture shaped like an attachment, and a framebuffer to copy through.
    fn twin(&self, attachment: Attachment, data: Option<&[u8]>) -> Result<(GlTexture, Framebuffer)> {
        let holder = bound_framebuffer(self.gl)?;
        Ok((attach_texture(self.gl, &self.format, attachment, data)?, holder))
    }

    /// The attachment itself, which changes with the surface. `None` if it is multisampled.
    pub fn texture(&self, attachment: Attachment) -> Option<Rc<GlTexture>> {
        let (_, texture) =
            self.textures.iter().find(|(own, _)| *own == attachment && !self.format.antialias)?;
        Some(texture.clone())
    }

    /// The multisample texture of an attachment, if it is antialiased.
    pub fn samples(&self, attachment: Attachment) -> Option<glow::Texture> {
        Some(self.multisampled.as_ref()?.1[self.format.attachments().position(|own| own == attachment)?].name)
    }

    /// A copy of an attachment.
    pub fn to_texture(&self, attachment: Attachment) -> Result<GlTexture> {
        let (texture, holder) = self.twin(attachment, None)?;
        self.blit(self.drawn(), &holder, attachment, self.format.rect());
        Ok(texture)
    }

    /// Copies its first colour into one face of a cube texture of the same format.
    pub fn copy_to_face(&self, cube: &GlTexture, face: u32) -> Result<()> {
        let (holder, color) = (bound_framebuffer(self.gl)?, Attachment::Color(0));
        let (point, target) = (attachment_point(color), glow::TEXTURE_CUBE_MAP_POSITIVE_X + face);
        unsafe {
            self.gl.framebuffer_texture_2d(glow::FRAMEBUFFER, point, target, Some(cube.object.name), 0)
        };
        self.blit(self.drawn(), &holder, color, self.format.rect());
        Ok(())
    }

    /// Copies every sample in `rect` to a surface of the same format.
    pub fn copy_to(&self, other: &Surface, rect: Rect) {
        self.format
            .attachments()
            .for_each(|attachment| self.blit(self.drawn(), other.drawn(), attachment, rect));
    }

    pub fn restore(&self, attachment: Attachment, pixels: &Pixels) -> Result<()> {
        let (_texture, holder) = self.twin(attachment, Some(&pixels.data.bytes))?;
        self.blit(&holder, self.drawn(), attachment, self.format.rect());
        Ok(())
    }

    pub fn read(&self, attachment: Attachment, rect @ [x, y, width, height]: Rect) -> Pixels {
        if let Some((multisampled, _)) = &self.multisampled {
            self.blit(multisampled, &self.plain, attachment, rect);
        }
        let layout = Layout::of_attachment(&self.format, attachment);
        let mut bytes = vec![0; width as usize * height as usize * layout.texel_bytes];
        unsafe {
            self.gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.plain.name));
            if attachment != Attachment::DepthStencil {
                self.gl.read_buffer(attachment_point(attachment));
            }
            self.gl.read_pixels(
                x,
                y,
                width,
                height,
                layout.format,
                layout.ty,
                PixelPackData::Slice(Some(&mut bytes)),
            );
        }
        let (scalar, channels) = match layout.ty {
            glow::UNSIGNED_BYTE => (UNSIGNED_BYTE, 4),
            glow::FLOAT => (FLOAT, 4),
            _ => (UNSIGNED_INT, 1),
        };
        Pixels::new(TEXTURE_2D, [width as u32, height as u32, 1], channels, Numbers { scalar, bytes })
    }
}

//! A framebuffer that holds the result of a recording.

use std::rc::Rc;

use glow::{HasContext, PixelPackData};

use super::objects::{Framebuffer, TextureObject};
use super::texture::GlTexture;
use super::{Gl, OVERHEAD_BYTES};
use crate::renderer::layout::{Layout, attachment_point, draw_buffers};
use crate::values::constants::{TEXTURE_2D, TextureKind};
use crate::values::error::{Result, bail};
use crate::values::format::{Attachment, SAMPLES, TargetFormat};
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
    /// Whether a pass has read its contents, and a later request may do so again.
    pub is_worth_keeping: bool,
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
    let texture = GlTexture::new(gl, TEXTURE_2D, [format.width, format.height, 1], layout, data)?;
    texture.attach(gl, TEXTURE_2D, attachment_point(format, attachment), [0, 0]);
    Ok(texture)
}

/// A new multisampled buffer, attached to the bound framebuffer.
fn attach_samples(gl: Gl, format: &TargetFormat, attachment: Attachment) -> Result<TextureObject> {
    let (buffer, [_, _, width, height]) = (TextureObject::new(gl)?, format.rect());
    let (internal, point) =
        (Layout::of_attachment(format, attachment).internal, attachment_point(format, attachment));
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
            is_worth_keeping: false,
            plain,
            textures,
            multisampled,
        })
    }

    pub fn without_history(self) -> Surface {
        Surface { stats: Vec::new(), nan_pixel: None, is_worth_keeping: false, ..self }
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
        unsafe {
            self.gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.drawn().name));
            self.gl.draw_buffers(&draw_buffers(&self.format, None));
        }
    }

    fn read_from(&self, framebuffer: &Framebuffer, attachment: Attachment) {
        unsafe {
            self.gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(framebuffer.name));
            if attachment != Attachment::DepthStencil {
                self.gl.read_buffer(attachment_point(&self.format, attachment));
            }
        }
    }

    pub fn bind_for_reading(&self, attachment: Attachment) {
        self.read_from(self.drawn(), attachment);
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
            self.read_from(from, attachment);
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(to.name));
            let mask = if attachment == Attachment::DepthStencil {
                self.format.depth.planes().0
            } else {
                gl.draw_buffers(&[attachment_point(&self.format, attachment)]);
                glow::COLOR_BUFFER_BIT
            };
            gl.blit_framebuffer(x, y, right, top, x, y, right, top, mask, glow::NEAREST);
        }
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

    /// Copies an attachment into one level and layer of a texture of the same format.
    pub fn copy_to_texture(
        &self,
        attachment: Attachment,
        texture: &GlTexture,
        kind: TextureKind,
        place: [u32; 2],
    ) -> Result<()> {
        let holder = bound_framebuffer(self.gl)?;
        texture.attach(self.gl, kind, attachment_point(&self.format, attachment), place);
        self.blit(self.drawn(), &holder, attachment, self.format.rect());
        Ok(())
    }

    /// Copies every sample in `rect` to another surface, which must have the same such attachment.
    pub fn copy_attachment(&self, other: &Surface, attachment: Attachment, rect: Rect) {
        self.blit(self.drawn(), other.drawn(), attachment, rect);
    }

    /// The same for each attachment.
    pub fn copy_to(&self, other: &Surface, rect: Rect) {
        self.format.attachments().for_each(|attachment| self.copy_attachment(other, attachment, rect));
    }

    pub fn restore(&self, attachment: Attachment, pixels: &Pixels) -> Result<()> {
        let holder = bound_framebuffer(self.gl)?;
        let _texture = attach_texture(self.gl, &self.format, attachment, Some(&pixels.data.bytes))?;
        self.blit(&holder, self.drawn(), attachment, self.format.rect());
        Ok(())
    }

    pub fn read(&self, attachment: Attachment, rect @ [x, y, width, height]: Rect) -> Pixels {
        if let Some((multisampled, _)) = &self.multisampled {
            self.blit(multisampled, &self.plain, attachment, rect);
        }
        let layout = Layout::of_attachment(&self.format, attachment);
        let mut pixels = layout.blank(TEXTURE_2D, [width as u32, height as u32, 1]);
        self.read_from(&self.plain, attachment);
        let bytes = PixelPackData::Slice(Some(&mut pixels.data.bytes));
        unsafe { self.gl.read_pixels(x, y, width, height, layout.format, layout.ty, bytes) };
        pixels
    }
}

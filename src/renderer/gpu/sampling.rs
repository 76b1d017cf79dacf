//! Finds or makes the texture for each image that a draw samples.

use std::rc::Rc;

use glow::HasContext;

use super::replay::Counted;
use super::texture::GlTexture;
use super::{Gpu, OVERHEAD_BYTES};
use crate::renderer::layout::Layout;
use crate::values::constants::{FLOAT, Scalar, UNSIGNED_BYTE};
use crate::values::draw::Draw;
use crate::values::error::Result;
use crate::values::format::Attachment;
use crate::values::image::{Image, Sampled};
use crate::values::numbers::Numbers;
use crate::values::pixels::Pixels;
use crate::values::protocol::ReadLevel;
use crate::values::recording::Recording;
use crate::values::shared::Shared;

fn of_attachment(recording: &Recording, attachment: Attachment) -> (Layout, u8, Scalar) {
    let layout = Layout::of_attachment(&recording.format, attachment);
    (layout, 4, if layout.ty == glow::FLOAT { FLOAT } else { UNSIGNED_BYTE })
}

impl Gpu {
    /// A rendered image is sampled where it lies, unless it needs mipmaps.
    fn cached_texture(&mut self, image: &Shared<Image>, mipmaps: bool) -> Option<Rc<GlTexture>> {
        let in_place = match &**image {
            Image::Rendered(recording, attachment) if !mipmaps => {
                self.results[recording.id()].texture(*attachment)
            }
            _ => None,
        };
        in_place.or_else(|| self.textures.get(&(image.id(), mipmaps)).cloned())
    }

    pub(super) fn texture(&mut self, image: &Shared<Image>, mipmaps: bool) -> Result<Rc<GlTexture>> {
        if let Some(texture) = self.cached_texture(image, mipmaps) {
            return Ok(texture);
        }
        let texture = Rc::new(match &**image {
            Image::Pixels(pixels) => GlTexture::new(
                self.gl,
                pixels.kind,
                pixels.size,
                Layout::of_pixels(pixels),
                Some(&pixels.data.bytes),
            )?,
            Image::Rendered(recording, attachment) => self.results[recording.id()].to_texture(*attachment)?,
            Image::RenderedCube(faces) => {
                let layout = Layout::of_attachment(&faces[0].format, Attachment::Color(0));
                let cube = GlTexture::new(self.gl, image.kind(), image.size(), layout, None)?;
                (0..)
                    .zip(faces)
                    .try_for_each(|(at, face)| self.results[face.id()].copy_to_face(&cube, at))?;
                cube
            }
        });
        if mipmaps {
            unsafe { self.gl.generate_mipmap(image.kind() as u32) };
        }
        self.textures.insert((image.id(), mipmaps), texture.clone(), texture.bytes + OVERHEAD_BYTES);
        Ok(texture)
    }

    /// Every layer of a mipmap level, in the type and the channels of level 0.
    pub fn read_level(&mut self, ReadLevel { image, level, size }: &ReadLevel) -> Result<Pixels> {
        let (layout, channels, scalar) = match &**image {
            Image::Pixels(pixels) => (Layout::of_pixels(pixels), pixels.channels, pixels.data.scalar),
            Image::Rendered(recording, attachment) => of_attachment(recording, *attachment),
            Image::RenderedCube(faces) => of_attachment(&faces[0], Attachment::Color(0)),
        };
        let mut bytes =
            vec![0; size.iter().map(|side| *side as usize).product::<usize>() * layout.texel_bytes];
        self.with_results(&image.recordings().iter().collect::<Vec<_>>(), Counted::FirstSteps, |gpu| {
            gpu.texture(image, true)?.read(gpu.gl, image.kind(), *level, layout, &mut bytes);
            Ok(())
        })?;
        Ok(Pixels::new(image.kind(), *size, channels, Numbers { scalar, bytes }))
    }

    /// Makes a draw's textures. Returns whether GL's state was disturbed.
    pub(super) fn prepare_textures(&mut self, draw: &Draw) -> Result<bool> {
        let wanted = || {
            draw.textures()
                .filter(|(_, sampled)| sampled.incompleteness().is_none())
                .map(|(_, sampled)| sampled)
        };
        if wanted().all(|sampled| self.cached_texture(&sampled.image, sampled.sampler.has_mipmaps).is_some())
        {
            return Ok(false);
        }
        let make = |Sampled { image, sampler }: &Sampled| self.texture(image, sampler.has_mipmaps);
        // Making one may have pushed another out of the cache, and the draw needs them all.
        for (Sampled { image, sampler }, texture) in
            wanted().zip(wanted().map(make).collect::<Result<Vec<_>>>()?)
        {
            if self.cached_texture(image, sampler.has_mipmaps).is_none() {
                self.textures.insert_over_budget(
                    (image.id(), sampler.has_mipmaps),
                    texture.clone(),
                    texture.bytes,
                );
            }
        }
        Ok(true)
    }
}

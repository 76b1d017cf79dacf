//! Finds or makes the texture for each image that a draw samples.

use std::rc::Rc;

use glow::HasContext;

use super::replay::Counted;
use super::texture::GlTexture;
use super::{Gpu, OVERHEAD_BYTES};
use crate::renderer::calls::Mipmaps;
use crate::renderer::layout::Layout;
use crate::values::draw::Draw;
use crate::values::error::Result;
use crate::values::image::{Image, level_size, smallest_level};
use crate::values::pixels::Pixels;
use crate::values::protocol::ReadLevel;
use crate::values::shared::Shared;

impl Gpu {
    /// A rendered image is sampled where it lies, unless it needs mipmaps.
    fn cached_texture(&mut self, image: &Shared<Image>, mipmaps: Mipmaps) -> Option<Rc<GlTexture>> {
        let in_place = match &**image {
            Image::Rendered(recording, attachment) if !mipmaps.generated => {
                self.results[recording.id()].texture(*attachment)
            }
            _ => None,
        };
        in_place.or_else(|| self.textures.get(&(image.id(), mipmaps)).cloned())
    }

    fn new_texture(&self, image: &Image, mipmaps: Mipmaps) -> Result<GlTexture> {
        fn data(level: &Image) -> Option<&[u8]> {
            if let Image::Pixels(pixels) = level { Some(&pixels.data.bytes) } else { None }
        }
        let (gl, kind, layout, levels) = (self.gl, image.kind(), Layout::of_image(image), image.levels());
        let mut texture = GlTexture::new(gl, kind, image.size(), layout, data(levels[0]))?;
        for (number, level) in (0..).zip(&levels).skip(1) {
            texture.add_level(gl, kind, (number, level.size()), layout, data(level));
        }
        for (number, (layers, attachment)) in (0..).zip(levels.iter().filter_map(|level| level.rendered())) {
            for (layer, recording) in (0..).zip(layers) {
                self.results[recording.id()].copy_to_texture(attachment, &texture, kind, [number, layer])?;
            }
        }
        if mipmaps.generated {
            texture.limit_levels(gl, kind, [0, mipmaps.range[1]]);
            unsafe { gl.generate_mipmap(kind as u32) };
        }
        texture.limit_levels(gl, kind, mipmaps.range);
        Ok(texture)
    }

    pub(super) fn texture(&mut self, image: &Shared<Image>, mipmaps: Mipmaps) -> Result<Rc<GlTexture>> {
        if let Some(texture) = self.cached_texture(image, mipmaps) {
            return Ok(texture);
        }
        let texture = Rc::new(self.new_texture(image, mipmaps)?);
        self.textures.insert((image.id(), mipmaps), texture.clone(), texture.bytes + OVERHEAD_BYTES);
        Ok(texture)
    }

    pub fn read_level(&mut self, ReadLevel { image, level }: &ReadLevel) -> Result<Pixels> {
        let (kind, layout) = (image.kind(), Layout::of_image(image));
        let mut pixels = layout.blank(kind, level_size(kind, image.size(), *level));
        let mipmaps = Mipmaps { generated: true, range: [0, smallest_level(kind, image.size())] };
        self.with_results(&image.recordings(), Counted::FirstSteps, |gpu| {
            gpu.texture(image, mipmaps)?.read(gpu.gl, kind, *level, layout, &mut pixels.data.bytes);
            Ok(())
        })?;
        Ok(pixels)
    }

    /// Makes a draw's textures. Returns whether GL's state was disturbed.
    pub(super) fn prepare_textures(&mut self, draw: &Draw) -> Result<bool> {
        let wanted = || {
            let complete = draw.textures().filter(|(_, sampled)| sampled.incompleteness().is_none());
            complete.map(|(_, sampled)| (&sampled.image, Mipmaps::of(sampled)))
        };
        if wanted().all(|(image, mipmaps)| self.cached_texture(image, mipmaps).is_some()) {
            return Ok(false);
        }
        let made =
            wanted().map(|(image, mipmaps)| self.texture(image, mipmaps)).collect::<Result<Vec<_>>>()?;
        // Making one may have pushed another out of the cache, and the draw needs them all.
        for ((image, mipmaps), texture) in wanted().zip(made) {
            if self.cached_texture(image, mipmaps).is_none() {
                self.textures.insert_over_budget((image.id(), mipmaps), texture.clone(), texture.bytes);
            }
        }
        Ok(true)
    }
}

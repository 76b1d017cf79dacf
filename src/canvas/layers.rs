//! The targets behind a framebuffer: one for each layer of each mipmap level.

use std::ops::RangeInclusive;

use super::target::Target;
use crate::values::constants::*;
use crate::values::error::{Result, bail};
use crate::values::format::{Attachment, TargetFormat};
use crate::values::image::{Image, level_size};
use crate::values::limits::{MAX_IMAGE_BYTES, MAX_OUTPUTS, MAX_SIZE};
use crate::values::number::whole;
use crate::values::recording::Recording;
use crate::values::shared::Shared;

#[derive(Clone)]
pub struct Shape {
    pub kind: TextureKind,
    /// Of a layer of the first level.
    pub format: TargetFormat,
    pub layers: u32,
    pub levels: u32,
}

pub fn canvas_format(size: [f64; 2], antialias: bool) -> Result<TargetFormat> {
    let mut shape = Shape::flat("canvas", size, &[RGBA8])?;
    shape.format.antialias = antialias;
    shape.check("canvas").map(|()| shape.format)
}

impl Shape {
    /// With one layer and one level. `what` is "canvas" or "framebuffer".
    pub fn flat(what: &str, size: [f64; 2], colors: &[ColorFormat]) -> Result<Shape> {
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
        let format = TargetFormat { colors: colors.to_vec(), ..TargetFormat::single(width, height, RGBA8) };
        Ok(Shape { kind: TEXTURE_2D, format, layers: 1, levels: 1 })
    }

    pub fn size(&self) -> [u32; 3] {
        [self.format.width, self.format.height, self.layers]
    }

    pub fn check(&self, what: &str) -> Result<()> {
        let TargetFormat { width, height, ref colors, depth, antialias } = self.format;
        let bytes = self.format.bytes() * self.layers as usize;
        if bytes > MAX_IMAGE_BYTES {
            bail!(
                "this {width}×{height} {what} needs {} MB, and the limit is {} MB: make it smaller",
                bytes >> 20,
                MAX_IMAGE_BYTES >> 20
            );
        }
        match colors.iter().find(|color| matches!(color.scalar(), INT | UNSIGNED_INT)) {
            _ if !antialias => Ok(()),
            Some(color) => {
                bail!("WebGL cannot multisample {color}, or any integers: use a plain framebuffer")
            }
            None if self.kind != TEXTURE_2D || self.levels > 1 => {
                bail!(
                    "WebGL cannot multisample faces, layers or levels: draw into a flat framebuffer, and blit that"
                )
            }
            None if depth != DEPTH24_STENCIL8 => {
                bail!("a multisampled framebuffer cannot have {depth}: keep its DEPTH24_STENCIL8")
            }
            None => Ok(()),
        }
    }
}

pub struct Layers {
    pub shape: Shape,
    /// By level, and then by layer.
    pub targets: Vec<Vec<Target>>,
}

impl Layers {
    pub fn new(shape: Shape) -> Layers {
        let level = |level| {
            let [width, height, layers] = level_size(shape.kind, shape.size(), level);
            let blank = Recording::new(TargetFormat { width, height, ..shape.format.clone() });
            (0..layers).map(|_| Target::new(blank.clone())).collect()
        };
        Layers { targets: (0..shape.levels).map(level).collect(), shape }
    }

    fn level(&self, level: usize, attachment: Attachment) -> Result<Shared<Image>> {
        let layers =
            self.targets[level].iter().map(|target| target.source(attachment == Attachment::DepthStencil));
        let mut layers = layers.collect::<Result<Vec<_>>>()?;
        Ok(match self.shape.kind {
            TEXTURE_2D => Image::Rendered(layers.remove(0), attachment),
            kind => Image::RenderedLayers(kind, layers, attachment),
        }
        .share())
    }

    /// What some levels hold now. Without `levels` it is the first, as a texture that has no others.
    pub fn image(
        &self,
        levels: Option<RangeInclusive<usize>>,
        attachment: Attachment,
    ) -> Result<Shared<Image>> {
        let Some(levels) = levels else { return self.level(0, attachment) };
        Ok(Image::Levels(levels.map(|level| self.level(level, attachment)).collect::<Result<_>>()?).share())
    }
}

//! Drawing into textures.

use std::fmt;
use std::sync::Arc;

use super::layers::{Layers, Shape};
use super::target::Target;
use super::texture::Texture;
use crate::values::constants::*;
use crate::values::error::{OrPanic, Result, bail, counted};
use crate::values::format::TargetFormat;
use crate::values::image::{face_number, layer_name, smallest_level};
use crate::values::limits::MAX_3D_SIZE;
use crate::values::number::{Number, whole};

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
    pub(super) layers: Arc<Layers>,
    /// The part that it draws into. A cube or an array has no layer until one is chosen.
    pub(super) level: usize,
    pub(super) layer: Option<usize>,
    /// One for each colour buffer, then the depth buffer's.
    pub(crate) textures: Vec<Texture>,
}

/// A framebuffer with one colour buffer like a canvas's.
#[track_caller]
pub fn framebuffer(width: impl Number, height: impl Number) -> Framebuffer {
    Framebuffer::new(TEXTURE_2D, [width.get(), height.get(), 1.0], &[RGBA8]).or_panic()
}

impl Framebuffer {
    pub(super) fn new(
        kind: TextureKind,
        [width, height, layers]: [f64; 3],
        colors: &[ColorFormat],
    ) -> Result<Framebuffer> {
        let layers = whole("the number of layers", layers, 1, MAX_3D_SIZE)?;
        if kind == TEXTURE_3D {
            whole("a side of a 3D framebuffer", width.max(height), 1, MAX_3D_SIZE)?;
        }
        Framebuffer::of_shape(Shape { kind, layers, ..Shape::flat("framebuffer", [width, height], colors)? })
    }

    fn of_shape(shape: Shape) -> Result<Framebuffer> {
        shape.check("framebuffer")?;
        let (attachments, layer) = (shape.format.attachments(), (shape.kind == TEXTURE_2D).then_some(0));
        let layers = Arc::new(Layers::new(shape));
        let textures = attachments.map(|attachment| Texture::of_layers(&layers, attachment)).collect();
        Ok(Framebuffer { layers, level: 0, layer, textures })
    }

    fn reshaped(&self, call: &str, change: &dyn Fn(&mut Shape)) -> Result<Framebuffer> {
        if !self.layers.targets.iter().flatten().all(Target::is_new) {
            bail!(
                "`{call}` makes another framebuffer, which would lack what this one holds or shares: call it first"
            );
        }
        let mut shape = self.layers.shape.clone();
        change(&mut shape);
        Framebuffer::of_shape(shape)
    }

    /// A framebuffer like this new one, with four samples a pixel. A blit, or sampling its texture, averages them.
    #[must_use]
    #[track_caller]
    pub fn multisampled(&self) -> Framebuffer {
        self.reshaped("multisampled", &|shape| shape.format.antialias = true).or_panic()
    }

    /// A framebuffer like this new one, with another depth buffer. Only `DEPTH24_STENCIL8` has stencil.
    #[must_use]
    #[track_caller]
    pub fn with_depth(&self, depth: DepthFormat) -> Framebuffer {
        self.reshaped("with_depth", &|shape| shape.format.depth = depth).or_panic()
    }

    /// A framebuffer like this new one, with so many mipmap levels to draw into. See [`Framebuffer::level`].
    #[must_use]
    #[track_caller]
    pub fn with_levels(&self, count: impl Number) -> Framebuffer {
        let most = smallest_level(self.layers.shape.kind, self.layers.shape.size()) + 1;
        let count = whole("the number of levels", count.get(), 1, most).or_panic();
        self.reshaped("with_levels", &|shape| shape.levels = count).or_panic()
    }

    /// Gives it the depth and stencil buffer of `owner` in place of its own, so that each sees what the other has drawn.
    #[track_caller]
    pub fn share_depth(&self, owner: &Framebuffer) -> Framebuffer {
        let [own, other] = [self, owner].map(Framebuffer::target);
        let (own, other) = (own.or_panic(), other.or_panic());
        let [ours, theirs] = [&own, &other].map(|target| target.format());
        let words =
            |TargetFormat { width, height, depth, .. }: &TargetFormat| format!("{width}×{height} {depth}");
        assert!(
            words(&ours) == words(&theirs),
            "a framebuffer of {} cannot share a depth buffer of {}: give both one size and depth format",
            words(&ours),
            words(&theirs)
        );
        assert!(
            !ours.antialias && !theirs.antialias,
            "multisampled framebuffers cannot share depth: use one with several colour buffers"
        );
        own.share_depth(&other);
        self.clone()
    }

    /// One face of a cube, to draw into: `"+x"`, `"-x"`, `"+y"`, `"-y"`, `"+z"` or `"-z"`.
    #[track_caller]
    pub fn face(&self, face: &str) -> Framebuffer {
        self.layer(face_number(self.layers.shape.kind, face).or_panic())
    }

    /// One layer of an array, one slice of a 3D framebuffer, or one face of a cube, to draw into.
    #[track_caller]
    pub fn layer(&self, layer: impl Number) -> Framebuffer {
        self.part(self.level as f64, Some(layer.get())).or_panic()
    }

    /// One mipmap level, to draw into. A draw may read its other levels: see [`Texture::level_range`].
    #[track_caller]
    pub fn level(&self, level: impl Number) -> Framebuffer {
        self.part(level.get(), self.layer.map(|layer| layer as f64)).or_panic()
    }

    fn part(&self, level: f64, layer: Option<f64>) -> Result<Framebuffer> {
        let levels = &self.layers.targets;
        if level >= 1.0 && levels.len() == 1 {
            bail!("this framebuffer has no level {level}: make it with `with_levels`");
        }
        let level = whole("the level", level, 0, levels.len() as u32 - 1)? as usize;
        let layer =
            layer.map(|layer| whole("the layer", layer, 0, levels[level].len() as u32 - 1)).transpose()?;
        Ok(Framebuffer { level, layer: layer.map(|layer| layer as usize), ..self.clone() })
    }

    pub(super) fn target(&self) -> Result<Target> {
        match self.layer {
            Some(layer) => Ok(self.layers.targets[self.level][layer].clone()),
            None => bail!("this is a {self:?}: choose one part with `face` or `layer`"),
        }
    }

    /// In pixels, at its level.
    pub fn width(&self) -> i32 {
        self.layers.targets[self.level][0].format().width as i32
    }

    /// In pixels, at its level.
    pub fn height(&self) -> i32 {
        self.layers.targets[self.level][0].format().height as i32
    }

    /// Its first colour buffer, with every face, layer and level. A draw that samples it sees what it holds at the time of that draw.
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
    #[track_caller]
    pub fn depth_texture(&self) -> Texture {
        assert!(
            self.layers.shape.kind != TEXTURE_3D,
            "WebGL has no 3D depth textures: use framebuffer_array"
        );
        self.textures[self.textures.len() - 1].clone()
    }
}

impl fmt::Debug for Framebuffer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Shape { kind, format: TargetFormat { colors, depth, antialias, .. }, layers, levels } =
            &self.layers.shape;
        write!(f, "framebuffer {}×{} {colors:?}", self.width(), self.height())?;
        let parts = [
            (*depth != DEPTH24_STENCIL8).then(|| depth.to_string()),
            antialias.then(|| "multisampled".into()),
            (*kind != TEXTURE_2D).then(|| match self.layer {
                Some(layer) => layer_name(*kind, layer as u32),
                None => counted(*layers as usize, if *kind == TEXTURE_CUBE_MAP { "face" } else { "layer" }),
            }),
            (*levels > 1).then(|| format!("level {} of {levels}", self.level)),
        ];
        parts.into_iter().flatten().try_for_each(|part| write!(f, ", {part}"))
    }
}

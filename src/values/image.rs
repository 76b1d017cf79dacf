//! What a texture holds, and how a draw samples it.

use std::borrow::Cow;
use std::slice;

use serde::{Deserialize, Serialize};

use super::constants::*;
use super::error::{Result, bail};
use super::format::Attachment;
use super::glsl_type::Base;
use super::pixels::Pixels;
use super::recording::Recording;
use super::shared::{Id, Shared};

/// A cube's faces, in the order of their layers.
pub const FACES: [&str; 6] = ["+x", "-x", "+y", "-y", "+z", "-z"];

#[derive(Serialize, Deserialize)]
pub enum Image {
    Pixels(Pixels),
    Rendered(Recording, Attachment),
    /// The layers or faces, as one attachment of recordings of one format.
    RenderedLayers(TextureKind, Vec<Recording>, Attachment),
    /// Mipmap levels of the user's own, the largest first. None of them has levels itself.
    Levels(Vec<Shared<Image>>),
}

pub fn face_number(kind: TextureKind, face: &str) -> Result<usize> {
    match FACES.iter().position(|own| *own == face) {
        _ if kind != TEXTURE_CUBE_MAP => bail!("this is a {kind}, and only a cube has faces"),
        Some(number) => Ok(number),
        None => bail!("a cube has no face {face:?}: give one of {FACES:?}"),
    }
}

pub fn layer_name(kind: TextureKind, layer: u32) -> String {
    if kind == TEXTURE_CUBE_MAP {
        format!("face {}", FACES[layer as usize])
    } else {
        format!("layer {layer}")
    }
}

/// The size of a mipmap level.
pub fn level_size(kind: TextureKind, [width, height, layers]: [u32; 3], level: u32) -> [u32; 3] {
    let shrink = |side: u32| (side >> level).max(1);
    [shrink(width), shrink(height), if kind == TEXTURE_3D { shrink(layers) } else { layers }]
}

/// The number of the level that has one texel in each layer.
pub fn smallest_level(kind: TextureKind, [width, height, layers]: [u32; 3]) -> u32 {
    width.max(height).max(if kind == TEXTURE_3D { layers } else { 1 }).ilog2()
}

impl Image {
    pub fn share(self) -> Shared<Image> {
        let id = match &self {
            Image::Pixels(pixels) => pixels.id(),
            Image::Rendered(recording, attachment) => recording.id().then(Id::of(attachment)),
            Image::RenderedLayers(kind, layers, attachment) => {
                layers.iter().map(Recording::id).fold(Id::of(&(kind, attachment)), Id::then)
            }
            Image::Levels(levels) => Id::of(levels),
        };
        Shared::with_id(id, self)
    }

    /// Those of the user's own, or else itself alone.
    pub fn levels(&self) -> Vec<&Image> {
        match self {
            Image::Levels(levels) => levels.iter().map(|level| &**level).collect(),
            _ => vec![self],
        }
    }

    /// The recording of each layer of its first level, and their attachment. `None` if no draw made it.
    pub fn rendered(&self) -> Option<(&[Recording], Attachment)> {
        match self {
            Image::Pixels(_) => None,
            Image::Rendered(recording, attachment) => Some((slice::from_ref(recording), *attachment)),
            Image::RenderedLayers(_, layers, attachment) => Some((layers, *attachment)),
            Image::Levels(levels) => levels[0].rendered(),
        }
    }

    pub fn size(&self) -> [u32; 3] {
        let size = |first: &Recording, layers| [first.format.width, first.format.height, layers as u32];
        match self {
            Image::Pixels(pixels) => pixels.size,
            Image::Rendered(recording, _) => size(recording, 1),
            Image::RenderedLayers(_, layers, _) => size(&layers[0], layers.len()),
            Image::Levels(levels) => levels[0].size(),
        }
    }

    /// Those that must be rendered before it can be sampled.
    pub fn recordings(&self) -> Vec<&Recording> {
        match self {
            Image::Levels(levels) => levels.iter().flat_map(|level| level.recordings()).collect(),
            _ => self.rendered().map_or(Vec::new(), |(layers, _)| layers.iter().collect()),
        }
    }

    /// The texels of its first level, with `read` to fetch those that are rendered.
    pub fn pixels(
        &self,
        read: &mut dyn FnMut(&Recording, Attachment) -> Result<Pixels>,
    ) -> Result<Cow<'_, Pixels>> {
        Ok(match self {
            Image::Pixels(pixels) => Cow::Borrowed(pixels),
            Image::Rendered(recording, attachment) => Cow::Owned(read(recording, *attachment)?),
            Image::RenderedLayers(kind, layers, attachment) => {
                let layers = layers.iter().map(|layer| read(layer, *attachment));
                Cow::Owned(Pixels::stack(*kind, layers.collect::<Result<_>>()?))
            }
            Image::Levels(levels) => levels[0].pixels(read)?,
        })
    }

    pub fn kind(&self) -> TextureKind {
        match self {
            Image::Pixels(pixels) => pixels.kind,
            Image::Rendered(..) => TEXTURE_2D,
            Image::RenderedLayers(kind, ..) => *kind,
            Image::Levels(levels) => levels[0].kind(),
        }
    }

    pub fn base(&self) -> Base {
        match self {
            Image::Pixels(pixels) => pixels.base(),
            Image::Rendered(recording, attachment) => recording.format.base(*attachment),
            Image::RenderedLayers(_, layers, attachment) => layers[0].format.base(*attachment),
            Image::Levels(levels) => levels[0].base(),
        }
    }

    pub fn is_depth(&self) -> bool {
        matches!(self.rendered(), Some((_, Attachment::DepthStencil)))
    }

    /// The same image of other recordings.
    pub fn replaced(image: &Shared<Image>, replace: &dyn Fn(&Recording) -> Recording) -> Shared<Image> {
        match &**image {
            Image::Pixels(_) => return image.clone(),
            Image::Rendered(source, attachment) => Image::Rendered(replace(source), *attachment),
            Image::RenderedLayers(kind, layers, attachment) => {
                Image::RenderedLayers(*kind, layers.iter().map(replace).collect(), *attachment)
            }
            Image::Levels(levels) => {
                Image::Levels(levels.iter().map(|level| Image::replaced(level, replace)).collect())
            }
        }
        .share()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sampler {
    pub min: Filter,
    pub mag: Filter,
    pub wrap: [Wrap; 3],
    pub compare: Option<Compare>,
    /// Whether the levels after the first are made by averaging.
    pub generates_mipmaps: bool,
    /// `TEXTURE_BASE_LEVEL` and `TEXTURE_MAX_LEVEL`.
    pub level_range: [u32; 2],
    /// `TEXTURE_MIN_LOD` and `TEXTURE_MAX_LOD`.
    pub lod_range: [f32; 2],
    pub anisotropy: f32,
}

impl Sampler {
    pub fn new(filter: Filter) -> Sampler {
        Sampler {
            min: filter,
            mag: filter,
            wrap: [REPEAT; 3],
            compare: None,
            generates_mipmaps: false,
            level_range: [0, 1000],
            lod_range: [-1000.0, 1000.0],
            anisotropy: 1.0,
        }
    }

    /// The first and the last level that it reads, of a texture that ends with `last`.
    pub fn levels_up_to(&self, last: u32) -> [u32; 2] {
        self.level_range.map(|level| level.min(last))
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Sampled {
    pub image: Shared<Image>,
    pub sampler: Sampler,
}

impl Sampled {
    pub fn last_level(&self) -> u32 {
        match &*self.image {
            Image::Levels(levels) => levels.len() as u32 - 1,
            image if self.sampler.generates_mipmaps => smallest_level(image.kind(), image.size()),
            _ => 0,
        }
    }

    pub fn has_mipmaps(&self) -> bool {
        self.sampler.generates_mipmaps || matches!(*self.image, Image::Levels(_))
    }

    /// Why WebGL would call this texture incomplete and read black from it.
    pub fn incompleteness(&self) -> Option<String> {
        let Sampler { min, mag, compare, .. } = self.sampler;
        let blends_texels = mag != NEAREST || !matches!(min, NEAREST | NEAREST_MIPMAP_NEAREST);
        let unfilterable = self.image.base() != Base::Float || (self.image.is_depth() && compare.is_none());
        if min.needs_mipmaps() && !self.has_mipmaps() && self.image.size()[..2] != [1, 1] {
            Some(format!("its filter {min} needs mipmaps and it has none: call generate_mipmap()"))
        } else if blends_texels && unfilterable {
            Some(format!("its filters are {min} and {mag}, and depths and integers need NEAREST"))
        } else {
            None
        }
    }
}

//! What a texture holds, and how a draw samples it.

use std::borrow::Cow;
use std::slice;

use serde::{Deserialize, Serialize};

use super::constants::*;
use super::error::Result;
use super::format::Attachment;
use super::glsl_type::Base;
use super::pixels::Pixels;
use super::recording::Recording;
use super::shared::{Id, Shared};

#[derive(Serialize, Deserialize)]
pub enum Image {
    Pixels(Pixels),
    Rendered(Recording, Attachment),
    /// The first colour of six square recordings of one format, in the order +x, −x, +y, −y, +z, −z.
    RenderedCube(Vec<Recording>),
}

impl Image {
    pub fn share(self) -> Shared<Image> {
        let id = match &self {
            Image::Pixels(pixels) => pixels.id(),
            Image::Rendered(recording, attachment) => recording.id().then(Id::of(attachment)),
            Image::RenderedCube(faces) => Id::of(&faces.iter().map(Recording::id).collect::<Vec<_>>()),
        };
        Shared::with_id(id, self)
    }

    pub fn size(&self) -> [u32; 3] {
        match self {
            Image::Pixels(pixels) => pixels.size,
            Image::Rendered(recording, _) => [recording.format.width, recording.format.height, 1],
            Image::RenderedCube(faces) => [faces[0].format.width, faces[0].format.height, 6],
        }
    }

    /// Those that must be rendered before it can be sampled.
    pub fn recordings(&self) -> &[Recording] {
        match self {
            Image::Pixels(_) => &[],
            Image::Rendered(recording, _) => slice::from_ref(recording),
            Image::RenderedCube(faces) => faces,
        }
    }

    /// Its texels, with `read` to fetch those that are rendered.
    pub fn pixels(
        &self,
        read: &mut dyn FnMut(&Recording, Attachment) -> Result<Pixels>,
    ) -> Result<Cow<'_, Pixels>> {
        Ok(match self {
            Image::Pixels(pixels) => Cow::Borrowed(pixels),
            Image::Rendered(recording, attachment) => Cow::Owned(read(recording, *attachment)?),
            Image::RenderedCube(faces) => {
                let faces = faces.iter().map(|face| read(face, Attachment::Color(0)));
                Cow::Owned(Pixels::cube(faces.collect::<Result<_>>()?))
            }
        })
    }

    pub fn kind(&self) -> TextureKind {
        match self {
            Image::Pixels(pixels) => pixels.kind,
            Image::Rendered(..) => TEXTURE_2D,
            Image::RenderedCube(_) => TEXTURE_CUBE_MAP,
        }
    }

    pub fn base(&self) -> Base {
        if let Image::Pixels(pixels) = self { pixels.base() } else { Base::Float }
    }

    pub fn is_depth(&self) -> bool {
        matches!(self, Image::Rendered(_, Attachment::DepthStencil))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sampler {
    pub min: Filter,
    pub mag: Filter,
    pub wrap: [Wrap; 3],
    pub compare: Option<Compare>,
    pub has_mipmaps: bool,
}

impl Sampler {
    pub fn new(filter: Filter) -> Sampler {
        Sampler { min: filter, mag: filter, wrap: [REPEAT; 3], compare: None, has_mipmaps: false }
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Sampled {
    pub image: Shared<Image>,
    pub sampler: Sampler,
}

impl Sampled {
    /// Why WebGL would call this texture incomplete and read black from it.
    pub fn incompleteness(&self) -> Option<String> {
        let Sampler { min, mag, compare, has_mipmaps, .. } = self.sampler;
        let blends_texels = mag != NEAREST || !matches!(min, NEAREST | NEAREST_MIPMAP_NEAREST);
        let unfilterable = self.image.base() != Base::Float || (self.image.is_depth() && compare.is_none());
        if min.needs_mipmaps() && !has_mipmaps && self.image.size()[..2] != [1, 1] {
            Some(format!("its filter {min} needs mipmaps and it has none: call generate_mipmap()"))
        } else if blends_texels && unfilterable {
            Some(format!("its filters are {min} and {mag}, and depths and integers need NEAREST"))
        } else {
            None
        }
    }
}

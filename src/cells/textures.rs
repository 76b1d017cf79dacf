//! The texels of a channel that is a file or a stand-in.

use std::path::{Path, PathBuf};

use hashlink::LruCache;

use super::channel::Channel;
use super::stand_in::StandIn;
use crate::canvas::loading::{cube_of, decoded};
use crate::canvas::texture::Texture;
use crate::display::file;
use crate::values::constants::*;
use crate::values::error::{Error, Result, bail};
use crate::values::image::Image;
use crate::values::numbers::Numbers;
use crate::values::pixels::Pixels;
use crate::values::shared::{Id, Shared};

const KEPT: usize = 8;

/// Keeps the last few, so that an edit does not decode its pictures again.
pub struct Textures(LruCache<Id, Shared<Image>>);

impl Default for Textures {
    fn default() -> Textures {
        Textures(LruCache::new(KEPT))
    }
}

/// As on Shadertoy, the further faces of `x.jpg` are `x_1.jpg` to `x_5.jpg`.
pub fn face_paths(first: &Path) -> Vec<PathBuf> {
    let (stem, extension) =
        (first.file_stem().unwrap_or_default().display(), first.extension().unwrap_or_default());
    let further = (1..6).map(|face| first.with_file_name(format!("{stem}_{face}.{}", extension.display())));
    [first.into()].into_iter().chain(further).collect()
}

/// Shadertoy's `.bin`: a signature, three sides, the number of channels, a layout, a type, and then the texels.
fn volume(bytes: &[u8]) -> Result<Pixels> {
    let Some((header, texels)) = bytes.split_first_chunk::<20>() else {
        bail!("it is too short for a volume")
    };
    let words = header.as_chunks().0;
    let sides = [1, 2, 3].map(|at| f64::from(u32::from_le_bytes(words[at])));
    let scalar = match words[4] {
        [1..=4, _, 0, 0] => UNSIGNED_BYTE,
        [1..=4, _, 10, 0] => FLOAT,
        _ => bail!("it is not a volume in Shadertoy's .bin format"),
    };
    let length = sides.iter().product::<f64>() * f64::from(words[4][0]) * scalar.bytes() as f64;
    let Some(texels) = texels.get(..length as usize) else { bail!("it ends before its last texel") };
    Texture::checked(TEXTURE_3D, sides, Numbers { scalar, bytes: texels.to_vec() })
}

/// Applies a channel's `flip`, `red` and `srgb` to texels that are the right way up.
pub fn adjusted(mut pixels: Pixels, channel: &Channel) -> Result<Pixels> {
    if channel.flips {
        pixels = pixels.flipped();
        // Upside down, a cube's top is its bottom.
        if pixels.kind == TEXTURE_CUBE_MAP {
            pixels =
                Pixels::stack(TEXTURE_CUBE_MAP, [0, 1, 3, 2, 4, 5].map(|face| pixels.layer(face)).into());
        }
    }
    let is_rgba = (pixels.data.scalar, pixels.channels) == (UNSIGNED_BYTE, 4);
    let texels = pixels.data.bytes.as_chunks::<4>().0;
    if channel.is_red
        && is_rgba
        && texels.iter().all(|&[red, green, blue, alpha]| [green, blue, alpha] == [red, red, 255])
    {
        pixels.data.bytes = texels.iter().flat_map(|texel| [texel[0], 0, 0, 255]).collect();
    }
    if channel.is_srgb { pixels.into_srgb() } else { Ok(pixels) }
}

impl Textures {
    fn cached(
        &mut self,
        content: Id,
        channel: &Channel,
        make: impl FnOnce() -> Result<Pixels>,
    ) -> Result<Shared<Image>> {
        let key = content.then(Id::of(&[channel.flips, channel.is_srgb, channel.is_raw, channel.is_red]));
        if let Some(image) = self.0.get(&key) {
            return Ok(image.clone());
        }
        let image = Image::Pixels(adjusted(make()?, channel)?).share();
        self.0.insert(key, image.clone());
        Ok(image)
    }

    pub fn stand_in(&mut self, stand_in: &StandIn, channel: &Channel) -> Result<Shared<Image>> {
        self.cached(Id::of(&stand_in.name), channel, || Ok(stand_in.pixels()))
    }

    /// A flat picture is turned upright. A cube's faces and a volume's slices lie as GL expects them.
    pub fn file(&mut self, path: &Path, kind: TextureKind, channel: &Channel) -> Result<Shared<Image>> {
        let paths = if kind == TEXTURE_CUBE_MAP { face_paths(path) } else { vec![path.into()] };
        let files = paths.iter().map(|path| file::read(path)).collect::<Result<Vec<_>>>()?;
        let content = files.iter().map(|bytes| Id::of_bytes(bytes)).fold(Id::of(&kind), Id::then);
        let picture = |at: usize| decoded(&paths[at], files[at].clone(), !channel.is_raw);
        self.cached(content, channel, || match kind {
            TEXTURE_CUBE_MAP => {
                cube_of((0..6).map(|at| Ok((&*paths[at], picture(at)?))).collect::<Result<_>>()?)
            }
            TEXTURE_3D => volume(&files[0])
                .map_err(|error| Error::new(format!("cannot load {}: {error}", file::shown(path)))),
            _ => picture(0).map(Pixels::flipped),
        })
    }
}

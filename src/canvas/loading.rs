//! Textures from picture files.

use std::path::Path;

use super::texture::Texture;
use crate::client;
use crate::display::file;
use crate::values::constants::TEXTURE_CUBE_MAP;
use crate::values::error::{Error, OrPanic, Result, bail};
use crate::values::pixels::Pixels;
use crate::values::protocol::Decode;

/// A texture from a PNG, JPEG, WebP, GIF, BMP or TGA, converted to sRGB, or of floats from a Radiance HDR or an OpenEXR.
///
/// As in WebGL its top row is at v = 0: see [`Texture::flip_y`].
#[track_caller]
pub fn load_texture(path: impl AsRef<Path>) -> Texture {
    try_load_texture(path).or_panic()
}

/// Like [`load_texture`], for a file that may be missing or damaged.
pub fn try_load_texture(path: impl AsRef<Path>) -> Result<Texture> {
    load(path.as_ref(), true).map(Texture::of_pixels)
}

/// Like [`load_texture`], but keeps the file's numbers whatever colour space it names. This suits a normal or height map.
///
/// It is WebGL's `UNPACK_COLORSPACE_CONVERSION_WEBGL` set to `NONE`.
#[track_caller]
pub fn load_data_texture(path: impl AsRef<Path>) -> Texture {
    try_load_data_texture(path).or_panic()
}

/// Like [`load_data_texture`], for a file that may be missing or damaged.
pub fn try_load_data_texture(path: impl AsRef<Path>) -> Result<Texture> {
    load(path.as_ref(), false).map(Texture::of_pixels)
}

pub(crate) fn load(path: &Path, convert_colors: bool) -> Result<Pixels> {
    decoded(path, file::read(path)?, convert_colors)
}

/// The pixels of a file that has been read from `path`.
pub(crate) fn decoded(path: &Path, bytes: Vec<u8>, convert_colors: bool) -> Result<Pixels> {
    client::ask(Decode { file: bytes.into(), convert_colors })
        .map_err(|error| Error::new(format!("cannot load {}: {error}", file::shown(path))))
}

/// Joins six faces, each with the file that it came from.
pub(crate) fn cube_of(faces: Vec<(&Path, Pixels)>) -> Result<Pixels> {
    let side = faces[0].1.size[0];
    if let Some((path, Pixels { size: [width, height, _], .. })) =
        faces.iter().find(|(_, face)| face.size != [side, side, 1])
    {
        bail!(
            "{} is {width}×{height}: a cube's faces must be squares of one size, here {side}×{side}",
            path.display()
        );
    }
    if let Some((path, _)) = faces.iter().find(|(_, face)| face.data.scalar != faces[0].1.data.scalar) {
        bail!(
            "{} and {} are not both of floats or both of bytes, as a cube's faces must be",
            faces[0].0.display(),
            path.display()
        );
    }
    Ok(Pixels::stack(TEXTURE_CUBE_MAP, faces.into_iter().map(|(_, face)| face).collect()))
}

pub(super) fn load_cube(paths: [&Path; 6]) -> Result<Texture> {
    let faces = paths.into_iter().map(|path| Ok((path, load(path, true)?)));
    cube_of(faces.collect::<Result<_>>()?).map(Texture::of_pixels)
}

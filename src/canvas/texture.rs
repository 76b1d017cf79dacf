//! Pictures that shaders read.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::input::Data;
use super::target::Target;
use crate::client;
use crate::display::file;
use crate::lock::lock;
use crate::values::constants::*;
use crate::values::error::{Error, OrPanic, Result, bail};
use crate::values::format::Attachment;
use crate::values::glsl_type::Base;
use crate::values::image::{Image, Sampled, Sampler};
use crate::values::limits::{MAX_3D_SIZE, MAX_IMAGE_BYTES, MAX_SIZE};
use crate::values::number::{Number, whole};
use crate::values::numbers::Numbers;
use crate::values::pixels::Pixels;
use crate::values::protocol::Decode;
use crate::values::shared::Shared;

/// A picture with its filters and wrapping, to give to a sampler with `uniform`. Clones are the same texture.
///
/// Its methods change it for later draws, and return it so that they can be chained.
///
/// ```
/// use shaderbook::prelude::*;
///
/// let red_and_blue = texture(2, 1, [255, 0, 0, 255, 0, 0, 255, 255]).filter(NEAREST, NEAREST);
/// assert_eq!(red_and_blue.width(), 2);
/// ```
#[derive(Clone)]
pub struct Texture(Arc<Mutex<(Storage, Sampler)>>);

#[derive(Clone)]
enum Storage {
    Fixed(Shared<Image>),
    Target(Target, Attachment),
}

/// A 2D texture, with its first row at v = 0.
///
/// Integers are bytes from 0 to 255, and floats are kept as they are. The data may have one to four
/// channels a texel: red, red and green, RGB or RGBA.
#[track_caller]
pub fn texture<K>(width: impl Number, height: impl Number, data: impl Data<K>) -> Texture {
    Texture::of_colors(TEXTURE_2D, [width.get(), height.get(), 1.0], data.given().numbers).or_panic()
}

/// A texture from a PNG or a JPEG, converted to sRGB. As in WebGL its top row is at v = 0: see [`Texture::flip_y`].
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
    Ok(Pixels::cube(faces.into_iter().map(|(_, face)| face).collect()))
}

fn as_bytes(numbers: Numbers) -> Result<Numbers> {
    if matches!(numbers.scalar, UNSIGNED_BYTE | FLOAT) {
        return Ok(numbers);
    }
    let byte = |(at, value): (usize, f64)| match u8::try_from(value as i64) {
        Ok(byte) => Ok(byte),
        Err(_) => bail!(
            "number {at} of the texture's data is {value}: integers are bytes from 0 to 255. Use floats, or integer_texture"
        ),
    };
    Ok(Numbers { scalar: UNSIGNED_BYTE, bytes: numbers.iter().enumerate().map(byte).collect::<Result<_>>()? })
}

impl Texture {
    fn new(storage: Storage, filter: Filter) -> Texture {
        Texture(Arc::new(Mutex::new((storage, Sampler::new(filter)))))
    }

    pub(super) fn of_target(target: &Target, attachment: Attachment) -> Texture {
        Texture::new(
            Storage::Target(target.clone(), attachment),
            if attachment == Attachment::DepthStencil { NEAREST } else { LINEAR },
        )
    }

    fn of_pixels(pixels: Pixels) -> Texture {
        let filter = if pixels.base() == Base::Float { LINEAR } else { NEAREST };
        Texture::of_image(Image::Pixels(pixels).share(), filter)
    }

    pub(crate) fn of_image(image: Shared<Image>, filter: Filter) -> Texture {
        Texture::new(Storage::Fixed(image), filter)
    }

    pub(super) fn of_colors(kind: TextureKind, size: [f64; 3], data: Numbers) -> Result<Texture> {
        Texture::of_numbers(kind, size, as_bytes(data)?)
    }

    pub(super) fn of_integers(kind: TextureKind, size: [f64; 3], data: Numbers) -> Result<Texture> {
        if data.scalar == FLOAT {
            bail!("integer_texture was given floats: give it integers, or use `texture`");
        }
        let bytes = data.iter().flat_map(|value| (value as i64 as u32).to_ne_bytes()).collect();
        Texture::of_numbers(
            kind,
            size,
            Numbers { scalar: if data.scalar.is_unsigned() { UNSIGNED_INT } else { INT }, bytes },
        )
    }

    pub(super) fn of_faces(paths: [&Path; 6]) -> Result<Texture> {
        let faces = paths.into_iter().map(|path| Ok((path, load(path, true)?)));
        cube_of(faces.collect::<Result<_>>()?).map(Texture::of_pixels)
    }

    fn of_numbers(kind: TextureKind, size: [f64; 3], data: Numbers) -> Result<Texture> {
        Texture::checked(kind, size, data).map(Texture::of_pixels)
    }

    /// Texels whose number suits their shape, within our limits.
    pub(crate) fn checked(
        kind: TextureKind,
        [width, height, layers]: [f64; 3],
        data: Numbers,
    ) -> Result<Pixels> {
        let most = if kind == TEXTURE_3D { MAX_3D_SIZE } else { MAX_SIZE };
        let size = [
            whole("a texture's width", width, 1, most)?,
            whole("a texture's height", height, 1, most)?,
            whole("a texture's depth", layers, 1, MAX_3D_SIZE)?,
        ];
        if (kind == TEXTURE_2D && size[2] != 1) || (kind == TEXTURE_CUBE_MAP && size != [size[0], size[0], 6])
        {
            bail!(
                "a {kind} cannot be {width}×{height}×{layers}: a 2D texture has 1 layer, and a cube 6 square ones"
            );
        }
        let mut pixels = Pixels::new(kind, size, 4, data);
        let (texels, count) = (pixels.count(), pixels.data.count());
        if !count.is_multiple_of(texels) || !(1..=4).contains(&(count / texels)) {
            let shape = if layers == 1.0 {
                format!("{width}×{height}")
            } else {
                format!("{width}×{height}×{layers}")
            };
            bail!(
                "a {shape} texture needs {} numbers for RGBA or {} for RGB, but was given {count}",
                4 * texels,
                3 * texels
            );
        }
        if pixels.data.bytes.len() > MAX_IMAGE_BYTES {
            bail!(
                "this texture has {} MB, and the limit is {} MB",
                pixels.data.bytes.len() >> 20,
                MAX_IMAGE_BYTES >> 20
            );
        }
        pixels.channels = (count / texels) as u8;
        Ok(pixels)
    }

    fn with_sampler(&self, change: impl FnOnce(&mut Sampler)) -> Texture {
        change(&mut lock(&self.0).1);
        self.clone()
    }

    fn storage(&self) -> Storage {
        lock(&self.0).0.clone()
    }

    /// Sets how it is read when shrunk (`min`) and when enlarged (`mag`). A new texture has `LINEAR` for both.
    #[track_caller]
    pub fn filter(&self, min: Filter, mag: Filter) -> Texture {
        assert!(
            !mag.needs_mipmaps(),
            "the second filter is {mag}, but enlarging uses no mipmaps: give NEAREST or LINEAR"
        );
        self.with_sampler(|sampler| (sampler.min, sampler.mag) = (min, mag))
    }

    /// Sets what lies outside 0 to 1, across and up. A new texture has `REPEAT`.
    pub fn wrap(&self, s: Wrap, t: Wrap) -> Texture {
        self.with_sampler(|sampler| sampler.wrap[..2].copy_from_slice(&[s, t]))
    }

    /// Sets the wrapping of a 3D texture's third axis.
    pub fn wrap_r(&self, r: Wrap) -> Texture {
        self.with_sampler(|sampler| sampler.wrap[2] = r)
    }

    /// Makes the smaller copies that a filter such as `LINEAR_MIPMAP_LINEAR` reads.
    #[track_caller]
    pub fn generate_mipmap(&self) -> Texture {
        let can_average = match self.storage() {
            Storage::Fixed(image) => match &*image {
                Image::Pixels(pixels) => {
                    pixels.base() == Base::Float && (pixels.data.scalar, pixels.channels) != (FLOAT, 3)
                }
                Image::Rendered(..) | Image::RenderedCube(_) => true,
            },
            Storage::Target(_, attachment) => attachment != Attachment::DepthStencil,
        };
        assert!(can_average, "WebGL makes no mipmaps of depths, integers or RGB floats: use an RGBA texture");
        self.with_sampler(|sampler| sampler.has_mipmaps = true)
    }

    /// Makes a depth texture one for a `sampler2DShadow`, which compares where it would read.
    #[track_caller]
    pub fn compare(&self, func: Compare) -> Texture {
        assert!(
            matches!(self.storage(), Storage::Target(_, Attachment::DepthStencil)),
            "only a framebuffer's depth_texture() can compare"
        );
        self.with_sampler(|sampler| sampler.compare = Some(func))
    }

    /// Turns it upside down, like WebGL's `UNPACK_FLIP_Y_WEBGL`, so that a photo's top is at v = 1.
    #[track_caller]
    pub fn flip_y(&self) -> Texture {
        let Storage::Fixed(image) = self.storage() else {
            panic!("a framebuffer's texture cannot be flipped: sample it at 1.0 - v")
        };
        lock(&self.0).0 = Storage::Fixed(Image::Pixels(client::pixels(&image).or_panic().flipped()).share());
        self.clone()
    }

    fn size(&self) -> [u32; 2] {
        match self.storage() {
            Storage::Fixed(image) => [image.size()[0], image.size()[1]],
            Storage::Target(target, _) => [target.format().width, target.format().height],
        }
    }

    /// In texels.
    pub fn width(&self) -> i32 {
        self.size()[0] as i32
    }

    /// In texels.
    pub fn height(&self) -> i32 {
        self.size()[1] as i32
    }

    pub(super) fn belongs_to(&self, target: &Target) -> bool {
        matches!(self.storage(), Storage::Target(own, _) if own.is(target))
    }

    /// What it holds now, as a value that never changes.
    pub(crate) fn sampled(&self) -> Result<Sampled> {
        let (storage, sampler) = lock(&self.0).clone();
        let image = match storage {
            Storage::Fixed(image) => image,
            Storage::Target(target, attachment) => target.image(attachment)?,
        };
        Ok(Sampled { image, sampler })
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "texture {}×{}", self.width(), self.height())
    }
}

//! Pictures that shaders read.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};

use super::input::Data;
use super::layers::Layers;
use super::target::Target;
use crate::client;
use crate::lock::lock;
use crate::values::constants::*;
use crate::values::error::{OrPanic, Result, bail, counted};
use crate::values::format::Attachment;
use crate::values::glsl_type::Base;
use crate::values::image::{Image, Sampled, Sampler, level_size, smallest_level};
use crate::values::limits::{MAX_3D_SIZE, MAX_IMAGE_BYTES, MAX_SIZE};
use crate::values::number::{Number, whole};
use crate::values::numbers::Numbers;
use crate::values::pixels::Pixels;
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
pub(super) enum Storage {
    Fixed(Shared<Image>),
    Drawn(Arc<Layers>, Attachment),
}

/// A 2D texture, with its first row at v = 0.
///
/// Integers are bytes from 0 to 255, and floats are kept as they are. The data may have one to four
/// channels a texel: red, red and green, RGB or RGBA.
#[track_caller]
pub fn texture<K>(width: impl Number, height: impl Number, data: impl Data<K>) -> Texture {
    Texture::of_colors(TEXTURE_2D, [width.get(), height.get(), 1.0], data.given().numbers).or_panic()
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

    pub(super) fn of_layers(layers: &Arc<Layers>, attachment: Attachment) -> Texture {
        let can_blend =
            attachment != Attachment::DepthStencil && layers.shape.format.base(attachment) == Base::Float;
        Texture::new(Storage::Drawn(layers.clone(), attachment), if can_blend { LINEAR } else { NEAREST })
    }

    pub(crate) fn of_pixels(pixels: Pixels) -> Texture {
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

    pub(super) fn with_sampler(&self, change: impl FnOnce(&mut Sampler)) -> Texture {
        change(&mut lock(&self.0).1);
        self.clone()
    }

    pub(super) fn storage(&self) -> Storage {
        lock(&self.0).0.clone()
    }

    /// The texels of each of its levels. `instead` says what to do with a framebuffer's texture.
    fn levels(&self, call: &str, instead: &str) -> Result<Vec<Pixels>> {
        match self.storage() {
            Storage::Fixed(image) => image.levels().into_iter().map(client::pixels).collect(),
            Storage::Drawn(..) => bail!("`{call}` cannot take a framebuffer's texture: {instead}"),
        }
    }

    fn holding(&self, levels: Vec<Pixels>) -> Texture {
        let mut levels: Vec<_> = levels.into_iter().map(|level| Image::Pixels(level).share()).collect();
        let image = if levels.len() == 1 { levels.remove(0) } else { Image::Levels(levels).share() };
        lock(&self.0).0 = Storage::Fixed(image);
        self.clone()
    }

    /// Turns it upside down, like WebGL's `UNPACK_FLIP_Y_WEBGL`, so that a photo's top is at v = 1.
    #[track_caller]
    pub fn flip_y(&self) -> Texture {
        let levels = self.levels("flip_y", "sample it at 1.0 - v").or_panic();
        self.holding(levels.into_iter().map(Pixels::flipped).collect())
    }

    /// Multiplies each colour by its alpha, like WebGL's `UNPACK_PREMULTIPLY_ALPHA_WEBGL`.
    #[track_caller]
    pub fn premultiply_alpha(&self) -> Texture {
        let levels = self.levels("premultiply_alpha", "multiply in the shader").or_panic();
        self.holding(levels.into_iter().map(Pixels::premultiplied).collect())
    }

    /// Makes it `SRGB8_ALPHA8`, so that sampling turns its bytes into linear light before it filters them.
    #[track_caller]
    pub fn srgb(&self) -> Texture {
        let levels = self.levels("srgb", "give the framebuffer the format SRGB8_ALPHA8").or_panic();
        self.holding(levels.into_iter().map(Pixels::into_srgb).collect::<Result<_>>().or_panic())
    }

    /// Gives it mipmap levels of your own, from level 1 on. Each is half as wide and as high as the last, and they may stop early.
    #[track_caller]
    pub fn mipmaps(&self, levels: &[Texture]) -> Texture {
        let levels = self.followed_by(levels).or_panic();
        self.holding(levels).with_sampler(|sampler| sampler.generates_mipmaps = false)
    }

    fn followed_by(&self, smaller: &[Texture]) -> Result<Vec<Pixels>> {
        let first_of = |texture: &Texture| {
            let levels =
                texture.levels("mipmaps", "make the framebuffer `with_levels`, and draw into each `level`");
            levels.map(|mut levels| levels.remove(0))
        };
        let mut levels = vec![first_of(self)?];
        let (first @ Pixels { kind, size, is_srgb, .. }, last) =
            (&levels[0].clone(), smallest_level(levels[0].kind, levels[0].size));
        if smaller.len() > last as usize {
            bail!(
                "a {self:?} has {} after its first, but was given {}",
                counted(last as usize, "level"),
                smaller.len()
            );
        }
        let words = |it: &Pixels, [width, height, layers]: [u32; 3]| {
            format!("a {width}×{height}×{layers} {} of {} × {}", it.kind, it.channels, it.data.scalar)
        };
        for (number, texture) in (1..).zip(smaller) {
            let level = first_of(texture)?;
            let level = if *is_srgb { level.into_srgb()? } else { level };
            let (given, wanted) = (words(&level, level.size), words(first, level_size(*kind, *size, number)));
            if given != wanted {
                bail!("mipmap level {number} is {given}, and must be {wanted}");
            }
            levels.push(Pixels { is_srgb: *is_srgb, ..level });
        }
        Ok(levels)
    }

    fn size(&self) -> [u32; 3] {
        match self.storage() {
            Storage::Fixed(image) => image.size(),
            Storage::Drawn(layers, _) => layers.shape.size(),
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

    /// Whether drawing into `target` would change what it reads.
    pub(super) fn belongs_to(&self, target: &Target) -> bool {
        let (Storage::Drawn(layers, attachment), sampler) = lock(&self.0).clone() else { return false };
        let mut read = layers.targets[read_levels(&layers, sampler).unwrap_or(0..=0)].iter().flatten();
        read.any(|own| {
            if attachment == Attachment::DepthStencil { own.has_depth_of(target) } else { own.is(target) }
        })
    }

    /// What a draw would read now, as a value that never changes.
    pub(crate) fn sampled(&self) -> Result<Sampled> {
        let (storage, sampler) = lock(&self.0).clone();
        Texture::image(storage, sampler)
    }

    /// Like [`Texture::sampled`], with every level.
    pub(crate) fn whole(&self) -> Result<Sampled> {
        let (storage, Sampler { generates_mipmaps, .. }) = lock(&self.0).clone();
        Texture::image(storage, Sampler { generates_mipmaps, ..Sampler::new(NEAREST_MIPMAP_NEAREST) })
    }

    fn image(storage: Storage, mut sampler: Sampler) -> Result<Sampled> {
        let image = match storage {
            Storage::Fixed(image) => match &*image {
                Image::Levels(own) if sampler.generates_mipmaps => own[0].clone(),
                _ => image,
            },
            Storage::Drawn(layers, attachment) => {
                let levels = read_levels(&layers, sampler);
                if levels.is_some() {
                    sampler.level_range = Sampler::new(NEAREST).level_range;
                }
                layers.image(levels, attachment)?
            }
        };
        Ok(Sampled { image, sampler })
    }
}

/// `None` unless it has levels of its own, and uses them. The others are left out, since a draw may be writing one.
fn read_levels(layers: &Layers, sampler: Sampler) -> Option<RangeInclusive<usize>> {
    let [base, max] = sampler.levels_up_to(layers.shape.levels - 1).map(|level| level as usize);
    let last = if sampler.min.needs_mipmaps() { max } else { base };
    (layers.shape.levels > 1 && !sampler.generates_mipmaps).then_some(base..=last)
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "texture {}×{}", self.width(), self.height())
    }
}

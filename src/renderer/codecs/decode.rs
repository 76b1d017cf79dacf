//! Reads a picture as a browser shows it: upright, in sRGB, at 8 bits a channel. One of floats is kept as it is.

use std::io::Cursor;

use image::codecs::hdr::HdrDecoder;
use image::error::UnsupportedErrorKind;
use image::{
    ColorType, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, ImageResult, Limits, Rgba,
    RgbaImage,
};

use super::color_space;
use crate::values::constants::{FLOAT, TEXTURE_2D};
use crate::values::error::{Error, Result, bail};
use crate::values::limits::{MAX_IMAGE_BYTES, MAX_SIZE};
use crate::values::numbers::Numbers;
use crate::values::pixels::Pixels;

const FORMATS: &str = "a PNG, JPEG, WebP, GIF, BMP, TGA, Radiance HDR or OpenEXR";

fn unreadable(error: impl Into<ImageError>) -> Error {
    Error::new(match error.into() {
        ImageError::Unsupported(error) if matches!(error.kind(), UnsupportedErrorKind::Format(_)) => {
            format!("it is not {FORMATS}: convert it to one")
        }
        ImageError::Unsupported(error) => {
            format!("it is of a kind that cannot be read ({error}): save it again as RGB")
        }
        ImageError::Limits(_) => {
            format!("it would take over {} MiB, which is the limit: scale it down", MAX_IMAGE_BYTES >> 20)
        }
        error => format!("it is damaged ({error})"),
    })
}

/// TGA alone has no signature. Its header starts with the length of a name, whether it has a palette, and its kind.
fn format_of(file: &[u8]) -> ImageResult<ImageFormat> {
    match file {
        [_, 0 | 1, 1..=3 | 9..=11, ..] if !file.starts_with(&[0, 0, 1, 0]) => Ok(ImageFormat::Tga),
        // Radiance files also go by other names than the one that the decoder knows.
        [b'#', b'?', ..] => Ok(ImageFormat::Hdr),
        _ => image::guess_format(file),
    }
}

/// Chromium keeps the high byte of 16 bits. Rounding differs by a level, which a gamma can widen to a dozen.
fn to_8_bits(image: DynamicImage) -> RgbaImage {
    if image.color().bytes_per_pixel() == image.color().channel_count() {
        return image.into_rgba8();
    }
    let deep = image.into_rgba16();
    RgbaImage::from_fn(deep.width(), deep.height(), |x, y| {
        Rgba(deep[(x, y)].0.map(|channel| (channel >> 8) as u8))
    })
}

/// Without `convert_colors`, the file's numbers are kept whatever colour space it names.
pub fn decode(file: &[u8], convert_colors: bool) -> Result<Pixels> {
    let (mut reader, mut limits) = (
        ImageReader::with_format(Cursor::new(file), format_of(file).map_err(unreadable)?),
        Limits::default(),
    );
    limits.max_alloc = Some(MAX_IMAGE_BYTES as u64);
    reader.limits(limits);
    let mut decoder: Box<dyn ImageDecoder> = match reader.format() {
        Some(ImageFormat::Hdr) => Box::new(HdrDecoder::new_nonstrict(file).map_err(unreadable)?),
        _ => Box::new(reader.into_decoder().map_err(unreadable)?),
    };
    let (width, height) = decoder.dimensions();
    if width.max(height) > MAX_SIZE {
        bail!("it is {width}×{height}, and the limit is {MAX_SIZE} a side: scale it down");
    }
    if width.min(height) == 0 {
        bail!("it is {width}×{height}, and has no pixels");
    }
    let (orientation, profile) = (decoder.orientation(), decoder.icc_profile());
    let mut image = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    // Browsers show a picture whose metadata is broken.
    orientation.into_iter().for_each(|orientation| image.apply_orientation(orientation));
    if matches!(image.color(), ColorType::Rgb32F | ColorType::Rgba32F) {
        let data = Numbers { scalar: FLOAT, bytes: bytemuck::cast_slice(&image.into_rgba32f()).to_vec() };
        return Ok(Pixels::new(TEXTURE_2D, [width, height, 1], 4, data));
    }
    let image = to_8_bits(image);
    let profile = convert_colors.then(|| color_space::of(file, profile.ok().flatten())).flatten();
    let converted = profile.and_then(|profile| color_space::to_srgb(&image, &profile));
    Ok(Pixels::rgba(image.width(), image.height(), converted.unwrap_or_else(|| image.into_raw())))
}

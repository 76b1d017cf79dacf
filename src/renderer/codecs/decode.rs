//! Reads a PNG or a JPEG as a browser shows it: upright, in sRGB, at 8 bits a channel.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, Limits, Rgba, RgbaImage};

use super::color_space;
use crate::values::error::{Error, Result, bail};
use crate::values::limits::MAX_SIZE;
use crate::values::pixels::Pixels;

fn unreadable(error: impl Into<ImageError>) -> Error {
    Error::new(match error.into() {
        ImageError::Unsupported(_) => "it is not a PNG or a JPEG: convert it to one".into(),
        error => format!("it is damaged ({error})"),
    })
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
    let mut reader = ImageReader::new(Cursor::new(file)).with_guessed_format().map_err(unreadable)?;
    reader.limits(Limits::default());
    let mut decoder = reader.into_decoder().map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > MAX_SIZE {
        bail!("it is {width}×{height}, and the limit is {MAX_SIZE} a side: scale it down");
    }
    let (orientation, profile) = (decoder.orientation(), decoder.icc_profile());
    let mut image = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    // Browsers show a picture whose metadata is broken.
    orientation.into_iter().for_each(|orientation| image.apply_orientation(orientation));
    let image = to_8_bits(image);
    let profile = convert_colors.then(|| color_space::of(file, profile.ok().flatten())).flatten();
    let converted = profile.and_then(|profile| color_space::to_srgb(&image, &profile));
    Ok(Pixels::rgba(image.width(), image.height(), converted.unwrap_or_else(|| image.into_raw())))
}

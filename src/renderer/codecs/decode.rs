//! Reads a PNG or a JPEG as a browser shows it: upright, in sRGB, at 8 bits a channel.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, Limits, RgbaImage};
use moxcms::{ColorProfile, DataColorSpace, Layout, TransformOptions};

use crate::values::error::{Error, Result, bail};
use crate::values::image::Pixels;
use crate::values::limits::MAX_SIZE;

fn unreadable(error: impl Into<ImageError>) -> Error {
    Error::new(match error.into() {
        ImageError::Unsupported(_) => "it is not a PNG or a JPEG: convert it to one".into(),
        error => format!("it is damaged ({error})"),
    })
}

pub fn decode(file: &[u8]) -> Result<Pixels> {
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
    let image = image.into_rgba8();
    let converted = profile.ok().flatten().and_then(|profile| in_srgb(&image, &profile));
    Ok(Pixels::rgba(image.width(), image.height(), converted.unwrap_or_else(|| image.into_raw())))
}

fn in_srgb(image: &RgbaImage, profile: &[u8]) -> Option<Vec<u8>> {
    let profile = ColorProfile::new_from_slice(profile)
        .ok()
        .filter(|profile| profile.color_space == DataColorSpace::Rgb)?;
    let transform = profile
        .create_transform_8bit(
            Layout::Rgba,
            &ColorProfile::new_srgb(),
            Layout::Rgba,
            TransformOptions::default(),
        )
        .ok()?;
    let mut converted = vec![0; image.len()];
    transform.transform(image, &mut converted).ok()?;
    Some(converted)
}

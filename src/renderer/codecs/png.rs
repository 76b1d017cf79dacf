//! Writes a canvas as the PNG that a browser's `toDataURL` would give.

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use crate::values::error::{Error, Result};
use crate::values::pixels::Pixels;

/// Measured on flat, smooth and noisy pictures: higher levels cost far more than they save.
const LEVEL: u8 = 2;

/// Premultiplied RGBA, bottom row first.
pub struct Bitmap {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

impl Bitmap {
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.rgba.as_chunks().0
    }

    pub fn is_opaque(&self) -> bool {
        self.pixels().iter().fold(u32::MAX, |all, pixel| all & u32::from_le_bytes(*pixel)) >> 24 == 255
    }

    /// A row of the file: counted from the top, with straight alpha or none.
    fn file_row(&self, row: usize, alpha: bool, out: &mut [u8]) {
        let width = self.width as usize;
        let pixels = &self.pixels()[(self.height as usize - 1 - row) * width..][..width];
        if alpha {
            out.as_chunks_mut().0.iter_mut().zip(pixels).for_each(|(out, pixel)| *out = straight(*pixel));
        } else {
            // Four pixels at a time, as two words in and a word and a half out.
            let ((outs, last_outs), (fours, last)) = (out.as_chunks_mut::<12>(), pixels.as_chunks::<4>());
            for (out, four) in outs.iter_mut().zip(fours) {
                let [a, b, c, d] = four.map(|pixel| u64::from(u32::from_le_bytes(pixel) & 0xff_ffff));
                out[..8].copy_from_slice(&(a | b << 24 | c << 48).to_le_bytes());
                out[8..].copy_from_slice(&((c >> 16 | d << 8) as u32).to_le_bytes());
            }
            last_outs.chunks_mut(3).zip(last).for_each(|(out, pixel)| out.copy_from_slice(&pixel[..3]));
        }
    }
}

fn straight(pixel: [u8; 4]) -> [u8; 4] {
    let divide = |channel: u8, alpha: u32| ((u32::from(channel) * 255 + alpha / 2) / alpha).min(255) as u8;
    match pixel {
        [.., 255] => pixel,
        [.., 0] => [0; 4],
        [red, green, blue, alpha] => {
            [divide(red, alpha.into()), divide(green, alpha.into()), divide(blue, alpha.into()), alpha]
        }
    }
}

pub fn failed(error: impl std::fmt::Display) -> Error {
    Error::new(format!("the picture could not be encoded: {error}"))
}

/// An opaque picture is saved as RGB.
pub fn encode(bitmap: &Bitmap) -> Result<Vec<u8>> {
    encode_as(bitmap, !bitmap.is_opaque())
}

pub fn encode_as(bitmap: &Bitmap, alpha: bool) -> Result<Vec<u8>> {
    let row_bytes = bitmap.width as usize * if alpha { 4 } else { 3 };
    let (mut rows, mut file) = (vec![0; row_bytes * bitmap.height as usize], Vec::new());
    rows.chunks_mut(row_bytes).enumerate().for_each(|(number, row)| bitmap.file_row(number, alpha, row));
    let mut encoder = png::Encoder::new(&mut file, bitmap.width, bitmap.height);
    encoder.set_color(if alpha { png::ColorType::Rgba } else { png::ColorType::Rgb });
    encoder.set_deflate_compression(png::DeflateCompression::Level(LEVEL));
    encoder.set_filter(png::Filter::Paeth);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(&rows)).map_err(failed)?;
    Ok(file)
}

/// A texture's bytes as they are. Unlike a canvas's, they are not premultiplied.
pub fn of_texels(pixels: &Pixels) -> Result<Vec<u8>> {
    let (mut file, [width, height, _]) = (Vec::new(), pixels.size);
    let written = PngEncoder::new(&mut file).write_image(
        &pixels.clone().flipped().into_rgba(),
        width,
        height,
        ExtendedColorType::Rgba8,
    );
    written.map_err(|error| Error::new(error.to_string())).map(|()| file)
}

//! Writes a canvas as the PNG that a browser's `toDataURL` would give.

use flate2::{Compress, Compression, FlushCompress};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use super::parallel;
use crate::values::error::{Error, Result};
use crate::values::pixels::Pixels;

/// Measured on flat, smooth and noisy pictures: higher levels cost far more than they save.
const LEVEL: u32 = 2;
/// Below this, a thread costs more than it gains.
const STRIPE_BYTES: usize = 256 << 10;
const FILTER_PAETH: u8 = 4;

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

/// The neighbour nearest to left + up − corner, worked out in bytes so that it vectorises.
fn paeth(left: u8, up: u8, corner: u8) -> u8 {
    let (to_left, to_up) = (up.abs_diff(corner), left.abs_diff(corner));
    let to_corner = if (left < corner) == (up < corner) { u8::MAX } else { to_left.abs_diff(to_up) };
    let (nearer, distance) = if to_left <= to_up { (left, to_left) } else { (up, to_up) };
    if distance <= to_corner { nearer } else { corner }
}

/// Deflates some rows into a piece that can be joined to its neighbours, and gives their checksum and length.
fn stripe(bitmap: &Bitmap, rows: std::ops::Range<usize>, alpha: bool) -> Result<(Vec<u8>, u32, usize)> {
    let pixel_bytes = if alpha { 4 } else { 3 };
    let row_bytes = bitmap.width as usize * pixel_bytes;
    // Each starts with a pixel of zeros, which stands to the left of the first.
    let (mut above, mut row) = (vec![0; pixel_bytes + row_bytes], vec![0; pixel_bytes + row_bytes]);
    if rows.start > 0 {
        bitmap.file_row(rows.start - 1, alpha, &mut above[pixel_bytes..]);
    }
    let mut filtered = Vec::with_capacity(rows.len() * (row_bytes + 1));
    for number in rows.clone() {
        bitmap.file_row(number, alpha, &mut row[pixel_bytes..]);
        filtered.push(FILTER_PAETH);
        let neighbours = row.iter().zip(&above[pixel_bytes..]).zip(&above);
        let predicted = neighbours.map(|((left, up), corner)| paeth(*left, *up, *corner));
        filtered.extend(
            row[pixel_bytes..].iter().zip(predicted).map(|(byte, predicted)| byte.wrapping_sub(predicted)),
        );
        std::mem::swap(&mut row, &mut above);
    }
    let flush = if rows.end == bitmap.height as usize { FlushCompress::Finish } else { FlushCompress::Sync };
    let mut deflated = Vec::with_capacity(filtered.len() + filtered.len() / 8 + 1024);
    Compress::new(Compression::new(LEVEL), false)
        .compress_vec(&filtered, &mut deflated, flush)
        .map_err(failed)?;
    Ok((deflated, zlib_rs::adler32::adler32(1, &filtered), filtered.len()))
}

pub fn failed(error: impl std::fmt::Display) -> Error {
    Error::new(format!("the picture could not be encoded: {error}"))
}

/// An opaque picture is saved as RGB.
pub fn encode(bitmap: &Bitmap) -> Result<Vec<u8>> {
    encode_as(bitmap, !bitmap.is_opaque())
}

pub fn encode_as(bitmap: &Bitmap, alpha: bool) -> Result<Vec<u8>> {
    let height = bitmap.height as usize;
    // The stripes depend on the size alone, so that every machine writes the same bytes.
    let stripes = (bitmap.rgba.len() / STRIPE_BYTES).clamp(1, 8).min(height);
    let work = |at: usize| stripe(bitmap, height * at / stripes..height * (at + 1) / stripes, alpha);
    let pieces = parallel::map(stripes, work);
    let (mut data, mut checksum) = (vec![0x78, 0x5e], 1);
    for piece in pieces {
        let (deflated, adler, length) = piece?;
        data.extend(deflated);
        checksum = zlib_rs::adler32::adler32_combine(checksum, adler, length as u64);
    }
    data.extend(checksum.to_be_bytes());

    let mut file = Vec::with_capacity(data.len() + 64);
    let mut encoder = png::Encoder::new(&mut file, bitmap.width, bitmap.height);
    encoder.set_color(if alpha { png::ColorType::Rgba } else { png::ColorType::Rgb });
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_chunk(png::chunk::IDAT, &data))
        .map_err(failed)?;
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

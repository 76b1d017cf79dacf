//! Fetches rendered pixels, in pieces that suit the reader.

use std::borrow::Cow;

use super::ask;
use crate::values::error::Result;
use crate::values::format::Attachment;
use crate::values::image::Image;
use crate::values::pixels::Pixels;
use crate::values::protocol::{Read, ReadSamples};
use crate::values::recording::Recording;

/// An answer is copied several times on its way. One of this size stays in the processor's cache meanwhile.
const BAND_PIXELS: usize = 1 << 16;
/// Asking for one pixel takes about as long as fetching this many more.
const PIXELS_A_REQUEST: usize = 1 << 15;

/// Gives `take` a few rows at a time, from the bottom up.
pub fn read_bands(recording: &Recording, attachment: Attachment, take: &mut dyn FnMut(Pixels)) -> Result<()> {
    let [_, _, width, height] = recording.format.rect();
    let rows = BAND_PIXELS.div_ceil(width as usize);
    for bottom in (0..height).step_by(rows) {
        let band = [0, bottom, width, (height - bottom).min(rows as i32)];
        take(ask(Read { recording: recording.clone(), attachment, rect: band })?);
    }
    Ok(())
}

pub fn read(recording: &Recording, attachment: Attachment) -> Result<Pixels> {
    let (mut whole, height) = (None::<Pixels>, recording.format.height);
    read_bands(recording, attachment, &mut |mut band| match &mut whole {
        Some(whole) => whole.data.bytes.extend_from_slice(&band.data.bytes),
        None => {
            let row_bytes = band.data.bytes.len() / band.size[1] as usize;
            band.data.bytes.reserve_exact(row_bytes * (height - band.size[1]) as usize);
            band.size[1] = height;
            whole = Some(band);
        }
    })?;
    Ok(whole.expect("a target has at least one row"))
}

/// Every attachment, with every sample.
pub fn read_all(recording: &Recording) -> Result<Vec<Pixels>> {
    if recording.format.antialias {
        return ask(ReadSamples { recording: recording.clone() });
    }
    recording.format.attachments().map(|attachment| read(recording, attachment)).collect()
}

pub fn read_pixel(recording: &Recording, attachment: Attachment, [x, y]: [i32; 2]) -> Result<Pixels> {
    ask(Read { recording: recording.clone(), attachment, rect: [x, y, 1, 1] })
}

pub fn pixels(image: &Image) -> Result<Pixels> {
    image.pixels(&mut read).map(Cow::into_owned)
}

/// Reads single pixels of one recording, so that a loop over them does not ask the renderer for each.
#[derive(Default)]
pub struct PixelReader {
    reads: usize,
    fetched: Vec<(Attachment, Pixels)>,
}

impl PixelReader {
    /// Gives `extract` some pixels and the index in them of the one at (x, y).
    pub fn read<T>(
        &mut self,
        recording: &Recording,
        attachment: Attachment,
        at @ [x, y]: [i32; 2],
        extract: fn(&Pixels, usize) -> T,
    ) -> Result<T> {
        let index = y as usize * recording.format.width as usize + x as usize;
        if let Some((_, pixels)) = self.fetched.iter().find(|(fetched, _)| *fetched == attachment) {
            return Ok(extract(pixels, index));
        }
        self.reads += 1;
        // The whole picture is fetched once single reads have cost as much as that would.
        if self.reads <= 2 + recording.format.area() / PIXELS_A_REQUEST {
            return Ok(extract(&read_pixel(recording, attachment, at)?, 0));
        }
        Ok(extract(&self.fetched.push_mut((attachment, read(recording, attachment)?)).1, index))
    }
}

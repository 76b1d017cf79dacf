//! Joins PNG frames of one size into an animated PNG or a GIF.

use std::borrow::Cow;

use serde_bytes::ByteBuf;

use super::decode::decode;
use super::png::{Bitmap, encode_as, failed};
use super::{palette, parallel};
use crate::values::error::Result;

/// Where our encoder puts things: the signature, IHDR, one IDAT, IEND.
const IHDR_SIZE: std::ops::Range<usize> = 16..24;
const IHDR_COLOR_TYPE: usize = 25;
const IDAT_START: usize = 41;
const AFTER_IDAT: usize = 16;

/// Browsers hold a frame for 100 ms if it asks for 10 ms or less. A GIF counts in hundredths of a second.
const FASTEST_APNG: f64 = 90.0;
const FASTEST_GIF: f64 = 50.0;

fn size_of(frame: &[u8]) -> [u32; 2] {
    let sides = frame[IHDR_SIZE].as_chunks().0;
    [sides[0], sides[1]].map(u32::from_be_bytes)
}

fn has_alpha(frame: &[u8]) -> bool {
    frame[IHDR_COLOR_TYPE] == png::ColorType::Rgba as u8
}

/// If some frames have an alpha channel, gives the opaque ones one too.
pub fn of_one_color_type(frames: &[ByteBuf]) -> Result<Cow<'_, [ByteBuf]>> {
    if frames.iter().all(|frame| has_alpha(frame) == has_alpha(&frames[0])) {
        return Ok(frames.into());
    }
    let with_alpha = |at: usize| {
        if has_alpha(&frames[at]) {
            return Ok(frames[at].clone());
        }
        let ([width, height], rgba) =
            (size_of(&frames[at]), decode(&frames[at], false)?.flipped().data.bytes);
        encode_as(&Bitmap { width, height, rgba }, true).map(ByteBuf::from)
    };
    parallel::map(frames.len(), with_alpha).into_iter().collect()
}

/// Every second, third or later frame, if that is needed to stay under `fastest`, and the rate that keeps the duration.
fn thinned(frames: &[ByteBuf], fps: f64, fastest: f64) -> (Vec<&ByteBuf>, f64) {
    let stride = (fps / fastest).ceil() as usize;
    let kept: Vec<_> = frames.iter().step_by(stride).take((frames.len() / stride).max(1)).collect();
    let rate = fps * kept.len() as f64 / frames.len() as f64;
    (kept, rate.min(fastest))
}

/// The frames must be of one colour type. Their compressed data is copied as it is.
pub fn apng(frames: &[ByteBuf], fps: f64) -> Result<Vec<u8>> {
    let (frames, fps) = thinned(frames, fps, FASTEST_APNG);
    let ([width, height], mut file) = (size_of(frames[0]), Vec::new());
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(if has_alpha(frames[0]) { png::ColorType::Rgba } else { png::ColorType::Rgb });
    let mut writer = encoder.write_header().map_err(failed)?;
    let count_and_loop_forever = [frames.len() as u32, 0].map(u32::to_be_bytes);
    writer.write_chunk(png::chunk::acTL, count_and_loop_forever.as_flattened()).map_err(failed)?;
    let mut sequence = 0_u32..;
    for (index, frame) in frames.iter().enumerate() {
        let mut control = Vec::from(sequence.next().unwrap_or(0).to_be_bytes());
        control.extend([width, height, 0, 0].map(u32::to_be_bytes).as_flattened());
        control.extend([100, (fps * 100.0).round() as u16].map(u16::to_be_bytes).as_flattened());
        control.extend([png::DisposeOp::None as u8, png::BlendOp::Source as u8]);
        writer.write_chunk(png::chunk::fcTL, &control).map_err(failed)?;
        let data = &frame[IDAT_START..frame.len() - AFTER_IDAT];
        match index {
            0 => writer.write_chunk(png::chunk::IDAT, data),
            _ => writer
                .write_chunk(png::chunk::fdAT, &[&sequence.next().unwrap_or(0).to_be_bytes(), data].concat()),
        }
        .map_err(failed)?;
    }
    drop(writer);
    Ok(file)
}

pub fn gif(frames: &[ByteBuf], fps: f64) -> Result<Vec<u8>> {
    let (frames, fps) = thinned(frames, fps, FASTEST_GIF);
    let [width, height] = size_of(frames[0]).map(|side| side as u16);
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[]).map_err(failed)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
    // The delays vary, to keep the total right.
    let hundredths = |frame: usize| (frame as f64 * 100.0 / fps).round() as u32;
    let encode = |index: usize| -> Result<_> {
        let mut frame = palette::frame(width, height, decode(frames[index], false)?.data.bytes);
        frame.delay = (hundredths(index + 1) - hundredths(index)) as u16;
        frame.dispose = gif::DisposalMethod::Background;
        frame.make_lzw_pre_encoded();
        Ok(frame)
    };
    for frame in parallel::map(frames.len(), encode) {
        encoder.write_lzw_pre_encoded_frame(&frame?).map_err(failed)?;
    }
    encoder.into_inner().map_err(failed)
}

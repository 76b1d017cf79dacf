//! Pictures over time.

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use serde_bytes::ByteBuf;

use super::frames::{self, BATCH, MAX_FRAMES, PROGRESS_INTERVAL, Remark, Tell, megabytes, tell_user};
use super::pictured::Pictured;
use crate::client;
use crate::display::{Bundle, file, shows_itself};
use crate::picture::Picture;
use crate::values::error::{OrPanic, Result, bail};
use crate::values::number::Number;
use crate::values::protocol::{Animate, AnimationFormat};

pub(crate) const EXTENSIONS: [&str; 5] = ["gif", "png", "apng", "mp4", "webm"];
pub(crate) const DEFAULT_FPS: f64 = 30.0;
const MAX_BYTES: f64 = (1_u32 << 30) as f64;

/// Frames that play in a loop. In a cell it shows as an animated PNG.
#[derive(Clone)]
pub struct Animation {
    frames: Arc<Vec<ByteBuf>>,
    fps: f64,
    size: [i32; 2],
}

/// Calls `draw` for each frame, in order, with the time in seconds at 30 frames a second.
///
/// ```
/// use shaderbook::prelude::*;
///
/// let gl = canvas(32, 32);
/// let fade = animate(15, |t| {
///     gl.clear_color(t, 0.0, 0.0, 1.0);
///     gl.clear(COLOR);
///     &gl
/// });
/// assert_eq!(fade.frame_count(), 15);
/// ```
#[track_caller]
pub fn animate<P: Pictured>(frames: impl Number, draw: impl FnMut(f32) -> P) -> Animation {
    animate_at(DEFAULT_FPS, frames, draw)
}

/// Like [`animate`], at another number of frames a second.
#[track_caller]
pub fn animate_at<P: Pictured>(
    fps: impl Number,
    frames: impl Number,
    mut draw: impl FnMut(f32) -> P,
) -> Animation {
    record(fps.get(), frames.get(), &mut |t| Ok(draw(t as f32).picture()), &tell_user).or_panic()
}

pub(crate) fn record(
    fps: f64,
    count: f64,
    draw: &mut dyn FnMut(f64) -> Result<Picture>,
    tell: Tell,
) -> Result<Animation> {
    if !(0.1..=240.0).contains(&fps) {
        bail!("an animation cannot have {fps} frames a second: give from 0.1 to 240");
    }
    if !(1.0..).contains(&count) {
        bail!("an animation cannot have {count} frames: give from 1 to {MAX_FRAMES}");
    }
    let first = draw(0.0)?;
    let size = [first.width(), first.height()];
    let mut frames = frames::encode(vec![first.image])?;
    let (mut batch, mut reported) = (Vec::new(), Instant::now());
    for index in 1..count as usize {
        if batch.is_empty() {
            let estimate =
                frames.iter().map(|frame| frame.len() as f64).sum::<f64>() / frames.len() as f64 * count;
            if count > MAX_FRAMES as f64 || estimate > MAX_BYTES {
                bail!(
                    "{count} frames of {}×{} would take about {}, and the limit is {MAX_FRAMES} frames and {}: use fewer or smaller ones",
                    size[0],
                    size[1],
                    megabytes(estimate),
                    megabytes(MAX_BYTES)
                );
            }
        }
        let picture = draw(index as f64 / fps)?;
        if [picture.width(), picture.height()] != size {
            bail!(
                "frame {index} is {}×{}, but frame 0 is {}×{}: give all frames one size",
                picture.width(),
                picture.height(),
                size[0],
                size[1]
            );
        }
        batch.push(picture.image);
        let is_overdue = reported.elapsed() > PROGRESS_INTERVAL;
        if batch.len() == BATCH || index + 1 == count as usize || is_overdue {
            frames.extend(frames::encode(std::mem::take(&mut batch))?);
        }
        if is_overdue {
            tell(Remark::Progress(&format!("frame {} of {}", frames.len(), count as usize)));
            reported = Instant::now();
        }
    }
    Ok(Animation { frames: Arc::new(frames), fps, size })
}

impl Animation {
    /// How many frames it has.
    pub fn frame_count(&self) -> usize {
        self.frames.len()
    }

    /// An animated PNG file's bytes. A viewer that cannot play it shows the first frame.
    ///
    /// Past 90 frames a second, frames are left out to keep the speed.
    #[track_caller]
    pub fn png(&self) -> Vec<u8> {
        self.encode(AnimationFormat::Apng).or_panic()
    }

    /// A GIF file's bytes. A frame with over 256 colours is dithered. Past 50 frames a second, frames are left out to keep the speed.
    #[track_caller]
    pub fn gif(&self) -> Vec<u8> {
        self.encode(AnimationFormat::Gif).or_panic()
    }

    /// Writes a `.gif`, an animated `.png` or `.apng`, or through ffmpeg an `.mp4` or a `.webm`.
    #[track_caller]
    pub fn save(&self, path: impl AsRef<Path>) {
        self.try_save(path).or_panic();
    }

    /// Like [`Animation::save`], with the error as a value.
    pub fn try_save(&self, path: impl AsRef<Path>) -> Result<()> {
        file::save(path.as_ref(), &EXTENSIONS, &mut |extension| self.file(extension))
    }

    /// The contents of a file with one of the [`EXTENSIONS`].
    pub(crate) fn file(&self, extension: &str) -> Result<Vec<u8>> {
        self.encode(match extension {
            "gif" => AnimationFormat::Gif,
            "mp4" => AnimationFormat::Mp4,
            "webm" => AnimationFormat::Webm,
            _ => AnimationFormat::Apng,
        })
    }

    fn encode(&self, format: AnimationFormat) -> Result<Vec<u8>> {
        client::ask_bytes(Animate { frames: self.frames.to_vec(), fps: self.fps, format })
    }

    fn bundle(&self) -> Result<Bundle> {
        frames::check_inline(
            self.frames.iter().map(|frame| frame.len()).sum(),
            "use fewer or smaller frames, or `save` it to a file",
        )?;
        Ok(Bundle {
            text: self.to_string(),
            png: Some(self.encode(AnimationFormat::Apng)?),
            ..Bundle::default()
        })
    }
}

impl fmt::Display for Animation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "animation {}×{}, {} frames at {} a second",
            self.size[0],
            self.size[1],
            self.frames.len(),
            self.fps
        )
    }
}

impl fmt::Debug for Animation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

shows_itself!(Animation);

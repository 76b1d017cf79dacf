//! Saves a shader as a still, a run of frames or a page.

use std::path::Path;

use super::{Playback, Purpose};
use crate::client;
use crate::display::file;
use crate::explain::notes;
use crate::figures::animation::{self, DEFAULT_FPS};
use crate::figures::frames::{Remark, Tell};
use crate::picture::Picture;
use crate::renderer::require_ffmpeg;
use crate::values::error::{Result, bail, counted};
use crate::values::lints::Lints;

const DEFAULT_SECONDS: f64 = 3.0;

/// How much to save, from the still on. With any of these a `.png` is animated.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Run {
    pub frames: Option<f64>,
    pub seconds: Option<f64>,
    pub fps: Option<f64>,
}

impl Playback {
    pub fn png(&mut self, tell: Tell) -> Result<Vec<u8>> {
        client::png(self.still_at(self.time, tell)?.picture())
    }

    fn animation(&mut self, extension: &str, run: Run, tell: Tell) -> Result<(Vec<u8>, usize)> {
        let (start, fps) = (self.time, run.fps.unwrap_or(DEFAULT_FPS));
        let frames = run.frames.unwrap_or((run.seconds.unwrap_or(DEFAULT_SECONDS) * fps).round());
        if matches!(extension, "mp4" | "webm") {
            require_ffmpeg()?;
        }
        if fps > 0.0 && frames >= 1.0 {
            self.check_time(start + (frames - 1.0) / fps)?;
        }
        let mut draw = |time| {
            let frame = self.recording_at(start + time, Purpose::Animation, tell)?;
            Ok(Picture::new(String::new(), frame.picture()))
        };
        let animation = animation::record(fps, frames, &mut draw, tell)?;
        Ok((animation.file(extension)?, animation.frame_count()))
    }

    /// Writes the kind of file that the extension names, and says what it wrote. `tell` takes notes and progress.
    pub fn save(&mut self, path: &Path, run: Run, tell: Tell) -> Result<String> {
        let (mut what, is_still) = (String::new(), run == Run::default());
        file::save(
            path,
            &[&animation::EXTENSIONS[..], &["html"]].concat(),
            &mut |extension| match extension {
                "html" if is_still => self.live(tell)?.page(),
                "html" => bail!("a page plays without end, so it takes no frames, seconds or fps"),
                "png" if is_still => {
                    let (png, notes) = notes::render(&self.still_at(self.time, tell)?, Lints::default())?;
                    notes.iter().for_each(|note| tell(Remark::Note(&format!("Note: {note}"))));
                    Ok(png)
                }
                _ => self.animation(extension, run, tell).map(|(file, frames)| {
                    what = format!(" with {}", counted(frames, "frame"));
                    file
                }),
            },
        )?;
        Ok(format!("Saved {}{what}.", path.display()))
    }
}

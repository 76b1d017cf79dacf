//! Runs `%` lines, which act on the last picture that was shown or on a named one.

use std::path::Path;

use super::drawings::Drawing;
use super::header::is_cell_name;
use super::line::Line;
use super::notebook::GlslCells;
use super::questions;
use crate::display::{Bundle, file};
use crate::figures::frames::Tell;
use crate::figures::reference::{self, TOLERANCE};
use crate::playback::Playback;
use crate::playback::export::Run;
use crate::values::error::{Error, Result};
use crate::values::image::Image;
use crate::values::recording::Recording;

/// What only the Rust cells' process has.
pub enum Wanted {
    Variable(String),
    LastCanvas,
}

fn is_question(line: &Line) -> bool {
    !matches!(line.magic.name, "save" | "check")
}

fn nothing_shown(line: &Line) -> Error {
    line.fault("no picture has been shown yet", "run a cell that shows one first")
}

fn no_moments(line: &Line) -> Error {
    let help = "name a `%%shader` cell, or use `animate` in Rust";
    line.fault("this picture is not a `%%shader` cell's, so it has no other moments", help)
}

impl GlslCells {
    fn lines(&self, code: &str) -> Result<Vec<Line>> {
        Line::all(code, &|name| self.named.contains_key(name))
    }

    /// What must be handed over before these lines can run.
    pub fn wanted_by_lines(&self, code: &str) -> Result<Vec<Wanted>> {
        let wanted = |line: Line| match line.name {
            Some(name) => (!is_cell_name(&name) && !self.variables.contains_key(&name))
                .then_some(Wanted::Variable(name)),
            None => {
                matches!(self.drawings.last_drawing(), Some(Drawing::InRust)).then_some(Wanted::LastCanvas)
            }
        };
        Ok(self.lines(code)?.into_iter().filter(is_question).filter_map(wanted).collect())
    }

    /// The text that a `%probe` would be about, if the kernel has it.
    pub fn last_fragment_shader(&self) -> Option<String> {
        let draw = match self.drawings.last_drawing()? {
            Drawing::Shader(playback) => playback.shown_draw(),
            Drawing::Scene(recording) => recording.draws().last()?.2,
            Drawing::InRust => return None,
        };
        Some(draw.program.fragment.text.clone())
    }

    /// At the line's time.
    fn playback_for(&mut self, line: &Line) -> Result<Playback> {
        let mut playback = match &line.name {
            Some(name) => self.playback_of(name)?,
            None => self.last.clone().ok_or_else(|| nothing_shown(line))?,
        };
        playback.time = line.time.unwrap_or(playback.time);
        Ok(playback)
    }

    fn recording_for(&mut self, line: &Line, tell: Tell) -> Result<Recording> {
        let drawn =
            match (&line.name, self.drawings.last_drawing()) {
                (Some(name), _) if !is_cell_name(name) => {
                    match self.variables.get(name).map(|sampled| &*sampled.image) {
                        Some(Image::Rendered(recording, _)) => recording,
                        Some(_) => {
                            return Err(line
                                .fault(&format!("no draw made `{name}`"), "name a canvas or a framebuffer"));
                        }
                        None => {
                            return Err(line
                                .misuse(&format!("there is no `%%shader` cell or Rust variable `{name}`")));
                        }
                    }
                }
                (None, Some(Drawing::Scene(recording))) => recording,
                (None, Some(Drawing::Shader(playback))) => {
                    return playback.clone().inspectable_at(line.time.unwrap_or(playback.time), tell);
                }
                _ => {
                    return self
                        .playback_for(line)
                        .and_then(|mut playback| playback.inspectable_at(playback.time, tell));
                }
            };
        if line.time.is_some() { Err(no_moments(line)) } else { Ok(drawn.clone()) }
    }

    fn save_or_check(&mut self, line: &Line, tell: Tell, show: &dyn Fn(Bundle)) -> Result<String> {
        let ([path], is_save) = (&line.words[..], line.magic.name == "save") else {
            return Err(line.misuse(&format!(
                "`%{}` takes one file, in quotes if its name has spaces",
                line.magic.name
            )));
        };
        let (path, run) = (
            Path::new(path),
            Run { frames: line.number("frames"), seconds: line.number("seconds"), fps: line.number("fps") },
        );
        let png = match self.last_png.clone().filter(|_| line.name.is_none()) {
            None if is_save => return self.playback_for(line)?.save(path, run, tell),
            None => self.playback_for(line)?.png(tell)?,
            Some(_) if line.time.is_some() || run != Run::default() => return Err(no_moments(line)),
            Some(png) if is_save => {
                return file::save(path, &["png"], &mut |_| Ok(png.clone()))
                    .map(|()| format!("Saved {}.", path.display()));
            }
            Some(png) => png,
        };
        let tolerance = [line.number("levels").unwrap_or(TOLERANCE), line.number("pixels").unwrap_or(0.0)];
        reference::compare(png, path, tolerance, Some(show))
    }

    /// `tell` takes notes and progress, and `show` the outputs before the last.
    pub fn run_lines(&mut self, code: &str, tell: Tell, show: &dyn Fn(Bundle)) -> Result<Bundle> {
        let mut last = None;
        for line in self.lines(code)? {
            last.take().map(show);
            let output = match is_question(&line) {
                true => questions::answer(&line, &self.recording_for(&line, tell)?)?,
                false => Bundle { text: self.save_or_check(&line, tell, show)?, ..Bundle::default() },
            };
            self.last_png = output.png.clone().or(self.last_png.take());
            last = Some(output);
        }
        Ok(last.unwrap_or_default())
    }
}

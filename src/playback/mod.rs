//! Plays the passes of a `%%shader` cell by Shadertoy's rules, as a still or as a live view.

mod buffer;
pub mod drawing;
#[cfg(feature = "renderer")]
pub mod export;
#[cfg(unix)]
mod named;
pub mod pass;

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use self::buffer::Buffer;
use self::pass::{FRAMES_A_SECOND, ShaderPass, frame_at};
use crate::client;
use crate::figures::frames::{PROGRESS_INTERVAL, Remark, Tell};
use crate::figures::live::Live;
use crate::values::draw::Draw;
use crate::values::error::{Result, bail};
use crate::values::limits::{MAX_SIMULATED_FRAMES, RECORDED_NESTING};
use crate::values::lints::Lints;
use crate::values::protocol::Render;
use crate::values::recording::Recording;
use crate::values::shared::Id;
use crate::values::view::{Control, ControlKind, View};

/// A snapshot costs as much as several frames, and saves drawing the earlier ones again if the renderer is lost.
const BATCHES_A_SNAPSHOT: u32 = 8;

/// What a frame is drawn for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Still,
    /// The user's own shader is the last draw.
    Inspection,
    /// It gets no notes, and so is quicker.
    Animation,
}

/// The buffers as they stood before some frame.
#[derive(Clone, Serialize, Deserialize)]
struct Checkpoint {
    frame: u32,
    /// Of the passes that are carried from frame to frame, by their positions.
    buffers: Vec<(usize, Buffer)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Playback {
    /// In the order in which they run.
    passes: Vec<ShaderPass>,
    /// The pass whose picture it gives.
    shown: usize,
    controls: Vec<Control>,
    /// Of the still, in seconds.
    pub time: f64,
    checkpoint: Option<Checkpoint>,
}

impl Playback {
    pub fn new(passes: Vec<ShaderPass>, shown: usize, controls: Vec<Control>, time: f64) -> Playback {
        Playback { passes, shown, controls, time, checkpoint: None }
    }

    /// Whether a frame depends on what this pass drew in an earlier one.
    fn is_carried(&self, at: usize) -> bool {
        self.passes[at].kept_frames > 0 || self.passes[..=at].iter().any(|pass| pass.reads_pass(at))
    }

    fn carried(&self) -> impl Iterator<Item = usize> {
        (0..self.passes.len()).filter(|at| self.is_carried(*at))
    }

    pub fn shown_draw(&self) -> &Draw {
        &self.passes[self.shown].draw
    }

    pub fn is_simulation(&self) -> bool {
        self.carried().next().is_some()
    }

    fn is_buffered(&self, at: usize) -> bool {
        let pass = &self.passes[at];
        pass.is_cube || pass.kept_frames > 0 || self.passes.iter().any(|reader| reader.reads_pass(at))
    }

    /// The passes that a later frame depends on, each at its position.
    fn simulated(&self) -> BTreeMap<usize, &ShaderPass> {
        let (mut found, mut wanted) = (BTreeMap::new(), Vec::from_iter(self.carried()));
        while let Some(at) = wanted.pop() {
            if found.insert(at, &self.passes[at]).is_none() {
                wanted.extend(self.passes[at].reads.iter().map(|read| read.pass));
            }
        }
        found
    }

    /// Goes on from the furthest of these that ran the same simulation, whatever else it drew.
    pub fn resume<'a>(&mut self, earlier: impl Iterator<Item = &'a Playback>) {
        let key = |playback: &Playback| Id::of(&(playback.simulated(), Vec::from_iter(playback.carried())));
        let own = key(self);
        let same = earlier.filter(|earlier| key(earlier) == own);
        let checkpoints = same.filter_map(|earlier| earlier.checkpoint.as_ref());
        let usable = checkpoints.filter(|checkpoint| f64::from(checkpoint.frame) <= frame_at(self.time));
        self.checkpoint = usable.max_by_key(|checkpoint| checkpoint.frame).cloned();
    }

    fn blank_buffers(&self) -> Vec<Buffer> {
        self.passes.iter().enumerate().map(|(at, pass)| pass.blank_buffer(at)).collect()
    }

    fn draw(&self, buffers: &mut [Buffer], passes: Range<usize>, time: f64) -> Result<()> {
        for at in passes.filter(|at| self.is_buffered(*at)) {
            let faces = self.passes[at].faces(buffers, at, time)?;
            buffers[at].swap_in(faces);
        }
        Ok(())
    }

    /// Draws a whole frame. A buffered pass is shown by a copy, which spares the driver a compile, unless it is inspected.
    fn frame(&self, buffers: &mut [Buffer], time: f64, purpose: Purpose) -> Result<Recording> {
        let (at, pass) = (self.shown, &self.passes[self.shown]);
        self.draw(buffers, 0..at, time)?;
        let is_direct = !self.is_buffered(at) || (purpose == Purpose::Inspection && !pass.is_cube);
        let direct =
            is_direct.then(|| pass.picture(buffers, at, time, purpose == Purpose::Animation)).transpose()?;
        self.draw(buffers, at..self.passes.len(), time)?;
        direct.map_or_else(|| pass.display(&buffers[at]), Ok)
    }

    fn buffers_before(&mut self, frame: u32, tell: Tell) -> Result<Vec<Buffer>> {
        let (mut buffers, mut first) = (self.blank_buffers(), 0);
        if let Some(checkpoint) = self.checkpoint.take().filter(|checkpoint| checkpoint.frame <= frame) {
            first = checkpoint.frame;
            checkpoint.buffers.into_iter().for_each(|(at, buffer)| buffers[at] = buffer);
        }
        let (carried, mut reported) = (Vec::from_iter(self.carried()), Instant::now());
        let batch = (RECORDED_NESTING / self.simulated().len() as u32).max(1);
        for number in first..frame {
            self.draw(&mut buffers, 0..self.passes.len(), f64::from(number) / FRAMES_A_SECOND)?;
            let done = number + 1;
            if done.is_multiple_of(batch) {
                let recordings = carried.iter().flat_map(|at| buffers[*at].recordings()).cloned().collect();
                client::ask(Render { recordings })?;
                // A snapshot after the last batch keeps a still's recording short, and the same however it was reached.
                if done + batch > frame || done.is_multiple_of(batch * BATCHES_A_SNAPSHOT) {
                    carried.iter().try_for_each(|at| buffers[*at].freeze())?;
                }
            }
            if reported.elapsed() > PROGRESS_INTERVAL {
                tell(Remark::Progress(&format!("frame {number} of {frame}")));
                reported = Instant::now();
            }
        }
        self.checkpoint = Some(Checkpoint {
            frame,
            buffers: carried.iter().map(|at| (*at, buffers[*at].clone())).collect(),
        });
        Ok(buffers)
    }

    /// Refuses a moment that cannot be reached.
    pub fn check_time(&self, time: f64) -> Result<()> {
        if !(0.0..f64::INFINITY).contains(&time) {
            bail!("a shader has no picture at {time} seconds: give a time that is 0 or more");
        }
        if self.is_simulation() && frame_at(time) > MAX_SIMULATED_FRAMES.into() {
            bail!(
                "this simulation would run {} frames, and the limit is {MAX_SIMULATED_FRAMES}: give an earlier time",
                frame_at(time)
            );
        }
        Ok(())
    }

    fn recording_at(&mut self, time: f64, purpose: Purpose, tell: Tell) -> Result<Recording> {
        self.check_time(time)?;
        if !self.is_simulation() {
            return self.frame(&mut self.blank_buffers(), time, purpose);
        }
        let mut buffers = self.buffers_before(frame_at(time) as u32, tell)?;
        self.frame(&mut buffers, frame_at(time) / FRAMES_A_SECOND, purpose)
    }

    pub fn still_at(&mut self, time: f64, tell: Tell) -> Result<Recording> {
        self.recording_at(time, Purpose::Still, tell)
    }

    /// The still, for the tools that look inside it.
    pub fn inspectable_at(&mut self, time: f64, tell: Tell) -> Result<Recording> {
        self.recording_at(time, Purpose::Inspection, tell)
    }

    /// In the page, a simulation starts from its first frame.
    pub fn live(&mut self, tell: Tell) -> Result<Live> {
        let still = self.is_simulation().then(|| self.still_at(self.time, tell)).transpose()?;
        let (start, before) = (if still.is_some() { 0.0 } else { self.time }, self.blank_buffers());
        let mut after = before.clone();
        let mut view = View::of(self.frame(&mut after, start, Purpose::Still)?, Lints::default());
        view.feedback = self.carried().flat_map(|at| before[at].feedback(&after[at])).collect();
        view.controls = self.controls.clone();
        for Control { kind, start: values, .. } in &mut view.controls {
            match (kind, values.last_mut()) {
                (ControlKind::Time, Some(seconds)) => *seconds = start,
                (ControlKind::Frame, Some(frame)) => *frame = frame_at(start),
                _ => {}
            }
        }
        Ok(Live { view, still })
    }
}

#[cfg(all(test, feature = "renderer"))]
mod tests {
    use super::drawing::{CORNER, Conversion, covering};
    use super::pass::BufferRead;
    use super::*;
    use crate::values::constants::NEAREST;
    use crate::values::image::Sampler;
    use crate::values::shader_text::{ShaderText, Stage};

    /// Adds `amount` to what the first pass holds.
    fn adding(amount: u8) -> ShaderPass {
        let vertex = format!("attribute vec4 {CORNER}; void main() {{ gl_Position = {CORNER}; }}");
        let fragment = format!(
            "uniform sampler2D first; void main() {{ gl_FragColor = texture2D(first, vec2(0)) + {amount}.0; }}"
        );
        let stages = [(Stage::Vertex, vertex), (Stage::Fragment, fragment)];
        let [vertex, fragment] = stages.map(|(stage, text)| ShaderText::new(stage, &text));
        let (sampler, conversion) = (Sampler::new(NEAREST), Conversion::default());
        ShaderPass {
            draw: covering(client::link_program(vertex, fragment, 60.0).unwrap(), [1, 1]).unwrap(),
            size: [1, 1],
            is_cube: false,
            is_opaque: false,
            kept_frames: 0,
            clocks: Vec::new(),
            reads: vec![BufferRead { uniform: "first".into(), pass: 0, sampler, conversion }],
        }
    }

    #[test]
    fn a_picture_goes_on_from_the_same_simulation_unless_that_is_past_its_frame() {
        let playback = |amounts: [u8; 2], frame: f64| {
            Playback::new(amounts.map(adding).into(), 1, Vec::new(), frame / FRAMES_A_SECOND)
        };
        let mut earlier = playback([1, 1], 5.0);
        earlier.still_at(earlier.time, &|_| {}).unwrap();
        for (amounts, frame, first) in [([1, 2], 9.0, Some(5)), ([1, 2], 4.0, None), ([2, 1], 9.0, None)] {
            let mut later = playback(amounts, frame);
            later.resume([&earlier].into_iter());
            assert_eq!(later.checkpoint.map(|checkpoint| checkpoint.frame), first, "{amounts:?} at {frame}");
        }
    }
}

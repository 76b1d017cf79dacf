//! The changing contents of a canvas or a framebuffer, kept as a bounded recording.

use std::mem;
use std::sync::{Arc, Mutex};

use crate::client::{self, PixelReader};
use crate::lock::lock;
use crate::values::constants::{COLOR, Compare};
use crate::values::draw::{Draw, Uniform};
use crate::values::error::Result;
use crate::values::format::{Attachment, TargetFormat};
use crate::values::image::Image;
use crate::values::limits::{RECORDED_BYTES, RECORDED_NESTING, RECORDED_STEPS};
use crate::values::lints::Lints;
use crate::values::pixels::Pixels;
use crate::values::recording::Recording;
use crate::values::shared::{IdSet, Shared};
use crate::values::step::Step;

#[derive(Clone)]
pub struct Target(Arc<Mutex<Contents>>);

struct Contents {
    recording: Recording,
    held: Held,
    /// Draws that nobody has read or sampled yet.
    unseen_draws: usize,
    lints: Lints,
    /// Whether a draw has sampled it since it last changed.
    is_sampled: bool,
    /// Of the recording as it stands.
    reader: PixelReader,
}

/// What the recording keeps alive.
#[derive(Default)]
struct Held {
    ids: IdSet,
    bytes: usize,
    renderings: u32,
    /// An estimate of the memory behind the framebuffers that it has sampled. It is reset whenever this target is sampled,
    /// since the frames of a feedback loop share their memory. `renderings` then bounds it.
    rendered_bytes: usize,
}

impl Held {
    fn add(&mut self, draw: &Draw) {
        for uniform in draw.uniforms.values() {
            self.bytes += size_of::<Uniform>();
            if let Uniform::Numbers(_, values) = uniform {
                self.bytes += size_of_val(&**values);
            }
        }
        for buffer in draw.buffers().filter(|buffer| self.ids.insert(buffer.id())) {
            self.bytes += buffer.bytes.len();
        }
        for image in draw.held_images().filter(|image| self.ids.insert(image.id())) {
            if let Image::Pixels(pixels) = &**image {
                self.bytes += pixels.data.bytes.len();
            }
            for source in image.recordings() {
                self.rendered_bytes += source.format.bytes();
                self.renderings += 1;
            }
        }
    }
}

impl Contents {
    fn replace(&mut self, recording: Recording) {
        self.recording = recording;
        (self.is_sampled, self.reader) = Default::default();
    }

    fn is_full(&self) -> bool {
        self.recording.step_count() >= RECORDED_STEPS
            || self.held.bytes + self.held.rendered_bytes > RECORDED_BYTES
    }

    /// Whether another framebuffer of its feedback loop has just become a snapshot, while this one still has a long history.
    /// It must then become one too. Otherwise sampling it makes the loop deep again, and every frame takes a snapshot.
    fn lags_its_feedback_loop(&self, draw: &Draw) -> bool {
        let is_shallow =
            |source: &Recording| source.nesting() + RECORDED_NESTING / 2 <= self.recording.nesting();
        self.is_sampled
            && draw.held_recordings().all(is_shallow)
            && draw.held_recordings().any(Recording::depends_on_snapshot)
    }

    /// A draw that the renderer had to give up on leaves the recording, so that the rest stays usable.
    fn with_recording<T>(&mut self, read: impl FnOnce(&Recording) -> Result<T>) -> Result<T> {
        self.unseen_draws = 0;
        read(&self.recording).inspect_err(|error| {
            if let Some(culprit) = error.culprit {
                self.replace(self.recording.without(culprit));
            }
        })
    }

    fn freeze(&mut self) -> Result<()> {
        let frozen = self.with_recording(|recording| Ok(recording.frozen(client::read_all(recording)?)))?;
        self.replace(frozen);
        self.held = Held::default();
        Ok(())
    }
}

impl Target {
    pub fn new(recording: Recording) -> Target {
        Target(Arc::new(Mutex::new(Contents {
            recording,
            held: Held::default(),
            unseen_draws: 0,
            lints: Lints::default(),
            is_sampled: false,
            reader: PixelReader::default(),
        })))
    }

    pub fn is(&self, other: &Target) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn format(&self) -> TargetFormat {
        lock(&self.0).recording.format.clone()
    }

    pub fn lints(&self) -> Lints {
        lock(&self.0).lints
    }

    pub fn note_idle_depth_func(&self, func: Option<Compare>) {
        lock(&self.0).lints.idle_depth_func = func;
    }

    pub fn record(&self, step: Step) -> Result<()> {
        let contents = &mut *lock(&self.0);
        let wiped = if let Step::Clear(clear) = &step {
            Some(clear.wiped_planes(&contents.recording.format))
        } else {
            None
        };
        let is_hidden = wiped.is_some_and(|wiped| contents.recording.is_hidden_by(wiped));
        if (contents.is_full() && !is_hidden)
            || step.as_draw().is_some_and(|draw| contents.lags_its_feedback_loop(draw))
        {
            contents.freeze()?;
        }
        if let Step::Draw(draw) = &step {
            contents.held.add(draw);
            (contents.unseen_draws, contents.lints.erased_draws) = (contents.unseen_draws + 1, 0);
        } else if wiped.is_some_and(|wiped| wiped.contains(COLOR)) {
            contents.lints.erased_draws += mem::take(&mut contents.unseen_draws);
        }
        if contents.recording.record(step) {
            contents.held = Held::default();
        }
        (contents.is_sampled, contents.reader) = Default::default();
        Ok(())
    }

    pub fn with_recording<T>(&self, read: impl FnOnce(&Recording) -> Result<T>) -> Result<T> {
        lock(&self.0).with_recording(read)
    }

    /// The present contents, for a draw to sample. A recording that is nested too deeply becomes a snapshot here.
    pub fn image(&self, attachment: Attachment) -> Result<Shared<Image>> {
        let mut contents = lock(&self.0);
        if contents.recording.nesting().max(contents.held.renderings) >= RECORDED_NESTING {
            contents.freeze()?;
        }
        (contents.is_sampled, contents.held.rendered_bytes) = (true, 0);
        contents.with_recording(|recording| Ok(Image::Rendered(recording.clone(), attachment).share()))
    }

    /// Gives `read` some pixels and the index in them of the one at (x, y).
    pub fn read_pixel<T>(
        &self,
        attachment: Attachment,
        x: f64,
        y: f64,
        read: fn(&Pixels, usize) -> T,
    ) -> Result<T> {
        let mut contents = lock(&self.0);
        let at = contents.recording.format.pixel_at(x, y)?;
        let mut reader = mem::take(&mut contents.reader);
        let value = contents.with_recording(|recording| reader.read(recording, attachment, at, read))?;
        contents.reader = reader;
        Ok(value)
    }
}

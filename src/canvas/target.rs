//! The changing contents of a canvas or a framebuffer, kept as a bounded recording.

use std::mem;
use std::sync::{Arc, Mutex};

use crate::client::{self, PixelReader};
use crate::lock::lock;
use crate::values::constants::{COLOR, Compare, DEPTH, Planes, STENCIL};
use crate::values::draw::{Draw, Uniform};
use crate::values::error::Result;
use crate::values::format::{Attachment, TargetFormat};
use crate::values::image::Image;
use crate::values::limits::{RECORDED_BYTES, RECORDED_NESTING, RECORDED_STEPS};
use crate::values::lints::Lints;
use crate::values::pixels::Pixels;
use crate::values::recording::Recording;
use crate::values::shared::{Id, IdSet};
use crate::values::step::{Blit, Step};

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
    /// With the id of the recording whose depth it has last taken or given.
    shared_depth: Option<(Arc<Mutex<SharedDepth>>, Option<Id>)>,
}

/// A depth and stencil buffer of several targets. Each has a copy, which it brings up to date when it needs to.
struct SharedDepth {
    /// The last to write it.
    holder: Recording,
    /// Those that any of them has ever written.
    planes: Planes,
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
    fn add(&mut self, step: &Step) {
        let draw = step.as_draw();
        for uniform in draw.iter().flat_map(|draw| draw.uniforms.values()) {
            self.bytes += size_of::<Uniform>();
            if let Uniform::Numbers(_, values) = uniform {
                self.bytes += size_of_val(&**values);
            }
        }
        for buffer in draw.into_iter().flat_map(Draw::buffers).filter(|buffer| self.ids.insert(buffer.id())) {
            self.bytes += buffer.bytes.len();
        }
        let images =
            draw.into_iter().flat_map(Draw::held_images).chain(step.as_blit().map(|blit| &blit.source));
        for image in images.filter(|image| self.ids.insert(image.id())) {
            if let Image::Pixels(pixels) = image.levels()[0] {
                self.bytes += pixels.data.bytes.len();
            }
            self.rendered_bytes +=
                image.recordings().iter().map(|source| source.format.bytes()).sum::<usize>();
            self.renderings += u32::from(image.rendered().is_some());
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

    fn record(&mut self, step: Step) -> Result<()> {
        let wiped = step.wiped_planes(&self.recording.format);
        if (self.is_full() && !self.recording.is_hidden_by(wiped))
            || step.as_draw().is_some_and(|draw| self.lags_its_feedback_loop(draw))
        {
            self.freeze()?;
        }
        if self.recording.is_hidden_by(wiped) {
            self.held = Held::default();
        }
        self.held.add(&step);
        match step {
            Step::Draw(_) => (self.unseen_draws, self.lints.erased_draws) = (self.unseen_draws + 1, 0),
            Step::Clear(_) if wiped.contains(COLOR) => {
                self.lints.erased_draws += mem::take(&mut self.unseen_draws)
            }
            Step::Blit(_) if wiped.contains(COLOR) => (self.unseen_draws, self.lints.erased_draws) = (0, 0),
            _ => {}
        }
        self.recording.record(step);
        (self.is_sampled, self.reader) = Default::default();
        Ok(())
    }

    fn take_shared_depth(&mut self) -> Result<()> {
        let Some((shared, taken)) = &mut self.shared_depth else { return Ok(()) };
        let blit = {
            let SharedDepth { holder, planes } = &*lock(shared);
            let is_stale = taken.replace(holder.id()) != Some(holder.id()) && *planes != Planes(0);
            is_stale.then(|| Blit::implied(holder, Attachment::DepthStencil, *planes))
        };
        blit.map_or(Ok(()), |blit| self.record(Step::Blit(blit)))
    }

    fn give_shared_depth(&mut self, written: Planes) -> Result<()> {
        let Some((shared, _)) = self.shared_depth.clone().filter(|_| written.overlaps(DEPTH | STENCIL))
        else {
            return Ok(());
        };
        if self.recording.nesting() >= RECORDED_NESTING {
            self.freeze()?;
        }
        lock(&shared).add_planes(written);
        lock(&shared).holder = self.recording.clone();
        self.shared_depth = Some((shared, Some(self.recording.id())));
        Ok(())
    }
}

impl SharedDepth {
    fn add_planes(&mut self, written: Planes) {
        self.planes = self.planes | (written & (DEPTH | STENCIL));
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
            shared_depth: None,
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
        let (mut contents, written) = (lock(&self.0), step.written_planes());
        contents.take_shared_depth()?;
        contents.record(step)?;
        contents.give_shared_depth(written)
    }

    pub fn with_recording<T>(&self, read: impl FnOnce(&Recording) -> Result<T>) -> Result<T> {
        let mut contents = lock(&self.0);
        contents.take_shared_depth()?;
        contents.with_recording(read)
    }

    /// The present contents, for a step to read. A recording that is nested too deeply becomes a snapshot here.
    pub fn source(&self, reads_depth: bool) -> Result<Recording> {
        let mut contents = lock(&self.0);
        if reads_depth {
            contents.take_shared_depth()?;
        }
        if contents.recording.nesting().max(contents.held.renderings) >= RECORDED_NESTING {
            contents.freeze()?;
        }
        (contents.is_sampled, contents.held.rendered_bytes) = (true, 0);
        contents.with_recording(|recording| Ok(recording.clone()))
    }

    pub fn is_new(&self) -> bool {
        let contents = lock(&self.0);
        contents.recording.written_planes() == Planes(0) && contents.shared_depth.is_none()
    }

    /// From now on it has the depth and stencil buffer of `owner`.
    pub fn share_depth(&self, owner: &Target) {
        let shared = {
            let Contents { recording, shared_depth, .. } = &mut *lock(&owner.0);
            let planes = recording.written_planes() & (DEPTH | STENCIL);
            let new = || {
                (
                    Arc::new(Mutex::new(SharedDepth { holder: recording.clone(), planes })),
                    Some(recording.id()),
                )
            };
            shared_depth.get_or_insert_with(new).0.clone()
        };
        let mut contents = lock(&self.0);
        lock(&shared).add_planes(contents.recording.written_planes());
        contents.shared_depth = Some((shared, None));
    }

    pub fn has_depth_of(&self, other: &Target) -> bool {
        let shared =
            |target: &Target| lock(&target.0).shared_depth.as_ref().map(|(shared, _)| Arc::as_ptr(shared));
        self.is(other) || shared(self).is_some_and(|own| Some(own) == shared(other))
    }

    /// Keeps its contents, but as a copy of a recording that samples nothing, which it returns. `number` tells that from others.
    pub fn restart(&self, number: usize) -> Result<Recording> {
        let contents = &mut *lock(&self.0);
        if contents.recording.nesting() > 0 {
            contents.freeze()?;
        }
        let start = contents.recording.clone().followed_by(Step::marker(number));
        let copies = start.format.attachments().map(|attachment| {
            let planes = if attachment == Attachment::DepthStencil { DEPTH | STENCIL } else { COLOR };
            Step::Blit(Blit::implied(&start, attachment, planes))
        });
        contents.replace(copies.fold(Recording::new(start.format.clone()), Recording::followed_by));
        contents.held = Held::default();
        Ok(start)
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
        contents.take_shared_depth()?;
        let at = contents.recording.format.pixel_at(x, y)?;
        let mut reader = mem::take(&mut contents.reader);
        let value = contents.with_recording(|recording| reader.read(recording, attachment, at, read))?;
        contents.reader = reader;
        Ok(value)
    }
}

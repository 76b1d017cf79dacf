//! The clears, draws and blits that the contents of a canvas or a framebuffer depend on.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::chain::Chain;
use super::constants::{COLOR, DEPTH, Planes, STENCIL};
use super::draw::Draw;
use super::error::{Result, bail};
use super::format::{Attachment, TargetFormat};
use super::image::Image;
use super::pixels::Pixels;
use super::shared::{Id, Shared};
use super::step::Step;

/// The contents of every attachment, standing in for the steps that made them.
#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    /// Those of an antialiased target have a layer for each sample.
    pub attachments: Vec<Pixels>,
    /// The id of the recording that it was taken of, whose result the renderer may still have.
    pub taken_of: Option<Id>,
    /// How many draws it replaces.
    pub draws: usize,
    /// The GLSL cells that those drew with.
    pub shader_names: BTreeSet<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Recording {
    pub format: TargetFormat,
    pub snapshot: Option<Shared<Snapshot>>,
    /// The id before the first step.
    start: Id,
    steps: Chain,
    /// The planes that the snapshot, the draws and the blits may have written.
    drawn: Planes,
    /// An upper bound on the length of a chain of recordings, each sampled by the next, that ends in this one.
    nesting: u32,
    /// Whether any of its steps may sample a recording that depends on a snapshot.
    samples_snapshot: bool,
}

impl Recording {
    pub fn new(format: TargetFormat) -> Recording {
        Recording {
            start: Id::of(&format),
            format,
            snapshot: None,
            steps: Chain::default(),
            drawn: Planes(0),
            nesting: 0,
            samples_snapshot: false,
        }
    }

    fn of_snapshot(format: TargetFormat, snapshot: Snapshot) -> Recording {
        let ids = snapshot.attachments.iter().map(Pixels::id);
        let (id, blank) =
            (ids.fold(Id::of(&(snapshot.draws, &snapshot.shader_names)), Id::then), Recording::new(format));
        Recording { snapshot: Some(Shared::with_id(id, snapshot)), start: blank.start.then(id), ..blank }
    }

    /// A recording that starts with these contents.
    pub fn holding(format: TargetFormat, attachments: Vec<Pixels>) -> Recording {
        Recording::of_snapshot(
            format,
            Snapshot { attachments, taken_of: None, draws: 0, shader_names: BTreeSet::new() },
        )
    }

    /// A recording with no steps, that starts from this one's result. `attachments` must be that result.
    pub fn frozen(&self, attachments: Vec<Pixels>) -> Recording {
        let draws = self.draws_in_snapshot() + self.draws().count();
        let shader_names = self.shader_names().into_iter().map(String::from).collect();
        let snapshot = Snapshot { attachments, taken_of: Some(self.id()), draws, shader_names };
        Recording { drawn: self.drawn, ..Recording::of_snapshot(self.format.clone(), snapshot) }
    }

    /// The same steps with one sample a pixel, at its centre. A snapshot gives its first sample.
    pub fn without_antialiasing(&self) -> Recording {
        if !self.format.antialias {
            return self.clone();
        }
        let format = TargetFormat { antialias: false, ..self.format.clone() };
        let start = match self.snapshot.as_deref() {
            Some(Snapshot { attachments, draws, shader_names, .. }) => {
                let attachments = attachments.iter().map(|samples| samples.layer(0)).collect();
                Recording::of_snapshot(
                    format,
                    Snapshot {
                        attachments,
                        taken_of: None,
                        draws: *draws,
                        shader_names: shader_names.clone(),
                    },
                )
            }
            None => Recording::new(format),
        };
        start.with_steps(self.steps())
    }

    /// The same start, followed by other steps. None is dropped, so their positions hold.
    pub(super) fn with_steps<'a>(&self, steps: impl IntoIterator<Item = &'a Step>) -> Recording {
        let start =
            Recording { steps: Chain::default(), nesting: 0, samples_snapshot: false, ..self.clone() };
        steps.into_iter().cloned().fold(start, Recording::followed_by)
    }

    pub fn prefix(&self, len: usize) -> Recording {
        Recording { steps: self.steps.prefix(len), ..self.clone() }
    }

    pub fn followed_by(mut self, step: Step) -> Recording {
        self.append(step);
        self
    }

    fn append(&mut self, step: Step) {
        if !matches!(step, Step::Clear(_)) {
            self.drawn = self.drawn | step.written_planes();
        }
        for source in step.held_recordings() {
            self.nesting = self.nesting.max(source.nesting + 1);
            self.samples_snapshot |= source.depends_on_snapshot();
        }
        self.steps.push(step);
    }

    /// The planes that may differ from those of a new target.
    pub fn written_planes(&self) -> Planes {
        let start = (COLOR | DEPTH | STENCIL).only_if(self.snapshot.is_some());
        self.steps().into_iter().fold(start, |planes, step| planes | step.written_planes())
    }

    /// Whether wiping these planes leaves nothing of any draw.
    pub fn is_hidden_by(&self, wiped: Planes) -> bool {
        wiped != Planes(0) && wiped.contains(self.drawn)
    }

    /// Adds a step. One that hides every earlier draw drops them.
    pub fn record(&mut self, step: Step) {
        let wiped = step.wiped_planes(&self.format);
        if self.is_hidden_by(wiped) {
            let shows = |step: &&Step| matches!(step, Step::Clear(clear) if !wiped.contains(clear.planes));
            let start = if self.snapshot_outlasts(wiped) {
                self.clone()
            } else {
                Recording::new(self.format.clone())
            };
            *self = start.with_steps(self.steps().into_iter().filter(shows));
        }
        self.append(step);
    }

    /// A snapshot also holds what clears wrote, in planes that no draw touched.
    fn snapshot_outlasts(&self, wiped: Planes) -> bool {
        let Some(packed) = self.snapshot.as_ref().and_then(|snapshot| snapshot.attachments.last()) else {
            return false;
        };
        let mut pixels = 0..packed.count();
        !wiped.contains(COLOR)
            || pixels.any(|at| {
                (!wiped.contains(DEPTH) && packed.stored_depth(at) != 1.0)
                    || (!wiped.contains(STENCIL) && packed.stencil(at) != 0)
            })
    }

    pub fn id(&self) -> Id {
        self.prefixes().next().map_or(self.start, |(_, id)| id)
    }

    /// The length and the id of each prefix, from the whole down to the empty one.
    pub fn prefixes(&self) -> impl Iterator<Item = (usize, Id)> {
        self.steps.prefixes().map(|(len, steps)| (len, self.start.then(steps))).chain([(0, self.start)])
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    pub fn steps(&self) -> Vec<&Step> {
        self.steps_from(0)
    }

    pub fn steps_from(&self, position: usize) -> Vec<&Step> {
        self.steps.from(position)
    }

    pub fn nesting(&self) -> u32 {
        self.nesting
    }

    pub fn depends_on_snapshot(&self) -> bool {
        self.snapshot.is_some() || self.samples_snapshot
    }

    pub fn draws_in_snapshot(&self) -> usize {
        self.snapshot.as_ref().map_or(0, |snapshot| snapshot.draws)
    }

    /// Each draw with its position among the steps and its number, which counts from 1.
    pub fn draws(&self) -> impl Iterator<Item = (usize, usize, &Draw)> {
        self.numbered(self.steps())
    }

    fn numbered<'a>(&self, steps: Vec<&'a Step>) -> impl Iterator<Item = (usize, usize, &'a Draw)> {
        let draws = steps.into_iter().enumerate().filter_map(|(at, step)| Some((at, step.as_draw()?)));
        draws.zip(self.draws_in_snapshot() + 1..).map(|((at, draw), number)| (at, number, draw))
    }

    /// The draws whose colour no later step has wiped.
    pub fn visible_draws(&self) -> impl Iterator<Item = (usize, usize, &Draw)> {
        let wipes_color = |step: &&Step| step.wiped_planes(&self.format).contains(COLOR);
        let steps = self.steps();
        let start = steps.iter().rposition(wipes_color).unwrap_or(0);
        self.numbered(steps).filter(move |(at, ..)| *at >= start)
    }

    /// The recording whose first colours its last step copied whole, as a resolve does.
    pub fn copied_from(&self) -> Option<&Recording> {
        let blit = self.steps_from(self.step_count().checked_sub(1)?)[0].as_blit()?;
        let reads_first = matches!(blit.source.rendered(), Some((_, Attachment::Color(0))));
        (reads_first && blit.writes_color(0) && blit.is_whole(&self.format)).then(|| blit.recording())
    }

    /// The recording whose own steps made its colours: itself, unless it is a copy.
    pub fn original(&self) -> &Recording {
        self.copied_from().map_or(self, Recording::original)
    }

    /// The attachment that `pixel` and `png` read.
    pub fn first_color(&self) -> Result<Attachment> {
        if self.format.colors.is_empty() {
            bail!(
                "the bound framebuffer has no colour buffer: read its depth, or call bind_framebuffer(None)"
            );
        }
        Ok(Attachment::Color(0))
    }

    pub fn picture(&self) -> Shared<Image> {
        Image::Rendered(self.clone(), Attachment::Color(0)).share()
    }
}

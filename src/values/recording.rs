//! The clears and draws that the contents of a canvas or a framebuffer depend on.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::constants::{COLOR, DEPTH, Planes, STENCIL};
use super::draw::{Draw, Image, Step, Uniform};
use super::error::{Result, bail};
use super::image::{Attachment, Pixels, TargetFormat};
use super::shared::{Id, Shared};

/// The contents of every attachment, standing in for the steps that made them.
#[derive(Debug, Serialize, Deserialize)]
pub struct Snapshot {
    pub attachments: Vec<Pixels>,
    /// How many draws it replaces.
    pub draws: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recording {
    pub format: TargetFormat,
    pub snapshot: Option<Shared<Snapshot>>,
    steps: Arc<Vec<Shared<Step>>>,
    id: Id,
    /// The planes that the snapshot and the draws may have written.
    drawn: Planes,
    /// The longest chain of recordings that sample one another, ending here.
    nesting: u32,
}

impl Recording {
    pub fn new(format: TargetFormat) -> Recording {
        Recording {
            id: Id::of(&format),
            format,
            snapshot: None,
            steps: Arc::default(),
            drawn: Planes(0),
            nesting: 0,
        }
    }

    /// A recording that starts from `attachments`, in place of this one's steps.
    pub fn frozen(&self, attachments: Vec<Pixels>) -> Recording {
        let draws = self.draws().last().map_or(self.draws_in_snapshot(), |(_, number, _)| number);
        let id = attachments.iter().fold(Id::of(&draws), |id, pixels| id.then(pixels.id()));
        let snapshot = Some(Shared::with_id(id, Snapshot { attachments, draws }));
        Recording { snapshot, drawn: self.drawn, ..Recording::new(self.format.clone()) }.with_steps([])
    }

    /// The same start, followed by other steps. None is dropped, so their positions hold.
    pub fn with_steps(&self, steps: impl IntoIterator<Item = Shared<Step>>) -> Recording {
        let mut recording =
            Recording { steps: Arc::default(), id: self.start_id(), nesting: 0, ..self.clone() };
        steps.into_iter().for_each(|step| recording.append(step));
        recording
    }

    pub fn prefix(&self, len: usize) -> Recording {
        self.with_steps(self.steps[..len].iter().cloned())
    }

    pub fn followed_by(mut self, step: Step) -> Recording {
        self.append(Shared::new(step));
        self
    }

    fn append(&mut self, step: Shared<Step>) {
        if let Step::Draw(draw) = &*step {
            self.drawn = self.drawn | draw.state.written_planes();
        }
        self.nesting = step.sources().map(|source| source.nesting + 1).fold(self.nesting, u32::max);
        self.id = self.id.then(step.id());
        Arc::make_mut(&mut self.steps).push(step);
    }

    /// Whether wiping these planes leaves nothing of any draw.
    pub fn is_hidden_by(&self, wiped: Planes) -> bool {
        wiped != Planes(0) && wiped.contains(self.drawn)
    }

    /// Adds a step. A clear that hides every earlier draw drops them, and returns true.
    pub fn record(&mut self, step: Step) -> bool {
        let wiped = if let Step::Clear(clear) = &step { clear.wiped_planes(&self.format) } else { Planes(0) };
        let hides_all = self.is_hidden_by(wiped);
        if hides_all {
            let shows = |step: &&Shared<Step>| matches!(&***step, Step::Clear(clear) if !wiped.contains(clear.planes));
            let start = if self.snapshot_outlasts(wiped) {
                self.clone()
            } else {
                Recording::new(self.format.clone())
            };
            *self = start.with_steps(self.steps.iter().filter(shows).cloned());
        }
        self.append(Shared::new(step));
        hides_all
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
        self.id
    }

    /// The id before the first step.
    pub fn start_id(&self) -> Id {
        let blank = Id::of(&self.format);
        self.snapshot.as_ref().map_or(blank, |snapshot| blank.then(snapshot.id()))
    }

    pub fn steps(&self) -> &[Shared<Step>] {
        &self.steps
    }

    pub fn nesting(&self) -> u32 {
        self.nesting
    }

    pub fn draws_in_snapshot(&self) -> usize {
        self.snapshot.as_ref().map_or(0, |snapshot| snapshot.draws)
    }

    /// Each draw with its position among the steps and its number, which counts from 1.
    pub fn draws(&self) -> impl Iterator<Item = (usize, usize, &Draw)> {
        let draws = self.steps.iter().enumerate().filter_map(|(at, step)| Some((at, step.as_draw()?)));
        draws.zip(self.draws_in_snapshot() + 1..).map(|((at, draw), number)| (at, number, draw))
    }

    /// The draws whose colour no later clear has wiped.
    pub fn visible_draws(&self) -> impl Iterator<Item = (usize, usize, &Draw)> {
        let wipes_color = |step: &Shared<Step>| matches!(&**step, Step::Clear(clear) if clear.wiped_planes(&self.format).contains(COLOR));
        let start = self.steps.iter().rposition(wipes_color).unwrap_or(0);
        self.draws().filter(move |(at, ..)| *at >= start)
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

    /// This recording and all that it samples, each once, and each after its own sources.
    pub fn with_sources(&self) -> Vec<&Recording> {
        fn visit<'a>(recording: &'a Recording, seen: &mut HashSet<Id>, order: &mut Vec<&'a Recording>) {
            if seen.insert(recording.id) {
                recording
                    .steps
                    .iter()
                    .flat_map(|step| step.sources())
                    .for_each(|source| visit(source, seen, order));
                order.push(recording);
            }
        }
        let mut order = Vec::new();
        visit(self, &mut HashSet::new(), &mut order);
        order
    }

    /// The GLSL cells that it draws with.
    pub fn shader_names(&self) -> BTreeSet<&str> {
        let draws = self.with_sources().into_iter().flat_map(Recording::draws);
        draws
            .flat_map(|(.., draw)| [&draw.program.vertex.name, &draw.program.fragment.name])
            .flatten()
            .map(String::as_str)
            .collect()
    }

    /// Drops a step, and any draw that samples its result.
    pub fn without(&self, culprit: Id) -> Recording {
        let holds = |recording: &Recording| recording.steps.iter().any(|step| step.id() == culprit);
        let is_sound = |step: &&Shared<Step>| {
            step.id() != culprit && !step.sources().flat_map(Recording::with_sources).any(holds)
        };
        self.with_steps(self.steps.iter().filter(is_sound).cloned())
    }

    /// A replay in which `change` has had its way with every draw, those behind textures too.
    pub fn map_draws(&self, change: &mut dyn FnMut(&mut Draw) -> Result<()>) -> Result<Recording> {
        let mut changed: HashMap<Id, Recording> = HashMap::new();
        for recording in self.with_sources() {
            let mut replay = recording.with_steps([]);
            for step in recording.steps() {
                let Some(mut draw) = step.as_draw().cloned() else {
                    replay.append(step.clone());
                    continue;
                };
                for uniform in draw.uniforms.values_mut() {
                    if let Uniform::Texture(sampled) = uniform
                        && let Image::Rendered(source, attachment) = &*sampled.image
                        && let Some(source) = changed.get(&source.id)
                    {
                        sampled.image = Image::Rendered(source.clone(), *attachment).share();
                    }
                }
                change(&mut draw)?;
                replay.append(Shared::new(Step::Draw(draw)));
            }
            changed.insert(recording.id, replay);
        }
        Ok(changed[&self.id].clone())
    }
}

//! A recording together with all that it samples.
//!
//! A framebuffer that is sampled again and again as it grows gives many recordings, each a prefix of the next.
//! Their common steps are visited once.

use std::collections::BTreeSet;

use super::draw::Draw;
use super::recording::Recording;
use super::shared::{Id, IdSet};
use super::step::Step;

/// One of the recordings that a picture depends on.
pub struct Dependency<'a> {
    pub recording: &'a Recording,
    /// The longest earlier dependency that is a prefix of this one.
    pub base: Option<Id>,
    /// Those that follow the base.
    pub steps: Vec<&'a Step>,
}

impl<'a> Dependency<'a> {
    fn new(recording: &'a Recording, earlier: &IdSet) -> Dependency<'a> {
        // Saves working out the id of every prefix of a picture that samples nothing.
        let prefixes = (!earlier.is_empty()).then(|| recording.prefixes());
        let (done, base) = prefixes.into_iter().flatten().find(|(_, id)| earlier.contains(id)).unzip();
        Dependency { recording, base, steps: recording.steps_from(done.unwrap_or(0)) }
    }
}

impl Recording {
    /// Itself and all that it samples, each once, and each after its own sources.
    pub(super) fn dependencies(&self) -> Vec<Dependency<'_>> {
        fn visit<'a>(recording: &'a Recording, seen: &mut IdSet, dependencies: &mut Vec<Dependency<'a>>) {
            if seen.contains(&recording.id()) {
                return;
            }
            if recording.nesting() > 0 {
                let sources =
                    Dependency::new(recording, seen).steps.into_iter().flat_map(Step::held_recordings);
                sources.for_each(|source| visit(source, seen, dependencies));
            }
            // Worked out again, since in a feedback loop the sources just visited include a longer prefix of this recording.
            dependencies.push(Dependency::new(recording, seen));
            seen.insert(recording.id());
        }
        let mut dependencies = Vec::new();
        visit(self, &mut IdSet::default(), &mut dependencies);
        dependencies
    }

    /// Leaves out those that are only set on samplers that nothing reads. Earlier frames of a feedback loop come first.
    pub fn sampled_dependencies(&self) -> Vec<Dependency<'_>> {
        let (mut needed, mut sampled) = (IdSet::from_iter([self.id()]), Vec::new());
        for dependency in self.dependencies().into_iter().rev() {
            if needed.contains(&dependency.recording.id()) {
                needed.extend(
                    dependency
                        .steps
                        .iter()
                        .flat_map(|step| {
                            let feedbacks = step.as_draw().into_iter().flat_map(Draw::feedbacks);
                            step.sources().chain(feedbacks.map(|feedback| &feedback.pass))
                        })
                        .map(Recording::id)
                        .chain(dependency.base),
                );
                sampled.push(dependency);
            }
        }
        sampled.reverse();
        sampled.sort_by_key(|dependency| dependency.recording.nesting());
        sampled
    }

    /// Every draw that its contents depend on, with a recording that has it.
    pub fn all_draws(&self) -> impl Iterator<Item = (&Recording, &Draw)> {
        self.dependencies().into_iter().flat_map(|Dependency { recording, steps, .. }| {
            steps.into_iter().filter_map(move |step| Some((recording, step.as_draw()?)))
        })
    }

    /// The GLSL cells that its contents depend on.
    pub fn shader_names(&self) -> BTreeSet<&str> {
        let mut names = BTreeSet::new();
        for Dependency { recording, steps, .. } in self.dependencies() {
            names.extend(recording.names_in_snapshot());
            let programs = steps.into_iter().filter_map(Step::as_draw).map(|draw| &draw.program);
            let texts = programs.flat_map(|program| [&program.vertex, &program.fragment]);
            names.extend(texts.filter_map(|text| text.name.as_deref()));
        }
        names
    }

    /// Those of them that a replay cannot reach, because they drew into a snapshot.
    pub fn frozen_shader_names(&self) -> BTreeSet<&str> {
        self.dependencies()
            .into_iter()
            .flat_map(|dependency| dependency.recording.names_in_snapshot())
            .collect()
    }

    fn names_in_snapshot(&self) -> impl Iterator<Item = &str> {
        self.snapshot.iter().flat_map(|snapshot| &snapshot.shader_names).map(String::as_str)
    }

    /// Drops a step, and any draw that samples its result.
    pub fn without(&self, culprit: Id) -> Recording {
        let mut failed = IdSet::default();
        let has_failed = |step: &Step, failed: &IdSet| {
            step.id() == culprit || step.held_recordings().any(|source| failed.contains(&source.id()))
        };
        for Dependency { recording, base, steps } in self.dependencies() {
            if base.is_some_and(|base| failed.contains(&base))
                || steps.iter().any(|step| has_failed(step, &failed))
            {
                failed.insert(recording.id());
            }
        }
        self.with_steps(self.steps().into_iter().filter(|step| !has_failed(step, &failed)))
    }
}

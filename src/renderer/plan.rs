//! Orders the recordings that sample one another, so that each is rendered once however little the caches keep.

use std::collections::{HashMap, HashSet};

use crate::values::draw::Step;
use crate::values::recording::Recording;
use crate::values::shared::Id;

/// A recording to render.
pub struct Pass<'a> {
    pub recording: &'a Recording,
    /// The length and the id of its longest prefix whose result will be at hand.
    pub base: Option<(usize, Id)>,
    /// What its other steps sample.
    pub sources: HashSet<Id>,
}

impl Pass<'_> {
    pub fn done(&self) -> usize {
        self.base.map_or(0, |(done, _)| done)
    }
}

pub struct Plan<'a> {
    /// Each after all that it needs.
    pub passes: Vec<Pass<'a>>,
    /// How often each result is needed: as a base, as a source, or by the caller.
    pub uses: HashMap<Id, usize>,
}

impl<'a> Plan<'a> {
    pub fn new(wanted: &[&'a Recording], is_cached: &impl Fn(Id) -> bool) -> Plan<'a> {
        let mut plan = Plan { passes: Vec::new(), uses: HashMap::new() };
        for recording in wanted {
            plan.add(recording, is_cached);
            plan.count_use(recording.id());
        }
        plan
    }

    fn count_use(&mut self, id: Id) {
        *self.uses.entry(id).or_default() += 1;
    }

    fn add(&mut self, recording: &'a Recording, is_cached: &impl Fn(Id) -> bool) {
        let base =
            |plan: &Plan| recording.prefixes().find(|(_, id)| plan.uses.contains_key(id) || is_cached(*id));
        let sources_after = |base: Option<(usize, Id)>| {
            recording.steps_from(base.map_or(0, |(done, _)| done)).into_iter().flat_map(Step::sources)
        };
        let known = base(self);
        if known.is_some_and(|(_, id)| id == recording.id()) {
            return;
        }
        sources_after(known).for_each(|source| self.add(source, is_cached));
        // In a feedback loop, those have sampled a longer prefix.
        let base = base(self);
        let sources: HashSet<_> = sources_after(base).map(Recording::id).collect();
        sources.iter().copied().chain(base.map(|(_, id)| id)).for_each(|id| self.count_use(id));
        self.uses.insert(recording.id(), 0);
        self.passes.push(Pass { recording, base, sources });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prelude::*;

    /// Three pairs of buffers, never cleared, each pass of which samples the latest of two others.
    fn simulation(passes: usize) -> Recording {
        let gl = canvas(1, 1);
        gl.use_program(&gl.program(
            "void main() { gl_Position = vec4(0); }",
            "uniform sampler2D a, b; void main() { gl_FragColor = texture2D(a, vec2(0)) + texture2D(b, vec2(0)); }",
        ));
        let targets = [(); 6].map(|()| framebuffer(1, 1));
        for pass in 0..passes {
            gl.bind_framebuffer(&targets[pass % 6]);
            gl.uniform("a", targets[(pass + 5) % 6].texture());
            gl.uniform("b", targets[(pass + 3) % 6].texture());
            gl.draw_arrays(POINTS, 0, 1);
        }
        gl.recording().unwrap()
    }

    fn steps_to_run(plan: &Plan) -> usize {
        plan.passes.iter().map(|pass| pass.recording.step_count() - pass.done()).sum()
    }

    #[test]
    fn with_nothing_cached_each_draw_runs_once() {
        assert_eq!(steps_to_run(&Plan::new(&[&simulation(30)], &|_| false)), 30);
    }

    #[test]
    fn with_the_last_frame_cached_only_the_new_draws_run() {
        let cached: Vec<_> = (19..=24).map(|passes| simulation(passes).id()).collect();
        assert_eq!(steps_to_run(&Plan::new(&[&simulation(30)], &|id| cached.contains(&id))), 6);
    }
}

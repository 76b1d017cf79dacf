//! Orders the recordings that sample one another, so that each is rendered once however little the caches keep.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::mem;

use crate::values::recording::Recording;
use crate::values::shared::{Id, IdSet};
use crate::values::step::Step;

/// Some steps of a recording, to be run in one go.
pub struct Pass<'a> {
    pub recording: &'a Recording,
    /// The id of the result that it goes on from, unless it starts the recording.
    pub base: Option<Id>,
    /// How many steps precede its own.
    pub done: usize,
    pub steps: Vec<&'a Step>,
    /// What those sample.
    pub sources: HashSet<Id>,
    pub result: Id,
}

pub struct Plan<'a> {
    /// Each after all that it needs.
    pub passes: Vec<Pass<'a>>,
    /// How often each result is needed: as a base, as a source, or by the caller.
    pub uses: HashMap<Id, usize>,
}

impl<'a> Plan<'a> {
    pub fn new(wanted: &[&'a Recording], is_cached: &dyn Fn(Id) -> bool) -> Plan<'a> {
        let mut planner = Planner { plan: Plan { passes: Vec::new(), uses: HashMap::new() }, is_cached };
        for recording in wanted {
            planner.add(recording);
            planner.count_use(recording.id());
        }
        planner.plan.run_passes_late();
        planner.plan
    }

    /// Otherwise every frame of one buffer could be drawn and held before the first frame of another that reads it.
    fn run_passes_late(&mut self) {
        let mut passes_to_end = HashMap::<Id, usize>::new();
        for pass in self.passes.iter().rev() {
            let own = *passes_to_end.entry(pass.result).or_default();
            for needed in pass.sources.iter().chain(&pass.base) {
                let distance = passes_to_end.entry(*needed).or_default();
                *distance = (own + 1).max(*distance);
            }
        }
        self.passes.sort_by_key(|pass| Reverse(passes_to_end[&pass.result]));
    }

    /// The results of a feedback loop that its program has since drawn anew twice. No later frame reads those.
    pub fn old_frames(&self) -> IdSet {
        let mut later_nestings = HashMap::<Id, BTreeSet<u32>>::new();
        let is_old = |pass: &&Pass| {
            let Some(draw) = pass.steps.last().and_then(|step| step.as_draw()) else { return false };
            let (later, own) =
                (later_nestings.entry(draw.program.id()).or_default(), pass.recording.nesting());
            later.insert(own);
            later.range(own + 1..).nth(1).is_some()
        };
        self.passes.iter().rev().filter(is_old).map(|pass| pass.result).collect()
    }
}

struct Planner<'a, 'c> {
    plan: Plan<'a>,
    is_cached: &'c dyn Fn(Id) -> bool,
}

impl<'a> Planner<'a, '_> {
    fn count_use(&mut self, id: Id) {
        *self.plan.uses.entry(id).or_default() += 1;
    }

    fn is_available(&self, id: Id) -> bool {
        self.plan.uses.contains_key(&id) || (self.is_cached)(id)
    }

    fn add(&mut self, recording: &'a Recording) {
        let missing = recording.prefixes().take_while(|(_, id)| !self.is_available(*id)).count();
        if missing == 0 {
            return;
        }
        let mut prefixes: Vec<_> = recording.prefixes().take(missing + 1).collect();
        prefixes.reverse();
        let (steps, mut holds_sources) = (recording.steps_from(prefixes[0].0), false);
        for (at, step) in steps.iter().enumerate() {
            if step.sources().any(|source| !self.is_available(source.id())) {
                // The earlier steps go first, or the sources of all the steps would be held at once.
                if mem::take(&mut holds_sources) {
                    self.add_pass(recording, &prefixes[..=at], &steps[..at]);
                }
                step.sources().for_each(|source| self.add(source));
            }
            holds_sources |= step.sources().next().is_some();
        }
        self.add_pass(recording, &prefixes, &steps);
    }

    /// Adds the pass that goes from the longest available prefix to the last of `prefixes`. `steps` lie between them.
    fn add_pass(&mut self, recording: &'a Recording, prefixes: &[(usize, Id)], steps: &[&'a Step]) {
        let known = prefixes.iter().rposition(|(_, id)| self.is_available(*id));
        let (base, first) = (known.map(|at| prefixes[at].1), known.unwrap_or(0));
        let (done, result, steps) = (prefixes[first].0, prefixes[steps.len()].1, steps[first..].to_vec());
        let sources: HashSet<_> = steps.iter().flat_map(|step| step.sources()).map(Recording::id).collect();
        sources.iter().copied().chain(base).for_each(|id| self.count_use(id));
        self.plan.uses.insert(result, 0);
        self.plan.passes.push(Pass { recording, base, done, steps, sources, result });
    }
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use super::*;
    use crate::prelude::*;

    static ADDING: LazyLock<Program> = LazyLock::new(|| {
        canvas(1, 1).program(
            "void main() { gl_Position = vec4(0); }",
            "uniform sampler2D a, b; void main() { gl_FragColor = texture2D(a, vec2(0)) + texture2D(b, vec2(0)); }",
        )
    });

    /// Three pairs of buffers, never cleared, each pass of which samples the latest of two others.
    fn simulation(passes: usize) -> Recording {
        let gl = canvas(1, 1);
        gl.use_program(&ADDING);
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
        plan.passes.iter().map(|pass| pass.steps.len()).sum()
    }

    #[test]
    fn with_nothing_cached_each_draw_runs_once() {
        assert_eq!(steps_to_run(&Plan::new(&[&simulation(30)], &|_| false)), 30);
    }

    #[test]
    fn a_canvas_that_gathers_many_layers_needs_one_at_a_time() {
        let (gl, layer) = (canvas(1, 1), framebuffer(1, 1));
        gl.use_program(&gl.program(
            "void main() { gl_Position = vec4(0); }",
            "uniform sampler2D a; void main() { gl_FragColor = texture2D(a, vec2(0)); }",
        ));
        gl.uniform("a", layer.texture());
        for shade in 0..10 {
            gl.bind_framebuffer(&layer);
            gl.clear_color(f64::from(shade) / 10.0, 0, 0, 1);
            gl.clear(COLOR);
            gl.bind_framebuffer(None);
            gl.draw_arrays(POINTS, 0, 1);
        }
        let recording = gl.recording().unwrap();
        let sources: Vec<_> =
            Plan::new(&[&recording], &|_| false).passes.iter().map(|pass| pass.sources.len()).collect();
        assert_eq!(sources, [0, 1].repeat(10));
    }

    #[test]
    fn a_buffer_that_another_follows_is_drawn_in_step_with_it() {
        let (gl, [leader, follower]) = (canvas(1, 1), [(); 2].map(|()| [(); 2].map(|()| framebuffer(1, 1))));
        gl.use_program(&ADDING);
        for (next, last) in [(0, 1), (1, 0)].repeat(5) {
            for (target, other) in [(&leader, &leader[last]), (&follower, &leader[next])] {
                gl.bind_framebuffer(&target[next]);
                gl.clear(COLOR);
                gl.uniform("a", other.texture());
                gl.uniform("b", target[last].texture());
                gl.draw_arrays(POINTS, 0, 1);
            }
        }
        let recording = gl.recording().unwrap();
        let plan = Plan::new(&[&recording], &|_| false);
        let (mut uses, mut held) = (plan.uses.clone(), 0);
        for pass in &plan.passes {
            held += 1;
            assert!(
                held <= 5,
                "two pairs of buffers need four surfaces, and the blank that each starts from"
            );
            for source in pass.sources.iter().chain(&pass.base) {
                uses.entry(*source).and_modify(|left| *left -= 1);
                held -= usize::from(uses[source] == 0);
            }
        }
        assert!(plan.old_frames().len() >= 16 && !plan.old_frames().contains(&recording.id()));
    }

    #[test]
    fn with_the_last_frame_cached_only_the_new_draws_run() {
        let cached: Vec<_> = (19..=24).map(|passes| simulation(passes).id()).collect();
        assert_eq!(steps_to_run(&Plan::new(&[&simulation(30)], &|id| cached.contains(&id))), 6);
    }
}

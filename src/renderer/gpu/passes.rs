//! Carries out a plan: finds a surface for each pass, and holds its result until the last pass that needs it.

use std::mem;

use super::replay::Counted;
use super::results::Results;
use super::surface::Surface;
use super::{Gpu, KEPT_BYTES};
use crate::renderer::calls::Lowering;
use crate::renderer::plan::{Pass, Plan};
use crate::values::error::Result;
use crate::values::format::TargetFormat;
use crate::values::recording::Recording;
use crate::values::shared::Id;
use crate::values::state::State;
use crate::values::step::{Clear, Step};

/// Past this many surfaces of one format that are neither worth keeping nor counted, the oldest is reused.
const SURFACES_OF_A_FORMAT: usize = 4;
/// A heavy scene raises the cache's budget. Each later picture takes back 1 / this of the rise.
const BUDGET_DECAY: usize = 32;

impl Gpu {
    /// Does `work` with the results of these recordings in `self.results`.
    pub(super) fn with_results<T>(
        &mut self,
        wanted: &[&Recording],
        counted: Counted,
        work: impl FnOnce(&mut Gpu) -> Result<T>,
    ) -> Result<T> {
        let is_cached = |id| {
            self.surfaces
                .peek(&id)
                .is_some_and(|surface| counted != Counted::AllSteps || surface.has_all_stats)
        };
        let plan = Plan::new(wanted, &is_cached);
        let (old_frames, Plan { passes, uses }) = (plan.old_frames(), plan);
        let cached: Vec<_> = uses.keys().copied().filter(|id| is_cached(*id)).collect();
        self.results = Results::new(uses, old_frames);
        for id in cached {
            self.results.insert(id, self.surfaces.take(&id).expect("it is cached"));
        }
        if !passes.is_empty() {
            self.surfaces.budget -= (self.surfaces.budget - KEPT_BYTES) / BUDGET_DECAY;
        }
        let outcome = passes.iter().try_for_each(|pass| self.render(pass, counted)).and_then(|()| work(self));
        mem::take(&mut self.results).into_rest().for_each(|(id, surface)| self.keep(id, surface));
        outcome
    }

    fn render(&mut self, pass: &Pass, counted: Counted) -> Result<()> {
        let mut surface = self.surface_for(pass)?;
        // A recording whose samples were all counted keeps counting, since a later count would have to draw it from its start.
        let counted = if surface.is_counted() { Counted::AllSteps } else { counted };
        self.run(&mut surface, pass.done, &pass.steps, counted)?;
        self.results.insert(pass.result, surface);
        if !pass.sources.is_empty() {
            // The next frame will need as much again.
            self.surfaces.budget = self.surfaces.budget.max(KEPT_BYTES + self.results.cost);
        }
        for id in pass.sources.iter().copied() {
            self.results.mark_sampled(id);
            if let Some(source) = self.results.use_up(id) {
                self.keep(id, source);
            }
        }
        Ok(())
    }

    /// A surface that holds the result of the pass's base.
    fn surface_for(&mut self, pass: &Pass) -> Result<Surface> {
        let Some(id) = pass.base else { return self.starting_surface(pass.recording, &pass.steps) };
        if let Some(base) = self.results.use_up(id) {
            return Ok(base);
        }
        let (mut copy, base) = (self.spare_surface(&pass.recording.format)?, &self.results[id]);
        base.copy_to(&copy, base.format.rect());
        (copy.stats, copy.nan_pixel) = (base.stats.clone(), base.nan_pixel);
        Ok(copy)
    }

    /// A surface on which a recording's first `steps` can run.
    pub(super) fn starting_surface(&mut self, recording: &Recording, steps: &[&Step]) -> Result<Surface> {
        let format = &recording.format;
        if let Some(taken_of) = recording.snapshot.as_ref().and_then(|snapshot| snapshot.taken_of)
            && let Some(surface) = self.surfaces.take(&taken_of)
        {
            return Ok(surface.without_history());
        }
        let surface = self.spare_surface(format)?;
        if let Some(snapshot) = recording.snapshot.as_ref().filter(|_| format.antialias) {
            self.restore_samples(&surface, &snapshot.attachments)?;
        } else if let Some(snapshot) = &recording.snapshot {
            format
                .attachments()
                .zip(&snapshot.attachments)
                .try_for_each(|(attachment, pixels)| surface.restore(attachment, pixels))?;
        } else {
            let (mut clear, mut calls) = (Clear::fresh(State::new(format.width, format.height)), Vec::new());
            clear.planes.0 &= !steps.first().map_or(0, |first| first.wiped_planes(format).0);
            Lowering::default().lower(&Step::Clear(clear), format, &mut calls);
            surface.bind();
            calls.iter().try_for_each(|call| self.execute(call))?;
        }
        Ok(surface)
    }

    /// A surface to overwrite. Results that were sampled or counted are likely to be needed again, so they are reused last.
    fn spare_surface(&mut self, format: &TargetFormat) -> Result<Surface> {
        let suits = |surface: &Surface| surface.format == *format;
        let reused = self
            .surfaces
            .take_oldest(SURFACES_OF_A_FORMAT - 1, |surface| {
                suits(surface) && !surface.is_worth_keeping && !surface.is_counted()
            })
            .or_else(|| self.surfaces.make_room(Surface::cost_of(format)).find(suits));
        reused.map_or_else(|| Surface::new(self.gl, format), |surface| Ok(surface.without_history()))
    }

    pub(super) fn keep(&mut self, id: Id, surface: Surface) {
        let cost = surface.cost();
        self.surfaces.insert(id, surface, cost);
    }
}

//! Runs a recording's steps on a surface, and counts their samples with occlusion queries.

use std::mem;

use glow::HasContext;

use super::Gpu;
use super::objects::Query;
use super::program::Needs;
use super::surface::Surface;
use crate::renderer::calls::{Call, Lowering};
use crate::values::constants::BLEND;
use crate::values::draw::Draw;
use crate::values::error::Result;
use crate::values::format::Attachment;
use crate::values::pixels::{Pixels, only_erased};
use crate::values::protocol::{COUNTED_STEPS, StepStats};
use crate::values::step::Step;

/// Which of a recording's steps have their samples counted.
#[derive(Clone, Copy, PartialEq)]
pub enum Counted {
    None,
    FirstSteps,
    AllSteps,
}

/// How many of the first steps are checked for blending to nothing.
const SPOT_CHECKED_STEPS: usize = 8;

/// How many steps have their buffers uploaded together. Few enough for the cache to hold them.
const UPLOADED_AHEAD: usize = 64;

/// A few rows from all over a surface.
fn spot_check(surface: &Surface) -> Vec<Pixels> {
    let [_, _, width, height] = surface.format.rect();
    (1..12).map(|row| surface.read(Attachment::Color(0), [0, height * row / 12, width, 1])).collect()
}

impl Gpu {
    /// Goes on from `done` earlier steps. The results that the steps sample must be at hand.
    pub(super) fn run(
        &mut self,
        surface: &mut Surface,
        done: usize,
        steps: &[&Step],
        counted: Counted,
    ) -> Result<()> {
        let counted_steps = match counted {
            Counted::None => 0,
            Counted::FirstSteps => COUNTED_STEPS,
            Counted::AllSteps => usize::MAX,
        };
        let (mut lowering, mut calls, mut queries) = (Lowering::default(), Vec::new(), Vec::new());
        let can_spot_check = !surface.format.antialias
            && !surface.format.colors.is_empty()
            && !surface.format.holds_integers();
        // A run that failed may have left the flag up.
        self.take_nan_pixel();
        surface.bind();
        for (at, step) in (done..).zip(steps) {
            if (at - done).is_multiple_of(UPLOADED_AHEAD) {
                self.upload_small_buffers(
                    steps[at - done..].iter().take(UPLOADED_AHEAD).filter_map(|step| step.as_draw()),
                )?;
            }
            let draw = step.as_draw();
            let made_textures = draw.map(|draw| self.prepare_textures(draw)).transpose()? == Some(true);
            let guard = draw.map(|draw| self.guard_scissor(surface, &draw.state)).transpose()?.flatten();
            if made_textures || guard.is_some() {
                surface.bind();
                lowering = Lowering::default();
            }
            if mem::replace(&mut self.needs, Needs::of(step)) != self.needs {
                lowering = Lowering::default();
            }
            calls.clear();
            lowering.lower(step, &surface.format, &mut calls);
            let query = (draw.is_some_and(|draw| !draw.is_repeated) && at < counted_steps)
                .then(|| Query::new(self.gl))
                .transpose()?;
            let is_blended = at < SPOT_CHECKED_STEPS && step.state().is_on(BLEND);
            let is_spot_checked = query.is_some()
                && can_spot_check
                && (is_blended || draw.and_then(Draw::unset_color).is_some());
            let before = is_spot_checked.then(|| spot_check(surface));
            let issue = |gpu: &mut Gpu| gpu.execute_counted(&calls, query.as_ref());
            match draw {
                Some(draw) => self.run_draw(draw, step.id(), &surface.format, issue)?,
                None => issue(self)?,
            }
            if let Some(guard) = guard {
                self.undo_leak(surface, guard);
                surface.bind();
                lowering = Lowering::default();
            }
            if at < counted_steps {
                queries
                    .push((query, before.is_some_and(|before| only_erased(&before, &spot_check(surface)))));
            }
        }
        surface.stats.extend(queries.into_iter().map(|(query, maybe_invisible)| {
            let samples = query.map_or(0, |query| unsafe {
                self.gl.get_query_parameter_u32(query.name, glow::QUERY_RESULT)
            });
            StepStats { samples, maybe_invisible }
        }));
        surface.nan_pixel =
            surface.nan_pixel.into_iter().chain(self.take_nan_pixel()).min_by_key(|[x, y]| (*y, *x));
        surface.has_all_stats = surface.stats.len() == done + steps.len();
        Ok(())
    }

    fn execute_counted(&mut self, calls: &[Call], query: Option<&Query>) -> Result<()> {
        let gl = self.gl;
        query.inspect(|query| unsafe { gl.begin_query(glow::SAMPLES_PASSED, query.name) });
        let executed = calls.iter().try_for_each(|call| self.execute(call));
        query.inspect(|_| unsafe { gl.end_query(glow::SAMPLES_PASSED) });
        executed
    }
}

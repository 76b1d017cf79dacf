//! Brings a surface up to date with a recording, running only the steps that it lacks.

use std::mem;
use std::rc::Rc;
use std::time::Instant;

use glow::HasContext;

use super::objects::Query;
use super::surface::Surface;
use super::texture::Texture;
use super::{Gpu, OVERHEAD_BYTES};
use crate::renderer::activity::{self, Activity};
use crate::renderer::calls::{Call, Lowering};
use crate::renderer::layout::Layout;
use crate::renderer::shader::loop_guard::BUDGET;
use crate::values::constants::{BLEND, SAMPLE_ALPHA_TO_COVERAGE};
use crate::values::draw::{Clear, Draw, Image, Sampled, Step};
use crate::values::error::{Error, Result};
use crate::values::image::{Attachment, Pixels, TargetFormat};
use crate::values::protocol::Outcome;
use crate::values::recording::Recording;
use crate::values::shared::{Id, Shared};
use crate::values::state::{Rect, State};

/// How many of a recording's first steps have their samples counted, for the notes.
const WATCHED_STEPS: usize = 64;
/// How many of them are checked for blending to nothing.
const SPOT_CHECKED_STEPS: usize = 8;
/// Past this many surfaces of one format, the oldest is reused.
const SURFACES_OF_A_FORMAT: usize = 4;

/// A draw that could take long is waited for on its own, so that it is known if it must be stopped.
fn may_be_slow(draw: &Draw, format: &TargetFormat) -> bool {
    draw.program.interface.has_loops
        || draw.range.count() as f64 * f64::from(draw.instances) * format.area() as f64 > 2e9
}

/// A few rows from all over a surface.
fn spot_check(surface: &Surface) -> Vec<Pixels> {
    let [_, _, width, height] = surface.format.rect();
    (1..12).map(|row| surface.read(Attachment::Color(0), [0, height * row / 12, width, 1])).collect()
}

impl Gpu {
    pub fn read(&mut self, recording: &Recording, attachment: Attachment, rect: Rect) -> Result<Pixels> {
        self.with_surface(recording, |surface| surface.read(attachment, rect))
    }

    pub fn outcomes(&mut self, recording: &Recording) -> Result<Vec<Outcome>> {
        self.with_surface(recording, |surface| surface.outcomes.clone())
    }

    pub fn count_samples(&mut self, recording: &Recording) -> Result<Vec<u32>> {
        let surface = self.starting_surface(recording)?;
        let surface = self.run(recording, surface, 0, usize::MAX)?;
        let counts = surface.outcomes.iter().map(|outcome| outcome.samples).collect();
        self.keep(recording.id(), surface);
        Ok(counts)
    }

    /// The least of a few runs, after one that compiles.
    pub fn time(&mut self, recording: &Recording, from: usize) -> Result<f64> {
        let mut times = Vec::new();
        while times.len() < 2 || (times.len() < 8 && times.iter().sum::<f64>() < 0.5) {
            let surface = self.starting_surface(recording)?;
            let surface = self.run(&recording.prefix(from), surface, 0, 0)?;
            unsafe { self.gl.finish() };
            let started = Instant::now();
            let surface = self.run(recording, surface, from, 0)?;
            unsafe { self.gl.finish() };
            times.push(started.elapsed().as_secs_f64());
            // It has no outcomes, so it is kept only to be reused.
            self.keep(Id::of(&times.len()), surface);
        }
        Ok(times.into_iter().fold(f64::INFINITY, f64::min))
    }

    fn with_surface<T>(&mut self, recording: &Recording, look: impl FnOnce(&Surface) -> T) -> Result<T> {
        let surface = self.surface(recording)?;
        let seen = look(&surface);
        self.keep(recording.id(), surface);
        Ok(seen)
    }

    pub(super) fn keep(&mut self, id: Id, surface: Surface) {
        let cost = surface.format.bytes() + OVERHEAD_BYTES;
        self.surfaces.insert(id, surface, cost);
    }

    fn surface(&mut self, recording: &Recording) -> Result<Surface> {
        if let Some(surface) = self.surfaces.take(&recording.id()) {
            return Ok(surface);
        }
        let mut prefixes = (0..=recording.step_count()).rev().zip(recording.prefix_ids());
        let (done, surface) = match prefixes.find_map(|(done, id)| Some((done, self.surfaces.take(&id)?))) {
            Some(found) => found,
            None => (0, self.starting_surface(recording)?),
        };
        self.run(recording, surface, done, WATCHED_STEPS)
    }

    fn starting_surface(&mut self, recording: &Recording) -> Result<Surface> {
        let format = &recording.format;
        let reused = self.surfaces.take_oldest(SURFACES_OF_A_FORMAT - 1, |surface| surface.format == *format);
        let mut surface = reused.map_or_else(|| Surface::new(self.gl, format), Ok)?;
        surface.outcomes.clear();
        if let Some(snapshot) = &recording.snapshot {
            format
                .attachments()
                .zip(&snapshot.attachments)
                .try_for_each(|(attachment, pixels)| surface.restore(attachment, pixels))?;
        } else {
            let mut calls = Vec::new();
            Lowering::default()
                .lower(&Step::Clear(Clear::fresh(State::new(format.width, format.height))), &mut calls);
            surface.bind();
            calls.iter().try_for_each(|call| self.execute(call))?;
        }
        Ok(surface)
    }

    pub(super) fn texture(&mut self, image: &Shared<Image>, mipmaps: bool) -> Result<Rc<Texture>> {
        if let Some(texture) = self.textures.get(&(image.id(), mipmaps)) {
            return Ok(texture.clone());
        }
        let texture = Rc::new(match &**image {
            Image::Pixels(pixels) => Texture::new(
                self.gl,
                pixels.kind,
                pixels.size,
                Layout::of_pixels(pixels),
                Some(&pixels.data.bytes),
            )?,
            Image::Rendered(recording, attachment) => {
                self.with_surface(recording, |surface| surface.to_texture(*attachment))??
            }
        });
        if mipmaps {
            unsafe { self.gl.generate_mipmap(image.kind() as u32) };
        }
        self.textures.insert((image.id(), mipmaps), texture.clone(), texture.bytes + OVERHEAD_BYTES);
        Ok(texture)
    }

    /// Makes a draw's textures, which may run other recordings. Returns whether GL's state was disturbed.
    pub(super) fn prepare_textures(&mut self, draw: &Draw) -> Result<bool> {
        let wanted = || {
            draw.textures()
                .filter(|(_, sampled)| sampled.incompleteness().is_none())
                .map(|(_, sampled)| sampled)
        };
        if wanted()
            .all(|sampled| self.textures.get(&(sampled.image.id(), sampled.sampler.has_mipmaps)).is_some())
        {
            return Ok(false);
        }
        let make = |sampled: &Sampled| {
            Ok((
                (sampled.image.id(), sampled.sampler.has_mipmaps),
                self.texture(&sampled.image, sampled.sampler.has_mipmaps)?,
            ))
        };
        // Making one may have pushed another out of the cache, and the draw needs them all.
        for (key, texture) in wanted().map(make).collect::<Result<Vec<_>>>()? {
            if self.textures.get(&key).is_none() {
                self.textures.insert_over_budget(key, texture.clone(), texture.bytes);
            }
        }
        Ok(true)
    }

    fn run(
        &mut self,
        recording: &Recording,
        mut surface: Surface,
        done: usize,
        watched: usize,
    ) -> Result<Surface> {
        let (mut lowering, mut calls, mut queries) = (Lowering::default(), Vec::new(), Vec::new());
        let can_spot_check = !recording.format.antialias && !recording.format.colors.is_empty();
        surface.bind();
        for (at, step) in (done..).zip(recording.steps_from(done)) {
            let draw = step.as_draw();
            let made_textures = draw.map(|draw| self.prepare_textures(draw)).transpose()? == Some(true);
            let guard = draw.map(|draw| self.guard_scissor(&surface, &draw.state)).transpose()?.flatten();
            if made_textures || guard.is_some() {
                surface.bind();
                lowering = Lowering::default();
            }
            let alpha_decides_coverage = step.state().is_on(SAMPLE_ALPHA_TO_COVERAGE);
            if mem::replace(&mut self.alpha_decides_coverage, alpha_decides_coverage)
                != alpha_decides_coverage
            {
                lowering = Lowering::default();
            }
            calls.clear();
            lowering.lower(step, &mut calls);
            let query = (draw.is_some() && at < watched).then(|| Query::new(self.gl)).transpose()?;
            let is_spot_checked =
                query.is_some() && at < SPOT_CHECKED_STEPS && can_spot_check && step.state().is_on(BLEND);
            let before = is_spot_checked.then(|| spot_check(&surface));
            let slow = draw.filter(|draw| may_be_slow(draw, &recording.format));
            self.execute_step(&calls, query.as_ref(), slow.map(|draw| (step.id(), draw)))?;
            if let Some(guard) = guard {
                self.mend_leak(&surface, guard);
                surface.bind();
                lowering = Lowering::default();
            }
            if at < watched {
                queries.push((query, before.is_some_and(|before| before == spot_check(&surface))));
            }
        }
        surface.outcomes.extend(queries.into_iter().map(|(query, maybe_invisible)| {
            let samples = query.map_or(0, |query| unsafe {
                self.gl.get_query_parameter_u32(query.name, glow::QUERY_RESULT)
            });
            Outcome { samples, maybe_invisible }
        }));
        Ok(surface)
    }

    pub(super) fn execute_step(
        &mut self,
        calls: &[Call],
        query: Option<&Query>,
        slow: Option<(Id, &Draw)>,
    ) -> Result<()> {
        let gl = self.gl;
        if let Some((step, draw)) = slow {
            activity::set(Some(Activity { step, started: Instant::now(), time_limit: draw.time_limit }));
        }
        query.inspect(|query| unsafe { gl.begin_query(glow::SAMPLES_PASSED, query.name) });
        let executed = calls.iter().try_for_each(|call| self.execute(call));
        query.inspect(|_| unsafe { gl.end_query(glow::SAMPLES_PASSED) });
        let Some((step, _)) = slow else { return executed };
        unsafe { gl.finish() };
        activity::set(None);
        if let Some(flag) = &self.loop_flag {
            let mut raised = [0; 4];
            flag.read(&mut raised);
            if raised != [0; 4] {
                flag.write(0, &[0; 4]);
                let mut error = Error::new(format!(
                    "a shader's loops passed this renderer's loop limit of {BUDGET} iterations, counted over all the loops of \
                     one vertex or pixel, so the picture would be wrong. The draw was dropped. Check that each loop ends, \
                     or make fewer iterations"
                ));
                error.culprit = Some(step);
                return Err(error);
            }
        }
        executed
    }
}

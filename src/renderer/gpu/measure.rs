//! What can be learnt from rendering a recording.

use std::time::Instant;

use glow::HasContext;

use super::Gpu;
use super::surface::Surface;
use crate::values::draw::Step;
use crate::values::error::Result;
use crate::values::image::{Attachment, Pixels};
use crate::values::protocol::Outcome;
use crate::values::recording::Recording;
use crate::values::shared::Id;
use crate::values::state::Rect;

fn sources(recording: &Recording) -> Vec<&Recording> {
    recording.steps().into_iter().flat_map(Step::sources).collect()
}

impl Gpu {
    fn with_surface<T>(&mut self, recording: &Recording, look: impl FnOnce(&Surface) -> T) -> Result<T> {
        self.with_results(&[recording], |gpu| Ok(look(&gpu.results[recording.id()])))
    }

    pub fn read(&mut self, recording: &Recording, attachment: Attachment, rect: Rect) -> Result<Pixels> {
        self.with_surface(recording, |surface| surface.read(attachment, rect))
    }

    pub fn outcomes(&mut self, recording: &Recording) -> Result<Vec<Outcome>> {
        self.with_surface(recording, |surface| surface.outcomes.clone())
    }

    pub fn count_samples(&mut self, recording: &Recording) -> Result<Vec<u32>> {
        self.with_results(&sources(recording), |gpu| {
            let surface = gpu.starting_surface(recording)?;
            let surface = gpu.run(recording, surface, 0, usize::MAX)?;
            let counts = surface.outcomes.iter().map(|outcome| outcome.samples).collect();
            gpu.keep(recording.id(), surface);
            Ok(counts)
        })
    }

    /// The least of a few runs, after one that compiles.
    pub fn time(&mut self, recording: &Recording, from: usize) -> Result<f64> {
        self.with_results(&sources(recording), |gpu| {
            let mut times = Vec::new();
            while times.len() < 2 || (times.len() < 8 && times.iter().sum::<f64>() < 0.5) {
                let surface = gpu.starting_surface(recording)?;
                let surface = gpu.run(&recording.prefix(from), surface, 0, 0)?;
                unsafe { gpu.gl.finish() };
                let started = Instant::now();
                let surface = gpu.run(recording, surface, from, 0)?;
                unsafe { gpu.gl.finish() };
                times.push(started.elapsed().as_secs_f64());
                // It has no outcomes, so it is kept only to be reused.
                gpu.keep(Id::of(&times.len()), surface);
            }
            Ok(times.into_iter().fold(f64::INFINITY, f64::min))
        })
    }
}

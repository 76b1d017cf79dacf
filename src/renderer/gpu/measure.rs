//! What can be learnt from rendering a recording.

use std::time::Instant;

use glow::HasContext;

use super::Gpu;
use super::replay::Counted;
use super::surface::Surface;
use crate::values::error::Result;
use crate::values::format::Attachment;
use crate::values::pixels::Pixels;
use crate::values::protocol::{COUNTED_STEPS, StepStats};
use crate::values::recording::Recording;
use crate::values::shared::Id;
use crate::values::state::Rect;

impl Gpu {
    fn with_surface<T>(
        &mut self,
        recording: &Recording,
        counted: Counted,
        read: impl FnOnce(&Surface) -> T,
    ) -> Result<T> {
        self.with_results(&[recording], counted, |gpu| Ok(read(&gpu.results[recording.id()])))
    }

    pub fn cache_results(&mut self, recordings: &[Recording]) -> Result<()> {
        self.with_results(&Vec::from_iter(recordings), Counted::FirstSteps, |_| Ok(()))
    }

    pub fn read(&mut self, recording: &Recording, attachment: Attachment, rect: Rect) -> Result<Pixels> {
        self.with_surface(recording, Counted::FirstSteps, |surface| surface.read(attachment, rect))
    }

    /// With the surface's `nan_pixel`. It gives only the first steps even if more are known, so that a warm cache adds no notes.
    pub fn stats(&mut self, recording: &Recording) -> Result<(Vec<StepStats>, Option<[i32; 2]>)> {
        self.with_surface(recording, Counted::FirstSteps, |surface| {
            (surface.stats.iter().take(COUNTED_STEPS).copied().collect(), surface.nan_pixel)
        })
    }

    pub fn count_samples(&mut self, recording: &Recording) -> Result<Vec<u32>> {
        self.with_surface(recording, Counted::AllSteps, |surface| {
            surface.stats.iter().map(|stats| stats.samples).collect()
        })
    }

    /// The least of a few runs, after one that compiles.
    pub fn time(&mut self, recording: &Recording, from: usize) -> Result<f64> {
        let steps = recording.steps();
        let sources: Vec<_> = steps.iter().flat_map(|step| step.sources()).collect();
        self.with_results(&sources, Counted::FirstSteps, |gpu| {
            let mut times = Vec::new();
            while times.len() < 2 || (times.len() < 8 && times.iter().sum::<f64>() < 0.5) {
                let mut surface = gpu.starting_surface(recording, &steps)?;
                gpu.run(&mut surface, 0, &steps[..from], Counted::None)?;
                unsafe { gpu.gl.finish() };
                let started = Instant::now();
                gpu.run(&mut surface, from, &steps[from..], Counted::None)?;
                unsafe { gpu.gl.finish() };
                times.push(started.elapsed().as_secs_f64());
                // It has no stats, so it is kept only to be reused.
                gpu.keep(Id::of(&times.len()), surface);
            }
            Ok(times.into_iter().fold(f64::INFINITY, f64::min))
        })
    }
}

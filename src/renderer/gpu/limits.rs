//! Holds each draw to the time limit and to the renderer's loop limit.

use glow::HasContext;

use super::Gpu;
use super::program::use_covering_program;
use super::surface::Surface;
use crate::renderer::shader::guards::NO_FLAGS;
use crate::renderer::watchdog::{self, Task};
use crate::values::constants::RGBA32F;
use crate::values::draw::Draw;
use crate::values::error::{Result, bail};
use crate::values::format::{Attachment, SAMPLES, TargetFormat};
use crate::values::limits::MAX_SIZE;
use crate::values::number::LARGEST;
use crate::values::shared::Id;
use crate::values::state::State;

/// A slow processor gets through well over this many tokens of shader in a second.
const TOKENS_A_SECOND: f64 = 5e8;
/// What the fixed stages are taken to cost for a vertex and for a fragment, in tokens.
const FIXED_TOKENS: [f64; 2] = [200.0, 20.0];

/// The longest that a draw without loops can take, which is if every primitive covers the target.
fn worst_seconds(draw: &Draw, format: &TargetFormat) -> f64 {
    let [vertex, fragment] =
        [0, 1].map(|stage| draw.program.interface.inlined_sizes[stage] as f64 + FIXED_TOKENS[stage]);
    let samples = format.area() as f64 * if format.antialias { f64::from(SAMPLES) } else { 1.0 };
    draw.range.count() as f64 * f64::from(draw.instances) * (vertex + samples * fragment) / TOKENS_A_SECOND
}

impl Gpu {
    /// After how many iterations the renderer ends a loop, if it does so early. It disturbs GL's state.
    pub fn loop_limit(&mut self) -> Result<Option<u32>> {
        const TRIED: u32 = 100_000;
        if !self.info.is_llvmpipe() {
            return Ok(None);
        }
        let surface = Surface::new(self.gl, &TargetFormat::single(1, 1, RGBA32F))?;
        let counting = format!(
            "out vec4 turns; void main() {{ float n = 0.0; do n++; while (n < {TRIED}.0 * gl_FragCoord.w); turns = vec4(n); }}"
        );
        self.cover(&surface, &State::new(1, 1), &use_covering_program(self.gl, &counting)?, &[])?;
        let turns = surface.read(Attachment::Color(0), [0, 0, 1, 1]).color(0)[0] as u32;
        // The limit is on jumps back, and the first pass needs none.
        Ok((turns < TRIED).then(|| turns.saturating_sub(1)))
    }

    /// Has `issue` make a draw's calls under the watchdog.
    ///
    /// GL queues draws, and waiting for each would be slow. So quick ones may queue up, as far as they cannot pass the
    /// time limit together, and any other is waited for on its own.
    pub(super) fn run_draw(
        &mut self,
        draw: &Draw,
        step: Id,
        format: &TargetFormat,
        issue: impl FnOnce(&mut Gpu) -> Result<()>,
    ) -> Result<()> {
        let (seconds, allowed) = (worst_seconds(draw, format), f64::from(draw.time_limit));
        if self.queued_seconds > 0.0 && self.queued_seconds + seconds > allowed {
            self.finish()?;
        }
        if let Some(allocator) = &mut self.register_allocator {
            allocator.choose_for(draw);
        }
        watchdog::run(Task::Draw(step, [format.width, format.height]), draw.time_limit, || {
            issue(self)?;
            self.queued_seconds += seconds;
            if draw.program.interface.has_loops || seconds > allowed {
                self.finish()?;
                self.check_loop_limit()?;
            }
            Ok(())
        })
    }

    fn finish(&mut self) -> Result<()> {
        unsafe { self.gl.finish() };
        self.queued_seconds = 0.0;
        self.check_errors()
    }

    /// Reads one of the flags, and lowers it.
    fn take_flag(&self, index: usize) -> Option<u32> {
        let (buffer, mut flags) = (self.flags.as_ref()?, NO_FLAGS);
        unsafe { self.gl.memory_barrier(glow::BUFFER_UPDATE_BARRIER_BIT) };
        buffer.read(bytemuck::bytes_of_mut(&mut flags));
        (flags[index] != NO_FLAGS[index]).then(|| {
            buffer.write(4 * index as u32, bytemuck::bytes_of(&NO_FLAGS[index]));
            flags[index]
        })
    }

    fn check_loop_limit(&mut self) -> Result<()> {
        if self.info.is_llvmpipe() && self.take_flag(0).is_some() {
            // With no limit of the renderer's, the flag means that the guard's own count overflowed.
            let limit = self.loop_limit()?.unwrap_or(LARGEST);
            bail!(
                "a shader's loops passed this renderer's loop limit of {limit} iterations, so the picture would be wrong. All \
                 the loops of a few neighbouring pixels or vertices share that count. The draw was dropped. Check that each \
                 loop ends, or make fewer iterations"
            );
        }
        Ok(())
    }

    /// The lowest pixel for which a fragment shader has given NaN since this was last called.
    pub(super) fn take_nan_pixel(&mut self) -> Option<[i32; 2]> {
        let index = std::mem::take(&mut self.may_have_flags).then(|| self.take_flag(1))??;
        Some([index % MAX_SIZE, index / MAX_SIZE].map(u32::cast_signed))
    }
}

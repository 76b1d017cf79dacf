//! Runs a traced shader, and reads what it logged in its storage buffer.

use std::time::Instant;

use glow::HasContext;

use super::Gpu;
use super::objects::Buffer;
use super::replay::Counted;
use super::surface::Surface;
use crate::renderer::shader::logging::{BINDING, Header};
use crate::values::constants::{POINTS, RASTERIZER_DISCARD, RGBA8};
use crate::values::draw::{Draw, Range};
use crate::values::error::{Result, bail};
use crate::values::format::TargetFormat;
use crate::values::limits::LOGGED_SLOTS;
use crate::values::state::State;
use crate::values::step::{Clear, Step};
use crate::values::trace::Subject;

const HEADER_SLOTS: usize = 2;

pub struct Log {
    pub slots: Vec<[u32; 4]>,
    pub is_complete: bool,
}

impl Gpu {
    pub fn log(&mut self, draw: Draw, subject: &Subject) -> Result<Log> {
        if self.flags.is_none() {
            bail!("a trace needs storage buffers, which {} lacks: use `probe` at a line", self.info.name);
        }
        let time_limit = draw.time_limit;
        let ([x, y], clear, draw, vertex) = match *subject {
            Subject::Fragment(at, ref clear) => (at, (**clear).clone(), draw, [0; 2]),
            Subject::Vertex { id, instance } => {
                let (range, state) =
                    (Range::Arrays { first: id, count: 1 }, draw.state.with(RASTERIZER_DISCARD));
                let point = Draw { mode: POINTS, range, instances: instance + 1, ..draw.with_state(state) };
                ([0, 0], Clear::fresh(State::new(1, 1)), point, [id, instance])
            }
        };
        let (format, steps) = (
            TargetFormat::single(x as u32 + 1, y as u32 + 1, RGBA8),
            [&Step::Clear(clear), &Step::Draw(draw)],
        );
        self.with_results(&steps[1].sources().collect::<Vec<_>>(), Counted::FirstSteps, |gpu| {
            let mut surface = Surface::new(gpu.gl, &format)?;
            let mut run = |gpu: &mut Gpu, buffer: &Buffer, header: Header| -> Result<()> {
                buffer.write(0, bytemuck::bytes_of(&header.slots()));
                unsafe { gpu.gl.bind_buffer_base(glow::SHADER_STORAGE_BUFFER, BINDING, Some(buffer.name)) };
                gpu.run(&mut surface, 0, &steps, Counted::None)?;
                unsafe { gpu.gl.memory_barrier(glow::BUFFER_UPDATE_BARRIER_BIT) };
                Ok(())
            };
            // The first run only measures.
            let mut slots = vec![[0; 4]; HEADER_SLOTS + 1];
            let buffer = Buffer::filled(gpu.gl, bytemuck::cast_slice(&slots))?;
            run(gpu, &buffer, Header { first: 1, vertex, ..Header::default() })?;
            buffer.read(bytemuck::cast_slice_mut(&mut slots));
            let ([length, stride, ..], started) = (slots[0], Instant::now());
            if length == 0 {
                bail!("the shader did not run for this fragment or vertex when it was traced");
            }
            slots.resize(HEADER_SLOTS + LOGGED_SLOTS.min(length as usize), [0; 4]);
            let buffer = Buffer::filled(gpu.gl, bytemuck::cast_slice(&slots))?;
            for first in 0..stride {
                run(gpu, &buffer, Header { first, stride, vertex, ..Header::default() })?;
                if started.elapsed().as_secs_f32() > time_limit {
                    bail!("this trace passed the time limit of {time_limit} s: use `probe` at a line, or make the loops shorter");
                }
            }
            buffer.read(bytemuck::cast_slice_mut(&mut slots));
            Ok(Log { is_complete: length as usize <= LOGGED_SLOTS, slots: slots.split_off(HEADER_SLOTS) })
        })
    }
}

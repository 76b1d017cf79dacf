//! Reads what a vertex shader outputs, by transform feedback.

use glow::HasContext;

use super::Gpu;
use super::objects::Buffer;
use super::replay::Counted;
use super::surface::Surface;
use crate::renderer::calls::{Call, lower_bindings, lower_range, lower_state};
use crate::renderer::shader::driver_name;
use crate::values::constants::{POINTS, RASTERIZER_DISCARD, RGBA8, UNSIGNED_INT};
use crate::values::draw::{Draw, Range};
use crate::values::error::Result;
use crate::values::format::TargetFormat;
use crate::values::interface::Variable;
use crate::values::numbers::Numbers;
use crate::values::shared::Id;

/// The first `most` vertices of one instance, without the restarts.
fn first_vertices(range: &Range, most: usize) -> Range {
    match *range {
        Range::Arrays { first, count } => Range::Arrays { first, count: count.min(most as u32) },
        Range::Elements { largest, .. } => {
            let bytes = range.ids().flatten().take(most).flat_map(u32::to_ne_bytes).collect();
            Range::Elements { indices: Numbers { scalar: UNSIGNED_INT, bytes }.share(), largest }
        }
    }
}

impl Gpu {
    pub fn capture(&mut self, draw: &Draw, most: usize, varyings: bool) -> Result<Numbers> {
        self.with_results(&draw.sources().collect::<Vec<_>>(), Counted::FirstSteps, |gpu| {
            gpu.capture_all(draw, most, varyings)
        })
    }

    pub fn transform_feedback(&mut self, draw: &Draw, varying: &str) -> Result<Numbers> {
        let (ty, components) = draw.program.interface.vertex_output(varying)?;
        let name = if varying == "gl_Position" { varying.into() } else { driver_name(varying) };
        let bytes = self.with_results(&draw.sources().collect::<Vec<_>>(), Counted::FirstSteps, |gpu| {
            gpu.capture_one(draw, &draw.range, draw.instances as usize, &name, components)
        })?;
        Ok(Numbers { scalar: ty.base.scalar(), bytes })
    }

    fn capture_all(&mut self, draw: &Draw, most: usize, varyings: bool) -> Result<Numbers> {
        let varyings = if varyings { &draw.program.interface.varyings[..] } else { &[] };
        let range = first_vertices(&draw.range, most);
        let instances = (draw.instances as usize).min(most / range.count().max(1));
        let vertices = range.count() * instances;
        // A driver need only capture 64 components at once, so each varying has a pass of its own.
        let mut columns = vec![(4, self.capture_one(draw, &range, instances, "gl_Position", 4)?)];
        for varying @ Variable { name, .. } in varyings {
            let words = varying.components();
            let bytes = match varying.used {
                true => self.capture_one(draw, &range, instances, &driver_name(name), words)?,
                false => vec![0; vertices * words * 4],
            };
            columns.push((words, bytes));
        }
        let rows = (0..vertices).flat_map(|vertex| {
            columns.iter().map(move |(words, bytes)| &bytes[vertex * words * 4..][..words * 4])
        });
        Ok(Numbers { scalar: UNSIGNED_INT, bytes: rows.collect::<Vec<_>>().concat() })
    }

    fn capture_one(
        &mut self,
        draw: &Draw,
        range: &Range,
        instances: usize,
        name: &str,
        words: usize,
    ) -> Result<Vec<u8>> {
        let mut bytes = vec![0; range.count() * instances * words * 4];
        if bytes.is_empty() {
            return Ok(bytes);
        }
        self.prepare_textures(draw)?;
        let surface = Surface::new(self.gl, &TargetFormat::single(1, 1, RGBA8))?;
        surface.bind();
        let (mut calls, mut state) = (Vec::new(), *draw.state);
        state.switch(RASTERIZER_DISCARD, true);
        lower_state(&state, None, &mut calls);
        lower_bindings(draw, None, &mut calls);
        calls.retain(|call| !matches!(call, Call::UseProgram(_)));
        // As points, since feedback repeats the vertices of a strip and drops an incomplete triangle.
        calls.push(lower_range(POINTS, range, instances as u32));
        let buffer = Buffer::filled(self.gl, &bytes)?;
        self.run_draw(draw, Id::of(draw), &surface.format, |gpu| {
            let program = gpu.program(&draw.program, &[name])?;
            gpu.use_program(program);
            unsafe {
                gpu.gl.bind_buffer_base(glow::TRANSFORM_FEEDBACK_BUFFER, 0, Some(buffer.name));
                gpu.gl.begin_transform_feedback(glow::POINTS);
            }
            let executed = calls.iter().try_for_each(|call| gpu.execute(call));
            unsafe { gpu.gl.end_transform_feedback() };
            executed
        })?;
        buffer.read(&mut bytes);
        Ok(bytes)
    }
}

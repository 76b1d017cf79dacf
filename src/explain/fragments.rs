//! Picks out the fragments that a draw makes at one pixel.

use std::sync::Arc;

use super::replays::{blank_like, samples_after, unobstructed};
use crate::client;
use crate::values::constants::*;
use crate::values::draw::{Draw, Uniform};
use crate::values::error::Result;
use crate::values::expression::Expression;
use crate::values::format::{Attachment, TargetFormat};
use crate::values::glsl_type::{Base, GlslType};
use crate::values::protocol::Instrument;
use crate::values::recording::Recording;
use crate::values::report::{DISCARDS_UNIFORM, PART_UNIFORM, ReportPart};
use crate::values::shared::Shared;
use crate::values::state::{State, Stencil};
use crate::values::step::{Clear, Step};

/// The stencil buffer counts a pixel's fragments, and wraps round. So it can pick only among the last so many.
pub const PICKABLE: u32 = 256;

#[derive(Clone, Copy)]
pub struct Fragment {
    pub color: [f32; 4],
    pub depth: f32,
    pub is_front: bool,
    pub discarded: bool,
}

/// Which of a draw's fragments at a pixel.
#[derive(Clone, Copy)]
pub enum Pick {
    /// Counted from 0. It must be among the last [`PICKABLE`].
    Nth(u32),
    /// The last that passes the draw's own tests, if the pixel starts with this depth and stencil value.
    LastWritten(f32, u8),
}

/// A clear, and a state under which the picked fragment is the last to pass the tests. `own` is the draw's state.
pub fn picking(own: &State, [x, y]: [i32; 2], pick: Pick) -> (Clear, State) {
    let (mut state, mut clear) = (
        unobstructed(own).scissored_to([x, y, 1, 1]),
        Clear::fresh(State::new(0, 0).scissored_to([x, y, 1, 1])),
    );
    match pick {
        Pick::Nth(nth) => {
            state.switch(STENCIL_TEST, true);
            state.stencil = [Stencil {
                func: EQUAL,
                reference: nth as u8,
                read_mask: 255,
                write_mask: 255,
                ops: [INCR_WRAP; 3],
            }; 2];
        }
        Pick::LastWritten(depth, stencil) => {
            (clear.depth, clear.stencil) = (depth, stencil);
            [CULL_FACE, DEPTH_TEST, STENCIL_TEST]
                .into_iter()
                .for_each(|test| state.switch(test, own.is_on(test)));
        }
    }
    (clear, state)
}

/// A draw whose fragment shader reports on itself.
pub struct Inspector {
    draw: Draw,
    /// Grows with each question, so that the renderer goes on with one surface.
    scratch: Recording,
    depth: DepthFormat,
}

impl Inspector {
    /// Its colour is the one that the draw writes to the attachment `output`.
    pub fn new(
        recording: &Recording,
        draw: &Draw,
        expression: Option<&Expression>,
        output: usize,
    ) -> Result<Inspector> {
        let (program, expression) = (draw.program.clone(), expression.cloned());
        let program = Shared::new(client::ask(Instrument {
            program,
            expression,
            output,
            time_limit: draw.time_limit,
        })?);
        Ok(Inspector {
            draw: Draw { program, ..draw.clone() },
            scratch: blank_like(recording, RGBA32F),
            depth: recording.format.depth,
        })
    }

    /// For another draw with the same shaders.
    pub fn of_sibling(&self, draw: &Draw) -> Inspector {
        Inspector {
            draw: Draw { program: self.draw.program.clone(), ..draw.clone() },
            scratch: self.scratch.clone(),
            depth: self.depth,
        }
    }

    /// Without `discards`, a discarded fragment reports like any other.
    pub fn draw(&self, part: ReportPart, state: State, discards: bool) -> Step {
        let mut draw = self.draw.with_state(state);
        for (name, base, value) in
            [(PART_UNIFORM, Base::Int, part.number()), (DISCARDS_UNIFORM, Base::Bool, discards.into())]
        {
            draw.uniforms.insert(
                name.into(),
                Uniform::Numbers(GlslType::numeric(base, 1, 1), Arc::new([value.into()])),
            );
        }
        Step::Draw(draw)
    }

    pub fn read(&mut self, at: [i32; 2], pick: Pick, part: ReportPart) -> Result<[f32; 4]> {
        let (clear, state) = picking(&self.draw.state, at, pick);
        let draw = self.draw(part, state, matches!(pick, Pick::LastWritten(..)));
        // Counting needs a stencil buffer, and the draw's own depth test needs its own format.
        let depth = if let Pick::Nth(_) = pick { DEPTH24_STENCIL8 } else { self.depth };
        if self.scratch.format.depth != depth {
            self.scratch = Recording::new(TargetFormat { depth, ..self.scratch.format.clone() });
        }
        self.scratch = self.scratch.clone().followed_by(Step::Clear(clear)).followed_by(draw);
        Ok(client::read_pixel(&self.scratch, Attachment::Color(0), at)?.color(0))
    }

    pub fn fragment(&mut self, at: [i32; 2], pick: Pick) -> Result<Fragment> {
        let [discarded, is_front, depth, _] = self.read(at, pick, ReportPart::Status)?;
        Ok(Fragment {
            color: self.read(at, pick, ReportPart::Color)?,
            depth,
            is_front: is_front != 0.0,
            discarded: discarded != 0.0,
        })
    }
}

/// The last of a draw's fragments at a pixel to be stored, if any is. `step` is the draw's position.
pub fn last_written(
    recording: &Recording,
    step: usize,
    draw: &Draw,
    at @ [x, y]: [i32; 2],
) -> Result<Option<Pick>> {
    let (before, pixel) = (recording.prefix(step), [x, y, 1, 1]);
    let packed = client::read_pixel(&before, Attachment::DepthStencil, at)?;
    let is_written = draw.state.scissor_covers(pixel)
        && samples_after(&before, [draw.with_state(draw.state.scissored_to(pixel))])?[0] > 0;
    Ok(is_written.then(|| Pick::LastWritten(packed.stored_depth(0) as f32, packed.stencil(0))))
}

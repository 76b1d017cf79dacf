//! The changes that replays have in common.

use std::collections::hash_map::{Entry, HashMap};

use crate::client;
use crate::values::constants::*;
use crate::values::draw::Draw;
use crate::values::error::{Result, bail, counted};
use crate::values::format::{Attachment, TargetFormat};
use crate::values::interface::Linked;
use crate::values::protocol::Count;
use crate::values::recording::Recording;
use crate::values::shader_text::{ShaderText, Stage};
use crate::values::shared::{Id, Shared};
use crate::values::state::State;
use crate::values::step::Step;

/// With nothing left that could stop or alter a fragment.
pub fn unobstructed(state: &State) -> State {
    let obstacles = [
        BLEND,
        CULL_FACE,
        DEPTH_TEST,
        RASTERIZER_DISCARD,
        SAMPLE_ALPHA_TO_COVERAGE,
        SCISSOR_TEST,
        STENCIL_TEST,
    ];
    let mut state = state.without(&obstacles);
    state.color_mask = [true; 4];
    state
}

/// Testing as before, and storing nothing.
pub fn read_only(mut state: State) -> State {
    (state.color_mask, state.depth_mask) = ([false; 4], false);
    state.stencil.iter_mut().for_each(|side| side.write_mask = 0);
    state
}

/// An empty target of the same size.
pub fn blank_like(recording: &Recording, color: ColorFormat) -> Recording {
    Recording::new(TargetFormat::single(recording.format.width, recording.format.height, color))
}

/// Swaps fragment shaders for one that writes 1 to every channel.
#[derive(Default)]
pub struct Silhouettes(HashMap<Id, Shared<Linked>>);

impl Silhouettes {
    pub fn of(&mut self, draw: &Draw, state: State) -> Result<Draw> {
        if let Entry::Vacant(entry) = self.0.entry(draw.program.id()) {
            let white = match draw.program.interface.is_es3 {
                true => "#version 300 es\nout highp vec4 color; void main() { color = vec4(1); }",
                false => "void main() { gl_FragColor = vec4(1); }",
            };
            entry.insert(client::link_program(
                draw.program.vertex.clone(),
                ShaderText::new(Stage::Fragment, white),
                draw.time_limit,
            )?);
        }
        Ok(Draw { program: self.0[&draw.program.id()].clone(), ..draw.with_state(state) })
    }
}

/// The samples that each of `draws` passes, drawn in turn after `start`.
pub fn samples_after(start: &Recording, draws: impl IntoIterator<Item = Draw>) -> Result<Vec<u32>> {
    let replay = draws.into_iter().fold(start.clone(), |replay, draw| replay.followed_by(Step::Draw(draw)));
    Ok(client::ask(Count { recording: replay })?.split_off(start.step_count()))
}

/// A pixel from the midst of those that a draw reaches under its cull and scissor settings.
pub fn a_covered_pixel(recording: &Recording, draw: &Draw) -> Result<Option<[i32; 2]>> {
    let mut state = draw.state.without(&[BLEND, DEPTH_TEST, STENCIL_TEST]);
    state.color_mask = [true; 4];
    let mask = blank_like(recording, RGBA8).followed_by(Step::Draw(Silhouettes::default().of(draw, state)?));
    let mask = client::read(&mask, Attachment::Color(0))?.data.bytes;
    let covered: Vec<_> = (0..mask.len() / 4).filter(|at| mask[at * 4] != 0).collect();
    let width = recording.format.width as usize;
    let Some(y) = covered.get(covered.len() / 2).map(|at| at / width) else { return Ok(None) };
    let row: Vec<_> = covered.iter().filter(|at| *at / width == y).collect();
    Ok(Some([(row[row.len() / 2] % width) as i32, y as i32]))
}

/// The draw with this number, or the last, with its position and number.
pub fn find_draw(recording: &Recording, number: Option<f64>) -> Result<(usize, usize, &Draw)> {
    let (folded, last) = (recording.draws_in_snapshot(), recording.draws().last());
    match (number, last) {
        (None, Some(last)) => Ok(last),
        (Some(wanted), _)
            if let Some(found) = recording.draws().find(|(_, number, _)| *number as f64 == wanted) =>
        {
            Ok(found)
        }
        _ if folded > 0 && number.is_none_or(|wanted| (1.0..=folded as f64).contains(&wanted)) => {
            bail!(
                "the first {} are now a snapshot, and can no longer be examined: draw fewer since the last full clear",
                counted(folded, "draw")
            )
        }
        (Some(wanted), Some((_, last, _))) => {
            bail!("there is no draw {wanted}: since the last full clear they run from 1 to {last}")
        }
        _ => bail!("nothing has been drawn since the last full clear, so there is no draw to examine"),
    }
}

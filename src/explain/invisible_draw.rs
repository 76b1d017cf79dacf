//! Why a draw whose fragments got through still cannot be seen.

use super::event::{blending, mask_call};
use super::fragments::{Inspector, last_written};
use super::note::{Cause, Finding};
use super::replays::a_covered_pixel;
use crate::client;
use crate::display::text;
use crate::values::constants::BLEND;
use crate::values::draw::Draw;
use crate::values::error::Result;
use crate::values::format::Attachment;
use crate::values::interface::Variable;
use crate::values::pixels::{Pixels, only_erased};
use crate::values::recording::Recording;
use crate::values::step::Step;

fn colors(recording: &Recording) -> Result<Vec<Pixels>> {
    (0..recording.format.colors.len())
        .map(|index| client::read(recording, Attachment::Color(index)))
        .collect()
}

/// The words that follow "draw 2", and the reason. `None` if it can be seen.
pub fn diagnose(recording: &Recording, step: usize, draw: &Draw) -> Result<Option<(&'static str, Finding)>> {
    let (start, state) = (recording.prefix(step), *draw.state);
    let before = colors(&start)?;
    let colors_after = |state| colors(&start.clone().followed_by(Step::Draw(draw.with_state(state))));
    let after = colors_after(state)?;
    if after != before {
        let culprit = draw.unset_color().filter(|_| only_erased(&before, &after));
        let text = |uniform: &Variable| {
            format!(
                "the {} uniform `{}` was never set, so it is all zeros",
                uniform.type_name(),
                uniform.name
            )
        };
        return Ok(
            culprit.map(|uniform| (" left its pixels transparent", (Cause::UnsetUniform, text(uniform))))
        );
    }
    let unchanged = |cause, text| Ok(Some((" changed no pixels", (cause, text))));
    let mut unmasked = state;
    unmasked.color_mask = [true; 4];
    if state.color_mask == [false; 4] || (unmasked != state && colors_after(unmasked)? != before) {
        return unchanged(Cause::ColorMask, format!("{} keeps its colour out", mask_call(&state)));
    }
    let Some(at) = a_covered_pixel(recording, draw)? else { return Ok(None) };
    let Some(pick) = last_written(recording, step, draw, at)? else { return Ok(None) };
    let color = Inspector::new(recording, draw, None, 0)?.fragment(at, pick)?.color;
    let (shown, unset) = (text::floats(&color), draw.unset_color().or(draw.unset_uniforms().next()));
    let unset = unset.map_or_default(|uniform| format!(". Uniform `{}` was never set", uniform.name));
    if state.is_on(BLEND) && colors_after(unmasked.without(&[BLEND]))? != before {
        let alpha = if color[3] <= 0.0 { ", with alpha 0" } else { "" };
        unchanged(
            Cause::Blending,
            format!(
                "blending ({}) left every pixel as it was. Its colour is {shown}{alpha}{unset}",
                blending(&state)
            ),
        )
    } else if color[3] <= 0.0 && !recording.format.holds_integers() {
        unchanged(Cause::Alpha, format!("its colour is {shown}, and alpha 0 is transparent{unset}"))
    } else {
        unchanged(Cause::SameColor, format!("its colour, {shown}, is what was already there{unset}"))
    }
}

//! Chooses the fragment that a question about a pixel is about.

use super::fragments::{PICKABLE, Pick, last_written};
use super::history;
use super::replays::{find_draw, unobstructed};
use crate::values::draw::Draw;
use crate::values::error::{Result, bail};
use crate::values::recording::Recording;

#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    /// The draw's position among the steps.
    pub step: usize,
    pub number: usize,
    pub draw: &'a Draw,
    /// The fragments that the draw brings to the pixel.
    pub count: u32,
    pub pick: Pick,
    pub is_written: bool,
    /// Whether it is known that no later step changes the pixel's colour.
    pub is_last: bool,
}

fn candidate<'a>(
    recording: &Recording,
    found: (usize, usize, &'a Draw),
    at: [i32; 2],
    counts: &[u32],
) -> Result<Candidate<'a>> {
    let (step, number, draw) = found;
    let count = counts[step];
    // Asking would run the shader, and maybe compile it again.
    let is_certain = unobstructed(&draw.state) == *draw.state && !draw.program.interface.discards;
    let written =
        if is_certain { Some(Pick::Nth(count - 1)) } else { last_written(recording, step, draw, at)? };
    let (pick, is_last) =
        (written.unwrap_or(Pick::Nth(count - 1)), counts[step + 1..].iter().all(|count| *count == 0));
    Ok(Candidate { step, number, draw, count, pick, is_written: written.is_some(), is_last })
}

/// The last draw, unless that is the panorama of a `%%shader` cell's cube.
pub fn last_users_draw(recording: &Recording) -> Result<(usize, usize, &Draw)> {
    let last = find_draw(recording, None)?;
    if last.2.program.fragment.is_added() {
        bail!(
            "this picture only shows a cube, so its pixels have no fragments of that shader: `passes` shows its faces"
        );
    }
    Ok(last)
}

/// The fragment that gave the pixel its colour, if any did, and then those of later draws, last first. There is at least one.
pub fn fragments(recording: &Recording, at @ [x, y]: [i32; 2]) -> Result<Vec<Candidate<'_>>> {
    let (counts, mut candidates) = (history::arrivals(recording, at)?, Vec::new());
    let steps = recording.steps();
    let copy = |step: usize| steps[step].as_blit().filter(|blit| blit.writes_color(0) && counts[step] > 0);
    let last_copy = (0..steps.len()).rev().find_map(|step| Some((step, copy(step)?)));
    if last_copy.is_none() {
        last_users_draw(recording)?;
    }
    for found in recording
        .visible_draws()
        .filter(|(step, ..)| last_copy.is_none_or(|(copy, _)| *step > copy))
        .filter(|(step, _, draw)| counts[*step] > 0 && !draw.program.fragment.is_added())
        .collect::<Vec<_>>()
        .into_iter()
        .rev()
    {
        let found = candidate(recording, found, at, &counts)?;
        if found.is_written && found.draw.state.color_mask.contains(&true) {
            let later = steps.iter().zip(&counts).skip(found.step + 1);
            let is_last = later.filter(|(_, count)| **count > 0).all(|(step, _)| step.as_draw().is_some());
            candidates.insert(0, Candidate { is_last, ..found });
            return Ok(candidates);
        }
        candidates.push(found);
    }
    if let Some([from_x, from_y]) =
        last_copy.filter(|(_, blit)| !blit.is_implied).and_then(|(_, blit)| blit.source_pixel(at))
    {
        bail!(
            "a blit copied pixel ({x}, {y}) from pixel ({from_x}, {from_y}) of another framebuffer: ask that one's `canvas()`"
        );
    }
    if candidates.is_empty() {
        bail!(
            "no draw covers pixel ({x}, {y}), so no fragment shader ran there: `vertices()` shows where the last draw landed"
        );
    }
    Ok(candidates)
}

/// The first of [`fragments`], or that of one draw. Where it can, its pick holds even if the tests come before the shader.
pub fn exact_fragment(
    recording: &Recording,
    at @ [x, y]: [i32; 2],
    number: Option<f64>,
) -> Result<Candidate<'_>> {
    let mut chosen = match number {
        None => fragments(recording, at)?[0],
        Some(_) => {
            let (found @ (step, number, _), counts) =
                (find_draw(recording, number)?, history::arrivals(recording, at)?);
            if counts[step] == 0 {
                bail!(
                    "draw {number} does not cover pixel ({x}, {y}): `vertices_of({number})` shows where it landed"
                );
            }
            candidate(recording, found, at, &counts)?
        }
    };
    let Candidate { step, number, draw, count, .. } = chosen;
    if count == 1 {
        chosen.pick = Pick::Nth(0);
    } else if matches!(chosen.pick, Pick::LastWritten(..)) && count <= PICKABLE {
        let events = history::of_draw(recording, (step, number, draw), at, count, 0)?;
        let last = events.iter().rposition(|event| event.written).filter(|_| events.len() == count as usize);
        chosen.pick = last.map_or(chosen.pick, |nth| Pick::Nth(nth as u32));
    }
    Ok(chosen)
}

//! Finds the stage at which a draw lost its last fragment, by turning the stages on one at a time.

use super::geometry_faults;
use super::history;
use super::note::{Cause, Finding};
use super::replays::{Silhouettes, a_covered_pixel, read_only, samples_after, unobstructed};
use crate::display::text;
use crate::values::constants::*;
use crate::values::draw::Draw;
use crate::values::error::Result;
use crate::values::recording::Recording;

/// In the order that a fragment meets them.
const STAGES: [(Cause, Option<Capability>); 6] = [
    (Cause::Culled, Some(CULL_FACE)),
    (Cause::Scissor, Some(SCISSOR_TEST)),
    (Cause::Discard, None),
    (Cause::Alpha, Some(SAMPLE_ALPHA_TO_COVERAGE)),
    (Cause::StencilTest, Some(STENCIL_TEST)),
    (Cause::DepthTest, Some(DEPTH_TEST)),
];

pub fn diagnose(
    recording: &Recording,
    entry @ (step, _, draw): (usize, usize, &Draw),
) -> Result<Option<Finding>> {
    let state = &draw.state;
    if state.is_on(RASTERIZER_DISCARD) {
        return Ok(Some((Cause::RasterizerDiscard, "RASTERIZER_DISCARD is on".into())));
    }
    let bare = read_only(unobstructed(state));
    let mut replays = vec![if draw.program.interface.discards {
        Silhouettes::default().of(draw, bare)?
    } else {
        draw.with_state(bare)
    }];
    let stages: Vec<_> = STAGES
        .into_iter()
        .filter(|(_, switch)| switch.map_or(draw.program.interface.discards, |switch| state.is_on(switch)))
        .collect();
    for (_, switch) in &stages {
        let last = &replays[replays.len() - 1];
        replays.push(match switch {
            Some(switch) => last.with_state(last.state.with(*switch)),
            None => Draw { program: draw.program.clone(), ..last.clone() },
        });
    }
    let counts = samples_after(&recording.prefix(step), replays)?;
    let Some(lost) = counts.iter().position(|count| *count == 0) else { return Ok(None) };
    let Some((cause, switch)) = lost.checked_sub(1).map(|stage| stages[stage]) else {
        return geometry_faults::diagnose(draw, &recording.format).map(Some);
    };
    let all = if counts[lost - 1] == counts[0] { "all" } else { "all that got so far" };
    let text = match cause {
        Cause::Culled if state.cull_face == FRONT_AND_BACK => {
            "every triangle was culled, by cull_face(FRONT_AND_BACK)".into()
        }
        Cause::Culled => {
            let side = if state.cull_face == BACK { "back" } else { "front" };
            let order = if (state.cull_face == BACK) == (state.front_face == CCW) {
                "clockwise"
            } else {
                "counter-clockwise"
            };
            format!(
                "every triangle in view was culled as {side}-facing: its corners run {order}, with front_face({})",
                state.front_face
            )
        }
        Cause::Scissor => {
            format!("it lies outside scissor{}", text::tuple(state.scissor.map(|side| side.to_string())))
        }
        Cause::Discard => "the fragment shader ran `discard` for every fragment".into(),
        Cause::Alpha => "its alpha is too low for SAMPLE_ALPHA_TO_COVERAGE to keep a sample".into(),
        _ => {
            let name = if cause == Cause::DepthTest { "depth" } else { "stencil" };
            let example = failed_test(recording, entry, switch)
                .unwrap_or(None)
                .map_or_default(|operands| format!(" ({operands} is false)"));
            format!("{all} failed the {name} test{example}")
        }
    };
    Ok(Some((cause, text)))
}

/// The operands of that test for one fragment that failed it.
fn failed_test(
    recording: &Recording,
    entry @ (step, _, draw): (usize, usize, &Draw),
    kind: Option<Capability>,
) -> Result<Option<String>> {
    let Some(at) = a_covered_pixel(recording, draw)? else { return Ok(None) };
    let recording = &recording.prefix(step + 1).without_antialiasing();
    let events = history::of_draw(recording, entry, at, history::arrivals(recording, at)?[step], 0)?;
    Ok(events
        .into_iter()
        .flat_map(|event| event.tests)
        .find(|test| Some(test.kind) == kind && !test.passed)
        .map(|test| test.operands))
}

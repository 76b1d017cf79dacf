//! Finds a viewport that was left as it was when another target was bound.

use crate::values::constants::RASTERIZER_DISCARD;
use crate::values::draw::Draw;
use crate::values::format::TargetFormat;
use crate::values::recording::Recording;

/// The number of the draw, if it is one of the picture's own, and the note.
pub fn diagnose(recording: &Recording) -> Option<(Option<usize>, String)> {
    let note = |draw: &Draw,
                TargetFormat { width, height, .. }: &TargetFormat,
                target: &str,
                effect: &str| {
        let [_, _, across, up] = draw.state.viewport;
        format!(
            "viewport(0, 0, {across}, {up}) {effect} the {width}×{height} {target}. bind_framebuffer leaves the viewport as it \
             is: call viewport(0, 0, {width}, {height}) after it"
        )
    };
    let overflows = |draw: &Draw, format: &TargetFormat| matches!(draw.state.viewport, [0, 0, across, up] if across as u32 > format.width || up as u32 > format.height);
    let (format, own) = (&recording.format, recording.visible_draws().collect::<Vec<_>>());
    if let Some((_, number, draw)) = own.iter().find(|(.., draw)| overflows(draw, format)) {
        return Some((Some(*number), note(draw, format, "target", "puts part of the drawing outside")));
    }
    // Unless every draw has the size of a framebuffer that it samples, a small viewport is likely to be an inset.
    let is_left_over = |draw: &Draw| {
        draw.state.viewport != format.rect()
            && draw.sources().any(|source| source.format.rect() == draw.state.viewport)
    };
    if let Some((_, number, draw)) = own.first().filter(|_| own.iter().all(|(.., draw)| is_left_over(draw))) {
        return Some((Some(*number), note(draw, format, "target", "covers only part of")));
    }
    let mut sampled = (recording.nesting() > 0).then(|| recording.all_draws()).into_iter().flatten();
    let (pass, draw) = sampled.find(|(pass, draw)| {
        pass.format != *format && !draw.state.is_on(RASTERIZER_DISCARD) && overflows(draw, &pass.format)
    })?;
    Some((
        None,
        note(draw, &pass.format, "framebuffer that this picture samples", "puts part of a drawing outside"),
    ))
}

//! Pictures of what a canvas holds besides its colours.

use super::picture::Picture;
use super::primitives::assemble;
use super::replays::{Silhouettes, blank_like, unobstructed};
use super::scale::{Ramp, false_color, range_of};
use crate::link;
use crate::values::constants::*;
use crate::values::draw::{Draw, Range, Step};
use crate::values::error::Result;
use crate::values::image::{Attachment, Pixels, over_checkerboard};
use crate::values::number::whole;
use crate::values::numbers::Numbers;
use crate::values::recording::Recording;

/// A perspective camera crowds depths together. Closer than this, they are spread over the whole scale.
const NARROW_DEPTHS: f32 = 0.2;

fn scalars(pixels: &Pixels, value: impl Fn(usize) -> f32) -> Vec<Option<[f32; 3]>> {
    (0..pixels.count()).map(|at| Some([value(at); 3])).collect()
}

fn shown_pixels(recording: &Recording) -> Result<Vec<[u8; 4]>> {
    let (rgba, width) =
        (link::read(recording, recording.first_color()?)?.into_rgba(), recording.format.width as usize);
    Ok(rgba
        .as_chunks()
        .0
        .iter()
        .enumerate()
        .map(|(at, pixel)| over_checkerboard(*pixel, at % width, at / width))
        .collect())
}

fn size(recording: &Recording) -> [u32; 2] {
    [recording.format.width, recording.format.height]
}

fn captioned(recording: &Recording, name: &str) -> String {
    match recording.draws_in_snapshot() {
        0 => name.into(),
        folded => format!("{name}, without the {folded} draws that became a snapshot"),
    }
}

pub fn depth(recording: &Recording) -> Result<Picture> {
    let packed = link::read(recording, Attachment::DepthStencil)?;
    let values = scalars(&packed, |at| packed.depth(at));
    let [low, high] = range_of(values.iter().flatten().map(|value| value[0]));
    let ends = (low == high || high - low >= NARROW_DEPTHS).then_some([0.0, 1.0]);
    Ok(false_color("depth", &recording.format, &values, 1, Ramp::Grey, ends))
}

pub fn stencil(recording: &Recording) -> Result<Picture> {
    let packed = link::read(recording, Attachment::DepthStencil)?;
    Ok(false_color(
        "stencil",
        &recording.format,
        &scalars(&packed, |at| packed.stencil(at).into()),
        1,
        Ramp::Heat,
        None,
    ))
}

/// Each visible draw in white, after `change`.
fn silhouettes(recording: &Recording, color: ColorFormat, change: impl Fn(&mut Draw)) -> Result<Pixels> {
    let (mut replay, mut silhouettes) = (blank_like(recording, color), Silhouettes::default());
    for (.., draw) in recording.visible_draws().filter(|(.., draw)| !draw.state.is_on(RASTERIZER_DISCARD)) {
        let mut state = unobstructed(&draw.state);
        [CULL_FACE, SCISSOR_TEST].into_iter().for_each(|kept| state.switch(kept, draw.state.is_on(kept)));
        let mut draw = silhouettes.of(draw, state)?;
        change(&mut draw);
        replay = replay.followed_by(Step::Draw(draw));
    }
    link::read(&replay, Attachment::Color(0))
}

pub fn overdraw(recording: &Recording) -> Result<Picture> {
    let sums = silhouettes(recording, RGBA32F, |draw| {
        draw.state.switch(BLEND, true);
        (draw.state.blend_func, draw.state.blend_equation) = ([ONE; 4], [FUNC_ADD; 2]);
    })?;
    let values = scalars(&sums, |at| sums.color(at)[0]);
    let [_, most] = range_of(values.iter().flatten().map(|value| value[0]));
    Ok(false_color(
        &captioned(recording, "fragments"),
        &recording.format,
        &values,
        1,
        Ramp::Heat,
        Some([0.0, most.max(1.0)]),
    ))
}

pub fn wireframe(recording: &Recording) -> Result<Picture> {
    let lines = silhouettes(recording, RGBA8, |draw| {
        if draw.mode.corners() == 3 {
            let ids: Vec<u32> = draw.range.ids().flatten().collect();
            let edges =
                assemble(draw.mode, draw.range.ids()).into_iter().flat_map(|[a, b, c]| [a, b, b, c, c, a]);
            let indices = Numbers {
                scalar: UNSIGNED_INT,
                bytes: edges.flat_map(|corner| ids[corner].to_ne_bytes()).collect(),
            };
            (draw.mode, draw.range) =
                (LINES, Range::Elements { indices: indices.share(), largest: ids.iter().copied().max() });
        }
    })?;
    let over = |([red, green, blue, _], line): ([u8; 4], &[u8; 4])| {
        if line[0] > 0 { [255; 4] } else { [red / 3, green / 3, blue / 3, 255] }
    };
    let rgba =
        shown_pixels(recording)?.into_iter().zip(lines.data.bytes.as_chunks().0).flat_map(over).collect();
    Ok(Picture::of_rgba(captioned(recording, "wireframe"), size(recording), rgba))
}

pub fn checkerboard(recording: &Recording) -> Result<Picture> {
    Ok(Picture::of_rgba(
        "the picture over a checkerboard".into(),
        size(recording),
        shown_pixels(recording)?.into_flattened(),
    ))
}

pub fn zoom(recording: &Recording, centre: [i32; 2], scale: f64) -> Result<Picture> {
    /// A tiny canvas is enlarged whole, up to this size.
    const ROOM: u32 = 512;
    let scale = whole("the zoom", scale, 1, 256)?;
    let sides = size(recording);
    let seen = sides
        .map(|side| (if side * scale <= ROOM { side } else { side.max(ROOM / 2) / scale }).clamp(1, side));
    let [left, bottom] =
        [0, 1].map(|axis| (centre[axis] as u32).saturating_sub(seen[axis] / 2).min(sides[axis] - seen[axis]));
    let source = link::read(recording, recording.first_color()?)?;
    let [width, height] = seen.map(|side| side * scale);
    let rgba = (0..width * height).flat_map(|at| {
        source.color_bytes(((bottom + at / width / scale) * sides[0] + left + at % width / scale) as usize)
    });
    let caption = format!(
        "({left}, {bottom}) to ({}, {}), enlarged {scale} times",
        left + seen[0] - 1,
        bottom + seen[1] - 1
    );
    Ok(Picture::of_rgba(caption, [width, height], rgba.collect()))
}

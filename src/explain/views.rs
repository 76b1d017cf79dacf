//! Pictures of what a canvas holds besides its colours.

use std::iter::repeat_n;

use super::primitives::assemble;
use super::replays::{Silhouettes, blank_like, unobstructed};
use super::scale::{Field, Ramp, false_color};
use crate::client;
use crate::picture::Picture;
use crate::values::constants::*;
use crate::values::draw::{Draw, Range};
use crate::values::error::Result;
use crate::values::format::Attachment;
use crate::values::number::whole;
use crate::values::numbers::Numbers;
use crate::values::pixels::{Pixels, over_checkerboard};
use crate::values::recording::Recording;
use crate::values::step::Step;

/// A perspective camera crowds depths together. Closer than this, they are spread over the whole scale.
const NARROW_DEPTHS: f32 = 0.2;

fn shown_pixels(recording: &Recording) -> Result<Vec<u8>> {
    let mut rgba = client::read(recording, recording.first_color()?)?.into_rgba();
    for (y, row) in rgba.as_chunks_mut().0.chunks_mut(recording.format.width as usize).enumerate() {
        row.iter_mut().enumerate().for_each(|(x, pixel)| *pixel = over_checkerboard(*pixel, x, y));
    }
    Ok(rgba)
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
    Ok(depths(&Field::read(recording, Attachment::DepthStencil, Pixels::depth)?))
}

pub(super) fn depths(field: &Field) -> Picture {
    let ends = |[low, high]: [f32; 2]| {
        if low == high || high - low >= NARROW_DEPTHS { [0.0, 1.0] } else { [low, high] }
    };
    false_color("depth", field, Ramp::Grey, ends)
}

pub fn stencil(recording: &Recording) -> Result<Picture> {
    let field = Field::read(recording, Attachment::DepthStencil, |packed, at| packed.stencil(at).into())?;
    Ok(false_color("stencil", &field, Ramp::Heat, |range| range))
}

/// Each visible draw in white, after `change`.
fn silhouettes(recording: &Recording, color: ColorFormat, change: impl Fn(&mut Draw)) -> Result<Recording> {
    let (mut replay, mut silhouettes) = (blank_like(recording, color), Silhouettes::default());
    for (.., draw) in
        recording.original().visible_draws().filter(|(.., draw)| !draw.state.is_on(RASTERIZER_DISCARD))
    {
        let mut state = unobstructed(&draw.state);
        [CULL_FACE, SCISSOR_TEST].into_iter().for_each(|kept| state.switch(kept, draw.state.is_on(kept)));
        let mut draw = silhouettes.of(draw, state)?;
        change(&mut draw);
        replay = replay.followed_by(Step::Draw(draw));
    }
    Ok(replay)
}

pub fn overdraw(recording: &Recording) -> Result<Picture> {
    let sums = silhouettes(recording, RGBA32F, |draw| {
        let mut adding = draw.state.with(BLEND);
        (adding.blend_func, adding.blend_equation) = ([ONE; 4], [FUNC_ADD; 2]);
        *draw = draw.with_state(adding);
    })?;
    let field = Field::read(&sums, Attachment::Color(0), |sums, at| sums.color(at)[0])?;
    Ok(false_color(&captioned(recording, "fragments"), &field, Ramp::Heat, |[_, most]| [0.0, most.max(1.0)]))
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
    let (mut rgba, lines) =
        (shown_pixels(recording)?, client::read(&lines, Attachment::Color(0))?.data.bytes);
    for (pixel, line) in rgba.as_chunks_mut().0.iter_mut().zip(lines.as_chunks::<4>().0) {
        let [red, green, blue, _] = *pixel;
        *pixel = if line[0] > 0 { [255; 4] } else { [red / 3, green / 3, blue / 3, 255] };
    }
    Ok(Picture::of_rgba(captioned(recording, "wireframe"), size(recording), rgba))
}

pub fn checkerboard(recording: &Recording) -> Result<Picture> {
    Ok(Picture::of_rgba("the picture over a checkerboard".into(), size(recording), shown_pixels(recording)?))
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
    let source = client::read(recording, recording.first_color()?)?;
    let [width, height] = seen.map(|side| side * scale);
    let mut rgba = Vec::with_capacity(width as usize * height as usize);
    for y in bottom..bottom + seen[1] {
        let row = (left..left + seen[0]).map(|x| source.color_bytes((y * sides[0] + x) as usize));
        let row: Vec<_> = row.flat_map(|pixel| repeat_n(pixel, scale as usize)).collect();
        (0..scale).for_each(|_| rgba.extend_from_slice(&row));
    }
    let caption = format!(
        "({left}, {bottom}) to ({}, {}), enlarged {scale} times",
        left + seen[0] - 1,
        bottom + seen[1] - 1
    );
    Ok(Picture::of_rgba(caption, [width, height], rgba.into_flattened()))
}

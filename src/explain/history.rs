//! Everything that happened to one pixel.

use std::fmt;

use super::event::{Event, Stored, Texel, mask_call, planes_text};
use super::fragments::{Inspector, PICKABLE, Pick, last_written};
use super::replays::{Silhouettes, blank_like, samples_after, unobstructed};
use crate::display::table::{Table, TableCell};
use crate::display::{Bundle, html, shows_itself, text};
use crate::values::constants::*;
use crate::values::draw::Draw;
use crate::values::error::{Result, counted};
use crate::values::pixels::to_byte;
use crate::values::recording::Recording;
use crate::values::step::{Blit, Clear, Step};

/// A history lists this many events, from the last back.
const MOST_EVENTS: usize = 48;

/// The answer of [`Canvas::explain`](crate::Canvas::explain).
#[derive(Clone, Debug)]
pub struct History {
    /// The pixel's x and y.
    pub pixel: [i32; 2],
    /// Each clear and fragment, in order.
    pub events: Vec<Event>,
    /// How many more there were than are listed.
    pub omitted: usize,
    /// How many draws came before these, and survive only as a snapshot.
    pub draws_in_snapshot: usize,
    /// What the pixel holds now.
    pub stored: Stored,
    is_antialiased: bool,
}

/// For each step, how many fragments, clears or blits it brings to a pixel, before any test.
pub(super) fn arrivals(recording: &Recording, [x, y]: [i32; 2]) -> Result<Vec<u32>> {
    let mut silhouettes = Silhouettes::default();
    let draws = recording
        .draws()
        .map(|(.., draw)| silhouettes.of(draw, unobstructed(&draw.state).scissored_to([x, y, 1, 1])));
    let mut counts =
        samples_after(&blank_like(recording, RGBA8), draws.collect::<Result<Vec<_>>>()?)?.into_iter();
    let count = |step: &Step| match step {
        Step::Clear(clear) => {
            u32::from(clear.state.scissor_covers([x, y, 1, 1]) && clear.planes != Planes(0))
        }
        Step::Blit(blit) => u32::from(blit.source_pixel([x, y]).is_some()),
        Step::Draw(_) => counts.next().unwrap_or(0),
    };
    Ok(recording.steps().into_iter().map(count).collect())
}

/// A draw cut short after so many instances, or if it has only one, after so many vertices.
fn cut_short(draw: &Draw, length: u32) -> Draw {
    if draw.instances > 1 {
        return Draw { instances: length, ..draw.clone() };
    }
    let mode = if draw.mode == LINE_LOOP { LINE_STRIP } else { draw.mode };
    Draw { mode, range: draw.range.prefix(length), ..draw.clone() }
}

/// The start of a draw that leaves `PICKABLE` fragments at a pixel or fewer, with how many it makes itself.
fn long_start(recording: &Recording, draw: &Draw, at: [i32; 2], count: u32) -> Result<(Draw, u32)> {
    let made_by = |length| {
        arrivals(&blank_like(recording, RGBA8).followed_by(Step::Draw(cut_short(draw, length))), at)
            .map(|counts| counts[0])
    };
    let (mut low, mut high) =
        (0, if draw.instances > 1 { draw.instances } else { draw.range.count() as u32 });
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if made_by(middle)? + PICKABLE >= count { (low, middle) } else { (middle + 1, high) };
    }
    Ok((cut_short(draw, low), made_by(low)?))
}

/// The last events of one draw at a pixel, in order. `step` is its position and `count` its arrivals.
pub(super) fn of_draw(
    recording: &Recording,
    (step, number, draw): (usize, usize, &Draw),
    at: [i32; 2],
    count: u32,
    output: usize,
) -> Result<Vec<Event>> {
    let (mut before, mut first) = (recording.prefix(step), 0);
    if count > PICKABLE {
        let (start, made) = long_start(recording, draw, at, count)?;
        (before, first) = (before.followed_by(Step::Draw(start)), made);
    }
    let (mut texel, mut inspector) =
        (Texel::of(&before, at, output)?, Inspector::new(recording, draw, None, output)?);
    let events =
        (first..count).map(|nth| texel.receive(number, draw, &inspector.fragment(at, Pick::Nth(nth))?, at));
    let (events, stored) =
        (events.collect::<Result<Vec<_>>>()?, Texel::of(&recording.prefix(step + 1), at, output)?.stored);
    if events.last().is_some_and(|last| last.stored.is_like(&stored)) {
        return Ok(events);
    }
    let remark = format!("{} that shaderbook cannot follow one by one", counted(count as usize, "fragment"));
    let written = last_written(recording, step, draw, at)?.is_some();
    Ok(vec![Event { draw: Some(number), written, remarks: vec![remark], ..Event::leaving(stored) }])
}

fn of_clear(clear: &Clear, output: usize, stored: Stored) -> Event {
    let (has, state) = (|plane| clear.planes.contains(plane), &clear.state);
    let remarks = [
        has(STENCIL).then(|| format!("stencil to {}", clear.stencil)),
        (has(COLOR) && state.color_mask != [true; 4]).then(|| mask_call(state)),
        clear
            .buffer
            .filter(|buffer| *buffer != output)
            .map(|buffer| format!("of colour buffer {buffer} only")),
        (has(DEPTH) && !state.depth_mask).then(|| "depth_mask(false) kept the depth".into()),
        state.is_on(RASTERIZER_DISCARD).then(|| "RASTERIZER_DISCARD is on".into()),
    ];
    Event {
        color: clear.writes_color(output).then(|| clear.color.map(|channel| channel as f32)),
        depth: has(DEPTH).then_some(clear.depth),
        written: !state.is_on(RASTERIZER_DISCARD),
        remarks: remarks.into_iter().flatten().collect(),
        ..Event::leaving(stored)
    }
}

fn of_blit(blit: &Blit, at: [i32; 2], stored: Stored) -> Event {
    let (planes, format) = (planes_text(blit.planes), &blit.recording().format);
    let remark = match blit.source_pixel(at) {
        Some([x, y]) if !blit.is_implied => {
            format!("the {planes} of pixel ({x}, {y}) of a {}×{} framebuffer", format.width, format.height)
        }
        _ => format!("takes over the {planes} that earlier draws left"),
    };
    Event { is_blit: true, written: true, remarks: vec![remark], ..Event::leaving(stored) }
}

pub fn of(recording: &Recording, at: [i32; 2]) -> Result<History> {
    of_output(recording, at, 0)
}

/// With the colours of one colour buffer.
pub fn of_output(recording: &Recording, at: [i32; 2], output: usize) -> Result<History> {
    let (stored, is_antialiased) = (Texel::of(recording, at, output)?.stored, recording.format.antialias);
    if let Some(source) = recording.copied_from() {
        let mut history = of(source, at)?;
        let last = recording.steps_from(recording.step_count() - 1)[0].as_blit();
        history.events.extend(last.map(|blit| of_blit(blit, at, stored)));
        return Ok(History { stored, ..history });
    }
    let recording = &recording.without_antialiasing();
    let counts = arrivals(recording, at)?;
    let (mut first, mut listed) = (counts.len(), 0);
    while first > 0 && listed < MOST_EVENTS {
        first -= 1;
        listed += counts[first] as usize;
    }
    let stored_after = |step| Texel::of(&recording.prefix(step + 1), at, output).map(|texel| texel.stored);
    let (mut events, mut draws) = (Vec::new(), recording.draws());
    for (step, content) in (first..).zip(recording.steps_from(first)).filter(|(step, _)| counts[*step] > 0) {
        match content {
            Step::Clear(clear) => events.push(of_clear(clear, output, stored_after(step)?)),
            Step::Blit(blit) => events.push(of_blit(blit, at, stored_after(step)?)),
            Step::Draw(_) => {
                let draw = draws.find(|(position, ..)| *position == step).expect("the step is a draw");
                events.extend(of_draw(recording, draw, at, counts[step], output)?);
            }
        }
    }
    events.drain(..events.len().saturating_sub(MOST_EVENTS));
    let omitted = counts.iter().map(|count| *count as usize).sum::<usize>() - events.len();
    if is_antialiased && !Texel::of(recording, at, output)?.stored.is_like(&stored) {
        let remarks = vec!["its four samples differ from its centre: the colour is their average, and the depth is one sample's".into()];
        events.push(Event { is_resolve: true, remarks, ..Event::leaving(stored) });
    }
    Ok(History {
        pixel: at,
        events,
        omitted,
        draws_in_snapshot: recording.draws_in_snapshot(),
        stored,
        is_antialiased,
    })
}

impl History {
    fn table(&self) -> Table {
        let rows = self.events.iter().map(|event| {
            let mut fate: Vec<_> = event.tests.iter().map(ToString::to_string).collect();
            fate.extend(event.discarded.then(|| "discarded".into()));
            fate.extend(event.blending.iter().map(|blending| format!("blended: {blending}")));
            fate.extend(event.remarks.iter().cloned());
            fate.extend((event.written && event.draw.is_some()).then(|| "written".into()));
            vec![
                match event.draw {
                    Some(draw) => format!("draw {draw}"),
                    None if event.is_blit => "blit".into(),
                    None if event.is_resolve => "resolve".into(),
                    None => "clear".into(),
                }
                .into(),
                event.color.map_or(TableCell::default(), |color| {
                    TableCell::colored(text::floats(&color), color.map(|channel| to_byte(channel.into())))
                }),
                event.depth.map_or_default(text::float).into(),
                fate.join("; ").into(),
                TableCell::colored(event.stored.color_text(), event.stored.color),
                text::float(event.stored.depth).into(),
                event.stored.stencil.to_string().into(),
            ]
        });
        Table::new(
            &["", "colour", "depth", "what happened", "stored colour", "stored depth", "stencil"],
            rows,
        )
    }

    fn summary(&self) -> String {
        let (color, depth, [x, y]) = (self.stored.color_text(), self.stored.depth, self.pixel);
        let sentences = [
            Some(format!("Pixel ({x}, {y}) is {color}, at depth {}.", text::float(depth))),
            (self.draws_in_snapshot > 0).then(|| {
                format!(
                    "The first {} became a snapshot, where this history starts.",
                    counted(self.draws_in_snapshot, "draw")
                )
            }),
            (self.omitted > 0).then(|| format!("{} more clears and fragments are not listed.", self.omitted)),
            self.events
                .iter()
                .all(|event| event.draw.is_none() && self.omitted == 0)
                .then(|| "No draw in the recording covers its centre.".into()),
            self.is_antialiased
                .then(|| "The canvas is antialiased, and these clears and fragments are those at the pixel's centre.".into()),
        ];
        sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    pub(crate) fn bundle(&self) -> Result<Bundle> {
        let table = if self.events.is_empty() { String::new() } else { self.table().html() };
        Ok(Bundle {
            text: self.to_string(),
            html: Some(html::block(&(html::paragraph(&self.summary()) + &table))),
            ..Bundle::default()
        })
    }
}

impl fmt::Display for History {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.summary())?;
        if self.events.is_empty() { Ok(()) } else { write!(f, "\n{}", self.table()) }
    }
}

shows_itself!(History);

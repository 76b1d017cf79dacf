//! One fragment or one vertex, statement by statement.

use std::fmt;

use super::fragments::picking;
use super::replays::find_draw;
use super::vertex::Captured;
use super::visible::{self, Candidate};
use crate::client;
use crate::display::{Bundle, html, shows_itself, text};
use crate::values::constants::*;
use crate::values::draw::{Draw, Range};
use crate::values::error::{Result, bail};
use crate::values::number::whole;
use crate::values::pixels::{to_byte, to_srgb};
use crate::values::protocol;
use crate::values::recording::Recording;
use crate::values::trace::{Fault, Subject, Traced, TracedLoop, TracedValue};

/// The answer of [`Canvas::trace`](crate::Canvas::trace) and of [`Canvas::trace_vertex`](crate::Canvas::trace_vertex).
#[derive(Clone)]
pub struct Trace {
    /// The number of the draw.
    pub draw: usize,
    /// In the order in which they were computed.
    pub values: Vec<TracedValue>,
    /// How many more there were. A long trace loses the later calls and turns of its busiest functions and loops.
    pub omitted: usize,
    /// Each run of a loop.
    pub loops: Vec<TracedLoop>,
    /// The first NaN or infinity, even among the omitted values.
    pub first_nan: Option<Fault>,
    /// The first operation whose result GLSL leaves undefined.
    pub first_undefined: Option<Fault>,
    /// The fragment's colour, not yet clamped or blended, or the vertex's `gl_Position`. `None` after a `discard`.
    pub result: Option<[f32; 4]>,
    /// Whether the result is what the draw itself gave. `None` if the pixel cannot tell, as after blending.
    pub matches: Option<bool>,
    summary: Vec<String>,
    listing: String,
    listing_html: String,
}

const SENSITIVE: &str = "A trace runs a copy of the shader, which is compiled apart. The two can differ where a shader \
    magnifies rounding, as a hash does, or does something undefined.";

impl Trace {
    fn new(draw: usize, traced: Traced, matches: Option<bool>, headline: String) -> Trace {
        let Traced {
            values,
            omitted,
            loops,
            first_nan,
            first_undefined,
            result,
            listing,
            listing_html,
            findings,
            ..
        } = traced;
        let summary = [headline]
            .into_iter()
            .chain((matches == Some(false)).then(|| SENSITIVE.into()))
            .chain(findings)
            .collect();
        Trace {
            draw,
            values,
            omitted,
            loops,
            first_nan,
            first_undefined,
            result,
            matches,
            summary,
            listing,
            listing_html,
        }
    }

    /// The components of each value that has this name, in order: `trace.all("distance")`.
    pub fn all(&self, name: &str) -> Vec<Vec<f64>> {
        self.values.iter().filter(|value| value.name == name).map(|value| value.values.clone()).collect()
    }

    /// The components of the last value that has this name.
    #[track_caller]
    pub fn last(&self, name: &str) -> Vec<f64> {
        let Some(last) = self.all(name).pop() else {
            let mut names: Vec<_> = self.values.iter().map(|value| value.name.as_str()).collect();
            names.sort_unstable();
            names.dedup();
            panic!("the trace has no value of `{name}`: {}", crate::spelling::suggest(name, &names));
        };
        last
    }

    /// The values that were computed at a line of this number.
    pub fn at_line(&self, line: usize) -> Vec<TracedValue> {
        self.values.iter().filter(|value| value.line == line).cloned().collect()
    }

    pub(crate) fn bundle(&self) -> Result<Bundle> {
        let summary: String = self.summary.iter().map(|sentence| html::paragraph(sentence)).collect();
        Ok(Bundle {
            text: self.to_string(),
            html: Some(html::block(&(summary + &self.listing_html))),
            ..Bundle::default()
        })
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}\n{}", self.summary.join("\n"), self.listing)
    }
}

impl fmt::Debug for Trace {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

shows_itself!(Trace);

fn is_close(one: f32, other: f32) -> bool {
    one == other || (one.is_nan() && other.is_nan()) || (one - other).abs() <= 1e-3 * one.abs().max(1.0)
}

/// `number` chooses a draw. Without it, this is the fragment that the pixel shows, or else the last that reached it.
pub fn of_fragment(whole: &Recording, at @ [x, y]: [i32; 2], number: Option<f64>) -> Result<Trace> {
    let whole = whole.original();
    let recording = &whole.without_antialiasing();
    let candidate = visible::exact_fragment(recording, at, number)?;
    let Candidate { number, draw, pick, is_written, .. } = candidate;
    let (clear, state) = picking(&draw.state, at, pick);
    let (subject, picked) = (Subject::Fragment(at, Box::new(clear)), Box::new(draw.with_state(state)));
    let traced = client::ask(protocol::Trace { recording: recording.clone(), draw: picked, subject })?;
    let opening = format!("At pixel ({x}, {y}), draw {number}");
    let Some(color) = traced.result else {
        let end = if traced.is_complete { "discards its fragment" } else { "runs on past the trace" };
        return Ok(Trace::new(number, traced, None, format!("{opening} {end}.")));
    };
    let is_plain = candidate.is_last && !draw.state.is_on(BLEND) && draw.state.color_mask == [true; 4];
    let has_color = draw.program.interface.outputs.iter().any(|output| output.location == 0);
    let stored = traced.stored.filter(|_| is_plain && is_written && has_color && !whole.format.antialias);
    let format = recording.format.colors.first().copied().unwrap_or(RGBA8);
    // Its 5 or 6 bits of fraction are too few to tell.
    let (stored, channels) = (stored.filter(|_| format != R11F_G11F_B10F), usize::from(format.channels()));
    let bytes = |color: [f32; 4]| color.map(|channel| to_byte(channel.into()));
    let is_bytes = format.scalar() == UNSIGNED_BYTE;
    let encoded =
        std::array::from_fn(
            |at| if format == SRGB8_ALPHA8 && at < 3 { to_srgb(color[at]) } else { color[at] },
        );
    let agrees = |stored: [f32; 4], at: usize| match is_bytes {
        // GPUs store NaN as they like.
        true => color[at].is_nan() || bytes(encoded)[at].abs_diff(bytes(stored)[at]) <= 1,
        false => is_close(color[at], stored[at]),
    };
    let matches = stored.map(|stored| (0..channels).all(|at| agrees(stored, at)));
    let spelled = |stored: [f32; 4]| match is_bytes {
        true => text::tuple(bytes(stored)[..channels].iter().map(u8::to_string)),
        false => text::floats(&stored[..channels]),
    };
    let fate = match stored.map(spelled) {
        Some(stored) if matches == Some(true) => format!(", which is stored as {stored}."),
        Some(stored) => format!(" in the trace, but the pixel is {stored}."),
        None if is_written => format!(". `explain({x}, {y})` tells how the pixel comes of that."),
        None => format!(", which is not written: `explain({x}, {y})` tells why."),
    };
    Ok(Trace::new(number, traced, matches, format!("{opening} gives {}{fate}", text::floats(&color))))
}

pub fn of_vertex(recording: &Recording, number: Option<f64>, id: f64, instance: f64) -> Result<Trace> {
    let (_, number, draw) = find_draw(recording.original(), number)?;
    let Some(id) = draw.range.ids().flatten().find(|own| f64::from(*own) == id) else {
        bail!(
            "draw {number} has no vertex with the id {id}: `vertices_of({number})` lists those that it has"
        );
    };
    if draw.instances == 0 {
        bail!("draw {number} has no instances, so its vertex shader never ran");
    }
    let instance = whole("the instance", instance, 0, draw.instances - 1)?;
    let subject = Subject::Vertex { id, instance };
    let traced =
        client::ask(protocol::Trace { recording: recording.clone(), draw: Box::new(draw.clone()), subject })?;
    let alone = Draw { mode: POINTS, range: Range::Arrays { first: id, count: 1 }, ..draw.clone() };
    let drawn = Captured::new(&alone, instance as usize + 1, false)?.positions[instance as usize].to_array();
    let matches = traced.result.map(|position| (0..4).all(|at| is_close(position[at], drawn[at])));
    let mut headline = format!("In draw {number}, vertex {id}");
    headline.extend((draw.instances > 1).then(|| format!(" of instance {instance}")));
    headline += &format!(" gets the position {}.", text::floats(&drawn));
    Ok(Trace::new(number, traced, matches, headline))
}

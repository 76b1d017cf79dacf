//! printf for fragment shaders.

use std::fmt;

use super::fragments::Inspector;
use super::replays::{blank_like, unobstructed};
use super::scale::{self, Field, Ramp};
use super::visible::{self, Candidate};
use crate::client;
use crate::display::{Bundle, matrix, shows_itself, text};
use crate::picture::Picture;
use crate::values::constants::*;
use crate::values::draw::{Draw, ProgramId};
use crate::values::error::{Result, bail};
use crate::values::expression::Expression;
use crate::values::format::Attachment;
use crate::values::glsl_type::{Base, GlslType};
use crate::values::recording::Recording;
use crate::values::report::ReportPart;
use crate::values::state::State;
use crate::values::step::{Clear, Step};

/// The answer of [`Canvas::probe`](crate::Canvas::probe).
#[derive(Clone, Debug)]
pub struct Probe {
    /// What was probed.
    pub expression: String,
    /// The pixel's x and y.
    pub pixel: [i32; 2],
    /// The number of the fragment's draw.
    pub draw: usize,
    /// The expression's GLSL type, such as `vec3`.
    pub type_name: String,
    /// Its components, column by column, with bools as 0 and 1. Empty if the run did not give it a value there.
    pub values: Vec<f64>,
    /// Whether the shader discarded this fragment.
    pub discarded: bool,
    /// Whether the fragment passed every test.
    pub written: bool,
    ty: Option<GlslType>,
    place: String,
}

fn probed_type(status: [f32; 4]) -> Option<GlslType> {
    GlslType::all_numeric().nth((status[3] as usize).checked_sub(1)?)
}

fn columns_of(ty: GlslType) -> u8 {
    if matches!(ty.base, Base::Int | Base::Uint) { 2 } else { ty.columns }
}

fn components(ty: GlslType, columns: &[[f32; 4]]) -> Vec<f64> {
    let rows = 0..usize::from(ty.rows);
    match ty.base {
        Base::Int | Base::Uint => {
            rows.map(|row| f64::from(columns[0][row]) + 65536.0 * f64::from(columns[1][row])).collect()
        }
        _ => columns.iter().flat_map(|column| &column[rows.clone()]).map(|value| f64::from(*value)).collect(),
    }
}

pub fn at(recording: &Recording, at: [i32; 2], expression: &Expression) -> Result<Probe> {
    let recording = &recording.original().without_antialiasing();
    let mut first_error = None;
    // A later fragment that was discarded or hidden may be of another shader, the one that has this name.
    for Candidate { number, draw, pick, is_written: written, .. } in visible::fragments(recording, at)? {
        match Inspector::new(recording, draw, Some(expression), 0) {
            Ok(mut inspector) => {
                let status = inspector.read(at, pick, ReportPart::Status)?;
                let ty = probed_type(status);
                let columns = (0..ty.map_or(0, columns_of))
                    .map(|column| inspector.read(at, pick, ReportPart::Column(column)));
                let columns = columns.collect::<Result<Vec<_>>>()?;
                let (type_name, values) = ty.map_or_default(|ty| (ty.to_string(), components(ty, &columns)));
                return Ok(Probe {
                    expression: expression.text.clone(),
                    place: expression.place(),
                    pixel: at,
                    draw: number,
                    type_name,
                    values,
                    discarded: status[0] != 0.0,
                    written,
                    ty,
                });
            }
            // A line means nothing in another shader.
            Err(error) if expression.line.is_some() => return Err(error),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    Err(first_error.expect("there is a fragment"))
}

/// A part of the report at every pixel. Among these draws, their own depth tests decide which fragment is seen.
fn replay(recording: &Recording, draws: &[(&Draw, Inspector)], part: ReportPart) -> Recording {
    let far = if matches!(draws[0].0.state.depth_func, GREATER | GEQUAL) { 0.0 } else { 1.0 };
    let clear = Clear { depth: far, ..Clear::fresh(State::new(0, 0)) };
    let reports = draws.iter().map(|(draw, inspector)| {
        let mut state = unobstructed(&draw.state);
        (state.depth_mask, state.depth_func) = (true, if far == 0.0 { GEQUAL } else { LEQUAL });
        [CULL_FACE, SCISSOR_TEST, DEPTH_TEST]
            .into_iter()
            .for_each(|kept| state.switch(kept, draw.state.is_on(kept)));
        inspector.draw(part, state, false)
    });
    reports.fold(blank_like(recording, RGBA32F).followed_by(Step::Clear(clear)), Recording::followed_by)
}

/// The draws of a program, or else the last draw, and what to call them.
fn inspected<'a>(
    recording: &'a Recording,
    program: Option<ProgramId>,
    expression: &Expression,
) -> Result<(Vec<(&'a Draw, Inspector)>, String)> {
    let chosen: Vec<_> = match (program, visible::last_users_draw(recording)?) {
        (Some(id), _) => recording.visible_draws().filter(|(.., draw)| draw.program_id == id).collect(),
        (None, last) => vec![last],
    };
    let name = match chosen[..] {
        [] => bail!(
            "the picture has no draw with this program: if it drew into a framebuffer, ask that one's `canvas()`"
        ),
        [(_, number, _)] => format!("draw {number}"),
        _ => "this program".into(),
    };
    let mut draws = Vec::<(&Draw, Inspector)>::new();
    for (.., draw) in chosen {
        let inspector = match draws.last() {
            Some((last, inspector)) if last.program.id() == draw.program.id() => inspector.of_sibling(draw),
            _ => Inspector::new(recording, draw, Some(expression), 0)?,
        };
        draws.push((draw, inspector));
    }
    Ok((draws, name))
}

pub fn image(recording: &Recording, program: Option<ProgramId>, expression: &Expression) -> Result<Picture> {
    let ((draws, name), place) = (inspected(recording.original(), program, expression)?, expression.place());
    let expression = &expression.text;
    let (format, mut covered, mut values, mut ty) = (&recording.format, Vec::new(), Vec::new(), None);
    let channels_of = |ty: GlslType| usize::from(ty.rows.min(3));
    let read = |part, take: &mut dyn FnMut(&[[f32; 4]])| {
        client::read_bands(&replay(recording, &draws, part), Attachment::Color(0), &mut |band| {
            take(&bytemuck::pod_collect_to_vec(&band.data.bytes));
        })
    };
    read(ReportPart::Preview, &mut |band| {
        ty = ty.or_else(|| band.iter().copied().find_map(probed_type));
        if let Some(channels) = ty.map(channels_of) {
            values.resize(format.area() * channels, 0.0);
            let slots = values[covered.len() * channels..].chunks_exact_mut(channels);
            slots.zip(band).for_each(|(slot, parts)| {
                slot.iter_mut().zip(parts).for_each(|(value, part)| *value = *part)
            });
        }
        covered.extend(band.iter().map(|preview| preview[3] != 0.0));
    })?;
    let Some(ty) = ty else {
        bail!(
            "{name} has no fragment that reaches `{expression}`{place}: `notes()` or `vertices()` may tell why"
        );
    };
    if ty.columns > 1 {
        bail!(
            "`{expression}` is a {ty}, too much for one picture: probe a column, such as `({expression})[0]`"
        );
    }
    let channels = channels_of(ty);
    if columns_of(ty) == 2 {
        let mut slots = values.chunks_exact_mut(channels);
        read(ReportPart::Column(1), &mut |band| {
            for (high_bits, slot) in band.iter().zip(&mut slots) {
                slot.iter_mut().zip(high_bits).for_each(|(value, high)| *value += 65536.0 * high);
            }
        })?;
    }
    let field = Field { size: [format.width, format.height], channels, values, covered: Some(covered) };
    Ok(scale::false_color(&format!("{expression}{place}"), &field, Ramp::Heat, |range| range))
}

impl Probe {
    pub(crate) fn bundle(&self) -> Result<Bundle> {
        Ok(Bundle { text: self.to_string(), ..Bundle::default() })
    }
}

impl fmt::Display for Probe {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (Probe { expression, draw, place, type_name, .. }, [x, y]) = (self, self.pixel);
        let exact = |value: f32| format!("{value:?}");
        match self.ty {
            Some(ty) if ty.columns > 1 => {
                let rows = matrix::aligned(
                    &self.values.iter().map(|value| exact(*value as f32)).collect::<Vec<_>>(),
                    ty.rows.into(),
                );
                write!(
                    f,
                    "{expression} = {type_name}\n{rows}\n{},",
                    place.trim_start().to_owned() + if place.is_empty() { "at the end" } else { "" }
                )?;
            }
            Some(ty) => {
                let (constructor, value) =
                    (if ty.rows > 1 { type_name } else { "" }, text::glsl_value(ty, &self.values, exact));
                write!(
                    f,
                    "{expression} = {constructor}{value}{place}{}",
                    if place.is_empty() { "" } else { "," }
                )?;
            }
            None if place.is_empty() => write!(f, "{expression} had no value where the shader ended,")?,
            None => write!(f, "{expression} had no value, since the shader never was{place},")?,
        }
        write!(f, " at pixel ({x}, {y}) in draw {draw}")?;
        match (self.discarded, self.written) {
            (true, _) => f.write_str(". The fragment was discarded"),
            (_, false) => write!(f, ". The fragment was not written: `explain({x}, {y})` tells why"),
            _ => Ok(()),
        }
    }
}

shows_itself!(Probe);

//! `%trace`, `%probe`, `%explain` and `%passes`.

use super::line::Line;
use crate::display::Bundle;
use crate::explain::replays::find_draw;
use crate::explain::{history, passes, probe, trace};
use crate::values::error::Result;
use crate::values::expression::Expression;
use crate::values::number::{LARGEST, whole};
use crate::values::recording::Recording;

fn expression(line: &Line, words: &[String]) -> Result<Expression> {
    if words.is_empty() {
        return Err(line.misuse("`%probe` needs a GLSL expression"));
    }
    let count =
        |key: &str| line.number(key).map(|value| whole(&format!("the {key}"), value, 1, LARGEST)).transpose();
    Ok(Expression {
        text: words.join(" "),
        source: line.text("in").map(Into::into),
        line: count("line")?,
        turn: count("turn")?,
    })
}

pub fn answer(line: &Line, recording: &Recording) -> Result<Bundle> {
    let (name, draw) = (line.magic.name, line.number("draw"));
    let pixel = line.pixel().map(|[x, y]| recording.format.pixel_at(x, y)).transpose()?;
    match (name, pixel, &line.words[if pixel.is_some() { 2 } else { 0 }..]) {
        ("probe", Some(at), words) => probe::at(recording, at, &expression(line, words)?)?.bundle(),
        ("probe", None, words) => probe::image(
            recording,
            Some(find_draw(recording.original(), None)?.2.program_id),
            &expression(line, words)?,
        )?
        .bundle(),
        ("trace", None, []) if let Some(id) = line.number("vertex") => {
            trace::of_vertex(recording, draw, id, line.number("instance").unwrap_or(0.0))?.bundle()
        }
        ("trace", Some(at), []) => trace::of_fragment(recording, at, draw)?.bundle(),
        ("explain", Some(at), []) => history::of(recording, at)?.bundle(),
        ("passes", None, []) => passes::of(recording).bundle(),
        ("passes", ..) => {
            Err(line.misuse("`%passes` takes only the name of a `%%shader` cell or of a Rust variable"))
        }
        _ => Err(line.misuse(&format!("`%{name}` takes a pixel's x and y, counted from the bottom left"))),
    }
}

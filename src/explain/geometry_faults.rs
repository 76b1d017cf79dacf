//! Why a draw's primitives cover no pixel at all.

use super::note::{Cause, Finding};
use super::primitives::{PLANES, is_outside};
use super::vertex::{Captured, Clipping};
use crate::display::text;
use crate::values::constants::POINTS;
use crate::values::draw::Draw;
use crate::values::error::{Result, counted};
use crate::values::format::TargetFormat;
use crate::values::interface::Variable;

const MOST_EXAMINED: usize = 1 << 20;

/// The uniforms that the vertex shader reads and that nobody set.
fn unset_uniforms(draw: &Draw) -> Vec<&Variable> {
    draw.unset_uniforms().filter(|uniform| uniform.used_in_vertex).collect()
}

fn blame_uniform(uniform: &Variable) -> Finding {
    (
        Cause::UnsetUniform,
        format!("the {} uniform `{}` was never set, so it is all zeros", uniform.type_name(), uniform.name),
    )
}

/// What can be told without rendering, and is a fault in any scene.
pub fn plain_fault(draw: &Draw) -> Option<Finding> {
    let (count, corners) = (draw.range.count(), draw.mode.corners());
    if draw.instances == 0 {
        Some((Cause::TooFewVertices, "it has 0 instances".into()))
    } else if count < corners {
        let noun = ["point", "line", "triangle"][corners - 1];
        Some((
            Cause::TooFewVertices,
            format!(
                "with {} there is no whole {noun}: {} needs {corners}",
                counted(count, "vertex"),
                draw.mode
            ),
        ))
    } else if !draw.program.interface.writes_position {
        Some((Cause::NoPosition, "the vertex shader never writes gl_Position".into()))
    } else {
        None
    }
}

/// An input of the vertex shader that was never set, and would collapse every position.
pub fn unset_input(draw: &Draw) -> Option<Finding> {
    let mut attributes = draw.program.interface.attributes.iter();
    let attribute =
        attributes.find(|attribute| attribute.used && !draw.attributes.contains_key(&attribute.name));
    let matrix = unset_uniforms(draw).into_iter().find(|uniform| uniform.ty.columns > 1);
    matrix.map(blame_uniform).or(attribute.map(|attribute| {
        (
            Cause::UnsetAttribute,
            format!(
                "attribute `{}` was never given data, so it is (0, 0, 0, 1) at every vertex",
                attribute.name
            ),
        )
    }))
}

fn clipped(captured: &Captured) -> Finding {
    let (id, first) = (captured.id(0), captured.positions[0]);
    let all = |holds: &dyn Fn(glam::Vec4) -> bool| captured.positions.iter().all(|position| holds(*position));
    let text = if all(&|position| position.w <= 0.0) {
        format!(
            "it was clipped: no vertex has a positive w, so all are behind the eye (vertex {id} has w = {})",
            text::float(first.w)
        )
    } else if let Some((name, axis, end)) =
        PLANES.into_iter().find(|plane| all(&|position| is_outside(position, *plane)))
    {
        let ([value, bound], axis) = (text::distinct(first[axis], end * first.w), ["x", "y", "z"][axis]);
        let rule = if end > 0.0 { "above w" } else { "below −w" };
        format!(
            "it was clipped: every vertex is past the {name} plane (vertex {id} has {axis} = {value}, {rule} = {bound})"
        )
    } else {
        format!(
            "it was clipped: nothing lies where x, y and z are between −w and w (vertex {id} is at {})",
            text::floats(&first.to_array())
        )
    };
    (Cause::Clipped, text)
}

pub fn diagnose(draw: &Draw, target: &TargetFormat) -> Result<Finding> {
    let [x, y, width, height] = draw.state.viewport.map(i64::from);
    let viewport = format!("viewport({x}, {y}, {width}, {height})");
    if width == 0 || height == 0 {
        return Ok((Cause::Viewport, format!("{viewport} is empty")));
    }
    let captured = Captured::new(draw, MOST_EXAMINED, false)?;
    let primitives = captured.primitives(draw);
    let Some(first) = primitives.first() else {
        return Ok((Cause::TooFewVertices, "its restarts leave no whole primitive".into()));
    };
    let blame_unset = |finding| {
        unset_input(draw)
            .or(unset_uniforms(draw).first().map(|uniform| blame_uniform(uniform)))
            .unwrap_or(finding)
    };
    if let Some(at) = captured.positions.iter().position(|position| !position.is_finite()) {
        let position = text::floats(&captured.positions[at].to_array());
        let words = format!(
            "vertex {} has gl_Position = {position}: look for a division by zero, or the root of a negative number",
            captured.id(at)
        );
        return Ok(unset_uniforms(draw).first().map_or((Cause::NotANumber, words.clone()), |uniform| {
            (Cause::NotANumber, format!("{words}. Uniform `{}` was never set", uniform.name))
        }));
    }
    if captured.positions.iter().all(|position| position.w == 0.0) {
        return Ok(blame_unset(clipped(&captured)));
    }
    let in_view: Vec<_> =
        primitives.iter().filter(|primitive| primitive.clipping != Clipping::Outside).collect();
    if in_view.is_empty() {
        return Ok(clipped(&captured));
    }
    let at =
        |corner: &usize| captured.positions[*corner].truncate().truncate() / captured.positions[*corner].w;
    let corners: Vec<_> = in_view
        .first()
        .unwrap_or(&first)
        .corners
        .iter()
        .map(|corner| text::floats(&at(corner).to_array()))
        .collect();
    let corners = corners.join(", ");
    let is_one_spot = in_view
        .iter()
        .all(|primitive| primitive.corners.iter().all(|corner| at(corner) == at(&primitive.corners[0])));
    Ok(if draw.mode != POINTS && is_one_spot {
        blame_unset((
            Cause::NoArea,
            format!("it has no area or length, as its corners are in one place: {corners}"),
        ))
    } else if draw.mode.corners() == 3 && in_view.iter().all(|primitive| primitive.facing.is_none()) {
        blame_unset((Cause::NoArea, format!("it has no area, as its corners are in a line: {corners}")))
    } else if x < 0 || y < 0 || x + width > target.width.into() || y + height > target.height.into() {
        (
            Cause::Viewport,
            format!("{viewport} puts it outside the {}×{} picture", target.width, target.height),
        )
    } else {
        (
            Cause::TooSmall,
            format!("what is in view is so small or thin that it covers no pixel's centre: {corners}"),
        )
    })
}

//! Draws primitives against the clip square, as SVG, in tones that show on light and dark pages.

use std::collections::BTreeMap;

use glam::Vec2;

use super::vertex::{Clipping, Primitive, Vertex};
use crate::values::constants::BACK;

const SIDE: f32 = 280.0;
const MARGIN: f32 = 24.0;
/// Zooming out stops here, so that the clip square stays visible, unless most of the vertices are farther.
const FARTHEST: f32 = 12.0;
const SMALLEST_SQUARE: f32 = 5.0;
const MOST_PRIMITIVES: usize = 600;
const MOST_LABELS: usize = 24;

pub fn diagram(vertices: &[Vertex], primitives: &[Primitive]) -> String {
    // Behind the eye, the divided position is mirrored and would mislead.
    let flat = |vertex: &Vertex| {
        Some(Vec2::from_slice(&vertex.normalized)).filter(|point| point.is_finite() && vertex.clip[3] > 0.0)
    };
    let mut distances: Vec<_> =
        vertices.iter().filter_map(flat).map(|point| point.abs().max_element()).collect();
    distances.sort_by(f32::total_cmp);
    let farthest =
        distances.get(distances.len() / 2).map_or(0.0, |median| 4.0 * median).clamp(FARTHEST, 1e30);
    let points = || {
        vertices
            .iter()
            .filter_map(flat)
            .map(|point| point.clamp(Vec2::splat(-farthest), Vec2::splat(farthest)))
    };
    let (low, high) = (points().fold(Vec2::NEG_ONE, Vec2::min), points().fold(Vec2::ONE, Vec2::max));
    let scale = (SIDE - 2.0 * MARGIN) / (high - low).max_element();
    let place = |point: Vec2| (point - (low + high) / 2.0) * Vec2::new(scale, -scale) + SIDE / 2.0;

    let side = (2.0 * scale).max(SMALLEST_SQUARE);
    let corner = place(Vec2::ZERO) - side / 2.0;
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{SIDE}" height="{}" font-family="sans-serif" font-size="12" fill="#888">
<rect x="{}" y="{}" width="{side}" height="{side}" fill-opacity="0.15" stroke="#888"/>
<text x="2" y="{}">▢ canvas <tspan fill="#2f8ee0">▲ front</tspan> <tspan fill="#e0802f">▲ back</tspan>, dashed if not drawn</text>"##,
        SIDE + 16.0,
        corner.x,
        corner.y,
        SIDE + 10.0
    );
    for primitive in primitives.iter().take(MOST_PRIMITIVES) {
        let Some(corners) = primitive
            .corners
            .iter()
            .map(|corner| flat(&vertices[*corner]).map(place))
            .collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        let outline: String =
            corners.iter().map(|corner| format!("{:.1},{:.1} ", corner.x, corner.y)).collect();
        let color = if primitive.facing == Some(BACK) { "#e0802f" } else { "#2f8ee0" };
        let dashes = if primitive.culled || primitive.clipping == Clipping::Outside { "4 3" } else { "none" };
        svg += &format!(
            r#"<polygon points="{outline}" fill="{color}" fill-opacity="0.2" stroke="{color}" stroke-dasharray="{dashes}"/>"#
        );
    }
    let mut labels: BTreeMap<[i32; 2], Vec<String>> = BTreeMap::new();
    for (at, vertex) in vertices.iter().enumerate().take(MOST_PRIMITIVES) {
        if let Some(point) = flat(vertex) {
            let ids = labels.entry(place(point).round().as_ivec2().into()).or_default();
            ids.extend(Some(vertex.id.to_string()).filter(|id| at < MOST_LABELS && !ids.contains(id)));
        }
    }
    for ([x, y], ids) in labels {
        svg += &format!(
            r#"<circle cx="{x}" cy="{y}" r="2"/><text x="{x}" y="{}" text-anchor="middle">{}</text>"#,
            y - 6,
            ids.join(",")
        );
    }
    svg + "</svg>"
}

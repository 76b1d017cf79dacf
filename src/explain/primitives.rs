//! Which vertices make each primitive, and where it lies in clip space.

use glam::{DMat3, Vec4};

use crate::values::constants::*;

/// The corners of each primitive, as positions among the vertices that are not restarts.
/// A point or a line repeats its last corner.
pub fn assemble(mode: Mode, ids: impl Iterator<Item = Option<u32>>) -> Vec<[usize; 3]> {
    let ids: Vec<_> = ids.collect();
    let (mut primitives, mut start) = (Vec::new(), 0);
    for run in ids.split(Option::is_none) {
        let n = run.len();
        let mut add = |count: usize, corners: &dyn Fn(usize) -> [usize; 3]| {
            primitives.extend((0..count).map(|i| corners(i).map(|corner| start + corner)));
        };
        match mode {
            POINTS => add(n, &|i| [i; 3]),
            LINES => add(n / 2, &|i| [2 * i, 2 * i + 1, 2 * i + 1]),
            LINE_STRIP => add(n.saturating_sub(1), &|i| [i, i + 1, i + 1]),
            LINE_LOOP => add(if n > 1 { n } else { 0 }, &|i| [i, (i + 1) % n, (i + 1) % n]),
            TRIANGLES => add(n / 3, &|i| [3 * i, 3 * i + 1, 3 * i + 2]),
            TRIANGLE_STRIP => add(n.saturating_sub(2), &|i| [i + i % 2, i + 1 - i % 2, i + 2]),
            TRIANGLE_FAN => add(n.saturating_sub(2), &|i| [0, i + 1, i + 2]),
        }
        start += n;
    }
    primitives
}

/// A side of the clip volume: its name, its axis, and which end of that.
pub type Plane = (&'static str, usize, f32);

pub const PLANES: [Plane; 6] = [
    ("near", 2, -1.0),
    ("far", 2, 1.0),
    ("left", 0, -1.0),
    ("right", 0, 1.0),
    ("bottom", 1, -1.0),
    ("top", 1, 1.0),
];

/// Negative outside the plane.
fn margin(point: Vec4, (_, axis, end): Plane) -> f32 {
    point.w - end * point[axis]
}

pub fn is_outside(point: Vec4, plane: Plane) -> bool {
    margin(point, plane) < 0.0
}

/// Whether any of the primitive is inside the clip volume.
pub fn reaches_view(corners: [Vec4; 3]) -> bool {
    let mut polygon = corners.to_vec();
    for plane in PLANES {
        let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
        let kept = edges.flat_map(|(from, to)| {
            let (before, after) = (margin(*from, plane), margin(*to, plane));
            [
                (before >= 0.0).then_some(*from),
                (before * after < 0.0).then(|| from.lerp(*to, before / (before - after))),
            ]
        });
        polygon = kept.flatten().collect();
    }
    polygon.iter().any(|point| point.w > 0.0)
}

/// The order of a triangle's corners on the screen, or `None` if they are in a line.
pub fn winding(corners: [Vec4; 3]) -> Option<Winding> {
    let [a, b, c] =
        corners.map(|corner| corner.as_dvec4()).map(|corner| glam::dvec3(corner.x, corner.y, corner.w));
    // This holds even when a corner is behind the eye.
    let area = DMat3::from_cols(a, b, c).determinant();
    (area.abs() > 1e-7 * (b - a).length() * (c - a).length() * a.length()).then_some(if area > 0.0 {
        CCW
    } else {
        CW
    })
}

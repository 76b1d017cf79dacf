//! A few shapes, each within −1 to 1.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

use super::Mesh;
use crate::values::error::OrPanic;
use crate::values::number::{Number, whole};

impl Mesh {
    /// Adds a sheet of quads. `place` gives the position and the normal for a texture coordinate.
    fn add_sheet(&mut self, across: u32, up: u32, place: impl Fn(Vec2) -> (Vec3, Vec3)) {
        for (row, column) in (0..=up).flat_map(|row| (0..=across).map(move |column| (row, column))) {
            let (at, uv) =
                (self.positions.len() as u32, vec2(column as f32 / across as f32, row as f32 / up as f32));
            let (position, normal) = place(uv);
            self.positions.push(position);
            self.normals.push(normal);
            self.uvs.push(uv);
            if row < up && column < across {
                let above = at + across + 1;
                self.indices.extend([at, at + 1, above, above, at + 1, above + 1]);
            }
        }
    }
}

/// A square at z = 0 that faces +z, and fills the canvas if nothing moves it.
pub fn quad() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.add_sheet(1, 1, |uv| ((uv * 2.0 - 1.0).extend(0.0), Vec3::Z));
    mesh.completed()
}

/// A cube with flat faces, each with the whole texture.
pub fn cube() -> Mesh {
    let mut mesh = Mesh::default();
    for normal in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z * normal.y };
        mesh.add_sheet(1, 1, |uv| {
            (normal + up.cross(normal) * (uv.x * 2.0 - 1.0) + up * (uv.y * 2.0 - 1.0), normal)
        });
    }
    mesh.completed()
}

/// A sphere of radius 1, with so many segments around its equator.
#[track_caller]
pub fn sphere(segments: impl Number) -> Mesh {
    sphere_of(whole("the number of segments", segments.get(), 3, 4096).or_panic())
}

fn sphere_of(segments: u32) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.add_sheet(segments, segments.div_ceil(2), |uv| {
        let (around, from_bottom) = (uv.x * TAU, uv.y * PI);
        let point =
            vec3(-around.sin() * from_bottom.sin(), -from_bottom.cos(), -around.cos() * from_bottom.sin());
        (point, point)
    });
    mesh.completed()
}

/// A floor at y = 0 that faces +y, with so many squares along each side.
#[track_caller]
pub fn plane(segments: impl Number) -> Mesh {
    plane_of(whole("the number of segments", segments.get(), 1, 2048).or_panic())
}

fn plane_of(segments: u32) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.add_sheet(segments, segments, |uv| (vec3(uv.x * 2.0 - 1.0, 0.0, 1.0 - uv.y * 2.0), Vec3::Y));
    mesh.completed()
}

/// A ring around the y axis, of outer radius 1, with so many segments around it. Its tube has the radius `thickness`.
#[track_caller]
pub fn torus(segments: impl Number, thickness: impl Number) -> Mesh {
    torus_of(whole("the number of segments", segments.get(), 3, 2048).or_panic(), thickness.get() as f32)
}

#[track_caller]
fn torus_of(segments: u32, thickness: f32) -> Mesh {
    assert!(
        thickness > 0.0 && thickness <= 0.5,
        "a torus's thickness is {thickness}, and must be above 0 and at most 0.5"
    );
    let mut mesh = Mesh::default();
    mesh.add_sheet(segments, segments.div_ceil(2).max(3), |uv| {
        let (outwards, around_tube) = (vec3(-(uv.x * TAU).sin(), 0.0, -(uv.x * TAU).cos()), uv.y * TAU);
        let normal = -outwards * around_tube.cos() - Vec3::Y * around_tube.sin();
        (outwards * (1.0 - thickness) + normal * thickness, normal)
    });
    mesh.completed()
}

//! Cameras and a few shapes, so that a lesson can get to its shaders.

use std::f32::consts::{PI, TAU};

use glam::camera::rh::{proj::opengl, view::look_at_mat4};
use glam::{Mat3, Mat4, Vec2, Vec3, vec2, vec3};

use crate::values::error::OrPanic;
use crate::values::image::FACES;
use crate::values::number::{Number, whole};

/// A camera that looks down −z. `fov_y` is the angle from bottom to top, in radians.
#[track_caller]
pub fn perspective(fov_y: impl Number, aspect: impl Number, near: impl Number, far: impl Number) -> Mat4 {
    checked_perspective([fov_y.get(), aspect.get(), near.get(), far.get()].map(|value| value as f32))
}

#[track_caller]
fn checked_perspective([fov_y, aspect, near, far]: [f32; 4]) -> Mat4 {
    assert!(
        fov_y > 0.0 && fov_y < PI,
        "the field of view is {fov_y}, and must be in radians, between 0 and π: {fov_y}° is {}",
        fov_y.to_radians()
    );
    assert!(
        aspect > 0.0,
        "the aspect ratio is {aspect}, and must be above 0: divide width by height as floats"
    );
    assert!(
        near > 0.0 && far > near,
        "near is {near} and far is {far}: they are distances, with 0 < near < far"
    );
    opengl::perspective(fov_y, aspect, near, far)
}

/// A camera with no perspective, which looks down −z at a box.
pub fn orthographic(
    left: impl Number,
    right: impl Number,
    bottom: impl Number,
    top: impl Number,
    near: impl Number,
    far: impl Number,
) -> Mat4 {
    let [left, right, bottom, top, near, far] =
        [left.get(), right.get(), bottom.get(), top.get(), near.get(), far.get()].map(|value| value as f32);
    opengl::orthographic(left, right, bottom, top, near, far)
}

/// A `Vec3`, or an array of three numbers.
pub trait Point {
    #[doc(hidden)]
    fn point(self) -> Vec3;
}

impl Point for Vec3 {
    fn point(self) -> Vec3 {
        self
    }
}

impl<T: Number> Point for [T; 3] {
    fn point(self) -> Vec3 {
        vec3(self[0].get() as f32, self[1].get() as f32, self[2].get() as f32)
    }
}

/// The view matrix of a camera at `eye` that faces `target`.
#[track_caller]
pub fn look_at(eye: impl Point, target: impl Point, up: impl Point) -> Mat4 {
    checked_look_at(eye.point(), target.point(), up.point())
}

#[track_caller]
fn checked_look_at(eye: Vec3, target: Vec3, up: Vec3) -> Mat4 {
    assert!(
        (target - eye).cross(up) != Vec3::ZERO,
        "a camera at {eye} cannot face {target} with {up} as up: up must not lie along the line of sight"
    );
    look_at_mat4(eye, target, up.normalize())
}

/// For each face of a cube, its name and the matrix of a camera at `eye` that draws it, with its projection.
#[track_caller]
pub fn cube_views(eye: impl Point, near: impl Number, far: impl Number) -> [(&'static str, Mat4); 6] {
    cube_views_from(eye.point(), perspective(PI / 2.0, 1, near, far))
}

fn cube_views_from(eye: Vec3, projection: Mat4) -> [(&'static str, Mat4); 6] {
    std::array::from_fn(|face| {
        let forward = Vec3::AXES[face / 2] * if face % 2 == 0 { 1.0 } else { -1.0 };
        // GL stores the four upright faces upside down.
        let up = if forward.y == 0.0 { Vec3::NEG_Y } else { Vec3::Z * forward.y };
        (FACES[face], projection * look_at_mat4(Vec3::ZERO, forward, up) * Mat4::from_translation(-eye))
    })
}

/// What keeps normals at right angles to a surface that `model` has moved: the transpose of its inverse.
pub fn normal_matrix(model: Mat4) -> Mat3 {
    Mat3::from_mat4(model).inverse().transpose()
}

/// A move by `offset`.
pub fn translation(offset: impl Point) -> Mat4 {
    Mat4::from_translation(offset.point())
}

/// A turn about `axis`, counter-clockwise when the axis points at you. `angle` is in radians.
pub fn rotation(axis: impl Point, angle: impl Number) -> Mat4 {
    Mat4::from_axis_angle(axis.point().normalize(), angle.get() as f32)
}

/// A stretch along each axis.
pub fn scaling(factors: impl Point) -> Mat4 {
    Mat4::from_scale(factors.point())
}

/// Triangles for `draw_elements`, counter-clockwise seen from outside.
///
/// ```
/// use shaderbook::prelude::*;
///
/// let mesh = cube();
/// assert_eq!((mesh.positions.len(), mesh.indices.len()), (24, 36));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// From −1 to 1.
    pub positions: Vec<Vec3>,
    /// Of length 1.
    pub normals: Vec<Vec3>,
    /// From 0 to 1, with v upwards.
    pub uvs: Vec<Vec2>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
}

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
    mesh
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
    mesh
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
    mesh
}

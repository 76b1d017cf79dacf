//! Cameras and transforms, so that a lesson can get to its shaders.

use std::f32::consts::PI;

use glam::camera::rh::{proj::opengl, view::look_at_mat4};
use glam::{Mat3, Mat4, Vec3, vec3};

use crate::values::image::FACES;
use crate::values::number::Number;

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

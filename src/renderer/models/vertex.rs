//! A vertex of a model that is being read.

use glam::{Vec2, Vec3, Vec4};

/// A normal or a tangent of zero is one that the file lacks.
#[derive(Clone, Copy)]
pub struct ModelVertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    pub tangent: Vec4,
    pub color: Vec4,
}

impl ModelVertex {
    pub fn at(position: Vec3) -> ModelVertex {
        ModelVertex { position, normal: Vec3::ZERO, uv: Vec2::ZERO, tangent: Vec4::ZERO, color: Vec4::ONE }
    }
}

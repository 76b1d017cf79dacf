//! A model file's triangles, as the renderer hands them over.

use glam::{Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::constants::Wrap;
use super::numbers::Numbers;
use super::pixels::Pixels;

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

    pub fn to_floats(self) -> [[f32; 4]; 4] {
        [self.position.extend(self.uv.x), self.normal.extend(self.uv.y), self.tangent, self.color]
            .map(Into::into)
    }

    pub fn from_floats(floats: [[f32; 4]; 4]) -> ModelVertex {
        let [position, normal, tangent, color] = floats.map(Vec4::from);
        let uv = Vec2::new(position.w, normal.w);
        ModelVertex { position: position.truncate(), normal: normal.truncate(), uv, tangent, color }
    }
}

#[derive(Serialize, Deserialize)]
pub struct ModelPart {
    pub name: String,
    /// Where its indices end. They start where those of the part before do.
    pub end: usize,
    pub texture: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Model {
    /// As [`ModelVertex::to_floats`] gives them.
    pub vertices: Numbers,
    pub indices: Numbers,
    pub parts: Vec<ModelPart>,
    /// With v upwards.
    pub textures: Vec<(Pixels, [Wrap; 2])>,
    pub notes: Vec<String>,
}

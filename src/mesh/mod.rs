//! Triangles with their attributes: from a file, or one of a few shapes.

mod binding;
pub mod loading;
pub mod shapes;
mod showing;
mod tangents;

use std::ops::Range;

use glam::{Vec2, Vec3, Vec4};

use crate::canvas::texture::{Texture, texture};

/// Triangles for `draw_elements`, counter-clockwise seen from outside. As a cell's last value, it shows itself.
///
/// ```
/// use shaderbook::prelude::*;
///
/// let mesh = cube();
/// assert_eq!((mesh.positions.len(), mesh.indices.len()), (24, 36));
/// ```
#[derive(Clone, Default)]
pub struct Mesh {
    /// In a file's own units. See [`Mesh::fitted`].
    pub positions: Vec<Vec3>,
    /// Of length 1.
    pub normals: Vec<Vec3>,
    /// With v upwards. They are zero where a file has none.
    pub uvs: Vec<Vec2>,
    /// The way in which u grows. v grows along `cross(normal, tangent.xyz) * tangent.w`.
    pub tangents: Vec<Vec4>,
    /// Each vertex's or material's colour, in sRGB as a picture's are. White where there is none.
    pub colors: Vec<Vec4>,
    /// Three for each triangle. A cloud of points has none.
    pub indices: Vec<u32>,
    /// The objects and materials of a file.
    pub parts: Vec<MeshPart>,
    /// What a file names but could not be read, such as a missing texture.
    pub notes: Vec<String>,
}

/// The triangles of one object and one material.
#[derive(Clone, Debug)]
pub struct MeshPart {
    /// The object's name, which may be empty.
    pub name: String,
    /// Draw it with `gl.draw_elements(TRIANGLES, &mesh.indices[part.indices.clone()])`.
    pub indices: Range<usize>,
    /// Its base texture with mipmaps, the right way up for the mesh's `uvs`.
    pub texture: Option<Texture>,
}

impl Mesh {
    /// The first base texture of its parts, or else one white texel.
    pub fn texture(&self) -> Texture {
        self.parts.iter().find_map(|part| part.texture.clone()).unwrap_or_else(white)
    }

    /// The least and the greatest of each coordinate.
    pub fn bounds(&self) -> [Vec3; 2] {
        [Vec3::min, Vec3::max].map(|pick| self.positions.iter().copied().reduce(pick).unwrap_or_default())
    }

    /// A copy that is centred on the origin, and scaled so that its longest side runs from −1 to 1.
    #[must_use]
    pub fn fitted(&self) -> Mesh {
        let [low, high] = self.bounds();
        let (centre, half) = (low.midpoint(high), (high / 2.0 - low / 2.0).max_element());
        let fit = |position: &Vec3| (position - centre) / if half > 0.0 { half } else { 1.0 };
        Mesh { positions: self.positions.iter().map(fit).collect(), ..self.clone() }
    }

    /// With texture coordinates, a colour and a tangent for each vertex that lacks one.
    fn completed(mut self) -> Mesh {
        self.uvs.resize(self.positions.len(), Vec2::ZERO);
        self.colors.resize(self.positions.len(), Vec4::ONE);
        self.tangents.resize(self.positions.len(), Vec4::ZERO);
        tangents::fill(&mut self);
        self
    }
}

fn white() -> Texture {
    texture(1, 1, [255_u8; 4])
}

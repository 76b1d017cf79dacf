//! A model file's triangles, as the renderer hands them over.

use serde::{Deserialize, Serialize};

use super::constants::Wrap;
use super::numbers::Numbers;
use super::pixels::Pixels;

#[derive(Serialize, Deserialize)]
pub struct ModelPart {
    pub name: String,
    /// Where its indices end. They start where those of the part before do.
    pub end: usize,
    pub texture: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Model {
    pub positions: Numbers,
    pub normals: Numbers,
    /// This and the next two are empty where the file has none.
    pub uvs: Numbers,
    /// One of zero is one that the file lacks.
    pub tangents: Numbers,
    pub colors: Numbers,
    pub indices: Numbers,
    pub parts: Vec<ModelPart>,
    /// With v upwards.
    pub textures: Vec<(Pixels, [Wrap; 2])>,
    pub notes: Vec<String>,
}

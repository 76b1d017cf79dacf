//! Meshes from model files.

use std::path::{Path, absolute};

use super::{Mesh, MeshPart};
use crate::canvas::texture::Texture;
use crate::client;
use crate::values::constants::{LINEAR, LINEAR_MIPMAP_LINEAR};
use crate::values::error::{OrPanic, Result};
use crate::values::model::{Model, ModelPart};
use crate::values::numbers::Numbers;
use crate::values::protocol::ReadModel;

/// The triangles of an OBJ, STL, PLY, glTF or GLB file, with all its objects in their places.
///
/// Normals and tangents that the file lacks are made.
#[track_caller]
pub fn load_mesh(path: impl AsRef<Path>) -> Mesh {
    try_load_mesh(path).or_panic()
}

/// Like [`load_mesh`], for a file that may be missing or damaged.
pub fn try_load_mesh(path: impl AsRef<Path>) -> Result<Mesh> {
    load(path.as_ref())
}

fn vectors<V: From<[f32; N]>, const N: usize>(floats: Numbers) -> Vec<V> {
    let each = floats.bytes.as_chunks().0.as_chunks::<N>().0;
    each.iter().map(|vector| vector.map(f32::from_ne_bytes).into()).collect()
}

fn load(path: &Path) -> Result<Mesh> {
    let Model { positions, normals, uvs, tangents, colors, indices, parts, textures, notes } =
        client::ask(ReadModel { path: absolute(path).unwrap_or_else(|_| path.into()).into() })?;
    let textures: Vec<_> = textures
        .into_iter()
        .map(|(pixels, [s, t])| {
            Texture::of_pixels(pixels).wrap(s, t).generate_mipmap().filter(LINEAR_MIPMAP_LINEAR, LINEAR)
        })
        .collect();
    let mut mesh = Mesh {
        positions: vectors::<_, 3>(positions),
        normals: vectors::<_, 3>(normals),
        uvs: vectors::<_, 2>(uvs),
        tangents: vectors::<_, 4>(tangents),
        colors: vectors::<_, 4>(colors),
        indices: bytemuck::pod_collect_to_vec(&indices.bytes),
        parts: Vec::new(),
        notes,
    };
    for ModelPart { name, end, texture } in parts {
        let start = mesh.parts.last().map_or(0, |part| part.indices.end);
        mesh.parts.push(MeshPart {
            name,
            indices: start..end,
            texture: texture.map(|at| textures[at].clone()),
        });
    }
    Ok(mesh.completed())
}

//! Gathers the vertices, polygons and textures of a model, whatever its format.

use std::collections::HashMap;
use std::path::Path;

use earcut::Earcut;
use glam::{Vec3, Vec4};

use super::normals;
use super::side_files::SideFiles;
use super::vertex::ModelVertex;
use crate::renderer::codecs::decode::decode;
use crate::values::constants::*;
use crate::values::error::{Error, Result, bail, counted};
use crate::values::limits::{MAX_IMAGE_BYTES, MAX_TRIANGLES};
use crate::values::model::{Model, ModelPart};
use crate::values::numbers::Numbers;
use crate::values::pixels::Pixels;

pub struct Builder<'a> {
    pub files: SideFiles<'a>,
    pub vertices: Vec<ModelVertex>,
    indices: Vec<u32>,
    parts: Vec<ModelPart>,
    textures: Vec<(Pixels, [Wrap; 2])>,
    /// By name. `None` for one that could not be read.
    known_textures: HashMap<String, Option<usize>>,
    notes: Vec<String>,
    /// Whether missing normals are each triangle's own, as STL and glTF ask, and not smoothed.
    pub is_faceted: bool,
}

impl<'a> Builder<'a> {
    pub fn new(path: &'a Path) -> Builder<'a> {
        Builder {
            files: SideFiles::beside(path),
            vertices: Vec::new(),
            indices: Vec::new(),
            parts: Vec::new(),
            textures: Vec::new(),
            known_textures: HashMap::new(),
            notes: Vec::new(),
            is_faceted: false,
        }
    }

    /// Refuses so many more, before they are read.
    pub fn check_room(&self, triangles: usize, vertices: usize) -> Result<()> {
        let (triangles, vertices) =
            (triangles.saturating_add(self.indices.len() / 3), vertices.saturating_add(self.vertices.len()));
        match [(triangles, "triangle"), (vertices, "vertex")]
            .into_iter()
            .find(|(count, _)| *count > MAX_TRIANGLES)
        {
            Some((count, noun)) => {
                bail!(
                    "it has {} or more, and the limit is {MAX_TRIANGLES}: decimate it",
                    counted(count, noun)
                )
            }
            None => Ok(()),
        }
    }

    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// A model without its texture is still of use, so a failure is only a note.
    pub fn texture(
        &mut self,
        name: &str,
        wrap: [Wrap; 2],
        read: impl FnOnce(&SideFiles) -> Result<Vec<u8>>,
    ) -> Option<usize> {
        let key = format!("{wrap:?} {name}");
        if !self.known_textures.contains_key(&key) {
            let held: usize = self.textures.iter().map(|(pixels, _)| pixels.data.bytes.len()).sum();
            // glTF says to ignore a picture's colour profile.
            let pixels = match held < MAX_IMAGE_BYTES {
                true => read(&self.files).and_then(|bytes| decode(&bytes, false)),
                false => Err(Error::new(format!("those before it fill {} MiB", held >> 20))),
            };
            let found =
                pixels.map_err(|error| self.note(format!("its texture {name} is left out: {error}"))).ok();
            self.known_textures.insert(key.clone(), found.is_some().then_some(self.textures.len()));
            self.textures.extend(found.map(|pixels| (pixels.flipped(), wrap)));
        }
        self.known_textures[&key]
    }

    /// Adds the triangles of a polygon, which may be concave. One of under three corners has none.
    pub fn polygon(&mut self, corners: &[u32]) -> Result<()> {
        if let Some(corner) = corners.iter().find(|corner| **corner as usize >= self.vertices.len()) {
            bail!("a face names vertex {corner}, but there are only {}, counted from 0", self.vertices.len());
        }
        let fan = (2..corners.len()).flat_map(|at| [0, at - 1, at]);
        self.check_room(corners.len().saturating_sub(2), 0)?;
        match (corners.len() > 3).then(|| self.cut_concave(corners)).flatten() {
            Some(triangles) => self.indices.extend(triangles.into_iter().map(|at| corners[at])),
            None => self.indices.extend(fan.map(|at| corners[at])),
        }
        Ok(())
    }

    /// `None` where a fan will do, and for a polygon so twisted that it has no outline to follow.
    fn cut_concave(&self, corners: &[u32]) -> Option<Vec<usize>> {
        let at = |at: usize| {
            self.vertices[corners[at] as usize].position - self.vertices[corners[0] as usize].position
        };
        let fan = || (2..corners.len()).map(|corner| at(corner - 1).cross(at(corner)));
        let (normal, area) = (fan().sum::<Vec3>().try_normalize()?, fan().sum::<Vec3>().length());
        fan().find(|triangle| triangle.dot(normal) < 0.0)?;
        let ((right, up), mut triangles) = (normal.any_orthonormal_pair(), Vec::<usize>::new());
        let flat = (0..corners.len()).map(|corner| [right, up].map(|axis| f64::from(at(corner).dot(axis))));
        Earcut::new().earcut(flat, &[], &mut triangles);
        let mut covered = 0.0;
        for [a, b, c] in triangles.as_chunks_mut().0 {
            let own = (at(*b) - at(*a)).cross(at(*c) - at(*a)).dot(normal);
            covered += own.abs();
            if own < 0.0 {
                std::mem::swap(b, c);
            }
        }
        ((covered - area).abs() <= 1e-4 * area).then_some(triangles)
    }

    /// Makes a part of the polygons since the last one.
    pub fn end_part(&mut self, name: &str, texture: Option<usize>) {
        if self.parts.last().map_or(0, |part| part.end) < self.indices.len() {
            self.parts.push(ModelPart { name: name.into(), end: self.indices.len(), texture });
        }
    }

    pub fn finish(mut self) -> Result<Model> {
        if self.vertices.is_empty() {
            bail!("it has no faces");
        }
        for (at, vertex) in self.vertices.iter_mut().enumerate() {
            if !vertex.position.is_finite() {
                bail!("its vertex {at}, counted from 0, is at {}", vertex.position);
            }
            vertex.normal = vertex.normal.normalize_or_zero();
            vertex.uv = if vertex.uv.is_finite() { vertex.uv } else { Default::default() };
            vertex.color = if vertex.color.is_finite() { vertex.color } else { Vec4::ONE };
        }
        normals::fill(&mut self.vertices, &mut self.indices, self.is_faceted);
        Ok(Model {
            positions: floats(&self.vertices, |vertex| vertex.position.to_array()),
            normals: floats(&self.vertices, |vertex| vertex.normal.to_array()),
            uvs: floats_if_given(&self.vertices, |vertex| vertex.uv.to_array()),
            tangents: floats_if_given(&self.vertices, |vertex| vertex.tangent.to_array()),
            colors: floats_if_given(&self.vertices, |vertex| vertex.color.to_array()),
            indices: Numbers { scalar: UNSIGNED_INT, bytes: bytemuck::cast_slice(&self.indices).to_vec() },
            parts: self.parts,
            textures: self.textures,
            notes: self.notes,
        })
    }
}

fn floats<const N: usize>(vertices: &[ModelVertex], field: fn(&ModelVertex) -> [f32; N]) -> Numbers {
    let bytes: Vec<_> = vertices.iter().map(|vertex| field(vertex).map(f32::to_ne_bytes)).collect();
    Numbers { scalar: FLOAT, bytes: bytes.into_flattened().into_flattened() }
}

fn floats_if_given<const N: usize>(vertices: &[ModelVertex], field: fn(&ModelVertex) -> [f32; N]) -> Numbers {
    let unset = field(&ModelVertex::at(Vec3::ZERO));
    floats(if vertices.iter().all(|vertex| field(vertex) == unset) { &[] } else { vertices }, field)
}

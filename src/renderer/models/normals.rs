//! Makes the normals that a file lacks: smooth across gentle edges, and split at sharp ones.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use glam::Vec3;

use super::vertex::ModelVertex;

/// The cosine of 50°. Faces that differ by more than that meet at a crease.
const CREASE: f32 = 0.643;
/// Where more faces than this meet, as at a pole, each keeps its own normal. Comparing all pairs would take too long.
const MOST_NEIGHBOURS: usize = 256;

/// Adding zero makes −0 and 0 alike.
fn bits(vector: Vec3) -> [u32; 3] {
    (vector + 0.0).to_array().map(f32::to_bits)
}

/// A normal for each corner. Faces meet by position, since files repeat vertices along seams.
fn smoothed(vertices: &[ModelVertex], indices: &[u32], faces: &[Vec3]) -> Vec<Vec3> {
    let (mut places, position) =
        (HashMap::<_, _, FixedState>::default(), |corner: usize| vertices[indices[corner] as usize].position);
    let welded: Vec<u32> =
        (0..).zip(vertices).map(|(at, it)| *places.entry(bits(it.position)).or_insert(at)).collect();
    let mut corners: Vec<_> = indices.iter().map(|index| welded[*index as usize]).zip(0_u32..).collect();
    corners.sort_unstable();
    let (mut normals, mut around) = (vec![Vec3::ZERO; indices.len()], Vec::new());
    for meeting in corners.chunk_by(|one, other| one.0 == other.0).filter(|it| it.len() <= MOST_NEIGHBOURS) {
        around.clear();
        // By angle, so that cutting a face into more triangles does not change the result.
        around.extend(meeting.iter().map(|(_, corner)| *corner as usize).map(|corner| {
            let edge = |turn| {
                (position(corner / 3 * 3 + (corner + turn) % 3) - position(corner)).normalize_or_zero()
            };
            (corner, faces[corner / 3], edge(1).dot(edge(2)).clamp(-1.0, 1.0).acos())
        }));
        for (corner, own, _) in &around {
            let gentle = around.iter().filter(|(_, face, _)| *own == Vec3::ZERO || face.dot(*own) >= CREASE);
            normals[*corner] = gentle.map(|(_, face, angle)| face * angle).sum::<Vec3>().normalize_or_zero();
        }
    }
    normals
}

pub fn fill(vertices: &mut Vec<ModelVertex>, indices: &mut [u32], is_faceted: bool) {
    let is_missing: Vec<_> = vertices.iter().map(|vertex| vertex.normal == Vec3::ZERO).collect();
    if !is_missing.contains(&true) {
        return;
    }
    let face = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| vertices[corner as usize].position.as_dvec3());
        (b - a).cross(c - a).normalize_or_zero().as_vec3()
    };
    let faces: Vec<_> = indices.as_chunks().0.iter().map(face).collect();
    let smooth = if is_faceted { Vec::new() } else { smoothed(vertices, indices, &faces) };
    let mut copies = HashMap::<_, _, FixedState>::default();
    for (corner, index) in indices.iter_mut().enumerate().filter(|(_, index)| is_missing[**index as usize]) {
        let choices = smooth.get(corner).into_iter().chain([&faces[corner / 3]]);
        let normal = choices.copied().find(|normal| *normal != Vec3::ZERO).unwrap_or(Vec3::Z);
        let vertex = &mut vertices[*index as usize];
        if vertex.normal == Vec3::ZERO {
            vertex.normal = normal;
        } else if !vertex.normal.abs_diff_eq(normal, 1e-5) {
            let copy = ModelVertex { normal, ..*vertex };
            *index = *copies.entry((*index, bits(normal))).or_insert_with(|| {
                vertices.push(copy);
                vertices.len() as u32 - 1
            });
        }
    }
    vertices
        .iter_mut()
        .filter(|vertex| vertex.normal == Vec3::ZERO)
        .for_each(|vertex| vertex.normal = Vec3::Z);
}

//! Makes tangents from texture coordinates.

use glam::{Vec3, Vec4};

use super::Mesh;

/// Replaces those that have no direction. Without texture coordinates, any direction along the surface will do.
pub fn fill(mesh: &mut Mesh) {
    let is_missing = |tangent: &Vec4| tangent.truncate() == Vec3::ZERO;
    if !mesh.tangents.iter().any(is_missing) {
        return;
    }
    let mut sums = vec![[Vec3::ZERO; 2]; mesh.positions.len()];
    for corners in mesh.indices.as_chunks::<3>().0 {
        let ([a, b, c], [s, t, u]) =
            (corners.map(|at| mesh.positions[at as usize]), corners.map(|at| mesh.uvs[at as usize]));
        let ([one, other], [first, second]) = ([b - a, c - a], [t - s, u - s]);
        let area = first.perp_dot(second);
        if area == 0.0 {
            continue;
        }
        let axes = [one * second.y - other * first.y, other * first.x - one * second.x];
        let [along_u, along_v] = axes.map(|axis| axis.normalize_or_zero() * area.signum());
        for at in corners {
            let [sum_u, sum_v] = &mut sums[*at as usize];
            (*sum_u, *sum_v) = (*sum_u + along_u, *sum_v + along_v);
        }
    }
    for ((tangent, normal), [along_u, along_v]) in mesh.tangents.iter_mut().zip(&mesh.normals).zip(sums) {
        if is_missing(tangent) {
            let flat = along_u.reject_from_normalized(*normal);
            let along = if flat.length() > 1e-3 { flat.normalize() } else { normal.any_orthonormal_vector() };
            *tangent = along.extend(if normal.cross(along).dot(along_v) < 0.0 { -1.0 } else { 1.0 });
        }
    }
}

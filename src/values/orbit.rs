//! What an orbit does to each uniform that it drives. The player's `orbit.js` applies the same [`Motion`].

use glam::{Mat3, Mat4, Vec3, vec3};
use serde::{Deserialize, Serialize};

use super::draw::Draw;
use super::interface::Variable;
use super::view::{Control, View};

/// What a uniform is to an orbit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    /// The camera's place, in the space that the orbit's matrix is applied to.
    Eye,
    NormalMatrix,
    /// A matrix that ends in clip space.
    Zoom,
}

/// How one uniform of one draw moves.
#[derive(Serialize)]
pub struct Motion {
    /// The axis that runs across the screen, which the pitch turns about.
    across: [f32; 3],
    /// If it turns, a matrix is multiplied by the first of these, the rotation, and the second.
    around: Option<[[f32; 16]; 2]>,
    zooms: bool,
}

/// A `mat3` is padded.
fn matrix_of(values: &[f64]) -> Mat4 {
    let floats: Vec<_> = values.iter().map(|value| *value as f32).collect();
    if floats.len() == 9 {
        Mat4::from_mat3(Mat3::from_cols_slice(&floats))
    } else {
        Mat4::from_cols_slice(&floats)
    }
}

fn is_mat4(uniform: &&Variable) -> bool {
    uniform.ty.components() == 16 && uniform.len.is_none()
}

/// The model matrix that stands between the orbit's matrix and the vertices, if the normal matrix was made of the two.
fn inner_matrix(draw: &Draw, orbited: Mat4, normal_matrix: Mat4) -> Option<Mat4> {
    let matrices = draw.program.interface.uniforms.iter().filter(is_mat4);
    let mut inner = matrices.map(|uniform| Mat3::from_mat4(matrix_of(&draw.numbers(uniform))));
    let product = |inner: Mat3| Mat3::from_mat4(orbited) * inner;
    let normals = Mat3::from_mat4(normal_matrix);
    inner
        .find(|inner| (product(*inner).transpose() * normals).abs_diff_eq(Mat3::IDENTITY, 1e-3))
        .map(Mat4::from_mat3)
}

impl Motion {
    /// `None` if the orbit leaves this uniform alone.
    pub fn of(view: &View, orbit: &Control, draw: &Draw, uniform: &Variable) -> Option<Motion> {
        let has = |role| orbit.followers.iter().any(|(name, own)| **name == *uniform.name && *own == role);
        let turns = orbit.uniform == *uniform.name || has(Role::Eye) || has(Role::NormalMatrix);
        let components = uniform.components();
        if !(orbit.reaches(draw) && (turns || has(Role::Zoom)) && matches!(components, 3 | 4 | 9 | 16)) {
            return None;
        }
        let matrix_in = |draw: &Draw| {
            let own = draw.program.interface.uniform(&orbit.uniform).filter(is_mat4)?;
            orbit.reaches(draw).then(|| matrix_of(&draw.numbers(own)))
        };
        // A lighting pass may have the eye without the matrix.
        let orbited = matrix_in(draw).or_else(|| view.all_draws().find_map(|(_, draw)| matrix_in(draw)))?;
        let inner = (has(Role::NormalMatrix) && components >= 9)
            .then(|| inner_matrix(draw, orbited, matrix_of(&draw.numbers(uniform))))
            .flatten()
            .unwrap_or(Mat4::IDENTITY);
        Some(Motion {
            across: orbited.row(0).truncate().normalize_or(Vec3::X).into(),
            around: turns.then(|| [inner, inner.inverse()].map(|matrix| matrix.transpose().to_cols_array())),
            zooms: has(Role::Zoom),
        })
    }

    /// The yaw turns about the y axis of what the orbit's matrix is applied to, and the pitch follows.
    pub fn apply(&self, values: &[f64], [yaw, pitch, zoom]: [f32; 3]) -> Vec<f64> {
        let rotation = Mat4::from_axis_angle(self.across.into(), pitch) * Mat4::from_rotation_y(yaw);
        if let [x, y, z, ref rest @ ..] = *values
            && rest.len() <= 1
        {
            let eye = rotation.transpose().transform_vector3(vec3(x as f32, y as f32, z as f32));
            return [&eye.as_dvec3().to_array()[..], rest].concat();
        }
        let turn = self.around.map_or(Mat4::IDENTITY, |[before, after]| {
            Mat4::from_cols_array(&before) * rotation * Mat4::from_cols_array(&after)
        });
        let lens = Mat4::from_scale(if self.zooms { vec3(zoom, zoom, 1.0) } else { Vec3::ONE });
        let moved = lens * matrix_of(values) * turn;
        match values.len() {
            9 => Mat3::from_mat4(moved).to_cols_array().map(f64::from).to_vec(),
            _ => moved.to_cols_array().map(f64::from).to_vec(),
        }
    }
}

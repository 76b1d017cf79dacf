//! Everything that a lesson uses: `use shaderbook::prelude::*;`

pub use glam::{IVec2, IVec3, IVec4, Mat2, Mat3, Mat4, Quat, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};
pub use glam::{ivec2, ivec3, ivec4, uvec2, uvec3, uvec4, vec2, vec3, vec4};

pub use crate::canvas::buffer::{Buffer, buffer};
pub use crate::canvas::framebuffer::{Framebuffer, framebuffer};
pub use crate::canvas::loading::{load_data_texture, load_texture, try_load_data_texture, try_load_texture};
pub use crate::canvas::program::{NamedShader, Program, ShaderSource};
pub use crate::canvas::texture::{Texture, texture};
pub use crate::canvas::{Canvas, antialiased_canvas, canvas, try_canvas};
pub use crate::display::matrix::ShowsAsRows;
pub use crate::explain::note::Cause;
pub use crate::explain::vertex::Clipping;
pub use crate::figures::animation::{Animation, animate, animate_at};
pub use crate::figures::check::{Verdict, check};
pub use crate::figures::grid::{Grid, side_by_side, sweep, sweep2};
pub use crate::figures::live::Live;
pub use crate::figures::pictured::Pictured;
pub use crate::mesh::Mesh;
pub use crate::mesh::loading::{load_mesh, try_load_mesh};
pub use crate::mesh::shapes::{cube, plane, quad, sphere, torus};
pub use crate::picture::Picture;
pub use crate::transforms::{
    cube_views, look_at, normal_matrix, orthographic, perspective, rotation, scaling, translation,
};
pub use crate::values::constants::*;
pub use crate::values::expression::expression;
pub use crate::values::number::Number;

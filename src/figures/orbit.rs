//! The control that turns a scene, and the uniforms that follow it.

use super::live::Live;
use crate::canvas::program::Program;
use crate::spelling::suggest;
use crate::values::error::{OrPanic, Result, bail};
use crate::values::glsl_type::Base;
use crate::values::interface::names;
use crate::values::orbit::Role;
use crate::values::view::ControlKind;

impl Live {
    /// Turns a `mat4` by dragging, or with the arrow keys. A view or a model matrix suits it.
    #[track_caller]
    pub fn orbit(&self, name: &str) -> Live {
        self.with(None, name, ControlKind::Orbit).or_panic()
    }

    /// Like [`Live::orbit`], for the draws of one program only. This leaves a shadow pass where it is.
    #[track_caller]
    pub fn orbit_in(&self, program: &Program, name: &str) -> Live {
        self.with(Some(program.id), name, ControlKind::Orbit).or_panic()
    }

    /// Moves a `vec3` with the last orbit's camera, so that highlights stay right. It is in the space that the orbit's matrix takes.
    #[track_caller]
    pub fn eye(&self, name: &str) -> Live {
        self.with_follower(name, Role::Eye).or_panic()
    }

    /// Turns a normal matrix with the last orbit. It is for one that was made of the orbit's matrix, alone or times a model matrix.
    #[track_caller]
    pub fn normal_matrix(&self, name: &str) -> Live {
        self.with_follower(name, Role::NormalMatrix).or_panic()
    }

    /// Lets the last orbit zoom, as a lens does, by the wheel, a pinch, or + and −. Give it the matrix that holds the projection.
    #[track_caller]
    pub fn zoom(&self, name: &str) -> Live {
        self.with_follower(name, Role::Zoom).or_panic()
    }

    pub(crate) fn with_follower(&self, name: &str, role: Role) -> Result<Live> {
        let mut live = self.clone();
        let Some(orbit) = live.view.controls.iter_mut().rfind(|control| control.kind == ControlKind::Orbit)
        else {
            bail!("`{name}` can only follow an orbit: call orbit(…) first");
        };
        let interfaces = || {
            self.view
                .all_draws()
                .filter(|(_, draw)| orbit.reaches(draw))
                .map(|(_, draw)| &draw.program.interface)
        };
        let (shapes, wanted) = match role {
            Role::Eye => (&[(1, 3), (1, 4)][..], "an eye needs a vec3 or a vec4"),
            Role::NormalMatrix => (&[(3, 3), (4, 4)][..], "a normal matrix needs a mat3 or a mat4"),
            Role::Zoom => (&[(4, 4)][..], "a zoom needs a mat4"),
        };
        let mut found = None;
        for uniform in interfaces().filter_map(|interface| interface.uniform(name)) {
            let ty = uniform.ty;
            if ty.base != Base::Float || uniform.len.is_some() || !shapes.contains(&(ty.columns, ty.rows)) {
                bail!("uniform `{name}` is a {}, and {wanted}", uniform.type_name());
            }
            found = Some(uniform.name.to_string());
        }
        let Some(found) = found else {
            let mut known: Vec<_> = interfaces().flat_map(|interface| names(&interface.uniforms)).collect();
            known.sort_unstable();
            known.dedup();
            bail!("no draw of this orbit has a uniform `{name}`: {}", suggest(name, &known));
        };
        orbit.followers.push((found, role));
        Ok(live)
    }
}

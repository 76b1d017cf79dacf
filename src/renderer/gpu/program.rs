//! Compiles and links on the driver.

use std::rc::Rc;

use glow::HasContext;
use serde::Serialize;
use smol_str::SmolStr;

use super::objects::{ProgramObject, ShaderObject};
use super::{Gl, Gpu};
use crate::renderer::shader::driver_name;
use crate::renderer::shader::guards::{self, Guarded, Guards, guarded};
use crate::values::constants::SAMPLE_ALPHA_TO_COVERAGE;
use crate::values::error::{Error, Result};
use crate::values::interface::{Interface, Linked, Variable};
use crate::values::shader_text::{ShaderText, Stage};
use crate::values::shared::{Id, Shared};
use crate::values::step::Step;

/// What the running step asks of the guards in its shaders.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
pub struct Needs {
    /// Under SAMPLE_ALPHA_TO_COVERAGE, the depth test must come after the shader.
    late_tests: bool,
    no_notes: bool,
}

impl Needs {
    pub fn of(step: &Step) -> Needs {
        Needs {
            late_tests: step.state().is_on(SAMPLE_ALPHA_TO_COVERAGE),
            no_notes: step.as_draw().is_some_and(|draw| draw.is_repeated),
        }
    }
}

pub struct GlShader {
    object: ShaderObject,
    raises_flags: bool,
    invariant_outputs: Vec<SmolStr>,
}

pub struct GlProgram {
    pub object: ProgramObject,
    pub linked: Shared<Linked>,
    /// For each of the interface's uniforms.
    pub locations: Vec<Option<glow::UniformLocation>>,
    pub raises_flags: bool,
}

/// An error is the driver's log.
fn compile(gl: Gl, stage: Stage, desktop_glsl: &str) -> Result<ShaderObject> {
    let object = ShaderObject::new(
        gl,
        if stage == Stage::Vertex { glow::VERTEX_SHADER } else { glow::FRAGMENT_SHADER },
    )?;
    unsafe {
        gl.shader_source(object.name, desktop_glsl);
        gl.compile_shader(object.name);
        if !gl.get_shader_compile_status(object.name) {
            return Err(Error::new(gl.get_shader_info_log(object.name).trim()));
        }
    }
    Ok(object)
}

/// An error is the driver's log.
fn link(gl: Gl, program: &ProgramObject, shaders: [&ShaderObject; 2]) -> Result<()> {
    unsafe {
        shaders.iter().for_each(|shader| gl.attach_shader(program.name, shader.name));
        gl.link_program(program.name);
        if !gl.get_program_link_status(program.name) {
            return Err(Error::new(gl.get_program_info_log(program.name).trim()));
        }
    }
    Ok(())
}

/// Puts in use a program of the renderer's own, whose three vertices cover the viewport.
pub fn use_covering_program(gl: Gl, fragment: &str) -> Result<ProgramObject> {
    let vertex = "#version 410\nvoid main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0, 1); }";
    let (program, fragment) = (ProgramObject::new(gl)?, format!("#version 410\n{fragment}"));
    link(gl, &program, [&compile(gl, Stage::Vertex, vertex)?, &compile(gl, Stage::Fragment, &fragment)?])?;
    unsafe { gl.use_program(Some(program.name)) };
    Ok(program)
}

impl Gpu {
    fn shader(&mut self, text: &ShaderText, invariant_inputs: &[SmolStr]) -> Result<Rc<GlShader>> {
        let guards = Guards {
            against_lost_loops: self.info.is_llvmpipe(),
            against_equal_edges: self.info.is_llvmpipe(),
            against_nan: self.flags.is_some() && !text.writes_log && !self.needs.no_notes,
            against_second_copy: self.info.is_llvmpipe(),
            writes_log: text.writes_log,
            allow_early_tests: !self.needs.late_tests,
            invariant_inputs: invariant_inputs.iter().map(SmolStr::as_str).collect(),
        };
        let id = Id::of(&(text.stage, &text.text, &guards));
        if let Some(shader) = self.shaders.get(&id) {
            return Ok(shader.clone());
        }
        let desktop = self.translator.translate(text.stage, &text.text).map_err(Error::new)?;
        let Guarded { text: source, raises_flags, invariant_outputs } =
            guarded(text.stage, &desktop, &guards);
        let shader = Rc::new(GlShader {
            object: compile(self.gl, text.stage, &source)?,
            raises_flags,
            invariant_outputs,
        });
        self.shaders.insert(id, shader.clone(), 1);
        Ok(shader)
    }

    /// `captured` names the outputs for transform feedback.
    pub(super) fn program(&mut self, linked: &Shared<Linked>, captured: &[&str]) -> Result<Rc<GlProgram>> {
        let id = Id::of(&(&linked.vertex.text, &linked.fragment.text, captured, self.needs));
        if let Some(program) = self.programs.get(&id) {
            return Ok(program.clone());
        }
        let program =
            Rc::new(self.new_program(linked, captured).map_err(|log| self.refusal(&linked.interface, &log))?);
        self.programs.insert(id, program.clone(), 1);
        Ok(program)
    }

    fn refusal(&self, interface: &Interface, log: &Error) -> Error {
        let in_no_block =
            |uniform: &&Variable| uniform.used && uniform.place.is_none() && uniform.ty.sampler.is_none();
        let vectors: usize = interface
            .uniforms
            .iter()
            .filter(in_no_block)
            .map(|uniform| uniform.elements() * usize::from(uniform.ty.columns))
            .sum();
        let [in_vertex, in_fragment] = [glow::MAX_VERTEX_UNIFORM_VECTORS, glow::MAX_FRAGMENT_UNIFORM_VECTORS]
            .map(|limit| unsafe { self.gl.get_parameter_i32(limit) } as usize);
        let cause = match vectors > in_vertex.min(in_fragment) {
            true => format!(
                " Their uniforms take {vectors} vectors, and it has room for {in_vertex} in a vertex shader and {in_fragment} in a \
                 fragment shader: move large arrays into a uniform block or a texture."
            ),
            false => String::new(),
        };
        Error::new(format!(
            "{} refuses a draw's shaders, although they are valid in WebGL. The draw was dropped.{cause}\n{log}",
            self.info.name
        ))
    }

    fn new_program(&mut self, linked: &Shared<Linked>, captured: &[&str]) -> Result<GlProgram> {
        let vertex = self.shader(&linked.vertex, &[])?;
        let fragment = self.shader(&linked.fragment, &vertex.invariant_outputs)?;
        let (gl, interface, object) = (self.gl, &linked.interface, ProgramObject::new(self.gl)?);
        let locations = unsafe {
            for attribute in interface.attributes.iter().filter(|attribute| attribute.used) {
                gl.bind_attrib_location(object.name, attribute.location, &driver_name(&attribute.name));
            }
            gl.transform_feedback_varyings(object.name, captured, glow::INTERLEAVED_ATTRIBS);
            link(gl, &object, [&vertex.object, &fragment.object])?;
            for (block, binding) in interface.blocks.iter().zip(0..) {
                if let Some(index) = gl.get_uniform_block_index(object.name, &driver_name(block)) {
                    gl.uniform_block_binding(object.name, index, binding);
                }
            }
            if let Some(passes) = gl.get_uniform_location(object.name, guards::PASSES_UNIFORM) {
                gl.program_uniform_1_i32(object.name, Some(&passes), guards::PASSES);
            }
            let locate = |uniform: &Variable| {
                let location = gl.get_uniform_location(object.name, &driver_name(&uniform.name))?;
                if uniform.ty.sampler.is_some() {
                    gl.program_uniform_1_i32(object.name, Some(&location), uniform.location as i32);
                }
                Some(location)
            };
            interface.uniforms.iter().map(locate).collect()
        };
        Ok(GlProgram {
            object,
            linked: linked.clone(),
            locations,
            raises_flags: vertex.raises_flags || fragment.raises_flags,
        })
    }
}

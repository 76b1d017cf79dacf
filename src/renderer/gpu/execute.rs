//! Makes each lowered call.

use std::rc::Rc;

use glow::HasContext;

use super::objects::{Buffer, SamplerObject};
use super::program::GlProgram;
use super::{Gpu, OVERHEAD_BYTES};
use crate::renderer::calls::{Call, Pointer, Sampling};
use crate::values::draw::Draw;
use crate::values::error::Result;
use crate::values::glsl_type::Base;
use crate::values::numbers::Numbers;
use crate::values::shared::{Id, Shared};

impl Gpu {
    /// The textures that a call binds must be at hand already, since making one changes GL's state.
    pub(super) fn execute(&mut self, call: &Call) -> Result<()> {
        let gl = self.gl;
        unsafe {
            match *call {
                Call::Enable(capability) => gl.enable(capability),
                Call::Disable(capability) => gl.disable(capability),
                Call::Viewport([x, y, width, height]) => gl.viewport(x, y, width, height),
                Call::Scissor([x, y, width, height]) => gl.scissor(x, y, width, height),
                Call::ColorMask([red, green, blue, alpha]) => gl.color_mask(red, green, blue, alpha),
                Call::DepthMask(on) => gl.depth_mask(on),
                Call::DepthFunc(func) => gl.depth_func(func),
                Call::DepthRange([near, far]) => gl.depth_range_f32(near, far),
                Call::BlendFuncSeparate([source, stored, source_alpha, stored_alpha]) => {
                    gl.blend_func_separate(source, stored, source_alpha, stored_alpha);
                }
                Call::BlendEquationSeparate([color, alpha]) => gl.blend_equation_separate(color, alpha),
                Call::BlendColor([red, green, blue, alpha]) => gl.blend_color(red, green, blue, alpha),
                Call::CullFace(face) => gl.cull_face(face),
                Call::FrontFace(winding) => gl.front_face(winding),
                Call::PolygonOffset([factor, units]) => gl.polygon_offset(factor, units),
                Call::StencilFuncSeparate([face, func, reference, mask]) => {
                    gl.stencil_func_separate(face, func, reference as i32, mask)
                }
                Call::StencilOpSeparate([face, fail, depth_fail, pass]) => {
                    gl.stencil_op_separate(face, fail, depth_fail, pass)
                }
                Call::StencilMaskSeparate([face, mask]) => gl.stencil_mask_separate(face, mask),
                Call::ClearBufferfv(plane, at, ref color) => gl.clear_buffer_f32_slice(plane, at, color),
                Call::ClearBufferiv(plane, at, ref color) => gl.clear_buffer_i32_slice(plane, at, color),
                Call::ClearBufferuiv(plane, at, ref color) => gl.clear_buffer_u32_slice(plane, at, color),
                Call::ClearDepth(depth) => gl.clear_depth_f32(depth),
                Call::ClearStencil(value) => gl.clear_stencil(value.into()),
                Call::Clear(planes) => gl.clear(planes),
                Call::DrawBuffers([ref buffers]) => gl.draw_buffers(buffers),
                Call::ReadFrom(ref image) => {
                    let (layers, attachment) = image.rendered().expect("a blit reads what was rendered");
                    self.results[layers[0].id()].bind_for_reading(attachment);
                }
                Call::BlitFramebuffer([x0, y0, x1, y1, to_x0, to_y0, to_x1, to_y1, planes, filter]) => {
                    gl.blit_framebuffer(
                        x0,
                        y0,
                        x1,
                        y1,
                        to_x0,
                        to_y0,
                        to_x1,
                        to_y1,
                        planes as u32,
                        filter as u32,
                    );
                }
                Call::UseProgram(ref linked) => {
                    let program = self.program(linked, &[])?;
                    self.use_program(program);
                }
                Call::Uniform(index, ref values) => self.set_uniform(index, values),
                Call::BlockMember(_, binding, offset, ref words) => {
                    self.blocks[binding as usize].write(offset, bytemuck::cast_slice(words));
                }
                Call::Texture(unit, target, ref image, ref sampling) => {
                    let texture =
                        image.as_ref().map(|image| self.texture(image, sampling.mipmaps)).transpose()?;
                    gl.active_texture(glow::TEXTURE0 + unit);
                    gl.bind_texture(target, texture.as_ref().map(|texture| texture.object.name));
                    gl.bind_sampler(unit, Some(self.sampler(sampling)?));
                    self.bound_textures.extend(texture.map(|texture| (unit, texture)));
                }
                Call::Attribute(ref pointer) => self.point_attribute(pointer)?,
                Call::DisableVertexAttribArray(location) => gl.disable_vertex_attrib_array(location),
                Call::DrawArraysInstanced([mode, first, count, instances]) => {
                    gl.disable(glow::PRIMITIVE_RESTART);
                    gl.draw_arrays_instanced(mode, first as i32, count as i32, instances as i32);
                }
                Call::DrawElements(mode, count, ty, ref indices, instances) => {
                    let buffer = self.buffer(indices)?;
                    gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(buffer.name));
                    gl.enable(glow::PRIMITIVE_RESTART);
                    (self.restart_index)(indices.restart_index());
                    gl.draw_elements_instanced(mode, count as i32, ty, 0, instances as i32);
                }
            }
        }
        Ok(())
    }

    pub(super) fn use_program(&mut self, program: Rc<GlProgram>) {
        unsafe { self.gl.use_program(Some(program.object.name)) };
        self.may_have_flags |= program.raises_flags;
        self.program = Some(program);
    }

    fn set_uniform(&self, index: usize, values: &[f64]) {
        let (gl, Some(program)) = (self.gl, &self.program) else { return };
        let (at, ty) = (program.locations[index].as_ref(), program.linked.interface.uniforms[index].ty);
        let floats = || values.iter().map(|value| *value as f32).collect::<Vec<_>>();
        let ints = || values.iter().map(|value| *value as i32).collect::<Vec<_>>();
        let uints = || values.iter().map(|value| *value as u32).collect::<Vec<_>>();
        unsafe {
            match (ty.base, ty.columns, ty.rows) {
                (Base::Float, 1, 1) => gl.uniform_1_f32_slice(at, &floats()),
                (Base::Float, 1, 2) => gl.uniform_2_f32_slice(at, &floats()),
                (Base::Float, 1, 3) => gl.uniform_3_f32_slice(at, &floats()),
                (Base::Float, 1, _) => gl.uniform_4_f32_slice(at, &floats()),
                (Base::Float, 2, 2) => gl.uniform_matrix_2_f32_slice(at, false, &floats()),
                (Base::Float, 2, 3) => gl.uniform_matrix_2x3_f32_slice(at, false, &floats()),
                (Base::Float, 2, _) => gl.uniform_matrix_2x4_f32_slice(at, false, &floats()),
                (Base::Float, 3, 2) => gl.uniform_matrix_3x2_f32_slice(at, false, &floats()),
                (Base::Float, 3, 3) => gl.uniform_matrix_3_f32_slice(at, false, &floats()),
                (Base::Float, 3, _) => gl.uniform_matrix_3x4_f32_slice(at, false, &floats()),
                (Base::Float, _, 2) => gl.uniform_matrix_4x2_f32_slice(at, false, &floats()),
                (Base::Float, _, 3) => gl.uniform_matrix_4x3_f32_slice(at, false, &floats()),
                (Base::Float, ..) => gl.uniform_matrix_4_f32_slice(at, false, &floats()),
                (Base::Uint, _, 1) => gl.uniform_1_u32_slice(at, &uints()),
                (Base::Uint, _, 2) => gl.uniform_2_u32_slice(at, &uints()),
                (Base::Uint, _, 3) => gl.uniform_3_u32_slice(at, &uints()),
                (Base::Uint, ..) => gl.uniform_4_u32_slice(at, &uints()),
                (.., 1) => gl.uniform_1_i32_slice(at, &ints()),
                (.., 2) => gl.uniform_2_i32_slice(at, &ints()),
                (.., 3) => gl.uniform_3_i32_slice(at, &ints()),
                _ => gl.uniform_4_i32_slice(at, &ints()),
            }
        }
    }

    fn buffer(&mut self, numbers: &Shared<Numbers>) -> Result<Rc<Buffer>> {
        if let Some(buffer) = self.buffers.get(&numbers.id()) {
            return Ok(buffer.clone());
        }
        let buffer = Rc::new(Buffer::filled(self.gl, &numbers.bytes)?);
        self.buffers.insert(numbers.id(), buffer.clone(), numbers.bytes.len() + 4 * OVERHEAD_BYTES);
        Ok(buffer)
    }

    /// After any upload, llvmpipe copies its whole state for the next draw, which takes longer than a small draw does.
    pub(super) fn upload_small_buffers<'a>(&mut self, draws: impl Iterator<Item = &'a Draw>) -> Result<()> {
        const SMALL_BYTES: usize = 16 << 10;
        let mut small = draws.flat_map(Draw::buffers).filter(|numbers| numbers.bytes.len() <= SMALL_BYTES);
        small.try_for_each(|numbers| self.buffer(numbers).map(drop))
    }

    fn point_attribute(&mut self, pointer: &Pointer) -> Result<()> {
        let (gl, buffer) = (self.gl, self.buffer(&pointer.buffer)?);
        let Pointer { location, scalar, normalized, .. } = *pointer;
        let [size, stride, offset] =
            [pointer.size, pointer.stride, pointer.offset].map(|number| number as i32);
        unsafe {
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer.name));
            gl.enable_vertex_attrib_array(location);
            gl.vertex_attrib_divisor(location, pointer.divisor);
            if pointer.integer {
                gl.vertex_attrib_pointer_i32(location, size, scalar, stride, offset);
            } else {
                gl.vertex_attrib_pointer_f32(location, size, scalar, normalized, stride, offset);
            }
        }
        self.bound_buffers.insert(location, buffer);
        Ok(())
    }

    fn sampler(&mut self, Sampling { parameters, .. }: &Sampling) -> Result<glow::Sampler> {
        let id = Id::of(parameters);
        if let Some(sampler) = self.samplers.get(&id) {
            return Ok(sampler.name);
        }
        let sampler = SamplerObject::new(self.gl)?;
        let name = sampler.name;
        for (parameter, value) in parameters {
            unsafe { self.gl.sampler_parameter_f32(name, *parameter, *value) };
        }
        self.samplers.insert(id, sampler, 1);
        Ok(name)
    }
}

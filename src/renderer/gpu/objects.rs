//! GL objects that delete themselves.

use glow::HasContext;

use super::Gl;
use crate::values::error::{Error, Result};

macro_rules! owned {
    ($($ty:ident($glow:ident): $create:ident($($argument:ident)?), $delete:ident;)*) => {$(
        pub struct $ty {
            gl: Gl,
            pub name: glow::$glow,
        }

        impl $ty {
            pub fn new(gl: Gl, $($argument: u32)?) -> Result<$ty> {
                Ok($ty { gl, name: unsafe { gl.$create($($argument)?) }.map_err(Error::new)? })
            }
        }

        impl Drop for $ty {
            fn drop(&mut self) {
                unsafe { self.gl.$delete(self.name) }
            }
        }
    )*};
}

owned! {
    Buffer(Buffer): create_buffer(), delete_buffer;
    Framebuffer(Framebuffer): create_framebuffer(), delete_framebuffer;
    ProgramObject(Program): create_program(), delete_program;
    Query(Query): create_query(), delete_query;
    SamplerObject(Sampler): create_sampler(), delete_sampler;
    ShaderObject(Shader): create_shader(kind), delete_shader;
    TextureObject(Texture): create_texture(), delete_texture;
}

impl Buffer {
    pub fn filled(gl: Gl, bytes: &[u8]) -> Result<Buffer> {
        let buffer = Buffer::new(gl)?;
        unsafe {
            gl.bind_buffer(glow::COPY_WRITE_BUFFER, Some(buffer.name));
            gl.buffer_data_u8_slice(glow::COPY_WRITE_BUFFER, bytes, glow::STATIC_DRAW);
        }
        Ok(buffer)
    }

    pub fn write(&self, offset: u32, bytes: &[u8]) {
        unsafe {
            self.gl.bind_buffer(glow::COPY_WRITE_BUFFER, Some(self.name));
            self.gl.buffer_sub_data_u8_slice(glow::COPY_WRITE_BUFFER, offset as i32, bytes);
        }
    }

    pub fn read(&self, bytes: &mut [u8]) {
        unsafe {
            self.gl.bind_buffer(glow::COPY_READ_BUFFER, Some(self.name));
            self.gl.get_buffer_sub_data(glow::COPY_READ_BUFFER, 0, bytes);
        }
    }
}

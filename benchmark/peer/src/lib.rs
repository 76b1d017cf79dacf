//! The least that draws a triangle under a cell with glow, surfman and image.

use std::io::Cursor;
use std::mem::forget;

use base64::prelude::{BASE64_STANDARD, Engine};
use glow::HasContext;
use surfman::mesa_surfaceless::connection::Connection;
use surfman::{ContextAttributeFlags, ContextAttributes, GLVersion};

pub struct Canvas {
    gl: glow::Context,
    size: i32,
}

pub struct Png(Vec<u8>);

impl Png {
    pub fn evcxr_display(&self) {
        println!("EVCXR_BEGIN_CONTENT image/png\n{}\nEVCXR_END_CONTENT", BASE64_STANDARD.encode(&self.0));
    }
}

impl Canvas {
    pub fn new(size: i32) -> Canvas {
        let connection = Connection::new().unwrap();
        let device = connection.create_device(&connection.create_low_power_adapter().unwrap()).unwrap();
        let attributes =
            ContextAttributes { version: GLVersion::new(4, 1), flags: ContextAttributeFlags::empty() };
        let context =
            device.create_context(&device.create_context_descriptor(&attributes).unwrap(), None).unwrap();
        device.make_context_current(&context).unwrap();
        unsafe {
            let gl = glow::Context::from_loader_function(|name| device.get_proc_address(&context, name));
            forget((context, device, connection));
            gl.bind_vertex_array(gl.create_vertex_array().ok());
            gl.bind_framebuffer(glow::FRAMEBUFFER, gl.create_framebuffer().ok());
            let storage = gl.create_renderbuffer().ok();
            gl.bind_renderbuffer(glow::RENDERBUFFER, storage);
            gl.renderbuffer_storage(glow::RENDERBUFFER, glow::RGBA8, size, size);
            gl.framebuffer_renderbuffer(
                glow::FRAMEBUFFER,
                glow::COLOR_ATTACHMENT0,
                glow::RENDERBUFFER,
                storage,
            );
            gl.viewport(0, 0, size, size);
            Canvas { gl, size }
        }
    }

    pub fn triangle(&self, vertex: &str, fragment: &str) -> Png {
        let Canvas { gl, size } = self;
        let mut image = image::RgbaImage::new(*size as u32, *size as u32);
        unsafe {
            let program = gl.create_program().unwrap();
            for (kind, source) in [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, fragment)] {
                let shader = gl.create_shader(kind).unwrap();
                gl.shader_source(shader, source);
                gl.compile_shader(shader);
                gl.attach_shader(program, shader);
            }
            gl.link_program(program);
            assert!(gl.get_program_link_status(program));
            gl.use_program(Some(program));
            gl.clear_color(0.5, 0.5, 0.5, 1.0);
            gl.clear(glow::COLOR_BUFFER_BIT);
            gl.draw_arrays(glow::TRIANGLES, 0, 3);
            gl.read_pixels(
                0,
                0,
                *size,
                *size,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                glow::PixelPackData::Slice(Some(&mut image)),
            );
        }
        image::imageops::flip_vertical_in_place(&mut image);
        let mut png = Cursor::new(Vec::new());
        image.write_to(&mut png, image::ImageFormat::Png).unwrap();
        Png(png.into_inner())
    }
}

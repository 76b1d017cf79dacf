//! Textures on the driver.

use glow::{HasContext, PixelPackData, PixelUnpackData};

use super::Gl;
use super::objects::TextureObject;
use crate::renderer::layout::Layout;
use crate::values::constants::TextureKind::{self, *};
use crate::values::error::Result;
use crate::values::limits::MAX_TEXTURES;

/// No program uses it.
const SPARE_UNIT: u32 = glow::TEXTURE0 + 2 * MAX_TEXTURES as u32;

pub struct GlTexture {
    pub object: TextureObject,
    pub bytes: usize,
}

fn face_target(kind: TextureKind, face: u32) -> u32 {
    if kind == TEXTURE_CUBE_MAP { glow::TEXTURE_CUBE_MAP_POSITIVE_X + face } else { kind as u32 }
}

impl GlTexture {
    /// With one level. It is left bound to the spare unit.
    pub fn new(
        gl: Gl,
        kind: TextureKind,
        size: [u32; 3],
        layout: Layout,
        data: Option<&[u8]>,
    ) -> Result<GlTexture> {
        let mut texture = GlTexture { object: TextureObject::new(gl)?, bytes: 0 };
        texture.add_level(gl, kind, (0, size), layout, data);
        Ok(texture)
    }

    fn bind(&self, gl: Gl, kind: TextureKind) {
        unsafe {
            gl.active_texture(SPARE_UNIT);
            gl.bind_texture(kind as u32, Some(self.object.name));
        }
    }

    /// The new level becomes its last.
    pub fn add_level(
        &mut self,
        gl: Gl,
        kind: TextureKind,
        (level, size): (i32, [u32; 3]),
        layout: Layout,
        data: Option<&[u8]>,
    ) {
        let [width, height, layers] = size.map(|side| side as i32);
        let (Layout { format, ty, .. }, internal, bytes) =
            (layout, layout.internal as i32, layout.bytes(size));
        assert!(data.is_none_or(|data| data.len() == bytes), "pixels must match their size");
        self.bytes += bytes;
        self.limit_levels(gl, kind, [0, level as u32]);
        if matches!(kind, TEXTURE_3D | TEXTURE_2D_ARRAY) {
            let data = PixelUnpackData::Slice(data);
            return unsafe {
                gl.tex_image_3d(kind as u32, level, internal, width, height, layers, 0, format, ty, data)
            };
        }
        for face in 0..size[2] {
            let data =
                PixelUnpackData::Slice(data.map(|data| &data[face as usize * bytes / layers as usize..]));
            unsafe {
                gl.tex_image_2d(face_target(kind, face), level, internal, width, height, 0, format, ty, data)
            };
        }
    }

    pub fn limit_levels(&self, gl: Gl, kind: TextureKind, [first, last]: [u32; 2]) {
        self.bind(gl, kind);
        unsafe {
            gl.tex_parameter_i32(kind as u32, glow::TEXTURE_BASE_LEVEL, first as i32);
            gl.tex_parameter_i32(kind as u32, glow::TEXTURE_MAX_LEVEL, last as i32);
        }
    }

    /// Attaches one layer of a level to the bound framebuffer.
    pub fn attach(&self, gl: Gl, kind: TextureKind, point: u32, [level, layer]: [u32; 2]) {
        let (target, name, level) = (glow::FRAMEBUFFER, Some(self.object.name), level as i32);
        unsafe {
            match kind {
                TEXTURE_3D | TEXTURE_2D_ARRAY => {
                    gl.framebuffer_texture_layer(target, point, name, level, layer as i32)
                }
                _ => gl.framebuffer_texture_2d(target, point, face_target(kind, layer), name, level),
            }
        }
    }

    /// `bytes` must have room for every layer of the level.
    pub fn read(&self, gl: Gl, kind: TextureKind, level: u32, layout: Layout, bytes: &mut [u8]) {
        let faces = if kind == TEXTURE_CUBE_MAP { 6 } else { 1 };
        self.bind(gl, kind);
        unsafe {
            for (target, face) in (face_target(kind, 0)..).zip(bytes.chunks_mut(bytes.len() / faces)) {
                gl.get_tex_image(
                    target,
                    level as i32,
                    layout.format,
                    layout.ty,
                    PixelPackData::Slice(Some(face)),
                );
            }
        }
    }
}

//! Makes programs, buffers, textures and framebuffers. None of them belongs to the canvas that made it.

use std::path::Path;

use super::Canvas;
use super::buffer::{self, Buffer};
use super::framebuffer::{self, Framebuffer};
use super::input::Data;
use super::loading;
use super::program::{Program, ShaderSource};
use super::texture::{self, Texture};
use crate::values::constants::ColorFormat;
use crate::values::constants::TextureKind::{self, *};
use crate::values::error::{OrPanic, Result};
use crate::values::number::Number;
use crate::values::shader_text::Stage;

impl Canvas {
    /// Compiles and links two shaders, in GLSL ES 3.00 or 1.00. Panics where a browser would refuse them.
    #[track_caller]
    pub fn program(&self, vertex: impl ShaderSource, fragment: impl ShaderSource) -> Program {
        self.try_program(vertex, fragment).or_panic()
    }

    /// Like [`Canvas::program`], with the error as a value.
    pub fn try_program(&self, vertex: impl ShaderSource, fragment: impl ShaderSource) -> Result<Program> {
        Program::new(
            vertex.source(Stage::Vertex),
            fragment.source(Stage::Fragment),
            self.current_time_limit(),
        )
    }

    /// Numbers or vectors to use in many draws.
    pub fn buffer<K>(&self, data: impl Data<K>) -> Buffer {
        buffer::buffer(data)
    }

    /// A 2D texture of bytes or floats, with its first row at v = 0. See [`texture()`](crate::texture()).
    #[track_caller]
    pub fn texture<K>(&self, width: impl Number, height: impl Number, data: impl Data<K>) -> Texture {
        texture::texture(width, height, data)
    }

    /// A texture from a picture file. See [`load_texture`](crate::load_texture).
    #[track_caller]
    pub fn load_texture(&self, path: impl AsRef<Path>) -> Texture {
        loading::load_texture(path)
    }

    /// Like [`Canvas::load_texture`], for a file that may be missing or damaged.
    pub fn try_load_texture(&self, path: impl AsRef<Path>) -> Result<Texture> {
        loading::try_load_texture(path)
    }

    /// A texture for a `samplerCube`: six square faces, in the order +x, −x, +y, −y, +z, −z.
    #[track_caller]
    pub fn cube_texture<K>(&self, side: impl Number, faces: impl Data<K>) -> Texture {
        Texture::of_colors(TEXTURE_CUBE_MAP, [side.get(), side.get(), 6.0], faces.given().numbers).or_panic()
    }

    /// A cube texture from six files, in the order +x, −x, +y, −y, +z, −z.
    #[track_caller]
    pub fn load_cube_texture(&self, paths: [impl AsRef<Path>; 6]) -> Texture {
        self.try_load_cube_texture(paths).or_panic()
    }

    /// Like [`Canvas::load_cube_texture`], for files that may be missing or damaged.
    pub fn try_load_cube_texture(&self, paths: [impl AsRef<Path>; 6]) -> Result<Texture> {
        loading::load_cube(paths.each_ref().map(AsRef::as_ref))
    }

    /// A texture for a `sampler3D`, slice after slice.
    #[track_caller]
    pub fn texture_3d<K>(
        &self,
        width: impl Number,
        height: impl Number,
        depth: impl Number,
        data: impl Data<K>,
    ) -> Texture {
        Texture::of_colors(TEXTURE_3D, [width.get(), height.get(), depth.get()], data.given().numbers)
            .or_panic()
    }

    /// A texture for a `sampler2DArray`, layer after layer.
    #[track_caller]
    pub fn texture_array<K>(
        &self,
        width: impl Number,
        height: impl Number,
        layers: impl Number,
        data: impl Data<K>,
    ) -> Texture {
        Texture::of_colors(TEXTURE_2D_ARRAY, [width.get(), height.get(), layers.get()], data.given().numbers)
            .or_panic()
    }

    /// A texture for an `isampler2D`, or from unsigned data for a `usampler2D`.
    #[track_caller]
    pub fn integer_texture<K>(&self, width: impl Number, height: impl Number, data: impl Data<K>) -> Texture {
        Texture::of_integers(TEXTURE_2D, [width.get(), height.get(), 1.0], data.given().numbers).or_panic()
    }

    /// An integer texture of any kind, for samplers such as `isampler3D` and `usamplerCube`. A cube has 6 layers.
    #[track_caller]
    pub fn integer_texture_of<K>(
        &self,
        kind: TextureKind,
        size: [impl Number; 3],
        data: impl Data<K>,
    ) -> Texture {
        Texture::of_integers(kind, size.map(Number::get), data.given().numbers).or_panic()
    }

    /// A framebuffer with one colour buffer like a canvas's.
    #[track_caller]
    pub fn framebuffer(&self, width: impl Number, height: impl Number) -> Framebuffer {
        framebuffer::framebuffer(width, height)
    }

    /// A framebuffer with a colour buffer for each format: `&[RGBA32F]` for floats, `&[]` for depth alone.
    #[track_caller]
    pub fn framebuffer_with(
        &self,
        width: impl Number,
        height: impl Number,
        colors: &[ColorFormat],
    ) -> Framebuffer {
        Framebuffer::new(TEXTURE_2D, [width.get(), height.get(), 1.0], colors).or_panic()
    }

    /// A framebuffer whose textures are cubes. Draw into each [`Framebuffer::face`], from its [`cube_views`](crate::cube_views).
    #[track_caller]
    pub fn cube_framebuffer(&self, side: impl Number, colors: &[ColorFormat]) -> Framebuffer {
        Framebuffer::new(TEXTURE_CUBE_MAP, [side.get(), side.get(), 6.0], colors).or_panic()
    }

    /// A framebuffer whose textures are for a `sampler2DArray`. Draw into each [`Framebuffer::layer`].
    #[track_caller]
    pub fn framebuffer_array(
        &self,
        width: impl Number,
        height: impl Number,
        layers: impl Number,
        colors: &[ColorFormat],
    ) -> Framebuffer {
        Framebuffer::new(TEXTURE_2D_ARRAY, [width.get(), height.get(), layers.get()], colors).or_panic()
    }

    /// A framebuffer whose textures are for a `sampler3D`. Draw into each [`Framebuffer::layer`].
    #[track_caller]
    pub fn framebuffer_3d(
        &self,
        width: impl Number,
        height: impl Number,
        depth: impl Number,
        colors: &[ColorFormat],
    ) -> Framebuffer {
        Framebuffer::new(TEXTURE_3D, [width.get(), height.get(), depth.get()], colors).or_panic()
    }

    /// Sends draws to a framebuffer and takes reads from it, or with `None` the canvas. The viewport stays as it is.
    #[track_caller]
    pub fn bind_framebuffer<'a>(&self, framebuffer: impl Into<Option<&'a Framebuffer>>) {
        self.bind(framebuffer.into()).or_panic();
    }

    /// Like [`Canvas::bind_framebuffer`], and sets the viewport to all of it.
    #[track_caller]
    pub fn draw_into<'a>(&self, framebuffer: impl Into<Option<&'a Framebuffer>>) {
        self.bind_framebuffer(framebuffer);
        let mut context = self.context();
        context.state.viewport = context.bound.format().rect();
    }

    fn bind(&self, framebuffer: Option<&Framebuffer>) -> Result<()> {
        let (target, mut context) = (framebuffer.map(Framebuffer::target).transpose()?, self.context());
        context.bound = target.unwrap_or_else(|| context.own.clone());
        Ok(())
    }
}

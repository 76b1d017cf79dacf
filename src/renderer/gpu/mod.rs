//! Everything that calls GL.
//!
//! glow marks every call `unsafe`. They are sound here because one thread owns the context and
//! keeps it current for good, and each pointer given to GL comes from a slice of the size it reads.
#![allow(unsafe_code)]

mod capture;
mod context;
mod execute;
mod limits;
mod log;
mod measure;
mod objects;
mod passes;
mod program;
mod register_allocator;
mod replay;
mod results;
mod samples;
mod sampling;
mod scissor_guard;
mod surface;
mod texture;

use std::collections::HashMap;
use std::rc::Rc;

use glow::HasContext;

pub use self::log::Log;
use self::objects::{Buffer, SamplerObject};
use self::program::{GlProgram, GlShader, Needs};
use self::register_allocator::RegisterAllocator;
use self::results::Results;
use self::surface::Surface;
use self::texture::GlTexture;
use super::cache::Cache;
use super::calls::Mipmaps;
use super::shader::Translator;
use super::shader::guards::NO_FLAGS;
use crate::values::error::{Result, bail};
use crate::values::limits::{MAX_BLOCK_BYTES, MAX_BLOCKS, MAX_SIZE};
use crate::values::protocol::RendererInfo;
use crate::values::shared::Id;

type Gl = &'static glow::Context;

const KEPT_PROGRAMS: usize = 64;
const KEPT_SAMPLERS: usize = 1 << 16;
const KEPT_BYTES: usize = 96 << 20;
/// What the driver's own bookkeeping for an object is taken to cost.
const OVERHEAD_BYTES: usize = 32 << 10;

pub struct Gpu {
    gl: Gl,
    restart_index: context::RestartIndex,
    /// Without its `loop_limit`, which takes a compile to measure.
    pub info: RendererInfo,
    translator: Translator,
    shaders: Cache<Id, Rc<GlShader>>,
    programs: Cache<Id, Rc<GlProgram>>,
    buffers: Cache<Id, Rc<Buffer>>,
    textures: Cache<(Id, Mipmaps), Rc<GlTexture>>,
    /// By the recording whose result they hold.
    surfaces: Cache<Id, Surface>,
    results: Results,
    samplers: Cache<Id, SamplerObject>,
    /// What is bound, kept alive whatever the caches drop.
    program: Option<Rc<GlProgram>>,
    bound_textures: HashMap<u32, Rc<GlTexture>>,
    bound_buffers: HashMap<u32, Rc<Buffer>>,
    /// The storage behind each uniform block binding.
    blocks: Vec<Buffer>,
    /// Where guarded shaders raise their flags, if the driver has storage buffers.
    flags: Option<Buffer>,
    /// Whether a guarded shader has been used since the NaN flag was read.
    may_have_flags: bool,
    needs: Needs,
    register_allocator: Option<RegisterAllocator>,
    /// The longest that the draws since the last `glFinish` can take.
    queued_seconds: f64,
    /// Once set, this context draws nothing more.
    pub is_lost: bool,
}

impl Gpu {
    pub fn new() -> Result<Gpu> {
        let (gl, restart_index) = context::create()?;
        unsafe {
            let name = gl.get_parameter_string(glow::RENDERER);
            let mut point_size_range = [0.0; 2];
            gl.get_parameter_f32_slice(glow::POINT_SIZE_RANGE, &mut point_size_range);
            let version = gl.get_parameter_string(glow::VERSION);
            let info = RendererInfo { name, version, point_size_range, max_size: MAX_SIZE, loop_limit: None };

            // Desktop GL needs asking for what WebGL always does.
            gl.bind_vertex_array(gl.create_vertex_array().ok());
            for capability in
                [glow::FRAMEBUFFER_SRGB, glow::PROGRAM_POINT_SIZE, glow::TEXTURE_CUBE_MAP_SEAMLESS]
            {
                gl.enable(capability);
            }
            gl.pixel_store_i32(glow::PACK_ALIGNMENT, 1);
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);

            let bound = |target, binding, bytes: &[u8]| {
                let buffer = Buffer::filled(gl, bytes)?;
                gl.bind_buffer_base(target, binding, Some(buffer.name));
                Ok(buffer)
            };
            let zeros = vec![0; MAX_BLOCK_BYTES as usize];
            let blocks =
                (0..2 * MAX_BLOCKS as u32).map(|binding| bound(glow::UNIFORM_BUFFER, binding, &zeros));
            let has_storage = ["GL_ARB_shader_storage_buffer_object", "GL_ARB_shader_image_load_store"]
                .iter()
                .all(|name| gl.supported_extensions().contains(*name));
            Ok(Gpu {
                gl,
                restart_index,
                translator: Translator::for_drawing(),
                shaders: Cache::new(2 * KEPT_PROGRAMS),
                programs: Cache::new(KEPT_PROGRAMS),
                buffers: Cache::new(KEPT_BYTES),
                textures: Cache::new(KEPT_BYTES),
                surfaces: Cache::new(KEPT_BYTES),
                results: Results::default(),
                samplers: Cache::new(KEPT_SAMPLERS),
                program: None,
                needs: Needs::default(),
                register_allocator: info.is_llvmpipe().then(RegisterAllocator::find).flatten(),
                bound_textures: HashMap::new(),
                bound_buffers: HashMap::new(),
                blocks: blocks.collect::<Result<_>>()?,
                flags: has_storage
                    .then(|| bound(glow::SHADER_STORAGE_BUFFER, 0, bytemuck::bytes_of(&NO_FLAGS)))
                    .transpose()?,
                may_have_flags: false,
                queued_seconds: 0.0,
                is_lost: false,
                info,
            })
        }
    }

    /// Draws are checked before they get here, so any error but a lack of memory or a reset is our own bug.
    pub fn check_errors(&mut self) -> Result<()> {
        match unsafe { self.gl.get_error() } {
            glow::NO_ERROR => Ok(()),
            glow::OUT_OF_MEMORY => bail!("the renderer is out of memory: use smaller canvases or textures"),
            glow::CONTEXT_LOST => {
                self.is_lost = true;
                bail!(
                    "the GPU was reset, as its driver does when a draw takes a few seconds. A new renderer takes over. Check that \
                     each loop ends, draw less, or set LIBGL_ALWAYS_SOFTWARE=1 to draw on the processor"
                )
            }
            code => bail!("GL error {code:#06x}. This is a bug in shaderbook, not in your drawing"),
        }
    }
}

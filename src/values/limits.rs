//! Our own limits. They are the same on every renderer, so a notebook that runs here runs there.

/// The longest side of a canvas, a framebuffer or a 2D or cube texture.
pub const MAX_SIZE: u32 = 8192;
/// The longest side of a 3D texture, and the most layers of an array.
pub const MAX_3D_SIZE: u32 = 2048;
/// The most bytes in one texture, or in the attachments of one framebuffer.
pub const MAX_IMAGE_BYTES: usize = 1 << 30;
/// The most bytes in a picture or a model file, or in one that a model names.
pub const MAX_FILE_BYTES: u64 = 512 << 20;
/// The most triangles, and the most vertices, that a model file may give.
pub const MAX_TRIANGLES: usize = 8_000_000;
pub const MAX_SHADER_BYTES: usize = 1 << 20;
/// The most tokens that all the macros of one shader may produce.
pub const MAX_MACRO_TOKENS: usize = 2_000_000;
/// The most tokens in one shader once its functions are inlined.
pub const MAX_INLINED_TOKENS: u64 = 10_000_000;
pub const MAX_ATTRIBUTES: u32 = 16;
/// Samplers in one shader stage.
pub const MAX_TEXTURES: usize = 16;
pub const MAX_OUTPUTS: usize = 8;
/// Uniform blocks in one shader stage.
pub const MAX_BLOCKS: usize = 12;
pub const MAX_BLOCK_BYTES: u32 = 65_536;
pub const MAX_UNIFORM_VECTORS: u32 = 4096;
pub const MAX_VARYING_VECTORS: u32 = 31;
/// Ten minutes of a `%%shader` simulation.
pub const MAX_SIMULATED_FRAMES: u32 = 36_000;
/// The passes behind one `%%shader` picture.
pub const MAX_PASSES: usize = 64;
/// Seconds that one draw or one compile may take, unless set.
pub const TIME_LIMIT: f32 = 60.0;
/// Mebibytes that the renderer's process may use, unless set.
pub const MEMORY_LIMIT: u64 = 4096;

/// Past any of these, a recording becomes a snapshot.
pub const RECORDED_STEPS: usize = 65_536;
pub const RECORDED_BYTES: usize = 256 << 20;
pub const RECORDED_NESTING: u32 = 32;

/// A buffer forgets how it was filled after so many transform feedbacks in a row.
pub const RECORDED_FEEDBACKS: u32 = 16;

/// A trace keeps about this many values, calls and turns.
pub const TRACED_VALUES: usize = 20_000;
/// The most that a traced shader can log, in slots of 16 bytes. A value of up to three components takes one.
pub const LOGGED_SLOTS: usize = 4_000_000;

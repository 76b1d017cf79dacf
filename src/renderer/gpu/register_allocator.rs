//! Chooses, draw by draw, how well LLVM allocates registers in the shaders that llvmpipe compiles.
//!
//! Mesa has one switch for the whole optimiser, and reads it once. With that off, draws are slower, mostly because of
//! LLVM's quick register allocator. LLVM's own option for the thorough one can be set at any time.

use std::ffi::{c_char, c_int};
use std::{env, fs, ptr};

use libloading::Library;

use crate::session::NO_OPTIMIZER;
use crate::values::draw::Draw;

/// Measured on published shaders: the thorough allocator repays its compile once each token runs this often in a draw.
const BREAK_EVEN_RUNS: f64 = 2e6;
/// Past this many tokens, its compile grows faster than its gain.
const LARGE_SHADER: u64 = 12_000;

/// `LLVMParseCommandLineOptions`, which ignores an option that it does not know.
type ParseOptions = unsafe extern "C" fn(c_int, *const *const c_char, *const c_char);

pub struct RegisterAllocator {
    parse_options: ParseOptions,
    is_thorough: bool,
}

fn repays_compile(draw: &Draw) -> bool {
    let (interface, [_, _, width, height]) = (&draw.program.interface, draw.state.viewport);
    let size = interface.inlined_sizes[1];
    let runs = f64::from(width) * f64::from(height) * interface.executed_size as f64 / size as f64;
    draw.is_repeated || (runs > BREAK_EVEN_RUNS && size < LARGE_SHADER)
}

impl RegisterAllocator {
    /// `None` if the optimiser is on, or the driver has loaded no LLVM as a library.
    pub fn find() -> Option<RegisterAllocator> {
        env::var(NO_OPTIMIZER.0).ok().filter(|flags| flags == NO_OPTIMIZER.1)?;
        let maps = fs::read_to_string("/proc/self/maps").ok()?;
        let line = maps.lines().find(|line| line.contains("/libLLVM"))?;
        let llvm = Box::leak(Box::new(unsafe { Library::new(&line[line.find('/')?..]) }.ok()?));
        let parse_options = *unsafe { llvm.get(c"LLVMParseCommandLineOptions") }.ok()?;
        let mut allocator = RegisterAllocator { parse_options, is_thorough: false };
        // Older LLVM keeps an option's first value.
        allocator.set(false);
        Some(allocator)
    }

    fn set(&mut self, is_thorough: bool) {
        let option = if is_thorough { c"-optimize-regalloc=true" } else { c"-optimize-regalloc=false" };
        unsafe { (self.parse_options)(2, [c"shaderbook".as_ptr(), option.as_ptr()].as_ptr(), ptr::null()) };
        self.is_thorough = is_thorough;
    }

    /// llvmpipe compiles a shader during its first draw, on the calling thread.
    pub fn choose_for(&mut self, draw: &Draw) {
        if repays_compile(draw) != self.is_thorough {
            self.set(!self.is_thorough);
        }
    }
}

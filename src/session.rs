//! The private folder through which a kernel, its cells and its renderer meet.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{env, fs, io};

use crate::values::error::{Error, Result};
use crate::values::shader_text::ShaderText;
use crate::values::shared::to_bytes;

/// Set by our kernel, to its session folder.
pub const SESSION_VARIABLE: &str = "SHADERBOOK_SESSION";
/// Names the `shaderbook` program.
pub const BINARY_VARIABLE: &str = "SHADERBOOK_BIN";
/// For the renderer. Most of a shader's edit would go on llvmpipe's optimising of machine code.
pub const NO_OPTIMIZER: (&str, &str) = ("GALLIVM_PERF", "nopt");
/// For the processes that handle pictures. glibc would hand each frame's buffers back to the system,
/// and mapping them again costs more than the drawing.
pub const KEEP_FREED_MEMORY: [(&str, &str); 3] = [
    ("MALLOC_MMAP_THRESHOLD_", "33554432"),
    ("MALLOC_TRIM_THRESHOLD_", "67108864"),
    ("MALLOC_TOP_PAD_", "1048576"),
];

/// Counts the starts and the ends of Rust cells. Our kernel's cells all share one copy of the library.
static CELL_EDGES: AtomicU64 = AtomicU64::new(0);

pub fn note_cell_edge() {
    CELL_EDGES.fetch_add(1, Relaxed);
}

/// A number for the Rust cell that is running, if one is. Until it ends, no GLSL cell can run.
pub fn running_cell() -> Option<u64> {
    Some(CELL_EDGES.load(Relaxed)).filter(|edges| edges % 2 == 1)
}

#[derive(Clone)]
pub struct Session(PathBuf);

impl Session {
    pub fn at(folder: PathBuf) -> Session {
        Session(folder)
    }

    /// The session of our own kernel, if this code runs under it.
    pub fn of_kernel() -> Option<Session> {
        env::var_os(SESSION_VARIABLE).map(|folder| Session(folder.into()))
    }

    /// Where sessions go. evcxr cannot load from a path with a space, and a socket's path must be short.
    pub fn parent_folder() -> PathBuf {
        let suits = |path: &PathBuf| {
            path.to_str().is_some_and(|path| path.len() < 60 && !path.contains([' ', '"', '\\']))
        };
        Some(env::temp_dir()).filter(suits).unwrap_or_else(|| "/tmp".into())
    }

    /// Our kernel's session, or else one for this process, which each of its cells finds again by name.
    #[cfg(unix)]
    pub(crate) fn current() -> Result<Session> {
        if let Some(session) = Session::of_kernel() {
            return Ok(session);
        }
        let session = Session(Session::parent_folder().join(format!("shaderbook-{}", std::process::id())));
        session.claim().map_err(|error| {
            Error::new(format!(
                "cannot use {} for the renderer's socket: {error}. Remove it, or set TMPDIR",
                session.0.display()
            ))
        })?;
        Ok(session)
    }

    /// The name can be guessed, so a folder that is already there must be ours alone.
    #[cfg(unix)]
    fn claim(&self) -> io::Result<()> {
        use std::os::unix::fs::{DirBuilderExt, MetadataExt};
        fs::DirBuilder::new().recursive(true).mode(0o700).create(&self.0)?;
        let folder = fs::symlink_metadata(&self.0)?;
        let our_uid = fs::File::from(std::os::fd::OwnedFd::from(io::pipe()?.0)).metadata()?.uid();
        if folder.is_dir() && folder.uid() == our_uid && folder.mode() & 0o077 == 0 {
            Ok(())
        } else {
            Err(io::Error::other("it is not private to this user"))
        }
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }

    pub fn renderer_socket(&self) -> PathBuf {
        self.0.join("renderer.sock")
    }

    /// Where Rust cells reach the kernel's GLSL cells.
    pub fn kernel_socket(&self) -> PathBuf {
        self.0.join("kernel.sock")
    }

    /// The named pipe that is a running Rust cell's standard input.
    pub fn input_pipe(&self) -> PathBuf {
        self.0.join("stdin.pipe")
    }

    /// While this file exists, the renderer stops what it is doing and takes no more work.
    pub fn interrupt_flag(&self) -> PathBuf {
        self.0.join("interrupted")
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupt_flag().exists()
    }

    /// Holds the last good text of a `%%vertex` or `%%fragment` cell.
    fn shader_file(&self, name: &str) -> PathBuf {
        self.0.join(format!("{name}.shader"))
    }

    pub fn shader(&self, name: &str) -> Option<ShaderText> {
        postcard::from_bytes(&fs::read(self.shader_file(name)).ok()?).ok()
    }

    pub fn define_shader(&self, name: &str, text: &ShaderText) -> io::Result<()> {
        fs::write(self.shader_file(name), to_bytes(text))
    }
}

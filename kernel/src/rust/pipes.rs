//! The named pipes between the kernel and the processes that build and run cells.

use std::fs::{File, OpenOptions};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;

use nix::fcntl::OFlag;
use nix::sys::stat::Mode;
use shaderbook::host::Session;

#[derive(Clone, Copy, Debug)]
pub enum Pipe {
    Stdout,
    Stderr,
    /// Carries evcxr's own markers back to the runner, which passes them on to evcxr.
    Markers,
}

impl Pipe {
    fn path(self, session: &Session) -> PathBuf {
        session.folder().join(format!("{self:?}.pipe"))
    }

    pub fn create(self, session: &Session) -> io::Result<()> {
        Ok(nix::unistd::mkfifo(&self.path(session), Mode::S_IRUSR | Mode::S_IWUSR)?)
    }

    /// Opened both ways, a pipe neither waits for its other end nor ends with it.
    pub fn open(self, session: &Session) -> io::Result<File> {
        OpenOptions::new().read(true).write(true).open(self.path(session))
    }

    pub fn open_nonblocking(self, session: &Session) -> io::Result<File> {
        OpenOptions::new()
            .read(true)
            .write(true)
            .custom_flags(OFlag::O_NONBLOCK.bits())
            .open(self.path(session))
    }
}

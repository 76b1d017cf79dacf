//! A rustc that loads while evcxr is still reading the cell, and then waits for its arguments.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Output, Stdio};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use shaderbook::host::Session;

use super::pipes::Pipe;

fn log(session: &Session) -> PathBuf {
    session.folder().join("standby.log")
}

/// Ends, when dropped, a rustc that nobody used.
pub struct Standby {
    session: Session,
    waiter: JoinHandle<io::Result<()>>,
}

impl Standby {
    pub fn start(session: &Session, rustc: &Path, folder: &Path) -> io::Result<Standby> {
        let mut child = Command::new(rustc)
            .arg(format!("@{}", Pipe::Arguments.path(session).display()))
            .current_dir(folder)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(File::create(log(session))?)
            .spawn()?;
        let own = session.clone();
        let waiter = thread::spawn(move || {
            let status = child.wait()?.into_raw();
            Pipe::Status.open_if_read(&own)?.write_all(&status.to_le_bytes())
        });
        Ok(Standby { session: session.clone(), waiter })
    }
}

impl Drop for Standby {
    fn drop(&mut self) {
        while !self.waiter.is_finished() {
            // Given no arguments, rustc prints its usage and exits.
            drop(Pipe::Arguments.open_if_read(&self.session));
            thread::sleep(Duration::from_millis(1));
        }
    }
}

/// Hands a command's arguments to the rustc that is waiting. An error if none is.
pub fn run(session: &Session, rustc: &Command) -> io::Result<Output> {
    let arguments: Vec<_> = rustc.get_args().map(|argument| argument.as_encoded_bytes()).collect();
    let (mut result, mut status) = (Pipe::Status.open(session)?, [0; 4]);
    Pipe::Arguments.open_if_read(session)?.write_all(&arguments.join(&b'\n'))?;
    result.read_exact(&mut status)?;
    Ok(Output {
        status: ExitStatus::from_raw(i32::from_le_bytes(status)),
        stdout: Vec::new(),
        stderr: fs::read(log(session))?,
    })
}

//! Sees that nothing outlives the kernel, even one that was killed.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, io, thread};

use anyhow::Result;
use nix::sys::signal::{Signal, killpg};
use nix::unistd::{Pid, getpid, setpgid};

/// Makes this process lead a group, and starts the janitor, which acts when the returned child's stdin closes.
pub fn start(session: &Path) -> Result<Child> {
    // This fails only for a process that leads its group already.
    setpgid(getpid(), getpid()).ok();
    let mut janitor = Command::new(env::current_exe()?);
    janitor.arg("janitor").arg(session).arg(getpid().to_string()).process_group(0);
    Ok(janitor.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?)
}

pub fn run(session: &Path, group: i32) {
    io::copy(&mut io::stdin(), &mut io::sink()).ok();
    clean_up(session, Pid::from_raw(group), Signal::SIGKILL);
}

pub fn clean_up(session: &Path, group: Pid, signal: Signal) {
    killpg(group, signal).ok();
    // A dying compiler may still be writing there.
    for _ in 0..20 {
        if fs::remove_dir_all(session).is_ok() || !session.exists() {
            break;
        }
        thread::sleep(Duration::from_millis(25));
    }
}

//! One run of rustc. It loads before its work is known, which is a fifth of its time.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde::{Deserialize, Serialize};
use tempfile::TempDir;

/// In evcxr's folder.
pub const SOURCE: &str = "src/lib.rs";

pub type Environment = Vec<(OsString, OsString)>;

/// All that a build depends on.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Order {
    /// Without the input and the output.
    pub arguments: Vec<String>,
    /// With what `:build_env` sets, for a build that could read that or other files. Such a build cannot start early.
    pub environment: Option<Environment>,
    pub source: String,
    pub output: PathBuf,
}

#[derive(Serialize, Deserialize)]
pub struct Built {
    /// As `wait` gives it.
    pub status: i32,
    pub log: String,
}

/// Ends its rustc when dropped.
pub struct Job {
    rustc: Child,
    folder: TempDir,
}

impl Job {
    /// Its folder lies beside `src` in `project`, so relative paths mean the same from both.
    pub fn load(rustc: &Path, project: &Path, environment: Option<&Environment>) -> io::Result<Job> {
        let folder = tempfile::tempdir_in(project)?;
        let mut command = Command::new(rustc);
        command.arg("@/dev/stdin").current_dir(project);
        if let Some(environment) = environment {
            command.env_clear().envs(environment.iter().cloned());
        }
        Ok(Job {
            rustc: command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?,
            folder,
        })
    }

    pub fn is_alive(&mut self) -> bool {
        matches!(self.rustc.try_wait(), Ok(None))
    }

    pub fn output(&self) -> PathBuf {
        self.folder.path().join("cell")
    }

    pub fn start(mut self, order: &Order) -> io::Result<Job> {
        let (folder, output) = (self.folder.path().display(), self.output());
        fs::write(self.folder.path().join("lib.rs"), &order.source)?;
        let own = format!("{folder}/lib.rs\n--remap-path-prefix={folder}=src\n-o\n{}\n", output.display());
        let mut stdin = self.rustc.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        stdin.write_all((own + &order.arguments.join("\n")).as_bytes())?;
        Ok(self)
    }

    pub fn wait(&mut self) -> io::Result<Built> {
        let log = self.rustc.stderr.take().map_or(Ok(String::new()), io::read_to_string)?;
        // A file that cannot be included is then named as the cell names it.
        let log =
            log.replace(&format!("couldn't read `{}/", self.folder.path().display()), "couldn't read `");
        Ok(Built { status: self.rustc.wait()?.into_raw(), log })
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.rustc.kill().and_then(|()| self.rustc.wait()).ok();
    }
}

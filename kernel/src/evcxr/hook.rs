//! Stands in for cargo when evcxr builds, so that a cell needs one run of rustc against the installed library.
//!
//! evcxr runs `mold -run CARGO ARGUMENTS` if PATH has a `mold`. That is this program, which passes the call to the kernel.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, Mutex};
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use shaderbook::lock::lock;
use shaderbook::session::Session;

use super::Error;
use super::relay::Relay;
use crate::build::dependencies::Dependencies;
use crate::build::rustc::Rustc;
use crate::build::{Environment, cargo};
use crate::frontend::Stream;
use crate::process::launch::evcxr_folder;
use crate::process::toolchain::Toolchain;

pub const AWAIT_OUTSIDE_ASYNC: &str = "E0728";

#[derive(Serialize, Deserialize)]
struct CargoCall {
    arguments: Vec<String>,
    environment: Environment,
}

#[derive(Default, Serialize, Deserialize)]
struct Answer {
    is_success: bool,
    stdout: String,
    stderr: String,
}

fn socket(session: &Session) -> PathBuf {
    session.folder().join("build.sock")
}

/// The program that evcxr starts.
pub fn run() -> Result<ExitCode> {
    let session = Session::of_kernel().context("only a shaderbook kernel runs this")?;
    let mut stream = UnixStream::connect(socket(&session))?;
    stream.write_all(&serde_json::to_vec(&CargoCall {
        arguments: env::args().skip(3).collect(),
        environment: env::vars_os().collect(),
    })?)?;
    stream.shutdown(Shutdown::Write)?;
    let Answer { is_success, stdout, stderr } = serde_json::from_str(&io::read_to_string(stream)?)?;
    print!("{stdout}");
    eprint!("{stderr}");
    Ok(if is_success { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

struct Builder {
    rustc: Rustc,
    dependencies: Dependencies,
    /// Why the last build failed.
    failure: Option<Error>,
    has_built: bool,
}

pub struct Hook {
    session: Session,
    toolchain: Toolchain,
    relay: Arc<Relay>,
    builder: Mutex<Builder>,
}

impl Hook {
    pub fn start(
        session: &Session,
        toolchain: Toolchain,
        library: &Path,
        relay: Arc<Relay>,
    ) -> Result<Arc<Hook>> {
        let listener = UnixListener::bind(socket(session))?;
        let (rustc, dependencies) =
            (Rustc::new(session, &toolchain, library)?, Dependencies::new(session, &toolchain)?);
        let builder = Mutex::new(Builder { rustc, dependencies, failure: None, has_built: false });
        let hook = Arc::new(Hook { session: session.clone(), toolchain, relay, builder });
        let own = hook.clone();
        thread::spawn(move || listener.incoming().flatten().for_each(|stream| drop(own.serve(stream))));
        Ok(hook)
    }

    fn report(&self, line: &str) {
        self.relay.print(Stream::Stderr, &format!("{line}\n"));
    }

    fn serve(&self, mut stream: UnixStream) -> Result<()> {
        let (call, builder) =
            (serde_json::from_str(&io::read_to_string(&stream)?)?, &mut *lock(&self.builder));
        let answer = self.answer(call, builder).unwrap_or_else(|error| {
            builder.failure = Some(Error::Other(format!("{error:#}")));
            Answer { stderr: format!("{error:#}"), ..Answer::default() }
        });
        stream.write_all(&serde_json::to_vec(&answer)?)?;
        drop(stream);
        builder.rustc.preload()
    }

    fn answer(
        &self,
        CargoCall { arguments, mut environment }: CargoCall,
        builder: &mut Builder,
    ) -> Result<Answer> {
        ensure!(!self.session.is_interrupted(), "interrupted");
        // After `:cache`, evcxr names this program as a wrapper for rustc, which it is not.
        let is_wrapped = environment.iter().any(|(name, _)| name == "EVCXR_RUSTC_WRAPPER");
        environment.retain(|(name, _)| name != "RUSTC" && !(is_wrapped && name == "RUSTC_WRAPPER"));
        let (folder, is_offline) =
            (evcxr_folder(&self.session), arguments.iter().any(|argument| argument == "--offline"));
        if arguments.get(usize::from(is_offline)).is_none_or(|task| task != "build") {
            let mut command = self.toolchain.cargo();
            let output =
                cargo::run(command.args(arguments).envs(environment).current_dir(folder), &|line| {
                    self.report(line)
                })?;
            let [stdout, stderr] = [output.stdout, output.stderr].map(String::from_utf8_lossy_owned);
            return Ok(Answer { is_success: output.status.success(), stdout, stderr });
        }
        let manifest: toml::Table = fs::read_to_string(folder.join("Cargo.toml"))?.parse()?;
        let mut crates = manifest
            .get("dependencies")
            .and_then(|crates| crates.as_table())
            .context("evcxr's manifest has no crates")?
            .clone();
        crates.remove("shaderbook");
        let level =
            manifest.get("profile").and_then(|profile| profile.get("dev")?.get("opt-level")?.as_integer());
        let flags =
            builder.dependencies.flags(crates, &environment, is_offline, &|line| self.report(line))?;
        let source = fs::read_to_string(folder.join("src/lib.rs"))?;
        match builder.rustc.build(&source, level.unwrap_or(0), flags, environment)? {
            Ok(file) => {
                (builder.failure, builder.has_built) = (None, true);
                self.relay.expect_run();
                let artifact = json!({ "reason": "compiler-artifact", "target": { "name": "ctx" }, "filenames": [file] });
                Ok(Answer { is_success: true, stdout: artifact.to_string(), stderr: String::new() })
            }
            Err(log) => {
                builder.failure = Some(Error::Compile(log.clone()));
                // evcxr builds again to get round each error that it sees. It must do so only in its own trial
                // at the start, and to bring in tokio.
                let is_for_evcxr = |line: &&str| {
                    let code = || Some(serde_json::from_str::<Value>(line).ok()?["code"]["code"].take());
                    !builder.has_built || code().is_some_and(|code| code == AWAIT_OUTSIDE_ASYNC)
                };
                Ok(Answer {
                    stderr: log.split_inclusive('\n').filter(is_for_evcxr).collect(),
                    ..Answer::default()
                })
            }
        }
    }

    pub fn has_built(&self) -> bool {
        lock(&self.builder).has_built
    }

    /// Why the last build of one `execute` failed, if it did.
    pub fn end(&self) -> Option<Error> {
        let builder = &mut *lock(&self.builder);
        if self.session.is_interrupted() {
            builder.rustc.unload();
        }
        builder.failure.take()
    }

    pub fn rebuilt_crates(&self) -> Result<BTreeSet<String>> {
        lock(&self.builder).dependencies.rebuilt(&|line| self.report(line))
    }

    pub fn check(&self, source: &str) -> Result<String> {
        lock(&self.builder).rustc.check(source)
    }
}

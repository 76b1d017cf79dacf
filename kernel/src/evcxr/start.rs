//! Starts evcxr in the background, so that GLSL cells need not wait for it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;
use std::{env, thread};

use anyhow::{Result, anyhow, ensure};
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use evcxr::{CommandContext, EvalContext};
use shaderbook::session::{KEEP_FREED_MEMORY, Session};

use super::Evcxr;
use super::hook::Hook;
use super::relay::Relay;
use crate::frontend::{Failure, Frontend, Stream};
use crate::install::{self, library};
use crate::process::environment::with_user_environment;
use crate::process::interrupt::Interrupts;
use crate::process::toolchain::Toolchain;
use crate::process::{BUILDER_NAME, launch, working_folder};

/// rust-analyzer recurses deeply.
pub const ANALYSIS_STACK_BYTES: usize = 64 << 20;
const PATIENCE: Duration = Duration::from_millis(50);
const LIBRARY_PATH: &str =
    if cfg!(target_os = "macos") { "DYLD_FALLBACK_LIBRARY_PATH" } else { "LD_LIBRARY_PATH" };
/// Each is completed at its end, which has rust-analyzer read the crates, and then the traits of slices and iterators.
/// They take turns with the reader's requests, so that a cell never waits for both.
pub const WARM_UPS: &[&str] = &[
    r#"use shaderbook::prelude::*; let gl = canvas(1, 1); gl.program("", ""); gl.uniform("", [0.5]); let _ = c"#,
    "shaderbook::canvas(1, 1).pixels().i",
];

pub struct Starting {
    /// The lines of a build of the library, which the first Rust cell shows.
    progress: Receiver<String>,
    /// Dropped when Rust is first needed.
    unwanted: Option<Sender<()>>,
    done: Receiver<Result<Evcxr>>,
    /// `None` while another thread has it.
    started: Option<Result<Evcxr>>,
    frontend: Arc<dyn Frontend>,
    interrupts: Arc<Interrupts>,
}

fn in_background(work: impl FnOnce() -> Result<Evcxr> + Send + 'static) -> Receiver<Result<Evcxr>> {
    let (sender, done) = crossbeam_channel::bounded(1);
    let thread = thread::Builder::new().name("evcxr".into()).stack_size(ANALYSIS_STACK_BYTES);
    thread.spawn(move || drop(sender.send(work()))).ok();
    done
}

fn start(
    session: &Session,
    relay: Arc<Relay>,
    interrupts: Arc<Interrupts>,
    wanted: &Receiver<()>,
    report: &dyn Fn(&str),
) -> Result<Evcxr> {
    let (toolchain, home) = (Toolchain::find()?, install::home()?);
    // A notebook of GLSL alone never pays for a build.
    if library::find(&toolchain, &home).is_none() {
        wanted.recv().ok();
        install::add_rust_source(&toolchain, report)?;
    }
    launch::link_toolchain(session, &toolchain)?;
    let library = library::find_or_build(&toolchain, &home, report)?;
    let users = env::var_os(LIBRARY_PATH);
    let path = [library.clone(), toolchain.library_folder()?]
        .into_iter()
        .chain(users.iter().flat_map(env::split_paths));
    let mut runner = Command::new(env::current_exe()?);
    with_user_environment(&mut runner).arg("runner").arg(session.folder()).current_dir(env::current_dir()?);
    runner.env(LIBRARY_PATH, env::join_paths(path)?).envs(KEEP_FREED_MEMORY);

    let hook = Hook::start(session, toolchain, &library, relay.clone())?;
    // evcxr would take its folder and its settings from this file, which is meant for the stock kernel.
    let started = working_folder::away_from("evcxr.toml", session.folder(), || {
        EvalContext::with_subprocess_command(runner)
    })?;
    let (mut context, _) = started.map_err(|error| anyhow!("evcxr did not start: {error}"))?;
    context.set_opt_level("0")?;
    context.set_preserve_vars_on_panic(false);
    let outline = toml::Value::from(library::outline(&home).to_string_lossy().as_ref());
    let library = format!(":linker {BUILDER_NAME}\n:dep shaderbook = {{ path = {outline} }}\n");
    let mut context = CommandContext::with_eval_context(context);
    context.execute(&library).map_err(|error| anyhow!("the library did not load: {error}"))?;
    ensure!(hook.has_built(), "evcxr does not send its builds to shaderbook: this is a fault in shaderbook");
    let library = library.split_inclusive('\n').skip(1).collect();
    Ok(Evcxr { context, hook, relay, interrupts, library, warm_ups: WARM_UPS })
}

impl Starting {
    pub fn new(
        session: Session,
        frontend: Arc<dyn Frontend>,
        interrupts: Arc<Interrupts>,
    ) -> Result<Starting> {
        let (relay, own_interrupts) = (Relay::start(&session, frontend.clone())?, interrupts.clone());
        let (lines, progress) = crossbeam_channel::unbounded();
        let (unwanted, wanted) = crossbeam_channel::bounded(0);
        let done = in_background(move || {
            start(&session, relay, own_interrupts, &wanted, &|line| drop(lines.send(format!("{line}\n"))))
        });
        Ok(Starting { progress, unwanted: Some(unwanted), done, started: None, frontend, interrupts })
    }

    /// Does the next of the warm-ups in the background. They take longer than JupyterLab waits for a completion.
    pub fn warm_up(&mut self) {
        self.started = self.started.take().or_else(|| self.done.try_recv().ok());
        if let Some(Ok(evcxr)) = &mut self.started
            && let Some(code) = evcxr.warm_ups.split_off_first()
            && let Some(Ok(mut evcxr)) = self.started.take()
        {
            self.done = in_background(move || {
                // A panic in rust-analyzer must not take the runner and its variables with it.
                catch_unwind(AssertUnwindSafe(|| evcxr.complete(&format!("{code};"), code.len()))).ok();
                Ok(evcxr)
            });
        }
    }

    pub fn wait(&mut self) -> Result<&mut Evcxr, Failure> {
        self.unwanted = None;
        while self.started.is_none() {
            let done = self.done.recv_timeout(PATIENCE);
            self.progress.try_iter().for_each(|line| self.frontend.print(Stream::Stderr, &line));
            match done {
                Ok(evcxr) => self.started = Some(evcxr),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Failure::new("Error", "evcxr did not start: run `shaderbook doctor`"));
                }
                Err(_) if self.interrupts.is_raised() => {
                    return Err(Failure::new("Interrupted", "interrupted"));
                }
                Err(_) => {}
            }
        }
        let started = self.started.as_mut().expect("the loop waited for it").as_mut();
        started.map_err(|error| Failure::new("Error", format!("{error:#}, and then restart the kernel")))
    }
}

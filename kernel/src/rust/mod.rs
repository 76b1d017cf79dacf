//! Rust cells. evcxr keeps their variables, our builder compiles them, and our relay reads what they print.

mod attempts;
pub mod builder;
mod commands;
mod compiler;
mod definitions;
mod dependencies;
mod engine;
mod errors;
mod functions;
mod generated;
mod hints;
mod job;
mod locals;
mod output;
mod pipes;
mod relay;
pub mod runner;
mod stored;
mod tokens;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use crossbeam_channel::{Receiver, RecvTimeoutError};
use shaderbook::host::Session;

use self::engine::Engine;
use self::relay::Relay;
use crate::frontend::{Completions, Data, Failure, Frontend, Outcome, Stream};
use crate::process::interrupt::Interrupts;

/// rust-analyzer recurses deeply.
pub const ANALYSIS_STACK_BYTES: usize = 64 << 20;
const PATIENCE: Duration = Duration::from_millis(50);

enum Progress {
    Line(String),
    Done(Box<Result<Engine>>),
}

pub struct RustCells {
    /// evcxr starts in the background, so that GLSL cells need not wait for it.
    starting: Receiver<Progress>,
    engine: Option<Result<Engine>>,
    frontend: Arc<dyn Frontend>,
    interrupts: Arc<Interrupts>,
    shader_names: BTreeSet<String>,
    /// Those of `shader_names` that are constants in evcxr by now.
    declared: BTreeSet<String>,
}

impl RustCells {
    pub fn start(
        session: Session,
        frontend: Arc<dyn Frontend>,
        interrupts: Arc<Interrupts>,
    ) -> Result<RustCells> {
        let relay = Relay::start(&session, frontend.clone())?;
        let (progress, starting) = crossbeam_channel::unbounded();
        thread::Builder::new().name("evcxr".into()).stack_size(ANALYSIS_STACK_BYTES).spawn(move || {
            let engine =
                Engine::start(&session, relay, &|line| drop(progress.send(Progress::Line(line.into()))));
            progress.send(Progress::Done(engine.into())).ok();
        })?;
        Ok(RustCells {
            starting,
            engine: None,
            frontend,
            interrupts,
            shader_names: BTreeSet::new(),
            declared: BTreeSet::new(),
        })
    }

    /// Gives later Rust cells a constant for a GLSL cell.
    pub fn name_shader(&mut self, name: String) {
        self.shader_names.insert(name);
    }

    fn engine(&mut self) -> Result<&mut Engine, Failure> {
        while self.engine.is_none() {
            match self.starting.recv_timeout(PATIENCE) {
                Ok(Progress::Line(line)) => self.frontend.print(Stream::Stderr, &(line + "\n")),
                Ok(Progress::Done(engine)) => self.engine = Some(*engine),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Failure::new("Error", "evcxr did not start: run `shaderbook doctor`"));
                }
                Err(RecvTimeoutError::Timeout) if self.interrupts.is_raised() => {
                    return Err(Failure::new("Interrupted", "interrupted"));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        let engine = self.engine.as_mut().expect("the loop waited for it").as_mut();
        let engine =
            engine.map_err(|error| Failure::new("Error", format!("{error:#}\nThen restart the kernel.")))?;
        if self.declared != self.shader_names {
            let constant = |name| {
                format!("const {name}: shaderbook::NamedShader = shaderbook::NamedShader(\"{name}\");\n")
            };
            engine.run_unseen(
                &self.shader_names.difference(&self.declared).map(constant).collect::<String>(),
            )?;
            self.declared = self.shader_names.clone();
        }
        Ok(engine)
    }

    pub fn execute(&mut self, cell: &str) -> Outcome {
        let code = commands::adapted(cell)?;
        if commands::is_empty(&code) {
            return Ok(None);
        }
        let (frontend, interrupts) = (self.frontend.clone(), self.interrupts.clone());
        let engine = self.engine()?;
        let outcome = engine.run(&code, &*frontend, &interrupts);
        if commands::clears(&code) {
            engine.add_library()?;
            self.declared.clear();
        }
        // A constant of the user's own takes the name, until the GLSL cell is run again.
        let words: Vec<_> = tokens::names(&code).collect();
        for pair in words.windows(2).filter(|pair| outcome.is_ok() && matches!(pair[0], "const" | "static")) {
            self.shader_names.remove(pair[1]);
            self.declared.remove(pair[1]);
        }
        outcome
    }

    pub fn complete(&mut self, cell: &str, cursor: usize) -> Option<Completions> {
        self.engine().ok()?.complete(&commands::adapted(cell).ok()?, cursor)
    }

    pub fn inspect(&mut self, cell: &str, cursor: usize) -> Option<Data> {
        self.engine().ok()?.inspect(&commands::adapted(cell).ok()?, cursor)
    }
}

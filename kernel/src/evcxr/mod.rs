//! Drives evcxr. All that rests on its private behaviour is in this module, and docs/architecture.md lists it.

pub mod hook;
mod input;
mod pipes;
mod relay;
pub mod runner;
mod splitter;
mod start;

use std::collections::BTreeSet;
use std::sync::Arc;

use evcxr::CommandContext;
use shaderbook::host::Ending;

pub use self::hook::AWAIT_OUTSIDE_ASYNC;
use self::hook::Hook;
use self::relay::Relay;
pub use self::relay::Report;
pub use self::start::{ANALYSIS_STACK_BYTES, Starting};
use crate::frontend::{Completions, Data};
use crate::process::interrupt::Interrupts;

pub enum Error {
    /// rustc's JSON lines.
    Compile(String),
    /// The index of the command, and what is wrong with it.
    Command(usize, String),
    /// The process that holds the variables has ended, and evcxr has started another.
    Crash(String),
    Other(String),
}

pub struct Evcxr {
    context: CommandContext,
    hook: Arc<Hook>,
    relay: Arc<Relay>,
    interrupts: Arc<Interrupts>,
    /// The `:dep` line through which rust-analyzer knows the library. It goes above all code, as `:clear` forgets it.
    library: String,
    /// Those that rust-analyzer has not had since the crates last changed.
    warm_ups: &'static [&'static str],
}

/// How the runner ended, from evcxr's account of it.
fn crash(account: &str) -> String {
    let status = account.rsplit("status: ").next().unwrap_or(account).trim();
    let cause = match status {
        _ if status.contains("SIGSEGV") => {
            format!(
                "crashed ({status}). A stack overflow does that: look for endless recursion or a huge array"
            )
        }
        _ if status.contains("SIGKILL") => {
            format!("was killed ({status}), perhaps for using too much memory")
        }
        _ if status.contains("SIG") => format!("aborted ({status})"),
        _ => format!("ended its process, with exit status {status}"),
    };
    format!("error: the cell {cause}")
}

impl Evcxr {
    fn execute(&mut self, code: &str) -> Result<(Data, Option<Ending>, Report), Error> {
        let (relay, runner) = (self.relay.clone(), self.context.process_handle());
        self.interrupts.set_last_resort(Some(Box::new(move || {
            if relay.abandon_running_cell() {
                runner.lock().map(|mut runner| runner.kill()).ok();
            }
        })));
        self.relay.begin();
        let result = input::while_answering(&self.relay, &self.interrupts, || self.context.execute(code));
        let ((ending, report), failure) = (self.relay.end(), self.hook.end());
        self.interrupts.set_last_resort(None);
        let is_interrupted = self.interrupts.is_raised();
        match (result, failure) {
            (Ok(outputs), _) => Ok((
                outputs.content_by_mime_type.into_iter().map(|(mime, text)| (mime, text.into())).collect(),
                ending,
                report,
            )),
            (Err(evcxr::Error::SubprocessTerminated(account)), _) => {
                Err(Error::Crash(if is_interrupted { "interrupted".into() } else { crash(&account) }))
            }
            _ if is_interrupted => Err(Error::Other("interrupted".into())),
            (_, Some(failure)) => Err(failure),
            (Err(evcxr::Error::CompilationErrors(errors)), None) => {
                let line =
                    errors.first().and_then(|error| Some(error.primary_spanned_message()?.span?.start_line));
                Err(Error::Command(
                    line.unwrap_or(1) - 1,
                    errors.iter().map(|error| error.message()).collect(),
                ))
            }
            (Err(error), None) => Err(Error::Other(error.to_string())),
        }
    }

    /// Takes each command's name and argument, and returns their answers.
    pub fn obey(&mut self, commands: &[(&str, &str)]) -> Result<Data, Error> {
        let line = |&(name, argument): &(&str, &str)| match name {
            ":sh" => format!("!{argument}\n"),
            _ => format!("{name} {argument}").trim_end().to_owned() + "\n",
        };
        self.declare(&(commands.iter().map(line).collect::<String>() + &self.library))
    }

    /// Has evcxr keep commands or lines for the root of its crate, whatever becomes of the rest of their cell.
    pub fn declare(&mut self, lines: &str) -> Result<Data, Error> {
        self.warm_ups = start::WARM_UPS;
        // With the last cell's module left in place, a changed crate could fail to compile against it.
        Ok(self.execute(&format!("{lines}\nmod notebook {{}}"))?.0)
    }

    pub fn run(&mut self, code: &str) -> Result<(Ending, Report), Error> {
        let (_, ending, report) = self.execute(&format!("{}{code}", self.library))?;
        Ok((
            ending.ok_or(Error::Other("evcxr did not run the cell: this is a fault in shaderbook".into()))?,
            report,
        ))
    }

    /// Builds the local crates again, and returns the names of all that have changed since the last call.
    pub fn rebuilt_crates(&self) -> Result<BTreeSet<String>, Error> {
        self.interrupts.set_last_resort(Some(Box::new(|| ())));
        let rebuilt = self.hook.rebuilt_crates();
        self.hook.end();
        self.interrupts.set_last_resort(None);
        rebuilt.map_err(|error| Error::Other(format!("{error:#}")))
    }

    /// rustc's JSON lines on a whole crate, which need not be code that evcxr could split into statements.
    pub fn check(&self, source: &str) -> String {
        self.hook.check(source).unwrap_or_default()
    }

    pub fn complete(&mut self, code: &str, cursor: usize) -> Option<Completions> {
        let offset = self.library.len();
        let found = self.context.completions(&format!("{}{code}", self.library), offset + cursor).ok()?;
        let matches = found.completions.into_iter().map(|one| (one.code, one.kind.to_string())).collect();
        Some(Completions { span: found.start_offset - offset..found.end_offset - offset, matches })
    }

    /// The docs of what the code ends in, as plain text and as HTML.
    pub fn hover(&mut self, code: &str) -> Option<(String, String)> {
        let code = format!("{}{code}", self.library);
        self.context.hover_at(&code, code.len()).ok().filter(|(text, _)| text != "No documentation found")
    }

    /// The type of a variable at a byte of some code, as rust-analyzer completes a `let` of it there.
    pub fn infer(&mut self, code: &str, byte: usize, variable: &str) -> Option<String> {
        let before = format!("{}\nlet _inferred: ", &code[..byte]);
        let found = self.complete(&format!("{before} = (r#{variable},);{}", &code[byte..]), before.len())?;
        found.matches.iter().find_map(|(text, _)| Some(text.strip_circumfix('(', ",)")?.into()))
    }
}

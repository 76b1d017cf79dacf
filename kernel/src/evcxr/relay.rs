//! Reads what cells print, and passes text and pictures on as they come, in order.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::AsFd;
use std::sync::{Arc, Mutex, MutexGuard};
use std::{mem, thread};

use anyhow::Result;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use serde_json::Value;
use shaderbook::host::{BEGIN_CONTENT, CellEvent, END_CONTENT, Ending, Fault};
use shaderbook::lock::lock;
use shaderbook::session::Session;

use super::pipes::Pipe;
use super::splitter::{Piece, Splitter};
use crate::frontend::{Data, Frontend, Stream};

/// At least what a pipe holds, so that one read empties it.
const READ_BYTES: usize = 1 << 20;
/// evcxr's runner prints this after each run, and evcxr waits for it.
const COMPLETE: &str = "EVCXR_EXECUTION_COMPLETE\n";
/// The `evcxr_input` crate prints one of these and a prompt, and then reads a line.
const PROMPTS: [(&str, bool); 2] = [("EVCXR_INPUT_REQUEST:", false), ("EVCXR_INPUT_REQUEST_PASSWORD:", true)];

/// What a cell reported besides its outputs.
#[derive(Default)]
pub struct Report {
    /// The last content, which is the cell's value.
    pub value: Data,
    pub faults: Vec<Fault>,
    pub shader_error: Option<shaderbook::Error>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    /// evcxr is trying a run of its own, whose output is dropped.
    #[default]
    Starting,
    Idle,
    /// evcxr has a build to run, and none of the user's code is running. Only now is [`COMPLETE`] evcxr's.
    Expecting,
    Running(u32),
}

#[derive(Default)]
struct CellProgress {
    phase: Phase,
    report: Report,
    ending: Option<Ending>,
    /// The start of an evcxr content block, or an input prompt. It is printed as text unless the block ends or a read follows.
    held: String,
}

struct Reader {
    sources: [(Stream, File, Splitter); 2],
    buffer: Vec<u8>,
    progress: CellProgress,
}

pub struct Relay {
    pub session: Session,
    frontend: Arc<dyn Frontend>,
    reader: Mutex<Reader>,
}

fn prompt_in(line: &str) -> Option<(&str, bool)> {
    PROMPTS.iter().find_map(|(start, is_password)| {
        Some((line.strip_prefix(start)?.trim_end_matches('\n'), *is_password))
    })
}

impl Relay {
    pub fn start(session: &Session, frontend: Arc<dyn Frontend>) -> Result<Arc<Relay>> {
        Pipe::create_all(session)?;
        let (stdout, stderr) =
            (Pipe::Stdout.open_nonblocking(session)?, Pipe::Stderr.open_nonblocking(session)?);
        let watched = [stdout.try_clone()?, stderr.try_clone()?];
        let sources =
            [(Stream::Stdout, stdout, Splitter::default()), (Stream::Stderr, stderr, Splitter::default())];
        let reader =
            Mutex::new(Reader { sources, buffer: vec![0; READ_BYTES], progress: CellProgress::default() });
        let relay = Arc::new(Relay { session: session.clone(), frontend, reader });
        let watcher = relay.clone();
        thread::spawn(move || {
            loop {
                poll(
                    &mut watched.each_ref().map(|pipe| PollFd::new(pipe.as_fd(), PollFlags::POLLIN)),
                    PollTimeout::NONE,
                )
                .ok();
                drop(watcher.catch_up());
            }
        });
        Ok(relay)
    }

    pub fn print(&self, stream: Stream, text: &str) {
        self.frontend.print(stream, text);
    }

    pub fn begin(&self) {
        let progress = &mut self.catch_up().progress;
        (progress.phase, progress.report) = (Phase::Idle, Report::default());
    }

    pub fn expect_run(&self) {
        let phase = &mut self.catch_up().progress.phase;
        if *phase == Phase::Idle {
            *phase = Phase::Expecting;
        }
    }

    pub fn end(&self) -> (Option<Ending>, Report) {
        let Reader { sources, progress, .. } = &mut *self.catch_up();
        // A crash may have cut a line or a picture short.
        for (stream, _, splitter) in sources {
            splitter.finish().into_iter().for_each(|piece| self.pass_on(*stream, piece, progress));
        }
        self.print_held(progress);
        progress.phase = Phase::Idle;
        (progress.ending.take(), mem::take(&mut progress.report))
    }

    pub fn running_process(&self) -> Option<u32> {
        if let Phase::Running(process) = self.catch_up().progress.phase { Some(process) } else { None }
    }

    /// Whether a cell's own code is running. If so, nothing more of it reaches evcxr, which will have a new runner.
    pub fn abandon_running_cell(&self) -> bool {
        let phase = &mut lock(&self.reader).progress.phase;
        matches!(phase, Phase::Running(_)).then(|| *phase = Phase::Idle).is_some()
    }

    pub fn has_prompt(&self) -> bool {
        prompt_in(&self.catch_up().progress.held).is_some()
    }

    pub fn ask(&self, give_up: &dyn Fn() -> bool) -> Option<String> {
        let held =
            if self.has_prompt() { mem::take(&mut self.catch_up().progress.held) } else { String::new() };
        let (prompt, is_password) = prompt_in(&held).unwrap_or_default();
        self.frontend.ask(prompt, is_password, give_up)
    }

    fn catch_up(&self) -> MutexGuard<'_, Reader> {
        let mut guard = lock(&self.reader);
        let Reader { sources, buffer, progress } = &mut *guard;
        for (stream, pipe, splitter) in sources {
            let length = pipe.read(buffer).unwrap_or(0);
            splitter
                .feed(&buffer[..length])
                .into_iter()
                .for_each(|piece| self.pass_on(*stream, piece, progress));
        }
        guard
    }

    fn show_value(&self, progress: &mut CellProgress) {
        if !progress.report.value.is_empty() {
            self.frontend.display(mem::take(&mut progress.report.value));
        }
    }

    fn print_held(&self, progress: &mut CellProgress) {
        if !progress.held.is_empty() {
            self.show_value(progress);
            self.print(Stream::Stdout, &mem::take(&mut progress.held));
        }
    }

    fn pass_on(&self, stream: Stream, piece: Piece, progress: &mut CellProgress) {
        let is_in_block = progress.held.starts_with(BEGIN_CONTENT);
        match piece {
            Piece::Marker(line)
                if line == COMPLETE
                    && stream == Stream::Stdout
                    && matches!(progress.phase, Phase::Starting | Phase::Expecting) =>
            {
                progress.phase =
                    if progress.phase == Phase::Starting { Phase::Starting } else { Phase::Idle };
                Pipe::Markers
                    .open_if_read(&self.session)
                    .and_then(|mut pipe| pipe.write_all(line.as_bytes()))
                    .ok();
            }
            _ if progress.phase == Phase::Starting => {}
            Piece::Text(text) | Piece::Marker(text) if stream == Stream::Stderr => self.print(stream, &text),
            Piece::Marker(line) if is_in_block && line.trim_end() == END_CONTENT => {
                let block = mem::take(&mut progress.held);
                let (mime, content) =
                    block[BEGIN_CONTENT.len()..].split_once('\n').expect("a marker ends its line");
                let (mime, content) = (mime.trim(), content.trim_suffix('\n'));
                if progress.report.value.contains_key(mime) {
                    self.show_value(progress);
                }
                let json = mime.ends_with("json").then(|| serde_json::from_str(content).ok()).flatten();
                progress.report.value.insert(mime.into(), json.unwrap_or_else(|| Value::from(content)));
            }
            Piece::Marker(line) if line.starts_with(BEGIN_CONTENT) || prompt_in(&line).is_some() => {
                self.print_held(progress);
                progress.held = line;
            }
            Piece::Text(text) | Piece::Marker(text) => {
                progress.held += &text;
                if !is_in_block {
                    self.print_held(progress);
                }
            }
            Piece::Event(bytes) => {
                self.print_held(progress);
                CellEvent::decode(&bytes).into_iter().for_each(|event| self.take_event(event, progress));
            }
        }
    }

    fn take_event(&self, event: CellEvent, progress: &mut CellProgress) {
        match event {
            CellEvent::Started { process } => progress.phase = Phase::Running(process),
            CellEvent::Output { forms, is_value } => {
                self.show_value(progress);
                progress.report.value =
                    forms.into_iter().map(|(mime, content)| (mime, content.into())).collect();
                if !is_value {
                    self.show_value(progress);
                }
            }
            CellEvent::Progress(line) => self.frontend.progress(&line),
            CellEvent::ShaderError(error) => progress.report.shader_error = Some(error),
            CellEvent::Fault(fault) => progress.report.faults.push(fault),
            CellEvent::Ended(ending) if matches!(progress.phase, Phase::Running(_)) => {
                (progress.phase, progress.ending) = (Phase::Expecting, Some(ending));
            }
            CellEvent::Ended(_) => {}
        }
    }
}

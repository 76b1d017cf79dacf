//! Reads what cells print, and passes text and pictures on as they come, in order.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::AsFd;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard};
use std::{mem, thread};

use anyhow::Result;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use serde_json::Value;
use shaderbook::host::{FAILURE, SHOW_NOW, STARTED, Session, lock};

use super::output::{Piece, Splitter};
use super::pipes::Pipe;
use crate::frontend::{Data, Frontend, Stream};

/// At least what a pipe holds, so that one read empties it.
const READ_BYTES: usize = 1 << 20;

/// What a cell reported besides its outputs.
#[derive(Default)]
pub struct Report {
    /// The last content, which is the cell's value.
    pub value: Data,
    /// The place and the reason of each panic, caught or not, and of a failed `?`.
    pub failures: Vec<(String, String)>,
    pub panicked: bool,
    pub returned_error: bool,
    /// The variables that were dropped because their types were defined anew.
    pub outdated: Vec<String>,
    /// evcxr cuts a prompt at its first colon.
    pub prompt: String,
}

struct Reader {
    sources: [(Stream, File, Splitter); 2],
    buffer: Vec<u8>,
    report: Report,
}

pub struct Relay {
    session: Session,
    frontend: Arc<dyn Frontend>,
    reader: Mutex<Reader>,
    is_muted: AtomicBool,
    is_running: AtomicBool,
    /// The runner was killed, and its successor must not get its markers.
    is_abandoned: AtomicBool,
}

impl Relay {
    pub fn start(session: &Session, frontend: Arc<dyn Frontend>) -> Result<Arc<Relay>> {
        Pipe::create_all(session)?;
        let (stdout, stderr) =
            (Pipe::Stdout.open_nonblocking(session)?, Pipe::Stderr.open_nonblocking(session)?);
        let watched = [stdout.try_clone()?, stderr.try_clone()?];
        let sources =
            [(Stream::Stdout, stdout, Splitter::default()), (Stream::Stderr, stderr, Splitter::plain())];
        let relay = Arc::new(Relay {
            session: session.clone(),
            frontend,
            reader: Mutex::new(Reader { sources, buffer: vec![0; READ_BYTES], report: Report::default() }),
            is_muted: true.into(),
            is_running: false.into(),
            is_abandoned: false.into(),
        });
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

    /// What a muted cell prints is dropped.
    pub fn begin_cell(&self, is_muted: bool) {
        self.catch_up().report = Report::default();
        self.is_muted.store(is_muted, SeqCst);
        self.is_abandoned.store(false, SeqCst);
    }

    pub fn end_cell(&self) -> Report {
        let reader = &mut *self.catch_up();
        // A crash may have cut a line or a picture short.
        for (stream, _, splitter) in &mut reader.sources {
            splitter.finish().into_iter().for_each(|piece| self.pass_on(*stream, piece, &mut reader.report));
        }
        self.is_running.store(false, SeqCst);
        self.is_muted.store(false, SeqCst);
        mem::take(&mut reader.report)
    }

    pub fn prompt(&self) -> String {
        self.catch_up().report.prompt.clone()
    }

    /// Whether a cell's own code is running. If so, nothing more of it reaches evcxr.
    pub fn abandon_running_cell(&self) -> bool {
        let is_running = self.is_running.load(SeqCst);
        self.is_abandoned.fetch_or(is_running, SeqCst);
        is_running
    }

    fn catch_up(&self) -> MutexGuard<'_, Reader> {
        let mut guard = lock(&self.reader);
        let Reader { sources, buffer, report } = &mut *guard;
        for (stream, pipe, splitter) in sources {
            let length = pipe.read(buffer).unwrap_or(0);
            splitter
                .feed(&buffer[..length])
                .into_iter()
                .for_each(|piece| self.pass_on(*stream, piece, report));
        }
        guard
    }

    fn show_value(&self, report: &mut Report) {
        let data = mem::take(&mut report.value);
        if !data.is_empty() && !self.is_muted.load(SeqCst) {
            self.frontend.display(data);
        }
    }

    fn pass_on(&self, stream: Stream, piece: Piece, report: &mut Report) {
        match piece {
            Piece::Text(_) if self.is_muted.load(SeqCst) => {}
            Piece::Text(text) => {
                if stream == Stream::Stdout {
                    self.show_value(report);
                }
                self.frontend.print(stream, &text);
            }
            Piece::Content(mime, content) => match mime.as_str() {
                STARTED => self.is_running.store(true, SeqCst),
                SHOW_NOW => self.show_value(report),
                FAILURE => report
                    .failures
                    .extend(content.split_once('\n').map(|(place, reason)| (place.into(), reason.into()))),
                _ => {
                    if report.value.contains_key(&mime) {
                        self.show_value(report);
                    }
                    let json = mime.ends_with("json").then(|| serde_json::from_str(&content).ok()).flatten();
                    report.value.insert(mime, json.unwrap_or(Value::String(content)));
                }
            },
            Piece::Marker(line) => {
                match line.split_once(':').unwrap_or((&line, "")) {
                    ("EVCXR_PANIC_NOTIFICATION", _) => report.panicked = true,
                    ("EVCXR_ERROR_OCCURRED", _) => report.returned_error = true,
                    ("EVCXR_EXECUTION_COMPLETE", _) => self.is_running.store(false, SeqCst),
                    ("EVCXR_VARIABLE_CHANGED_TYPE", name) => report.outdated.push(name.into()),
                    (_, prompt) => report.prompt = prompt.into(),
                }
                if !self.is_abandoned.load(SeqCst) {
                    Pipe::Markers
                        .open_if_read(&self.session)
                        .and_then(|mut pipe| pipe.write_all((line + "\n").as_bytes()))
                        .ok();
                }
            }
        }
    }
}

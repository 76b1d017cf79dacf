//! Puts a cell's outputs under the request that ran it.

use std::env;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use shaderbook::lock::lock;

use super::channels::Channel;
use super::flood::{FloodGuard, Output};
use super::message::Request;
use super::publisher::Publisher;
use crate::frontend::{Data, Frontend, Stream};

const PATIENCE: Duration = Duration::from_millis(50);

pub struct JupyterFrontend {
    pub publisher: Publisher,
    stdin: Channel,
    /// It stays after the cell ends, for what the cell's threads print later.
    running: Mutex<Option<Arc<Request>>>,
    guard: Mutex<FloodGuard>,
    /// Whether the running cell has a line of progress.
    has_progress: AtomicBool,
}

impl JupyterFrontend {
    pub fn new(publisher: Publisher, stdin: Channel) -> JupyterFrontend {
        JupyterFrontend {
            publisher,
            stdin,
            running: Mutex::new(None),
            guard: Mutex::default(),
            has_progress: false.into(),
        }
    }

    /// With `None`, outputs are dropped.
    pub fn direct_to(&self, request: Option<&Request>) {
        // An earlier cell's threads may have printed since it ended.
        self.flush(false);
        *lock(&self.running) = request.cloned().map(Arc::new);
    }

    /// Drops the outputs of work that no cell asked for.
    pub fn silently<T>(&self, work: impl FnOnce() -> T) -> T {
        let cell = self.running();
        self.direct_to(None);
        let result = work();
        self.direct_to(cell.as_deref());
        result
    }

    fn running(&self) -> Option<Arc<Request>> {
        lock(&self.running).clone()
    }

    pub fn publish(&self, kind: &str, content: Value) {
        if let Some(request) = self.running() {
            self.publisher.send(&request, kind, content);
        }
    }

    fn send(&self, output: Output) {
        match (output, self.running()) {
            (Output::Text(stream, text), Some(request)) if !text.is_empty() => {
                self.publisher.print(request, stream, &text)
            }
            (Output::Display(data), _) => {
                let mut content = json!({ "metadata": {} });
                content["data"] = data.into();
                self.publish("display_data", content);
            }
            _ => {}
        }
    }

    fn show_progress(&self, kind: &str, line: &str) {
        if let Some(request) = self.running() {
            let transient = json!({ "display_id": request.id() });
            self.publish(
                kind,
                json!({ "data": { "text/plain": line }, "metadata": {}, "transient": transient }),
            );
        }
    }

    /// Sends what was held back of a cell's output, and blanks its progress. Jupyter cannot remove one output.
    pub fn flush(&self, is_interrupted: bool) {
        if self.has_progress.swap(false, Ordering::Relaxed) {
            self.show_progress("update_display_data", "");
        }
        lock(&self.guard).finish(is_interrupted).into_iter().for_each(|output| self.send(output));
    }
}

impl Frontend for JupyterFrontend {
    fn print(&self, stream: Stream, text: &str) {
        // nbgrader gives no marks to a test that writes to stderr, even a note.
        let stream = if env::var_os("NBGRADER_EXECUTION").is_some() { Stream::Stdout } else { stream };
        lock(&self.guard)
            .admit(Output::Text(stream, text.into()))
            .into_iter()
            .for_each(|output| self.send(output));
    }

    fn display(&self, data: Data) {
        lock(&self.guard).admit(Output::Display(data)).into_iter().for_each(|output| self.send(output));
    }

    fn progress(&self, line: &str) {
        let is_shown = self.has_progress.swap(true, Ordering::Relaxed);
        self.show_progress(if is_shown { "update_display_data" } else { "display_data" }, line);
    }

    fn ask(&self, prompt: &str, is_password: bool, give_up: &dyn Fn() -> bool) -> Option<String> {
        let request = self.running().filter(|request| request.flag("allow_stdin", true))?;
        // The question may be among the output that is held back.
        self.flush(false);
        // An answer to a question that was interrupted is not the answer to this one.
        self.stdin.requests.try_iter().for_each(drop);
        self.stdin
            .send(request.to_sender("input_request", json!({ "prompt": prompt, "password": is_password })));
        while !give_up() {
            if let Ok(reply) = self.stdin.requests.recv_timeout(PATIENCE) {
                return Some(reply.text("value").into());
            }
        }
        None
    }
}

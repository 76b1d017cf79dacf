//! Answers the requests of the shell channel, one at a time.

use std::collections::VecDeque;
use std::iter;
use std::sync::Arc;
use std::time::Duration;

use crossbeam_channel::RecvTimeoutError;
use serde_json::{Map, Value, json};

use super::channels::Channel;
use super::extension;
use super::frontend::JupyterFrontend;
use super::history::History;
use super::message::Request;
use crate::cells::{Cells, is_complete};
use crate::frontend::{Completions, Failure};
use crate::install;

/// Run All sends its cells in a burst. After an error, those that follow within this time are not run.
const BURST_GAP: Duration = Duration::from_millis(15);
/// A gap this long means that a person is at the keyboard, and not nbconvert.
const IDLE: Duration = Duration::from_millis(500);

pub struct Shell {
    channel: Channel,
    frontend: Arc<JupyterFrontend>,
    cells: Cells,
    history: History,
    /// The requests that were waiting when a cell failed.
    behind_an_error: VecDeque<Request>,
}

pub fn kernel_info() -> Value {
    json!({
        "status": "ok",
        "protocol_version": "5.3",
        "implementation": "shaderbook",
        "implementation_version": env!("CARGO_PKG_VERSION"),
        "language_info": {
            "name": "rust",
            "version": "2024",
            "mimetype": "text/rust",
            "file_extension": ".rs",
            "pygments_lexer": if install::has_wheel() { "shaderbook" } else { "rust" },
            "codemirror_mode": "rust",
        },
        "banner": "shaderbook: Rust cells that draw, and GLSL cells that start with %%shader",
        "help_links": [],
    })
}

pub fn shutdown_reply(request: &Request) -> Value {
    json!({ "status": "ok", "restart": request.flag("restart", false) })
}

fn error_content(Failure { kind, report }: &Failure) -> Value {
    let reason = report.lines().next().unwrap_or("").trim_start_matches("error: ");
    json!({ "status": "error", "ename": kind, "evalue": reason, "traceback": report.lines().collect::<Vec<_>>() })
}

/// The protocol counts characters, and Rust counts bytes.
fn cursor_of(request: &Request) -> usize {
    let (code, position) = (request.text("code"), request.content["cursor_pos"].as_u64().unwrap_or(u64::MAX));
    code.char_indices().nth(position as usize).map_or(code.len(), |(byte, _)| byte)
}

impl Shell {
    pub fn new(channel: Channel, frontend: Arc<JupyterFrontend>, cells: Cells) -> Shell {
        Shell { channel, frontend, cells, history: History::default(), behind_an_error: VecDeque::new() }
    }

    /// Returns when the kernel is to shut down.
    pub fn run(mut self) {
        loop {
            let is_aborted = !self.behind_an_error.is_empty();
            let request = match self
                .behind_an_error
                .pop_front()
                .map_or_else(|| self.channel.requests.recv_timeout(IDLE), Ok)
            {
                Ok(request) => request,
                Err(RecvTimeoutError::Timeout) => {
                    self.cells.idle();
                    continue;
                }
                Err(RecvTimeoutError::Disconnected) => return,
            };
            self.frontend.publisher.status(&request, "busy");
            if let Some(reply) = self.answer(&request, is_aborted) {
                self.channel.send(request.reply(reply));
            }
            self.frontend.publisher.status(&request, "idle");
            if request.kind() == "shutdown_request" {
                return;
            }
        }
    }

    fn answer(&mut self, request: &Request, is_aborted: bool) -> Option<Value> {
        let code = request.text("code");
        Some(match request.kind() {
            "execute_request" if is_aborted => json!({ "status": "aborted" }),
            "execute_request" => self.execute(request),
            "complete_request" => self.complete(code, cursor_of(request)),
            "inspect_request" => {
                let data = self.cells.inspect(code, cursor_of(request));
                json!({ "status": "ok", "found": data.is_some(), "data": data.unwrap_or_default(), "metadata": {} })
            }
            "is_complete_request" if is_complete(code) => json!({ "status": "complete" }),
            "is_complete_request" => json!({ "status": "incomplete", "indent": "" }),
            "history_request" => self.history.answer(request),
            "kernel_info_request" => kernel_info(),
            "comm_info_request" => json!({ "status": "ok", "comms": {} }),
            "shutdown_request" => shutdown_reply(request),
            "comm_open" => {
                let data = match request.text("target_name") {
                    extension::COMM_TARGET => self
                        .frontend
                        .silently(|| extension::answer(&mut self.cells, &request.content["data"])),
                    _ => json!({}),
                };
                let content = json!({ "comm_id": request.text("comm_id"), "data": data });
                self.frontend.publisher.send(request, "comm_close", content);
                return None;
            }
            _ => return None,
        })
    }

    fn execute(&mut self, request: &Request) -> Value {
        let (code, is_silent) = (request.text("code"), request.flag("silent", false));
        let is_stored = !is_silent && request.flag("store_history", true);
        if is_stored {
            self.history.add_input(code);
        }
        let count = self.history.len();
        self.frontend.direct_to((!is_silent).then_some(request));
        self.frontend.publish("execute_input", json!({ "code": code, "execution_count": count }));
        self.cells.enter(request.cell_id());
        let outcome = self.cells.execute(code, count);
        self.frontend.flush(outcome.as_ref().is_err_and(|failure| failure.kind == "Interrupted"));
        let mut reply = match outcome {
            Ok(value) => {
                if let Some(data) = value {
                    if is_stored {
                        self.history.add_output(data.get("text/plain").and_then(Value::as_str));
                    }
                    let mut result = json!({ "execution_count": count, "metadata": {} });
                    result["data"] = data.into();
                    self.frontend.publish("execute_result", result);
                }
                json!({ "status": "ok", "payload": [], "user_expressions": self.user_expressions(request) })
            }
            Err(failure) => {
                let mut output = error_content(&failure);
                output.as_object_mut().map(|fields| fields.remove("status"));
                self.frontend.publish("error", output);
                if !is_silent && request.flag("stop_on_error", true) {
                    self.behind_an_error
                        .extend(iter::from_fn(|| self.channel.requests.recv_timeout(BURST_GAP).ok()));
                }
                error_content(&failure)
            }
        };
        reply["execution_count"] = count.into();
        reply
    }

    fn user_expressions(&mut self, request: &Request) -> Map<String, Value> {
        let evaluate = |(name, code): (&String, &Value)| {
            self.frontend.direct_to(None);
            let result = match self.cells.execute(code.as_str().unwrap_or(""), self.history.len()) {
                Ok(data) => json!({ "status": "ok", "data": data.unwrap_or_default(), "metadata": {} }),
                Err(failure) => error_content(&failure),
            };
            (name.clone(), result)
        };
        request.content["user_expressions"].as_object().into_iter().flatten().map(evaluate).collect()
    }

    fn complete(&mut self, code: &str, cursor: usize) -> Value {
        let Completions { span, matches } = self
            .cells
            .complete(code, cursor)
            .unwrap_or(Completions { span: cursor..cursor, matches: Vec::new() });
        let [start, end] =
            [span.start, span.end].map(|byte| code.char_indices().take_while(|(at, _)| *at < byte).count());
        let kinds: Vec<_> = matches
            .iter()
            .map(|(text, kind)| json!({ "text": text, "type": kind, "start": start, "end": end }))
            .collect();
        json!({
            "status": "ok",
            "matches": matches.iter().map(|(text, _)| text).collect::<Vec<_>>(),
            "cursor_start": start,
            "cursor_end": end,
            "metadata": { "_jupyter_types_experimental": kinds },
        })
    }
}

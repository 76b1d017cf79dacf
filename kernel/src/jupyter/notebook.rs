//! Puts a cell's outputs under the request that ran it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use shaderbook::host::lock;

use super::channels::Channel;
use super::message::Request;
use super::publisher::Publisher;
use crate::frontend::{Data, Frontend, Stream};

const PATIENCE: Duration = Duration::from_millis(50);

pub struct Notebook {
    pub publisher: Publisher,
    stdin: Channel,
    /// It stays after the cell ends, for what the cell's threads print later.
    running: Mutex<Option<Arc<Request>>>,
}

impl Notebook {
    pub fn new(publisher: Publisher, stdin: Channel) -> Notebook {
        Notebook { publisher, stdin, running: Mutex::new(None) }
    }

    /// With `None`, outputs are dropped.
    pub fn direct_to(&self, request: Option<&Request>) {
        *lock(&self.running) = request.cloned().map(Arc::new);
    }

    fn running(&self) -> Option<Arc<Request>> {
        lock(&self.running).clone()
    }

    pub fn publish(&self, kind: &str, content: Value) {
        if let Some(request) = self.running() {
            self.publisher.send(&request, kind, content);
        }
    }
}

impl Frontend for Notebook {
    fn print(&self, stream: Stream, text: &str) {
        if let Some(request) = self.running() {
            self.publisher.print(request, stream, text);
        }
    }

    fn display(&self, data: Data) {
        let mut content = json!({ "metadata": {} });
        content["data"] = data.into();
        self.publish("display_data", content);
    }

    fn ask(&self, prompt: &str, is_password: bool, give_up: &dyn Fn() -> bool) -> Option<String> {
        let request = self.running().filter(|request| request.flag("allow_stdin", true))?;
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

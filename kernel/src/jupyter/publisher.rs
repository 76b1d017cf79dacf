//! The IOPub channel. Printed text is gathered into a few messages, since front ends drop output that comes in thousands.

use std::sync::Arc;
use std::time::Duration;

use jupyter_protocol::JupyterMessage;
use jupyter_zmq_client::KernelIoPubXPubConnection;
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until, timeout};

use super::message::Request;
use crate::frontend::Stream;

const GATHERING: Duration = Duration::from_millis(50);
const MOST_GATHERED_BYTES: usize = 1 << 20;
/// Past this, a cell that prints faster than the client reads has to wait.
const MOST_QUEUED: usize = 256;
/// What is sent before a client subscribes is lost.
const SUBSCRIBER_WAIT: Duration = Duration::from_secs(5);

struct Text {
    cause: Arc<Request>,
    stream: Stream,
    text: String,
}

enum Item {
    Text(Text),
    Message(Box<JupyterMessage>),
}

#[derive(Clone)]
pub struct Publisher(mpsc::Sender<Item>);

impl Publisher {
    pub fn open(socket: KernelIoPubXPubConnection) -> Publisher {
        let (sender, queue) = mpsc::channel(MOST_QUEUED);
        tokio::spawn(publish(socket, queue));
        Publisher(sender)
    }

    pub fn send(&self, cause: &Request, kind: &str, content: Value) {
        self.0.blocking_send(Item::Message(cause.child(kind, content).into())).ok();
    }

    pub fn status(&self, cause: &Request, state: &str) {
        self.send(cause, "status", json!({ "execution_state": state }));
    }

    pub fn print(&self, cause: Arc<Request>, stream: Stream, text: &str) {
        self.0.blocking_send(Item::Text(Text { cause, stream, text: text.into() })).ok();
    }
}

async fn flush(socket: &mut KernelIoPubXPubConnection, gathered: &mut Option<Text>) {
    if let Some(Text { cause, stream, text }) = gathered.take() {
        let name = if stream == Stream::Stdout { "stdout" } else { "stderr" };
        socket.send(cause.child("stream", json!({ "name": name, "text": text }))).await.ok();
    }
}

async fn publish(mut socket: KernelIoPubXPubConnection, mut queue: mpsc::Receiver<Item>) {
    timeout(SUBSCRIBER_WAIT, socket.recv_subscription()).await.ok();
    let (mut gathered, mut due) = (None::<Text>, Instant::now());
    loop {
        tokio::select! {
            biased;
            // The socket learns of a new client only while it is being read.
            _ = socket.recv_subscription() => {}
            () = sleep_until(due), if gathered.is_some() => flush(&mut socket, &mut gathered).await,
            item = queue.recv() => match (item, &mut gathered) {
                (None, _) => return,
                (Some(Item::Text(more)), Some(text))
                    if Arc::ptr_eq(&more.cause, &text.cause) && more.stream == text.stream && text.text.len() < MOST_GATHERED_BYTES =>
                {
                    text.text += &more.text;
                }
                (Some(item), _) => {
                    flush(&mut socket, &mut gathered).await;
                    match item {
                        Item::Text(text) => (gathered, due) = (Some(text), Instant::now() + GATHERING),
                        Item::Message(message) => drop(socket.send(*message).await),
                    }
                }
            },
        }
    }
}

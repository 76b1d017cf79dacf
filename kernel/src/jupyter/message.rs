//! A message from a client, with its content as plain JSON, since clients leave out fields that have defaults.

use bytes::Bytes;
use jupyter_protocol::{Header, JupyterMessage, UnknownMessage};
use jupyter_zmq_client::RawMessage;
use serde_json::Value;

#[derive(Clone)]
pub struct Request {
    header: Header,
    /// The way back to the client.
    identities: Vec<Bytes>,
    pub content: Value,
    metadata: Value,
}

pub fn message(kind: &str, content: Value) -> JupyterMessage {
    let mut message = JupyterMessage::new(UnknownMessage { msg_type: kind.into(), content }, None);
    message.header.username = "shaderbook".into();
    message
}

impl Request {
    pub fn parse(raw: RawMessage) -> serde_json::Result<Request> {
        Ok(Request {
            header: serde_json::from_slice(&raw.jparts[0])?,
            content: Value::Object(serde_json::from_slice(&raw.jparts[3])?),
            metadata: serde_json::from_slice(&raw.jparts[2]).unwrap_or_default(),
            identities: raw.zmq_identities,
        })
    }

    pub fn id(&self) -> &str {
        &self.header.msg_id
    }

    /// JupyterLab sends it with a cell's code.
    pub fn cell_id(&self) -> &str {
        self.metadata["cellId"].as_str().unwrap_or("")
    }

    pub fn kind(&self) -> &str {
        &self.header.msg_type
    }

    pub fn text(&self, field: &str) -> &str {
        self.content[field].as_str().unwrap_or("")
    }

    pub fn flag(&self, field: &str, default: bool) -> bool {
        self.content[field].as_bool().unwrap_or(default)
    }

    /// A message that this request caused, for every client.
    pub fn child(&self, kind: &str, content: Value) -> JupyterMessage {
        JupyterMessage { parent_header: Some(self.header.clone()), ..message(kind, content) }
    }

    /// A message for the client that sent this request.
    pub fn to_sender(&self, kind: &str, content: Value) -> JupyterMessage {
        self.child(kind, content).with_zmq_identities(self.identities.clone())
    }

    pub fn reply(&self, content: Value) -> JupyterMessage {
        self.to_sender(&self.kind().replace("_request", "_reply"), content)
    }
}

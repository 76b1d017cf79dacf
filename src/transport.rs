//! One message and its reply, over any stream.

use std::io::{self, Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::values::error::{Error, Result};
use crate::values::shared::{IdSet, Store, decode, encode, to_bytes};

/// Both ends must have been built from the same `values` folder and the same text of this file.
pub const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("SHADERBOOK_PROTOCOL"));
/// A reader is only a cache, so a message that it died on is simply sent again.
pub const ATTEMPTS: usize = 4;
/// An inbox drops unused values once it has received this many bytes beyond its largest message.
const SLACK_BYTES: usize = 2 << 20;

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// Its bytes follow in a frame of their own, which saves copying them at each end.
    Answer(#[serde(skip)] Vec<u8>),
    Failed(Error),
    /// The message named a value that the reader no longer holds.
    Missing,
}

impl Reply {
    pub fn send(&self, stream: &mut impl Write) -> io::Result<()> {
        write_frame(stream, &to_bytes(self))?;
        if let Reply::Answer(bytes) = self { write_frame(stream, bytes) } else { Ok(()) }
    }
}

/// The writing end. It remembers the shared values that it has sent, and only names them in later messages.
pub struct Outbox(Option<IdSet>);

impl Outbox {
    pub const fn new() -> Outbox {
        Outbox(None)
    }

    /// For a reader that has just started.
    pub fn forget(&mut self) {
        self.0 = None;
    }

    /// Sends a message, and again in full if the reader lacks a value or dies. The inner error is its last death.
    pub fn ask<S: Read + Write>(
        &mut self,
        message: &impl Serialize,
        connect: impl Fn(&mut Outbox) -> Result<S>,
    ) -> Result<io::Result<Vec<u8>>> {
        let mut failure = io::ErrorKind::InvalidData.into();
        for _ in 0..ATTEMPTS {
            match round_trip(&mut connect(self)?, &encode(message, self.0.get_or_insert_default())) {
                Ok(Reply::Answer(bytes)) => return Ok(Ok(bytes)),
                Ok(Reply::Failed(error)) => return Err(error),
                Ok(Reply::Missing) => {}
                Err(error) => failure = error,
            }
            self.forget();
        }
        Ok(Err(failure))
    }
}

fn round_trip(stream: &mut (impl Read + Write), message: &[u8]) -> io::Result<Reply> {
    let sending = write_frame(stream, VERSION.as_bytes()).and_then(|()| write_frame(stream, message));
    let version = read_frame(stream)?;
    if version != VERSION.as_bytes() {
        return Ok(Reply::Failed(Error::new(format!(
            "this library is version {VERSION} and the `shaderbook` program is {}: install both from the same source, \
             then restart the kernel",
            String::from_utf8_lossy(&version)
        ))));
    }
    sending?;
    match postcard::from_bytes(&read_frame(stream)?).map_err(io::Error::other)? {
        Reply::Answer(_) => read_frame(stream).map(Reply::Answer),
        other => Ok(other),
    }
}

/// The reading end. It keeps the shared values of recent messages, for later ones to name.
#[derive(Default)]
pub struct Inbox {
    store: Store,
    received_bytes: usize,
    largest_message: usize,
}

impl Inbox {
    /// Reads one message, and sends back what `answer` makes of it.
    pub fn serve<T: DeserializeOwned, S: Read + Write>(
        &mut self,
        stream: &mut S,
        answer: impl FnOnce(T, &mut S) -> Reply,
    ) -> io::Result<()> {
        let is_our_version = read_frame(stream)? == VERSION.as_bytes();
        write_frame(stream, VERSION.as_bytes())?;
        let message = read_frame(stream)?;
        if !is_our_version {
            return Err(io::ErrorKind::InvalidData.into());
        }
        self.received_bytes += message.len();
        self.largest_message = self.largest_message.max(message.len());
        let content = decode(&message, &mut self.store);
        drop(message);
        let sent = content.map_or(Reply::Missing, |content| answer(content, stream)).send(stream);
        if self.received_bytes > self.largest_message + SLACK_BYTES {
            self.store.age();
            (self.received_bytes, self.largest_message) = (0, 0);
        }
        sent
    }
}

fn write_frame(stream: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    stream.write_all(&(bytes.len() as u64).to_le_bytes())?;
    stream.write_all(bytes)
}

fn read_frame(stream: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 8];
    stream.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    let mut bytes = Vec::with_capacity(length.min(1 << 26) as usize);
    if stream.take(length).read_to_end(&mut bytes)? as u64 != length {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(bytes)
}

//! What a running Rust cell tells our kernel. Events share stdout with printed text, so that the two stay in order.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use crate::values::error::Error;
use crate::values::shared::to_bytes;

/// Starts each event, before its length as a little-endian `u64`. It is not UTF-8, so no text can contain it.
pub const EVENT_START: &[u8] = b"\xff\xfeshaderbook";

#[derive(Serialize, Deserialize)]
pub enum CellEvent {
    Started {
        process: u32,
    },
    /// A content for each MIME type. The cell's value is its result, and any other output shows at once.
    Output {
        forms: Vec<(String, String)>,
        is_value: bool,
    },
    Progress(String),
    /// A program did not compile or link. The cell may yet handle that.
    ShaderError(Error),
    Fault(Fault),
    Ended(Ending),
}

/// A panic, caught or not, or a failed `?`.
#[derive(Serialize, Deserialize)]
pub struct Fault {
    pub reason: String,
    /// The file and the line, as rustc saw them.
    pub location: Option<(String, u32)>,
    /// The index of the cell's statement that was running.
    pub statement: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Ending {
    pub exit: Exit,
    /// The variables that the cell has given a new value.
    pub kept: Vec<Kept>,
    /// The names of all the variables that are stored now.
    pub stored: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub enum Exit {
    /// After this many statements, which is fewer than all at a `return`.
    Finished(usize),
    Panicked,
    ReturnedError,
    /// A macro's own `return` left the cell, so its variables were not kept.
    ReturnedInMacro,
    /// Nothing ran, because this variable's value does not have the type that the cell expects.
    WrongType(String),
}

#[derive(Serialize, Deserialize)]
pub struct Kept {
    pub name: String,
    /// As `std::any::type_name` gives it.
    pub type_name: String,
    pub is_zero_sized: bool,
}

impl CellEvent {
    pub fn send(&self) {
        let (bytes, mut stdout) = (to_bytes(self), io::stdout().lock());
        let event = [EVENT_START, &(bytes.len() as u64).to_le_bytes(), &bytes].concat();
        stdout.write_all(&event).and_then(|()| stdout.flush()).ok();
    }

    pub fn decode(bytes: &[u8]) -> Option<CellEvent> {
        postcard::from_bytes(bytes).ok()
    }
}

//! What a Rust cell tells and asks our kernel, which holds the GLSL cells.

use std::collections::BTreeMap;
use std::os::unix::net::UnixStream;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use crate::display::Bundle;
use crate::lock::lock;
use crate::session::Session;
use crate::transport::Outbox;
use crate::values::error::{Error, Result, bail};
use crate::values::image::Sampled;
use crate::values::recording::Recording;
use crate::values::shared::Id;
use crate::values::view::View;

#[derive(Serialize, Deserialize)]
pub enum ToKernel {
    /// A PNG was shown. Its scene comes at once if it has a named shader, to be drawn again when that is edited.
    /// The answer is the running cell's id.
    Shown(Id, Option<View>),
    /// Asks for the id of the cell whose picture a `%` line is about.
    WhichCell,
    /// That picture.
    Drawing(Recording),
    /// The texture of a variable that a `%%shader` cell or a `%` line names.
    Channel(String, Sampled),
    /// Asks for the passes of a `%%shader` cell.
    Playback(String),
}

/// The last picture of each cell, by the cell's id.
static DRAWINGS: Mutex<BTreeMap<Vec<u8>, Recording>> = Mutex::new(BTreeMap::new());
static OUTBOX: Mutex<Outbox> = Mutex::new(Outbox::new());

pub fn ask_kernel(message: &ToKernel) -> Result<Vec<u8>> {
    let Some(session) = Session::of_kernel() else { bail!("GLSL cells need the shaderbook kernel") };
    let lost = |error| Error::new(format!("cannot reach the kernel: {error}"));
    lock(&OUTBOX).ask(message, |_| UnixStream::connect(session.kernel_socket()).map_err(lost))?.map_err(lost)
}

pub fn remember_scene(scene: &View, shown: &Bundle) {
    if Session::of_kernel().is_some() {
        let needed = (!scene.shader_names().is_empty()).then(|| scene.clone());
        // If it cannot be sent, an edit is still checked and kept, only not shown.
        if let Ok(cell) = ask_kernel(&ToKernel::Shown(shown.png_id(), needed)) {
            lock(&DRAWINGS).insert(cell, scene.recording.clone());
        }
    }
}

/// For a `%` line that asks about the last picture.
pub fn send_scene() -> Result<()> {
    let Some(recording) = lock(&DRAWINGS).get(&ask_kernel(&ToKernel::WhichCell)?).cloned() else {
        bail!("the last picture was lost with the Rust variables: run its cell again")
    };
    ask_kernel(&ToKernel::Drawing(recording)).map(drop)
}

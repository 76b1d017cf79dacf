//! What a Rust cell tells and asks our kernel, which holds the GLSL cells.

use std::os::unix::net::UnixStream;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use crate::lock::lock;
use crate::session::Session;
use crate::transport::Outbox;
use crate::values::error::{Error, Result, bail};
use crate::values::image::Sampled;
use crate::values::view::View;

#[derive(Serialize, Deserialize)]
pub enum ToKernel {
    /// A picture that was shown. It comes at once if it has a named shader, to be drawn again when that is edited.
    Scene(Option<View>),
    /// The texture of a variable that a `%%shader` cell or a `%` line names.
    Channel(String, Sampled),
    /// Asks for the passes of a `%%shader` cell.
    Playback(String),
}

static UNSENT: Mutex<Option<View>> = Mutex::new(None);
static OUTBOX: Mutex<Outbox> = Mutex::new(Outbox::new());

pub fn ask_kernel(message: &ToKernel) -> Result<Vec<u8>> {
    let Some(session) = Session::of_kernel() else { bail!("GLSL cells need the shaderbook kernel") };
    let lost = |error| Error::new(format!("cannot reach the kernel: {error}"));
    lock(&OUTBOX).ask(message, |_| UnixStream::connect(session.kernel_socket()).map_err(lost))?.map_err(lost)
}

pub fn remember_scene(scene: &View) {
    if Session::of_kernel().is_some() {
        let is_needed = !scene.shader_names().is_empty();
        *lock(&UNSENT) = (!is_needed).then(|| scene.clone());
        // If it cannot be sent, an edit is still checked and kept, only not shown.
        ask_kernel(&ToKernel::Scene(is_needed.then(|| scene.clone()))).ok();
    }
}

/// For a `%` line that asks about the last picture.
pub fn send_scene() -> Result<()> {
    let Some(scene) = lock(&UNSENT).clone() else {
        bail!("the last picture was lost with the Rust variables: run its cell again")
    };
    ask_kernel(&ToKernel::Scene(Some(scene))).map(drop)
}

//! Gives our kernel each picture that is shown with a named shader, to draw again when that is edited.

use std::os::unix::net::UnixStream;
use std::sync::Mutex;

use crate::lock::lock;
use crate::session::Session;
use crate::values::protocol::View;
use crate::values::shared::{IdSet, encode};
use crate::values::wire::{Reply, round_trip};

static SENT: Mutex<Option<IdSet>> = Mutex::new(None);

pub fn remember_scene(scene: &View) {
    let Some(session) = Session::of_kernel().filter(|_| !scene.recording.shader_names().is_empty()) else {
        return;
    };
    let mut sent = lock(&SENT);
    // If it cannot be sent, an edit is still checked and kept, only not shown.
    for _ in 0..2 {
        let reply = UnixStream::connect(session.scene_socket())
            .and_then(|mut stream| round_trip(&mut stream, &encode(scene, sent.get_or_insert_default())));
        if matches!(reply, Ok(Reply::Answer(_))) {
            return;
        }
        *sent = None;
    }
}

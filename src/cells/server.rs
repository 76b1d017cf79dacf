//! Answers what Rust cells tell and ask the GLSL cells.

use std::os::unix::net::UnixListener;
use std::sync::{Arc, Mutex};
use std::{io, thread};

use super::drawings::Drawing;
use super::notebook::GlslCells;
use crate::client::ToKernel;
use crate::lock::lock;
use crate::session::Session;
use crate::transport::{Inbox, Reply};
use crate::values::error::Result;
use crate::values::shared::{IdSet, encode};

fn answer(cells: &mut GlslCells, message: ToKernel) -> Result<Vec<u8>> {
    match message {
        ToKernel::Shown(png, scene) => {
            scene.iter().for_each(|scene| cells.scenes.keep(scene));
            cells.drawings.show(png, scene.map_or(Drawing::InRust, |scene| Drawing::Scene(scene.recording)));
            return Ok(cells.drawings.running.clone().into());
        }
        ToKernel::WhichCell => return Ok(cells.drawings.last.clone().into()),
        ToKernel::Drawing(recording) => cells.drawings.hand_over(recording),
        ToKernel::Channel(name, texture) => _ = cells.variables.insert(name, texture),
        ToKernel::Playback(name) => return Ok(encode(&cells.playback_of(&name)?, &mut IdSet::default())),
    }
    Ok(Vec::new())
}

/// A new notebook's GLSL cells. Their lock must be free while a Rust cell runs.
pub fn serve(session: &Session) -> io::Result<Arc<Mutex<GlslCells>>> {
    let (listener, cells) =
        (UnixListener::bind(session.kernel_socket())?, Arc::<Mutex<GlslCells>>::default());
    let (own, mut inbox) = (cells.clone(), Inbox::default());
    thread::spawn(move || {
        let reply = |message| answer(&mut lock(&own), message).map_or_else(Reply::Failed, Reply::Answer);
        for mut stream in listener.incoming().flatten() {
            // A cell that has crashed is no reason to stop.
            inbox.serve(&mut stream, |message, _| reply(message)).ok();
        }
    });
    Ok(cells)
}

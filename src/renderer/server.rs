//! The renderer as a process of its own. GL cannot stop a draw, so stopping one means exiting.

use std::fs::{self, File};
use std::io;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::sync::mpsc::RecvTimeoutError;
use std::thread;
use std::time::Duration;

use super::{activity, worker};
use crate::session::{Lane, Session};
use crate::values::error::Error;
use crate::values::protocol::{Reply, Request, VERSION, read_frame, write_frame};
use crate::values::shared::{Store, decode, to_bytes};

const WATCH_INTERVAL: Duration = Duration::from_millis(25);
/// How much may pile up in the store beyond what the largest request needs.
const STORE_SLACK_BYTES: usize = 4 << 20;

struct Server {
    session: Session,
    socket: PathBuf,
    lock: File,
    store: Store,
    received_bytes: usize,
    largest_request: usize,
}

/// Serves until stdin closes, which is when the process that started us ends.
pub fn serve(session: Session, lane: Lane) -> io::Result<()> {
    let socket = session.renderer_socket(lane);
    let lock = File::create(socket.with_extension("lock"))?;
    if lock.try_lock().is_err() {
        return Ok(());
    }
    fs::remove_file(&socket).ok();
    let listener = UnixListener::bind(&socket)?;
    let own_folder = Session::of_kernel().is_none().then(|| session.folder().to_owned());
    thread::spawn(move || {
        io::copy(&mut io::stdin(), &mut io::sink()).ok();
        own_folder.map(fs::remove_dir_all);
        exit_now();
    });
    let mut server =
        Server { session, socket, lock, store: Store::default(), received_bytes: 0, largest_request: 0 };
    for stream in listener.incoming() {
        // A client that has gone away is no reason to stop.
        server.handle(&mut stream?).ok();
    }
    Ok(())
}

/// The driver's exit handlers would wait for a running draw.
#[allow(unsafe_code)]
fn exit_now() -> ! {
    unsafe extern "C" {
        safe fn _exit(status: i32) -> !;
    }
    _exit(0)
}

impl Server {
    fn handle(&mut self, stream: &mut UnixStream) -> io::Result<()> {
        let is_our_version = read_frame(stream)? == VERSION.as_bytes();
        write_frame(stream, VERSION.as_bytes())?;
        let message = read_frame(stream)?;
        if !is_our_version {
            return Ok(());
        }
        if self.received_bytes > 2 * self.largest_request + STORE_SLACK_BYTES {
            (self.store, self.received_bytes, self.largest_request) = (Store::default(), 0, 0);
        }
        self.received_bytes += message.len();
        self.largest_request = self.largest_request.max(message.len());
        let reply = match decode(&message, &mut self.store).map(|request| self.watch(request)) {
            None => Reply::Missing,
            Some(Ok(reply)) => reply,
            Some(Err(reason)) => {
                // Make way first, so that the client's next request starts a new renderer.
                fs::remove_file(&self.socket).and_then(|()| self.lock.unlock()).ok();
                write_frame(stream, &to_bytes(&Reply::Failed(reason))).ok();
                exit_now()
            }
        };
        write_frame(stream, &to_bytes(&reply))
    }

    /// An error here is a reason to exit.
    fn watch(&self, request: Request) -> Result<Reply, Error> {
        let answer = worker::submit(request);
        loop {
            match answer.recv_timeout(WATCH_INTERVAL) {
                Ok(answer) => {
                    return Ok(answer.map_or_else(Reply::Failed, |bytes| Reply::Answer(bytes.into())));
                }
                Err(RecvTimeoutError::Disconnected) => return Err(worker::stopped()),
                Err(RecvTimeoutError::Timeout) => {}
            }
            let slow = activity::current();
            let mut reason = Error::new(match slow {
                Some(_) if self.session.is_interrupted() => {
                    "interrupted. The draw that was running was dropped".into()
                }
                None if self.session.is_interrupted() => "interrupted".into(),
                Some(draw) if draw.started.elapsed().as_secs_f32() > draw.time_limit => format!(
                    "a draw passed its time limit of {} s, and was dropped. Use a smaller canvas or fewer loop iterations, \
                     or raise the limit with `gl.time_limit(seconds)`",
                    draw.time_limit
                ),
                _ => continue,
            });
            reason.culprit = slow.map(|draw| draw.step);
            return Err(reason);
        }
    }
}

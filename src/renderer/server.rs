//! The renderer as a process of its own. GL cannot stop a draw, so stopping one means exiting.

use std::fs::{self, File};
use std::io;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::sync::mpsc::RecvTimeoutError;
use std::thread;
use std::time::Duration;

use super::{exit, watchdog, worker};
use crate::lock::lock;
use crate::session::Session;
use crate::settings;
use crate::transport::{Inbox, Reply};
use crate::values::error::Error;
use crate::values::protocol::AnyRequest;
use crate::values::shared::to_bytes;

/// An interrupt drops a draw that has run this long. A quicker one is not what the user is waiting for.
const SLOW: Duration = Duration::from_millis(100);

struct Server {
    session: Session,
    socket: PathBuf,
    lock_file: File,
    /// In mebibytes.
    memory_limit: u64,
}

/// Serves until stdin closes, which is when the process that started us ends.
pub fn serve(session: Session) -> io::Result<()> {
    let (socket, memory_limit) =
        (session.renderer_socket(), settings::memory_limit().map_err(io::Error::other)?);
    let lock_file = File::create(socket.with_extension("lock"))?;
    if lock_file.try_lock().is_err() {
        return Ok(());
    }
    fs::remove_file(&socket).ok();
    let listener = UnixListener::bind(&socket)?;
    let own_folder = Session::of_kernel().is_none().then(|| session.folder().to_owned());
    thread::spawn(move || {
        io::copy(&mut io::stdin(), &mut io::sink()).ok();
        own_folder.map(fs::remove_dir_all);
        exit::now(0);
    });
    let (server, mut inbox) = (Server { session, socket, lock_file, memory_limit }, Inbox::default());
    *lock(&watchdog::REFUSED) =
        postcard::from_bytes(&fs::read(server.refusals_file()).unwrap_or_default()).unwrap_or_default();
    for stream in listener.incoming() {
        let held_before = used_memory();
        // A client that has gone away is no reason to stop.
        inbox.serve(&mut stream?, |request, stream| server.reply(request, stream, held_before)).ok();
    }
    Ok(())
}

/// In mebibytes, and 0 where the system does not tell.
fn used_memory() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kibibytes = |line: &str| line.strip_prefix("VmRSS:")?.split_whitespace().next()?.parse::<u64>().ok();
    status.lines().find_map(kibibytes).unwrap_or(0) >> 10
}

impl Server {
    /// Tells the next renderer what not to try again.
    fn refusals_file(&self) -> PathBuf {
        self.socket.with_extension("refused")
    }

    fn reply(&self, request: AnyRequest, stream: &mut UnixStream, held_before: u64) -> Reply {
        let answer = worker::submit(request);
        let last_reply = loop {
            match answer.recv_timeout(watchdog::INTERVAL) {
                Ok(answer) => return answer.map_or_else(Reply::Failed, Reply::Answer),
                Err(RecvTimeoutError::Disconnected) => break Reply::Failed(worker::stopped()),
                Err(RecvTimeoutError::Timeout) if let Some(reply) = self.reason_to_exit(held_before) => {
                    break reply;
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        };
        fs::write(self.refusals_file(), to_bytes(&*lock(&watchdog::REFUSED))).ok();
        // The socket goes first, so that the client's next request starts a new renderer.
        fs::remove_file(&self.socket).and_then(|()| self.lock_file.unlock()).ok();
        last_reply.send(stream).ok();
        exit::now(0)
    }

    fn reason_to_exit(&self, held_before: u64) -> Option<Reply> {
        let running = watchdog::running();
        if self.session.is_interrupted() {
            let slow = running.filter(|running| {
                matches!(running.task, watchdog::Task::Draw(..)) && running.started.elapsed() > SLOW
            });
            let dropped =
                slow.map(|draw| draw.blame(Error::new("interrupted. The draw that was running was dropped")));
            return Some(Reply::Failed(dropped.unwrap_or_else(|| Error::new("interrupted"))));
        }
        if used_memory() <= self.memory_limit {
            return running
                .filter(|running| running.overdue_seconds().is_some())
                .map(|late| Reply::Failed(late.refuse_as_overdue()));
        }
        // Much of that is caches of earlier work, so the client sends the request to a new renderer.
        if held_before > self.memory_limit / 2 {
            return Some(Reply::Missing);
        }
        let (limit, setting) =
            (format!("the renderer's memory limit of {} MiB", self.memory_limit), "SHADERBOOK_MEMORY_LIMIT");
        Some(Reply::Failed(match running {
            Some(running) => running.refuse(&limit, setting),
            None => Error::new(format!(
                "this picture passed {limit}. Use smaller canvases and textures, or raise the limit with {setting}"
            )),
        }))
    }
}

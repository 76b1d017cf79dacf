//! Talks to the renderer's process, and starts it whenever it is not there.

use std::env;
use std::io::{self, Read};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Mutex;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::lock::lock;
use crate::session::{BINARY_VARIABLE, KEEP_FREED_MEMORY, NO_OPTIMIZER, Session};
use crate::transport::{ATTEMPTS, Outbox};
use crate::values::error::{Error, Result, bail};
use crate::values::protocol::AnyRequest;

const START_LIMIT: Duration = Duration::from_secs(20);

static OUTBOX: Mutex<Outbox> = Mutex::new(Outbox::new());

pub fn exchange(request: AnyRequest) -> Result<Vec<u8>> {
    let session = Session::current()?;
    // A connection kept in a static would leak a descriptor for each cell.
    let connect = |outbox: &mut Outbox| {
        if session.is_interrupted() {
            bail!("interrupted");
        }
        UnixStream::connect(session.renderer_socket()).or_else(|_| {
            outbox.forget();
            start(&session)
        })
    };
    lock(&OUTBOX).ask(&request, connect)?.or_else(|failure| {
        bail!(
            "the renderer stopped {ATTEMPTS} times in a row ({failure}). It may be out of memory: try a smaller picture, or run `shaderbook doctor`"
        )
    })
}

fn binary() -> Result<PathBuf> {
    if let Some(path) = env::var_os(BINARY_VARIABLE) {
        return Ok(path.into());
    }
    let path = env::var_os("PATH").unwrap_or_default();
    let in_home =
        env::home_dir().into_iter().flat_map(|home| [".cargo/bin", ".local/bin"].map(|bin| home.join(bin)));
    // `shaderbook install` leaves a copy in the kernel's folder.
    let folders = env::split_paths(&path)
        .chain(in_home)
        .flat_map(|bin| [bin.clone(), bin.with_file_name("share/jupyter/kernels/shaderbook")]);
    match folders.map(|folder| folder.join("shaderbook")).find(|binary| binary.is_file()) {
        Some(binary) => Ok(binary),
        None => bail!(
            "the `shaderbook` program, which does the drawing, is not on PATH. Install it (`cargo install --path kernel` \
             in a checkout), or name it in {BINARY_VARIABLE}. Outside a notebook, the library's `renderer` feature needs no program"
        ),
    }
}

/// Starts a renderer, and gives the thread that waits for its exit status and its complaint.
fn spawn(session: &Session) -> Result<JoinHandle<(io::Result<ExitStatus>, String)>> {
    let binary = binary()?;
    let mut child = Command::new(&binary)
        .arg("renderer")
        .arg(session.folder())
        .envs(env::var_os(NO_OPTIMIZER.0).is_none().then_some(NO_OPTIMIZER))
        .envs(KEEP_FREED_MEMORY)
        // With this variable evcxr would take the child for a second runner of cells.
        .env_remove("EVCXR_IS_RUNTIME")
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|error| Error::new(format!("cannot start {}: {error}", binary.display())))?;
    // The renderer exits when its stdin closes, which this thread lets happen only as our process ends.
    Ok(thread::spawn(move || {
        let _lifeline = child.stdin.take();
        let mut complaint = String::new();
        child.stderr.take().map(|mut stderr| stderr.read_to_string(&mut complaint));
        (child.wait(), complaint)
    }))
}

fn start(session: &Session) -> Result<UnixStream> {
    const KILLED: i32 = 9;
    let (started, mut keeper) = (Instant::now(), spawn(session)?);
    while started.elapsed() < START_LIMIT {
        if let Ok(stream) = UnixStream::connect(session.renderer_socket()) {
            return Ok(stream);
        }
        if keeper.is_finished() {
            // A clean exit means that another renderer held the lock. That one may be dying, so ours starts again.
            if let Ok((Ok(status), complaint)) = keeper.join()
                && !status.success()
                && status.signal() != Some(KILLED)
            {
                bail!(
                    "the renderer ended as it started ({status}). Run `shaderbook doctor`\n{}",
                    complaint.trim()
                );
            }
            keeper = spawn(session)?;
        }
        thread::sleep(Duration::from_millis(1));
    }
    bail!("the renderer did not start within {} s: run `shaderbook doctor`", START_LIMIT.as_secs())
}

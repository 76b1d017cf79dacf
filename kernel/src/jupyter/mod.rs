//! The Jupyter protocol. One thread tends the sockets, and another runs the cells.

mod channels;
mod extension;
mod flood;
mod frontend;
mod history;
mod message;
mod publisher;
mod shell;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::{Context, Result};
use jupyter_protocol::ConnectionInfo;
use nix::sys::signal::Signal;
use nix::unistd::{getpid, getppid};
use serde_json::json;
use shaderbook::session::Session;
use tokio::signal::unix::{SignalKind, signal};

use self::channels::{Channel, Channels};
use self::frontend::JupyterFrontend;
use self::publisher::Publisher;
use self::shell::{Shell, kernel_info};
use crate::cells::Cells;
use crate::evcxr::ANALYSIS_STACK_BYTES;
use crate::process::interrupt::Interrupts;
use crate::process::janitor;

/// A reply that is still queued when the process exits is lost.
const LAST_WORDS: Duration = Duration::from_millis(30);

pub fn serve(connection_file: &Path) -> Result<()> {
    let session = Session::of_kernel().context("Jupyter starts the kernel with `shaderbook kernel`")?;
    let _janitor = janitor::start(session.folder())?;
    let text =
        fs::read(connection_file).with_context(|| format!("cannot read {}", connection_file.display()))?;
    let connection: ConnectionInfo =
        serde_json::from_slice(&text).context("the connection file is damaged")?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(run(&connection, &session))?;
    janitor::clean_up(session.folder(), getpid(), Signal::SIGTERM);
    // The thread that runs cells may never return.
    std::process::exit(0)
}

async fn run(connection: &ConnectionInfo, session: &Session) -> Result<()> {
    let (mut sigint, mut sigterm) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let Channels { shell, control, stdin, publisher } = Channels::bind(connection).await?;
    let interrupts = Arc::new(Interrupts::new(session.clone()));
    let frontend = Arc::new(JupyterFrontend::new(publisher.clone(), stdin));
    let cells = Cells::start(session, frontend.clone(), interrupts.clone())?;
    let (done, finished) = tokio::sync::oneshot::channel();
    thread::Builder::new().name("cells".into()).stack_size(ANALYSIS_STACK_BYTES).spawn(move || {
        Shell::new(shell, frontend, cells).run();
        done.send(()).ok();
    })?;
    let (control_done, control_finished) = tokio::sync::oneshot::channel();
    thread::spawn({
        let interrupts = interrupts.clone();
        move || {
            answer_control(&control, &publisher, &interrupts);
            control_done.send(()).ok();
        }
    });
    tokio::spawn(async move {
        while sigint.recv().await.is_some() {
            interrupts.raise();
        }
    });
    tokio::select! {
        _ = finished => {}
        _ = control_finished => {}
        _ = sigterm.recv() => {}
        () = orphaned() => {}
    }
    tokio::time::sleep(LAST_WORDS).await;
    Ok(())
}

/// Returns when the kernel is to shut down.
fn answer_control(control: &Channel, publisher: &Publisher, interrupts: &Arc<Interrupts>) {
    for request in &control.requests {
        let reply = match request.kind() {
            "interrupt_request" => {
                interrupts.raise();
                json!({ "status": "ok" })
            }
            "kernel_info_request" => kernel_info(),
            "shutdown_request" => return control.send(request.reply(shell::shutdown_reply(&request))),
            _ => continue,
        };
        publisher.status(&request, "busy");
        control.send(request.reply(reply));
        publisher.status(&request, "idle");
    }
}

/// Returns once the Jupyter that started this kernel has died.
async fn orphaned() {
    let (parent, is_watched) = (getppid(), env::var_os("JPY_PARENT_PID").is_some());
    while !is_watched || getppid() == parent {
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}

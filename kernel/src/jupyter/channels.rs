//! Binds the sockets, and turns each into queues that ordinary threads can use.

use anyhow::{Context, Result};
use crossbeam_channel::Receiver;
use jupyter_protocol::{ConnectionInfo, JupyterMessage};
use jupyter_zmq_client as zmq;
use tokio::sync::mpsc;
use zeromq::{RouterSocket, SocketRecv, SocketSend};

use super::message::{Request, message};
use super::publisher::Publisher;

pub struct Channel {
    pub requests: Receiver<Request>,
    replies: mpsc::UnboundedSender<JupyterMessage>,
}

impl Channel {
    fn open(connection: zmq::Connection<RouterSocket>) -> Channel {
        let (mut writer, mut reader) = connection.split();
        let (arrivals, requests) = crossbeam_channel::unbounded();
        let (replies, mut outgoing) = mpsc::unbounded_channel();
        tokio::spawn(async move {
            while let Ok(frames) = reader.socket.recv().await {
                let parse =
                    || anyhow::Ok(Request::parse(zmq::RawMessage::from_multipart(frames, &reader.mac)?)?);
                match parse() {
                    Ok(request) => drop(arrivals.send(request)),
                    Err(error) => {
                        eprintln!("shaderbook: dropped a malformed or wrongly signed message: {error}")
                    }
                }
            }
        });
        tokio::spawn(async move {
            while let Some(reply) = outgoing.recv().await {
                // The client may have gone.
                writer.send(reply).await.ok();
            }
        });
        Channel { requests, replies }
    }

    pub fn send(&self, message: JupyterMessage) {
        self.replies.send(message).ok();
    }
}

pub struct Channels {
    pub shell: Channel,
    pub control: Channel,
    pub stdin: Channel,
    pub publisher: Publisher,
}

impl Channels {
    pub async fn bind(info: &ConnectionInfo) -> Result<Channels> {
        let bind = async {
            let session = message("", ().into()).header.session;
            let mut heartbeat = zmq::create_kernel_heartbeat_connection(info).await?.socket;
            // The crate's own helper answers "pong", and clients expect an echo.
            tokio::spawn(async move {
                loop {
                    if let Ok(ping) = heartbeat.recv().await {
                        heartbeat.send(ping).await.ok();
                    }
                }
            });
            anyhow::Ok(Channels {
                publisher: Publisher::open(zmq::create_kernel_iopub_xpub_connection(info, &session).await?),
                shell: Channel::open(zmq::create_kernel_shell_connection(info, &session).await?),
                control: Channel::open(zmq::create_kernel_control_connection(info, &session).await?),
                stdin: Channel::open(zmq::create_kernel_stdin_connection(info, &session).await?),
            })
        };
        bind.await.context("cannot listen on the ports in the connection file")
    }
}

//! Takes connections, and bounds how many there are and how long a client may keep one waiting.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{copy, sink};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::timeout;
use tokio_io_timeout::TimeoutWriter;

/// The most open connections. Further ones wait in the system's queue.
const AT_ONCE: usize = 128;
const HEADER_BYTES: usize = 64 << 10;
/// How long a client may take over its headers or its body, stay idle, or leave an answer unread.
pub const CLIENT_TIMEOUT: Duration = Duration::from_secs(5);

pub async fn accept_all(mut listener: TcpListener, router: Router) {
    let slots = Arc::new(Semaphore::new(AT_ONCE));
    while let Ok(slot) = slots.clone().acquire_owned().await {
        // Unlike tokio's, this `accept` waits out an error such as a lack of descriptors.
        let (stream, _) = Listener::accept(&mut listener).await;
        let router = router.clone();
        tokio::spawn(async move {
            serve(stream, router).await;
            drop(slot);
        });
    }
}

async fn serve(mut stream: TcpStream, router: Router) {
    // Otherwise the end of an answer waits some 40 ms for its start to be acknowledged.
    _ = stream.set_nodelay(true);
    let ended = {
        let mut writer = TimeoutWriter::new(&mut stream);
        writer.set_timeout(Some(CLIENT_TIMEOUT));
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(CLIENT_TIMEOUT)
            .max_buf_size(HEADER_BYTES)
            .serve_connection(TokioIo::new(pin!(writer)), TowerToHyperService::new(router))
            .await
    };
    // Closing on a body that is still being sent would reset the connection, and the refusal would be lost.
    if ended.is_ok() {
        _ = timeout(CLIENT_TIMEOUT, copy(&mut stream, &mut sink())).await;
    }
}

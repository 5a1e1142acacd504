//! Runs a worker for each request, within its lane, and passes its answer on as it comes.

use std::io;
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::sync::Arc;

use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::stream::{StreamExt, try_unfold};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStdout, Command};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, SemaphorePermit, oneshot};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::connection::PATIENCE;
use super::guard::refusal;
use super::lane::{Allowance, BODY_BYTES, Lane};
use super::routes::{Route, failure};
use super::served::Served;
use super::worker::{ACCEPTED, REJECTED, WORKER};

const CHUNK_BYTES: usize = 64 << 10;
/// Of all the bodies that no worker has yet.
const WAITING_BYTES: usize = 8 * BODY_BYTES;

pub struct Supervisor {
    program: PathBuf,
    served: Served,
    /// By lane.
    places: [Arc<Semaphore>; 3],
    /// A permit for each of the [`WAITING_BYTES`].
    room: Semaphore,
}

/// A worker at work. Dropping it ends the process and frees its place.
struct Running {
    output: ChildStdout,
    /// Gives the cause, if the worker ends before its answer does.
    watch: JoinHandle<Result<(), Refused>>,
    /// What has been passed on so far ends with a whole line.
    is_between_lines: bool,
    /// The watch sees it dropped.
    _interest: oneshot::Sender<()>,
}

type Refused = (StatusCode, String);

impl Supervisor {
    pub fn new(program: PathBuf, served: Served) -> Self {
        Self {
            program,
            served,
            places: Lane::ALL.map(|lane| Arc::new(Semaphore::new(lane.allowance().at_once))),
            room: Semaphore::new(WAITING_BYTES),
        }
    }

    pub async fn answer(&self, route: &'static Route, request: Request) -> Response {
        self.relay(route, request.into_body())
            .await
            .unwrap_or_else(|(status, message)| refusal(status, &message))
    }

    async fn relay(&self, route: &'static Route, body: Body) -> Result<Response, Refused> {
        if body.size_hint().lower() > BODY_BYTES as u64 {
            return Err(too_large());
        }
        // The body comes first, so that a client that stalls keeps no place from others.
        let late = |_| (StatusCode::REQUEST_TIMEOUT, "the request's body did not arrive in time".into());
        let (body, _room) = timeout(PATIENCE, receive(body, &self.room)).await.map_err(late)??;
        let place = self.place_in(route.lane).await?;
        let mut running = self.start(route, body, place).map_err(|cause| {
            (StatusCode::INTERNAL_SERVER_ERROR, format!("cannot start a worker: {cause}"))
        })?;
        let status = match running.output.read_u8().await {
            Ok(ACCEPTED) => StatusCode::OK,
            Ok(REJECTED) => StatusCode::BAD_REQUEST,
            _ => return Err(running.end().await.err().unwrap_or_else(fault)),
        };
        let chunks = try_unfold(Some(running), async |running: Option<Running>| match running {
            Some(running) => running.next_chunk().await,
            None => Ok(None),
        });
        Ok((status, [(header::CONTENT_TYPE, "application/json")], Body::from_stream(chunks)).into_response())
    }

    async fn place_in(&self, lane: Lane) -> Result<OwnedSemaphorePermit, Refused> {
        let Allowance { at_once, patience, name, .. } = lane.allowance();
        let place = timeout(patience, self.places[lane as usize].clone().acquire_owned()).await;
        place.ok().and_then(Result::ok).ok_or_else(|| {
            let message =
                format!("{at_once} {name} are running, which is the limit; stop one, or try again later");
            (StatusCode::TOO_MANY_REQUESTS, message)
        })
    }

    fn start(
        &self,
        route: &'static Route,
        body: Vec<u8>,
        place: OwnedSemaphorePermit,
    ) -> io::Result<Running> {
        let mut child = Command::new(&self.program)
            .env(WORKER, route.name)
            .arg("serve")
            .args(self.served.arguments())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let output = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let (_interest, abandoned) = oneshot::channel();
        let watch = tokio::spawn(watch(child, body, (route, place), abandoned));
        Ok(Running { output, watch, is_between_lines: true, _interest })
    }
}

impl Running {
    /// With itself, if more may follow. Once the status is sent, only a last line can tell why an answer broke off.
    async fn next_chunk(mut self) -> io::Result<Option<(Vec<u8>, Option<Self>)>> {
        let mut chunk = Vec::with_capacity(CHUNK_BYTES);
        if self.output.read_buf(&mut chunk).await? > 0 {
            self.is_between_lines = chunk.ends_with(b"\n");
            return Ok(Some((chunk, Some(self))));
        }
        let gap = if self.is_between_lines { "" } else { "\n" };
        Ok(self.end().await.err().map(|(_, cause)| (format!("{gap}{}", failure(&cause)).into(), None)))
    }

    async fn end(&mut self) -> Result<(), Refused> {
        (&mut self.watch).await.unwrap_or_else(|_| Err(fault()))
    }
}

/// With the room that it takes.
async fn receive(body: Body, room: &Semaphore) -> Result<(Vec<u8>, SemaphorePermit<'_>), Refused> {
    let full =
        |_| (StatusCode::TOO_MANY_REQUESTS, "too many large requests are waiting; try again later".into());
    let (mut bytes, mut chunks) = (Vec::new(), body.into_data_stream());
    let mut taken = room.try_acquire_many(0).map_err(full)?;
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk.map_err(|cause| (StatusCode::BAD_REQUEST, format!("request: {cause}")))?;
        if bytes.len() + chunk.len() > BODY_BYTES {
            return Err(too_large());
        }
        taken.merge(room.try_acquire_many(chunk.len() as u32).map_err(full)?);
        bytes.extend_from_slice(&chunk);
    }
    Ok((bytes, taken))
}

/// Keeps the place until the worker is gone.
async fn watch(
    mut child: Child,
    body: Vec<u8>,
    (route, _place): (&Route, OwnedSemaphorePermit),
    abandoned: oneshot::Receiver<()>,
) -> Result<(), Refused> {
    let lane = route.lane;
    let work = async {
        // It stays open to the end: a worker takes its closing for the server's death.
        let mut input = child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        input.write_u64(body.len() as u64).await?;
        input.write_all(&body).await?;
        drop(body);
        child.wait().await
    };
    let ended = tokio::select! {
        status = work => match status {
            Ok(status) if status.success() => Ok(()),
            Ok(status) if ran_out_of_memory(status) => {
                Err(reached(&format!("the memory limit of {} MB", lane.allowance().megabytes)))
            }
            _ => Err(fault()),
        },
        () = sleep(lane.lifetime()) => Err(reached(&format!("the time limit of {} s", lane.lifetime().as_secs()))),
        // A write that was cut short would leave its draft behind.
        _ = abandoned, if !route.touches_disk() => Ok(()),
    };
    // Unlike `kill_on_drop`, this reaps it too, where the server then falls idle.
    _ = child.kill().await;
    ended
}

/// Rust aborts where an allocation fails.
#[cfg(unix)]
fn ran_out_of_memory(status: ExitStatus) -> bool {
    std::os::unix::process::ExitStatusExt::signal(&status) == Some(signal_hook::consts::SIGABRT)
}

/// Only Unix limits a worker's memory.
#[cfg(not(unix))]
fn ran_out_of_memory(_: ExitStatus) -> bool {
    false
}

fn reached(limit: &str) -> Refused {
    (StatusCode::UNPROCESSABLE_ENTITY, format!("{limit} was reached; the command line can be given more"))
}

fn too_large() -> Refused {
    (
        StatusCode::PAYLOAD_TOO_LARGE,
        format!("the request is larger than the limit of {} MB", BODY_BYTES >> 20),
    )
}

fn fault() -> Refused {
    let message =
        "the process for this request ended before its answer; the server's terminal may have the cause";
    (StatusCode::INTERNAL_SERVER_ERROR, message.into())
}

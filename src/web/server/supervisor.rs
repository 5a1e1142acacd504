//! Runs a worker for each request, within the quota of its class, and passes its answer on as it comes.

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

use super::connection::CLIENT_TIMEOUT;
use super::guard::refusal;
use super::worker::{ACCEPTED, REJECTED, WORKER};
use crate::watch::Limit;
use crate::web::job_class::{BODY_BYTES, JobClass, Quota};
use crate::web::routes::{Route, error_line};
use crate::web::served::ServedFiles;

const CHUNK_BYTES: usize = 64 << 10;
/// The most bytes, over all requests, of bodies that wait for a worker.
const WAITING_BYTES: usize = 8 * BODY_BYTES;

/// Starts the worker processes, and limits how many run at once and for how long.
pub struct Supervisor {
    program: PathBuf,
    served: ServedFiles,
    /// For each class of job, a permit for each worker that may run.
    slots: [Arc<Semaphore>; 3],
    /// A permit for each of the [`WAITING_BYTES`].
    buffer_space: Semaphore,
}

/// A running worker process. Dropping this ends the process and frees its slot.
struct Worker {
    output: ChildStdout,
    /// Gives the cause, if the worker ends before its answer does.
    supervision: JoinHandle<Result<(), HttpError>>,
    /// What has been passed on so far ends with a whole line.
    is_between_lines: bool,
    /// When this is dropped, [`supervise`] learns that nobody wants the answer any more.
    _drop_signal: oneshot::Sender<()>,
}

type HttpError = (StatusCode, String);

impl Supervisor {
    pub fn new(program: PathBuf, served: ServedFiles) -> Self {
        let slots = JobClass::ALL.map(|class| Arc::new(Semaphore::new(class.quota().at_once)));
        Self { program, served, slots, buffer_space: Semaphore::new(WAITING_BYTES) }
    }

    pub async fn answer(&self, route: &'static Route, request: Request) -> Response {
        let relayed = self.relay(route, request.into_body()).await;
        relayed.unwrap_or_else(|(status, message)| refusal(status, &message))
    }

    async fn relay(&self, route: &'static Route, body: Body) -> Result<Response, HttpError> {
        if body.size_hint().lower() > BODY_BYTES as u64 {
            return Err(too_large());
        }
        // The body comes first, so that a client that stalls keeps no slot from others.
        let late = |_| (StatusCode::REQUEST_TIMEOUT, "the request's body did not arrive in time".into());
        let (body, _buffer_space) =
            timeout(CLIENT_TIMEOUT, receive(body, &self.buffer_space)).await.map_err(late)??;
        let slot = self.wait_for_slot(route.class).await?;
        let mut worker = self.start(route, body, slot).map_err(|cause| {
            (StatusCode::INTERNAL_SERVER_ERROR, format!("cannot start a worker: {cause}"))
        })?;
        let status = match worker.output.read_u8().await {
            Ok(ACCEPTED) => StatusCode::OK,
            Ok(REJECTED) => StatusCode::BAD_REQUEST,
            _ => return Err(worker.end().await.err().unwrap_or_else(fault)),
        };
        let chunks = try_unfold(Some(worker), async |worker: Option<Worker>| match worker {
            Some(worker) => worker.next_chunk().await,
            None => Ok(None),
        });
        Ok((status, [(header::CONTENT_TYPE, "application/json")], Body::from_stream(chunks)).into_response())
    }

    async fn wait_for_slot(&self, class: JobClass) -> Result<OwnedSemaphorePermit, HttpError> {
        let Quota { at_once, queue_time, name, .. } = class.quota();
        let slot = timeout(queue_time, self.slots[class as usize].clone().acquire_owned()).await;
        slot.ok().and_then(Result::ok).ok_or_else(|| {
            let message =
                format!("{at_once} {name} are running, which is the limit; stop one, or try again later");
            (StatusCode::TOO_MANY_REQUESTS, message)
        })
    }

    fn start(&self, route: &'static Route, body: Vec<u8>, slot: OwnedSemaphorePermit) -> io::Result<Worker> {
        let mut child = Command::new(&self.program)
            .env(WORKER, route.name)
            .arg("serve")
            .args(self.served.arguments())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let output = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let (_drop_signal, abandoned) = oneshot::channel();
        let supervision = tokio::spawn(supervise(child, body, (route, slot), abandoned));
        Ok(Worker { output, supervision, is_between_lines: true, _drop_signal })
    }
}

impl Worker {
    /// The next part of the answer, with the worker if more may follow. The status has been sent already, so an answer
    /// that breaks off gets the cause as its last line.
    async fn next_chunk(mut self) -> io::Result<Option<(Vec<u8>, Option<Self>)>> {
        let mut chunk = Vec::with_capacity(CHUNK_BYTES);
        if self.output.read_buf(&mut chunk).await? > 0 {
            self.is_between_lines = chunk.ends_with(b"\n");
            return Ok(Some((chunk, Some(self))));
        }
        let gap = if self.is_between_lines { "" } else { "\n" };
        Ok(self.end().await.err().map(|(_, cause)| (format!("{gap}{}", error_line(&cause)).into(), None)))
    }

    async fn end(&mut self) -> Result<(), HttpError> {
        (&mut self.supervision).await.unwrap_or_else(|_| Err(fault()))
    }
}

/// Reads a body, and gives it with the permit for the buffer space that it takes.
async fn receive(body: Body, buffer_space: &Semaphore) -> Result<(Vec<u8>, SemaphorePermit<'_>), HttpError> {
    let full =
        |_| (StatusCode::TOO_MANY_REQUESTS, "too many large requests are waiting; try again later".into());
    let mut bytes = Vec::new();
    let mut chunks = body.into_data_stream();
    let mut taken = buffer_space.try_acquire_many(0).map_err(full)?;
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk.map_err(|cause| (StatusCode::BAD_REQUEST, format!("request: {cause}")))?;
        if bytes.len() + chunk.len() > BODY_BYTES {
            return Err(too_large());
        }
        taken.merge(buffer_space.try_acquire_many(chunk.len() as u32).map_err(full)?);
        bytes.extend_from_slice(&chunk);
    }
    Ok((bytes, taken))
}

/// Sends a worker its request, and waits until it ends, runs out of time or is abandoned. The slot is held until then.
async fn supervise(
    mut child: Child,
    body: Vec<u8>,
    (route, _slot): (&Route, OwnedSemaphorePermit),
    abandoned: oneshot::Receiver<()>,
) -> Result<(), HttpError> {
    let class = route.class;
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
            Ok(status) if ran_out_of_memory(status) => Err(reached(class, Limit::Memory)),
            _ => Err(fault()),
        },
        () = sleep(class.lifetime()) => Err(reached(class, Limit::Time)),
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

fn reached(class: JobClass, limit: Limit) -> HttpError {
    (StatusCode::UNPROCESSABLE_ENTITY, class.exceeded(limit))
}

fn too_large() -> HttpError {
    let message = format!("the request is larger than the limit of {} MB", BODY_BYTES >> 20);
    (StatusCode::PAYLOAD_TOO_LARGE, message)
}

fn fault() -> HttpError {
    let message =
        "the process for this request ended before its answer; the server's terminal may have the cause";
    (StatusCode::INTERNAL_SERVER_ERROR, message.into())
}

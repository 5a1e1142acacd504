//! The process that answers one request.
//!
//! It reads the body's length and the body, and writes a byte for the status and then lines of JSON.

use std::io::{self, Read, Write, stdin, stdout};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::diagnostic::Error;
use crate::web::job_class::JobClass;
use crate::web::routes::{Request, Route, RouteError, error_line, mistake_line};
use crate::web::served::ServedFiles;

/// The environment variable that makes `sitcalc serve` a worker, and names its route.
pub const WORKER: &str = "SITCALC_WORKER";
pub const ACCEPTED: u8 = b'+';
pub const REJECTED: u8 = b'-';

pub fn work(route: &str, served: &ServedFiles) -> Result<(), Error> {
    let route =
        Route::all().find(|it| it.name == route).ok_or_else(|| Error::new(WORKER, "no such route"))?;
    let body = prepare(route.class).map_err(|cause| Error::new(WORKER, cause.to_string()))?;
    match (route.answer)(&Request { body: &body, served, send_progress: |line| send(ACCEPTED, line) }) {
        Ok(line) => send(ACCEPTED, &line),
        Err(RouteError::Mistake(error)) => send(ACCEPTED, &mistake_line(&error)),
        Err(RouteError::Malformed(message)) => send(REJECTED, &error_line(&message)),
    }
    Ok(())
}

/// Limits the process, ties its life to the server's, and gives the body.
fn prepare(class: JobClass) -> io::Result<Vec<u8>> {
    limit_resources(class);
    let mut length = [0; 8];
    let mut body = Vec::new();
    stdin().read_exact(&mut length)?;
    stdin().take(u64::from_be_bytes(length)).read_to_end(&mut body)?;
    std::thread::Builder::new().spawn(|| {
        _ = stdin().read(&mut [0]);
        std::process::exit(0)
    })?;
    Ok(body)
}

/// Limits the memory, and turns core dumps off. Either step fails only if the process has a lower limit already.
#[cfg(unix)]
fn limit_resources(class: JobClass) {
    use rustix::process::{Resource, Rlimit, setrlimit};
    for (resource, limit) in [(Resource::Data, (class.quota().megabytes as u64) << 20), (Resource::Core, 0)] {
        _ = setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) });
    }
}

/// Other systems have no such limits for a process to set itself.
#[cfg(not(unix))]
fn limit_resources(_: JobClass) {}

/// Writes a line of the answer. The status byte goes before the first line only.
fn send(status: u8, line: &str) {
    static HAS_BEGUN: AtomicBool = AtomicBool::new(false);
    let mut output = stdout().lock();
    let status = if HAS_BEGUN.swap(true, Relaxed) { &[][..] } else { &[status] };
    _ = output.write_all(&[status, line.as_bytes()].concat()).and_then(|()| output.flush());
}

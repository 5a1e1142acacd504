//! The process that answers one request.
//!
//! It reads the body's length and the body, and writes a byte for the status and then lines of JSON.

use std::io::{self, Read, Write, stdin, stdout};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::lane::Lane;
use super::routes::{Failure, Request, Route, failure, mistake};
use super::served::Served;
use crate::diagnostic::Error;

/// The environment variable that makes `sitcalc serve` a worker, and names its route.
pub const WORKER: &str = "SITCALC_WORKER";
pub const ACCEPTED: u8 = b'+';
pub const REJECTED: u8 = b'-';

pub fn work(route: &str, served: &Served) -> Result<(), Error> {
    let route =
        Route::all().find(|it| it.name == route).ok_or_else(|| Error::new(WORKER, "no such route"))?;
    let body = prepare(route.lane).map_err(|cause| Error::new(WORKER, cause.to_string()))?;
    match (route.answer)(&Request { body: &body, served, tell: |line| say(ACCEPTED, line) }) {
        Ok(line) => say(ACCEPTED, &line),
        Err(Failure::Mistake(error)) => say(ACCEPTED, &mistake(&error)),
        Err(Failure::Malformed(message)) => say(REJECTED, &failure(&message)),
    }
    Ok(())
}

/// Limits the process, ties its life to the server's, and gives the body.
fn prepare(lane: Lane) -> io::Result<Vec<u8>> {
    #[cfg(unix)]
    restrain(lane);
    let (mut length, mut body) = ([0; 8], Vec::new());
    stdin().read_exact(&mut length)?;
    stdin().take(u64::from_be_bytes(length)).read_to_end(&mut body)?;
    std::thread::Builder::new().spawn(|| {
        _ = stdin().read(&mut [0]);
        std::process::exit(0)
    })?;
    Ok(body)
}

/// A step fails only where the process is restrained more already.
#[cfg(unix)]
fn restrain(lane: Lane) {
    use rustix::process::{Resource, Rlimit, setrlimit};
    for (resource, limit) in
        [(Resource::Data, (lane.allowance().megabytes as u64) << 20), (Resource::Core, 0)]
    {
        _ = setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) });
    }
}

/// The status goes before the first line alone.
fn say(status: u8, line: &str) {
    static HAS_BEGUN: AtomicBool = AtomicBool::new(false);
    let mut output = stdout().lock();
    let status = if HAS_BEGUN.swap(true, Relaxed) { &[][..] } else { &[status] };
    _ = output.write_all(&[status, line.as_bytes()].concat()).and_then(|()| output.flush());
}

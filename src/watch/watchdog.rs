//! Notices a job that is past a limit but never calls `tick`. Only the end of the process can stop such a job.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::memory::{resident_bytes, time_to_fill};
use super::{Job, Limit, MONITOR, Monitor};

static IS_ON: AtomicBool = AtomicBool::new(false);
static CURRENT_JOB: Mutex<Option<Job>> = Mutex::new(None);

const SHORTEST_SLEEP: Duration = Duration::from_micros(500);
const LONGEST_SLEEP: Duration = Duration::from_millis(10);
/// How long a job may stay past its limit. It is counted in sleeps, so a suspended process can still stop by itself.
const LONGEST_OVERRUN: Duration = Duration::from_millis(200);

/// A thread that calls `give_up` when a job overruns a limit, for as long as this value lives. Giving up ends the
/// process, so it is only for a run with a single job.
pub struct Watchdog(());

impl Watchdog {
    pub fn new(give_up: impl FnOnce(Limit) + Send + 'static) -> Self {
        IS_ON.store(true, Relaxed);
        // Without the thread, every job that ticks is still held to its limits.
        _ = std::thread::Builder::new().spawn(|| MONITOR.get().and_then(await_overrun).map(give_up));
        Self(())
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        IS_ON.store(false, Relaxed);
    }
}

pub(super) fn set_current_job(job: Option<Job>) {
    if IS_ON.load(Relaxed) {
        *CURRENT_JOB.lock().unwrap_or_else(PoisonError::into_inner) = job;
    }
}

fn await_overrun(monitor: &Monitor) -> Option<Limit> {
    let most_bytes = monitor.most_bytes.saturating_add(monitor.most_bytes / 32);
    let mut overdue = Duration::ZERO;
    loop {
        let spare = most_bytes.saturating_sub(resident_bytes());
        let job = *CURRENT_JOB.lock().unwrap_or_else(PoisonError::into_inner);
        if !IS_ON.load(Relaxed) {
            return None;
        }
        if job.is_some() && spare == 0 {
            return Some(Limit::Memory);
        }
        let sleep = time_to_fill(spare).clamp(SHORTEST_SLEEP, LONGEST_SLEEP);
        match job.and_then(|job| monitor.overrun(&job)) {
            Some(limit) if overdue >= LONGEST_OVERRUN => return Some(limit),
            Some(_) => overdue += sleep,
            None => overdue = Duration::ZERO,
        }
        std::thread::sleep(sleep);
    }
}

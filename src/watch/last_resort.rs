//! Gives up on a job that is past a limit and does not tick. Only the end of the process can stop such a job.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::memory::{resident_bytes, time_to_fill};
use super::{Job, Limit, WATCH, Watch};

static IS_ON: AtomicBool = AtomicBool::new(false);
static FOLLOWED: Mutex<Option<Job>> = Mutex::new(None);

const SHORTEST_SLEEP: Duration = Duration::from_micros(500);
const LONGEST_SLEEP: Duration = Duration::from_millis(10);
/// It is counted in sleeps, so that a process which was suspended still gets to stop by itself.
const PATIENCE: Duration = Duration::from_millis(200);

/// Watches the jobs of the process from another thread, until it is dropped. It is for a run with no other job to lose.
pub struct LastResort(());

impl LastResort {
    pub fn new(give_up: impl FnOnce(Limit) + Send + 'static) -> Self {
        IS_ON.store(true, Relaxed);
        // Without the thread, every job that ticks is still held to its limits.
        _ = std::thread::Builder::new().spawn(|| WATCH.get().and_then(await_overrun).map(give_up));
        Self(())
    }
}

impl Drop for LastResort {
    fn drop(&mut self) {
        IS_ON.store(false, Relaxed);
    }
}

pub(super) fn follow(job: Option<Job>) {
    if IS_ON.load(Relaxed) {
        *FOLLOWED.lock().unwrap_or_else(PoisonError::into_inner) = job;
    }
}

fn await_overrun(watch: &Watch) -> Option<Limit> {
    let most_bytes = watch.most_bytes.saturating_add(watch.most_bytes / 32);
    let mut overdue = Duration::ZERO;
    loop {
        let spare = most_bytes.saturating_sub(resident_bytes());
        let job = *FOLLOWED.lock().unwrap_or_else(PoisonError::into_inner);
        if !IS_ON.load(Relaxed) {
            return None;
        }
        if job.is_some() && spare == 0 {
            return Some(Limit::Memory);
        }
        let sleep = time_to_fill(spare).clamp(SHORTEST_SLEEP, LONGEST_SLEEP);
        match job.and_then(|job| watch.overrun(&job)) {
            Some(limit) if overdue >= PATIENCE => return Some(limit),
            Some(_) => overdue += sleep,
            None => overdue = Duration::ZERO,
        }
        std::thread::sleep(sleep);
    }
}

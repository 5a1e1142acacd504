//! Holds all work to the limits of the process, by the clock and by the memory that is really in use.
//!
//! A search asks its `Budget`, and stops in good order with what it has. Reading, grounding and replaying have nothing
//! to show when they are stopped, so they only call [`tick`] as they go. Past a limit that unwinds the stack to the
//! innermost [`within`], which costs one job and no other. None of this acts until the command line calls [`start`].

mod memory;
mod watchdog;

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

pub use self::memory::{resident_bytes, return_large_blocks_at_once};
pub use self::watchdog::Watchdog;

use crate::clock::Instant;

/// A reason for which a job is stopped from outside: its time or memory ran out, or the user cancelled it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Time,
    Memory,
    Cancelled,
}

/// The limits that the user has set.
#[derive(Clone, Copy)]
pub struct ProcessLimits {
    /// The time for each job, which is the work on one level, theory or game.
    pub time: Option<Duration>,
    /// Whether the time also runs while another program is slow to send the input.
    pub includes_waiting: bool,
    pub megabytes: usize,
}

/// The limits of the process, and what is needed to tell when one is reached.
struct Monitor {
    limits: ProcessLimits,
    began: Instant,
    most_bytes: usize,
    cancelled: Arc<AtomicBool>,
    cancelled_at: OnceLock<Instant>,
}

/// The work inside one call of [`within`].
#[derive(Clone, Copy)]
struct Job {
    deadline: Option<Instant>,
    /// How long it may go on after its deadline or Ctrl-C, to stop in good order.
    grace: Duration,
    is_outermost: bool,
}

static MONITOR: OnceLock<Monitor> = OnceLock::new();

thread_local! {
    static JOB: Cell<Option<Job>> = const { Cell::new(None) };
    /// Until then, the memory cannot have reached the limit.
    static NEXT_MEASUREMENT: Cell<Option<Instant>> = const { Cell::new(None) };
    static TICKS: Cell<u32> = const { Cell::new(0) };
}

const TICKS_BETWEEN_CHECKS: u32 = 512;
const GRACE: Duration = Duration::from_millis(15);
const GRACE_AFTER_CTRL_C: Duration = Duration::from_millis(250);
/// Small inputs are always read, however short the time limit.
const TIME_TO_START: Duration = Duration::from_millis(100);
/// This many bytes are kept free, since stopping a job brings more of the program into memory.
const ROOM_TO_STOP: usize = 1536 << 10;
/// A smaller allocation is left to the next measurement.
const LARGE_ALLOCATION: usize = 256 << 10;

impl ProcessLimits {
    /// Says in words that this limit was reached.
    pub fn reached(&self, limit: Limit) -> String {
        match limit {
            Limit::Time => {
                format!("the time limit of {} s was reached", self.time.unwrap_or_default().as_secs_f64())
            }
            Limit::Memory => format!("the memory limit of {} MB was reached", self.megabytes),
            Limit::Cancelled => "it was interrupted".into(),
        }
    }
}

/// Holds every job to these limits from now on.
pub fn start(limits: ProcessLimits) {
    return_large_blocks_at_once();
    // More of the program comes into memory as it is used.
    let least_bytes = 2 * resident_bytes() + ROOM_TO_STOP;
    let most_bytes = limits.megabytes.saturating_mul(1 << 20).max(least_bytes);
    MONITOR.get_or_init(|| Monitor {
        limits,
        began: Instant::now(),
        most_bytes,
        cancelled: Arc::default(),
        cancelled_at: OnceLock::new(),
    });
}

pub fn limits() -> Option<ProcessLimits> {
    MONITOR.get().map(|monitor| monitor.limits)
}

/// Says in words that a limit was reached, with its size if the process has one.
pub fn reached(limit: Limit) -> String {
    match (limits(), limit) {
        (Some(limits), _) => limits.reached(limit),
        (None, Limit::Memory) => "the memory limit was reached".into(),
        (None, Limit::Time) => "the time limit was reached".into(),
        (None, Limit::Cancelled) => "interrupted".into(),
    }
}

pub fn time_limit() -> Option<Duration> {
    limits()?.time
}

/// The flag that stops every job once it is set.
pub fn cancel_flag() -> Arc<AtomicBool> {
    MONITOR.get().map(|monitor| monitor.cancelled.clone()).unwrap_or_default()
}

/// Whether the user has asked for every job to stop.
pub fn is_cancelled() -> bool {
    MONITOR.get().is_some_and(|monitor| monitor.cancelled.load(Relaxed))
}

/// When a job that starts now must end.
pub fn deadline_after(time: Option<Duration>) -> Option<Instant> {
    Instant::now().checked_add(time?)
}

/// Runs a job until it ends or a limit does. What it was changing may then be left half done.
/// A job inside another is also stopped when that one would be.
pub fn within<T>(deadline: Option<Instant>, work: impl FnOnce() -> T) -> Result<T, Limit> {
    if MONITOR.get().is_none() {
        return Ok(work());
    }
    let outer = JOB.get();
    let job = Job { deadline, grace: GRACE, is_outermost: outer.is_none() };
    let ends_first = |outer: &Job| outer.end().is_some_and(|end| job.end().is_none_or(|own| end < own));
    let first_to_end = outer.filter(ends_first).unwrap_or(job);
    enter(Some(Job { is_outermost: job.is_outermost, ..first_to_end }));
    let ended = catch_unwind(AssertUnwindSafe(work));
    enter(outer);
    ended.map_err(|panic| {
        let limit = *panic.downcast().unwrap_or_else(|other| resume_unwind(other));
        if limit == Limit::Memory {
            memory::return_freed_blocks();
        }
        limit
    })
}

/// Runs a part of a job that the rest can do without. The result is None if that part runs out of memory.
pub fn if_it_fits<T>(work: impl FnOnce() -> T) -> Option<T> {
    match within(None, work) {
        Ok(done) => Some(done),
        Err(Limit::Memory) => None,
        Err(limit) => stop(limit),
    }
}

/// Runs work that must not be left half done, so no limit stops it.
pub fn unwatched<T>(work: impl FnOnce() -> T) -> T {
    let job = JOB.take();
    let done = work();
    JOB.set(job);
    done
}

/// Lets the present job go on so long after its deadline or Ctrl-C, since it has results that would be lost.
pub fn extend_grace(grace: Duration) {
    if let Some(job) = JOB.get() {
        enter(Some(Job { grace, ..job }));
    }
}

/// Marks a small step of work, of some microseconds at most.
#[inline]
pub fn tick() {
    let ticks = TICKS.get().wrapping_add(1);
    TICKS.set(ticks);
    if ticks.is_multiple_of(TICKS_BETWEEN_CHECKS) {
        check();
    }
}

/// Stops the present job if it is past a limit.
#[cold]
pub fn check() {
    let (Some(monitor), Some(job)) = (MONITOR.get(), JOB.get()) else { return };
    if let Some(limit) = monitor.overrun(&job) {
        stop(limit);
    }
    if is_out_of_memory() {
        stop(Limit::Memory);
    }
}

/// Stops the present job if so much more memory would take the process past its limit.
pub fn require_room(bytes: usize) {
    if bytes >= LARGE_ALLOCATION && JOB.get().is_some() && !has_room(bytes.saturating_add(ROOM_TO_STOP)) {
        stop(Limit::Memory);
    }
}

/// As [`require_room`], for a hash table of `T` that is about to get an item. A full table doubles all at once.
#[inline]
pub fn require_room_to_grow<T>(length: usize, capacity: usize) {
    if length == capacity {
        require_room(2 * capacity.next_power_of_two() * (size_of::<T>() + 1));
    }
}

/// Whether the process is about to pass its limit of memory. Most calls cost only a look at the clock.
pub fn is_out_of_memory() -> bool {
    let (Some(monitor), Some(_)) = (MONITOR.get(), JOB.get()) else { return false };
    let now = Instant::now();
    if NEXT_MEASUREMENT.get().is_some_and(|next| now < next) {
        return false;
    }
    let margin = ROOM_TO_STOP + monitor.most_bytes / 200;
    let spare = room().saturating_sub(margin);
    NEXT_MEASUREMENT.set(now.checked_add(memory::time_to_fill(spare)));
    spare == 0 && !has_room(margin + monitor.most_bytes / 100)
}

/// How much more memory the process may take.
pub fn room() -> usize {
    MONITOR.get().map_or(usize::MAX, |monitor| monitor.most_bytes.saturating_sub(resident_bytes()))
}

fn has_room(bytes: usize) -> bool {
    if room() < bytes {
        memory::return_freed_blocks();
        return room() >= bytes;
    }
    true
}

fn stop(limit: Limit) -> ! {
    // What is dropped on the way out must not stop the job again.
    enter(None);
    resume_unwind(Box::new(limit))
}

fn enter(job: Option<Job>) {
    let left = JOB.replace(job);
    // An inner job that is late may still leave time for the one around it.
    if job.or(left).is_some_and(|job| job.is_outermost) {
        watchdog::set_current_job(job);
    }
}

impl Monitor {
    fn overrun(&self, job: &Job) -> Option<Limit> {
        let now = Instant::now();
        if self.cancelled.load(Relaxed)
            && now.saturating_duration_since(*self.cancelled_at.get_or_init(|| now))
                > job.grace.max(GRACE_AFTER_CTRL_C)
        {
            return Some(Limit::Cancelled);
        }
        job.end().filter(|&end| now >= end.max(self.began + TIME_TO_START)).map(|_| Limit::Time)
    }
}

impl Job {
    fn end(&self) -> Option<Instant> {
        self.deadline?.checked_add(self.grace)
    }
}

//! Holds all work to the limits of the process, by the clock and by the memory that is really in use.
//!
//! A search asks its `Budget`, and stops in good order with what it has. Reading, grounding and replaying have nothing
//! to show when they are stopped, so they only call [`tick`] as they go. Past a limit that unwinds the stack to the
//! innermost [`within`], which costs one job and no other. None of this acts until the command line calls [`start`].

mod last_resort;
mod memory;

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

pub use self::last_resort::LastResort;
pub use self::memory::{resident_bytes, return_large_blocks_at_once};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Time,
    Memory,
    Cancelled,
}

/// The limits that the user has set.
#[derive(Clone, Copy)]
pub struct Settings {
    /// For each job.
    pub time: Option<Duration>,
    /// Whether it also runs while another program is slow to send the input.
    pub includes_waiting: bool,
    pub megabytes: usize,
}

struct Watch {
    settings: Settings,
    began: Instant,
    most_bytes: usize,
    cancelled: Arc<AtomicBool>,
    cancelled_at: OnceLock<Instant>,
}

#[derive(Clone, Copy)]
struct Job {
    deadline: Option<Instant>,
    /// How long it may go on after its deadline or Ctrl-C, to stop in good order.
    grace: Duration,
    is_outermost: bool,
}

static WATCH: OnceLock<Watch> = OnceLock::new();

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
/// Stopping a job brings more of the program into memory.
const ROOM_TO_STOP: usize = 1536 << 10;
/// A smaller allocation is left to the next measurement.
const LARGE_ALLOCATION: usize = 256 << 10;

impl Settings {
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

pub fn start(settings: Settings) {
    return_large_blocks_at_once();
    // More of the program comes into memory as it is used.
    let least_bytes = 2 * resident_bytes() + ROOM_TO_STOP;
    let most_bytes = settings.megabytes.saturating_mul(1 << 20).max(least_bytes);
    WATCH.get_or_init(|| Watch {
        settings,
        began: Instant::now(),
        most_bytes,
        cancelled: Arc::default(),
        cancelled_at: OnceLock::new(),
    });
}

pub fn settings() -> Option<Settings> {
    WATCH.get().map(|watch| watch.settings)
}

pub fn time_limit() -> Option<Duration> {
    settings()?.time
}

/// Setting it stops every job.
pub fn cancel_flag() -> Arc<AtomicBool> {
    WATCH.get().map(|watch| watch.cancelled.clone()).unwrap_or_default()
}

/// When a job that starts now must end.
pub fn deadline_after(time: Option<Duration>) -> Option<Instant> {
    Instant::now().checked_add(time?)
}

/// Runs a job until it ends or a limit does. What it was changing may then be left half done.
/// A job inside another is also stopped when that one would be.
pub fn within<T>(deadline: Option<Instant>, work: impl FnOnce() -> T) -> Result<T, Limit> {
    if WATCH.get().is_none() {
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

/// For a part of a job that the rest can do without: None if it runs out of memory.
pub fn if_it_fits<T>(work: impl FnOnce() -> T) -> Option<T> {
    match within(None, work) {
        Ok(done) => Some(done),
        Err(Limit::Memory) => None,
        Err(limit) => stop(limit),
    }
}

/// For work that must not be left half done.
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
    let (Some(watch), Some(job)) = (WATCH.get(), JOB.get()) else { return };
    if let Some(limit) = watch.overrun(&job) {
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

/// For a hash table of `T` that is about to get an item. A full one moves into one of twice the size, all at once.
#[inline]
pub fn require_room_to_grow<T>(length: usize, capacity: usize) {
    if length == capacity {
        require_room(2 * capacity.next_power_of_two() * (size_of::<T>() + 1));
    }
}

/// Whether the process is about to pass its limit of memory. Most calls cost only a look at the clock.
pub fn is_out_of_memory() -> bool {
    let (Some(watch), Some(_)) = (WATCH.get(), JOB.get()) else { return false };
    let now = Instant::now();
    if NEXT_MEASUREMENT.get().is_some_and(|next| now < next) {
        return false;
    }
    let margin = ROOM_TO_STOP + watch.most_bytes / 200;
    let spare = room().saturating_sub(margin);
    NEXT_MEASUREMENT.set(now.checked_add(memory::time_to_fill(spare)));
    spare == 0 && !has_room(margin + watch.most_bytes / 100)
}

/// How much more memory the process may take.
pub fn room() -> usize {
    WATCH.get().map_or(usize::MAX, |watch| watch.most_bytes.saturating_sub(resident_bytes()))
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
        last_resort::follow(job);
    }
}

impl Watch {
    fn overrun(&self, job: &Job) -> Option<Limit> {
        let now = Instant::now();
        if self.cancelled.load(Relaxed)
            && now.duration_since(*self.cancelled_at.get_or_init(|| now)) > job.grace.max(GRACE_AFTER_CTRL_C)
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

//! Limits of time and memory, and the count of work that makes searches repeatable.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use crate::clock::Instant;
use crate::watch;
pub use crate::watch::Limit;

/// For a part of a job that the rest can do without: None if it has run out of memory.
pub fn if_it_fits<T>(result: Result<T, Limit>) -> Result<Option<T>, Limit> {
    result.map(Some).or_else(|limit| if limit == Limit::Memory { Ok(None) } else { Err(limit) })
}

/// The memory limit, the idle threads and the flag for cancelling, which all searches of a process share.
#[derive(Default)]
pub struct Pool {
    limit: usize,
    used: AtomicUsize,
    expanded: AtomicU64,
    /// Threads that have nothing to do, and may help with a job.
    pub(super) idle: AtomicUsize,
    /// Setting it stops every search.
    pub cancelled: Arc<AtomicBool>,
    /// Is told, many times a second, how many states have been expanded in all.
    pub on_progress: Option<Box<dyn Fn(u64) + Sync>>,
}

impl Pool {
    pub fn new(bytes: usize) -> Self {
        Self { limit: bytes, ..Self::default() }
    }

    /// As [`Self::new`], but with no more than the process has room for.
    pub fn at_most(bytes: usize) -> Self {
        Self::new(bytes.min(watch::room() / 5 * 4))
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    fn take(&self, bytes: usize) -> Result<(), Limit> {
        let within_limit = |used: usize| used.checked_add(bytes).filter(|&total| total <= self.limit);
        self.used.fetch_update(Relaxed, Relaxed, within_limit).map(drop).map_err(|_| Limit::Memory)
    }

    pub fn add_idle_threads(&self, count: usize) {
        self.idle.fetch_add(count, Relaxed);
    }
}

/// How many states and how much memory a job has used.
#[derive(Clone, Copy, Debug, Default)]
pub struct Statistics {
    pub expanded: u64,
    /// The most states in memory at once.
    pub stored: usize,
    /// The most memory leased at once.
    pub bytes: usize,
    /// If memory was refused, the least that the job would have held had it been granted.
    pub wanted: Option<usize>,
}

/// The deadline, the memory and the count of work of one job on one thread.
pub struct Budget<'a> {
    pub(super) pool: &'a Pool,
    pub(super) deadline: Option<Instant>,
    /// A flag for each race that the thread is in, the innermost last. It is set when that race is over.
    pub(super) races: RefCell<Vec<Arc<AtomicBool>>>,
    work: Cell<u64>,
    next_check: Cell<u64>,
    held: Cell<usize>,
    stored: Cell<usize>,
    statistics: Cell<Statistics>,
    reported: Cell<u64>,
}

/// A unit of work takes a few nanoseconds, so the clock is read some thousand times a second.
const WORK_BETWEEN_CHECKS: u64 = 100_000;
const WORK_PER_CACHE_BYTE: u64 = 32;
const LARGEST_CACHE: usize = 32 << 20;

impl<'a> Budget<'a> {
    pub fn new(pool: &'a Pool, deadline: Option<Instant>) -> Self {
        Self {
            pool,
            deadline,
            races: RefCell::default(),
            work: Cell::new(0),
            next_check: Cell::new(0),
            held: Cell::new(0),
            stored: Cell::new(0),
            statistics: Cell::default(),
            reported: Cell::new(0),
        }
    }

    #[inline]
    pub fn spend(&self, work: usize) -> Result<(), Limit> {
        self.work.set(self.work.get() + work as u64);
        if self.work.get() < self.next_check.get() { Ok(()) } else { self.check() }
    }

    pub fn work(&self) -> u64 {
        self.work.get()
    }

    /// A test for work that is done elsewhere: whether time is up or the job is cancelled.
    pub fn alarm(&self) -> impl Fn() -> Option<Limit> + use<> {
        let cancelled = self.pool.cancelled.clone();
        let deadline = self.deadline;
        move || alarm(&cancelled, deadline)
    }

    /// An allowance of its own, with one part in so many of the time that is left.
    pub fn part(&self, parts: u32) -> Self {
        Self::new(self.pool, self.time_left().map(|left| Instant::now() + left / parts))
    }

    /// Runs work that may not ask this budget, and still holds it to the limits.
    pub fn run<T, E: From<Limit>>(&self, work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        watch::within(self.deadline, work)?
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    pub fn pool(&self) -> &'a Pool {
        self.pool
    }

    pub fn lease(&self) -> Lease<'_> {
        Lease { budget: self, bytes: 0, states: 0 }
    }

    pub fn shared_lease(&self) -> SharedLease<'a> {
        SharedLease { pool: self.pool, bytes: AtomicUsize::new(0) }
    }

    /// How large one cache may be by now. Caches grow with the work, and stay a small part of the limit.
    pub fn room_for_a_cache(&self) -> usize {
        let earned = usize::try_from(self.work() / WORK_PER_CACHE_BYTE).unwrap_or(usize::MAX);
        (128 << 10) + earned.min(LARGEST_CACHE).min(self.pool.limit / 32)
    }

    /// How much memory is not leased yet.
    pub fn room(&self) -> usize {
        self.pool.limit.saturating_sub(self.pool.used.load(Relaxed))
    }

    pub fn memory_limit(&self) -> usize {
        self.pool.limit
    }

    pub fn statistics(&self) -> Statistics {
        self.statistics.get()
    }

    pub fn count_expansion(&self) -> Result<(), Limit> {
        self.note(|statistics| statistics.expanded += 1);
        self.spend(1)
    }

    /// Records that the job was denied memory, with which it would have held this much.
    fn note_refusal(&self, wanted: usize) {
        self.note(|statistics| statistics.wanted = Some(wanted.min(statistics.wanted.unwrap_or(wanted))));
    }

    #[inline]
    fn note(&self, change: impl FnOnce(&mut Statistics)) {
        let mut statistics = self.statistics.get();
        change(&mut statistics);
        self.statistics.set(statistics);
    }

    /// Counts what a helper has done, and has reported to the pool itself.
    pub(super) fn add_help(&self, help: Statistics) {
        self.reported.set(self.reported.get() + help.expanded);
        self.note(|statistics| {
            statistics.expanded += help.expanded;
            statistics.stored += help.stored;
            statistics.bytes += help.bytes;
        });
    }

    #[cold]
    fn check(&self) -> Result<(), Limit> {
        let expanded = self.statistics().expanded;
        let in_all = self.pool.expanded.fetch_add(expanded - self.reported.replace(expanded), Relaxed);
        self.pool.on_progress.iter().for_each(|report| report(in_all));
        alarm(&self.pool.cancelled, self.deadline).map_or(Ok(()), Err)?;
        if self.races.borrow().iter().any(|is_over| is_over.load(Relaxed)) {
            return Err(Limit::Cancelled);
        }
        if watch::is_out_of_memory() {
            self.note_refusal(self.held.get());
            return Err(Limit::Memory);
        }
        self.next_check.set(self.work() + WORK_BETWEEN_CHECKS);
        Ok(())
    }
}

fn alarm(cancelled: &AtomicBool, deadline: Option<Instant>) -> Option<Limit> {
    if cancelled.load(Relaxed) {
        return Some(Limit::Cancelled);
    }
    deadline.filter(|&deadline| Instant::now() >= deadline).map(|_| Limit::Time)
}

/// Memory taken from the pool before it is allocated. Dropping the lease gives it back.
pub struct Lease<'a> {
    budget: &'a Budget<'a>,
    bytes: usize,
    states: usize,
}

impl Lease<'_> {
    pub fn grow(&mut self, bytes: usize) -> Result<(), Limit> {
        let Budget { pool, held, .. } = self.budget;
        if pool.take(bytes).is_err() {
            self.budget.note_refusal(held.get().saturating_add(bytes));
            return Err(Limit::Memory);
        }
        self.bytes += bytes;
        held.set(held.get() + bytes);
        self.budget.note(|statistics| statistics.bytes = statistics.bytes.max(held.get()));
        Ok(())
    }

    pub fn shrink(&mut self, bytes: usize) {
        self.bytes -= bytes;
        self.budget.held.set(self.budget.held.get() - bytes);
        self.budget.pool.used.fetch_sub(bytes, Relaxed);
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Makes room for `more` items. Growth is gentle, so that little of the limit is spent on spare room.
    #[inline]
    pub fn reserve<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<(), Limit> {
        if items.capacity() - items.len() >= more { Ok(()) } else { self.enlarge(items, more) }
    }

    #[cold]
    fn enlarge<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<(), Limit> {
        let added = more.max(items.capacity() / 4).max(16);
        self.grow(added * size_of::<T>())?;
        items.try_reserve_exact(items.capacity() - items.len() + added).map_err(|_| Limit::Memory)
    }

    pub(super) fn spend(&self, work: usize) -> Result<(), Limit> {
        self.budget.spend(work)
    }

    pub fn count_state(&mut self) {
        let stored = &self.budget.stored;
        self.states += 1;
        stored.set(stored.get() + 1);
        self.budget.note(|statistics| statistics.stored = statistics.stored.max(stored.get()));
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.shrink(self.bytes);
        self.budget.stored.set(self.budget.stored.get() - self.states);
    }
}

/// A lease for a table that several threads add to.
pub struct SharedLease<'a> {
    pool: &'a Pool,
    bytes: AtomicUsize,
}

impl SharedLease<'_> {
    pub fn grow(&self, bytes: usize) -> Result<(), Limit> {
        self.pool.take(bytes).map(|()| _ = self.bytes.fetch_add(bytes, Relaxed))
    }
}

impl Drop for SharedLease<'_> {
    fn drop(&mut self) {
        self.pool.used.fetch_sub(*self.bytes.get_mut(), Relaxed);
    }
}

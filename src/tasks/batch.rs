//! Many jobs on many threads, with the results in order. A thread that has no job left helps with another's.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, RwLock};

use super::puzzle::Puzzle;
use super::solution::{Outcome, Solution};
use super::solve::{SolveOptions, attempt};
use crate::search::Pool;

/// `digest` runs on the solving thread and may shrink a solution to what is needed of it. `emit` gets each
/// digest as soon as all before it are out. Once the pool is cancelled, it gets those that are finished.
pub fn solve_each<T: Send>(
    puzzles: &[&Puzzle],
    options: &SolveOptions,
    (threads, pool): (usize, &Pool),
    digest: impl Fn(usize, Solution) -> T + Sync,
    emit: impl FnMut(T) + Send,
) {
    let attempt = |index: usize| {
        let time_limit = puzzles[index].time_left(options.time_limit);
        attempt(puzzles[index], &SolveOptions { time_limit, ..options.clone() }, pool)
    };
    each_in_order(
        puzzles.len(),
        (threads, pool),
        attempt,
        |solution| was_crowded_out(solution, pool),
        digest,
        emit,
    );
}

/// As [`solve_each`], for any jobs. `attempt` gives None once the pool is cancelled. A job that `lacked_memory` is
/// done again while no other runs.
pub(super) fn each_in_order<R, T: Send>(
    jobs: usize,
    (threads, pool): (usize, &Pool),
    attempt: impl Fn(usize) -> Option<R> + Sync,
    lacked_memory: impl Fn(&R) -> bool + Sync,
    digest: impl Fn(usize, R) -> T + Sync,
    emit: impl FnMut(T) + Send,
) {
    pool.add_idle_threads(threads.saturating_sub(jobs));
    let threads = threads.min(jobs);
    let next = AtomicUsize::new(0);
    let reorderer = Mutex::new(Reorderer { waiting: BTreeMap::new(), due: 0, emit });
    // Every search shares this lock, except one that has to have the memory to itself.
    let memory_lock = RwLock::new(());
    let work = || {
        loop {
            let index = next.fetch_add(1, Relaxed);
            if index >= jobs || pool.cancelled.load(Relaxed) {
                return pool.add_idle_threads(1);
            }
            let shared = memory_lock.read();
            let mut result = attempt(index);
            drop(shared);
            if threads > 1 && result.as_ref().is_some_and(&lacked_memory) {
                let _alone = memory_lock.write();
                result = attempt(index);
            }
            let Some(result) = result else { return };
            let digest = digest(index, result);
            reorderer.lock().unwrap_or_else(PoisonError::into_inner).post(index, digest);
        }
    };
    std::thread::scope(|scope| {
        // Fewer threads than were asked for still get the work done.
        (1..threads).for_each(|_| _ = std::thread::Builder::new().spawn_scoped(scope, work));
        work();
    });
    let Reorderer { waiting, emit, .. } = reorderer.into_inner().unwrap_or_else(PoisonError::into_inner);
    waiting.into_values().for_each(emit);
}

/// Whether a search ran out of memory that it might have had without the other threads.
fn was_crowded_out(solution: &Solution, pool: &Pool) -> bool {
    matches!(solution.outcome, Outcome::OutOfMemory)
        && solution.search.wanted.is_none_or(|wanted| wanted <= pool.limit())
}

/// Holds back each result until all that come before it have been emitted.
struct Reorderer<T, F> {
    waiting: BTreeMap<usize, T>,
    due: usize,
    emit: F,
}

impl<T, F: FnMut(T)> Reorderer<T, F> {
    fn post(&mut self, index: usize, digest: T) {
        self.waiting.insert(index, digest);
        while let Some(digest) = self.waiting.remove(&self.due) {
            (self.emit)(digest);
            self.due += 1;
        }
    }
}

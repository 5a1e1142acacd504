//! Lets idle threads join in a job. The first to succeed stops the others.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{Builder, Scope, ScopedJoinHandle};

use super::budget::{Budget, Limit, Statistics};

/// A thread helps only if the limit has this much memory for it.
const BYTES_PER_THREAD: usize = 128 << 20;
const MOST_HELPERS: usize = 15;

/// The helper threads that work on one job beside its own thread, until one of them succeeds.
pub struct Race<'scope, 'a, T> {
    scope: &'scope Scope<'scope, 'a>,
    budget: &'a Budget<'a>,
    is_over: Arc<AtomicBool>,
    helpers: Vec<ScopedJoinHandle<'scope, (Option<T>, Statistics)>>,
}

/// Ends the race when it is dropped, so that a panic does not wait for the helpers.
struct CancelOnDrop<'a>(&'a AtomicBool);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

/// Runs `lead` on this thread, and waits for the helpers that it spawns. A helper that succeeds cancels it.
pub fn race<'a, T: Send + 'a>(
    budget: &'a Budget<'a>,
    lead: impl for<'scope> FnOnce(&mut Race<'scope, 'a, T>) -> Result<Option<T>, Limit>,
) -> Result<Option<T>, Limit> {
    std::thread::scope(|scope| {
        let is_over = Arc::new(AtomicBool::new(false));
        budget.races.borrow_mut().push(is_over.clone());
        let mut race = Race { scope, budget, is_over: is_over.clone(), helpers: Vec::new() };
        let cancel_helpers = CancelOnDrop(&is_over);
        let mut result = lead(&mut race);
        drop(cancel_helpers);
        for helper in race.helpers {
            let (found, statistics) = helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            budget.add_help(statistics);
            if found.is_some() && !matches!(result, Ok(Some(_))) {
                result = Ok(found);
            }
        }
        budget.races.borrow_mut().pop();
        result
    })
}

impl<'a, T: Send + 'a> Race<'_, 'a, T> {
    pub fn helpers(&self) -> usize {
        self.helpers.len()
    }

    /// Reserves idle threads, and returns how many. Each must then be spawned.
    pub fn reserve_threads(&self) -> usize {
        let pool = self.budget.pool;
        let wanted = MOST_HELPERS
            .min((pool.limit() / BYTES_PER_THREAD).saturating_sub(1))
            .saturating_sub(self.helpers());
        let idle = pool.idle.fetch_update(Relaxed, Relaxed, |idle| Some(idle.saturating_sub(wanted)));
        idle.unwrap_or(0).min(wanted)
    }

    /// A helper that gives up, reaches a limit or cannot be started leaves the job to the others.
    pub fn spawn(&mut self, help: impl FnOnce(&Budget) -> Result<Option<T>, Limit> + Send + 'a) {
        let pool = self.budget.pool;
        let deadline = self.budget.deadline;
        let (races, is_over) = (self.budget.races.clone(), self.is_over.clone());
        let helper = Builder::new().spawn_scoped(self.scope, move || {
            let mut budget = Budget::new(pool, deadline);
            budget.races = races;
            let found = help(&budget).ok().flatten();
            is_over.fetch_or(found.is_some(), Relaxed);
            pool.add_idle_threads(1);
            (found, budget.statistics())
        });
        self.helpers.extend(helper.inspect_err(|_| pool.add_idle_threads(1)));
    }
}

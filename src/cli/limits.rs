//! The flags for time and memory.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Arg;

use super::console::Console;
use super::{Exit, signals};
use crate::diagnostic::Error;
use crate::search::{Limit, Pool};
use crate::stop::{Stop, within_limits};
use crate::tasks::Puzzle;
use crate::watch::{self, ProcessLimits, Watchdog};

/// The flags `--time-limit` and `--memory-limit`.
#[derive(clap::Args)]
pub struct LimitFlags {
    /// For each level, theory or game, from when it is read; 0 for no limit [default: 60]
    #[arg(short, long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
    /// For the whole process
    #[arg(short, long, value_name = "MB", default_value = "4096")]
    memory_limit: NonZeroUsize,
}

/// The time limit of the commands that search, since a search may never end.
const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// The memory that the program itself and its stacks take.
const BASE_BYTES: usize = 10 << 20;
/// One part in this many is kept for small tables that no lease counts, and for the gaps between allocations.
const UNLEASED_PART: usize = 10;

/// Rewords the help of `--time-limit`, for a command that calls [`LimitFlags::start_without_default`].
pub fn none_by_default(flag: Arg) -> Arg {
    flag.help("Give up after so long [default: no limit]")
}

impl LimitFlags {
    /// Holds the process to the limits from now on.
    pub fn start(&self) {
        self.start_with(self.time());
    }

    /// As [`Self::start`], for work that ends by itself, and so has no time limit unless one is given.
    pub fn start_without_default(&self) {
        self.start_with(self.time_limit.and(self.time()));
    }

    /// As [`Self::start`], with another time limit where none is given.
    pub fn start_with_default(&self, time: Duration) {
        self.start_with(if self.time_limit.is_some() { self.time() } else { Some(time) });
    }

    pub fn megabytes(&self) -> usize {
        self.memory_limit.get()
    }

    pub fn time(&self) -> Option<Duration> {
        Some(self.time_limit.unwrap_or(DEFAULT_TIME)).filter(|limit| !limit.is_zero())
    }

    /// The memory that is left for searches, beside the input.
    pub fn pool(&self, input_bytes: usize) -> Pool {
        let limit = self.memory_limit.get().saturating_mul(1 << 20);
        let mut pool = Pool::new((limit - limit / UNLEASED_PART).saturating_sub(BASE_BYTES + input_bytes));
        pool.cancelled = watch::cancel_flag();
        pool
    }

    fn start_with(&self, time: Option<Duration>) {
        let includes_waiting = self.time_limit.is_some();
        watch::start(ProcessLimits { time, includes_waiting, megabytes: self.megabytes() });
    }
}

/// When a job that starts now must end.
pub fn deadline() -> Option<Instant> {
    watch::deadline_after(watch::time_limit())
}

/// When the work on a puzzle must end, if it starts now. Reading it has had a part of the time.
pub fn deadline_for(puzzle: &Puzzle) -> Option<Instant> {
    watch::deadline_after(puzzle.time_left(watch::time_limit()))
}

/// Runs work on a puzzle within what is left of its limits.
pub fn work_on<T>(puzzle: &Puzzle, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    within_limits(puzzle.file(), deadline_for(puzzle), work)
}

/// Whether the time runs while the input is awaited.
pub fn includes_waiting() -> bool {
    watch::limits().is_some_and(|limits| limits.includes_waiting)
}

/// Runs all the work of a command that has one job.
pub fn run_alone<T>(file: &Path, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    let _watchdog = watchdog(file);
    within_limits(&file.to_string_lossy(), deadline(), work)
}

/// Ends the program if the job on this file does not stop at a limit.
pub fn watchdog(file: &Path) -> Watchdog {
    let name = file.to_string_lossy().into_owned();
    Watchdog::new(move |limit| {
        Console::new().reject(&Error::of_limit(&name, limit));
        signals::die_if_caught();
        std::process::exit(Exit::Limit.code().into())
    })
}

/// As [`watchdog`], if there is only one file. With more, ending the program would lose the work on the others.
pub fn watchdog_if_single(files: &[PathBuf]) -> Option<Watchdog> {
    (files.len() == 1).then(|| watchdog(&files[0]))
}

/// Ends a command whose search has stopped early. If a limit was the cause, `loss` says what is therefore missing.
pub fn report_stop(stop: Stop, puzzle: &Puzzle, loss: &str, console: &Console) -> Result<Exit, Error> {
    match stop {
        Stop::Limit(Limit::Cancelled) => Ok(Exit::Interrupted),
        Stop::Limit(limit) => {
            console.remark(&format!("{loss}: {}", watch::reached(limit)));
            Ok(Exit::Limit)
        }
        stop => Err(puzzle.error(stop)),
    }
}

/// Parses a flag's value as a number of seconds.
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| seconds.is_finite() && *seconds >= 0.0);
    let seconds = seconds.ok_or("expected a number of seconds, such as 10 or 0.5")?;
    let least = Duration::from_nanos(u64::from(seconds > 0.0));
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX).max(least))
}

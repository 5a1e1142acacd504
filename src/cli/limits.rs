//! The flags for time and memory.

use std::num::NonZeroUsize;
use std::path::Path;
use std::time::{Duration, Instant};

use clap::Arg;

use super::console::Console;
use super::{Exit, signals};
use crate::diagnostic::Error;
use crate::search::{Limit, Pool};
use crate::stop::within_limits;
use crate::tasks::Puzzle;
use crate::watch::{self, LastResort, Settings};

#[derive(clap::Args)]
pub struct Limits {
    /// For each level, theory or game, from when it is read; 0 for no limit [default: 60]
    #[arg(short, long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
    /// For the whole process
    #[arg(short, long, value_name = "MB", default_value = "4096")]
    memory_limit: NonZeroUsize,
}

/// For a search, which may never end.
const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// The program itself and its stacks.
const BASE_BYTES: usize = 10 << 20;
/// One part in this many is kept for small tables that no lease counts, and for the gaps between allocations.
const UNLEASED_PART: usize = 10;

/// For `--time-limit`, where a command calls [`Limits::start_without_default`].
pub fn none_by_default(flag: Arg) -> Arg {
    flag.help("Give up after so long [default: no limit]")
}

impl Limits {
    /// Holds the process to the limits from now on.
    pub fn start(&self) {
        watch::start(self.settings());
    }

    /// As [`Self::start`], for work that ends by itself, and so has no time limit unless one is given.
    pub fn start_without_default(&self) {
        watch::start(Settings { time: self.time_limit.and(self.time()), ..self.settings() });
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

    pub fn reached(&self, limit: Limit) -> String {
        self.settings().reached(limit)
    }

    fn settings(&self) -> Settings {
        Settings {
            time: self.time(),
            includes_waiting: self.time_limit.is_some(),
            megabytes: self.memory_limit.get(),
        }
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

pub fn work_on<T>(puzzle: &Puzzle, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    within_limits(puzzle.file(), deadline_for(puzzle), work)
}

/// Whether the time runs while the input is awaited.
pub fn includes_waiting() -> bool {
    watch::settings().is_some_and(|settings| settings.includes_waiting)
}

/// Runs all the work of a command that has one job.
pub fn run_alone<T>(file: &Path, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    let _last_resort = last_resort(file);
    within_limits(&file.to_string_lossy(), deadline(), work)
}

/// Ends the program if the job on this file does not stop at a limit.
pub fn last_resort(file: &Path) -> LastResort {
    let name = file.to_string_lossy().into_owned();
    LastResort::new(move |limit| {
        Console::new().reject(&Error::of_limit(&name, limit));
        if let Some(signal) = signals::caught() {
            signals::die_of(signal);
        }
        std::process::exit(Exit::Limit.code().into())
    })
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| seconds.is_finite() && *seconds >= 0.0);
    let seconds = seconds.ok_or("expected a number of seconds, such as 10 or 0.5")?;
    let least = Duration::from_nanos(u64::from(seconds > 0.0));
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX).max(least))
}

//! Tells of long work on standard error: a bar on a terminal, and otherwise a line now and then.

use std::io::{IsTerminal, Write, stderr};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use crate::search::Pool;

/// Shows how many jobs are done, and for levels how many positions have been searched. Any thread may update it.
pub struct Progress {
    jobs: usize,
    are_levels: bool,
    done: AtomicUsize,
    began: Instant,
    display: Mutex<Display>,
}

struct Display {
    /// When the next update is due, counted from the start of the work.
    due: Duration,
    is_terminal: bool,
    /// There is no bar until the work has taken a while.
    bar: Option<ProgressBar>,
}

const BAR_AFTER: Duration = Duration::from_millis(400);
const BAR_EVERY: Duration = Duration::from_millis(100);
const LINE_EVERY: Duration = Duration::from_secs(5);

impl Progress {
    /// Reports on the searches of a pool.
    pub fn attach(pool: &mut Pool, levels: usize) -> Arc<Self> {
        Self::new(pool, levels, true)
    }

    pub fn of_submissions(pool: &mut Pool, submissions: usize) -> Arc<Self> {
        Self::new(pool, submissions, false)
    }

    fn new(pool: &mut Pool, jobs: usize, are_levels: bool) -> Arc<Self> {
        let is_terminal = stderr().is_terminal();
        let due = if is_terminal { BAR_AFTER } else { LINE_EVERY };
        let display = Mutex::new(Display { due, is_terminal, bar: None });
        let progress =
            Arc::new(Self { jobs, are_levels, done: AtomicUsize::new(0), began: Instant::now(), display });
        let ticker = progress.clone();
        pool.on_progress = Some(Box::new(move |expanded| ticker.tick(expanded)));
        progress
    }

    pub fn count_job(&self) {
        self.done.fetch_add(1, Relaxed);
        if !self.are_levels {
            self.tick(0);
        }
    }

    fn tick(&self, expanded: u64) {
        let Ok(mut display) = self.display.try_lock() else { return };
        let elapsed = self.began.elapsed();
        if elapsed < display.due {
            return;
        }
        let done = self.done.load(Relaxed);
        let jobs = self.jobs;
        let work = match self.are_levels {
            true if jobs > 1 => {
                format!("{done} of {jobs} levels done, {} positions searched", HumanCount(expanded))
            }
            true => format!("{} positions searched", HumanCount(expanded)),
            false => format!("{done} of {jobs} submissions marked"),
        };
        let message = format!("{work} in {} s", elapsed.as_secs());
        if display.is_terminal {
            let bar = display.bar.get_or_insert_with(|| new_bar(jobs));
            bar.set_position(done as u64);
            bar.set_message(message);
            bar.tick();
        } else {
            _ = writeln!(stderr(), "working: {message}");
        }
        display.due = elapsed + if display.is_terminal { BAR_EVERY } else { LINE_EVERY };
    }

    /// Takes the bar off the screen while `print` runs.
    pub fn suspend(&self, print: impl FnOnce()) {
        match self.display.lock().as_deref() {
            Ok(Display { bar: Some(bar), .. }) => bar.suspend(print),
            _ => print(),
        }
    }

    pub fn finish(&self) {
        if let Ok(Some(bar)) = self.display.lock().map(|mut display| display.bar.take()) {
            bar.finish_and_clear();
        }
    }
}

fn new_bar(jobs: usize) -> ProgressBar {
    let template = if jobs > 1 { "{spinner} {bar:20} {wide_msg}" } else { "{spinner} {wide_msg}" };
    ProgressBar::new(jobs as u64)
        .with_style(ProgressStyle::with_template(template).expect("the template is well formed"))
}

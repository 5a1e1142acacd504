//! Tells of long work on standard error: a bar on a terminal, and otherwise a line now and then.

use std::io::{IsTerminal, Write, stderr};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use crate::search::Pool;

/// Shows how many levels are done and how many positions have been searched. Any thread may update it.
pub struct Progress {
    levels: usize,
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
        let is_terminal = stderr().is_terminal();
        let due = if is_terminal { BAR_AFTER } else { LINE_EVERY };
        let display = Mutex::new(Display { due, is_terminal, bar: None });
        let progress = Arc::new(Self { levels, done: AtomicUsize::new(0), began: Instant::now(), display });
        let ticker = progress.clone();
        pool.on_progress = Some(Box::new(move |expanded| ticker.tick(expanded)));
        progress
    }

    pub fn count_level(&self) {
        self.done.fetch_add(1, Relaxed);
    }

    fn tick(&self, expanded: u64) {
        let Ok(mut display) = self.display.try_lock() else { return };
        let elapsed = self.began.elapsed();
        if elapsed < display.due {
            return;
        }
        let done = self.done.load(Relaxed);
        let levels = self.levels;
        let of_levels = if levels > 1 { format!("{done} of {levels} levels done, ") } else { String::new() };
        let message =
            format!("{of_levels}{} positions searched in {} s", HumanCount(expanded), elapsed.as_secs());
        if display.is_terminal {
            let bar = display.bar.get_or_insert_with(|| new_bar(levels));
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

fn new_bar(levels: usize) -> ProgressBar {
    let template = if levels > 1 { "{spinner} {bar:20} {wide_msg}" } else { "{spinner} {wide_msg}" };
    ProgressBar::new(levels as u64)
        .with_style(ProgressStyle::with_template(template).expect("the template is well formed"))
}

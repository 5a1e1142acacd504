//! Tells of long work on standard error: a bar on a terminal, and otherwise a line now and then.

use std::io::{IsTerminal, Write, stderr};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use crate::search::Pool;

pub struct Progress {
    levels: usize,
    done: AtomicUsize,
    began: Instant,
    shown: Mutex<Shown>,
}

struct Shown {
    /// Counted from the beginning.
    due: Duration,
    is_terminal: bool,
    /// Made only once work has proved long.
    bar: Option<ProgressBar>,
}

const BAR_AFTER: Duration = Duration::from_millis(400);
const BAR_EVERY: Duration = Duration::from_millis(100);
const LINE_EVERY: Duration = Duration::from_secs(5);

impl Progress {
    /// Reports on the searches of a pool.
    pub fn watch(pool: &mut Pool, levels: usize) -> Arc<Self> {
        let progress = Arc::new(Self::new(levels));
        let ticker = progress.clone();
        pool.on_progress = Some(Box::new(move |expanded| ticker.tick(expanded)));
        progress
    }

    fn new(levels: usize) -> Self {
        let is_terminal = stderr().is_terminal();
        let shown = Shown { due: if is_terminal { BAR_AFTER } else { LINE_EVERY }, is_terminal, bar: None };
        Self { levels, done: AtomicUsize::new(0), began: Instant::now(), shown: Mutex::new(shown) }
    }

    pub fn count_level(&self) {
        self.done.fetch_add(1, Relaxed);
    }

    fn tick(&self, expanded: u64) {
        let (Ok(mut shown), elapsed) = (self.shown.try_lock(), self.began.elapsed()) else { return };
        if elapsed < shown.due {
            return;
        }
        let (done, levels) = (self.done.load(Relaxed), self.levels);
        let of_levels = if levels > 1 { format!("{done} of {levels} levels done, ") } else { String::new() };
        let message =
            format!("{of_levels}{} positions searched in {} s", HumanCount(expanded), elapsed.as_secs());
        if shown.is_terminal {
            let bar = shown.bar.get_or_insert_with(|| new_bar(levels));
            bar.set_position(done as u64);
            bar.set_message(message);
            bar.tick();
        } else {
            _ = writeln!(stderr(), "working: {message}");
        }
        shown.due = elapsed + if shown.is_terminal { BAR_EVERY } else { LINE_EVERY };
    }

    /// Takes the bar off the screen while `print` runs.
    pub fn aside(&self, print: impl FnOnce()) {
        match self.shown.lock().as_deref() {
            Ok(Shown { bar: Some(bar), .. }) => bar.suspend(print),
            _ => print(),
        }
    }

    pub fn finish(&self) {
        if let Ok(Some(bar)) = self.shown.lock().map(|mut shown| shown.bar.take()) {
            bar.finish_and_clear();
        }
    }
}

fn new_bar(levels: usize) -> ProgressBar {
    let template = if levels > 1 { "{spinner} {bar:20} {wide_msg}" } else { "{spinner} {wide_msg}" };
    ProgressBar::new(levels as u64)
        .with_style(ProgressStyle::with_template(template).expect("the template is well formed"))
}

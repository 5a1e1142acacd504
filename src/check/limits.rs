//! What a limit left unchecked.

use std::sync::atomic::Ordering::Relaxed;

use super::finding::Finding;
use crate::diagnostic::{Code, Error, Severity};
use crate::planner::Cutoff;
use crate::search::Limit;
use crate::text::counted;
use crate::watch;

/// For an exploration of `subject` that a limit ended. None for the cap on states, which is what was asked for.
pub fn cut_short(file: &str, subject: &str, states: usize, cutoff: &Cutoff) -> Option<Finding> {
    let (cause, advice) = match cutoff {
        Cutoff::States => return None,
        Cutoff::Limit(Limit::Memory) => ("the memory limit was reached".into(), "raise --memory-limit"),
        Cutoff::Limit(Limit::Cancelled) => ("it was interrupted".into(), "let it run"),
        Cutoff::Limit(Limit::Time) => ("the time limit was reached".into(), "raise --time-limit"),
        Cutoff::Work => ("the work that is allowed for them was spent".into(), "raise --states"),
        Cutoff::Question(error) => {
            (format!("one question takes more work than is allowed ({error})"), "narrow what that rule tries")
        }
    };
    let message = format!("the exploration of {subject} stopped after {}: {cause}", counted(states, "state"));
    Some(Finding { advice: Some(format!("{advice}, or check a smaller instance")), ..note(file, message) })
}

/// For a pass that was stopped. `task` says what it was doing, as in "the invariants were tested".
pub fn unfinished(file: &str, task: &str) -> Finding {
    let cause = if watch::cancel_flag().load(Relaxed) { "it was interrupted" } else { "a limit was reached" };
    note(file, format!("{cause} before {task}"))
}

fn note(file: &str, message: String) -> Finding {
    Finding::new(Severity::Note, Code::Limit, Error::new(file, message))
}

//! The summary of many levels.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::print::solution::Status;
use crate::tasks::Plan;
use crate::text::{counted, duration, listed, plan_length};

/// What the summary needs to know about one level.
pub enum SummaryEntry {
    Solved { moves: usize, pushes: usize, is_proven: bool },
    Unsolved { label: &'static str, level: String },
}

impl SummaryEntry {
    pub fn new(level: String, status: &Status, plan: Option<&Plan>) -> Self {
        match plan {
            Some(plan) => Self::Solved {
                moves: plan.moves(),
                pushes: plan.pushes().unwrap_or(0),
                is_proven: plan.optimal().is_some(),
            },
            None => Self::Unsolved { label: status.label, level },
        }
    }
}

/// The totals that are printed after the results of several levels.
#[derive(Default)]
pub struct Summary {
    levels: usize,
    finished: usize,
    solved: usize,
    proven: usize,
    moves: usize,
    pushes: usize,
    unsolved: BTreeMap<&'static str, Vec<String>>,
}

impl Summary {
    pub fn new(levels: usize) -> Self {
        Self { levels, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.finished == 0
    }

    pub fn add(&mut self, summary_entry: SummaryEntry) {
        self.finished += 1;
        match summary_entry {
            SummaryEntry::Solved { moves, pushes, is_proven } => {
                self.solved += 1;
                self.proven += usize::from(is_proven);
                self.moves += moves;
                self.pushes += pushes;
            }
            SummaryEntry::Unsolved { label, level } => self.unsolved.entry(label).or_default().push(level),
        }
    }

    pub fn show(&self, elapsed: Duration) -> String {
        let Self { levels, solved, proven, .. } = self;
        let mut text = format!("\nSolved {solved} of {levels} levels in {}", duration(elapsed));
        if *solved > 0 {
            text += &format!(": {}; {proven} proven optimal", plan_length(self.moves, self.pushes));
        }
        text += ".\n";
        for (label, names) in &self.unsolved {
            text += &format!("{label}: {} ({}).\n", counted(names.len(), "level"), listed(names));
        }
        if self.finished < *levels {
            text += &format!("Interrupted: {} not finished.\n", counted(levels - self.finished, "level"));
        }
        text
    }
}

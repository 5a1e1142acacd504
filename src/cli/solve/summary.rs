//! The summary of many levels.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::print::solution::Status;
use crate::tasks::Plan;
use crate::text::{counted, duration, listed, plan_length};

/// The totals that are printed after the results of several levels.
#[derive(Default)]
pub struct Summary {
    finished: usize,
    solved: usize,
    proven: usize,
    moves: usize,
    pushes: usize,
    unsolved: BTreeMap<&'static str, Vec<String>>,
}

impl Summary {
    /// The summary of a single level, which `name` stands for if it has no plan.
    pub fn of_level(name: String, status: &Status, plan: Option<&Plan>) -> Self {
        Self {
            finished: 1,
            solved: usize::from(plan.is_some()),
            proven: usize::from(plan.and_then(Plan::optimal).is_some()),
            moves: plan.map_or(0, Plan::moves),
            pushes: plan.and_then(Plan::pushes).unwrap_or(0),
            unsolved: if plan.is_none() { [(status.label, vec![name])].into() } else { BTreeMap::new() },
        }
    }

    pub fn is_empty(&self) -> bool {
        self.finished == 0
    }

    pub fn add(&mut self, other: Self) {
        self.finished += other.finished;
        self.solved += other.solved;
        self.proven += other.proven;
        self.moves += other.moves;
        self.pushes += other.pushes;
        for (label, names) in other.unsolved {
            self.unsolved.entry(label).or_default().extend(names);
        }
    }

    pub fn show(&self, levels: usize, elapsed: Duration) -> String {
        let Self { solved, proven, .. } = self;
        let mut text = format!("\nSolved {solved} of {levels} levels in {}", duration(elapsed));
        if *solved > 0 {
            text += &format!(": {}; {proven} proven optimal", plan_length(self.moves, self.pushes));
        }
        text += ".\n";
        for (label, names) in &self.unsolved {
            text += &format!("{label}: {} ({}).\n", counted(names.len(), "level"), listed(names));
        }
        if self.finished < levels {
            text += &format!("Interrupted: {} not finished.\n", counted(levels - self.finished, "level"));
        }
        text
    }
}

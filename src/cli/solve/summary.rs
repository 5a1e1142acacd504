//! The summary of many levels.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::print::solution::Status;
use crate::tasks::Plan;
use crate::text::{counted, duration, listed, plan_length};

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
    /// The summary of a single level, which `name` stands for if it has no plan.
    pub fn of_level(name: String, status: &Status, plan: Option<&Plan>) -> Self {
        Self {
            levels: 0,
            finished: 1,
            solved: usize::from(plan.is_some()),
            proven: usize::from(plan.and_then(Plan::optimal).is_some()),
            moves: plan.map_or(0, Plan::moves),
            pushes: plan.and_then(Plan::pushes).unwrap_or(0),
            unsolved: if plan.is_none() { [(status.label, vec![name])].into() } else { BTreeMap::new() },
        }
    }

    /// Counts levels whose results are to come.
    pub fn expect(&mut self, levels: usize) {
        self.levels += levels;
    }

    pub fn is_of_several(&self) -> bool {
        self.levels > 1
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

    pub fn show(&self, elapsed: Duration) -> String {
        let &Self { levels, solved, proven, .. } = self;
        let mut text = format!("\nSolved {solved} of {levels} levels in {}", duration(elapsed));
        if solved > 0 {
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

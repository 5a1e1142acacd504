//! Keeps an exploration and the passes that follow it within the time limit.

use std::time::Duration;

use super::against::{Comparison, Extent, compare};
use super::draft::{Draft, Drafts};
use super::explored::{Explored, apply_limits};
use super::finding::Finding;
use super::limits::{cut_short, unfinished};
use crate::diagnostic::{Code, Severity};
use crate::planner::Cutoff;
use crate::search::{Budget, Limit};
use crate::stop::Stop;
use crate::theory::ActionTheory;
use crate::watch;

/// One part in so many of the time limit is kept for the passes, which read the explored states.
const PARTS_OF_THE_LIMIT: u32 = 4;
const MOST_RESERVE: Duration = Duration::from_secs(6);
/// Even a pass that starts late gets this long, which is enough for a small theory.
const LEAST_PASS: Duration = Duration::from_millis(10);

/// Shares the time between the exploration and the passes that follow it.
pub struct Schedule<'a> {
    pub budget: &'a Budget<'a>,
    reserve: Duration,
}

impl<'a> Schedule<'a> {
    /// For a budget of which nothing is spent yet.
    pub fn new(budget: &'a Budget<'a>) -> Self {
        let reserve = budget.time_left().map_or(MOST_RESERVE, |limit| limit / PARTS_OF_THE_LIMIT);
        Self { budget, reserve: reserve.min(MOST_RESERVE) }
    }

    pub fn exploration(&self) -> Budget<'a> {
        self.allowing(|left| left.saturating_sub(self.reserve))
    }

    /// Most of the time that is left, and never all.
    pub fn next_pass(&self) -> Budget<'a> {
        self.allowing(|left| left.saturating_sub(self.reserve).max(left / 2).max(LEAST_PASS))
    }

    fn allowing(&self, part_of: impl FnOnce(Duration) -> Duration) -> Budget<'a> {
        Budget::new(self.budget.pool(), watch::deadline_after(self.budget.time_left().map(part_of)))
    }
}

/// Runs passes on a schedule, and notes those that a limit ended.
pub struct Passes<'a> {
    schedule: &'a Schedule<'a>,
    pub limits: Vec<Finding>,
}

impl<'a> Passes<'a> {
    pub fn new(schedule: &'a Schedule<'a>) -> Self {
        Self { schedule, limits: Vec::new() }
    }

    /// Whether the pass came to its end. See [`unfinished`] for `task`.
    pub fn run(
        &mut self,
        task: &str,
        explored: &mut Explored,
        drafts: &mut Drafts,
        pass: impl FnOnce(&mut Explored, &mut Drafts) -> Result<(), Stop>,
    ) -> bool {
        apply_limits(&mut explored.reasoner, &self.schedule.next_pass());
        let outcome = pass(explored, drafts);
        explored.reasoner.stop_when(None);
        match outcome {
            Ok(()) => return true,
            Err(Stop::Input(error)) => {
                drafts.add(error.reclassified(Severity::Error, Code::CannotRun).into())
            }
            Err(_) => self.limits.push(unfinished(&explored.reasoner.theory.name, task)),
        }
        false
    }

    /// As [`Self::run`], for a pass that puts no question to the explored theory.
    pub fn read(&mut self, task: &str, file: &str, pass: impl FnOnce()) {
        let ended: Result<(), Limit> = self.schedule.next_pass().run(|| {
            pass();
            Ok(())
        });
        if ended.is_err() {
            self.limits.push(unfinished(file, task));
        }
    }

    /// None if a limit ended the comparison.
    pub fn compare(
        &mut self,
        theory: &ActionTheory,
        ours: &mut Explored,
        theirs: &mut Explored,
        notes: &mut Vec<Draft>,
    ) -> Result<Option<Comparison>, Stop> {
        let file = &theory.program.name;
        let budget = self.schedule.next_pass();
        let comparison = match compare(theory, ours, theirs, notes, &budget) {
            Ok(comparison) => Some(comparison),
            Err(Stop::Limit(_)) => None,
            Err(stop) => return Err(stop),
        };
        let is_part = matches!(comparison, Some(Comparison::Agrees(Extent::Part)));
        // Where a limit has kept actions from being compared, a difference that was found may not be the first.
        if let Some(cutoff) = &theirs.graph.cutoff
            && (is_part || matches!(cutoff, Cutoff::Limit(_)))
        {
            self.limits.extend(cut_short(file, "the reference", theirs.graph.explored, cutoff));
        }
        if comparison.is_none() || is_part && ours.is_exhaustive() && theirs.is_exhaustive() {
            self.limits.push(unfinished(file, "all explored states were compared with the reference"));
        }
        Ok(comparison)
    }
}

//! Counts a puzzle's legal action sequences.

use super::puzzle::Puzzle;
use crate::diagnostic::{Diagnostic, Error};
use crate::games;
use crate::planner::{self, Counts};
use crate::search::Budget;
use crate::stop::Stop;

/// Adds the counts for the lengths from 1 to `depth`. Those that were finished stay if the work is stopped.
pub fn count(
    puzzle: &Puzzle,
    depth: usize,
    budget: &Budget,
    counts: &mut Counts,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(), Stop> {
    if let Some(rules) = puzzle.rules().transpose()? {
        warnings.extend(rules.warnings());
        let counted = games::count(&mut *rules.start_within(budget)?, depth, budget, counts);
        counted.map_err(|stop| games::blame(stop, budget))?;
    } else {
        let mut instance = puzzle.instance_for_plans(None, Some(budget))?;
        instance.warn_of_prolog(None);
        warnings.append(&mut instance.warnings);
        planner::count(instance.task(budget, warnings), depth, counts)?;
    }
    if counts.len() < depth {
        let message = format!("the count for length {} is past the limit of 128 bits", counts.len() + 1);
        return Err(Error::new(puzzle.file(), message).into());
    }
    Ok(())
}

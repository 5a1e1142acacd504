//! Tells whether a grounded theory is a Sokoban level, by what its actions do. No name plays a part.
//!
//! It guesses which atoms place the agent, lays those out on a grid, and reads each action as a move or a push. The rest
//! is a proof by induction: every atom is a function of the Sokoban position, every precondition says that its step is
//! legal and no more, every legal step has an action, and the goal says that each crate is on one of its targets.

mod grid;
mod meanings;
mod steps;
#[cfg(test)]
mod tests;

use self::grid::AgentGrid;
use self::meanings::Meanings;
use self::steps::{KindOfCrate, StepOfAction, Steps};
use super::level::CellNames;
use super::{Class, Crate, Level, Metric, Step};
use crate::hash::Map;
use crate::kb::{Condition, GroundAction, GroundTheory};
use crate::logic::{Term, Terms};
use crate::search::{Budget, Limit};
use crate::theory::Theory;

/// A level whose plans are those of a theory, step for step.
pub struct RecognisedLevel {
    pub level: Level,
    /// By crate.
    kinds: Vec<usize>,
    /// The cheapest action for each step, with its cost.
    actions: Map<StepOfAction, (u32, Term)>,
}

/// `costs` are by action. The theory must have no atom that never changes.
pub fn recognise(
    ground: &GroundTheory,
    costs: &[u32],
    theory: &Theory,
    budget: &Budget,
) -> Result<Option<RecognisedLevel>, Limit> {
    if ground.actions.iter().flat_map(GroundAction::effects).any(|it| it.condition != Condition::TRUE) {
        return Ok(None);
    }
    budget.spend(100 * ground.actions.len())?;
    let Some(grid) = AgentGrid::find(ground, theory) else { return Ok(None) };
    let Some(steps) = Steps::read(ground, &grid, &theory.terms) else { return Ok(None) };
    let Some(meanings) = Meanings::derive(ground, &grid, &steps, &theory.terms, budget)? else {
        return Ok(None);
    };
    let mut actions = Map::default();
    for ((action, &step), &cost) in ground.actions.iter().zip(&steps.by_action).zip(costs) {
        budget.spend(50 * action.precondition.size())?;
        if !meanings.says_legal(&action.precondition, step) {
            return Ok(None);
        }
        let cheapest = actions.entry(step).or_insert((cost, action.term));
        *cheapest = (cost, action.term).min(*cheapest);
    }
    if !meanings.legal_steps().iter().all(|step| actions.contains_key(step)) {
        return Ok(None);
    }
    let Some(targets) = meanings.targets(&ground.goal) else { return Ok(None) };
    let classes = classes(targets, &meanings);
    let mut level = empty_level(&grid, &theory.terms);
    let mut kinds = Vec::new();
    for (kind, KindOfCrate { name, squares }) in steps.kinds.iter().enumerate() {
        let class = kind.min(classes.len() - 1);
        level.crates.extend(squares.iter().map(|&cell| Crate { name: name.clone(), cell, class }));
        kinds.resize(level.crates.len(), kind);
    }
    level.classes = classes;
    Ok(Some(RecognisedLevel { level, kinds, actions }))
}

/// One class for all the crates if their targets differ only where they cannot go anyway, and else one for each kind.
fn classes(targets_by_kind: Vec<Vec<usize>>, meanings: &Meanings) -> Vec<Class> {
    let mut all = targets_by_kind.concat();
    all.sort_unstable();
    all.dedup();
    let takes_all = |(kind, own): (usize, &Vec<usize>)| {
        all.iter().filter(|&&square| meanings.may_hold(square, kind)).eq(own)
    };
    let targets = if targets_by_kind.iter().enumerate().all(takes_all) { vec![all] } else { targets_by_kind };
    targets.into_iter().map(|targets| Class { letter: None, targets }).collect()
}

fn empty_level(grid: &AgentGrid, terms: &Terms) -> Level {
    let name = |objects: &[Term]| Vec::from_iter(objects.iter().map(|&it| terms.show(it))).join(" ");
    let names = grid.squares_by_objects.iter().map(|(objects, &square)| (square, name(objects)));
    grid.raster.empty_level(grid.start, CellNames::Given(names.collect()))
}

impl RecognisedLevel {
    /// What the cheapest plans have the fewest of. None if that is neither moves nor pushes.
    pub fn metric(&self) -> Option<Metric> {
        let push_cost = self.push_cost();
        let costs_are = |move_cost: u32| {
            let wanted = |step: &StepOfAction| if step.pushed.is_some() { push_cost } else { move_cost };
            push_cost > 0 && self.actions.iter().all(|(step, &(cost, _))| cost == wanted(step))
        };
        [(push_cost, Metric::Moves), (0, Metric::Pushes)]
            .into_iter()
            .find(|it| costs_are(it.0))
            .map(|it| it.1)
    }

    /// The cost of some push, and of every one if there is a metric.
    pub fn push_cost(&self) -> u32 {
        self.actions.iter().find(|(step, _)| step.pushed.is_some()).map_or(0, |(_, &(cost, _))| cost)
    }

    /// The theory's actions for these steps from the start.
    pub fn actions_for(&self, steps: &[Step]) -> Option<Vec<Term>> {
        let crates = self.level.crates.iter().map(|item| item.cell);
        let mut kinds: Map<usize, usize> = crates.zip(self.kinds.iter().copied()).collect();
        let mut from = self.level.agent;
        let mut actions = Vec::new();
        for &Step { direction, .. } in steps {
            let to = direction.from(from, self.level.width);
            let pushed = kinds.remove(&to);
            kinds.extend(pushed.map(|kind| (direction.from(to, self.level.width), kind)));
            actions.push(self.actions.get(&StepOfAction { from, direction, pushed })?.1);
            from = to;
        }
        Some(actions)
    }
}

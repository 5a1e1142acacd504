//! Counts the legal action sequences of each length.

use super::PlanningTask;
use super::state_space::StateSpace;
use crate::hash::Map;
use crate::search::Budget;
use crate::stop::Stop;

/// The number of legal action sequences of each length, from length 1.
pub type Counts = Vec<u128>;

/// Stops short of `depth` before a count that does not fit.
pub fn count(mut task: PlanningTask, depth: usize, counts: &mut Counts) -> Result<(), Stop> {
    let budget = task.budget;
    let counted = task.in_fastest_space(|space| by_layers(space, depth, budget, counts));
    let open = task.reasoner.open_action();
    task.remarks
        .extend(open.map(|open| open.followed_by(", and only those on the theory's objects are counted")));
    counted
}

/// Sequences that end in the same state go on alike, so each layer keeps a state once, with their number.
pub(super) fn by_layers(
    space: &mut dyn StateSpace,
    depth: usize,
    budget: &Budget,
    counts: &mut Counts,
) -> Result<(), Stop> {
    let mut layer = Map::from_iter([(space.start(), 1_u128)]);
    counts.clear();
    let mut _layer_lease = budget.lease();
    while counts.len() < depth {
        let (mut next, mut lease) = (Map::<Vec<u32>, u128>::default(), budget.lease());
        for (state, &ways) in &layer {
            budget.count_expansion()?;
            space.successors(state, &mut |_, after| {
                let before = next.len();
                let total = next.entry(after.to_vec()).or_default();
                *total = total.saturating_add(ways);
                lease
                    .grow((next.len() - before) * (size_of_val(after) + 4 * size_of::<(Vec<u32>, u128)>()))?;
                budget.spend(50)
            })?;
        }
        match next.values().fold(0, |sum: u128, &ways| sum.saturating_add(ways)) {
            u128::MAX => break,
            sum => counts.push(sum),
        }
        (layer, _layer_lease) = (next, lease);
    }
    Ok(())
}

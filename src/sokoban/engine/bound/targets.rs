//! Which targets to fill, for the searches that need one goal.

use super::heuristic::Heuristic;
use crate::search::{Budget, Limit};
use crate::sokoban::engine::board::{Board, CellSet, Position, UNREACHABLE};

/// A target for each slot: the only ones, or else those that are cheapest to reach from the position.
pub fn chosen_targets<const N: usize>(
    board: &Board<N>,
    position: &Position<N>,
    budget: &Budget,
) -> Result<Option<Vec<usize>>, Limit> {
    if board.has_one_goal() {
        return Ok(Some(board.solved_cells().collect()));
    }
    let mut bound = Heuristic::new(board, budget)?;
    if bound.start_from(position, &CellSet::EMPTY)?.is_none() {
        return Ok(None);
    }
    bound.assignment().map_or_else(|| nearest_targets(board, position, budget), |targets| Ok(Some(targets)))
}

/// Where there are too many targets for a matching, each crate takes the nearest that is left.
fn nearest_targets<const N: usize>(
    board: &Board<N>,
    position: &Position<N>,
    budget: &Budget,
) -> Result<Option<Vec<usize>>, Limit> {
    let onwards = board.pushes.reversed();
    let mut taken = position.crates - board.misplaced(position);
    let mut targets = position.cells.clone();
    for (slot, cell) in targets.iter_mut().enumerate() {
        let own = board.class(slot).targets;
        if own.contains(*cell) {
            continue;
        }
        budget.spend(4 * onwards.sides.count())?;
        let distances = onwards.distances([*cell].into_iter());
        let distance = |target: usize| onwards.sides.places(target).map(|place| distances[place]).min();
        let left = own - taken;
        let reachable = left.cells().filter(|&target| distance(target) != Some(UNREACHABLE));
        let Some(nearest) = reachable.min_by_key(|&target| distance(target)) else { return Ok(None) };
        taken |= CellSet::only(nearest);
        *cell = nearest;
    }
    Ok(Some(targets))
}

//! PI-corral pruning, after Damgaard and Meger. It keeps the fewest pushes, but not the fewest moves.
//!
//! A corral is free floor that the agent cannot reach, and its fence is the crates around it. Suppose that
//! every push which could be the fence's first goes into the corral, that the agent can make each of them
//! now, and that the fence has to move some time. Then nothing is lost by making one of them at once.

use crate::search::{Budget, Limit};
use crate::sokoban::Direction;
use crate::sokoban::engine::board::{Board, CellSet};

/// By direction, the crates to push.
type Pushable<const N: usize> = [CellSet<N>; 4];

/// The pushes of the PI-corral that has the fewest pushes. None at all is a deadlock.
pub fn pi_corral<const N: usize>(
    board: &Board<N>,
    crates: &CellSet<N>,
    misplaced: &CellSet<N>,
    reach: &CellSet<N>,
    budget: &Budget,
) -> Result<Option<Pushable<N>>, Limit> {
    let shut = board.floor - *crates - *reach;
    let mut untried = shut;
    let mut best = None::<(usize, Pushable<N>)>;
    // With spare targets, an empty one need not be filled.
    let must_fill =
        if board.targets.len() == board.start.cells.len() { board.targets } else { CellSet::EMPTY };
    while let Some(cell) = untried.first() {
        let corral = board.reach(CellSet::only(cell), crates);
        untried -= corral;
        let Some((area, pushes)) = widen(board, corral, crates, reach, budget)? else { continue };
        let count = pushes.iter().map(CellSet::len).sum();
        let has_work = area.meets(misplaced) || (area - *crates).meets(&must_fill);
        if has_work && best.is_none_or(|best| count < best.0) {
            best = Some((count, pushes));
        }
    }
    Ok(best.map(|best| best.1))
}

/// Takes in the crates and corrals that stand in the way of a first push, until none does.
/// Returns the area, fence included, and its first pushes; or None if one of them would leave it.
fn widen<const N: usize>(
    board: &Board<N>,
    corral: CellSet<N>,
    crates: &CellSet<N>,
    reach: &CellSet<N>,
    budget: &Budget,
) -> Result<Option<(CellSet<N>, Pushable<N>)>, Limit> {
    let mut area = corral | board.around(&corral) & *crates;
    loop {
        budget.spend(5 * N)?;
        let fence = area & *crates;
        let pushes = board.pushable(&fence, &(board.floor - area), &board.live);
        let mut touched = CellSet::EMPTY;
        for (direction, movable) in Direction::ALL.into_iter().zip(&pushes) {
            if movable.meets(&board.between(reach, reach, direction)) {
                return Ok(None);
            }
            touched |= board.shift(movable, direction) | board.shift(movable, direction.opposite());
        }
        let in_the_way = touched - *reach - area;
        if in_the_way.is_empty() {
            return Ok(Some((area, pushes)));
        }
        let corrals = board.reach(in_the_way - *crates, crates);
        area |= in_the_way | corrals | board.around(&corrals) & *crates;
    }
}

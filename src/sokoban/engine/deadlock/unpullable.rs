//! The freeze test of the searches that go backwards.

use crate::search::{Budget, Limit};
use crate::sokoban::engine::board::{Board, CellSet, Way};

/// The crates that can never be pulled, even if each that can is taken away.
pub fn unpullable<const N: usize>(
    board: &Board<N>,
    mut crates: CellSet<N>,
    mut region: CellSet<N>,
    budget: &Budget,
) -> Result<CellSet<N>, Limit> {
    loop {
        budget.spend(5 * N)?;
        let loose = board.movable(&crates, &region, Way::Pull, &board.floor);
        if loose.is_empty() {
            return Ok(crates);
        }
        crates -= loose;
        region = board.reach(region, &crates);
    }
}

/// With crates on these targets, the regions that the agent may end in: those from which the crates can be pulled apart.
pub fn last_regions<const N: usize>(
    board: &Board<N>,
    filled: CellSet<N>,
    budget: &Budget,
) -> Result<Vec<CellSet<N>>, Limit> {
    let mut regions = Vec::new();
    for region in board.regions(filled) {
        if (unpullable(board, filled, region, budget)? - board.start.crates).is_empty() {
            regions.push(region);
        }
    }
    Ok(regions)
}

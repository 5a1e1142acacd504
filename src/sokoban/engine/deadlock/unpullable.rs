//! The freeze test of the searches that go backwards.

use crate::search::{Budget, Limit};
use crate::sokoban::Direction;
use crate::sokoban::engine::board::{Board, CellSet};

/// The crates that can never be pulled, even if each that can is taken away.
pub fn unpullable<const N: usize>(
    board: &Board<N>,
    mut crates: CellSet<N>,
    mut region: CellSet<N>,
    budget: &Budget,
) -> Result<CellSet<N>, Limit> {
    loop {
        budget.spend(5 * N)?;
        let pullable =
            |direction: Direction| board.shift(&(region & board.shift(&region, direction)), direction);
        let loose = crates
            & Direction::ALL.into_iter().fold(CellSet::EMPTY, |all, direction| all | pullable(direction));
        if loose.is_empty() {
            return Ok(crates);
        }
        crates -= loose;
        region = board.reach(region, &crates);
    }
}

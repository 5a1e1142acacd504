//! Spells out pushes as steps, with a shortest walk before each.

use super::cells::CellSet;
use super::{Board, Position, Walker};
use crate::sokoban::{Direction, Step};

/// The steps from the start through these layouts of the crates, if each can follow the one before.
pub fn spell_out<const N: usize>(
    board: &Board<N>,
    layouts: impl IntoIterator<Item = CellSet<N>>,
) -> Option<Vec<Step>> {
    let mut now = (board.start.crates, board.start.agent);
    let mut steps = Vec::new();
    for after in layouts {
        let (way, agent) = between(board, now, &after)?;
        steps.extend(way);
        now = (after, agent);
    }
    Some(steps)
}

/// The start, and the position after each push. The crates keep their slots.
pub fn positions<const N: usize>(board: &Board<N>, steps: &[Step]) -> impl Iterator<Item = Position<N>> {
    let mut now = board.start.clone();
    let pushes = steps.iter().filter_map(move |step| {
        now.agent = board.grid.next(now.agent, step.direction);
        let cell = step.is_push.then(|| now.cells.iter_mut().find(|cell| **cell == now.agent))??;
        *cell = board.grid.next(now.agent, step.direction);
        now.crates = now.crates.moved(now.agent, *cell);
        Some(now.clone())
    });
    [board.start.clone()].into_iter().chain(pushes)
}

/// Whether the steps, which must all be possible, bring every crate to a target.
pub fn solves<const N: usize>(board: &Board<N>, steps: &[Step]) -> bool {
    positions(board, steps).last().is_some_and(|end| board.misplaced(&end).is_empty())
}

/// From the crates and the agent as they are to another layout, if a walk and a straight run of pushes lead there.
/// Also where the agent then stands.
pub fn between<const N: usize>(
    board: &Board<N>,
    (crates, agent): (CellSet<N>, usize),
    after: &CellSet<N>,
) -> Option<(Vec<Step>, usize)> {
    let grid = &board.grid;
    let free = board.floor - crates;
    let from = (crates - *after).first()?;
    let to = (*after - crates).first()?;
    let run = |direction: Direction| {
        let cells = std::iter::successors(Some(from), |&cell| Some(grid.next(cell, direction)));
        Some((
            direction,
            1 + cells.skip(1).take_while(|&cell| free.contains(cell)).position(|cell| cell == to)?,
        ))
    };
    let (direction, length) =
        Direction::ALL.into_iter().find_map(run).filter(|_| crates.moved(from, to) == *after)?;
    let stand = Some(grid.next(from, direction.opposite())).filter(|&stand| free.contains(stand))?;
    let mut steps = match stand == agent {
        true => Vec::new(),
        false => Walker::new(grid).walk(agent, stand, |cell| free.contains(cell))?,
    };
    steps.extend(std::iter::repeat_n(Step { direction, is_push: true }, length));
    Some((steps, grid.next(to, direction.opposite())))
}

/// The cells that the agent can reach in no steps, in one, in two, and so on.
#[inline]
pub fn layers<const N: usize>(
    board: &Board<N>,
    agent: usize,
    crates: &CellSet<N>,
) -> impl Iterator<Item = CellSet<N>> {
    let mut unseen = board.floor - *crates;
    std::iter::successors(Some(CellSet::only(agent)), move |layer| {
        unseen -= *layer;
        Some(board.around(layer) & unseen).filter(|next| !next.is_empty())
    })
}

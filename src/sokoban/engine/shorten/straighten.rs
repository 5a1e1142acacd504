//! The first pass over a plan, which takes time only in proportion to its length.

use crate::hash::{Map, hash_of};
use crate::search::{Budget, Limit};
use crate::sokoban::Step;
use crate::sokoban::engine::board::{Board, crate_token, walk};

/// Cuts out whatever lies between two visits to one position, and makes every walk a shortest one.
pub fn straighten<const N: usize>(
    board: &Board<N>,
    steps: &mut Vec<Step>,
    budget: &Budget,
) -> Result<(), Limit> {
    let mut lease = budget.lease();
    let mut agent = board.start.agent;
    let mut classes: Map<usize, usize> =
        board.start.cells.iter().copied().zip(board.class_of.iter().copied()).collect();
    // Each push that is kept, with the hash of the position after it; and by hash, how many pushes lead there.
    let mut pushes = Vec::new();
    let mut counts = Map::<u64, usize>::default();
    let mut crates = 0;
    for step in &*steps {
        agent = board.grid.next(agent, step.direction);
        let (Some(class), to) = (classes.remove(&agent), board.grid.next(agent, step.direction)) else {
            continue;
        };
        lease.grow(100)?;
        classes.insert(to, class);
        crates ^= crate_token(class, agent) ^ crate_token(class, to);
        let hash = hash_of((crates, agent));
        pushes.push((agent, to, hash));
        let count = *counts.entry(hash).or_insert(pushes.len());
        pushes.drain(count..).filter(|push| push.2 != hash).for_each(|push| _ = counts.remove(&push.2));
    }
    let mut now = (board.start.crates, board.start.agent);
    let mut straight = Vec::new();
    for (from, to, _) in pushes {
        let after = now.0.moved(from, to);
        // Two positions may have only seemed to be the same.
        let Some((way, agent)) = walk::between(board, now, &after) else { return Ok(()) };
        budget.spend(10 * N + 10 * way.len().pow(2).min(board.grid.is_floor.len()))?;
        straight.extend(way);
        now = (after, agent);
    }
    if walk::solves(board, &straight) {
        *steps = straight;
    }
    Ok(())
}

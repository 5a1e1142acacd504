//! The moves of the crates that are not freed. They stay as they are, and in their order.
//!
//! A *time* is a number of such moves. The freed crates may move at a few times, the *pauses*, and whenever they are
//! in the way. More pauses would only thin the search out.

use super::half_plan::{HalfPlan, Move};
use crate::hash::Random;
use crate::search::{Budget, Limit};
use crate::sokoban::engine::board::{Board, CellSet};

/// The fixed moves, cut into stages by the pauses.
pub struct Schedule<'h, const N: usize> {
    pub moves: Vec<&'h Move>,
    /// The last ends after all the moves.
    pub stages: Vec<Stage<N>>,
}

/// The moves from one pause up to the next.
pub struct Stage<const N: usize> {
    /// The time of the pause that ends it.
    pub end: usize,
    /// The fixed crates then.
    crates: CellSet<N>,
    /// The cells that its moves need, but for the first, to which the agent may walk from anywhere.
    needs: CellSet<N>,
}

impl<'h, const N: usize> Schedule<'h, N> {
    /// There is a pause wherever a freed crate has moved so far, one at a random time, and one at the end.
    pub fn new(half: &'h HalfPlan<N>, freed: &[usize], random: &mut Random) -> Self {
        let mut is_freed = vec![false; half.root.cells.len()];
        freed.iter().for_each(|&slot| is_freed[slot] = true);
        let (mut moves, mut pauses) = (Vec::with_capacity(half.moves.len()), Vec::new());
        for next in &half.moves {
            if is_freed[next.slot] { pauses.push(moves.len()) } else { moves.push(next) }
        }
        pauses.extend([random.below(moves.len() + 1), moves.len()]);
        pauses.sort_unstable();
        pauses.dedup();
        let mut crates = half.root.crates - freed.iter().map(|&slot| half.root.cells[slot]).collect();
        let mut first = 0;
        let stage = |end: usize| {
            let own = &moves[std::mem::replace(&mut first, end)..end];
            own.iter().for_each(|next| crates.relocate(next.step.from, next.step.to));
            let needs = own.iter().skip(1).flat_map(|next| &next.needs).map(|&cell| cell.into()).collect();
            Stage { end, crates, needs }
        };
        Self { stages: pauses.into_iter().map(stage).collect(), moves }
    }

    /// The index of the stage that leads to this time.
    #[inline]
    pub fn stage_of(&self, time: usize) -> usize {
        self.stages.partition_point(|stage| stage.end < time)
    }

    /// Whether the next move can be made by an agent in this region.
    #[inline]
    pub fn can_go_on(&self, time: usize, crates: &CellSet<N>, region: &CellSet<N>) -> bool {
        let is_possible =
            |next: &&Move| region.contains(next.step.stand()) && !crates.contains(next.step.entered());
        self.moves.get(time).is_some_and(is_possible)
    }

    /// Makes the next move, which must be possible, and then all that are until the next pause. It gives the time then.
    pub fn go_on(
        &self,
        board: &Board<N>,
        mut time: usize,
        crates: &mut CellSet<N>,
        freed: &CellSet<N>,
        budget: &Budget,
    ) -> Result<usize, Limit> {
        let stage = &self.stages[self.stage_of(time + 1)];
        if !stage.needs.meets(freed) {
            *crates = stage.crates | *freed;
            return Ok(stage.end);
        }
        loop {
            budget.spend(4)?;
            let step = self.moves[time].step;
            crates.relocate(step.from, step.to);
            time += 1;
            if time == stage.end {
                return Ok(time);
            }
            if self.moves[time].needs_any(freed) {
                budget.spend(10 + 4 * N)?;
                if !self.can_go_on(time, crates, &board.reach(CellSet::only(step.agent), crates)) {
                    return Ok(time);
                }
            }
        }
    }
}

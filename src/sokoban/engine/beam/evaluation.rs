//! What counts against a position in a beam, besides the pushes that it needs at least.
//!
//! A crate's *homes* are the cells that the beam is to bring it to. *Work* is a crate that is not on one, or a home
//! that lacks its crate.

use crate::hash::Random;
use crate::search::{Budget, Limit};
use crate::sokoban::engine::board::{Board, CellSet, Way};

/// So many layers of crates are taken away to see how deeply the work is buried.
const DEEPEST: usize = 4;

/// What each feature costs. No one choice suits all levels, so each beam draws its own.
pub struct Weights {
    /// A push of the matching bound.
    pub push: u32,
    pub misplaced: u32,
    /// Two steps of recent walking.
    pub walk: u32,
    /// A better position with a crate newly on the same cell.
    pub likeness: u32,
    region: u32,
    region_with_work: u32,
    out_of_reach: u32,
    buried_crate: u32,
    buried_home: u32,
    blocked_home: u32,
    perimeter: u32,
}

impl Weights {
    pub fn random(random: &mut Random) -> Self {
        let mut about = |usual: u32| usual * [0, 1, 2, 2, 3, 5][random.below(6)];
        Self {
            push: 20,
            misplaced: about(5),
            walk: about(10),
            likeness: about(3),
            region: about(8),
            region_with_work: about(10),
            out_of_reach: about(3),
            buried_crate: about(2),
            buried_home: about(4),
            blocked_home: about(4),
            perimeter: about(4),
        }
    }
}

/// Judges the positions of one beam.
pub struct Evaluation<'a, const N: usize> {
    pub board: &'a Board<N>,
    pub way: Way,
    pub weights: Weights,
    pub homes: CellSet<N>,
    /// Where the agent may be once every crate is home.
    pub end: CellSet<N>,
    /// Where a crate can be between its start and its home.
    pub live: CellSet<N>,
}

impl<const N: usize> Evaluation<'_, N> {
    /// The cost of the features that need the agent's region.
    pub fn penalty(
        &self,
        (crates, misplaced): (&CellSet<N>, &CellSet<N>),
        region: &CellSet<N>,
        budget: &Budget,
    ) -> Result<u32, Limit> {
        let Self { board, weights, .. } = self;
        let placed = *crates - *misplaced;
        let vacant = self.homes - placed;
        let work = *misplaced | vacant;
        let out_of_reach = (*misplaced - board.around(region)) | (vacant - *region - *crates);
        let mut penalty = weights.out_of_reach * out_of_reach.len() as u32
            + weights.perimeter * ((board.around(&work) & board.floor) - work).len() as u32;
        budget.spend(30 + 10 * N)?;
        let near_work = vacant | board.around(misplaced);
        for corral in board.regions(*crates | *region) {
            budget.spend(5 + 2 * N)?;
            penalty += weights.region + if corral.meets(&near_work) { weights.region_with_work } else { 0 };
        }
        if weights.buried_crate + weights.buried_home > 0 {
            penalty += self.burial(*crates, *region, (misplaced, &vacant), budget)?;
        }
        if weights.blocked_home > 0 {
            penalty += weights.blocked_home * self.blocked_homes(&placed, budget)?;
        }
        Ok(penalty)
    }

    /// Takes away every crate that can be moved, layer after layer, and counts the work that is still out of reach.
    fn burial(
        &self,
        mut crates: CellSet<N>,
        mut region: CellSet<N>,
        (misplaced, vacant): (&CellSet<N>, &CellSet<N>),
        budget: &Budget,
    ) -> Result<u32, Limit> {
        let mut penalty = 0;
        for _ in 0..DEEPEST {
            budget.spend(20 + 10 * N)?;
            let layer = self.board.movable(&crates, &region, self.way, &self.live);
            crates -= layer;
            region = self.board.reach(region | layer, &crates);
            let (buried_crates, buried_homes) = ((crates & *misplaced).len(), (*vacant - region).len());
            penalty += self.weights.buried_crate * buried_crates as u32;
            penalty += self.weights.buried_home * buried_homes as u32;
            if layer.is_empty() || buried_crates + buried_homes == 0 {
                break;
            }
        }
        Ok(penalty)
    }

    /// How many homes no order could fill while the placed crates stay: those that cannot be emptied from the end.
    fn blocked_homes(&self, placed: &CellSet<N>, budget: &Budget) -> Result<u32, Limit> {
        let (mut filled, mut region) = (self.homes, self.end);
        loop {
            budget.spend(20 + 8 * N)?;
            let layer = self.board.movable(&filled, &region, self.way.opposite(), &self.live) - *placed;
            filled -= layer;
            if layer.is_empty() || filled == *placed {
                return Ok((filled - *placed).len() as u32);
            }
            region = self.board.reach(region | layer, &filled);
        }
    }
}

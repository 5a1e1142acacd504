//! A search that heads for one layout of the crates, the hub, on the cheapest matching to it.

use super::deadlock_tests::SharedDeadlockTests;
use super::geometry::{FAR, FloorGeometry};
use super::macro_moves::{MacroMoves, count_regions};
use super::score::Feature;
use super::state::FessState;
use super::tree::{Advisor, Guide, Score, ScoredMove};
use crate::search::{Budget, Limit};
use crate::sokoban::engine::board::{Board, CellSet, Way};
use crate::sokoban::engine::bound::lanes::{self, Lanes};
use crate::sokoban::engine::bound::{IMPOSSIBLE, Matching};

const FEATURES: [Feature; 4] = Feature::laid_out([1, 8, 12, 24]);
const ASTRAY: Feature = FEATURES[0];
const REGIONS: Feature = FEATURES[1];
const AT_HOME: Feature = FEATURES[2];
const DISTANCE: Feature = FEATURES[3];

/// A crate that cannot get to the hub is no deadlock.
const DETOUR: i32 = 1 << 16;

/// Steers a forward search to the hub, by the cheapest matching of crates to the cells that they have there.
pub struct HubGuide<'a, const N: usize> {
    board: &'a Board<N>,
    deadlocks: SharedDeadlockTests<'a, N>,
    macros: MacroMoves<'a, N>,
    /// By class: its cells in the hub, and a row that bars those of the others.
    homes: Vec<(CellSet<N>, Vec<Lanes>)>,
    /// By cell, the pushes to each cell of the hub.
    distances: Vec<Vec<Lanes>>,
    matching: Matching,
    budget: &'a Budget<'a>,
}

impl<'a, const N: usize> HubGuide<'a, N> {
    /// `hub` has a cell for each slot.
    pub fn new(
        board: &'a Board<N>,
        geometry: &FloorGeometry<N>,
        deadlocks: SharedDeadlockTests<'a, N>,
        hub: &[usize],
        budget: &'a Budget<'a>,
    ) -> Self {
        let cost = |pushes: u16| if pushes == FAR { DETOUR } else { pushes.into() };
        let row = |cell: usize| lanes::row_of(hub.iter().map(|&home| cost(geometry.pushes(cell, home))), 0);
        let homes = board.classes.iter().map(|class| {
            let bars = (0..hub.len()).map(|slot| if class.slots.contains(&slot) { 0 } else { IMPOSSIBLE });
            (hub[class.slots.clone()].iter().copied().collect(), lanes::row_of(bars, 0))
        });
        Self {
            board,
            deadlocks,
            macros: MacroMoves::new(board, budget),
            homes: homes.collect(),
            distances: (0..board.grid.is_floor.len()).map(row).collect(),
            matching: Matching::new(hub.len()),
            budget,
        }
    }
}

impl<const N: usize> Guide<N> for HubGuide<'_, N> {
    fn cell_mask(&self) -> Score {
        ASTRAY.mask() | REGIONS.mask() | AT_HOME.mask()
    }

    fn expand(&mut self, state: &FessState<N>, children: &mut Vec<ScoredMove>) -> Result<Score, Limit> {
        let Self { board, deadlocks, macros, homes, distances, matching, budget } = self;
        let deadlocks = deadlocks.borrow();
        let regions = count_regions(board, state);
        let own = |slot: usize| &homes[board.class_of[slot]];
        state.present().for_each(|(slot, cell)| matching.set_row(slot, &distances[cell], &own(slot).1));
        let is_home = |slot: usize, cell: usize| usize::from(own(slot).0.contains(cell));
        let at_home: usize = state.present().map(|(slot, cell)| is_home(slot, cell)).sum();
        let matched = |distance: i64| {
            ASTRAY.fewer((distance >= DETOUR.into()).into()) | DISTANCE.fewer(distance as usize)
        };
        let score =
            matched(matching.solve(budget)?) | REGIONS.fewer(regions as usize) | AT_HOME.more(at_home);
        let misplaced = board.misplaced(&state.position);
        let movable = deadlocks.movable(state, &misplaced)?;
        for (slot, from) in state.present().filter(|&(_, cell)| movable.contains(cell)) {
            let others = misplaced - CellSet::only(from);
            let first = children.len();
            macros.each(state, slot, (Way::Push, &board.class(slot).live), |arrival| {
                let to = arrival.step.to as usize;
                if !deadlocks.freezes(&arrival.crates, &others, slot, to) {
                    let score = REGIONS.fewer((regions + arrival.more_regions) as usize)
                        | AT_HOME.more(at_home + is_home(slot, to) - is_home(slot, from));
                    children.push(ScoredMove { step: arrival.step, score, opens: false });
                }
                true
            })?;
            for child in &mut children[first..] {
                child.score |= matched(matching.total_with_row(
                    slot,
                    &distances[child.step.to as usize],
                    &own(slot).1,
                    budget,
                )?);
            }
        }
        budget.spend(children.len() * (20 + 2 * N))?;
        Ok(score)
    }

    fn advise(&self, _: &FessState<N>, score: Score, _: &[ScoredMove], consult: &mut dyn FnMut(Advisor)) {
        consult(&|child| (child.score < score).then_some(0));
    }

    fn has_turned_out_lost(&self, state: &FessState<N>) -> Result<bool, Limit> {
        self.deadlocks.borrow().matches_learned_deadlock(state)
    }

    fn is_lost(&mut self, state: &FessState<N>) -> Result<bool, Limit> {
        self.deadlocks.borrow_mut().is_lost(state)
    }
}

//! A search that heads for one layout of the crates, the hub, on the cheapest matching to it.

use super::atlas::{Atlas, FAR};
use super::macros::{Macros, count_regions};
use super::score::Field;
use super::state::State;
use super::traps::SharedTraps;
use super::tree::{Advisor, Child, Guide, Score};
use crate::search::{Budget, Limit};
use crate::sokoban::bound::lanes::{self, Lanes};
use crate::sokoban::bound::{IMPOSSIBLE, Matching};
use crate::sokoban::engine::{Board, CellSet, Way};

const FIELDS: [Field; 4] = Field::laid_out([1, 8, 12, 24]);
const ASTRAY: Field = FIELDS[0];
const REGIONS: Field = FIELDS[1];
const AT_HOME: Field = FIELDS[2];
const DISTANCE: Field = FIELDS[3];

/// A crate that cannot get to the hub is no deadlock.
const DETOUR: i32 = 1 << 16;

pub struct Homing<'a, const N: usize> {
    board: &'a Board<N>,
    traps: SharedTraps<'a, N>,
    macros: Macros<'a, N>,
    /// By class: its cells in the hub, and a row that bars those of the others.
    homes: Vec<(CellSet<N>, Vec<Lanes>)>,
    /// By cell, the pushes to each cell of the hub.
    distances: Vec<Vec<Lanes>>,
    matching: Matching,
    budget: &'a Budget<'a>,
}

impl<'a, const N: usize> Homing<'a, N> {
    /// `hub` has a cell for each slot.
    pub fn new(
        board: &'a Board<N>,
        atlas: &Atlas<N>,
        traps: SharedTraps<'a, N>,
        hub: &[usize],
        budget: &'a Budget<'a>,
    ) -> Self {
        let cost = |pushes: u16| if pushes == FAR { DETOUR } else { pushes.into() };
        let row = |cell: usize| lanes::row_of(hub.iter().map(|&home| cost(atlas.pushes(cell, home))), 0);
        let homes = board.classes.iter().map(|class| {
            let bars = (0..hub.len()).map(|slot| if class.slots.contains(&slot) { 0 } else { IMPOSSIBLE });
            (hub[class.slots.clone()].iter().copied().collect(), lanes::row_of(bars, 0))
        });
        Self {
            board,
            traps,
            macros: Macros::new(board, budget),
            homes: homes.collect(),
            distances: (0..board.grid.is_floor.len()).map(row).collect(),
            matching: Matching::new(hub.len()),
            budget,
        }
    }
}

impl<const N: usize> Guide<N> for Homing<'_, N> {
    fn cell_mask(&self) -> Score {
        ASTRAY.mask() | REGIONS.mask() | AT_HOME.mask()
    }

    fn expand(&mut self, state: &State<N>, children: &mut Vec<Child>) -> Result<Score, Limit> {
        let Self { board, traps, macros, homes, distances, matching, budget } = self;
        let (traps, regions, own) =
            (traps.borrow(), count_regions(board, state), |slot: usize| &homes[board.class_of[slot]]);
        state.present().for_each(|(slot, cell)| matching.set_row(slot, &distances[cell], &own(slot).1));
        let is_home = |slot: usize, cell: usize| usize::from(own(slot).0.contains(cell));
        let at_home: usize = state.present().map(|(slot, cell)| is_home(slot, cell)).sum();
        let matched = |distance: i64| {
            ASTRAY.fewer((distance >= DETOUR.into()).into()) | DISTANCE.fewer(distance as usize)
        };
        let score =
            matched(matching.solve(budget)?) | REGIONS.fewer(regions as usize) | AT_HOME.more(at_home);
        let misplaced = board.misplaced(&state.position);
        let movable = traps.movable(state, &misplaced)?;
        for (slot, from) in state.present().filter(|&(_, cell)| movable.contains(cell)) {
            let (others, first) = (misplaced - CellSet::only(from), children.len());
            macros.each(state, slot, (Way::Push, &board.class(slot).live), |arrival| {
                let to = arrival.step.to as usize;
                if !traps.freezes(&arrival.crates, &others, slot, to) {
                    let score = REGIONS.fewer((regions + arrival.more_regions) as usize)
                        | AT_HOME.more(at_home + is_home(slot, to) - is_home(slot, from));
                    children.push(Child { step: arrival.step, score, opens: false });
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

    fn advise(&self, _: &State<N>, score: Score, _: &[Child], consult: &mut dyn FnMut(Advisor)) {
        consult(&|child| (child.score < score).then_some(0));
    }

    fn has_turned_out_lost(&self, state: &State<N>) -> Result<bool, Limit> {
        self.traps.borrow().is_condemned(state)
    }

    fn is_lost(&mut self, state: &State<N>) -> Result<bool, Limit> {
        self.traps.borrow_mut().is_lost(state)
    }
}

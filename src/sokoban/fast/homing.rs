//! A search that heads for one layout of the crates, by pushes or by pulls, on the cheapest matching to it.

use super::atlas::Atlas;
use super::bases::Bases;
use super::distances::Distances;
use super::macros::{Macros, Way, count_regions};
use super::score::Field;
use super::state::State;
use super::traps::SharedTraps;
use super::tree::{Advisor, Child, Guide, Score};
use crate::search::{Budget, Limit};
use crate::sokoban::bound::Matching;
use crate::sokoban::engine::{Board, CellSet};

const FIELDS: [Field; 4] = Field::laid_out([1, 8, 12, 24]);
const ASTRAY: Field = FIELDS[0];
const REGIONS: Field = FIELDS[1];
const AT_HOME: Field = FIELDS[2];
const DISTANCE: Field = FIELDS[3];

/// A crate that cannot get home is no deadlock, unless home is the goal.
const DETOUR: i32 = 1 << 16;

/// What tells the lost positions, which also says which way the search goes.
pub enum Heading<'a, const N: usize> {
    Forwards(SharedTraps<'a, N>),
    Backwards(Bases<N>),
}

pub struct Homing<'a, const N: usize> {
    board: &'a Board<'a, N>,
    heading: Heading<'a, N>,
    macros: Macros<'a, N>,
    /// By class.
    homes: Vec<CellSet<N>>,
    distances: Distances,
    matching: Matching,
    budget: &'a Budget<'a>,
}

impl<'a, const N: usize> Homing<'a, N> {
    /// `homes` has a cell for each slot.
    pub fn new(
        board: &'a Board<'a, N>,
        atlas: &Atlas<N>,
        heading: Heading<'a, N>,
        homes: &[usize],
        budget: &'a Budget<'a>,
    ) -> Self {
        let is_forwards = matches!(heading, Heading::Forwards(_));
        let distance = |cell: usize, home: usize| {
            if is_forwards { atlas.pushes(cell, home) } else { atlas.pushes(home, cell) }
        };
        Self {
            board,
            heading,
            macros: Macros::new(board, budget),
            homes: board
                .classes
                .iter()
                .map(|class| homes[class.slots.clone()].iter().copied().collect())
                .collect(),
            distances: Distances::new(board, homes, distance, DETOUR),
            matching: Matching::new(homes.len()),
            budget,
        }
    }
}

impl<const N: usize> Guide<N> for Homing<'_, N> {
    fn cell_mask(&self) -> Score {
        ASTRAY.mask() | REGIONS.mask() | AT_HOME.mask()
    }

    fn expand(&mut self, state: &State<N>, children: &mut Vec<Child>) -> Result<Score, Limit> {
        let Self { board, heading, macros, homes, distances, matching, budget } = self;
        let (crates, regions, size) =
            (&state.position.crates, count_regions(board, state), board.class_of.len());
        distances.fill(matching, board, &state.position.cells);
        let is_home = |slot: usize, cell: usize| usize::from(homes[board.class_of[slot]].contains(cell));
        let at_home: usize = state.present().map(|(slot, cell)| is_home(slot, cell)).sum();
        let score = |distance: i64, regions: i32, at_home: usize| {
            ASTRAY.fewer((distance >= DETOUR.into()).into())
                | REGIONS.fewer(regions as usize)
                | AT_HOME.more(at_home)
                | DISTANCE.fewer(distance as usize)
        };
        let (own, misplaced) =
            (score(matching.solve(budget)?, regions, at_home), board.misplaced(&state.position));
        let (way, movable) = match heading {
            Heading::Forwards(traps) => (Way::Push, traps.borrow().movable(state, &misplaced)),
            Heading::Backwards(_) => {
                (Way::Pull, board.around(&(board.stands(crates, Way::Pull) & state.region)))
            }
        };
        for (slot, from) in state.present().filter(|&(_, cell)| movable.contains(cell)) {
            let (class, first) = (board.class_of[slot], children.len());
            let onto = if let Heading::Backwards(bases) = heading {
                bases.anywhere
            } else {
                board.classes[class].live
            };
            macros.each(state, slot, (way, &onto), |arrival| {
                let (to, others) = (arrival.step.to as usize, misplaced - CellSet::only(from));
                if !matches!(heading, Heading::Forwards(traps) if traps.borrow().freezes(&arrival.crates, &others, slot, to)) {
                    children.push(Child { step: arrival.step, score: (regions + arrival.more_regions) as Score, opens: false });
                }
                true
            })?;
            for child in &mut children[first..] {
                let to = child.step.to as usize;
                let distance =
                    matching.total_with_row(slot, distances.row(to), distances.barred(class), budget)?;
                child.score =
                    score(distance, child.score as i32, at_home + is_home(slot, to) - is_home(slot, from));
            }
        }
        budget.spend(children.len() * (20 + 2 * size))?;
        Ok(own)
    }

    fn advise(&self, _: &State<N>, score: Score, _: &[Child], consult: &mut dyn FnMut(Advisor)) {
        consult(&|child| (child.score < score).then_some(0));
    }

    fn has_turned_out_lost(&self, state: &State<N>) -> Result<bool, Limit> {
        if let Heading::Forwards(traps) = &self.heading {
            traps.borrow().is_condemned(state)
        } else {
            Ok(false)
        }
    }

    fn is_lost(&mut self, state: &State<N>) -> Result<bool, Limit> {
        match &mut self.heading {
            Heading::Forwards(traps) => traps.borrow_mut().is_lost(state),
            Heading::Backwards(bases) => bases.is_lost(self.board, state, self.budget),
        }
    }
}

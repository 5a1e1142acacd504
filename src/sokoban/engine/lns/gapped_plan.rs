//! The two halves of a plan, and one repair of either.

use super::gap::Gap;
use super::half_plan::{HalfPlan, Move};
use super::neighbourhood::neighbourhood;
use super::repair::{Repaired, Repairer};
use super::settings::Settings;
use crate::hash::Random;
use crate::search::{Budget, Lease, Limit};
use crate::sokoban::engine::board::{Board, CellSet, CrateStep, Position, Way};
use crate::sokoban::engine::deadlock::last_regions;

/// The tables of the halves, the gap and the repairs.
const BYTES_PER_CELL: usize = 200;
const LEAST_FREED: usize = 2;

/// Pushes from the start and pulls from the solved board, which need not meet yet.
pub struct GappedPlan<'a, const N: usize> {
    board: &'a Board<N>,
    budget: &'a Budget<'a>,
    /// By way.
    pub halves: [HalfPlan<'a, N>; 2],
    pub gap: Gap<'a, N>,
    repairer: Repairer<'a, N>,
    _lease: Lease<'a>,
}

impl<'a, const N: usize> GappedPlan<'a, N> {
    /// It has no moves yet. `goal` has a target for each slot. None if the crates cannot be pulled off those.
    pub fn new(
        board: &'a Board<N>,
        goal: Vec<usize>,
        settings: Settings,
        budget: &'a Budget<'a>,
    ) -> Result<Option<Self>, Limit> {
        let mut lease = budget.lease();
        lease.grow(board.grid.is_floor.len() * BYTES_PER_CELL)?;
        budget.spend(50 * board.grid.is_floor.len())?;
        let crates: CellSet<N> = goal.iter().copied().collect();
        let entrances: Vec<usize> =
            last_regions(board, crates, budget)?.iter().filter_map(CellSet::first).collect();
        let Some(&agent) = entrances.first() else { return Ok(None) };
        let halves = [
            HalfPlan::new(board, Way::Push, board.start.clone(), vec![board.start.agent], budget),
            HalfPlan::new(board, Way::Pull, Position { agent, crates, cells: goal }, entrances, budget),
        ];
        let mut gap = Gap::new(board, settings, budget);
        gap.pair_by_cells(&halves);
        Ok(Some(Self { board, budget, halves, gap, repairer: Repairer::new(board, budget), _lease: lease }))
    }

    /// The cell of a crate at the front of this way, and that of its mate.
    pub fn cell_and_home(&self, way: Way, slot: usize) -> (usize, usize) {
        let [own, other] = from(way, &self.halves);
        (own.front.cells[slot], other.front.cells[self.gap.mate(way, slot)])
    }

    pub fn defects(&self, way: Way) -> Vec<usize> {
        let is_defect = |&slot: &usize| matches!(self.cell_and_home(way, slot), (cell, home) if cell != home);
        (0..self.board.start.cells.len()).filter(is_defect).collect()
    }

    /// Whether the agent cannot walk from one front to the other.
    pub fn is_agent_apart(&self) -> bool {
        !self.halves[0].region.meets(&self.halves[1].region)
    }

    pub fn pair_cheaply(&mut self, way: Way, slots: &[usize]) -> Result<(), Limit> {
        self.gap.pair_cheaply(from(way, &self.halves), slots)
    }

    /// Frees a crate and its neighbours in one half. Returns whether that has made the plan better.
    pub fn repair_around(&mut self, way: Way, slot: usize, random: &mut Random) -> Result<bool, Limit> {
        self.budget.spend(6 * self.board.floor.len() + 20 * self.board.start.cells.len())?;
        let halves = from(way, &self.halves);
        let count = LEAST_FREED + random.below(self.gap.settings.most_freed + 1 - LEAST_FREED);
        self.gap.measure(way, &[self.cell_and_home(way, slot).1])?;
        let slots = neighbourhood(&self.board.grid, (halves, &self.gap), slot, count, random);
        let homes: Vec<usize> = slots.iter().map(|&slot| self.cell_and_home(way, slot).1).collect();
        self.gap.measure(way, &homes)?;
        let repaired = self.repairer.repair(&self.gap, halves, (&slots, &homes), random)?;
        let Some(Repaired { agent, moves, is_better }) = repaired else { return Ok(false) };
        self.halves[way as usize].replace(agent, moves)?;
        self.pair_cheaply(way, &slots).map(|()| is_better)
    }

    /// The pushes and the pulls.
    pub fn length(&self) -> usize {
        self.halves.iter().map(|half| half.moves.len()).sum()
    }

    /// Once there is no gap, lets the halves meet after so many pushes.
    pub fn meet_after(&mut self, count: usize) -> Result<(), Limit> {
        let pushes: Vec<CrateStep> = self.pushes().collect();
        let [forwards, backwards] = &mut self.halves;
        let last_agent = pushes.last().map_or(forwards.root.agent, |last| last.agent);
        forwards.replace(forwards.root.agent, pushes[..count].iter().copied().map(Move::new).collect())?;
        backwards.replace(
            last_agent,
            pushes[count..].iter().rev().map(|push| Move::new(push.undone())).collect(),
        )?;
        self.gap.pair_by_cells(&self.halves);
        Ok(())
    }

    /// The crates after each push, once there is no gap.
    pub fn layouts(&self) -> impl Iterator<Item = CellSet<N>> {
        self.pushes().scan(self.board.start.crates, |crates, push| {
            crates.relocate(push.from, push.to);
            Some(*crates)
        })
    }

    fn pushes(&self) -> impl Iterator<Item = CrateStep> {
        let [forwards, backwards] = &self.halves;
        forwards
            .moves
            .iter()
            .map(|push| push.step)
            .chain(backwards.moves.iter().rev().map(|pull| pull.step.undone()))
    }
}

/// The half of this way, and the other.
fn from<T>(way: Way, halves: &[T; 2]) -> [&T; 2] {
    [way, way.opposite()].map(|way| &halves[way as usize])
}

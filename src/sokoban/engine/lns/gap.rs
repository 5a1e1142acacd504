//! What the gap between the two fronts costs.
//!
//! Each crate of one front has a *mate* in the other. A crate on another cell than its mate is a *defect*. As in
//! Morris's breakout method, a defect that resists repair makes its cells weigh more, until another is worth having instead.

use super::half_plan::HalfPlan;
use super::settings::{Aim, Settings};
use crate::search::{Budget, Lease, Limit};
use crate::sokoban::engine::board::{Board, CellSet, PushGraph, Way};
use crate::sokoban::engine::bound::{IMPOSSIBLE, Matching, lanes};

/// The distance that stands for none.
const FAR: u16 = u16::MAX;
/// The cost of a mate that is out of a crate's reach, which another pairing may mend.
const ASTRAY: i32 = 1 << 17;
/// What a defect costs, besides 1 for each move between it and its mate.
const DEFECT: i32 = 2;
/// The cost of a corral at a front. A defect or a vacant home that the agent cannot get to costs 1.
const CORRAL: i32 = 2;
/// What a repair that fails adds to the weights of its defect's cells.
const FAILURE: i32 = 4;
/// What it costs at least that the agent cannot walk from one front to the other.
const AGENT_APART: i32 = 10;
/// The distances may take one part in so many of the memory limit.
const PARTS_OF_MEMORY: usize = 32;

/// The pairing of the crates of the two fronts, and the costs of pairs.
pub struct Gap<'a, const N: usize> {
    board: &'a Board<N>,
    budget: &'a Budget<'a>,
    pub settings: Settings,
    pulls: PushGraph,
    /// By way and slot, the slot of the mate.
    mates: [Vec<usize>; 2],
    /// By way and cell: from each cell, the moves of a lone crate to that one. Empty until they are measured.
    distances: [Vec<Vec<u16>>; 2],
    /// By way and cell, what a defect there costs more.
    weights: [Vec<i32>; 2],
    agent_weight: i32,
    lease: Lease<'a>,
}

impl<'a, const N: usize> Gap<'a, N> {
    pub fn new(board: &'a Board<N>, settings: Settings, budget: &'a Budget<'a>) -> Self {
        let (cells, slots) = (board.grid.is_floor.len(), 0..board.start.cells.len());
        Self {
            board,
            budget,
            settings,
            pulls: board.pushes.reversed(),
            mates: [slots.clone().collect(), slots.collect()],
            distances: [vec![Vec::new(); cells], vec![Vec::new(); cells]],
            weights: [vec![0; cells], vec![0; cells]],
            agent_weight: 0,
            lease: budget.lease(),
        }
    }

    pub fn mate(&self, way: Way, slot: usize) -> usize {
        self.mates[way as usize][slot]
    }

    /// Pairs the crates that are on the same cells, and the others of each class in the order of their cells.
    pub fn pair_by_cells(&mut self, halves: &[HalfPlan<N>; 2]) {
        for class in &self.board.classes {
            let cells = halves.each_ref().map(|half| &half.front.cells[class.slots.clone()]);
            let [one, other]: [CellSet<N>; 2] = cells.map(|cells| cells.iter().copied().collect());
            let shared = one & other;
            let [forwards, backwards] = halves.each_ref().map(|half| {
                let mut slots: Vec<usize> = class.slots.clone().collect();
                slots.sort_by_key(|&slot| (shared.contains(half.front.cells[slot]), half.front.cells[slot]));
                slots
            });
            forwards.into_iter().zip(backwards).for_each(|(slot, mate)| self.pair(Way::Push, slot, mate));
        }
    }

    /// Pairs these crates of one half with each other's mates as cheaply as can be.
    pub fn pair_cheaply(&mut self, [own, other]: [&HalfPlan<N>; 2], slots: &[usize]) -> Result<(), Limit> {
        let mates: Vec<usize> = slots.iter().map(|&slot| self.mate(own.way, slot)).collect();
        let homes: Vec<usize> = mates.iter().map(|&mate| other.front.cells[mate]).collect();
        self.measure(own.way, &homes)?;
        self.budget.spend(100 + 2 * slots.len() * slots.len())?;
        let (mut matching, class_of) = (Matching::new(slots.len()), &self.board.class_of);
        for (row, &slot) in slots.iter().enumerate() {
            let costs = homes.iter().map(|&home| self.cost(own.way, own.front.cells[slot], home));
            let barred =
                mates.iter().map(|&mate| if class_of[mate] == class_of[slot] { 0 } else { IMPOSSIBLE });
            matching.set_row(row, &lanes::row_of(costs, 0), &lanes::row_of(barred, 0));
        }
        matching.solve(self.budget)?;
        slots
            .iter()
            .zip(matching.assignment())
            .for_each(|(&slot, &column)| self.pair(own.way, slot, mates[column]));
        Ok(())
    }

    fn pair(&mut self, way: Way, slot: usize, mate: usize) {
        self.mates[way as usize][slot] = mate;
        self.mates[way.opposite() as usize][mate] = slot;
    }

    /// Works out the distances to these cells. It may forget those to any others.
    pub fn measure(&mut self, way: Way, homes: &[usize]) -> Result<(), Limit> {
        let cells = self.board.grid.is_floor.len();
        let graph = if way == Way::Push { &self.board.pushes } else { &self.pulls };
        if self.lease.bytes() > self.budget.memory_limit() / PARTS_OF_MEMORY {
            self.distances.iter_mut().for_each(|tables| tables.fill(Vec::new()));
            self.lease.shrink(self.lease.bytes());
        }
        for &home in homes {
            let table = &mut self.distances[way as usize][home];
            if table.is_empty() {
                self.budget.spend(6 * cells)?;
                self.lease.grow(cells * size_of::<u16>())?;
                let distances = graph.distances([home].into_iter());
                *table = (0..cells).map(|cell| graph.least_at(cell, &distances).unwrap_or(FAR)).collect();
            }
        }
        Ok(())
    }

    /// The moves of a lone crate to a home that has been measured.
    pub fn distance(&self, way: Way, cell: usize, home: usize) -> u16 {
        self.distances[way as usize][home][cell]
    }

    /// For a crate on `cell` in the front of this way, whose mate is on a home that has been measured.
    #[inline]
    pub fn cost(&self, way: Way, cell: usize, home: usize) -> i32 {
        let weight = self.weights[way as usize][cell] + self.weights[way.opposite() as usize][home];
        match (self.distance(way, cell, home), self.settings.aim) {
            (0, _) => 0,
            (FAR, _) => ASTRAY,
            (moves, Aim::SmallerGap { thrift }) => DEFECT + (1 + thrift) * i32::from(moves) + weight,
            (moves, Aim::FewerPushes) => moves.into(),
        }
    }

    /// What counts against a front besides its defects: how hard it is for the agent to get around, and to them.
    pub fn penalty(
        &self,
        crates: &CellSet<N>,
        region: &CellSet<N>,
        other: &HalfPlan<N>,
    ) -> Result<i32, Limit> {
        let (board, homes) = (self.board, other.front.crates);
        self.budget.spend(10 + 6 * N)?;
        let mut corrals = 0;
        for _ in board.regions(*crates | *region) {
            self.budget.spend(5 + 3 * N)?;
            corrals += 1;
        }
        let out_of_reach = (*crates - homes - board.around(region)) | (homes - *crates - *region);
        let apart = if region.meets(&other.region) { 0 } else { AGENT_APART + self.agent_weight };
        Ok(CORRAL * corrals + out_of_reach.len() as i32 + apart)
    }

    pub fn raise_weights(&mut self, way: Way, cell: usize, home: usize) {
        self.weights[way as usize][cell] += FAILURE;
        self.weights[way.opposite() as usize][home] += FAILURE;
    }

    pub fn raise_agent_weight(&mut self) {
        self.agent_weight += 2 * FAILURE;
    }

    /// Takes an eighth off every weight.
    pub fn smooth_weights(&mut self) {
        let weights = self.weights.iter_mut().flatten().chain([&mut self.agent_weight]);
        weights.for_each(|weight| *weight = *weight * 7 / 8);
    }
}

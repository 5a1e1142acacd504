//! Beams from the start and from the solved board, each aimed at the other's front.
//!
//! A beam that fails has mostly gone wrong towards its end. So its front moves on by the first part of its way, and
//! the other side has the next turn. What is left between the fronts gets looser, until one beam crosses it.

use super::evaluation::Weights;
use super::pheromone::Pheromone;
use super::search::{BeamLimits, BeamPath, BeamSearch};
use crate::hash::Random;
use crate::search::{Budget, Limit};
use crate::sokoban::Step;
use crate::sokoban::engine::board::{Board, CellSet, Position, Way, walk};
use crate::sokoban::engine::bound::chosen_targets;
use crate::sokoban::engine::deadlock::last_regions;

/// So many beams are run before both fronts go back to their ends.
const BEAMS_PER_ATTEMPT: u32 = 12;
/// A front moves on by so many hundredths of a beam's way.
const PART_KEPT: usize = 40;
const USUAL_WIDTH: usize = 8;
/// Every third attempt has narrow beams that go on for long without progress, as a long manoeuvre needs.
const PATIENCE: [u32; 3] = [400, 20, 20];

/// A search by attempts, each of which runs beams from both ends in turn.
pub struct FrontToFront<'a, const N: usize> {
    board: &'a Board<N>,
    budget: &'a Budget<'a>,
    random: Random,
    pheromone: Pheromone,
    attempts: u64,
    attempt: Attempt<N>,
    /// All the work that it has been given, and the part of that which it has done.
    granted: u64,
    spent: u64,
}

#[derive(Default)]
struct Attempt<const N: usize> {
    beams: u32,
    /// By way: the crates on the way from its end to its front, without those at the front.
    layouts: [Vec<CellSet<N>>; 2],
    /// By way. None until a beam has left that end.
    fronts: [Option<Position<N>>; 2],
}

impl<'a, const N: usize> FrontToFront<'a, N> {
    pub fn new(board: &'a Board<N>, seed: u64, budget: &'a Budget<'a>) -> Self {
        let (random, attempt) = (Random::new(seed), Attempt::default());
        let pheromone = Pheromone::new(board.grid.is_floor.len());
        Self { board, budget, random, pheromone, attempts: 1, attempt, granted: 0, spent: 0 }
    }

    /// Goes on for about this much work. What a beam takes beyond that is made up for the next time.
    pub fn run(&mut self, work: u64) -> Result<Option<Vec<Step>>, Limit> {
        self.granted = self.granted.saturating_add(work);
        while self.spent < self.granted {
            let began = self.budget.work();
            let steps = self.run_beam()?;
            self.spent += self.budget.work() - began;
            if steps.is_some() {
                return Ok(steps);
            }
        }
        Ok(None)
    }

    fn run_beam(&mut self) -> Result<Option<Vec<Step>>, Limit> {
        let way = if (self.attempts + u64::from(self.attempt.beams)).is_multiple_of(2) {
            Way::Pull
        } else {
            Way::Push
        };
        let BeamPath { mut positions, arrives } = self.search(way)?;
        let attempt = &mut self.attempt;
        attempt.beams += 1;
        if !arrives {
            positions.truncate(1 + positions.len() * PART_KEPT / 100);
        }
        let front = positions.pop();
        attempt.layouts[way as usize].extend(positions.iter().map(|position| position.crates));
        if let Some(front) = front.as_ref().filter(|_| arrives) {
            let [forwards, backwards] = &attempt.layouts;
            let layouts = forwards.iter().chain([&front.crates]).chain(backwards.iter().rev());
            return Ok(walk::spell_out(self.board, layouts.skip(1).copied()));
        }
        if front.is_none() || attempt.beams == BEAMS_PER_ATTEMPT {
            (self.attempts, self.attempt) = (self.attempts + 1, Attempt::default());
        } else {
            attempt.fronts[way as usize] = front;
        }
        Ok(None)
    }

    /// Every fourth attempt is twice as wide, every sixteenth four times, and so on. All slowly get wider.
    fn limits(&self) -> BeamLimits {
        let turn = self.attempts as usize % PATIENCE.len();
        let doublings = self.attempts.trailing_zeros() / 2 + self.attempts.ilog2() / 4;
        let width = (USUAL_WIDTH << doublings) / if turn == 0 { 2 } else { 1 };
        BeamLimits { width, patience: PATIENCE[turn], work: self.granted / 2 }
    }

    /// A beam from one front to the other.
    fn search(&mut self, way: Way) -> Result<BeamPath<N>, Limit> {
        let (level, budget) = (self.board, self.budget);
        let [start, end] = &self.attempt.fronts;
        let start = start.as_ref().unwrap_or(&level.start);
        budget.spend(100 * level.grid.is_floor.len())?;
        let goal = match end {
            Some(end) => Some(end.cells.clone()),
            None => chosen_targets(level, start, budget)?,
        };
        let Some(goal) = goal else { return Ok(BeamPath { positions: Vec::new(), arrives: false }) };
        let mut lease = budget.lease();
        lease.grow(Board::<N>::bytes(&level.grid, level.classes.len()))?;
        let board = level.with_ends(start.clone(), &goal, budget)?;
        let regions = match end {
            Some(end) => vec![board.reach(CellSet::only(end.agent), &end.crates)],
            None => last_regions(&board, budget)?,
        };
        let solved = |agent: usize| Position { agent, crates: board.targets, cells: goal.clone() };
        let roots: Vec<Position<N>> = match way {
            Way::Push => vec![board.start.clone()],
            Way::Pull => regions.iter().filter_map(CellSet::first).map(solved).collect(),
        };
        let last_region = regions.into_iter().fold(CellSet::EMPTY, |all, region| all | region);
        let preferences = (Weights::random(&mut self.random), &self.pheromone, self.random.next());
        let limits = self.limits();
        let path = BeamSearch::new(&board, (way, last_region), preferences, budget)?.run(&roots, limits)?;
        let homes = if way == Way::Push { board.targets } else { board.start.crates };
        self.pheromone.learn(&board, (way, homes), &path.positions, &mut self.random);
        Ok(path)
    }
}

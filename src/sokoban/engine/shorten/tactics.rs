//! Ways to shorten a plan. The next turn goes to the one that has had the least work since it last gained.

use super::segment::{RerouteScope, Rerouting, reroute};
use crate::hash::{Set, hash_of};
use crate::search::{Limit, if_it_fits};
use crate::sokoban::Step;
use crate::sokoban::engine::board::{CellSet, Position, USUAL_WORDS, walk};
use crate::sokoban::engine::context::SolverContext;
use crate::sokoban::engine::cost::PlanCost;
use crate::sokoban::engine::exact::VicinitySize;
use crate::sokoban::engine::fess::SearchFactory;
use crate::sokoban::engine::lns::NeighbourhoodShortening;

#[derive(Clone, Copy, Debug)]
enum Tactic {
    /// Segment after segment of so many pushes, each half over the one before.
    Reroute(RerouteScope, usize),
    /// A feature-space search for a new ending, below the pushes of the plan.
    NewEnding,
    /// Large neighbourhood search: new ways for a few crates at a time, all through the plan.
    Repairs,
    /// Large neighbourhood search for another plan with few pushes, afresh or from a part of this one.
    NewPlan,
}

const fn near(displaced: usize, pushes: usize) -> Tactic {
    Tactic::Reroute(RerouteScope::Near(VicinitySize { displaced, only_reorders: false }), pushes)
}

const fn reorder(displaced: usize, pushes: usize) -> Tactic {
    Tactic::Reroute(RerouteScope::Near(VicinitySize { displaced, only_reorders: true }), pushes)
}

/// The tactics that cut pushes, each with its weight.
const FOR_PUSHES: [(Tactic, u64); 11] = [
    (Tactic::Repairs, 8),
    (Tactic::NewPlan, 24),
    (Tactic::Reroute(RerouteScope::All, 16), 1),
    (Tactic::Reroute(RerouteScope::All, 40), 1),
    (Tactic::NewEnding, 4),
    (near(1, 60), 1),
    (near(1, 150), 1),
    (reorder(1, WHOLE), 1),
    // It saves no pushes, but it brings those of one crate together.
    (Tactic::Reroute(RerouteScope::Swaps, 120), 1),
    (near(2, 50), 1),
    (near(1, WHOLE), 1),
];
const FOR_MOVES: [(Tactic, u64); 5] = [
    (Tactic::Reroute(RerouteScope::Swaps, 120), 4),
    (near(1, 16), 2),
    (reorder(4, 30), 1),
    (near(1, 50), 1),
    (near(3, WHOLE), 1),
];
/// Costs must fit in 31 bits, and feature-space search counts pushes in 16.
const WHOLE: usize = 60_000;
/// An attempt at a segment takes about this much work for the square of its pushes. It may take more while its tactic gains nothing.
const WORK_FOR_PUSHES: u64 = 1000;
const WORK_FOR_MOVES: u64 = 2000;
/// For an attempt of a tactic that has no segments.
const WORK_FOR_WHOLE_PLAN: u64 = 3_000_000;

/// Improves a plan with several tactics, and gives most work to those that have lately gained.
pub struct Shortener<'s, 'a, const N: usize> {
    context: &'s SolverContext<'a, N>,
    price: PlanCost,
    tactics: Vec<TacticState>,
    /// The hashes of the segments and tactics on which more work would be wasted.
    settled: Set<u64>,
    factory: Option<SearchFactory<'a, N>>,
    neighbourhoods: NeighbourhoodShortening<'a, N>,
}

struct TacticState {
    tactic: Tactic,
    weight: u64,
    /// The work that it has had. A gain cuts this to an eighth.
    fruitless_work: u64,
    /// Where its next segment begins.
    cursor: usize,
    /// It has nothing left to try on this plan.
    is_done: bool,
}

impl<'s, 'a, const N: usize> Shortener<'s, 'a, N> {
    pub fn new(context: &'s SolverContext<'a, N>, price: PlanCost) -> Self {
        let tactics = if price == PlanCost::Pushes { &FOR_PUSHES[..] } else { &FOR_MOVES[..] };
        let untried =
            |&(tactic, weight)| TacticState { tactic, weight, fruitless_work: 0, cursor: 0, is_done: false };
        Self {
            context,
            price,
            tactics: tactics.iter().map(untried).collect(),
            settled: Set::default(),
            factory: None,
            neighbourhoods: NeighbourhoodShortening::new(
                context.board,
                context.budget.work() + context.seed.get(),
                context.budget,
            ),
        }
    }

    /// A proof needs a plan that meets its bound, and nothing less. A new ending is the likeliest to be that.
    pub fn for_a_proof(mut self) -> Self {
        for state in &mut self.tactics {
            state.weight = match state.tactic {
                Tactic::Repairs => 2,
                Tactic::NewPlan => 6,
                Tactic::NewEnding => 12,
                Tactic::Reroute(..) => state.weight,
            };
        }
        self
    }

    /// Goes on for about this much work, unless the plan comes to cost no more than `floor`.
    pub fn run(&mut self, steps: &mut Vec<Step>, floor: u32, work: u64) -> Result<(), Limit> {
        let SolverContext { board, budget, .. } = *self.context;
        let until = budget.work().saturating_add(work);
        let mut lease = budget.lease();
        let pushes = PlanCost::Pushes.of(steps) as usize;
        if pushes >= WHOLE || board.affordable(work) == 0 {
            return Ok(());
        }
        lease.grow(2 * pushes * (size_of::<Position<N>>() + size_of_val(&board.start.cells[..])))?;
        let mut way: Vec<Position<N>> = walk::positions(board, steps).collect();
        let price = self.price;
        while budget.work() < until && self.price.of(steps) > floor && (2..=WHOLE).contains(&way.len()) {
            let Some(index) = self.next_tactic(way.len()) else { break };
            let began = budget.work();
            let layouts = self.attempt(index, &way, floor, until - began)?;
            budget.spend(100 + layouts.as_ref().map_or(0, |it| it.len() * (20 + board.floor.len() / 2)))?;
            self.tactics[index].fruitless_work += budget.work() - began;
            // Another order of pushes may leave named crates in each other's places.
            if let Some(better) = layouts
                .and_then(|it| walk::spell_out(board, it))
                .filter(|it| price.rank(it) < price.rank(steps) && walk::solves(board, it))
            {
                *steps = better;
                way = walk::positions(board, steps).collect();
                self.tactics[index].fruitless_work /= 8;
                self.tactics.iter_mut().for_each(|it| it.is_done = false);
            }
        }
        Ok(())
    }

    fn next_tactic(&self, pushes: usize) -> Option<usize> {
        let waiting = self.tactics.iter().enumerate().filter(|(_, it)| !it.is_done);
        Some(
            waiting
                .min_by_key(|(_, it)| (it.fruitless_work + self.usual_work(it.tactic, pushes)) / it.weight)?
                .0,
        )
    }

    fn usual_work(&self, tactic: Tactic, pushes: usize) -> u64 {
        let rate = if self.price == PlanCost::Pushes { WORK_FOR_PUSHES } else { WORK_FOR_MOVES };
        match tactic {
            Tactic::Reroute(RerouteScope::Swaps, _) => 0,
            Tactic::Reroute(_, segment) => rate * (segment.min(pushes) as u64 + 10).pow(2),
            Tactic::NewEnding | Tactic::Repairs | Tactic::NewPlan => WORK_FOR_WHOLE_PLAN,
        }
    }

    /// Another way to the goal, as the crates after each push. It may be no better, or not even possible.
    fn attempt(
        &mut self,
        index: usize,
        way: &[Position<N>],
        floor: u32,
        most_work: u64,
    ) -> Result<Option<Vec<CellSet<N>>>, Limit> {
        let TacticState { tactic, fruitless_work, cursor, .. } = self.tactics[index];
        let context = self.context;
        let usual_work = self.usual_work(tactic, way.len());
        let (scope, pushes) = match tactic {
            Tactic::Reroute(scope, pushes) => (scope, pushes),
            Tactic::Repairs | Tactic::NewPlan => {
                return self.search_neighbourhoods(index, way, most_work.min(usual_work));
            }
            Tactic::NewEnding => {
                // Every fourth attempt gets twice the work, every sixteenth four times, and so on.
                let allowance = usual_work << ((cursor + 1).trailing_zeros() / 2);
                self.tactics[index].cursor += 1;
                return self.find_new_ending(index, way, floor, most_work.min(allowance));
            }
        };
        let firsts = (0..way.len().saturating_sub(1 + pushes / 2).max(1)).step_by(pushes / 2);
        let segments = firsts.map(|first| (first, &way[first..way.len().min(first + pushes + 1)]));
        let key = |segment: &[Position<N>]| {
            hash_of((index, segment[0].crates, segment[segment.len() - 1].crates, segment.len()))
        };
        let open = segments.filter(|(_, segment)| !self.settled.contains(&key(segment)));
        let Some((first, segment)) = open.min_by_key(|&(first, _)| first.wrapping_sub(cursor)) else {
            self.tactics[index].is_done = true;
            return Ok(None);
        };
        self.tactics[index].cursor = first + 1;
        let segments = (way.len() / segment.len()) as u64;
        let work = usual_work.max(fruitless_work / segments).min(most_work);
        let Rerouting { layouts, is_settled } =
            reroute(context.board, segment, (scope, self.price), work, context.budget)?;
        if is_settled {
            self.settled.insert(key(segment));
        }
        let crates = |positions: &[Position<N>]| positions.iter().map(|it| it.crates).collect::<Vec<_>>();
        Ok((layouts != crates(&segment[1..]))
            .then(|| [crates(&way[1..=first]), layouts, crates(&way[first + segment.len()..])].concat()))
    }

    fn search_neighbourhoods(
        &mut self,
        index: usize,
        way: &[Position<N>],
        work: u64,
    ) -> Result<Option<Vec<CellSet<N>>>, Limit> {
        let found = match self.tactics[index].tactic {
            Tactic::Repairs => if_it_fits(self.neighbourhoods.repair(way, work))?,
            // There it would take far more than its work just to pair the crates with targets.
            _ if self.context.board.is_large() => None,
            _ => if_it_fits(self.neighbourhoods.new_plan(way, work))?,
        };
        self.tactics[index].is_done = found.is_none();
        Ok(found.flatten())
    }

    fn find_new_ending(
        &mut self,
        index: usize,
        way: &[Position<N>],
        floor: u32,
        work: u64,
    ) -> Result<Option<Vec<CellSet<N>>>, Limit> {
        // With spare targets, the plan may fill others than feature-space search does.
        if const { N <= USUAL_WORDS }
            && self.context.board.has_one_goal()
            && let Some(tables) = self.context.tables()?
        {
            let factory = match &mut self.factory {
                Some(factory) => factory,
                none => none.insert(self.context.factory(tables)?),
            };
            return factory.find_new_ending(way, floor, work);
        }
        self.tactics[index].is_done = true;
        Ok(None)
    }
}

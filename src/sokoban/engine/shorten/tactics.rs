//! Ways to shorten a plan, which compete: the next turn goes to the one that has had the least work since it last gained.

use super::Price;
use super::leg::{Rerouting, Scope, reroute};
use super::vicinity::Leeway;
use crate::hash::{Set, hash_of};
use crate::search::Limit;
use crate::sokoban::Step;
use crate::sokoban::engine::workshop::Workshop;
use crate::sokoban::engine::{CellSet, Position, walk};
use crate::sokoban::fast::{MOST_WORDS, Nursery};

#[derive(Clone, Copy, Debug)]
enum Tactic {
    /// Leg after leg of so many pushes, each half over the one before.
    Reroute(Scope, usize),
    /// A fast search for a new ending.
    Economise,
}

const fn near(strays: usize, pushes: usize) -> Tactic {
    Tactic::Reroute(Scope::Near(Leeway { strays, only_reorders: false }), pushes)
}

const fn reorder(strays: usize, pushes: usize) -> Tactic {
    Tactic::Reroute(Scope::Near(Leeway { strays, only_reorders: true }), pushes)
}

/// Each with its weight.
const FOR_PUSHES: [(Tactic, u64); 9] = [
    (Tactic::Reroute(Scope::All, 16), 1),
    (Tactic::Reroute(Scope::All, 40), 1),
    (Tactic::Economise, 4),
    (near(1, 60), 1),
    (near(1, 150), 1),
    (reorder(1, WHOLE), 1),
    // It saves no pushes, but it brings those of one crate together.
    (Tactic::Reroute(Scope::Swaps, 120), 1),
    (near(2, 50), 1),
    (near(1, WHOLE), 1),
];
const FOR_MOVES: [(Tactic, u64); 5] = [
    (Tactic::Reroute(Scope::Swaps, 120), 4),
    (near(1, 16), 2),
    (reorder(4, 30), 1),
    (near(1, 50), 1),
    (near(3, WHOLE), 1),
];
/// Costs must fit in 31 bits, and the fast searches count pushes in 16.
const WHOLE: usize = 60_000;
/// An attempt at a leg takes about this much work for the square of its pushes. It may take more while its tactic gains nothing.
const WORK_FOR_PUSHES: u64 = 1000;
const WORK_FOR_MOVES: u64 = 2000;
const SHORTEST_ECONOMY: u64 = 3_000_000;

pub struct Shortener<'s, 'a, const N: usize> {
    shop: &'s Workshop<'a, N>,
    price: Price,
    contestants: Vec<Contestant>,
    /// The hashes of the legs and tactics on which more work would be wasted.
    settled: Set<u64>,
    nursery: Option<Nursery<'a, N>>,
}

struct Contestant {
    tactic: Tactic,
    weight: u64,
    /// The work that it has had. A gain forgives most of that.
    drought: u64,
    /// Where its next leg begins.
    cursor: usize,
    /// It has nothing left to try on this plan.
    is_done: bool,
}

impl<'s, 'a, const N: usize> Shortener<'s, 'a, N> {
    pub fn new(shop: &'s Workshop<'a, N>, price: Price) -> Self {
        let tactics = if price == Price::Pushes { &FOR_PUSHES[..] } else { &FOR_MOVES[..] };
        let contestant =
            |&(tactic, weight)| Contestant { tactic, weight, drought: 0, cursor: 0, is_done: false };
        Self {
            shop,
            price,
            contestants: tactics.iter().map(contestant).collect(),
            settled: Set::default(),
            nursery: None,
        }
    }

    /// Goes on for about this much work, unless the plan comes to cost no more than `floor`.
    pub fn run(&mut self, steps: &mut Vec<Step>, floor: u32, work: u64) -> Result<(), Limit> {
        let Workshop { board, budget, .. } = *self.shop;
        let (until, mut lease) = (budget.work().saturating_add(work), budget.lease());
        let pushes = Price::Pushes.of(steps) as usize;
        if pushes >= WHOLE {
            return Ok(());
        }
        lease.grow(2 * pushes * (size_of::<Position<N>>() + size_of_val(&board.start.cells[..])))?;
        let mut way: Vec<Position<N>> = walk::positions(board, steps).collect();
        let price = self.price;
        let rank = |steps: &[Step]| (price.of(steps), steps.len());
        while budget.work() < until && self.price.of(steps) > floor && (2..=WHOLE).contains(&way.len()) {
            let Some(index) = self.next_contestant(way.len()) else { break };
            let began = budget.work();
            let layouts = self.attempt(index, &way, floor, until - began)?;
            budget.spend(100 + layouts.as_ref().map_or(0, |it| it.len() * (20 + board.floor.len() / 2)))?;
            self.contestants[index].drought += budget.work() - began;
            // Another order of pushes may leave named crates in each other's places.
            if let Some(better) = layouts
                .and_then(|it| walk::spell_out(board, it))
                .filter(|it| rank(it) < rank(steps) && walk::solves(board, it))
            {
                *steps = better;
                way = walk::positions(board, steps).collect();
                self.contestants[index].drought /= 8;
                self.contestants.iter_mut().for_each(|it| it.is_done = false);
            }
        }
        Ok(())
    }

    fn next_contestant(&self, pushes: usize) -> Option<usize> {
        let waiting = self.contestants.iter().enumerate().filter(|(_, it)| !it.is_done);
        Some(waiting.min_by_key(|(_, it)| (it.drought + self.usual_work(it.tactic, pushes)) / it.weight)?.0)
    }

    fn usual_work(&self, tactic: Tactic, pushes: usize) -> u64 {
        let rate = if self.price == Price::Pushes { WORK_FOR_PUSHES } else { WORK_FOR_MOVES };
        match tactic {
            Tactic::Reroute(Scope::Swaps, _) => 0,
            Tactic::Reroute(_, leg) => rate * (leg.min(pushes) as u64 + 10).pow(2),
            Tactic::Economise => SHORTEST_ECONOMY,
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
        let Contestant { tactic, drought, cursor, .. } = self.contestants[index];
        let (shop, usual_work) = (self.shop, self.usual_work(tactic, way.len()));
        let Tactic::Reroute(scope, pushes) = tactic else {
            // Every fourth attempt gets twice the work, every sixteenth four times, and so on.
            let stake = usual_work << ((cursor + 1).trailing_zeros() / 2);
            self.contestants[index].cursor += 1;
            return self.economise(index, way, floor, most_work.min(stake));
        };
        let firsts = (0..way.len().saturating_sub(1 + pushes / 2).max(1)).step_by(pushes / 2);
        let legs = firsts.map(|first| (first, &way[first..way.len().min(first + pushes + 1)]));
        let key = |leg: &[Position<N>]| hash_of((index, leg[0].crates, leg[leg.len() - 1].crates, leg.len()));
        let open = legs.filter(|(_, leg)| !self.settled.contains(&key(leg)));
        let Some((first, leg)) = open.min_by_key(|&(first, _)| first.wrapping_sub(cursor)) else {
            self.contestants[index].is_done = true;
            return Ok(None);
        };
        self.contestants[index].cursor = first + 1;
        let legs = (way.len() / leg.len()) as u64;
        let work = usual_work.max(drought / legs).min(most_work);
        let Rerouting { layouts, is_settled } =
            reroute(shop.board, leg, (scope, self.price), work, shop.budget)?;
        self.settled.extend(is_settled.then(|| key(leg)));
        let crates = |positions: &[Position<N>]| positions.iter().map(|it| it.crates).collect::<Vec<_>>();
        Ok((layouts != crates(&leg[1..]))
            .then(|| [crates(&way[1..=first]), layouts, crates(&way[first + leg.len()..])].concat()))
    }

    fn economise(
        &mut self,
        index: usize,
        way: &[Position<N>],
        floor: u32,
        work: u64,
    ) -> Result<Option<Vec<CellSet<N>>>, Limit> {
        // With spare targets, the plan may fill others than the fast searches do.
        if const { N <= MOST_WORDS }
            && self.shop.board.has_one_goal()
            && let Some(site) = self.shop.site()?
        {
            let nursery = match &mut self.nursery {
                Some(nursery) => nursery,
                none => none.insert(self.shop.nursery(site)?),
            };
            return nursery.economise(way, floor, work);
        }
        self.contestants[index].is_done = true;
        Ok(None)
    }
}

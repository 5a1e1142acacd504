//! The strategies, which take turns by work done.

use super::atlas::Atlas;
use super::bases::{Bases, solved_states};
use super::homing::{Heading, Homing};
use super::macros::Way;
use super::meeting::Meeting;
use super::packing::Packing;
use super::state::{State, scrambled};
use super::traps::{SharedTraps, Traps};
use super::tree::{Guide, Score, Tree};
use super::unpacking::{Unpacking, is_unpacked, plan_of};
use crate::search::{Budget, Limit};
use crate::sokoban::Step;
use crate::sokoban::engine::Board;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Strategy {
    /// Forwards along the packing plan.
    Pack,
    /// The same, but it clears crates far out of the way.
    PackAndClear,
    /// Backwards to the start.
    Retreat,
    /// Backwards to a loose position, the hub.
    Loosen,
    /// Forwards to the hub.
    Approach,
    /// Forwards, filling the targets in the order that the way to the hub gives.
    PackInOrder,
    /// Forwards to the solved board.
    Direct,
    /// Short searches, each along a packing plan of its own, with ties broken by chance.
    Gamble,
}

/// Each with its share of a round.
const STRATEGIES: [(Strategy, u64); 8] = [
    (Strategy::Pack, 4),
    (Strategy::PackAndClear, 3),
    (Strategy::Retreat, 2),
    (Strategy::Loosen, 1),
    (Strategy::Approach, 1),
    (Strategy::PackInOrder, 1),
    (Strategy::Direct, 1),
    (Strategy::Gamble, 2),
];
/// For the search for the packing plan, until it has one for every crate.
const PLANNING_SHARES: u64 = 2;
const SHORTEST_GAMBLE: u64 = 8_000_000;

pub struct Portfolio<'a, const N: usize> {
    board: &'a Board<'a, N>,
    atlas: &'a Atlas<'a, N>,
    budget: &'a Budget<'a>,
    traps: SharedTraps<'a, N>,
    solved: Vec<State<N>>,
    planner: Tree<'a, N>,
    /// By strategy: its search, and the score of the plan or the hub that it was started for.
    searches: [Option<(Tree<'a, N>, Score)>; STRATEGIES.len()],
    gambles: u64,
}

impl Strategy {
    fn way(self) -> Way {
        if matches!(self, Self::Retreat | Self::Loosen) { Way::Pull } else { Way::Push }
    }
}

impl<'a, const N: usize> Portfolio<'a, N> {
    /// None if the solved board cannot be taken apart.
    pub fn new(
        board: &'a Board<'a, N>,
        atlas: &'a Atlas<'a, N>,
        budget: &'a Budget<'a>,
    ) -> Result<Option<Self>, Limit> {
        let solved = solved_states(board);
        if solved.is_empty() {
            return Ok(None);
        }
        let planner =
            Tree::new(Box::new(Unpacking::new(board, atlas, true, budget)), &solved, board, budget)?;
        let (traps, searches) = (Traps::shared(board, budget)?, Default::default());
        Ok(Some(Self { board, atlas, budget, traps, solved, planner, searches, gambles: 0 }))
    }

    /// Gives each strategy its share of about this much work.
    pub fn round(&mut self, work: u64) -> Result<Option<Vec<Step>>, Limit> {
        let share = work / STRATEGIES.iter().map(|it| it.1).sum::<u64>();
        unpack(&mut self.planner, PLANNING_SHARES * share, self.budget)?;
        for (strategy, shares) in STRATEGIES {
            let steps = if strategy == Strategy::Gamble {
                self.gamble(shares * share)?
            } else {
                self.resume(strategy, shares * share)?
            };
            if steps.is_some() {
                return Ok(steps);
            }
        }
        Ok(None)
    }

    /// The search starts afresh if there is now a better plan or hub for it.
    fn resume(&mut self, strategy: Strategy, work: u64) -> Result<Option<Vec<Step>>, Limit> {
        let old = self.searches[strategy as usize].take();
        let source = match (strategy, &self.searches[Strategy::Loosen as usize]) {
            (Strategy::Approach | Strategy::PackInOrder, Some((loosening, _))) => loosening,
            _ => &self.planner,
        };
        let basis =
            if strategy.way() == Way::Pull || strategy == Strategy::Direct { 0 } else { source.best().0 };
        let mut tree = match old.filter(|old| old.1 == basis) {
            Some((tree, _)) => tree,
            None => self.plant(self.guide(strategy, source)?, strategy.way())?,
        };
        let steps = self.meeting(strategy.way()).pursue(&mut tree, work);
        self.searches[strategy as usize] = Some((tree, basis));
        steps
    }

    fn guide(&self, strategy: Strategy, source: &Tree<N>) -> Result<Box<dyn Guide<N> + 'a>, Limit> {
        let Self { board, atlas, budget, .. } = *self;
        let homing = |heading, homes: &[usize]| Box::new(Homing::new(board, atlas, heading, homes, budget));
        let forwards = Heading::Forwards(self.traps.clone());
        Ok(match strategy {
            Strategy::Retreat => homing(Heading::Backwards(Bases::new(board, atlas)), &board.start.cells),
            Strategy::Loosen => Box::new(Unpacking::new(board, atlas, false, budget)),
            Strategy::Approach => homing(forwards, &source.state(source.best().1).position.cells),
            Strategy::Direct => homing(forwards, &self.solved[0].position.cells),
            _ => Box::new(self.packing(source, strategy == Strategy::PackAndClear)?),
        })
    }

    /// The lengths follow the ruler sequence, so that each length gets about the same work in all.
    fn gamble(&mut self, work: u64) -> Result<Option<Vec<Step>>, Limit> {
        let Self { board, atlas, budget, .. } = *self;
        let until = budget.work() + work;
        loop {
            let (stake, chance) =
                (SHORTEST_GAMBLE << (self.gambles + 1).trailing_zeros(), scrambled(self.gambles));
            if budget.work() + stake / 2 > until {
                return Ok(None);
            }
            self.gambles += 1;
            let mut planner = self
                .plant(Box::new(Unpacking::new(board, atlas, true, budget).by_chance(chance)), Way::Pull)?;
            unpack(&mut planner, stake / 2, budget)?;
            let mut tree =
                self.plant(Box::new(self.packing(&planner, chance & 1 == 1)?.by_chance(chance)), Way::Push)?;
            if let Some(steps) = self.meeting(Way::Push).pursue(&mut tree, stake)? {
                return Ok(Some(steps));
            }
        }
    }

    fn packing(&self, planner: &Tree<N>, clears: bool) -> Result<Packing<'a, N>, Limit> {
        let plan = plan_of(planner, self.board, self.budget)?;
        Ok(Packing::new(self.board, self.atlas, plan, self.traps.clone(), clears, self.budget))
    }

    fn plant(&self, guide: Box<dyn Guide<N> + 'a>, way: Way) -> Result<Tree<'a, N>, Limit> {
        let start = [State::start(self.board)];
        Tree::new(guide, if way == Way::Push { &start } else { &self.solved }, self.board, self.budget)
    }

    fn meeting(&self, way: Way) -> Meeting<'_, 'a, N> {
        let opposed = STRATEGIES.iter().filter(|it| it.0.way() != way);
        let others = opposed.filter_map(|it| Some(&self.searches[it.0 as usize].as_ref()?.0)).collect();
        Meeting { board: self.board, budget: self.budget, way, others }
    }
}

fn unpack<const N: usize>(planner: &mut Tree<N>, work: u64, budget: &Budget) -> Result<(), Limit> {
    let until = budget.work() + work;
    while !is_unpacked(planner) && budget.work() < until && planner.grow()?.is_some() {}
    Ok(())
}

//! The search along a packing plan, kept to the positions that may still be solved in fewer pushes than a ceiling.
//!
//! Under a ceiling just above a proven bound it is A*'s last layer, in the order that packs best.

use super::macros::Macros;
use super::nursery::Nursery;
use super::packing::{Packing, WASTE};
use super::state::State;
use super::trail::Hop;
use super::tree::{Advisor, Child, Growth, Guide, Score, Tree};
use crate::hash::Map;
use crate::search::{Budget, Lease, Limit};
use crate::sokoban::bound::{Bound, Change, Conflict, SharedGroups};
use crate::sokoban::deadlock::Freeze;
use crate::sokoban::engine::{Board, CellSet, Position};

impl<const N: usize> Nursery<'_, N> {
    /// One short search for a plan with fewer pushes than the one that goes this `way`. It keeps a part of that plan's
    /// beginning, and gives the crates after each push. No plan has fewer than `floor`.
    pub fn economise(
        &mut self,
        way: &[Position<N>],
        floor: u32,
        work: u64,
    ) -> Result<Option<Vec<CellSet<N>>>, Limit> {
        let (board, budget) = (&self.site.board, self.budget);
        let kept = if self.roll(4) > 0 { self.roll(way.len() as u64 * 7 / 8) as usize } else { 0 };
        let mut root = State::new(board, way[kept].cells.iter().copied(), way[kept].agent);
        root.pushes = kept as u16;
        let packing = if self.roll(2) == 0 {
            self.plan_further(work)?;
            let (clears, seed) = (self.roll(3) > 0, self.roll(u64::MAX));
            self.packing(&self.planner, clears)?.by_chance(seed)
        } else {
            self.packing_by_chance(work)?
        };
        let mut guide = Thrifty::new(board, packing, self.groups.clone(), way.len() as u32 - 1, budget)?;
        let Some(least) = guide.total(&root)?.map(|total| total.max(floor)) else { return Ok(None) };
        // Of what the plan wastes, it may waste nothing, a third, two thirds, or nearly all.
        let thirds = self.roll(7).div_ceil(2) as u32;
        guide.ceiling = guide.ceiling.min(least + 1 + guide.ceiling.saturating_sub(least) * thirds / 3);
        let mut tree =
            Tree::new(Box::new(guide), &[root.clone()], board, budget)?.favouring_novelty(self.roll(2) == 0);
        let until = budget.work() + work;
        while budget.work() < until
            && let Some(Growth { node, state, .. }) = tree.grow()?
        {
            if board.misplaced(&state.position).is_empty() {
                let hops =
                    tree.way_to(node).into_iter().map(|(before, step)| Hop::of(&tree.state(before), step));
                let rest = Macros::new(board, budget).spell_out(root, &hops.collect::<Vec<Hop>>())?;
                return Ok(rest.map(|rest| way[1..=kept].iter().map(|it| it.crates).chain(rest).collect()));
            }
        }
        Ok(None)
    }
}

struct Thrifty<'a, const N: usize> {
    board: &'a Board<N>,
    packing: Packing<'a, N>,
    bound: Bound<'a, N>,
    groups: SharedGroups<'a, N>,
    freeze: Freeze<N>,
    conflicts: Vec<Conflict<N>>,
    ceiling: u32,
    /// By hash, the fewest pushes after which a position has been seen.
    cheapest: Map<u64, u16>,
    lease: Lease<'a>,
}

impl<'a, const N: usize> Thrifty<'a, N> {
    fn new(
        board: &'a Board<N>,
        packing: Packing<'a, N>,
        groups: SharedGroups<'a, N>,
        ceiling: u32,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Limit> {
        let (bound, freeze, (conflicts, cheapest)) =
            (Bound::new(board, budget)?, Freeze::new(board), Default::default());
        Ok(Self {
            board,
            packing,
            bound,
            groups,
            freeze,
            conflicts,
            ceiling,
            cheapest,
            lease: budget.lease(),
        })
    }

    /// The fewest pushes of a plan through the state, if those are below the ceiling.
    fn total(&mut self, state: &State<N>) -> Result<Option<u32>, Limit> {
        let (position, groups) = (&state.position, self.groups.borrow());
        if groups.assess(&position.crates, position.agent, &mut self.conflicts)? {
            return Ok(None);
        }
        let frozen = self.freeze.frozen(self.board, &position.crates);
        let rest = self.bound.start_among(position, &frozen, &self.conflicts, groups.prices())?;
        Ok(rest.map(|rest| rest + u32::from(state.pushes)).filter(|&total| total < self.ceiling))
    }

    /// Pushes are wasted in twos.
    fn waste(&self, total: u32) -> Score {
        WASTE.more((self.ceiling - total) as usize / 2)
    }
}

impl<const N: usize> Guide<N> for Thrifty<'_, N> {
    fn cell_mask(&self) -> Score {
        self.packing.cell_mask() | WASTE.mask()
    }

    fn expand(&mut self, state: &State<N>, children: &mut Vec<Child>) -> Result<Score, Limit> {
        let Some(own) = self.total(state)? else { return Ok(Score::MAX) };
        let score = self.packing.expand(state, children)?;
        for mut child in std::mem::take(children) {
            let change = Change {
                slot: child.step.slot.into(),
                to: child.step.to.into(),
                agent: child.step.agent.into(),
            };
            let pushes = u32::from(state.pushes) + u32::from(child.step.pushes);
            let total = self.bound.after(&state.position, change, None)?.map(|rest| own.max(pushes + rest));
            if let Some(total) = total.filter(|&total| total < self.ceiling) {
                child.score |= self.waste(total);
                children.push(child);
            }
        }
        Ok(score | self.waste(own))
    }

    fn advise(&self, state: &State<N>, score: Score, children: &[Child], consult: &mut dyn FnMut(Advisor)) {
        self.packing.advise(state, score, children, consult);
    }

    fn is_lost(&mut self, state: &State<N>) -> Result<bool, Limit> {
        self.lease.grow(3 * size_of::<(u64, u16)>())?;
        let cheapest = self.cheapest.entry(state.hash()).or_insert(u16::MAX);
        *cheapest = state.pushes.min(*cheapest);
        Ok(*cheapest < state.pushes || self.total(state)?.is_none() || self.packing.is_lost(state)?)
    }

    fn has_turned_out_lost(&self, state: &State<N>) -> Result<bool, Limit> {
        self.packing.has_turned_out_lost(state)
    }

    fn counts_pushes(&self) -> bool {
        true
    }
}

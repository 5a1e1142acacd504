//! The search along a packing plan, kept to the positions that may still be solved in fewer pushes than a ceiling.
//!
//! Under a ceiling just above a proven bound it is A*'s last layer, in the order that packs best.

use super::factory::SearchFactory;
use super::macro_moves::MacroMoves;
use super::meeting_table::MacroPush;
use super::packing_guide::{PackingGuide, WASTE};
use super::state::FessState;
use super::tree::{Advisor, FessTree, Guide, PlayedMove, Score, ScoredMove};
use crate::hash::Map;
use crate::search::{Budget, Lease, Limit};
use crate::sokoban::engine::board::{Board, CellSet, Position};
use crate::sokoban::engine::bound::{Conflict, CrateMove, Heuristic, SharedPatternDatabase};
use crate::sokoban::engine::deadlock::FreezeTest;

impl<const N: usize> SearchFactory<'_, N> {
    /// One short search for a plan with fewer pushes than the one that goes this `way`. It keeps a part of that plan's
    /// beginning, and gives the crates after each push. No plan has fewer than `floor`.
    pub fn find_new_ending(
        &mut self,
        way: &[Position<N>],
        floor: u32,
        work: u64,
    ) -> Result<Option<Vec<CellSet<N>>>, Limit> {
        let board = &self.tables.board;
        let budget = self.budget;
        let kept = if self.random.below(4) > 0 { self.random.below(way.len() * 7 / 8) } else { 0 };
        let mut root = FessState::new(board, way[kept].cells.iter().copied(), way[kept].agent);
        root.pushes = kept as u16;
        let packing = if self.random.below(2) == 0 {
            self.plan_further(work)?;
            let clears = self.random.below(3) > 0;
            let seed = self.random.next();
            self.packing(&self.planner, clears)?.with_noise(seed)
        } else {
            self.randomised_packing(work)?
        };
        let mut guide =
            CostBoundedGuide::new(board, packing, self.groups.clone(), way.len() as u32 - 1, budget)?;
        let Some(least) = guide.total(&root)?.map(|total| total.max(floor)) else { return Ok(None) };
        // Of what the plan wastes, it may waste nothing, a third, two thirds, or nearly all.
        let thirds = self.random.below(7).div_ceil(2) as u32;
        guide.ceiling = guide.ceiling.min(least + 1 + guide.ceiling.saturating_sub(least) * thirds / 3);
        let mut tree = FessTree::new(Box::new(guide), &[root.clone()], board, budget)?
            .favouring_novelty(self.random.below(2) == 0);
        let until = budget.work() + work;
        while budget.work() < until
            && let Some(PlayedMove { node, state, .. }) = tree.grow()?
        {
            if board.misplaced(&state.position).is_empty() {
                let pushes = tree
                    .way_to(node)
                    .into_iter()
                    .map(|(before, step)| MacroPush::of(&tree.state(before), step));
                let rest =
                    MacroMoves::new(board, budget).spell_out(root, &pushes.collect::<Vec<MacroPush>>())?;
                return Ok(rest.map(|rest| way[1..=kept].iter().map(|it| it.crates).chain(rest).collect()));
            }
        }
        Ok(None)
    }
}

struct CostBoundedGuide<'a, const N: usize> {
    board: &'a Board<N>,
    packing: PackingGuide<'a, N>,
    bound: Heuristic<'a, N>,
    groups: SharedPatternDatabase<'a, N>,
    freeze: FreezeTest<N>,
    conflicts: Vec<Conflict<N>>,
    ceiling: u32,
    /// By hash, the fewest pushes after which a position has been seen.
    cheapest: Map<u64, u16>,
    lease: Lease<'a>,
}

impl<'a, const N: usize> CostBoundedGuide<'a, N> {
    fn new(
        board: &'a Board<N>,
        packing: PackingGuide<'a, N>,
        groups: SharedPatternDatabase<'a, N>,
        ceiling: u32,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Limit> {
        let (bound, freeze, (conflicts, cheapest)) =
            (Heuristic::new(board, budget)?, FreezeTest::new(board), Default::default());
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
    fn total(&mut self, state: &FessState<N>) -> Result<Option<u32>, Limit> {
        let position = &state.position;
        let groups = self.groups.borrow();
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

impl<const N: usize> Guide<N> for CostBoundedGuide<'_, N> {
    fn cell_mask(&self) -> Score {
        self.packing.cell_mask() | WASTE.mask()
    }

    fn expand(&mut self, state: &FessState<N>, children: &mut Vec<ScoredMove>) -> Result<Score, Limit> {
        let Some(own) = self.total(state)? else { return Ok(Score::MAX) };
        let score = self.packing.expand(state, children)?;
        for mut child in std::mem::take(children) {
            let change = CrateMove {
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

    fn advise(
        &self,
        state: &FessState<N>,
        score: Score,
        children: &[ScoredMove],
        consult: &mut dyn FnMut(Advisor),
    ) {
        self.packing.advise(state, score, children, consult);
    }

    fn is_lost(&mut self, state: &FessState<N>) -> Result<bool, Limit> {
        self.lease.grow(3 * size_of::<(u64, u16)>())?;
        let cheapest = self.cheapest.entry(state.hash()).or_insert(u16::MAX);
        *cheapest = state.pushes.min(*cheapest);
        Ok(*cheapest < state.pushes || self.total(state)?.is_none() || self.packing.is_lost(state)?)
    }

    fn has_turned_out_lost(&self, state: &FessState<N>) -> Result<bool, Limit> {
        self.packing.has_turned_out_lost(state)
    }

    fn counts_pushes(&self) -> bool {
        true
    }
}

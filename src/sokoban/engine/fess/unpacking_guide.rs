//! The search for a packing plan. It pulls the crates off the solved board, and lets them vanish where crates start.

use super::geometry::{FAR, FloorGeometry};
use super::macro_moves::{MacroMoves, count_regions};
use super::packing_plan::{PackingPlan, Placement};
use super::rooms::Rooms;
use super::score::Feature;
use super::start_cells::StartCells;
use super::state::{FessState, MacroMove};
use super::tree::{Advisor, FessTree, Guide, Score, ScoredMove};
use crate::hash::scrambled;
use crate::search::{Budget, Limit};
use crate::sokoban::engine::board::{Board, CellSet, Way};

const FEATURES: [Feature; 5] = Feature::laid_out([12, 8, 12, 8, 22]);
const LEFT: Feature = FEATURES[0];
const REGIONS: Feature = FEATURES[1];
const ON_TARGETS: Feature = FEATURES[2];
const ROOMS: Feature = FEATURES[3];
const REMOTENESS: Feature = FEATURES[4];

/// A crate that stays in its room must go this far to vanish.
const LONG_WAY: u16 = 6;
const NOISE: u16 = 8;

/// Steers a backward search that pulls the crates off their targets, for a packing plan or a hub.
pub struct UnpackingGuide<'a, const N: usize> {
    board: &'a Board<N>,
    geometry: &'a FloorGeometry<N>,
    bases: StartCells<N>,
    macros: MacroMoves<'a, N>,
    rooms: Rooms<N>,
    budget: &'a Budget<'a>,
    /// The targets in dead ends, which are filled first.
    holes: CellSet<N>,
    lets_vanish: bool,
    /// By cell, what a pull from or to there adds to its length.
    noise: Vec<u16>,
}

impl<'a, const N: usize> UnpackingGuide<'a, N> {
    pub fn new(
        board: &'a Board<N>,
        geometry: &'a FloorGeometry<N>,
        lets_vanish: bool,
        budget: &'a Budget<'a>,
    ) -> Self {
        let mut holes = CellSet::EMPTY;
        let is_dead_end = |cell: usize, holes: &CellSet<N>| {
            (board.around(&CellSet::only(cell)) & (board.floor - *holes)).len() == 1
        };
        while let Some(hole) = (board.targets - holes).cells().find(|&cell| is_dead_end(cell, &holes)) {
            holes |= CellSet::only(hole);
        }
        let (bases, macros) = (StartCells::new(board, geometry), MacroMoves::new(board, budget));
        Self {
            board,
            geometry,
            bases,
            macros,
            rooms: Rooms::new(board),
            budget,
            holes,
            lets_vanish,
            noise: vec![0; board.grid.is_floor.len()],
        }
    }

    pub fn with_noise(mut self, seed: u64) -> Self {
        self.noise.iter_mut().zip(seed..).for_each(|(noise, seed)| *noise = scrambled(seed) as u16 % NOISE);
        self
    }

    /// Keeps only the pulls after which a crate vanishes, one for each crate, if there are any.
    fn keep_vanishing(&mut self, state: &FessState<N>, children: &mut Vec<ScoredMove>) -> Result<(), Limit> {
        let unused = self.bases.unused(state);
        if !children.iter().any(|child| unused.contains(child.step.to.into())) {
            return Ok(());
        }
        let sink = self.bases.sink(self.board, state, self.budget)?;
        if !(sink - state.region).is_empty() {
            return Ok(());
        }
        let mut vanishing: Vec<ScoredMove> = Vec::new();
        for &child in children.iter() {
            let from = state.origin(child.step);
            let to = child.step.to as usize;
            let step = MacroMove { vanishes: true, ..child.step };
            if sink.contains(to)
                && vanishing.last().is_none_or(|last| last.step.slot != step.slot)
                && (self.geometry.walk(from, to) >= LONG_WAY || self.rooms.are_apart(from, to))
                && self.bases.may_vanish(self.board, state, step, self.budget)?
            {
                let region =
                    self.board.reach(CellSet::only(to), &(state.position.crates - CellSet::only(from)));
                let step = MacroMove { agent: region.first().unwrap_or(to) as u16, ..step };
                vanishing.push(ScoredMove { step, score: child.score - LEFT.fewer(1), ..child });
            }
        }
        if !vanishing.is_empty() {
            *children = vanishing;
        }
        Ok(())
    }
}

/// Whether every crate has vanished in the best state of a search that [`UnpackingGuide`] guides.
pub fn is_unpacked<const N: usize>(tree: &FessTree<N>) -> bool {
    LEFT.is_zero(tree.best().0)
}

/// The way to that search's best state, played backwards.
pub fn plan_of<const N: usize>(
    tree: &FessTree<N>,
    board: &Board<N>,
    budget: &Budget,
) -> Result<PackingPlan<N>, Limit> {
    let best = tree.best().1;
    let initial: Vec<Placement> =
        tree.state(best).present().map(|(slot, cell)| Placement { slot, cell }).collect();
    let pulls =
        tree.way_to(best).into_iter().rev().map(|(before, step)| (tree.state(before).origin(step), step));
    let moves = pulls.filter(|(from, step)| *from != step.to as usize);
    let events: Vec<Placement> =
        moves.map(|(cell, step)| Placement { slot: step.slot.into(), cell }).collect();
    PackingPlan::new(board, &initial, &events, budget)
}

impl<const N: usize> Guide<N> for UnpackingGuide<'_, N> {
    fn cell_mask(&self) -> Score {
        LEFT.mask() | REGIONS.mask() | ON_TARGETS.mask() | ROOMS.mask()
    }

    fn expand(&mut self, state: &FessState<N>, children: &mut Vec<ScoredMove>) -> Result<Score, Limit> {
        let Self { board, geometry, bases, macros, rooms, budget, .. } = self;
        let crates = &state.position.crates;
        let regions = count_regions(board, state);
        let remoteness = crates.cells().map(|cell| geometry.remoteness[cell]).sum::<u32>();
        let left = LEFT.fewer(crates.len());
        let on_targets = (*crates & board.targets).len();
        let stands = board.stands(crates, Way::Pull);
        let onto = bases.live(state);
        let movable = board.around(&(stands & state.region));
        for (slot, from) in state.present().filter(|&(_, cell)| movable.contains(cell)) {
            let others = *crates - CellSet::only(from);
            let new_stands = (stands - state.region) & board.around(&others);
            rooms.start_from(&others);
            budget.spend(others.len() * 4 + 40 * N)?;
            macros.each(state, slot, (Way::Pull, &(onto - others)), |arrival| {
                let to = arrival.step.to as usize;
                let on_targets = on_targets + usize::from(board.targets.contains(to))
                    - usize::from(board.targets.contains(from));
                let score = left
                    | REGIONS.fewer((regions + arrival.more_regions) as usize)
                    | ON_TARGETS.fewer(on_targets)
                    | ROOMS.fewer(rooms.broken_with(&arrival.crates, to) as usize)
                    | REMOTENESS
                        .more((remoteness - geometry.remoteness[from] + geometry.remoteness[to]) as usize);
                children.push(ScoredMove {
                    step: arrival.step,
                    score,
                    opens: new_stands.meets(&arrival.region),
                });
                true
            })?;
        }
        budget.spend(children.len() * (20 + 4 * N))?;
        let score = left
            | REGIONS.fewer(regions as usize)
            | ON_TARGETS.fewer(on_targets)
            | ROOMS.fewer(rooms.start_from(crates) as usize)
            | REMOTENESS.more(remoteness as usize);
        if self.lets_vanish {
            self.keep_vanishing(state, children)?;
        }
        Ok(score)
    }

    fn advise(
        &self,
        state: &FessState<N>,
        score: Score,
        children: &[ScoredMove],
        consult: &mut dyn FnMut(Advisor),
    ) {
        let geometry = self.geometry;
        let targets = &self.board.targets;
        let ends = |child: &ScoredMove| (state.origin(child.step), child.step.to as usize);
        let is_in_a_hole = |child: &ScoredMove| u64::from(self.holes.contains(ends(child).0));
        if children.first().is_some_and(|child| child.step.vanishes) {
            return consult(&|child| {
                let (from, to) = ends(child);
                let is_packed = u64::from(targets.contains(from));
                Some(
                    is_packed << 63
                        | is_in_a_hole(child) << 62
                        | child.score & REGIONS.mask()
                        | u64::from(FAR - geometry.walk(from, to) - self.noise[from]),
                )
            });
        }
        consult(&|child| {
            let (from, to) = ends(child);
            let is_harmless = !REGIONS.worsens(score, child.score) && !ROOMS.worsens(score, child.score);
            let rank = is_in_a_hole(child) << 62
                | child.score & (REGIONS.mask() | ROOMS.mask())
                | u64::from(
                    (FAR - geometry.pushes(to, from)).saturating_sub(self.noise[from] + self.noise[to]),
                );
            (targets.contains(from) && is_harmless && REMOTENESS.improves(score, child.score)).then_some(rank)
        });
        for field in [REGIONS, ROOMS] {
            consult(&|child| field.improves(score, child.score).then_some(0));
        }
        consult(&|child| (child.opens && geometry.pushes(ends(child).0, ends(child).1) != FAR).then_some(0));
    }

    fn is_lost(&mut self, state: &FessState<N>) -> Result<bool, Limit> {
        self.bases.is_lost(self.board, state, self.budget)
    }
}

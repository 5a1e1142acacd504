//! The forward search, which follows a packing plan.

use super::deadlock_tests::SharedDeadlockTests;
use super::geometry::{FAR, FloorGeometry};
use super::macro_moves::{MacroMoves, count_regions};
use super::packing_plan::{CandidateStages, PackingPlan};
use super::rooms::Rooms;
use super::score::Feature;
use super::state::FessState;
use super::tree::{Advisor, Guide, Score, ScoredMove};
use crate::hash::scrambled;
use crate::search::{Budget, Limit};
use crate::sokoban::engine::board::{Board, CellSet, Way};

const FEATURES: [Feature; 7] = Feature::laid_out([11, 7, 7, 6, 7, 7, 18]);
const PACKED: Feature = FEATURES[0];
/// The pushes wasted so far. Only the guide that bounds the cost fills it in.
pub const WASTE: Feature = FEATURES[1];
const REGIONS: Feature = FEATURES[2];
const ROOMS: Feature = FEATURES[3];
const OUT_OF_PLAN: Feature = FEATURES[4];
const HOTSPOTS: Feature = FEATURES[5];
/// The sides of crates that the agent can reach, or else how far the crates are out of the way.
const EASE: Feature = FEATURES[6];

const NOISE: u32 = 4;

/// Steers a forward search along a packing plan.
pub struct PackingGuide<'a, const N: usize> {
    board: &'a Board<N>,
    geometry: &'a FloorGeometry<N>,
    plan: PackingPlan<N>,
    macros: MacroMoves<'a, N>,
    rooms: Rooms<N>,
    deadlocks: SharedDeadlockTests<'a, N>,
    budget: &'a Budget<'a>,
    /// In the latest expansion, the crates that are where the plan may want them.
    placed: CellSet<N>,
    candidates: CandidateStages,
    prefers_distance: bool,
    /// By cell, what a crate there adds to the last feature.
    noise: Vec<u32>,
}

impl<'a, const N: usize> PackingGuide<'a, N> {
    pub fn new(
        board: &'a Board<N>,
        geometry: &'a FloorGeometry<N>,
        plan: PackingPlan<N>,
        deadlocks: SharedDeadlockTests<'a, N>,
        prefers_distance: bool,
        budget: &'a Budget<'a>,
    ) -> Self {
        let macros = MacroMoves::new(board, budget);
        let rooms = Rooms::new(board);
        Self {
            board,
            geometry,
            plan,
            macros,
            rooms,
            deadlocks,
            budget,
            placed: CellSet::EMPTY,
            candidates: Vec::new(),
            prefers_distance,
            noise: vec![0; board.grid.is_floor.len()],
        }
    }

    pub fn with_noise(mut self, seed: u64) -> Self {
        self.noise.iter_mut().zip(seed..).for_each(|(noise, seed)| *noise = scrambled(seed) as u32 % NOISE);
        self
    }
}

impl<const N: usize> Guide<N> for PackingGuide<'_, N> {
    fn cell_mask(&self) -> Score {
        PACKED.mask() | REGIONS.mask() | OUT_OF_PLAN.mask()
    }

    fn expand(&mut self, state: &FessState<N>, children: &mut Vec<ScoredMove>) -> Result<Score, Limit> {
        let Self {
            board,
            geometry,
            plan,
            macros,
            rooms,
            deadlocks,
            budget,
            placed,
            candidates,
            prefers_distance,
            noise,
        } = self;
        let deadlocks = deadlocks.borrow();
        let crates = &state.position.crates;
        let regions = count_regions(board, state);
        *placed = state
            .present()
            .filter(|&(slot, cell)| plan.wants(board.class_of[slot], cell))
            .map(|it| it.1)
            .collect();
        plan.find_candidates(placed, candidates);
        let merit = |cell: usize| {
            if *prefers_distance {
                geometry.remoteness[cell] + noise[cell] * crates.len() as u32
            } else {
                noise[cell]
            }
        };
        let merits: u32 = crates.cells().map(merit).sum();
        let score = |crates: &CellSet<N>, placed: &CellSet<N>, region: &CellSet<N>, merits: u32| {
            let (packed, stage) = plan.progress(placed, candidates);
            let last =
                merits as usize + if *prefers_distance { 0 } else { (board.around(crates) & *region).len() };
            PACKED.more(packed) | OUT_OF_PLAN.fewer((stage.zone & *crates).len()) | EASE.more(last)
        };
        let misplaced = board.misplaced(&state.position);
        let movable = deadlocks.movable(state, &misplaced)?;
        let unreached_stands = board.stands(crates, Way::Push) - state.region;
        for (slot, from) in state.present().filter(|&(_, cell)| movable.contains(cell)) {
            let class = board.class_of[slot];
            let others = *crates - CellSet::only(from);
            let hotspots = geometry.hotspots(&others);
            let others_placed = *placed - CellSet::only(from);
            let new_stands = unreached_stands & board.around(&others);
            rooms.start_from(&others);
            budget.spend(others.len() * (N + 4) + 40 * N)?;
            macros.each(state, slot, (Way::Push, &board.classes[class].live), |arrival| {
                let to = arrival.step.to as usize;
                if !deadlocks.freezes(&arrival.crates, &(misplaced & others), slot, to) {
                    let placed =
                        if plan.wants(class, to) { others_placed | CellSet::only(to) } else { others_placed };
                    let score =
                        score(&arrival.crates, &placed, &arrival.region, merits - merit(from) + merit(to))
                            | REGIONS.fewer((regions + arrival.more_regions) as usize)
                            | ROOMS.fewer(rooms.broken_with(&arrival.crates, to) as usize)
                            | HOTSPOTS.fewer(geometry.hotspots_with(&others, &hotspots, to));
                    children.push(ScoredMove {
                        step: arrival.step,
                        score,
                        opens: new_stands.meets(&arrival.region),
                    });
                }
                true
            })?;
        }
        budget.spend(children.len() * (20 + 15 * N))?;
        Ok(score(crates, placed, &state.region, merits)
            | REGIONS.fewer(regions as usize)
            | ROOMS.fewer(rooms.start_from(crates) as usize)
            | HOTSPOTS.fewer(geometry.hotspots(crates).len()))
    }

    fn advise(
        &self,
        state: &FessState<N>,
        score: Score,
        children: &[ScoredMove],
        consult: &mut dyn FnMut(Advisor),
    ) {
        let geometry = self.geometry;
        let stage = self.plan.progress(&self.placed, &self.candidates).1;
        let keeps = |child: &ScoredMove, fields: &[Feature]| {
            fields.iter().all(|field| !field.worsens(score, child.score))
        };
        let ends = |child: &ScoredMove| (state.origin(child.step), child.step.to as usize);
        let is_reversible = |child: &ScoredMove| geometry.pushes(ends(child).1, ends(child).0) != FAR;
        // The crate that is nearest goes first, and as far as it can.
        let outwards = |from: u16, to: u16| {
            (to > from && to != FAR).then(|| u64::from(from) << 16 | u64::from(FAR - to))
        };
        for field in [PACKED, REGIONS, ROOMS, HOTSPOTS] {
            consult(&|child| (field.improves(score, child.score) && keeps(child, &[PACKED])).then_some(0));
        }
        consult(&|child| (child.opens && is_reversible(child) && keeps(child, &[PACKED])).then_some(0));
        if let Some(next) =
            stage.next.filter(|_| !children.iter().any(|child| PACKED.improves(score, child.score)))
        {
            consult(&|child| {
                let (from, to) = Some(ends(child)).filter(|_| keeps(child, &[PACKED, REGIONS, ROOMS]))?;
                outwards(geometry.walk(from, next), geometry.walk(to, next))
            });
        }
        if !OUT_OF_PLAN.is_zero(score) {
            consult(&|child| {
                let is_harmless =
                    is_reversible(child) && keeps(child, &[PACKED, REGIONS, ROOMS, OUT_OF_PLAN]);
                let (from, to) = Some(ends(child)).filter(|_| is_harmless)?;
                outwards(stage.to_zone[from], stage.to_zone[to])
            });
        }
    }

    fn has_turned_out_lost(&self, state: &FessState<N>) -> Result<bool, Limit> {
        self.deadlocks.borrow().matches_learned_deadlock(state)
    }

    fn is_lost(&mut self, state: &FessState<N>) -> Result<bool, Limit> {
        self.deadlocks.borrow_mut().is_lost(state)
    }
}

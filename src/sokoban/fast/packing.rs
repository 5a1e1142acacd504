//! The forward search, which follows a packing plan.

use super::atlas::{Atlas, FAR};
use super::macros::{Macros, count_regions};
use super::plan::{Candidates, Plan};
use super::rooms::Rooms;
use super::score::Field;
use super::state::State;
use super::traps::SharedTraps;
use super::tree::{Advisor, Child, Guide, Score};
use crate::hash::scrambled;
use crate::search::{Budget, Limit};
use crate::sokoban::engine::{Board, CellSet, Way};

const FIELDS: [Field; 7] = Field::laid_out([11, 7, 7, 6, 7, 7, 18]);
const PACKED: Field = FIELDS[0];
/// Left empty for a guide that counts pushes.
pub const WASTE: Field = FIELDS[1];
const REGIONS: Field = FIELDS[2];
const ROOMS: Field = FIELDS[3];
const OUT_OF_PLAN: Field = FIELDS[4];
const HOTSPOTS: Field = FIELDS[5];
/// The sides of crates that the agent can reach, or else how far the crates are out of the way.
const EASE: Field = FIELDS[6];

const NOISE: u32 = 4;

pub struct Packing<'a, const N: usize> {
    board: &'a Board<N>,
    atlas: &'a Atlas<N>,
    plan: Plan<N>,
    macros: Macros<'a, N>,
    rooms: Rooms<N>,
    traps: SharedTraps<'a, N>,
    budget: &'a Budget<'a>,
    /// Of the latest expansion: the crates that are where the plan may want them.
    placed: CellSet<N>,
    candidates: Candidates,
    prefers_distance: bool,
    /// By cell, what a crate there adds to the last feature.
    noise: Vec<u32>,
}

impl<'a, const N: usize> Packing<'a, N> {
    pub fn new(
        board: &'a Board<N>,
        atlas: &'a Atlas<N>,
        plan: Plan<N>,
        traps: SharedTraps<'a, N>,
        prefers_distance: bool,
        budget: &'a Budget<'a>,
    ) -> Self {
        let (macros, rooms) = (Macros::new(board, budget), Rooms::new(board));
        Self {
            board,
            atlas,
            plan,
            macros,
            rooms,
            traps,
            budget,
            placed: CellSet::EMPTY,
            candidates: Vec::new(),
            prefers_distance,
            noise: vec![0; board.grid.is_floor.len()],
        }
    }

    pub fn by_chance(mut self, seed: u64) -> Self {
        self.noise.iter_mut().zip(seed..).for_each(|(noise, seed)| *noise = scrambled(seed) as u32 % NOISE);
        self
    }
}

impl<const N: usize> Guide<N> for Packing<'_, N> {
    fn cell_mask(&self) -> Score {
        PACKED.mask() | REGIONS.mask() | OUT_OF_PLAN.mask()
    }

    fn expand(&mut self, state: &State<N>, children: &mut Vec<Child>) -> Result<Score, Limit> {
        let Self {
            board,
            atlas,
            plan,
            macros,
            rooms,
            traps,
            budget,
            placed,
            candidates,
            prefers_distance,
            noise,
        } = self;
        let traps = traps.borrow();
        let (crates, regions) = (&state.position.crates, count_regions(board, state));
        *placed = state
            .present()
            .filter(|&(slot, cell)| plan.wants(board.class_of[slot], cell))
            .map(|it| it.1)
            .collect();
        plan.find_candidates(placed, candidates);
        let merit = |cell: usize| {
            if *prefers_distance {
                atlas.remoteness[cell] + noise[cell] * crates.len() as u32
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
        let movable = traps.movable(state, &misplaced)?;
        let unreached_stands = board.stands(crates, Way::Push) - state.region;
        for (slot, from) in state.present().filter(|&(_, cell)| movable.contains(cell)) {
            let (class, others) = (board.class_of[slot], *crates - CellSet::only(from));
            let (hotspots, others_placed) = (atlas.hotspots(&others), *placed - CellSet::only(from));
            let new_stands = unreached_stands & board.around(&others);
            rooms.start_from(&others);
            budget.spend(others.len() * (N + 4) + 40 * N)?;
            macros.each(state, slot, (Way::Push, &board.classes[class].live), |arrival| {
                let to = arrival.step.to as usize;
                if !traps.freezes(&arrival.crates, &(misplaced & others), slot, to) {
                    let placed =
                        if plan.wants(class, to) { others_placed | CellSet::only(to) } else { others_placed };
                    let score =
                        score(&arrival.crates, &placed, &arrival.region, merits - merit(from) + merit(to))
                            | REGIONS.fewer((regions + arrival.more_regions) as usize)
                            | ROOMS.fewer(rooms.broken_with(&arrival.crates, to) as usize)
                            | HOTSPOTS.fewer(atlas.hotspots_with(&others, &hotspots, to));
                    children.push(Child {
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
            | HOTSPOTS.fewer(atlas.hotspots(crates).len()))
    }

    fn advise(&self, state: &State<N>, score: Score, children: &[Child], consult: &mut dyn FnMut(Advisor)) {
        let (atlas, stage) = (self.atlas, self.plan.progress(&self.placed, &self.candidates).1);
        let keeps =
            |child: &Child, fields: &[Field]| fields.iter().all(|field| !field.worsens(score, child.score));
        let ends = |child: &Child| (state.origin(child.step), child.step.to as usize);
        let is_reversible = |child: &Child| atlas.pushes(ends(child).1, ends(child).0) != FAR;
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
                outwards(atlas.walk(from, next), atlas.walk(to, next))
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

    fn has_turned_out_lost(&self, state: &State<N>) -> Result<bool, Limit> {
        self.traps.borrow().is_condemned(state)
    }

    fn is_lost(&mut self, state: &State<N>) -> Result<bool, Limit> {
        self.traps.borrow_mut().is_lost(state)
    }
}

//! One beam: the best few positions after each number of pushes, or of pulls.

use super::evaluation::{Evaluation, Weights};
use super::pheromone::Pheromone;
use crate::hash::{Map, Set, hash_of, scrambled};
use crate::search::{Budget, Lease, Limit};
use crate::sokoban::engine::board::{Board, CellSet, CrateStep, Position, Way, crate_token};
use crate::sokoban::engine::bound::{CrateMove, Heuristic};
use crate::sokoban::engine::deadlock::{CorralDeadlocks, FreezeTest, pi_corral, unpullable};

/// For each place in the beam, so many successors get the whole evaluation.
const EVALUATED_PER_PLACE: usize = 6;
/// A walk counts for at most this many steps, and for an eighth less with each push.
const LONGEST_WALK: usize = 8;
/// Scores start from this, so that favour does not take them below zero.
const NEUTRAL: u32 = 1 << 24;

/// How much a beam may take.
#[derive(Clone, Copy)]
pub struct BeamLimits {
    pub width: usize,
    /// It ends after this many steps without a lower bound than before, and one more for every four of its first.
    pub patience: u32,
    pub work: u64,
}

/// The way from a beam's root to the position that was nearest its goal.
pub struct BeamPath<const N: usize> {
    /// The root, and the position after each step.
    pub positions: Vec<Position<N>>,
    pub arrives: bool,
}

/// A position in the beam.
struct Member<const N: usize> {
    /// Its crates keep their slots.
    position: Position<N>,
    misplaced: CellSet<N>,
    region: CellSet<N>,
    crates_hash: u64,
    /// Its index in the trace.
    node: usize,
    /// In sixteenths of a step.
    recent_walk: u32,
    /// The pheromone on the way here.
    favour: i32,
    penalty: u32,
}

/// A successor, with the part of its score that is quick to work out.
struct Candidate {
    score: u32,
    /// The score with the parent's penalty, and a random number to break ties.
    rank: u64,
    parent: usize,
    change: CrateMove,
    recent_walk: u32,
    favour: i32,
}

/// A beam search across a board with one goal, from its start or towards it.
pub struct BeamSearch<'a, const N: usize> {
    board: &'a Board<N>,
    budget: &'a Budget<'a>,
    evaluation: Evaluation<'a, N>,
    /// By class.
    homes: Vec<CellSet<N>>,
    bound: Heuristic<'a, N>,
    freeze: FreezeTest<N>,
    corrals: CorralDeadlocks<'a, N>,
    pheromone: &'a Pheromone,
    seed: u64,
    /// The hashes of the positions that have been in the beam, or are lost.
    seen: Set<u64>,
    /// For each member that there has been: its parent's index, and the step from there. A root is its own parent.
    trace: Vec<(usize, CrateMove)>,
    /// By cell, the slot of the crate on it in the member that is being expanded.
    slot_at: Vec<usize>,
    lease: Lease<'a>,
}

impl<'a, const N: usize> BeamSearch<'a, N> {
    /// The agent must be in `last_region` on the solved board.
    pub fn new(
        board: &'a Board<N>,
        (way, last_region): (Way, CellSet<N>),
        (weights, pheromone, seed): (Weights, &'a Pheromone, u64),
        budget: &'a Budget<'a>,
    ) -> Result<Self, Limit> {
        let first_region = board.reach(CellSet::only(board.start.agent), &board.start.crates);
        let (bound, end) = match way {
            Way::Push => (Heuristic::new(board, budget)?, last_region),
            Way::Pull => (Heuristic::to_start(board, budget)?, first_region),
        };
        let homes = board.homes(way);
        let all_homes = homes.iter().fold(CellSet::EMPTY, |all, &own| all | own);
        let live = board.live & board.crate_range();
        Ok(Self {
            board,
            budget,
            evaluation: Evaluation { board, way, weights, homes: all_homes, end, live },
            homes,
            bound,
            freeze: FreezeTest::new(board),
            corrals: CorralDeadlocks::new(budget),
            pheromone,
            seed,
            seen: Set::default(),
            trace: Vec::new(),
            slot_at: vec![0; board.grid.is_floor.len()],
            lease: budget.lease(),
        })
    }

    /// Goes on from the roots, which differ only in the agent's cell, until it arrives or meets a limit.
    pub fn run(mut self, roots: &[Position<N>], limits: BeamLimits) -> Result<BeamPath<N>, Limit> {
        let BeamLimits { width, work, .. } = limits;
        let until = self.budget.work().saturating_add(work);
        let member_bytes = size_of::<Member<N>>() + size_of_val(&self.board.start.cells[..]);
        let candidate_bytes = 4 * self.board.start.cells.len() * size_of::<Candidate>();
        self.lease.grow(width * ((EVALUATED_PER_PLACE + 1) * member_bytes + candidate_bytes))?;
        let mut beam: Vec<Member<N>> = roots.iter().map(|root| self.root(root)).collect();
        let mut candidates = Vec::new();
        let (mut nearest, mut patience, mut stalled) = (None, limits.patience, 0);
        while !beam.is_empty() && stalled < patience && self.budget.work() < until {
            stalled += 1;
            candidates.clear();
            for (index, member) in beam.iter().enumerate() {
                if member.misplaced.is_empty() && member.region.meets(&self.evaluation.end) {
                    return Ok(BeamPath { positions: self.path_to(member.node, roots), arrives: true });
                }
                let Some(bound) = self.expand(member, index, &mut candidates)? else { continue };
                if nearest.is_none() {
                    patience += bound / 4;
                }
                if nearest.is_none_or(|(least, _)| bound < least) {
                    (nearest, stalled) = (Some((bound, member.node)), 0);
                }
            }
            beam = self.select(&beam, &mut candidates, width)?;
        }
        let positions = nearest.map_or(Vec::new(), |(_, node)| self.path_to(node, roots));
        Ok(BeamPath { positions, arrives: false })
    }

    fn root(&mut self, position: &Position<N>) -> Member<N> {
        let node = self.trace.len();
        self.trace.push((node, CrateMove { slot: 0, to: 0, agent: 0 }));
        let crates = position.cells.iter().enumerate();
        Member {
            position: position.clone(),
            misplaced: crates.filter(|&(slot, &cell)| !self.is_home(slot, cell)).map(|it| *it.1).collect(),
            region: self.board.reach(CellSet::only(position.agent), &position.crates),
            crates_hash: 0,
            node,
            recent_walk: 0,
            favour: 0,
            penalty: 0,
        }
    }

    /// Adds the member's successors, and gives its bound. None if it is lost.
    fn expand(
        &mut self,
        member: &Member<N>,
        parent: usize,
        candidates: &mut Vec<Candidate>,
    ) -> Result<Option<u32>, Limit> {
        let (board, Evaluation { way, live, .. }) = (self.board, &self.evaluation);
        let (way, Member { position, misplaced, region, .. }) = (*way, member);
        let crates = &position.crates;
        self.budget.count_expansion()?;
        self.budget.spend(20 * N + 4 * position.cells.len())?;
        let frozen = if way == Way::Push { self.freeze.frozen(board, crates) } else { CellSet::EMPTY };
        let Some(bound) = self.bound.start_from(position, &frozen)? else { return Ok(None) };
        let urgent =
            if way == Way::Push { pi_corral(board, crates, misplaced, region, self.budget)? } else { None };
        let movable = urgent.unwrap_or_else(|| board.movable_by_direction(crates, region, way, live));
        position.cells.iter().enumerate().for_each(|(slot, &cell)| self.slot_at[cell] = slot);
        for CrateStep { from, to, agent } in board.steps(movable, way) {
            self.budget.spend(20)?;
            let change = CrateMove { slot: self.slot_at[from], to, agent };
            let Some(pushes) = self.bound.after(position, change, None)? else { continue };
            let walk = board.grid.manhattan_distance(position.agent, from).min(LONGEST_WALK);
            let recent_walk = member.recent_walk * 7 / 8 + 16 * walk as u32;
            let misplaced = misplaced.len() as u32 + u32::from(self.is_home(change.slot, from))
                - u32::from(self.is_home(change.slot, to));
            let weights = &self.evaluation.weights;
            let favour = member.favour + self.pheromone.of(way, from, to);
            let cost =
                weights.push * pushes + weights.misplaced * misplaced + weights.walk * recent_walk / 32;
            let score = (NEUTRAL + cost).saturating_add_signed(-favour);
            let tie = scrambled(self.hash_after(member, change) ^ self.seed) >> 32;
            let rank = u64::from(score + member.penalty) << 32 | tie;
            candidates.push(Candidate { score, rank, parent, change, recent_walk, favour });
        }
        Ok(Some(bound))
    }

    /// The next beam: of the candidates that seem best, those that are best by the whole evaluation and not lost.
    fn select(
        &mut self,
        beam: &[Member<N>],
        candidates: &mut [Candidate],
        width: usize,
    ) -> Result<Vec<Member<N>>, Limit> {
        self.budget.spend(10 * candidates.len())?;
        candidates.sort_unstable_by_key(|candidate| candidate.rank);
        let mut evaluated = Vec::new();
        let mut keys = Set::default();
        for candidate in &*candidates {
            if evaluated.len() == EVALUATED_PER_PLACE * width {
                break;
            }
            let Some(mut member) = self.successor(&beam[candidate.parent], candidate)? else { continue };
            let key = member.crates_hash ^ hash_of(member.region.first());
            if !self.seen.contains(&key) && keys.insert(key) {
                let crates = (&member.position.crates, &member.misplaced);
                member.penalty = self.evaluation.penalty(crates, &member.region, self.budget)?;
                evaluated.push((member, candidate, key));
            }
        }
        let mut order: Vec<(u32, usize)> =
            evaluated.iter().enumerate().map(|(index, it)| (it.1.score + it.0.penalty, index)).collect();
        order.sort_unstable();
        let mut alike = Map::<usize, u32>::default();
        for (score, index) in &mut order {
            let count = alike.entry(evaluated[*index].1.change.to).or_default();
            *score += self.evaluation.weights.likeness * *count;
            *count += 1;
        }
        order.sort_unstable();
        let mut next = Vec::new();
        for (_, index) in order {
            if next.len() == width {
                break;
            }
            let (member, candidate, key) = &evaluated[index];
            self.lease.grow(3 * size_of::<u64>() + 2 * size_of::<(usize, CrateMove)>())?;
            self.seen.insert(*key);
            if !self.is_lost(member)? {
                next.push(self.admit(member, &beam[candidate.parent], candidate.change));
            }
        }
        // The matching changes least from one sibling to the next.
        next.sort_by_key(|member: &Member<N>| self.trace[member.node].0);
        Ok(next)
    }

    /// It has no cells by slot until it is admitted. None if the step freezes a crate away from its home.
    fn successor(&self, parent: &Member<N>, candidate: &Candidate) -> Result<Option<Member<N>>, Limit> {
        self.budget.spend(30 + 12 * N)?;
        let CrateMove { slot, to, agent } = candidate.change;
        let from = parent.position.cells[slot];
        let crates = parent.position.crates.moved(from, to);
        let arrival = if self.is_home(slot, to) { CellSet::EMPTY } else { CellSet::only(to) };
        let misplaced = (parent.misplaced - CellSet::only(from)) | arrival;
        if self.evaluation.way == Way::Push
            && self.freeze.frozen_with(self.board, &crates, to).is_some_and(|frozen| frozen.meets(&misplaced))
        {
            return Ok(None);
        }
        let known = if parent.region.contains(to) { CellSet::only(agent) } else { parent.region };
        Ok(Some(Member {
            position: Position { agent, crates, cells: Vec::new() },
            misplaced,
            region: self.board.reach(known, &crates),
            crates_hash: self.hash_after(parent, candidate.change),
            node: 0,
            recent_walk: candidate.recent_walk,
            favour: candidate.favour,
            penalty: 0,
        }))
    }

    fn admit(&mut self, member: &Member<N>, parent: &Member<N>, change: CrateMove) -> Member<N> {
        let mut cells = parent.position.cells.clone();
        cells[change.slot] = change.to;
        self.trace.push((parent.node, change));
        Member { position: Position { cells, ..member.position }, node: self.trace.len() - 1, ..*member }
    }

    fn is_lost(&mut self, Member { position, misplaced, region, .. }: &Member<N>) -> Result<bool, Limit> {
        Ok(match self.evaluation.way {
            Way::Push => self.corrals.dead_one(self.board, &self.freeze, &position.crates, region)?.is_some(),
            Way::Pull => unpullable(self.board, position.crates, *region, self.budget)?.meets(misplaced),
        })
    }

    fn is_home(&self, slot: usize, cell: usize) -> bool {
        self.homes[self.board.class_of[slot]].contains(cell)
    }

    fn hash_after(&self, member: &Member<N>, CrateMove { slot, to, .. }: CrateMove) -> u64 {
        let class = self.board.class_of[slot];
        member.crates_hash ^ crate_token(class, member.position.cells[slot]) ^ crate_token(class, to)
    }

    fn path_to(&self, mut node: usize, roots: &[Position<N>]) -> Vec<Position<N>> {
        let mut changes = Vec::new();
        while node >= roots.len() {
            changes.push(self.trace[node].1);
            node = self.trace[node].0;
        }
        let mut positions = vec![roots[node].clone()];
        for CrateMove { slot, to, agent } in changes.into_iter().rev() {
            let mut next = positions[positions.len() - 1].clone();
            next.crates = next.crates.moved(std::mem::replace(&mut next.cells[slot], to), to);
            positions.push(Position { agent, ..next });
        }
        positions
    }
}

//! Sokoban as a search problem. An edge is a walk and then a push, or a run of pushes through a tunnel.
//!
//! To count moves, an edge costs its walk too. To count pushes, PI-corrals prune, which would lose moves.

use super::keys::StateKeys;
use super::vicinity::Vicinity;
use crate::search::{Budget, Expansion, Limit, Problem, Successors};
use crate::sokoban::Direction;
use crate::sokoban::engine::board::{Board, CellSet, Position, walk};
use crate::sokoban::engine::bound::{
    Conflict, ConsistentHeuristic, CrateMove, Heuristic, SharedPatternDatabase,
};
use crate::sokoban::engine::context::SolverContext;
use crate::sokoban::engine::cost::PlanCost;
use crate::sokoban::engine::deadlock::{CorralDeadlocks, FreezeTest, pi_corral};

/// The search problem of pushing the crates from the start to the targets.
pub struct PushProblem<'a, const N: usize> {
    board: &'a Board<N>,
    cost: PlanCost,
    budget: &'a Budget<'a>,
    pub keys: StateKeys<'a, N>,
    bound: Heuristic<'a, N>,
    groups: SharedPatternDatabase<'a, N>,
    /// Set in a search from both ends, whose estimates must be consistent: they then ignore frozen crates and conflicts.
    to_start: Option<ConsistentHeuristic<'a, N>>,
    freeze: FreezeTest<N>,
    corrals: CorralDeadlocks<'a, N>,
    /// By axis, the cells with a wall on both sides of it.
    narrow: [CellSet<N>; 2],
    /// If set, the search stays inside it. Prunings that put pushes in another order would then lose plans.
    vicinity: Option<Vicinity<N>>,
    // The latest expansion.
    position: Position<N>,
    conflicts: Vec<Conflict<N>>,
    edges: Vec<Edge>,
    /// The expanded position's own bound, once that has been needed.
    assessed: Option<Option<u32>>,
    /// By cell: the slot of the crate on it, and the length of the walk to it. Stale where there is none.
    slot_at: Vec<u32>,
    walk_to: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Edge {
    change: CrateMove,
    pushes: u32,
    /// More crates are frozen after it than before.
    freezes: bool,
}

impl<'a, const N: usize> PushProblem<'a, N> {
    pub fn new(context: &SolverContext<'a, N>, cost: PlanCost) -> Result<Self, Limit> {
        let SolverContext { board, budget, .. } = *context;
        let cells = board.grid.is_floor.len();
        let walled = |side: Direction| {
            board.floor - board.shift(&board.floor, side) - board.shift(&board.floor, side.opposite())
        };
        Ok(Self {
            board,
            cost,
            budget,
            keys: StateKeys::new(board, cost),
            groups: context.groups.clone(),
            to_start: None,
            bound: Heuristic::new(board, budget)?,
            freeze: FreezeTest::new(board),
            corrals: CorralDeadlocks::new(budget),
            narrow: [walled(Direction::East), walled(Direction::North)],
            vicinity: None,
            position: board.start.clone(),
            conflicts: Vec::new(),
            edges: Vec::new(),
            assessed: None,
            slot_at: vec![0; cells],
            walk_to: vec![0; cells],
        })
    }

    pub fn within(self, vicinity: Vicinity<N>) -> Self {
        let keys = self.keys.keeping_images_apart();
        Self { vicinity: Some(vicinity), narrow: [CellSet::EMPTY; 2], keys, ..self }
    }

    pub fn for_both_ends(self) -> Result<Self, Limit> {
        Ok(Self {
            to_start: Some(ConsistentHeuristic::new(Heuristic::to_start(self.board, self.budget)?)),
            ..self
        })
    }

    /// A lower bound on the cost from the start. It is 0 if the start is lost, which a search then finds out.
    pub fn first_bound(&mut self) -> Result<u32, Limit> {
        let pushes = self.bound.start_from(&self.board.start, &CellSet::EMPTY)?;
        Ok(self.priced(pushes).unwrap_or(0))
    }

    /// The agent's reach. For moves it is flooded a step at a time, which prices the walk to every crate.
    fn explore(&mut self) -> Result<CellSet<N>, Limit> {
        let (board, Position { agent, crates, .. }) = (self.board, &self.position);
        if self.cost == PlanCost::Pushes {
            return Ok(board.reach(CellSet::only(*agent), crates));
        }
        let mut reach = CellSet::EMPTY;
        let stands = board.around(crates);
        for (layer, distance) in walk::layers(board, *agent, crates).zip(0..) {
            (layer & stands).cells().for_each(|cell| self.walk_to[cell] = distance);
            reach |= layer;
            self.budget.spend(N)?;
        }
        Ok(reach)
    }

    /// The bound of the current position, which becomes the base for those of its successors.
    fn assess(&mut self) -> Result<Option<u32>, Limit> {
        if let Some(bound) = self.assessed {
            return Ok(bound);
        }
        let position = &self.position;
        let groups = self.groups.borrow();
        let bound = if self.to_start.is_some() {
            self.bound.start_from(position, &CellSet::EMPTY)?
        } else {
            let frozen = self.freeze.frozen(self.board, &position.crates);
            self.bound.start_among(position, &frozen, &self.conflicts, groups.prices())?
        };
        Ok(*self.assessed.insert(bound))
    }

    fn priced(&self, pushes: Option<u32>) -> Option<u32> {
        pushes.map(|pushes| self.cost.of_counts(0, pushes))
    }

    fn add_edge(
        &mut self,
        state: &[u32],
        reach: &CellSet<N>,
        misplaced: &CellSet<N>,
        (from, direction): (usize, Direction),
        successors: &mut Successors,
    ) -> Result<(), Limit> {
        let board = self.board;
        let slot = self.slot_at[from] as usize;
        let class = board.class(slot);
        let narrow = &self.narrow[direction as usize % 2];
        let mut agent = from;
        let mut to = board.grid.next(from, direction);
        let mut pushes = 1;
        // With the crate and the agent both between walls, stopping gains nothing that waiting outside does not.
        while narrow.contains(agent) && narrow.contains(to) && !class.targets.contains(to) && self.is_free(to)
        {
            (agent, to, pushes) = (to, board.grid.next(to, direction), pushes + 1);
        }
        if !class.live.contains(to) || !self.is_free(to) {
            return Ok(());
        }
        self.budget.spend(8 * N)?;
        let crates = self.position.crates.moved(from, to);
        if self.vicinity.as_ref().is_some_and(|vicinity| !vicinity.admits(&crates)) {
            return Ok(());
        }
        let frozen = self.freeze.frozen_with(board, &crates, to);
        if frozen.is_some_and(|frozen| frozen.meets(misplaced) || !class.targets.contains(to)) {
            return Ok(());
        }
        let (stored_agent, cost) = match self.cost {
            PlanCost::Steps { .. } => (
                agent,
                self.cost.of_counts(self.walk_to[board.grid.next(from, direction.opposite())], pushes),
            ),
            PlanCost::Pushes => {
                let known = if reach.contains(to) { CellSet::only(agent) } else { *reach };
                (board.reach(known, &crates).first().unwrap_or(agent), pushes)
            }
        };
        self.keys.edit(successors.add(state, cost)?, &self.position, (slot, to), stored_agent);
        self.edges.push(Edge { change: CrateMove { slot, to, agent }, pushes, freezes: frozen.is_some() });
        Ok(())
    }

    fn is_free(&self, cell: usize) -> bool {
        !self.position.crates.contains(cell)
    }
}

impl<const N: usize> Problem for PushProblem<'_, N> {
    fn start(&mut self) -> Vec<u32> {
        self.keys.start()
    }

    fn reassess(&mut self, state: &[u32]) -> Result<Option<u32>, Limit> {
        self.keys.unpack(state, &mut self.position);
        self.assessed = None;
        self.to_start.iter_mut().for_each(ConsistentHeuristic::move_on);
        let Position { agent, crates, .. } = &self.position;
        if self.groups.borrow_mut().is_ready()?
            && self.groups.borrow().assess(crates, *agent, &mut self.conflicts)?
        {
            return Ok(None);
        }
        if self.conflicts.is_empty() || self.to_start.is_some() {
            return Ok(Some(0));
        }
        self.assess().map(|pushes| self.priced(pushes))
    }

    fn expand(&mut self, state: &[u32], successors: &mut Successors) -> Result<Expansion, Limit> {
        let board = self.board;
        let misplaced = board.misplaced(&self.position);
        if misplaced.is_empty() {
            return Ok(Expansion::Goal);
        }
        self.budget.spend(25 * N + self.position.cells.len())?;
        let reach = self.explore()?;
        let crates = self.position.crates;
        if let Some(vicinity) = &mut self.vicinity {
            self.budget.spend(N.div_ceil(4) * vicinity.focus(&crates))?;
        } else if self.corrals.dead_one(board, &self.freeze, &crates, &reach)?.is_some() {
            return Ok(Expansion::Expanded);
        }
        let may_reorder = self.cost == PlanCost::Pushes && self.vicinity.is_none();
        let urgent =
            if may_reorder { pi_corral(board, &crates, &misplaced, &reach, self.budget)? } else { None };
        let pushable = urgent.unwrap_or_else(|| board.pushable(&crates, &reach, &board.live));
        self.position.cells.iter().zip(0..).for_each(|(&cell, slot)| self.slot_at[cell] = slot);
        self.edges.clear();
        for (direction, mut movable) in Direction::ALL.into_iter().zip(pushable) {
            self.vicinity.iter().for_each(|vicinity| movable &= vicinity.pushes[direction as usize]);
            for from in movable.cells() {
                self.add_edge(state, &reach, &misplaced, (from, direction), successors)?;
            }
        }
        Ok(Expansion::Expanded)
    }

    fn estimate(&mut self, successor: usize) -> Result<Option<u32>, Limit> {
        let Edge { change, pushes, freezes } = self.edges[successor];
        let Some(before) = self.assess()? else { return Ok(None) };
        let frozen = (freezes && self.to_start.is_none()).then(|| {
            self.freeze
                .frozen(self.board, &self.position.crates.moved(self.position.cells[change.slot], change.to))
        });
        let after = self.bound.after(&self.position, change, frozen.as_ref())?;
        Ok(self.priced(after.map(|after| after.max(before.saturating_sub(pushes)))))
    }

    fn estimate_back(&mut self, successor: usize) -> Result<u32, Limit> {
        let Some(to_start) = &mut self.to_start else { return Ok(0) };
        let pushes = to_start.after(&self.position, self.edges[successor].change)?;
        Ok(self.priced(pushes).unwrap_or(0))
    }
}

#[cfg(test)]
impl<const N: usize> PushProblem<'_, N> {
    /// The successors of the start, each with its cost.
    pub fn first_successors(&mut self) -> Vec<(Position<N>, u32)> {
        self.keys = StateKeys::new(self.board, self.cost).keeping_images_apart();
        let start = self.start();
        let mut successors = Successors::new(self.budget);
        self.reassess(&start).unwrap();
        self.expand(&start, &mut successors).unwrap();
        let unpacked = |key: &[u32]| {
            let mut position = self.board.start.clone();
            self.keys.unpack(key, &mut position);
            position
        };
        successors.iter().map(|(key, cost)| (unpacked(key), cost)).collect()
    }
}

//! Sokoban played backwards, from the solved board to the start. It has the states of the search for pushes, with
//! the edges reversed, so that the two can meet: an edge is a pull, and then a walk to where the next one can begin.

use super::keys::StateKeys;
use crate::search::{Budget, Expansion, Limit, Problem, Successors};
use crate::sokoban::engine::board::{Board, CellSet, CrateStep, Position, Way, walk};
use crate::sokoban::engine::bound::{
    ConsistentHeuristic, CrateMove, Heuristic, PatternDatabase, SharedPatternDatabase,
};
use crate::sokoban::engine::cost::PlanCost;
use crate::sokoban::engine::deadlock::unpullable;

/// The search problem of pulling the crates from the solved board to the start.
pub struct PullProblem<'a, const N: usize> {
    board: &'a Board<N>,
    cost: PlanCost,
    budget: &'a Budget<'a>,
    keys: StateKeys<'a, N>,
    groups: SharedPatternDatabase<'a, N>,
    to_start: ConsistentHeuristic<'a, N>,
    to_goal: ConsistentHeuristic<'a, N>,
    /// The cells to which some crate can be pushed from its start.
    live: CellSet<N>,
    // The latest expansion, and whether it was of the first state, whose successors only place the agent.
    position: Position<N>,
    changes: Vec<CrateMove>,
    is_root: bool,
}

impl<'a, const N: usize> PullProblem<'a, N> {
    /// The board must have one goal.
    pub fn new(board: &'a Board<N>, cost: PlanCost, budget: &'a Budget<'a>) -> Result<Self, Limit> {
        Ok(Self {
            board,
            cost,
            budget,
            keys: StateKeys::new(board, cost),
            groups: PatternDatabase::deadlocks(board, Way::Pull, budget),
            to_start: ConsistentHeuristic::new(Heuristic::to_start(board, budget)?),
            to_goal: ConsistentHeuristic::new(Heuristic::new(board, budget)?),
            live: board.crate_range(),
            position: board.start.clone(),
            changes: Vec::new(),
            is_root: true,
        })
    }

    fn add(
        &mut self,
        state: &[u32],
        change: CrateMove,
        (agent, cost): (usize, u32),
        successors: &mut Successors,
    ) -> Result<(), Limit> {
        self.changes.push(change);
        self.keys.edit(successors.add(state, cost)?, &self.position, (change.slot, change.to), agent);
        Ok(())
    }

    /// Where the agent can be among these crates after a push, or at the start.
    fn stands(&self, crates: &CellSet<N>) -> CellSet<N> {
        let board = self.board;
        let start = if *crates == board.start.crates {
            board.symmetries.orbit(board.start.agent)
        } else {
            CellSet::EMPTY
        };
        board.stands(crates, Way::Pull) & self.live | start
    }

    fn add_goals(&mut self, state: &[u32], successors: &mut Successors) -> Result<(), Limit> {
        let board = self.board;
        let crates = self.position.crates;
        let ends: CellSet<N> = match self.cost {
            PlanCost::Steps { .. } => self.stands(&crates),
            PlanCost::Pushes => board.regions(crates).filter_map(|region| region.first()).collect(),
        };
        let to = self.position.cells[0];
        ends.cells()
            .try_for_each(|agent| self.add(state, CrateMove { slot: 0, to, agent }, (agent, 0), successors))
    }

    fn add_pull(
        &mut self,
        state: &[u32],
        CrateStep { from, to, agent }: CrateStep,
        successors: &mut Successors,
    ) -> Result<(), Limit> {
        let board = self.board;
        let after = self.position.crates.moved(from, to);
        let change = CrateMove {
            slot: self.position.cells.iter().position(|&cell| cell == from).unwrap_or(0),
            to,
            agent,
        };
        self.budget.spend(10 + 5 * N)?;
        if self.cost == PlanCost::Pushes {
            let first = self.keys.stored_agent(&after, agent);
            return self.add(state, change, (first, 1), successors);
        }
        let stands = self.stands(&after);
        for (layer, walks) in walk::layers(board, agent, &after).zip(0..) {
            let cost = self.cost.of_counts(walks, 1);
            self.budget.spend(N)?;
            (layer & stands)
                .cells()
                .try_for_each(|stand| self.add(state, change, (stand, cost), successors))?;
        }
        Ok(())
    }
}

impl<const N: usize> Problem for PullProblem<'_, N> {
    fn start(&mut self) -> Vec<u32> {
        self.keys.goal()
    }

    fn expand(&mut self, state: &[u32], successors: &mut Successors) -> Result<Expansion, Limit> {
        let board = self.board;
        self.keys.unpack(state, &mut self.position);
        self.changes.clear();
        self.to_start.move_on();
        self.to_goal.move_on();
        let Position { agent, crates, .. } = self.position;
        self.is_root = crates.contains(agent);
        if self.is_root {
            return self.add_goals(state, successors).map(|()| Expansion::Expanded);
        }
        self.budget.spend(30 + 10 * N + self.position.cells.len())?;
        let reach = board.reach(CellSet::only(agent), &crates);
        if (unpullable(board, crates, reach, self.budget)? - board.start.crates).is_empty()
            && !self.groups.borrow_mut().is_lost(&crates, agent)?
        {
            let onto =
                if self.cost != PlanCost::Pushes { CellSet::only(agent) & self.live } else { self.live };
            board
                .shifts(&crates, &reach, Way::Pull, &onto)
                .try_for_each(|pull| self.add_pull(state, pull, successors))?;
        }
        Ok(Expansion::Expanded)
    }

    fn estimate(&mut self, successor: usize) -> Result<Option<u32>, Limit> {
        let change = self.changes[successor];
        if self.is_root {
            self.position.agent = change.agent;
            self.to_start.move_on();
        }
        Ok(self.to_start.after(&self.position, change)?.map(|pushes| self.cost.of_counts(0, pushes)))
    }

    fn estimate_back(&mut self, successor: usize) -> Result<u32, Limit> {
        let pushes = self.to_goal.after(&self.position, self.changes[successor])?;
        Ok(self.cost.of_counts(0, pushes.unwrap_or(0)))
    }
}

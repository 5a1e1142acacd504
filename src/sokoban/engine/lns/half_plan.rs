//! The pushes from the start, or the pulls from the solved board.

use smallvec::SmallVec;

use crate::search::{Budget, Lease, Limit};
use crate::sokoban::engine::board::{Board, CellSet, CrateStep, Position, Walker, Way};

/// A push or a pull, with the walk before it.
#[derive(Clone)]
pub struct Move {
    pub slot: usize,
    pub step: CrateStep,
    /// The cells that must be free for it: the agent's, the others of a walk, and the one that the step enters.
    pub needs: SmallVec<[u16; 12]>,
}

impl Move {
    /// [`HalfPlan::replace`] finds its slot and its walk.
    pub fn new(step: CrateStep) -> Self {
        Self { slot: 0, step, needs: SmallVec::new() }
    }

    #[inline]
    pub fn needs_any<const N: usize>(&self, cells: &CellSet<N>) -> bool {
        self.needs.iter().any(|&cell| cells.contains(cell.into()))
    }
}

/// The moves from one end of a level, all of which are possible.
pub struct HalfPlan<'a, const N: usize> {
    board: &'a Board<N>,
    budget: &'a Budget<'a>,
    pub way: Way,
    /// The end that it begins at. The crates keep their slots from there on.
    pub root: Position<N>,
    /// A cell in each region that the agent may begin in.
    pub entrances: Vec<usize>,
    pub moves: Vec<Move>,
    pub front: Position<N>,
    /// Where the agent can be at the front.
    pub region: CellSet<N>,
    walker: Walker<'a>,
    lease: Lease<'a>,
}

impl<'a, const N: usize> HalfPlan<'a, N> {
    pub fn new(
        board: &'a Board<N>,
        way: Way,
        root: Position<N>,
        entrances: Vec<usize>,
        budget: &'a Budget<'a>,
    ) -> Self {
        Self {
            board,
            budget,
            way,
            region: board.reach(entrances.iter().copied().collect(), &root.crates),
            front: root.clone(),
            root,
            entrances,
            moves: Vec::new(),
            walker: Walker::new(&board.grid),
            lease: budget.lease(),
        }
    }

    /// Takes other moves, which must be possible from this cell. Walks that are still free stay as they are.
    pub fn replace(&mut self, agent: usize, mut moves: Vec<Move>) -> Result<(), Limit> {
        self.root.agent = agent;
        self.front.clone_from(&self.root);
        for next in &mut moves {
            self.budget.spend(4 + next.needs.len())?;
            self.make(next)?;
        }
        // A repair holds a second list.
        let bytes = 2 * moves.iter().map(|it| size_of::<Move>() + size_of_val(&it.needs[..])).sum::<usize>();
        self.lease.grow(bytes.saturating_sub(self.lease.bytes()))?;
        let agents = if moves.is_empty() { &self.entrances[..] } else { &[self.front.agent] };
        self.region = self.board.reach(agents.iter().copied().collect(), &self.front.crates);
        self.moves = moves;
        Ok(())
    }

    /// Drops the moves of crates from cells that pass the test, and all that are impossible without them.
    pub fn drop_moves(&mut self, is_dropped: impl Fn(usize) -> bool) -> Result<(), Limit> {
        let Position { mut agent, mut crates, .. } = self.root;
        let mut moves = Vec::new();
        for next @ Move { step, .. } in std::mem::take(&mut self.moves) {
            self.budget.spend(10 + 4 * N)?;
            if !is_dropped(step.from)
                && crates.contains(step.from)
                && !crates.contains(step.entered())
                && self.board.reach(CellSet::only(agent), &crates).contains(step.stand())
            {
                crates.relocate(step.from, step.to);
                agent = step.agent;
                moves.push(next);
            }
        }
        self.replace(self.root.agent, moves)
    }

    /// Makes a move at the front, and mends its slot and its walk.
    fn make(&mut self, next: &mut Move) -> Result<(), Limit> {
        let Position { agent, crates, cells } = &mut self.front;
        let step = next.step;
        if next.needs.first().is_none_or(|&cell| usize::from(cell) != *agent) || next.needs_any(crates) {
            let walk = self.walker.walk(*agent, step.stand(), |cell| !crates.contains(cell));
            let walk = self.board.grid.cells_along(*agent, walk.expect("the move is possible"));
            next.needs =
                [*agent].into_iter().chain(walk).chain([step.entered()]).map(|it| it as u16).collect();
            self.budget.spend(10 + 4 * self.walker.reached())?;
        }
        if cells[next.slot] != step.from {
            next.slot = cells.iter().position(|&cell| cell == step.from).expect("the move is possible");
        }
        crates.relocate(step.from, step.to);
        (*agent, cells[next.slot]) = (step.agent, step.to);
        Ok(())
    }
}

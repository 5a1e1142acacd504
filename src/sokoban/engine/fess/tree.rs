//! Feature-space search, after Shoham and Schaeffer.
//!
//! A state's features put it in a *cell*, and the cells take turns, so that progress of every kind gets its share.
//! A turn plays one move: the lightest of its cell. A move that an advisor chose weighs nothing, and any other 1.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::novelty::Novelty;
use super::state::{FessState, MacroMove};
use crate::hash::{Set, scrambled};
use crate::search::{Budget, Lease, Limit};
use crate::sokoban::engine::board::Board;

/// Features, the most important in the highest bits. Less is better.
pub type Score = u64;

/// A move with the score of the state that it leads to.
#[derive(Clone, Copy)]
pub struct ScoredMove {
    pub step: MacroMove,
    pub score: Score,
    /// The agent can then move a crate in a way that it could not before.
    pub opens: bool,
}

/// Ranks the moves that it accepts. Less is better.
pub type Advisor<'a> = &'a dyn Fn(&ScoredMove) -> Option<u64>;

/// The features, advisors and deadlock tests that steer a search.
pub trait Guide<const N: usize> {
    /// The bits of a score that make its cell.
    fn cell_mask(&self) -> Score;

    /// Adds the moves that are not plainly lost, and gives the state's own score.
    fn expand(&mut self, state: &FessState<N>, children: &mut Vec<ScoredMove>) -> Result<Score, Limit>;

    /// Passes each advisor for the latest expansion to `consult`.
    fn advise(
        &self,
        state: &FessState<N>,
        score: Score,
        children: &[ScoredMove],
        consult: &mut dyn FnMut(Advisor),
    );

    /// The costly tests, for a move that is about to be played.
    fn is_lost(&mut self, state: &FessState<N>) -> Result<bool, Limit>;

    /// Whether a state that has passed [`Self::is_lost`] has been proven lost since. It is asked before each move.
    fn has_turned_out_lost(&self, _state: &FessState<N>) -> Result<bool, Limit> {
        Ok(false)
    }

    /// Whether one position after different numbers of pushes makes different states.
    fn counts_pushes(&self) -> bool {
        false
    }
}

/// The index of a node in its tree.
pub type NodeId = u32;

/// A move that has been played, and the node that it has made.
pub struct PlayedMove<const N: usize> {
    pub node: NodeId,
    pub before: FessState<N>,
    pub step: MacroMove,
    pub state: FessState<N>,
}

struct Node {
    parent: NodeId,
    step: MacroMove,
    /// The best score on the way here, which gives the cell.
    best: Score,
    weight: u16,
    pushes: u16,
    /// The stored moves that are not yet played, as a range of `FessTree::moves`.
    next: u32,
    end: u32,
    /// How many of the stored moves an advisor chose. They come first.
    advised: u8,
    /// How many more moves to store once these are played. 0 if there are no more.
    refill: u16,
}

/// The weight after a node's next move, that move's score, and the node.
type Entry = Reverse<(u16, Score, NodeId)>;

/// Few moves are ever played, so the rest are generated again on demand.
const STORED_MOVES: u16 = 6;
/// An advisor whose choice is lost or known chooses again, this often.
const CHOICES: usize = 4;

/// One feature-space search: its tree of states, sorted into the cells of feature space.
pub struct FessTree<'a, const N: usize> {
    guide: Box<dyn Guide<N> + 'a>,
    board: &'a Board<N>,
    budget: &'a Budget<'a>,
    nodes: Vec<Node>,
    /// By node: the crates' cells.
    layouts: Vec<u16>,
    moves: Vec<(Score, MacroMove)>,
    /// The states that have nodes, or are lost.
    known: Set<u64>,
    cells: BTreeMap<Score, BinaryHeap<Entry>>,
    /// The cell whose turn in the rotation it is, or else the next after it.
    turn: Score,
    takes_best: bool,
    /// If set, a state that is novel in its cell weighs nothing, however it was reached.
    novelty: Option<Novelty<'a, N>>,
    best: (Score, NodeId),
    children: Vec<ScoredMove>,
    lease: Lease<'a>,
}

impl<'a, const N: usize> FessTree<'a, N> {
    pub fn new(
        guide: Box<dyn Guide<N> + 'a>,
        roots: &[FessState<N>],
        board: &'a Board<N>,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Limit> {
        let mut tree = Self {
            guide,
            board,
            budget,
            nodes: Vec::new(),
            layouts: Vec::new(),
            moves: Vec::new(),
            known: Set::default(),
            cells: BTreeMap::new(),
            turn: 0,
            takes_best: false,
            novelty: None,
            best: (Score::MAX, 0),
            children: Vec::new(),
            lease: budget.lease(),
        };
        for root in roots {
            let step = MacroMove { agent: root.position.agent as u16, ..MacroMove::default() };
            tree.add(root, tree.nodes.len() as NodeId, step, 0)?;
        }
        Ok(tree)
    }

    pub fn favouring_novelty(self, favours: bool) -> Self {
        Self { novelty: favours.then(|| Novelty::new(self.board.grid.is_floor.len(), self.budget)), ..self }
    }

    /// The best score so far, and its node.
    pub fn best(&self) -> (Score, NodeId) {
        self.best
    }

    pub fn state(&self, node: NodeId) -> FessState<N> {
        let crates = self.board.start.cells.len();
        let cells = self.layouts[node as usize * crates..][..crates].iter().map(|&cell| cell.into());
        let mut state = FessState::new(self.board, cells, self.nodes[node as usize].step.agent.into());
        state.pushes = self.nodes[node as usize].pushes;
        state
    }

    /// The moves from a root to the node, each with the node before it.
    pub fn way_to(&self, mut node: NodeId) -> Vec<(NodeId, MacroMove)> {
        let mut way = Vec::new();
        while let Node { parent, step, .. } = self.nodes[node as usize]
            && parent != node
        {
            way.push((parent, step));
            node = parent;
        }
        way.reverse();
        way
    }

    /// The moves of the latest node that was added.
    pub fn latest_children(&self) -> &[ScoredMove] {
        &self.children
    }

    /// Plays a move. None if there is none left.
    pub fn grow(&mut self) -> Result<Option<PlayedMove<N>>, Limit> {
        self.takes_best = !self.takes_best;
        while let Some((node, weight)) = self.next_node() {
            self.budget.spend(100 + 40 * N)?;
            let before = self.state(node);
            if self.guide.has_turned_out_lost(&before)? {
                continue;
            }
            let (step, was_tested) = self.take_move(node, &before)?;
            if self.knows(&before, step) {
                continue;
            }
            let state = before.after(self.board, step);
            if was_tested || !self.is_lost(&state)? {
                return Ok(Some(PlayedMove {
                    node: self.add(&state, node, step, weight)?,
                    before,
                    step,
                    state,
                }));
            }
        }
        Ok(None)
    }

    fn next_node(&mut self) -> Option<(NodeId, u16)> {
        let rotated = self.cells.range(self.turn..).next().filter(|_| !self.takes_best);
        let cell = *rotated.or(self.cells.first_key_value())?.0;
        let heap = self.cells.get_mut(&cell)?;
        let Reverse((weight, _, node)) = heap.pop()?;
        if heap.is_empty() {
            self.cells.remove(&cell);
        }
        if !self.takes_best {
            self.turn = cell + 1;
        }
        Some((node, weight))
    }

    /// Also whether an advisor chose it, and so has had it tested.
    fn take_move(&mut self, id: NodeId, state: &FessState<N>) -> Result<(MacroMove, bool), Limit> {
        let node = &mut self.nodes[id as usize];
        let played = self.moves[node.next as usize];
        let was_advised = node.advised > 0;
        (node.next, node.advised) = (node.next + 1, node.advised.saturating_sub(1));
        if node.next == node.end && node.refill > 0 {
            let count = node.refill;
            self.children.clear();
            self.guide.expand(state, &mut self.children)?;
            self.children.retain(|child| (child.score, child.step) > played);
            self.nodes[id as usize].next = self.moves.len() as u32;
            self.store_moves(id, count, &[])?;
        }
        self.file(id);
        Ok((played.1, was_advised))
    }

    fn add(
        &mut self,
        state: &FessState<N>,
        parent: NodeId,
        step: MacroMove,
        mut weight: u16,
    ) -> Result<NodeId, Limit> {
        let id = self.nodes.len() as NodeId;
        self.budget.count_expansion()?;
        self.remember(state)?;
        self.lease.reserve(&mut self.nodes, 1)?;
        self.lease.reserve(&mut self.layouts, state.position.cells.len())?;
        self.layouts.extend(state.position.cells.iter().map(|&cell| cell as u16));
        self.children.clear();
        let score = self.guide.expand(state, &mut self.children)?;
        let best = self.nodes.get(parent as usize).map_or(score, |parent| parent.best.min(score));
        let cell = best & self.guide.cell_mask();
        if let Some(novelty) = &mut self.novelty
            && novelty.admit(cell, &state.position.crates)?
        {
            weight = 0;
        }
        let advised = self.advised_moves(state, score)?;
        let next = self.moves.len() as u32;
        self.nodes.push(Node {
            parent,
            step,
            best,
            weight,
            pushes: state.pushes,
            next,
            end: next,
            advised: advised.len() as u8,
            refill: 0,
        });
        self.store_moves(id, STORED_MOVES, &advised)?;
        self.best = self.best.min((score, id));
        if !self.cells.contains_key(&cell) {
            self.turn = cell;
        }
        self.file(id);
        Ok(id)
    }

    fn advised_moves(
        &mut self,
        state: &FessState<N>,
        score: Score,
    ) -> Result<Vec<(Score, MacroMove)>, Limit> {
        let mut shortlists = Vec::new();
        let children = &self.children;
        self.guide.advise(state, score, children, &mut |advisor| {
            let ranked = children.iter().filter_map(|child| Some((advisor(child)?, child.score, child.step)));
            let mut ranked: Vec<_> = ranked.collect();
            ranked.sort_unstable();
            ranked.truncate(CHOICES);
            shortlists.push(ranked);
        });
        self.budget.spend(children.len() * shortlists.len() * 2)?;
        let mut advised = Vec::new();
        for shortlist in shortlists {
            for (_, score, step) in shortlist {
                if advised.contains(&(score, step)) {
                    break;
                }
                if !self.knows(state, step) && !self.is_lost(&state.after(self.board, step))? {
                    advised.push((score, step));
                    break;
                }
            }
        }
        advised.sort_unstable();
        Ok(advised)
    }

    /// Stores the advised moves and the best `count` of the others.
    fn store_moves(&mut self, id: NodeId, count: u16, advised: &[(Score, MacroMove)]) -> Result<(), Limit> {
        let others =
            self.children.iter().map(|child| (child.score, child.step)).filter(|it| !advised.contains(it));
        let mut others: Vec<(Score, MacroMove)> = others.collect();
        let has_more = others.len() > count.into();
        if has_more {
            others.select_nth_unstable(count.into());
            others.truncate(count.into());
        }
        others.sort_unstable();
        self.lease.reserve(&mut self.moves, advised.len() + others.len())?;
        self.moves.extend(advised.iter().chain(&others));
        let node = &mut self.nodes[id as usize];
        node.end = self.moves.len().try_into().map_err(|_| Limit::Memory)?;
        node.refill = if has_more { count.saturating_mul(4) } else { 0 };
        Ok(())
    }

    fn file(&mut self, id: NodeId) {
        let node = &self.nodes[id as usize];
        if node.next < node.end {
            let entry = (
                node.weight.saturating_add((node.advised == 0).into()),
                self.moves[node.next as usize].0,
                id,
            );
            self.cells.entry(node.best & self.guide.cell_mask()).or_default().push(Reverse(entry));
        }
    }

    fn is_lost(&mut self, state: &FessState<N>) -> Result<bool, Limit> {
        self.budget.spend(40 * N)?;
        let is_lost = self.guide.is_lost(state)?;
        if is_lost {
            self.remember(state)?;
        }
        Ok(is_lost)
    }

    fn knows(&self, state: &FessState<N>, step: MacroMove) -> bool {
        self.known
            .contains(&self.key(state.hash_after(self.board, step), state.pushes.saturating_add(step.pushes)))
    }

    fn remember(&mut self, state: &FessState<N>) -> Result<(), Limit> {
        // Its slot in a table that may be about to double, and the node's entry in a heap.
        self.lease.grow(4 * size_of::<u64>() + 2 * size_of::<Entry>())?;
        self.known.insert(self.key(state.hash(), state.pushes));
        Ok(())
    }

    fn key(&self, hash: u64, pushes: u16) -> u64 {
        if self.guide.counts_pushes() { hash ^ scrambled(!u64::from(pushes)) } else { hash }
    }
}

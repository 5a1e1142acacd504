//! Monte Carlo tree search for any number of players, which also proves what it can.
//!
//! Playouts favour the moves and replies that have done well so far, wherever they were made.

use fastrand::Rng;

use super::move_statistics::{MeanScore, MoveKey, MoveStatistics};
use crate::games::game::{DRAW, Game, LOSS, Scores, Turn, WIN};
use crate::search::{Budget, Lease};
use crate::stop::Stop;

const EXPLORATION: f32 = 0.55;
/// More than any move that has been tried can promise.
const UNTRIED: f32 = 10.0;
/// A playout takes the best of two random moves, and draws one more for every so many legal moves.
const MOVES_PER_CANDIDATE: usize = 12;
const MOST_CANDIDATES: usize = 5;
/// A playout of this many moves is taken never to end.
const LONGEST_PLAYOUT: usize = 600;

/// A Monte Carlo search tree, in which a node can also be proven to lead to certain scores.
pub struct MonteCarloTree<'a> {
    root: Vec<u32>,
    nodes: Vec<Node>,
    proofs: Vec<Scores>,
    statistics: MoveStatistics,
    is_random: Vec<bool>,
    /// The present playout, as far as it is in the tree.
    path: Vec<Step>,
    /// All the moves of the present playout.
    line: Vec<(usize, MoveKey)>,
    /// The playout with the best score for the first player, and that score.
    pub best_line: Option<(Vec<usize>, u8)>,
    rng: Rng,
    lease: Lease<'a>,
    budget: &'a Budget<'a>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// The mean score of the player who moved here.
    mean: MeanScore,
    /// Where its children start, in the order of the moves. 0 while it has none.
    children: u32,
    /// One more than its place among the proofs, or 0.
    proof: u32,
}

struct Step {
    node: usize,
    player: usize,
    /// The best that the player is proven to get by another move. It counts above here, if the node looks worse.
    instead: Option<Scores>,
}

/// The move to make, with its score for the mover: proven, or else the mean of its playouts.
pub struct TreeChoice {
    pub choice: usize,
    pub score: u8,
    pub is_proven: bool,
    /// How many playouts began with it.
    pub games: usize,
}

impl<'a> MonteCarloTree<'a> {
    pub fn new(game: &dyn Game, seed: u64, budget: &'a Budget) -> Self {
        let is_random: Vec<bool> = game.players().iter().map(|player| player.is_random).collect();
        Self {
            root: game.position(),
            nodes: vec![Node::default()],
            proofs: Vec::new(),
            statistics: MoveStatistics::new(is_random.len()),
            is_random,
            path: Vec::new(),
            line: Vec::new(),
            best_line: None,
            rng: Rng::with_seed(seed),
            lease: budget.lease(),
            budget,
        }
    }

    /// Gives the root its moves, with the scores of those that are known to end the game.
    pub fn begin(&mut self, endings: Vec<Option<Scores>>) {
        self.nodes[0].children = 1;
        self.nodes.resize(1 + endings.len(), Node::default());
        for (scores, node) in endings.into_iter().zip(1..) {
            scores.inspect(|scores| self.prove(node, scores));
        }
    }

    pub fn is_proven(&self) -> bool {
        self.nodes[0].proof > 0
    }

    /// Whether all proofs share 100 among the players, so that playing for oneself is the best defence.
    pub fn is_constant_sum(&self) -> bool {
        let sum = |scores: &Scores| scores.iter().map(|&score| u32::from(score)).sum::<u32>();
        self.proofs.iter().all(|scores| sum(scores) == u32::from(WIN))
    }

    /// The move that was searched most, unless one is proven to be as good.
    pub fn choice(&self, player: usize, moves: usize) -> TreeChoice {
        let children = self.children(0, moves);
        let open =
            (0..moves).filter(|&it| children[it].proof == 0).max_by_key(|&it| children[it].mean.count as u64);
        let mean_score =
            open.map(|choice| (choice, (children[choice].mean.value * f32::from(WIN)).ceil().max(1.0) as u8));
        let proven = self.best_proven(0, player, moves).map(|(choice, scores)| (choice, scores[player]));
        let (choice, score) =
            mean_score.into_iter().chain(proven).max_by_key(|candidate| candidate.1).unwrap_or_default();
        TreeChoice { choice, score, is_proven: self.is_proven(), games: children[choice].mean.count as usize }
    }

    /// Goes down the tree, plays on to the end, and counts the result on the way back.
    pub fn grow(&mut self, game: &mut dyn Game) -> Result<(), Stop> {
        self.budget.count_expansion()?;
        game.restore(&self.root);
        self.path.clear();
        self.line.clear();
        let (mut scores, has_ended) = self.descend(game)?;
        let is_better = |best: &(Vec<usize>, u8)| (scores[0], best.0.len()) > (best.1, self.line.len());
        if has_ended && self.best_line.as_ref().is_none_or(is_better) {
            self.best_line = Some((self.line.iter().map(|step| step.0).collect(), scores[0]));
        }
        self.statistics.learn(self.line.iter().map(|step| step.1), &scores);
        for Step { node, player, instead } in self.path.drain(..).rev() {
            self.nodes[node].mean.add(scores[player]);
            let mean_score = self.nodes[node].mean.value * f32::from(WIN);
            scores = instead.filter(|instead| f32::from(instead[player]) > mean_score).unwrap_or(scores);
        }
        self.nodes[0].mean.add(scores[0]);
        Ok(())
    }

    /// The scores, and whether the line leads all the way to them.
    fn descend(&mut self, game: &mut dyn Game) -> Result<(Scores, bool), Stop> {
        let mut node = 0;
        loop {
            self.budget.spend(game.work())?;
            let (player, moves) = match game.turn()? {
                Turn::To { player, moves } => (player, moves),
                Turn::Over(scores) => {
                    self.prove(node, &scores);
                    return Ok((scores, true));
                }
            };
            if self.nodes[node].children == 0 && !self.expand(node, moves) {
                return self.play_out(game, Turn::To { player, moves });
            }
            let proven = self.best_proven(node, player, moves).filter(|_| !self.is_random[player]);
            let instead = proven.map(|best| best.1.clone());
            let choice = match (self.select(game, node, player, moves), &instead) {
                (Some(choice), _) if instead.as_ref().is_none_or(|scores| scores[player] < WIN) => choice,
                _ => {
                    let scores = instead.unwrap_or_default();
                    self.prove(node, &scores);
                    return Ok((scores, false));
                }
            };
            node = self.nodes[node].children as usize + choice;
            self.path.push(Step { node, player, instead });
            self.make(game, player, choice)?;
            if let Some(scores) = self.proof(&self.nodes[node]) {
                return Ok((scores.clone(), false));
            }
        }
    }

    /// A node gets its children at its second visit, while there is memory for them.
    fn expand(&mut self, node: usize, moves: usize) -> bool {
        let Ok(end) = u32::try_from(self.nodes.len() + moves) else { return false };
        if self.nodes[node].mean.count == 0.0 || self.lease.reserve(&mut self.nodes, moves).is_err() {
            return false;
        }
        self.nodes[node].children = end - moves as u32;
        self.nodes.resize(self.nodes.len() + moves, Node::default());
        true
    }

    fn children(&self, node: usize, moves: usize) -> &[Node] {
        &self.nodes[self.nodes[node].children as usize..][..moves]
    }

    /// The best proven move. Ties go to the one that took longest to prove, since it is the hardest to refute.
    fn best_proven(&self, node: usize, player: usize, moves: usize) -> Option<(usize, &Scores)> {
        let children = self.children(node, moves);
        let proven =
            children.iter().enumerate().filter_map(|(choice, child)| Some((choice, self.proof(child)?)));
        proven.max_by_key(|&(choice, scores)| (scores[player], children[choice].mean.count as u32))
    }

    /// There is nothing to learn from a proven move, so this is None if they all are.
    fn select(&mut self, game: &dyn Game, node: usize, player: usize, moves: usize) -> Option<usize> {
        if self.is_random[player] {
            return Some(self.rng.usize(..moves));
        }
        let exploration = EXPLORATION * self.nodes[node].mean.count.max(1.0).ln().sqrt();
        let mut best = (None, f32::MIN);
        let children = self.children(node, moves).iter().enumerate();
        for (choice, child) in children.filter(|child| child.1.proof == 0) {
            let priority = match child.mean {
                MeanScore { count: 0.0, .. } => UNTRIED + self.priority(game, player, choice),
                MeanScore { value, count } => value + exploration / count.sqrt(),
            };
            best = if priority > best.1 { (Some(choice), priority) } else { best };
        }
        best.0
    }

    fn play_out(&mut self, game: &mut dyn Game, mut turn: Turn) -> Result<(Scores, bool), Stop> {
        for _ in 0..LONGEST_PLAYOUT {
            let (player, moves) = match turn {
                Turn::Over(scores) => return Ok((scores, true)),
                Turn::To { player, moves } => (player, moves),
            };
            let mut best = (0, f32::MIN);
            let candidates = MOST_CANDIDATES.min(2 + moves / MOVES_PER_CANDIDATE);
            for _ in 0..if self.is_random[player] { 1 } else { candidates } {
                let choice = self.rng.usize(..moves);
                let value = self.priority(game, player, choice);
                best = if value > best.1 { (choice, value) } else { best };
            }
            self.budget.spend(game.work())?;
            self.make(game, player, best.0)?;
            turn = game.turn()?;
        }
        let players = self.is_random.len();
        Ok((Scores::from_elem(if players == 1 { LOSS } else { DRAW }, players), false))
    }

    #[inline]
    fn priority(&self, game: &dyn Game, player: usize, choice: usize) -> f32 {
        let before = self.line.last().map_or(MoveKey::default(), |step| step.1);
        self.statistics.priority(before, MoveKey::new(player, game.kind(choice)))
    }

    #[inline]
    fn make(&mut self, game: &mut dyn Game, player: usize, choice: usize) -> Result<(), Stop> {
        self.line.push((choice, MoveKey::new(player, game.kind(choice))));
        Ok(game.play(choice)?)
    }

    #[inline]
    fn proof(&self, node: &Node) -> Option<&Scores> {
        self.proofs.get((node.proof as usize).wrapping_sub(1))
    }

    /// A game has few distinct scores, so each is kept once.
    fn prove(&mut self, node: usize, scores: &Scores) {
        let place = self.proofs.iter().rposition(|known| known == scores).unwrap_or(self.proofs.len());
        if place == self.proofs.len() {
            self.proofs.push(scores.clone());
        }
        self.nodes[node].proof = place as u32 + 1;
    }
}

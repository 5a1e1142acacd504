//! The value of a game for two whose positions have all been explored, worked back from its endings.
//!
//! A score that a player can force is forced by the fastest way, on which no position comes up twice. So it stands
//! whatever a third occurrence would bring.

use std::collections::VecDeque;

use super::LineOfPlay;
use crate::games::game::DRAW;
use crate::games::position_graph::PositionGraph;

/// What retrograde analysis needs to know of a position: who moves in it, or the score that it ends with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PositionKind {
    /// Whether it is the turn of the player whose score counts.
    Move(bool),
    End(u8),
}

/// A score that one side can force a position to end with, at least for the maximiser or at most for the other.
#[derive(Clone, Copy)]
struct Forced {
    score: u8,
    /// The position after the best move.
    next: usize,
}

/// Play without end counts as a draw. Unless `endless_is_draw`, a value that rests on that is not given.
pub fn value(graph: &PositionGraph, nodes: &[PositionKind], endless_is_draw: bool) -> Option<LineOfPlay> {
    let mut sources = vec![Vec::new(); nodes.len()];
    for from in 0..nodes.len() {
        graph.targets(from).iter().for_each(|&to| sources[to as usize].push(from as u32));
    }
    let [least, most] = [true, false].map(|is_maximiser| forced(graph, nodes, &sources, is_maximiser));
    let decisive =
        |at: usize| least[at].filter(|it| it.score > DRAW).or(most[at].filter(|it| it.score < DRAW));
    let is_draw_forced = [least[0], most[0]].iter().all(|it| it.is_some_and(|it| it.score == DRAW));
    let (score, way) = match decisive(0) {
        Some(Forced { score, .. }) => {
            let next = |&at: &usize| decisive(at).map(|forced| forced.next).filter(|&next| next != at);
            (score, std::iter::successors(Some(0), next).collect())
        }
        None if endless_is_draw || is_draw_forced => {
            (DRAW, drawn_way(graph, nodes, |at| decisive(at).is_none()))
        }
        None => return None,
    };
    Some(LineOfPlay { moves: graph.moves_along(&way), score, is_best: true, is_shortest: false })
}

fn forced(
    graph: &PositionGraph,
    nodes: &[PositionKind],
    sources: &[Vec<u32>],
    is_maximiser: bool,
) -> Vec<Option<Forced>> {
    let mut endings = Vec::new();
    for (at, &node) in nodes.iter().enumerate() {
        if let PositionKind::End(score) = node {
            endings.push((score, at));
        }
    }
    endings.sort_by_key(|&(score, _)| if is_maximiser { !score } else { score });
    let mut escapes: Vec<usize> = (0..nodes.len()).map(|at| graph.targets(at).len()).collect();
    let mut forced = vec![None; nodes.len()];
    for alike in endings.chunk_by(|one, other| one.0 == other.0) {
        let score = alike[0].0;
        let mut queue: VecDeque<usize> = alike.iter().map(|ending| ending.1).collect();
        queue.iter().for_each(|&next| forced[next] = Some(Forced { score, next }));
        while let Some(next) = queue.pop_front() {
            for from in sources[next].iter().map(|&from| from as usize) {
                escapes[from] -= 1;
                let is_forced = nodes[from] == PositionKind::Move(is_maximiser) || escapes[from] == 0;
                if is_forced && forced[from].is_none() {
                    forced[from] = Some(Forced { score, next });
                    queue.push_back(from);
                }
            }
        }
    }
    forced
}

/// A shortest way through drawn positions to an ending, or if there is none, until a position comes up a third time.
fn drawn_way(graph: &PositionGraph, nodes: &[PositionKind], is_drawn: impl Fn(usize) -> bool) -> Vec<usize> {
    let drawn_after = |at: usize| graph.targets(at).iter().map(|&to| to as usize).filter(|&to| is_drawn(to));
    let (mut parents, mut queue) = (vec![None; nodes.len()], VecDeque::from([0]));
    while let Some(at) = queue.pop_front() {
        if matches!(nodes[at], PositionKind::End(_)) {
            let back: Vec<usize> = std::iter::successors(Some(at), |&at| parents[at]).collect();
            return back.into_iter().rev().collect();
        }
        for to in drawn_after(at).filter(|&to| to != 0) {
            if parents[to].is_none() {
                parents[to] = Some(at);
                queue.push_back(to);
            }
        }
    }
    let mut visits = vec![0_u8; nodes.len()];
    let next = |&at: &usize| {
        visits[at] += 1;
        drawn_after(at).next().filter(|_| visits[at] < 3)
    };
    std::iter::successors(Some(0), next).collect()
}

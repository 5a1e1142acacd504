//! Grows one search until it solves the level or meets one that goes the other way, and spells out the plan.

use super::macros::{Macros, Way};
use super::state::{Move, State};
use super::tree::Tree;
use crate::search::{Budget, Limit};
use crate::sokoban::Step;
use crate::sokoban::engine::{Board, CellSet, walk};

pub struct Meeting<'m, 'a, const N: usize> {
    pub board: &'a Board<'a, N>,
    pub budget: &'a Budget<'a>,
    /// Of the search that grows.
    pub way: Way,
    /// The searches that go the other way.
    pub others: Vec<&'m Tree<'a, N>>,
}

impl<const N: usize> Meeting<'_, '_, N> {
    pub fn pursue(&self, tree: &mut Tree<N>, work: u64) -> Result<Option<Vec<Step>>, Limit> {
        let (board, until) = (self.board, self.budget.work() + work);
        while self.budget.work() < until
            && let Some((node, state)) = tree.grow()?
        {
            self.budget.spend(5 * self.others.len() * tree.latest_children().len())?;
            let met = tree.latest_children().iter().find_map(|child| {
                let hash = state.hash_after(board, child.step);
                self.others.iter().find_map(|other| Some(other.states_to(other.find(hash)?)))
            });
            let is_solved = self.way == Way::Push && board.misplaced(&state.position).is_empty();
            if let Some(theirs) = is_solved.then(Vec::new).or(met) {
                let ours = tree.states_to(node);
                let (forwards, backwards) =
                    if self.way == Way::Push { (ours, theirs) } else { (theirs, ours) };
                if let Some(steps) =
                    self.spell_out(forwards.into_iter().skip(1).chain(backwards.into_iter().rev()))?
                {
                    return Ok(Some(steps));
                }
            }
        }
        Ok(None)
    }

    /// The steps through these states from the start. None if two only seemed to be the same.
    fn spell_out(&self, states: impl Iterator<Item = State<N>>) -> Result<Option<Vec<Step>>, Limit> {
        let board = self.board;
        let (mut now, mut macros, mut layouts) =
            (State::start(board), Macros::new(board, self.budget), Vec::new());
        'states: for next in states {
            let (left, entered) =
                (now.position.crates - next.position.crates, next.position.crates - now.position.crates);
            // A crate that ends where it began has only let the agent through, so any may be the one.
            for (slot, from) in
                now.present().filter(|&(_, cell)| left.is_empty() || left.contains(cell)).collect::<Vec<_>>()
            {
                let to = entered.first().unwrap_or(from);
                let step = Move {
                    slot: slot as u16,
                    to: to as u16,
                    agent: next.position.agent as u16,
                    vanishes: false,
                };
                if let Some(route) = macros.route(&now, step)? {
                    let others = now.position.crates - CellSet::only(from);
                    layouts.extend(route.into_iter().map(|cell| others | CellSet::only(cell)));
                    now = now.after(board, step);
                    continue 'states;
                }
            }
            return Ok(None);
        }
        Ok(board.misplaced(&now.position).is_empty().then(|| walk::spell_out(board, layouts.into_iter())))
    }
}

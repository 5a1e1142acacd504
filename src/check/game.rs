//! What the checker needs from a game whose theory was generated from its rules.

use super::draft::Drafts;
use super::explored::Explored;
use crate::logic::Terms;
use crate::planner::Graph;
use crate::search::Budget;
use crate::stop::Stop;

/// The rules that a game's theory was generated from.
pub trait CheckedGame {
    /// The graph of the game's states, found by its own engine, which is faster than the axioms.
    fn explore(&self, terms: &mut Terms, most_states: usize, budget: &Budget) -> Result<Graph, Stop>;

    /// Reports what a game must have beyond any theory: a move at each turn, an end, and scores there.
    fn check_endings(&self, explored: &mut Explored, drafts: &mut Drafts) -> Result<(), Stop>;
}

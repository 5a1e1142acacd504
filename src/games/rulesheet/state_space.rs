//! A rulesheet in play as a state space for the planner to explore, which is far faster than its axioms are.

use super::play::RulesheetGame;
use crate::games::game::{Game, LOSS, Turn};
use crate::hash::Map;
use crate::logic::{Term, Terms};
use crate::planner::{StateSpace, SuccessorVisitor};
use crate::stop::Stop;

/// The positions of a rulesheet as a state space that the planner can explore.
pub struct RulesheetSpace<'a> {
    play: RulesheetGame,
    start: Vec<u32>,
    /// The caller's terms, into which the game's are imported.
    terms: &'a mut Terms,
    imported: Map<Term, Term>,
}

impl<'a> RulesheetSpace<'a> {
    pub fn new(play: RulesheetGame, terms: &'a mut Terms) -> Self {
        Self { start: play.position(), play, terms, imported: Map::default() }
    }

    fn turn_in(&mut self, state: &[u32]) -> Result<Turn, Stop> {
        self.play.restore(state);
        self.play.turn().map_err(Stop::from)
    }

    fn import(&mut self, term: Term) -> Term {
        self.terms.import(self.play.terms(), term, &mut self.imported)
    }
}

impl StateSpace for RulesheetSpace<'_> {
    fn start(&self) -> Vec<u32> {
        self.start.clone()
    }

    fn is_goal(&mut self, state: &[u32]) -> Result<bool, Stop> {
        Ok(matches!(self.turn_in(state)?, Turn::Over(scores) if scores[..] != [LOSS]))
    }

    fn atoms(&mut self, state: &[u32]) -> Result<Vec<Term>, Stop> {
        self.play.restore(state);
        Ok(self.play.facts().into_iter().map(|fact| self.import(fact)).collect())
    }

    fn successors(&mut self, state: &[u32], visit: SuccessorVisitor) -> Result<(), Stop> {
        let actions: Vec<Term> =
            (0..self.turn_in(state)?.moves()).map(|choice| self.play.action(choice)).collect();
        for (choice, action) in actions.into_iter().enumerate() {
            self.play.branch(state, choice)?;
            visit(self.import(action), &self.play.position())?;
        }
        Ok(())
    }
}

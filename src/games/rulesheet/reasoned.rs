//! A rulesheet played by its axioms. That is slow, and fits every sheet and every position.

use super::score;
use crate::diagnostic::Error;
use crate::games::game::{LOSS, Scores, Turn};
use crate::kb::{Reasoner, State};
use crate::logic::{Functor, Symbol, Term, distinct};
use crate::stop::Stop;
use crate::syntax::rulesheet::{CONTROL, SCORE, Sheet};

/// Asks a rulesheet's axioms about one state: who moves, which moves are legal, and what the scores are.
pub struct Judge<'a> {
    pub reasoner: &'a mut Reasoner,
    pub sheet: &'a Sheet,
    pub state: &'a State,
}

impl Judge<'_> {
    /// With the legal moves. A game that has none is over, though a puzzle scores only if it is `terminal`.
    pub fn turn(&mut self) -> Result<(Turn, Vec<Term>), Stop> {
        let mut moves = self.reasoner.possible_actions(self.state)?;
        moves.sort_by(|&one, &other| self.reasoner.terms().compare(one, other));
        let roles = &self.sheet.roles;
        let turn = match moves.len() {
            0 if roles.len() == 1 && !self.is_terminal()? => Turn::Over(Scores::from_slice(&[LOSS])),
            0 => Turn::Over(roles.iter().map(|&role| self.score(role)).collect::<Result<_, _>>()?),
            moves => Turn::To { player: self.mover()?, moves },
        };
        Ok((turn, moves))
    }

    pub fn is_terminal(&mut self) -> Result<bool, Stop> {
        self.reasoner.holds(Symbol::TERMINAL, &[self.state.situation()], self.state)
    }

    /// Every answer, each once.
    pub fn in_control(&mut self) -> Result<Vec<Term>, Stop> {
        self.answers(CONTROL, None)
    }

    pub fn goal_values(&mut self, role: Term) -> Result<Vec<Term>, Stop> {
        self.answers(SCORE, Some(role))
    }

    pub fn error(&self, relation: Functor, message: String) -> Error {
        self.reasoner.theory.error(self.sheet.views_of(relation).find_map(|view| view.span), message)
    }

    fn mover(&mut self) -> Result<usize, Stop> {
        if self.sheet.roles.len() == 1 {
            return Ok(0);
        }
        let first = self.in_control()?.first().copied();
        if let Some(mover) = self.sheet.roles.iter().position(|&role| Some(role) == first) {
            return Ok(mover);
        }
        let relation = if self.sheet.views_of(CONTROL).next().is_some() { CONTROL } else { super::LEGAL };
        Err(self.error(relation, "a move is due, but control(Role) holds for no role".into()).into())
    }

    fn score(&mut self, role: Term) -> Result<u8, Stop> {
        let Some(&value) = self.goal_values(role)?.first() else { return Ok(LOSS) };
        let terms = self.reasoner.terms();
        score(value, terms).ok_or_else(|| {
            let (role, value) = (terms.show(role), terms.show(value));
            self.error(SCORE, format!("{role} scores {value}, but a score is a number from 0 to 100")).into()
        })
    }

    /// The values of a relation's last argument.
    fn answers(&mut self, relation: Functor, first: Option<Term>) -> Result<Vec<Term>, Stop> {
        let arguments: Vec<Option<Term>> =
            first.map(Some).into_iter().chain([None, Some(self.state.situation())]).collect();
        let solutions = self.reasoner.solutions(relation.0, &arguments, self.state)?;
        Ok(distinct(solutions.into_iter().map(|solution| solution[relation.1 - 1])))
    }
}

/// The facts of a state, in an order that depends on nothing else.
pub fn facts(state: &State, reasoner: &Reasoner) -> Result<Vec<Term>, Stop> {
    let message = "the facts of a state cannot be listed";
    let mut facts = state.atoms().ok_or_else(|| reasoner.theory.error(None, message))?;
    facts.sort_unstable();
    Ok(facts)
}

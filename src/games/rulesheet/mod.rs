//! A rulesheet as a game. Its rules are grounded and compiled to a circuit; what that cannot do, its axioms do.

mod board;
mod circuit;
mod gates;
mod grounding;
mod machine;
mod network;
mod pieces;
mod play;
mod program;
mod reasoned;
mod state_space;
mod tables;
#[cfg(test)]
mod tests;
mod values;

use std::sync::{Arc, OnceLock};

use self::board::{BoardLayout, KeyLengths};
use self::circuit::Circuit;
use self::play::RulesheetGame;
pub use self::reasoned::Judge;
use self::state_space::RulesheetSpace;
use super::game::WIN;
use crate::diagnostic::Error;
use crate::hash::Map;
use crate::kb::Reasoner;
use crate::logic::{Functor, Symbol, Term, Terms};
use crate::planner::StateSpace;
use crate::stop::Stop;
use crate::syntax::rulesheet::{self, LEGAL, Sheet, number};
use crate::theory::Theory;
use crate::watch;

/// A Gamemaster rulesheet, both as an action theory and as a game that can be played.
pub struct Rulesheet {
    pub sheet: Arc<Sheet>,
    pub theory: Theory,
    /// Made when the game is first played. Questions to the theory need none of it.
    compiled: OnceLock<Result<Arc<Compiled>, Error>>,
}

struct Compiled {
    /// The theory, with the terms that grounding has added.
    theory: Theory,
    start: Vec<Term>,
    wiring: Option<Wiring>,
    /// For the positions that the circuit holds. It and the next are made when a position is first drawn.
    board: OnceLock<Option<BoardLayout>>,
    key_lengths: OnceLock<KeyLengths>,
}

/// A circuit, and the theory's names for its parts.
struct Wiring {
    circuit: Arc<Circuit>,
    atoms: Vec<Term>,
    atom_numbers: Map<Term, u32>,
    actions: Vec<Term>,
}

impl Rulesheet {
    pub fn read(name: &str, text: &str) -> Result<Self, Error> {
        let (sheet, theory) = rulesheet::read(name, text)?;
        Ok(Self { sheet: Arc::new(sheet), theory, compiled: OnceLock::new() })
    }

    pub fn start(&self) -> Result<RulesheetGame, Error> {
        let compile = || self.compile(true).map(Arc::new).map_err(|stop| stop.into_error(&self.theory.name));
        Ok(RulesheetGame::new(self.sheet.clone(), self.compiled.get_or_init(compile).clone()?))
    }

    /// The game as a state space, whose facts and moves are made in `terms`.
    pub fn space<'a>(&self, terms: &'a mut Terms) -> Result<impl StateSpace + use<'a>, Error> {
        Ok(RulesheetSpace::new(self.start()?, terms))
    }

    fn compile(&self, wants_circuit: bool) -> Result<Compiled, Stop> {
        let mut reasoner = Reasoner::new(self.theory.clone());
        let start = reasoned::facts(&reasoner.initial_state()?, &reasoner)?;
        // The axioms need far less memory than a circuit.
        let mut wiring = None;
        if wants_circuit {
            wiring = watch::if_it_fits(|| self.wiring(&mut reasoner, &start)).flatten();
            // A failed attempt leaves many terms that nothing needs.
            if wiring.is_none() {
                return self.compile(false);
            }
        }
        let theory = Theory { terms: reasoner.theory.terms, ..self.theory.clone() };
        Ok(Compiled { theory, start, wiring, board: OnceLock::new(), key_lengths: OnceLock::new() })
    }

    fn wiring(&self, reasoner: &mut Reasoner, start: &[Term]) -> Option<Wiring> {
        let aliases =
            self.sheet.fluents.iter().map(|&fluent| (fluent, Functor(self.sheet.alias(fluent), fluent.1)));
        let to_theory: Map<Functor, Symbol> = aliases.clone().map(|(own, alias)| (own, alias.0)).collect();
        let to_sheet: Map<Functor, Symbol> = aliases.map(|(own, alias)| (alias, own.0)).collect();
        let start = renamed(start, &to_sheet, &mut reasoner.theory.terms);
        let network = grounding::ground(&self.sheet, reasoner, &start).ok()?;
        let circuit = Arc::new(Circuit::new(&network, &start, reasoner.terms()).ok()?);
        let atoms = renamed(&network.atoms, &to_theory, &mut reasoner.theory.terms);
        let actions = network.actions.iter().map(|action| action.term).collect();
        Some(Wiring { circuit, atom_numbers: atoms.iter().copied().zip(0..).collect(), atoms, actions })
    }
}

fn renamed(atoms: &[Term], names: &Map<Functor, Symbol>, terms: &mut Terms) -> Vec<Term> {
    let rename = |&atom: &Term| {
        let name = *names.get(&terms.functor(atom)?)?;
        let arguments = terms.arguments(atom).to_vec();
        Some(terms.compound(name, &arguments))
    };
    atoms.iter().filter_map(rename).collect()
}

/// A fraction is dropped, as Gamemaster does.
pub fn score(value: Term, terms: &Terms) -> Option<u8> {
    number(value, terms).filter(|value| (0.0..=f64::from(WIN)).contains(value)).map(|value| value as u8)
}

//! A rulesheet in play. A position lies in the circuit if that has all its facts, and else with the reasoner.

use std::borrow::Cow;
use std::sync::Arc;

use fastrand::Rng;

use super::Compiled;
use super::board::{BoardLayout, KeyLengths, measure_keys};
use super::machine::CircuitState;
use super::reasoned::{Judge, facts};
use crate::diagnostic::Error;
use crate::games::game::{Game, MOVE_KINDS, Player, Turn, WORK_PER_POSITION, words};
use crate::games::picture::GamePicture;
use crate::kb::{Reasoner, State};
use crate::logic::{Functor, Term, Terms};
use crate::stop::Stop;
use crate::syntax::prolog::read_actions;
use crate::syntax::rulesheet::{Sheet, named_or_number};
use crate::text::listed;
use crate::watch::Limit;

/// The first word of a position.
const IN_CIRCUIT: u32 = 0;
const AS_FACTS: u32 = 1;
const WORK_OF_REASONING: usize = 100 * WORK_PER_POSITION;
const SAMPLED_POSITIONS: usize = 60;

/// A rulesheet with one position. The circuit plays it where it can, and the reasoner does otherwise.
pub struct RulesheetGame {
    sheet: Arc<Sheet>,
    compiled: Arc<Compiled>,
    players: Vec<Player>,
    machine: Option<CircuitState>,
    reasoner: Reasoner,
    /// The position, unless it is the machine's.
    outside: Option<Vec<Term>>,
    /// The moves of the last turn, unless they are the machine's.
    reasoned_moves: Option<Vec<Term>>,
}

impl RulesheetGame {
    pub(super) fn new(sheet: Arc<Sheet>, compiled: Arc<Compiled>) -> Self {
        let reasoner = Reasoner::new(compiled.theory.clone());
        let player = |&role: &Term| Player { name: reasoner.terms().show(role), is_random: false };
        let players = sheet.roles.iter().map(player).collect();
        let machine =
            compiled.wiring.as_ref().map(|it| CircuitState::new(it.circuit.clone(), it.actions.len()));
        let start = compiled.start.clone();
        let mut play =
            Self { sheet, compiled, players, machine, reasoner, outside: None, reasoned_moves: None };
        play.set_up(start);
        play
    }

    fn set_up(&mut self, facts: Vec<Term>) {
        let number = |fact: &Term| self.compiled.wiring.as_ref()?.atom_numbers.get(fact).copied();
        self.outside = match (facts.iter().map(number).collect::<Option<Vec<u32>>>(), &mut self.machine) {
            (Some(atoms), Some(machine)) => {
                machine.restore(&machine.position_of(&atoms));
                None
            }
            _ => Some(facts),
        };
    }

    pub fn terms(&self) -> &Terms {
        self.reasoner.terms()
    }

    pub fn facts(&self) -> Vec<Term> {
        match (&self.outside, &self.machine, &self.compiled.wiring) {
            (None, Some(machine), Some(wiring)) => machine.atoms().map(|atom| wiring.atoms[atom]).collect(),
            (facts, ..) => facts.clone().unwrap_or_default(),
        }
    }

    fn state(&mut self) -> State {
        self.reasoner.passing_state(self.facts())
    }

    pub fn action(&self, choice: usize) -> Term {
        match (&self.reasoned_moves, &self.machine, &self.compiled.wiring) {
            (None, Some(machine), Some(wiring)) => wiring.actions[machine.moves[choice] as usize],
            (moves, ..) => moves.as_deref().unwrap_or_default()[choice],
        }
    }

    #[cold]
    fn reasoned_turn(&mut self) -> Result<Turn, Stop> {
        let state = self.state();
        let mut judge = Judge { reasoner: &mut self.reasoner, sheet: &self.sheet, state: &state };
        let (turn, moves) = judge.turn()?;
        self.reasoned_moves = Some(moves);
        Ok(turn)
    }

    #[cold]
    fn reasoned_play(&mut self, choice: usize) -> Result<(), Stop> {
        let action = self.action(choice);
        let mut state = self.state();
        self.reasoner.progress(&mut state, action)?;
        self.set_up(facts(&state, &self.reasoner)?);
        Ok(())
    }

    fn board(&self) -> Cow<'_, Option<BoardLayout>> {
        let Compiled { start, wiring, board, key_lengths, .. } = &*self.compiled;
        let find = || {
            let possible = wiring.as_ref().map_or(start, |wiring| &wiring.atoms);
            let key_length =
                |relation| key_lengths.get_or_init(|| self.sample_keys()).get(&relation).copied();
            let known = [possible, &self.facts()[..]].concat();
            BoardLayout::find(&known, &self.sheet.roles, self.terms(), key_length)
        };
        if self.outside.is_none() { Cow::Borrowed(board.get_or_init(find)) } else { Cow::Owned(find()) }
    }

    /// Estimates the key lengths from a random game, which is the same every time.
    fn sample_keys(&self) -> KeyLengths {
        let mut game = Self::new(self.sheet.clone(), self.compiled.clone());
        let mut random = Rng::with_seed(0);
        let mut lengths = KeyLengths::default();
        for _ in 0..SAMPLED_POSITIONS {
            measure_keys(&game.facts(), game.terms(), &mut lengths);
            let Ok(Turn::To { moves, .. }) = game.turn() else { break };
            if game.play(random.usize(..moves)).is_err() {
                break;
            }
        }
        lengths
    }

    /// The term that was typed, or the one with these arguments if the sheet has just one such kind of move.
    fn meant(&mut self, attempt: &str) -> Result<Term, String> {
        let terms = &mut self.reasoner.theory.terms;
        let typed = words(attempt);
        let mut kinds: Vec<Functor> =
            self.sheet.moves(terms).iter().filter_map(|it| terms.functor(it.0)).collect();
        kinds.sort_unstable();
        kinds.dedup();
        let is_named = |kind: &&Functor| typed.first() == Some(&terms.name(kind.0));
        let is_like_a_name = attempt.contains('(') || attempt.chars().all(char::is_alphabetic);
        let (name, arguments) = match (kinds.iter().find(is_named), &kinds[..]) {
            (Some(_), _) if attempt.contains('(') => {
                let Ok(&[action]) = read_actions(terms, "the move", attempt).as_deref() else {
                    return Err("that is not one term without variables".into());
                };
                return Ok(action);
            }
            (Some(kind), _) => (kind.0, &typed[1..]),
            (None, &[Functor(name, arity)]) if arity == typed.len() => (name, &typed[..]),
            _ if !is_like_a_name => {
                let moves = self.turn().map_err(|error| error.to_string())?.moves();
                let legal = listed(&self.names(moves));
                return Err(format!("no legal move has these arguments; legal here: {legal}"));
            }
            _ => {
                let kinds: Vec<String> = kinds.iter().map(|&kind| terms.show_functor(kind)).collect();
                return Err(format!("the moves of this game are {}", listed(&kinds)));
            }
        };
        let arguments: Vec<Term> = arguments.iter().map(|word| named_or_number(word, terms)).collect();
        Ok(terms.compound(name, &arguments))
    }
}

impl Game for RulesheetGame {
    fn players(&self) -> &[Player] {
        &self.players
    }

    fn save(&self, position: &mut Vec<u32>) {
        match (&self.outside, &self.machine) {
            (None, Some(machine)) => position.extend([IN_CIRCUIT].iter().chain(machine.position())),
            _ => position.extend([AS_FACTS].into_iter().chain(self.facts().into_iter().map(Term::to_bits))),
        }
    }

    fn restore(&mut self, position: &[u32]) {
        self.outside =
            (position[0] == AS_FACTS).then(|| position[1..].iter().copied().map(Term::from_bits).collect());
        if let (None, Some(machine)) = (&self.outside, &mut self.machine) {
            machine.restore(&position[1..]);
        }
    }

    #[inline]
    fn turn(&mut self) -> Result<Turn, Error> {
        if let (None, Some(machine)) = (&self.outside, &mut self.machine)
            && let Some(turn) = machine.turn()
        {
            self.reasoned_moves = None;
            return Ok(turn);
        }
        self.reasoned_turn().map_err(|stop| stop.into_error(&self.reasoner.theory.name))
    }

    #[inline]
    fn play(&mut self, choice: usize) -> Result<(), Error> {
        if let (None, Some(machine)) = (&self.reasoned_moves, &mut self.machine)
            && machine.play(machine.moves[choice])
        {
            return Ok(());
        }
        self.reasoned_play(choice).map_err(|stop| stop.into_error(&self.reasoner.theory.name))
    }

    #[inline]
    fn kind(&self, choice: usize) -> usize {
        match (&self.reasoned_moves, &self.machine) {
            (None, Some(machine)) => machine.moves[choice] as usize % MOVE_KINDS,
            _ => self.action(choice).to_bits() as usize % MOVE_KINDS,
        }
    }

    fn name(&self, choice: usize) -> String {
        self.reasoner.terms().show(self.action(choice))
    }

    fn work(&self) -> usize {
        if self.reasoned_moves.is_some() { WORK_OF_REASONING } else { WORK_PER_POSITION }
    }

    fn refusal(&mut self, attempt: &str) -> String {
        let state = self.state();
        match self.meant(attempt).map(|action| self.reasoner.why_impossible(&state, action)) {
            Ok(Ok(Some(failure))) => failure.to_string(),
            Ok(Ok(None)) => "no rule for legal has a move of this form".into(),
            Ok(Err(fault)) => fault.into_error(&self.reasoner.theory.name).to_string(),
            Err(reason) => reason,
        }
    }

    fn picture(&self) -> Option<GamePicture> {
        Some(self.board().as_ref().as_ref()?.draw(&self.facts(), self.terms()))
    }

    fn clear(&mut self, squares: &[&str]) {
        let Some(board) = self.board().into_owned() else { return };
        self.set_up(board.cleared(&self.facts(), squares, self.terms()));
    }

    fn stop_when(&mut self, alarm: Box<dyn Fn() -> Option<Limit>>) {
        self.reasoner.stop_when(Some(alarm));
    }

    fn remarks(&self) -> Vec<String> {
        self.facts().into_iter().map(|fact| self.reasoner.terms().show(fact)).collect()
    }
}

//! The rules and a position, as a [`Game`].

use std::sync::Arc;

use super::board::NOWHERE;
use super::cell::EMPTY;
use super::ending::EndFacts;
use super::generate::{MoveGenerator, TurnContext};
use super::goals::EndCondition;
use super::node::ZrfResult;
use super::options::Passing;
use super::position::{Register, ZrfPosition};
use super::turns::TurnRule;
use super::{Compiled, drawing, naming};
use crate::diagnostic::Error;
use crate::games::game::{Game, Player, Repetition, Turn, WORK_PER_POSITION};
use crate::games::picture::GamePicture;

/// The compiled rules of a Zillions game, with one position.
pub struct ZrfGame {
    pub game: Arc<Compiled>,
    pub position: ZrfPosition,
    pub generator: MoveGenerator,
}

impl ZrfGame {
    fn played(&self) -> usize {
        self.position.register(Register::Played) as usize
    }

    pub fn turn_rule(&self) -> TurnRule {
        let order = &self.game.rules.order;
        order.turns[order.after(self.played())]
    }

    fn find_turn(&mut self) -> ZrfResult<Turn> {
        let turn = self.turn_rule();
        let is_setup = self.played() == 0;
        if !is_setup && let Some(scores) = self.game.rules.judge(&self.position, EndFacts::default()) {
            return Ok(Turn::Over(scores));
        }
        self.generator.runner.steps = 0;
        self.generate(turn)?;
        let may_pass = match (self.game.rules.options.passing, self.generator.moves.is_empty()) {
            (Passing::Never, _) | (Passing::Forced, false) => false,
            (Passing::Always, false) => true,
            (_, true) => self.can_anyone_move()?,
        };
        let Self { game, position, generator } = self;
        let rules = &game.rules;
        if may_pass {
            generator.allow_pass(&mut TurnContext { rules, position, turn })?;
        }
        let is_late = |condition: &EndCondition| condition.needs_moves;
        let facts = EndFacts { is_stuck: Some(generator.moves.is_empty()), ..EndFacts::default() };
        if generator.moves.is_empty() {
            let is_in_check = generator.runner.checked_piece(rules, position, turn.player)?.is_some();
            let scores = rules.judge_if(is_late, position, EndFacts { is_in_check, ..facts });
            let scores = scores.or_else(|| rules.judge_if(is_late, position, facts));
            return Ok(Turn::Over(scores.unwrap_or_else(|| game.draw.clone())));
        }
        if !is_setup && let Some(scores) = rules.judge_if(is_late, position, facts) {
            return Ok(Turn::Over(scores));
        }
        let player = rules.order.movers.partition_point(|&mover| mover < turn.player);
        Ok(Turn::To { player, moves: generator.moves.len() })
    }

    fn generate(&mut self, turn: TurnRule) -> ZrfResult<()> {
        self.generator.generate(&mut TurnContext {
            rules: &self.game.rules,
            position: &mut self.position,
            turn,
        })
    }

    /// Whether passing would lead to a turn with a move. If not, the player is stalemated. Leaves no moves.
    fn can_anyone_move(&mut self) -> ZrfResult<bool> {
        let checkpoint = self.position.checkpoint();
        let mut index = self.game.rules.order.after(self.played());
        self.position.set_square(Register::LastFrom, NOWHERE);
        self.position.set_square(Register::LastTo, NOWHERE);
        let mut found = Ok(false);
        for _ in 0..self.game.rules.order.turns.len() {
            index = self.game.rules.order.after(index + 1);
            found =
                self.generate(self.game.rules.order.turns[index]).map(|()| !self.generator.moves.is_empty());
            if !matches!(found, Ok(false)) {
                break;
            }
        }
        self.position.undo(checkpoint);
        self.generator.moves.clear();
        self.generator.exposing.clear();
        found
    }
}

impl Game for ZrfGame {
    fn players(&self) -> &[Player] {
        &self.game.players
    }

    fn save(&self, position: &mut Vec<u32>) {
        position.extend(self.position.words());
    }

    fn restore(&mut self, position: &[u32]) {
        self.position.restore(position);
    }

    fn turn(&mut self) -> Result<Turn, Error> {
        self.find_turn().map_err(|fault| fault.in_files(&self.game.files))
    }

    fn play(&mut self, choice: usize) -> Result<(), Error> {
        let rules = &self.game.rules;
        let index = rules.order.after(self.played());
        let side = rules.order.turns[index].side;
        self.generator.apply(self.generator.moves[choice], rules, side, &mut self.position);
        self.position.set_register(Register::Played, index as u32 + 1);
        self.position.commit();
        Ok(())
    }

    fn kind(&self, choice: usize) -> usize {
        self.generator.kind(self.generator.moves[choice], &self.game.rules)
    }

    fn name(&self, choice: usize) -> String {
        self.names(self.generator.moves.len()).swap_remove(choice)
    }

    fn names(&self, _moves: usize) -> Vec<String> {
        naming::names(&self.game.rules, &self.generator)
    }

    fn clear(&mut self, squares: &[&str]) {
        for square in squares.iter().filter_map(|name| self.game.rules.board.squares.get(name)) {
            self.position.put(square, EMPTY);
        }
        self.position.commit();
    }

    fn work(&self) -> usize {
        WORK_PER_POSITION + 2 * self.game.rules.board.size() + self.generator.runner.steps
    }

    fn refusal(&mut self, attempt: &str) -> String {
        self.explain_refusal(attempt)
    }

    fn picture(&self) -> Option<GamePicture> {
        drawing::picture(&self.game.rules, &self.position)
    }

    fn repetition(&self) -> Option<Repetition> {
        let rules = &self.game.rules;
        self.game.may_repeat.then(|| {
            let facts = EndFacts { is_stuck: Some(false), is_in_check: false, is_repeated: true };
            let key = self.position.key(rules.order.after(self.played()) as u64);
            let scores = rules.judge_if(|it| it.is_about_repetition, &self.position, facts);
            Repetition { key, scores: scores.unwrap_or_else(|| self.game.draw.clone()) }
        })
    }
}

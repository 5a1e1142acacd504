//! A game with the moves that have been made in it.

use super::game::{Game, Scores, Turn, unpunctuated, words};
use crate::diagnostic::Error;
use crate::hash::Map;
use crate::text::listed;

/// A game together with its history, which allows undo and applies the rule about repetition.
pub struct Record {
    game: Box<dyn Game>,
    turn: Turn,
    past: Vec<RecordedMove>,
    /// How often each earlier position has come up, by its key of repetition.
    occurrences: Map<u64, usize>,
}

/// A move in a game's history, with what is needed to take it back.
pub struct RecordedMove {
    pub player: usize,
    pub name: String,
    before: Vec<u32>,
    key: Option<u64>,
}

impl Record {
    pub fn new(mut game: Box<dyn Game>) -> Result<Self, Error> {
        Ok(Self { turn: game.turn()?, game, past: Vec::new(), occurrences: Map::default() })
    }

    pub fn game(&self) -> &dyn Game {
        &*self.game
    }

    pub fn turn(&self) -> &Turn {
        &self.turn
    }

    pub fn past(&self) -> &[RecordedMove] {
        &self.past
    }

    pub fn moves(&self) -> Vec<String> {
        if self.turn.moves() == 0 { Vec::new() } else { self.game.names(self.turn.moves()) }
    }

    pub fn play(&mut self, choice: usize) -> Result<(), Error> {
        let Turn::To { player, .. } = self.turn else { return Ok(()) };
        let key = self.game.repetition().map(|repetition| repetition.key);
        let name = self.game.name(choice);
        self.past.push(RecordedMove { player, name, before: self.game.position(), key });
        key.inspect(|&key| *self.occurrences.entry(key).or_default() += 1);
        self.game.play(choice)?;
        self.turn = self.game.turn()?;
        if let Some(scores) = self.repeated_scores() {
            self.turn = Turn::Over(scores);
        }
        Ok(())
    }

    /// The move that is taken back, if there is one.
    pub fn undo(&mut self) -> Result<Option<RecordedMove>, Error> {
        let Some(step) = self.past.pop() else { return Ok(None) };
        step.key.inspect(|&key| *self.occurrences.entry(key).or_default() -= 1);
        self.game.restore(&step.before);
        self.turn = self.game.turn()?;
        Ok(Some(step))
    }

    /// The scores if the present position has come up for the third time, and that ends the game.
    pub fn repeated_scores(&self) -> Option<Scores> {
        self.game.repetition().filter(|it| self.occurrences.get(&it.key) == Some(&2)).map(|it| it.scores)
    }

    /// Whether the next move may be a third occurrence.
    pub fn may_repeat(&self) -> bool {
        self.occurrences.values().any(|&count| count == 2)
    }

    /// How often the present position has come up before.
    pub fn recurrences(&self) -> usize {
        let position = self.game.position();
        self.past.iter().filter(|step| step.before == position).count()
    }

    /// Lends the game to a search, and puts the position back.
    pub fn lend<T>(&mut self, search: impl FnOnce(&mut dyn Game) -> T) -> Result<T, Error> {
        let position = self.game.position();
        let found = search(&mut *self.game);
        self.game.restore(&position);
        self.game.turn().map(|_| found)
    }

    /// The move that someone means by its term, by its arguments, or by the last of those; or why there is none.
    pub fn find(&mut self, attempt: &str) -> Result<usize, String> {
        let (moves, lower_case) = (self.moves(), attempt.to_lowercase());
        let typed = words(&lower_case);
        let by_labels = |name: &str| Vec::from_iter(words(name).into_iter().skip(1).map(unpunctuated));
        let tests: [&dyn Fn(&str) -> bool; 8] = [
            &|name| name == attempt,
            &|name| words(&name.to_lowercase()) == typed,
            &|name| words(&name.to_lowercase()).get(1..) == Some(&typed),
            &|name| typed.len() > 1 && words(&name.to_lowercase()).get(1..=typed.len()) == Some(&typed),
            &|name| words(&name.to_lowercase()).get(1..).is_some_and(|rest| rest.concat() == lower_case),
            &|name| typed.len() == 1 && words(&name.to_lowercase()).ends_with(&typed),
            &|name| by_labels(name) == typed,
            &|name| by_labels(name).last().is_some_and(|last| typed == [last]),
        ];
        let matching =
            |test: &dyn Fn(&str) -> bool| Vec::from_iter((0..moves.len()).filter(|&it| test(&moves[it])));
        let names = |choices: &[usize]| Vec::from_iter(choices.iter().map(|&it| &moves[it]));
        match tests.into_iter().map(matching).find(|found| !found.is_empty()).as_deref() {
            _ if moves.is_empty() => Err("the game is over".into()),
            Some(&[choice]) if !typed.is_empty() => Ok(choice),
            Some(several) => Err(format!("it fits {}", listed(&names(several)))),
            None => Err(self.game.refusal(attempt)),
        }
    }
}

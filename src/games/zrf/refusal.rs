//! Why something that a person typed is no move.

use super::board::{NOWHERE, SquareId};
use super::leg::{FromTo, Leg};
use super::names::ZrfNames;
use super::naming::spelling;
use super::options::Passing;
use super::play::ZrfGame;
use super::program::Block;
use super::rules::ZrfRules;
use super::run::{Actor, Interpreter};
use crate::games::game::{Game, Turn, unpunctuated, words};
use crate::text::listed;

impl ZrfGame {
    pub fn explain_refusal(&mut self, attempt: &str) -> String {
        match self.turn() {
            Ok(Turn::To { .. }) => {}
            Ok(Turn::Over(_)) => return "the game is over".to_owned(),
            Err(error) => return error.to_string(),
        }
        let words = words(attempt);
        let words = match &words[..] {
            ["pass"] => return no_pass(self.game.rules.options.passing).to_owned(),
            ["move" | "drop", rest @ ..] => rest,
            all => all,
        };
        let (actor, to) = match self.attempted(words) {
            Ok(attempted) => attempted,
            Err(reason) => return reason,
        };
        self.near_miss(words, actor, to).unwrap_or_else(|| self.by_the_blocks(actor, to))
    }

    /// The piece, and the first square it is to go to. A lone square is a drop of the first piece in reserve;
    /// or without one, any move from there.
    fn attempted(&self, words: &[&str]) -> Result<(Actor, Option<SquareId>), String> {
        let rules = &self.game.rules;
        let side = self.turn_rule().side;
        let ZrfNames { players, pieces, .. } = &rules.names;
        let owner = players.name(side);
        let square = |name: &str| {
            let squares = &rules.board.squares;
            let typed = name.to_lowercase();
            let by_labels = || rules.board.all().find(|&it| unpunctuated(squares.name(it)) == typed);
            let found = squares.get_in_any_case(name).or_else(by_labels);
            found.ok_or_else(|| format!("there is no square {name}"))
        };
        let in_reserve = |&piece: &u16| self.position.reserve(rules.cells.kind(side, piece)) > 0;
        let dropped = |piece, square| Ok((Actor { side, piece, square, is_dropped: true }, Some(square)));
        match *words {
            [] => Err("a move is written move(From,To) or drop(Piece,Square)".to_owned()),
            [only] => match (0..rules.pieces.len() as u16).find(in_reserve) {
                Some(piece) => dropped(piece, square(only)?),
                None => Ok((self.own_piece(square(only)?)?, None)),
            },
            [source, to, ..] => match pieces.get_in_any_case(source).filter(|_| square(source).is_err()) {
                Some(piece) if in_reserve(&piece) => dropped(piece, square(to)?),
                Some(piece) => Err(format!("{owner} has no {} to drop", pieces.name(piece))),
                None => {
                    let (from, to) = (square(source)?, square(to)?);
                    Ok((self.own_piece(from)?, Some(to)))
                }
            },
        }
    }

    fn own_piece(&self, square: SquareId) -> Result<Actor, String> {
        let rules = &self.game.rules;
        let cell = self.position.cell(square);
        let name = rules.board.squares.name(square);
        let side = rules.cells.owner(cell).ok_or_else(|| format!("{name} is empty"))?;
        let actor = Actor { side, piece: rules.cells.piece(cell), square, is_dropped: false };
        if side != self.turn_rule().side {
            return Err(format!("{} belongs to {}", called(rules, actor), rules.names.players.name(side)));
        }
        Ok(actor)
    }

    /// The reason, if the generator came across a move that starts in this way.
    fn near_miss(&self, words: &[&str], actor: Actor, to: Option<SquareId>) -> Option<String> {
        let rules = &self.game.rules;
        let generator = &self.generator;
        let starts_alike = |last: u32| starts_so(generator.chain(last)[0], actor, to);
        let legal: Vec<usize> =
            (0..generator.moves.len()).filter(|&it| starts_alike(generator.moves[it])).collect();
        let exposes = |&&(last, _): &&(u32, u16)| {
            if legal.is_empty() {
                starts_alike(last)
            } else {
                spelling(rules, &generator.chain(last)).1 == words
            }
        };
        if let Some(&(_, piece)) = generator.exposing.iter().find(exposes) {
            let subject =
                to.map_or_else(|| format!("every move of {}", called(rules, actor)), |_| "it".to_owned());
            return Some(format!("{subject} leaves the {} in check", rules.names.pieces.name(piece)));
        }
        if !legal.is_empty() {
            let names: Vec<String> = legal.iter().take(100).map(|&choice| self.name(choice)).collect();
            return Some(format!("a move that starts so must be one of {}", listed(&names)));
        }
        let was_found =
            generator.runner.legs.iter().any(|leg| leg.parent.is_none() && starts_so(leg, actor, to));
        (was_found && rules.options.maximal_captures).then(|| "another move captures more".to_owned())
    }

    /// Runs the piece's general code, which still has its `verify`s.
    fn by_the_blocks(&mut self, actor: Actor, to: Option<SquareId>) -> String {
        let rules = &self.game.rules;
        let only = self.turn_rule().move_type;
        let of_piece = &rules.pieces[usize::from(actor.piece)];
        let mut runner = Interpreter::with_probe();
        let mut failure = None;
        let blocks = if actor.is_dropped { &of_piece.drops.blocks } else { &of_piece.moves.blocks };
        for &Block { start, move_type, .. } in blocks {
            runner.clear();
            // A block that cannot be run is not one that this turn uses.
            let has_run = runner.run(rules, &mut self.position, start, actor).is_ok();
            if has_run && runner.legs.iter().any(|leg| starts_so(leg, actor, to)) {
                return match only {
                    Some(only) if only != move_type => {
                        let name = rules.names.move_types.name(only);
                        format!("this turn is only for moves of the type {name}")
                    }
                    None if move_type > 0 && rules.priorities > 0 => self.higher_priority(),
                    _ => "the chain that it starts never ends".to_owned(),
                };
            }
            failure = failure.or(runner.failure.take().filter(|&(_, square)| Some(square) == to));
        }
        let Some(to) = to else { return format!("{} has no move", called(rules, actor)) };
        let piece = rules.names.pieces.name(actor.piece);
        let squares = &rules.board.squares;
        let refused = match actor.is_dropped {
            true => format!("the {piece} cannot be dropped on {}", squares.name(to)),
            false => format!("{} cannot move to {}", called(rules, actor), squares.name(to)),
        };
        let Some((site, _)) = failure else { return refused };
        let at = rules.code.sites[site as usize].at;
        format!("{refused}: the `verify` at {}:{} fails", self.game.files[at.file as usize], at.line)
    }

    /// Priorities are mostly there to force captures, and a player knows them by that name.
    fn higher_priority(&mut self) -> String {
        let side = self.turn_rule().side;
        let example = self.name(0);
        let Self { game, position, generator } = self;
        let captures = |&last: &u32| {
            let checkpoint = position.checkpoint();
            let victims =
                generator.chain(last)[0].apply(&generator.runner.effects, &game.rules, side, position);
            position.undo(checkpoint);
            !victims.is_empty()
        };
        let all_capture = generator.moves.iter().all(captures);
        let rule = if all_capture { "a capture must be made" } else { "a move of a higher priority exists" };
        format!("{rule}, such as {example}")
    }
}

fn no_pass(passing: Passing) -> &'static str {
    match passing {
        Passing::Never => "this game has no passing",
        Passing::Forced => "a player may pass only when there is no move",
        Passing::Always => "a player in check may not pass",
    }
}

/// Describes a piece, as in "the Knight on b1".
fn called(rules: &ZrfRules, Actor { piece, square, .. }: Actor) -> String {
    format!("the {} on {}", rules.names.pieces.name(piece), rules.board.squares.name(square))
}

fn starts_so(leg: &Leg, actor: Actor, to: Option<SquareId>) -> bool {
    let from = if actor.is_dropped { NOWHERE } else { actor.square };
    leg.piece == actor.piece && leg.first == FromTo { from, to: to.unwrap_or(leg.first.to) }
}

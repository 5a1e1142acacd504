//! Zillions rule files (`.zrf`).
//!
//! Text becomes nodes (`syntax`), loses its `macros`, and yields the parts of one of its `variants`. From
//! those come the `rules`: the `board`, the `goals`, and the move blocks, which `compile` turns into `code`
//! and `program` specialises to each square. In `play`, `run` makes legs of that code, `generate` makes legal
//! moves of the legs, and `ending` judges the `position`.

mod board;
mod cell;
mod code;
mod compile;
mod conditions;
mod drawing;
mod ending;
mod flags;
mod generate;
mod goals;
mod grid;
mod leg;
mod macros;
mod names;
mod naming;
mod node;
mod options;
mod play;
mod position;
mod program;
mod refusal;
mod rules;
mod run;
mod setup;
mod syntax;
#[cfg(test)]
mod tests;
mod threats;
mod turns;
mod variants;

use std::sync::Arc;

use self::generate::MoveGenerator;
use self::goals::{EndCondition, EndResult};
use self::node::ZrfError;
use self::play::ZrfGame;
use self::position::ZrfPosition;
use self::rules::ZrfRules;
use self::syntax::{Include, SExprReader};
use self::variants::{GameParts, Variant};
use super::game::{Game, Player, Scores};
use crate::diagnostic::{Code, Diagnostic, Error};

/// One game of a rule file, ready to be played.
pub struct Zillions {
    game: Arc<Compiled>,
    pub title: Option<String>,
    /// The titles of all the file's games, that of the `game` form first.
    pub variants: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

/// What all plays of a game share.
struct Compiled {
    rules: ZrfRules,
    start: ZrfPosition,
    files: Vec<String>,
    players: Vec<Player>,
    may_repeat: bool,
    draw: Scores,
}

impl Zillions {
    /// `variant` is a title or a number, where the `game` form is 1 and the default. `include` gets a path
    /// with forward slashes, and gives that file's name and text or else the cause.
    pub fn read(name: &str, text: &str, variant: Option<&str>, include: Include) -> Result<Self, Error> {
        Self::read_within(name, text, variant, include, program::BUDGET)
    }

    fn read_within(
        name: &str,
        text: &str,
        wanted: Option<&str>,
        include: Include,
        budget: usize,
    ) -> Result<Self, Error> {
        let mut reader = SExprReader::new(include);
        let nodes = reader.read(name, text, 0).and_then(|nodes| macros::expand(&nodes));
        let files = reader.files;
        let located = |fault: ZrfError| fault.in_files(&files);
        let nodes = nodes.map_err(located)?;
        let all = variants::variants(&nodes).map_err(located)?;
        let title = |variant: &Variant| variant.title.clone().unwrap_or_else(|| "untitled".to_owned());
        let variants: Vec<String> = all.iter().map(title).collect();
        let index = wanted.map_or(Ok(0), |wanted| variants::find(&variants, wanted));
        let variant = &all[index.map_err(|cause| Error::new(name, cause))?];
        let parts = variant.parts();
        let rules = ZrfRules::read(&parts, budget).map_err(located)?;
        let start = setup::start(&rules, &parts).map_err(located)?;
        let warning = |fault| located(fault).into_warning(Code::SuspectRule);
        let warnings = warnings(&rules, &parts).into_iter().map(warning).collect();
        let player = |&player: &u16| Player {
            name: rules.names.players.name(player).to_owned(),
            is_random: rules.is_random(player),
        };
        let players = rules.order.movers.iter().map(player).collect();
        let game =
            Compiled { may_repeat: rules.may_repeat(), draw: rules.draw(), rules, start, files, players };
        Ok(Self { game: Arc::new(game), title: variant.title.clone(), variants, warnings })
    }

    pub fn has_end_condition(&self) -> bool {
        !self.game.rules.goals.conditions.is_empty()
    }

    /// For a puzzle. Its player also wins when a side that takes no turns loses.
    pub fn is_won_by_repetition(&self) -> bool {
        let ZrfRules { goals, order, .. } = &self.game.rules;
        let may_win = |condition: &EndCondition| match condition.verdict {
            EndResult::Win | EndResult::Count => true,
            EndResult::Loss => condition.players.iter().any(|player| !order.movers.contains(player)),
            EndResult::Draw => false,
        };
        goals.conditions.iter().any(|it| it.is_about_repetition && may_win(it))
    }

    /// About how much memory the rules take.
    pub fn bytes(&self) -> usize {
        self.game.rules.bytes() + self.game.start.bytes()
    }

    pub fn start(&self) -> impl Game + Send + use<> {
        let position = self.game.start.clone();
        ZrfGame { game: self.game.clone(), position, generator: MoveGenerator::new() }
    }
}

fn warnings(rules: &ZrfRules, parts: &GameParts) -> Vec<ZrfError> {
    let mut warnings = Vec::new();
    if rules.goals.conditions.is_empty() {
        warnings.push(parts.at.fault("the game has no end condition, so nobody can win it"));
    }
    if parts.each("board-setup").all(|setup| setup.arguments().is_empty()) {
        warnings.push(parts.at.fault("the game has no `board-setup`, so there is no piece to move or drop"));
    }
    for (name, at) in &rules.options.unknown {
        warnings
            .push(at.fault(format!("Zillions has no option \"{name}\", so it has no effect there or here")));
    }
    warnings
}

//! The levels of a collection.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Answer, Request, messages};
use crate::diagnostic::Error;
use crate::print::json_line;
use crate::sokoban::formats::{SavedGame, read_moves};
use crate::tasks::Puzzle;
use crate::web::posted::PostedFiles;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LevelsRequest {
    source: PostedFiles,
}

#[derive(Serialize)]
struct LevelRow<'a> {
    title: Option<&'a str>,
    /// Empty unless it is a board that can be read.
    rows: Vec<String>,
    error: Option<String>,
    saved: Vec<Value>,
    /// A warning for each of its saved games that cannot be replayed.
    warnings: Vec<String>,
}

pub fn levels(request: &Request) -> Answer {
    let LevelsRequest { source } = request.parse()?;
    let file = source.read()?;
    let levels: Vec<LevelRow> = file.puzzles.iter().map(level_row).collect();
    Ok(json_line(&json!({ "levels": levels, "warnings": messages(&file.warnings), "read": source.used })))
}

fn level_row(puzzle: &Puzzle) -> LevelRow<'_> {
    let level = puzzle.written_level();
    let games = puzzle.saved_games();
    let flaws: Vec<Error> = games.iter().filter_map(|game| flaw(puzzle.file(), game)).collect();
    let playable = games.iter().filter(|game| game.foreign_kind().is_none());
    let saved = playable.map(|game| json!({ "title": game.title, "lurd": game.moves }));
    LevelRow {
        title: puzzle.title(),
        rows: level.iter().flatten().flat_map(|level| level.draw(&[level.agent])).collect(),
        error: level.err().map(|error| error.to_string()),
        saved: saved.collect(),
        warnings: messages(&flaws),
    }
}

/// Why a saved game cannot be replayed.
fn flaw(file: &str, game: &SavedGame) -> Option<Error> {
    let Some(kind) = game.foreign_kind() else { return read_moves(file, &game.moves, game.line).err() };
    Some(Error::new(file, format!("this is {kind}, which is not replayed")).on_line(game.line))
}

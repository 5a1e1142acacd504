//! Plans that are saved under their boards, as by `solve --format sok`.

use super::printout::is_printout;
use super::section::LevelSection;
use crate::sokoban::Level;
use crate::sokoban::formats::{self, LevelEntry, SavedGame};
use crate::tasks::Puzzle;

/// None unless the text is a collection. Those with the puzzle's board are its own, wherever they stand.
pub fn sections(name: &str, text: &str, puzzle: &Puzzle) -> Option<Vec<LevelSection>> {
    if !text.contains('#') {
        return None;
    }
    let entries = formats::read(name, text.as_bytes()).ok()?.entries;
    let level_of = |entry: &LevelEntry| entry.picture(name).and_then(|picture| picture.level()).ok();
    let has_games = entries.iter().any(|entry| !entry.saved.is_empty());
    if !has_games && is_printout(text) || entries.iter().all(|entry| level_of(entry).is_none()) {
        return None;
    }
    let board_of =
        |entry: &LevelEntry| level_of(entry).map(|level| level.without_names().draw(&[level.agent]));
    let own_board = puzzle.entry().and_then(board_of);
    let is_own = |entry: &LevelEntry| own_board.is_none() || board_of(entry) == own_board;
    let is_solved = |level: Level| level.as_solution(&[]).is_some();
    let section = |entry: &LevelEntry| {
        let game = latest_solution(entry, level_of(entry));
        let plan = match game {
            Some(game) => Ok(game.moves.clone()),
            None if level_of(entry).is_some_and(is_solved) => Ok(String::new()),
            None => Err("this board has no solution under it".to_owned()),
        };
        LevelSection { file: None, level: None, line: game.map_or(entry.line, |game| game.line), plan }
    };
    let in_place = entries.get(puzzle.number() - 1).filter(|entry| entries.len() == 1 || is_own(entry));
    Some(match in_place {
        Some(entry) => vec![section(entry)],
        None => entries.iter().filter(|entry| is_own(entry)).map(section).collect(),
    })
}

/// The latest saved game that solves the level, or else the latest of all.
fn latest_solution(entry: &LevelEntry, level: Option<Level>) -> Option<&SavedGame> {
    let mut games = entry.saved.iter().filter(|game| game.foreign_kind().is_none());
    let solution = |game: &SavedGame| level.as_ref()?.as_solution(&game.steps()?);
    games.clone().rfind(|game| solution(game).is_some()).or_else(|| games.next_back())
}

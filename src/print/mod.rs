//! Results as text and as JSON, worded once for the command line and the workbench.

pub mod board;
pub mod diagnosis;
pub mod diagram;
pub mod execution;
pub mod picture;
pub mod reply;
pub mod solution;

use std::collections::BTreeMap;

use anstyle::AnsiColor;

use crate::tasks::Puzzle;
use crate::text::printable;

/// Whether text is coloured.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Palette {
    Plain,
    /// With a terminal's codes for colour.
    Coloured,
}

impl Palette {
    pub fn paint(self, text: &str, colour: AnsiColor) -> String {
        match self {
            Self::Plain => text.to_owned(),
            Self::Coloured => format!("{style}{text}{style:#}", style = colour.on_default()),
        }
    }
}

/// "Level 3: Title", with the file's name in front where several are in play.
pub fn heading(puzzle: &Puzzle, with_file: bool) -> String {
    let level = format!("Level {}", puzzle.number());
    let adds_nothing =
        |title: &&str| title.eq_ignore_ascii_case(&level) || *title == puzzle.number().to_string();
    let place = match puzzle.entry() {
        None => puzzle.file().to_owned(),
        Some(_) if with_file => format!("{}, level {}", puzzle.file(), puzzle.number()),
        Some(_) => level.clone(),
    };
    let title = puzzle.title().filter(|title| !adds_nothing(title)).map(|title| format!(": {title}"));
    printable(&(place + &title.unwrap_or_default()))
}

pub fn json_line(row: &impl serde::Serialize) -> String {
    serde_json::to_string(row).expect("a row holds only text and numbers") + "\n"
}

pub fn by_player(scores: &[(String, u8)]) -> BTreeMap<&str, u8> {
    scores.iter().map(|(player, score)| (&player[..], *score)).collect()
}

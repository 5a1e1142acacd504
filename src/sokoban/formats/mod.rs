//! Level files: XSB and .sok, run-length rows, SLC, MF8 and Sokomind.
//!
//! Reading has two stages. The file is cut into [`LevelEntry`]s, which never fails over a single level; each
//! entry's rows become a [`Level`](super::Level) only when it is needed.

mod board;
mod directions;
mod lines;
mod moves;
mod named_crates;
mod run_length;
mod scan;
mod slc;
pub mod sok;
mod suspect_notes;
#[cfg(test)]
mod tests;
mod titles;

pub use directions::{Directions, read_directions};
pub use moves::{looks_like_moves, read_moves};

use std::ops::Range;

pub use self::named_crates::is_note as names_crates;
use crate::diagnostic::{Error, Warnings};
use crate::sokoban::Step;
use crate::text;

/// A level file that has been cut into its levels.
#[derive(Debug, Default)]
pub struct Collection {
    /// The text before the first level.
    pub notes: String,
    pub entries: Vec<LevelEntry>,
    pub format: LevelFormat,
    pub warnings: Warnings,
}

/// The file format of a collection of levels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LevelFormat {
    /// XSB and .sok, which alone have a place for solutions.
    #[default]
    Sok,
    Mf8,
    Sokomind,
    Slc,
}

/// One level of a collection as it is written, with its title, notes and saved games.
#[derive(Debug, Default)]
pub struct LevelEntry {
    pub title: Option<String>,
    dialect: Dialect,
    /// The rows of the board as they are written, one on each line.
    rows: String,
    /// The line of the first row.
    pub line: usize,
    /// In a text file, the lines from its heading up to the next level's.
    pub lines: Range<usize>,
    /// The lines of the rows, with any tags around them.
    board_lines: Range<usize>,
    /// The last line of its board, notes and saved games.
    last_line: usize,
    notes: String,
    /// The notes that give crates targets of their own, each with its line.
    named_crates: Vec<(usize, String)>,
    pub saved: Vec<SavedGame>,
    /// More text comes after the rows, which may have been meant as more of them.
    is_followed: bool,
    /// What is wrong with the XML here.
    damage: Option<Error>,
}

/// Moves that are stored with a level. Only a replay tells whether they solve it.
#[derive(Debug, Default)]
pub struct SavedGame {
    pub title: Option<String>,
    /// The moves as they are written, over one or more lines.
    pub moves: String,
    pub line: usize,
    /// The last line of its moves and notes.
    last_line: usize,
    pub notes: String,
}

/// Which signs a board is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Dialect {
    #[default]
    Xsb,
    Mf8,
    Sokomind,
}

impl LevelEntry {
    /// Adds to the numbers of the lines that its errors name.
    pub fn move_down(&mut self, lines: usize) {
        self.line += lines;
        self.named_crates.iter_mut().for_each(|(line, _)| *line += lines);
    }
}

pub fn read(name: &str, bytes: &[u8]) -> Result<Collection, Error> {
    let text = text::decode(bytes);
    let is_xml =
        text.trim_start().starts_with('<') && (text.contains("<?xml") || text.contains("<SokobanLevels"));
    if is_xml { slc::read(name, &text::decode_as_declared(bytes)) } else { scan::read(name, &text) }
}

/// LURD, or else directions as people write them. The text starts on `first_line`.
pub fn read_saved_moves(name: &str, text: &str, first_line: usize) -> Result<Directions, Error> {
    match read_moves(name, text, first_line) {
        Ok(steps) => Ok(Directions { steps, have_case: true }),
        Err(error) if text.contains(['[', '{']) || looks_like_moves(text) => Err(error),
        Err(error) => read_directions(name, text).map_err(|_| error),
    }
}

/// Whether the line has this prefix, in upper or lower case.
fn starts_with(line: &str, prefix: &str) -> bool {
    line.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

impl LevelEntry {
    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let games =
            self.saved.iter().map(|game| 4 * size_of::<SavedGame>() + game.moves.len() + game.notes.len());
        2 * (size_of::<Self>() + self.rows.len() + self.notes.len()) + games.sum::<usize>()
    }
}

impl SavedGame {
    /// Whether its moves are these, letter for letter.
    pub fn spells(&self, steps: &[Step]) -> bool {
        self.steps().is_some_and(|own| own == steps)
    }

    /// None if the moves cannot be read.
    pub fn steps(&self) -> Option<Vec<Step>> {
        read_saved_moves("", &self.moves, 1).ok().map(|directions| directions.steps)
    }

    /// Why it is not replayed, if it is of a kind that the axioms do not describe.
    pub fn foreign_kind(&self) -> Option<&'static str> {
        let kinds = [('[', "a reverse game, of pulls"), ('{', "a game of several agents")];
        kinds.into_iter().find(|(sign, _)| self.moves.contains(*sign)).map(|(_, kind)| kind)
    }
}

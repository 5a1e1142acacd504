//! Level files: XSB and .sok, run-length rows, SLC, MF8 and Sokomind.
//!
//! Reading has two stages. The file is cut into [`Entry`]s, which never fails over a single level; each
//! entry's rows become a [`Level`](super::Level) only when it is needed.

mod board;
mod directions;
mod lines;
mod moves;
mod run_length;
mod scan;
mod slc;
pub mod sok;
#[cfg(test)]
mod tests;

pub use directions::{Directions, read_directions};
pub use moves::{looks_like_moves, read_moves};
pub use slc::{declared_encoding, without_declared_encoding};

use crate::error::Error;
use crate::text;

#[derive(Debug, Default)]
pub struct Collection {
    /// The text before the first level.
    pub notes: String,
    pub entries: Vec<Entry>,
    /// Lines that look like a part of a board, but are in none.
    pub stray_rows: Vec<usize>,
}

#[derive(Debug, Default)]
pub struct Entry {
    pub title: Option<String>,
    dialect: Dialect,
    /// As written, a line each.
    rows: String,
    /// The line of the first row.
    pub line: usize,
    notes: String,
    pub saved: Vec<SavedGame>,
    /// More text comes after the rows, which may have been meant as more of them.
    is_followed: bool,
    /// The file broke off here.
    damage: Option<Error>,
}

/// A solution or a snapshot. Only replay tells which.
#[derive(Debug, Default)]
pub struct SavedGame {
    pub title: Option<String>,
    /// As written, over one or more lines.
    pub moves: String,
    pub line: usize,
    notes: String,
}

/// Which signs a board is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Dialect {
    #[default]
    Xsb,
    Mf8,
    Sokomind,
}

pub fn read(name: &str, bytes: &[u8]) -> Result<Collection, Error> {
    let text = text::decode(bytes);
    let is_xml =
        text.trim_start().starts_with('<') && (text.contains("<?xml") || text.contains("<SokobanLevels"));
    if is_xml { slc::read(name, bytes) } else { scan::read(name, &text) }
}

impl Entry {
    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let games =
            self.saved.iter().map(|game| 4 * size_of::<SavedGame>() + game.moves.len() + game.notes.len());
        2 * (size_of::<Self>() + self.rows.len() + self.notes.len()) + games.sum::<usize>()
    }
}

impl SavedGame {
    /// Why it is not replayed, if it is of a kind that the axioms do not describe.
    pub fn foreign_kind(&self) -> Option<&'static str> {
        let kinds = [('[', "a reverse game, of pulls"), ('{', "a game of several agents")];
        kinds.into_iter().find(|(sign, _)| self.moves.contains(*sign)).map(|(_, kind)| kind)
    }
}

//! Warnings of notes that may have been meant as something else, so that nothing is passed over in silence.

use super::Entry;
use super::lines::{Kind, Line, is_wall_of};

pub const MOVES_WITHOUT_LEVEL: &str = "these moves stand above the first board, so they are read as a note";

pub const WEIGHTS: &str =
    "these numbers look like a weight for each crate; weights are not used, and every push costs the same";

const AGENT_ROW: &str = "this line has an agent but is in no board, which needs three rows of board signs \
    and nothing else; it is read as a note";

const UNCLEAN_ROWS: &str =
    "these lines look like a board, but have more than board signs in them; they are read as notes";

const SOKOMIND_ROW: &str =
    "this looks like a Sokomind board, which needs a file without # walls; it is read as a note";

/// Watches the notes of a file go by.
#[derive(Default)]
pub struct Strays {
    /// How many lines in a row have looked like those of a board.
    rows: usize,
    last_line: usize,
    has_warned: bool,
    follows_sokomind_wall: bool,
}

impl Strays {
    /// At most one for each run of such lines.
    pub fn warning(&mut self, line: &Line) -> Option<&'static str> {
        let text = line.text.trim();
        let follows_sokomind_wall = std::mem::replace(&mut self.follows_sokomind_wall, is_wall_of('O', text));
        if follows_sokomind_wall && line.kind == Kind::Note && text.starts_with('O') && text.ends_with('O') {
            return Some(SOKOMIND_ROW).filter(|_| !self.follows_sokomind_wall);
        }
        let continues = self.rows > 0 && self.last_line + 1 == line.number;
        let is_row = (line.is_row() || line.kind == Kind::InnerRow) && text.matches('#').count() >= 2;
        if !(is_row || continues && text.contains('#') && text.contains(['@', '+'])) {
            return None;
        }
        if !continues {
            (self.rows, self.has_warned) = (0, false);
        }
        self.last_line = line.number;
        self.rows += 1;
        let warning = match text.contains(['@', '+']) {
            _ if self.has_warned => None,
            true => Some(AGENT_ROW),
            false => Some(UNCLEAN_ROWS).filter(|_| self.rows == 3),
        };
        self.has_warned |= warning.is_some();
        warning
    }
}

/// Some courses put a number for each crate on the line above the board. A single number is more likely a
/// title, unless the file has nothing else.
pub fn has_weights(entry: &Entry, is_alone: bool) -> bool {
    let title = entry.title.as_deref().unwrap_or_default();
    let numbers: Vec<&str> = title.split([' ', '\t', ',']).filter(|word| !word.is_empty()).collect();
    if numbers.is_empty() || !numbers.iter().all(|word| word.chars().all(|sign| sign.is_ascii_digit())) {
        return false;
    }
    let has_one_for_each = || entry.picture("").is_ok_and(|picture| picture.crates() == numbers.len());
    match numbers.len() {
        1 => is_alone && entry.line == 2 && has_one_for_each(),
        _ => is_alone || has_one_for_each(),
    }
}

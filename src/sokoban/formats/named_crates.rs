//! XSB has no signs for crates with targets of their own, so a note under the board says which they are.
//!
//! `Named crates A: 2,3 4,3 -> 5,2 5,3` lists a class's crates and then its targets, by row and column.

use super::starts_with;
use crate::sokoban::Level;

const KEY: &str = "Named crates";

/// A row and a column, from 1. The first column is the leftmost in which anything is drawn.
pub type RowAndColumn = (usize, usize);

/// Crates that share their targets, as a note has them.
pub struct NamedClass {
    /// The class's letter, in lower case.
    pub letter: Option<char>,
    pub crates: Vec<RowAndColumn>,
    pub targets: Vec<RowAndColumn>,
}

pub fn is_note(line: &str) -> bool {
    starts_with(line.trim_start(), KEY) && line.contains("->")
}

/// None if the note is malformed.
pub fn read(note: &str) -> Option<NamedClass> {
    let (label, cells) = note.trim_start()[KEY.len()..].split_once(':')?;
    let (crates, targets) = cells.split_once("->")?;
    let letter = match label.trim().as_bytes() {
        [] => None,
        [letter] if letter.is_ascii_alphabetic() => Some(char::from(letter.to_ascii_lowercase())),
        _ => return None,
    };
    Some(NamedClass { letter, crates: positions(crates)?, targets: positions(targets)? })
}

fn positions(text: &str) -> Option<Vec<RowAndColumn>> {
    let position = |word: &str| {
        let (row, column) = word.split_once(',')?;
        Some((row.parse().ok()?, column.parse().ok()?))
    };
    text.split_whitespace().map(position).collect()
}

/// A line for each class of crates, or nothing if any crate may go on any target. `rows` are the board as drawn.
pub fn write(level: &Level, rows: &[String]) -> String {
    if level.classes.len() < 2 && level.classes.iter().all(|class| class.letter.is_none()) {
        return String::new();
    }
    let indent = rows.iter().filter_map(|row| row.find(|sign| sign != ' ')).min().unwrap_or(0);
    let position = |cell: usize| format!(" {},{}", cell / level.width + 1, cell % level.width + 1 - indent);
    let mut notes = String::new();
    for (index, class) in level.classes.iter().enumerate() {
        let label =
            class.letter.map(|letter| format!(" {}", letter.to_ascii_uppercase())).unwrap_or_default();
        let members = level.crates.iter().filter(|item| item.class == index);
        let crates: String = members.map(|item| position(item.cell)).collect();
        let targets: String = class.targets.iter().map(|&cell| position(cell)).collect();
        notes += &format!("{KEY}{label}:{crates} ->{targets}\n");
    }
    notes
}

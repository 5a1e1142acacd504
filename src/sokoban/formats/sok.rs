//! Writes levels and their solutions in the .sok format, which other Sokoban programs open.

use super::lines::{LineKind, kind_of};
use super::titles::is_property;
use super::{Dialect, LevelEntry, SavedGame, named_crates};
use crate::files::lines::LineCopier;
use crate::sokoban::{Level, Step, lurd};
use crate::text::printable;

const LINE_LENGTH: usize = 70;

/// Lines to add to a level file.
#[derive(Clone, Debug)]
pub struct Insertion {
    /// The line of the file that they follow.
    pub after: usize,
    text: String,
    pub is_solution: bool,
    /// Text that comes next may be a title, which must still stand apart.
    may_precede_title: bool,
}

impl Insertion {
    /// A solution, after all that the level has, and with a note under it if one is given.
    pub fn solution(entry: &LevelEntry, steps: &[Step], note: Option<&str>) -> Self {
        let text = solution(steps) + note.unwrap_or_default();
        Self { after: entry.last_line, text, is_solution: true, may_precede_title: true }
    }

    /// A game that is no solution, after all that the level has.
    pub fn snapshot(entry: &LevelEntry, steps: &[Step]) -> Self {
        Self { after: entry.last_line, text: snapshot(steps), is_solution: false, may_precede_title: true }
    }

    /// A further note on one of the level's saved games.
    pub fn note(entry: &LevelEntry, game: &SavedGame, note: &str) -> Self {
        let may_precede_title = entry.saved.iter().all(|next| next.line != game.last_line + 1);
        Self { after: game.last_line, text: note.into(), is_solution: false, may_precede_title }
    }

    fn apply(&self, copier: &mut LineCopier) {
        copier.copy_until(self.after + 1);
        copier.insert(&self.text);
        if self.may_precede_title && copier.is_before_text() {
            copier.insert("\n");
        }
    }
}

/// A level file with lines added. The insertions are in the order of their places.
pub fn with_insertions(file: &[u8], insertions: &[Insertion]) -> Vec<u8> {
    let mut copier = LineCopier::new(file);
    insertions.iter().for_each(|insertion| insertion.apply(&mut copier));
    copier.copy_rest();
    copier.take()
}

/// Copies the lines of the next chosen level of a text file, with lines added. A board in other signs is redrawn in XSB.
pub fn copy_level(copier: &mut LineCopier, entry: &LevelEntry, insertions: &[Insertion]) {
    if copier.skip_until(entry.lines.start) {
        copier.insert("\n");
    }
    if entry.dialect != Dialect::Xsb
        && let Ok(level) = entry.picture("").and_then(|picture| picture.level())
    {
        copier.copy_until(entry.board_lines.start);
        copier.insert(&board(&level));
        copier.skip_until(entry.board_lines.end);
    }
    insertions.iter().for_each(|insertion| insertion.apply(copier));
    copier.copy_until(entry.lines.end);
}

/// The text before the first level.
pub fn header(notes: &str) -> String {
    notes.lines().map(|line| printable(line) + "\n").collect()
}

/// A level written afresh, with all that its `entry` had and a new solution. Without a `level`, the rows stay as written.
pub fn level(
    title: &str,
    level: Option<&Level>,
    entry: Option<&LevelEntry>,
    steps: Option<&[Step]>,
) -> String {
    let mut text = format!("\n{}\n\n", title_line(title));
    text += &level.map_or_else(|| header(entry.map_or("", |entry| &entry.rows)), board);
    text += &header(entry.map_or("", |entry| &entry.notes));
    let saved = entry.map_or(&[][..], |entry| &entry.saved);
    for game in saved {
        let title = game.title.as_deref().map(|title| title_line(title) + "\n");
        text += &format!("\n{}{}\n{}", title.unwrap_or_default(), game.moves, header(&game.notes));
    }
    let is_new = |steps: &&[Step]| !steps.is_empty() && !saved.iter().any(|game| game.spells(steps));
    if let Some(steps) = steps.filter(is_new) {
        text += &solution(steps);
    }
    text
}

/// The rows in XSB, with notes for any named crates.
pub fn board(level: &Level) -> String {
    let rows = level.without_names().draw(&[level.agent]);
    let line =
        |row: &String| if row.is_empty() { "-".repeat(level.width) + "\n" } else { format!("{row}\n") };
    rows.iter().map(line).collect::<String>() + &named_crates::write(level, &rows)
}

fn solution(steps: &[Step]) -> String {
    let pushes = steps.iter().filter(|step| step.is_push).count();
    game(&format!("Solution {}/{pushes}", steps.len()), steps)
}

/// An unfinished game, to follow its level.
pub fn snapshot(steps: &[Step]) -> String {
    if steps.is_empty() { String::new() } else { game("Snapshot", steps) }
}

fn game(title: &str, steps: &[Step]) -> String {
    steps.chunks(LINE_LENGTH).fold(format!("\n{title}\n"), |text, line| text + &lurd(line) + "\n")
}

/// A title's line, in quotes if it would be read as anything but a title.
fn title_line(title: &str) -> String {
    let title = printable(title);
    let is_plain =
        kind_of(title.trim(), Dialect::Xsb) == LineKind::Note && !title.starts_with([';', ':', '"', '[']);
    if is_plain && !is_property(&title) { title } else { format!("\"{title}\"") }
}

//! What each line of a text file is: a board row, moves, or a note.

use std::cell::LazyCell;

use super::board::BoardTile;
use super::directions::read_directions;
use super::run_length::{RunLengthError, expand};
use super::{Dialect, starts_with};
use crate::hash::Set;
use crate::sokoban::Step;
use crate::watch;

/// The part that a line plays in a level file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Blank,
    /// A board row, or with `|` several.
    Row(Dialect),
    /// Counts as a row only between two others: an empty row, an open one, or one with a wrong sign in it.
    InnerRow,
    Moves,
    /// Moves after a label, as in `Solution: rRR`.
    LabelledMoves,
    Note,
    /// Text that stays a note, and is no title, whatever it looks like.
    Comment,
    /// A line with only the tag that opens an MF8 board.
    OpeningTag,
    ClosingTag,
    /// About the file format. It is not shown.
    Hidden,
}

/// A line of a level file, with its place in the file and its kind.
#[derive(Clone, Copy)]
pub struct TextLine<'a> {
    pub text: &'a str,
    pub number: usize,
    /// Where its text starts in the file.
    offset: usize,
    pub kind: LineKind,
}

impl<'a> TextLine<'a> {
    pub fn as_note(self) -> Self {
        Self { kind: LineKind::Note, ..self }
    }

    pub fn is_blank(&self) -> bool {
        self.kind == LineKind::Blank
    }

    pub fn is_row(&self) -> bool {
        matches!(self.kind, LineKind::Row(_))
    }

    /// The value of a note such as `Title: Corners`.
    pub fn stated_title(&self) -> Option<&'a str> {
        value_of(self.text, "Title").filter(|title| self.kind == LineKind::Note && !title.is_empty())
    }

    /// Adds it to a run. Only the ends of a long run are ever looked at line by line, so its middle becomes one.
    pub fn join(self, run: &mut Vec<Self>, file: &'a str) {
        const END: usize = 500;
        run.push(self);
        if run.len() == 4 * END {
            let middle = END..run.len() - END;
            let first = run[middle.start];
            let last = run[middle.end - 1];
            let mut kinds = run[middle.clone()].iter().map(|line| line.kind);
            let kind = kinds.find(|kind| !matches!(kind, LineKind::InnerRow | LineKind::Blank));
            let text = &file[first.offset..last.offset + last.text.len()];
            run.splice(middle, [Self { text, kind: kind.unwrap_or(LineKind::InnerRow), ..first }]);
        }
    }
}

pub fn classify(text: &str) -> impl Iterator<Item = TextLine<'_>> {
    let is_wall_of = |wall: char, line: &str| line.len() >= 3 && line.chars().all(|sign| sign == wall);
    let has_wall_of = |wall: char| text.lines().any(|line| is_wall_of(wall, line.trim()));
    let is_sokomind = text.contains("OOO") && has_wall_of('O') && !has_wall_of('#');
    let dialect = if is_sokomind { Dialect::Sokomind } else { Dialect::Xsb };
    let closed_comments = LazyCell::new(|| closed_comments(text));
    let mut in_comment = false;
    let mut in_mf8 = false;
    let mut read = 0;
    text.split_inclusive('\n').zip(1..).map(move |(line, number)| {
        watch::tick();
        read += line.len();
        let line = line.trim_start_matches('\u{feff}');
        let mut offset = read - line.len();
        let mut text = line.trim_end_matches(|c: char| c.is_whitespace() || c == '\x1a');
        let trimmed = text.trim_start();
        let kind = if in_comment || starts_comment(text) && closed_comments.contains(&number) {
            in_comment = !ends_comment(text);
            LineKind::Comment
        } else if starts_with(trimmed, "[soko=") {
            let row = text.split_once(']').map_or("", |(_, row)| row);
            (offset, text, in_mf8) = (offset + text.len() - row.len(), row, true);
            if row.is_empty() { LineKind::OpeningTag } else { LineKind::Row(Dialect::Mf8) }
        } else if let Some(at) = in_mf8.then(|| text.to_ascii_lowercase().find("[/soko]")).flatten() {
            in_mf8 = false;
            if !text[..at].trim().is_empty() {
                text = &text[..at];
                LineKind::Row(Dialect::Mf8)
            } else if trimmed.len() == "[/soko]".len() {
                LineKind::ClosingTag
            } else {
                LineKind::Comment
            }
        } else if trimmed.is_empty() {
            LineKind::Blank
        } else if in_mf8 {
            LineKind::Row(Dialect::Mf8)
        } else if trimmed.starts_with("::") {
            LineKind::Hidden
        } else {
            kind_of(trimmed, dialect)
        };
        TextLine { text, number, offset, kind }
    })
}

/// The lines whose `Comment:` is closed before the next one opens. Any other is an ordinary note, and hides no level.
fn closed_comments(text: &str) -> Set<usize> {
    let mut closed = Set::default();
    let mut open = None;
    for (line, number) in text.lines().zip(1..) {
        if starts_comment(line) {
            open = Some(number);
        } else if ends_comment(line) {
            closed.extend(open.take());
        }
    }
    closed
}

pub fn kind_of(line: &str, dialect: Dialect) -> LineKind {
    let is_tile = |sign: char| BoardTile::of(sign, dialect).is_some();
    let is_syntax = |sign: char| dialect == Dialect::Xsb && (sign.is_ascii_digit() || "()|".contains(sign));
    let first =
        line.chars().filter_map(|sign| BoardTile::of(sign, dialect)).find(|tile| *tile != BoardTile::FLOOR);
    let is_walled = line.starts_with(dialect.wall()) && line.ends_with(dialect.wall());
    let slips = line.chars().filter(|&sign| !is_tile(sign) && !is_syntax(sign)).take(3).count();
    let has_border = || first.is_some_and(BoardTile::can_border) || has_wall_after_decoration(line);
    let can_be_row = || match dialect {
        Dialect::Sokomind => is_walled,
        _ => has_border() && !is_numbered_title(line),
    };
    let has_several_rows = || line.matches(dialect.wall()).count() >= 3 && line.matches('|').count() >= 2;
    if line.starts_with('"') {
        LineKind::Note
    } else if slips == 0 && can_be_row() || slips <= 2 && has_several_rows() && !line.contains(' ') {
        LineKind::Row(dialect)
    } else if is_walled && slips <= 2 && line.len() > 2
        || dialect == Dialect::Xsb && (line.chars().all(is_tile) || is_mistyped_row(line))
    {
        LineKind::InnerRow
    } else if unlabelled_moves(line).is_some() {
        LineKind::Moves
    } else if labelled_moves(line).is_some() {
        LineKind::LabelledMoves
    } else {
        LineKind::Note
    }
}

/// A row may have crates and targets outside its first wall. Letters there are more likely a title, as in `B#`.
fn has_wall_after_decoration(line: &str) -> bool {
    line.split_once('#').is_some_and(|(before, _)| !before.contains(char::is_alphabetic))
}

/// It has something between two walls, and is no banner such as `# Level 1 #`, with a word and no crate.
fn is_mistyped_row(line: &str) -> bool {
    let Some((start, _)) = line.rsplit_once('#') else { return false };
    let Some((before, between)) = start.split_once('#') else { return false };
    let is_word = |letters: &str| {
        letters.chars().take(20).collect::<Set<char>>().len() >= 3
            && letters.to_lowercase().contains(|letter: char| "aeiouy".contains(letter) || !letter.is_ascii())
    };
    let is_heading = between.chars().all(|sign| sign == '#') && before.is_empty();
    let is_prose = !between.contains('$') && start.split(|sign: char| !sign.is_alphabetic()).any(is_word);
    !is_heading && !is_prose && !before.starts_with(';')
}

/// `#12` and `#50 (3)` have only the signs of a run-length row, but a count that repeats nothing.
fn is_numbered_title(line: &str) -> bool {
    let is_digit = |sign: char| sign.is_ascii_digit();
    let uncounted = line.chars().map(|sign| ((), if is_digit(sign) { '1' } else { sign }));
    let has_dangling_count = || expand(uncounted, 10_000) == Err(((), RunLengthError::Dangling));
    line.contains(is_digit) && !line.contains('|') && (line.ends_with(is_digit) || has_dangling_count())
}

/// The moves that a line holds, if it holds nothing else. A long line may have mistyped letters.
pub fn unlabelled_moves(line: &str) -> Option<&str> {
    let moves = without_remark(line);
    let (steps, slips) = steps_and_slips(moves)?;
    (steps > 0 && slips <= steps / 10).then_some(moves)
}

/// As [`unlabelled_moves`], where the text before has said that moves follow, so that any may have a mistyped letter.
pub fn announced_moves(text: &str) -> Option<&str> {
    let moves = without_remark(text).trim_matches(['"', '\'', '`']);
    let (steps, slips) = steps_and_slips(moves)?;
    (steps > slips && slips <= 1 + steps / 10).then_some(moves)
}

/// The label and the moves of a line such as `My solution (3 moves): rRR`.
pub fn labelled_moves(line: &str) -> Option<(&str, &str)> {
    let (label, value) = line.rsplit_once([':', '='])?;
    let is_in_words = || {
        let text = value.to_lowercase();
        ["up", "right", "down", "left"].iter().any(|word| text.contains(word))
            && read_directions("", value).is_ok()
    };
    let moves = announced_moves(value).or_else(|| is_in_words().then(|| value.trim()))?;
    let key = label.trim().to_lowercase();
    let is_about_a_game = ["name", "comment", "author", "title"].iter().any(|word| key.contains(word));
    let is_label = names_a_game(&key) || ["lurd", "moves", "plan"].contains(&key.as_str());
    (is_label && !is_about_a_game).then_some((label.trim(), moves))
}

/// Without a final full stop, or a remark such as `(12/3)`, `(12 moves)` or `; by Ann`.
pub fn without_remark(line: &str) -> &str {
    let line = line.split(" ;").next().unwrap_or(line).trim().trim_end_matches(['.', '!']);
    let is_length = |remark: &str| {
        remark.starts_with(|sign: char| sign.is_ascii_digit())
            && (remark.contains('/') || remark.contains("move"))
    };
    line.rsplit_once(" (").filter(|(_, remark)| is_length(remark)).map_or(line, |(moves, _)| moves)
}

/// Whether the text has one of the words by which other programs find a saved game.
pub fn names_a_game(text: &str) -> bool {
    let text = text.to_lowercase();
    ["solution", "savegame", "snapshot"].iter().any(|word| text.contains(word))
}

/// How many letters are moves, and how many are not. None if the text has another sign that no moves have.
fn steps_and_slips(text: &str) -> Option<(usize, usize)> {
    let mut steps = 0;
    let mut slips = 0;
    for sign in text.chars() {
        if Step::of_letter(sign).is_some() {
            steps += 1;
        } else if sign.is_alphabetic() {
            slips += 1;
        } else if !sign.is_ascii_digit() && !"()[]{}*, \t".contains(sign) {
            return None;
        }
    }
    Some((steps, slips))
}

fn starts_comment(line: &str) -> bool {
    starts_with(line.trim_start_matches('\u{feff}').trim_start(), "Comment:")
}

fn ends_comment(line: &str) -> bool {
    starts_with(line.trim_start(), "Comment-End") || starts_with(line.trim_start(), "Comment_End")
}

/// The value of a line such as `Key: value`.
pub fn value_of<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let line = line.trim_start();
    starts_with(line, key).then(|| line[key.len()..].trim_start().strip_prefix(':')).flatten().map(str::trim)
}

pub fn joined(lines: &[TextLine]) -> String {
    lines.iter().map(|line| line.text).collect::<Vec<_>>().join("\n")
}

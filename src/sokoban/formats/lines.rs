//! What each line of a text file is: a board row, moves, or a note.

use std::cell::LazyCell;

use super::Dialect;
use super::board::Tile;
use super::run_length::{Flaw, expand};
use crate::sokoban::Step;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Blank,
    /// A board row, or with `|` several.
    Row(Dialect),
    /// Counts as a row only between two others: an empty row, an open one, or one with a slip in it.
    InnerRow,
    Moves,
    Note,
    /// Text that stays a note, and is no title, whatever it looks like.
    Comment,
    /// About the file format. It is not shown.
    Hidden,
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a str,
    pub number: usize,
    /// Where its text starts in the file.
    offset: usize,
    pub kind: Kind,
}

impl<'a> Line<'a> {
    pub fn as_note(self) -> Self {
        Self { kind: Kind::Note, ..self }
    }

    /// Adds it to a run. Only the ends of a long run are ever looked at line by line, so its middle becomes one.
    pub fn join(self, run: &mut Vec<Self>, file: &'a str) {
        const END: usize = 500;
        run.push(self);
        if run.len() == 4 * END {
            let middle = END..run.len() - END;
            let (first, last) = (run[middle.start], run[middle.end - 1]);
            let kind = run[middle.clone()].iter().map(|line| line.kind).find(|&kind| kind != Kind::InnerRow);
            let text = &file[first.offset..last.offset + last.text.len()];
            run.splice(middle, [Self { text, kind: kind.unwrap_or(Kind::InnerRow), ..first }]);
        }
    }
}

pub fn classify(text: &str) -> impl Iterator<Item = Line<'_>> {
    let is_wall_of =
        |wall: char, line: &str| line.trim().len() >= 3 && line.trim().chars().all(|sign| sign == wall);
    let has_wall_of = |wall: char| text.lines().any(|line| is_wall_of(wall, line));
    let is_sokomind = text.contains("OOO") && has_wall_of('O') && !has_wall_of('#');
    let dialect = if is_sokomind { Dialect::Sokomind } else { Dialect::Xsb };
    // A `Comment:` that nothing closes is an ordinary note.
    let last_comment_end = LazyCell::new(|| {
        text.lines().zip(1..).filter(|(line, _)| ends_comment(line)).last().map_or(0, |end| end.1)
    });
    let (mut in_comment, mut in_mf8, mut read) = (false, false, 0);
    text.split_inclusive('\n').zip(1..).map(move |(line, number)| {
        read += line.len();
        let line = line.trim_start_matches('\u{feff}');
        let (mut offset, mut text) =
            (read - line.len(), line.trim_end_matches(|c: char| c.is_whitespace() || c == '\x1a'));
        let trimmed = text.trim_start();
        let kind = if in_comment || trimmed.eq_ignore_ascii_case("Comment:") && number < *last_comment_end {
            in_comment = !ends_comment(text);
            Kind::Comment
        } else if starts_with(trimmed, "[soko=") {
            let row = text.split_once(']').map_or("", |(_, row)| row);
            (offset, text, in_mf8) = (offset + text.len() - row.len(), row, true);
            if row.is_empty() { Kind::Hidden } else { Kind::Row(Dialect::Mf8) }
        } else if let Some(at) = in_mf8.then(|| text.to_ascii_lowercase().find("[/soko]")).flatten() {
            (text, in_mf8) = (&text[..at], false);
            if text.trim().is_empty() { Kind::Hidden } else { Kind::Row(Dialect::Mf8) }
        } else if trimmed.is_empty() {
            Kind::Blank
        } else if in_mf8 {
            Kind::Row(Dialect::Mf8)
        } else if trimmed.starts_with("::") {
            Kind::Hidden
        } else {
            kind_of(trimmed, dialect)
        };
        Line { text, number, offset, kind }
    })
}

pub fn kind_of(line: &str, dialect: Dialect) -> Kind {
    let is_tile = |sign: char| Tile::of(sign, dialect).is_some();
    let is_syntax = |sign: char| dialect == Dialect::Xsb && (sign.is_ascii_digit() || "()|".contains(sign));
    let first = line.chars().filter_map(|sign| Tile::of(sign, dialect)).find(|tile| *tile != Tile::FLOOR);
    let starts_closed = first.is_some_and(Tile::can_border);
    let is_walled = line.starts_with(dialect.wall()) && line.ends_with(dialect.wall());
    let slips = line.chars().filter(|&sign| !is_tile(sign) && !is_syntax(sign)).take(3).count();
    let can_be_row = match dialect {
        Dialect::Sokomind => is_walled,
        _ => starts_closed && !is_numbered_title(line),
    };
    if line.starts_with('"') {
        Kind::Note
    } else if slips == 0 && can_be_row
        || slips <= 2
            && line.matches(dialect.wall()).count() >= 3
            && line.matches('|').count() >= 2
            && !line.contains(' ')
    {
        Kind::Row(dialect)
    } else if line.chars().all(is_tile) && dialect == Dialect::Xsb
        || is_walled && slips <= 2 && line.len() > 2
    {
        Kind::InnerRow
    } else if is_moves(line) {
        Kind::Moves
    } else {
        Kind::Note
    }
}

/// `#12` and `#50 (3)` have only the signs of a run-length row, but a count that repeats nothing.
fn is_numbered_title(line: &str) -> bool {
    line.contains(|sign: char| sign.is_ascii_digit())
        && !line.contains('|')
        && (line.ends_with(|sign: char| sign.is_ascii_digit()) || {
            let uncounted = line.chars().map(|sign| ((), if sign.is_ascii_digit() { '1' } else { sign }));
            expand(uncounted, 10_000) == Err(((), Flaw::Dangling))
        })
}

pub fn is_moves(line: &str) -> bool {
    let is_move = |sign: char| Step::of_letter(sign).is_some();
    line.contains(is_move)
        && line.chars().all(|sign| is_move(sign) || sign.is_ascii_digit() || "()[]{}* \t".contains(sign))
}

fn ends_comment(line: &str) -> bool {
    starts_with(line.trim_start(), "Comment-End") || starts_with(line.trim_start(), "Comment_End")
}

pub fn starts_with(line: &str, prefix: &str) -> bool {
    line.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

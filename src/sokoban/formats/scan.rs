//! Cuts a text file into levels, and gives each title, note and saved game to its owner.

use std::cell::OnceCell;

use super::lines::{
    LineKind, TextLine, announced_moves, classify, joined, labelled_moves, names_a_game, unlabelled_moves,
    without_remark,
};
use super::run_length::expand;
use super::suspect_notes::{MOVES_WITHOUT_LEVEL, SuspectNotes, WEIGHTS, has_weights};
use super::titles::{HeadingContext, as_title, heading, is_property, is_remark, states_titles_above};
use super::{Collection, Dialect, LevelEntry, LevelFormat, SavedGame, named_crates};
use crate::diagnostic::Error;
use crate::limits::{LEVELS_AND_GAMES, TOO_MANY_LEVELS};
use crate::sokoban::Step;

/// Fewer rows than this are part of the notes, and no board.
const FEWEST_ROWS: usize = 3;
/// A longer line of moves is not taken for a title just because a board follows.
const LONGEST_TITLE_OF_MOVES: usize = 20;
/// For each level, so many such lines are replayed, of so many steps, to tell a title from a solution.
const MOST_REPLAYS: usize = 4;
const LONGEST_REPLAY: usize = 1000;

pub fn read(name: &str, text: &str) -> Result<Collection, Error> {
    let mut scanner = Scanner { name, text, ..Scanner::default() };
    let mut lines = classify(text).peekable();
    let mut run = Vec::new();
    while let Some(first) = lines.next() {
        let continues = |line: &TextLine| match first.kind {
            LineKind::Row(_) => line.kind == first.kind || line.kind == LineKind::InnerRow,
            LineKind::Moves | LineKind::LabelledMoves => line.kind == LineKind::Moves,
            _ => false,
        };
        run.clear();
        run.push(first);
        std::iter::from_fn(|| lines.next_if(continues)).for_each(|line| line.join(&mut run, text));
        match first.kind {
            LineKind::Row(dialect) => scanner.rows(&run, dialect),
            LineKind::Moves | LineKind::LabelledMoves => {
                let blank = std::iter::from_fn(|| lines.next_if(TextLine::is_blank)).last();
                let precedes_board = lines.peek().is_some_and(TextLine::is_row);
                scanner.moves(&run, precedes_board, precedes_board && blank.is_none());
                if let Some(line) = blank {
                    scanner.note(line);
                }
            }
            LineKind::OpeningTag => scanner.opening_tag = Some(first.number),
            LineKind::ClosingTag => scanner.closing_tag(first.number),
            LineKind::Hidden => {}
            _ => scanner.note(first),
        }
        if scanner.collection.entries.len() + scanner.games > LEVELS_AND_GAMES {
            return Err(Error::new(name, TOO_MANY_LEVELS).on_line(first.number));
        }
    }
    scanner.finish()
}

fn no_level(name: &str, text: &str) -> Error {
    let is_row =
        |line: &TextLine| line.is_row() || line.kind == LineKind::InnerRow && line.text.contains("###");
    if let Some(line) = classify(text).find(|line| is_row(line) && line.text.len() >= 3) {
        let message = "no level found: a board needs three rows with no blank line or other text between them, \
            and only # @ $ . * + and spaces in them";
        return Error::new(name, message).on_line(line.number);
    }
    let message = "no level found: a board is rows of # @ $ . * + and spaces, inside walls; \
        facts need a name ending in .pl, and games one ending in .hrf or .zrf";
    Error::new(name, if text.trim().is_empty() { "no level found: the file is empty" } else { message })
}

#[derive(Default)]
struct Scanner<'a> {
    name: &'a str,
    text: &'a str,
    collection: Collection,
    games: usize,
    /// The lines since the last board or moves, with never two blank ones in a row.
    pending: Vec<TextLine<'a>>,
    /// The line of the latest tag that opens an MF8 board.
    opening_tag: Option<usize>,
    /// How many lines have been replayed on the latest level.
    replays: usize,
    suspect_notes: SuspectNotes,
    states_titles_above: OnceCell<bool>,
}

impl<'a> Scanner<'a> {
    fn finish(mut self) -> Result<Collection, Error> {
        self.file_notes();
        let Collection { entries, warnings, .. } = &mut self.collection;
        let is_alone = entries.len() == 1;
        let mut next_start = usize::MAX;
        for entry in entries.iter_mut().rev() {
            entry.is_followed = next_start != usize::MAX || !entry.notes.is_empty();
            entry.lines.end = std::mem::replace(&mut next_start, entry.lines.start);
        }
        for entry in entries.iter().filter(|entry| has_weights(entry, is_alone)) {
            warnings.add(Error::new(self.name, WEIGHTS).on_line(entry.lines.start));
        }
        if entries.is_empty() { Err(no_level(self.name, self.text)) } else { Ok(self.collection) }
    }

    fn rows(&mut self, run: &[TextLine<'a>], dialect: Dialect) {
        let end = run.iter().rposition(|line| line.kind != LineKind::InnerRow).map_or(0, |last| last + 1);
        let rows = run[..end].iter().map(|line| line.text.trim_end_matches('|').matches('|').count() + 1);
        let is_board = dialect == Dialect::Mf8 || rows.sum::<usize>() >= FEWEST_ROWS;
        let (board, after) = run.split_at(if is_board { end } else { 0 });
        if is_board {
            self.board(board, dialect);
        }
        after.iter().for_each(|&line| self.note(line));
    }

    fn board(&mut self, rows: &[TextLine<'a>], dialect: Dialect) {
        let line = rows[0].number;
        let last_line = rows[rows.len() - 1].number;
        let first_line = self.opening_tag.take().filter(|tag| tag + 1 == line).unwrap_or(line);
        let (start, title) = heading(&self.pending, self.surroundings());
        let start_line = self.pending.get(start).map_or(first_line, |line| line.number);
        let title = title.map(|at| as_title(self.pending.remove(at).text)).filter(|title| !title.is_empty());
        let mut heading = self.pending.split_off(start);
        heading.retain(|line| !line.is_blank());
        self.file_notes();
        self.replays = 0;
        match dialect {
            Dialect::Xsb => {}
            Dialect::Mf8 => self.collection.format = LevelFormat::Mf8,
            Dialect::Sokomind => self.collection.format = LevelFormat::Sokomind,
        }
        self.collection.entries.push(LevelEntry {
            title,
            dialect,
            rows: joined(rows),
            line,
            lines: start_line..usize::MAX,
            board_lines: first_line..last_line + 1,
            last_line,
            notes: joined(&heading),
            ..LevelEntry::default()
        });
    }

    fn closing_tag(&mut self, line: usize) {
        if let Some(entry) = self.collection.entries.last_mut().filter(|entry| entry.last_line + 1 == line) {
            entry.board_lines.end = line + 1;
            entry.last_line = line;
        }
    }

    fn surroundings(&self) -> HeadingContext {
        let has_title = self.pending.iter().any(|line| line.stated_title().is_some());
        HeadingContext {
            is_first: self.collection.entries.is_empty(),
            is_under_board: self.collection.entries.last().is_some_and(|entry| entry.saved.is_empty()),
            states_titles_above: has_title
                && *self.states_titles_above.get_or_init(|| states_titles_above(self.text)),
        }
    }

    fn moves(&mut self, run: &[TextLine<'a>], precedes_board: bool, touches_board: bool) {
        let above = self.pending.iter().rfind(|line| !line.is_blank());
        let is_announced =
            run[0].kind == LineKind::LabelledMoves || above.is_some_and(|line| names_a_game(line.text));
        if self.collection.entries.is_empty() {
            if is_announced {
                self.warn(MOVES_WITHOUT_LEVEL, run[0].number);
            }
            return run.iter().for_each(|&line| self.note(line.as_note()));
        }
        // Moves cannot end in a count, so `L2` is a title.
        let ends_in_count = |line: &&TextLine| {
            line.text.len() <= LONGEST_TITLE_OF_MOVES
                && line.text.ends_with(|sign: char| sign.is_ascii_digit())
        };
        let notes = match run {
            [line] if !is_announced && self.is_title(line.text.trim(), precedes_board, touches_board) => 1,
            _ => run[usize::from(is_announced)..].iter().rev().take_while(ends_in_count).count(),
        };
        let (game, title) = run.split_at(run.len() - notes);
        if !game.is_empty() {
            self.game(game);
        }
        title.iter().for_each(|line| self.note(line.as_note()));
    }

    /// `Dull` and `LR` are LURD too. Where a title could stand they are one, unless they solve the level above.
    fn is_title(&mut self, text: &str, precedes_board: bool, touches_board: bool) -> bool {
        let Some(entry) = self.collection.entries.last() else { return true };
        let is_short = text.len() <= LONGEST_TITLE_OF_MOVES;
        let is_word = text.starts_with(char::is_uppercase)
            && text.len() > 1
            && text.chars().skip(1).all(char::is_lowercase);
        let stands_apart = self.pending.last().is_none_or(TextLine::is_blank);
        let heads_board = touches_board || precedes_board && entry.title.is_some();
        let could_be_title = is_short && (is_word || stands_apart && heads_board);
        if !could_be_title || self.replays == MOST_REPLAYS {
            return could_be_title;
        }
        self.replays += 1;
        let solution = || {
            let signs = unlabelled_moves(text)?.chars().filter(|sign| !sign.is_whitespace());
            let letters = expand(signs.enumerate(), LONGEST_REPLAY).ok()?;
            let steps: Vec<Step> = letters.into_iter().map(Step::of_letter).collect::<Option<_>>()?;
            entry.picture("").ok()?.level().ok()?.as_solution(&steps)
        };
        solution().is_none()
    }

    fn game(&mut self, run: &[TextLine<'a>]) {
        let labelled = labelled_moves(run[0].text).filter(|_| run[0].kind == LineKind::LabelledMoves);
        let title = labelled.map(|(label, _)| as_title(label)).or_else(|| self.take_game_title());
        let first = labelled.map(|(_, moves)| moves).or_else(|| announced_moves(run[0].text));
        let mut moves = first.unwrap_or(run[0].text).to_owned();
        for line in &run[1..] {
            moves.push('\n');
            moves += without_remark(line.text);
        }
        self.games += 1;
        self.file_notes();
        if let Some(entry) = self.collection.entries.last_mut() {
            let line = run[0].number;
            let last_line = run[run.len() - 1].number;
            entry.saved.push(SavedGame { title, moves, line, last_line, notes: String::new() });
            entry.last_line = last_line;
        }
    }

    fn note(&mut self, line: TextLine<'a>) {
        if let Some(warning) = self.suspect_notes.warning(&line) {
            self.warn(warning, line.number);
        }
        let previous = self.pending.last();
        let is_mistyped_game = line.kind == LineKind::Note
            && !self.collection.entries.is_empty()
            && announced_moves(line.text).is_some()
            && previous.is_some_and(|above| above.kind == LineKind::Note && names_a_game(above.text));
        if is_mistyped_game {
            self.game(&[line]);
        } else if !line.is_blank() || !previous.is_some_and(TextLine::is_blank) {
            line.join(&mut self.pending, self.text);
        }
    }

    fn warn(&mut self, message: &str, line: usize) {
        self.collection.warnings.add(Error::new(self.name, message).on_line(line));
    }

    /// The last line of text, if a blank comes before it or it is the only one.
    fn take_game_title(&mut self) -> Option<String> {
        let at = self.pending.iter().rposition(|line| !line.is_blank())?;
        let line = self.pending[at];
        let stands_apart = at == 0 || self.pending[at - 1].is_blank();
        let is_title = line.kind == LineKind::Note && (names_a_game(line.text) || !is_property(line.text));
        (stands_apart && is_title).then(|| as_title(self.pending.remove(at).text.trim_end_matches(':')))
    }

    /// Gives the pending lines to the game, level or collection above them.
    fn file_notes(&mut self) {
        let mut lines = std::mem::take(&mut self.pending);
        let Some(entry) = self.collection.entries.last_mut() else {
            self.collection.notes = joined(&lines).trim_matches('\n').into();
            return;
        };
        let Some(last) = lines.iter().rfind(|line| !line.is_blank()) else { return };
        entry.last_line = last.number;
        if let Some(game) = entry.saved.last_mut() {
            game.last_line = last.number;
            game.notes = joined(&lines).trim_matches('\n').into();
            return;
        }
        // A single `;` line right under a board, with a blank after it, is that board's title.
        if entry.title.is_none() && is_remark(&lines[0]) && lines.get(1).is_none_or(TextLine::is_blank) {
            entry.title = Some(as_title(lines.remove(0).text));
        }
        if let Some(title) = lines.iter().find_map(TextLine::stated_title) {
            entry.title = Some(title.into());
        }
        let names =
            lines.extract_if(.., |line| line.kind == LineKind::Note && named_crates::is_note(line.text));
        entry.named_crates = names.map(|line| (line.number, line.text.into())).collect();
        entry.notes =
            format!("{}\n{}", entry.notes, joined(&lines).trim_matches('\n')).trim_matches('\n').into();
    }
}

//! Warnings of notes that may have been meant as something else, so that nothing is passed over in silence.

use super::LevelEntry;
use super::lines::{LineKind, TextLine};

pub const MOVES_WITHOUT_LEVEL: &str = "these moves stand above the first board, so they are read as a note";

pub const WEIGHTS: &str =
    "these numbers look like a weight for each crate; weights are not used, and every push costs the same";

const AGENT_ROW: &str = "this line has an agent but is in no board, which needs three rows of board signs \
    and nothing else; it is read as a note";

const UNCLEAN_ROWS: &str =
    "these lines look like a board, but have more than board signs in them; they are read as notes";

const OTHER_SIGNS: &str = "this looks like a board in other signs than the file's, and is read as a note; \
    a board has # for walls and no quotes, and a Sokomind board needs a file without # walls";

const LOOSE_CRATE: &str = "this line has a crate but is in no board; a blank line or other text ends a board";

const COMMENTED_OUT: &str =
    "this line has an agent but is between Comment: and Comment-End:, so its board is no level";

const MISPLACED_TAG: &str = "an MF8 board is read only if its tag starts the line, so this one is a note";

/// Reads the notes of a level file one by one, and warns of those that may have been meant as something else.
#[derive(Default)]
pub struct SuspectNotes {
    /// How many lines in a row have looked like those of a board, and the sign of their walls.
    rows: usize,
    wall: char,
    last_line: usize,
    has_warned: bool,
}

impl SuspectNotes {
    /// At most one for each run of such lines.
    pub fn warning(&mut self, line: &TextLine) -> Option<&'static str> {
        let text = line.text.trim();
        if line.kind == LineKind::Note && text.contains("[soko=") {
            return Some(MISPLACED_TAG);
        }
        let is_clean = (line.is_row() || line.kind == LineKind::InnerRow) && text.matches('#').count() >= 2;
        let has_agent = text.contains(['@', '+', '＠']) || self.wall == 'O' && text.contains('R');
        let follows = self.rows > 0 && self.last_line + 1 == line.number;
        let is_walled = text.matches(self.wall).count() >= 2 || has_agent && text.contains(self.wall);
        if !(follows && (is_clean || is_walled)) {
            self.rows = 0;
            self.has_warned = false;
            self.wall = if is_clean { '#' } else { wall_of(text)? };
        }
        self.last_line = line.number;
        self.rows += 1;
        let is_prose = text.as_bytes().windows(3).any(|word| word.iter().all(u8::is_ascii_lowercase));
        let warning = match line.kind {
            _ if self.has_warned => None,
            LineKind::Comment => Some(COMMENTED_OUT).filter(|_| has_agent && !is_prose),
            _ if self.wall != '#' => Some(OTHER_SIGNS).filter(|_| has_agent && !is_prose),
            _ if has_agent && (is_clean || !is_prose) => Some(AGENT_ROW),
            _ if is_clean && text.contains('$') => Some(LOOSE_CRATE),
            _ => Some(UNCLEAN_ROWS).filter(|_| is_clean && self.rows == 3),
        };
        self.has_warned |= warning.is_some();
        warning
    }
}

/// The sign that a line has three times in a row, if the line has no word and so may be the top of a board.
fn wall_of(text: &str) -> Option<char> {
    let signs = || text.chars();
    let mut triples = signs().zip(signs().skip(1)).zip(signs().skip(2));
    let ((wall, _), _) = triples.find(|&((a, b), c)| a == b && b == c && !a.is_whitespace())?;
    signs().all(|sign| sign == wall || !sign.is_alphanumeric()).then_some(wall)
}

/// Some courses put a number for each crate on the line above the board. A single number is more likely a
/// title, unless the file has nothing else.
pub fn has_weights(entry: &LevelEntry, is_alone: bool) -> bool {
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

//! Which of the lines above a board are its heading, and which one is its title.

use super::lines::{LineKind, TextLine, classify, value_of};

/// The first words of the keys that Sokoban programs and collections use.
const KEYS: &[&str] = &[
    "author",
    "authors",
    "boxorder",
    "collection",
    "comment",
    "comments",
    "copyright",
    "created",
    "date",
    "description",
    "difficulty",
    "e-mail",
    "email",
    "goalorder",
    "homepage",
    "http",
    "https",
    "id",
    "licence",
    "license",
    "moves",
    "named",
    "note",
    "notes",
    "optimality",
    "optimizer",
    "pushes",
    "rating",
    "set",
    "solution",
    "solver",
    "source",
    "time",
    "title",
    "url",
    "version",
    "view",
    "website",
];

/// What is known of the lines between a board and whatever is above them.
#[derive(Clone, Copy)]
pub struct HeadingContext {
    /// No board is above them.
    pub is_first: bool,
    /// A board is right above them, and no saved game.
    pub is_under_board: bool,
    /// The file has its `Title:` lines above its boards.
    pub states_titles_above: bool,
}

/// Where the heading of the next board starts among `lines`, and where its title is.
pub fn heading(lines: &[TextLine], surroundings: HeadingContext) -> (usize, Option<usize>) {
    let Some(last) = lines.iter().rposition(|line| !line.is_blank()) else { return (lines.len(), None) };
    let paragraph = lines[..last].iter().rposition(TextLine::is_blank).map_or(0, |blank| blank + 1);
    let stands_apart = paragraph > 0 || surroundings.is_first;
    let stated = (paragraph..=last).find(|&at| lines[at].stated_title().is_some());
    if stated.is_some() && stands_apart && surroundings.states_titles_above {
        return (paragraph, stated);
    }
    let touches_board = last + 1 == lines.len();
    // A saved game has no use for a title under it, and in a file with titles above, nor has a board.
    let is_free = surroundings.states_titles_above
        || stands_apart && !surroundings.is_first && !surroundings.is_under_board;
    if stated == Some(last) && touches_board && is_free {
        return (last, stated);
    }
    if is_remark(&lines[last]) {
        if last == 0 && lines.len() > 1 && surroundings.is_under_board {
            return (lines.len(), None);
        }
        // The first of several `;` lines is the title, unless they are the file's own header.
        let first = last + 1 - lines[..=last].iter().rev().take_while(|line| is_remark(line)).count();
        let title = if first == 0 && surroundings.is_first { last } else { first };
        return (title, Some(title));
    }
    let text = lines[last].text;
    let is_note = if stands_apart { has_known_key(text) } else { is_property(text) };
    if paragraph == last && lines[last].kind == LineKind::Note && !is_note {
        return (last, Some(last));
    }
    let is_plain = stated.is_none() && lines[paragraph..].iter().all(|line| line.kind == LineKind::Note);
    let is_heading = touches_board && is_plain && paragraph > 0 && !surroundings.is_first;
    (if is_heading { paragraph } else { lines.len() }, None)
}

/// The .sok format has `Title:` under a board, but some people write it above. Then one comes before the first
/// board and none after the last; and unless there is only one board, it is not the only one, which names a collection.
pub fn states_titles_above(text: &str) -> bool {
    let mut titles = 0;
    let mut boards = 0;
    let mut is_open = false;
    let mut was_row = false;
    for line in classify(text).filter(|line| line.kind != LineKind::InnerRow) {
        if line.stated_title().is_some() {
            titles += 1;
            is_open = true;
        } else if line.is_row() && !was_row {
            if titles == 0 {
                return false;
            }
            boards += 1;
            is_open = false;
        }
        was_row = line.is_row();
    }
    !is_open && titles >= boards.min(2)
}

pub fn is_remark(line: &TextLine) -> bool {
    line.kind == LineKind::Note && line.text.trim_start().starts_with(';')
}

/// A title line without its `;` or its quotes.
pub fn as_title(line: &str) -> String {
    let line = line.trim();
    let line = if line.starts_with(';') { line.trim_start_matches(';').trim_start() } else { line };
    let line = value_of(line, "Title").unwrap_or(line);
    line.strip_prefix('"').and_then(|line| line.strip_suffix('"')).unwrap_or(line).to_owned()
}

/// `Author: Ann` and `Part I: Corners` have the shape of a property, and `Level 3: Corners` has not.
pub fn is_property(line: &str) -> bool {
    let is_key = |key: &str| !key.contains(|c: char| c.is_ascii_digit() || c == '"');
    line.split_once(':').is_some_and(|(key, _)| is_key(key))
}

/// `Author: Ann` and `Date created: 2001` have one, and `Part I: Corners` and `Set B: Halls` have none.
fn has_known_key(line: &str) -> bool {
    let key = line.split(':').next().unwrap_or_default().to_lowercase();
    let mut words = key.split_whitespace();
    let is_numbering = |word: &str| word.len() == 1 || word.chars().all(|letter| "ivx".contains(letter));
    is_property(line) && words.next().is_none_or(|word| KEYS.contains(&word)) && !words.any(is_numbering)
}

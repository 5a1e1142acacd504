//! A game's board as text.

use anstyle::AnsiColor;

use super::Palette;
use crate::games::{DRAW, GamePicture, PictureSquare};
use crate::text::{listed, printable};

/// The players' colours. Their signs differ as well, so a board can be read without colour.
const COLOURS: [AnsiColor; 4] =
    [AnsiColor::BrightYellow, AnsiColor::BrightCyan, AnsiColor::BrightMagenta, AnsiColor::BrightGreen];
const MOST_NOTES: usize = 12;

pub fn draw(picture: &GamePicture, palette: Palette) -> String {
    let pieces = || picture.squares.iter().flatten().filter_map(|square| square.piece.as_ref());
    let has_labels = picture.columns.iter().any(|label| !label.is_empty());
    // Without labels, a square has to show its name.
    let text_of = |square: &PictureSquare| match (&square.piece, has_labels) {
        (Some(piece), true) => piece.sign.clone(),
        (Some(piece), false) => format!("{}:{}", square.name, piece.sign),
        (None, true) => ".".into(),
        (None, false) => square.name.clone(),
    };
    let texts = picture.squares.iter().flatten().map(text_of).chain(picture.columns.iter().cloned());
    let width = widest(texts);
    let margin = widest(picture.rows.iter().cloned());
    let cell = |text: &str, width: usize, colour: Option<AnsiColor>| {
        let padded = format!("{:>width$}", printable(text));
        colour.map_or(padded.clone(), |colour| palette.paint(&padded, colour))
    };
    let faint = |text: &str, width: usize| cell(text, width, Some(AnsiColor::BrightBlack));
    let mut lines = Vec::new();
    for (label, squares) in picture.rows.iter().zip(picture.squares.chunks(picture.columns.len().max(1))) {
        let cells = squares.iter().map(|square| match square {
            None => " ".repeat(width),
            Some(square) => cell(&text_of(square), width, colour_of(square)),
        });
        lines.push(format!("{}  {}", faint(label, margin), cells.collect::<Vec<String>>().join(" ")));
    }
    let labels: Vec<String> = picture.columns.iter().map(|label| faint(label, width)).collect();
    if has_labels {
        lines.push(format!("{:margin$}  {}", "", labels.join(" ")));
    }
    let mut legend: Vec<String> =
        pieces().filter(|it| it.sign != it.name).map(|it| format!("{} = {}", it.sign, it.name)).collect();
    legend.sort();
    legend.dedup();
    let mut notes = picture.notes.clone();
    if notes.len() > MOST_NOTES {
        notes.splice(MOST_NOTES.., [format!("and {} more facts", picture.notes.len() - MOST_NOTES)]);
    }
    let footnotes =
        [legend, notes].into_iter().flat_map(|items| paragraph(&items)).map(|line| faint(&line, 0));
    lines.into_iter().chain(footnotes).map(|line| format!("  {}\n", line.trim_end())).collect()
}

fn colour_of(square: &PictureSquare) -> Option<AnsiColor> {
    let Some(piece) = &square.piece else { return Some(AnsiColor::BrightBlack) };
    piece.owner.map(|owner| COLOURS[owner % COLOURS.len()])
}

fn widest(texts: impl Iterator<Item = String>) -> usize {
    texts.map(|text| text.chars().count()).max().unwrap_or(0)
}

/// The items two spaces apart, in lines that fit a terminal.
pub fn paragraph(items: &[String]) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in items.iter().map(|item| printable(item)) {
        match lines.last_mut().filter(|line| line.len() + item.len() < 75) {
            Some(line) => *line += &format!("  {item}"),
            None => lines.push(item),
        }
    }
    lines
}

/// A clause such as "x wins (x 100, o 0)".
pub fn result(scores: &[(String, u8)]) -> String {
    let top = scores.iter().map(|score| score.1).max().unwrap_or(0);
    let leaders: Vec<&String> = scores.iter().filter(|score| score.1 == top).map(|score| &score.0).collect();
    let each: Vec<String> = scores.iter().map(|(player, score)| format!("{player} {score}")).collect();
    printable(&match (scores, &leaders[..]) {
        ([_], _) => format!("the score is {top} of 100"),
        (_, [winner]) => format!("{winner} wins ({})", each.join(", ")),
        _ if leaders.len() < scores.len() => format!("{} win ({})", listed(&leaders), each.join(", ")),
        _ if top == DRAW => format!("it is a draw ({})", each.join(", ")),
        _ => format!("all score alike ({})", each.join(", ")),
    })
}

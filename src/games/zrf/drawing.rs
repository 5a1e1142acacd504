//! A position as rows and columns, which are worked out from the squares' pixels.

use super::board::{SquareId, ZrfBoard};
use super::grid::Dimension;
use super::position::ZrfPosition;
use super::rules::ZrfRules;
use crate::games::picture::{GamePicture, PictureSquare, Piece};
use crate::hash::Set;
use crate::limits::BOARD_SIDE;

/// Where the squares go.
struct SquareLayout {
    columns: Vec<String>,
    rows: Vec<String>,
    squares: Vec<Option<SquareId>>,
}

impl SquareLayout {
    fn unlabelled(width: usize, height: usize, squares: Vec<Option<SquareId>>) -> Self {
        Self { columns: vec![String::new(); width], rows: vec![String::new(); height], squares }
    }
}

pub fn picture(rules: &ZrfRules, position: &ZrfPosition) -> Option<GamePicture> {
    let board = &rules.board;
    let plan = by_labels(board).or_else(|| by_pixels(board)).or_else(|| in_rows(board))?;
    let signs = signs(rules);
    let piece = |square: SquareId| {
        let cell = position.cell(square);
        let owner = rules.cells.owner(cell)?;
        let piece = rules.cells.piece(cell);
        let (player, kind) = (rules.names.players.name(owner), rules.names.pieces.name(piece));
        Some(Piece {
            sign: signs[usize::from(owner) * rules.pieces.len() + usize::from(piece)].clone(),
            name: if rules.names.players.count() == 1 { kind.to_owned() } else { format!("{player} {kind}") },
            owner: rules.order.movers.iter().position(|&mover| mover == owner),
        })
    };
    let drawn = |square| PictureSquare { name: board.squares.name(square).to_owned(), piece: piece(square) };
    let squares = plan.squares.iter().map(|square| square.map(drawn)).collect();
    let mut notes = Vec::new();
    for (owner, piece) in kinds(rules) {
        let count = position.reserve(rules.cells.kind(owner, piece));
        let (owner, piece) = (rules.names.players.name(owner), rules.names.pieces.name(piece));
        if count > 0 {
            notes.push(format!("in the reserve of {owner}: {count} × {piece}"));
        }
    }
    let shown: Set<SquareId> = plan.squares.iter().flatten().copied().collect();
    for square in board.all().filter(|square| !shown.contains(square)) {
        if let Some(piece) = piece(square) {
            notes.push(format!("{} is on {}", piece.name, board.squares.name(square)));
        }
    }
    Some(GamePicture { columns: plan.columns, rows: plan.rows, squares, notes })
}

fn kinds(rules: &ZrfRules) -> impl Iterator<Item = (u16, u16)> {
    let pieces = rules.pieces.len() as u16;
    (0..rules.names.players.count() as u16).flat_map(move |owner| (0..pieces).map(move |it| (owner, it)))
}

/// By owner and piece. Shorter names choose first, so a King gets K and a Knight N.
fn signs(rules: &ZrfRules) -> Vec<String> {
    let characters = || ('0'..='ʯ').filter(|c| c.is_alphanumeric());
    let mut spare = characters().flat_map(|first| characters().map(move |it| format!("{first}{it}")));
    let mut choosers: Vec<(usize, (u16, u16))> = kinds(rules).enumerate().collect();
    choosers.sort_by_key(|&(_, (_, piece))| rules.names.pieces.name(piece).len());
    let (mut signs, mut used) = (vec![String::new(); choosers.len()], Set::default());
    for (index, (owner, piece)) in choosers {
        let mut candidates = liked_signs(rules, owner, piece).into_iter().chain(&mut spare);
        signs[index] = candidates.find(|sign| used.insert(sign.clone())).unwrap_or_default();
    }
    signs
}

/// A game with one piece shows a letter of the player's name. Others show one of the piece's: in upper case
/// for the first player, in lower case for the second, and with a number for the rest.
fn liked_signs(rules: &ZrfRules, owner: u16, piece: u16) -> Vec<String> {
    let is_by_player = rules.pieces.len() == 1 && rules.names.players.count() > 1;
    let name = if is_by_player { rules.names.players.name(owner) } else { rules.names.pieces.name(piece) };
    let sign = |letter: char| match owner {
        _ if is_by_player || owner == 0 => letter.to_ascii_uppercase().to_string(),
        1 => letter.to_ascii_lowercase().to_string(),
        _ => format!("{}{}", letter.to_ascii_uppercase(), (owner + 1) % 10),
    };
    name.chars().filter(char::is_ascii_alphanumeric).map(sign).collect()
}

/// For a board that is mainly one flat grid. Any other squares are left to the notes.
fn by_labels(board: &ZrfBoard) -> Option<SquareLayout> {
    let [grid] = &board.grids[..] else { return None };
    let [first, second] = &grid.dimensions[..] else { return None };
    let slope = |Dimension { pixels: [x, y], .. }: &Dimension| y.abs() - x.abs();
    let is_turned = slope(first) > slope(second);
    let (across, down) = if is_turned { (second, first) } else { (first, second) };
    let order = |dimension: &Dimension, axis: usize| -> Vec<usize> {
        let indexes = 0..dimension.labels.len();
        if dimension.pixels[axis] < 0 { indexes.rev().collect() } else { indexes.collect() }
    };
    let (columns, rows) = (order(across, 0), order(down, 1));
    let mut squares = Vec::new();
    for &row in &rows {
        for &column in &columns {
            let (major, minor) = if is_turned { (row, column) } else { (column, row) };
            let square = board.squares.get(&grid.name(major * second.labels.len() + minor));
            squares.push(square.filter(|&square| board.pixels[usize::from(square)].is_some()));
        }
    }
    let labels = |dimension: &Dimension, order: &[usize]| {
        order.iter().map(|&it| bare_label(dimension, it).to_owned()).collect()
    };
    let is_most = squares.iter().flatten().count() * 4 >= board.real.len() * 3;
    is_most.then(|| SquareLayout { columns: labels(across, &columns), rows: labels(down, &rows), squares })
}

/// Without the punctuation that all the labels have, which only parts them from the rest of a square's name.
fn bare_label(Dimension { labels, .. }: &Dimension, index: usize) -> &str {
    let is_separator = |c: char| !c.is_alphanumeric() && labels.iter().all(|it| it.contains(c));
    Some(labels[index].trim_matches(is_separator)).filter(|bare| !bare.is_empty()).unwrap_or(&labels[index])
}

/// Takes the coarsest lines that keep all squares apart.
fn by_pixels(board: &ZrfBoard) -> Option<SquareLayout> {
    let pixels: Vec<[i64; 2]> = board.pixels.iter().flatten().copied().collect();
    [24, 12, 6, 3, 0].into_iter().find_map(|tolerance| {
        let [xs, ys] = [0, 1].map(|axis| lines(pixels.iter().map(|it| it[axis]).collect(), tolerance));
        if xs.is_empty() || xs.len().max(ys.len()) > BOARD_SIDE {
            return None;
        }
        let line = |lines: &[i64], pixel: i64| lines.partition_point(|&start| start <= pixel) - 1;
        let mut squares = vec![None; xs.len() * ys.len()];
        for (&square, &[x, y]) in board.real.iter().zip(&pixels) {
            if squares[line(&ys, y) * xs.len() + line(&xs, x)].replace(square).is_some() {
                return None;
            }
        }
        Some(SquareLayout::unlabelled(xs.len(), ys.len(), squares))
    })
}

/// The first pixel of each group of close ones.
fn lines(mut pixels: Vec<i64>, tolerance: i64) -> Vec<i64> {
    pixels.sort_unstable();
    pixels.dedup_by(|pixel, start| *pixel - *start <= tolerance);
    pixels
}

/// Lays the squares out in plain rows, for a board whose pixels put squares on top of each other.
fn in_rows(board: &ZrfBoard) -> Option<SquareLayout> {
    let last = board.grids.first().and_then(|grid| grid.dimensions.last());
    let width = last.map_or(0, |it| it.labels.len()).max(board.real.len().isqrt());
    let height = (!board.real.is_empty()).then(|| board.real.len().div_ceil(width))?;
    let squares = (0..width * height).map(|index| board.real.get(index).copied()).collect();
    Some(SquareLayout::unlabelled(width, height, squares))
}

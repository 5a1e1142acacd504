//! The pieces in a row that have ended a game. The rules are asked, since a row may also come about by chance.

use super::game::{Game, Turn};
use super::picture::GamePicture;
use super::record::Record;
use crate::diagnostic::Error;

const SHORTEST_LINE: usize = 3;
/// Columns to the right, and rows down.
const DIRECTIONS: [(isize, isize); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];

/// The places in the picture of each row that gives the result without any other piece of its kind, while no
/// single piece of it would.
pub fn winning_line(record: &mut Record, picture: &GamePicture) -> Result<Vec<usize>, Error> {
    let result @ Turn::Over(_) = record.turn().clone() else { return Ok(Vec::new()) };
    let position = record.game().position();
    let suffices = |game: &mut dyn Game, kept: &[usize]| {
        let is_alike = |place: &usize| sign(picture, *place) == sign(picture, kept[0]);
        let others = (0..picture.squares.len()).filter(is_alike).filter(|place| !kept.contains(place));
        let names: Vec<&str> =
            others.flat_map(|place| &picture.squares[place]).map(|it| &it.name[..]).collect();
        game.restore(&position);
        game.clear(&names);
        game.turn().is_ok_and(|turn| turn == result)
    };
    let mut rows = rows_of_a_kind(picture);
    record.lend(|game| {
        rows.retain(|row| suffices(game, row) && !row.iter().any(|&it| suffices(game, &[it])))
    })?;
    let mut places = rows.concat();
    places.sort_unstable();
    places.dedup();
    Ok(places)
}

/// The rows of like pieces, each as long as it can be.
fn rows_of_a_kind(picture: &GamePicture) -> Vec<Vec<usize>> {
    let width = picture.columns.len();
    let next_alike = |place: usize, (right, down): (isize, isize)| {
        let column = (place % width).checked_add_signed(right).filter(|&column| column < width)?;
        let next = (place / width).checked_add_signed(down)? * width + column;
        (sign(picture, next)? == sign(picture, place)?).then_some(next)
    };
    let mut rows = Vec::new();
    for start in 0..picture.squares.len() {
        for (right, down) in DIRECTIONS {
            if next_alike(start, (-right, -down)).is_none() {
                let row = std::iter::successors(Some(start), |&it| next_alike(it, (right, down)));
                rows.push(Vec::from_iter(row));
            }
        }
    }
    rows.retain(|row| row.len() >= SHORTEST_LINE);
    rows
}

fn sign(picture: &GamePicture, place: usize) -> Option<&str> {
    picture.piece(place).map(|piece| &piece.sign[..])
}

//! The squares that a person points at to make a move.

use super::game::words;
use super::picture::{GamePicture, Piece};
use super::record::Record;
use crate::diagnostic::Error;
use crate::hash::{Map, Set};

/// Past so many moves that have been played out to find their squares, the rest keep those that they name.
const MOST_TO_TRY: usize = 250;
/// The most arguments that make up one square's name, as in `mark(1,2,3,1)`.
const MOST_ARGUMENTS: usize = 4;

/// A move's name, and the squares that a person points at to make the move.
pub struct Gesture {
    pub name: String,
    /// Places in the picture, in order. Empty for a move that cannot be pointed at, such as a pass.
    pub squares: Vec<usize>,
    /// Where the piece comes from, if the move names nothing but the empty square that it goes to. It need not be
    /// pointed at.
    pub origin: Option<usize>,
    /// The move names only the column of its one square, so any square of that will do.
    pub names_column: bool,
    /// Its squares are only what it happens to change, as when a turn of the board shifts one piece.
    pub needs_button: bool,
}

/// By move: the squares that it names. If those are fewer than two, the way of the piece that it moves, or else the
/// only square that it changes.
pub fn gestures(record: &mut Record, picture: Option<&GamePicture>) -> Result<Vec<Gesture>, Error> {
    let squares = picture.iter().flat_map(|picture| picture.squares.iter().enumerate());
    let places: Map<&str, usize> =
        squares.filter_map(|(place, it)| Some((&it.as_ref()?.name[..], place))).collect();
    let mover = record.turn().player();
    // One move shows that all of its kind only place a piece, which saves playing out hundreds.
    let mut placing_kinds = Set::default();
    let mut tried = 0;
    let mut gestures = Vec::new();
    for (choice, name) in record.moves().iter().enumerate() {
        let words = words(name);
        let (kind, arguments) = words.split_at(1.min(words.len()));
        let squares = named(arguments, &places);
        let mut gesture =
            Gesture { name: name.clone(), squares, origin: None, names_column: false, needs_button: false };
        let is_in_doubt = match gesture.squares.len() {
            0 => true,
            1 => !placing_kinds.contains(&kind.concat()),
            _ => false,
        };
        if let Some(before) = picture.filter(|_| is_in_doubt && tried < MOST_TO_TRY) {
            tried += 1;
            let after = record.lend(|game| game.play(choice).ok().and_then(|()| game.picture()))?;
            let change = Change::between(before, after.as_ref().unwrap_or(before));
            let ways = change.ways(mover);
            if ways.is_empty() && !gesture.squares.is_empty() {
                placing_kinds.insert(kind.concat());
            }
            gesture.complete(&change, ways, arguments);
        }
        gesture.needs_button |= gesture.squares.is_empty();
        gestures.push(gesture);
    }
    Ok(gestures)
}

impl Gesture {
    fn complete(&mut self, change: &Change, mut ways: Vec<[usize; 2]>, arguments: &[&str]) {
        ways.retain(|way| self.squares.iter().all(|square| way.contains(square)));
        if let [[from, to]] = ways[..] {
            let destination = change.before.squares[to].as_ref().filter(|square| square.piece.is_none());
            if destination.is_some_and(|square| square.name == arguments.join(",")) {
                self.origin = Some(from);
            } else {
                self.needs_button = self.squares.is_empty();
                self.squares = vec![from, to];
            }
        } else if let ([], &[place]) = (&self.squares[..], &change.places[..]) {
            let columns = &change.before.columns;
            self.names_column = arguments.contains(&&columns[place % columns.len()][..]);
            self.squares = vec![place];
        }
    }
}

/// A square's name is one argument, or several as in `mark(1,2)`.
fn named(mut arguments: &[&str], places: &Map<&str, usize>) -> Vec<usize> {
    let mut squares = Vec::new();
    while !arguments.is_empty() {
        let place = |length: usize| Some((places.get(&arguments.get(..length)?.join(",")[..])?, length));
        let found = (1..=MOST_ARGUMENTS).find_map(place);
        squares.extend(found.map(|it| it.0));
        arguments = &arguments[found.map_or(1, |it| it.1)..];
    }
    squares
}

/// What a move does to the board.
struct Change<'a> {
    before: &'a GamePicture,
    after: &'a GamePicture,
    /// Where the two differ. Empty if they are not of the same board.
    places: Vec<usize>,
}

impl<'a> Change<'a> {
    fn between(before: &'a GamePicture, after: &'a GamePicture) -> Self {
        let sign = |picture: &'a GamePicture, place: usize| picture.piece(place).map(|piece| &piece.sign);
        let is_same_board = before.columns == after.columns && before.rows == after.rows;
        let places =
            (0..before.squares.len()).filter(|&it| is_same_board && sign(before, it) != sign(after, it));
        Self { before, after, places: places.collect() }
    }

    /// From where to where a piece has gone that is not another player's. If none arrives as it left, one of the
    /// mover's may have been promoted.
    fn ways(&self, mover: usize) -> Vec<[usize; 2]> {
        let way_of = |is_it: &dyn Fn(&Piece) -> bool| {
            let [from, to] = [self.before, self.after].map(|picture| self.only_place(picture, is_it));
            let (from, to) = (from?, to?);
            // Its square is left empty, or gets the piece that it changes places with.
            let is_swapped = |new: &Piece| self.before.piece(to).is_some_and(|old| old.sign == new.sign);
            self.after.piece(from).is_none_or(is_swapped).then_some([from, to])
        };
        let pieces = self.places.iter().filter_map(|&place| self.before.piece(place));
        let movable = pieces.filter(|piece| piece.owner.is_none_or(|owner| owner == mover));
        let ways = Vec::from_iter(movable.filter_map(|piece| way_of(&|other| other.sign == piece.sign)));
        if ways.is_empty() { Vec::from_iter(way_of(&|piece| piece.owner == Some(mover))) } else { ways }
    }

    /// Among the squares that change.
    fn only_place(&self, picture: &GamePicture, is_it: &dyn Fn(&Piece) -> bool) -> Option<usize> {
        let mut places = self.places.iter().copied().filter(|&place| picture.piece(place).is_some_and(is_it));
        places.next().filter(|_| places.next().is_none())
    }
}

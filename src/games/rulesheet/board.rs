//! Finds a board in a rulesheet's facts. A sheet does not say how it looks, so this goes by their shape.
//!
//! The board is the relation with the most squares whose first values are coordinates, as in `cell(2,3,x)`,
//! `filled(a,1)` or `location(cell(a,1),piece(white,rook,1))`. What follows them is the piece. The last two
//! coordinates are the column and the row. One or two before them choose among several small boards.

use std::collections::BTreeMap;

use super::pieces::{is_blank, pieces};
use crate::games::picture::{GamePicture, PictureSquare, Piece};
use crate::hash::{Map, Set};
use crate::logic::{Functor, Node, Symbol, Term, Terms};

const WIDEST: usize = 40;
const MOST_COORDINATES: usize = 4;

/// For each relation, how many of its first values it takes to tell apart the facts that hold at once.
pub type KeyLengths = Map<Functor, usize>;

/// The relation of a rulesheet that stands for its board, with that board's squares and pieces.
#[derive(Clone)]
pub struct BoardLayout {
    relation: Functor,
    /// The labels of each coordinate, in order.
    axes: Vec<Vec<Term>>,
    squares: Set<Vec<Term>>,
    /// By the values after the coordinates. None for a blank.
    pieces: BTreeMap<Vec<Term>, Option<Piece>>,
    /// A fact that says so for each square that can be blank.
    blanks: Map<Vec<Term>, Term>,
}

/// A column or a row: its label on a small board, after that of the small board if there are several.
type Line = Vec<Term>;

impl BoardLayout {
    /// `known` has the facts that may ever hold. `key_length` is asked only where their shape leaves a doubt.
    pub fn find(
        known: &[Term],
        roles: &[Term],
        terms: &Terms,
        key_length: impl Fn(Functor) -> Option<usize>,
    ) -> Option<Self> {
        let mut relations = BTreeMap::<Functor, Vec<Vec<Term>>>::new();
        for &fact in known {
            relations.entry(terms.functor(fact)?).or_default().push(values(fact, terms));
        }
        let boards = relations.iter().filter_map(|(&relation, facts)| {
            let axes = axes(facts, roles, terms, || key_length(relation))?;
            let squares: Set<Vec<Term>> = facts.iter().map(|fact| fact[..axes.len()].to_vec()).collect();
            // A name after the coordinates makes a board likelier than a table of numbers.
            let has_pieces =
                facts.iter().any(|fact| !fact[axes.len()..].iter().all(|&it| is_number(it, terms)));
            Some((has_pieces, relation, axes, squares))
        });
        let (_, relation, axes, squares) = boards.rev().max_by_key(|board| (board.0, board.3.len()))?;

        let mut kinds: Vec<&[Term]> = relations[&relation].iter().map(|fact| &fact[axes.len()..]).collect();
        kinds.sort_unstable();
        kinds.dedup();
        let (blank, real): (Vec<&[Term]>, _) =
            kinds.iter().partition(|kind| is_blank(kind, &kinds, roles, terms));
        let drawn = real.iter().zip(pieces(&real, relation, roles, terms));
        let mut pieces: BTreeMap<_, _> = drawn.map(|(kind, piece)| (kind.to_vec(), Some(piece))).collect();
        pieces.extend(blank.iter().map(|kind| (kind.to_vec(), None)));
        let mut board = Self { relation, axes, squares, pieces, blanks: Map::default() };
        for &fact in known {
            if let Some((square, None)) = board.read(fact, terms) {
                board.blanks.insert(square, fact);
            }
        }
        Some(board)
    }

    /// The notes have every other fact, and any piece that shares its square with one that is drawn.
    pub fn draw(&self, facts: &[Term], terms: &Terms) -> GamePicture {
        let mut placed = Map::<Vec<Term>, (Term, &Piece)>::default();
        let mut notes = Vec::new();
        for &fact in facts {
            match self.read(fact, terms) {
                Some((square, Some(piece))) => {
                    notes.extend(placed.insert(square, (fact, piece)).map(|it| it.0))
                }
                None if terms.parts(fact).is_some_and(|it| it.0 != Symbol::CONTROL) => notes.push(fact),
                _ => {}
            }
        }
        let [columns, mut rows] = lines(&self.axes);
        rows.reverse();
        // Where few squares are known, the rest must be taken to exist.
        let is_full = 2 * self.squares.len() < self.axes.iter().map(Vec::len).product();
        let square = |column: &Option<Line>, row: &Option<Line>| {
            let place = coordinates(column.as_ref()?, row.as_ref()?);
            let piece = placed.get(&place).map(|it| it.1.clone());
            (is_full || self.squares.contains(&place))
                .then(|| PictureSquare { name: name(&place, terms), piece })
        };
        let label = |line: &Option<Line>| name(line.as_deref().unwrap_or_default(), terms).replace(',', ".");
        GamePicture {
            squares: rows.iter().flat_map(|row| columns.iter().map(|column| square(column, row))).collect(),
            columns: columns.iter().map(label).collect(),
            rows: rows.iter().map(label).collect(),
            notes: notes.into_iter().map(|fact| terms.show(fact)).collect(),
        }
    }

    /// The facts, with these squares made empty.
    pub fn cleared(&self, facts: &[Term], squares: &[&str], terms: &Terms) -> Vec<Term> {
        let replacement = |&fact: &Term| match self.read(fact, terms) {
            Some((square, _)) if squares.contains(&&name(&square, terms)[..]) => {
                self.blanks.get(&square).copied()
            }
            _ => Some(fact),
        };
        let mut facts: Vec<Term> = facts.iter().filter_map(replacement).collect();
        facts.sort_unstable();
        facts.dedup();
        facts
    }

    /// The square that a fact of the board is about, and its piece.
    fn read(&self, fact: Term, terms: &Terms) -> Option<(Vec<Term>, Option<&Piece>)> {
        if terms.functor(fact) != Some(self.relation) {
            return None;
        }
        let values = values(fact, terms);
        let (square, piece) = values.split_at_checked(self.axes.len())?;
        Some((square.to_vec(), self.pieces.get(piece)?.as_ref()))
    }
}

/// Adds what one position shows. A relation of which no two facts hold gets no length.
pub fn measure_keys(facts: &[Term], terms: &Terms, lengths: &mut KeyLengths) {
    let mut facts =
        Vec::from_iter(facts.iter().filter_map(|&it| Some((terms.functor(it)?, values(it, terms)))));
    facts.sort_unstable();
    for (one, other) in facts.iter().zip(facts.iter().skip(1)).filter(|(one, other)| one.0 == other.0) {
        let shared = one.1.iter().zip(&other.1).take_while(|(one, other)| one == other).count();
        let length = lengths.entry(one.0).or_default();
        *length = (*length).max(shared + 1);
    }
}

/// None if these facts are no board.
fn axes(
    facts: &[Vec<Term>],
    roles: &[Term],
    terms: &Terms,
    key_length: impl Fn() -> Option<usize>,
) -> Option<Vec<Vec<Term>>> {
    let is_label =
        |label: &Term| !roles.contains(label) && (is_number(*label, terms) || terms.show(*label).len() == 1);
    let axis = |position: usize| {
        let labels: Set<Term> =
            facts.iter().map(|fact| fact.get(position).copied()).collect::<Option<_>>()?;
        let mut labels = Vec::from_iter(labels);
        labels.sort_by(|&one, &other| terms.compare(one, other));
        (labels.len() > 1 && labels.iter().all(is_label)).then_some(labels)
    };
    let mut axes: Vec<Vec<Term>> = (0..MOST_COORDINATES).map_while(axis).collect();
    // The third value of `cell(1,2,3,x)` may be a coordinate, or a number on the piece.
    let is_in_doubt = axes.len() > 2 && facts.iter().all(|fact| fact.len() > 3);
    axes.truncate(if is_in_doubt { key_length()?.max(2) } else { 2 });
    let fits = |lines: &Vec<Option<Line>>| lines.iter().flatten().count() <= WIDEST;
    (axes.len() > 1 && axes.iter().all(|axis| axis.len() <= WIDEST) && lines(&axes).iter().all(fits))
        .then_some(axes)
}

/// The columns and the rows, with None for the gap between two small boards.
fn lines(axes: &[Vec<Term>]) -> [Vec<Option<Line>>; 2] {
    let (outer, inner) = axes.split_at(axes.len() - 2);
    [0, 1].map(|axis| {
        let within = |board: &[Term]| inner[axis].iter().map(|&it| Some([board, &[it]].concat())).collect();
        match outer.get(axis) {
            Some(boards) => boards.iter().map(|&it| within(&[it])).collect::<Vec<Vec<_>>>().join(&None),
            None => within(&[]),
        }
    })
}

fn coordinates(column: &Line, row: &Line) -> Vec<Term> {
    let [column, row] = [column, row].map(|line| line.split_at(line.len() - 1));
    [column.0, row.0, column.1, row.1].concat()
}

fn name(labels: &[Term], terms: &Terms) -> String {
    Vec::from_iter(labels.iter().map(|&label| terms.show(label))).join(",")
}

fn is_number(value: Term, terms: &Terms) -> bool {
    matches!(terms.node(value), Node::Integer(_))
}

/// The constants in a fact, from left to right.
fn values(fact: Term, terms: &Terms) -> Vec<Term> {
    let mut values = Vec::new();
    terms.walk(fact, |part| {
        if part != fact && terms.arguments(part).is_empty() {
            values.push(part);
        }
        true
    });
    values
}

//! A Sokoban level whose cells and crates are terms of a theory.

use std::collections::BTreeMap;

use crate::logic::{Functor, Node, Symbol, Term, Terms};
use crate::sokoban::embedding::GridPoint;

/// The functor that joins two bare coordinates into one cell, for as long as the mapping works on them.
pub const PAIR: &str = "sokoban_xy";

#[derive(Clone)]
pub struct GridLevel {
    pub floor: BTreeMap<GridPoint, Term>,
    pub agent: GridPoint,
    pub crates: Vec<(Term, GridPoint)>,
    pub targets: Vec<Target>,
}

/// A cell where a crate may end.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Target {
    /// None if it takes any crate.
    pub owner: Option<Term>,
    pub point: GridPoint,
}

/// How a theory writes a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CellForm {
    /// As a name that its rules do not look into.
    Name,
    /// As a term such as `p(3, 2)`. The first number grows to the east, and the second to the north.
    Point(Symbol),
    /// As those two numbers side by side, as in `player(3, 2, S)`. The symbol is [`PAIR`].
    Pair(Symbol),
}

impl CellForm {
    /// The functor of a cell that has coordinates.
    pub fn functor(self) -> Option<Functor> {
        match self {
            Self::Name => None,
            Self::Point(name) | Self::Pair(name) => Some(Functor(name, 2)),
        }
    }

    /// The cell at a point. A name is that of a board's cell, such as `loc3-2`.
    pub fn cell_at(self, (x, y): GridPoint, terms: &mut Terms) -> Term {
        let row = terms.integer(-y);
        match self.functor() {
            Some(Functor(name, _)) => {
                let column = terms.integer(x);
                terms.compound(name, &[column, row])
            }
            None => {
                let column = terms.named(&format!("loc{x}"), &[]);
                terms.named("-", &[column, row])
            }
        }
    }

    /// Where a term with coordinates lies, whether or not that is floor.
    pub fn point_of(self, term: Term, terms: &Terms) -> Option<GridPoint> {
        let &[x, y] = terms.arguments(term) else { return None };
        let coordinate =
            |number: Term| terms.integer_value(number).and_then(|it| i32::try_from(it).ok()).map(i64::from);
        Some((coordinate(x)?, -coordinate(y)?)).filter(|_| terms.functor(term) == self.functor())
    }

    /// The term with each two bare coordinates joined into one cell.
    pub fn packed(self, term: Term, terms: &mut Terms) -> Term {
        let (Self::Pair(pair), Node::Compound(name, mut arguments)) = (self, terms.node(term).clone()) else {
            return term;
        };
        let mut packed = Vec::new();
        while let Some(last) = arguments.pop() {
            packed.push(match arguments.last() {
                Some(&before) if [before, last].iter().all(|&it| terms.integer_value(it).is_some()) => {
                    arguments.pop();
                    terms.compound(pair, &[before, last])
                }
                _ if terms.size(last) < LARGEST_ATOM => self.packed(last, terms),
                _ => last,
            });
        }
        packed.reverse();
        terms.compound(name, &packed)
    }

    /// The inverse of [`Self::packed`].
    pub fn unpacked(self, term: Term, terms: &mut Terms) -> Term {
        let (Self::Pair(pair), Node::Compound(name, arguments)) = (self, terms.node(term).clone()) else {
            return term;
        };
        let mut unpacked = Vec::new();
        for argument in arguments {
            match terms.parts(argument) {
                Some((name, coordinates)) if name == pair => unpacked.extend(coordinates),
                _ if terms.size(argument) < LARGEST_ATOM => unpacked.push(self.unpacked(argument, terms)),
                _ => unpacked.push(argument),
            }
        }
        terms.compound(name, &unpacked)
    }
}

/// A term with more parts than this is no statement about a cell, and is not searched for one.
pub const LARGEST_ATOM: u32 = 200;

//! A Sokoban theory's rules without its level, and another level in the manner of its own.

use super::family::{Cell, SmallLevel};
use crate::logic::{Clause, Functor, Symbol, Term, Terms};
use crate::sokoban::Direction;
use crate::sokoban::facts::Vocabulary;
use crate::theory::Theory;

const CRATE_NAMES: [&str; 3] = ["a", "b", "c"];

/// A theory that lacks only a level, and how it expects one to be stated.
pub struct LevellessTheory {
    pub theory: Theory,
    /// The name of the initial situation.
    pub start: Symbol,
    /// The directions in which the map is given as facts.
    pub stated: Vec<Direction>,
    /// The directions that the rules are meant for.
    pub known: Vec<Direction>,
    pub targets: Targets,
    pub listings: Vec<(Functor, Listing)>,
}

/// How `target/2` says which crate a target is for.
#[derive(Clone, Copy)]
pub enum Targets {
    /// Each crate has its own.
    Own,
    /// As in `target(_, Cell)`.
    ForAnyCrate,
    /// Each target has a fact for each crate.
    ForEachCrate,
}

/// What the facts of a predicate list: a type, or the cells of which a fluent holds at the start.
#[derive(Clone, Copy)]
pub enum Listing {
    Cells,
    Crates,
    CellsWithoutCrates,
    EmptyCells,
}

impl LevellessTheory {
    pub fn is_meant_for(&self, level: &SmallLevel) -> bool {
        Direction::ALL.into_iter().all(|it| self.known.contains(&it) || level.links(it).is_empty())
    }

    pub fn facts_of(&mut self, level: &SmallLevel) -> Vec<Clause> {
        let terms = &mut self.theory.terms;
        let words = Vocabulary::new(terms);
        let start = terms.compound(self.start, &[]);
        let crates: Vec<Term> =
            CRATE_NAMES[..level.crates.len()].iter().map(|it| terms.named(it, &[])).collect();
        let mut facts: Vec<(Symbol, Vec<Term>)> = Vec::new();
        for &direction in &self.stated {
            for (from, to) in level.links(direction) {
                let word = words.directions[direction as usize];
                facts.push((words.connected, vec![name(from, terms), name(to, terms), word]));
            }
        }
        facts.push((words.agent, vec![name(level.agent, terms), start]));
        for (&item, &cell) in crates.iter().zip(&level.crates) {
            facts.push((words.crate_at, vec![item, name(cell, terms), start]));
        }
        for (&item, &cell) in crates.iter().zip(&level.targets) {
            let owners = match self.targets {
                Targets::Own => vec![item],
                Targets::ForAnyCrate => vec![terms.variable(0)],
                Targets::ForEachCrate => crates.clone(),
            };
            facts.extend(owners.into_iter().map(|owner| (words.target, vec![owner, name(cell, terms)])));
        }
        for &(Functor(predicate, _), listing) in &self.listings {
            let cells = level.cells.iter().copied();
            let free = cells.clone().filter(|cell| !level.crates.contains(cell));
            let empty = free.clone().filter(|&cell| cell != level.agent);
            let rows: Vec<Vec<Term>> = match listing {
                Listing::Cells => cells.map(|cell| vec![name(cell, terms)]).collect(),
                Listing::Crates => crates.iter().map(|&item| vec![item]).collect(),
                Listing::CellsWithoutCrates => free.map(|cell| vec![name(cell, terms), start]).collect(),
                Listing::EmptyCells => empty.map(|cell| vec![name(cell, terms), start]).collect(),
            };
            facts.extend(rows.into_iter().map(|arguments| (predicate, arguments)));
        }
        let clause = |(predicate, arguments): (Symbol, Vec<Term>)| {
            let head = terms.compound(predicate, &arguments);
            Clause { variables: vec!["_".into(); terms.variable_count(head)].into(), ..Clause::fact(head) }
        };
        facts.into_iter().map(clause).collect()
    }
}

/// As a board's cells are named: `loc3-2`.
fn name((column, row): Cell, terms: &mut Terms) -> Term {
    let parts = [terms.named(&format!("loc{column}"), &[]), terms.integer(row as i64)];
    terms.named("-", &parts)
}

//! The fluents that hold in one situation.

use std::collections::BTreeSet;

use super::storage::View;
use crate::logic::{Term, Terms};

/// A situation with the fluents that hold in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    pub(super) situation: Term,
    /// One per fluent. None where the fluent cannot be listed; its axiom then answers by regression.
    pub(super) relations: Vec<Option<Relation>>,
    /// In a search that merges states: what the fluents that cannot be listed answer.
    pub(super) demanded: Option<Answers>,
}

impl State {
    pub fn situation(&self) -> Term {
        self.situation
    }

    /// The fluents that hold. None if some cannot be listed.
    pub fn atoms(&self) -> Option<Vec<Term>> {
        self.relations.iter().all(Option::is_some).then(|| self.listed_atoms())
    }

    /// Those of the fluents that can be listed.
    pub(super) fn listed_atoms(&self) -> Vec<Term> {
        self.relations.iter().flatten().flat_map(|relation| relation.matching(None)).collect()
    }

    pub(super) fn set_views(&mut self, views: Vec<Views>) {
        let mut views = views.into_iter();
        for relation in &mut self.relations {
            let views = views.next().unwrap_or_default();
            if let Some(relation) = relation {
                relation.views = views;
            }
        }
    }
}

/// The views of one fluent, each with its answers.
pub type Views = Vec<(View, Vec<Term>)>;

/// What the fluents that cannot be listed answer: each answer with the number of its call, in order.
pub type Answers = Vec<(usize, Term)>;

/// Ground atoms without their situation, such as `agent(loc1-1)`, indexed on every argument.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Relation {
    /// (position, the argument there, atom). An atom without arguments is its own first one.
    entries: BTreeSet<(usize, Term, Term)>,
    /// Each with Prolog's answers to all the calls of its kind.
    pub views: Views,
}

impl Relation {
    pub fn view(&self, wanted: View) -> Option<&[Term]> {
        self.views.iter().find(|(view, _)| view.covers(wanted)).map(|(_, answers)| &answers[..])
    }

    pub fn insert(&mut self, atom: Term, terms: &Terms) {
        self.entries.extend(Self::entries_of(atom, terms));
    }

    pub fn remove(&mut self, atom: Term, terms: &Terms) {
        for entry in Self::entries_of(atom, terms) {
            self.entries.remove(&entry);
        }
    }

    /// The atoms that have this value at this position, or else all of them.
    pub fn matching(&self, known: Option<(usize, Term)>) -> impl Iterator<Item = Term> {
        let (position, low, high) =
            known.map_or((0, Term::FIRST, Term::LAST), |(at, value)| (at, value, value));
        self.entries.range((position, low, Term::FIRST)..=(position, high, Term::LAST)).map(|entry| entry.2)
    }

    pub fn contains(&self, atom: Term, terms: &Terms) -> bool {
        Self::entries_of(atom, terms).next().is_some_and(|entry| self.entries.contains(&entry))
    }

    fn entries_of(atom: Term, terms: &Terms) -> impl Iterator<Item = (usize, Term, Term)> {
        let arguments = terms.arguments(atom);
        let values = arguments.iter().copied().chain(arguments.is_empty().then_some(atom));
        values.enumerate().map(move |(position, value)| (position, value, atom))
    }
}

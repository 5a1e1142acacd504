//! What a planner needs in order to cover an action that Poss allows with a variable in it.

use super::Reasoner;
use crate::diagnostic::Error;
use crate::hash::Set;
use crate::logic::{Functor, Node, Term, Writer};
use crate::theory::Objects;
use std::rc::Rc;

impl Reasoner {
    /// Says so if Poss has allowed an action with a variable in it, so that no list of actions was complete.
    pub fn open_action(&self) -> Option<Error> {
        let (pattern, terms) = (self.work.open_action?.pattern, self.terms());
        let is_about_it = |head: Term| terms.may_unify(terms.arguments(head)[0], pattern);
        let clause = self.theory.rules.clauses(Functor::POSS).iter().find(|clause| is_about_it(clause.head));
        let shown = Writer::spaced(terms, &|term| terms.is_variable(term).then(|| "_".into())).term(pattern);
        let message = match terms.is_variable(pattern) {
            true => "Poss does not say which action this is, so the actions cannot all be listed".to_owned(),
            false => {
                format!("{shown} may be possible with any term for _, so the actions cannot all be listed")
            }
        };
        Some(self.theory.error(clause.and_then(|clause| clause.span), message))
    }

    /// The most variables that Poss has left in one action. None if no number of fresh constants would cover them.
    pub fn open_arguments(&self) -> Option<usize> {
        self.work.open_action.map_or(Some(0), |open| open.variables)
    }

    /// From now on, an open argument of an action also ranges over this many fresh constants.
    pub fn use_fresh_constants(&mut self, count: usize) -> Vec<Term> {
        let names = self.new_names(count);
        self.work.fresh_constants =
            names.into_iter().map(|name| self.theory.terms.intern(Node::Opaque(name))).collect();
        self.work.fresh_constants.clone()
    }

    /// From now on, it also ranges over this many new names, and over the integers next to the theory's own.
    /// They stand only for themselves, so they can show that there is a plan, and never that there is none.
    pub fn use_sample_values(&mut self, names: usize) {
        let mut values = self.new_names(names);
        let objects = self.objects();
        for &object in &objects.in_order {
            if let Node::Integer(number) = *self.terms().node(object) {
                let neighbours = [number.saturating_add(1), number.saturating_sub(1)];
                values.extend(neighbours.map(|neighbour| self.theory.terms.integer(neighbour)));
            }
        }
        let mut seen = Set::default();
        values.retain(|&value| !objects.contains(value) && seen.insert(value));
        self.work.fresh_constants = values;
    }

    fn new_names(&mut self, count: usize) -> Vec<Term> {
        let objects = self.objects();
        let names = (1..).map(|number| self.theory.terms.named(&format!("other{number}"), &[]));
        names.filter(|&name| !objects.contains(name)).take(count).collect()
    }

    fn objects(&mut self) -> Rc<Objects> {
        self.prover(&[]).objects()
    }

    /// The action with a plain name for each fresh constant.
    pub fn without_fresh_constants(&mut self, action: Term) -> Term {
        match self.terms().node(action).clone() {
            Node::Opaque(name) => name,
            Node::Compound(name, arguments) if self.terms().has_opaque(action) => {
                let arguments = arguments.into_iter().map(|it| self.without_fresh_constants(it)).collect();
                self.theory.terms.intern(Node::Compound(name, arguments))
            }
            _ => action,
        }
    }
}

//! What a planner needs in order to cover an action that Poss allows with a variable in it.

use std::rc::Rc;

use super::Reasoner;
use crate::diagnostic::Error;
use crate::logic::{Functor, Node, Term, distinct};
use crate::theory::Objects;

impl Reasoner {
    /// Says so if Poss has allowed an action with a variable in it, so that no list of actions was complete.
    pub fn open_action(&self) -> Option<Error> {
        let pattern = self.work.open_action?.pattern;
        let terms = self.terms();
        let is_about_it = |head: Term| terms.may_unify(terms.arguments(head)[0], pattern);
        let clause = self.theory.rules.clauses(Functor::POSS).iter().find(|clause| is_about_it(clause.head));
        let cause = if terms.is_variable(pattern) {
            "Poss does not say which action this is".to_owned()
        } else {
            format!("{} may be possible with any term for _", terms.show_pattern(pattern))
        };
        let message = format!("{cause}, so the actions cannot all be listed");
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
        values.retain(|&value| !objects.contains(value));
        self.work.fresh_constants = distinct(values);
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

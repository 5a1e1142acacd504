//! The theory's objects, over which a variable ranges when nothing binds it.

use super::program::Rules;
use super::situation::{action_of, is_situation};
use super::vocabulary::PLANNER_ROOTS;
use crate::hash::Set;
use crate::logic::{Clause, Functor, Symbol, Term, Terms, with_stack};

/// The ground arguments of the theory's atoms and actions.
#[derive(Default)]
pub struct Objects {
    pub in_order: Vec<Term>,
    set: Set<Term>,
    /// The actions that the clauses spell out, with or without variables.
    pub actions: Vec<Term>,
}

impl Objects {
    /// A rule that neither the planner's questions nor a fluent can call adds none, nor does a Golog procedure.
    pub fn of(rules: &Rules, terms: &Terms, successor: Symbol) -> Self {
        let fluents = rules.predicates().iter().filter(|it| it.relation.is_some()).map(|it| it.functor);
        let used = rules.reachable(terms, &fluents.chain(PLANNER_ROOTS).collect::<Vec<_>>(), |_| true);
        let objects = Self::default();
        let mut collector =
            ObjectCollector { objects, terms, successor, action: None, patterns: Set::default() };
        for predicate in rules
            .own_predicates()
            .filter(|it| used.contains(&it.functor) || !Functor::FOR_PROGRAMS.contains(&it.functor))
        {
            for clause in predicate.clauses() {
                if clause.body.is_none() || used.contains(&predicate.functor) {
                    collector.clause(clause);
                }
            }
        }
        collector.add_parts();
        collector.objects.actions.sort_unstable();
        collector.objects.actions.dedup();
        collector.objects
    }

    pub fn contains(&self, term: Term) -> bool {
        self.set.contains(&term)
    }
}

struct ObjectCollector<'a> {
    objects: Objects,
    terms: &'a Terms,
    successor: Symbol,
    /// The action in the head of the present clause.
    action: Option<Term>,
    /// The functors of the arguments that have variables in them.
    patterns: Set<Functor>,
}

impl ObjectCollector<'_> {
    /// Adds the parts of each object that a pattern can take apart, as `on(X)` does `on(a)`.
    fn add_parts(&mut self) {
        let mut index = 0;
        while let Some(&object) = self.objects.in_order.get(index) {
            let functor = self.terms.functor(object);
            if functor.is_some_and(|it| it.0 != Symbol::CONS && self.patterns.contains(&it)) {
                self.terms.arguments(object).iter().for_each(|&part| self.value(part));
            }
            index += 1;
        }
    }

    fn clause(&mut self, clause: &Clause) {
        self.action = action_of(clause, self.successor, self.terms);
        self.atom(clause.head);
        clause.each_goal(|goal, _| self.atom(goal));
    }

    fn atom(&mut self, atom: Term) {
        let Some((name, arguments)) = self.terms.parts(atom) else { return };
        match (name, arguments) {
            (Symbol::POSS, &[action, situation]) => {
                self.action(action);
                self.value(situation);
            }
            (Symbol::PRIMITIVE_ACTION, &[action]) => self.action(action),
            (Symbol::EQUALS, &[left, right]) if [Some(left), Some(right)].contains(&self.action) => {
                [left, right].into_iter().for_each(|side| self.action(side));
            }
            _ => arguments.iter().for_each(|&argument| self.value(argument)),
        }
    }

    fn action(&mut self, action: Term) {
        if !self.terms.is_variable(action) {
            self.objects.actions.push(action);
        }
        self.terms.arguments(action).iter().for_each(|&argument| self.value(argument));
    }

    fn value(&mut self, term: Term) {
        let terms = self.terms;
        let (items, tail) = terms.unchain(Symbol::CONS, term);
        if is_situation(term, self.successor, terms) && (items.is_empty() || terms.is_variable(tail)) {
            terms.unchain(self.successor, term).0.into_iter().for_each(|action| self.action(action));
            return;
        }
        if !terms.is_ground(term) {
            self.patterns.extend(terms.functor(term));
        } else if self.objects.set.insert(term) {
            self.objects.in_order.push(term);
        }
        let parts = if items.is_empty() && !terms.is_ground(term) { terms.arguments(term) } else { &items };
        parts.iter().for_each(|&part| with_stack(|| self.value(part)));
    }
}

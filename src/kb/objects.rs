//! The theory's objects, over which a variable ranges when nothing binds it.

use std::rc::Rc;

use super::prover::{Next, Proof, Prover};
use super::recursion::ROOTS;
use super::situation::{is_situation, step_of};
use super::theory::Rules;
use crate::hash::Set;
use crate::logic::{Bound, Clause, Functor, Symbol, Term, Terms, deeper};
use crate::stop::Stop;

const MOST_INSTANCES: usize = 1_000_000;
/// Of an atom. A fluent with more is better left unlisted.
const MOST_ATOMS: usize = 10_000;

/// The ground arguments of the theory's atoms and actions.
#[derive(Default)]
pub(super) struct Objects {
    pub in_order: Vec<Term>,
    set: Set<Term>,
    /// The actions that the clauses spell out, with or without variables.
    pub actions: Vec<Term>,
}

impl Objects {
    /// A rule that neither the planner's questions nor a fluent can call adds none.
    fn of(rules: &Rules, terms: &Terms, successor: Symbol) -> Self {
        let fluents = rules.predicates().iter().filter(|it| it.relation.is_some()).map(|it| it.functor);
        let used = rules.used_by(&fluents.chain(ROOTS).collect::<Vec<_>>(), terms);
        let mut census =
            Census { objects: Self::default(), terms, successor, action: None, patterns: Set::default() };
        for predicate in rules.predicates().iter().filter(|predicate| !predicate.is_library) {
            for clause in predicate.clauses() {
                if clause.body.is_none() || used.contains(&predicate.functor) {
                    census.clause(clause);
                }
            }
        }
        census.add_parts();
        census.objects.actions.sort_unstable();
        census.objects.actions.dedup();
        census.objects
    }

    pub fn contains(&self, term: Term) -> bool {
        self.set.contains(&term)
    }
}

struct Census<'a> {
    objects: Objects,
    terms: &'a Terms,
    successor: Symbol,
    /// The action in the head of the present clause.
    action: Option<Term>,
    /// The functors of the arguments that have variables in them.
    patterns: Set<Functor>,
}

impl Census<'_> {
    /// Adds the parts of each object that a pattern can take apart, as `on(X)` does `on(a)`.
    fn add_parts(&mut self) {
        let mut index = 0;
        while let Some(&object) = self.objects.in_order.get(index) {
            if self
                .terms
                .functor(object)
                .is_some_and(|it| it.0 != Symbol::CONS && self.patterns.contains(&it))
            {
                self.terms.arguments(object).iter().for_each(|&part| self.value(part));
            }
            index += 1;
        }
    }

    fn clause(&mut self, clause: &Clause) {
        self.action = match self.terms.parts(clause.head) {
            Some((Symbol::POSS, &[action, _])) => Some(action),
            _ => step_of(clause, self.successor, self.terms).map(|[action, _]| action),
        };
        self.atom(clause.head);
        for goal in clause.conjuncts() {
            goal.each_atom(&mut |atom, _| self.atom(atom));
        }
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
        parts.iter().for_each(|&part| deeper(|| self.value(part)));
    }
}

impl<'a> Prover<'a> {
    pub(super) fn objects(&mut self) -> Rc<Objects> {
        let successor = self.work.successor;
        self.work
            .objects
            .get_or_insert_with(|| Rc::new(Objects::of(self.rules, self.terms, successor)))
            .clone()
    }

    /// Proves `next` with each object for the unbound variable in this slot.
    pub(super) fn each_object(&mut self, slot: u32, next: Next<'_, 'a>) -> Proof {
        let objects = self.objects();
        let variable = self.variable_in(slot);
        self.each_value(&[variable], &objects.in_order, next)
    }

    /// Proves `next` once for each way of making objects of those of the terms that are not ground.
    pub(super) fn each_instance(&mut self, terms: &[Bound], next: Next<'_, 'a>) -> Proof {
        let mut open = Vec::new();
        for &term in terms {
            if !self.work.bindings.is_ground(self.terms, term)? {
                open.push(term);
            }
        }
        let objects = self.objects();
        require_at_most(MOST_ATOMS, objects.in_order.len(), open.len())?;
        self.each_value(&open, &objects.in_order, next)
    }

    pub(super) fn variable_in(&mut self, slot: u32) -> Bound {
        Bound { term: self.terms.variable(0), frame: slot }
    }

    /// Proves `next` once for each way of unifying every one of the terms with one of the values.
    pub(super) fn each_value(&mut self, terms: &[Bound], values: &[Term], next: Next<'_, 'a>) -> Proof {
        require_at_most(MOST_INSTANCES, values.len(), terms.len())?;
        let Some((&term, rest)) = terms.split_first() else { return next(self) };
        self.try_each(values, |prover, &value| {
            prover.check_limits()?;
            prover.unify(term, Bound::ground(value), &mut |prover| {
                deeper(|| prover.each_value(rest, values, next))
            })
        })
    }
}

fn require_at_most(most: usize, values: usize, variables: usize) -> Result<(), Stop> {
    match values.checked_pow(variables as u32) {
        Some(instances) if instances <= most => Ok(()),
        _ => {
            Err(Stop::too_costly("nothing binds the variables here, and they have too many instances to try"))
        }
    }
}

//! The clauses of a document in logic, made safe for any Prolog.
//!
//! sitcalc lets a variable that nothing binds range over the objects. Prolog negates it unbound, and so needs a guard.

use crate::diagnostic::Span;
use crate::logic::{Clause, Formula, Symbol, Term, Terms, Variables, with_stack};
use crate::theory::{ActionTheory, Axiom, Objects, Theory};

const GUARD: &str = "bound_or_object";

/// Writes clauses with their guards.
pub struct GuardWriter<'t> {
    theory: &'t ActionTheory<'t>,
    terms: Terms,
    is_guard_used: bool,
}

impl<'t> GuardWriter<'t> {
    pub fn new(theory: &'t ActionTheory<'t>) -> Self {
        Self { theory, terms: theory.terms.clone(), is_guard_used: false }
    }

    pub fn write(&mut self, clause: &Clause) -> String {
        let axiom = self.theory.axiom(clause);
        let open = self.open_variables(&axiom);
        let body = match &clause.body {
            Some(body) => self.guarded(body, &open),
            // A fact about every object, which Prolog would answer with a variable.
            None if self.theory.is_about_the_start(clause) => Formula::all(self.guards(&open)),
            None => return clause.to_prolog(&self.terms),
        };
        match body.conjuncts() {
            [] => clause.to_prolog(&self.terms),
            _ => clause.rewritten(clause.head, body, &self.terms).to_prolog(&self.terms),
        }
    }

    /// The guard's own clauses, if it is used.
    pub fn definition(&self) -> String {
        if !self.is_guard_used {
            return String::new();
        }
        let Theory { rules, terms, .. } = self.theory.program;
        let objects = Objects::of(rules, terms, self.theory.successor).in_order;
        let objects: Vec<String> = objects.into_iter().map(|object| terms.show(object)).collect();
        format!("{GUARD}(X) :- nonvar(X).\n{GUARD}(X) :- var(X), member(X, [{}]).\n", objects.join(", "))
    }

    /// The variables of the head that a caller may leave unbound.
    fn open_variables(&self, axiom: &Axiom) -> Variables {
        let is_situated = !self.theory.is_static(axiom.functor);
        let arguments = self.terms.arguments(axiom.clause.head);
        let objects = &arguments[..arguments.len().saturating_sub(usize::from(is_situated))];
        objects.iter().flat_map(|&object| self.terms.variables(object)).collect()
    }

    fn guarded(&mut self, goal: &Formula, open: &Variables) -> Formula {
        let mut open = open.clone();
        let mut conjuncts = Vec::new();
        for part in goal.conjuncts() {
            match part {
                Formula::Not(inner, _) => {
                    let tested = &part.mentioned(&self.terms) & &open;
                    conjuncts.extend(self.guards(&tested));
                    open = &open - &tested;
                    conjuncts.push(with_stack(|| self.guarded(inner, &Variables::new())).negated());
                }
                Formula::Or(branches) => {
                    conjuncts.push(Formula::any(
                        branches.iter().map(|it| with_stack(|| self.guarded(it, &open))).collect(),
                    ));
                }
                Formula::Atom(atom, _) if is_trivial_equation(*atom, &self.terms) => {
                    conjuncts.extend(self.guards(&self.terms.variables(*atom)))
                }
                _ => conjuncts.push(part.clone()),
            }
            open = &open - &part.passed_in_every_branch(&self.terms);
        }
        Formula::all(conjuncts)
    }

    fn guards(&mut self, variables: &Variables) -> Vec<Formula> {
        self.is_guard_used |= !variables.is_empty();
        let guard = |&number: &u32| {
            let variable = self.terms.variable(number as usize);
            Formula::Atom(self.terms.named(GUARD, &[variable]), Span::LIBRARY)
        };
        variables.iter().map(guard).collect()
    }
}

/// Whether it is the `X = X` that makes a quantified variable range over the objects.
fn is_trivial_equation(goal: Term, terms: &Terms) -> bool {
    matches!(terms.parts(goal), Some((Symbol::EQUALS, [left, right])) if left == right)
}

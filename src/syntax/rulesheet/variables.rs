//! The variables of a clause that is being put together.

use crate::diagnostic::Span;
use crate::logic::{Clause, Formula, Functor, Term, Terms};

/// The names of the variables of a clause that is being put together.
#[derive(Default)]
pub struct VariableNames(Vec<Box<str>>);

impl VariableNames {
    pub fn of(clause: &Clause) -> Self {
        Self(clause.variables.to_vec())
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// A new one, with a number after its name if that is taken.
    pub fn fresh(&mut self, name: &str, terms: &mut Terms) -> Term {
        let is_free = |name: &String| name == "_" || self.0.iter().all(|taken| **taken != **name);
        // Past a few, the count of variables is a quicker way to a free number.
        let numbered = (1..4).chain(self.0.len()..).map(|number| format!("{name}{number}"));
        self.0.push([name.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default().into());
        terms.variable(self.0.len() - 1)
    }

    /// With a new one for each argument.
    pub fn any_atom(&mut self, Functor(name, arity): Functor, terms: &mut Terms) -> Term {
        let arguments: Vec<Term> = (1..=arity).map(|place| self.fresh(&format!("X{place}"), terms)).collect();
        terms.compound(name, &arguments)
    }

    pub fn clause(self, head: Term, conjuncts: Vec<Formula>, span: Option<Span>, terms: &Terms) -> Clause {
        match conjuncts.len() {
            0 => Clause { span, variables: self.0.into(), ..Clause::fact(head) },
            _ => Clause { span, ..Clause::rule(head, Formula::all(conjuncts), self.0.into(), terms) },
        }
    }
}

//! A formula taken out of its clause, with the values that its variables had.

use std::sync::Arc;

use crate::diagnostic::Span;
use crate::kb::prover::{Prover, Scope};
use crate::logic::{Formula, Node, Term, Variables, with_stack};
use crate::stop::Stop;

/// A formula with the values that its variables had at some point in a proof.
#[derive(Clone)]
pub struct GoalInstance {
    pub formula: Formula,
    /// The names of the variables that are still unbound, by number.
    pub variables: Arc<[Box<str>]>,
    /// Its clause runs strictly from left to right.
    pub ordered: bool,
}

/// The body of a clause or one branch of it, for one call.
#[derive(Clone)]
pub struct Alternative {
    pub body: GoalInstance,
    pub span: Option<Span>,
}

impl GoalInstance {
    /// `formula` under the prover's present bindings.
    pub fn capture(
        prover: &mut Prover,
        scope: Scope,
        formula: &Formula,
        names: &[Box<str>],
        ordered: bool,
    ) -> Result<Self, Stop> {
        let mut resolver = Resolver { prover, scope, unbound: Vec::new() };
        let mut formula = formula.clone();
        resolver.formula(&mut formula)?;
        let mut variables = vec![Box::<str>::from("_"); resolver.unbound.len()];
        for (number, name) in names.iter().enumerate().rev() {
            let variable = resolver.prover.terms.variable(number);
            let value = resolver.term(variable)?;
            if let Node::Variable(number) = *resolver.prover.terms.node(value)
                && let Some(slot) = variables.get_mut(number as usize)
            {
                slot.clone_from(name);
            }
        }
        Ok(Self { formula, variables: variables.into(), ordered })
    }

    /// Another formula over the same variables.
    pub fn with(&self, formula: Formula) -> Self {
        Self { formula, variables: self.variables.clone(), ordered: self.ordered }
    }

    pub fn conjuncts(&self) -> impl Iterator<Item = Self> {
        self.formula.conjuncts().iter().map(|conjunct| self.with(conjunct.clone()))
    }

    pub fn atom(&self) -> Option<Term> {
        if let Formula::Atom(term, _) = self.formula { Some(term) } else { None }
    }
}

/// One flat conjunction of them all.
pub fn all_of<'a>(parts: impl IntoIterator<Item = &'a Formula>) -> Formula {
    Formula::And(parts.into_iter().flat_map(Formula::conjuncts).cloned().collect())
}

/// Fills in the prover's bindings, and numbers the variables that are left.
struct Resolver<'p, 'a> {
    prover: &'p mut Prover<'a>,
    scope: Scope,
    unbound: Vec<u32>,
}

impl Resolver<'_, '_> {
    /// Replaces the terms and the shared variables of a formula by their values.
    fn formula(&mut self, formula: &mut Formula) -> Result<(), Stop> {
        if let Formula::Atom(term, _) | Formula::FindAll(term, ..) = formula {
            *term = self.term(*term)?;
        }
        for part in formula.parts_mut() {
            with_stack(|| self.formula(part))?;
        }
        if let Formula::Not(_, shared) | Formula::If(_, shared) | Formula::FindAll(.., shared) = formula {
            *shared = self.shared(shared)?;
        }
        Ok(())
    }

    fn shared(&mut self, numbers: &[u32]) -> Result<Vec<u32>, Stop> {
        let mut left = Variables::new();
        for &number in numbers {
            let variable = self.prover.terms.variable(number as usize);
            let value = self.term(variable)?;
            left.extend(self.prover.terms.variables(value));
        }
        Ok(left.into_iter().collect())
    }

    fn term(&mut self, term: Term) -> Result<Term, Stop> {
        Ok(self.prover.work.bindings.resolve(self.prover.terms, self.scope.of(term), &mut self.unbound)?)
    }
}

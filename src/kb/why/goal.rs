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
        let mut copier = Copier { prover, scope, unbound: Vec::new() };
        let formula = copier.formula(formula)?;
        let mut variables = vec![Box::<str>::from("_"); copier.unbound.len()];
        for (number, name) in names.iter().enumerate().rev() {
            let variable = copier.prover.terms.variable(number);
            let value = copier.term(variable)?;
            if let Node::Variable(number) = *copier.prover.terms.node(value)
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

struct Copier<'p, 'a> {
    prover: &'p mut Prover<'a>,
    scope: Scope,
    unbound: Vec<u32>,
}

impl Copier<'_, '_> {
    fn formula(&mut self, formula: &Formula) -> Result<Formula, Stop> {
        with_stack(|| {
            Ok(match formula {
                Formula::Atom(term, span) => Formula::Atom(self.term(*term)?, *span),
                Formula::And(parts) => Formula::And(self.each(parts)?),
                Formula::Or(parts) => Formula::Or(self.each(parts)?),
                Formula::Not(inner, shared) => {
                    Formula::Not(self.formula(inner)?.into(), self.shared(shared)?)
                }
                Formula::If(parts, shared) => {
                    let parts =
                        [self.formula(&parts[0])?, self.formula(&parts[1])?, self.formula(&parts[2])?];
                    Formula::If(parts.into(), self.shared(shared)?)
                }
                Formula::FindAll(term, inner, shared) => {
                    Formula::FindAll(self.term(*term)?, self.formula(inner)?.into(), self.shared(shared)?)
                }
                Formula::Cut => Formula::Cut,
            })
        })
    }

    fn each(&mut self, parts: &[Formula]) -> Result<Vec<Formula>, Stop> {
        parts.iter().map(|part| self.formula(part)).collect()
    }

    fn shared(&mut self, numbers: &[u32]) -> Result<Vec<u32>, Stop> {
        let mut left = Variables::new();
        for &number in numbers {
            let variable = self.prover.terms.variable(number as usize);
            let value = self.term(variable)?;
            self.prover.terms.each_variable(value, &mut |number| _ = left.insert(number));
        }
        Ok(left.into_iter().collect())
    }

    fn term(&mut self, term: Term) -> Result<Term, Stop> {
        Ok(self.prover.work.bindings.resolve(self.prover.terms, self.scope.of(term), &mut self.unbound)?)
    }
}

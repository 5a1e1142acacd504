//! Tries the theory's objects for a variable that nothing binds.

use std::rc::Rc;

use super::{Next, Proof, Prover};
use crate::logic::{FramedTerm, Term, with_stack};
use crate::stop::Stop;
use crate::theory::Objects;

const MOST_INSTANCES: usize = 1_000_000;
/// The most instances of one atom. A fluent with more is better left unlisted.
const MOST_ATOMS: usize = 10_000;

impl<'a> Prover<'a> {
    pub fn objects(&mut self) -> Rc<Objects> {
        let find = || Rc::new(Objects::of(self.rules, self.terms, self.work.successor));
        self.work.objects.get_or_insert_with(find).clone()
    }

    /// Proves `next` with each object for the unbound variable in this slot.
    pub fn each_object(&mut self, slot: u32, next: Next<'_, 'a>) -> Proof {
        let objects = self.objects();
        let variable = self.variable_in(slot);
        self.each_value(&[variable], &objects.in_order, next)
    }

    /// Proves `next` once for each way of making objects of those of the terms that are not ground.
    pub fn each_instance(&mut self, terms: &[FramedTerm], next: Next<'_, 'a>) -> Proof {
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

    pub fn variable_in(&mut self, slot: u32) -> FramedTerm {
        FramedTerm { term: self.terms.variable(0), frame: slot }
    }

    /// Proves `next` once for each way of unifying every one of the terms with one of the values.
    pub fn each_value(&mut self, terms: &[FramedTerm], values: &[Term], next: Next<'_, 'a>) -> Proof {
        require_at_most(MOST_INSTANCES, values.len(), terms.len())?;
        let Some((&term, rest)) = terms.split_first() else { return next(self) };
        self.try_each(values, |prover, &value| {
            prover.check_limits()?;
            prover.unify(term, FramedTerm::ground(value), &mut |prover| {
                with_stack(|| prover.each_value(rest, values, next))
            })
        })
    }
}

fn require_at_most(most: usize, values: usize, variables: usize) -> Result<(), Stop> {
    if values.checked_pow(variables as u32).is_some_and(|instances| instances <= most) {
        return Ok(());
    }
    Err(Stop::too_costly("nothing binds the variables here, and they have too many instances to try"))
}

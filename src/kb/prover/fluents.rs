//! Lists what the axioms of a fluent say of one situation.

use super::opaque::require_no_situation;
use super::{Flow, Next, Proof, Prover, Scope};
use crate::hash::Set;
use crate::kb::storage::{Coverage, Detail, Fluent, View};
use crate::logic::{Arguments, Clause, FramedTerm, Term};
use crate::stop::Stop;
use crate::theory::Candidates;

/// Past this, a fluent whose listing is in doubt is left unlisted.
const MOST_EFFORT_IN_DOUBT: u64 = 1_000_000;

impl<'a> Prover<'a> {
    pub fn atoms_of(
        &mut self,
        fluent: &Fluent,
        clauses: &'a [Clause],
        situation: Term,
    ) -> Result<Arguments, Stop> {
        let mut atoms = Arguments::new();
        self.most_effort_in_doubt = MOST_EFFORT_IN_DOUBT;
        self.each_atom_of(fluent, clauses, situation, &mut |_, atom| atoms.push(atom))?;
        Ok(atoms)
    }

    /// Calls `each` for every proof, from these clauses, that an atom of the fluent holds in the situation.
    pub fn each_atom_of(
        &mut self,
        fluent: &Fluent,
        clauses: &'a [Clause],
        situation: Term,
        each: &mut dyn FnMut(&mut Self, Term),
    ) -> Proof {
        let arity = fluent.functor.1;
        self.is_in_doubt = false;
        let flow = self.with_variables(arity, &[(arity - 1, situation)], |prover, scope| {
            let goal = scope.of(fluent.pattern);
            prover.list(
                scope.of(fluent.atom),
                &|prover, next| prover.resolve_whole(goal, Candidates::all(clauses), Detail::Set, next),
                &mut |prover, next| {
                    let arguments = Arguments::from_slice(prover.terms.arguments(fluent.atom));
                    prover.each_instance_on_objects(fluent, &arguments, scope, next)
                },
                &mut |prover, atom| {
                    require_no_situation(atom, prover.terms)?;
                    each(prover, atom);
                    Ok(Flow::More)
                },
            )
        })?;
        if self.is_in_doubt {
            self.work.narrow(fluent.number, Coverage::GroundCalls);
        }
        Ok(flow)
    }

    fn each_instance_on_objects(
        &mut self,
        fluent: &Fluent,
        terms: &[Term],
        scope: Scope,
        next: Next<'_, 'a>,
    ) -> Proof {
        if self.rules.is_datalog() {
            let atom = self.value(scope.of(fluent.atom))?;
            return Err(Stop::input(format!("nothing binds the variable in {}", self.terms.show(atom))));
        }
        self.work.narrow(fluent.number, Coverage::GroundCallsOnObjects);
        self.each_instance(&terms.iter().map(|&term| scope.of(term)).collect::<Vec<FramedTerm>>(), next)
    }

    /// Prolog's answers to every call of a view's kind, one call after another.
    pub fn answers_to(&mut self, fluent: &Fluent, view: View, situation: Term) -> Result<Vec<Term>, Stop> {
        let arguments = [self.terms.arguments(view.atom), &[situation]].concat();
        let goal = self.terms.compound(fluent.functor.0, &arguments);
        let variables = self.terms.items(view.inputs).unwrap_or_default();
        let mut all = Vec::new();
        self.most_effort_in_doubt = MOST_EFFORT_IN_DOUBT;
        self.with_variables(self.terms.variable_count(view.atom), &[], |prover, scope| {
            let mut inputs = Vec::new();
            prover.list(
                scope.of(view.inputs),
                &|prover, next| prover.call_whole(scope.of(goal), next),
                &mut |prover, next| prover.each_instance_on_objects(fluent, &variables, scope, next),
                &mut |_, values| {
                    inputs.push(values);
                    Ok(Flow::More)
                },
            )?;
            inputs.sort_unstable();
            inputs.dedup();
            prover.try_each(inputs, |prover, values| {
                prover.unify(scope.of(view.inputs), FramedTerm::ground(values), &mut |prover| {
                    all.extend(prover.answers_to_call(goal, view.atom, scope.observing(view.detail))?);
                    Ok(Flow::More)
                })
            })
        })?;
        Ok(all)
    }

    /// The instances of `atom` for the proofs of `goal`. Lists that the scope's detail cannot tell apart come out equal.
    pub fn answers_to_call(&mut self, goal: Term, atom: Term, scope: Scope) -> Result<Vec<Term>, Stop> {
        let mut answers = Vec::new();
        let mut seen = Set::default();
        self.call(scope.of(goal), scope, &mut |prover| {
            let answer = prover.value(scope.of(atom))?;
            prover.require_unconstrained(answer)?;
            require_no_situation(answer, prover.terms)?;
            if scope.detail == Detail::Repeats || seen.insert(answer) {
                answers.push(answer);
            }
            Ok(Flow::More)
        })?;
        if scope.detail == Detail::Set {
            answers.sort_unstable();
        }
        Ok(answers)
    }
}

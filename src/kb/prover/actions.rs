//! Lists the actions that are possible in a situation.

use super::opaque::require_no_situation;
use super::{Next, Proof, Prover, Scope};
use crate::logic::{Functor, Term};

impl<'a> Prover<'a> {
    /// Calls `each` for every proof that a ground action is possible.
    pub fn each_possible(
        &mut self,
        situation: Term,
        each: &mut dyn FnMut(&mut Self, Term) -> Proof,
    ) -> Proof {
        let span = self.rules.clauses(Functor::POSS).first().and_then(|first| first.span);
        self.with_variables(2, &[(1, situation)], |prover, scope| {
            let action = scope.of(prover.terms.variable(0));
            prover.list(
                action,
                &|prover, next| prover.prove_possible(scope, next),
                &mut |prover, next| prover.each_instance_of_action(scope, next),
                &mut |prover, action| {
                    require_no_situation(action, prover.terms)?;
                    prover.work.bindings.effort += 16;
                    each(prover, action)
                },
            )
        })
        .map_err(|stop| stop.at(span))
    }

    /// The scope has two variables: the action and the situation.
    pub fn prove_possible(&mut self, scope: Scope, next: Next<'_, 'a>) -> Proof {
        let poss = scope.of(self.terms.most_general(Functor::POSS));
        if self.rules.clauses(Functor::DECLARATION).is_empty() {
            return self.call_whole(poss, next);
        }
        let declared = scope.of(self.terms.most_general(Functor::DECLARATION));
        self.call_whole(declared, &mut |prover| {
            // A test in Poss waits for the arguments that the declaration leaves open.
            let outside = std::mem::replace(&mut prover.open_outside, prover.left_open.len());
            let flow = prover.call_whole(poss, next);
            prover.open_outside = outside;
            flow
        })
    }
}

//! The actions that are possible in a situation.

use super::fault::Fault;
use super::prover::{Flow, Proof, Prover};
use super::reasoner::Reasoner;
use super::state::State;
use super::theory::Theory;
use crate::hash::Set;
use crate::logic::{Functor, Symbol, Term};

impl Reasoner {
    /// Each once, in the order of `primitive_action` where the theory has that, and else of `poss`.
    pub fn possible_actions(&mut self, state: &State) -> Result<Vec<Term>, Fault> {
        let (Theory { terms, rules, .. }, known) = (&mut self.theory, [state]);
        let (mut actions, mut seen) = (Vec::new(), Set::default());
        let proof = Prover::new(rules, terms, &mut self.work, &known).each_possible(
            state.situation,
            &mut |_, action| {
                actions.extend(seen.insert(action).then_some(action));
            },
        );
        proof.map(|_| actions).map_err(|trouble| self.fault(trouble))
    }
}

impl Prover<'_> {
    /// Calls `each` for every proof that an action is possible.
    pub(super) fn each_possible(&mut self, situation: Term, each: &mut dyn FnMut(&mut Self, Term)) -> Proof {
        let [declared, poss] = [Functor(Symbol::PRIMITIVE_ACTION, 1), Functor::POSS];
        let is_declared = !self.rules.clauses(declared).is_empty();
        let span = self.rules.clauses(poss).first().and_then(|first| first.span);
        let ([declared, poss], action) =
            ([declared, poss].map(|functor| self.terms.most_general(functor)), self.terms.variable(0));
        self.with_variables(2, &[(1, situation)], |prover, scope| {
            let mut try_poss = |prover: &mut Self| {
                prover.call_whole(scope.of(poss), &mut |prover| {
                    prover.each_instance(scope.of(action), &mut |prover| {
                        let action = prover.value(scope.of(action))?;
                        each(prover, action);
                        prover.work.bindings.effort += 16;
                        Ok(Flow::More)
                    })
                })
            };
            if is_declared { prover.call_whole(scope.of(declared), &mut try_poss) } else { try_poss(prover) }
        })
        .map_err(|trouble| trouble.at(span))
    }
}

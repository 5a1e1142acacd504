//! The first answers to a question, as Prolog gives them one by one.

use super::Reasoner;
use crate::hash::Set;
use crate::kb::prover::Flow;
use crate::kb::state::State;
use crate::kb::storage::Detail;
use crate::logic::{Clause, Term};
use crate::stop::Stop;

/// Some distinct instances of a question's head.
pub struct OrderedAnswers {
    pub answers: Vec<Term>,
    /// The error in a rule that came after them. Prolog meets it only if it is asked for another answer.
    pub stop: Option<Stop>,
}

impl Reasoner {
    /// At most so many answers. Without `keeps_order` they come in any order, for which a state need store less.
    pub fn first_answers(
        &mut self,
        question: &Clause,
        state: &State,
        most: usize,
        keeps_order: bool,
    ) -> Result<OrderedAnswers, Stop> {
        let mut answers = Vec::new();
        let mut seen = Set::default();
        let known = [state];
        let proof = self.prover(&known).with_clause(question, &[], |prover, scope| {
            let is_yes_or_no = prover.terms.is_ground(question.head);
            let detail = if keeps_order && !is_yes_or_no { Detail::Order } else { Detail::Set };
            prover.prove_whole(
                question.conjuncts(),
                scope.observing(detail),
                question.ordered,
                &mut |prover| {
                    let answer = prover.value(scope.of(question.head))?;
                    prover.require_unconstrained(answer)?;
                    if seen.insert(answer) {
                        answers.push(answer);
                    }
                    Ok(if is_yes_or_no || answers.len() == most { Flow::Stop } else { Flow::More })
                },
            )
        });
        match proof.map_err(|stop| self.complete(stop)) {
            Err(stop) if !stop.is_rule_error() || answers.is_empty() => Err(stop),
            proof => Ok(OrderedAnswers { answers, stop: proof.err() }),
        }
    }
}

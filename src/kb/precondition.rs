//! The Poss axiom that decides an action, condition by condition.

use super::explain::{show, values};
use super::prover::{Flow, Prover};
use super::reasoner::Reasoner;
use super::state::State;
use super::theory::Theory;
use crate::diagnostic::Span;
use crate::logic::{Bound, Clause, Formula, Functor, Node, Symbol, Term, Writer};
use crate::stop::Stop;

pub struct Precondition {
    pub span: Option<Span>,
    pub head: String,
    /// Each as it is written, and with the values of its variables.
    pub conditions: Vec<(String, String)>,
    /// How many of them hold. The next, if there is one, is false.
    pub true_conditions: usize,
    /// Each named variable that has a value, but for the situation.
    pub bindings: Vec<(String, String)>,
}

impl Reasoner {
    /// The first clause that proves the action possible, or else the one that gets furthest. None if none is about it.
    pub fn precondition(&mut self, state: &State, action: Term) -> Result<Option<Precondition>, Stop> {
        let (Theory { terms, rules, .. }, known) = (&mut self.theory, [state]);
        let goal = terms.compound(Symbol::POSS, &[action, state.situation]);
        let (mut prover, mut best) =
            (Prover::new(rules, terms, &mut self.work, &known), None::<Precondition>);
        for clause in rules.clauses(Functor::POSS) {
            match trial(&mut prover, clause, goal, state.situation) {
                Ok(Some(it)) if it.true_conditions == it.conditions.len() => return Ok(Some(it)),
                Ok(Some(it))
                    if best.as_ref().is_none_or(|best| it.true_conditions > best.true_conditions) =>
                {
                    best = Some(it);
                }
                Ok(_) => {}
                Err(stop) => return Err(self.fault(stop)),
            }
        }
        Ok(best)
    }
}

/// Proves the longest run of leading conjuncts that has a proof.
fn trial<'a>(
    prover: &mut Prover<'a>,
    clause: &'a Clause,
    goal: Term,
    situation: Term,
) -> Result<Option<Precondition>, Stop> {
    let (conjuncts, mut found) = (clause.conjuncts(), None);
    prover.with_clause(clause, &[], |prover, scope| {
        prover.unify(Bound::ground(goal), scope.of(clause.head), &mut |prover| {
            prover.try_each((0..=conjuncts.len()).rev(), |prover, true_conditions| {
                prover.prove_whole(&conjuncts[..true_conditions], scope, clause.ordered, &mut |prover| {
                    let filled = conjuncts.iter().map(|it| show(prover, it, clause, scope, situation));
                    let filled: Vec<String> = filled.collect::<Result<_, _>>()?;
                    let (values, terms) = (values(prover, clause, scope)?, &*prover.terms);
                    let name = |term: Term| match *terms.node(term) {
                        Node::Variable(number) => Some(clause.variables[number as usize].to_string()),
                        _ => None,
                    };
                    let written =
                        conjuncts.iter().map(|it: &Formula| Writer::spaced(terms, &name).formula(it));
                    let bindings = (clause.variables.iter().zip(values))
                        .filter(|&(name, it)| {
                            !name.starts_with('_') && terms.is_ground(it) && it != situation
                        })
                        .map(|(name, value)| (name.to_string(), terms.show(value)));
                    found = Some(Precondition {
                        span: clause.span,
                        head: Writer::spaced(terms, &name).term(clause.head),
                        conditions: written.zip(filled).collect(),
                        true_conditions,
                        bindings: bindings.collect(),
                    });
                    Ok(Flow::Stop)
                })
            })
        })
    })?;
    Ok(found)
}

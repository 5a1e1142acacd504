//! Names the conjunct that makes Poss or the goal false.

use std::fmt;

use super::fault::{Fault, Trouble};
use super::prover::{Flow, Prover, Scope};
use super::reasoner::Reasoner;
use super::state::State;
use super::theory::Theory;
use crate::error::Error;
use crate::logic::{Bound, Clause, Formula, Functor, Node, Span, Symbol, Term, Terms, Writer};

/// A false condition, with the values that its variables had and `S` for the situation.
#[derive(Debug)]
pub struct Failure {
    /// How many conjuncts before it hold.
    pub true_conjuncts: usize,
    pub condition: String,
    /// For a negation, the instance that is true.
    witness: Option<String>,
    pub span: Option<Span>,
    place: Error,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.unplaced())?;
        self.place.line().map_or(Ok(()), |line| write!(f, " ({}:{line})", self.place.file()))
    }
}

impl Failure {
    /// The sentence without its file and line.
    pub fn unplaced(&self) -> String {
        let because = self.witness.as_ref().map(|witness| format!(", because {witness} holds"));
        format!("{} is false{}", self.condition, because.unwrap_or_default())
    }

    /// The condition alone, with its place.
    pub fn placed_condition(&self) -> String {
        self.place.line().map_or(self.condition.clone(), |line| {
            format!("{} ({}:{line})", self.condition, self.place.file())
        })
    }
}

/// How far a clause got.
struct Attempt<'a> {
    true_conjuncts: usize,
    culprit: &'a Formula,
    condition: String,
    witness: Option<String>,
}

impl Reasoner {
    /// None if no Poss axiom is about this action.
    pub fn why_impossible(&mut self, state: &State, action: Term) -> Result<Option<Failure>, Fault> {
        self.why_false(Symbol::POSS, &[action, state.situation], state)
    }

    pub fn why_not_goal(&mut self, state: &State) -> Result<Option<Failure>, Fault> {
        self.why_false(Symbol::GOAL, &[state.situation], state)
    }

    fn why_false(
        &mut self,
        name: Symbol,
        arguments: &[Term],
        state: &State,
    ) -> Result<Option<Failure>, Fault> {
        let clauses = self.theory.rules.clauses(Functor(name, arguments.len())).to_vec();
        let goal = self.theory.terms.compound(name, arguments);
        self.furthest_failure(goal, &clauses, state)
    }

    /// Blames the clause that gets furthest with a ground goal that none of them proves.
    pub fn furthest_failure(
        &mut self,
        goal: Term,
        clauses: &[Clause],
        state: &State,
    ) -> Result<Option<Failure>, Fault> {
        let (Theory { terms, rules, .. }, known) = (&mut self.theory, [state]);
        let mut prover = Prover::new(rules, terms, &mut self.work, &known);
        let attempts: Result<Vec<Option<Attempt>>, Trouble> =
            clauses.iter().rev().map(|clause| attempt(&mut prover, clause, goal, state.situation)).collect();
        let best = attempts.map(|all| {
            let best = all.into_iter().flatten().max_by_key(|attempt| attempt.true_conjuncts)?;
            Some((best.true_conjuncts, best.condition, best.witness, best.culprit.span()))
        });
        let best = best.map_err(|trouble| self.fault(trouble))?;
        Ok(best.map(|(true_conjuncts, condition, witness, span)| Failure {
            true_conjuncts,
            condition,
            witness,
            span,
            place: self.theory.error(span, ""),
        }))
    }
}

/// Finds the longest run of leading conjuncts that has a proof. The next one is to blame.
fn attempt<'a>(
    prover: &mut Prover<'a>,
    clause: &'a Clause,
    goal: Term,
    situation: Term,
) -> Result<Option<Attempt<'a>>, Trouble> {
    let (conjuncts, mut found) = (clause.conjuncts(), None);
    prover.with_variables(clause.variables.len(), &[], |prover, scope| {
        prover.unify(Bound::ground(goal), scope.of(clause.head), &mut |prover| {
            prover.try_each(conjuncts.iter().enumerate().rev(), |prover, (true_conjuncts, culprit)| {
                prover.prove_whole(&conjuncts[..true_conjuncts], scope, clause.ordered, &mut |prover| {
                    let condition = show(prover, culprit, clause, scope, situation)?;
                    let mut witness = None;
                    if let Formula::Not(inner, _) = culprit {
                        prover.exhaust(inner, scope, &mut |prover| {
                            witness = Some(show(prover, inner, clause, scope, situation)?);
                            Ok(Flow::Stop)
                        })?;
                    }
                    found = Some(Attempt { true_conjuncts, culprit, condition, witness });
                    Ok(Flow::Stop)
                })
            })
        })
    })?;
    Ok(found)
}

fn show(
    prover: &mut Prover,
    formula: &Formula,
    clause: &Clause,
    scope: Scope,
    situation: Term,
) -> Result<String, Trouble> {
    let mut values = Vec::new();
    for number in 0..clause.variables.len() {
        let variable = prover.terms.variable(number);
        values.push(prover.value(scope.of(variable))?);
    }
    let terms: &Terms = prover.terms;
    let shorten = |term: Term| (term == situation).then(|| "S".to_owned());
    let stand_in = |term: Term| match *terms.node(term) {
        Node::Variable(number) => Some(match values[number as usize] {
            value if terms.is_ground(value) => Writer::spaced(terms, &shorten).term(value),
            _ => clause.variables[number as usize].to_string(),
        }),
        _ => None,
    };
    Ok(Writer::spaced(terms, &stand_in).formula(formula))
}

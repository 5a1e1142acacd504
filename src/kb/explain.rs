//! Names the conjunct that makes Poss or the goal false.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fmt;

use super::prover::{Flow, Prover, Scope};
use super::reasoner::Reasoner;
use super::state::State;
use super::theory::Theory;
use crate::diagnostic::{Error, Span};
use crate::logic::{Bound, Clause, Formula, Functor, Node, Symbol, Term, Terms, Writer};
use crate::stop::Stop;
use crate::text::listed;

const MOST_OFFENDERS: usize = 100;

/// A false condition, with the values that its variables had and `S` for the situation.
#[derive(Debug)]
pub struct Failure {
    /// How many conjuncts before it hold.
    pub true_conjuncts: usize,
    condition: String,
    /// For a negation, the instance that is true.
    witness: Option<String>,
    /// For a negation, each value of its first own variable that makes it false, as `Crate = a`.
    offenders: BTreeSet<String>,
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

    /// Of the failures in two states, the one that gets further; with only the offenders that both have.
    pub fn furthest(self, other: Self) -> Self {
        match other.true_conjuncts.cmp(&self.true_conjuncts) {
            Ordering::Greater => other,
            Ordering::Equal => Self { offenders: &self.offenders & &other.offenders, ..self },
            Ordering::Less => self,
        }
    }

    /// The sentence for the furthest failure of all reachable states.
    pub fn for_ever(&self, is_placed: bool) -> String {
        let place =
            self.place.line().filter(|_| is_placed).map(|line| format!(" ({}:{line})", self.place.file()));
        let together = if self.true_conjuncts > 0 { " together with the conditions before it" } else { "" };
        let offenders = Some(Vec::from_iter(&self.offenders)).filter(|offenders| !offenders.is_empty());
        let always = offenders.map(|offenders| format!("; it always fails for {}", listed(&offenders)));
        format!(
            "{}{} never holds{together}{}",
            self.condition,
            place.unwrap_or_default(),
            always.unwrap_or_default()
        )
    }
}

/// How far a clause got.
struct Attempt {
    true_conjuncts: usize,
    span: Option<Span>,
    condition: String,
    witness: Option<String>,
    offenders: BTreeSet<String>,
}

impl Reasoner {
    /// None if no Poss axiom is about this action.
    pub fn why_impossible(&mut self, state: &State, action: Term) -> Result<Option<Failure>, Stop> {
        self.why_false(Symbol::POSS, &[action, state.situation], state)
    }

    pub fn why_not_goal(&mut self, state: &State) -> Result<Option<Failure>, Stop> {
        self.why_false(Symbol::GOAL, &[state.situation], state)
    }

    fn why_false(
        &mut self,
        name: Symbol,
        arguments: &[Term],
        state: &State,
    ) -> Result<Option<Failure>, Stop> {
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
    ) -> Result<Option<Failure>, Stop> {
        let (Theory { terms, rules, .. }, known) = (&mut self.theory, [state]);
        let mut prover = Prover::new(rules, terms, &mut self.work, &known);
        let attempts: Result<Vec<Option<Attempt>>, Stop> =
            clauses.iter().rev().map(|clause| attempt(&mut prover, clause, goal, state.situation)).collect();
        let attempts = attempts.map_err(|stop| self.fault(stop))?;
        let best = attempts.into_iter().flatten().max_by_key(|attempt| attempt.true_conjuncts);
        Ok(best.map(|Attempt { true_conjuncts, span, condition, witness, offenders }| Failure {
            true_conjuncts,
            condition,
            witness,
            offenders,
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
) -> Result<Option<Attempt>, Stop> {
    let (conjuncts, mut found) = (clause.conjuncts(), None);
    prover.with_clause(clause, &[], |prover, scope| {
        prover.unify(Bound::ground(goal), scope.of(clause.head), &mut |prover| {
            prover.try_each(conjuncts.iter().enumerate().rev(), |prover, (true_conjuncts, culprit)| {
                prover.prove_whole(&conjuncts[..true_conjuncts], scope, clause.ordered, &mut |prover| {
                    let condition = show(prover, culprit, clause, scope, situation)?;
                    let (mut witness, mut offenders) = (None, BTreeSet::new());
                    if let Formula::Not(inner, shared) = culprit {
                        let is_own = |number: &u32| {
                            !shared.contains(number) && !clause.variables[*number as usize].starts_with('_')
                        };
                        let own = inner
                            .bindable(prover.terms)
                            .into_iter()
                            .find(is_own)
                            .map(|number| number as usize);
                        let mut proofs = 0;
                        prover.exhaust(inner, scope, &mut |prover| {
                            if witness.is_none() {
                                witness = Some(show(prover, inner, clause, scope, situation)?);
                            }
                            let Some(number) = own else { return Ok(Flow::Stop) };
                            let variable = prover.terms.variable(number);
                            let value = prover.value(scope.of(variable))?;
                            offenders.insert(format!(
                                "{} = {}",
                                clause.variables[number],
                                prover.terms.show(value)
                            ));
                            proofs += 1;
                            Ok(if proofs < MOST_OFFENDERS { Flow::More } else { Flow::Stop })
                        })?;
                    }
                    found =
                        Some(Attempt { true_conjuncts, span: culprit.span(), condition, witness, offenders });
                    Ok(Flow::Stop)
                })
            })
        })
    })?;
    Ok(found)
}

pub(super) fn show(
    prover: &mut Prover,
    formula: &Formula,
    clause: &Clause,
    scope: Scope,
    situation: Term,
) -> Result<String, Stop> {
    let values = values(prover, clause, scope)?;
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

/// By variable.
pub(super) fn values(prover: &mut Prover, clause: &Clause, scope: Scope) -> Result<Vec<Term>, Stop> {
    let mut values = Vec::new();
    for number in 0..clause.variables.len() {
        let variable = prover.terms.variable(number);
        values.push(prover.value(scope.of(variable))?);
    }
    Ok(values)
}

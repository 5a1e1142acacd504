//! Names the conjunct that makes Poss or the goal false.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fmt;

use super::Reasoner;
use crate::diagnostic::{Error, Span};
use crate::kb::prover::{Flow, Proof, Prover, Scope};
use crate::kb::state::State;
use crate::logic::{Clause, Formula, FramedTerm, Functor, Node, Symbol, Term, Terms, Writer};
use crate::stop::Stop;
use crate::text::listed;
use crate::theory::Theory;

const MOST_OFFENDERS: usize = 100;

/// A false condition, with the values that its variables had and `S` for the situation.
#[derive(Debug)]
pub struct FalseCondition {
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

impl fmt::Display for FalseCondition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.unplaced(), self.file_and_line())
    }
}

impl FalseCondition {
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
        let place = if is_placed { self.file_and_line() } else { String::new() };
        let together = if self.true_conjuncts > 0 { " together with the conditions before it" } else { "" };
        let mut sentence = format!("{}{place} never holds{together}", self.condition);
        if !self.offenders.is_empty() {
            sentence += &format!("; it always fails for {}", listed(&Vec::from_iter(&self.offenders)));
        }
        sentence
    }

    fn file_and_line(&self) -> String {
        self.place.line().map(|line| format!(" ({}:{line})", self.place.file())).unwrap_or_default()
    }
}

/// The Poss axiom that decides an action, condition by condition.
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

/// How far a clause gets with a goal.
struct Attempt<'c> {
    clause: &'c Clause,
    /// How many of its leading conjuncts hold.
    true_conjuncts: usize,
    /// The values that those give its variables.
    values: Vec<Term>,
    /// If the next conjunct is a negation, the values for each proof of what it denies.
    counterexamples: Vec<Vec<Term>>,
}

impl Reasoner {
    /// None if no Poss axiom is about this action.
    pub fn why_impossible(&mut self, state: &State, action: Term) -> Result<Option<FalseCondition>, Stop> {
        let clauses = self.theory.rules.clauses(Functor::POSS).to_vec();
        let goal = self.theory.terms.compound(Symbol::POSS, &[action, state.situation]);
        self.furthest_failure(goal, &clauses, state)
    }

    pub fn why_not_goal(&mut self, state: &State) -> Result<Option<FalseCondition>, Stop> {
        let clauses = self.theory.rules.clauses(Functor::GOAL).to_vec();
        let goal = self.theory.terms.compound(Symbol::GOAL, &[state.situation]);
        self.furthest_failure(goal, &clauses, state)
    }

    /// Blames the clause that gets furthest with a ground goal that none of them proves.
    pub fn furthest_failure(
        &mut self,
        goal: Term,
        clauses: &[Clause],
        state: &State,
    ) -> Result<Option<FalseCondition>, Stop> {
        let mut attempts = self.attempts(goal, clauses, state)?;
        attempts.retain(|attempt| attempt.culprit().is_some());
        Ok(furthest(attempts).and_then(|attempt| attempt.failure(&self.theory, state.situation)))
    }

    /// The first clause that proves the action possible, or else the one that gets furthest. None if none is about it.
    pub fn precondition(&mut self, state: &State, action: Term) -> Result<Option<Precondition>, Stop> {
        let clauses = self.theory.rules.clauses(Functor::POSS).to_vec();
        let goal = self.theory.terms.compound(Symbol::POSS, &[action, state.situation]);
        let mut attempts = self.attempts(goal, &clauses, state)?;
        let decisive = attempts.pop_if(|last| last.culprit().is_none()).or_else(|| furthest(attempts));
        Ok(decisive.map(|attempt| attempt.precondition(self.terms(), state.situation)))
    }

    /// For each clause that matches the goal, up to the first that proves it.
    fn attempts<'c>(
        &mut self,
        goal: Term,
        clauses: &'c [Clause],
        state: &State,
    ) -> Result<Vec<Attempt<'c>>, Stop> {
        let mut attempts = Vec::new();
        let proof = self.prover(&[state]).try_each(clauses, |prover, clause| {
            attempts.extend(Attempt::new(prover, clause, goal)?);
            let is_proved = attempts.last().is_some_and(|last| last.culprit().is_none());
            Ok(if is_proved { Flow::Stop } else { Flow::More })
        });
        proof.map(|_| attempts).map_err(|stop| self.complete(stop))
    }
}

/// The first of those with the most true conjuncts.
fn furthest(attempts: Vec<Attempt>) -> Option<Attempt> {
    attempts.into_iter().rev().max_by_key(|attempt| attempt.true_conjuncts)
}

impl<'c> Attempt<'c> {
    /// None if the clause's head does not match the goal.
    fn new<'a>(prover: &mut Prover<'a>, clause: &'c Clause, goal: Term) -> Result<Option<Self>, Stop>
    where
        'c: 'a,
    {
        let mut found = None;
        prover.with_clause(clause, &[], |prover, scope| {
            let mut note = |prover: &mut Prover<'a>, true_conjuncts: usize| {
                let values = values_of(prover, clause, scope)?;
                let attempt = Self { clause, true_conjuncts, values, counterexamples: Vec::new() };
                found.insert(attempt).find_counterexamples(prover, scope).map(|_| Flow::Stop)
            };
            prover.unify(FramedTerm::ground(goal), scope.of(clause.head), &mut |prover| {
                prover.prove_longest_prefix(clause.conjuncts(), scope, clause.ordered, &mut note)
            })
        })?;
        Ok(found)
    }

    fn find_counterexamples<'a>(&mut self, prover: &mut Prover<'a>, scope: Scope) -> Proof
    where
        'c: 'a,
    {
        let Some(Formula::Not(denied, _)) = self.culprit() else { return Ok(Flow::More) };
        let most = if self.quantified_variable(prover.terms).is_some() { MOST_OFFENDERS } else { 1 };
        prover.exhaust(denied, scope, &mut |prover| {
            self.counterexamples.push(values_of(prover, self.clause, scope)?);
            Ok(if self.counterexamples.len() < most { Flow::More } else { Flow::Stop })
        })
    }

    /// The conjunct that is false. None if the clause proves the goal.
    fn culprit(&self) -> Option<&'c Formula> {
        self.clause.conjuncts().get(self.true_conjuncts)
    }

    /// If the culprit is a negation, the first named variable that is its own.
    fn quantified_variable(&self, terms: &Terms) -> Option<usize> {
        let Formula::Not(denied, shared) = self.culprit()? else { return None };
        let own = denied.bindable(terms).into_iter().filter(|number| !shared.contains(number));
        own.map(|number| number as usize).find(|&number| !self.clause.variables[number].starts_with('_'))
    }

    fn failure(&self, theory: &Theory, situation: Term) -> Option<FalseCondition> {
        let culprit = self.culprit()?;
        let terms = &theory.terms;
        let witness = culprit.parts().first().zip(self.counterexamples.first());
        let offenders = self.quantified_variable(terms).into_iter().flat_map(|number| {
            let name = &self.clause.variables[number];
            self.counterexamples.iter().map(move |values| format!("{name} = {}", terms.show(values[number])))
        });
        Some(FalseCondition {
            true_conjuncts: self.true_conjuncts,
            condition: self.show(culprit, &self.values, terms, situation),
            witness: witness.map(|(denied, values)| self.show(denied, values, terms, situation)),
            offenders: offenders.collect(),
            span: culprit.span(),
            place: theory.error(culprit.span(), ""),
        })
    }

    fn precondition(&self, terms: &Terms, situation: Term) -> Precondition {
        let clause = self.clause;
        let both_ways = |condition: &Formula| {
            (clause.show_formula(condition, terms), self.show(condition, &self.values, terms, situation))
        };
        let bindings = (clause.variables.iter().zip(&self.values))
            .filter(|&(name, &value)| !name.starts_with('_') && terms.is_ground(value) && value != situation)
            .map(|(name, &value)| (name.to_string(), terms.show(value)));
        Precondition {
            span: clause.span,
            head: clause.show(clause.head, terms),
            conditions: clause.conjuncts().iter().map(both_ways).collect(),
            true_conditions: self.true_conjuncts,
            bindings: bindings.collect(),
        }
    }

    /// A part of the clause with these values for its variables, and `S` for the situation.
    fn show(&self, formula: &Formula, values: &[Term], terms: &Terms, situation: Term) -> String {
        let shorten = |term: Term| (term == situation).then(|| "S".to_owned());
        let stand_in = |term: Term| {
            let Node::Variable(number) = *terms.node(term) else { return None };
            Some(match values[number as usize] {
                value if terms.is_ground(value) => Writer::spaced(terms, &shorten).term(value),
                _ => self.clause.variables[number as usize].to_string(),
            })
        };
        Writer::spaced(terms, &stand_in).formula(formula)
    }
}

/// The value of each of a clause's variables.
fn values_of(prover: &mut Prover, clause: &Clause, scope: Scope) -> Result<Vec<Term>, Stop> {
    let mut values = Vec::new();
    for number in 0..clause.variables.len() {
        let variable = prover.terms.variable(number);
        values.push(prover.value(scope.of(variable))?);
    }
    Ok(values)
}

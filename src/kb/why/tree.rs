//! Builds the tree: folds the steps that change nothing, says nothing twice, and stays short.

use std::iter::repeat;

use super::goal::{Alternative, GoalInstance};
use super::questioner::{Inconclusive, LastAction, Questioner};
use super::refutation::{Attempt, MOST_VALUES};
use super::wording::{Wording, place};
use super::{Point, Reason, Why};
use crate::diagnostic::Span;
use crate::hash::Set;
use crate::logic::{Clause, Formula, Symbol, Term};

/// The bounds of one answer's tree.
const MOST_LINES: usize = 200;
const MOST_DEPTH: usize = 40;
/// The depth left to a side issue, such as the inside of a negation that holds.
const BRIEF: usize = 6;
const MOST_ATTEMPTS: usize = 8;
/// So many steps of a run are looked at one by one. The rest is skipped by the record of changes.
const CLOSE_STEPS: usize = 100;

/// Builds the tree of an explanation.
pub struct TreeBuilder<'r> {
    questioner: Questioner<'r>,
    wording: Wording,
    /// The source that holds the question, which is no place worth naming.
    question: Option<u32>,
    /// Calls that are being explained, that have been, and that have been only briefly.
    open: Set<Term>,
    told: Set<Term>,
    sketched: Set<Term>,
    lines: usize,
}

/// What there is to say about a condition.
struct Justification {
    reason: Reason,
    span: Option<Span>,
    because: Vec<Why>,
}

impl From<Reason> for Justification {
    fn from(reason: Reason) -> Self {
        Self { reason, span: None, because: Vec::new() }
    }
}

impl<'r> TreeBuilder<'r> {
    pub fn new(questioner: Questioner<'r>, question: &Clause) -> Self {
        let question = question.span.map(|span| span.source);
        Self {
            questioner,
            wording: Wording::default(),
            question,
            open: Set::default(),
            told: Set::default(),
            sketched: Set::default(),
            lines: 0,
        }
    }

    /// The conditions of an answer; or without one, why there is none.
    pub fn tell(&mut self, question: &Clause, inputs: &[(usize, Term)], answer: Option<Term>) -> Vec<Why> {
        self.lines = 0;
        let lines = self.questioner.pose(question, inputs, answer).and_then(|goal| match answer {
            Some(_) => {
                let proof = self.proved(&goal)?;
                Ok(proof.conjuncts().map(|part| self.condition(&part, true, MOST_DEPTH)).collect())
            }
            None => Ok(self.refutation(&goal, MOST_DEPTH)?.because),
        });
        lines.unwrap_or_else(|Inconclusive| vec![more()])
    }

    pub fn legend(&self) -> Vec<(String, String)> {
        self.wording.legend(&self.questioner)
    }

    /// `depth` is how many levels there may be under it.
    fn condition(&mut self, goal: &GoalInstance, holds: bool, depth: usize) -> Why {
        self.lines += 1;
        let account = self.account(goal, holds, depth).unwrap_or_else(|Inconclusive| Reason::Omitted.into());
        let text = self.wording.goal(&self.questioner, goal);
        self.line(Point::Condition { text, holds, reason: account.reason }, account.span, account.because)
    }

    fn line(&self, point: Point, span: Option<Span>, because: Vec<Why>) -> Why {
        let span = span.filter(|span| Some(span.source) != self.question);
        Why { point, place: span.and_then(|span| place(&self.questioner, span)), because }
    }

    fn account(
        &mut self,
        goal: &GoalInstance,
        holds: bool,
        depth: usize,
    ) -> Result<Justification, Inconclusive> {
        // In Prolog's order a test can pass before its variable has the value that is shown.
        if self.questioner.holds(goal)? != holds {
            return Err(Inconclusive);
        }
        let is_defined = |part: &Formula| matches!(*part, Formula::Atom(call, _) if self.questioner.predicate(call).is_some());
        let is_plain =
            !goal.formula.contains(&mut |part| is_defined(part) || matches!(part, Formula::If(..)));
        let because = match &goal.formula {
            _ if is_plain => Vec::new(),
            Formula::Atom(..) => return self.call(goal, holds, depth),
            Formula::Not(inner, _) if holds => {
                self.refutation(&goal.with((**inner).clone()), self.below(depth)?.min(BRIEF))?.because
            }
            Formula::Not(inner, _) => {
                let witness = self.proved(&goal.with((**inner).clone()))?;
                self.conditions(&witness, depth)?
            }
            Formula::FindAll(_, inner, _) => {
                self.findings(&goal.with((**inner).clone()), depth.min(BRIEF))?
            }
            _ => self.refutation(goal, self.below(depth)?)?.because,
        };
        Ok(Justification { reason: Reason::Evident, span: goal.formula.span(), because })
    }

    fn below(&self, depth: usize) -> Result<usize, Inconclusive> {
        depth.checked_sub(1).filter(|_| self.lines < MOST_LINES).ok_or(Inconclusive)
    }

    fn call(
        &mut self,
        goal: &GoalInstance,
        holds: bool,
        depth: usize,
    ) -> Result<Justification, Inconclusive> {
        let call = goal.atom().ok_or(Inconclusive)?;
        let key = self.questioner.canonical(call);
        if self.open.contains(&key) {
            return if holds { Err(Inconclusive) } else { Ok(Reason::Circular.into()) };
        }
        if self.told.contains(&key) || depth <= BRIEF && self.sketched.contains(&key) {
            return Ok(Reason::ExplainedAbove.into());
        }
        self.open.insert(key);
        let account = self.regress(goal, holds, depth);
        self.open.remove(&key);
        if let Ok(Justification { because, .. }) = &account
            && !because.is_empty()
        {
            let is_sketch = depth <= BRIEF && because.iter().any(has_gap);
            if is_sketch { &mut self.sketched } else { &mut self.told }.insert(key);
        }
        account
    }

    /// Goes back to the step that decided a call, or else explains it by its clauses.
    fn regress(
        &mut self,
        goal: &GoalInstance,
        holds: bool,
        depth: usize,
    ) -> Result<Justification, Inconclusive> {
        let call = goal.atom().ok_or(Inconclusive)?;
        let key = self.questioner.canonical(call);
        let Some(last) = self.questioner.step_of(call) else { return self.by_clauses(key, holds, depth) };
        let mut origin = call;
        let mut steps = 0;
        while let Some(step) = self.questioner.step_of(origin)
            && self.leaves_alone(goal, origin, step, holds)?
        {
            steps += 1;
            let skipped = (steps >= CLOSE_STEPS).then(|| self.questioner.skip_unchanged(step.earlier));
            origin = skipped.flatten().unwrap_or(step.earlier);
            let key = self.questioner.canonical(origin);
            if self.told.contains(&key) {
                break;
            }
        }
        if origin == call {
            let is_change = self.questioner.holds(&about(goal, last.earlier))? != holds;
            let account = self.by_clauses(key, holds, depth)?;
            let action = self.wording.term(&self.questioner, last.action);
            let reason = Reason::Step { number: last.number, action, is_change };
            return Ok(Justification { reason, ..account });
        }
        let first = self.questioner.step_of(origin).map_or(0, |step| step.number) + 1;
        let span = if holds { self.questioner.proof(key)?.span } else { None };
        let because = vec![self.condition(&about(goal, origin), holds, self.below(depth)?)];
        Ok(Justification { reason: Reason::Unchanged { first, last: last.number }, span, because })
    }

    /// Whether a call is true by the frame, or was false already and had no chance in this step.
    fn leaves_alone(
        &mut self,
        goal: &GoalInstance,
        call: Term,
        step: LastAction,
        holds: bool,
    ) -> Result<bool, Inconclusive> {
        let questioner = &mut self.questioner;
        let key = questioner.canonical(call);
        if holds {
            let proof = questioner.proof(key)?.body.formula;
            return Ok(proof.conjuncts().iter().any(|part| questioner.is_call(part, step.earlier)));
        }
        Ok(!questioner.holds(&about(goal, step.earlier))?
            && !questioner.attempts_at(call)?.iter().any(|attempt| questioner.is_near_miss(attempt, step)))
    }

    fn by_clauses(&mut self, call: Term, holds: bool, depth: usize) -> Result<Justification, Inconclusive> {
        if holds {
            let Alternative { body, span } = self.questioner.proof(call)?;
            let reason = if span.is_some() { Reason::Evident } else { Reason::Given };
            return Ok(Justification { reason, span, because: self.conditions(&body, depth)? });
        }
        match &self.questioner.attempts_at(call)?[..] {
            [] => Ok(Reason::NoClause.into()),
            attempts => Ok(self.failures(attempts, self.below(depth)?)),
        }
    }

    fn proved(&mut self, goal: &GoalInstance) -> Result<GoalInstance, Inconclusive> {
        let way = Alternative { body: goal.clone(), span: None };
        Ok(self.questioner.proofs_of(&way, 1)?.pop().ok_or(Inconclusive)?.body)
    }

    /// The lines for a conjunction that holds.
    fn conditions(&mut self, proof: &GoalInstance, depth: usize) -> Result<Vec<Why>, Inconclusive> {
        let telling: Vec<GoalInstance> = proof.conjuncts().filter(|part| !self.is_trivial(part)).collect();
        let mut lines = Vec::new();
        for part in &telling {
            match self.below(depth) {
                Ok(depth) => lines.push(self.condition(part, true, depth)),
                Err(Inconclusive) if lines.is_empty() => return Err(Inconclusive),
                Err(Inconclusive) => return Ok(lines.into_iter().chain([more()]).collect()),
            }
        }
        Ok(lines)
    }

    /// Whether the condition is a cut, or an equation such as `a = a`.
    fn is_trivial(&self, condition: &GoalInstance) -> bool {
        let parts = condition.atom().and_then(|term| self.questioner.terms().parts(term));
        matches!(condition.formula, Formula::Cut)
            || matches!(parts, Some((Symbol::EQUALS, [left, right])) if left == right)
    }

    /// The proofs of the first few things that `findall` found, or why it found none.
    fn findings(&mut self, goal: &GoalInstance, depth: usize) -> Result<Vec<Why>, Inconclusive> {
        let proofs =
            self.questioner.proofs_of(&Alternative { body: goal.clone(), span: None }, MOST_VALUES + 1)?;
        if proofs.is_empty() {
            return Ok(self.refutation(goal, self.below(depth)?)?.because);
        }
        let mut lines = Vec::new();
        for proof in proofs.iter().take(MOST_VALUES) {
            lines.extend(self.conditions(&proof.body, depth)?);
        }
        if proofs.len() > MOST_VALUES {
            lines.push(more());
        }
        Ok(lines)
    }

    fn refutation(&mut self, goal: &GoalInstance, depth: usize) -> Result<Justification, Inconclusive> {
        if goal.formula.disjuncts().is_empty() {
            let because = vec![self.condition(goal, false, depth)];
            return Ok(Justification { because, ..Reason::Evident.into() });
        }
        let ways = self.questioner.ways_through(goal)?;
        let attempts = self.questioner.attempts(ways)?;
        Ok(self.failures(&attempts, depth))
    }

    /// A heading for each attempt, unless there is only one.
    fn failures(&mut self, attempts: &[Attempt], depth: usize) -> Justification {
        if let [only] = attempts
            && let [instance] = &only.instances[..]
        {
            let because = self.failure(only, instance, depth);
            return Justification { reason: Reason::Evident, span: only.span, because };
        }
        let mut because = Vec::new();
        let each = attempts.iter().flat_map(|it| repeat(it).zip(&it.instances).take(MOST_VALUES));
        for (attempt, instance) in each.take(MOST_ATTEMPTS) {
            if self.lines < MOST_LINES {
                self.lines += 1;
                let lines = self.failure(attempt, instance, depth);
                because.push(self.line(Point::Attempt, attempt.span, lines));
            }
        }
        let count: usize = attempts.iter().map(|attempt| attempt.instances.len()).sum();
        if count > because.len() {
            because.push(more());
        }
        Justification { because, ..Reason::Evident.into() }
    }

    /// The conditions that gave values, briefly, and the one that is false for them.
    fn failure(&mut self, attempt: &Attempt, instance: &GoalInstance, depth: usize) -> Vec<Why> {
        let conjuncts: Vec<GoalInstance> = instance.conjuncts().collect();
        let mut lines = Vec::new();
        for source in attempt.sources.iter().map(|&at| &conjuncts[at]) {
            if self.lines < MOST_LINES {
                let proof = if source.atom().is_some() { Ok(source.clone()) } else { self.proved(source) };
                let told = proof.and_then(|proof| self.conditions(&proof, depth.min(BRIEF) + 1));
                lines.extend(told.unwrap_or_else(|Inconclusive| vec![more()]));
            }
        }
        lines.push(self.condition(&conjuncts[attempt.culprit], false, depth));
        lines
    }
}

/// The goal, which is one call, with another call in its place.
fn about(goal: &GoalInstance, call: Term) -> GoalInstance {
    match goal.formula {
        Formula::Atom(_, span) => goal.with(Formula::Atom(call, span)),
        _ => goal.clone(),
    }
}

fn more() -> Why {
    Why { point: Point::More, place: None, because: Vec::new() }
}

fn has_gap(why: &Why) -> bool {
    matches!(why.point, Point::Condition { reason: Reason::Omitted, .. }) || why.because.iter().any(has_gap)
}

//! Finds, for what fails, how far each branch gets and the condition that stops it.

use super::goal::{Alternative, GoalInstance, all_of};
use super::questioner::{Inconclusive, LastAction, Questioner};
use crate::diagnostic::Span;
use crate::logic::{Formula, Symbol, Term, Variables};

/// How many sets of values are shown for one branch.
pub const MOST_VALUES: usize = 3;

/// How far one branch of a goal that fails gets.
pub struct Attempt {
    pub span: Option<Span>,
    /// The branch, with each of the first sets of values that get furthest.
    pub instances: Vec<GoalInstance>,
    /// Which of the conjuncts before the culprit give it values.
    pub sources: Vec<usize>,
    /// Which conjunct is false. All before it hold.
    pub culprit: usize,
}

impl Attempt {
    fn conjuncts(&self) -> &[Formula] {
        self.instances[0].formula.conjuncts()
    }
}

impl Questioner<'_> {
    /// An attempt for each way to a goal that fails, up to a cut that rules out the rest.
    pub fn attempts(&mut self, ways: Vec<Alternative>) -> Result<Vec<Attempt>, Inconclusive> {
        let mut attempts = Vec::new();
        for way in ways {
            let attempt = self.attempt(&way)?;
            let passed = &attempt.conjuncts()[..attempt.culprit];
            let is_cut = passed.iter().any(|conjunct| matches!(conjunct, Formula::Cut));
            attempts.push(attempt);
            if is_cut {
                break;
            }
        }
        Ok(attempts)
    }

    /// The attempts at a call that fails, but for the branches of its axiom that are about other actions.
    pub fn attempts_at(&mut self, call: Term) -> Result<Vec<Attempt>, Inconclusive> {
        let ways = self.ways(call)?;
        let mut attempts = self.attempts(ways)?;
        if let Some(step) = self.step_of(call) {
            attempts.retain(|attempt| match attempt.conjuncts()[attempt.culprit] {
                Formula::Atom(term, _) => {
                    !matches!(self.terms().parts(term), Some((Symbol::EQUALS, sides)) if sides.contains(&step.action))
                }
                _ => true,
            });
        }
        Ok(attempts)
    }

    /// Whether the step would have made its fluent true, had the situation before it been another.
    pub fn is_near_miss(&mut self, attempt: &Attempt, step: LastAction) -> bool {
        let is_frame = attempt.conjuncts().iter().any(|conjunct| self.is_call(conjunct, step.earlier));
        let mut asks_before = |part: &Formula| matches!(*part, Formula::Atom(term, _) if self.situation_of(term) == Some(step.before));
        !is_frame
            && attempt.conjuncts()[..=attempt.culprit].iter().any(|part| part.contains(&mut asks_before))
    }

    /// The branches of a goal that could have made it true.
    pub fn ways_through(&mut self, goal: &GoalInstance) -> Result<Vec<Alternative>, Inconclusive> {
        let way = |formula: Formula| Alternative { span: formula.span(), body: goal.with(formula) };
        let Formula::If(parts, shared) = &goal.formula else {
            return Ok(goal.formula.disjuncts().iter().cloned().map(way).collect());
        };
        let [test, then, otherwise] = &**parts;
        Ok(vec![way(match self.holds(&goal.with(test.clone()))? {
            true => all_of([test, &Formula::Cut, then]),
            false => all_of([&Formula::Not(Box::new(test.clone()), shared.clone()), otherwise]),
        })])
    }

    fn attempt(&mut self, way: &Alternative) -> Result<Attempt, Inconclusive> {
        let goal = way.body.with(Formula::And(self.in_running_order(&way.body)));
        let conjuncts = goal.formula.conjuncts();
        let (culprit, instances) = self.longest_prefix(&goal, MOST_VALUES + 1)?;
        if culprit == conjuncts.len() {
            // It holds on its own, so a cut deep in an earlier branch kept the prover from it.
            return Err(Inconclusive);
        }
        let sources = (0..culprit).filter(|&at| !conjuncts[at].bindable(self.terms()).is_empty());
        Ok(Attempt { span: way.span, instances, sources: sources.collect(), culprit })
    }

    /// The conjuncts, with each test after those that bind its variables, where the prover lets it wait.
    fn in_running_order(&self, goal: &GoalInstance) -> Vec<Formula> {
        let mut order = Vec::new();
        let mut waiting = Vec::new();
        let mut bound = Variables::new();
        for conjunct in goal.formula.conjuncts() {
            waiting.push(conjunct.clone());
            while let Some(ready) =
                waiting.iter().position(|next| goal.ordered || self.inputs(next).is_subset(&bound))
            {
                bound.extend(waiting[ready].bindable(self.terms()));
                order.push(waiting.remove(ready));
            }
        }
        order.append(&mut waiting);
        order
    }

    /// The variables that a condition waits for.
    fn inputs(&self, condition: &Formula) -> Variables {
        match *condition {
            Formula::Not(_, ref shared) => shared.iter().copied().collect(),
            Formula::Atom(call, _) => {
                let inputs = self.reasoner.theory.rules.inputs(call, self.terms()).unwrap_or_default();
                inputs.iter().flat_map(|&input| self.terms().variables(input)).collect()
            }
            _ => Variables::new(),
        }
    }
}

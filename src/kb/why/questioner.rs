//! The questions that an explanation puts to the prover, all out of one allowance of work.

use super::goal::{Alternative, GoalInstance};
use super::timeline::Timeline;
use crate::hash::{Map, Set};
use crate::kb::prover::{Flow, Proof, Prover, Scope};
use crate::kb::reasoner::Reasoner;
use crate::kb::state::State;
use crate::logic::{Arguments, Clause, Formula, FramedTerm, Functor, Symbol, Term, Terms};
use crate::stop::Stop;
use crate::theory::{Predicate, step_of};

const MOST_EFFORT: u64 = 100_000_000;
/// What a question and each of its answers count as, beside the prover's own effort.
const OVERHEAD: u64 = 200;

/// A part of an explanation cannot be given, because the work that is allowed for it is spent, or because a part of a
/// rule cannot be run on its own. The answer that is being explained is not affected.
pub struct Inconclusive;

/// Puts the questions of one explanation to the prover, and stops when their allowance of work is spent.
pub struct Questioner<'r> {
    pub reasoner: &'r mut Reasoner,
    pub timeline: Timeline,
    /// The proof that was chosen for each call.
    pub proofs: Map<Term, Alternative>,
    situated: Set<Functor>,
    effort_left: u64,
}

/// The step that leads to the situation of a call.
#[derive(Clone, Copy)]
pub struct LastAction {
    pub number: usize,
    pub action: Term,
    pub before: Term,
    /// The same call, about the situation before.
    pub earlier: Term,
}

impl<'r> Questioner<'r> {
    pub fn new(reasoner: &'r mut Reasoner, start: &State, now: Term) -> Self {
        let mut timeline = Timeline::new(start);
        let effort_left = timeline.record(reasoner, now).map_or(0, |()| MOST_EFFORT);
        let situated = reasoner.situated();
        Self { reasoner, timeline, proofs: Map::default(), situated, effort_left }
    }

    pub fn terms(&self) -> &Terms {
        self.reasoner.terms()
    }

    /// None for what is built in or comes from the library, which needs no explaining.
    pub fn predicate(&self, call: Term) -> Option<&Predicate> {
        self.reasoner.theory.rules.predicate(self.terms().functor(call)?).filter(|found| !found.is_library)
    }

    /// The body of a question, with the values of one of its answers if that is given.
    pub fn pose(
        &mut self,
        question: &Clause,
        inputs: &[(usize, Term)],
        answer: Option<Term>,
    ) -> Result<GoalInstance, Inconclusive> {
        let Clause { variables, ordered, .. } = question;
        let body = question.body_or_true();
        let mut posed = None;
        let answer = answer.unwrap_or(question.head);

        self.ask(|prover| {
            prover.with_variables(variables.len(), inputs, |prover, scope| {
                prover.unify_with_fresh(scope.of(question.head), answer, &mut |prover| {
                    posed = Some(GoalInstance::capture(prover, scope, body, variables, *ordered)?);
                    Ok(Flow::Stop)
                })
            })
        })?;
        posed.ok_or(Inconclusive)
    }

    /// The branches of the clauses whose heads match a call.
    pub fn ways(&mut self, call: Term) -> Result<Vec<Alternative>, Inconclusive> {
        let functor = self.terms().functor(call).ok_or(Inconclusive)?;
        let count = self.terms().variable_count(call);
        let mut ways = Vec::new();
        self.ask(|prover| {
            let Some(predicate) = prover.rules.predicate(functor) else { return Ok(Flow::More) };
            prover.with_variables(count, &[], |prover, caller| {
                prover.try_each(prover.candidates(predicate, caller.of(call)), |prover, clause| {
                    prover.with_variables(clause.variables.len(), &[], |prover, scope| {
                        prover.unify(caller.of(call), scope.of(clause.head), &mut |prover| {
                            add_branches(prover, scope, clause, &mut ways)
                        })
                    })
                })
            })
        })?;
        Ok(ways)
    }

    /// The goal with the values of each proof of `part`, up to `most` proofs.
    pub fn instances(
        &mut self,
        goal: &GoalInstance,
        part: &Formula,
        most: usize,
    ) -> Result<Vec<GoalInstance>, Inconclusive> {
        let mut found = Instances::new(goal, most);
        self.ask_about(part, |prover, part| {
            prover.with_variables(goal.variables.len(), &[], |prover, scope| {
                prover.prove_whole(part.conjuncts(), scope, goal.ordered, &mut |prover| {
                    found.add(prover, scope)
                })
            })
        })?;
        Ok(found.goals)
    }

    /// How many leading conjuncts of the goal hold together, and the goal with the values of up to `most` proofs of those.
    pub fn longest_prefix(
        &mut self,
        goal: &GoalInstance,
        most: usize,
    ) -> Result<(usize, Vec<GoalInstance>), Inconclusive> {
        let mut found = Instances::new(goal, most);
        let mut length = 0;
        self.ask_about(&goal.formula, |prover, whole| {
            prover.with_variables(goal.variables.len(), &[], |prover, scope| {
                prover.prove_longest_prefix(whole.conjuncts(), scope, goal.ordered, &mut |prover, proved| {
                    length = proved;
                    found.add(prover, scope)
                })
            })
        })?;
        Ok((length, found.goals))
    }

    pub fn holds(&mut self, goal: &GoalInstance) -> Result<bool, Inconclusive> {
        Ok(!self.instances(goal, &goal.formula, 1)?.is_empty())
    }

    /// The call with its variables numbered from 0, so that calls that differ only in those are equal.
    pub fn canonical(&mut self, call: Term) -> Term {
        let count = self.terms().variable_count(call);
        let Reasoner { theory, work, .. } = &mut *self.reasoner;
        let mark = work.bindings.mark();
        let bound = FramedTerm { term: call, frame: work.bindings.new_frame(count) };
        let canonical = work.bindings.resolve(&mut theory.terms, bound, &mut Vec::new());
        work.bindings.undo(mark);
        canonical.unwrap_or(call)
    }

    /// Whether a condition is this call, whatever its variables are called.
    pub fn is_call(&mut self, condition: &Formula, call: Term) -> bool {
        matches!(*condition, Formula::Atom(term, _) if self.canonical(term) == self.canonical(call))
    }

    pub fn situation_of(&self, call: Term) -> Option<Term> {
        self.terms().arguments(call).last().copied().filter(|&last| self.timeline.moment(last).is_some())
    }

    /// None unless the call is of a fluent, after some action.
    pub fn step_of(&mut self, call: Term) -> Option<LastAction> {
        let moment = self.timeline.moment(self.situation_of(call)?)?;
        self.predicate(call).filter(|predicate| self.is_fluent(predicate))?;
        let &[action, before] = self.terms().arguments(moment.situation) else { return None };
        Some(LastAction { number: moment.step, action, before, earlier: self.moved(call, Some(before))? })
    }

    /// A call of a fluent, moved back over all the steps that are known to change nothing like it.
    pub fn skip_unchanged(&mut self, call: Term) -> Option<Term> {
        let fluent = self.predicate(call)?.relation?;
        let situation = self.situation_of(call)?;
        self.timeline.states(&[situation], self.reasoner.terms())[0].relations[fluent].as_ref()?;
        let pattern = self.moved(call, None)?;
        let since = self.timeline.unchanged_since(situation, fluent, pattern, self.terms());
        self.moved(call, Some(since))
    }

    /// The reasoner stores a fluent of list situations only if Poss or the goal asks about it.
    fn is_fluent(&self, predicate: &Predicate) -> bool {
        let is_about_a_step = |clause| step_of(clause, self.reasoner.successor(), self.terms()).is_some();
        predicate.relation.is_some() || predicate.clauses().iter().any(is_about_a_step)
    }

    /// The call with another situation, or with none.
    fn moved(&mut self, call: Term, situation: Option<Term>) -> Option<Term> {
        let (name, [objects @ .., _]) = self.terms().parts(call)? else { return None };
        let arguments: Arguments = objects.iter().copied().chain(situation).collect();
        Some(self.reasoner.theory.terms.compound(name, &arguments))
    }

    /// Records the situations that a formula is about. Of `do(A, S)` with `A` unbound, that is `S`.
    fn situations_in(&mut self, formula: &Formula) -> Result<Vec<Term>, Inconclusive> {
        let successor = self.reasoner.successor();
        let mut situations = Vec::new();
        for call in formula.atoms() {
            let is_situated = self.terms().functor(call).is_some_and(|found| self.situated.contains(&found));
            let arguments = Arguments::from_slice(self.terms().arguments(call));
            for (mut term, position) in arguments.iter().copied().zip(1..) {
                while let Some((name, &[_, before])) = self.terms().parts(term)
                    && name == successor
                    && !self.terms().is_ground(term)
                {
                    term = before;
                }
                // Most lists are no situations.
                if successor != Symbol::CONS || is_situated && position == arguments.len() {
                    self.timeline.record(self.reasoner, term).map_err(|_| Inconclusive)?;
                }
                situations.extend(self.timeline.moment(term).map(|moment| moment.situation));
            }
        }
        situations.sort_unstable();
        situations.dedup();
        Ok(situations)
    }

    fn ask(&mut self, question: impl FnOnce(&mut Prover) -> Proof) -> Result<(), Inconclusive> {
        self.ask_about(&Formula::TRUE, |prover, _| question(prover))
    }

    /// Runs `question` with the states at hand that `formula` is about.
    fn ask_about(
        &mut self,
        formula: &Formula,
        question: impl for<'a> FnOnce(&mut Prover<'a>, &'a Formula) -> Proof,
    ) -> Result<(), Inconclusive> {
        self.effort_left = self.effort_left.checked_sub(OVERHEAD).ok_or(Inconclusive)?;
        let situations = self.situations_in(formula)?;
        let known = self.timeline.states(&situations, self.reasoner.terms());
        let mut prover = self.reasoner.prover(&known);
        // One endless rule must leave something for the other conditions.
        prover.most_effort = self.effort_left / 2;
        let proof = question(&mut prover, formula);
        self.effort_left = self.effort_left.saturating_sub(prover.work.bindings.effort);
        proof.map(|_| ()).map_err(|_: Stop| Inconclusive)
    }
}

/// The distinct instances of a goal, as its proofs give them.
struct Instances<'g> {
    goal: &'g GoalInstance,
    most: usize,
    goals: Vec<GoalInstance>,
    seen: Set<Term>,
}

impl<'g> Instances<'g> {
    fn new(goal: &'g GoalInstance, most: usize) -> Self {
        Self { goal, most, goals: Vec::new(), seen: Set::default() }
    }

    fn add(&mut self, prover: &mut Prover, scope: Scope) -> Proof {
        let GoalInstance { formula, variables, ordered } = self.goal;
        let values = prover.terms.most_general(Functor(Symbol::AND, variables.len()));
        if self.seen.insert(prover.value(scope.of(values))?) {
            self.goals.push(GoalInstance::capture(prover, scope, formula, variables, *ordered)?);
            prover.work.bindings.effort += OVERHEAD;
        }
        Ok(if self.goals.len() < self.most && !variables.is_empty() { Flow::More } else { Flow::Stop })
    }
}

fn add_branches(prover: &mut Prover, scope: Scope, clause: &Clause, ways: &mut Vec<Alternative>) -> Proof {
    let whole = clause.body_or_true();
    let has_branches = whole.disjuncts().len() > 1;
    for branch in if has_branches { whole.disjuncts() } else { std::slice::from_ref(whole) } {
        let body = GoalInstance::capture(prover, scope, branch, &clause.variables, clause.ordered)?;
        ways.push(Alternative { body, span: branch.span().filter(|_| has_branches).or(clause.span) });
        prover.work.bindings.effort += OVERHEAD;
    }
    prover.check_limits().map(|()| Flow::More)
}

//! Which of a predicate's clauses gives a wrong answer. One that the reference has too is the last to be blamed.

use super::descent::{DisputedGoal, Divergence};
use super::unwritten::missing_axiom;
use super::{Blame, TheoryPair};
use crate::check::draft::{Draft, Witness};
use crate::diagnostic::Code;
use crate::logic::{Clause, Functor, Symbol, Term};
use crate::theory::{Axiom, Branch, objects};

const MOST_SUSPECTS: usize = 500;

impl<'a> TheoryPair<'a> {
    pub(super) fn blame(&mut self, divergence: &Divergence, first: DisputedGoal) -> Blame {
        let DisputedGoal { goal, holds } = self.descend(divergence, first);
        // Facts that the reference has too are not at fault. The clause that needs more than they give is.
        let functor = self.ours.reasoner.terms().functor(goal).unwrap_or(Functor::GOAL);
        let is_of_the_instance =
            self.novel(functor).is_empty() && self.theory.facts(functor).next().is_some();
        let culprit = if is_of_the_instance { first } else { DisputedGoal { goal, holds } };
        let mut blame = if culprit.holds {
            self.blame_for_holding(divergence, culprit.goal)
        } else {
            self.blame_for_failing(divergence, culprit.goal)
        };
        if is_of_the_instance && goal != first.goal && !holds {
            blame.advice = format!("add the rule that {} lacks for this case", self.theory.name(functor));
            blame.subject = Some(functor);
        }
        if goal != first.goal {
            let state = if holds { "holds only here" } else { "holds only there" };
            let cause = format!("{} {state}", self.spell(divergence, goal));
            blame.reason = Some(blame.reason.map_or(cause.clone(), |reason| format!("{cause}; {reason}")));
        }
        blame
    }

    /// The clauses about a goal, the most suspect first.
    fn suspects(&mut self, goal: Term) -> Vec<Axiom<'a>> {
        let functor = self.ours.reasoner.terms().functor(goal).unwrap_or(Functor::GOAL);
        let novel = self.novel(functor);
        let terms = self.ours.reasoner.terms();
        let mut clauses: Vec<&Clause> = self.theory.clauses(functor).iter().collect();
        clauses.sort_by_cached_key(|clause| {
            let is_novel = novel.contains(&clause.span);
            let fits = terms.may_unify(clause.head, goal);
            let pairs = terms.arguments(clause.head).iter().zip(terms.arguments(goal));
            let likeness = pairs.filter(|(one, other)| one == other).count() + usize::from(is_novel);
            std::cmp::Reverse((is_novel && (fits || novel.len() == 1), fits, likeness))
        });
        clauses.into_iter().take(MOST_SUSPECTS).map(|clause| self.theory.axiom(clause)).collect()
    }

    /// A clause that cannot be run may only have been called wrongly, if the theory departs from the reference in just one other.
    pub(super) fn blame_for_error(&mut self) -> Option<Draft> {
        let (error, actions) = self.ours.graph.fault.clone()?;
        let mut novel =
            self.theory.predicates().flat_map(|predicate| self.novel(predicate.functor)).flatten();
        let (Some(span), None) = (novel.next(), novel.next()) else { return None };
        let message = format!("with this clause the theory cannot be run: {error}");
        let reference_reason = Some("; it is the only clause that the reference lacks".into());
        Some(Draft {
            reference_reason,
            ..Draft::error(Code::CannotRun, span, message).shown_by(Witness::undrawn(actions))
        })
    }

    /// Blames the branch that proves what should be false.
    fn blame_for_holding(&mut self, divergence: &Divergence, goal: Term) -> Blame {
        let rules = self.suspects(goal);
        let novel = rules.first().map(|axiom| self.novel(axiom.functor)).unwrap_or_default();
        let mut branches = rules.iter().flat_map(Axiom::with_each_branch);
        let proof = branches.find(|(axiom, branch)| self.proves(divergence, axiom, branch, goal));
        // A cut that is missing from one clause lets another prove too much.
        let proof = proof.filter(|(axiom, _)| novel.len() != 1 || novel.contains(&axiom.clause.span));
        let Some((axiom, branch)) = proof else {
            return self.at(rules.first(), "compare this clause with what you meant");
        };
        let advice = match axiom.functor {
            _ if axiom.clause.body.is_none() => "see whether this fact is right",
            _ if axiom.is_frame(branch) => {
                "this branch keeps the fluent, so it lacks a test for the action that ends it"
            }
            _ if axiom.is_successor_axiom() => {
                "this branch makes the fluent true; look at its arguments and conditions"
            }
            _ => "a condition is missing here, or is about the wrong variable",
        };
        let reference_reason = self.their_failure(divergence, goal).filter(|_| !axiom.is_successor_axiom());
        Blame { span: axiom.span_of(branch), reference_reason, ..self.at(Some(axiom), advice) }
    }

    /// Blames the condition at which the likeliest branch stops.
    fn blame_for_failing(&mut self, divergence: &Divergence, goal: Term) -> Blame {
        let rules = self.suspects(goal);
        let reasoner = &mut self.ours.reasoner;
        let last = reasoner.terms().arguments(goal).last().copied();
        let action = match reasoner.terms().parts(goal) {
            Some((Symbol::POSS, &[action, _])) => Some(action),
            _ => last
                .filter(|&last| last != divergence.ours.situation())
                .and_then(|last| reasoner.history(last).0.pop()),
        };
        let terms = &mut reasoner.theory.terms;
        let functors = terms.functor(goal).zip(action.and_then(|action| terms.functor(action)));
        if let Some(blame) =
            functors.and_then(|(goal, action)| missing_axiom(self.theory, goal, action, terms))
        {
            return blame;
        }
        let arguments = [objects(goal, terms), &[divergence.ours.situation()]].concat();
        let before = terms.functor(goal).map(|functor| terms.compound(functor.0, &arguments));
        let earlier = action.and(before).and_then(|before| self.our_instances(divergence, before));
        let held = earlier.is_some_and(|instances| !instances.is_empty());
        let novel = rules.first().map(|axiom| self.novel(axiom.functor)).unwrap_or_default();
        let terms = self.ours.reasoner.terms();
        let is_as_suspect =
            |axiom: &&Axiom| novel.contains(&axiom.clause.span) == novel.contains(&rules[0].clause.span);
        let branches = rules.iter().filter(is_as_suspect).flat_map(Axiom::with_each_branch);
        let fitting = branches.filter(|(axiom, branch)| {
            let actions = axiom.action_of(branch).zip(action);
            let is_about_it = actions.is_none_or(|(one, other)| terms.functor(one) == terms.functor(other));
            is_about_it && (!axiom.is_successor_axiom() || axiom.is_frame(branch) == held)
        });
        let trials: Vec<Clause> = fitting.map(|(axiom, branch)| axiom.narrowed(branch)).collect();
        let failure = match terms.is_ground(goal) {
            true => self.ours.reasoner.furthest_failure(goal, &trials, &divergence.ours).unwrap_or(None),
            false => None,
        };
        match (failure, rules.first()) {
            (Some(failure), axiom) => {
                let advice = if held {
                    "the fluent held before and should last: this test ends too much"
                } else {
                    "this condition asks too much, or is about the wrong variable"
                };
                let blame = self.at(axiom, advice);
                Blame { span: failure.span.or(blame.span), reason: Some(failure.unplaced()), ..blame }
            }
            (None, Some(axiom)) if axiom.clause.body.is_none() => {
                self.at(Some(axiom), "a fact is missing, or one such as this is miswritten")
            }
            (None, axiom) if held => {
                self.at(axiom, "add the branch that keeps the fluent when the action does not end it")
            }
            (None, axiom) => self.at(axiom, "no branch is about this case: add one"),
        }
    }

    fn proves(&mut self, divergence: &Divergence, axiom: &Axiom, branch: &Branch, goal: Term) -> bool {
        let reasoner = &mut self.ours.reasoner;
        if !reasoner.terms().is_ground(goal) {
            return reasoner.terms().may_unify(axiom.clause.head, goal);
        }
        self.ours.proves(axiom, branch, goal, &divergence.ours).unwrap_or(false)
    }

    fn their_failure(&mut self, divergence: &Divergence, goal: Term) -> Option<String> {
        let goal = self.exported(divergence, goal);
        let theirs = &mut self.theirs.reasoner;
        let functor = theirs.terms().functor(goal).filter(|_| theirs.terms().is_ground(goal))?;
        let clauses = theirs.theory.rules.clauses(functor).to_vec();
        let failure = theirs.furthest_failure(goal, &clauses, &divergence.theirs).ok()??;
        Some(format!("there, {}", failure.unplaced()))
    }

    fn at(&self, axiom: Option<&Axiom>, advice: &str) -> Blame {
        let span = axiom.and_then(|axiom| axiom.clause.span);
        let subject = axiom.and_then(|axiom| self.theory.subject_of(axiom));
        Blame { span, reason: None, reference_reason: None, advice: advice.into(), subject }
    }
}

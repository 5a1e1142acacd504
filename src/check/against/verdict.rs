//! Which of a predicate's clauses gives a wrong answer. One that the reference has too is the last to be blamed.

use super::Pair;
use super::blame::Scene;
use super::unwritten::missing_axiom;
use crate::check::draft::{Draft, Story};
use crate::check::rule::{Branch, Rule, objects};
use crate::diagnostic::{Code, Span};
use crate::logic::{Clause, Functor, Symbol, Term};

const MOST_SUSPECTS: usize = 500;

pub struct Verdict {
    pub span: Option<Span>,
    pub reason: Option<String>,
    pub advice: String,
    pub subject: Option<Functor>,
}

impl<'a> Pair<'a> {
    /// The clauses about a goal, the most suspect first.
    fn suspects(&mut self, goal: Term) -> Vec<Rule<'a>> {
        let functor = self.ours.reasoner.terms().functor(goal).unwrap_or(Functor::GOAL);
        let (novel, outline, terms) = (self.novel(functor), self.outline, self.ours.reasoner.terms());
        let mut clauses: Vec<&Clause> = outline.clauses(functor).iter().collect();
        clauses.sort_by_cached_key(|clause| {
            let (is_novel, fits) = (novel.contains(&clause.span), terms.may_unify(clause.head, goal));
            let pairs = terms.arguments(clause.head).iter().zip(terms.arguments(goal));
            let likeness = pairs.filter(|(one, other)| one == other).count() + usize::from(is_novel);
            std::cmp::Reverse((is_novel && (fits || novel.len() == 1), fits, likeness))
        });
        clauses
            .into_iter()
            .take(MOST_SUSPECTS)
            .map(|clause| Rule::new(clause, functor, outline.successor, outline.terms))
            .collect()
    }

    /// A clause that cannot be run may only have been called wrongly, if the theory departs from the reference in just one other.
    pub(super) fn behind_the_fault(&mut self) -> Option<Draft> {
        let ((error, actions), outline) = (self.ours.graph.fault.clone()?, self.outline);
        let mut novel = outline.predicates().flat_map(|predicate| self.novel(predicate.functor)).flatten();
        let (Some(span), None) = (novel.next(), novel.next()) else { return None };
        let message = format!(
            "this is the only clause that the reference lacks, and with it the theory cannot be run: {error}"
        );
        Some(Draft::error(Code::CannotRun, span, message).shown_by(Story::undrawn(actions)))
    }

    /// Blames the branch that proves what should be false.
    pub(super) fn too_much(&mut self, scene: &Scene, goal: Term) -> Verdict {
        let rules = self.suspects(goal);
        let novel = rules.first().map(|rule| self.novel(rule.functor)).unwrap_or_default();
        let mut branches =
            rules.iter().flat_map(|rule| rule.branches.iter().map(move |branch| (rule, branch)));
        let proof = branches.find(|(rule, branch)| self.proves(scene, rule, branch, goal));
        // A cut that is missing from one clause lets another prove too much.
        let proof = proof.filter(|(rule, _)| novel.len() != 1 || novel.contains(&rule.clause.span));
        let Some((rule, branch)) = proof else {
            return self.at(rules.first(), "compare this clause with what you meant");
        };
        let advice = match rule.functor {
            _ if rule.clause.body.is_none() => "see whether this fact is right",
            _ if rule.is_frame(branch) => {
                "this branch keeps the fluent, so it lacks a test for the action that ends it"
            }
            _ if rule.is_successor_axiom() => {
                "this branch makes the fluent true; look at its arguments and conditions"
            }
            _ => "a condition is missing here, or is about the wrong variable",
        };
        let reason = self.their_failure(scene, goal).filter(|_| !rule.is_successor_axiom());
        Verdict { span: rule.span_of(branch), reason, ..self.at(Some(rule), advice) }
    }

    /// Blames the condition at which the likeliest branch stops.
    pub(super) fn too_little(&mut self, scene: &Scene, goal: Term) -> Verdict {
        let rules = self.suspects(goal);
        let reasoner = &mut self.ours.reasoner;
        let last = reasoner.terms().arguments(goal).last().copied();
        let action = match reasoner.terms().parts(goal) {
            Some((Symbol::POSS, &[action, _])) => Some(action),
            _ => last
                .filter(|&last| last != scene.ours.situation())
                .and_then(|last| reasoner.history(last).0.pop()),
        };
        let terms = &mut reasoner.theory.terms;
        let functors = terms.functor(goal).zip(action.and_then(|action| terms.functor(action)));
        if let Some(verdict) = functors.and_then(|(goal, action)| missing_axiom(self.outline, goal, action)) {
            return verdict;
        }
        let arguments = [objects(goal, terms), &[scene.ours.situation()]].concat();
        let before = terms.functor(goal).map(|functor| terms.compound(functor.0, &arguments));
        let held = action
            .and(before)
            .and_then(|before| self.our_instances(scene, before))
            .is_some_and(|it| !it.is_empty());
        let novel = rules.first().map(|rule| self.novel(rule.functor)).unwrap_or_default();
        let terms = self.ours.reasoner.terms();
        let is_as_suspect =
            |rule: &&Rule| novel.contains(&rule.clause.span) == novel.contains(&rules[0].clause.span);
        let branches = rules
            .iter()
            .filter(is_as_suspect)
            .flat_map(|rule| rule.branches.iter().map(move |branch| (rule, branch)));
        let fitting = branches.filter(|(rule, branch)| {
            let is_about_it = rule
                .action_of(branch)
                .zip(action)
                .is_none_or(|(one, other)| terms.functor(one) == terms.functor(other));
            is_about_it && (!rule.is_successor_axiom() || rule.is_frame(branch) == held)
        });
        let trials: Vec<Clause> = fitting.map(|(rule, branch)| rule.narrowed(branch)).collect();
        let is_ground = terms.is_ground(goal);
        let failure = is_ground
            .then(|| self.ours.reasoner.furthest_failure(goal, &trials, &scene.ours).ok()?)
            .flatten();
        match (failure, rules.first()) {
            (Some(failure), rule) => {
                let advice = if held {
                    "the fluent held before and should last: this test ends too much"
                } else {
                    "this condition asks too much, or is about the wrong variable"
                };
                let verdict = self.at(rule, advice);
                Verdict { span: failure.span.or(verdict.span), reason: Some(failure.unplaced()), ..verdict }
            }
            (None, Some(rule)) if rule.clause.body.is_none() => {
                self.at(Some(rule), "a fact is missing, or one such as this is miswritten")
            }
            (None, rule) if held => {
                self.at(rule, "add the branch that keeps the fluent when the action does not end it")
            }
            (None, rule) => self.at(rule, "no branch is about this case: add one"),
        }
    }

    fn proves(&mut self, scene: &Scene, rule: &Rule, branch: &Branch, goal: Term) -> bool {
        let reasoner = &mut self.ours.reasoner;
        if !reasoner.terms().is_ground(goal) {
            return reasoner.terms().may_unify(rule.clause.head, goal);
        }
        rule.proves(branch, goal, reasoner, &scene.ours).unwrap_or(false)
    }

    fn their_failure(&mut self, scene: &Scene, goal: Term) -> Option<String> {
        let (goal, theirs) = (self.exported(scene, goal), &mut self.theirs.reasoner);
        let clauses = theirs
            .theory
            .rules
            .clauses(theirs.terms().functor(goal).filter(|_| theirs.terms().is_ground(goal))?)
            .to_vec();
        Some(format!("there, {}", theirs.furthest_failure(goal, &clauses, &scene.theirs).ok()??.unplaced()))
    }

    fn at(&self, rule: Option<&Rule>, advice: &str) -> Verdict {
        let (span, subject) =
            (rule.and_then(|rule| rule.clause.span), rule.and_then(|rule| self.outline.subject_of(rule)));
        Verdict { span, reason: None, advice: advice.into(), subject }
    }
}

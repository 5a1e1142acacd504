//! A theory with several numbered goals, which is checked once for each.

use std::sync::Arc;

use super::finding::{Diagnosis, Finding, NumberedGoal};
use crate::diagnostic::{Code, Severity};
use crate::logic::{Clause, Formula, Functor};
use crate::theory::Theory;

/// The findings that are about one goal, and say which.
pub const ABOUT_THE_GOAL: [Code; 4] = [Code::NoPlan, Code::GoalAtStart, Code::VacuousGoal, Code::GoalDiffers];

/// Makes a goal that only calls a numbered one stand where that is written, so that findings point there.
pub fn place_goal(theory: &mut Theory) {
    let [goal] = theory.rules.clauses(Functor::GOAL) else { return };
    let &[Formula::Atom(call, _)] = goal.conjuncts() else { return };
    let clauses = theory.terms.functor(call).map_or(&[][..], |functor| theory.rules.clauses(functor));
    let written = clauses.iter().find(|clause| theory.terms.may_unify(clause.head, call));
    let Some(span) = written.and_then(|clause| clause.span) else { return };
    let placed = Clause { span: Some(span), body: Some(Arc::new(Formula::Atom(call, span))), ..goal.clone() };
    if let Ok(predicate) = theory.declare(Functor::GOAL) {
        predicate.retain(|_| false);
        predicate.add(placed);
    }
}

/// One diagnosis of those for each goal. What several have found is said once.
pub fn merged(diagnoses: Vec<(String, Diagnosis)>) -> Diagnosis {
    let verdicts = || diagnoses.iter().map(|(_, diagnosis)| diagnosis.matches_reference);
    let mut whole = Diagnosis {
        states: diagnoses.iter().map(|(_, diagnosis)| diagnosis.states).min().unwrap_or(0),
        complete: diagnoses.iter().all(|(_, diagnosis)| diagnosis.complete),
        matches_reference: match verdicts().any(|verdict| verdict == Some(false)) {
            true => Some(false),
            false => verdicts().min().flatten(),
        },
        ..Diagnosis::default()
    };
    for (goal, diagnosis) in diagnoses {
        if diagnosis.is_plannable {
            let is_unsolvable = diagnosis.is_unsolvable();
            whole.goals.push(NumberedGoal { goal, shortest_plan: diagnosis.shortest_plan, is_unsolvable });
        }
        if whole.every_instance.is_none_or(|worst| diagnosis.every_instance < Some(worst)) {
            whole.every_instance = diagnosis.every_instance;
            whole.generality = diagnosis.generality;
        }
        if whole.invariants.is_empty() {
            whole.invariants = diagnosis.invariants;
        }
        whole.dot = whole.dot.or(diagnosis.dot);
        for finding in diagnosis.findings {
            let is_same = |other: &&mut Finding| other.statement == finding.statement;
            match whole.findings.iter_mut().find(is_same) {
                Some(same) => same.severity = same.severity.min(finding.severity),
                None => whole.findings.push(finding),
            }
        }
    }
    whole.findings.sort_by_key(|finding| finding.severity == Severity::Note);
    whole
}

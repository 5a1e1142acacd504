//! A diagnosis as a line of JSON.

use serde::Serialize;

use crate::check::{DeclaredInvariant, Diagnosis, EveryInstance, Finding, NumberedGoal, RuledOut};
use crate::print::json_line;

#[derive(Serialize)]
struct Row<'a, F> {
    file: &'a str,
    states: usize,
    complete: bool,
    shortest_plan: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    matches_reference: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    every_instance: Option<EveryInstance>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ruled_out: Option<RuledOut>,
    #[serde(skip_serializing_if = "Option::is_none")]
    other_instances: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    mapping: Vec<Gloss<'a>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    invariants: &'a [DeclaredInvariant],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    goals: Vec<Goal<'a>>,
    findings: Vec<F>,
}

#[derive(Serialize)]
struct Gloss<'a> {
    pattern: &'a str,
    meaning: &'a str,
}

#[derive(Serialize)]
struct Goal<'a> {
    goal: &'a str,
    shortest_plan: Option<usize>,
    unsolvable: bool,
}

#[derive(Serialize)]
struct Entry<'a> {
    severity: &'a str,
    code: &'a str,
    message: &'a str,
    file: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    instance: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trace: Option<&'a [String]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    disputed: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    advice: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    consequences: &'a [String],
}

pub fn line(file: &str, diagnosis: &Diagnosis) -> String {
    json_line(&row(file, diagnosis))
}

pub fn row<'a>(file: &'a str, diagnosis: &'a Diagnosis) -> impl Serialize + 'a {
    Row {
        file,
        states: diagnosis.states,
        complete: diagnosis.complete,
        shortest_plan: diagnosis.shortest_plan.as_ref().map(Vec::len),
        matches_reference: diagnosis.matches_reference,
        every_instance: diagnosis.every_instance,
        ruled_out: diagnosis.generality.ruled_out,
        other_instances: diagnosis.generality.levels,
        mapping: diagnosis
            .generality
            .glossary
            .iter()
            .map(|(pattern, meaning)| Gloss { pattern, meaning })
            .collect(),
        invariants: &diagnosis.invariants,
        goals: diagnosis.goals.iter().map(goal).collect(),
        findings: Vec::from_iter(diagnosis.findings.iter().map(entry)),
    }
}

fn goal(goal: &NumberedGoal) -> Goal<'_> {
    let shortest_plan = goal.shortest_plan.as_ref().map(Vec::len);
    Goal { goal: &goal.goal, shortest_plan, unsolvable: goal.is_unsolvable }
}

pub fn entry(finding: &Finding) -> impl Serialize + '_ {
    Entry {
        severity: finding.severity.name(),
        code: finding.code,
        message: finding.statement.message(),
        file: finding.statement.file(),
        line: finding.statement.line(),
        column: finding.statement.column(),
        instance: finding.instance.as_deref(),
        trace: finding.trace.as_deref(),
        disputed: finding.disputed.as_deref(),
        advice: finding.advice.as_deref(),
        consequences: &finding.consequences,
    }
}

//! What the check found, each finding with the actions that lead to it and its boards.

use super::diagram::{self, Size};
use super::latex::{escaped, paragraph, section as heading, some_of};
use crate::check::{Diagnosis, Finding};
use crate::diagnostic::Severity;
use crate::text::{counted, listed};

const MOST_FINDINGS: usize = 40;
const MOST_CONSEQUENCES: usize = 10;
const LONGEST_TRACE: usize = 60;

pub fn section(diagnosis: Option<&Diagnosis>) -> String {
    let mut text = heading("Findings");
    let Some(diagnosis) = diagnosis else {
        return text + &paragraph("Nothing was checked: the limit of time or memory came first.");
    };
    text += &paragraph(&format!("{} {}", extent(diagnosis), tally(diagnosis)));
    text.extend(diagnosis.agreement().map(|agreement| paragraph(&escaped(&agreement))));
    text.extend(diagnosis.invariant_summary().map(|summary| paragraph(&escaped(&summary))));
    for goal in &diagnosis.goals {
        let outcome = match &goal.shortest_plan {
            Some(plan) => format!("the shortest plan has {}", counted(plan.len(), "action")),
            None if goal.is_unsolvable => "there is no plan".into(),
            None => "no plan was found".into(),
        };
        text += &paragraph(&format!("For {}, {outcome}.", escaped(&goal.goal)));
    }
    text.extend(diagnosis.findings.iter().take(MOST_FINDINGS).map(finding));
    if diagnosis.findings.len() > MOST_FINDINGS {
        let more = counted(diagnosis.findings.len() - MOST_FINDINGS, "more finding");
        text +=
            &paragraph(&format!("\\emph{{Left out here: {more}. \\texttt{{sitcalc check}} prints all.}}"));
    }
    text
}

fn extent(diagnosis: &Diagnosis) -> String {
    let explored = match (diagnosis.states, diagnosis.complete) {
        (0, _) => "no state".into(),
        (1, true) => "the only reachable state".into(),
        (states, true) => format!("all {states} reachable states"),
        (states, false) => format!("the first {}, of more that can be reached", counted(states, "state")),
    };
    format!("The check read the clauses and explored {explored}.")
}

fn tally(diagnosis: &Diagnosis) -> String {
    let caveat = diagnosis.caveat();
    let mut counts = Vec::new();
    for severity in [Severity::Error, Severity::Warning] {
        match diagnosis.count(severity) {
            0 if caveat.is_some() => {}
            0 => counts.push(format!("no {}s", severity.name())),
            count => counts.push(counted(count, severity.name())),
        }
    }
    match caveat {
        None => format!("It found {}.", listed(&counts)),
        Some(caveat) if counts.is_empty() => format!("That settles nothing, since {caveat}."),
        Some(caveat) => format!("It found {}, and there may be more, since {caveat}.", listed(&counts)),
    }
}

fn finding(finding: &Finding) -> String {
    let Finding { severity, code, statement, advice, instance, trace, consequences, boards, .. } = finding;
    let severity = severity.name();
    let line = statement.line().map(|line| format!(", line {line}"));
    let place = escaped(statement.file()) + &line.unwrap_or_default();
    let mut text = format!(
        "\n\\subsubsection*{{\\textcolor{{{severity}}}{{{severity}: {code}}}\\quad\\normalfont {place}}}\n"
    );
    text += &paragraph(&escaped(statement.message()));
    let labelled = |label: &str, text: &str| paragraph(&format!("\\emph{{{label}:}} {text}"));
    text.extend(consequences.iter().take(MOST_CONSEQUENCES).map(|it| labelled("So", &escaped(it))));
    if let more @ 1.. = consequences.len().saturating_sub(MOST_CONSEQUENCES) {
        text += &labelled("Left out here", &counted(more, "more consequence"));
    }
    text.extend(instance.iter().map(|facts| {
        labelled("Instance", &some_of(&Vec::from_iter(facts.lines().map(String::from)), LONGEST_TRACE))
    }));
    let story = trace.iter().filter(|actions| !actions.is_empty());
    text.extend(story.map(|actions| labelled("Story", &some_of(actions, LONGEST_TRACE))));
    if !boards.is_empty() {
        let pictures =
            boards.iter().map(|(caption, it)| (escaped(caption), diagram::state(it, Size::HalfPage)));
        text += &diagram::gallery(pictures);
        let legend = diagram::legend(boards.iter().map(|board| &board.1));
        text += &format!("\\nopagebreak{{\\centering\\small {legend}\\par}}\n");
    }
    text.extend(advice.iter().map(|advice| labelled("Try", &escaped(advice))));
    text
}

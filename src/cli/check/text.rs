//! A diagnosis for people.

use anstyle::AnsiColor;

use crate::check::{Diagnosis, EveryInstance, Finding};
use crate::diagnostic::Severity;
use crate::print::{Palette, diagram};
use crate::text::{counted, printable};

const WIDTH: usize = 100;

pub fn whole(file: &str, diagnosis: &Diagnosis, palette: Palette) -> String {
    let mut text: String = diagnosis.findings.iter().map(|it| finding(it, palette) + "\n").collect();
    text += &glossary(&diagnosis.generality.glossary);
    text += &format!("{}: {}.\n", printable(file), tally(diagnosis, palette));
    let states = counted(diagnosis.states, "state");
    text += &match diagnosis.states {
        0 => "No state was explored.".into(),
        1 if diagnosis.complete => "Explored the only reachable state.".into(),
        count if diagnosis.complete => format!("Explored all {count} reachable states."),
        _ if diagnosis.is_complete_on_objects => {
            format!("Explored the {states} that actions on its own objects reach.")
        }
        _ => format!("Explored the first {states}; there are more."),
    };
    if let Some(agreement) = diagnosis.agreement() {
        text += &format!(" {agreement}");
    }
    text.push('\n');
    text.extend(diagnosis.invariant_summary().map(|summary| printable(&summary) + "\n"));
    if let (None, Some(plan)) = (&diagnosis.shortest_plan, &diagnosis.unproven_plan) {
        let length = counted(plan.len(), "action");
        text += &format!("A plan has {length}, and a shorter one is not ruled out:\n{}", wrapped("  ", plan));
    } else if diagnosis.goals.is_empty() && (diagnosis.is_plannable || diagnosis.shortest_plan.is_some()) {
        text += &outcome(diagnosis.shortest_plan.as_deref(), diagnosis.is_unsolvable());
    }
    for goal in &diagnosis.goals {
        let outcome = outcome(goal.shortest_plan.as_deref(), goal.is_unsolvable);
        text += &format!("{}: {outcome}", printable(&goal.goal));
    }
    text
}

fn glossary(entries: &[(String, String)]) -> String {
    let Some(width) = entries.iter().map(|entry| printable(&entry.0).chars().count()).max() else {
        return String::new();
    };
    let lines =
        entries.iter().map(|(pattern, meaning)| format!("  {:width$}  {meaning}\n", printable(pattern)));
    format!("The theory was read as Sokoban in this way:\n{}\n", lines.collect::<String>())
}

fn outcome(plan: Option<&[String]>, is_unsolvable: bool) -> String {
    match plan {
        Some([]) => "The empty plan reaches the goal.\n".into(),
        Some(plan) => {
            format!("The shortest plan has {}:\n{}", counted(plan.len(), "action"), wrapped("  ", plan))
        }
        None if is_unsolvable => "There is no plan.\n".into(),
        None => "No plan was found.\n".into(),
    }
}

/// A diagnosis on one line, with the first finding that is more than a note.
pub fn line(file: &str, diagnosis: &Diagnosis, palette: Palette) -> String {
    let mut parts = vec![tally(diagnosis, palette)];
    let more = if diagnosis.complete { "" } else { " or more" };
    if diagnosis.states > 0 {
        parts.push(counted(diagnosis.states, "state") + more);
    }
    parts.extend(diagnosis.shortest_plan.as_ref().map(|plan| format!("a plan of {}", plan.len())));
    if !diagnosis.goals.is_empty() {
        let solved = diagnosis.goals.iter().filter(|goal| goal.shortest_plan.is_some()).count();
        parts.push(format!("a plan for {solved} of {}", counted(diagnosis.goals.len(), "goal")));
    }
    if diagnosis.every_instance == Some(EveryInstance::Proved) {
        parts.push("proved to be as the reference".into());
    } else if diagnosis.matches_reference == Some(true) {
        parts.push("as the reference on this instance".into());
    }
    let first =
        diagnosis.findings.first().filter(|first| first.severity != Severity::Note || diagnosis.states == 0);
    parts.extend(first.map(|first| first.statement.to_string()));
    format!("{}: {}\n", printable(file), parts.join("; "))
}

fn tally(diagnosis: &Diagnosis, palette: Palette) -> String {
    let count = |severity: Severity| match diagnosis.count(severity) {
        0 => None,
        count => Some(palette.paint(&counted(count, severity.name()), colour(severity))),
    };
    let mut parts: Vec<String> = [Severity::Error, Severity::Warning].into_iter().filter_map(count).collect();
    // An error is an answer, however little was checked.
    if diagnosis.count(Severity::Error) == 0 {
        parts.extend(diagnosis.caveat().map(|caveat| palette.paint(&caveat, AnsiColor::BrightYellow)));
    }
    if parts.is_empty() {
        palette.paint("no errors, no warnings", AnsiColor::BrightGreen)
    } else {
        parts.join(", ")
    }
}

fn colour(severity: Severity) -> AnsiColor {
    [AnsiColor::BrightRed, AnsiColor::BrightYellow, AnsiColor::BrightCyan][severity as usize]
}

pub fn finding(finding: &Finding, palette: Palette) -> String {
    let label =
        palette.paint(&format!("{}[{}]", finding.severity.name(), finding.code), colour(finding.severity));
    let mut text = format!("{label}: {:#}\n", finding.statement);
    text.extend(finding.consequences.iter().map(|consequence| format!("  So: {}\n", printable(consequence))));
    if let Some(facts) = &finding.instance {
        let label = if finding.is_on_a_small_level { "  Level: " } else { "  Instance: " };
        text += &filled(label, facts.lines().map(printable));
    }
    if let Some(actions @ [_, ..]) = finding.trace.as_deref() {
        text += &wrapped("  Story: ", actions);
    }
    text += &diagram::side_by_side(&finding.boards);
    text.extend(finding.advice.iter().map(|advice| format!("  Try: {}\n", printable(advice))));
    text
}

/// Actions after a label, with commas, on as many lines as they need.
fn wrapped(label: &str, actions: &[String]) -> String {
    let comma = |index: usize| if index + 1 < actions.len() { "," } else { "" };
    filled(label, actions.iter().enumerate().map(|(index, action)| printable(action) + comma(index)))
}

fn filled(label: &str, items: impl Iterator<Item = String>) -> String {
    let mut text = String::new();
    let mut line = label.to_owned();
    for item in items {
        if line.len() > label.len() && line.len() + item.trim_end_matches(',').len() > WIDTH {
            text += &format!("{}\n", line.trim_end());
            line = " ".repeat(label.len());
        }
        line += &format!("{item} ");
    }
    text + line.trim_end() + "\n"
}

//! Plans in what `solve` prints for people. Only what `solve` puts around a plan is passed over, so that no step is.

use super::section::LevelSection;
use crate::syntax::document::Markup;
use crate::watch;

/// How the line starts that says why there is no plan.
const FAILURES: [&str; 7] = [
    "Unsolvable: ",
    "Undecided: ",
    "Out of time: ",
    "Out of memory: ",
    "No answer: ",
    "Invalid.",
    "Fault in sitcalc: ",
];
const SUCCESSES: [&str; 6] =
    [SKIPPED, "Executed ", "Solved in ", "Solved already: ", "Solved: score ", "Solved: the value is "];
const SKIPPED: &str = "Skipped, since the file has ";
const BEST_PLAN: &str = "The best plan found has ";
/// Standard error may have gone to the same file.
const REMARKS: [&str; 2] = ["warning: ", "working: "];

pub fn is_printout(text: &str) -> bool {
    let has_heading = || text.lines().any(|line| heading(line).is_some());
    text.lines().any(is_verdict)
        || has_heading() && text.lines().any(|line| line.trim_start().starts_with("1  "))
}

/// None unless the text is a printout, or has a heading at its top as one does.
pub fn sections(text: &str, is_game: bool) -> Option<Vec<LevelSection>> {
    if !is_printout(text) && text.trim_start().lines().next().and_then(heading).is_none() {
        return None;
    }
    let lines: Vec<&str> = text.lines().collect();
    let mut sections = Vec::new();
    let mut first_line = 1;
    for part in lines.chunk_by(|_, next| heading(next).is_none()) {
        if part.iter().any(|line| heading(line).is_some() || is_verdict(line)) {
            sections.push(section(part, first_line, is_game));
        }
        first_line += part.len();
    }
    Some(sections)
}

fn section(lines: &[&str], line: usize, is_game: bool) -> LevelSection {
    let Heading { file, level, title } = heading(lines[0]).unwrap_or_default();
    let end = lines.iter().position(|line| is_verdict(line)).unwrap_or(lines.len());
    let (body, summary) = lines.split_at(end);
    let verdict = summary.first().copied().unwrap_or_default();
    let mut listed = actions(body, is_game);
    if verdict.contains(" 0 moves") || summary.iter().any(|line| line.contains("these 0 moves")) {
        listed.clear();
    }
    let letters = summary
        .iter()
        .find(|line| ["Solved in ", SKIPPED, BEST_PLAN].iter().any(|start| line.starts_with(start)));
    let plan = match letters.and_then(|line| line.rsplit_once(": ")) {
        _ if !listed.trim().is_empty() => Ok(listed),
        Some((_, letters)) => Ok(letters.to_owned()),
        None if FAILURES.iter().any(|start| verdict.starts_with(start)) => Err(verdict.to_owned()),
        // In `Level 2: rR`, what looks like a title is the plan.
        None if verdict.is_empty() => Ok(title.to_owned()),
        None => Ok(String::new()),
    };
    LevelSection { file: file.map(str::to_owned), level, line, plan }
}

/// The lines, with those left empty that are no part of the plan.
fn actions(lines: &[&str], is_game: bool) -> String {
    let mut text = String::new();
    let mut has_begun = false;
    let mut is_in_remark = false;
    for line in lines {
        // A game's board follows its moves, and has numbered rows too.
        if is_game && has_begun && line.trim().is_empty() {
            break;
        }
        let is_remark = REMARKS.iter().any(|start| line.starts_with(start));
        is_in_remark = is_remark || is_in_remark && line.starts_with("    ") && !line.contains(" 1  ");
        if !is_in_remark && heading(line).is_none() && !is_board(line) {
            text += line;
            has_begun = true;
        }
        text.push('\n');
    }
    text
}

fn is_verdict(line: &str) -> bool {
    FAILURES.iter().chain(&SUCCESSES).chain([&BEST_PLAN]).any(|start| line.starts_with(start))
}

/// A row, the numbers of the columns, a line of the legend, or a blank.
fn is_board(line: &str) -> bool {
    let line = line.trim();
    let is_drawn = |sign: char| "#@+$*. ".contains(sign) || sign.is_ascii_digit();
    let is_lettered = line.contains('#') && line.chars().all(|sign| is_drawn(sign) || sign.is_alphabetic());
    let is_legend = line.get(1..).is_some_and(|rest| rest.starts_with(" is ") && rest.contains(", for "));
    line.chars().all(is_drawn) || is_lettered || is_legend
}

/// What the line above a level's output says about it.
#[derive(Default)]
struct Heading<'a> {
    file: Option<&'a str>,
    level: Option<usize>,
    title: &'a str,
}

/// `Level 3`, `a.xsb, level 3` or `a.pl`, each with a title or without.
fn heading(line: &str) -> Option<Heading<'_>> {
    watch::tick();
    let (place, title) = line.split_once(": ").unwrap_or((line.trim_end().trim_end_matches(':'), ""));
    if let Some(level) = place.strip_prefix("Level ").and_then(|number| number.parse().ok()) {
        return Some(Heading { file: None, level: Some(level), title });
    }
    if let Some((file, number)) = place.rsplit_once(", level ") {
        return Some(Heading { file: Some(file), level: Some(number.parse().ok()?), title });
    }
    let extension = place.rsplit_once('.')?.1.to_ascii_lowercase();
    let has_rules =
        matches!(&extension[..], "pl" | "pddl" | "hrf" | "zrf") || Markup::of_file(place).is_some();
    let is_file = has_rules && !place.contains(['%', '#']);
    is_file.then_some(Heading { file: Some(place), level: Some(1), title: "" })
}

//! Plans as the planning competitions write them: `(move a b)` on each line.

use super::expression::{Expression, parse};
use super::names::constant;
use crate::diagnostic::Error;
use crate::limits::{PLAN_STEPS, PLAN_TOO_LONG};
use crate::logic::{Term, Terms, quoted_if_needed};

/// How the last line starts.
pub const COST_COMMENT: &str = "; cost = ";

/// Whether the text is such a plan. An empty one has only comments.
pub fn is_plan(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let Some(first) = lines.clone().find(|line| !line.starts_with(';')) else {
        return lines.next().is_some();
    };
    first.trim_start_matches(|c: char| c.is_ascii_digit() || ".: \t".contains(c)).starts_with('(')
}

/// The actions of a plan for a theory that was read from PDDL.
pub fn read_plan(terms: &mut Terms, name: &str, text: &str) -> Result<Vec<Term>, Error> {
    let lower_case = text.to_ascii_lowercase();
    let read = parse(&lower_case, 0).and_then(|steps| actions(&steps, terms));
    read.map_err(|error| {
        let bytes = error.span().map(|span| span.bytes()).unwrap_or_default();
        Error::new(name, error.message()).at_bytes(text, bytes)
    })
}

fn actions(steps: &[Expression], terms: &mut Terms) -> Result<Vec<Term>, Error> {
    let mut actions = Vec::new();
    for step in steps.iter().filter(|step| !step.word().is_some_and(is_time)) {
        let Some([name, objects @ ..]) = step.list() else {
            return Err(step.expected("an action in brackets, such as `(move a b)`"));
        };
        let objects = objects.iter().map(|object| Ok(constant(object.name("an object")?, &[], terms)));
        let objects = objects.collect::<Result<Vec<Term>, Error>>()?;
        actions.push(constant(name.name("an action")?, &objects, terms));
        if actions.len() > PLAN_STEPS {
            return Err(step.slip(PLAN_TOO_LONG));
        }
    }
    Ok(actions)
}

/// Some planners write `3:` before a step, and `[1]` after it.
fn is_time(word: &str) -> bool {
    word.chars().all(|c| c.is_ascii_digit() || ".:[]".contains(c))
}

/// For a theory in another language, whose arguments may be any terms. Each line keeps its number.
pub fn plan_in_prolog(text: &str) -> String {
    let call = |line: &str| {
        let step = line.trim().strip_prefix('(')?.strip_suffix(')')?;
        let with_arguments =
            |(name, arguments): (&str, &str)| format!("{name}({})", arguments.replace(' ', ","));
        Some(step.split_once(' ').map_or(step.into(), with_arguments))
    };
    let lines = text
        .lines()
        .map(|line| if line.starts_with(';') { String::new() } else { call(line).unwrap_or(line.into()) });
    lines.map(|line| line + "\n").collect()
}

/// `has_unit_costs` if the cost is the number of actions.
pub fn write_plan(actions: &[Term], cost: u64, has_unit_costs: bool, terms: &Terms) -> String {
    let word = |term: Term| match terms.parts(term).filter(|_| terms.has_hyphenated_names) {
        Some((name, _)) => terms.name(name).to_ascii_lowercase(),
        None => terms.show(term),
    };
    let mut text = String::new();
    for &action in actions {
        let name = match terms.parts(action) {
            Some((name, [_, ..])) if !terms.has_hyphenated_names => quoted_if_needed(terms.name(name)),
            _ => word(action),
        };
        let arguments: String = terms.arguments(action).iter().map(|&it| format!(" {}", word(it))).collect();
        text += &format!("({name}{arguments})\n");
    }
    text + &format!("{COST_COMMENT}{cost} ({} cost)\n", if has_unit_costs { "unit" } else { "general" })
}

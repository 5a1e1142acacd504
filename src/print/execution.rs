//! The executions of a Golog program, and why there is none.

use serde::Serialize;

use super::solution::numbered_lines;
use super::{Palette, board, json_line};
use crate::sokoban::lurd;
use crate::tasks::Execution;
use crate::text::{counted, plan_length, printable};

/// Of a longer way into a dead end, only the last so many actions are shown.
const MOST_ACTIONS_SHOWN: usize = 30;

#[derive(Serialize)]
struct Row<'a> {
    actions: &'a [String],
    moves: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pushes: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lurd: Option<String>,
}

fn row(execution: &Execution) -> Row<'_> {
    let steps = execution.steps.as_deref();
    let pushes = steps.map(|steps| steps.iter().filter(|step| step.is_push).count());
    Row { actions: &execution.actions, moves: execution.actions.len(), pushes, lurd: steps.map(lurd) }
}

pub fn as_json(execution: &Execution) -> String {
    json_line(&row(execution))
}

/// As a list that `verify` reads.
pub fn on_one_line(execution: &Execution) -> String {
    format!("[{}]\n", printable(&execution.actions.join(", ")))
}

/// A line for each action, and the boards if it has them.
pub fn in_full(execution: &Execution, palette: Palette) -> String {
    let line = numbered_lines(&execution.actions, palette);
    let mut text =
        execution.boards.iter().map(|(start, _)| board::framed(start, palette) + "\n").collect::<String>();
    for index in 0..execution.actions.len() {
        text += &line(index, None);
        if let Some(board) = execution.boards.as_ref().and_then(|(_, boards)| boards.get(&index)) {
            text += &format!("\n{}\n", board::framed(board, palette));
        }
    }
    let summary = match row(execution) {
        Row { moves: moves @ 1.., pushes: Some(pushes), lurd: Some(lurd), .. } => {
            format!("{}: {lurd}", plan_length(moves, pushes))
        }
        Row { moves, .. } => counted(moves, "action") + ".",
    };
    let gap = if text.is_empty() || text.ends_with("\n\n") { "" } else { "\n" };
    format!("{text}{gap}Executed {summary}\n")
}

/// How far a program without an execution gets, and what stops it.
pub fn dead_end(actions: &[String], reasons: &[String]) -> String {
    if reasons.is_empty() {
        return "No execution: every way through the program goes round in a circle.\n".into();
    }
    let mut text = match actions.len() {
        0 => "No execution: the program is stuck at the start.\n".to_owned(),
        count => {
            format!("No execution: the furthest that the program gets is {}.\n\n", counted(count, "action"))
        }
    };
    let first = actions.len().saturating_sub(MOST_ACTIONS_SHOWN);
    if first > 0 {
        text += "  …\n";
    }
    let line = numbered_lines(actions, Palette::Plain);
    text.extend((first..actions.len()).map(|index| line(index, None)));
    text.push('\n');
    text.extend(reasons.iter().map(|reason| format!("{}.\n", printable(reason))));
    text
}

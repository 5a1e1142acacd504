//! Results for people: a level with its plan, and the summary of many.

use std::collections::BTreeMap;
use std::time::Duration;

use crossterm::style::Color;

use super::Status;
use crate::cli::console::Console;
use crate::cli::{Exit, board};
use crate::sokoban::{Level, Metric};
use crate::tasks::{Outcome, Plan, Solution};
use crate::text::{counted, listed, printable};

pub fn level(
    heading: &str,
    solution: &Solution,
    status: &Status,
    with_boards: bool,
    console: &Console,
) -> String {
    // The cause of an invalid level goes to standard error, with its source line.
    let Some(level) = solution.level.as_ref() else {
        let why = status
            .reason
            .as_ref()
            .filter(|_| status.exit != Exit::BadInput)
            .map(|reason| format!(": {reason}"));
        return format!(
            "\n{heading}\n{}{}.\n",
            console.paint(label(status.name), Color::Red),
            why.unwrap_or_default()
        );
    };
    let mut text = format!("\n{heading}\n\n{}", board::framed(level, console));
    text.extend(board::legend(level).iter().map(|line| format!("  {line}\n")));
    let effort = format!(
        "{} searched in {}.",
        counted(solution.expanded as usize, "position"),
        duration(solution.elapsed)
    );
    let Outcome::Solved(plan) = &solution.outcome else {
        let reason = printable(status.reason.as_deref().unwrap_or_default());
        return format!("{text}\n{}: {reason}.\n{effort}\n", console.paint(label(status.name), Color::Red));
    };
    let solved = console.paint("Solved", Color::Green);
    if plan.moves() == 0 {
        return format!("{text}\n{solved} already: every crate starts on a target, so the plan is empty.\n");
    }
    let claim = match plan.optimal() {
        Some(Metric::Moves) => "Proven: no plan has fewer actions",
        Some(Metric::Pushes) => "Proven: no plan has fewer pushes",
        None => "A shorter plan may exist",
    };
    let (moves, pushes) = (counted(plan.moves(), "action"), counted(plan.pushes().unwrap_or(0), "push"));
    text += &format!("\n{}\n", actions(level.clone(), plan, with_boards, console).trim_end());
    text += &format!("\n{solved} in {moves}, {pushes}: {}\n", plan.lurd().unwrap_or_default());
    text + &format!("{claim}. {effort}\n")
}

/// The remarks are Prolog comments, so that these lines can be given to `verify` as they are.
fn actions(mut level: Level, plan: &Plan, with_boards: bool, console: &Console) -> String {
    let actions: Vec<String> = plan.actions().iter().map(|action| printable(action)).collect();
    let digits = actions.len().to_string().len();
    let widest = actions.iter().map(|action| action.chars().count()).max().unwrap_or(0).min(60);
    let mut text = String::new();
    for ((action, &step), number) in actions.iter().zip(&plan.steps).zip(1..) {
        match level.advance(step).cloned() {
            None => text += &format!("  {number:digits$}  {action}\n"),
            Some(pushed) => {
                let remark = printable(&format!("% {} to {}", pushed.name, level.cell_name(pushed.cell)));
                text += &format!(
                    "  {number:digits$}  {action:widest$}  {}\n",
                    console.paint(&remark, Color::DarkGrey)
                );
                text.extend(with_boards.then(|| format!("\n{}\n", board::framed(&level, console))));
            }
        }
    }
    text
}

fn label(status: &str) -> &'static str {
    match status {
        "unsolvable" => "Unsolvable",
        "timeout" => "Out of time",
        "out-of-memory" => "Out of memory",
        "invalid" => "Invalid",
        _ => "Fault in sitcalc",
    }
}

fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ ..1.0 => format!("{:.1} ms", seconds * 1000.0),
        seconds => format!("{seconds:.1} s"),
    }
}

/// A level's part in the summary.
pub enum Tally {
    Solved { moves: usize, pushes: usize, is_proven: bool },
    Unsolved { label: &'static str, level: String },
}

impl Tally {
    pub fn new(level: String, status: &Status, plan: Option<&Plan>) -> Self {
        match plan {
            Some(plan) => Self::Solved {
                moves: plan.moves(),
                pushes: plan.pushes().unwrap_or(0),
                is_proven: plan.optimal().is_some(),
            },
            None => Self::Unsolved { label: label(status.name), level },
        }
    }
}

#[derive(Default)]
pub struct Summary {
    levels: usize,
    finished: usize,
    solved: usize,
    proven: usize,
    moves: usize,
    pushes: usize,
    unsolved: BTreeMap<&'static str, Vec<String>>,
}

impl Summary {
    pub fn new(levels: usize) -> Self {
        Self { levels, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.finished == 0
    }

    pub fn add(&mut self, tally: Tally) {
        self.finished += 1;
        match tally {
            Tally::Solved { moves, pushes, is_proven } => {
                self.solved += 1;
                self.proven += usize::from(is_proven);
                self.moves += moves;
                self.pushes += pushes;
            }
            Tally::Unsolved { label, level } => self.unsolved.entry(label).or_default().push(level),
        }
    }

    pub fn show(&self, elapsed: Duration) -> String {
        let Self { levels, solved, proven, .. } = self;
        let mut text = format!("\nSolved {solved} of {levels} levels in {}", duration(elapsed));
        if *solved > 0 {
            text += &format!(
                ": {}, {}; {proven} proven optimal",
                counted(self.moves, "action"),
                counted(self.pushes, "push")
            );
        }
        text += ".\n";
        text.extend(self.unsolved.iter().map(|(label, names)| {
            format!("{label}: {} ({}).\n", counted(names.len(), "level"), listed(names))
        }));
        text.extend(
            (self.finished < *levels).then(|| {
                format!("Interrupted: {} not finished.\n", counted(levels - self.finished, "level"))
            }),
        );
        text
    }
}

//! What solving gave, in each format.

mod game;
mod json;
mod text;

use anstyle::AnsiColor;
use serde::Deserialize;

use super::{Palette, json_line};
use crate::search::Limit;
use crate::sokoban::formats::sok;
use crate::sokoban::{Level, Metric, Optimize, Step};
use crate::tasks::{Outcome, Plan, Puzzle, Solution};
use crate::text::{counted, printable};

/// The kind of plan, as the command line and the workbench name it.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum OptimizeChoice {
    /// Fewest actions where a fixed amount of work proves it, or else the shortest plan found
    Auto,
    /// Fewest actions, proven
    Moves,
    /// Fewest pushes, proven
    Pushes,
    /// Fewest pushes, and among those plans fewest actions, proven
    PushesMoves,
    /// Fewest actions, and among those plans fewest pushes, proven
    MovesPushes,
    /// Least total cost, proven; an action costs 1 unless the theory says otherwise
    Cost,
    /// The first plan found, as fast as possible
    None,
}

impl From<OptimizeChoice> for Optimize {
    fn from(kind: OptimizeChoice) -> Self {
        match kind {
            OptimizeChoice::Auto => Self::Auto,
            OptimizeChoice::Moves => Self::Moves,
            OptimizeChoice::Pushes => Self::Pushes,
            OptimizeChoice::PushesMoves => Self::PushesMoves,
            OptimizeChoice::MovesPushes => Self::MovesPushes,
            OptimizeChoice::Cost => Self::Cost,
            OptimizeChoice::None => Self::None,
        }
    }
}

/// A format for the results of `solve`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    /// The board, the numbered actions and what is proven
    Text,
    /// A line of letters for each plan
    Lurd,
    /// A do(…) term for each plan, which Prolog reads
    Term,
    /// One object a line, for every level
    Json,
    /// The collection with its solutions, for other Sokoban programs
    Sok,
    /// An action in brackets on each line, as the planning competitions write a plan
    Ipc,
}

/// How solving ended, in words.
pub struct Status {
    /// The word that JSON has for it.
    pub name: &'static str,
    /// The words that people see.
    pub label: &'static str,
    pub reason: Option<String>,
    /// What a search that a limit has ended has proven.
    bound: Option<String>,
}

impl Status {
    /// `reached` gives the sentence for a limit.
    pub fn of(solution: &Solution, optimize: Optimize, reached: impl Fn(Limit) -> String) -> Self {
        let obstacle = solution.game.as_ref().and_then(|analysis| analysis.obstacle);
        let (name, label, reason) = match (&solution.outcome, obstacle.or(solution.obstacle.as_deref())) {
            (Outcome::Solved(_), _) => ("solved", "Solved", None),
            (Outcome::Unsolvable(reason), _) => ("unsolvable", "Unsolvable", Some(reason.clone())),
            (Outcome::Timeout, Some(obstacle)) => ("timeout", "Undecided", Some(obstacle.to_owned())),
            (Outcome::Timeout, None) => ("timeout", "Out of time", Some(reached(Limit::Time))),
            (Outcome::OutOfMemory, _) => ("out-of-memory", "Out of memory", Some(reached(Limit::Memory))),
            (Outcome::Interrupted, _) => ("interrupted", "Stopped", Some(reached(Limit::Cancelled))),
            (Outcome::Invalid(error), _) => ("invalid", "Invalid", Some(error.to_string())),
            (Outcome::Fault(reason), _) => ("error", "Fault in sitcalc", Some(reason.clone())),
        };
        let counts_pushes = optimize.metric().map(Metric::first) == Some(Metric::Pushes);
        let unit = if counts_pushes { "push" } else { "action" };
        let bound = solution.lower_bound.filter(|&bound| bound > 0).map(|bound| match optimize {
            Optimize::Cost => format!("no plan costs less than {bound}"),
            _ => format!("no plan has fewer than {}", counted(bound, unit)),
        });
        Self { name, label, reason, bound }
    }
}

/// One puzzle's solution, ready to be written in any format.
pub struct Printout<'a> {
    pub puzzle: &'a Puzzle,
    pub solution: &'a Solution,
    pub status: &'a Status,
    pub heading: &'a str,
}

impl Printout<'_> {
    pub fn write(&self, format: Format, with_boards: bool, palette: Palette) -> String {
        let plan = self.solution.plan();
        let steps = plan.and_then(|plan| plan.steps.as_deref());
        match format {
            Format::Text => text::level(self, with_boards, palette),
            Format::Json => json_line(&self.row()),
            Format::Lurd => plan.and_then(Plan::lurd).map(|lurd| lurd + "\n").unwrap_or_default(),
            Format::Term => plan.map(|plan| plan.term() + "\n").unwrap_or_default(),
            Format::Ipc => plan.map(Plan::in_ipc_format).unwrap_or_default(),
            Format::Sok => as_sok(self.puzzle, self.solution.level.as_ref(), steps),
        }
    }
}

/// A level in the .sok format, with a plan that falls short of the goal as a snapshot.
pub fn unfinished_sok(puzzle: &Puzzle, level: &Level, plan: &Plan) -> String {
    as_sok(puzzle, Some(level), None) + &sok::snapshot(plan.steps.as_deref().unwrap_or_default())
}

/// A level written afresh, and not copied from its file.
pub fn as_sok(puzzle: &Puzzle, level: Option<&Level>, solution: Option<&[Step]>) -> String {
    sok::level(&title_of(puzzle), level, puzzle.entry(), solution)
}

pub fn title_of(puzzle: &Puzzle) -> String {
    puzzle.title().map_or_else(|| format!("Level {}", puzzle.number()), str::to_owned)
}

/// Gives the line for the action of an index, with its remark, in columns that suit all the actions.
/// Remarks are Prolog comments, so that the lines can be given to `verify` as they are.
pub fn numbered_lines(
    actions: &[String],
    palette: Palette,
) -> impl Fn(usize, Option<&str>) -> String + use<> {
    let actions: Vec<String> = actions.iter().map(|action| printable(action)).collect();
    let digits = actions.len().to_string().len();
    let widest = actions.iter().map(|action| action.chars().count()).max().unwrap_or(0).min(60);
    move |index, remark| {
        let remark =
            remark.map(|remark| palette.paint(&format!("% {}", printable(remark)), AnsiColor::BrightBlack));
        let line =
            format!("  {:digits$}  {:widest$}  {}", index + 1, actions[index], remark.unwrap_or_default());
        format!("{}\n", line.trim_end())
    }
}

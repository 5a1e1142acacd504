//! What solving gave, in each format.

mod game;
mod json;
mod text;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::{Palette, json_line};
use crate::search::Limit;
use crate::sokoban::formats::sok;
use crate::sokoban::{Level, Optimize, Step};
use crate::tasks::{Outcome, Plan, Puzzle, Solution};

#[derive(Clone, Copy, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Fewest actions where a fixed amount of work proves it, or else the shortest plan found
    Auto,
    /// Fewest actions, proven
    Moves,
    /// Fewest pushes, proven
    Pushes,
    /// The first plan found, as fast as possible
    None,
}

impl From<Kind> for Optimize {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Auto => Self::Auto,
            Kind::Moves => Self::Moves,
            Kind::Pushes => Self::Pushes,
            Kind::None => Self::None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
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
}

pub struct Status {
    /// As JSON has it.
    pub name: &'static str,
    pub reason: Option<String>,
    /// More time would not have helped.
    has_obstacle: bool,
    /// What a lower bound counts.
    unit: &'static str,
}

impl Status {
    /// `reached` words a limit.
    pub fn of(solution: &Solution, optimize: Optimize, reached: impl Fn(Limit) -> String) -> Self {
        let obstacle = solution.standing.as_ref().and_then(|standing| standing.obstacle);
        let obstacle = obstacle.or(solution.obstacle.as_deref());
        let (name, reason) = match &solution.outcome {
            Outcome::Solved(_) => ("solved", None),
            Outcome::Unsolvable(reason) => ("unsolvable", Some(reason.clone())),
            Outcome::Timeout => {
                ("timeout", Some(obstacle.map_or_else(|| reached(Limit::Time), str::to_owned)))
            }
            Outcome::OutOfMemory => ("out-of-memory", Some(reached(Limit::Memory))),
            Outcome::Invalid(error) => ("invalid", Some(error.to_string())),
            Outcome::Fault(reason) => ("error", Some(reason.clone())),
        };
        Self {
            name,
            reason,
            has_obstacle: obstacle.is_some(),
            unit: if optimize == Optimize::Pushes { "push" } else { "action" },
        }
    }

    /// For a level that is not solved.
    pub fn label(&self) -> &'static str {
        match self.name {
            "unsolvable" => "Unsolvable",
            "timeout" if self.has_obstacle => "Undecided",
            "timeout" => "Out of time",
            "out-of-memory" => "Out of memory",
            "invalid" => "Invalid",
            _ => "Fault in sitcalc",
        }
    }
}

pub struct Printout<'a> {
    pub puzzle: &'a Puzzle,
    pub solution: &'a Solution,
    pub status: &'a Status,
    pub heading: &'a str,
}

impl Printout<'_> {
    pub fn row(&self) -> impl Serialize {
        json::row(self.puzzle, self.solution, self.status)
    }

    pub fn write(&self, format: Format, with_boards: bool, palette: Palette) -> String {
        let (Self { puzzle, solution, status, heading }, plan) = (self, self.solution.plan());
        match format {
            Format::Text => text::level(heading, solution, status, with_boards, palette),
            Format::Json => json_line(&self.row()),
            Format::Lurd => plan.and_then(Plan::lurd).map(|lurd| lurd + "\n").unwrap_or_default(),
            Format::Term => plan.map(|plan| plan.term() + "\n").unwrap_or_default(),
            Format::Sok => {
                as_sok(puzzle, solution.level.as_ref(), plan.and_then(|plan| plan.steps.as_deref()))
            }
        }
    }
}

/// A level in the .sok format, with a plan that falls short of the goal as a snapshot.
pub fn unfinished_sok(puzzle: &Puzzle, level: &Level, plan: &Plan) -> String {
    as_sok(puzzle, Some(level), None) + &sok::snapshot(plan.steps.as_deref().unwrap_or_default())
}

/// A level written afresh, and not copied from its file.
pub fn as_sok(puzzle: &Puzzle, level: Option<&Level>, solution: Option<&[Step]>) -> String {
    let title = puzzle.title().map_or_else(|| format!("Level {}", puzzle.number()), str::to_owned);
    sok::level(&title, level, puzzle.entry(), solution)
}

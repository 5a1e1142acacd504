//! `sitcalc verify`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anstyle::AnsiColor;
use clap::ValueHint;
use serde::Serialize;

use super::console::Console;
use super::input::{PlanSource, Selection, saved_plan, several_levels_without_a_plan};
use super::limits::{LimitFlags, deadline_for, none_by_default, run_alone, watchdog, work_on};
use super::{Exit, TextOrJson, signals};
use crate::diagnostic::Error;
use crate::files::file_error;
use crate::print::{by_player, heading, json_line, picture};
use crate::sokoban::formats::SavedGame;
use crate::stop::within_limits;
use crate::tasks::{PlanText, Puzzle, Verdict, Verifier, verify_text};
use crate::text::{counted, plan_cost, plan_length, printable};
use crate::watch;

/// Replay a plan through the axioms, or all the plans that a file has saved
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sitcalc verify levels.xsb --level 2 rddLruulDuullddR
  sitcalc verify level.pl 'do(push(loc2-1,east), do(move(loc1-1,loc2-1), s0))'
  sitcalc verify level.xsb --plan-file plan.txt --axioms mine.pl
  sitcalc verify solved.sok")]
#[command(mut_arg("level", several_levels_without_a_plan))]
#[command(mut_arg("time_limit", none_by_default))]
pub struct VerifyArguments {
    /// A level file, a theory in Prolog (.pl), in logic (.tex, .md, .txt, .fol) or in PDDL (.pddl), or a game (.hrf or .zrf); - reads standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    #[command(flatten)]
    plan: PlanSource,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    limits: LimitFlags,
    /// A goal about S in place of goal(S)
    #[arg(short, long)]
    goal: Option<String>,
    /// How to print the results
    #[arg(short, long, value_enum, default_value_t = TextOrJson::Text, ignore_case = true)]
    format: TextOrJson,
}

#[derive(Serialize)]
struct Row<'a> {
    file: &'a str,
    level: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    plan: Option<&'a str>,
    valid: bool,
    moves: usize,
    pushes: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scores: Option<BTreeMap<&'a str, u8>>,
    #[serde(flatten)]
    flaw: Option<Flaw<'a>>,
}

#[derive(Serialize)]
struct Flaw<'a> {
    reason: &'a str,
    step: Option<usize>,
}

/// How many of the saved games are solutions, are legal but unfinished, or are invalid.
#[derive(Default)]
struct Tally {
    solutions: usize,
    snapshots: usize,
    invalid: usize,
}

pub fn run(arguments: &VerifyArguments, console: &Console) -> Result<Exit, Error> {
    arguments.limits.start_without_default();
    if !arguments.plan.is_given() {
        return verify_saved(arguments, console);
    }
    run_alone(&arguments.file, || {
        let (name, text) = arguments.plan.read(&arguments.file)?.unwrap_or_default();
        let puzzle = arguments.selection.read_one(&arguments.file, console)?;
        let mut warnings = Vec::new();
        let plan = PlanText { name: &name, text: &text, line: 1 };
        let verdict =
            work_on(&puzzle, || verify_text(&puzzle, &plan, arguments.goal.as_deref(), &mut warnings));
        warnings.iter().for_each(|warning| console.warn(warning));
        let verdict = verdict?;
        arguments.print(&puzzle, None, &verdict, console);
        Ok(if verdict.is_valid() { Exit::Yes } else { Exit::No })
    })
}

fn verify_saved(arguments: &VerifyArguments, console: &Console) -> Result<Exit, Error> {
    let while_reading = watchdog(&arguments.file);
    let file = arguments.selection.read(&arguments.file, &arguments.selection.axioms()?, console)?.file;
    drop(while_reading);
    let nothing_to_verify = |cause: &str| {
        let message = format!("there is nothing to verify: no plan was given, and {cause}");
        Err(file_error(&arguments.file, message))
    };
    let puzzles = file.puzzles.iter().filter(|puzzle| !puzzle.saved_games().is_empty());
    if puzzles.clone().next().is_none() {
        let owner =
            if arguments.selection.level.is_some() { "the chosen levels have" } else { "the file has" };
        return nothing_to_verify(&format!("{owner} none saved"));
    }

    signals::cancel_jobs_on_interrupt();
    let mut exit = Exit::Yes;
    let mut tally = Tally::default();
    for puzzle in puzzles.take_while(|_| !watch::is_cancelled()) {
        let verified = within_limits(&heading(puzzle, true), deadline_for(puzzle), || {
            arguments.verify_level(puzzle, &mut tally, console)
        });
        exit = exit.max(verified.unwrap_or_else(|error| console.reject(&error)));
    }
    let Tally { solutions, snapshots, invalid } = tally;
    let games = solutions + snapshots + invalid;
    if arguments.format == TextOrJson::Text && games > 1 {
        let solutions = counted(solutions, "valid solution");
        let snapshots = counted(snapshots, "unfinished snapshot");
        console.print(&format!("\n{solutions}, {snapshots}, {}.\n", counted(invalid, "invalid plan")));
    }
    match exit {
        _ if watch::is_cancelled() => Ok(Exit::Interrupted),
        Exit::Yes if games == 0 => nothing_to_verify("every saved game was skipped"),
        _ => Ok(exit.max(if invalid > 0 { Exit::No } else { Exit::Yes })),
    }
}

impl VerifyArguments {
    fn verify_level(&self, puzzle: &Puzzle, tally: &mut Tally, console: &Console) -> Result<Exit, Error> {
        let mut verifier = Verifier::with_goal(puzzle, self.goal.as_deref())?;
        let mut exit = Exit::Yes;
        for game in puzzle.saved_games() {
            let Ok(plan) = saved_plan(puzzle, game).inspect_err(|warning| console.warn(warning)) else {
                continue;
            };
            match verifier.verify(&plan) {
                Ok(verdict) => {
                    self.print(puzzle, Some(game), &verdict, console);
                    match verdict.failed_step {
                        _ if verdict.is_valid() => tally.solutions += 1,
                        None => tally.snapshots += 1,
                        Some(_) => tally.invalid += 1,
                    }
                }
                Err(error) => exit = exit.max(console.reject(&error)),
            }
        }
        Ok(exit)
    }

    fn print(&self, puzzle: &Puzzle, saved: Option<&SavedGame>, verdict: &Verdict, console: &Console) {
        let title = saved.and_then(|game| game.title.as_deref());
        if verdict.miscased > 0 {
            let letters = counted(verdict.miscased, "letter");
            let message = format!("the case is wrong in {letters}: capitals are for pushes");
            console.warn(&match saved {
                Some(game) => Error::new(puzzle.file(), message).on_line(game.line),
                None => Error::new("plan", message),
            });
        }
        let &Verdict { moves, pushes, cost, failed_step: step, .. } = verdict;
        if self.format == TextOrJson::Json {
            let flaw = verdict.reason.as_deref().map(|reason| Flaw { reason, step });
            let scores = verdict.scores.as_deref().map(by_player);
            let valid = verdict.is_valid();
            let level = puzzle.number();
            let row =
                Row { file: puzzle.file(), level, plan: title, valid, moves, pushes, cost, scores, flaw };
            return console.print(&json_line(&row));
        }
        let length = cost.map_or_else(|| plan_length(moves, pushes), |cost| plan_cost(moves, cost));
        let valid = console.paint("Valid", AnsiColor::BrightGreen);
        let judgement = match (&verdict.reason, &verdict.scores) {
            (None, Some(scores)) => {
                let result = picture::result(scores);
                format!("{valid}: {}; every move is legal, and at the end {result}", counted(moves, "move"))
            }
            (None, None) => format!("{valid}: {length}; every step is possible and the goal holds"),
            _ if saved.is_some() && step.is_none() => {
                format!(
                    "{}: {length}; every step is possible",
                    console.paint("Unfinished", AnsiColor::BrightYellow)
                )
            }
            (Some(reason), _) => {
                format!("{}: {}", console.paint("Invalid", AnsiColor::BrightRed), printable(reason))
            }
        };
        let Some(game) = saved else { return console.print(&format!("{judgement}.\n")) };
        let title = printable(title.unwrap_or("moves"));
        console.print(&format!("{}, {title} (line {}). {judgement}.\n", heading(puzzle, false), game.line));
    }
}

//! `sitcalc verify`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use clap::ValueHint;
use crossterm::style::Color;
use serde::Serialize;

use super::console::Console;
use super::input::{PlanSource, Selection, several_levels_without_a_plan};
use super::limits::{Limits, deadline_for, last_resort, none_by_default, run_alone, work_on};
use super::{Exit, TextOrJson};
use crate::diagnostic::Error;
use crate::print::{by_player, heading, json_line, picture};
use crate::sokoban::formats::SavedGame;
use crate::stop::within_limits;
use crate::tasks::{PlanText, Puzzle, Verdict, Verifier, verify_text};
use crate::text::{counted, printable};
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
pub struct Arguments {
    /// A level file, a .pl file of facts or axioms, or a game (.hrf or .zrf); - reads standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    #[command(flatten)]
    plan: PlanSource,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    limits: Limits,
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
    scores: Option<BTreeMap<&'a str, u8>>,
    #[serde(flatten)]
    flaw: Option<Flaw<'a>>,
}

#[derive(Serialize)]
struct Flaw<'a> {
    reason: &'a str,
    step: Option<usize>,
}

/// How the saved games have fared.
#[derive(Default)]
struct Tally {
    solutions: usize,
    snapshots: usize,
    invalid: usize,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Exit, Error> {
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
        report(&puzzle, None, &verdict, arguments.format, console);
        Ok(if verdict.is_valid() { Exit::Yes } else { Exit::No })
    })
}

fn verify_saved(arguments: &Arguments, console: &Console) -> Result<Exit, Error> {
    let while_reading = last_resort(&arguments.file);
    let file = arguments.selection.read(&arguments.file, &arguments.selection.axioms()?, console)?;
    drop(while_reading);
    let nothing_to_verify = |cause: &str| {
        let message = format!("there is nothing to verify: no plan was given, and {cause}");
        Err(Error::new(&arguments.file.to_string_lossy(), message))
    };
    let puzzles = file.puzzles.iter().filter(|puzzle| !puzzle.saved_games().is_empty());
    if puzzles.clone().next().is_none() {
        let owner = if arguments.selection.is_narrowed() { "the chosen levels have" } else { "the file has" };
        return nothing_to_verify(&format!("{owner} none saved"));
    }
    let cancelled = watch::cancel_flag();
    console.on_interrupt(cancelled.clone());
    let (mut exit, mut tally) = (Exit::Yes, Tally::default());
    for puzzle in puzzles.take_while(|_| !cancelled.load(Relaxed)) {
        let verified = within_limits(&heading(puzzle, true), deadline_for(puzzle), || {
            verify_level(puzzle, &mut tally, arguments, console)
        });
        exit = exit.max(verified.unwrap_or_else(|error| console.reject(&error)));
    }
    let Tally { solutions, snapshots, invalid } = tally;
    if arguments.format == TextOrJson::Text && solutions + snapshots + invalid > 1 {
        let (solutions, snapshots) =
            (counted(solutions, "valid solution"), counted(snapshots, "unfinished snapshot"));
        console.print(&format!("\n{solutions}, {snapshots}, {}.\n", counted(invalid, "invalid plan")));
    }
    match exit {
        _ if cancelled.load(Relaxed) => Ok(Exit::Interrupted),
        Exit::Yes if solutions + snapshots + invalid == 0 => {
            nothing_to_verify("every saved game was skipped")
        }
        _ => Ok(exit.max(if invalid > 0 { Exit::No } else { Exit::Yes })),
    }
}

fn verify_level(
    puzzle: &Puzzle,
    tally: &mut Tally,
    arguments: &Arguments,
    console: &Console,
) -> Result<Exit, Error> {
    let mut verifier = Verifier::with_goal(puzzle, arguments.goal.as_deref())?;
    let mut exit = Exit::Yes;
    for game in puzzle.saved_games() {
        if let Some(kind) = game.foreign_kind() {
            console.warn(
                &Error::new(puzzle.file(), format!("this is {kind}, and is skipped")).on_line(game.line),
            );
            continue;
        }
        let verdict = verifier.verify(&PlanText { name: puzzle.file(), text: &game.moves, line: game.line });
        let Ok(verdict) = verdict.map_err(|error| exit = exit.max(console.reject(&error))) else { continue };
        report(puzzle, Some(game), &verdict, arguments.format, console);
        *match (verdict.is_valid(), verdict.failed_step) {
            (true, _) => &mut tally.solutions,
            (false, None) => &mut tally.snapshots,
            (false, Some(_)) => &mut tally.invalid,
        } += 1;
    }
    Ok(exit)
}

fn report(
    puzzle: &Puzzle,
    saved: Option<&SavedGame>,
    verdict: &Verdict,
    format: TextOrJson,
    console: &Console,
) {
    let title = saved.and_then(|game| game.title.as_deref());
    if verdict.miscased > 0 {
        let message =
            format!("the case is wrong in {}: capitals are for pushes", counted(verdict.miscased, "letter"));
        console.warn(&saved.map_or_else(
            || Error::new("plan", &message),
            |game| Error::new(puzzle.file(), &message).on_line(game.line),
        ));
    }
    let (moves, pushes, step) = (verdict.moves, verdict.pushes, verdict.failed_step);
    if format == TextOrJson::Json {
        let flaw = verdict.reason.as_deref().map(|reason| Flaw { reason, step });
        let row = Row {
            file: puzzle.file(),
            level: puzzle.number(),
            plan: title,
            valid: verdict.is_valid(),
            moves,
            pushes,
            scores: verdict.scores.as_deref().map(by_player),
            flaw,
        };
        return console.print(&json_line(&row));
    }
    let length = format!("{}, {}", counted(moves, "action"), counted(pushes, "push"));
    let judgement = match (&verdict.reason, &verdict.scores) {
        (None, Some(scores)) => format!(
            "{}: {}; every move is legal, and at the end {}",
            console.paint("Valid", Color::Green),
            counted(moves, "move"),
            picture::result(scores)
        ),
        (None, None) => format!(
            "{}: {length}; every step is possible and the goal holds",
            console.paint("Valid", Color::Green)
        ),
        _ if saved.is_some() && step.is_none() => {
            format!("{}: {length}; every step is possible", console.paint("Unfinished", Color::Yellow))
        }
        (Some(reason), _) => format!("{}: {}", console.paint("Invalid", Color::Red), printable(reason)),
    };
    let place = saved.map(|game| {
        format!("{}, {} (line {}). ", heading(puzzle, false), printable(title.unwrap_or("moves")), game.line)
    });
    console.print(&format!("{}{judgement}.\n", place.unwrap_or_default()));
}

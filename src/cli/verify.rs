//! `sitcalc verify`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::ValueHint;
use crossterm::style::Color;
use serde::Serialize;

use super::console::Console;
use super::input::{PlanSource, Selection, several_levels_without_a_plan};
use super::{Exit, TextOrJson};
use crate::error::Error;
use crate::print::{by_player, heading, json_line, picture};
use crate::sokoban::formats::SavedGame;
use crate::tasks::{PlanText, Puzzle, Verdict, Verifier, verify_text};
use crate::text::{counted, printable};

/// Replay a plan through the axioms, or all the plans that a file has saved
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sitcalc verify levels.xsb --level 2 rddLruulDuullddR
  sitcalc verify level.pl 'do(push(loc2-1,east), do(move(loc1-1,loc2-1), s0))'
  sitcalc verify level.xsb --plan-file plan.txt --axioms mine.pl
  sitcalc verify solved.sok")]
#[command(mut_arg("level", several_levels_without_a_plan))]
pub struct Arguments {
    /// A level file, a .pl file of facts or axioms, or a game (.hrf or .zrf); - reads standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    #[command(flatten)]
    plan: PlanSource,
    #[command(flatten)]
    selection: Selection,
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

pub fn run(arguments: &Arguments, console: &Console) -> Result<Exit, Error> {
    let Some((name, text)) = arguments.plan.read(&arguments.file)? else {
        return verify_saved(arguments, console);
    };
    let puzzle = arguments.selection.read_one(&arguments.file, console)?;
    let mut warnings = Vec::new();
    let plan = PlanText { name: &name, text: &text, line: 1 };
    let verdict = verify_text(&puzzle, &plan, arguments.goal.as_deref(), &mut warnings);
    warnings.iter().for_each(|warning| console.warn(warning));
    let verdict = verdict?;
    report(&puzzle, None, &verdict, arguments.format, console);
    Ok(if verdict.is_valid() { Exit::Yes } else { Exit::No })
}

fn verify_saved(arguments: &Arguments, console: &Console) -> Result<Exit, Error> {
    let file = arguments.selection.read(&arguments.file, &arguments.selection.axioms()?, console)?;
    let saved = |puzzle| Puzzle::entry(puzzle).map_or(&[][..], |entry| &entry.saved);
    if file.puzzles.iter().all(|puzzle| saved(puzzle).is_empty()) {
        let owner = if arguments.selection.is_narrowed() { "the chosen levels have" } else { "the file has" };
        let message = format!("there is nothing to verify: no plan was given, and {owner} none saved");
        return Err(Error::new(&arguments.file.to_string_lossy(), message));
    }
    let (mut exit, mut solutions, mut snapshots, mut invalid) = (Exit::Yes, 0, 0, 0);
    for puzzle in file.puzzles.iter().filter(|puzzle| !saved(puzzle).is_empty()) {
        let verifier = Verifier::with_goal(puzzle, arguments.goal.as_deref());
        let Ok(mut verifier) = verifier.map_err(|error| exit = console.reject(&error)) else {
            continue;
        };
        for game in saved(puzzle) {
            if let Some(kind) = game.foreign_kind() {
                console.warn(
                    &Error::new(puzzle.file(), format!("this is {kind}, and is skipped")).on_line(game.line),
                );
                continue;
            }
            let verdict =
                verifier.verify(&PlanText { name: puzzle.file(), text: &game.moves, line: game.line });
            let Ok(verdict) = verdict.map_err(|error| exit = console.reject(&error)) else { continue };
            report(puzzle, Some(game), &verdict, arguments.format, console);
            *match (verdict.is_valid(), verdict.failed_step) {
                (true, _) => &mut solutions,
                (false, None) => &mut snapshots,
                (false, Some(_)) => &mut invalid,
            } += 1;
        }
    }
    if solutions + snapshots + invalid == 0 && exit == Exit::Yes {
        let message = "there is nothing to verify: no plan was given, and every saved game was skipped";
        return Err(Error::new(&arguments.file.to_string_lossy(), message));
    }
    if arguments.format == TextOrJson::Text && solutions + snapshots + invalid > 1 {
        let (solutions, snapshots) =
            (counted(solutions, "valid solution"), counted(snapshots, "unfinished snapshot"));
        console.print(&format!("\n{solutions}, {snapshots}, {}.\n", counted(invalid, "invalid plan")));
    }
    Ok(exit.max(if invalid > 0 { Exit::No } else { Exit::Yes }))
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

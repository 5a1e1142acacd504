//! `sitcalc shorten`.

use std::path::PathBuf;

use clap::{ValueEnum, ValueHint};
use serde::Serialize;

use super::console::Console;
use super::input::{
    InputFile, PlanSource, Selection, only_puzzle, saved_plan, several_levels_without_a_plan,
};
use super::limits::{LimitFlags, watchdog, work_on};
use super::save::{SaveFile, require_place, saving};
use super::{Exit, signals};
use crate::diagnostic::Error;
use crate::files::file_error;
use crate::print::{heading, json_line};
use crate::search::Pool;
use crate::sokoban::formats::sok::Insertion;
use crate::sokoban::{Metric, Step, lurd};
use crate::stop::catch_panic;
use crate::tasks::{Claim, Outcome, PlanText, Puzzle, SavedSolutions, rank, shorten};
use crate::text::{plan_length, printable};
use crate::watch;

/// Improve a solution, or all that a file has saved. None is ever made worse
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sitcalc shorten level.xsb rrlldRRuullDldRR
  sitcalc shorten solved.sok --optimize pushes --time-limit 5
  sitcalc shorten solved.sok --save")]
#[command(
    mut_arg("level", several_levels_without_a_plan),
    mut_arg("axioms", |flag| flag.hide(true)),
    mut_arg("variant", |flag| flag.hide(true))
)]
pub struct ShortenArguments {
    /// A level file, or a .pl file of facts; - reads standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    #[command(flatten)]
    plan: PlanSource,
    #[command(flatten)]
    selection: Selection,
    /// What to have fewer of
    #[arg(short, long, value_enum, default_value_t = Objective::Moves, ignore_case = true)]
    optimize: Objective,
    #[command(flatten)]
    limits: LimitFlags,
    /// How to print the results
    #[arg(short, long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,
    /// Write each better solution into the level file, and skip the levels that an earlier run has done
    #[arg(long)]
    save: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Objective {
    /// Actions
    Moves,
    /// Pushes, and then actions
    Pushes,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// The lengths before and after, and the plan
    Text,
    /// A line of letters for each plan
    Lurd,
    /// One object a line
    Json,
}

#[derive(Serialize)]
struct Row<'a> {
    file: &'a str,
    level: usize,
    title: Option<&'a str>,
    moves_before: usize,
    pushes_before: usize,
    moves: usize,
    pushes: usize,
    lurd: &'a str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    skipped: bool,
}

/// What came of one plan.
enum Report {
    /// The line to print.
    Result(String),
    Remark(String, Exit),
    Warning(Error),
    Error(Error),
}

pub fn run(arguments: &ShortenArguments, console: &Console) -> Result<Exit, Error> {
    let ShortenArguments { file: path, selection, .. } = arguments;
    arguments.limits.start();
    let mut watchdog = Some(watchdog(path));
    let given = arguments.plan.read(path)?;
    let input = selection.read(path, &selection.axioms()?, console)?;
    if arguments.save {
        require_place(&input)?;
    }
    let InputFile { file, bytes, .. } = input;
    let save_file = arguments.save.then(|| SaveFile::new(path, &bytes));
    let puzzles = if given.is_some() { vec![only_puzzle(file, path)?] } else { file.puzzles };
    let mut saved_games = puzzles.iter().flat_map(Puzzle::saved_games);
    if given.is_none() && saved_games.all(|game| game.foreign_kind().is_some()) {
        let message = "there is nothing to shorten: no plan was given, and none is saved";
        return Err(file_error(path, message));
    }
    // Each saved plan is a job of its own, and ending the program for one would lose the others.
    watchdog.take_if(|_| given.is_none());
    let input_bytes = puzzles.iter().map(Puzzle::bytes).sum::<usize>() + bytes.len();
    let pool = arguments.limits.pool(input_bytes + save_file.as_ref().map_or(0, SaveFile::working_bytes));
    signals::cancel_jobs_on_interrupt();
    let mut exit = Exit::Yes;
    let report = |report: Report| match report {
        Report::Result(text) => console.print(&text),
        Report::Remark(text, ended) => {
            console.remark(&text);
            exit = exit.max(ended);
        }
        Report::Warning(warning) => console.warn(&warning),
        Report::Error(error) => exit = exit.max(console.reject(&error)),
    };
    let given = given.as_ref().map(|(name, text)| PlanText { name, text, line: 1 });
    let saved = saving(Vec::from_iter(save_file), console, report, |add, report| {
        for puzzle in puzzles.iter().take_while(|_| !watch::is_cancelled()) {
            let (insertions, reports) = arguments.improve_level(puzzle, given.as_ref(), &pool);
            add(0, insertions);
            reports.into_iter().for_each(&mut *report);
        }
    });
    Ok(if watch::is_cancelled() { Exit::Interrupted } else { exit.max(saved) })
}

impl ShortenArguments {
    fn metric(&self) -> Metric {
        if let Objective::Moves = self.optimize { Metric::Moves } else { Metric::Pushes }
    }

    /// Improves the given plan, or else those that are saved. Gives the lines to add to the file, and what to print.
    fn improve_level(
        &self,
        puzzle: &Puzzle,
        given: Option<&PlanText>,
        pool: &Pool,
    ) -> (Vec<Insertion>, Vec<Report>) {
        let metric = self.metric();
        let saved = match work_on(puzzle, || Ok(self.save.then(|| SavedSolutions::of(puzzle)).flatten())) {
            Ok(saved) => saved,
            Err(error) => return (Vec::new(), vec![Report::Error(error)]),
        };
        let claim = Claim::Shortened(metric, self.limits.time(), self.limits.megabytes());
        if let (None, Some(saved)) = (given, &saved)
            && let Some(best) = saved.settled(Some(claim)).or(saved.settled(Some(Claim::Proven(metric))))
        {
            return (Vec::new(), vec![Report::Result(self.line(puzzle, None, best))]);
        }
        let games = if given.is_some() { &[] } else { puzzle.saved_games() };
        let saved_plans =
            games.iter().take_while(|_| !watch::is_cancelled()).map(|game| saved_plan(puzzle, game));
        let mut reports = Vec::new();
        let mut best: Option<Vec<Step>> = None;
        for plan in given.copied().map(Ok).into_iter().chain(saved_plans) {
            let (report, steps) = match plan {
                Ok(plan) => self.improve(puzzle, &plan, pool),
                Err(warning) => (Report::Warning(warning), None),
            };
            reports.push(report);
            best = best.into_iter().chain(steps).min_by_key(|steps| rank(steps, metric));
        }
        let claim = Some(claim).filter(|_| given.is_none() && !watch::is_cancelled());
        let insertions = saved.zip(best).map(|(saved, best)| saved.insertions(&best, claim));
        (insertions.unwrap_or_default(), reports)
    }

    fn improve(&self, puzzle: &Puzzle, given: &PlanText, pool: &Pool) -> (Report, Option<Vec<Step>>) {
        let complaint = |reason: &str, exit: Exit| {
            (Report::Remark(format!("{}: {}", heading(puzzle, true), printable(reason)), exit), None)
        };
        match catch_panic(|| shorten(puzzle, given, self.metric(), (pool, self.limits.time()))) {
            Ok(Ok((before, Some(Outcome::Solved(plan))))) => {
                let steps = plan.steps.unwrap_or_default();
                (Report::Result(self.line(puzzle, Some((before.moves, before.pushes)), &steps)), Some(steps))
            }
            Ok(Ok((_, Some(Outcome::Fault(reason))))) | Err(reason) => complaint(&reason, Exit::Fault),
            Ok(Ok((before, _))) => {
                let is_snapshot = !self.plan.is_given() && before.failed_step.is_none();
                let exit = if is_snapshot { Exit::Yes } else { Exit::No };
                complaint(&format!("this plan is no solution: {}", before.reason.unwrap_or_default()), exit)
            }
            Ok(Err(error)) => (Report::Error(error), None),
        }
    }

    /// `before` has the moves and pushes that the plan had. It is None where the level was skipped.
    fn line(&self, puzzle: &Puzzle, before: Option<(usize, usize)>, steps: &[Step]) -> String {
        let (moves, pushes) = rank(steps, Metric::Moves);
        let lurd = lurd(steps);
        let (moves_before, pushes_before) = before.unwrap_or((moves, pushes));
        match self.format {
            Format::Lurd => lurd + "\n",
            Format::Text => {
                let history = match before {
                    Some(_) => format!("it had {moves_before} and {pushes_before}"),
                    None => "skipped, since an earlier run has done it".into(),
                };
                format!("{}: {}; {history}.\n{lurd}\n", heading(puzzle, false), plan_length(moves, pushes))
            }
            Format::Json => json_line(&Row {
                file: puzzle.file(),
                level: puzzle.number(),
                title: puzzle.title(),
                moves_before,
                pushes_before,
                moves,
                pushes,
                lurd: &lurd,
                skipped: before.is_none(),
            }),
        }
    }
}

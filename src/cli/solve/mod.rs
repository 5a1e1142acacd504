//! `sitcalc solve`.

mod arrivals;
mod sok;
mod summary;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::available_parallelism;
use std::time::Instant;

use clap::ValueHint;

use self::arrivals::Arrivals;
use self::sok::SokPrinter;
use self::summary::Summary;
use super::bytes::STANDARD_INPUT;
use super::console::Console;
use super::input::{InputFile, Selection, several_levels};
use super::limits::{LimitFlags, deadline, watchdog_if_single};
use super::progress::Progress;
use super::save::{SaveFile, require_place, saving};
use super::{Exit, signals};
use crate::diagnostic::{Diagnostic, Error};
use crate::files::replace::identity;
use crate::hash::Set;
use crate::print::heading;
use crate::print::solution::{Format, OptimizeChoice, Printout, Status};
use crate::sokoban::formats::sok::Insertion;
use crate::tasks::{Claim, Outcome, Puzzle, SavedSolutions, Solution, SolveOptions, solve_each};
use crate::text::printable;
use crate::watch;

/// Find a plan for each level or theory, or a game's value
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sitcalc solve level.xsb --steps
  sitcalc solve levels.sok --level 3-9 --optimize pushes --time-limit 10
  sitcalc solve levels.sok --save
  sitcalc solve levels.slc --format sok > solved.sok
  sitcalc solve exercise.pl --format term
  sitcalc solve level.xsb --axioms pulling.pl
  sitcalc solve blocks.pl --goal 'on(a, b, S)'
  sitcalc solve domain.pddl problem.pddl --optimize cost
  sitcalc solve tictactoe.hrf")]
#[command(mut_arg("level", several_levels))]
pub struct SolveArguments {
    /// Level files, theories in Prolog (.pl), in logic (.tex, .md, .txt, .fol) or in PDDL (.pddl), or games (.hrf or .zrf); - reads standard input
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    /// A goal about S in place of goal(S), such as 'crate(c1, loc2-3, S)'
    #[arg(short, long)]
    goal: Option<String>,
    /// The kind of plan
    #[arg(short, long, value_enum, default_value_t = OptimizeChoice::Auto, ignore_case = true)]
    optimize: OptimizeChoice,
    #[command(flatten)]
    limits: LimitFlags,
    /// How many threads to use: each takes a level, or helps with a hard one [default: all cores]
    #[arg(short = 'j', long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// How to print the results
    #[arg(short, long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,
    /// Show the board after each push
    #[arg(long)]
    steps: bool,
    /// Write each solution into its level file, and skip the levels that have one as good as was asked
    #[arg(long)]
    save: bool,
}

/// What is printed of a level, and what the summary needs.
struct LevelReport {
    results: String,
    remark: Option<String>,
    warnings: Vec<Diagnostic>,
    error: Option<Error>,
    exit: Exit,
    summary: Summary,
}

pub fn run(arguments: &SolveArguments, console: &Console) -> Result<Exit, Error> {
    if arguments.steps && arguments.format != Format::Text {
        return Err(Error::new("--steps", "boards are shown only with --format text"));
    }
    if arguments.save && arguments.changes_rules() {
        let message = "a level file holds plans under the built-in rules, so not with --axioms or --goal";
        return Err(Error::new("--save", message));
    }
    let began = Instant::now();
    arguments.limits.start();
    let mut watchdog = watchdog_if_single(&arguments.files);
    // The levels are printed even after an early Ctrl-C, so the files must be read to their ends.
    let is_stopped_early = Arc::new(AtomicBool::new(false));
    if arguments.format == Format::Sok {
        signals::catch(signals::STOPPING, &is_stopped_early);
    }
    let mut summary = Summary::default();
    let mut solve = |inputs: Vec<InputFile>, is_all: bool| {
        let levels = inputs.iter().map(|input| input.file.puzzles.len()).sum::<usize>();
        watchdog.take_if(|_| levels > 1 || !is_all);
        signals::cancel_jobs_on_interrupt();
        watch::cancel_flag().fetch_or(is_stopped_early.load(Relaxed), Relaxed);
        summary.expect(levels);
        solve_files(&inputs, arguments, &mut summary, console)
    };
    let mut exit = Exit::Yes;
    if arguments.answers_as_levels_arrive() {
        let mut arrivals = Arrivals::new(arguments.selection.axioms()?);
        while !arrivals.has_ended() && !watch::is_cancelled() {
            exit = exit.max(match arrivals.next(&arguments.selection, console) {
                Ok(input) => solve(Vec::from_iter(input), arrivals.has_ended()),
                Err(error) => console.reject(&error),
            });
        }
    } else {
        let (inputs, of_reading) = arguments.read(console)?;
        exit = of_reading.max(solve(inputs, true));
    }
    if arguments.format == Format::Text && summary.is_of_several() {
        console.print(&summary.show(began.elapsed()));
    }
    Ok(if watch::is_cancelled() { Exit::Interrupted } else { exit })
}

/// Prints the results in order, and adds them to the summary.
fn solve_files(
    inputs: &[InputFile],
    arguments: &SolveArguments,
    summary: &mut Summary,
    console: &Console,
) -> Exit {
    let mut exit = Exit::Yes;
    let to_save = inputs.iter().filter(|_| arguments.save);
    let save_files: Vec<SaveFile> = to_save.map(|input| SaveFile::new(&input.path, &input.bytes)).collect();
    // For each level, its file and its place among that file's chosen levels.
    let mut places = Vec::new();
    for (index, input) in inputs.iter().enumerate() {
        places.extend((0..input.file.puzzles.len()).map(|level| (index, level)));
    }
    let puzzles: Vec<&Puzzle> = inputs.iter().flat_map(|input| &input.file.puzzles).collect();
    let input_bytes = puzzles.iter().map(|puzzle| puzzle.bytes()).sum::<usize>()
        + inputs.iter().map(|input| input.bytes.len()).sum::<usize>()
        + save_files.iter().map(SaveFile::working_bytes).sum::<usize>();
    let mut pool = arguments.limits.pool(input_bytes);
    let progress = Progress::attach(&mut pool, puzzles.len());

    let mut sok = (arguments.format == Format::Sok).then(|| SokPrinter::new(inputs, console));
    let report = |(index, insertions, level): (usize, Vec<Insertion>, LevelReport)| {
        progress.suspend(|| {
            level.warnings.iter().for_each(|warning| console.warn(warning));
            let is_first_text = summary.is_empty() && arguments.format == Format::Text;
            match &mut sok {
                Some(sok) => sok.print(places[index], &insertions, &level.results),
                None if is_first_text => console.print(level.results.trim_start()),
                None => console.print(&level.results),
            }
            level.error.iter().for_each(|error| _ = console.reject(error));
            level.remark.iter().for_each(|remark| console.remark(remark));
        });
        exit = exit.max(level.exit);
        summary.add(level.summary);
    };
    let threads = arguments.threads.or_else(|| available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let saved = saving(save_files, console, report, |add, report| {
        let prepare = |index: usize, solution: Solution| {
            progress.count_job();
            let insertions = arguments.insertions(puzzles[index], &solution);
            add(places[index].0, insertions.clone());
            (index, insertions, arguments.level_report(puzzles[index], solution, console))
        };
        solve_each(&puzzles, &arguments.options(), (threads, &pool), prepare, report);
        progress.finish();
    });
    if let Some(sok) = sok {
        sok.finish();
    }
    exit.max(saved)
}

impl SolveArguments {
    /// Reads the files, and reports those that cannot be used. With `--save`, a file with several names is read once.
    fn read(&self, console: &Console) -> Result<(Vec<InputFile>, Exit), Error> {
        let (axioms, files) = self.selection.axioms_for(&self.files)?;
        let mut inputs = Vec::new();
        let mut seen = Set::default();
        let mut exit = Exit::Yes;
        for path in files {
            if self.save && identity(path).is_some_and(|file| !seen.insert(file)) {
                continue;
            }
            let mut read = self.selection.read(path, &axioms, console);
            if self.save {
                read = read.and_then(|input| require_place(&input).map(|()| input));
            }
            match read {
                Ok(input) if self.keeps_files() => inputs.push(input),
                Ok(input) => inputs.push(InputFile { bytes: Vec::new(), ..input }),
                Err(error) => exit = exit.max(console.reject(&error)),
            }
        }
        Ok((inputs, exit))
    }

    /// Whether a plan might be no solution of the level as its file has it.
    fn changes_rules(&self) -> bool {
        self.selection.axioms.is_some() || self.goal.is_some()
    }

    fn answers_as_levels_arrive(&self) -> bool {
        self.files == [PathBuf::from(STANDARD_INPUT)] && self.selection.level.is_none() && !self.keeps_files()
    }

    fn keeps_files(&self) -> bool {
        self.save || self.format == Format::Sok
    }

    /// The lines to add to the level's file. Where a limit has ended a proof, the best plan known is worth keeping too.
    fn insertions(&self, puzzle: &Puzzle, solution: &Solution) -> Vec<Insertion> {
        let plan =
            solution.plan().or(solution.best.as_ref()).filter(|_| self.keeps_files() && !solution.was_saved);
        let Some(plan) = plan else { return Vec::new() };
        let claim = Claim::asked_by(self.optimize.into())
            .filter(|claim| plan.optimal() == Some(claim.metric()) && !self.changes_rules());
        let (Some(entry), Some(steps)) = (puzzle.entry(), &plan.steps) else { return Vec::new() };
        let compared =
            || SavedSolutions::of(puzzle).map(|saved| saved.insertions(steps, claim)).unwrap_or_default();
        if entry.saved.is_empty() {
            return compared();
        }
        // Where the saved games take too long to replay, a solution too many is better than one that is lost.
        watch::within(deadline(), compared).unwrap_or_else(|_| vec![Insertion::solution(entry, steps, None)])
    }

    fn options(&self) -> SolveOptions {
        SolveOptions {
            optimize: self.optimize.into(),
            time_limit: self.limits.time(),
            goal: self.goal.clone(),
            wants_boards: self.steps,
            resumes: self.save,
            ..SolveOptions::default()
        }
    }

    fn level_report(&self, puzzle: &Puzzle, mut solution: Solution, console: &Console) -> LevelReport {
        let needs_steps = matches!(self.format, Format::Lurd | Format::Sok);
        if needs_steps && matches!(&solution.outcome, Outcome::Solved(plan) if plan.steps.is_none()) {
            let message = "there is a plan, but LURD cannot spell its actions; use --format term";
            solution.outcome = Outcome::Invalid(Error::new(puzzle.file(), message));
        }
        let status = Status::of(&solution, self.optimize.into(), watch::reached);
        let heading = heading(puzzle, self.files.len() > 1);
        let printout = Printout { puzzle, solution: &solution, status: &status, heading: &heading };
        let results = printout.write(self.format, self.steps, console.palette);
        let exit = match solution.outcome {
            Outcome::Solved(_) => Exit::Yes,
            Outcome::Unsolvable(_) => Exit::No,
            Outcome::Timeout | Outcome::OutOfMemory => Exit::Limit,
            Outcome::Interrupted => Exit::Interrupted,
            Outcome::Invalid(_) => Exit::BadInput,
            Outcome::Fault(_) => Exit::Fault,
        };
        let error = if let Outcome::Invalid(error) = &solution.outcome { Some(error.clone()) } else { None };
        let output_omits_reason = error.is_none() && !matches!(self.format, Format::Text | Format::Json);
        let reason = status.reason.as_ref().filter(|_| output_omits_reason);
        let remark = reason.map(|reason| format!("{heading}: {}: {}", status.name, printable(reason)));
        let file = if self.files.len() > 1 { printable(puzzle.file()) + ":" } else { String::new() };
        let summary = Summary::of_level(format!("{file}{}", puzzle.number()), &status, solution.plan());
        LevelReport { results, remark, warnings: solution.warnings, error, exit, summary }
    }
}

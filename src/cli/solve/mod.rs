//! `sitcalc solve`.

mod sok;
mod summary;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use clap::ValueHint;

use self::sok::{Addition, SokPrinter};
use self::summary::{Summary, Tally};
use super::Exit;
use super::console::Console;
use super::input::{Selection, several_levels};
use super::limits::{Limits, deadline, last_resort};
use super::progress::Progress;
use super::save::{SaveFile, require_place, require_plain_rules, saving};
use crate::diagnostic::{Diagnostic, Error};
use crate::files::replace::identity;
use crate::hash::Set;
use crate::print::heading;
use crate::print::solution::{Format, OptimizeChoice, Printout, Status};
use crate::sokoban::formats::sok::Insertion;
use crate::tasks::{Claim, File, Outcome, Puzzle, SavedSolutions, Solution, SolveOptions, solve_each};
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
  sitcalc solve tictactoe.hrf")]
#[command(mut_arg("level", several_levels))]
pub struct Arguments {
    /// Level files, .pl files of facts or axioms, or games (.hrf or .zrf); - reads standard input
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
    limits: Limits,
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

/// A file that could be read.
struct Input<'a> {
    path: &'a Path,
    file: File,
    /// Empty unless they are saved or printed again.
    bytes: Vec<u8>,
}

/// What is printed of a level, and what the summary needs.
struct Digest {
    results: String,
    remark: Option<String>,
    warnings: Vec<Diagnostic>,
    error: Option<Error>,
    exit: Exit,
    tally: Tally,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Exit, Error> {
    if arguments.steps && arguments.format != Format::Text {
        return Err(Error::new("--steps", "boards are shown only with --format text"));
    }
    if arguments.save {
        require_plain_rules(&arguments.selection, arguments.goal.as_deref())?;
    }
    let began = Instant::now();
    arguments.limits.start();
    let mut last_resort = (arguments.files.len() == 1).then(|| last_resort(&arguments.files[0]));
    // The levels are printed even after an early Ctrl-C, so the files must be read to their ends.
    let is_stopped_early = Arc::new(AtomicBool::new(false));
    if arguments.format == Format::Sok {
        console.on_interrupt(is_stopped_early.clone());
    }
    let (inputs, mut exit) = arguments.read(console)?;
    let to_save = inputs.iter().filter(|_| arguments.save);
    let save_files: Vec<SaveFile> = to_save.map(|input| SaveFile::new(input.path, &input.bytes)).collect();
    // For each level, its file and its place among that file's chosen levels.
    let mut places = Vec::new();
    for (index, input) in inputs.iter().enumerate() {
        places.extend((0..input.file.puzzles.len()).map(|level| (index, level)));
    }
    let puzzles: Vec<&Puzzle> = inputs.iter().flat_map(|input| &input.file.puzzles).collect();
    last_resort.take_if(|_| puzzles.len() > 1);
    let input_bytes = puzzles.iter().map(|puzzle| puzzle.bytes()).sum::<usize>()
        + inputs.iter().map(|input| input.bytes.len()).sum::<usize>()
        + save_files.iter().map(SaveFile::working_bytes).sum::<usize>();
    let mut pool = arguments.limits.pool(input_bytes);
    let progress = Progress::watch(&mut pool, puzzles.len());
    console.on_interrupt(pool.cancelled.clone());
    pool.cancelled.fetch_or(is_stopped_early.load(Relaxed), Relaxed);

    let mut summary = Summary::new(puzzles.len());
    let mut sok = (arguments.format == Format::Sok).then(|| SokPrinter::new(&inputs, console));
    let report = |(index, insertions, digest): (usize, Vec<Insertion>, Digest)| {
        progress.aside(|| {
            digest.warnings.iter().for_each(|warning| console.warn(warning));
            let place @ (file, _) = places[index];
            match &mut sok {
                Some(sok) if inputs[file].is_copied() => sok.print(place, Addition::Lines(insertions)),
                Some(sok) => sok.print(place, Addition::Whole(digest.results)),
                None if summary.is_empty() && arguments.format == Format::Text => {
                    console.print(digest.results.trim_start())
                }
                None => console.print(&digest.results),
            }
            digest.error.iter().for_each(|error| _ = console.reject(error));
            digest.remark.iter().for_each(|remark| console.remark(remark));
        });
        exit = exit.max(digest.exit);
        summary.add(digest.tally);
    };
    let saved = saving(save_files, console, report, |add, report| {
        let digest = |index: usize, solution: Solution| {
            progress.count_level();
            let insertions = arguments.insertions(puzzles[index], &solution);
            add(places[index].0, insertions.clone());
            (index, insertions, arguments.digest(puzzles[index], solution, console))
        };
        solve_each(&puzzles, &arguments.options(), (arguments.threads(), &pool), digest, report);
        progress.finish();
    });
    if let Some(sok) = sok {
        sok.finish();
    }
    if arguments.format == Format::Text && puzzles.len() > 1 {
        console.print(&summary.show(began.elapsed()));
    }
    Ok(if pool.cancelled.load(Relaxed) { Exit::Interrupted } else { exit.max(saved) })
}

impl Arguments {
    /// The files that can be read, and if need be saved in. A file that is to be saved in counts once, by whatever names it is given.
    fn read(&self, console: &Console) -> Result<(Vec<Input<'_>>, Exit), Error> {
        let axioms = self.selection.axioms()?;
        let (mut inputs, mut seen, mut exit) = (Vec::new(), Set::default(), Exit::Yes);
        for path in &self.files {
            if self.save && identity(path).is_some_and(|file| !seen.insert(file)) {
                continue;
            }
            let read = self.selection.read_with_bytes(path, &axioms, console);
            match read.and_then(|read| {
                if self.save { require_place(path, &read.0).map(|()| read) } else { Ok(read) }
            }) {
                Ok((file, bytes)) if self.keeps_files() => inputs.push(Input { path, file, bytes }),
                Ok((file, _)) => inputs.push(Input { path, file, bytes: Vec::new() }),
                Err(error) => exit = exit.max(console.reject(&error)),
            }
        }
        Ok((inputs, exit))
    }

    fn keeps_files(&self) -> bool {
        self.save || self.format == Format::Sok
    }

    /// What the level's file gains. Where a limit has ended a proof, the best plan known is worth keeping too.
    fn insertions(&self, puzzle: &Puzzle, solution: &Solution) -> Vec<Insertion> {
        let plan =
            solution.plan().or(solution.best.as_ref()).filter(|_| self.keeps_files() && !solution.was_saved);
        let Some(plan) = plan else { return Vec::new() };
        let is_proven = plan.optimal().is_some() && self.selection.axioms.is_none() && self.goal.is_none();
        let claim = Claim::asked_by(self.optimize.into()).filter(|_| is_proven);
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

    fn threads(&self) -> usize {
        self.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    fn digest(&self, puzzle: &Puzzle, mut solution: Solution, console: &Console) -> Digest {
        let needs_steps = matches!(self.format, Format::Lurd | Format::Sok);
        if needs_steps && matches!(&solution.outcome, Outcome::Solved(plan) if plan.steps.is_none()) {
            let message = "there is a plan, but LURD cannot spell its actions; use --format term";
            solution.outcome = Outcome::Invalid(Error::new(puzzle.file(), message));
        }
        let status = Status::of(&solution, self.optimize.into(), |limit| self.limits.reached(limit));
        let heading = heading(puzzle, self.files.len() > 1);
        let printout = Printout { puzzle, solution: &solution, status: &status, heading: &heading };
        let (results, plan) = (printout.write(self.format, self.steps, console.palette), solution.plan());
        let exit = match solution.outcome {
            Outcome::Solved(_) => Exit::Yes,
            Outcome::Unsolvable(_) => Exit::No,
            Outcome::Timeout | Outcome::OutOfMemory => Exit::Limit,
            Outcome::Invalid(_) => Exit::BadInput,
            Outcome::Fault(_) => Exit::Fault,
        };
        let error = if let Outcome::Invalid(error) = &solution.outcome { Some(error.clone()) } else { None };
        let is_untold = error.is_none() && !matches!(self.format, Format::Text | Format::Json);
        let remark = status
            .reason
            .as_ref()
            .filter(|_| is_untold)
            .map(|reason| format!("{heading}: {}: {}", status.name, printable(reason)));
        let name = if self.files.len() > 1 {
            format!("{}:{}", printable(puzzle.file()), puzzle.number())
        } else {
            puzzle.number().to_string()
        };
        let tally = Tally::new(name, &status, plan);
        Digest { results, remark, warnings: solution.warnings, error, exit, tally }
    }
}

//! `sitcalc merge`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::ValueHint;
use serde::Deserialize;

use super::Exit;
use super::bytes::read_bytes;
use super::console::Console;
use super::input::Selection;
use super::limits::{LimitFlags, work_on};
use super::save::{SaveFile, require_place, saving};
use crate::diagnostic::Error;
use crate::sokoban::Step;
use crate::sokoban::formats::sok::Insertion;
use crate::tasks::{Puzzle, SavedSolutions};
use crate::text::{self, no_such_level};

/// Save the plans in JSON lines, as `solve` and `shorten` print them, into their level file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sitcalc merge levels.sok results/*.jsonl
  seq 90 | parallel sitcalc solve levels.sok --level {} --format json | sitcalc merge levels.sok -")]
pub struct MergeArguments {
    /// The level file that the lines are about
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    /// Files of JSON lines, in any order; - reads standard input
    #[arg(required = true, value_hint = ValueHint::FilePath)]
    results: Vec<PathBuf>,
    #[command(flatten)]
    limits: LimitFlags,
}

/// The part of a JSON line that is saved.
#[derive(Deserialize)]
struct Row {
    level: usize,
    lurd: Option<String>,
    best_lurd: Option<String>,
}

/// The solutions that the lines have, by the index of their level.
type Solutions = BTreeMap<usize, Vec<Vec<Step>>>;

pub fn run(arguments: &MergeArguments, console: &Console) -> Result<Exit, Error> {
    arguments.limits.start();
    let selection = Selection::default();
    let input = selection.read(&arguments.file, &selection.axioms()?, console)?;
    require_place(&input)?;
    let puzzles = &input.file.puzzles;
    let mut exit = Exit::Yes;
    let mut reject = |error: Error| exit = exit.max(console.reject(&error));
    let mut solutions = Solutions::new();
    for path in &arguments.results {
        read_results(path, puzzles, &mut solutions, &mut reject);
    }
    let mut insertions = Vec::new();
    for (index, solutions) in solutions {
        additions(&puzzles[index], &solutions).map_or_else(&mut reject, |more| insertions.extend(more));
    }
    let file = SaveFile::new(&input.path, &input.bytes);
    Ok(exit.max(saving(vec![file], console, |()| {}, |add, _| add(0, insertions))))
}

/// A bad line is reported, and costs the others nothing.
fn read_results(path: &Path, puzzles: &[Puzzle], solutions: &mut Solutions, reject: &mut impl FnMut(Error)) {
    let bytes = match read_bytes(path) {
        Ok(bytes) => bytes,
        Err(error) => return reject(error),
    };
    let text = text::decode(&bytes);
    // Files that have been joined may each begin with a byte-order mark.
    let lines = text.lines().map(|line| line.trim_start_matches('\u{feff}'));
    for (line, number) in lines.zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        match solution_in(line, puzzles) {
            Ok(Some((index, steps))) => solutions.entry(index).or_default().push(steps),
            Ok(None) => {}
            Err(message) => reject(Error::new(&path.to_string_lossy(), message).on_line(number)),
        }
    }
}

/// The index of the line's level, and its plan. None if the line has no plan.
fn solution_in(line: &str, puzzles: &[Puzzle]) -> Result<Option<(usize, Vec<Step>)>, String> {
    let Row { level, lurd, best_lurd } = serde_json::from_str(line)
        .map_err(|_| "this is not a whole line of `sitcalc solve --format json`".to_owned())?;
    let Some(lurd) = lurd.or(best_lurd) else { return Ok(None) };
    let index = level.wrapping_sub(1);
    let puzzle = puzzles.get(index).ok_or_else(|| no_such_level(level, puzzles.len()))?;
    let steps: Option<Vec<Step>> = lurd.chars().map(Step::of_letter).collect();
    let board = puzzle.written_level().ok().flatten();
    match board.zip(steps).and_then(|(board, steps)| board.as_solution(&steps)) {
        Some(steps) => Ok(Some((index, steps))),
        None => Err(format!("this plan does not solve level {level} of {}", puzzle.file())),
    }
}

fn additions(puzzle: &Puzzle, solutions: &[Vec<Step>]) -> Result<Vec<Insertion>, Error> {
    work_on(puzzle, || {
        Ok(SavedSolutions::of(puzzle).map(|saved| saved.best_of(solutions)).unwrap_or_default())
    })
}

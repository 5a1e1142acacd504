//! The files, levels, axioms and plans that arguments name.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use clap::{Arg, ValueHint};

use super::bytes::{STANDARD_INPUT, read_bytes};
use super::console::Console;
use super::limits::{deadline, includes_waiting};
use crate::diagnostic::{Diagnostic, Error};
use crate::files::{FileLocation, file_error};
use crate::sokoban::formats::SavedGame;
use crate::stop::within_limits;
use crate::syntax::pddl;
use crate::tasks::{Axioms, File, PlanText, Puzzle};
use crate::text::{self, no_such_level};
use crate::watch;

/// The flags that choose which levels or which game of a file to take, and under which axioms.
#[derive(clap::Args, Default)]
pub struct Selection {
    /// Which level: its number, counted from 1, or its title
    #[arg(short, long, value_name = "L")]
    pub level: Option<String>,
    /// Use this file's rules in place of the built-in ones, or as the domain of a PDDL problem
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub axioms: Option<PathBuf>,
    /// Which variant of a Zillions file: a title, or a number that `sitcalc list` shows
    #[arg(long, value_name = "V")]
    variant: Option<String>,
}

/// Rewords the help of `--level`, for a command that takes several.
pub fn several_levels(flag: Arg) -> Arg {
    flag.help("Which levels, counted from 1: 7, 3-9, 1,4,9 or a title")
}

/// Rewords the help of `--level`, for a command that takes one plan or else the saved ones.
pub fn several_levels_without_a_plan(flag: Arg) -> Arg {
    flag.help(
        "Which level: its number, counted from 1, or its title. Without a plan, also several: 3-9 or 1,4,9",
    )
}

/// Whether the argument means the built-in game. A file called `gomoku` takes precedence.
pub fn is_built_in_gomoku(path: &Path) -> bool {
    path == Path::new("gomoku") && !path.is_file()
}

/// A plan that is given as an argument or in a file.
#[derive(clap::Args)]
pub struct PlanSource {
    /// LURD, directions, a list of actions, a do term, or what solve prints
    plan: Option<String>,
    /// Read the plan from a file; - reads standard input
    #[arg(long, value_name = "F", conflicts_with = "plan", value_hint = ValueHint::FilePath)]
    plan_file: Option<PathBuf>,
}

impl PlanSource {
    pub fn is_given(&self) -> bool {
        self.plan.is_some() || self.plan_file.is_some()
    }

    /// Its name and its text, if one is given for the levels in `file`.
    pub fn read(&self, file: &Path) -> Result<Option<(String, String)>, Error> {
        Ok(match (&self.plan, &self.plan_file) {
            (Some(plan), _) => Some(("plan".into(), text::decode(plan.as_bytes()).into())),
            (_, Some(path)) if path == file => {
                let message = "the plan needs a file of its own; without one, the saved plans are taken";
                return Err(Error::new("--plan-file", message));
            }
            (_, Some(path)) => Some((path.to_string_lossy().into(), text::decode(&read_bytes(path)?).into())),
            (None, None) => None,
        })
    }
}

/// The plan of a saved game. For a kind of game that the axioms do not describe, a warning that it is skipped.
pub fn saved_plan<'a>(puzzle: &'a Puzzle, game: &'a SavedGame) -> Result<PlanText<'a>, Diagnostic> {
    if let Some(kind) = game.foreign_kind() {
        return Err(Error::new(puzzle.file(), format!("this is {kind}, and is skipped")).on_line(game.line));
    }
    Ok(PlanText { name: puzzle.file(), text: &game.moves, line: game.line })
}

/// A file that has been read, with only its chosen levels.
pub struct InputFile {
    pub path: PathBuf,
    pub file: File,
    /// The file as it was on disk.
    pub bytes: Vec<u8>,
}

impl InputFile {
    pub fn warn(&self, console: &Console) {
        self.file.warnings.iter().for_each(|warning| console.warn(warning));
        self.warn_of_ignored_facts(console);
    }

    /// All boards give the same kinds of fact, so the first one is enough. A level of facts has its own warnings.
    fn warn_of_ignored_facts(&self, console: &Console) {
        let board = self.file.puzzles.first().filter(|puzzle| puzzle.entry().is_some());
        let warning = watch::within(deadline(), || board.and_then(Puzzle::ignored_facts));
        warning.iter().flatten().for_each(|warning| console.warn(warning));
    }
}

/// Freeing what was read takes up to a fourteenth of the time that reading it took, and that time must be set aside.
const PARTS_TO_FREE: u32 = 14;

impl Selection {
    pub fn axioms(&self) -> Result<Arc<Axioms>, Error> {
        self.axioms.as_deref().map_or_else(|| Ok(Axioms::built_in()), Self::axioms_in)
    }

    fn axioms_in(path: &Path) -> Result<Arc<Axioms>, Error> {
        within_limits(&path.to_string_lossy(), deadline(), || Axioms::read(FileLocation::on_disk(path)))
    }

    /// The axioms, and the files that they are for. A PDDL domain may come before its problems, as planners have it.
    pub fn axioms_for<'f>(&self, files: &'f [PathBuf]) -> Result<(Arc<Axioms>, &'f [PathBuf]), Error> {
        let is_domain =
            |path: &Path| path.is_file() && read_bytes(path).is_ok_and(|bytes| pddl::is_domain(&bytes));
        match files {
            [first, problems @ ..] if self.axioms.is_none() && !problems.is_empty() && is_domain(first) => {
                Ok((Self::axioms_in(first)?, problems))
            }
            _ => Ok((self.axioms()?, files)),
        }
    }

    /// Reads a file, and keeps only the chosen levels.
    pub fn read(&self, path: &Path, axioms: &Arc<Axioms>, console: &Console) -> Result<InputFile, Error> {
        let input = self.read_chosen(path, axioms, console)?;
        input.warn_of_ignored_facts(console);
        Ok(input)
    }

    fn read_chosen(&self, path: &Path, axioms: &Arc<Axioms>, console: &Console) -> Result<InputFile, Error> {
        if is_built_in_gomoku(path) {
            let message = "there is no such file, and the built-in gomoku is only for `sitcalc play`";
            return Err(Error::new("gomoku", message));
        }
        let asked = Instant::now();
        let bytes = read_bytes(path)?;
        let began = if includes_waiting() { asked } else { Instant::now() };
        let input = self.parse(path, bytes, began, axioms)?;
        input.file.warnings.iter().for_each(|warning| console.warn(warning));
        Ok(input)
    }

    /// Keeps only the chosen levels of a file whose reading `began` then.
    pub fn parse(
        &self,
        path: &Path,
        bytes: Vec<u8>,
        began: Instant,
        axioms: &Arc<Axioms>,
    ) -> Result<InputFile, Error> {
        let name = path.to_string_lossy();
        // The limit is for each level, so it does not bound the reading of many.
        let is_one_job =
            !File::holds_levels(&name) || self.level.as_ref().is_some_and(|it| !it.contains([',', '-']));
        let time = watch::time_limit().filter(|_| is_one_job);
        let origin = (path != Path::new(STANDARD_INPUT)).then(|| FileLocation::on_disk(path));
        let end = time.and_then(|time| began.checked_add(time - time / PARTS_TO_FREE));
        let parse = || File::parse(&name, &bytes, origin, axioms, self.variant.as_deref());
        let mut file = within_limits(&name, end, parse)?;
        if let Some(choice) = &self.level {
            if choice != "1" && file.puzzles.iter().any(Puzzle::is_game) {
                let message = "a game has no levels; --variant chooses among those of a Zillions file";
                return Err(Error::new("--level", message));
            }
            choose(&mut file.puzzles, choice.trim()).map_err(|message| file_error(path, message))?;
        }
        if let [only] = &mut file.puzzles[..] {
            let time = began.elapsed() + axioms.reading_time;
            only.reading_time = time + time / PARTS_TO_FREE;
        }
        Ok(InputFile { path: path.into(), file, bytes })
    }

    pub fn read_one(&self, path: &Path, console: &Console) -> Result<Puzzle, Error> {
        only_puzzle(self.read(path, &self.axioms()?, console)?.file, path)
    }

    /// As [`Self::read_one`], without the warning that a check gives as a finding.
    pub fn read_to_check(&self, path: &Path, console: &Console) -> Result<Puzzle, Error> {
        only_puzzle(self.read_chosen(path, &self.axioms()?, console)?.file, path)
    }

    /// Reads a check's reference, always under the built-in axioms. `--level` applies only if it has several levels.
    ///
    /// A PDDL domain takes its problem from `checked`, if that is given a domain too.
    pub fn read_reference(&self, path: &Path, checked: &Path, console: &Console) -> Result<Puzzle, Error> {
        let axioms = Axioms::built_in();
        let read_whole = || File::read(FileLocation::on_disk(path), &axioms, None);
        let mut file = within_limits(&path.to_string_lossy(), deadline(), read_whole)?;
        if file.puzzles.len() != 1 {
            file = self.read(path, &axioms, console)?.file;
        }
        let reference = only_puzzle(file, path)?;
        if self.axioms.is_none() || !reference.is_pddl_domain() {
            return Ok(reference);
        }
        let domain = Self::axioms_in(path)?;
        only_puzzle(self.read(checked, &domain, console)?.file, checked)
    }
}

/// The one puzzle of a file. It is an error if there are more.
pub fn only_puzzle(file: File, path: &Path) -> Result<Puzzle, Error> {
    <[Puzzle; 1]>::try_from(file.puzzles).map(|[puzzle]| puzzle).map_err(|puzzles| {
        let message = format!("this needs one level, and there are {}: choose with --level N", puzzles.len());
        file_error(path, message)
    })
}

/// Keeps the puzzles that `--level` names. A number is taken for a title only if the file has no level of that number.
fn choose(puzzles: &mut Vec<Puzzle>, choice: &str) -> Result<(), String> {
    let count = puzzles.len();
    let ranges: Option<Vec<RangeInclusive<usize>>> = choice.split(',').map(range).collect();
    let exists =
        |range: &RangeInclusive<usize>| *range.start() >= 1 && !range.is_empty() && *range.end() <= count;
    if let Some(ranges) = ranges.as_ref().filter(|ranges| ranges.iter().all(exists)) {
        puzzles.retain(|puzzle| ranges.iter().any(|range| range.contains(&puzzle.number())));
        return Ok(());
    }
    let is_exact = puzzles.iter().any(|puzzle| puzzle.title() == Some(choice));
    let matches =
        |title: &str| if is_exact { title == choice } else { title.to_lowercase() == choice.to_lowercase() };
    puzzles.retain(|puzzle| puzzle.title().is_some_and(matches));
    match (puzzles.is_empty(), ranges) {
        (false, _) => Ok(()),
        (true, Some(_)) => Err(no_such_level(choice, count)),
        (true, None) => Err(format!("no level has the title \"{choice}\"; `sitcalc list` shows the titles")),
    }
}

fn range(text: &str) -> Option<RangeInclusive<usize>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Some(first.trim().parse().ok()?..=last.trim().parse().ok()?)
}

//! What a level file has saved already, and what a new plan adds to that.

use std::time::Duration;

use super::puzzle::{File, Puzzle};
use crate::diagnostic::Error;
use crate::sokoban::formats::sok::{self, Insertion};
use crate::sokoban::formats::{LevelEntry, LevelFormat, SavedGame};
use crate::sokoban::{Level, Metric, Optimize, Step};
use crate::watch;

/// Work that has been done on a level. A note in the file records it, so that a later run need not do it again.
#[derive(Clone, Copy)]
pub(crate) enum Claim {
    /// No plan is better by the metric.
    Proven(Metric),
    /// The shortener has had the level's solutions, with this much time for each and so many megabytes.
    Shortened(Metric, Option<Duration>, usize),
}

impl Claim {
    /// What a plan must come with to be as good as was asked. Any solution will do where no proof is asked for.
    pub fn asked_by(optimize: Optimize) -> Option<Self> {
        optimize.metric().map(Self::Proven)
    }

    pub fn metric(self) -> Metric {
        let (Self::Proven(metric) | Self::Shortened(metric, ..)) = self;
        metric
    }

    /// A proof of both numbers is a proof of the first too.
    fn with_ties_broken(self) -> Self {
        match self {
            Self::Proven(Metric::Moves) => Self::Proven(Metric::MovesPushes),
            Self::Proven(Metric::Pushes) => Self::Proven(Metric::PushesMoves),
            other => other,
        }
    }

    /// The note that records the claim. It ends in a checksum of the level and the length, so it stops counting when either is edited.
    fn note(self, level: &Level, steps: &[Step]) -> String {
        let unit = self.metric().name().replace('-', " and then ");
        let words = match self {
            Self::Proven(_) => format!("Optimality: fewest {unit}, proven by sitcalc"),
            Self::Shortened(_, limit, memory) => {
                let time = limit.map(|limit| format!("{} s and ", limit.as_secs_f64())).unwrap_or_default();
                format!("Optimizer: sitcalc, for fewer {unit}, within {time}{memory} MB")
            }
        };
        let length = match rank(steps, self.metric()) {
            (first, _) if self.metric() == self.metric().first() => first.to_string(),
            (first, second) => format!("{first} {second}"),
        };
        let checksum = crc32fast::hash(format!("{words}\n{length}\n{}", sok::board(level)).as_bytes());
        format!("{words} ({checksum:08x})")
    }
}

/// A key by which less is better: the metric, and then the other one, as players' record tables count.
pub(crate) fn rank(steps: &[Step], metric: Metric) -> (usize, usize) {
    let pushes = steps.iter().filter(|step| step.is_push).count();
    if metric.first() == Metric::Moves { (steps.len(), pushes) } else { (pushes, steps.len()) }
}

/// The saved games of a level that solve it.
pub(crate) struct SavedSolutions<'a> {
    entry: &'a LevelEntry,
    level: Level,
    /// Each has fewer moves, or fewer pushes, than all before it.
    solutions: Vec<(&'a SavedGame, Vec<Step>)>,
}

impl<'a> SavedSolutions<'a> {
    /// None unless the puzzle is a board that can be read.
    pub fn of(puzzle: &'a Puzzle) -> Option<Self> {
        let entry = puzzle.entry()?;
        let level = entry.picture(puzzle.file()).ok()?.level().ok()?;
        let mut solutions: Vec<(&SavedGame, Vec<Step>)> = Vec::new();
        for game in &entry.saved {
            watch::check();
            let Some(steps) = game.steps().and_then(|steps| level.as_solution(&steps)) else { continue };
            let is_record =
                |metric: Metric| solutions.iter().all(|(_, old)| rank(&steps, metric) < rank(old, metric));
            if is_record(Metric::Moves) || is_record(Metric::Pushes) {
                solutions.push((game, steps));
            }
        }
        Some(Self { entry, level, solutions })
    }

    /// The best solution, if the file records this claim of it. Without a claim, the one with the fewest moves.
    pub fn settled(&self, claim: Option<Claim>) -> Option<&[Step]> {
        let (_, best) = self.best(claim.map_or(Metric::Moves, Claim::metric))?;
        let Some(claim) = claim else { return Some(best) };
        let notes = [claim, claim.with_ties_broken()].map(|claim| claim.note(&self.level, best));
        let has_note =
            |game: &SavedGame| game.notes.lines().any(|line| notes.iter().any(|note| line.trim() == note));
        self.entry.saved.iter().any(has_note).then_some(best)
    }

    /// What to add to the file for a new plan. A solution is added only if no saved one is as good by moves, or if
    /// none is by pushes. The claim's note goes under whichever solution is then the best.
    pub fn insertions(&self, steps: &[Step], claim: Option<Claim>) -> Vec<Insertion> {
        let Some(steps) = self.level.as_solution(steps) else {
            let is_new = !steps.is_empty() && !self.entry.saved.iter().any(|game| game.spells(steps));
            return if is_new { vec![Insertion::snapshot(self.entry, steps)] } else { Vec::new() };
        };
        let unbeaten =
            |metric: Metric| self.best(metric).filter(|(_, best)| rank(best, metric) <= rank(&steps, metric));
        let mut insertions = Vec::new();
        let mut own_note = None;
        if let Some(claim) = claim {
            let note = |steps: &[Step]| claim.note(&self.level, steps);
            match unbeaten(claim.metric()) {
                Some(_) if self.settled(Some(claim)).is_some() => {}
                Some((game, best)) => insertions.push(Insertion::note(self.entry, game, &note(best))),
                None => own_note = Some(note(&steps)),
            }
        }
        if !steps.is_empty() && (unbeaten(Metric::Moves).is_none() || unbeaten(Metric::Pushes).is_none()) {
            insertions.push(Insertion::solution(self.entry, &steps, own_note.as_deref()));
        }
        insertions
    }

    /// What to add to the file for several new solutions: at most the best by moves, and the best by pushes.
    pub fn best_of(&self, solutions: &[Vec<Step>]) -> Vec<Insertion> {
        let best = |metric: Metric| solutions.iter().min_by_key(|steps| rank(steps, metric));
        let mut records: Vec<&Vec<Step>> =
            [Metric::Moves, Metric::Pushes].into_iter().filter_map(best).collect();
        records.dedup();
        records.into_iter().flat_map(|steps| self.insertions(steps, None)).collect()
    }

    fn best(&self, metric: Metric) -> Option<&(&'a SavedGame, Vec<Step>)> {
        self.solutions.iter().min_by_key(|(_, steps)| rank(steps, metric))
    }
}

impl File {
    /// Refuses a file whose format has no place for solutions, with the way to convert it.
    pub fn require_place_for_solutions(&self, name: &str) -> Result<(), Error> {
        let format = match self.format {
            Some(LevelFormat::Sok) => return Ok(()),
            Some(LevelFormat::Mf8) => "MF8",
            Some(LevelFormat::Sokomind) => "Sokomind",
            Some(LevelFormat::Slc) => "SLC",
            None if self.puzzles.iter().any(Puzzle::is_game) => {
                let message = "a game has no place for solutions; keep one with `--format json`";
                return Err(Error::new(name, message));
            }
            None if self.puzzles.iter().any(Puzzle::is_pddl) => {
                return Err(Error::new(
                    name,
                    "PDDL has no place for solutions; keep a plan with `--format ipc`",
                ));
            }
            None => "Prolog",
        };
        let way = format!("sitcalc solve {name} --format sok > solved.sok");
        let other = if self.format.is_none() { ", or keep a theory's plan with `--format term`" } else { "" };
        let message = format!("{format} has no place for solutions; convert the levels with `{way}`{other}");
        Err(Error::new(name, message))
    }
}

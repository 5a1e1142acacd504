//! What stands on a board at the start and after each step of a plan, for drawing.

use std::collections::BTreeMap;

use super::plan::PlanText;
use super::puzzle::Puzzle;
use super::simulator::Simulator;
use crate::diagnostic::Error;
use crate::diagram::{AGENT, Diagram, DiagramTemplate, Marker};
use crate::logic::Term;
use crate::sokoban::Level;
use crate::stop::Stop;
use crate::text::counted;

/// A board, and the changes that a plan makes on it.
pub(crate) struct Storyboard {
    pub blank: Diagram,
    /// In order, the squares from which no crate reaches a target. They are known only under the built-in rules.
    pub dead: Vec<usize>,
    /// The names that the signs of things stand for.
    pub legend: Vec<(char, String)>,
    pub start: Contents,
    /// By step, the new contents of the squares that it changes.
    pub steps: Vec<Contents>,
}

/// What stands on some squares. Wrong axioms may put several things on one.
pub(crate) type Contents = BTreeMap<usize, Vec<Thing>>;

/// The agent, a crate, or whatever else a fluent puts on a square.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Thing {
    pub sign: char,
    pub is_home: bool,
    pub fluent: String,
}

impl Storyboard {
    /// The plan need not reach the goal, but each step must be possible.
    pub fn of(puzzle: &Puzzle, plan: Option<&PlanText>, most_steps: usize) -> Result<Self, Stop> {
        let mut instance = puzzle.instance_for_stepping()?;
        let mut simulator = Simulator::new(&mut instance);
        simulator.start_trace(&[])?;
        if let Some(text) = plan {
            let plan = simulator.instance.read_plan(puzzle, text)?;
            if plan.len() > most_steps {
                let length = counted(plan.len(), "step");
                let message = format!("the plan has {length}, and at most {most_steps} are animated");
                return Err(Error::new(text.name, message)
                    .advise("draw a strip of its key positions")
                    .into());
            }
            if let Some(reason) = simulator.follow(&plan)?.reason {
                return Err(Error::new(text.name, reason).into());
            }
        }
        let no_grid = || Error::new(puzzle.file(), "there is no board to draw, since the map is no grid");
        let DiagramTemplate { blank, markers } = simulator.template()?.ok_or_else(no_grid)?;
        let placed = |atom: &Term| {
            let &Marker { sign, square, is_home } = markers.get(atom)?;
            Some((square, Thing { sign, is_home, fluent: simulator.terms().show(*atom) }))
        };
        let mut now = Contents::new();
        let mut change = |deleted: &[Term], added: &[Term]| {
            let mut squares = Vec::new();
            for (square, thing) in deleted.iter().filter_map(placed) {
                now.entry(square).or_default().retain(|other| *other != thing);
                squares.push(square);
            }
            for (square, thing) in added.iter().filter_map(placed) {
                now.entry(square).or_default().push(thing);
                squares.push(square);
            }
            squares.into_iter().map(|square| (square, now[&square].clone())).collect()
        };
        let start = change(&[], &simulator.trace.first);
        let steps = simulator.trace.transitions.iter().map(|it| change(&it.deleted, &it.added)).collect();
        let dead = instance.dead_squares().unwrap_or_default();
        let legend = match &instance.binding {
            Some(binding) if blank.legend.is_empty() => crate_names(&binding.level),
            _ => blank.legend.iter().filter(|(sign, _)| sign.is_alphanumeric()).cloned().collect(),
        };
        Ok(Self { blank, dead, legend, start, steps })
    }

    /// The contents after each of these numbers of steps, which must ascend.
    pub fn positions(&self, lengths: &[usize]) -> Vec<Contents> {
        let mut now = self.start.clone();
        let mut done = 0;
        let mut position = |length: usize| {
            now.extend(self.steps[done..length].iter().flat_map(Contents::clone));
            done = length;
            now.clone()
        };
        lengths.iter().map(|&length| position(length)).collect()
    }

    /// The numbers of steps after which a plan is worth a look: none, all, and each that ends a run of pushes.
    pub fn key_lengths(&self) -> Vec<usize> {
        let mut now = self.start.clone();
        let mut moves_a_thing = |step: &Contents| {
            let mut has_moved = false;
            for (&square, after) in step {
                let before = now.insert(square, after.clone()).unwrap_or_default();
                let is_no_agent = |thing: &&Thing| thing.sign != AGENT;
                has_moved |= before.iter().filter(is_no_agent).ne(after.iter().filter(is_no_agent));
            }
            has_moved
        };
        let pushes: Vec<bool> = self.steps.iter().map(&mut moves_a_thing).collect();
        let is_key =
            |&length: &usize| length == 0 || length == pushes.len() || pushes[length - 1] && !pushes[length];
        (0..=pushes.len()).filter(is_key).collect()
    }
}

/// The letter and the name of each crate that has a letter, unless that is its whole name.
fn crate_names(level: &Level) -> Vec<(char, String)> {
    let mut names = Vec::new();
    for item in &level.crates {
        if let Some(letter) = level.classes[item.class].letter.map(|it| it.to_ascii_uppercase())
            && !item.name.eq_ignore_ascii_case(&letter.to_string())
        {
            names.push((letter, item.name.to_string()));
        }
    }
    names.sort();
    names
}

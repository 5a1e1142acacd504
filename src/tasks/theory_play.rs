//! Any theory, played by a person who names the actions.

use std::time::Duration;

use super::instance::Instance;
use super::plan::{ParsedPlan, PlanText};
use super::puzzle::{Content, Puzzle};
use super::simulator::{ActionOutcome, Simulator, Transition};
use super::solution::Outcome;
use super::solve::{SolveOptions, solve};
use crate::logic::Term;
use crate::stop::Stop;
use crate::text::counted;

const TIME_FOR_A_HINT: Duration = Duration::from_secs(3);

/// A simulator with undo and hints, which takes and gives text.
pub struct TheoryPlay<'a> {
    puzzle: &'a Puzzle,
    simulator: Simulator<'a>,
}

impl Puzzle {
    pub(crate) fn is_theory_without_a_board(&self) -> bool {
        let is_theory = matches!(&self.content, Content::Prolog(Ok(program)) if program.is_theory);
        is_theory && self.instance().is_ok_and(|mut instance| instance.bind_level().is_err())
    }
}

impl<'a> TheoryPlay<'a> {
    pub fn new(puzzle: &'a Puzzle, instance: &'a mut Instance) -> Result<Self, Stop> {
        let mut simulator = Simulator::new(instance);
        simulator.start_trace(&[])?;
        Ok(Self { puzzle, simulator })
    }

    pub fn past(&self) -> Vec<String> {
        self.shown(&Vec::from_iter(self.simulator.trace.transitions.iter().map(|it| it.action)))
    }

    pub fn fluents(&self) -> Vec<String> {
        self.shown(&self.simulator.trace.last)
    }

    pub fn possible_actions(&mut self) -> Result<Vec<String>, Stop> {
        self.simulator.possible_actions().map(|actions| self.shown(&actions))
    }

    pub fn is_at_goal(&mut self) -> Result<bool, Stop> {
        self.simulator.is_at_goal()
    }

    /// Takes the actions of a text as far as they are possible. The lines say what each has changed, or why not.
    pub fn take(&mut self, text: &str) -> Result<Vec<String>, Stop> {
        let actions = match self.simulator.instance.read_plan(self.puzzle, &PlanText::new(text)) {
            Ok(ParsedPlan::Actions(actions)) => actions,
            Ok(_) => return Ok(vec![format!("{text} is no action of this theory.")]),
            Err(error) => return Ok(vec![format!("That is no action: {}.", error.message())]),
        };
        let mut lines = Vec::new();
        for action in actions {
            if let ActionOutcome::Refused { reason, .. } = self.simulator.try_action(action)? {
                lines.push(reason + ".");
                break;
            }
            let Some(Transition { added, deleted, .. }) = self.simulator.trace.transitions.last() else {
                continue;
            };
            lines.push(self.simulator.terms().show(action));
            lines.extend(self.shown(added).into_iter().map(|atom| format!("  + {atom}")));
            lines.extend(self.shown(deleted).into_iter().map(|atom| format!("  - {atom}")));
        }
        Ok(lines)
    }

    /// Takes back all but the first so many actions.
    pub fn go_back_to(&mut self, length: usize) -> Result<(), Stop> {
        let transitions = std::mem::take(&mut self.simulator.trace.transitions);
        self.simulator.now.state = self.simulator.instance.start.clone();
        self.simulator.trace.last = self.simulator.trace.first.clone();
        transitions[..length].iter().try_for_each(|transition| self.simulator.apply(transition.action))
    }

    pub fn hint(&self) -> String {
        let options =
            SolveOptions { time_limit: Some(TIME_FOR_A_HINT), past: self.past(), ..SolveOptions::default() };
        match solve(self.puzzle, &options).outcome {
            Outcome::Solved(plan) => match plan.actions().first() {
                Some(first) => {
                    format!("Hint: {first}. That plan takes {} from here.", counted(plan.moves(), "action"))
                }
                None => "No hint: nothing is left to do.".into(),
            },
            Outcome::Unsolvable(_) => "No hint: there is no plan from here.".into(),
            Outcome::Invalid(error) => format!("No hint: {}.", error.message()),
            _ => "No hint: no plan turned up in the few seconds that a hint has.".into(),
        }
    }

    fn shown(&self, terms: &[Term]) -> Vec<String> {
        terms.iter().map(|&term| self.simulator.terms().show(term)).collect()
    }
}

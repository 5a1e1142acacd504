//! Finds a theory's action for each step of Sokoban, by trying it on corridors where only that step is legal.
//!
//! The theory may be wrong, so the action that is taken for a step is the one that comes nearest to it: in being
//! possible, and in where it leaves the agent and the crate.

use super::Mapping;
use super::level::GridLevel;
use super::reading::{CELL, CRATE, Meaning, Reading, Roles, generalised};
use super::survey::answered;
use super::words::{DIRECTIONS, turned};
use crate::check::explored::apply_limits;
use crate::hash::Map;
use crate::kb::{Reasoner, State};
use crate::logic::{Functor, Term, Terms, distinct};
use crate::search::Budget;
use crate::sokoban::Direction;
use crate::sokoban::embedding::beside;
use crate::stop::Stop;
use crate::theory::ActionTheory;

/// Being possible counts for half, and the effects for the other half.
const PERFECT: usize = 8;
const MOST_POSSIBLE_ACTIONS: usize = 30;
const MOST_ARRANGEMENTS: usize = 800;
const MOST_EFFORT: u64 = 100_000;

/// The theory on a corridor where one step is legal.
struct Probe {
    reasoner: Reasoner,
    start: State,
    roles: Roles,
    /// The step. Its pattern is the action of the built-in axioms.
    step: Reading,
    built_in_score: usize,
    /// The best pattern so far, in the mapping's terms, with its score.
    best: (usize, Term),
}

impl Mapping {
    /// Adds the readings of the actions, and returns how well they fit, from 0 to 1.
    pub(super) fn read_actions(&mut self, budget: &Budget) -> Result<f64, Stop> {
        let pushed: Vec<Option<Term>> = match self.has_fixed_crates {
            true => self.level.crates.iter().map(|item| Some(item.0)).collect(),
            false => vec![None],
        };
        let mut probes = Vec::new();
        for direction in self.directions() {
            probes.extend(self.probe(Meaning::Walk(direction), None, budget)?);
            for &only_crate in &pushed {
                probes.extend(self.probe(Meaning::Push(direction), only_crate, budget)?);
            }
        }
        for probe in &mut probes {
            self.try_own_actions(probe)?;
        }
        let has_built_in_names =
            ["connected", "agent", "crate"].iter().all(|name| self.shared_names().contains(name));
        for is_push in [false, true] {
            let mut alike: Vec<&mut Probe> = probes
                .iter_mut()
                .filter(|it| matches!(it.step.meaning, Meaning::Push(_)) == is_push)
                .collect();
            if !(has_built_in_names && prefer_built_in_action(&mut alike)) {
                self.mend_directions(&mut alike)?;
            }
        }
        self.readings.extend(probes.iter().map(|probe| Reading { pattern: probe.best.1, ..probe.step }));
        self.is_faithful = probes.iter().all(|probe| probe.best.0 == PERFECT);
        Ok(probes.iter().map(|probe| probe.best.0).sum::<usize>() as f64
            / (PERFECT * probes.len().max(1)) as f64)
    }

    /// A direction that is broken is taken to be written like the one that works best.
    fn mend_directions(&mut self, probes: &mut [&mut Probe]) -> Result<(), Stop> {
        let found: Vec<(Reading, usize)> =
            probes.iter().map(|it| (Reading { pattern: it.best.1, ..it.step }, it.best.0)).collect();
        for probe in probes {
            let only_crate = probe.step.only_crate;
            let alike = || found.iter().rev().filter(|other| other.0.only_crate == only_crate);
            let Some(&(best, score)) =
                alike().max_by_key(|other| other.1).filter(|best| best.1 > probe.best.0)
            else {
                continue;
            };
            let [from, to] = [best, probe.step].map(|it| it.meaning.direction().unwrap_or(Direction::North));
            let is_the_same_every_way =
                alike().all(|other| other.1 < score || other.0.pattern == best.pattern);
            if let Some(pattern) =
                turned(best.pattern, from, to, self.terms()).or(is_the_same_every_way.then_some(best.pattern))
            {
                probe.best = (self.score(pattern, probe)?, pattern);
            }
        }
        Ok(())
    }

    fn probe(
        &mut self,
        meaning: Meaning,
        only_crate: Option<Term>,
        budget: &Budget,
    ) -> Result<Option<Probe>, Stop> {
        let direction = meaning.direction().unwrap_or(Direction::North);
        let agent = (3, -3);
        let next = beside(agent, direction);
        let mut points = vec![agent, next];
        let mut crates = Vec::new();
        if matches!(meaning, Meaning::Push(_)) {
            points.push(beside(next, direction));
            crates.push((only_crate.unwrap_or(self.level.crates[0].0), next));
        }
        let form = self.form;
        let floor = points.into_iter().map(|point| (point, form.cell_at(point, self.terms()))).collect();
        let level = GridLevel { floor, agent, crates, targets: Vec::new() };
        let mut roles = level.row_from(agent, direction);
        roles[CRATE] = level.crates.first().map(|item| item.0);
        let facts = self.facts_of(&level);
        let step = Reading { pattern: built_in_action(meaning, self.terms()), meaning, only_crate };
        let mut reasoner = Reasoner::new(self.domain.with(&facts));
        reasoner.limit_effort(MOST_EFFORT);
        apply_limits(&mut reasoner, budget);
        let start = answered(reasoner.initial_state())?;
        Ok(start.map(|start| Probe {
            reasoner,
            start,
            roles,
            step,
            built_in_score: 0,
            best: (0, step.pattern),
        }))
    }

    /// Of equally good actions, the first is kept: the built-in one, a possible one, or any other.
    fn try_own_actions(&mut self, probe: &mut Probe) -> Result<(), Stop> {
        let schemas = ActionTheory::new(&self.domain.rules).actions().unwrap_or_default();
        let mut candidates = Vec::new();
        if self.terms().functor(probe.step.pattern).is_some_and(|it| schemas.contains(&it)) {
            probe.built_in_score = self.score(probe.step.pattern, probe)?;
            probe.best.0 = probe.built_in_score;
        }
        let possible = answered(probe.reasoner.first_possible_actions(&probe.start, MOST_POSSIBLE_ACTIONS))?;
        let mut roles = probe.roles;
        roles[CRATE] = roles[CRATE].filter(|_| probe.step.only_crate.is_none());
        for action in possible.unwrap_or_default() {
            let terms = &mut self.domain.rules.terms;
            let action = terms.import(probe.reasoner.terms(), action, &mut Map::default());
            if terms.is_ground(action) {
                let action = self.form.packed(action, terms);
                candidates.push(generalised(action, roles, terms));
            }
        }
        self.try_each(&candidates, probe)?;
        if probe.best.0 < PERFECT / 2 {
            let arrangements = self.arrangements(&schemas, probe);
            self.try_each(&arrangements, probe)?;
        }
        Ok(())
    }

    fn try_each(&mut self, patterns: &[Term], probe: &mut Probe) -> Result<(), Stop> {
        for &pattern in patterns {
            if probe.best.0 == PERFECT {
                break;
            }
            let score = self.score(pattern, probe)?;
            if score > probe.best.0 {
                probe.best = (score, pattern);
            }
        }
        Ok(())
    }

    /// Each action with the probe's cells, its crate, its direction and the agent's name for arguments, in any order.
    fn arrangements(&mut self, schemas: &[Functor], probe: &Probe) -> Vec<Term> {
        let terms = &mut self.domain.rules.terms;
        let direction = probe.step.meaning.direction().unwrap_or(Direction::North);
        let roles = (CELL..probe.roles.len()).chain([CRATE]).filter(|&role| probe.roles[role].is_some());
        let mut values: Vec<Term> = roles.map(|role| terms.variable(role)).collect();
        let names = DIRECTIONS.iter().filter_map(|names| terms.find_symbol(names[direction as usize]));
        values.extend(distinct(names).into_iter().map(|name| terms.compound(name, &[])));
        for reading in self
            .readings
            .iter()
            .filter(|it| it.meaning == Meaning::Agent || it.meaning == Meaning::Link(direction))
        {
            values.extend(terms.arguments(reading.pattern).iter().filter(|&&it| terms.is_ground(it)));
        }
        let values = distinct(values);
        let mut actions = Vec::new();
        for &Functor(name, arity) in schemas {
            let mut selections = vec![Vec::new()];
            for _ in 0..arity {
                let longer = |chosen: &Vec<Term>| -> Vec<Vec<Term>> {
                    values
                        .iter()
                        .filter(|it| !chosen.contains(it))
                        .map(|&it| [&chosen[..], &[it]].concat())
                        .collect()
                };
                selections = selections.iter().flat_map(longer).take(MOST_ARRANGEMENTS).collect();
            }
            actions.extend(selections.iter().map(|arguments| terms.compound(name, arguments)));
        }
        actions.truncate(2 * MOST_ARRANGEMENTS);
        actions
    }

    fn score(&mut self, pattern: Term, probe: &mut Probe) -> Result<usize, Stop> {
        let [item, cell, next, beyond] = probe.roles;
        let action = self.filled_for(Reading { pattern, ..probe.step }, probe.roles, probe);
        let is_possible = answered(probe.reasoner.is_possible(&probe.start, action))? == Some(true);
        let after = probe.reasoner.situation_after(action, &probe.start);
        let mut moves = vec![(Meaning::Agent, cell, next)];
        if item.is_some() {
            moves.push((Meaning::Crate, next, beyond));
        }
        let mut points = 0;
        for &(meaning, from, to) in &moves {
            let Some(&reading) = self.readings.iter().find(|it| it.meaning == meaning) else { continue };
            let mut is_on = |place: Option<Term>| -> Result<bool, Stop> {
                let atom = self.filled_for(reading, [item, place, None, None], probe);
                let goal = probe.reasoner.in_situation(atom, after);
                Ok(answered(probe.reasoner.instances(goal, &[&probe.start]))?
                    .is_some_and(|it| !it.is_empty()))
            };
            if is_on(to)? {
                points += if is_on(from)? { 1 } else { 2 };
            }
        }
        Ok(PERFECT / 2 * usize::from(is_possible) + PERFECT / 4 * points / moves.len())
    }

    /// A filled pattern in a probe's terms.
    fn filled_for(&mut self, reading: Reading, roles: Roles, probe: &mut Probe) -> Term {
        let filled = reading.filled(roles, self.form, &mut self.domain.rules.terms);
        probe.reasoner.theory.terms.import(&self.domain.rules.terms, filled, &mut Map::default())
    }
}

/// For a theory with the built-in names for its level, and the probes of one kind of step. Takes the built-in action for
/// all of them, if it is right in some direction, or half right where no other is right in all.
fn prefer_built_in_action(probes: &mut [&mut Probe]) -> bool {
    let best = probes.iter().map(|probe| probe.built_in_score).max().unwrap_or(0);
    let is_preferred =
        best == PERFECT || best >= PERFECT / 2 && probes.iter().any(|probe| probe.best.0 < PERFECT);
    for probe in probes.iter_mut().filter(|_| is_preferred) {
        probe.best = (probe.built_in_score, probe.step.pattern);
    }
    is_preferred
}

/// `move(Cell, Next)`, or `push(Cell, north)` and its kin.
pub fn built_in_action(meaning: Meaning, terms: &mut Terms) -> Term {
    let cell = terms.variable(CELL);
    let (name, second) = match meaning {
        Meaning::Push(direction) => ("push", terms.named(direction.name(), &[])),
        _ => ("move", terms.variable(CELL + 1)),
    };
    terms.named(name, &[cell, second])
}

//! The actions that a person means by an arrow key, or by a click on a cell. The simulator must be tracing.

use std::collections::VecDeque;

use super::trace::{difference, fluents};
use super::{ActionOutcome, Simulator};
use crate::diagram::AGENT;
use crate::hash::{Map, Set};
use crate::logic::Term;
use crate::sokoban::{Direction, Step};
use crate::stop::Stop;

const MOST_ACTIONS_TO_TRY: usize = 100;

impl Simulator<'_> {
    /// Takes a move or a push, or in another vocabulary the first action that takes the agent that way.
    /// Returns whether there is one.
    pub fn steer(&mut self, direction: Direction) -> Result<bool, Stop> {
        let is_level = self.instance.binding.is_some();
        if is_level && let ActionOutcome::Taken(_) = self.try_step(Step { direction, is_push: false })? {
            return Ok(true);
        }
        if let Some(action) = self.action_towards(direction)? {
            return Ok(matches!(self.try_action(action)?, ActionOutcome::Taken(_)));
        }
        if !is_level {
            self.refuse(format!("no possible action takes the agent {}", direction.name()));
        }
        Ok(false)
    }

    /// Steps to the next cell, whatever is there, or else takes the shortest way that is free of crates.
    pub fn go_to(&mut self, name: &str) -> Result<(), Stop> {
        let Some(way) = self.way_to(name)? else {
            self.refuse(format!("no free way leads to {name}; to push a crate, stand next to it"));
            return Ok(());
        };
        for direction in way {
            if !self.steer(direction)? {
                break;
            }
        }
        Ok(())
    }

    fn refuse(&mut self, reason: String) {
        self.trace.latest_attempt =
            Some((ActionOutcome::Refused { action: None, reason }, self.now.state.clone()));
    }

    fn action_towards(&mut self, direction: Direction) -> Result<Option<Term>, Stop> {
        if self.instance.has_built_in_rules {
            return Ok(None);
        }
        let (actions, added) = self.look_ahead()?;
        let Some(template) = self.template_with(&added)? else { return Ok(None) };
        let agents =
            |atoms: &[Term]| Vec::from_iter(atoms.iter().filter_map(|&it| template.agent_square(it)));
        let [here] = agents(&self.trace.last)[..] else { return Ok(None) };
        let there = direction.from(here, template.blank.width);
        Ok(added.iter().position(|atoms| agents(atoms).contains(&there)).map(|index| actions[index]))
    }

    /// The first actions that are possible now, and what each of them would make true.
    pub(super) fn look_ahead(&mut self) -> Result<(Vec<Term>, Vec<Vec<Term>>), Stop> {
        let reasoner = &mut self.instance.reasoner;
        let before = fluents(reasoner, &self.now.state)?;
        let mut actions = reasoner.possible_actions(&self.now.state).unwrap_or_default();
        actions.truncate(MOST_ACTIONS_TO_TRY);
        let mut added = Vec::new();
        for &action in &actions {
            let mut state = self.now.state.clone();
            reasoner.progress(&mut state, action)?;
            added.push(difference(&fluents(reasoner, &state)?, &before));
        }
        Ok((actions, added))
    }

    fn way_to(&mut self, name: &str) -> Result<Option<Vec<Direction>>, Stop> {
        let Some(template) = self.template_with(&[])? else { return Ok(None) };
        let map = &template.blank;
        let square_of = |name: &str| Some(map.floor().find(|(_, floor)| floor.name == name)?.0);
        let markers = || self.trace.last.iter().filter_map(|atom| template.markers.get(atom));
        let agents: Vec<usize> = markers().filter(|it| it.sign == AGENT).map(|it| it.square).collect();
        let tracked = self.instance.binding.as_ref().zip(self.now.agent);
        let tracked = tracked.and_then(|(binding, cell)| square_of(&binding.level.cell_name(cell)));
        let start = tracked.filter(|square| agents.contains(square)).or(agents.first().copied());
        let (Some(start), Some(end)) = (start, square_of(name)) else { return Ok(None) };
        let taken: Set<usize> = markers().filter(|it| it.sign != AGENT).map(|it| it.square).collect();
        let mut came = Map::<usize, Direction>::default();
        let mut pending = VecDeque::from([start]);
        while let Some(cell) = pending.pop_front() {
            for direction in Direction::ALL {
                let next = direction.from(cell, map.width);
                let is_open = map.squares[next].floor().is_some()
                    && (!taken.contains(&next) || (cell, next) == (start, end));
                if is_open && next != start && !came.contains_key(&next) {
                    came.insert(next, direction);
                    pending.push_back(next);
                }
            }
        }
        let mut way = Vec::new();
        let mut cell = end;
        while let Some(&direction) = came.get(&cell) {
            way.push(direction);
            cell = direction.opposite().from(cell, map.width);
        }
        way.reverse();
        Ok((cell == start).then_some(way))
    }
}

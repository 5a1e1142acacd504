//! The actions that a person means by an arrow key, or by a click on a cell.

use std::collections::VecDeque;

use super::Walk;
use crate::check::{fluents, without};
use crate::hash::{Map, Set};
use crate::kb::State;
use crate::logic::Term;
use crate::sokoban::{Direction, Step};
use crate::stop::Stop;
use crate::tasks::instance::Refusal;

const MOST_ACTIONS_TO_TRY: usize = 100;

impl Walk<'_> {
    /// Takes a move or a push, or in another vocabulary the first action that takes the agent that way.
    /// Returns whether there is one.
    pub fn steer(&mut self, direction: Direction) -> Result<bool, Stop> {
        let step = Step { direction, is_push: false };
        if self.level.is_some() && self.take(|instance, now| instance.take_step(now, step))? {
            return Ok(true);
        }
        match self.action_towards(direction)? {
            Some(action) => self.take(|instance, now| instance.take_action(now, action)),
            None if self.level.is_some() => Ok(false),
            None => {
                self.refuse(format!("no possible action takes the agent {}", direction.name()));
                Ok(false)
            }
        }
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

    fn refuse(&mut self, sentence: String) {
        (self.tried, self.refusal) = (None, Some(Refusal { action: None, sentence }));
    }

    fn action_towards(&mut self, direction: Direction) -> Result<Option<Term>, Stop> {
        if self.puzzle.has_built_in_rules() {
            return Ok(None);
        }
        let (actions, arrivals) = self.prospects(&self.now.state.clone())?;
        let Some(scene) = self.scene_with(&arrivals)? else { return Ok(None) };
        let agent = |atom: &Term| scene.markers.get(atom).filter(|it| it.sign == '@').map(|it| it.square);
        let here: Vec<usize> = self.fluents.iter().filter_map(agent).collect();
        let &[here] = &here[..] else { return Ok(None) };
        let there = direction.from(here, scene.blank.width);
        let arrives = |made: &Vec<Term>| made.iter().filter_map(agent).any(|cell| cell == there);
        Ok(arrivals.iter().position(arrives).map(|index| actions[index]))
    }

    /// The first actions that are possible in a state, and what each of them would make true.
    pub(super) fn prospects(&mut self, state: &State) -> Result<(Vec<Term>, Vec<Vec<Term>>), Stop> {
        let reasoner = &mut self.instance.reasoner;
        let (before, mut arrivals) = (fluents(reasoner, state)?, Vec::new());
        let mut actions = reasoner.possible_actions(state).unwrap_or_default();
        actions.truncate(MOST_ACTIONS_TO_TRY);
        for &action in &actions {
            let mut state = state.clone();
            reasoner.progress(&mut state, action)?;
            arrivals.push(without(&fluents(reasoner, &state)?, &before));
        }
        Ok((actions, arrivals))
    }

    fn way_to(&mut self, name: &str) -> Result<Option<Vec<Direction>>, Stop> {
        let Some(scene) = self.scene_with(&[])? else { return Ok(None) };
        let cell_of = |name: &str| Some(scene.blank.floor().find(|(_, floor)| floor.name == name)?.0);
        let things = || self.fluents.iter().filter_map(|atom| scene.markers.get(atom));
        let agents: Vec<usize> = things().filter(|it| it.sign == '@').map(|it| it.square).collect();
        let latest =
            self.level.as_ref().zip(self.now.agent).and_then(|(level, cell)| cell_of(&level.cell_name(cell)));
        let start = latest.filter(|cell| agents.contains(cell)).or(agents.first().copied());
        let (Some(start), Some(end)) = (start, cell_of(name)) else { return Ok(None) };
        let taken: Set<usize> = things().filter(|it| it.sign != '@').map(|it| it.square).collect();
        let (mut came, mut pending) = (Map::<usize, Direction>::default(), VecDeque::from([start]));
        while let Some(cell) = pending.pop_front() {
            for direction in Direction::ALL {
                let next = direction.from(cell, scene.blank.width);
                let is_open = scene.blank.squares[next].floor().is_some()
                    && (!taken.contains(&next) || (cell, next) == (start, end));
                if is_open && next != start && !came.contains_key(&next) {
                    came.insert(next, direction);
                    pending.push_back(next);
                }
            }
        }
        let (mut way, mut cell) = (Vec::new(), end);
        while let Some(&direction) = came.get(&cell) {
            way.push(direction);
            cell = direction.opposite().from(cell, scene.blank.width);
        }
        way.reverse();
        Ok((cell == start).then_some(way))
    }
}

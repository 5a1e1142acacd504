//! Spells out a path of positions as steps, with a shortest walk before each push.

use std::collections::VecDeque;

use super::{Board, CellSet};
use crate::sokoban::{Direction, Step};

/// Each layout of the crates must follow from the one before by a walk and a straight run of pushes.
pub fn spell_out<const N: usize>(board: &Board<N>, path: impl Iterator<Item = CellSet<N>>) -> Vec<Step> {
    let (grid, mut steps) = (&board.grid, Vec::new());
    let (mut agent, mut crates) = (board.start.agent, board.start.crates);
    let mut towards_goal = vec![None; grid.is_floor.len()];
    for after in path {
        let (Some(from), Some(to)) = ((crates - after).first(), (after - crates).first()) else {
            continue;
        };
        let direction = match (from / grid.stride == to / grid.stride, from < to) {
            (true, true) => Direction::East,
            (true, false) => Direction::West,
            (false, true) => Direction::South,
            (false, false) => Direction::North,
        };
        let (stand, free) = (grid.next(from, direction.opposite()), board.floor - crates);
        towards_goal.fill(None);
        let mut frontier = VecDeque::from([stand]);
        while let Some(cell) = frontier.pop_front().filter(|&cell| cell != agent) {
            for outwards in Direction::ALL {
                let next = grid.next(cell, outwards);
                if free.contains(next) && next != stand && towards_goal[next].is_none() {
                    towards_goal[next] = Some(outwards.opposite());
                    frontier.push_back(next);
                }
            }
        }
        while let Some(direction) = towards_goal[agent] {
            steps.push(Step { direction, is_push: false });
            agent = grid.next(agent, direction);
        }
        agent = stand;
        while grid.next(agent, direction) != to {
            steps.push(Step { direction, is_push: true });
            agent = grid.next(agent, direction);
        }
        crates = after;
    }
    steps
}

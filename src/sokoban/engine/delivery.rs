//! Brings each crate to a target in one go, in an order that leaves no target shut in.
//!
//! It works cell by cell, so a crate costs only as much as the floor around its way, however large the level is.
//! It never moves a crate aside, and so solves only easy levels. It proves nothing.

use std::collections::VecDeque;

use super::board::{Board, Grid, PushGraph, UNREACHABLE, Walker};
use crate::search::{Budget, Limit};
use crate::sokoban::{Direction, Step};

/// With what the walker has, the memory for a cell.
const BYTES_PER_CELL: usize = 100;

/// None if the crates cannot be delivered one by one.
pub fn deliver_all<const N: usize>(board: &Board<N>, budget: &Budget) -> Result<Option<Vec<Step>>, Limit> {
    let grid = &board.grid;
    let mut lease = budget.lease();
    lease.grow(grid.is_floor.len() * BYTES_PER_CELL)?;
    let is_target = |class: usize, cell: usize| board.classes[class].targets.contains(cell);
    let mut search = DeliverySearch::new(grid, board.start.agent, &is_target, budget);
    board.start.cells.iter().zip(&board.class_of).for_each(|(&cell, &class)| search.place(cell, class));
    let vacant: Vec<usize> = (board.targets - board.start.crates).cells().collect();
    // With spare targets, those that are shut in may well be left over.
    let layers = if board.has_one_goal() { search.layers(vacant)? } else { Some(vec![vacant]) };
    for layer in layers.iter().flatten().rev() {
        if !search.fill(layer)? {
            return Ok(None);
        }
    }
    Ok((search.misplaced == 0).then_some(search.steps))
}

/// A crate on its way, with the agent behind it.
#[derive(Clone, Copy)]
struct Visit {
    cell: usize,
    /// The push that brought it here, and the index of the visit before that push. None before the first push.
    arrival: Option<(Direction, usize)>,
}

struct DeliverySearch<'a> {
    grid: &'a Grid,
    is_target: &'a dyn Fn(usize, usize) -> bool,
    budget: &'a Budget<'a>,
    agent: usize,
    /// By cell: whether it is floor without a crate, the class of a crate that has yet to be delivered, and whether
    /// it is a target whose turn has come.
    is_free: Vec<bool>,
    waiting: Vec<Option<usize>>,
    is_due: Vec<bool>,
    misplaced: usize,
    steps: Vec<Step>,
    /// One finds the nearest crates, and the other the ways around a crate.
    scout: Walker<'a>,
    walker: Walker<'a>,
    /// By cell and direction: the number of the latest search in which a crate was pushed there.
    pushed: Vec<[u32; 4]>,
    searches: u32,
}

impl<'a> DeliverySearch<'a> {
    fn new(
        grid: &'a Grid,
        agent: usize,
        is_target: &'a dyn Fn(usize, usize) -> bool,
        budget: &'a Budget,
    ) -> Self {
        let cells = grid.is_floor.len();
        Self {
            grid,
            is_target,
            budget,
            agent,
            is_free: grid.is_floor.clone(),
            waiting: vec![None; cells],
            is_due: vec![false; cells],
            misplaced: 0,
            steps: Vec::new(),
            scout: Walker::new(grid),
            walker: Walker::new(grid),
            pushed: vec![[0; 4]; cells],
            searches: 0,
        }
    }

    fn place(&mut self, cell: usize, class: usize) {
        self.is_free[cell] = false;
        if !(self.is_target)(class, cell) {
            self.waiting[cell] = Some(class);
            self.misplaced += 1;
        }
    }

    /// The vacant targets, the last to be filled first. A crate can be pushed onto each target of a layer while those
    /// of all later layers are filled. None if some target is in no layer.
    fn layers(&self, mut vacant: Vec<usize>) -> Result<Option<Vec<Vec<usize>>>, Limit> {
        let grid = self.grid;
        let cells = 0..grid.is_floor.len();
        let sources: Vec<usize> = cells.clone().filter(|&cell| self.waiting[cell].is_some()).collect();
        let mut is_open: Vec<bool> =
            cells.map(|cell| self.is_free[cell] || self.waiting[cell].is_some()).collect();
        vacant.iter().for_each(|&cell| is_open[cell] = false);
        let mut layers = Vec::new();
        while !vacant.is_empty() {
            self.budget.spend(40 * grid.is_floor.len())?;
            let graph = PushGraph::new(grid, |cell| is_open[cell], sources[0]).reversed();
            let distances = graph.distances(sources.iter().copied());
            let open = |cell: usize| is_open.get(cell) == Some(&true);
            let can_enter = |target: usize, side: Direction| {
                let (from, stand) = (grid.next(target, side), grid.next(grid.next(target, side), side));
                open(from) && open(stand) && distances[graph.sides.place(from, stand)] != UNREACHABLE
            };
            let is_outermost =
                |target: &mut usize| Direction::ALL.into_iter().any(|side| can_enter(*target, side));
            let layer: Vec<usize> = vacant.extract_if(.., is_outermost).collect();
            if layer.is_empty() {
                return Ok(None);
            }
            layer.iter().for_each(|&cell| is_open[cell] = true);
            layers.push(layer);
        }
        Ok(Some(layers))
    }

    /// Whether it has filled these targets, or else has no crate left to deliver.
    fn fill(&mut self, targets: &[usize]) -> Result<bool, Limit> {
        targets.iter().for_each(|&cell| self.is_due[cell] = true);
        for _ in 0..targets.len().min(self.misplaced) {
            if !self.deliver_nearest()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Takes the nearest crate that can be delivered to the nearest target that is due.
    fn deliver_nearest(&mut self) -> Result<bool, Limit> {
        let mut latest_class = None;
        self.scout.start(self.agent);
        while let Some(stand) = self.scout.next(|cell| self.is_free[cell]) {
            self.budget.spend(8)?;
            for direction in Direction::ALL {
                let cell = self.grid.next(stand, direction);
                let Some(&Some(class)) = self.waiting.get(cell) else { continue };
                // Where one crate has been in vain, another of its class need not go.
                self.searches += u32::from(latest_class.replace(class) != Some(class));
                self.is_free[cell] = true;
                let route = self.route(cell, class, stand)?;
                self.is_free[cell] = false;
                if let Some(route) = route {
                    return self.push_along(cell, &route).map(|()| true);
                }
            }
        }
        Ok(false)
    }

    /// The fewest pushes that take a crate to a target that is due. The agent begins beside it, on `stand`.
    fn route(&mut self, cell: usize, class: usize, stand: usize) -> Result<Option<Vec<Direction>>, Limit> {
        let grid = self.grid;
        let mut visits = vec![Visit { cell, arrival: None }];
        let mut open = VecDeque::from([0]);
        while let Some(index) = open.pop_front() {
            self.budget.spend(15)?;
            let Visit { cell, arrival } = visits[index];
            if self.is_due[cell] && (self.is_target)(class, cell) {
                let arrivals = std::iter::successors(arrival, |&(_, before)| visits[before].arrival);
                let mut route: Vec<Direction> = arrivals.map(|(direction, _)| direction).collect();
                route.reverse();
                return Ok(Some(route));
            }
            let agent = arrival.map_or(stand, |(direction, _)| grid.next(cell, direction.opposite()));
            let is_free = |other: usize| other != cell && self.is_free.get(other) == Some(&true);
            // To go straight on comes first, since each turn takes a walk.
            let straight = arrival.map_or(0, |(direction, _)| direction as usize);
            for direction in [0, 1, 3, 2].map(|turn| Direction::ALL[(straight + turn) % 4]) {
                let (to, behind) = (grid.next(cell, direction), grid.next(cell, direction.opposite()));
                if is_free(to)
                    && is_free(behind)
                    && self.pushed[to][direction as usize] != self.searches
                    && self.walker.connects(agent, behind, is_free, self.budget)?
                {
                    self.pushed[to][direction as usize] = self.searches;
                    open.push_back(visits.len());
                    visits.push(Visit { cell: to, arrival: Some((direction, index)) });
                }
            }
        }
        Ok(None)
    }

    fn push_along(&mut self, mut cell: usize, route: &[Direction]) -> Result<(), Limit> {
        self.waiting[cell] = None;
        for &direction in route {
            let behind = self.grid.next(cell, direction.opposite());
            let walk = self.walker.walk(self.agent, behind, |cell| self.is_free[cell]);
            self.budget.spend(10 + 8 * self.walker.reached())?;
            self.steps.extend(walk.into_iter().flatten().chain([Step { direction, is_push: true }]));
            self.agent = cell;
            cell = self.grid.next(cell, direction);
            (self.is_free[self.agent], self.is_free[cell]) = (true, false);
        }
        self.is_due[cell] = false;
        self.misplaced -= 1;
        Ok(())
    }
}

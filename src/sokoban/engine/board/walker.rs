//! Breadth-first walks from cell to cell, each of which costs only as much as the cells that it reaches.

use super::grid::Grid;
use crate::search::{Budget, Limit};
use crate::sokoban::{Direction, Step};

/// A breadth-first search over free cells, which keeps its tables from one use to the next.
pub struct Walker<'a> {
    grid: &'a Grid,
    /// By cell: the index of the start that it was reached from, and the step back towards that.
    marks: Vec<Option<(u8, Direction)>>,
    queue: Vec<usize>,
    done: usize,
}

impl<'a> Walker<'a> {
    pub fn new(grid: &'a Grid) -> Self {
        Self { grid, marks: vec![None; grid.is_floor.len()], queue: Vec::new(), done: 0 }
    }

    /// How many cells the latest search has reached.
    pub fn reached(&self) -> usize {
        self.queue.len()
    }

    pub fn start(&mut self, cell: usize) {
        self.queue.drain(..).for_each(|cell| self.marks[cell] = None);
        self.done = 0;
        self.reach(cell, (0, Direction::North));
    }

    /// The nearest cell to the start that it has not given yet. `is_free` is asked only about floor.
    #[inline]
    pub fn next(&mut self, is_free: impl Fn(usize) -> bool) -> Option<usize> {
        let cell = *self.queue.get(self.done)?;
        let (origin, _) = self.marks[cell]?;
        self.done += 1;
        for outwards in Direction::ALL {
            let next = self.grid.next(cell, outwards);
            if self.grid.has_floor(next) && self.marks[next].is_none() && is_free(next) {
                self.reach(next, (origin, outwards.opposite()));
            }
        }
        Some(cell)
    }

    /// A shortest walk to a free cell.
    pub fn walk(&mut self, mut from: usize, to: usize, is_free: impl Fn(usize) -> bool) -> Option<Vec<Step>> {
        self.start(to);
        while self.marks[from].is_none() {
            self.next(&is_free)?;
        }
        let mut steps = Vec::new();
        while from != to {
            let (_, direction) = self.marks[from]?;
            steps.push(Step { direction, is_push: false });
            from = self.grid.next(from, direction);
        }
        Some(steps)
    }

    /// Whether there is a walk between two free cells. It searches from both, so a small region costs little.
    pub fn connects(
        &mut self,
        one: usize,
        other: usize,
        is_free: impl Fn(usize) -> bool,
        budget: &Budget,
    ) -> Result<bool, Limit> {
        if one == other {
            return Ok(true);
        }
        self.start(one);
        self.reach(other, (1, Direction::North));
        let mut waiting = [1, 1];
        while !waiting.contains(&0) {
            budget.spend(8)?;
            let known = self.queue.len();
            let Some(cell) = self.next(&is_free) else { break };
            let origin_of = |cell: usize| Some(usize::from((*self.marks.get(cell)?)?.0));
            let origin = origin_of(cell).unwrap_or(0);
            if Direction::ALL
                .into_iter()
                .any(|side| origin_of(self.grid.next(cell, side)) == Some(1 - origin))
            {
                return Ok(true);
            }
            waiting[origin] = waiting[origin] + self.queue.len() - known - 1;
        }
        Ok(false)
    }

    #[inline]
    fn reach(&mut self, cell: usize, mark: (u8, Direction)) {
        self.marks[cell] = Some(mark);
        self.queue.push(cell);
    }
}

//! Which side of a crate the agent is on.
//!
//! A crate on a cut cell splits the floor into sides that the agent cannot walk between. A *place* is a
//! cell together with one of its sides; most cells have just one. In a depth-first numbering of the
//! floor, every side but one is the subtree of a child, and so a range of numbers.

use std::ops::Range;

use petgraph::graph::{NodeIndex, UnGraph};
use petgraph::visit::Dfs;

use super::grid::Grid;
use crate::sokoban::Direction;

/// For each cell, the parts into which a crate there cuts the floor.
#[derive(Clone)]
pub struct CrateSides {
    /// By cell, its depth-first number.
    numbers: Vec<u16>,
    /// By cell, its first place; one more entry ends the last cell's.
    first_place: Vec<u32>,
    /// By place, the numbers of the cells on that side. A cell's first place takes all the rest.
    ranges: Vec<Range<u16>>,
}

const UNSEEN: u16 = u16::MAX;

impl CrateSides {
    /// Of the floor that is `open` and connected to `root`. Any other floor cell gets one place.
    pub fn new(grid: &Grid, open: impl Fn(usize) -> bool, root: usize) -> Self {
        let cells = grid.is_floor.len();
        let mut graph = UnGraph::<(), ()>::with_capacity(cells, 2 * cells);
        (0..cells).for_each(|_| _ = graph.add_node(()));
        for cell in (0..cells).filter(|&cell| open(cell)) {
            for next in [Direction::East, Direction::South].map(|direction| grid.next(cell, direction)) {
                if open(next) {
                    graph.add_edge(NodeIndex::new(cell), NodeIndex::new(next), ());
                }
            }
        }
        let (mut numbers, mut order) = (vec![UNSEEN; cells], Vec::with_capacity(cells));
        let mut search = Dfs::new(&graph, NodeIndex::new(root));
        while let Some(node) = search.next(&graph) {
            numbers[node.index()] = order.len() as u16;
            order.push(node);
        }
        // By number: where its subtree ends, and the lowest number that the subtree touches.
        let mut ends: Vec<u16> = (1..=order.len() as u16).collect();
        let mut lowest = vec![UNSEEN; order.len()];
        let mut split_off: Vec<(usize, Range<u16>)> = Vec::new();
        for child in (1..order.len()).rev() {
            let earlier =
                graph.neighbors(order[child]).map(|next| numbers[next.index()]).filter(|&n| n < child as u16);
            // Earlier neighbours are ancestors, and the latest of them is the parent.
            let (low, parent) = earlier.fold((lowest[child], 0), |(low, high), n| (low.min(n), high.max(n)));
            if low >= parent {
                split_off.push((order[parent as usize].index(), child as u16..ends[child]));
            }
            let parent = parent as usize;
            (lowest[parent], ends[parent]) = (lowest[parent].min(low), ends[parent].max(ends[child]));
        }
        // The root has no side above it, so its first child's is "all the rest".
        split_off.retain(|(cell, range)| *cell != root || range.start != 1);
        split_off.sort_unstable_by_key(|(cell, range)| std::cmp::Reverse((*cell, range.start)));
        let mut first_place = Vec::with_capacity(cells + 1);
        let mut ranges = Vec::with_capacity(cells);
        for cell in 0..=cells {
            first_place.push(ranges.len() as u32);
            if grid.has_floor(cell) {
                ranges.push(0..0);
            }
            ranges.extend(std::iter::from_fn(|| split_off.pop_if(|side| side.0 == cell)).map(|side| side.1));
        }
        Self { numbers, first_place, ranges }
    }

    pub fn count(&self) -> usize {
        self.ranges.len()
    }

    pub fn cells(&self) -> usize {
        self.numbers.len()
    }

    pub fn bytes(&self) -> usize {
        6 * self.cells() + 4 * self.count()
    }

    #[inline]
    pub fn places(&self, cell: usize) -> Range<usize> {
        self.first_place[cell] as usize..self.first_place[cell + 1] as usize
    }

    /// The place of a crate on `cell` while the agent is on another.
    #[inline]
    pub fn place(&self, cell: usize, agent: usize) -> usize {
        let places = self.places(cell);
        let mut split_off = places.start + 1..places.end;
        split_off.find(|&place| self.ranges[place].contains(&self.numbers[agent])).unwrap_or(places.start)
    }
}

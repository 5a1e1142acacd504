//! The edges of a repair's search, and how they wait in its queues.

use crate::sokoban::Direction;

/// What leads from one node to another.
#[derive(Clone, Copy)]
pub enum Edge {
    /// To the node itself, which lies on the old way and has yet to be expanded.
    Stay,
    /// The fixed moves, as far as they go.
    GoOn,
    /// A step of the freed crate with this index.
    Step(u8, Direction),
}

/// An edge with its node and its rank, in one word that is quick to compare. The lowest rank is the greatest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry(u64);

impl Entry {
    const STAY: u8 = u8::MAX;
    const GO_ON: u8 = u8::MAX - 1;

    /// The node's index must fit in 24 bits.
    #[inline]
    pub fn new(rank: u32, node: u32, edge: Edge) -> Self {
        let edge = match edge {
            Edge::Stay => Self::STAY,
            Edge::GoOn => Self::GO_ON,
            Edge::Step(index, direction) => index << 2 | direction as u8,
        };
        Self(u64::from(!rank) << 32 | u64::from(node) << 8 | u64::from(edge))
    }

    #[inline]
    pub fn node_and_edge(self) -> (u32, Edge) {
        let edge = match self.0 as u8 {
            Self::STAY => Edge::Stay,
            Self::GO_ON => Edge::GoOn,
            step => Edge::Step(step >> 2, Direction::ALL[usize::from(step & 3)]),
        };
        (self.0 as u32 >> 8, edge)
    }
}

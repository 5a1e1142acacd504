//! A store of patterns that finds those which a position has. A pattern is a few crates, with the agent in one of
//! the regions that they leave.
//!
//! It is a trie on the crates' cells in ascending order.

use crate::hash::Map;
use crate::search::{Budget, Lease, Limit};
use crate::sokoban::engine::board::CellSet;

/// A set of patterns, each with a value, that can be asked which of them a position contains.
#[derive(Clone)]
pub struct PatternTrie<const N: usize, T> {
    /// The first is the root.
    nodes: Vec<Node<N>>,
    /// By node and cell.
    children: Map<(u32, u32), u32>,
    entries: Vec<Entry<N, T>>,
}

#[derive(Clone)]
struct Node<const N: usize> {
    /// The cells for which it has children.
    onwards: CellSet<N>,
    /// The first of the patterns that end here.
    entry: u32,
}

#[derive(Clone)]
struct Entry<const N: usize, T> {
    region: CellSet<N>,
    value: T,
    next: u32,
}

const NONE: u32 = u32::MAX;

impl<const N: usize, T> PatternTrie<N, T> {
    pub fn new() -> Self {
        Self {
            nodes: vec![Node { onwards: CellSet::EMPTY, entry: NONE }],
            children: Map::default(),
            entries: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn add(
        &mut self,
        crates: &CellSet<N>,
        region: CellSet<N>,
        value: T,
        lease: &mut Lease,
    ) -> Result<(), Limit> {
        let mut node = 0;
        for cell in crates.cells() {
            if !self.nodes[node].onwards.contains(cell) {
                lease.reserve(&mut self.nodes, 1)?;
                lease.grow(3 * size_of::<((u32, u32), u32)>())?;
                self.children.insert((node as u32, cell as u32), self.nodes.len() as u32);
                self.nodes[node].onwards |= CellSet::only(cell);
                self.nodes.push(Node { onwards: CellSet::EMPTY, entry: NONE });
            }
            node = self.children[&(node as u32, cell as u32)] as usize;
        }
        lease.reserve(&mut self.entries, 1)?;
        let next = std::mem::replace(&mut self.nodes[node].entry, self.entries.len() as u32);
        self.entries.push(Entry { region, value, next });
        Ok(())
    }

    /// Whether the position has a pattern whose value passes the test.
    #[inline]
    pub fn any(
        &self,
        crates: &CellSet<N>,
        agent: usize,
        budget: &Budget,
        mut test: impl FnMut(&T) -> bool,
    ) -> Result<bool, Limit> {
        let mut visits = 0;
        let found = self.visit(0, crates, agent, &mut test, &mut visits);
        budget.spend(visits * (3 + N / 2)).map(|()| found)
    }

    fn visit(
        &self,
        id: u32,
        crates: &CellSet<N>,
        agent: usize,
        test: &mut impl FnMut(&T) -> bool,
        visits: &mut usize,
    ) -> bool {
        let node = &self.nodes[id as usize];
        *visits += 1;
        let entry = |index: u32| self.entries.get(index as usize);
        std::iter::successors(entry(node.entry), |before| entry(before.next))
            .any(|entry| entry.region.contains(agent) && test(&entry.value))
            || (node.onwards & *crates)
                .cells()
                .any(|cell| self.visit(self.children[&(id, cell as u32)], crates, agent, test, visits))
    }
}

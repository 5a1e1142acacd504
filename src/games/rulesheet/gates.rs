//! Threshold gates, each made once, with constants folded away.

use super::network::{NodeConjunction, NodeLiteral};
use crate::hash::Map;

pub const TRUE: NodeLiteral = NodeLiteral::of(0);
pub const FALSE: NodeLiteral = TRUE.negated();

/// A threshold gate, which holds if at least `threshold` of its inputs do.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Gate {
    pub threshold: usize,
    pub inputs: NodeConjunction,
}

/// The gates of a circuit that is being built. Node 0 is the constant, the atoms follow it, and every gate comes
/// after its inputs.
pub struct Gates {
    pub all: Vec<Gate>,
    /// Gates start at a whole word, so that the words before them are a position.
    pub first: usize,
    made: Map<Gate, NodeLiteral>,
}

pub fn atom_node(atom: u32) -> usize {
    atom as usize + 1
}

pub fn atom_literal(atom: u32) -> NodeLiteral {
    NodeLiteral::of(atom_node(atom))
}

/// A gate that never holds, which stands in for an atom or fills up a word.
fn placeholder() -> Gate {
    Gate { threshold: 1, inputs: NodeConjunction::new() }
}

impl Gates {
    pub fn new(atoms: usize) -> Self {
        let first = atom_node(atoms as u32).next_multiple_of(32);
        let mut all = vec![placeholder(); first];
        all[TRUE.node()].threshold = 0;
        Self { all, first, made: Map::default() }
    }

    pub fn and(&mut self, mut inputs: NodeConjunction) -> NodeLiteral {
        inputs.sort_unstable();
        inputs.dedup();
        if inputs.windows(2).any(|pair| pair[0] == pair[1].negated()) {
            return FALSE;
        }
        self.at_least(inputs.len(), inputs)
    }

    pub fn or(&mut self, inputs: impl Iterator<Item = NodeLiteral>) -> NodeLiteral {
        self.and(inputs.map(NodeLiteral::negated).collect()).negated()
    }

    pub fn at_least(&mut self, count: usize, mut inputs: NodeConjunction) -> NodeLiteral {
        let threshold = count.saturating_sub(inputs.iter().filter(|&&input| input == TRUE).count());
        inputs.retain(|input| input.node() != TRUE.node());
        match inputs[..] {
            _ if threshold == 0 => TRUE,
            _ if threshold > inputs.len() => FALSE,
            [only] => only,
            _ => *self.made.entry(Gate { threshold, inputs }).or_insert_with_key(|gate| {
                self.all.push(gate.clone());
                NodeLiteral::of(self.all.len() - 1)
            }),
        }
    }

    /// Gates that equal these literals, side by side from a whole word on, so that they can be read as a set.
    pub fn row(&mut self, literals: &[NodeLiteral]) -> std::ops::Range<usize> {
        let start = self.pad();
        for &literal in literals {
            let Gate { threshold, inputs } = &self.all[literal.node()];
            self.all.push(match literal.is_negated() {
                _ if literal.node() < self.first => Gate { threshold: 1, inputs: [literal][..].into() },
                true => Gate {
                    threshold: inputs.len() + 1 - threshold,
                    inputs: inputs.iter().map(|it| it.negated()).collect(),
                },
                false => Gate { threshold: *threshold, inputs: inputs.clone() },
            });
        }
        start..self.pad()
    }

    fn pad(&mut self) -> usize {
        self.all.resize(self.all.len().next_multiple_of(32), placeholder());
        self.all.len()
    }
}

//! A rulesheet without variables: every fact, view and operation that play may come to.

use smallvec::SmallVec;

use crate::hash::Map;
use crate::logic::Term;

/// A node of a network or circuit, or its negation. It is twice the node's number, plus one if it is negated.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeLiteral(u32);

impl NodeLiteral {
    pub const fn of(node: usize) -> Self {
        Self(2 * node as u32)
    }

    pub fn node(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub const fn negated(self) -> Self {
        Self(self.0 ^ 1)
    }

    pub fn negated_if(self, is_negated: bool) -> Self {
        Self(self.0 ^ u32::from(is_negated))
    }
}

/// Nodes or their negations, all of which must hold.
pub type NodeConjunction = SmallVec<[NodeLiteral; 4]>;

/// When a node of a propositional network holds.
pub enum NodeDefinition {
    /// A fact of the state. It is false if it is not among the atoms.
    Fact(Term),
    Any(Vec<NodeConjunction>),
    /// So many of the instances of this tally hold.
    Exactly {
        tally: usize,
        count: usize,
    },
}

/// One effect of a ground operation: it adds or deletes an atom, or performs another operation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StateChange {
    Add(u32),
    Delete(u32),
    Perform(u32),
    /// It adds a fact that is not among the atoms.
    Escape,
}

/// An instance of an operation. Deletions are terms, since an atom may turn up after its deletion does.
pub struct Firing {
    pub condition: NodeConjunction,
    pub deleted: SmallVec<[Term; 2]>,
    pub changes: SmallVec<[StateChange; 2]>,
}

/// A grounded rulesheet: each fact and view that play may come to is a node, defined by other nodes.
#[derive(Default)]
pub struct PropositionalNetwork {
    /// The facts that a state may have.
    pub atoms: Vec<Term>,
    pub atom_numbers: Map<Term, u32>,
    pub nodes: Vec<NodeDefinition>,
    pub tallies: Map<usize, Vec<NodeLiteral>>,
    pub operations: Vec<Vec<Firing>>,
    pub actions: Vec<NetworkAction>,
    pub terminal: Option<NodeLiteral>,
    /// By role: when it is in control.
    pub control: Vec<NodeLiteral>,
    /// `control` may have an answer that is no role.
    pub has_other_control: bool,
    /// By role, and by rule for `goal`: when that gives each score.
    pub scores: Vec<Vec<Vec<(NodeLiteral, Term)>>>,
}

impl PropositionalNetwork {
    pub fn add(&mut self, definition: NodeDefinition) -> NodeLiteral {
        self.nodes.push(definition);
        NodeLiteral::of(self.nodes.len() - 1)
    }
}

/// A move without variables, with the node that says when it is legal, and its effect.
pub struct NetworkAction {
    pub term: Term,
    pub is_legal: NodeLiteral,
    pub change: Option<StateChange>,
}

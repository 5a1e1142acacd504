//! The parts in which two theories can agree or differ.

use std::fmt;

/// One axiom's share of the statement that a theory is right.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Claim {
    /// The actions of this name and arity are possible in the same situations.
    Poss(String),
    /// The fluent of this name and arity has the same atoms at the start, and after each possible action.
    Fluent(String),
    Goal,
    /// The declared invariant of this name holds in every reachable situation.
    Invariant(String),
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Poss(action) => write!(f, "Poss of {action}"),
            Self::Fluent(fluent) => write!(f, "the axiom of {fluent}"),
            Self::Goal => write!(f, "the goal"),
            Self::Invariant(name) => write!(f, "the invariant {name}"),
        }
    }
}

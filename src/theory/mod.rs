//! What a theory says. Nothing here proves anything, and there is no Sokoban here: all of that is in the axioms.
//!
//! Every front end makes a [`Theory`], which is a logic program. An [`ActionTheory`] reads that as the textbook's
//! object: fluents, an initial situation, actions with preconditions, successor-state axioms, a goal and invariants.

mod action_theory;
mod axiom;
mod branch;
pub mod builtins;
mod calls;
mod dependencies;
mod effects;
mod goals;
mod objects;
mod places;
mod predicate;
mod procedures;
mod program;
mod regression;
mod situation;
mod sorts;
mod vocabulary;

pub use action_theory::{ActionTheory, Role};
pub use axiom::Axiom;
pub use branch::{Branch, negated_atom, positives};
pub use builtins::unsupported::{changes_clauses, is_listed, is_unsupported_builtin};
pub use dependencies::Needs;
pub use effects::FluentEffects;
pub use goals::numbered_goals;
pub use objects::Objects;
pub use predicate::{Candidates, Predicate};
pub use program::{EffectAxiom, Meaning, Rules, Semantics, Source, Theory};
pub use regression::Regression;
pub use situation::{is_situation, objects, start_symbol, step_of};
pub use sorts::{ArgumentPosition, Sorts};
pub use vocabulary::{PLANNER_ROOTS, ROOTS, THEORY_NAMES, new_terms};

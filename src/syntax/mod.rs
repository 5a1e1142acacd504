//! Text to theory and back.

pub mod notation;
pub mod pddl;
pub mod prolog;

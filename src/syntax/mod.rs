//! Text to theory and back.

pub mod notation;
pub mod prolog;

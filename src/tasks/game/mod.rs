//! The jobs that differ for a game: it has scores rather than a goal, and a Zillions file has no axioms.

mod check;
mod solve;
mod verify;

pub(super) use check::check_zillions;
pub(super) use solve::solve_game;
pub(super) use verify::verify_game;

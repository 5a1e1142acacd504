//! The jobs that people ask for, each put together from the layers below. The library's interface is here.

mod batch;
mod check;
mod count;
mod export;
mod game;
mod instance;
mod level_play;
mod plan;
mod puzzle;
mod query;
mod report;
mod save;
mod shorten;
mod solution;
mod solve;
mod verify;
mod walk;

pub(crate) use batch::solve_each;
pub(crate) use check::Checker;
pub use check::{CheckOptions, Reference, check};
pub(crate) use count::count;
pub(crate) use export::export;
pub(crate) use game::{Standing, scoreboard};
#[cfg(test)]
pub(crate) use instance::Instance;
pub(crate) use level_play::LevelPlay;
pub(crate) use plan::PlanText;
pub(crate) use puzzle::{Axioms, File};
pub use puzzle::{Puzzle, load, parse};
pub(crate) use query::{Reply, query};
pub(crate) use report::report;
pub(crate) use save::{Claim, SavedSolutions, rank};
pub(crate) use shorten::shorten;
pub use solution::{Outcome, Plan, Solution};
pub use solve::{SolveOptions, solve};
pub use verify::{Verdict, verify};
pub(crate) use verify::{Verifier, verify_text};
pub(crate) use walk::{Journey, Scene, Thing, Walk};

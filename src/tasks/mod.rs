//! The jobs that people ask for, each put together from the layers below. The library's interface is here.

mod batch;
mod check;
#[cfg(feature = "cli")]
mod count;
mod export;
#[cfg(feature = "games")]
mod game;
#[cfg(feature = "games")]
mod game_analysis;
#[cfg(feature = "cli")]
mod grade;
mod instance;
mod level_play;
mod plan;
mod played;
mod puzzle;
mod query;
#[cfg(feature = "printing")]
mod regress;
#[cfg(feature = "printing")]
mod report;
#[cfg(feature = "printing")]
mod run;
mod save;
mod shorten;
mod simulator;
mod solution;
mod solve;
#[cfg(feature = "pictures")]
mod storyboard;
#[cfg(feature = "cli")]
mod theory_play;
mod verdict;
mod verify;

pub(crate) use batch::solve_each;
pub(crate) use check::Checker;
pub use check::{CheckOptions, Reference, check};
#[cfg(feature = "cli")]
pub(crate) use count::count;
pub(crate) use export::export;
#[cfg(feature = "games")]
pub(crate) use game_analysis::{GameAnalysis, scoreboard};
#[cfg(feature = "cli")]
pub(crate) use grade::{Mark, MarkStatus, Scheme, Task, mark_each};
#[cfg(test)]
pub(crate) use instance::Instance;
pub(crate) use level_play::{LevelHint, LevelPlay};
pub(crate) use plan::PlanText;
pub(crate) use played::PlayedPlan;
pub(crate) use puzzle::{Axioms, File};
pub use puzzle::{Puzzle, load, parse};
pub(crate) use query::{Reply, query};
#[cfg(feature = "printing")]
pub(crate) use regress::{Derivation, derive, regress};
#[cfg(feature = "printing")]
pub(crate) use report::{PlanIllustration, Planning, Report, report};
#[cfg(feature = "printing")]
pub(crate) use run::{Execution, RunEnd, RunRequest, run};
pub(crate) use save::{Claim, SavedSolutions, rank};
pub(crate) use shorten::shorten;
pub(crate) use simulator::{ActionOutcome, Simulator, Transition};
pub use solution::{Outcome, Plan, Solution};
pub use solve::{SolveOptions, solve};
#[cfg(feature = "pictures")]
pub(crate) use storyboard::{Contents, Storyboard, Thing};
#[cfg(feature = "cli")]
pub(crate) use theory_play::TheoryPlay;
pub use verdict::Verdict;
pub use verify::verify;
pub(crate) use verify::{Verifier, verify_text};

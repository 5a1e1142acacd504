//! A situation-calculus Sokoban planner.
//!
//! [`load`] or [`parse`] a file into puzzles, [`solve`] one, [`verify`] a plan against the axioms, or
//! [`check`](fn@check) the axioms themselves.
//!
//! ```
//! use sitcalc::{Outcome, SolveOptions};
//!
//! let puzzles = sitcalc::parse("corridor.xsb", "#######\n#@ $ .#\n#######")?;
//! let Outcome::Solved(plan) = sitcalc::solve(&puzzles[0], &SolveOptions::default()).outcome else {
//!     panic!("the corridor has a plan");
//! };
//! assert_eq!(plan.lurd().as_deref(), Some("rRR"));
//! assert_eq!(plan.term(), "do(push(loc3-1,east),do(push(loc2-1,east),do(move(loc1-1,loc2-1),s0)))");
//!
//! let verdict = sitcalc::verify(&puzzles[0], "rRRR")?;
//! assert_eq!((verdict.is_valid(), verdict.failed_step), (false, Some(4)));
//! # Ok::<(), sitcalc::Error>(())
//! ```

mod check;
mod cli;
mod error;
mod games;
mod hash;
mod kb;
mod limits;
mod logic;
mod planner;
mod print;
mod replace;
mod report;
mod search;
mod sokoban;
mod splice;
mod stamp;
mod store;
mod syntax;
mod tasks;
mod text;
mod watch;
mod web;

pub use check::{Diagnosis, Finding, NumberedGoal, Severity};
#[doc(hidden)]
pub use cli::run as run_command_line;
pub use error::Error;
#[cfg(feature = "kernels")]
#[doc(hidden)]
pub use games::trials;
#[cfg(feature = "kernels")]
#[doc(hidden)]
pub use sokoban::kernels;
pub use sokoban::{Metric, Optimize};
pub use tasks::{
    CheckOptions, Outcome, Plan, Puzzle, Reference, Solution, SolveOptions, Verdict, check, load, parse,
    solve, verify,
};

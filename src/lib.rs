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
//!
//! A name that ends in `.pl` holds an action theory. This one is solved, and then checked with a name misspelled.
//!
//! ```
//! use sitcalc::{CheckOptions, Outcome, SolveOptions};
//!
//! let theory = "
//!     poss(light, S) :- \\+ lit(S).
//!     poss(read, S) :- lit(S).
//!     lit(do(A, S)) :- A = light ; lit(S).
//!     wise(do(A, S)) :- A = read ; wise(S).
//!     goal(S) :- wise(S).";
//! let puzzles = sitcalc::parse("lamp.pl", theory)?;
//! let Outcome::Solved(plan) = sitcalc::solve(&puzzles[0], &SolveOptions::default()).outcome else {
//!     panic!("the theory has a plan");
//! };
//! assert_eq!(plan.actions(), ["light", "read"]);
//!
//! let misspelled = sitcalc::parse("lamp.pl", theory.replace("; wise(S)", "; wize(S)"))?;
//! let diagnosis = sitcalc::check(&misspelled[0], &CheckOptions::default())?;
//! assert!(diagnosis.findings.iter().any(|finding| finding.code == "undefined"));
//! # Ok::<(), sitcalc::Error>(())
//! ```
//!
//! # Features
//!
//! All four are on by default. With `default-features = false` the crate has levels, theories, solving, verifying and
//! checking, and needs no terminal, argument or network library.
//!
//! | Feature | Adds |
//! |---|---|
//! | `games` | Rulesheets (`.hrf`) and Zillions files (`.zrf`) as puzzles |
//! | `cli` | The `sitcalc` command, and with it `games` |
//! | `pictures` | `sitcalc draw`, if `cli` is on too |
//! | `server` | `sitcalc serve`, and with it `cli` and `pictures` |

// The lower layers have parts that only the command line or the server calls. The full build finds what is really unused.
#![cfg_attr(not(feature = "server"), allow(dead_code, unused_imports))]

mod check;
#[cfg(feature = "cli")]
mod cli;
mod clock;
mod diagnostic;
mod diagram;
#[cfg(feature = "pictures")]
mod drawing;
mod files;
#[cfg(feature = "games")]
mod games;
mod golog;
mod hash;
mod kb;
mod limits;
mod logic;
mod planner;
#[cfg(feature = "printing")]
mod print;
mod proof;
#[cfg(feature = "printing")]
mod report;
mod search;
mod sokoban;
mod stop;
mod syntax;
mod tasks;
mod text;
mod theory;
mod watch;
#[cfg(feature = "workbench")]
mod web;

pub use check::{DeclaredInvariant, Diagnosis, EveryInstance, Finding, InvariantStatus, NumberedGoal};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run as run_command_line;
pub use diagnostic::{Diagnostic, Error};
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

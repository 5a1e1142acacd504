//! Golog, as in Reiter's *Knowledge in Action*: programs whose steps are the actions of a theory.
//!
//! A *configuration* is a situation with the steps that are still to be done. The `interpreter` gives the configurations
//! that can follow one, in the order in which the textbook's would try them, and `search` visits each only once.

mod achieve;
mod all_executions;
mod dialect;
mod interpreter;
mod outline;
mod search;
mod syntax;
mod test_goals;

pub use self::all_executions::executions;
pub use self::dialect::require_plain_golog;
pub use self::interpreter::{Cause, Interpreter, Obstacle};
pub use self::outline::Outline;
pub use self::search::{Ending, Wanted};

//! Lower bounds on the pushes that a position needs.

mod consistent;
mod distances;
mod group_costs;
mod heuristic;
pub mod lanes;
mod matching;
mod pattern_database;
mod targets;

pub use self::consistent::ConsistentHeuristic;
pub use self::heuristic::{Conflict, CrateMove, Heuristic};
pub use self::matching::{IMPOSSIBLE, Matching};
pub use self::pattern_database::{PatternDatabase, PatternTables, SharedPatternDatabase};
pub use self::targets::chosen_targets;

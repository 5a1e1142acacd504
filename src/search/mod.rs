//! Best-first search over any problem whose states pack into a few words, within limits of time and memory.

mod best_first;
mod bidirectional;
mod budget;
mod open_list;
mod problem;
mod race;
mod store;
#[cfg(test)]
mod tests;

pub use best_first::{BestFirstSearch, Order, SearchOutcome};
pub use bidirectional::BidirectionalSearch;
pub use budget::{Budget, Lease, Limit, Pool, SharedLease, Statistics, if_it_fits};
pub use problem::{Expansion, Problem, Successors};
pub use race::race;
pub use store::{StateId, StateStore};

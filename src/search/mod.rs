//! Best-first search over any problem whose states pack into a few words, within limits of time and memory.

mod best_first;
mod budget;
mod queue;
mod store;
#[cfg(test)]
mod tests;

pub use best_first::{Expansion, Order, Outcome, Problem, Search, Successors};
pub use budget::{Budget, Lease, Limit, Pool, Statistics};

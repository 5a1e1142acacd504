//! Best-first search over any problem whose states pack into a few words, within limits of time and memory.

mod best_first;
mod budget;
mod problem;
mod queue;
mod race;
mod store;
#[cfg(test)]
mod tests;
mod two_way;

pub use best_first::{Order, Outcome, Search};
pub use budget::{Budget, Lease, Limit, Pool, SharedLease, Statistics, if_it_fits};
pub use problem::{Expansion, Problem, Successors};
pub use race::race;
pub use two_way::TwoWay;

//! The fast searches: feature-space search over macro moves, under several guides, forwards and backwards.
//!
//! They tell states apart by a hash, so they find plans and prove nothing.

mod atlas;
mod bases;
mod homing;
mod lessons;
mod macros;
mod novelty;
mod nursery;
mod packing;
mod plan;
mod portfolio;
mod rooms;
mod score;
mod site;
mod state;
mod strategy;
#[cfg(test)]
mod tests;
mod thrifty;
mod trail;
mod traps;
mod tree;
mod unpacking;

pub use self::nursery::Nursery;
pub use self::portfolio::Portfolio;
pub use self::site::{MOST_WORDS, Site};
pub use self::strategy::Strategy;
pub use self::trail::Trail;
#[cfg(feature = "kernels")]
pub use self::{macros::Macros, state::State};

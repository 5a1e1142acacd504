//! Front-to-front beam search, a push or a pull at a time. It finds plans and proves nothing.
//!
//! A narrow beam soon leaves behind whatever was wrong with its choices, where a best-first search would try every
//! way to go on from a dead end. That suits tight fields of crates. `search` is one beam, `evaluation` ranks its
//! positions, `pheromone` is what one beam leaves for the next, and `front_to_front` aims beams from the start and
//! from the solved board at each other.

mod evaluation;
mod front_to_front;
mod pheromone;
mod search;

pub use self::front_to_front::FrontToFront;

//! Gomoku: the game, a player built on threats, and the Gomocup protocol.
//!
//! A `board` knows for every empty square the `shape` that a stone would make on each of its four lines, and
//! their joint `rating`. All else reads those. The `engine` looks for a `proof` of a win, and failing that
//! takes the best move of a `search`. `game` offers it to a person, and `brain` to a match runner.

mod advice;
mod board;
mod brain;
mod clock;
mod engine;
mod game;
mod moves;
mod proof;
mod rating;
mod search;
mod settings;
mod shape;
mod side;
mod square;
mod table;
mod tactics;
#[cfg(test)]
mod tests;
mod weights;

pub use brain::Brain;
pub use game::Gomoku;
pub use shape::WinRule;

//! Games: one interface, the rules behind it, and players and solvers for any of them.

mod advice;
mod count;
mod game;
mod gesture;
pub mod gomoku;
mod picture;
mod players;
mod position_graph;

mod record;
mod rules;
mod rulesheet;
mod solvers;
#[cfg(test)]
mod tests;
#[cfg(feature = "kernels")]
pub mod trials;
mod winning_line;
mod zrf;

pub use advice::{advise, is_duel};
pub use count::count;
pub use game::{Advice, DRAW, Game, LOSS, Turn, WIN, words};
pub use gesture::{Gesture, gestures};
pub use picture::{GamePicture, PictureSquare};
pub use position_graph::PositionGraph;
pub use record::Record;
pub use rules::{GameRules, blame};
pub use rulesheet::{Judge, Rulesheet, score};
pub use solvers::{LineOfPlay, solve_duel, solve_puzzle};
pub use winning_line::winning_line;

//! Sokoban: its files, its levels as facts and back, and the tuned engine.

pub mod binding;
pub mod embedding;
mod engine;
pub mod facts;
pub mod formats;
pub mod layout;
mod level;
#[cfg(test)]
pub mod oracle;
pub mod recognition;
mod step;

#[cfg(feature = "kernels")]
pub use engine::kernels;
pub use engine::{Answer, Job, Metric, Optimize, dead_squares, solve};
pub use level::{Class, Crate, Level, Terrain};
pub use step::{Direction, Step, lurd};

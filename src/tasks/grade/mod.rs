//! Marks the submissions of a class by a scheme.

mod feedback;
mod folder;
mod hidden;
mod mark;
mod model_solution;
mod scheme;

pub use self::mark::{Mark, MarkStatus, mark_each};
pub use self::scheme::{Scheme, Task};

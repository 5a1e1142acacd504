//! The Prolog in which theories, questions and plans are written.

mod clause;
mod lexer;
mod load;
mod parser;
mod plan;
#[cfg(test)]
mod tests;

pub use load::{Loader, listing, read_question, replace_goal, withdraw};
pub use plan::read_actions;

/// A mistake at a byte of the text being read.
#[derive(Debug)]
struct Mistake {
    offset: usize,
    message: String,
}

impl Mistake {
    fn new(offset: usize, message: impl Into<String>) -> Self {
        Self { offset, message: message.into() }
    }
}

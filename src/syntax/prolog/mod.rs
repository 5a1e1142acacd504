//! The Prolog in which theories, questions and plans are written.

mod clause;
mod lexer;
mod listing;
mod load;
mod parser;
mod plan;
mod question;
mod statement;
#[cfg(test)]
mod tests;
mod unfold;

pub use listing::{listing, show_clause, withdraw};
pub use load::Loader;
pub use plan::read_actions;
pub use question::{adopt_goal_state, read_question, replace_goal};

use crate::kb::Remark;
use crate::logic::Span;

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

fn remark(
    code: &'static str,
    is_error: bool,
    span: Span,
    message: impl Into<String>,
    cure: impl Into<String>,
) -> Remark {
    Remark { code, is_error, span: Some(span), message: message.into(), cure: cure.into() }
}

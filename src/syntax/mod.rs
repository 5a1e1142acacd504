//! Text to theory and back.

pub mod kif;
pub mod notation;
pub mod pddl;
pub mod prolog;
#[cfg(feature = "games")]
pub mod rulesheet;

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

//! Text to theory and back.

pub mod document;
pub mod kif;
pub mod notation;
pub mod pddl;
pub mod prolog;
#[cfg(feature = "games")]
pub mod rulesheet;

use crate::diagnostic::Error;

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

    /// The mistake as an error in the text that has this name.
    fn in_text(self, name: &str, text: &str) -> Error {
        Error::new(name, self.message).at_offset(text, self.offset)
    }
}

//! Why a question got no answer.

use super::storage::View;
use crate::error::Error;
use crate::logic::{Overgrown, Span};
use crate::watch::Limit;

/// Why a [`Reasoner`](super::Reasoner) gave no answer.
#[derive(Debug)]
pub enum Fault {
    /// The theory is at fault, or the question.
    Input(Error),
    /// The question needs more work than one may take. The rule that is named may be endless, or only costly.
    TooCostly(Error),
    /// The reasoner was told to stop.
    Interrupted,
    /// The reasoner has reached its limit of memory.
    OutOfMemory,
    /// The question was about an opaque constant, and the answer is not the same for all that it stands for.
    Undetermined(Error),
    /// The question was about a merged situation, whose state lacked a view that it needs.
    /// States store that view from now on, so a search that starts again gets further.
    Refined,
}

impl Fault {
    /// For work that nothing interrupts.
    pub fn into_error(self, file: &str) -> Error {
        match self {
            Self::Input(error) | Self::TooCostly(error) | Self::Undetermined(error) => error,
            Self::Interrupted => Error::new(file, "interrupted"),
            Self::OutOfMemory => Error::of_limit(file, Limit::Memory),
            Self::Refined => Error::new(file, "the answer depends on how the state came about"),
        }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Input(error)
    }
}

/// A fault on its way out of a proof. The innermost goal that it passes gives it a place.
#[derive(Debug)]
pub(super) enum Trouble {
    Rule(Details),
    TooCostly(Details),
    Undetermined(Details),
    /// The number of a fluent, and the view of it that a merged state lacks.
    NeedsView(Box<(usize, View)>),
    Interrupted,
    OutOfMemory,
}

/// A message and its place.
type Details = Box<(String, Option<Span>)>;

impl Trouble {
    pub fn new(message: impl Into<String>) -> Self {
        Self::Rule(Box::new((message.into(), None)))
    }

    pub fn too_costly(message: impl Into<String>) -> Self {
        Self::TooCostly(Box::new((message.into(), None)))
    }

    pub fn undetermined(message: impl Into<String>) -> Self {
        Self::Undetermined(Box::new((message.into(), None)))
    }

    pub fn at(mut self, span: impl Into<Option<Span>>) -> Self {
        if let Self::Rule(details) | Self::TooCostly(details) | Self::Undetermined(details) = &mut self {
            details.1 = details.1.or(span.into().filter(|&span| span != Span::LIBRARY));
        }
        self
    }

    /// Whether a rule could not be run to its end. Another way of asking may still get an answer.
    pub fn is_of_a_rule(&self) -> bool {
        matches!(self, Self::Rule(_) | Self::TooCostly(_))
    }
}

impl From<Overgrown> for Trouble {
    fn from(_: Overgrown) -> Self {
        Self::new("a term grows past the size limit here")
    }
}

//! Why a job ended before it had its answer.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::clock::Instant;
use crate::diagnostic::{Code, Error, Span};
use crate::watch::{self, Limit};

/// Why a proof, a search or a check ended before it had its answer.
#[derive(Debug)]
pub enum Stop {
    /// The theory is at fault, or the question.
    Input(Error),
    /// One question needs more work than is allowed. The rule that is named may be endless, or only costly.
    TooCostly(Error),
    /// The question was about a constant that stands for many terms, and the answer is not the same for them all.
    Undetermined(Error),
    /// The time or the memory ran out, or the user cancelled the job.
    Limit(Limit),
    /// A search had treated situations with the same fluents as one, and an axiom told them apart. States now store
    /// what that axiom looks at, so the search must start again.
    Refined,
    /// A search has expanded as many states as it was allowed.
    StateLimit,
}

impl Stop {
    /// Says that a rule cannot be run. The prover adds the span of the goal that it was proving.
    pub fn input(message: impl Into<String>) -> Self {
        Self::Input(Error::error(Code::CannotRun, None, message))
    }

    pub fn too_costly(message: impl Into<String>) -> Self {
        Self::TooCostly(Error::error(Code::Limit, None, message))
    }

    pub fn undetermined(message: impl Into<String>) -> Self {
        Self::Undetermined(Error::error(Code::Unmerged, None, message))
    }

    /// Gives its error this span, unless that has one.
    pub fn at(mut self, span: impl Into<Option<Span>>) -> Self {
        if let Self::Input(error) | Self::TooCostly(error) | Self::Undetermined(error) = &mut self {
            *error.span_mut() = error.span().or(span.into().filter(|&span| span != Span::LIBRARY));
        }
        self
    }

    pub fn map_error(self, change: impl FnOnce(Error) -> Error) -> Self {
        match self {
            Self::Input(error) => Self::Input(change(error)),
            Self::TooCostly(error) => Self::TooCostly(change(error)),
            Self::Undetermined(error) => Self::Undetermined(change(error)),
            other => other,
        }
    }

    /// Whether a rule could not be run to its end. Another way of asking may still get an answer.
    pub fn is_rule_error(&self) -> bool {
        matches!(self, Self::Input(_) | Self::TooCostly(_))
    }

    /// What to tell the user, about the input of this name.
    pub fn into_error(self, file: &str) -> Error {
        match self {
            Self::Input(error) | Self::TooCostly(error) | Self::Undetermined(error) => error,
            Self::Limit(limit) => Error::of_limit(file, limit),
            Self::Refined => Error::new(file, "the answer depends on how the state came about"),
            Self::StateLimit => Error::new(file, "there are too many states"),
        }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        error.limit().map_or(Self::Input(error), Self::Limit)
    }
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

/// As [`watch::within`], with a limit as an error about the input of this name.
pub fn within_limits<T>(
    name: &str,
    deadline: Option<Instant>,
    work: impl FnOnce() -> Result<T, Error>,
) -> Result<T, Error> {
    watch::within(deadline, work).unwrap_or_else(|limit| Err(Error::of_limit(name, limit)))
}

/// Runs a job, and turns a panic into a reason, so that a bug which one input meets does not cost the others.
pub fn catch_panic<T>(job: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(job)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        format!("an internal check failed: {}", message.unwrap_or("no cause is known"))
    })
}

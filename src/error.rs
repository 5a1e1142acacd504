//! What is wrong with an input, and where.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use crate::text::printable;
use crate::watch::{self, Limit};

/// Bad input: a file, where in it if that is known, and the cause.
///
/// It displays as `file:line:column: cause`. The alternate form, `{:#}`, adds the source line
/// and any further mistakes in the same input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Details {
    file: String,
    line: Option<usize>,
    column: Option<usize>,
    message: String,
    /// The text around the column, and how many of its characters come before the column.
    excerpt: Option<(String, usize)>,
    further: Vec<Error>,
    /// The input may be fine, since it was a limit that ended the work on it.
    limit: Option<Limit>,
}

const EXCERPT_RADIUS: usize = 50;

impl Error {
    /// The name of the input.
    pub fn file(&self) -> &str {
        &self.0.file
    }

    /// The line, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The column, counted in characters from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.column
    }

    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub(crate) fn new(file: &str, message: impl Into<String>) -> Self {
        Self(Box::new(Details { file: file.to_owned(), message: message.into(), ..Details::default() }))
    }

    /// Says that the work on an input has reached a limit.
    pub(crate) fn of_limit(file: &str, limit: Limit) -> Self {
        let message = match (watch::settings(), limit) {
            (Some(settings), _) => settings.reached(limit),
            (None, Limit::Memory) => "the memory limit was reached".into(),
            (None, _) => "the time limit was reached".into(),
        };
        Self::new(file, message).caused_by(limit)
    }

    pub(crate) fn followed_by(mut self, more: &str) -> Self {
        self.0.message += more;
        self
    }

    pub(crate) fn caused_by(mut self, limit: Limit) -> Self {
        self.0.limit = Some(limit);
        self
    }

    pub(crate) fn limit(&self) -> Option<Limit> {
        self.0.limit
    }

    pub(crate) fn on_line(mut self, line: usize) -> Self {
        self.0.line = Some(line);
        self
    }

    /// Points at the character of `line_text` that has `before` others in front of it.
    pub(crate) fn at_column(mut self, line_text: &str, before: usize) -> Self {
        let skipped = before.saturating_sub(EXCERPT_RADIUS);
        let shown: String = line_text.chars().skip(skipped).take(2 * EXCERPT_RADIUS).collect();
        self.0.column = Some(before + 1);
        self.0.excerpt = Some((shown, before - skipped));
        self
    }

    /// Points at a byte of the whole input.
    pub(crate) fn at_offset(self, text: &str, offset: usize) -> Self {
        let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
        let line_text = text[start..].lines().next().unwrap_or_default();
        let line = text[..start].matches('\n').count() + 1;
        self.on_line(line).at_column(line_text, text[start..offset].chars().count())
    }

    /// This mistake and each further one, on their own.
    pub(crate) fn each(mut self) -> Vec<Self> {
        let further = std::mem::take(&mut self.0.further);
        [vec![self], further].concat()
    }

    pub(crate) fn with_further(mut self, further: Self) -> Self {
        self.0.further.push(further);
        self
    }

    /// The first of `errors`, carrying the rest.
    pub(crate) fn first_of(errors: Vec<Self>) -> Result<(), Self> {
        let mut errors = errors.into_iter();
        let Some(mut first) = errors.next() else { return Ok(()) };
        first.0.further.extend(errors);
        Err(first)
    }
}

/// The first few warnings about an input, and a count of the rest.
#[derive(Debug, Default)]
pub struct Warnings {
    shown: Vec<Error>,
    /// The first that is not shown, and how many are not.
    rest: Option<(Error, usize)>,
}

const MOST_WARNINGS: usize = 10;

impl Warnings {
    pub fn add(&mut self, warning: Error) {
        if self.shown.len() < MOST_WARNINGS {
            self.shown.push(warning);
        } else {
            self.rest.get_or_insert((warning, 0)).1 += 1;
        }
    }

    pub fn into_list(mut self) -> Vec<Error> {
        match self.rest {
            Some((next, 1)) => self.shown.push(next),
            Some((next, count)) => {
                self.shown.push(next.followed_by(&format!(" (and {} more warnings)", count - 1)))
            }
            None => {}
        }
        self.shown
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
pub fn catch_fault<T>(job: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(job)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        format!("an internal check failed: {}", message.unwrap_or("no cause is known"))
    })
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { file, line, column, message, excerpt, further, .. } = &*self.0;
        write!(f, "{}", printable(file))?;
        for number in [line, column].into_iter().flatten() {
            write!(f, ":{number}")?;
        }
        write!(f, ": {}", printable(message))?;
        if f.alternate() {
            if let Some((text, before)) = excerpt {
                write!(f, "\n    {}\n    {:before$}^", printable(text), "")?;
            }
            for error in further {
                write!(f, "\n{error:#}")?;
            }
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

//! What the program says about an input: errors, warnings and notes, each with its kind and its place.

mod code;
mod location;
mod warnings;

use std::fmt;
use std::ops::Range;

pub use self::code::Code;
use self::location::Location;
pub use self::location::Span;
pub use self::warnings::Warnings;
use crate::text::printable;
use crate::watch::{self, Limit};

/// An error, a warning or a note about an input, with the place that it is about.
///
/// It displays as `file:line:column: message`. The alternate form, `{:#}`, adds the underlined source line
/// and any further mistakes in the same input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

/// A diagnostic that ends the work on an input.
pub type Error = Diagnostic;

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    severity: Severity,
    code: Code,
    message: String,
    /// What to try.
    advice: Option<String>,
    /// Code that works on a theory knows only this. `Theory::locate` turns it into the location.
    span: Option<Span>,
    location: Location,
    further: Vec<Diagnostic>,
    /// The input may be fine, since it was a limit that ended the work on it.
    limit: Option<Limit>,
}

/// How grave a diagnostic is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The input is wrong.
    Error,
    /// It is probably wrong, or Prolog would run it otherwise.
    Warning,
    /// Worth knowing.
    Note,
}

impl Severity {
    /// `error`, `warning` or `note`.
    pub fn name(self) -> &'static str {
        ["error", "warning", "note"][self as usize]
    }
}

impl Diagnostic {
    /// The name of the input.
    pub fn file(&self) -> &str {
        &self.0.location.file
    }

    /// The line, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.location.line
    }

    /// The column, counted in characters from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.location.column
    }

    /// What is said, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Whether it is an error, a warning or a note.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    pub(crate) fn code(&self) -> Code {
        self.0.code
    }

    pub(crate) fn span(&self) -> Option<Span> {
        self.0.span
    }

    pub(crate) fn limit(&self) -> Option<Limit> {
        self.0.limit
    }

    pub(crate) fn severity_mut(&mut self) -> &mut Severity {
        &mut self.0.severity
    }

    pub(crate) fn span_mut(&mut self) -> &mut Option<Span> {
        &mut self.0.span
    }

    pub(crate) fn message_mut(&mut self) -> &mut String {
        &mut self.0.message
    }

    pub(crate) fn advice_mut(&mut self) -> &mut Option<String> {
        &mut self.0.advice
    }

    /// An error that keeps a file from being used.
    pub(crate) fn new(file: &str, message: impl Into<String>) -> Self {
        Self::error(Code::Unreadable, None, message).in_file(file)
    }

    /// An error about a part of a theory, or about all of it without a span.
    pub(crate) fn error(code: Code, span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            severity: Severity::Error,
            code,
            message: message.into(),
            advice: None,
            span: span.into(),
            location: Location::default(),
            further: Vec::new(),
            limit: None,
        }))
    }

    pub(crate) fn warning(code: Code, span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        Self::error(code, span, message).into_warning(code)
    }

    pub(crate) fn note(code: Code, span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        Self::error(code, span, message).reclassified(Severity::Note, code)
    }

    /// Says that the work on an input has reached a limit.
    pub(crate) fn of_limit(file: &str, limit: Limit) -> Self {
        let mut error = Self::error(Code::Limit, None, watch::reached(limit)).in_file(file);
        error.0.limit = Some(limit);
        error
    }

    pub(crate) fn reclassified(mut self, severity: Severity, code: Code) -> Self {
        self.0.severity = severity;
        self.0.code = code;
        self
    }

    pub(crate) fn into_warning(self, code: Code) -> Self {
        self.reclassified(Severity::Warning, code)
    }

    pub(crate) fn followed_by(mut self, words: &str) -> Self {
        self.0.message += words;
        self
    }

    pub(crate) fn advise(mut self, advice: impl Into<String>) -> Self {
        self.0.advice = Some(advice.into());
        self
    }

    /// Moves the advice to the end of the message, for output that has no separate place for it.
    pub(crate) fn with_advice_in_message(mut self) -> Self {
        match self.0.advice.take() {
            Some(advice) => self.followed_by(&format!("; {advice}")),
            None => self,
        }
    }

    pub(crate) fn in_file(mut self, file: &str) -> Self {
        file.clone_into(&mut self.0.location.file);
        self
    }

    pub(crate) fn on_line(mut self, line: usize) -> Self {
        self.0.location.line = Some(line);
        self
    }

    /// Points at the character of `line_text` that has `before` others in front of it.
    pub(crate) fn at_column(mut self, line_text: &str, before: usize) -> Self {
        self.0.location.mark_characters(line_text, before..before);
        self
    }

    /// Points at a byte of the whole input.
    pub(crate) fn at_offset(self, text: &str, offset: usize) -> Self {
        self.at_bytes(text, offset..offset)
    }

    pub(crate) fn at_bytes(mut self, text: &str, bytes: Range<usize>) -> Self {
        self.0.location.mark_bytes(text, bytes);
        self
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
        errors.into_iter().reduce(Self::with_further).map_or(Ok(()), Err)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { location, message, advice, further, .. } = &*self.0;
        write!(f, "{location}: {}", printable(message))?;
        if let Some(advice) = advice {
            write!(f, "; {}", printable(advice))?;
        }
        if f.alternate() {
            if let Some(snippet) = location.snippet() {
                write!(f, "\n{snippet}")?;
            }
            for error in further {
                write!(f, "\n{error:#}")?;
            }
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostic {}

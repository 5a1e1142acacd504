//! Text as nested lists of words.

use crate::diagnostic::{Code, Error, Span};
use crate::limits::{NESTING, NESTING_TOO_DEEP};
use crate::watch;

/// A word or a list in brackets, with the bytes that it takes.
pub struct Expression<'t> {
    pub span: Span,
    form: Form<'t>,
}

enum Form<'t> {
    Word(&'t str),
    List(Vec<Expression<'t>>),
}

/// A keyword such as `:effect` stands directly in a section, which stands in a `define`.
const DEPTH_OF_KEYWORDS: usize = 2;

/// The outermost expressions of a text. A comment runs from `;` to the end of its line.
pub fn parse(text: &str, source: u32) -> Result<Vec<Expression<'_>>, Error> {
    // For each bracket that is open: where it stands, and the items before it in the list around it.
    let mut open: Vec<(usize, Vec<Expression>)> = Vec::new();
    let mut items = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        watch::tick();
        let rest = &text[start..];
        let end = start + token_length(rest, first);
        let span = Span::new(source, start..end);
        match first {
            '(' if open.len() == NESTING => return Err(slip(span, NESTING_TOO_DEEP)),
            '(' => open.push((start, std::mem::take(&mut items))),
            ')' => {
                let (opening, outer) = open.pop().ok_or_else(|| slip(span, "this bracket closes nothing"))?;
                let form = Form::List(std::mem::replace(&mut items, outer));
                items.push(Expression { span: Span::new(source, opening..end), form });
            }
            ':' if open.len() > DEPTH_OF_KEYWORDS => {
                let keyword = &text[start..end];
                return Err(slip(span, format!("a bracket that opens before `{keyword:.40}` is not closed")));
            }
            _ if first == ';' || is_layout(first) => {}
            _ => items.push(Expression { span, form: Form::Word(&text[start..end]) }),
        }
        start = end;
    }
    match open.pop() {
        Some((opening, _)) => {
            Err(slip(Span::new(source, opening..opening + 1), "this bracket is not closed"))
        }
        None => Ok(items),
    }
}

fn token_length(text: &str, first: char) -> usize {
    let rest = &text[first.len_utf8()..];
    let more = match first {
        ';' => rest.find('\n'),
        // A `-` that starts a token is the sign before a type, unless a number follows.
        '-' if !rest.starts_with(|c: char| c.is_ascii_digit()) => Some(0),
        _ if "()".contains(first) || is_layout(first) => Some(0),
        _ => rest.find(|c| "();?".contains(c) || is_layout(c)),
    };
    first.len_utf8() + more.unwrap_or(rest.len())
}

/// Old files end in a control character, and files that were joined have byte-order marks inside.
fn is_layout(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{1a}' | '\u{feff}')
}

pub fn slip(span: Span, message: impl Into<String>) -> Error {
    Error::error(Code::Unreadable, span, message)
}

impl<'t> Expression<'t> {
    pub fn word(&self) -> Option<&'t str> {
        if let Form::Word(word) = self.form { Some(word) } else { None }
    }

    pub fn list(&self) -> Option<&[Self]> {
        if let Form::List(items) = &self.form { Some(items) } else { None }
    }

    /// The first word of a list, and its other items.
    pub fn parts(&self) -> Option<(&'t str, &[Self])> {
        let (first, rest) = self.list()?.split_first()?;
        Some((first.word()?, rest))
    }

    /// The name of a type, an object, a predicate or an action. `kind` says which, as in "a type".
    pub fn name(&self, kind: &str) -> Result<&'t str, Error> {
        self.word().filter(|word| is_name(word)).ok_or_else(|| self.expected(&format!("the name of {kind}")))
    }

    /// The name of a variable, without its `?`.
    pub fn variable(&self) -> Option<&'t str> {
        self.word()?.strip_prefix('?').filter(|name| is_name(name))
    }

    pub fn slip(&self, message: impl Into<String>) -> Error {
        slip(self.span, message)
    }

    pub fn expected(&self, wanted: &str) -> Error {
        let found = match (self.word(), self.parts()) {
            (Some(word), _) => format!("`{word:.40}`"),
            (_, Some((first, _))) => format!("`({first:.40} …)`"),
            _ => "a list".into(),
        };
        self.slip(format!("expected {wanted}, found {found}"))
    }

    /// Refuses a construct that belongs to a requirement beyond classical planning.
    pub fn unsupported(&self, construct: &str, requirement: &str) -> Error {
        self.slip(format!("{construct} needs {requirement}, which is not supported"))
    }
}

/// Competition files also start names with digits.
fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && word.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
}

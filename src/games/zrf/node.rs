//! The words, strings and lists of a rule file, each with the line it came from.

use std::rc::Rc;

use crate::diagnostic::Error;
use crate::text::counted;

/// A line of one of the files that make up a Zillions game.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct SourceLine {
    /// Its place among the files that were read.
    pub file: u32,
    pub line: u32,
}

/// An [`Error`] that does not know its file's name yet. It is boxed to keep results small.
pub struct ZrfError(Box<(SourceLine, String)>);

/// The result of reading, compiling or running a part of a Zillions file.
pub type ZrfResult<T> = Result<T, ZrfError>;

impl SourceLine {
    pub fn fault(self, message: impl Into<String>) -> ZrfError {
        ZrfError(Box::new((self, message.into())))
    }
}

impl ZrfError {
    pub fn in_files(self, files: &[String]) -> Error {
        let (at, message) = *self.0;
        Error::new(&files[at.file as usize], message).on_line(at.line as usize)
    }
}

/// A word, string or list of a Zillions file, with the line on which it starts.
#[derive(Clone)]
pub struct SExpr {
    pub at: SourceLine,
    pub item: SExprKind,
}

/// The content of an S-expression.
#[derive(Clone)]
pub enum SExprKind {
    Word(Rc<str>),
    Text(Rc<str>),
    List(Rc<[SExpr]>),
}

impl SExpr {
    /// The first word and what follows it. A bare word has no arguments, and anything else no first word.
    pub fn call(&self) -> (&str, &[Self]) {
        match &self.item {
            SExprKind::Word(word) => (word, &[]),
            SExprKind::Text(_) => ("", &[]),
            SExprKind::List(items) => match &items[..] {
                [Self { item: SExprKind::Word(head), .. }, rest @ ..] => (head, rest),
                _ => ("", items),
            },
        }
    }

    pub fn head(&self) -> &str {
        self.call().0
    }

    pub fn arguments(&self) -> &[Self] {
        self.call().1
    }

    pub fn is_list(&self) -> bool {
        matches!(self.item, SExprKind::List(_))
    }

    pub fn is_word(&self, word: &str) -> bool {
        !self.is_list() && self.head() == word
    }

    /// A name, which may be in quotes.
    pub fn name(&self) -> ZrfResult<&str> {
        match &self.item {
            SExprKind::Word(name) | SExprKind::Text(name) => Ok(name),
            SExprKind::List(_) => Err(self.unexpected("a name")),
        }
    }

    pub fn list(&self) -> ZrfResult<&[Self]> {
        match &self.item {
            SExprKind::List(items) => Ok(items),
            _ => Err(self.unexpected("a list in brackets")),
        }
    }

    /// Anything but a list counts as a list of one.
    pub fn as_list(&self) -> &[Self] {
        if let SExprKind::List(items) = &self.item { items } else { std::slice::from_ref(self) }
    }

    pub fn number<T: std::str::FromStr>(&self) -> ZrfResult<T> {
        self.name().ok().and_then(|word| word.parse().ok()).ok_or_else(|| self.unexpected("a number"))
    }

    /// The arguments that start with `head`.
    pub fn parts(&self, head: &str) -> impl Iterator<Item = &Self> {
        self.arguments().iter().filter(move |part| part.head() == head)
    }

    /// The one argument of the part of this list that starts with `head`, as in `(name King)`.
    pub fn field(&self, head: &str) -> ZrfResult<&Self> {
        match self.parts(head).next().map(Self::arguments) {
            Some([value]) => Ok(value),
            _ => Err(self.at.fault(format!("this `{}` needs `({head} ...)` with one value", self.head()))),
        }
    }

    pub fn unexpected(&self, wanted: &str) -> ZrfError {
        let head: String = self.head().chars().take(60).collect();
        let found = match &self.item {
            SExprKind::Word(_) => format!("`{head}`"),
            SExprKind::Text(_) => "a string".to_owned(),
            SExprKind::List(items) if items.is_empty() => "`()`".to_owned(),
            SExprKind::List(_) if head.is_empty() => "a list that starts with no keyword".to_owned(),
            SExprKind::List(items) if items.len() == 1 => format!("`({head})`"),
            SExprKind::List(items) => format!("`({head} ...)` with {}", counted(items.len() - 1, "argument")),
        };
        let hint = if head.contains(char::is_uppercase) { " (keywords are in lower case)" } else { "" };
        self.at.fault(format!("expected {wanted}, found {found}{hint}"))
    }

    /// Whether this part of a game or a piece only says how it looks or sounds.
    pub fn is_presentation(&self) -> bool {
        const KEYWORDS: &str = "\
            title description history strategy help notation image start-rectangle music translate \
            solution default version open thumbnail glyph animate-captures animate-drops allow-flipping \
            prevent-flipping highlight-goals smart-moves show-moves-list progressive-levels \
            selection-screen";
        self.head().ends_with("-sound") || KEYWORDS.split(' ').any(|keyword| keyword == self.head())
    }
}

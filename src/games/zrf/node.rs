//! The words, strings and lists of a rule file, each with the line it came from.

use std::rc::Rc;

use crate::diagnostic::Error;
use crate::text::counted;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    /// Its place among the files that were read.
    pub file: u32,
    pub line: u32,
}

/// An [`Error`] that does not know its file's name yet. It is boxed to keep results small.
pub struct Fault(Box<(Origin, String)>);

pub type Outcome<T> = Result<T, Fault>;

impl Origin {
    pub fn fault(self, message: impl Into<String>) -> Fault {
        Fault(Box::new((self, message.into())))
    }
}

impl Fault {
    pub fn in_files(self, files: &[String]) -> Error {
        let (at, message) = *self.0;
        Error::new(&files[at.file as usize], message).on_line(at.line as usize)
    }
}

#[derive(Clone)]
pub struct Node {
    pub at: Origin,
    pub item: Item,
}

#[derive(Clone)]
pub enum Item {
    Word(Rc<str>),
    Text(Rc<str>),
    List(Rc<[Node]>),
}

impl Node {
    /// The first word and what follows it. A bare word has no arguments, and anything else no first word.
    pub fn call(&self) -> (&str, &[Self]) {
        match &self.item {
            Item::Word(word) => (word, &[]),
            Item::Text(_) => ("", &[]),
            Item::List(items) => match &items[..] {
                [Self { item: Item::Word(head), .. }, rest @ ..] => (head, rest),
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
        matches!(self.item, Item::List(_))
    }

    pub fn is_word(&self, word: &str) -> bool {
        !self.is_list() && self.head() == word
    }

    /// A name, which may be in quotes.
    pub fn name(&self) -> Outcome<&str> {
        match &self.item {
            Item::Word(name) | Item::Text(name) => Ok(name),
            Item::List(_) => Err(self.unexpected("a name")),
        }
    }

    pub fn list(&self) -> Outcome<&[Self]> {
        match &self.item {
            Item::List(items) => Ok(items),
            _ => Err(self.unexpected("a list in brackets")),
        }
    }

    /// Anything but a list counts as a list of one.
    pub fn as_list(&self) -> &[Self] {
        match &self.item {
            Item::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn number<T: std::str::FromStr>(&self) -> Outcome<T> {
        self.name().ok().and_then(|word: &str| word.parse().ok()).ok_or_else(|| self.unexpected("a number"))
    }

    /// The one argument of the part of this list that starts with `head`, as in `(name King)`.
    pub fn field(&self, head: &str) -> Outcome<&Self> {
        match self.arguments().iter().find(|part: &&Self| part.head() == head).map(Self::arguments) {
            Some([value]) => Ok(value),
            _ => Err(self.at.fault(format!("this `{}` needs `({head} ...)` with one value", self.head()))),
        }
    }

    pub fn unexpected(&self, wanted: &str) -> Fault {
        let head: String = self.head().chars().take(60).collect();
        let found = match &self.item {
            Item::Word(_) => format!("`{head}`"),
            Item::Text(_) => "a string".to_owned(),
            Item::List(items) if items.is_empty() => "`()`".to_owned(),
            Item::List(_) if head.is_empty() => "a list that starts with no keyword".to_owned(),
            Item::List(items) if items.len() == 1 => format!("`({head})`"),
            Item::List(items) => format!("`({head} ...)` with {}", counted(items.len() - 1, "argument")),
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
        self.head().ends_with("-sound") || KEYWORDS.split(' ').any(|keyword: &str| keyword == self.head())
    }
}

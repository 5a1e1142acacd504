//! Prolog's tokens.

use std::borrow::Cow;
use std::fmt;

use super::Mistake;
use crate::logic::operators::{is_symbolic, is_wordlike, starts_atom};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind<'a> {
    Name(Cow<'a, str>),
    /// A name with an opening bracket right behind it. The bracket belongs to the token.
    Functor(Cow<'a, str>),
    Variable(&'a str),
    Integer(i64),
    Text(String),
    Punctuation(char),
    FullStop,
    End,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: Kind<'a>,
    pub offset: usize,
    pub end: usize,
}

impl fmt::Display for Kind<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) | Self::Functor(name) => write!(f, "`{name:.40}`"),
            Self::Variable(name) => write!(f, "`{name:.40}`"),
            Self::Integer(value) => write!(f, "`{value}`"),
            Self::Punctuation(c) => write!(f, "`{c}`"),
            Self::Text(_) => f.write_str("a string"),
            Self::FullStop => f.write_str("a full stop"),
            Self::End => f.write_str("the end of the text"),
        }
    }
}

#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, rest: text }
    }

    /// Always moves on, after a mistake too, until the text ends.
    pub fn next_token(&mut self) -> Result<Token<'a>, Mistake> {
        self.skip_layout()?;
        let offset = self.offset();
        let kind = self.kind().map_err(|message| Mistake::new(offset, message))?;
        Ok(Token { kind, offset, end: self.offset() })
    }

    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn skip_layout(&mut self) -> Result<(), Mistake> {
        loop {
            self.take_while(|c| c.is_whitespace() || c == '\u{feff}');
            let start = self.offset();
            if self.eat("%") {
                self.take_while(|c| c != '\n');
            } else if self.eat("/*") {
                let after = self.rest.split_once("*/").map(|(_, after)| after);
                self.rest = after.unwrap_or_default();
                after.ok_or_else(|| Mistake::new(start, "this comment has no closing */"))?;
            } else {
                return Ok(());
            }
        }
    }

    fn kind(&mut self) -> Result<Kind<'a>, String> {
        let Some(first) = self.rest.chars().next() else { return Ok(Kind::End) };
        let name: Cow<str> = match first {
            '0'..='9' => return self.number().map(Kind::Integer),
            _ if starts_atom(first) => self.take_while(is_wordlike).into(),
            _ if first == '_' || first.is_uppercase() => {
                return Ok(Kind::Variable(self.take_while(is_wordlike)));
            }
            _ if is_symbolic(first) => match self.take_while(is_symbolic) {
                "." if !self.rest.starts_with(|c: char| !c.is_whitespace() && c != '%') => {
                    return Ok(Kind::FullStop);
                }
                sign => sign.into(),
            },
            _ => match self.next_char().unwrap_or(first) {
                '(' | ')' | '[' | ']' | '{' | '}' | ',' | '|' => return Ok(Kind::Punctuation(first)),
                '!' => "!".into(),
                ';' => ";".into(),
                '\'' => self.quoted('\'')?.into(),
                '"' => return self.quoted('"').map(Kind::Text),
                '‘' | '’' | '“' | '”' => {
                    return Err(format!("{first} is a typographic quote; Prolog needs '"));
                }
                _ => return Err(format!("Prolog has no use for the character {first:?}")),
            },
        };
        Ok(if self.eat("(") { Kind::Functor(name) } else { Kind::Name(name) })
    }

    fn number(&mut self) -> Result<i64, String> {
        if self.eat("0'") {
            let c = if self.eat("\\") { self.escape()? } else { self.next_char() };
            return c.map(|c| i64::from(u32::from(c))).ok_or_else(|| "0' needs a character".to_owned());
        }
        let digits = self.take_while(|c| c.is_ascii_digit());
        if self.rest.strip_prefix('.').is_some_and(|after| after.starts_with(|c: char| c.is_ascii_digit())) {
            self.eat(".");
            return Err("floating-point numbers are not supported".into());
        }
        digits.parse().map_err(|_| "this number does not fit in 64 bits".into())
    }

    fn quoted(&mut self, quote: char) -> Result<String, String> {
        let mut text = String::new();
        loop {
            match self.next_char() {
                None | Some('\n') => return Err(format!("this {quote} is not closed on its line")),
                Some('\\') => text.extend(self.escape()?),
                Some(c) if c != quote => text.push(c),
                Some(_) if self.rest.starts_with(quote) => text.extend(self.next_char()),
                Some(_) => return Ok(text),
            }
        }
    }

    /// What follows a backslash. None for an escaped line end.
    fn escape(&mut self) -> Result<Option<char>, String> {
        let radix = if self.eat("x") { 16 } else { 8 };
        let digits = self.take_while(|c| c.is_digit(radix));
        if !digits.is_empty() {
            self.eat("\\");
            let c = u32::from_str_radix(digits, radix).ok().and_then(char::from_u32);
            return c.map(Some).ok_or_else(|| "this escape names no character".to_owned());
        }
        match self.next_char() {
            Some('\n') => Ok(None),
            Some('n') => Ok(Some('\n')),
            Some('t') => Ok(Some('\t')),
            Some('r') => Ok(Some('\r')),
            Some('e') => Ok(Some('\x1b')),
            Some(c @ ('\\' | '\'' | '"' | '`')) => Ok(Some(c)),
            _ => Err("this backslash starts no known escape; write \\\\ for a backslash".into()),
        }
    }

    fn next_char(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let c = chars.next();
        self.rest = chars.as_str();
        c
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, accepts: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(|c| !accepts(c)).unwrap_or(self.rest.len()));
        taken
    }
}

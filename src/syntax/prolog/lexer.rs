//! Prolog's tokens.

use std::borrow::Cow;
use std::fmt;

use super::Mistake;
use crate::logic::operators::{hyphenated_word, is_symbolic, is_wordlike, starts_atom};
use crate::watch;

/// SWI-Prolog allows no more in one quoted text.
const MOST_QUOTED_LINE_ENDS: usize = 5;

/// What a token is, with its text or value.
#[derive(Clone, Debug, PartialEq)]
pub enum TokenKind<'a> {
    Name(Cow<'a, str>),
    /// A name in quotes, which is never an operator.
    Quoted(String),
    /// A name with an opening bracket right behind it. The bracket belongs to the token.
    Functor(Cow<'a, str>),
    Variable(&'a str),
    Integer(i64),
    Float(f64),
    Text(String),
    /// A text in back quotes.
    Codes(String),
    Punctuation(char),
    FullStop,
    End,
}

/// A Prolog token, with the bytes that it takes.
#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind<'a>,
    pub offset: usize,
    pub end: usize,
}

impl fmt::Display for TokenKind<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) | Self::Functor(name) => write!(f, "`{name:.40}`"),
            Self::Quoted(name) => write!(f, "`{name:.40}`"),
            Self::Variable(name) => write!(f, "`{name:.40}`"),
            Self::Integer(value) => write!(f, "`{value}`"),
            Self::Float(value) => write!(f, "`{value:?}`"),
            Self::Punctuation(c) => write!(f, "`{c}`"),
            Self::Text(_) | Self::Codes(_) => f.write_str("a string"),
            Self::FullStop => f.write_str("a full stop"),
            Self::End => f.write_str("the end of the text"),
        }
    }
}

/// Splits Prolog text into tokens.
#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    rest: &'a str,
    pub has_hyphenated_names: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::starting_at(text, 0)
    }

    pub fn starting_at(text: &'a str, offset: usize) -> Self {
        Self { text, rest: &text[offset..], has_hyphenated_names: false }
    }

    /// Always moves on, after a mistake too, until the text ends.
    pub fn next_token(&mut self) -> Result<Token<'a>, Mistake> {
        watch::tick();
        self.skip_layout()?;
        let offset = self.offset();
        let kind = self.kind().map_err(|message| Mistake::new(offset, message))?;
        Ok(Token { kind, offset, end: self.offset() })
    }

    pub fn is_followed_by_a_bracket(&self, end: usize) -> bool {
        self.text[end..].starts_with('(')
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

    fn kind(&mut self) -> Result<TokenKind<'a>, String> {
        let Some(first) = self.rest.chars().next() else { return Ok(TokenKind::End) };
        let name: Cow<str> = match first {
            '0'..='9' => return self.number(),
            _ if starts_atom(first) && self.has_hyphenated_names => {
                let word = hyphenated_word(self.rest);
                self.eat(word);
                word.into()
            }
            _ if starts_atom(first) => self.take_while(is_wordlike).into(),
            _ if first == '_' || first.is_uppercase() => {
                return Ok(TokenKind::Variable(self.take_while(is_wordlike)));
            }
            _ if is_symbolic(first) => match self.take_while(is_symbolic) {
                "." if !self.rest.starts_with(|c: char| !c.is_whitespace() && c != '%') => {
                    return Ok(TokenKind::FullStop);
                }
                sign => sign.into(),
            },
            _ => match self.next_char().unwrap_or(first) {
                '(' | ')' | '[' | ']' | '{' | '}' | ',' | '|' => return Ok(TokenKind::Punctuation(first)),
                '!' => "!".into(),
                ';' => ";".into(),
                '\'' => {
                    let name = self.quoted('\'')?;
                    if !self.rest.starts_with('(') {
                        return Ok(TokenKind::Quoted(name));
                    }
                    name.into()
                }
                '`' => return self.quoted('`').map(TokenKind::Codes),
                '"' => return self.quoted('"').map(TokenKind::Text),
                '‘' | '’' | '“' | '”' => {
                    return Err(format!("{first} is a typographic quote; Prolog needs '"));
                }
                _ => return Err(format!("Prolog has no use for the character {first:?}")),
            },
        };
        Ok(if self.eat("(") { TokenKind::Functor(name) } else { TokenKind::Name(name) })
    }

    fn number(&mut self) -> Result<TokenKind<'a>, String> {
        if self.eat("0'") {
            return self.character_code().map(TokenKind::Integer);
        }
        let start = self.rest;
        let radix = self.radix();
        let mut digits = self.take_while(|c| c.is_digit(radix.unwrap_or(10))).to_owned();
        if radix.is_none() && self.eat_fraction_or_exponent() {
            let value = start[..start.len() - self.rest.len()].parse().ok().filter(|it: &f64| it.is_finite());
            let value = if self.eat("Inf") { Some(f64::INFINITY) } else { value };
            return value.map(TokenKind::Float).ok_or_else(|| "this number does not fit in 64 bits".into());
        }
        let radix = radix.unwrap_or(10);
        while self.eat_digit_separator(radix) {
            digits += self.take_while(|c| c.is_digit(radix));
        }
        if self.eat_before_digit("r", 10) {
            return Err("rational numbers are not supported".into());
        }
        let value = i64::from_str_radix(&digits, radix);
        value.map(TokenKind::Integer).map_err(|_| "this number does not fit in 64 bits".into())
    }

    /// What follows `0'`.
    fn character_code(&mut self) -> Result<i64, String> {
        let c = match self.next_char() {
            Some('\\') => self.escape()?,
            Some('\'') if self.eat("'") => Some('\''),
            other => other,
        };
        c.map(|c| i64::from(u32::from(c))).ok_or_else(|| "0' needs a character".to_owned())
    }

    /// Reads `0x`, `0o`, `0b` or the `16'` of `16'FF`.
    fn radix(&mut self) -> Option<u32> {
        for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
            if self.eat_before_digit(prefix, radix) {
                return Some(radix);
            }
        }
        let mut ahead = self.clone();
        let radix = ahead.take_while(|c| c.is_ascii_digit()).parse().ok()?;
        if !(2..=36).contains(&radix) || !ahead.eat_before_digit("'", radix) {
            return None;
        }
        *self = ahead;
        Some(radix)
    }

    fn eat_fraction_or_exponent(&mut self) -> bool {
        let mut has_eaten = false;
        for signs in [&["."][..], &["e", "E", "e+", "E+", "e-", "E-"]] {
            if signs.iter().any(|sign| self.eat_before_digit(sign, 10)) {
                self.take_while(|c| c.is_ascii_digit());
                has_eaten = true;
            }
        }
        has_eaten
    }

    /// The gap in `1 000` or `1_000`. Any white space may follow the underscore.
    fn eat_digit_separator(&mut self, radix: u32) -> bool {
        let gap = self.rest.strip_prefix('_').map_or(0, |after| self.rest.len() - after.trim_start().len());
        self.eat_before_digit(if gap > 0 { &self.rest[..gap] } else { " " }, radix)
    }

    fn eat_before_digit(&mut self, prefix: &str, radix: u32) -> bool {
        let after = self.rest.strip_prefix(prefix);
        after.is_some_and(|after| after.starts_with(|c: char| c.is_digit(radix))) && self.eat(prefix)
    }

    fn quoted(&mut self, quote: char) -> Result<String, String> {
        let mut text = String::new();
        let mut line_ends = 0;
        loop {
            match self.next_char() {
                Some('\n') if line_ends < MOST_QUOTED_LINE_ENDS && self.closes_an_argument(quote) => {
                    line_ends += 1;
                    text.push('\n');
                }
                None | Some('\n') => return Err(format!("this {quote} is not closed on its line")),
                Some('\\') => text.extend(self.escape()?),
                Some(c) if c != quote => text.push(c),
                Some(_) if self.rest.starts_with(quote) => text.extend(self.next_char()),
                Some(_) => return Ok(text),
            }
        }
    }

    /// Whether the next quote is near and ends an argument. If not, the one before it was more likely left open.
    fn closes_an_argument(&self, quote: char) -> bool {
        let mut lines = self.rest.lines().take(MOST_QUOTED_LINE_ENDS);
        let after = lines.find_map(|line| line.split_once(quote));
        after.is_some_and(|(_, after)| after.trim_start().starts_with([')', ',', ']', '.']))
    }

    /// What follows a backslash. None if it stands for no character, as an escaped line end does.
    fn escape(&mut self) -> Result<Option<char>, String> {
        let named = |digits: Option<&str>, radix: u32| {
            let code = digits.and_then(|digits| u32::from_str_radix(digits, radix).ok());
            code.and_then(char::from_u32).map(Some).ok_or_else(|| "this escape names no character".to_owned())
        };
        let radix = if self.eat("x") { 16 } else { 8 };
        let digits = self.take_while(|c| c.is_digit(radix));
        if !digits.is_empty() || radix == 16 {
            self.eat("\\");
            return named(Some(digits), radix);
        }
        Ok(Some(match self.next_char() {
            Some(letter @ ('u' | 'U')) => {
                let digits = self.rest.get(..if letter == 'u' { 4 } else { 8 });
                let c = named(digits, 16)?;
                self.eat(digits.unwrap_or_default());
                return Ok(c);
            }
            Some('c') => {
                self.take_while(char::is_whitespace);
                return Ok(None);
            }
            Some(end @ ('\n' | '\r')) => {
                if end == '\r' {
                    self.eat("\n");
                }
                self.take_while(|c| c == ' ' || c == '\t');
                return Ok(None);
            }
            Some('a') => '\x07',
            Some('b') => '\x08',
            Some('e') => '\x1b',
            Some('f') => '\x0c',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('s') => ' ',
            Some('t') => '\t',
            Some('v') => '\x0b',
            Some(c @ ('\\' | '\'' | '"' | '`')) => c,
            _ => return Err("this backslash starts no known escape; write \\\\ for a backslash".into()),
        }))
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

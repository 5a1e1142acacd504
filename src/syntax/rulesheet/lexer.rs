//! A rulesheet's text as tokens.

use crate::syntax::Mistake;

const SIGNS: [&str; 14] = ["==>", ":-", "::", ":=", "!", "~", "&", "|", "(", ")", "[", "]", ",", "-"];

/// A token of a rulesheet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SheetToken<'t> {
    Name(&'t str),
    Variable(&'t str),
    /// Without its quotes.
    Text(&'t str),
    Sign(&'t str),
    End,
}

/// Splits a rulesheet's text into tokens.
pub struct SheetLexer<'t> {
    text: &'t str,
    offset: usize,
}

impl<'t> SheetLexer<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, offset: 0 }
    }

    /// The next token, and where it starts.
    pub fn advance(&mut self) -> Result<(SheetToken<'t>, usize), Mistake> {
        let mut rest = self.text[self.offset..].trim_start();
        while rest.starts_with('%') {
            rest = rest.trim_start_matches(|c: char| c != '\n').trim_start();
        }
        let start = self.text.len() - rest.len();
        let (token, length) = match rest.chars().next() {
            None => (SheetToken::End, 0),
            Some('"') => match rest[1..].split_once('"') {
                Some((text, _)) => (SheetToken::Text(text), text.len() + 2),
                None => return Err(Mistake::new(start, "this string is never closed")),
            },
            Some(first) if first.is_ascii_alphanumeric() || "_.".contains(first) => {
                let name = &rest[..rest.find(|c: char| !is_in_name(c)).unwrap_or(rest.len())];
                let is_variable = first == '_' || first.is_ascii_uppercase();
                (if is_variable { SheetToken::Variable(name) } else { SheetToken::Name(name) }, name.len())
            }
            Some(other) => match SIGNS.into_iter().find(|sign| rest.starts_with(sign)) {
                Some(sign) => (SheetToken::Sign(sign), sign.len()),
                None => return Err(Mistake::new(start, unexpected_character(other))),
            },
        };
        self.offset = start + length;
        Ok((token, start))
    }
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_./+-*".contains(c)
}

fn unexpected_character(c: char) -> String {
    let advice = match c {
        '\\' => "; negation is `~`",
        ';' => "; a comment starts with `%`, and \"or\" is `|`",
        '=' => "; write same(X,Y) to compare, or `==>` before effects",
        '<' | '>' => "; write less(X,Y) or leq(X,Y) to compare",
        ':' => "; a rule has `:-`, and an operation `::`",
        _ if c.is_alphabetic() => "; a name has only the letters a to z, digits and `_`",
        _ => "",
    };
    format!("a rulesheet cannot have `{c}` here{advice}")
}

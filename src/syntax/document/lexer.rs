//! The words and signs of a document, in all the ways that people spell logic.

use std::ops::Range;

use super::excerpt::{BREAK, Excerpt};
use super::latex::sign_of;
use crate::hash::Set;
use crate::watch;

/// What a word or a sign means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Name,
    /// A name in single quotes, which is always a constant.
    Quoted,
    Number,
    Open,
    Close,
    Comma,
    Colon,
    FullStop,
    Bar,
    Not,
    And,
    Or,
    Implies,
    ImpliedBy,
    Equivalent,
    Exists,
    ForAll,
    /// With the name that Prolog has for it.
    Comparison(&'static str),
    NotMember,
    Sum(&'static str),
    Product(&'static str),
    /// `:-`, which only Prolog has.
    Neck,
    LineEnd,
    /// An empty line, or the end of a paragraph or of the text.
    Break,
    Other,
}

/// A word or a sign, with its place in the document.
#[derive(Clone, Debug)]
pub struct Lexeme {
    pub sign: Sign,
    pub text: String,
    pub bytes: Range<usize>,
    /// No space stands before it.
    pub is_attached: bool,
}

/// Where one spelling starts another, the longer comes first.
#[rustfmt::skip]
const SPELLINGS: &[(Sign, &[&str])] = &[
    (Sign::Equivalent, &["<==>", "<-->", "<=>", "<->", "⇐⇒", "←→", "≡", "↔", "⇔", "⟺", "⟷", ":=", "iff"]),
    (Sign::Implies, &["==>", "-->", "=>", "->", "=⇒", "−→", "→", "⇒", "⊃", "⟹", "⟶", "implies"]),
    (Sign::ImpliedBy, &["<==", "<--", "<=", "<-", "←", "⇐"]),
    (Sign::Neck, &[":-"]),
    (Sign::Comparison("\\="), &["=/=", "=\\=", "!=", "/=", "\\==", "\\=", "~=", "¬=", "<>", "≠"]),
    (Sign::Comparison("=:="), &["=:="]), 
    (Sign::Comparison("=<"), &["=<", "≤"]), (Sign::Comparison(">="), &[">=", "≥"]),
    (Sign::Comparison("="), &["==", "="]), (Sign::Comparison("<"), &["<"]), (Sign::Comparison(">"), &[">"]),
    (Sign::Comparison("is"), &["is"]), (Sign::Comparison("member"), &["∈"]), (Sign::NotMember, &["∉", "/∈"]),
    (Sign::And, &["/\\", "&&", "&", "^", "∧", "⋀", "and"]),
    (Sign::Or, &["\\/", "||", ";", "∨", "⋁", "or"]),
    (Sign::Not, &["\\+", "¬", "~", "!", "not"]),
    (Sign::Exists, &["∃", "exists", "exist", "some"]), (Sign::ForAll, &["∀", "forall", "all"]),
    (Sign::Sum("+"), &["+"]), (Sign::Sum("-"), &["-", "−"]),
    (Sign::Product("*"), &["*"]), (Sign::Product("//"), &["//"]), (Sign::Product("/"), &["/"]), (Sign::Product("mod"), &["mod"]),
    (Sign::Product("#"), &["#"]),
    (Sign::Open, &["(", "[", "{"]), (Sign::Close, &[")", "]", "}"]),
    (Sign::Comma, &[","]), (Sign::Colon, &[":"]), (Sign::FullStop, &[".", "·"]), (Sign::Bar, &["|"]),
];
const LONGEST_SPELLING: usize = 4;

impl Lexeme {
    /// Whether it is this word, in any letter case.
    pub fn is(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }
    pub fn is_line_end(&self) -> bool {
        matches!(self.sign, Sign::LineEnd | Sign::Break)
    }
    /// Whether it is spelt in letters, and so may be a word of the prose.
    pub fn is_word(&self) -> bool {
        self.text.starts_with(char::is_alphabetic)
    }
}

/// The last is always a break.
pub fn lexemes(excerpt: &Excerpt) -> Vec<Lexeme> {
    let characters: Vec<char> = excerpt.characters.iter().map(|(character, _)| *character).collect();
    let mut lexemes: Vec<Lexeme> = Vec::new();
    let mut at = 0;
    let mut is_line_empty = false;
    while let Some(&first) = characters.get(at) {
        watch::tick();
        let rest = &characters[at..];
        let rest_of_line = || rest.iter().take_while(|&&it| it != '\n').count();
        let is_line_start = lexemes.last().is_none_or(Lexeme::is_line_end);
        let (sign, length) = match first {
            '\n' if is_line_empty => (Some(Sign::Break), 1),
            '\n' => (Some(Sign::LineEnd), 1),
            BREAK => (Some(Sign::Break), 1),
            '%' => (None, rest_of_line()),
            '#' if is_line_start && !rest.get(1).is_some_and(char::is_ascii_digit) => (None, rest_of_line()),
            _ if first.is_whitespace() || first == '$' => (None, 1),
            _ => {
                let (sign, length) = first_sign(rest);
                (Some(sign), length)
            }
        };
        // A line end that markup has added to one that was there makes no empty line.
        let is_written = excerpt.characters[at].1.len() == 1;
        is_line_empty = first == '\n' && is_written || is_line_empty && first.is_whitespace();
        if let Some(sign) = sign {
            let bytes =
                excerpt.characters[at].1.start as usize..excerpt.characters[at + length - 1].1.end as usize;
            let is_attached = at > 0 && !characters[at - 1].is_whitespace();
            let lexeme = |sign: Sign| Lexeme {
                sign,
                text: rest[..length].iter().collect(),
                bytes: bytes.clone(),
                is_attached,
            };
            if first == '∄' {
                lexemes.push(lexeme(Sign::Not));
            }
            lexemes.push(lexeme(sign));
        }
        at += length;
    }
    let end = lexemes.last().map_or(0, |last| last.bytes.end);
    lexemes.push(Lexeme { sign: Sign::Break, text: String::new(), bytes: end..end, is_attached: false });
    attach_arguments(&mut lexemes);
    with_phrases_joined(lexemes)
}

/// Makes one lexeme of "if and only if".
fn with_phrases_joined(lexemes: Vec<Lexeme>) -> Vec<Lexeme> {
    const PHRASE: [&str; 4] = ["if", "and", "only", "if"];
    let mut joined: Vec<Lexeme> = Vec::with_capacity(lexemes.len());
    for lexeme in lexemes {
        let end = lexeme.bytes.end;
        joined.push(lexeme);
        if let Some(start) = joined.len().checked_sub(PHRASE.len())
            && joined[start..].iter().zip(PHRASE).all(|(lexeme, word)| lexeme.is(word))
        {
            joined.truncate(start + 1);
            joined[start].sign = Sign::Equivalent;
            joined[start].bytes.end = end;
        }
    }
    joined
}

/// A name that has arguments somewhere has them in `At (x)` too, in spite of the space.
fn attach_arguments(lexemes: &mut [Lexeme]) {
    let applications = lexemes.windows(2).filter(|pair| pair[1].text == "(" && pair[1].is_attached);
    let applied: Set<String> = applications.map(|pair| pair[0].text.clone()).collect();
    for at in 1..lexemes.len() {
        let name = &lexemes[at - 1];
        let is_keyword =
            ["poss", "do", "result"].iter().any(|keyword| name.text.eq_ignore_ascii_case(keyword));
        let is_applied =
            name.sign == Sign::Name && (is_keyword || name.text.len() > 1 && applied.contains(&name.text));
        lexemes[at].is_attached |= is_applied && lexemes[at].text == "(";
    }
}

/// With its length.
fn first_sign(text: &[char]) -> (Sign, usize) {
    let is_letter = |c: &char| c.is_alphanumeric() || *c == '_';
    let spelt =
        |spelling: &str| SPELLINGS.iter().find(|entry| entry.1.contains(&spelling)).map(|entry| entry.0);
    match text {
        ['∄', ..] => (Sign::Exists, 1),
        // People type `\land` in plain text too.
        ['\\', name @ ..] if name.first().is_some_and(char::is_ascii_alphabetic) => {
            let name: String = name.iter().take_while(|it| it.is_ascii_alphabetic()).collect();
            (sign_of(&name).and_then(spelt).unwrap_or(Sign::Other), 1 + name.len())
        }
        ['n' | 'N', 'o', 't', '-', ..] => (Sign::Not, 4),
        [digit, ..] if digit.is_ascii_digit() => {
            (Sign::Number, text.iter().take_while(|it| it.is_ascii_digit()).count())
        }
        [letter, ..] if is_letter(letter) => {
            // A hyphen inside a name belongs to it, as in `loc1-2`.
            let belongs = |&at: &usize| match text[at..] {
                ['-', next, ..] => is_letter(&next),
                _ => is_letter(&text[at]) || matches!(text[at], '\'' | '′' | '’'),
            };
            let length = (0..text.len()).take_while(belongs).count();
            let word: String = text[..length].iter().collect();
            (spelt(&word.to_lowercase()).unwrap_or(Sign::Name), length)
        }
        ['\'', inside @ ..] => match inside.iter().take(200).position(|it| matches!(it, '\'' | '\n')) {
            Some(length) if inside[length] == '\'' => (Sign::Quoted, length + 2),
            _ => (Sign::Other, 1),
        },
        _ => {
            let mut lengths = (1..=text.len().min(LONGEST_SPELLING)).rev();
            let found =
                lengths.find_map(|length| Some((spelt(&String::from_iter(&text[..length]))?, length)));
            found.unwrap_or((Sign::Other, 1))
        }
    }
}

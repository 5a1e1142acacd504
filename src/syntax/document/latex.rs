//! The plain text of a LaTeX document, with its formulas in Unicode. Macros are expanded, and nothing is run or included.

use std::ops::Range;

use super::excerpt::{BREAK, Excerpt};
use crate::hash::Map;
use crate::syntax::Mistake;
use crate::watch;

/// The tokens that all the macros of a document may expand to.
const MOST_EXPANDED: usize = 2_000_000;
/// In bytes, of an argument in square brackets.
const LONGEST_OPTION: usize = 300;

/// Some have no meaning here. They are kept so that a formula with one is refused, and not read without it.
#[rustfmt::skip]
const SIGNS: &[(&str, &str)] = &[
    ("∧", "wedge land & bigwedge"), ("∨", "vee lor bigvee"), ("¬", "neg lnot sim"), ("∃", "exists"), ("∄", "nexists"),
    ("∀", "forall"), ("→", "rightarrow Rightarrow longrightarrow Longrightarrow supset implies to"),
    ("←", "leftarrow Leftarrow longleftarrow Longleftarrow impliedby gets subset"),
    ("≡", "equiv leftrightarrow Leftrightarrow longleftrightarrow Longleftrightarrow iff doteq triangleq"),
    ("≠", "neq ne"), ("≤", "leq le"), ("≥", "geq ge"), ("<", "lt"), (">", "gt"), ("*", "times"), (".", "cdot"),
    ("true", "top"), ("false", "bot"), ("/", "not"), ("'", "prime"), ("_", "_ textunderscore"), (":", "colon"),
    ("∈", "in"), ("∉", "notin"), ("#", "#"), ("∪", "cup"), ("∩", "cap"), ("⊆", "subseteq"), ("∖", "setminus"),
    ("⊑", "sqsubseteq"), ("⊏", "sqsubset"), ("≺", "prec"), ("⊨", "models"), ("⊢", "vdash"), ("⊕", "oplus"), ("∘", "circ"),
    ("{", "{"), ("}", "}"), ("…", "ldots dots cdots vec bar overline gamma Gamma phi varphi Phi psi Psi Pi pi"),
    ("a", "alpha"), (" ", ", ; : ! quad qquad"), ("\n", "\\ newline cr item"),
];
/// Commands whose argument is no text.
const WITH_UNREAD_ARGUMENT: &str = "label ref eqref cite tag hspace vspace phantom hphantom color textcolor usepackage \
    documentclass includegraphics input include penalty";
const DEFINERS: &str = "newcommand renewcommand providecommand DeclareMathOperator def";
const HEADINGS: &str = "par section subsection subsubsection paragraph chapter";
const MATH_ENVIRONMENTS: &str = "equation align alignat gather multline eqnarray displaymath math flalign";
const LISTING_ENVIRONMENTS: &str = "lstlisting verbatim Verbatim minted";

fn is_among(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|other| other == name)
}

/// What a command of this name stands for.
pub fn sign_of(name: &str) -> Option<&'static str> {
    SIGNS.iter().find(|(_, names)| is_among(names, name)).map(|(sign, _)| *sign)
}

/// A character or a command, as the bytes that spell it.
#[derive(Clone)]
struct TexToken {
    spelling: Range<usize>,
    /// Where a message should point. For a token from a macro's definition, that is where the macro is used.
    place: Range<usize>,
}

struct Macro {
    parameters: usize,
    body: Vec<TexToken>,
}

/// Turns parts of one document into plain text, and remembers the macros that they define.
pub struct Expander<'t> {
    pub excerpt: Excerpt,
    text: &'t str,
    /// The bytes that are still to be read, after the tokens in `pending`.
    rest: Range<usize>,
    /// The next token is last.
    pending: Vec<TexToken>,
    macros: Map<&'t str, Macro>,
    expanded: usize,
    is_math: bool,
}

pub fn excerpt(text: &str) -> Result<Excerpt, Mistake> {
    let mut expander = Expander::new(text);
    expander.expand(0..text.len())?;
    Ok(expander.excerpt)
}

impl<'t> Expander<'t> {
    pub fn new(text: &'t str) -> Self {
        Self {
            excerpt: Excerpt::default(),
            text,
            rest: 0..0,
            pending: Vec::new(),
            macros: Map::default(),
            expanded: 0,
            is_math: false,
        }
    }

    pub fn expand(&mut self, bytes: Range<usize>) -> Result<(), Mistake> {
        self.rest = bytes;
        self.is_math = false;
        while let Some(token) = self.next() {
            watch::tick();
            match self.spelling(&token).strip_prefix('\\') {
                Some(name) => self.command(name, token.place)?,
                None => self.character(self.spelling(&token), token.place),
            }
        }
        Ok(())
    }

    fn character(&mut self, character: &str, place: Range<usize>) {
        let plain = match character {
            "$" => {
                self.is_math = !self.is_math;
                if self.eat("$") { "\n" } else { " " }
            }
            "\n" if self.unread().trim_start_matches([' ', '\t']).starts_with('\n') => {
                self.is_math = false;
                return self.excerpt.push(BREAK, place);
            }
            "{" | "}" => "",
            "&" | "~" => " ",
            "\n" if self.is_math => " ",
            // A superscript is part of a name, as in `x^{\prime}`.
            "^" => "",
            _ => character,
        };
        self.excerpt.push_str(plain, place);
    }

    fn command(&mut self, name: &'t str, place: Range<usize>) -> Result<(), Mistake> {
        match name {
            _ if self.macros.contains_key(name) => return self.expand_macro(name, place),
            "begin" | "end" => self.environment(name == "begin", place),
            "[" | "]" | "(" | ")" => {
                self.is_math = matches!(name, "[" | "(");
                self.excerpt.push(if matches!(name, "[" | "]") { '\n' } else { ' ' }, place);
            }
            "left" | "right" => _ = self.eat("."),
            "char" => {
                let character = self.digits().parse().ok().and_then(char::from_u32);
                self.excerpt.push(character.unwrap_or(char::REPLACEMENT_CHARACTER), place);
            }
            "penalty" => _ = self.digits(),
            "iffalse" => self.skip_past("\\fi"),
            _ if is_among(DEFINERS, name) => self.define(),
            _ if is_among(WITH_UNREAD_ARGUMENT, name) => {
                self.optional_argument();
                self.argument();
            }
            _ if is_among(HEADINGS, name) => {
                self.excerpt.push(if name == "par" { '\n' } else { BREAK }, place)
            }
            _ => {
                if name == "\\" {
                    self.optional_argument();
                }
                // Outside mathematics, `\parskip=0pt` sets a length.
                if !self.is_math && sign_of(name).is_none() && self.eat("=") {
                    while self
                        .next_if(|it| it.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '.'))
                        .is_some()
                    {}
                }
                self.excerpt
                    .push_str(sign_of(name).unwrap_or(if name.trim().is_empty() { " " } else { "" }), place);
            }
        }
        Ok(())
    }

    fn environment(&mut self, begins: bool, place: Range<usize>) {
        let name = self.argument_text();
        let kind = name.trim_end_matches('*');
        match (kind, begins) {
            ("comment", true) => return self.skip_past("\\end{comment}"),
            ("document", false) => return self.rest.start = self.rest.end,
            _ => {}
        }
        if is_among(MATH_ENVIRONMENTS, kind) {
            self.is_math = begins;
        }
        let mut label = if begins { self.optional_argument().to_owned() } else { String::new() };
        if begins && matches!(kind, "array" | "alignat" | "tabular" | "minted") {
            label += &self.argument_text();
        }
        if begins && is_among(LISTING_ENVIRONMENTS, kind) {
            let length = self.unread().find(&format!("\\end{{{name}}}")).unwrap_or(self.rest.len());
            self.excerpt.push(BREAK, place.clone());
            self.excerpt.copy_listing(self.text, self.rest.start..self.rest.start + length, &label);
            self.rest.start += length;
        }
        self.excerpt.push(if is_among(LISTING_ENVIRONMENTS, kind) { BREAK } else { '\n' }, place);
    }

    /// Passes over what is commented out.
    fn skip_past(&mut self, end: &str) {
        let unread = self.unread();
        let mut ends = unread.match_indices(end).map(|(at, _)| at + end.len());
        let is_whole =
            |&after: &usize| end.ends_with('}') || !unread[after..].starts_with(char::is_alphabetic);
        self.rest.start += ends.find(is_whole).unwrap_or(unread.len());
    }

    /// `\newcommand{\name}[2]{body}` or `\def\name#1#2{body}`.
    fn define(&mut self) {
        let name = self.argument().first().map(|token| self.spelling(token).trim_start_matches('\\'));
        let mut parameters = self.optional_argument().parse().unwrap_or(0);
        self.optional_argument();
        while self.eat("#") {
            parameters = self.digits().parse().unwrap_or(0);
        }
        let body = self.argument();
        // An author's own `\implies` is drawn somehow, and still means what it says.
        if let Some(name) = name.filter(|name| sign_of(name).is_none()) {
            self.macros.insert(name, Macro { parameters: usize::min(parameters, 9), body });
        }
    }

    fn expand_macro(&mut self, name: &str, place: Range<usize>) -> Result<(), Mistake> {
        let arguments: Vec<Vec<TexToken>> =
            (0..self.macros[name].parameters).map(|_| self.argument()).collect();
        let mut expansion = Vec::new();
        let mut body = self.macros[name].body.iter();
        while let Some(token) = body.next() {
            if self.spelling(token) == "#" {
                let number = body.next().and_then(|digit| self.spelling(digit).parse::<usize>().ok());
                expansion.extend_from_slice(
                    number.and_then(|it| arguments.get(it.wrapping_sub(1))).map_or(&[], |it| it),
                );
            } else {
                expansion.push(TexToken { spelling: token.spelling.clone(), place: place.clone() });
            }
            if self.expanded + expansion.len() >= MOST_EXPANDED {
                return Err(Mistake::new(
                    place.start,
                    "the macros here expand for ever, or past the limit of 2,000,000 tokens",
                ));
            }
        }
        self.expanded += expansion.len();
        self.pending.extend(expansion.into_iter().rev());
        Ok(())
    }

    /// A group without its braces, or one token.
    fn argument(&mut self) -> Vec<TexToken> {
        while self.eat(" ") || self.eat("\n") || self.eat("*") {}
        if !self.eat("{") {
            return Vec::from_iter(self.next());
        }
        let mut tokens = Vec::new();
        let mut depth = 1;
        while let Some(token) = self.next() {
            depth += i32::from(self.spelling(&token) == "{") - i32::from(self.spelling(&token) == "}");
            if depth == 0 {
                break;
            }
            tokens.push(token);
        }
        tokens
    }

    fn argument_text(&mut self) -> String {
        self.argument().iter().map(|token| self.spelling(token)).collect()
    }

    /// What stands in square brackets, unless that has round ones in it and so is a formula.
    fn optional_argument(&mut self) -> &'t str {
        let Some(rest) = self.unread().strip_prefix('[') else { return "" };
        match rest.bytes().take(LONGEST_OPTION).position(|byte| b"](\n".contains(&byte)) {
            Some(length) if rest[length..].starts_with(']') => {
                self.rest.start += length + 2;
                &rest[..length]
            }
            _ => "",
        }
    }

    fn digits(&mut self) -> String {
        let mut digits = String::new();
        while let Some(digit) = self.next_if(|it| it.starts_with(|c: char| c.is_ascii_digit())) {
            digits += self.spelling(&digit);
        }
        digits
    }

    fn eat(&mut self, spelling: &str) -> bool {
        self.next_if(|it| it == spelling).is_some()
    }

    fn next_if(&mut self, accepts: impl Fn(&str) -> bool) -> Option<TexToken> {
        let before = self.rest.clone();
        let was_pending = !self.pending.is_empty();
        let token = self.next()?;
        if accepts(self.spelling(&token)) {
            return Some(token);
        }
        if was_pending {
            self.pending.push(token)
        } else {
            self.rest = before
        }
        None
    }

    fn next(&mut self) -> Option<TexToken> {
        if let Some(token) = self.pending.pop() {
            return Some(token);
        }
        if self.unread().starts_with('%') {
            self.rest.start += self.unread().find('\n').unwrap_or(self.rest.len());
        }
        let rest = self.unread();
        let length = match rest.strip_prefix('\\') {
            Some(name) if name.starts_with(|c: char| c.is_ascii_alphabetic()) => {
                1 + name.bytes().take_while(u8::is_ascii_alphabetic).count()
            }
            Some(sign) => 1 + sign.chars().next().map_or(0, char::len_utf8),
            None => rest.chars().next()?.len_utf8(),
        };
        let bytes = self.rest.start..self.rest.start + length;
        self.rest.start = bytes.end;
        Some(TexToken { spelling: bytes.clone(), place: bytes })
    }

    /// The text of the document that comes next. It is empty while a macro's tokens come first.
    fn unread(&self) -> &'t str {
        if self.pending.is_empty() { &self.text[self.rest.clone()] } else { "" }
    }

    fn spelling(&self, token: &TexToken) -> &'t str {
        &self.text[token.spelling.clone()]
    }
}

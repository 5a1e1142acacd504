//! Sentences as terms. Nothing ends a sentence: it stops where the next token cannot go on with it.

use super::calculation::named_or_number;
use super::lexer::{SheetLexer, SheetToken};
use crate::hash::Map;
use crate::limits::{NESTING, NESTING_TOO_DEEP};
use crate::logic::{Symbol, Term, Terms, with_stack};
use crate::syntax::Mistake;

/// Loosest first. Each groups to the right.
const INFIXES: [(&str, Symbol); 7] = [
    ("::", Symbol::DOES),
    (":-", Symbol::NECK),
    (":=", Symbol::DEFINES),
    ("==>", Symbol::CAUSES),
    ("|", Symbol::OR),
    ("&", Symbol::AND),
    ("!", Symbol::CONS),
];
/// `~` binds tighter than all but the last.
const UNDER_NEGATION: usize = INFIXES.len() - 1;
const MOST_PARTS: usize = 5_000;

/// One sentence of a rulesheet as a term, with its place and the names of its variables.
pub struct SheetSentence {
    pub term: Term,
    pub offset: usize,
    /// As written, by number.
    pub variables: Vec<Box<str>>,
    /// Where each of its terms first stands.
    pub places: Map<Term, usize>,
}

impl SheetSentence {
    pub fn place_of(&self, term: Term) -> usize {
        self.places.get(&term).copied().unwrap_or(self.offset)
    }
}

/// Reads the sentences of a rulesheet as terms.
pub struct SheetParser<'t> {
    lexer: SheetLexer<'t>,
    token: SheetToken<'t>,
    offset: usize,
    depth: usize,
    parts: usize,
    variables: Vec<Box<str>>,
    places: Map<Term, usize>,
}

impl<'t> SheetParser<'t> {
    pub fn new(text: &'t str) -> Result<Self, Mistake> {
        let mut lexer = SheetLexer::new(text);
        let (token, offset) = lexer.advance()?;
        Ok(Self { lexer, token, offset, depth: 0, parts: 0, variables: Vec::new(), places: Map::default() })
    }

    /// None at the end of the text.
    pub fn sentence(&mut self, terms: &mut Terms) -> Result<Option<SheetSentence>, Mistake> {
        while self.token == SheetToken::Name(".") {
            self.advance()?;
        }
        let offset = self.offset;
        let message = match self.token {
            SheetToken::End => return Ok(None),
            SheetToken::Sign(",") => {
                "a comma cannot stand here; conditions are joined by `&`, and facts by nothing"
            }
            SheetToken::Sign(")") => "this `)` closes nothing",
            SheetToken::Sign("(") => {
                "a sentence cannot start with `(`; this is Epilog, as in role(x), and not KIF"
            }
            _ => {
                self.parts = 0;
                let term = self.expression(0, terms)?;
                let variables = std::mem::take(&mut self.variables);
                let places = std::mem::take(&mut self.places);
                return Ok(Some(SheetSentence { term, offset, variables, places }));
            }
        };
        Err(Mistake::new(offset, message))
    }

    fn expression(&mut self, level: usize, terms: &mut Terms) -> Result<Term, Mistake> {
        let Some(&(sign, link)) = INFIXES.get(level) else { return self.operand(terms) };
        let mut earlier = Vec::new();
        let mut last = self.expression(level + 1, terms)?;
        while self.eat(sign)? {
            earlier.push(std::mem::replace(&mut last, self.expression(level + 1, terms)?));
        }
        Ok(terms.chain(link, &earlier, last))
    }

    fn operand(&mut self, terms: &mut Terms) -> Result<Term, Mistake> {
        let Self { token, offset, .. } = *self;
        self.depth += 1;
        self.parts += 1;
        if self.depth > NESTING {
            return Err(Mistake::new(offset, NESTING_TOO_DEEP));
        }
        if self.parts > MOST_PARTS {
            return Err(Mistake::new(offset, "the sentence has more than the limit of 5,000 terms"));
        }
        self.advance()?;
        let term = with_stack(|| self.rest_of_operand(token, offset, terms))?;
        self.depth -= 1;
        self.places.entry(term).or_insert(offset);
        Ok(term)
    }

    fn rest_of_operand(
        &mut self,
        first: SheetToken,
        offset: usize,
        terms: &mut Terms,
    ) -> Result<Term, Mistake> {
        let refuse = |message: &str| Err(Mistake::new(offset, message));
        Ok(match (first, self.token) {
            (SheetToken::Name(name), SheetToken::Sign("(")) => {
                self.advance()?;
                match (name, &self.items(")", offset, terms)?[..]) {
                    ("cons", pair @ [_, _]) => terms.compound(Symbol::CONS, pair),
                    (_, arguments) => terms.named(name, arguments),
                }
            }
            (SheetToken::Name("nil"), _) => terms.list(&[]),
            (SheetToken::Name(name), _) => named_or_number(name, terms),
            (SheetToken::Variable(name), SheetToken::Sign("(")) => {
                let message =
                    format!("{name} is a variable, since it starts with a capital, and takes no arguments");
                return Err(Mistake::new(offset, message));
            }
            (SheetToken::Variable(name), _) => {
                let known = self.variables.iter().position(|known| name != "_" && **known == *name);
                if known.is_none() {
                    self.variables.push(name.into());
                }
                terms.variable(known.unwrap_or(self.variables.len() - 1))
            }
            (SheetToken::Text(text), _) => terms.string(text),
            (SheetToken::Sign("-"), SheetToken::Name(digits))
                if digits.starts_with(|c: char| c.is_ascii_digit()) =>
            {
                self.advance()?;
                named_or_number(&format!("-{digits}"), terms)
            }
            (SheetToken::Sign("~"), _) => {
                let negated = self.expression(UNDER_NEGATION, terms)?;
                terms.compound(Symbol::NOT, &[negated])
            }
            (SheetToken::Sign("["), _) => {
                let items = self.items("]", offset, terms)?;
                terms.list(&items)
            }
            (SheetToken::Sign("("), _) => match self.items(")", offset, terms)?[..] {
                [only] => only,
                _ => return refuse("these brackets must hold one term or condition"),
            },
            (SheetToken::Sign(sign), _) => return refuse(&format!("expected a term, not `{sign}`")),
            (SheetToken::End, _) => return refuse("the file ends in the middle of a sentence"),
        })
    }

    fn items(&mut self, closing: &str, opened: usize, terms: &mut Terms) -> Result<Vec<Term>, Mistake> {
        let mut items = Vec::new();
        while !self.eat(closing)? {
            if self.token == SheetToken::End || !items.is_empty() && !self.eat(",")? {
                let message = format!("the bracket that opens here lacks a `,` or its `{closing}`");
                return Err(Mistake::new(opened, message));
            }
            items.push(self.expression(0, terms)?);
        }
        Ok(items)
    }

    fn eat(&mut self, sign: &str) -> Result<bool, Mistake> {
        if self.token == SheetToken::Sign(sign) { self.advance().map(|()| true) } else { Ok(false) }
    }

    fn advance(&mut self) -> Result<(), Mistake> {
        (self.token, self.offset) = self.lexer.advance()?;
        Ok(())
    }
}

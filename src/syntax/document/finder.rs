//! Finds the formulas among a document's prose.

use std::ops::Range;

use super::excerpt::{DOCUMENT, in_document};
use super::expression::{Expression, Shape};
use super::lexer::{Lexeme, Sign};
use super::parser::{FormulaParser, NoFormula};
use super::surroundings::{
    LONGEST_LABEL, LONGEST_REMARK, end_of_axiom, ends_its_line, has_arrow, has_connective, is_cut_short,
    is_fragment, is_quantifier_of_prose, looks_like_an_axiom, prolog_rule_end, starts_its_line,
    unread_condition,
};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::Mistake;

/// A formula, with what its surroundings say of it.
pub struct Passage {
    pub formula: Expression,
    pub repairs: Vec<Diagnostic>,
    /// It has its lines to itself, but for a label before it.
    pub stands_alone: bool,
    /// The prose just before it has the word "goal".
    pub is_called_a_goal: bool,
    /// It starts the line after an axiom.
    pub follows_an_axiom: bool,
}

/// A Prolog rule or directive.
pub struct PrologRule {
    pub bytes: Range<usize>,
    /// None for a directive, or if it is past what logic can spell.
    pub head: Option<Expression>,
}

/// All that a document has of logic.
#[derive(Default)]
pub struct Contents {
    pub passages: Vec<Passage>,
    /// What looks like an axiom, and could not be read.
    pub unreadable: Vec<Diagnostic>,
    pub prolog: Vec<PrologRule>,
    /// The names after each `Constants:`. None if there is no such line.
    pub constants: Option<Vec<String>>,
    /// The names after each `Variables:`.
    pub variables: Vec<String>,
}

/// Each doubles the size of a clause.
const MOST_NESTED_EQUIVALENCES: usize = 6;
const TOO_MANY_EQUIVALENCES: &str = "this formula has equivalences nested past the limit of 6";

/// Goes through a document once, and tries to read a formula wherever one may start.
struct Finder<'l> {
    lexemes: &'l [Lexeme],
    contents: Contents,
    /// The index after the latest formula.
    prose_start: usize,
    /// Whether the latest formula has an arrow.
    was_an_axiom: bool,
    /// The brackets that the prose has opened.
    open_brackets: usize,
}

pub fn find(lexemes: &[Lexeme]) -> Result<Contents, Mistake> {
    let mut finder = Finder {
        lexemes,
        contents: Contents::default(),
        prose_start: 0,
        was_an_axiom: false,
        open_brackets: 0,
    };
    let mut at = 0;
    while at < lexemes.len() {
        at = finder.read_from(at)?;
    }
    Ok(finder.contents)
}

impl Finder<'_> {
    /// Reads a Prolog rule, a formula or a piece of prose, and returns the index after it.
    fn read_from(&mut self, at: usize) -> Result<usize, Mistake> {
        let lexemes = self.lexemes;
        if let Some(end) = prolog_rule_end(lexemes, at) {
            let head = FormulaParser::new(lexemes, at, DOCUMENT).head();
            self.contents
                .prolog
                .push(PrologRule { bytes: lexemes[at].bytes.start..lexemes[end].bytes.end, head });
            return Ok(end + 1);
        }
        self.contents.note_declaration(&lexemes[at..]);
        self.note_stray_connective(at);
        let mut parser = FormulaParser::new(lexemes, at, DOCUMENT);
        if lexemes[at].sign == Sign::LineEnd
            || !parser.starts_formula(at)
            || is_quantifier_of_prose(lexemes, at)
        {
            return Ok(self.pass_over(at..at + 1));
        }
        match parser.whole(self.open_brackets > 0) {
            Ok(formula) if formula.nested_equivalences() > MOST_NESTED_EQUIVALENCES => {
                Err(Mistake::new(formula.bytes.start, TOO_MANY_EQUIVALENCES))
            }
            Ok(formula) if is_cut_short(&lexemes[at..parser.at], &lexemes[parser.at..]) => {
                Ok(self.give_up(at..parser.at, stray_term(&formula)))
            }
            Ok(formula)
                if formula.contains(Expression::is_atom)
                    && is_fragment(&lexemes[..at], &lexemes[at..parser.at]) =>
            {
                let reason = "what stands before its connective is no formula";
                self.contents.unreadable.push(unused(in_document(formula.bytes), reason));
                Ok(parser.at)
            }
            Ok(formula) if is_formula(&formula) && formula.contains(Expression::is_atom) => {
                self.add(formula, at..parser.at, parser.repairs);
                Ok(parser.at)
            }
            Ok(formula) => Ok(self.give_up(at..parser.at, stray_term(&formula))),
            Err(NoFormula::Unexpected(stop)) => Ok(self.give_up(at..stop, None)),
            Err(NoFormula::TooDeep(stop)) => Err(Mistake::new(
                lexemes[stop].bytes.start,
                "this formula is nested past the limit of 200 levels",
            )),
        }
    }

    fn add(&mut self, formula: Expression, place: Range<usize>, mut repairs: Vec<Diagnostic>) {
        let label =
            &self.lexemes[self.prose_start.max(place.start.saturating_sub(LONGEST_LABEL))..place.start];
        let follows_an_axiom = self.was_an_axiom && matches!(label, [only] if only.sign == Sign::LineEnd);
        self.was_an_axiom = has_arrow(&self.lexemes[place.clone()])
            || matches!(formula.shape, Shape::Equivalent | Shape::Implies | Shape::ImpliedBy);
        if self.was_an_axiom
            && let Some(rest) = unread_condition(&self.lexemes[place.end..])
        {
            let message = "the axiom is taken to end before this, though more of it seems to follow";
            let remark = Diagnostic::warning(Code::MendedFormula, in_document(rest.bytes.clone()), message);
            repairs.push(remark.advise("write the rest as a formula, or end the axiom with a full stop"));
        }
        self.contents.passages.push(Passage {
            formula,
            stands_alone: self.stands_alone(&place),
            is_called_a_goal: label.iter().any(|word| word.is("goal")),
            follows_an_axiom,
            repairs,
        });
        self.prose_start = place.end;
    }

    /// Warns of a line that starts with "and" or "or" and a formula, and is parted from the axiom above it.
    fn note_stray_connective(&mut self, at: usize) {
        let lexeme = &self.lexemes[at];
        let is_near =
            self.was_an_axiom && (self.prose_start + 1..self.prose_start + LONGEST_REMARK).contains(&at);
        let joins = matches!(lexeme.sign, Sign::And | Sign::Or) && lexeme.text != ";";
        let is_after_prose =
            || lexeme.is_word() && self.lexemes[self.prose_start..at].iter().any(Lexeme::is_word);
        if is_near
            && joins
            && self.lexemes[at - 1].is_line_end()
            && !is_after_prose()
            && FormulaParser::new(self.lexemes, at, DOCUMENT).starts_formula(at + 1)
        {
            let message =
                "this line is not read as a part of the axiom above, since an empty line or prose parts them";
            let remark = Diagnostic::warning(Code::UnusedFormula, in_document(lexeme.bytes.clone()), message);
            self.contents
                .unreadable
                .push(remark.advise("take out what stands between, or make it a comment with %"));
        }
    }

    /// For lexemes that only began like a formula. Returns the index to go on from.
    fn give_up(&mut self, read: Range<usize>, stray_term: Option<&Expression>) -> usize {
        let lexemes = self.lexemes;
        let stops_at_a_quantifier =
            matches!(lexemes[read.end].sign, Sign::Exists | Sign::ForAll) && !lexemes[read.end].is_word();
        if !has_connective(&lexemes[read.clone()]) && (!stops_at_a_quantifier || read.is_empty()) {
            // No formula starts inside what has no connective, and trying each place would take quadratic time.
            return self.pass_over(read.start..read.end.max(read.start + 1));
        }
        let end = end_of_axiom(lexemes, read.end);
        let whole = &lexemes[read.start..end];
        let (bytes, cause) = match stray_term {
            Some(term) => {
                let hint = term
                    .name()
                    .map(|name| format!("; a predicate without arguments is written {name:.40}()"));
                (
                    term.bytes.clone(),
                    format!("this is a term, where a formula must stand{}", hint.unwrap_or_default()),
                )
            }
            None if lexemes[read.end].is_line_end() => {
                (lexemes[read.end - 1].bytes.clone(), "it ends too early".to_owned())
            }
            None => (
                lexemes[read.end].bytes.clone(),
                format!("`{:.40}` cannot stand here", lexemes[read.end].text),
            ),
        };
        let span = in_document(bytes);
        let has_atom = whole
            .windows(2)
            .any(|pair| pair[0].sign == Sign::Name && pair[1].text == "(" && pair[1].is_attached);
        let is_one_arrow = lexemes[read.clone()]
            .iter()
            .filter(|it| has_connective(std::slice::from_ref(it)))
            .map(|it| it.sign)
            .eq([Sign::Implies]);
        let runs_into_prose = is_one_arrow
            && stray_term.is_some()
            && lexemes[read.end].is_word()
            && lexemes[read.end - 1].is_word();
        if runs_into_prose {
            return end;
        }
        let has_dots = whole.iter().any(|it| it.text == "…");
        if looks_like_an_axiom(whole) && !has_dots {
            let error = Diagnostic::error(
                Code::UnreadableFormula,
                span,
                format!("this axiom cannot be read: {cause}"),
            );
            self.contents.unreadable.push(error.advise("mend it, or make it a comment with %"));
        } else if has_atom
            && (has_arrow(whole) || stops_at_a_quantifier || has_dots)
            && self.stands_alone(&(read.start..end))
        {
            self.contents.unreadable.push(unused(
                span,
                if has_dots { "it has dots or a Greek letter, as a general schema has" } else { &cause },
            ));
        }
        end
    }

    /// Returns the index after this prose.
    fn pass_over(&mut self, prose: Range<usize>) -> usize {
        for lexeme in &self.lexemes[prose.clone()] {
            self.open_brackets = match lexeme.sign {
                Sign::Open => self.open_brackets + 1,
                Sign::Close => self.open_brackets.saturating_sub(1),
                Sign::Break => 0,
                _ => self.open_brackets,
            };
        }
        prose.end
    }

    fn stands_alone(&self, place: &Range<usize>) -> bool {
        starts_its_line(&self.lexemes[..place.start]) && ends_its_line(&self.lexemes[place.end..])
    }
}

/// The formula that the lexemes consist of.
pub fn only_formula(lexemes: &[Lexeme], source: u32) -> Result<Expression, Mistake> {
    let mut parser = FormulaParser::new(lexemes, 0, source);
    let parsed = parser.whole(false);
    if parsed.as_ref().is_ok_and(|formula| formula.nested_equivalences() > MOST_NESTED_EQUIVALENCES) {
        return Err(Mistake::new(0, TOO_MANY_EQUIVALENCES));
    }
    if let Some(repair) = parser.repairs.first() {
        return Err(Mistake::new(
            repair.span().map_or(0, |span| span.start as usize),
            repair.message().split(", and").next().unwrap_or_default(),
        ));
    }
    let stop = match parsed {
        Ok(formula)
            if is_formula(&formula)
                && lexemes[parser.at..].iter().all(|it| it.is_line_end() || it.sign == Sign::FullStop) =>
        {
            return Ok(formula);
        }
        Ok(formula) => stray_term(&formula).map_or(lexemes[parser.at].bytes.start, |term| term.bytes.start),
        Err(NoFormula::Unexpected(at) | NoFormula::TooDeep(at)) => lexemes[at].bytes.start,
    };
    Err(Mistake::new(stop, "the formula cannot be read from here on"))
}

impl Contents {
    /// Takes note of `Constants: a, b` or `Variables: x, y`, if the lexemes start with that.
    fn note_declaration(&mut self, lexemes: &[Lexeme]) {
        let [word, Lexeme { sign: Sign::Colon, .. }, rest @ ..] = lexemes else { return };
        let list = match &*word.text.to_lowercase() {
            "constants" => self.constants.get_or_insert_default(),
            "variables" => &mut self.variables,
            _ => return,
        };
        for item in rest.split(|lexeme| lexeme.sign == Sign::Comma) {
            let mut item = item.iter().skip_while(|it| it.sign == Sign::LineEnd);
            list.extend(item.next().filter(|name| name.is_word()).map(|name| name.text.clone()));
            if item.next().is_some() {
                break;
            }
        }
    }
}

fn is_formula(expression: &Expression) -> bool {
    stray_term(expression).is_none()
}

/// A term that stands where a formula must.
fn stray_term(expression: &Expression) -> Option<&Expression> {
    match &expression.shape {
        Shape::Name(name) if ["true", "false"].contains(&&*name.to_lowercase()) => None,
        Shape::Application(_) | Shape::Comparison(_) => None,
        Shape::Name(_) | Shape::Quoted(_) | Shape::Number(_) | Shape::Arithmetic(_) | Shape::List { .. } => {
            Some(expression)
        }
        _ => expression.parts.iter().find_map(stray_term),
    }
}

pub fn unused(span: Span, reason: &str) -> Diagnostic {
    Diagnostic::note(Code::UnusedFormula, span, format!("this formula is not used: {reason}"))
}

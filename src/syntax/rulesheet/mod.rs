//! Gamemaster rulesheets, which are written in Epilog.

mod axioms;
mod calculation;
mod lexer;
mod listing;
mod parser;
mod pasted;
mod sentence;
mod sheet;
mod successors;
mod variables;
mod warnings;

use std::sync::Arc;

pub use self::calculation::{named_or_number, number};
pub use self::listing::as_prolog;
use self::parser::SheetParser;
use self::sentence::SentenceReader;
use self::sheet::ROLE;
pub use self::sheet::{CONTROL, Effect, LEGAL, SCORE, Sheet, TERMINAL};
use self::warnings::SheetWarnings;
use super::Mistake;
use crate::diagnostic::{Error, Span};
use crate::kb::Reasoner;
use crate::limits::{CLAUSES, TOO_MANY_CLAUSES};
use crate::logic::{Functor, Term, Terms, distinct};
use crate::theory::{Semantics, Source, THEORY_NAMES, Theory};
use crate::watch;

const MOST_ROLES: usize = 64;

/// The sheet as it is written, and the same game as an action theory. The theory has the terms of both.
pub fn read(name: &str, text: &str) -> Result<(Sheet, Theory), Error> {
    watch::require_room(text.len());
    let source = Source { name: name.into(), text: text.into(), omitted: Vec::new() };
    let terms = Terms::new(&[THEORY_NAMES, sheet::RULESHEET_NAMES]);
    let mut theory = Theory { name: name.into(), sources: vec![Arc::new(source)], ..Theory::new(terms) };
    theory.rules.semantics = Semantics::Datalog;
    let mistake = |mistake: Mistake| match pasted::swallowing_comment(text) {
        Some(comment) => mistake.in_text(name, text).with_further(line_breaks_lost(name, text, comment)),
        None => mistake.in_text(name, text),
    };
    let mut warnings = SheetWarnings::default();
    let mut sheet = sentences(text, &mut theory.terms, &mut warnings).map_err(mistake)?;
    sheet.classify(&theory.terms);
    for relation in [ROLE, LEGAL] {
        require(relation, &sheet, &theory)?;
    }
    axioms::add_axioms(&mut sheet, &mut theory)?;
    sheet.roles = roles(&sheet, &mut theory)?;
    axioms::add_goal(&sheet, &mut theory)?;
    warnings.review(&sheet, text, &theory.terms);
    theory.remarks = warnings.0;
    Ok((sheet, theory))
}

fn sentences(text: &str, terms: &mut Terms, warnings: &mut SheetWarnings) -> Result<Sheet, Mistake> {
    let mut parser = SheetParser::new(text)?;
    let mut sheet = Sheet::default();
    while let Some(sentence) = parser.sentence(terms)? {
        if sheet.views.len() + sheet.operations.len() >= CLAUSES {
            return Err(Mistake::new(sentence.offset, TOO_MANY_CLAUSES));
        }
        SentenceReader { sentence, terms, sheet: &mut sheet, warnings }.read()?;
    }
    Ok(sheet)
}

fn require(relation: Functor, sheet: &Sheet, theory: &Theory) -> Result<(), Error> {
    if sheet.views_of(relation).next().is_some() {
        return Ok(());
    }
    let Source { name: file, text, .. } = &*theory.sources[0];
    let name = theory.terms.name(relation.0);
    let is_namesake = |head: Term| theory.terms.functor(head).is_some_and(|other| other.0 == relation.0);
    let comment =
        pasted::swallowing_comment(text).or_else(|| pasted::comment_before(text, &format!("{name}(")));
    Err(match (sheet.views.iter().find(|view| is_namesake(view.head)), comment) {
        (Some(view), _) => theory.error(view.span, format!("in a rulesheet, {name} takes one argument")),
        (None, Some(comment)) => line_breaks_lost(file, text, comment),
        (None, None) => theory.error(None, format!("there is no {name}(…) sentence, so this is no game")),
    })
}

fn line_breaks_lost(name: &str, text: &str, comment: usize) -> Error {
    Error::new(name, format!("{}; {}", pasted::CAUSE, pasted::ADVICE)).at_offset(text, comment)
}

fn roles(sheet: &Sheet, theory: &mut Theory) -> Result<Vec<Term>, Error> {
    let span: Option<Span> = sheet.views_of(ROLE).find_map(|view| view.span);
    if sheet.situated.contains(&ROLE) {
        return Err(theory.error(span, "the roles cannot depend on the state"));
    }
    let mut reasoner = Reasoner::new(theory.clone());
    let nothing = reasoner.state_of(&[]);
    let answers =
        reasoner.solutions(ROLE.0, &[None], &nothing).map_err(|stop| stop.into_error(&theory.name))?;
    theory.terms = reasoner.theory.terms;
    let roles = distinct(answers.into_iter().map(|answer| answer[0]));
    match roles.len() {
        1..=MOST_ROLES if roles.iter().all(|&role| theory.terms.is_ground(role)) => Ok(roles),
        _ => Err(theory.error(span, "a game needs from 1 to 64 roles, with no variable in them")),
    }
}

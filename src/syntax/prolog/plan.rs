//! Plans as terms: a situation, a list, or one action after another, numbered or not.

use super::Mistake;
use super::lexer::TokenKind;
use super::parser::Parser;
use crate::diagnostic::Error;
use crate::limits::{PLAN_STEPS, PLAN_TOO_LONG};
use crate::logic::operators::ARGUMENT;
use crate::logic::{Functor, Symbol, Term, Terms};

const ABBREVIATED: &str =
    "Prolog has left out a part of this answer, at `...`; print it whole with `writeq/1`";

pub fn read_actions(terms: &mut Terms, name: &str, text: &str) -> Result<Vec<Term>, Error> {
    actions(Parser::new(text, terms)).map_err(|mistake| mistake.in_text(name, text))
}

fn actions(mut parser: Parser) -> Result<Vec<Term>, Mistake> {
    let mut plan = Vec::new();
    loop {
        skip_separators(&mut parser)?;
        let offset = parser.peek()?.offset;
        let mistake = |message: &str| Mistake::new(offset, message);
        let actions = if parser.eat(&TokenKind::Punctuation('['))? {
            rest_of_list(&mut parser)?
        } else {
            let Some((term, _)) = parser.sentence(ARGUMENT)? else { return Ok(plan) };
            steps(parser.terms, term).map_err(mistake)?
        };
        for action in actions {
            if !parser.terms.is_ground(action) || parser.terms.functor(action).is_none() {
                return Err(mistake(&format!("step {} must be an action without variables", plan.len() + 1)));
            }
            plan.push(action);
        }
        if plan.len() > PLAN_STEPS {
            return Err(mistake(PLAN_TOO_LONG));
        }
    }
}

/// The actions of a list, first to last. With a bar, as in `[c|[b|[a|[]]]]`, it is a situation: last to first.
fn rest_of_list(parser: &mut Parser) -> Result<Vec<Term>, Mistake> {
    let mut actions = Vec::new();
    let mut bars = 0;
    let mut has_more = parser.peek()?.kind != TokenKind::Punctuation(']');
    while has_more {
        let offset = parser.peek()?.offset;
        let action = parser.sentence(ARGUMENT)?;
        actions.push(action.ok_or_else(|| Mistake::new(offset, "expected an action"))?.0);
        if actions.len() > PLAN_STEPS {
            return Err(Mistake::new(offset, PLAN_TOO_LONG));
        }
        has_more = if parser.eat(&TokenKind::Punctuation('|'))? {
            bars += 1;
            if matches!(&parser.peek()?.kind, TokenKind::Name(name) if name == "...") {
                return Err(Mistake::new(offset, ABBREVIATED));
            }
            parser.expect(&TokenKind::Punctuation('['), "a list after `|`")?;
            parser.peek()?.kind != TokenKind::Punctuation(']')
        } else {
            parser.eat(&TokenKind::Punctuation(','))?
        };
    }
    parser.expect(&TokenKind::Punctuation(']'), "`,`, `|` or `]`")?;
    (0..bars).try_for_each(|_| parser.expect(&TokenKind::Punctuation(']'), "`]`"))?;
    if bars > 0 {
        actions.reverse();
    }
    Ok(actions)
}

/// Passes over commas, full stops and step numbers such as `3.` or `3)`.
fn skip_separators(parser: &mut Parser) -> Result<(), Mistake> {
    let mut after_number = false;
    loop {
        after_number = match &parser.peek()?.kind {
            TokenKind::Integer(_) => true,
            TokenKind::Punctuation(',') | TokenKind::FullStop => false,
            TokenKind::Punctuation(')') if after_number => false,
            TokenKind::Name(sign) if sign == ";" || after_number && (sign == ":" || sign == ".") => false,
            _ => return Ok(()),
        };
        parser.advance()?;
    }
}

fn steps(terms: &Terms, term: Term) -> Result<Vec<Term>, &'static str> {
    match terms.parts(term) {
        // `S = do(…)`, as Prolog prints an answer.
        Some((Symbol::EQUALS, &[left, right])) if terms.is_variable(left) => steps(terms, right),
        Some((Symbol::S0, [])) => Ok(Vec::new()),
        Some((link @ (Symbol::DO | Symbol::RESULT), [_, _])) => match terms.unchain(link, term) {
            (actions, start) if terms.functor(start) == Some(Functor(Symbol::S0, 0)) => {
                Ok(actions.into_iter().rev().collect())
            }
            (_, start) if terms.atom_name(start) == Some("...") => Err(ABBREVIATED),
            _ => Err("the innermost situation must be s0"),
        },
        // A tuple, as Python prints one.
        Some((Symbol::AND, [_, _])) => {
            let (mut actions, last) = terms.unchain(Symbol::AND, term);
            actions.push(last);
            Ok(actions)
        }
        _ => Ok(terms.items(term).unwrap_or_else(|| vec![term])),
    }
}

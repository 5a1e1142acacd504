//! A goal that a user asks, or gives in place of the theory's own.

use super::Mistake;
use super::clause::Translator;
use super::conventions::{CallGraph, reorder_question, replace_clauses, set_goal_aside, unwrap_question};
use super::lexer::TokenKind;
use super::library::supply_library;
use super::listing::withdraw;
use super::parser::Parser;
use super::statement::add_source;
use crate::diagnostic::{Code, Error};
use crate::logic::operators::CLAUSE;
use crate::logic::{Clause, Functor, Symbol, Term};
use crate::theory::Theory;

/// Reads a goal as a clause whose head lists the variables worth showing, by name in `Clause::variables`.
pub fn read_question(theory: &mut Theory, name: &str, text: &str) -> Result<Clause, Error> {
    let source = add_source(theory, name, text);
    let question = question(text, source, theory).map_err(|mistake| mistake.in_text(name, text))?;
    supply_library(theory, question.goals());
    let question = unwrap_question(theory, question)?;
    Ok(reorder_question(theory, question))
}

fn question(text: &str, source: u32, theory: &mut Theory) -> Result<Clause, Mistake> {
    let mut parser = Parser::new(text, &mut theory.terms);
    parser.eat(&TokenKind::Name("?-".into()))?;
    let (goal, sentence) = parser.sentence(CLAUSE)?.ok_or_else(|| Mistake::new(0, "there is no goal"))?;
    parser.eat(&TokenKind::FullStop)?;
    parser.expect(&TokenKind::End, "an operator or the end of the goal")?;
    let nothing = theory.terms.list(&[]);
    let question = Translator::new(theory, sentence, source).rule(nothing, Some(goal))?;
    let terms = &mut theory.terms;
    let bindable = question.body.iter().flat_map(|body| body.bindable(terms));
    let shown: Vec<u32> =
        bindable.filter(|&number| !question.variables[number as usize].starts_with('_')).collect();
    let shown: Vec<Term> = shown.into_iter().map(|number| terms.variable(number as usize)).collect();
    Ok(Clause { head: terms.named("answer", &shown), ..question })
}

/// Makes `goal(S)` mean this text, and nothing else. The text may call the goal that it replaces.
pub fn replace_goal(theory: &mut Theory, name: &str, text: &str) -> Result<(), Error> {
    let sources = theory.sources.len();
    let mut question = read_question(theory, name, text)?;
    if CallGraph::new(theory).reaches(&question, Functor::GOAL, theory) {
        set_goal_aside(theory);
        question = reorder_question(theory, question);
    }
    withdraw(theory, Functor::GOAL, sources);
    replace_clauses(theory, Functor::GOAL, Vec::new());
    theory.remarks.retain(|remark| ![Code::AssumedGoal, Code::UnclearGoal].contains(&remark.code()));
    let Some(situation) = question.variables.iter().position(|variable| &**variable == "S") else {
        let message = "the goal must have the variable S, for the situation at the end of the plan";
        return Err(Error::new(name, message));
    };
    let situation = theory.terms.variable(situation);
    let head = theory.terms.compound(Symbol::GOAL, &[situation]);
    theory.add(Clause { head, ..question }).map_err(|message| Error::new(name, message))
}

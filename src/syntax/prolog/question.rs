//! A goal that a user asks, or gives in place of the theory's own.

use super::Mistake;
use super::clause::Translator;
use super::lexer::Kind;
use super::listing::withdraw;
use super::parser::Parser;
use super::statement::{add_source, supply_library};
use crate::error::Error;
use crate::kb::Theory;
use crate::logic::operators::CLAUSE;
use crate::logic::{Clause, Functor, Symbol, Term, Terms};

/// Reads a goal as a clause whose head lists the variables worth showing, by name in `Clause::variables`.
pub fn read_question(theory: &mut Theory, name: &str, text: &str) -> Result<Clause, Error> {
    let source = add_source(theory, name, text, false);
    let question = question(text, source, &mut theory.terms);
    let question =
        question.map_err(|mistake| Error::new(name, mistake.message).at_offset(text, mistake.offset))?;
    let mut called = Vec::new();
    question.conjuncts().iter().for_each(|goal| goal.each_atom(&mut |term, _| called.push(term)));
    supply_library(theory, called);
    Ok(question)
}

fn question(text: &str, source: u32, terms: &mut Terms) -> Result<Clause, Mistake> {
    let mut parser = Parser::new(text, terms);
    parser.eat(&Kind::Name("?-".into()))?;
    let (goal, sentence) = parser.sentence(CLAUSE)?.ok_or_else(|| Mistake::new(0, "there is no goal"))?;
    parser.eat(&Kind::FullStop)?;
    parser.expect(&Kind::End, "an operator or the end of the goal")?;
    let nothing = terms.list(&[]);
    let question = Translator::new(terms, sentence, source).rule(nothing, Some(goal))?;
    let bindable = question.body.iter().flat_map(|body| body.bindable(terms));
    let shown: Vec<u32> =
        bindable.filter(|&number| !question.variables[number as usize].starts_with('_')).collect();
    let shown: Vec<Term> = shown.into_iter().map(|number| terms.variable(number as usize)).collect();
    Ok(Clause { head: terms.named("answer", &shown), ..question })
}

/// Some courses call the goal `goal_state(S)`.
pub fn adopt_goal_state(theory: &mut Theory) {
    let name = Functor(Symbol::GOAL_STATE, 1);
    if theory.rules.clauses(Functor::GOAL).is_empty() {
        for clause in theory.rules.clauses(name).to_vec() {
            let situation = theory.terms.arguments(clause.head)[0];
            let head = theory.terms.compound(Symbol::GOAL, &[situation]);
            _ = theory.add(Clause { head, ..clause });
        }
    }
}

/// Makes `goal(S)` mean this text, and nothing else.
pub fn replace_goal(theory: &mut Theory, name: &str, text: &str) -> Result<(), Error> {
    withdraw(theory, Functor::GOAL, theory.sources.len());
    let question = read_question(theory, name, text)?;
    let Some(situation) = question.variables.iter().position(|variable| &**variable == "S") else {
        return Err(Error::new(
            name,
            "the goal must have the variable S, for the situation at the end of the plan",
        ));
    };
    let situation = theory.terms.variable(situation);
    let head = theory.terms.compound(Symbol::GOAL, &[situation]);
    theory.add(Clause { head, ..question }).map_err(|message| Error::new(name, message))
}

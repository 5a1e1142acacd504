//! What it takes to read Golog: its operators, the interpreter that course files consult, and a program on its own.

use std::path::Path;

use super::Mistake;
use super::lexer::TokenKind;
use super::library::supply_library;
use super::parser::Parser;
use super::statement::add_source;
use crate::diagnostic::{Error, Span};
use crate::hash::Map;
use crate::logic::operators::{CLAUSE, Operators};
use crate::logic::{Clause, Formula, Functor, Symbol, Term, Terms};
use crate::theory::{Theory, is_listed};

/// The sequence sign `:` is an operator anyway, and binds more tightly than `#`.
const OPERATORS: [(u32, &str); 5] = [(800, "&"), (850, "v"), (870, "=>"), (880, "<=>"), (960, "#")];

/// ECLiPSe's counters, in the form of [`is_listed`].
const COUNTERS: &str = "setval/2 getval/2 incval/1 cputime/1";

/// Leaves those alone that the theory has declared itself.
pub fn declare_operators(operators: &mut Operators) {
    for (priority, name) in OPERATORS {
        if !operators.is_declared(name) {
            operators.declare(priority, "xfy", name).expect("these can be operators");
        }
    }
}

pub fn defines_procedures(text: &str) -> bool {
    has_clause_of("proc(", text)
}

/// Its authors forbid passing it on, so a course file often comes without it.
pub fn is_name_of_an_interpreter(name: &str) -> bool {
    Path::new(name).file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().contains("golog"))
}

pub fn is_interpreter(text: &str) -> bool {
    has_clause_of("do(", text) && text.contains("star(") && !has_clause_of("poss(", text)
}

/// The textbook's planners count situations and time, only to print those. That cannot change an execution, so it is taken out.
pub fn drop_statistics(theory: &mut Theory) {
    let clauses = theory.rules.own_predicates().flat_map(|predicate| predicate.clauses());
    for clause in Vec::from_iter(clauses.filter_map(|clause| without_statistics(clause, &theory.terms))) {
        theory.rewrite(&clause);
    }
}

/// None if the clause uses no counter, or if a value that is read or computed could get out of it.
fn without_statistics(clause: &Clause, terms: &Terms) -> Option<Clause> {
    let mut is_counting = false;
    let mut others = Vec::new();
    for conjunct in clause.conjuncts() {
        let &Formula::Atom(goal, _) = conjunct else { return None };
        let Functor(name, arity) = terms.functor(goal)?;
        let is_one_of = |list: &str| is_listed(list, terms.name(name), arity);
        is_counting |= is_one_of(COUNTERS);
        if is_one_of(COUNTERS) || is_one_of("is/2") {
            if terms.variables(goal).iter().any(|it| terms.variables(clause.head).contains(it)) {
                return None;
            }
        } else if terms.is_ground(goal) {
            others.push(conjunct.clone());
        } else if !is_one_of("write/1 writeln/1") {
            return None;
        }
    }
    let rest = || Clause::rule(clause.head, Formula::all(others), clause.variables.clone(), terms);
    is_counting.then(|| Clause { span: clause.span, ..rest() })
}

fn has_clause_of(start: &str, text: &str) -> bool {
    text.lines().any(|line| line.trim_start().starts_with(start))
}

/// Reads a program, and gives its place too. The variable `S` stands for the situation in which a test is made.
pub fn read_program(theory: &mut Theory, name: &str, text: &str) -> Result<(Term, Span), Error> {
    declare_operators(&mut theory.terms.operators);
    let source = add_source(theory, name, text);
    let read = |parser: &mut Parser| {
        let (program, sentence) =
            parser.sentence(CLAUSE)?.ok_or_else(|| Mistake::new(0, "there is no program"))?;
        parser.eat(&TokenKind::FullStop)?;
        parser.expect(&TokenKind::End, "an operator or the end of the program")?;
        Ok((program, sentence))
    };
    let (mut program, sentence) = read(&mut Parser::new(text, &mut theory.terms))
        .map_err(|mistake: Mistake| mistake.in_text(name, text))?;
    if theory.terms.is_variable(program) {
        let mistake = Mistake::new(
            sentence.offset,
            "this is a variable; the name of a procedure starts with a small letter",
        );
        return Err(mistake.in_text(name, text));
    }
    if let Some(number) = sentence.variables.iter().position(|variable| &**variable == "S") {
        let terms = &mut theory.terms;
        let (situation, now) = (terms.variable(number), terms.compound(Symbol::NOW, &[]));
        program = terms.replaced(program, situation, now);
    }
    supply_library_for_terms(theory, vec![program]);
    Ok((program, Span::new(source, sentence.offset..sentence.end)))
}

/// Supplies the library's predicates for any part of these terms that may come to be called.
pub fn supply_library_for_terms(theory: &mut Theory, terms: Vec<Term>) {
    let nothing = theory.terms.list(&[]);
    let mut goals = vec![theory.terms.compound(Symbol::CALL, &[nothing])];
    for term in terms {
        theory.terms.walk(term, |part| {
            goals.push(part);
            true
        });
    }
    supply_library(theory, goals);
}

/// Where each term first stands in the clause that starts at this place.
pub fn places_in_clause(theory: &mut Theory, span: Span) -> Map<Term, Span> {
    let source = theory.sources[span.source as usize].clone();
    let sentence = Parser::starting_at(&source.text, span.start as usize, &mut theory.terms).sentence(CLAUSE);
    let places = sentence.ok().flatten().map(|(_, sentence)| sentence.places).unwrap_or_default();
    places.into_iter().rev().map(|(term, bytes)| (term, Span::new(span.source, bytes))).collect()
}

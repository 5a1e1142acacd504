//! A rulesheet as an action theory: `init` is about `s0`, `legal` is Poss, and operations are successor-state axioms.

use super::calculation::{calculate, is_built_in, is_calculation};
use super::sheet::{CONTROL, INIT, LEGAL, Operation, ROLE, SCORE, Sheet, TERMINAL};
use super::successors::{PERFORMS, situated_body, successor_axioms};
use super::variables::VariableNames;
use crate::diagnostic::{Error, Span};
use crate::hash::Set;
use crate::logic::{Clause, Formula, Functor, Symbol, Terms, distinct};
use crate::theory::Theory;

/// Adds all but the goal, which needs the roles.
pub fn add_axioms(sheet: &mut Sheet, theory: &mut Theory) -> Result<(), Error> {
    let relations = declare_relations(sheet, theory)?;
    let terms = &mut theory.terms;
    let mut clauses = Vec::new();
    for &relation in &relations {
        clauses.extend(sheet.views_of(relation).map(|view| situated_view(view, sheet, terms)));
    }
    for view in sheet.views_of(INIT) {
        clauses.extend(first_facts(view, sheet, terms));
    }
    clauses.extend(sheet.views_of(LEGAL).map(|view| precondition(view, sheet, terms)));
    let nested = nested_operations(sheet, terms);
    clauses.extend(performances(&nested, sheet, terms));
    let axioms = successor_axioms(sheet, &nested, terms);
    clauses.extend(axioms.map_err(|(span, message)| theory.error(span, message))?);
    for clause in clauses {
        let span = clause.span;
        theory.add(clause).map_err(|message| theory.error(span, message))?;
    }
    // These are said again by Poss and by the facts of `s0`, and are kept only to answer questions.
    let asked: Set<Functor> = sheet.asked(&theory.terms).into_iter().map(|asked| asked.0).collect();
    for relation in [INIT, LEGAL].into_iter().filter(|relation| !asked.contains(relation)) {
        if let Ok(predicate) = theory.declare(in_theory(relation, sheet)) {
            predicate.is_library = true;
        }
    }
    Ok(())
}

/// A game is over at `terminal`. For one player, that is the goal only if it scores.
pub fn add_goal(sheet: &Sheet, theory: &mut Theory) -> Result<(), Error> {
    let span = sheet.views_of(TERMINAL).find_map(|view| view.span).unwrap_or(Span::first(0));
    let terms = &mut theory.terms;
    let mut variables = VariableNames::default();
    let situation = variables.fresh("S", terms);
    let mut body = vec![Formula::Atom(terms.compound(Symbol::TERMINAL, &[situation]), span)];
    if let [role] = sheet.roles[..] {
        let span = sheet.views_of(SCORE).find_map(|view| view.span).unwrap_or(span);
        let score = variables.fresh("Score", terms);
        let nothing = terms.integer(0);
        let scored = Formula::Atom(terms.compound(Symbol::GOAL, &[role, score, situation]), span);
        let is_nothing = Formula::equation(score, nothing, span, terms);
        body.extend([Formula::conditional(scored, Formula::TRUE, Formula::FALSE), is_nothing.negated()]);
    }
    let goal = variables.clause(terms.compound(Symbol::GOAL, &[situation]), body, Some(span), terms);
    theory.add(goal).map_err(|message| theory.error(Some(span), message))
}

fn in_theory(relation: Functor, sheet: &Sheet) -> Functor {
    Functor(sheet.alias(relation), relation.1 + usize::from(sheet.situated.contains(&relation)))
}

/// Gives each relation a predicate of its own, which is false rather than a mistake if nothing defines it.
fn declare_relations(sheet: &mut Sheet, theory: &mut Theory) -> Result<Vec<Functor>, Error> {
    let heads = sheet.views.iter().filter_map(|view| theory.terms.functor(view.head));
    let asked = sheet.asked(&theory.terms).into_iter().map(|asked| asked.0);
    let fixed = [ROLE, INIT, LEGAL, CONTROL, TERMINAL, SCORE].into_iter();
    let mut relations = distinct(fixed.chain(heads).chain(sheet.fluents.iter().copied()).chain(asked));
    for &relation in &relations {
        if is_calculation(theory.terms.name(relation.0)) {
            theory.add_builtin(relation, calculate);
        }
    }
    relations.retain(|relation| !is_built_in(theory.terms.name(relation.0)));
    let mut taken = Set::from_iter([Functor::POSS, Functor::GOAL, Functor::DECLARATION, PERFORMS]);
    for &relation in &relations {
        while !taken.insert(in_theory(relation, sheet)) {
            let longer = format!("{}_", theory.terms.name(sheet.alias(relation)));
            sheet.aliases.insert(relation, theory.terms.symbol(&longer));
        }
        theory
            .declare_over_builtin(in_theory(relation, sheet))
            .map_err(|message| theory.error(None, message))?;
    }
    Ok(relations)
}

fn situated_view(view: &Clause, sheet: &Sheet, terms: &mut Terms) -> Clause {
    let mut variables = VariableNames::of(view);
    let is_situated = terms.functor(view.head).is_some_and(|relation| sheet.situated.contains(&relation));
    let situation = if is_situated { variables.fresh("S", terms) } else { view.head };
    let body = situated_body(view, situation, sheet, terms);
    variables.clause(sheet.in_situation(view.head, situation, terms), body, view.span, terms)
}

fn first_facts(view: &Clause, sheet: &Sheet, terms: &mut Terms) -> Vec<Clause> {
    // `init` is asked before there is any state, so no fluent holds for its conditions.
    let start = terms.compound(Symbol::S0, &[]);
    let before = terms.named("none", &[]);
    let atom = terms.arguments(view.head)[0];
    let own = terms.functor(atom);
    let fact = |fluent: Functor| {
        let mut variables = VariableNames::of(view);
        let mut body = situated_body(view, before, sheet, terms);
        let mut fact = atom;
        if terms.is_variable(atom) {
            fact = variables.any_atom(fluent, terms);
            body.push(Formula::equation(atom, fact, view.span.unwrap_or(Span::first(0)), terms));
        }
        variables.clause(sheet.in_situation(fact, start, terms), body, view.span, terms)
    };
    sheet.fluents.iter().copied().filter(|&fluent| own.is_none_or(|own| own == fluent)).map(fact).collect()
}

fn precondition(legal: &Clause, sheet: &Sheet, terms: &mut Terms) -> Clause {
    let action = terms.arguments(legal.head)[0];
    let mut variables = VariableNames::of(legal);
    let situation = variables.fresh("S", terms);
    let span = sheet.views_of(TERMINAL).find_map(|view| view.span).or(legal.span).unwrap_or(Span::first(0));
    let goes_on = Formula::Atom(terms.compound(Symbol::TERMINAL, &[situation]), span).negated();
    let body = [vec![goes_on], situated_body(legal, situation, sheet, terms)].concat();
    variables.clause(terms.compound(Symbol::POSS, &[action, situation]), body, legal.span, terms)
}

/// The operations that another may carry out.
fn nested_operations(sheet: &Sheet, terms: &Terms) -> Set<Functor> {
    let added =
        || sheet.operations.iter().flat_map(|it| &it.effects).filter(|it| it.is_added).map(|it| it.atom);
    let may_add_anything = added().any(|atom| terms.is_variable(atom));
    let heads = sheet.operations.iter().map(|operation| operation.rule.head).filter(|_| may_add_anything);
    let functors = added().chain(heads).filter_map(|atom| terms.functor(atom));
    functors.filter(|&functor| !sheet.handlers_of(functor).is_empty()).collect()
}

/// `performs(A, B, S)`: carrying out `A` in `S` carries out `B`.
fn performances(nested: &Set<Functor>, sheet: &Sheet, terms: &mut Terms) -> Vec<Clause> {
    let mut clauses = Vec::new();
    for Operation { rule, effects } in &sheet.operations {
        for effect in effects.iter().filter(|effect| effect.is_added) {
            if terms.functor(effect.atom).is_none_or(|functor| nested.contains(&functor)) {
                let mut variables = VariableNames::of(rule);
                let [inner, situation] = ["Operation", "S"].map(|name| variables.fresh(name, terms));
                let mut body = situated_body(rule, situation, sheet, terms);
                let performs = terms.compound(PERFORMS.0, &[effect.atom, inner, situation]);
                body.push(Formula::Atom(performs, effect.span));
                let head = terms.compound(PERFORMS.0, &[rule.head, inner, situation]);
                clauses.push(variables.clause(head, body, rule.span, terms));
            }
        }
    }
    if let Some(span) = clauses.first().map(|clause| clause.span) {
        let mut variables = VariableNames::default();
        let [itself, situation] = ["Operation", "S"].map(|name| variables.fresh(name, terms));
        let head = terms.compound(PERFORMS.0, &[itself, itself, situation]);
        clauses.insert(0, variables.clause(head, Vec::new(), span, terms));
    }
    clauses
}

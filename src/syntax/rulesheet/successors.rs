//! Turns operations, which say what a move does, into axioms that say when a fluent holds after one.
//!
//! `f(X, do(A, S)) :- Added ; f(X, S), \+ Deleted`, so adding wins, as it does in Epilog.

use super::sheet::{Effect, Sheet};
use super::variables::VariableNames;
use crate::diagnostic::Span;
use crate::hash::{Map, Set};
use crate::logic::{Clause, Formula, Functor, Node, Symbol, Term, Terms};

pub const PERFORMS: Functor = Functor(Symbol::PERFORMS, 3);

pub fn situated_body(clause: &Clause, situation: Term, sheet: &Sheet, terms: &mut Terms) -> Vec<Formula> {
    let situate =
        |conjunct: &Formula| conjunct.mapped(&mut |goal| sheet.in_situation(goal, situation, terms));
    clause.conjuncts().iter().map(situate).collect()
}

/// An axiom copies the conditions of each of its effects, and names their variables apart.
const MOST_VARIABLES: usize = 2_000;
const MOST_TERMS: usize = 3_000_000;
const TOO_LARGE: &str = "the successor-state axioms of these operations are past the limit of size";

type Cause<'s> = (&'s Clause, Effect);

pub fn successor_axioms(
    sheet: &Sheet,
    nested: &Set<Functor>,
    terms: &mut Terms,
) -> Result<Vec<Clause>, (Option<Span>, &'static str)> {
    let mut causes = Map::<Option<Functor>, Vec<Cause>>::default();
    for operation in &sheet.operations {
        for &effect in &operation.effects {
            if !(effect.is_added && sheet.always_handles(effect.atom, terms)) {
                causes.entry(terms.functor(effect.atom)).or_default().push((&operation.rule, effect));
            }
        }
    }
    let moves = sheet.moves(terms).into_iter().filter(|&(action, _)| !sheet.always_handles(action, terms));
    let stored_moves: Map<Option<Functor>, Option<Span>> =
        moves.map(|(action, view)| (terms.functor(action), view.span)).collect();
    let mut axioms = Vec::new();
    let mut copied = 0;
    for &fluent in &sheet.fluents {
        let kinds = [Some(fluent), None];
        let causes: Vec<Cause> =
            kinds.iter().filter_map(|kind| causes.get(kind)).flatten().copied().collect();
        let as_a_move = kinds.iter().find_map(|kind| *stored_moves.get(kind)?);
        let span = causes.first().map(|cause| cause.1.span).or(as_a_move).unwrap_or(Span::first(0));
        let mut axiom = AxiomBuilder::new(fluent, &causes, sheet, terms);
        let mut branches = Vec::new();
        let mut persistence = vec![axiom.held(span)];
        for &(rule, effect) in &causes {
            copied += 1 + rule.conjuncts().len() + sheet.handlers_of(fluent).len();
            if axiom.variables.count() > MOST_VARIABLES || copied > MOST_TERMS {
                return Err((Some(effect.span), TOO_LARGE));
            }
            let condition = Formula::all(axiom.condition(rule, effect, nested));
            if effect.is_added { branches.push(condition) } else { persistence.push(condition.negated()) }
        }
        if let Some(span) = as_a_move {
            let is_the_move = Formula::equation(axiom.action, axiom.atom, span, axiom.terms);
            branches.push(Formula::all([vec![is_the_move], axiom.is_no_operation(span)].concat()));
        }
        branches.push(Formula::all(persistence));
        axioms.push(axiom.finish(branches, span));
    }
    Ok(axioms)
}

/// Puts together the successor-state axiom of one fluent.
struct AxiomBuilder<'a> {
    sheet: &'a Sheet,
    terms: &'a mut Terms,
    fluent: Functor,
    variables: VariableNames,
    /// The fluent without its situation, with a variable for each argument.
    atom: Term,
    action: Term,
    situation: Term,
    /// The variables of the branches, by name. No branch binds another's, so they can share them.
    locals: Map<Box<str>, Term>,
}

impl<'a> AxiomBuilder<'a> {
    fn new(fluent: Functor, causes: &[Cause], sheet: &'a Sheet, terms: &'a mut Terms) -> Self {
        let mut variables = VariableNames::default();
        let [action, situation] = ["A", "S"].map(|name| variables.fresh(name, terms));
        let argument = |place: usize| {
            let written = causes.iter().find_map(|(rule, effect)| {
                let argument = *terms.arguments(effect.atom).get(place)?;
                let Node::Variable(number) = *terms.node(argument) else { return None };
                Some(&*rule.variables[number as usize]).filter(|&name| name != "_")
            });
            variables.fresh(written.unwrap_or("X"), terms)
        };
        let arguments: Vec<Term> = (0..fluent.1).map(argument).collect();
        let atom = terms.compound(fluent.0, &arguments);
        Self { sheet, terms, fluent, variables, atom, action, situation, locals: Map::default() }
    }

    fn held(&mut self, span: Span) -> Formula {
        Formula::Atom(self.sheet.in_situation(self.atom, self.situation, self.terms), span)
    }

    /// That the action has this effect on the atom.
    fn condition(&mut self, rule: &Clause, effect: Effect, nested: &Set<Functor>) -> Vec<Formula> {
        let pairs: Vec<(Term, Term)> = match self.terms.parts(effect.atom) {
            Some((_, written)) => {
                self.terms.arguments(self.atom).iter().copied().zip(written.iter().copied()).collect()
            }
            None => vec![(self.atom, effect.atom)],
        };
        let mut values = vec![None; rule.variables.len()];
        let mut equations = Vec::new();
        for (own, written) in pairs {
            match *self.terms.node(written) {
                Node::Variable(number) if values[number as usize].is_none() => {
                    values[number as usize] = Some(own)
                }
                _ => equations.push((own, written)),
            }
        }
        let named = values.into_iter().zip(rule.variables.iter());
        let mut values = Vec::from_iter(named.map(|(value, name)| value.unwrap_or_else(|| self.local(name))));
        let placeholder = self.terms.variable(values.len());
        values.push(self.situation);
        let head = substituted(rule.head, &values, self.terms);
        let span = rule.span.unwrap_or(effect.span);
        let mut conjuncts = vec![if self.terms.functor(head).is_some_and(|head| nested.contains(&head)) {
            Formula::Atom(self.terms.compound(PERFORMS.0, &[self.action, head, self.situation]), span)
        } else {
            Formula::equation(self.action, head, span, self.terms)
        }];
        for conjunct in situated_body(rule, placeholder, self.sheet, self.terms) {
            conjuncts.push(conjunct.mapped(&mut |goal| substituted(goal, &values, self.terms)));
        }
        for (own, written) in equations {
            let written = substituted(written, &values, self.terms);
            conjuncts.push(Formula::equation(own, written, effect.span, self.terms));
        }
        if effect.is_added {
            conjuncts.extend(self.is_no_operation(effect.span));
        }
        conjuncts
    }

    /// The axiom's variable for a variable of an operation that has this name.
    fn local(&mut self, name: &str) -> Term {
        if name == "_" {
            return self.variables.fresh(name, self.terms);
        }
        *self.locals.entry(name.into()).or_insert_with(|| self.variables.fresh(name, self.terms))
    }

    /// An atom that matches the head of an operation is carried out, and not stored.
    fn is_no_operation(&mut self, span: Span) -> Vec<Formula> {
        let Self { sheet, fluent, .. } = *self;
        let differs = |&place: &usize| {
            let rule = &sheet.operations[place].rule;
            let values: Vec<Term> = rule.variables.iter().map(|_| self.local("_")).collect();
            let head = substituted(rule.head, &values, self.terms);
            Formula::equation(self.atom, head, span, self.terms).negated()
        };
        sheet.handlers_of(fluent).iter().map(differs).collect()
    }

    fn finish(self, branches: Vec<Formula>, span: Span) -> Clause {
        let after = self.terms.compound(Symbol::DO, &[self.action, self.situation]);
        let head = self.sheet.in_situation(self.atom, after, self.terms);
        self.variables.clause(head, vec![Formula::any(branches)], Some(span), self.terms)
    }
}

fn substituted(term: Term, values: &[Term], terms: &mut Terms) -> Term {
    terms.substituted(term, &mut |number, _| values[number])
}

//! Turns operations, which say what a move does, into axioms that say when a fluent holds after one.
//!
//! `f(X, do(A, S)) :- Added ; f(X, S), \+ Deleted`, so adding wins, as it does in Epilog.

use super::sheet::{Effect, Sheet};
use super::variables::VariableNames;
use crate::diagnostic::Span;
use crate::hash::{Map, Set};
use crate::logic::{Clause, Formula, Functor, Node, Symbol, Term, Terms, with_stack};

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
        for &effect in
            operation.effects.iter().filter(|it| !(it.is_added && sheet.always_handles(it.atom, terms)))
        {
            causes.entry(terms.functor(effect.atom)).or_default().push((&operation.rule, effect));
        }
    }
    let moves = sheet.moves(terms).into_iter().filter(|&(action, _)| !sheet.always_handles(action, terms));
    let stored_moves: Map<Option<Functor>, Option<Span>> =
        moves.map(|(action, view)| (terms.functor(action), view.span)).collect();
    let (mut axioms, mut copied) = (Vec::new(), 0);
    for &fluent in &sheet.fluents {
        let kinds = [Some(fluent), None];
        let causes: Vec<Cause> =
            kinds.iter().filter_map(|kind| causes.get(kind)).flatten().copied().collect();
        let as_a_move = kinds.iter().find_map(|kind| *stored_moves.get(kind)?);
        let span = causes.first().map(|cause| cause.1.span).or(as_a_move).unwrap_or(Span::first(0));
        let mut axiom = Axiom::new(fluent, &causes, sheet, terms);
        let (mut branches, mut persistence) = (Vec::new(), vec![axiom.held(span)]);
        for &(rule, effect) in &causes {
            copied += 1 + rule.conjuncts().len() + sheet.handlers_of(fluent).len();
            if axiom.variables.count() > MOST_VARIABLES || copied > MOST_TERMS {
                return Err((Some(effect.span), TOO_LARGE));
            }
            let condition = Formula::all(axiom.condition(rule, effect, nested));
            if effect.is_added { branches.push(condition) } else { persistence.push(condition.negated()) }
        }
        if let Some(span) = as_a_move {
            let is_the_move = axiom.equation(axiom.action, axiom.atom, span);
            branches.push(Formula::all([vec![is_the_move], axiom.is_no_operation(span)].concat()));
        }
        branches.push(Formula::all(persistence));
        axioms.push(axiom.finish(branches, span));
    }
    Ok(axioms)
}

struct Axiom<'a> {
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

impl<'a> Axiom<'a> {
    fn new(fluent: Functor, causes: &[Cause], sheet: &'a Sheet, terms: &'a mut Terms) -> Self {
        let mut variables = VariableNames::default();
        let [action, situation] = ["A", "S"].map(|name| variables.fresh(name, terms));
        let argument = |place: usize| {
            let written = causes.iter().find_map(|(rule, effect)| {
                match terms.node(*terms.arguments(effect.atom).get(place)?) {
                    Node::Variable(number) => {
                        Some(&*rule.variables[*number as usize]).filter(|&name| name != "_")
                    }
                    _ => None,
                }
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
        let (mut values, mut equations) = (vec![None; rule.variables.len()], Vec::new());
        for (own, written) in pairs {
            match *self.terms.node(written) {
                Node::Variable(number) if values[number as usize].is_none() => {
                    values[number as usize] = Some(own)
                }
                _ => equations.push((own, written)),
            }
        }
        let mut values = self.with_locals(values, rule);
        let placeholder = self.terms.variable(values.len());
        values.push(self.situation);
        let (head, span) = (substituted(rule.head, &values, self.terms), rule.span.unwrap_or(effect.span));
        let mut conjuncts = vec![match self.terms.functor(head).is_some_and(|head| nested.contains(&head)) {
            true => {
                Formula::Atom(self.terms.compound(PERFORMS.0, &[self.action, head, self.situation]), span)
            }
            false => self.equation(self.action, head, span),
        }];
        for conjunct in situated_body(rule, placeholder, self.sheet, self.terms) {
            conjuncts.push(conjunct.mapped(&mut |goal| substituted(goal, &values, self.terms)));
        }
        for (own, written) in equations {
            let written = substituted(written, &values, self.terms);
            conjuncts.push(self.equation(own, written, effect.span));
        }
        conjuncts.extend(if effect.is_added { self.is_no_operation(effect.span) } else { Vec::new() });
        conjuncts
    }

    fn with_locals(&mut self, values: Vec<Option<Term>>, rule: &Clause) -> Vec<Term> {
        let mut local = |name: &str| match self.locals.get(name).filter(|_| name != "_") {
            Some(&known) => known,
            None => {
                *self.locals.entry(name.into()).insert_entry(self.variables.fresh(name, self.terms)).get()
            }
        };
        values
            .into_iter()
            .zip(rule.variables.iter())
            .map(|(value, name)| value.unwrap_or_else(|| local(name)))
            .collect()
    }

    /// An atom that matches the head of an operation is carried out, and not stored.
    fn is_no_operation(&mut self, span: Span) -> Vec<Formula> {
        let (sheet, fluent) = (self.sheet, self.fluent);
        let differs = |&place: &usize| {
            let rule = &sheet.operations[place].rule;
            let values: Vec<Term> =
                rule.variables.iter().map(|_| self.variables.fresh("_", self.terms)).collect();
            let head = substituted(rule.head, &values, self.terms);
            self.equation(self.atom, head, span).negated()
        };
        sheet.handlers_of(fluent).iter().map(differs).collect()
    }

    fn equation(&mut self, left: Term, right: Term, span: Span) -> Formula {
        Formula::Atom(self.terms.compound(Symbol::EQUALS, &[left, right]), span)
    }

    fn finish(self, mut branches: Vec<Formula>, span: Span) -> Clause {
        let after = self.terms.compound(Symbol::DO, &[self.action, self.situation]);
        let head = self.sheet.in_situation(self.atom, after, self.terms);
        let body = if branches.len() == 1 { branches.remove(0) } else { Formula::Or(branches) };
        self.variables.clause(head, vec![body], Some(span), self.terms)
    }
}

fn substituted(term: Term, values: &[Term], terms: &mut Terms) -> Term {
    match terms.node(term).clone() {
        Node::Variable(number) => values[number as usize],
        Node::Compound(name, arguments) if !terms.is_ground(term) => {
            let arguments =
                arguments.iter().map(|&it| with_stack(|| substituted(it, values, terms))).collect();
            terms.intern(Node::Compound(name, arguments))
        }
        _ => term,
    }
}

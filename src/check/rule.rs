//! A clause as the checks read it: its action, its situation, and its body as alternatives.

use std::sync::Arc;

use crate::diagnostic::Span;
use crate::kb::{Reasoner, State, situation_variable, step_of};
use crate::logic::{Clause, Formula, Functor, Node, Symbol, Term, Terms, Writer, deeper};
use crate::stop::Stop;

/// A body with more alternatives than this is left in one piece.
const MOST_BRANCHES: usize = 64;

/// Conditions that must all hold: atoms and negations, for the most part.
pub type Branch = Vec<Formula>;

pub struct Rule<'t> {
    pub clause: &'t Clause,
    pub functor: Functor,
    /// Of a Poss axiom, or of a head that ends in `do(A, S)`.
    pub action: Option<Term>,
    /// The variable that the head ends in, alone or in `do(A, S)`.
    pub situation: Option<Term>,
    pub branches: Vec<Branch>,
    terms: &'t Terms,
}

impl<'t> Rule<'t> {
    pub fn new(clause: &'t Clause, functor: Functor, successor: Symbol, terms: &'t Terms) -> Self {
        let action = match functor {
            Functor::POSS => terms.arguments(clause.head).first().copied(),
            _ => step_of(clause, successor, terms).map(|[action, _]| action),
        };
        let situation = situation_variable(clause, terms);
        Self { clause, functor, action, situation, branches: branches(clause), terms }
    }

    pub fn is_successor_axiom(&self) -> bool {
        self.action.is_some() && self.functor != Functor::POSS
    }

    /// The head's arguments without the last.
    pub fn objects(&self) -> &'t [Term] {
        objects(self.clause.head, self.terms)
    }

    pub fn each_goal(&self, mut visit: impl FnMut(Term, Span)) {
        self.clause.conjuncts().iter().for_each(|goal| goal.each_atom(&mut visit));
    }

    /// The `move(X, Y)` of a goal `A = move(X, Y)`.
    pub fn pattern_in(&self, goal: Term) -> Option<Term> {
        let (Symbol::EQUALS, &[left, right]) = self.terms.parts(goal)? else { return None };
        let action = self.action.filter(|&action| self.terms.is_variable(action))?;
        let other = [(left, right), (right, left)].into_iter().find(|pair| pair.0 == action)?.1;
        self.terms.functor(other).map(|_| other)
    }

    /// Every action that the clause spells out, in its head or its body.
    pub fn patterns(&self) -> Vec<(Term, Option<Span>)> {
        let mut patterns = Vec::from_iter(self.head_pattern().map(|pattern| (pattern, self.clause.span)));
        self.each_goal(|goal, span| {
            patterns.extend(self.pattern_in(goal).map(|pattern| (pattern, Some(span))))
        });
        patterns
    }

    /// The action that a branch is about. None if it may be about any.
    pub fn action_of(&self, branch: &Branch) -> Option<Term> {
        self.head_pattern().or_else(|| positives(branch).find_map(|(goal, _)| self.pattern_in(goal)))
    }

    /// Whether a branch carries the fluent over, as it is, from the situation before.
    pub fn is_frame(&self, branch: &Branch) -> bool {
        self.is_successor_axiom()
            && positives(branch).any(|(goal, _)| {
                self.terms.functor(goal) == Some(self.functor)
                    && objects(goal, self.terms) == self.objects()
                    && self.terms.arguments(goal).last().copied() == self.situation
            })
    }

    /// Whether it only passes its own predicate's values round, as a rule for the way back does.
    pub fn is_mirror(&self) -> bool {
        matches!(self.clause.conjuncts(), [Formula::Atom(goal, _)] if self.terms.functor(*goal) == Some(self.functor))
    }

    pub fn span_of(&self, branch: &Branch) -> Option<Span> {
        // The first conditions may be common to all branches, and say nothing of this one.
        let is_own = |span: &Span| {
            self.branches.iter().filter(|other| other.iter().any(|part| part.span() == Some(*span))).count()
                == 1
        };
        let spans = || branch.iter().filter_map(Formula::span);
        spans().find(is_own).or(spans().next()).filter(|_| self.branches.len() > 1).or(self.clause.span)
    }

    /// The clause with only this branch for its body.
    pub fn narrowed(&self, branch: &Branch) -> Clause {
        Clause { body: Some(Arc::new(Formula::And(branch.clone()))), ..self.clause.clone() }
    }

    /// Whether the clause proves a ground goal with only this branch for its body.
    pub fn proves(
        &self,
        branch: &Branch,
        goal: Term,
        reasoner: &mut Reasoner,
        state: &State,
    ) -> Result<bool, Stop> {
        let is_head = reasoner.theory.terms.compound(Symbol::EQUALS, &[self.clause.head, goal]);
        let body = [&[Formula::Atom(is_head, Span::first(0))], &branch[..]].concat();
        let question = Clause { head: goal, ..self.narrowed(&body) };
        Ok(!reasoner.answers(&question, &[], &[state])?.is_empty())
    }

    pub fn variables_in(&self, term: Term) -> Vec<u32> {
        let mut variables = Vec::new();
        self.terms.each_variable(term, &mut |number| variables.push(number));
        variables
    }

    pub fn name_of(&self, variable: u32) -> &'t str {
        &self.clause.variables[variable as usize]
    }

    pub fn show(&self, term: Term) -> String {
        Writer::spaced(self.terms, &|term| self.variable_name(term)).term(term)
    }

    pub fn show_formula(&self, formula: &Formula) -> String {
        Writer::spaced(self.terms, &|term| self.variable_name(term)).formula(formula)
    }

    fn variable_name(&self, term: Term) -> Option<String> {
        if let Node::Variable(number) = self.terms.node(term) {
            Some(self.name_of(*number).into())
        } else {
            None
        }
    }

    fn head_pattern(&self) -> Option<Term> {
        self.action.filter(|&action| self.terms.functor(action).is_some())
    }
}

/// An atom's arguments without the last, which is a fluent's situation.
pub fn objects(atom: Term, terms: &Terms) -> &[Term] {
    terms.arguments(atom).split_last().map_or(&[], |(_, objects)| objects)
}

pub fn positives(branch: &[Formula]) -> impl Iterator<Item = (Term, Span)> {
    branch
        .iter()
        .filter_map(|part| if let Formula::Atom(goal, span) = part { Some((*goal, *span)) } else { None })
}

/// The atom of `\+ Atom`, with the variables that are not the negation's own.
pub fn negated_atom(formula: &Formula) -> Option<(Term, &[u32])> {
    let Formula::Not(inner, shared) = formula else { return None };
    if let [Formula::Atom(goal, _)] = inner.conjuncts() { Some((*goal, shared)) } else { None }
}

fn branches(clause: &Clause) -> Vec<Branch> {
    product(clause.conjuncts()).unwrap_or_else(|| vec![clause.conjuncts().to_vec()])
}

fn product(conjuncts: &[Formula]) -> Option<Vec<Branch>> {
    let mut branches = vec![Branch::new()];
    for conjunct in conjuncts {
        match &deeper(|| alternatives(conjunct))?[..] {
            [only] => branches.iter_mut().for_each(|branch| branch.extend_from_slice(only)),
            several if branches.len() * several.len() > MOST_BRANCHES => return None,
            several => {
                let continued = |branch: &Branch| {
                    several.iter().map(|rest| [&branch[..], rest].concat()).collect::<Vec<_>>()
                };
                branches = branches.iter().flat_map(continued).collect();
            }
        }
    }
    Some(branches)
}

fn alternatives(formula: &Formula) -> Option<Vec<Branch>> {
    let negations = |inner: &Formula, shared: &[u32]| -> Branch {
        inner.disjuncts().iter().map(|part| Formula::Not(Box::new(part.clone()), shared.to_vec())).collect()
    };
    Some(match formula {
        Formula::And(parts) => product(parts)?,
        Formula::Or(parts) => {
            parts.iter().map(|part| product(part.conjuncts())).collect::<Option<Vec<_>>>()?.concat()
        }
        Formula::Not(inner, shared) => vec![negations(inner, shared)],
        Formula::If(parts, shared) => {
            let otherwise = [Formula::And(negations(&parts[0], shared)), parts[2].clone()];
            [product(&parts[..2])?, product(&otherwise)?].concat()
        }
        _ => vec![vec![formula.clone()]],
    })
}

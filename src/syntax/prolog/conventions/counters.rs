//! Arguments that only count: upwards, to deepen a search, or downwards, to bound a recursion.

use super::calls::spelled;
use crate::logic::{Clause, Formula, Functor, Node, Symbol, Term, Terms};
use crate::theory::{Theory, is_situation};

/// Each integer in turn, from this one on; or each list of such a length.
pub fn counter_from(first: i64, terms: &mut Terms) -> Term {
    let label = terms.integer(first);
    terms.intern(Node::Opaque(label))
}

/// The inverse of [`counter_from`].
pub fn first_count(counter: Term, terms: &Terms) -> Option<i64> {
    let Node::Opaque(label) = *terms.node(counter) else { return None };
    terms.integer_value(label)
}

pub fn is_endless(bound: Term, terms: &Terms) -> bool {
    matches!(terms.atom_name(bound), Some("inf" | "infinite"))
}

/// The smaller and the larger variable of a goal that says that they differ by one.
fn neighbours(goal: Term, terms: &Terms) -> Option<(Term, Term)> {
    let is_one = |term: Term| terms.integer_value(term) == Some(1);
    let pair = match spelled(goal, terms)? {
        ("succ", &[smaller, larger]) => (smaller, larger),
        ("is", &[result, expression]) => match spelled(expression, terms)? {
            ("+", &[smaller, one]) if is_one(one) => (smaller, result),
            ("+", &[one, smaller]) if is_one(one) => (smaller, result),
            ("-", &[larger, one]) if is_one(one) => (result, larger),
            _ => return None,
        },
        _ => return None,
    };
    terms.are_distinct_variables(&[pair.0, pair.1]).then_some(pair)
}

/// The position of `N`, if the predicate calls itself with `N + 1` there and its other arguments unchanged.
pub fn deepening_position(functor: Functor, theory: &Theory) -> Option<usize> {
    let terms = &theory.terms;
    theory.rules.clauses(functor).iter().find_map(|clause| {
        let goals = clause.goals();
        let head = terms.arguments(clause.head);
        goals.iter().filter_map(|&goal| neighbours(goal, terms)).find_map(|(smaller, larger)| {
            let position = head.iter().position(|&argument| argument == smaller)?;
            let is_passed_on = |(&given, &own): (&Term, &Term)| {
                let expected = if own == smaller { larger } else { own };
                let is_new = terms.is_variable(given) && !head.contains(&given);
                given == expected || is_new && is_alone(expected, &goals, terms)
            };
            let is_next = |&goal: &Term| {
                terms.functor(goal) == Some(functor)
                    && terms.arguments(goal)[position] == larger
                    && terms.arguments(goal).iter().zip(head).all(is_passed_on)
            };
            goals.iter().any(is_next).then_some(position)
        })
    })
}

/// Whether a variable of the head is used by none of these goals.
fn is_alone(variable: Term, goals: &[Term], terms: &Terms) -> bool {
    terms.is_variable(variable)
        && goals.iter().all(|&it| terms.variables(it).is_disjoint(&terms.variables(variable)))
}

/// The first of the numbers that a predicate such as `nat(0). nat(N) :- nat(M), N is M + 1.` lists.
pub fn first_number(functor: Functor, theory: &Theory) -> Option<i64> {
    let terms = &theory.terms;
    let [base, step] = theory.rules.clauses(functor) else { return None };
    let [Formula::Atom(call, _), Formula::Atom(increment, _)] = step.conjuncts() else { return None };
    let (smaller, larger) = neighbours(*increment, terms)?;
    let is_counting = base.body.is_none()
        && terms.arguments(step.head) == [larger]
        && terms.parts(*call) == Some((functor.0, &[smaller]));
    if is_counting { terms.integer_value(terms.arguments(base.head)[0]) } else { None }
}

/// A predicate without an argument that only counts its recursive calls, as a number or as the length of a list.
/// It holds of whatever the original holds of for some count.
pub struct Uncounted {
    pub name: Symbol,
    pub clauses: Vec<Clause>,
    /// The recursion must end with the count at zero, so a large count does not cover the small ones.
    pub is_exact: bool,
    /// The position of a situation that has as many actions as the count says.
    pub measured: Option<usize>,
}

impl Uncounted {
    /// None if the argument has any other use.
    pub fn new(functor: Functor, position: usize, theory: &mut Theory) -> Option<Self> {
        let successor = theory.successor_symbol();
        let Theory { terms, rules, .. } = theory;
        let written = rules.clauses(functor);
        // A name that is spelt the same, and that no predicate of the author's has.
        let name = terms.reordered_symbol(functor, functor.1 - 1);
        let is_exact = written.iter().any(|it| !terms.is_variable(terms.arguments(it.head)[position]));
        let measured = (0..functor.1).find(|&other| {
            other != position && written.iter().all(|it| measures(it, other, position, successor, terms))
        });
        let mut clauses = Vec::new();
        for clause in written {
            let eraser = Eraser::new(clause, functor, position, name, terms)?;
            clauses.push(eraser.clause(clause, is_exact, terms)?);
        }
        (!clauses.is_empty()).then_some(Self { name, clauses, is_exact, measured })
    }
}

/// Whether the clause is about the start with a count of zero, or is about `do(A, S)` and always calls itself for `S`.
fn measures(clause: &Clause, position: usize, count: usize, successor: Symbol, terms: &Terms) -> bool {
    let head = terms.arguments(clause.head);
    let Some(&before) = terms.arguments(head[position]).last() else {
        return is_situation(head[position], successor, terms) && terms.is_ground(head[count]);
    };
    let is_call_for_it = |goal: &Formula| {
        matches!(goal, Formula::Atom(goal, _)
            if terms.functor(*goal) == terms.functor(clause.head) && terms.arguments(*goal)[position] == before)
    };
    is_situation(head[position], successor, terms) && clause.conjuncts().iter().any(is_call_for_it)
}

/// Takes the count out of one clause.
struct Eraser {
    functor: Functor,
    position: usize,
    name: Symbol,
    /// The count in the head, where that is a variable, and what is left of it for a recursive call.
    count: Option<Term>,
    rest: Option<Term>,
}

impl Eraser {
    fn new(clause: &Clause, functor: Functor, position: usize, name: Symbol, terms: &Terms) -> Option<Self> {
        let argument = terms.arguments(clause.head)[position];
        let mut eraser = Self { functor, position, name, count: None, rest: None };
        match terms.parts(argument) {
            Some((Symbol::NIL, [])) => {}
            Some((Symbol::CONS, &[_, rest])) if terms.is_variable(rest) => eraser.rest = Some(rest),
            None if terms.integer_value(argument) == Some(0) => {}
            None if terms.is_variable(argument) => {
                let mut pairs = clause.goals().into_iter().filter_map(|goal| neighbours(goal, terms));
                eraser.count = Some(argument);
                eraser.rest = pairs.find(|pair| pair.1 == argument).map(|pair| pair.0);
            }
            _ => return None,
        }
        Some(eraser)
    }

    fn clause(&self, clause: &Clause, is_exact: bool, terms: &mut Terms) -> Option<Clause> {
        let head = self.without_count(clause.head, terms);
        let (body, calls) = self.formula(clause.body_or_true(), terms)?;
        let mut mentioned = body.mentioned(terms);
        mentioned.extend(terms.variables(head));
        let is_used = |counter: Term| !terms.variables(counter).is_disjoint(&mentioned);
        if clause.ordered || is_exact && calls > 1 || self.count.into_iter().chain(self.rest).any(is_used) {
            return None;
        }
        if body.conjuncts().is_empty() {
            return Some(Clause { head, body: None, ..clause.clone() });
        }
        Some(clause.rewritten(head, body, terms))
    }

    /// With the most recursive calls that one proof of it makes.
    fn formula(&self, formula: &Formula, terms: &mut Terms) -> Option<(Formula, usize)> {
        match formula {
            Formula::Atom(goal, span) if terms.functor(*goal) == Some(self.functor) => {
                let is_given_the_rest = Some(terms.arguments(*goal)[self.position]) == self.rest;
                is_given_the_rest.then(|| (Formula::Atom(self.without_count(*goal, terms), *span), 1))
            }
            Formula::Atom(goal, _) if self.only_counts(*goal, terms) => Some((Formula::TRUE, 0)),
            Formula::And(parts) | Formula::Or(parts) => {
                let parts: Option<Vec<_>> = parts.iter().map(|part| self.formula(part, terms)).collect();
                let (mut parts, calls): (Vec<Formula>, Vec<usize>) = parts?.into_iter().unzip();
                if matches!(formula, Formula::Or(_)) {
                    return Some((Formula::Or(parts), calls.into_iter().max().unwrap_or(0)));
                }
                parts.retain(|part| !part.conjuncts().is_empty());
                Some((Formula::all(parts), calls.into_iter().sum()))
            }
            other => Some((other.clone(), 0)),
        }
    }

    /// The decrement, or a test that the count has not run out.
    fn only_counts(&self, goal: Term, terms: &Terms) -> bool {
        let is_counter = |term: Term| [self.count, self.rest].contains(&Some(term));
        match spelled(goal, terms) {
            Some((">", &[count, zero])) => Some(count) == self.count && terms.integer_value(zero) == Some(0),
            Some((">=", &[count, one])) if terms.integer_value(one) == Some(1) => Some(count) == self.count,
            Some((">=", &[count, zero])) => is_counter(count) && terms.integer_value(zero) == Some(0),
            _ => neighbours(goal, terms).is_some_and(|pair| Some(pair) == self.rest.zip(self.count)),
        }
    }

    fn without_count(&self, atom: Term, terms: &mut Terms) -> Term {
        let mut arguments = terms.arguments(atom).to_vec();
        arguments.remove(self.position);
        terms.compound(self.name, &arguments)
    }
}

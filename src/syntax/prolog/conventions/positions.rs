//! Which argument of each predicate is its situation.

use std::collections::BTreeSet;

use super::calls::{CallGraph, calls, is_own};
use super::names::is_goal_name;
use super::successor::{equated, is_step, named_successor, recurses_on};
use crate::diagnostic::{Code, Diagnostic};
use crate::hash::{Map, Set};
use crate::logic::{Clause, Functor, Symbol, Term, Terms};
use crate::theory::{Predicate, Theory, is_situation};

/// Where the clauses of a theory show that an argument is a situation.
pub struct SituationPositions {
    pub successor: Symbol,
    /// From heads that spell a situation out.
    spelled_out: Map<Functor, BTreeSet<usize>>,
    /// For the other predicates, from what their clauses pass on as a situation.
    passed_on: Map<Functor, BTreeSet<usize>>,
}

impl SituationPositions {
    pub fn infer(theory: &Theory, graph: &CallGraph) -> Self {
        let successor = named_successor(theory).unwrap_or(Symbol::CONS);
        let mut positions = Self { successor, spelled_out: Map::default(), passed_on: Map::default() };
        if successor == Symbol::CONS {
            positions.find_lists(theory);
        } else {
            positions.find_terms(theory);
        }
        positions.pass_upwards(theory, graph);
        positions.drop_disputed(theory, graph);
        positions
    }

    /// None unless the clauses agree on exactly one.
    pub fn of(&self, functor: Functor) -> Option<usize> {
        let all = self.all(functor)?;
        all.first().copied().filter(|_| all.len() == 1)
    }

    /// Whether the theory has successor-state axioms.
    pub fn has_axioms(&self, theory: &Theory) -> bool {
        if self.successor != Symbol::CONS {
            return true;
        }
        // Any list program recurses on `[H|T]`. A theory also has a start, and says something of an action.
        let terms = &theory.terms;
        let mut has_start = false;
        let mut names_an_action = false;
        for (&functor, positions) in &self.spelled_out {
            for clause in theory.rules.clauses(functor) {
                for &position in positions {
                    match terms.parts(terms.arguments(clause.head)[position]) {
                        Some((Symbol::NIL, [])) => has_start = true,
                        Some((Symbol::CONS, &[action, before])) if terms.is_variable(before) => {
                            names_an_action |=
                                terms.functor(action).is_some() || is_matched(action, clause, terms);
                        }
                        _ => {}
                    }
                }
            }
        }
        has_start && names_an_action
    }

    fn all(&self, functor: Functor) -> Option<&BTreeSet<usize>> {
        self.spelled_out.get(&functor).or_else(|| self.passed_on.get(&functor))
    }

    fn find_terms(&mut self, theory: &Theory) {
        let terms = &theory.terms;
        for predicate in theory.rules.own_predicates() {
            let mut steps = BTreeSet::new();
            let mut starts = BTreeSet::new();
            for clause in predicate.clauses() {
                let equated = equated(clause, terms);
                for (position, &argument) in terms.arguments(clause.head).iter().enumerate() {
                    let values = equated.iter().filter(|pair| pair.0 == argument).map(|pair| pair.1);
                    for value in values.chain([argument]) {
                        if is_step(value, self.successor, terms) {
                            steps.insert(position);
                        } else if is_s0(value, terms) {
                            starts.insert(position);
                        }
                    }
                }
            }
            // Among other values, `s0` may be the name of a place.
            if steps.is_empty() {
                let is_always_s0 = |position: usize| {
                    predicate.clauses().iter().all(|it| is_s0(terms.arguments(it.head)[position], terms))
                };
                starts.retain(|&position| is_always_s0(position));
            }
            steps.append(&mut starts);
            if !steps.is_empty() {
                self.spelled_out.insert(predicate.functor, steps);
            }
        }
    }

    fn find_lists(&mut self, theory: &Theory) {
        let terms = &theory.terms;
        for (functor, position) in handed_situations(theory) {
            let is_list =
                |clause: &Clause| is_situation(terms.arguments(clause.head)[position], Symbol::CONS, terms);
            if theory.rules.clauses(functor).iter().any(is_list) {
                self.spelled_out.entry(functor).or_default().insert(position);
            }
        }
    }

    fn pass_upwards(&mut self, theory: &Theory, graph: &CallGraph) {
        let terms = &theory.terms;
        let mut pending: Vec<Functor> =
            self.spelled_out.keys().flat_map(|&functor| graph.callers(functor)).copied().collect();
        while let Some(functor) = pending.pop() {
            if self.spelled_out.contains_key(&functor) || !is_own(functor, theory) {
                continue;
            }
            let mut found = BTreeSet::new();
            for clause in theory.rules.clauses(functor) {
                for call in calls(clause, theory) {
                    let positions = terms.functor(call).and_then(|callee| self.all(callee));
                    for &position in positions.into_iter().flatten() {
                        let situation = innermost(terms.arguments(call)[position], self.successor, terms);
                        if terms.is_variable(situation) {
                            found.extend(positions_in(clause.head, situation, self.successor, terms));
                        }
                    }
                }
            }
            if found.len() > self.passed_on.get(&functor).map_or(0, BTreeSet::len) {
                self.passed_on.insert(functor, found);
                pending.extend(graph.callers(functor));
            }
        }
    }

    /// If a caller gives its situation in another place, one of the two has made a mistake, for the checker to find.
    fn drop_disputed(&mut self, theory: &Theory, graph: &CallGraph) {
        let mut slips = self.disputed(theory);
        slips.retain(|&functor| self.may_be_a_slip(functor, theory));
        if !slips.is_empty() {
            self.spelled_out.retain(|functor, _| !slips.contains(functor));
            self.passed_on.clear();
            self.pass_upwards(theory, graph);
        }
        for functor in self.disputed(theory) {
            self.passed_on.remove(&functor);
        }
    }

    /// Whether heads spell a situation out before the last place, and no recursive call has it there too.
    fn may_be_a_slip(&self, functor: Functor, theory: &Theory) -> bool {
        let terms = &theory.terms;
        let Some(position) = self.of(functor) else { return false };
        let is_confirmed = theory.rules.clauses(functor).iter().any(|clause| {
            let situation = innermost(terms.arguments(clause.head)[position], self.successor, terms);
            recurses_on(clause, position, situation, terms)
        });
        self.spelled_out.contains_key(&functor) && position + 1 < functor.1 && !is_confirmed
    }

    /// The predicates to which some call gives its situation in another place than theirs.
    fn disputed(&self, theory: &Theory) -> Set<Functor> {
        let terms = &theory.terms;
        let mut disputed = Set::default();
        for predicate in theory.rules.own_predicates() {
            let functor = predicate.functor;
            let Some(position) = self.of(functor).or_else(|| usual_position(functor)) else { continue };
            for clause in predicate.clauses() {
                let situation = innermost(terms.arguments(clause.head)[position], self.successor, terms);
                for call in clause.goals().into_iter().filter(|_| terms.is_variable(situation)) {
                    let Some(callee) = terms.functor(call) else { continue };
                    let given = positions_in(call, situation, self.successor, terms);
                    if !given.is_empty() && self.of(callee).is_some_and(|taken| !given.contains(&taken)) {
                        disputed.insert(callee);
                    }
                }
            }
        }
        disputed
    }
}

/// An error if the theory's frame clauses are about `s(A, S)`, `do(S, A)` or the like.
pub fn other_successor(theory: &Theory) -> Option<Diagnostic> {
    let terms = &theory.terms;
    let handed = match named_successor(theory) {
        None => handed_situations(theory),
        Some(_) => Set::default(),
    };
    let mut other = None;
    for predicate in theory.rules.own_predicates() {
        for clause in predicate.clauses().iter().filter(|clause| clause.body.is_some()) {
            for (position, &argument) in terms.arguments(clause.head).iter().enumerate() {
                let Some((name, &[first, second])) = terms.parts(argument) else { continue };
                let is_known = [Symbol::DO, Symbol::RESULT].contains(&name);
                let is_other = name != Symbol::CONS && handed.contains(&(predicate.functor, position));
                let is_before = |part: Term| recurses_on(clause, position, part, terms);
                let order = match (is_before(first), is_before(second)) {
                    (false, true) if is_known => return None,
                    (false, true) if is_other => "A, S",
                    (true, false) if is_known || is_other => "S, A",
                    _ => continue,
                };
                other.get_or_insert((clause.span, format!("{}({order})", terms.name(name))));
            }
        }
    }
    let (span, written) = other?;
    let message = format!("situations of the form {written} are not understood");
    let advice = "write do(A, S) or result(A, S), starting from s0";
    Some(Diagnostic::error(Code::MisplacedSituation, span, message).advise(advice))
}

/// In a theory without `do` or `result`, the arguments that come from the situation of Poss, of a goal or of a frame
/// clause. Only there is a list a situation.
fn handed_situations(theory: &Theory) -> Set<(Functor, usize)> {
    let terms = &theory.terms;
    let mut pending = Vec::new();
    for predicate in theory.rules.own_predicates() {
        let functor @ Functor(name, arity) = predicate.functor;
        if functor == Functor::POSS {
            pending.push((functor, 1));
        } else if is_goal_name(terms.name(name)) && arity <= 2 {
            pending.extend((0..arity).map(|position| (functor, position)));
        } else {
            pending.extend(list_frame(predicate, terms).map(|position| (functor, position)));
        }
    }
    let mut handed = Set::default();
    while let Some((functor, position)) = pending.pop() {
        if !is_own(functor, theory) || !handed.insert((functor, position)) {
            continue;
        }
        for clause in theory.rules.clauses(functor) {
            let situation = innermost(terms.arguments(clause.head)[position], Symbol::CONS, terms);
            if terms.is_variable(situation) {
                for call in calls(clause, theory) {
                    let callee = terms.functor(call);
                    let positions = positions_in(call, situation, Symbol::CONS, terms);
                    pending.extend(positions.into_iter().filter_map(|it| Some((callee?, it))));
                }
            }
        }
    }
    handed
}

/// The `S` of `do(A, do(B, S))`.
fn innermost(situation: Term, successor: Symbol, terms: &Terms) -> Term {
    terms.unchain(successor, situation).1
}

/// The arguments of an atom that are this situation or a later one.
fn positions_in(atom: Term, situation: Term, successor: Symbol, terms: &Terms) -> Vec<usize> {
    let arguments = terms.arguments(atom);
    (0..arguments.len()).filter(|&it| innermost(arguments[it], successor, terms) == situation).collect()
}

fn usual_position(functor: Functor) -> Option<usize> {
    [Functor::POSS, Functor::GOAL].contains(&functor).then(|| functor.1 - 1)
}

fn is_s0(term: Term, terms: &Terms) -> bool {
    terms.functor(term) == Some(Functor(Symbol::S0, 0))
}

/// The position of the list in a clause such as `f(X, [A|S]) :- f(X, S), A \= drop(X)`.
fn list_frame(predicate: &Predicate, terms: &Terms) -> Option<usize> {
    predicate.clauses().iter().filter(|clause| clause.body.is_some()).find_map(|clause| {
        let arguments = terms.arguments(clause.head);
        (0..arguments.len()).find(|&position| {
            let Some((Symbol::CONS, &[action, before])) = terms.parts(arguments[position]) else {
                return false;
            };
            let mut earlier = arguments.to_vec();
            earlier[position] = before;
            let is_held = |&atom: &Term| terms.parts(atom) == Some((predicate.functor.0, &earlier));
            clause.goals().iter().any(is_held) && is_matched(action, clause, terms)
        })
    })
}

/// Whether the body compares the variable with an atom or a compound.
fn is_matched(variable: Term, clause: &Clause, terms: &Terms) -> bool {
    clause.goals().into_iter().any(|atom| match terms.parts(atom) {
        Some((Symbol::EQUALS, &[left, right])) if left == variable => terms.functor(right).is_some(),
        Some((Symbol::EQUALS, &[left, right])) if right == variable => terms.functor(left).is_some(),
        _ => false,
    })
}

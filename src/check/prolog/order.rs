//! Tests that Prolog reaches before their variables are bound.
//!
//! Calls are followed from Poss and the goal with only one thing known of each argument: whether it is bound.

use std::collections::BTreeMap;

use super::early::{EarlyTest, TestKind};
use crate::diagnostic::Span;
use crate::hash::Set;
use crate::logic::{Clause, Formula, Functor, Symbol, Term, Variables};
use crate::theory::{ActionTheory, Axiom};

/// The most characters of a test that are quoted. The message points at the test anyway.
const LONGEST_QUOTE: usize = 100;
const MOST_CALLS: usize = 20_000;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Call {
    functor: Functor,
    /// As it is written. None for a question from outside, which any clause may answer.
    goal: Option<Term>,
    /// Whether each argument is bound.
    is_bound: Vec<bool>,
}

impl Call {
    fn from_outside(functor: Functor, is_bound: Vec<bool>) -> Self {
        Self { functor, goal: None, is_bound }
    }
}

struct Tracer<'a> {
    theory: &'a ActionTheory<'a>,
    seen: Set<Call>,
    pending: Vec<Call>,
    found: BTreeMap<Span, EarlyTest>,
    is_met: bool,
    /// In the clause at hand, the variables of its fluent that the call leaves open.
    open: Variables,
}

pub fn early_tests(theory: &ActionTheory, question: Option<&Clause>) -> Vec<EarlyTest> {
    let mut tracer = Tracer {
        theory,
        seen: Set::default(),
        pending: Vec::new(),
        found: BTreeMap::new(),
        is_met: true,
        open: Variables::new(),
    };
    if let Some(question) = question {
        let situation = question.variables.iter().position(|name| &**name == "S").map(|number| number as u32);
        tracer.trace(&theory.axiom(question), situation.into_iter().collect());
    }
    for axiom in theory.axioms_of(Functor::POSS) {
        let mut bound =
            axiom.action.map(|action| theory.declared_variables(axiom, action)).unwrap_or_default();
        bound.extend(axiom.variables_in(theory.terms.arguments(axiom.clause.head)[1]));
        tracer.trace(axiom, bound);
    }
    tracer.follow([
        Call::from_outside(Functor::GOAL, vec![true]),
        Call::from_outside(Functor::DECLARATION, vec![false]),
    ]);
    tracer.is_met = false;
    let with_situation = |fluent: Functor| (1..=fluent.1).map(|at| at == fluent.1).collect();
    tracer.follow(theory.fluents.iter().map(|&fluent| Call::from_outside(fluent, with_situation(fluent))));
    let mut found: Vec<EarlyTest> = tracer.found.into_values().collect();
    found.sort_by_key(|early| !early.is_met);
    found
}

impl Tracer<'_> {
    fn follow(&mut self, calls: impl IntoIterator<Item = Call>) {
        self.pending.extend(calls);
        while let Some(call) = self.pending.pop().filter(|_| self.seen.len() < MOST_CALLS) {
            if self.seen.insert(call.clone()) {
                let terms = self.theory.terms;
                let may_answer =
                    |axiom: &&Axiom| call.goal.is_none_or(|goal| terms.may_unify(goal, axiom.clause.head));
                for axiom in self.theory.axioms_of(call.functor).iter().filter(may_answer) {
                    let given =
                        terms.arguments(axiom.clause.head).iter().zip(&call.is_bound).filter(|it| *it.1);
                    let bound = given.flat_map(|(&argument, _)| axiom.variables_in(argument)).collect();
                    self.trace(axiom, bound);
                }
            }
        }
    }

    fn trace(&mut self, axiom: &Axiom, mut bound: Variables) {
        let asked = if axiom.is_successor_axiom() { axiom.objects() } else { &[] };
        self.open =
            asked.iter().flat_map(|&it| axiom.variables_in(it)).filter(|it| !bound.contains(it)).collect();
        axiom.clause.conjuncts().iter().for_each(|goal| self.walk(axiom, goal, &mut bound));
    }

    /// Adds the variables that are bound once the goal has been proved.
    fn walk(&mut self, axiom: &Axiom, goal: &Formula, bound: &mut Variables) {
        let terms = self.theory.terms;
        match goal {
            Formula::Atom(term, _) => self.call(axiom, goal, *term, bound),
            Formula::And(parts) => parts.iter().for_each(|part| self.walk(axiom, part, bound)),
            Formula::Or(parts) => self.either(axiom, parts.iter().map(std::slice::from_ref), bound),
            Formula::If(parts, shared) => {
                let variable =
                    shared.iter().copied().find(|it| self.open.contains(it) && !bound.contains(it));
                let test = format!("{} ->", axiom.show_formula(&parts[0]));
                self.note(axiom, TestKind::Commitment, goal.span(), test, variable);
                self.either(axiom, [&parts[..2], &parts[2..]], bound);
            }
            Formula::Not(inner, _) if self.theory.program.rules.is_type_test(inner, terms) => {}
            Formula::Not(inner, shared) => {
                self.require(axiom, goal, shared, bound);
                self.walk(axiom, inner, &mut bound.iter().chain(shared).copied().collect());
            }
            Formula::FindAll(_, inner, _) => {
                self.walk(axiom, inner, &mut bound.clone());
                bound.extend(goal.bindable(terms));
            }
            Formula::Cut => {
                let variable = self.open.intersection(bound).next().copied();
                self.note(axiom, TestKind::Commitment, axiom.clause.span, "the cut".into(), variable);
            }
        }
    }

    fn either<'f>(
        &mut self,
        axiom: &Axiom,
        ways: impl IntoIterator<Item = &'f [Formula]>,
        bound: &mut Variables,
    ) {
        let after = ways.into_iter().map(|way| {
            let mut bound = bound.clone();
            way.iter().for_each(|goal| self.walk(axiom, goal, &mut bound));
            bound
        });
        let common = after.reduce(|one, other| &one & &other);
        bound.extend(common.into_iter().flatten());
    }

    fn call(&mut self, axiom: &Axiom, formula: &Formula, goal: Term, bound: &mut Variables) {
        let terms = self.theory.terms;
        let functor = self.theory.functor(goal);
        let is_bound =
            |&argument: &Term| axiom.variables_in(argument).iter().all(|number| bound.contains(number));
        let is_bound: Vec<bool> = terms.arguments(goal).iter().map(is_bound).collect();
        // An equation between two unbound sides binds neither.
        if functor.0 == Symbol::EQUALS && !is_bound.contains(&true) && !axiom.is_pattern(formula) {
            return;
        }
        let is_open_pattern = axiom.is_pattern(formula) && !is_bound.contains(&true);
        match self.theory.program.rules.inputs(goal, terms) {
            // It waits in SWI-Prolog too.
            Some(_) if terms.name(functor.0) == "dif" => return,
            Some(inputs) => {
                let needed: Vec<u32> = inputs.iter().flat_map(|&input| axiom.variables_in(input)).collect();
                self.require(axiom, formula, &needed, bound);
            }
            None => self.pending.push(Call { functor, goal: Some(goal), is_bound }),
        }
        if !is_open_pattern {
            bound.extend(axiom.variables_in(goal));
        }
    }

    fn require(&mut self, axiom: &Axiom, test: &Formula, needed: &[u32], bound: &Variables) {
        let variable = needed.iter().copied().find(|number| !bound.contains(number));
        // A clause with a cut or a condition runs in Prolog's order here too.
        if variable.is_none() || axiom.clause.ordered {
            return;
        }
        let is_arithmetic = |goal: Term| !self.theory.terms.name(self.theory.functor(goal).0).ends_with("==");
        let kind = match test {
            Formula::Atom(goal, _) if is_arithmetic(*goal) => TestKind::Arithmetic,
            _ => TestKind::Negation,
        };
        let mut shown = axiom.show_formula(test);
        if let Some((end, _)) = shown.char_indices().nth(LONGEST_QUOTE) {
            shown.replace_range(end.., "…");
        }
        self.note(axiom, kind, test.span(), shown, variable);
    }

    fn note(
        &mut self,
        axiom: &Axiom,
        kind: TestKind,
        span: Option<Span>,
        test: String,
        unbound: Option<u32>,
    ) {
        if let (Some(variable), Some(start)) = (unbound, axiom.clause.span) {
            let clause = axiom.clause.clone();
            let variable = axiom.name_of(variable).into();
            let early = EarlyTest { clause, kind, span, test, variable, is_met: self.is_met };
            self.found.entry(start).or_insert(early);
        }
    }
}

//! A theory's clauses, sorted into the parts of a basic action theory.

use std::cell::OnceCell;
use std::ops::Range;

use super::axiom::Axiom;
use super::branch::Branch;
use super::predicate::Predicate;
use super::program::Theory;
use super::situation::{is_situation, objects, step_of};
use super::vocabulary::ROOTS;
use crate::hash::{Map, Set};
use crate::logic::{Clause, Formula, Functor, Symbol, Term, Terms};
use crate::watch;

/// The one account of what a theory's fluents, actions, preconditions, effects, goal and invariants are.
///
/// It borrows the clauses, and works out its costlier parts only when they are asked for, so it is cheap to make.
/// A clause with a cut has its place here like any other, but no first-order condition.
pub struct ActionTheory<'t> {
    /// The logic program that this is a reading of.
    pub program: &'t Theory,
    pub terms: &'t Terms,
    /// The functor that makes a situation of an action and the one before.
    pub successor: Symbol,
    /// The predicates with a clause about `s0` or about `do(A, S)`. The arity counts the situation.
    pub fluents: Vec<Functor>,
    /// The theory's own clauses, but for its ground facts.
    pub axioms: Vec<Axiom<'t>>,
    axioms_by_predicate: Map<Functor, Range<usize>>,
    fluent_set: Set<Functor>,
    situated: OnceCell<Set<Functor>>,
    used: OnceCell<Set<Functor>>,
    has_instance: OnceCell<bool>,
    /// Whether it has Golog procedures, which give actions their arguments.
    pub has_procedures: bool,
}

/// The part of an action theory that a clause belongs to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Fact,
    /// A rule that is none of the kinds below. Invariants are among these.
    Rule,
    /// It says what holds in the initial situation.
    Start,
    Declaration,
    Precondition,
    SuccessorState,
    Goal,
}

impl<'t> ActionTheory<'t> {
    pub fn new(program: &'t Theory) -> Self {
        let mut theory = Self {
            program,
            terms: &program.terms,
            successor: program.successor_symbol(),
            fluents: Vec::new(),
            axioms: Vec::new(),
            axioms_by_predicate: Map::default(),
            fluent_set: Set::default(),
            situated: OnceCell::new(),
            used: OnceCell::new(),
            has_instance: OnceCell::new(),
            has_procedures: program.has_procedures(),
        };
        for predicate in theory.predicates() {
            let first = theory.axioms.len();
            for clause in predicate.clauses().iter().filter(|clause| !clause.is_ground_fact(&program.terms)) {
                theory.axioms.push(theory.axiom(clause));
            }
            theory.axioms_by_predicate.insert(predicate.functor, first..theory.axioms.len());
        }
        theory.fluents = theory.predicates().filter(|it| theory.changes(it)).map(|it| it.functor).collect();
        theory.fluent_set = theory.fluents.iter().copied().collect();
        theory
    }

    fn changes(&self, predicate: &Predicate) -> bool {
        let is_about_a_situation = |clause: &Clause| {
            let last = self.terms.arguments(clause.head).last();
            last.is_some_and(|&last| is_situation(last, self.successor, self.terms))
        };
        ![Functor::POSS, Functor::GOAL].contains(&predicate.functor)
            && predicate.clauses().iter().any(is_about_a_situation)
            // A list as the last argument is a situation only where Poss or the goal hands it one.
            && (self.successor != Symbol::CONS || self.situated().contains(&predicate.functor))
    }

    /// The theory's own predicates, without those of the library.
    pub fn predicates(&self) -> impl Iterator<Item = &'t Predicate> + use<'t> {
        self.program.rules.own_predicates()
    }

    pub fn clauses(&self, functor: Functor) -> &'t [Clause] {
        self.program.rules.clauses(functor)
    }

    pub fn facts(&self, functor: Functor) -> impl Iterator<Item = &'t Clause> + use<'t> {
        let terms = self.terms;
        self.clauses(functor).iter().filter(|clause| clause.is_ground_fact(terms))
    }

    pub fn axioms_of(&self, functor: Functor) -> &[Axiom<'t>] {
        self.axioms_by_predicate.get(&functor).map_or(&[], |range| &self.axioms[range.clone()])
    }

    /// Reads any clause as an axiom, even a fact or a question.
    pub fn axiom<'c>(&self, clause: &'c Clause) -> Axiom<'c>
    where
        't: 'c,
    {
        Axiom::new(clause, self.functor(clause.head), self.successor, self.terms)
    }

    /// Those that stand beside a successor-state axiom, and so are not among `axioms`.
    pub fn effect_axioms(&self) -> Vec<Axiom<'t>> {
        self.program.effect_axioms.iter().map(|effect| self.axiom(&effect.clause)).collect()
    }

    pub fn role(&self, clause: &Clause) -> Role {
        let functor = self.functor(clause.head);
        match functor {
            // A Poss whose situation was moved has another symbol with the same spelling.
            Functor(name, 2) if self.terms.name(name) == "poss" => Role::Precondition,
            Functor::GOAL => Role::Goal,
            Functor::DECLARATION => Role::Declaration,
            _ if self.is_fluent(functor) && self.is_about_the_start(clause) => Role::Start,
            _ if self.is_fluent(functor) && step_of(clause, self.successor, self.terms).is_some() => {
                Role::SuccessorState
            }
            _ if clause.body.is_some() => Role::Rule,
            _ => Role::Fact,
        }
    }

    pub fn is_about_the_start(&self, clause: &Clause) -> bool {
        let is_start = |&last: &Term| {
            self.terms.arguments(last).is_empty() && is_situation(last, self.successor, self.terms)
        };
        self.terms.arguments(clause.head).last().is_some_and(is_start)
    }

    pub fn is_fluent(&self, functor: Functor) -> bool {
        self.fluent_set.contains(&functor)
    }

    /// Whether a predicate is about no situation.
    pub fn is_static(&self, functor: Functor) -> bool {
        !self.is_fluent(functor) && !self.situated().contains(&functor) && !ROOTS.contains(&functor)
    }

    /// The predicates that Poss and the goal hand their situation to, directly or not, as the last argument.
    pub fn situated(&self) -> &Set<Functor> {
        self.situated.get_or_init(|| self.program.rules.situated(self.terms))
    }

    /// The predicates that Poss, the goal, the declarations, the invariants, the costs and the procedures call, directly or not.
    pub fn used(&self) -> &Set<Functor> {
        self.used.get_or_init(|| {
            let mut roots = [&ROOTS[..], &self.program.predicates_of_procedures()].concat();
            if self.program.rules.knows(Functor::ACTION_COST) {
                roots.push(Functor::ACTION_COST);
            }
            self.program.rules.reachable(self.terms, &roots, |_| true)
        })
    }

    pub fn is_used(&self, functor: Functor) -> bool {
        self.used().contains(&functor)
    }

    pub fn used_predicates(&self) -> impl Iterator<Item = Functor> {
        self.predicates().map(|predicate| predicate.functor).filter(|&functor| self.is_used(functor))
    }

    pub fn used_fluents(&self) -> impl Iterator<Item = Functor> {
        self.fluents.iter().copied().filter(|&fluent| self.is_used(fluent))
    }

    pub fn used_axioms(&self) -> impl Iterator<Item = &Axiom<'t>> {
        self.axioms.iter().filter(|axiom| self.is_used(axiom.functor))
    }

    /// The predicates that are used, and that no clause defines.
    pub fn missing(&self) -> Vec<Functor> {
        let is_missing = |functor: &Functor| !ROOTS.contains(functor) && self.is_missing(*functor);
        let mut missing: Vec<Functor> = self.used().iter().copied().filter(is_missing).collect();
        missing.sort();
        missing
    }

    pub fn is_missing(&self, functor: Functor) -> bool {
        let rules = &self.program.rules;
        rules.predicate(functor).map_or(!rules.knows(functor), |predicate| predicate.clauses().is_empty())
    }

    /// False for a domain file on its own: nothing says how things start, and the goal or some facts are missing.
    pub fn has_instance(&self) -> bool {
        *self.has_instance.get_or_init(|| {
            let mut clauses = self.fluents.iter().flat_map(|&fluent| self.clauses(fluent));
            let has_start = clauses.any(|clause| self.is_about_the_start(clause));
            let mut others = self.predicates().filter(|predicate| !ROOTS.contains(&predicate.functor));
            let has_facts = others.any(|predicate| self.facts(predicate.functor).next().is_some());
            let is_whole = has_facts || self.program.is_finite || self.missing().is_empty();
            has_start || !self.clauses(Functor::GOAL).is_empty() && is_whole
        })
    }

    /// The action schemas: the names and arities that have a Poss axiom. None if one is about any action.
    pub fn actions(&self) -> Option<Vec<Functor>> {
        let ground = self.facts(Functor::POSS).map(|fact| Some(self.terms.arguments(fact.head)[0]));
        let patterns =
            self.branches_of(Functor::POSS).map(|(axiom, branch)| axiom.action_of(branch)).chain(ground);
        let mut actions: Vec<Functor> =
            patterns.map(|pattern| self.terms.functor(pattern?)).collect::<Option<_>>()?;
        let mut seen = Set::default();
        actions.retain(|&action| seen.insert(action));
        Some(actions)
    }

    pub fn branches_of(&self, functor: Functor) -> impl Iterator<Item = (&Axiom<'t>, &Branch)> {
        self.axioms_of(functor).iter().flat_map(Axiom::with_each_branch)
    }

    /// The branches of Poss, each with its action.
    pub fn preconditions(&self) -> impl Iterator<Item = (&Axiom<'t>, &Branch, Term)> {
        let branches = self.branches_of(Functor::POSS);
        branches.filter_map(|(axiom, branch)| Some((axiom, branch, axiom.action_of(branch)?)))
    }

    /// The branches of a fluent's successor-state axioms.
    pub fn successor_branches(&self, fluent: Functor) -> impl Iterator<Item = (&Axiom<'t>, &Branch)> {
        self.branches_of(fluent).filter(|(axiom, _)| axiom.is_successor_axiom())
    }

    /// The branches that carry a fluent over from the situation before.
    pub fn frame_branches(&self, fluent: Functor) -> impl Iterator<Item = (&Axiom<'t>, &Branch)> {
        self.successor_branches(fluent).filter(|(axiom, branch)| axiom.is_frame(branch))
    }

    /// The branches that make a fluent true.
    pub fn effect_branches(&self, fluent: Functor) -> impl Iterator<Item = (&Axiom<'t>, &Branch)> {
        self.successor_branches(fluent).filter(|(axiom, branch)| !axiom.is_frame(branch))
    }

    /// The clauses of the form `invariant(Name, S) :- …`.
    pub fn invariants(&self) -> &'t [Clause] {
        self.clauses(Functor::INVARIANT)
    }

    /// The branches of the goal as they are written, which may be under another name, such as `goal_state(1, S)`.
    pub fn goal_branches(&self) -> Vec<(&Axiom<'t>, &Branch)> {
        if let [goal] = self.axioms_of(Functor::GOAL)
            && let &[Formula::Atom(call, span)] = goal.clause.conjuncts()
            && goal.clause.span == Some(span)
            && !self.is_fluent(self.functor(call))
        {
            let mut written: Vec<_> = self.branches_of(self.functor(call)).collect();
            written.retain(|(axiom, _)| self.terms.may_unify(axiom.clause.head, call));
            if !written.is_empty()
                && written.iter().all(|(axiom, _)| axiom.objects() == objects(call, self.terms))
            {
                return written;
            }
        }
        self.branches_of(Functor::GOAL).collect()
    }

    /// The fluent of an atom that a state holds, which lacks its situation.
    pub fn fluent_of(&self, atom: Term) -> Functor {
        let Functor(name, arity) = self.functor(atom);
        Functor(name, arity + 1)
    }

    /// The functor of a goal, a head or an action, all of which have one.
    pub fn functor(&self, term: Term) -> Functor {
        watch::tick();
        self.terms.functor(term).unwrap_or(Functor(Symbol::NIL, 0))
    }
}

//! What can be read off a theory's clauses: its rules, fluents and actions, and what depends on what.

use std::collections::BTreeSet;
use std::ops::Range;

use super::rule::{Branch, Rule, objects};
use super::usage::reachable;
use crate::diagnostic::Span;
use crate::hash::{Map, Set};
use crate::kb::{Predicate, Reasoner, Theory, is_situation};
use crate::logic::{Clause, Formula, Functor, Symbol, Term, Terms, Variables};
use crate::watch;

pub const DECLARATION: Functor = Functor(Symbol::PRIMITIVE_ACTION, 1);
pub const INVARIANT: Functor = Functor(Symbol::INVARIANT, 2);
/// The predicates that are asked about from outside.
pub const ROOTS: [Functor; 4] = [Functor::POSS, Functor::GOAL, DECLARATION, INVARIANT];

pub struct Outline<'t> {
    pub theory: &'t Theory,
    pub terms: &'t Terms,
    pub successor: Symbol,
    /// Those that a state stores, each with its situation counted.
    pub fluents: Vec<Functor>,
    /// All that Poss and the goal hand their situation to.
    pub situated: Set<Functor>,
    /// The theory's own clauses, but for its ground facts.
    pub rules: Vec<Rule<'t>>,
    /// Those that have a Poss axiom. None if one is about any action.
    pub actions: Option<Vec<Functor>>,
    /// All that the roots call, directly or not.
    pub used: Set<Functor>,
    /// False for a domain file on its own: nothing says how things start, and the goal or some facts are missing.
    pub has_instance: bool,
    fluent_set: Set<Functor>,
    by_functor: Map<Functor, Range<usize>>,
}

/// Predicates, each with whether a condition wants it true.
pub type Needs = Set<(Functor, bool)>;

impl<'t> Outline<'t> {
    /// `theory` is the reasoner's, or a copy of it.
    pub fn new(theory: &'t Theory, reasoner: &Reasoner) -> Self {
        let (terms, successor) = (&theory.terms, reasoner.successor());
        let (mut rules, mut by_functor) = (Vec::new(), Map::default());
        for predicate in theory.rules.predicates().iter().filter(|predicate| !predicate.is_library) {
            let (functor, first) = (predicate.functor, rules.len());
            let is_rule = |clause: &&Clause| clause.body.is_some() || !terms.is_ground(clause.head);
            let clauses = predicate.clauses().iter().filter(is_rule);
            rules.extend(clauses.map(|clause| Rule::new(clause, functor, successor, terms)));
            by_functor.insert(functor, first..rules.len());
        }
        let mut outline = Self {
            theory,
            terms,
            successor,
            fluents: reasoner.fluents().filter(|fluent| by_functor.contains_key(fluent)).collect(),
            situated: reasoner.situated(),
            rules,
            actions: None,
            used: Set::default(),
            has_instance: false,
            fluent_set: reasoner.fluents().collect(),
            by_functor,
        };
        outline.actions = outline.find_actions();
        outline.used = reachable(theory, &ROOTS, |_| true);
        outline.has_instance = outline.is_an_instance();
        outline
    }

    pub fn predicates(&self) -> impl Iterator<Item = &'t Predicate> + use<'t> {
        self.theory.rules.predicates().iter().filter(|predicate| !predicate.is_library)
    }

    pub fn clauses(&self, functor: Functor) -> &'t [Clause] {
        self.theory.rules.clauses(functor)
    }

    pub fn rules_of(&self, functor: Functor) -> &[Rule<'t>] {
        self.by_functor.get(&functor).map_or(&[], |range| &self.rules[range.clone()])
    }

    pub fn facts(&self, functor: Functor) -> impl Iterator<Item = &'t Clause> + use<'t> {
        let terms = self.terms;
        self.clauses(functor).iter().filter(|clause| clause.body.is_none() && terms.is_ground(clause.head))
    }

    pub fn is_fluent(&self, functor: Functor) -> bool {
        self.fluent_set.contains(&functor)
    }

    /// It is about no situation.
    pub fn is_static(&self, functor: Functor) -> bool {
        !self.is_fluent(functor) && !self.situated.contains(&functor) && !ROOTS.contains(&functor)
    }

    /// The predicate of an atom that a state holds, without its situation.
    pub fn fluent_of(&self, atom: Term) -> Functor {
        watch::tick();
        let Functor(name, arity) = self.functor(atom);
        Functor(name, arity + 1)
    }

    /// Of a goal, a head or an action, which all have one.
    pub fn functor(&self, term: Term) -> Functor {
        watch::tick();
        self.terms.functor(term).unwrap_or(Functor(Symbol::NIL, 0))
    }

    pub fn name(&self, functor: Functor) -> String {
        self.terms.show_functor(functor)
    }

    /// Which argument this is where the author writes it, counted from 1.
    pub fn argument_number(&self, functor: Functor, index: usize) -> usize {
        match self.terms.written_position(functor) {
            Some(situation) if index + 1 == functor.1 => situation + 1,
            Some(situation) if index >= situation => index + 2,
            _ => index + 1,
        }
    }

    /// Where the author writes a predicate's situation, in words.
    pub fn situation_place(&self, functor: Functor) -> String {
        match self.terms.written_position(functor) {
            Some(index) if index + 1 < functor.1 => format!("argument {}", index + 1),
            _ => "the last argument".into(),
        }
    }

    /// The action that a Poss axiom is about, or any other rule's own predicate.
    pub fn subject_of(&self, rule: &Rule) -> Option<Functor> {
        match rule.functor {
            Functor::POSS => self.terms.functor(rule.action?),
            functor => Some(functor),
        }
    }

    pub fn is_about_the_start(&self, clause: &Clause) -> bool {
        let is_start = |&last: &Term| {
            self.terms.arguments(last).is_empty() && is_situation(last, self.successor, self.terms)
        };
        self.terms.arguments(clause.head).last().is_some_and(is_start)
    }

    fn is_an_instance(&self) -> bool {
        let has_start = self
            .fluents
            .iter()
            .flat_map(|&fluent| self.clauses(fluent))
            .any(|it| self.is_about_the_start(it));
        let has_facts = self
            .predicates()
            .any(|it| !ROOTS.contains(&it.functor) && self.facts(it.functor).next().is_some());
        has_start || !self.clauses(Functor::GOAL).is_empty() && (has_facts || self.missing().is_empty())
    }

    /// What the rules call and no clause defines.
    pub fn missing(&self) -> Vec<Functor> {
        let is_missing = |functor: &Functor| !ROOTS.contains(functor) && self.is_missing(*functor);
        let mut missing: Vec<Functor> = self.used.iter().copied().filter(is_missing).collect();
        missing.sort();
        missing
    }

    pub fn is_missing(&self, functor: Functor) -> bool {
        let rules = &self.theory.rules;
        rules.predicate(functor).map_or(!rules.knows(functor), |predicate| predicate.clauses().is_empty())
    }

    /// The variables of a Poss axiom's action that `primitive_action` has bound by the time it is tried.
    pub fn declared_variables(&self, rule: &Rule, action: Term) -> Variables {
        let (terms, declarations) = (self.terms, self.clauses(DECLARATION));
        let is_given = |part: &dyn Fn(Term) -> Option<Term>| {
            let declared = declarations.iter().map(|clause| (clause, terms.arguments(clause.head)[0]));
            let mut matching =
                declared.filter(|&(_, declared)| terms.may_unify(declared, action)).take(100).peekable();
            matching.peek().is_some()
                && matching.all(|(clause, declared)| {
                    clause.body.is_some() || part(declared).is_some_and(|it| terms.is_ground(it))
                })
        };
        let arguments = terms.arguments(action).iter().enumerate();
        let given =
            arguments.filter(|&(at, _)| is_given(&|declared| terms.arguments(declared).get(at).copied()));
        let given = given.map(|(_, &argument)| argument).chain(is_given(&Some).then_some(action));
        given.flat_map(|term| rule.variables_in(term)).collect()
    }

    /// The branches of Poss, each with its action.
    pub fn preconditions(&self) -> impl Iterator<Item = (&Rule<'t>, &Branch, Term)> {
        let branches = self.branches_of(Functor::POSS);
        branches.filter_map(|(rule, branch)| Some((rule, branch, rule.action_of(branch)?)))
    }

    pub fn branches_of(&self, functor: Functor) -> impl Iterator<Item = (&Rule<'t>, &Branch)> {
        self.rules_of(functor).iter().flat_map(|rule| rule.branches.iter().map(move |branch| (rule, branch)))
    }

    /// The branches of the goal as they are written, which may be under another name, such as `goal_state(1, S)`.
    pub fn goal_branches(&self) -> Vec<(&Rule<'t>, &Branch)> {
        if let [goal] = self.rules_of(Functor::GOAL)
            && let &[Formula::Atom(call, span)] = goal.clause.conjuncts()
            && goal.clause.span == Some(span)
            && !self.is_fluent(self.functor(call))
        {
            let mut written: Vec<_> = self.branches_of(self.functor(call)).collect();
            written.retain(|(rule, _)| self.terms.may_unify(rule.clause.head, call));
            if !written.is_empty()
                && written.iter().all(|(rule, _)| rule.objects() == objects(call, self.terms))
            {
                return written;
            }
        }
        self.branches_of(Functor::GOAL).collect()
    }

    /// The branches of a fluent's successor-state axioms.
    pub fn axiom_branches(&self, fluent: Functor) -> impl Iterator<Item = (&Rule<'t>, &Branch)> {
        self.branches_of(fluent).filter(|(rule, _)| rule.is_successor_axiom())
    }

    /// Where a fluent's axiom carries it over, or else starts.
    pub fn frame_span(&self, fluent: Functor) -> Option<Span> {
        let frame = self.axiom_branches(fluent).find(|(rule, branch)| rule.is_frame(branch));
        frame.and_then(|(rule, branch)| rule.span_of(branch)).or(self.axiom_span(fluent))
    }

    /// The branch by which an action makes a fluent true.
    pub fn effect_span(&self, fluent: Functor, action: Term) -> Option<Span> {
        let is_about_it = |rule: &Rule, branch: &Branch| {
            rule.action_of(branch).is_some_and(|it| self.terms.may_unify(it, action))
        };
        let effect = self
            .axiom_branches(fluent)
            .find(|(rule, branch)| !rule.is_frame(branch) && is_about_it(rule, branch));
        effect.and_then(|(rule, branch)| rule.span_of(branch)).or(self.axiom_span(fluent))
    }

    pub fn axiom_span(&self, fluent: Functor) -> Option<Span> {
        let axiom = self.axiom_branches(fluent).next().map(|(rule, _)| rule.clause);
        axiom.or(self.clauses(fluent).first())?.span
    }

    pub fn precondition_span(&self, action: Term) -> Option<Span> {
        let mut preconditions = self.preconditions();
        let (rule, branch, _) = preconditions.find(|found| self.terms.may_unify(found.2, action))?;
        rule.span_of(branch)
    }

    /// What conditions ask about, through any rules but the fluents' own.
    pub fn needs<'f>(&self, conditions: impl IntoIterator<Item = &'f Formula>) -> Needs {
        let mut called = Vec::new();
        conditions.into_iter().for_each(|condition| self.note_calls(condition, true, &mut called));
        self.closure(called)
    }

    /// The facts that the goal reads, and neither Poss nor any fluent: where things should end up.
    pub fn wishes(&self) -> Vec<Functor> {
        let asked_by = |functor: Functor| {
            self.needs(self.rules_of(functor).iter().flat_map(|rule| rule.clause.conjuncts()))
                .into_iter()
                .map(|need| need.0)
        };
        let others: Set<Functor> =
            self.fluents.iter().copied().chain([Functor::POSS]).flat_map(asked_by).collect();
        let wishes: BTreeSet<Functor> =
            asked_by(Functor::GOAL).filter(|it| self.is_static(*it) && !others.contains(it)).collect();
        wishes.into_iter().collect()
    }

    /// What each action's Poss asks about.
    pub fn needs_by_action(&self) -> Map<Functor, Needs> {
        let mut needs = Map::<Functor, Needs>::default();
        for (_, branch, action) in self.preconditions() {
            needs.entry(self.functor(action)).or_default().extend(self.needs(branch));
        }
        needs
    }

    fn closure(&self, mut pending: Vec<(Functor, bool)>) -> Needs {
        let mut found = Needs::default();
        while let Some((functor, value)) = pending.pop() {
            if found.insert((functor, value)) && !self.is_fluent(functor) {
                let goals = self.rules_of(functor).iter().flat_map(|rule| rule.clause.conjuncts());
                goals.for_each(|goal| self.note_calls(goal, value, &mut pending));
            }
        }
        found
    }

    fn note_calls(&self, formula: &Formula, value: bool, called: &mut Vec<(Functor, bool)>) {
        match formula {
            Formula::Atom(goal, _) => called.push((self.functor(*goal), value)),
            Formula::Not(inner, _) => self.note_calls(inner, !value, called),
            _ => formula.parts().iter().for_each(|part| self.note_calls(part, value, called)),
        }
    }

    fn find_actions(&self) -> Option<Vec<Functor>> {
        let ground = self.facts(Functor::POSS).map(|fact| Some(self.terms.arguments(fact.head)[0]));
        let patterns =
            self.branches_of(Functor::POSS).map(|(rule, branch)| rule.action_of(branch)).chain(ground);
        let mut actions: Vec<Functor> =
            patterns.map(|pattern| self.terms.functor(pattern?)).collect::<Option<_>>()?;
        let mut seen = Set::default();
        actions.retain(|&action| seen.insert(action));
        Some(actions)
    }
}

//! A rulesheet as it is written, and what kind of relation each of its names is.

use super::calculation::is_built_in;
use crate::diagnostic::Span;
use crate::hash::{Map, Set};
use crate::logic::{Clause, Formula, Functor, LOGIC_NAMES, Symbol, Term, Terms, well_known, with_stack};
use crate::theory::THEORY_NAMES;

well_known! {
    RULESHEET_NAMES after LOGIC_NAMES.len() + THEORY_NAMES.len();
    DOES "::" DEFINES ":=" CAUSES "==>" SET_OF_ALL "setofall"
    ROLE "role" INIT "init" LEGAL "legal" CONTROL "control" TERMINAL "terminal" PERFORMS "performs"
}

pub const ROLE: Functor = Functor(Symbol::ROLE, 1);
pub const INIT: Functor = Functor(Symbol::INIT, 1);
pub const LEGAL: Functor = Functor(Symbol::LEGAL, 1);
pub const CONTROL: Functor = Functor(Symbol::CONTROL, 1);
pub const TERMINAL: Functor = Functor(Symbol::TERMINAL, 0);
pub const SCORE: Functor = Functor(Symbol::GOAL, 2);

/// A rulesheet as it is written: views, which derive facts, and operations, which say what moves do.
#[derive(Clone, Default)]
pub struct Sheet {
    /// Facts and rules, in the file's order.
    pub views: Vec<Clause>,
    pub operations: Vec<Operation>,
    pub roles: Vec<Term>,
    /// The relations that a state may have facts of, in order of first mention.
    pub fluents: Vec<Functor>,
    /// The fluents, the views that depend on them, and those that a game is asked about.
    pub situated: Set<Functor>,
    /// The places of each relation's views.
    definitions: Map<Functor, Vec<usize>>,
    /// The places of the operations that have such a head.
    handlers: Map<Functor, Vec<usize>>,
    /// The heads that are ground, and those that fit any arguments.
    ground_heads: Set<Term>,
    open_heads: Set<Functor>,
    /// The few relations that the theory has to call otherwise.
    pub(super) aliases: Map<Functor, Symbol>,
}

/// What a move does. It has its effects once for each answer to the body of `rule`.
#[derive(Clone)]
pub struct Operation {
    pub rule: Clause,
    pub effects: Vec<Effect>,
}

/// An atom that an operation adds or deletes. An added atom that names another operation is carried out, and not stored.
#[derive(Clone, Copy)]
pub struct Effect {
    pub atom: Term,
    pub is_added: bool,
    pub span: Span,
}

impl Sheet {
    pub fn views_of(&self, relation: Functor) -> impl Iterator<Item = &Clause> {
        self.definitions.get(&relation).into_iter().flatten().map(|&place| &self.views[place])
    }

    /// The places of the operations with such a head.
    pub fn handlers_of(&self, head: Functor) -> &[usize] {
        self.handlers.get(&head).map_or(&[], Vec::as_slice)
    }

    pub fn rules(&self) -> impl Iterator<Item = &Clause> {
        self.views.iter().chain(self.operations.iter().map(|operation| &operation.rule))
    }

    pub fn depends_on_state(&self, formula: &Formula, terms: &Terms) -> bool {
        let is_situated =
            |atom: Term| terms.functor(atom).is_some_and(|functor| self.situated.contains(&functor));
        formula.contains(&mut |part| matches!(part, Formula::Atom(atom, _) if is_situated(*atom)))
    }

    /// What the theory calls a relation. If it is situated, it has one more argument there.
    pub fn alias(&self, relation: Functor) -> Symbol {
        self.aliases.get(&relation).copied().unwrap_or(relation.0)
    }

    /// Whether an operation takes every such term, so that none is ever stored.
    pub fn always_handles(&self, atom: Term, terms: &Terms) -> bool {
        self.ground_heads.contains(&atom)
            || terms.functor(atom).is_some_and(|functor| self.open_heads.contains(&functor))
    }

    /// Each term that the sheet may put in a state, with its clause: by `init`, as an effect, or as a move.
    pub fn stored(&self, terms: &Terms) -> Vec<(Term, &Clause)> {
        let first = self.views_of(INIT).map(|view| (terms.arguments(view.head)[0], view));
        let added = self.operations.iter().flat_map(|Operation { rule, effects }| {
            effects.iter().filter(|effect| effect.is_added).map(move |effect| (effect.atom, rule))
        });
        let later = added.chain(self.moves(terms)).filter(|&(atom, _)| !self.always_handles(atom, terms));
        first.flat_map(|(atom, view)| self.shapes(atom, view, terms)).chain(later).collect()
    }

    /// The forms that a legal move may have.
    pub fn moves(&self, terms: &Terms) -> Vec<(Term, &Clause)> {
        let legal = self.views_of(LEGAL);
        legal.flat_map(|view| self.shapes(terms.arguments(view.head)[0], view, terms)).collect()
    }

    /// For a variable, the terms that the views behind it may bind it to. It stays where that cannot be told.
    fn shapes<'s>(&'s self, term: Term, clause: &'s Clause, terms: &Terms) -> Vec<(Term, &'s Clause)> {
        let mut shapes = Vec::new();
        let mut followed = Set::default();
        let mut pending = vec![(term, clause)];
        while let Some((term, clause)) = pending.pop() {
            let source = clause.conjuncts().iter().find_map(|conjunct| {
                let Formula::Atom(atom, _) = conjunct else { return None };
                let view = terms.functor(*atom).filter(|functor| self.definitions.contains_key(functor))?;
                Some((view, terms.arguments(*atom).iter().position(|&argument| argument == term)?))
            });
            match source.filter(|_| terms.is_variable(term)) {
                None => shapes.push((term, clause)),
                Some(source) if !followed.insert(source) => {}
                Some((view, at)) => {
                    pending.extend(self.views_of(view).map(|it| (terms.arguments(it.head)[at], it)))
                }
            }
        }
        shapes
    }

    /// Every relation that a condition asks about, with the place of each mention.
    pub fn asked(&self, terms: &Terms) -> Vec<(Functor, Span)> {
        let mut asked = Vec::new();
        for rule in self.rules() {
            rule.each_goal(|goal, span| asked.extend(terms.functor(goal).map(|functor| (functor, span))));
        }
        asked
    }

    /// Fills in all that follows from the views and operations.
    pub(super) fn classify(&mut self, terms: &Terms) {
        let is_own = |functor: &Functor| !is_built_in(terms.name(functor.0));
        let mut callers = Map::<Functor, Vec<Functor>>::default();
        for (place, view) in self.views.iter().enumerate() {
            let Some(relation) = terms.functor(view.head).filter(is_own) else { continue };
            self.definitions.entry(relation).or_default().push(place);
            for callee in view.goals().into_iter().filter_map(|goal| terms.functor(goal)) {
                callers.entry(callee).or_default().push(relation);
            }
        }
        for (place, head) in self.operations.iter().map(|operation| operation.rule.head).enumerate() {
            let Some(functor) = terms.functor(head) else { continue };
            self.handlers.entry(functor).or_default().push(place);
            if terms.is_ground(head) {
                self.ground_heads.insert(head);
            }
            if terms.are_distinct_variables(terms.arguments(head)) {
                self.open_heads.insert(functor);
            }
        }
        let stored: Vec<Term> = self.stored(terms).into_iter().map(|stored| stored.0).collect();
        let may_store_anything = stored.iter().any(|&atom| terms.is_variable(atom));
        let asked = self.asked(terms).into_iter().map(|asked| asked.0).filter(|_| may_store_anything);
        let defined: Set<Symbol> = self.definitions.keys().map(|functor| functor.0).collect();
        let candidates = stored.iter().filter_map(|&atom| terms.functor(atom)).chain(asked).filter(is_own);
        self.fluents =
            candidates.filter(|it| !defined.contains(&it.0) && self.situated.insert(*it)).collect();
        self.situated.extend([LEGAL, CONTROL, TERMINAL, SCORE]);
        let mut pending: Vec<Functor> = self.situated.iter().copied().collect();
        while let Some(callee) = pending.pop() {
            let callers = callers.remove(&callee).unwrap_or_default();
            pending.extend(callers.into_iter().filter(|&caller| self.situated.insert(caller)));
        }
    }

    /// A goal as the theory has it: under its alias, and about this situation if it depends on one.
    pub fn in_situation(&self, goal: Term, situation: Term, terms: &mut Terms) -> Term {
        let Some(functor) = terms.functor(goal) else { return goal };
        let mut arguments = terms.arguments(goal).to_vec();
        let goals = match functor {
            Functor(Symbol::AND | Symbol::OR | Symbol::NOT, _) => &mut arguments[..],
            Functor(Symbol::COUNT_OF_ALL | Symbol::SET_OF_ALL, 3) => &mut arguments[1..2],
            _ => &mut [],
        };
        goals.iter_mut().for_each(|goal| *goal = with_stack(|| self.in_situation(*goal, situation, terms)));
        if self.situated.contains(&functor) {
            arguments.push(situation);
        }
        terms.compound(self.alias(functor), &arguments)
    }
}

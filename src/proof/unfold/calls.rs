//! Calls of predicates: by their clauses, by the facts that an instance would add, and of fluents in any situation.

use std::rc::Rc;

use super::control::split_at_cut;
use super::{Call, CallMode, Next, Obstacle, Scope, Side, Unfolder, Unfolding};
use crate::logic::{Clause, Functor, Node, Symbol, Term, with_stack};
use crate::proof::formula::{Guarded, Moment, Relation};
use crate::theory::{Meaning, Predicate, objects, start_symbol, step_of};

/// Calls that nest deeper are taken for recursion that depends on the instance.
const DEEPEST_CALL: usize = 48;
const RECURSION: &str = "recursion whose depth depends on the instance";

impl<'d> Unfolder<'d> {
    /// `functor` is the goal's in the terms of the scope's domain.
    pub(super) fn call(
        &mut self,
        functor: Functor,
        goal: Term,
        scope: &Scope,
        next: Next<'_, 'd>,
    ) -> Unfolding {
        let domain = self.domain(scope.side);
        let name = || domain.rules.terms.show_functor(functor);
        let predicate = match domain.rules.rules.meaning(functor) {
            Some(Meaning::Defined(index)) => &domain.rules.rules.predicates()[index],
            Some(Meaning::Builtin(builtin)) => {
                return self.builtin(builtin, goal, scope, next).unwrap_or_else(|| Err(Obstacle::of(name())));
            }
            None => return Err(Obstacle::of(format!("{}, which has no clauses", name()))),
        };
        let goal = self.resolve(goal);
        let is_fluent = domain.fluents.contains(&functor);
        let situation = self.terms.arguments(goal).last().copied().filter(|_| is_fluent);
        if situation == Some(self.now) {
            return self.fluent_now(functor, goal, scope, next);
        }
        if situation.is_some_and(|situation| !self.is_situation(situation, domain.successor)) {
            return Err(Obstacle::of("a fluent without a situation"));
        }
        if self.repeats_a_caller(predicate, goal, scope)? {
            return Ok(Guarded::FALSE);
        }
        let is_given =
            domain.given.contains(&functor) && situation.is_none_or(|it| self.terms.arguments(it).is_empty());
        let call = Rc::new(Call { predicate: functor, goal, scope: scope.clone() });
        let mut proofs = |it: &mut Self, next: Next<'_, 'd>| {
            let may_cut = |clause: &Clause| {
                clause.body_or_true().has_cut()
                    && !(is_fluent && step_of(clause, domain.successor, &domain.rules.terms).is_some())
            };
            if is_given && predicate.clauses().iter().any(may_cut) {
                return Err(Obstacle::of(format!("a cut among the facts of {}", name())));
            }
            let by_facts = if is_given { it.facts(functor, goal, scope, next)? } else { Guarded::FALSE };
            Ok(Guarded::any([by_facts, it.clauses(predicate.clauses(), &call, next)?]))
        };
        if is_fluent || predicate.is_tabled {
            self.as_tabled_call(goal, &mut proofs, next)
        } else {
            proofs(self, next)
        }
    }

    /// Whether it is the start or now, or follows from one of them by some actions.
    fn is_situation(&self, term: Term, successor: Symbol) -> bool {
        let first = self.terms.unchain(successor, term).1;
        first == self.now || self.terms.functor(first) == Some(Functor(start_symbol(successor), 0))
    }

    /// A goal that is needed for its own proof gains nothing from that proof.
    fn repeats_a_caller(
        &mut self,
        predicate: &Predicate,
        goal: Term,
        scope: &Scope,
    ) -> Result<bool, Obstacle> {
        let callers = std::iter::successors(scope.caller.as_deref(), |call| call.scope.caller.as_deref());
        let mut is_ordered = scope.is_ordered;
        for (depth, caller) in callers.enumerate() {
            let is_same = (caller.scope.side, caller.predicate) == (scope.side, predicate.functor);
            if is_same && self.resolve(caller.goal) == goal {
                let is_least_fixpoint =
                    predicate.is_tabled && !is_ordered && caller.scope.tests == scope.tests;
                return if is_least_fixpoint {
                    Ok(true)
                } else {
                    Err(Obstacle::of("a goal that calls itself"))
                };
            }
            if depth == DEEPEST_CALL {
                return Err(Obstacle::of(RECURSION));
            }
            is_ordered |= caller.scope.is_ordered;
        }
        Ok(false)
    }

    /// Runs a call whose answers the prover may keep in a state or a table, apart from what surrounds it.
    fn as_tabled_call(
        &mut self,
        goal: Term,
        proofs: &mut dyn FnMut(&mut Self, Next<'_, 'd>) -> Unfolding,
        next: Next<'_, 'd>,
    ) -> Unfolding {
        let waiting = self.waiting.len();
        let inside = self.left_open.len();
        let outside = std::mem::replace(&mut self.open_outside, inside);
        let formula = proofs(self, &mut |it| {
            it.settle(waiting, &mut |it| {
                if !it.substitution.unbound(goal, &it.terms).is_empty() {
                    return Err(Obstacle::of("an answer with an unbound variable"));
                }
                it.open_outside = outside;
                let formula = next(it);
                it.open_outside = inside;
                formula
            })
        });
        self.open_outside = outside;
        formula
    }

    /// The proofs by the facts that an instance adds. Those of a fluent are about the start.
    fn facts(&mut self, functor: Functor, goal: Term, scope: &Scope, next: Next<'_, 'd>) -> Unfolding {
        let is_fluent = self.domain(scope.side).fluents.contains(&functor);
        if let Some(interpretation) = self.interpretation.filter(|_| scope.side == Side::Ours) {
            let mut arguments = self.terms.arguments(goal).to_vec();
            if let Some(start) = arguments.last_mut().filter(|_| is_fluent) {
                *start = self.situation(Side::Reference, Moment::Start, None);
            }
            let atom = self.terms.compound(functor.0, &arguments);
            return self.interpret(interpretation, atom, scope, next);
        }
        let functor = self.import_functor(scope.side, functor);
        let arguments = self.terms.arguments(goal).to_vec();
        if is_fluent {
            self.look_up(Relation::Fluent(functor, Moment::Start), &arguments[..functor.1 - 1], next)
        } else {
            self.look_up(Relation::Static(functor), &arguments, next)
        }
    }

    /// By the hypothesis of the induction, a fluent now holds of what the reference says it does.
    fn fluent_now(&mut self, fluent: Functor, goal: Term, scope: &Scope, next: Next<'_, 'd>) -> Unfolding {
        self.note_mode(fluent, goal, scope.side);
        let arguments = objects(goal, &self.terms).to_vec();
        if scope.side == Side::Ours && !self.is_shared(fluent) {
            return self.look_up(Relation::Helper(fluent), &arguments, next);
        }
        if let Some(interpretation) = self.interpretation.filter(|_| scope.side == Side::Ours) {
            return self.interpret(interpretation, goal, scope, next);
        }
        let fluent = self.import_functor(scope.side, fluent);
        self.look_up(Relation::Fluent(fluent, Moment::Now), &arguments, next)
    }

    /// Whether the reference stores this fluent of ours too.
    pub fn is_shared(&mut self, fluent: Functor) -> bool {
        self.counterpart(fluent).is_some()
    }

    /// The reference's fluent that has the name of this one of ours.
    pub fn counterpart(&mut self, fluent: Functor) -> Option<Functor> {
        let theirs = &self.domain(Side::Reference).fluents;
        theirs.iter().copied().find(|&other| self.import_functor(Side::Reference, other) == fluent)
    }

    fn interpret(
        &mut self,
        interpretation: Functor,
        atom: Term,
        scope: &Scope,
        next: Next<'_, 'd>,
    ) -> Unfolding {
        let Functor(name, _) = self.import_functor(Side::Reference, interpretation);
        let goal = self.terms.compound(name, &[atom]);
        let scope = Scope { side: Side::Reference, is_ordered: false, ..scope.clone() };
        let waiting = self.waiting.len();
        self.call(interpretation, goal, &scope, &mut |it| it.settle(waiting, next))
    }

    fn note_mode(&mut self, fluent: Functor, goal: Term, side: Side) {
        let unbound = self.substitution.unbound(goal, &self.terms);
        if unbound.is_empty() {
            return;
        }
        let arguments = objects(goal, &self.terms).to_vec();
        let call = self.terms.compound(Symbol::CALL, &arguments);
        let pattern = self.terms.substituted(call, &mut |number, terms| {
            let place = unbound.iter().position(|&variable| variable as usize == number);
            place.map_or(self.now, |place| terms.intern(Node::Variable(place as u32)))
        });
        let mode = CallMode { side, fluent, pattern };
        if !self.call_modes.contains(&mode) {
            self.call_modes.push(mode);
        }
    }

    fn clauses(&mut self, clauses: &'d [Clause], call: &Rc<Call>, next: Next<'_, 'd>) -> Unfolding {
        let mut cases = Vec::new();
        for (index, clause) in clauses.iter().enumerate() {
            self.count_step()?;
            let frame = self.substitution.new_frame(clause.variables.len());
            let scope = Scope { frame, is_ordered: clause.ordered, caller: Some(call.clone()), ..call.scope };
            let head = self.term(clause.head, &scope);
            let at_the_clause = |obstacle: Obstacle| obstacle.at(scope.side, clause.span);
            let Some((guard, rest)) = split_at_cut(clause.conjuncts()) else {
                let mut body = |it: &mut Self| it.whole_body(clause, &scope, next);
                cases.push(self.enter(clause, [head, call.goal], &scope, &mut body).map_err(at_the_clause)?);
                continue;
            };
            let visible = self.visible_variables(call.goal, rest, &scope);
            let inner = scope.in_a_test();
            let mut guard = |it: &mut Self, then: Next<'_, 'd>| {
                it.enter(clause, [head, call.goal], &scope, &mut |it| it.goals(guard, &inner, then))
            };
            let mut then = |it: &mut Self| {
                it.body(rest, call.goal, &scope, &mut |it| {
                    it.leaving_open(&clause.open_in_a_branch, &scope, next)
                })
            };
            let (cuts, taken) = self.commit(&mut guard, &visible, &mut then).map_err(at_the_clause)?;
            cases.push(taken);
            if !cuts.is_true() {
                let later = with_stack(|| self.clauses(&clauses[index + 1..], call, next))?;
                cases.push(Guarded::all([cuts.negated(), later]));
            }
            break;
        }
        Ok(Guarded::any(cases))
    }

    /// Unifies a clause's head with the goal.
    fn enter(
        &mut self,
        clause: &Clause,
        [head, goal]: [Term; 2],
        scope: &Scope,
        next: Next<'_, 'd>,
    ) -> Unfolding {
        let all = Vec::from_iter(0..clause.variables.len() as u32);
        let open = if clause.body.is_some() { &clause.open[..] } else { &all };
        self.unify(head, goal, &mut |it| it.leaving_open(open, scope, next))
    }

    /// A variable of the head that the branch taken has neither bound nor tested is left open.
    fn whole_body(&mut self, clause: &'d Clause, scope: &Scope, next: Next<'_, 'd>) -> Unfolding {
        let waiting = self.waiting.len();
        self.goals(clause.conjuncts(), scope, &mut |it| {
            let open = if it.waiting.len() == waiting { &clause.open_in_a_branch[..] } else { &[] };
            it.leaving_open(open, scope, next)
        })
    }

    fn leaving_open(&mut self, variables: &[u32], scope: &Scope, next: Next<'_, 'd>) -> Unfolding {
        let before = self.left_open.len();
        self.left_open.extend(variables.iter().map(|number| scope.frame + number));
        let formula = next(self);
        self.left_open.truncate(before);
        formula
    }
}

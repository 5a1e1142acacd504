//! Conjunction, disjunction, negation, the conditional and the cut.

use super::{Next, Obstacle, Scope, Test, Unfolder, Unfolding};
use crate::logic::{Formula, Term, with_stack};
use crate::proof::formula::{Atom, Guarded, Relation};

/// Runs a guard, and calls what it is given after each proof.
type Guard<'g, 'd> = &'g mut dyn FnMut(&mut Unfolder<'d>, Next<'_, 'd>) -> Unfolding;

impl<'d> Unfolder<'d> {
    /// The goals of a body from these on. A cut among them commits to the first proof of those before it.
    pub(super) fn body(
        &mut self,
        goals: &'d [Formula],
        head: Term,
        scope: &Scope,
        next: Next<'_, 'd>,
    ) -> Unfolding {
        let Some((guard, rest)) = split_at_cut(goals) else { return self.goals(goals, scope, next) };
        let visible = self.visible_variables(head, rest, scope);
        let inner = scope.in_a_test();
        let mut guard = |it: &mut Self, then: Next<'_, 'd>| it.goals(guard, &inner, then);
        Ok(self.commit(&mut guard, &visible, &mut |it| it.body(rest, head, scope, next))?.1)
    }

    pub(super) fn goals(&mut self, goals: &'d [Formula], scope: &Scope, next: Next<'_, 'd>) -> Unfolding {
        let [first, rest @ ..] = goals else { return next(self) };
        self.goal(first, scope, &mut |it| it.goals(rest, scope, next))
    }

    fn goal(&mut self, goal: &'d Formula, scope: &Scope, next: Next<'_, 'd>) -> Unfolding {
        self.count_step()?;
        let waiting = self.waiting.len();
        let mut settled = |it: &mut Self| if scope.is_ordered { it.settle(waiting, next) } else { next(it) };
        let formula = with_stack(|| self.goal_now(goal, scope, &mut settled));
        formula.map_err(|obstacle| obstacle.at(scope.side, goal.span()))
    }

    fn goal_now(&mut self, goal: &'d Formula, scope: &Scope, next: Next<'_, 'd>) -> Unfolding {
        let home = &self.domain(scope.side).rules.terms;
        match goal {
            Formula::Atom(atom, _) => {
                let predicate = home.functor(*atom).ok_or_else(|| Obstacle::of("a goal without a name"))?;
                let goal = self.term(*atom, scope);
                self.call(predicate, goal, scope, next)
            }
            Formula::And(parts) => self.goals(parts, scope, next),
            Formula::Or(parts) => {
                let branches = parts.iter().map(|part| self.goal(part, scope, next));
                Ok(Guarded::any(branches.collect::<Result<Vec<_>, _>>()?))
            }
            Formula::Not(inner, shared) => self.test(Test::Negation(inner, shared), scope, next),
            Formula::If(parts, shared) => self.conditional(parts, shared, scope, next),
            Formula::FindAll(term, ..) => {
                let name = home.parts(*term).map_or("findall", |parts| home.name(parts.0));
                Err(Obstacle::of(format!("a list that {name} gathers")))
            }
            Formula::Cut => Err(Obstacle::of("a cut inside a branch")),
        }
    }

    /// Runs a test, or lets it wait for its variables where the prover would.
    pub(super) fn test(&mut self, test: Test<'d>, scope: &Scope, next: Next<'_, 'd>) -> Unfolding {
        let unbound = self.unbound_in_test(test, scope);
        let open = &self.left_open[self.open_outside..];
        let open: Vec<u32> =
            open.iter().flat_map(|&it| self.substitution.unbound_in(it, &self.terms)).collect();
        if !scope.is_ordered && unbound.iter().any(|variable| !open.contains(variable)) {
            self.waiting.push((test, scope.clone()));
            let formula = next(self);
            self.waiting.pop();
            return formula;
        }
        if !unbound.is_empty() && matches!(test, Test::Inequality(_)) {
            return Err(Obstacle::of("a comparison with an unbound variable"));
        }
        self.is_mode_dependent |= !unbound.is_empty();
        self.run_test(test, scope, next)
    }

    fn unbound_in_test(&self, test: Test, scope: &Scope) -> Vec<u32> {
        match test {
            Test::Negation(_, shared) => shared
                .iter()
                .flat_map(|number| self.substitution.unbound_in(scope.frame + number, &self.terms))
                .collect(),
            Test::Inequality(goal) => self.substitution.unbound(goal, &self.terms),
        }
    }

    fn run_test(&mut self, test: Test<'d>, scope: &Scope, next: Next<'_, 'd>) -> Unfolding {
        let waiting = self.waiting.len();
        let mut succeed = |it: &mut Self| it.settle(waiting, &mut |_| Ok(Guarded::TRUE));
        let denied = match test {
            Test::Negation(inner, _) => self.goal(inner, &scope.in_a_test(), &mut succeed)?,
            Test::Inequality(goal) => {
                let [left, right] = [0, 1].map(|place| self.terms.arguments(goal)[place]);
                self.unify(left, right, &mut succeed)?
            }
        };
        if denied.is_true() {
            return Ok(Guarded::FALSE);
        }
        Ok(Guarded::all([denied.negated(), next(self)?]))
    }

    /// Runs the tests that have waited since the list was `from` long.
    pub(super) fn settle(&mut self, from: usize, next: Next<'_, 'd>) -> Unfolding {
        let Some((test, scope)) = self.waiting.get(from).cloned() else { return with_stack(|| next(self)) };
        if !self.unbound_in_test(test, &scope).is_empty() {
            let span = if let Test::Negation(inner, _) = test { inner.span() } else { None };
            return Err(Obstacle::of("a negation of a variable that nothing binds").at(scope.side, span));
        }
        self.waiting.remove(from);
        let formula = self.run_test(test, &scope, &mut |it| it.settle(from, next));
        self.waiting.insert(from, (test, scope));
        formula
    }

    fn conditional(
        &mut self,
        [test, then, otherwise]: &'d [Formula; 3],
        shared: &[u32],
        scope: &Scope,
        next: Next<'_, 'd>,
    ) -> Unfolding {
        let shared: Vec<Term> =
            shared.iter().map(|number| self.terms.variable((scope.frame + number) as usize)).collect();
        let shared = self.terms.list(&shared);
        let visible = self.visible_variables(shared, std::slice::from_ref(then), scope);
        let inner = scope.in_a_test();
        let mut guard = |it: &mut Self, then: Next<'_, 'd>| it.goal(test, &inner, then);
        let (passes, taken) = self.commit(&mut guard, &visible, &mut |it| it.goal(then, scope, next))?;
        if passes.is_true() {
            return Ok(taken);
        }
        Ok(Guarded::any([taken, Guarded::all([passes.negated(), self.goal(otherwise, scope, next)?])]))
    }

    /// The unbound variables that what follows a guard can see: those of a term, and of these goals.
    pub(super) fn visible_variables(&mut self, outside: Term, goals: &[Formula], scope: &Scope) -> Vec<u32> {
        let mut visible = self.substitution.unbound(outside, &self.terms);
        let home = &self.domain(scope.side).rules.terms;
        for number in goals.iter().flat_map(|goal| goal.mentioned(home)) {
            visible.extend(self.substitution.unbound_in(scope.frame + number, &self.terms));
        }
        visible
    }

    /// Two formulas: that the guard has a proof, and that `then` succeeds after its first one.
    ///
    /// Which proof is the first depends on the order of the instance's facts. So where proofs give `then` different
    /// values, it succeeds if it does after all of them, and may or may not if it does after some.
    pub(super) fn commit(
        &mut self,
        guard: Guard<'_, 'd>,
        visible: &[u32],
        then: Next<'_, 'd>,
    ) -> Result<(Guarded, Guarded), Obstacle> {
        let mut binds = false;
        let passes = guard(self, &mut |it| {
            binds |= visible.iter().any(|&variable| !it.substitution.is_unbound(variable));
            // To leave a variable open changes what a later negation makes of it.
            binds |= visible.iter().any(|&variable| it.is_left_open(variable));
            Ok(Guarded::TRUE)
        })?;
        self.is_mode_dependent |= binds;
        let after_some = guard(self, then)?;
        if !binds {
            return Ok((passes, after_some));
        }
        let fails_after_some = guard(self, &mut |it| then(it).map(Guarded::negated))?;
        let free = &after_some.free_variables() | &fails_after_some.free_variables();
        let is_first =
            Guarded::atom(Atom::of(Relation::FirstProof(self.new_variable()), &Vec::from_iter(free)));
        Ok((passes, Guarded::all([after_some, Guarded::any([fails_after_some.negated(), is_first])])))
    }

    fn is_left_open(&self, variable: u32) -> bool {
        self.left_open.iter().any(|&open| self.substitution.unbound_in(open, &self.terms).contains(&variable))
    }
}

impl Scope {
    pub(super) fn in_a_test(&self) -> Self {
        Self { tests: self.tests + 1, ..self.clone() }
    }
}

/// The goals before the first cut, and those after it.
pub fn split_at_cut(goals: &[Formula]) -> Option<(&[Formula], &[Formula])> {
    let cut = goals.iter().position(|goal| matches!(goal, Formula::Cut))?;
    Some((&goals[..cut], &goals[cut + 1..]))
}

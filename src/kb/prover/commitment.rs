//! The cut and the conditional, which commit to the first proof of a guard: the goals before the cut, or the test.
//!
//! Which proof is the first matters only if the guard binds a variable that a later goal can see.
//! Only then must its proofs come in Prolog's order.

use super::listing::Dependence;
use super::symbolic::not_ground;
use super::{Flow, Next, Proof, Prover, Scope};
use crate::kb::condition::Condition;
use crate::kb::storage::Detail;
use crate::logic::{Formula, FramedTerm, Slots, Term};
use crate::stop::Stop;

/// What the cuts of a clause do. In a listing, a cut may prune only if it would for every instance of the call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cuts {
    Commit,
    /// The call has unknown variables, and the head matches whatever they are.
    CommitAfterPureTest,
    Ignore,
}

impl<'a> Prover<'a> {
    /// `unknown_call` is the call as it was before it met the head, if it has unknown variables.
    pub fn cuts_for(&mut self, goal: FramedTerm, unknown_call: Option<Term>) -> Result<Cuts, Stop> {
        Ok(match unknown_call {
            None => Cuts::Commit,
            Some(call) if self.value(goal)? == call => Cuts::CommitAfterPureTest,
            Some(_) => Cuts::Ignore,
        })
    }

    /// Proves the goals of a clause from these on, each guard in the detail that its cut can observe.
    pub fn prove_body(&mut self, goals: &'a [Formula], scope: Scope, next: Next<'_, 'a>) -> Proof {
        let first_cut = if scope.ordered { goals.iter().position(Formula::has_cut) } else { None };
        let Some(first_cut) = first_cut else { return self.prove_all(goals, scope, next) };
        let (guard, rest) = goals.split_at(first_cut + 1);
        let always_cuts = matches!(goals[first_cut], Formula::Cut);
        let is_pure_test = always_cuts && self.binds_nothing_visible(guard, rest, scope)?;
        let (cuts, detail) = match scope.cuts {
            cuts if is_pure_test => (cuts, Detail::Set),
            Cuts::Commit if always_cuts => (Cuts::Commit, Detail::Order),
            Cuts::Commit => (Cuts::Commit, scope.detail.max(Detail::Order)),
            Cuts::CommitAfterPureTest | Cuts::Ignore => (Cuts::Ignore, Detail::Set),
        };
        let scope = Scope { cuts, ..scope };
        if cuts == Cuts::Ignore && always_cuts {
            return self.prove_unknown_guard(guard, rest, scope, next);
        }
        self.prove_all(guard, scope.observing(detail), &mut |prover| prover.prove_body(rest, scope, next))
    }

    /// The guard of a cut that may not prune other instances' proofs. It still commits to the first proof of those
    /// of its last goals that have no unknown variable, which may have endless others.
    fn prove_unknown_guard(
        &mut self,
        guard: &'a [Formula],
        rest: &'a [Formula],
        scope: Scope,
        next: Next<'_, 'a>,
    ) -> Proof {
        let variables = self.unbound_in_goals(guard, scope)?;
        if let [first, others @ ..] = guard
            && self.dependence(&variables)? != Dependence::None
        {
            let mut go_on = |prover: &mut Self| prover.prove_unknown_guard(others, rest, scope, next);
            return self.prove(first, scope, &mut go_on);
        }
        let detail =
            if self.binds_nothing_visible(guard, rest, scope)? { Detail::Set } else { Detail::Order };
        self.with_own_cuts(Scope { detail, cuts: Cuts::Commit, ..scope }, |prover, inner| {
            prover.prove_all(guard, inner, &mut |prover| {
                prover.is_in_doubt = true;
                prover.prove_body(rest, scope, next)
            })
        })
    }

    fn binds_nothing_visible(
        &mut self,
        guard: &[Formula],
        rest: &[Formula],
        scope: Scope,
    ) -> Result<bool, Stop> {
        let bindable = self.unbound_in_goals(guard, scope)?;
        if bindable.is_empty() {
            return Ok(true);
        }
        let Some(head) = scope.head else { return Ok(false) };
        let mut visible = self.unbound_in_goals(rest, scope)?;
        visible.extend(self.unbound_in(scope.of(head))?);
        visible.extend(self.constrained_variables()?);
        Ok(are_disjoint(&bindable, visible))
    }

    pub fn cut(&mut self, scope: Scope, next: Next<'_, 'a>) -> Proof {
        if scope.cuts == Cuts::Ignore {
            return self.pass_over_test(next);
        }
        if self.assumptions().len() > scope.assumed as usize {
            return Err(not_ground());
        }
        next(self).map(|flow| if flow == Flow::More { Flow::Cut(scope.depth) } else { flow })
    }

    /// In symbolic mode, each proof of the test counts only where none before it went through.
    pub fn prove_if(
        &mut self,
        parts @ [test, then, otherwise]: &'a [Formula; 3],
        shared: &[u32],
        scope: Scope,
        next: Next<'_, 'a>,
    ) -> Proof {
        if self.formula_is_unknown(test, scope)? {
            return self.prove_both_branches(parts, scope, next);
        }
        let detail =
            if self.test_binds_nothing_visible(parts, shared, scope)? { Detail::Set } else { Detail::Order };
        let before = self.assumptions().len();
        let mut none_so_far = Condition::TRUE;
        let mut settled = None;
        let test_scope = Scope { detail, cuts: Cuts::Commit, ..scope };
        self.prove_whole(test.conjuncts(), test_scope, true, &mut |prover| {
            let condition = prover.condition_since(before);
            let flow = prover.assume(none_so_far.clone(), &mut |prover| prover.prove(then, scope, next))?;
            if flow != Flow::More || condition == Condition::TRUE {
                settled = Some(flow);
                return Ok(Flow::Stop);
            }
            none_so_far = Condition::all([none_so_far.clone(), condition.negated()]);
            Ok(Flow::More)
        })?;
        match settled {
            Some(flow) => Ok(flow),
            None => self.assume(none_so_far, &mut |prover| prover.prove(otherwise, scope, next)),
        }
    }

    fn test_binds_nothing_visible(
        &mut self,
        parts: &[Formula; 3],
        shared: &[u32],
        scope: Scope,
    ) -> Result<bool, Stop> {
        let bindable = self.unbound_in_goals(&parts[..1], scope)?;
        if bindable.is_empty() {
            return Ok(true);
        }
        let mut visible = self.unbound_in_goals(&parts[1..2], scope)?;
        visible.extend(self.constrained_variables()?);
        for number in shared {
            self.work.bindings.note_unbound_in(self.terms, scope.frame + number, &mut visible)?;
        }
        Ok(are_disjoint(&bindable, visible))
    }

    /// For a test that may go either way, depending on what its unknown variables are.
    fn prove_both_branches(
        &mut self,
        [test, then, otherwise]: &'a [Formula; 3],
        scope: Scope,
        next: Next<'_, 'a>,
    ) -> Proof {
        self.is_in_doubt = true;
        let scope = Scope { cuts: Cuts::Ignore, ..scope };
        let mut then_flow = Flow::More;
        self.prove_whole(test.conjuncts(), scope.observing(Detail::Set), true, &mut |prover| {
            then_flow = prover.prove(then, scope, next)?;
            Ok(if then_flow == Flow::More { Flow::More } else { Flow::Stop })
        })?;
        if then_flow == Flow::More { self.prove(otherwise, scope, next) } else { Ok(then_flow) }
    }
}

fn are_disjoint(one: &Slots, mut other: Slots) -> bool {
    other.sort_unstable();
    one.iter().all(|slot| other.binary_search(slot).is_err())
}

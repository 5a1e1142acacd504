//! Replaces each disjunction in the goal by an atom, which the actions keep equivalent to it.

use std::collections::BTreeSet;

use super::cases::CaseSplitter;
use super::{Strips, always, bytes};
use crate::hash::{Map, Set};
use crate::kb::{Condition, GroundAction, GroundEffect};
use crate::logic::{Term, Terms};
use crate::search::{Lease, Limit};

/// The task's effects must be unconditional, and stay so. If that takes too many variants, nothing changes.
pub fn remove_disjunctions(
    task: &mut Strips,
    splitter: &mut CaseSplitter,
    terms: &mut Terms,
    lease: &mut Lease,
) -> Result<(), Limit> {
    let predicate = task.unused_predicate("goal_part", terms);
    let mut conjuncts = task.ground.goal.conjuncts().to_vec();
    let mut parts = Vec::new();
    for conjunct in conjuncts.iter_mut().filter(|conjunct| matches!(conjunct, Condition::Any(_))) {
        let number = terms.integer(parts.len() as i64 + 1);
        let atom = terms.named(&predicate, &[number]);
        parts.push((atom, std::mem::replace(conjunct, Condition::Is(atom, true))));
    }
    // Fast Downward makes an axiom of an empty goal too.
    if conjuncts.is_empty() {
        let atom = terms.named(&predicate, &[]);
        conjuncts.push(Condition::Is(atom, true));
        parts.push((atom, Condition::TRUE));
    }
    if parts.is_empty() {
        return Ok(());
    }
    let Some(actions) = maintaining(&parts, &task.ground.actions, splitter, lease)? else { return Ok(()) };
    task.ground.actions = actions;
    task.ground.goal = Condition::all(conjuncts);
    let initially: Set<Term> = task.ground.initially.iter().copied().collect();
    for (atom, definition) in parts {
        task.define(atom, definition, &initially);
    }
    Ok(())
}

/// The actions with effects on the parts' atoms, split again.
fn maintaining(
    parts: &[(Term, Condition)],
    actions: &[GroundAction],
    splitter: &mut CaseSplitter,
    lease: &mut Lease,
) -> Result<Option<Vec<GroundAction>>, Limit> {
    let mut readers: Map<Term, BTreeSet<usize>> = Map::default();
    for (index, (_, part)) in parts.iter().enumerate() {
        part.each_literal(&mut |atom, _| _ = readers.entry(atom).or_default().insert(index));
    }
    let mut all = Vec::new();
    for action in actions {
        let deleted = action.deletions.iter().map(|effect| (effect.atom, false));
        let values: Map<Term, bool> =
            deleted.chain(action.additions.iter().map(|effect| (effect.atom, true))).collect();
        let touched: BTreeSet<usize> =
            values.keys().filter_map(|atom| readers.get(atom)).flatten().copied().collect();
        let mut action = action.clone();
        for (atom, part) in touched.into_iter().map(|index| &parts[index]) {
            splitter.budget.spend(10 * part.size())?;
            let regressed = part.given(&|atom| values.get(&atom).copied());
            action.deletions.push(always(*atom));
            action.additions.push(GroundEffect { atom: *atom, condition: regressed });
        }
        let Some(variants) = splitter.split(&action)? else { return Ok(None) };
        lease.grow(variants.iter().map(bytes).sum())?;
        all.extend(variants);
    }
    Ok(Some(all))
}

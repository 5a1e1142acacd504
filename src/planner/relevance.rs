//! Takes out of a grounded theory what no cheapest plan needs, which merges states that differ only in that.

use crate::hash::{Map, Set};
use crate::kb::{Condition, GroundAction, GroundEffect, GroundTheory};
use crate::logic::Term;
use crate::search::{Budget, Limit};

/// Takes out the effects that change nothing, and then the atoms that never change.
pub fn drop_constants(ground: &mut GroundTheory, budget: &Budget) -> Result<(), Limit> {
    for GroundAction { precondition, additions, deletions, .. } in &mut ground.actions {
        budget.spend(20 * (1 + additions.len() + deletions.len()))?;
        let sure = additions.iter().filter(|addition| addition.condition == Condition::TRUE);
        let added: Set<Term> = sure.map(|addition| addition.atom).collect();
        deletions.retain(|deletion| !added.contains(&deletion.atom));
        let mut kept: Set<Term> = precondition.literals().filter(|it| it.1).map(|it| it.0).collect();
        deletions.iter().for_each(|deletion| _ = kept.remove(&deletion.atom));
        additions.retain(|addition| !kept.contains(&addition.atom));
    }
    let initially: Set<Term> = ground.initially.iter().copied().collect();
    let constants = constant_atoms(ground, &initially, budget)?;
    if constants.is_empty() {
        return Ok(());
    }
    let simplify = |condition: &mut Condition| {
        *condition = condition.given(&|atom| constants.contains(&atom).then(|| initially.contains(&atom)));
        *condition != Condition::FALSE
    };
    let matters =
        |effect: &mut GroundEffect| !constants.contains(&effect.atom) && simplify(&mut effect.condition);
    ground.actions.retain_mut(|action| {
        action.additions.retain_mut(matters);
        action.deletions.retain_mut(matters);
        simplify(&mut action.precondition)
    });
    simplify(&mut ground.goal);
    ground.atoms.retain(|atom| !constants.contains(atom));
    ground.initially.retain(|atom| !constants.contains(atom));
    Ok(())
}

/// The atoms that keep their first value, even if every atom that has changed could have both values from then on.
fn constant_atoms(ground: &GroundTheory, initially: &Set<Term>, budget: &Budget) -> Result<Set<Term>, Limit> {
    let mut constants: Set<Term> = ground.atoms.iter().copied().collect();
    let mut waiting: Vec<&GroundAction> = ground.actions.iter().collect();
    loop {
        let before = waiting.len();
        budget.spend(10 * before)?;
        waiting.retain(|action| {
            let is_false = |(atom, value)| constants.contains(&atom) && initially.contains(&atom) != value;
            if action.precondition.literals().any(is_false) {
                return true;
            }
            let added = action.additions.iter().filter(|it| !initially.contains(&it.atom));
            let deleted = action.deletions.iter().filter(|it| initially.contains(&it.atom));
            added.chain(deleted).for_each(|effect| _ = constants.remove(&effect.atom));
            false
        });
        if waiting.len() == before {
            return Ok(constants);
        }
    }
}

/// Keeps the actions that can bring about a literal which the goal needs, directly or through other such actions.
///
/// Any other action can only make needed literals false, so a plan stays one without it. That would not hold if it
/// could change which effects take place, so the atoms in the conditions of effects count as needed both ways.
pub fn keep_relevant(ground: &mut GroundTheory, budget: &Budget) -> Result<(), Limit> {
    let mut achievers = Map::<(Term, bool), Vec<(usize, &Condition)>>::default();
    for (index, action) in ground.actions.iter().enumerate() {
        budget.spend(20 * (1 + action.additions.len() + action.deletions.len()))?;
        for (effects, value) in [(&action.additions, true), (&action.deletions, false)] {
            for GroundEffect { atom, condition } in effects {
                achievers.entry((*atom, value)).or_default().push((index, condition));
            }
        }
    }
    let mut is_relevant = vec![false; ground.actions.len()];
    let mut needed = Set::default();
    let mut atoms = Set::default();
    let mut pending = Vec::new();
    ground.goal.each_literal(&mut |atom, value| pending.push((atom, value)));
    while let Some(literal @ (atom, _)) = pending.pop() {
        if !needed.insert(literal) {
            continue;
        }
        if atoms.insert(atom) {
            let effects = [true, false].into_iter().filter_map(|value| achievers.get(&(atom, value)));
            for (_, condition) in effects.flatten() {
                condition.each_literal(&mut |other, _| pending.extend([(other, true), (other, false)]));
            }
        }
        for &(index, _) in achievers.get(&literal).into_iter().flatten() {
            if !std::mem::replace(&mut is_relevant[index], true) {
                ground.actions[index]
                    .precondition
                    .each_literal(&mut |other, value| pending.push((other, value)));
            }
        }
    }
    let mut is_relevant = is_relevant.into_iter();
    ground.actions.retain_mut(|action| {
        action.additions.retain(|effect| atoms.contains(&effect.atom));
        action.deletions.retain(|effect| atoms.contains(&effect.atom));
        is_relevant.next() == Some(true)
    });
    ground.atoms.retain(|atom| atoms.contains(atom));
    ground.initially.retain(|atom| atoms.contains(atom));
    Ok(())
}

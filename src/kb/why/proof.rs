//! Chooses, for what holds, one branch with one set of values.

use std::collections::VecDeque;

use super::goal::{Alternative, GoalInstance, all_of};
use super::questioner::{Inconclusive, Questioner};
use crate::diagnostic::Span;
use crate::hash::{Map, Set};
use crate::logic::{Formula, Term};

/// How far the search for a proof that is not circular goes: in calls, and in proofs of each.
const MOST_CALLS: usize = 5_000;
const MOST_PROOFS: usize = 200;

impl Questioner<'_> {
    /// The conditions of one proof of a call that holds.
    pub fn proof(&mut self, call: Term) -> Result<Alternative, Inconclusive> {
        if !self.proofs.contains_key(&call) {
            self.search_for_proof(call)?;
        }
        self.proofs.get(&call).cloned().ok_or(Inconclusive)
    }

    /// Up to `most` proofs of a way, each a conjunction without a choice left in it.
    pub fn proofs_of(&mut self, way: &Alternative, most: usize) -> Result<Vec<Alternative>, Inconclusive> {
        let instances = self.instances(&way.body, &way.body.formula, most)?;
        let mut pending: Vec<Alternative> =
            instances.into_iter().rev().map(|body| Alternative { body, ..*way }).collect();
        let mut found = Vec::new();
        while found.len() < most
            && let Some(way) = pending.pop()
        {
            let conjuncts = way.body.formula.conjuncts();
            let Some(at) = conjuncts.iter().position(|part| matches!(part, Formula::Or(_) | Formula::If(..)))
            else {
                found.push(way);
                continue;
            };
            let mut chosen = Vec::new();
            for (branch, span) in branches(&conjuncts[at]) {
                let narrowed = all_of(conjuncts[..at].iter().chain([&branch]).chain(&conjuncts[at + 1..]));
                for body in self.instances(&way.body.with(narrowed), &branch, most)? {
                    chosen.push(Alternative { body, span: span.or(way.span) });
                }
                if chosen.len() >= most {
                    break;
                }
            }
            pending.extend(chosen.into_iter().rev());
        }
        Ok(found)
    }

    /// The first proof of a recursive predicate may depend on the call itself. So this goes breadth first
    /// through the calls that it depends on, and takes a proof only once all of its own calls have theirs.
    fn search_for_proof(&mut self, root: Term) -> Result<(), Inconclusive> {
        let mut queue = VecDeque::from([root]);
        let mut seen = Set::from_iter([root]);
        let mut waiting = Map::<Term, Vec<_>>::default();
        let mut firsts = Vec::new();
        while firsts.len() < MOST_CALLS
            && let Some(call) = queue.pop_front()
        {
            let proofs = self.proofs_of_call(call)?;
            firsts.extend(proofs.first().map(|first| (call, first.clone())));
            let mut ready = VecDeque::new();
            for proof in proofs {
                let needs = self.recursive_calls(call, &proof.body);
                let unproved = needs.iter().filter(|need| !self.proofs.contains_key(need));
                queue.extend(unproved.filter(|&&need| seen.insert(need)));
                ready.push_back((call, proof, needs));
            }
            while let Some((call, proof, needs)) = ready.pop_front() {
                if let Some(&need) = needs.iter().find(|need| !self.proofs.contains_key(need)) {
                    waiting.entry(need).or_default().push((call, proof, needs));
                } else {
                    self.proofs.entry(call).or_insert(proof);
                    ready.extend(waiting.remove(&call).unwrap_or_default());
                }
            }
            if self.proofs.contains_key(&root) {
                return Ok(());
            }
        }
        // The proof is too long to show anyway, and any true start will do.
        firsts.into_iter().for_each(|(call, first)| _ = self.proofs.entry(call).or_insert(first));
        Ok(())
    }

    fn proofs_of_call(&mut self, call: Term) -> Result<Vec<Alternative>, Inconclusive> {
        let most = if self.is_tabled(call) { MOST_PROOFS } else { 1 };
        let mut proofs = Vec::new();
        for way in self.ways(call)? {
            proofs.extend(self.proofs_of(&way, most)?);
            if proofs.iter().any(|proof| self.recursive_calls(call, &proof.body).is_empty()) {
                break;
            }
        }
        Ok(proofs)
    }

    /// The calls in a body that could lead back to `call`. One about another situation cannot.
    fn recursive_calls(&mut self, call: Term, body: &GoalInstance) -> Vec<Term> {
        let mut calls: Vec<Term> = body.conjuncts().filter_map(|conjunct| conjunct.atom()).collect();
        calls.retain(|&other| self.is_tabled(call) && self.is_tabled(other));
        calls.retain(|&other| self.situation_of(other) == self.situation_of(call));
        calls.into_iter().map(|other| self.canonical(other)).collect()
    }

    fn is_tabled(&self, call: Term) -> bool {
        self.predicate(call).is_some_and(|predicate| predicate.is_tabled)
    }
}

/// The alternatives of a disjunction or a conditional, each with where it is written.
fn branches(choice: &Formula) -> Vec<(Formula, Option<Span>)> {
    match choice {
        Formula::If(parts, shared) => {
            let [test, then, otherwise] = &**parts;
            let denied = Formula::Not(Box::new(test.clone()), shared.clone());
            vec![(all_of([test, then]), test.span()), (all_of([&denied, otherwise]), otherwise.span())]
        }
        _ => choice.disjuncts().iter().map(|branch| (branch.clone(), branch.span())).collect(),
    }
}

//! The states of the past. Only what each step changed is kept, and a few states are moved back and forth by that.

use std::collections::BTreeSet;

use crate::hash::Map;
use crate::kb::reasoner::{Reasoner, RelationUpdate};
use crate::kb::state::{Relation, State};
use crate::logic::{Term, Terms};
use crate::stop::Stop;

/// The situations of the past. They form a tree, since a goal may ask about situations off the plan.
pub struct Timeline {
    moments: Vec<PastSituation>,
    numbers: Map<Term, usize>,
    /// The states that are moved to the situations which a question is about.
    cursors: Vec<State>,
    branches: usize,
}

/// A situation of the past, and its place in the timeline.
pub struct PastSituation {
    pub situation: Term,
    /// How many actions lead here.
    pub step: usize,
    /// 0 for the plan, and another number for each departure from it.
    pub branch: usize,
    parent: usize,
    has_child: bool,
    /// Each with the number of its fluent.
    edits: Vec<(usize, Edit)>,
}

enum Edit {
    /// The atom became true, or false.
    Flip(Term),
    /// The fluent, which had these atoms, cannot be listed any more.
    Unlist(Relation),
}

impl Timeline {
    pub fn new(start: &State) -> Self {
        let situation = start.situation;
        let first =
            PastSituation { situation, step: 0, branch: 0, parent: 0, has_child: false, edits: Vec::new() };
        let numbers = Map::from_iter([(situation, 0)]);
        Self { moments: vec![first], numbers, cursors: vec![start.clone()], branches: 0 }
    }

    pub fn moment(&self, situation: Term) -> Option<&PastSituation> {
        self.numbers.get(&situation).map(|&number| &self.moments[number])
    }

    /// Adds a ground term and those before it, if they are situations.
    pub fn record(&mut self, reasoner: &mut Reasoner, situation: Term) -> Result<(), Stop> {
        let mut unrecorded = Vec::new();
        let mut before = situation;
        while !self.numbers.contains_key(&before) {
            match reasoner.terms().parts(before) {
                Some((name, &[_, rest])) if name == reasoner.successor() => {
                    unrecorded.push(std::mem::replace(&mut before, rest));
                }
                _ => return Ok(()),
            }
        }
        for after in unrecorded.into_iter().rev() {
            let edits = edits(reasoner, self.states(&[before], reasoner.terms())[0], after)?;
            let parent = self.numbers[&before];
            let PastSituation { step, mut branch, .. } = self.moments[parent];
            if std::mem::replace(&mut self.moments[parent].has_child, true) {
                self.branches += 1;
                branch = self.branches;
            }
            self.numbers.insert(after, self.moments.len());
            let moment =
                PastSituation { situation: after, step: step + 1, branch, parent, has_child: false, edits };
            self.moments.push(moment);
            before = after;
        }
        Ok(())
    }

    /// The states of these situations, which must be recorded and distinct.
    pub fn states(&mut self, situations: &[Term], terms: &Terms) -> Vec<&State> {
        for (index, situation) in situations.iter().enumerate() {
            if index == self.cursors.len() {
                self.cursors.push(self.cursors[index - 1].clone());
            }
            let target = self.numbers[situation];
            let distance = |&other: &usize| self.numbers[&self.cursors[other].situation].abs_diff(target);
            let nearest = (index..self.cursors.len()).min_by_key(distance).unwrap_or(index);
            self.cursors.swap(index, nearest);
            self.move_cursor(index, target, terms);
        }
        self.cursors[..situations.len()].iter().collect()
    }

    /// The earliest situation since which no atom like `pattern` has changed.
    /// The fluent must be listed in `situation`, and so is in all before it.
    pub fn unchanged_since(&self, situation: Term, fluent: usize, pattern: Term, terms: &Terms) -> Term {
        let is_alike = |(edited, edit): &(usize, Edit)| {
            *edited == fluent && matches!(edit, Edit::Flip(atom) if terms.may_unify(*atom, pattern))
        };
        let mut moment = &self.moments[self.numbers[&situation]];
        while moment.step > 0 && !moment.edits.iter().any(is_alike) {
            moment = &self.moments[moment.parent];
        }
        moment.situation
    }

    fn move_cursor(&mut self, cursor: usize, target: usize, terms: &Terms) {
        let state = &mut self.cursors[cursor];
        let mut from = self.numbers[&state.situation];
        let mut to = target;
        let mut ahead = Vec::new();
        // A moment has a higher number than its parent, so the two meet where their branches do.
        while from != to {
            if from > to {
                self.moments[from].cross(state, false, terms);
                from = self.moments[from].parent;
            } else {
                ahead.push(to);
                to = self.moments[to].parent;
            }
        }
        ahead.into_iter().rev().for_each(|number| self.moments[number].cross(state, true, terms));
        state.situation = self.moments[target].situation;
    }
}

impl PastSituation {
    /// Takes the step that leads here, or takes it back.
    fn cross(&self, state: &mut State, is_forward: bool, terms: &Terms) {
        for (fluent, edit) in &self.edits {
            match (edit, &mut state.relations[*fluent]) {
                (Edit::Unlist(atoms), relation) => *relation = (!is_forward).then(|| atoms.clone()),
                (&Edit::Flip(atom), Some(atoms)) if atoms.contains(atom, terms) => atoms.remove(atom, terms),
                (&Edit::Flip(atom), Some(atoms)) => atoms.insert(atom, terms),
                (Edit::Flip(_), None) => {}
            }
        }
    }
}

fn edits(reasoner: &mut Reasoner, state: &State, after: Term) -> Result<Vec<(usize, Edit)>, Stop> {
    let mut edits = Vec::new();
    for (fluent, old) in state.relations.iter().enumerate() {
        let Some(old) = old else { continue };
        let (deleted, added) = match reasoner.change(fluent, after, state)? {
            RelationUpdate::Edit { deleted, added } => (deleted, added),
            RelationUpdate::Replace(Some(new)) => {
                (old.matching(None).collect(), new.matching(None).collect())
            }
            RelationUpdate::Replace(None) => {
                edits.push((fluent, Edit::Unlist(old.clone())));
                continue;
            }
        };
        let [deleted, added] = [deleted, added].map(BTreeSet::from_iter);
        let is_flipped = |atom: &&Term| old.contains(**atom, reasoner.terms()) != added.contains(atom);
        edits.extend(deleted.union(&added).filter(is_flipped).map(|&atom| (fluent, Edit::Flip(atom))));
    }
    Ok(edits)
}

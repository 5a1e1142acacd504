//! "Things that push each other share no place, go straight on, and do not jump."

use super::places::{Move, Places, Thing};
use super::{Evidence, Step};
use crate::check::draft::Draft;
use crate::diagnostic::Code;
use crate::hash::Set;
use crate::logic::{Functor, Term};
use crate::sokoban::Direction;
use crate::theory::positives;

/// The things that seem to be solid, because some action has one push another.
pub struct Solids<'a> {
    evidence: &'a Evidence<'a>,
    places: &'a Places<'a>,
    /// The things that push or are pushed in some action.
    solid: Set<Thing>,
    /// The things that some action moves on their own.
    walkers: Set<Thing>,
    /// The actions whose Poss follows the grid's own facts, and that sometimes go to the next cell.
    stepping: Set<Functor>,
    /// Pairs of values that some fact joins, as it may the two ends of a tunnel.
    joined: Set<(Term, Term)>,
}

impl<'a> Solids<'a> {
    pub fn new(evidence: &'a Evidence<'a>, places: &'a Places<'a>) -> Self {
        let theory = evidence.theory;
        let mut solid = Set::default();
        let mut walkers = Set::default();
        let mut stepping = Set::default();
        for step in &evidence.steps {
            let moves = places.moves(step);
            // Numbers that take each other's values push nothing.
            for (pusher, pushed) in pushes(&moves).filter(|pair| theory.terms.functor(pair.0.to).is_some()) {
                solid.extend([pusher.thing.clone(), pushed.thing.clone()]);
            }
            if let [only] = &moves[..] {
                walkers.insert(only.thing.clone());
            }
            if moves.iter().any(|it| direction_of(it, evidence).is_some()) {
                stepping.insert(theory.functor(step.action));
            }
        }
        let relations = evidence.grid.map_or(&[][..], |grid| &grid.relations);
        for (_, branch, action) in theory.preconditions() {
            if !positives(branch).any(|(goal, _)| relations.contains(&theory.functor(goal))) {
                stepping.remove(&theory.functor(action));
            }
        }
        let mut joined = Set::default();
        let binary = theory.predicates().filter(|it| (2..=3).contains(&it.functor.1) && !stepping.is_empty());
        for fact in binary.flat_map(|predicate| theory.facts(predicate.functor)) {
            let ends = evidence.arguments(fact.head);
            joined.extend(ends.iter().flat_map(|&one| ends.iter().map(move |&other| (one, other))));
        }
        let mut solids = Self { evidence, places, solid, walkers, stepping, joined };
        if evidence.start.iter().any(|&atom| solids.companion(atom, evidence.start).is_some()) {
            solids.solid.clear();
        }
        solids
    }

    pub fn broken_by(&self, step: &Step) -> Option<Draft> {
        let evidence = self.evidence;
        let moves = self.places.moves(step);
        let action = evidence.show(step.action);
        let crooked = pushes(&moves).find(|&(pusher, pushed)| self.is_crooked(pusher, pushed));
        let (code, message, advice) = if let Some((pusher, pushed)) = crooked {
            let [from, middle, to] = [pusher.from, pusher.to, pushed.to].map(|cell| evidence.show(cell));
            let message = format!(
                "{action} turns a corner: from {from} to {middle} is another way than from {middle} to {to}"
            );
            (Code::CrookedPush, message, "give both steps the same direction")
        } else if let Some(jump) = moves.iter().find(|it| self.is_jump(step, it)) {
            let [from, to] = [jump.from, jump.atom].map(|term| evidence.show(term));
            let message = format!("{action} jumps across the map, from {from} to {to}");
            (Code::Jump, message, "see that Poss and the effect both tie the new place to the old one")
        } else {
            let (new, old) =
                step.added.iter().find_map(|&atom| Some((atom, self.companion(atom, step.after)?)))?;
            let [new, old] = [new, old].map(|atom| evidence.show(atom));
            let message = format!(
                "after {action}, both {new} and {old} hold: may things that push each other share a place?"
            );
            (Code::SharedPlace, message, "let Poss test that the place is free")
        };
        let draft =
            Draft::warning(code, evidence.theory.precondition_span(step.action), message).advise(advice);
        Some(draft.about([evidence.theory.functor(step.action)]))
    }

    /// A trailer may follow round a corner, but it is the walker that leads then.
    fn is_crooked(&self, pusher: &Move, pushed: &Move) -> bool {
        let directions = direction_of(pusher, self.evidence).zip(direction_of(pushed, self.evidence));
        !self.walkers.contains(&pushed.thing) && directions.is_some_and(|(first, second)| first != second)
    }

    fn is_jump(&self, step: &Step, &Move { from, to, .. }: &Move) -> bool {
        let offset = || self.evidence.grid?.embedding.offset(from, to);
        self.stepping.contains(&self.evidence.theory.functor(step.action))
            && offset().is_some_and(|(x, y)| x != 0 && y != 0)
            && !self.joined.contains(&(from, to))
    }

    /// Another solid thing in the same place.
    fn companion(&self, atom: Term, atoms: &[Term]) -> Option<Term> {
        let place_of =
            |atom: Term| self.places.locate(atom).filter(|it| self.solid.contains(&it.0)).map(|it| it.1);
        let place = place_of(atom)?;
        atoms.iter().copied().find(|&other| {
            other != atom && self.evidence.arguments(other).contains(&place) && place_of(other) == Some(place)
        })
    }
}

/// None unless the move goes to the next cell of a grid.
fn direction_of(movement: &Move, evidence: &Evidence) -> Option<Direction> {
    evidence.grid?.embedding.direction(movement.from, movement.to)
}

/// Each thing that enters the place which another leaves, unless they swap.
fn pushes(moves: &[Move]) -> impl Iterator<Item = (&Move, &Move)> {
    let pairs = moves.iter().flat_map(|one| moves.iter().map(move |other| (one, other)));
    pairs.filter(|(one, other)| one.to == other.from && one.from != other.to)
}

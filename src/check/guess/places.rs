//! "A thing has at most one place, and keeps it unless the action concerns it."

use smallvec::SmallVec;

use super::complement::Complements;
use super::{Evidence, Step};
use crate::check::draft::Draft;
use crate::diagnostic::Code;
use crate::hash::{Map, Set};
use crate::logic::{Functor, Term};

/// The fluents that seem to give each thing one place, and the steps in which they fail to.
pub struct Places<'a> {
    evidence: &'a Evidence<'a>,
    kinds: Map<Functor, Kind>,
    /// Pairs of fluents, of which some action takes a thing from the first and gives it to the second.
    handovers: Set<(Functor, Functor)>,
}

/// A fluent that says where things are.
struct Kind {
    /// Which argument is the place. The others name the thing.
    position: usize,
    /// It has several atoms at the start and no other argument, so its things have no names.
    is_anonymous: bool,
    /// Some action moves a thing properly, from one place to another.
    has_moves: bool,
    /// It ought never to grow.
    is_conserved: bool,
}

/// A fluent with all its arguments but the place.
pub type Thing = (Functor, SmallVec<[Term; 2]>);

/// A thing that one action takes from one place to another.
pub struct Move {
    pub thing: Thing,
    pub from: Term,
    pub to: Term,
    /// The atom that is added.
    pub atom: Term,
}

impl<'a> Places<'a> {
    pub fn new(evidence: &'a Evidence<'a>, complements: &Complements) -> Self {
        let theory = evidence.theory;
        // By fluent and position: how often an added atom differs just there from a deleted one, and from any.
        let mut scores = Map::<(Functor, usize), (usize, usize)>::default();
        let mut needed = Set::default();
        let mut unneeded = Set::default();
        let mut changing = Set::default();
        let mut handed_over = Set::default();
        for step in &evidence.steps {
            changing.extend(step.added.iter().chain(&step.deleted).map(|&atom| theory.fluent_of(atom)));
            for (old, new) in handovers(evidence, step) {
                handed_over.insert((theory.fluent_of(old), theory.fluent_of(new)));
            }
            for &atom in &step.added {
                let fluent = theory.fluent_of(atom);
                if evidence.needs(step.action, fluent) { &mut needed } else { &mut unneeded }.insert(fluent);
                for old in evidence.atoms_of(fluent, step.before) {
                    let pairs = evidence.arguments(atom).iter().zip(evidence.arguments(old));
                    let mut differences = pairs.enumerate().filter(|(_, (new, old))| new != old);
                    if let (Some((position, _)), None) = (differences.next(), differences.next()) {
                        let score = scores.entry((fluent, position)).or_default();
                        *score = (score.0 + usize::from(step.deleted.contains(&old)), score.1 + 1);
                    }
                }
            }
        }
        let kind = |fluent: Functor| {
            let score = |position: usize| scores.get(&(fluent, position)).copied().unwrap_or_default();
            let position = (0..fluent.1 - 1).max_by_key(|&position| score(position))?;
            let initial = evidence.atoms_of(fluent, evidence.start);
            let things: Vec<Thing> = initial.map(|atom| thing(evidence, atom, position)).collect();
            let is_anonymous = things.iter().collect::<Set<_>>().len() < things.len();
            let has_moves = score(position).0 > 0;
            let is_ever_deleted =
                evidence.steps.iter().any(|step| evidence.atoms_of(fluent, &step.deleted).next().is_some());
            let is_conserved = !complements.explains(fluent)
                && if is_anonymous {
                    !is_ever_deleted && !unneeded.contains(&fluent)
                } else {
                    // Lamps that are switched may seem to move by chance.
                    has_moves && (fluent.1 > 2 || needed.contains(&fluent)) || !unneeded.contains(&fluent)
                };
            let is_place =
                !things.is_empty() && (!is_anonymous || fluent.1 == 2) && !complements.is_filler(fluent);
            is_place.then_some((fluent, Kind { position, is_anonymous, has_moves, is_conserved }))
        };
        Self { evidence, kinds: changing.into_iter().filter_map(kind).collect(), handovers: handed_over }
    }

    pub fn locate(&self, atom: Term) -> Option<(Thing, Term)> {
        let kind = self.kinds.get(&self.evidence.theory.fluent_of(atom))?;
        Some((thing(self.evidence, atom, kind.position), self.evidence.arguments(atom)[kind.position]))
    }

    pub fn moves(&self, step: &Step) -> SmallVec<[Move; 2]> {
        let arrival = |&atom: &Term| {
            let (thing, to) = self.locate(atom)?;
            let mut departures =
                step.deleted.iter().filter_map(|&it| self.locate(it)).filter(|it| it.0 == thing);
            let (_, from) = departures.next().filter(|_| departures.next().is_none())?;
            Some(Move { thing: thing.clone(), from, to, atom })
        };
        step.added.iter().filter_map(arrival).collect()
    }

    pub fn broken_by(&self, step: &Step) -> Option<Draft> {
        let copy = step.added.iter().find_map(|&atom| self.copy(step, atom));
        copy.or_else(|| step.deleted.iter().find_map(|&atom| self.bystander(step, atom)))
    }

    /// An added atom that puts a thing in a second place.
    fn copy(&self, step: &Step, atom: Term) -> Option<Draft> {
        let evidence @ Evidence { theory, .. } = self.evidence;
        let (ref thing @ (fluent, _), place) = self.locate(atom)?;
        let count = |atoms: &[Term]| evidence.atoms_of(fluent, atoms).count();
        let grows = count(&step.added) > count(&step.deleted);
        let kind = self.kinds.get(&fluent).filter(|kind| kind.is_conserved && grows)?;
        let is_twin = |other: &Term| *other != atom && self.locate(*other).is_some_and(|it| it.0 == *thing);
        let is_mentioned = |other: &Term| {
            evidence.arguments(step.action).contains(&evidence.arguments(*other)[kind.position])
        };
        let twin = step.after.iter().copied().filter(is_twin).max_by_key(is_mentioned)?;
        evidence.start.iter().find(|&&it| it == atom || is_twin(&it))?;
        let [action, new, old] = [step.action, atom, twin].map(|it| evidence.show(it));
        let name = theory.name(fluent);
        let is_beside = |&&other: &&Term| {
            other != atom && self.locate(other).is_some_and(|it| it.0.0 == fluent && it.1 == place)
        };
        let warning = |span, message: String| Draft::warning(Code::TwoPlaces, span, message).about([fluent]);
        Some(if kind.is_anonymous {
            let message = format!(
                "{action} makes {new} true, and nothing ever makes {name} false: should something have moved?"
            );
            let advice = "let the branch that keeps the fluent test for the action that ends it";
            warning(theory.frame_span(fluent), message).advise(advice)
        } else if let Some(&other) = step.added.iter().find(is_beside) {
            let message = format!(
                "{action} makes both {new} and {} true, while {old} still holds: should it move more than one thing?",
                evidence.show(other)
            );
            let advice = "say which thing is moved, by where it was";
            warning(theory.effect_span(fluent, step.action), message).advise(advice)
        } else if step.added.contains(&twin) {
            let message =
                format!("{action} makes both {new} and {old} true: can one thing be in two places?");
            let advice = "tie the new place to the action's arguments";
            warning(theory.effect_span(fluent, step.action), message).advise(advice)
        } else {
            let message = format!(
                "after {action}, both {old} and {new} hold: nothing makes the first false. Can one thing be in two places?"
            );
            let advice = format!(
                "see that the branch which keeps {name} fails for this action, and that the action starts where the thing is"
            );
            warning(theory.frame_span(fluent), message).advise(advice)
        })
    }

    /// A named thing that loses its place to an action which moves another of its kind.
    fn bystander(&self, step: &Step, atom: Term) -> Option<Draft> {
        let evidence = self.evidence;
        let ((fluent, name), place) =
            self.locate(atom).filter(|(thing, _)| self.kinds[&thing.0].has_moves)?;
        let is_concerned =
            |term: &Term| evidence.arguments(*term).iter().any(|it| *it == place || name.contains(it));
        if name.is_empty() || step.added.iter().chain([&step.action]).any(is_concerned) {
            return None;
        }
        // What is taken off the board is taken from where something is, and one at a time.
        let is_one_of_several = evidence.atoms_of(fluent, &step.deleted).count() > 1;
        let is_alone = !step.before.iter().any(|it| *it != atom && evidence.arguments(*it).contains(&place));
        (is_alone && (is_one_of_several || !evidence.needs(step.action, fluent)))
            .then(|| self.loss(Code::LostPlace, step, atom))
    }

    /// An atom that goes without a trace, and without having been asked for.
    pub fn loss_in(&self, step: &Step) -> Option<Draft> {
        let evidence = self.evidence;
        let is_lost = |&&atom: &&Term| {
            let fluent = evidence.theory.fluent_of(atom);
            let is_needed = evidence.needs(step.action, fluent);
            match self.locate(atom) {
                Some((thing, _)) if is_needed && self.kinds[&fluent].has_moves || !thing.1.is_empty() => {
                    !step.added.iter().any(|&it| {
                        self.locate(it).is_some_and(|it| it.0 == thing)
                            || evidence.arguments(it).iter().any(|it| thing.1.contains(it))
                    })
                }
                Some(_) if is_needed => evidence.atoms_of(fluent, step.after).next().is_none(),
                _ if is_needed => false,
                _ => !evidence.mentions(step.action, atom) && !evidence.arguments(atom).is_empty(),
            }
        };
        // What is picked up has no place until it is put down.
        let can_return = |atom: Term| {
            let fluent_of = |it: Term| evidence.theory.fluent_of(it);
            let mut given = handovers(evidence, step).into_iter();
            given.any(|(old, new)| old == atom && self.handovers.contains(&(fluent_of(new), fluent_of(old))))
        };
        let lost = step.deleted.iter().filter(is_lost).find(|&&atom| !can_return(atom))?;
        Some(self.loss(Code::LostFluent, step, *lost))
    }

    fn loss(&self, code: Code, step: &Step, atom: Term) -> Draft {
        let evidence = self.evidence;
        let fluent = evidence.theory.fluent_of(atom);
        let unmentioned =
            evidence.arguments(atom).iter().find(|it| !evidence.arguments(step.action).contains(it));
        let is_concerned = evidence.mentions(step.action, atom);
        let (why, advice) = match unmentioned.filter(|_| !is_concerned) {
            Some(&value) => (
                format!("though it does not mention {}", evidence.show(value)),
                "let the test for this action, in the branch that keeps the fluent, name the thing that it affects",
            ),
            None => (
                "and nothing takes its place".into(),
                "see whether a branch that gives the new place is missing",
            ),
        };
        let message = format!("{} makes {} false, {why}", evidence.show(step.action), evidence.show(atom));
        Draft::warning(code, evidence.theory.frame_span(fluent), message).advise(advice).about([fluent])
    }
}

/// The deleted atoms whose fluent gains nothing, each with an added atom about the same thing.
fn handovers(evidence: &Evidence, step: &Step) -> Vec<(Term, Term)> {
    let mut pairs = Vec::new();
    for &old in &step.deleted {
        if evidence.atoms_of(evidence.theory.fluent_of(old), &step.added).next().is_none() {
            let shares =
                |&new: &Term| evidence.arguments(new).iter().any(|it| evidence.arguments(old).contains(it));
            pairs.extend(step.added.iter().copied().find(shares).map(|new| (old, new)));
        }
    }
    pairs
}

fn thing(evidence: &Evidence, atom: Term, position: usize) -> Thing {
    let mut name = SmallVec::from_slice(evidence.arguments(atom));
    name.remove(position);
    (evidence.theory.fluent_of(atom), name)
}

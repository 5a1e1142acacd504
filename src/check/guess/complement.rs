//! "A place is vacant exactly when nothing is on it."

use super::{Evidence, Step};
use crate::check::draft::Draft;
use crate::diagnostic::Code;
use crate::hash::Set;
use crate::logic::{Functor, Term};

/// Laws are tried for every one and every two of the positions that might fill a place.
const MOST_OCCUPANTS: usize = 6;
const MOST_FLUENTS: usize = 20;

/// The fluents that start out true of exactly the places that no thing occupies, as `clear` does.
pub struct Complements<'a> {
    evidence: &'a Evidence<'a>,
    /// For each fluent that starts as a complement, the law that holds longest, and the step that breaks it.
    laws: Vec<(Law, Option<usize>)>,
}

/// The claim that a fluent holds of exactly the places that no occupant is on.
struct Law {
    vacant: Functor,
    /// Each a fluent and one of its arguments.
    occupants: Vec<(Functor, usize)>,
    /// The values that are one or the other at the start.
    places: Set<Term>,
}

impl<'a> Complements<'a> {
    pub fn new(evidence: &'a Evidence<'a>) -> Self {
        let fluents: Vec<Functor> = evidence.theory.used_fluents().take(MOST_FLUENTS).collect();
        let mut laws = Vec::new();
        for &vacant in fluents.iter().filter(|fluent| fluent.1 == 2) {
            let judged = Law::candidates(evidence, vacant, &fluents).into_iter().map(|law| {
                let broken = evidence.steps.iter().position(|step| law.breach(evidence, step).is_some());
                (law, broken)
            });
            laws.extend(judged.min_by_key(|(_, broken)| std::cmp::Reverse(broken.unwrap_or(usize::MAX))));
        }
        Self { evidence, laws }
    }

    /// Whether the fluent is some other's complement throughout, and so may grow as that shrinks.
    pub fn explains(&self, fluent: Functor) -> bool {
        self.laws.iter().any(|(law, broken)| law.vacant == fluent && broken.is_none())
    }

    /// Whether the fluent marks the places where nothing is, rather than a thing.
    pub fn is_filler(&self, fluent: Functor) -> bool {
        let count = |fluent: Functor| self.evidence.atoms_of(fluent, self.evidence.start).count();
        let is_commonest =
            |law: &Law| law.occupants.iter().all(|it| it.0.1 > 2 || count(it.0) < count(fluent));
        self.laws.iter().any(|(law, _)| law.vacant == fluent && is_commonest(law))
    }

    pub fn broken_by(&self, step: &Step) -> Option<Draft> {
        let evidence @ Evidence { theory, .. } = self.evidence;
        let is_here = |broken: usize| std::ptr::eq(&evidence.steps[broken], step);
        let laws = self.laws.iter().filter(|(_, broken)| broken.is_some_and(is_here)).map(|judged| &judged.0);
        let breaches = laws
            .filter(|law| law.is_coupled(evidence))
            .filter_map(|law| Some((law, law.breach(evidence, step)?)));
        // Of two fluents that complement each other, the one that the action left alone is to blame.
        let changes = |law: &Law| {
            let changed = step.added.iter().chain(&step.deleted);
            changed.filter(|&&atom| theory.fluent_of(atom) == law.vacant).count()
        };
        let (law, (place, occupant)) =
            breaches.min_by_key(|(law, _)| (!self.is_filler(law.vacant), changes(law)))?;
        let vacant = format!("{}({})", theory.terms.name(law.vacant.0), evidence.show(place));
        let occupants: Vec<String> = law.occupants.iter().map(|it| theory.name(it.0)).collect();
        let occupants = occupants.join(" or ");
        let name = theory.name(law.vacant);
        let action = evidence.show(step.action);
        let (state, span) = match occupant {
            Some(atom) => {
                (format!("both {vacant} and {} hold", evidence.show(atom)), theory.frame_span(law.vacant))
            }
            None => (
                format!("{vacant} is false, though no {occupants} is there"),
                theory.effect_span(law.vacant, step.action),
            ),
        };
        let message = format!(
            "after {action}, {state}. At the start {name} holds exactly where {occupants} does not; should that last?"
        );
        let advice = format!(
            "see which argument of {action} is left and which is entered, in Poss and in the axioms of both"
        );
        let draft = Draft::warning(Code::Complement, span, message).advise(advice);
        Some(draft.about([law.vacant]).about(law.occupants.iter().map(|it| it.0)))
    }
}

impl Law {
    /// The laws that hold at the start, each with one or two positions of the other fluents for its occupants.
    fn candidates(evidence: &Evidence, vacant: Functor, fluents: &[Functor]) -> Vec<Self> {
        let at_start = |position: (Functor, usize)| evidence.values(position, evidence.start);
        let at_first = at_start((vacant, 0));
        let added: Set<Term> = evidence.added_values((vacant, 0)).collect();
        let deleted: Set<Term> =
            evidence.steps.iter().flat_map(|step| evidence.values((vacant, 0), &step.deleted)).collect();
        // A table is clear whatever is on it.
        let axioms = evidence.theory.axioms_of(vacant);
        let is_table =
            |value: &Term| !deleted.contains(value) && axioms.iter().any(|it| it.objects() == [*value]);
        let may_occupy = |&position: &(Functor, usize)| {
            let values = at_start(position);
            !values.is_empty() && values.intersection(&at_first).all(is_table)
        };
        let is_of_one_sort = |&position: &(Functor, usize)| {
            evidence.added_values(position).any(|it| at_first.contains(&it))
                || !at_start(position).is_disjoint(&added)
        };
        let others = fluents.iter().filter(|&&it| it != vacant);
        let positions = others.flat_map(|&it| (0..it.1 - 1).map(move |at| (it, at)));
        let positions: &[_] = &Vec::from_iter(positions.filter(may_occupy).take(MOST_OCCUPANTS));
        let pair = |one: usize| (0..one).map(move |other| vec![positions[other], positions[one]]);
        let mut laws = Vec::new();
        for occupants in positions.iter().map(|&one| vec![one]).chain((0..positions.len()).flat_map(pair)) {
            let taken = occupants.iter().flat_map(|&it| at_start(it));
            let places: Set<Term> =
                taken.chain(at_first.iter().copied()).filter(|it| !is_table(it)).collect();
            if added.is_subset(&places) && occupants.iter().all(is_of_one_sort) {
                laws.push(Self { vacant, occupants, places });
            }
        }
        laws
    }

    /// A place that the step leaves both vacant and occupied, with its occupant; or one that it leaves neither.
    fn breach(&self, evidence: &Evidence, step: &Step) -> Option<(Term, Option<Term>)> {
        let place_in = |atom: Term, positions: &[(Functor, usize)]| {
            let (_, position) = positions.iter().find(|it| it.0 == evidence.theory.fluent_of(atom))?;
            Some(evidence.arguments(atom)[*position])
        };
        let vacancy = [(self.vacant, 0)];
        let changes = step.added.iter().chain(&step.deleted);
        let touched =
            changes.filter_map(|&atom| place_in(atom, &self.occupants).or(place_in(atom, &vacancy)));
        let breaches = touched.filter(|place| self.places.contains(place)).filter_map(|place| {
            let find = |positions: &[(Functor, usize)]| {
                step.after.iter().copied().find(|&it| place_in(it, positions) == Some(place))
            };
            // A block in the hand is neither clear nor under another.
            let is_elsewhere = |&atom: &Term| {
                evidence.arguments(atom).contains(&place)
                    && evidence.atoms_of(evidence.theory.fluent_of(atom), evidence.start).next().is_none()
            };
            match (find(&vacancy), find(&self.occupants)) {
                (Some(_), occupant @ Some(_)) => Some((place, occupant)),
                (None, None) if !step.after.iter().any(is_elsewhere) => Some((place, None)),
                _ => None,
            }
        });
        breaches.max_by_key(|breach| breach.1.is_some())
    }

    /// In a small world two fluents may start as complements by chance. True ones are both made true by one action.
    fn is_coupled(&self, evidence: &Evidence) -> bool {
        let theory = evidence.theory;
        let makers = |fluent: Functor| -> Set<Functor> {
            let actions =
                theory.effect_branches(fluent).filter_map(|(axiom, branch)| axiom.action_of(branch));
            actions.filter_map(|action| theory.terms.functor(action)).collect()
        };
        let own = makers(self.vacant);
        let at_first = evidence.values((self.vacant, 0), evidence.start);
        let stays_within = |&position: &(Functor, usize)| {
            evidence.added_values(position).all(|it| self.places.contains(&it) || at_first.contains(&it))
        };
        // In count(Thing, N), only the number changes, so Thing is no place that is entered or left.
        let is_key = |&position: &(Functor, usize)| {
            let values = |atoms: &[Term]| evidence.values(position, atoms);
            evidence.steps.iter().all(|step| values(&step.added) == values(&step.deleted))
        };
        if at_first.is_empty() && self.occupants.iter().all(is_key) {
            return false;
        }
        self.occupants.iter().all(|it| !makers(it.0).is_disjoint(&own) && stays_within(it))
    }
}

//! Tells which of a theory's fluents say where the agent and the crates are, and which follow from those.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::level::GridLevel;
use super::reading::{CELL, CRATE, Meaning, Reading, generalised};
use super::survey::Survey;
use super::words::{AGENTS, CRATES, words_in};
use crate::hash::Set;
use crate::logic::{Functor, Term, Terms, distinct};
use crate::sokoban::embedding::GridPoint;

/// The most guesses that are tried.
const MOST_GUESSES: usize = 12;

/// The atoms at the start that differ only in their cell, such as all of `clear(Cell)`.
#[derive(Clone)]
struct Placement {
    pattern: Term,
    points: BTreeSet<GridPoint>,
}

/// One guess at which things are the agent and the crates.
#[derive(Clone)]
pub struct FluentGuess {
    /// It has no targets yet.
    pub level: GridLevel,
    pub readings: Vec<Reading>,
    /// Each fluent at the start holds of just what its meaning says.
    pub is_regular: bool,
    /// A fluent that Poss depends on, and that has cells at the start but no meaning.
    pub unexplained: Option<Functor>,
}

/// The crates, as one pattern and the point of each.
struct Family {
    pattern: Term,
    /// Each has its name, if the pattern has a place for one.
    members: Vec<(Option<Term>, GridPoint)>,
    /// The patterns of the placements that it is made of.
    placements: Vec<Term>,
}

/// The likeliest comes first.
pub fn guesses(survey: &mut Survey) -> Vec<FluentGuess> {
    let placements = placements(survey);
    let has_word = |pattern: Term, hints: &[&str], terms: &Terms| {
        words_in(&terms.show_pattern(pattern)).iter().any(|word| hints.contains(&word.as_str()))
    };
    let mut agents: Vec<&Placement> = placements.iter().filter(|it| it.points.len() == 1).collect();
    agents.sort_by_cached_key(|agent| {
        let terms = survey.reasoner.terms();
        (!has_word(agent.pattern, &AGENTS, terms), has_word(agent.pattern, &CRATES, terms))
    });
    let mut pairs = Vec::new();
    for agent in agents.into_iter().take(MOST_GUESSES) {
        let others: Vec<&Placement> = placements.iter().filter(|it| it.pattern != agent.pattern).collect();
        for family in families(&others, survey.terms()) {
            let terms = survey.reasoner.terms();
            let hints =
                [has_word(agent.pattern, &AGENTS, terms), has_word(family.placements[0], &CRATES, terms)];
            let points: BTreeSet<GridPoint> = family.members.iter().map(|member| member.1).collect();
            if points.len() == family.members.len() && points.is_disjoint(&agent.points) {
                pairs.push((hints.into_iter().filter(|&hint| hint).count(), agent, family));
            }
        }
    }
    pairs.sort_by_key(|pair| Reverse(pair.0));
    // Names that say what both are leave no doubt, however wrong the axioms may be.
    let most = if pairs.first().is_some_and(|first| first.0 == 2) { 1 } else { MOST_GUESSES };
    pairs.iter().take(most).map(|(_, agent, family)| guess(agent, family, &placements, survey)).collect()
}

fn placements(survey: &mut Survey) -> Vec<Placement> {
    let mut points = BTreeMap::<Term, BTreeSet<GridPoint>>::new();
    for atom in survey.initial.clone() {
        if let [cell] = survey.cells_in(atom)[..]
            && let Some(&point) = survey.points.get(&cell)
        {
            points
                .entry(generalised(atom, [None, Some(cell), None, None], survey.terms()))
                .or_default()
                .insert(point);
        }
    }
    points.into_iter().map(|(pattern, points)| Placement { pattern, points }).collect()
}

/// The placements that differ only in a name, as one family each; and then each placement as crates without names.
fn families(placements: &[&Placement], terms: &mut Terms) -> Vec<Family> {
    let mut named = BTreeMap::<Term, Family>::new();
    for placement in placements {
        let Some(name) = name_in(placement.pattern, terms) else { continue };
        let pattern = generalised(placement.pattern, [Some(name), None, None, None], terms);
        let family =
            named.entry(pattern).or_insert(Family { pattern, members: Vec::new(), placements: Vec::new() });
        family.members.extend(placement.points.iter().map(|&point| (Some(name), point)));
        family.placements.push(placement.pattern);
    }
    let unnamed = placements.iter().take(MOST_GUESSES).map(|placement| Family {
        pattern: placement.pattern,
        members: placement.points.iter().map(|&point| (None, point)).collect(),
        placements: vec![placement.pattern],
    });
    named
        .into_values()
        .filter(|family| family.members.len() == family.placements.len())
        .chain(unnamed)
        .collect()
}

/// The last ground argument on the way to the cell.
fn name_in(pattern: Term, terms: &Terms) -> Option<Term> {
    let arguments = terms.arguments(pattern);
    let inner = arguments.iter().find(|&&it| !terms.is_ground(it)).and_then(|&it| name_in(it, terms));
    inner.or_else(|| arguments.iter().copied().rfind(|&it| terms.is_ground(it)))
}

fn guess(agent: &Placement, family: &Family, placements: &[Placement], survey: &mut Survey) -> FluentGuess {
    let named = |(number, &(name, point)): (usize, &(Option<Term>, GridPoint))| {
        (name.unwrap_or_else(|| survey.terms().named(&format!("crate{}", number + 1), &[])), point)
    };
    let crates = family.members.iter().enumerate().map(named).collect();
    let floor = survey.points.iter().map(|(&cell, &point)| (point, cell)).collect();
    let level = GridLevel {
        floor,
        agent: agent.points.first().copied().unwrap_or_default(),
        crates,
        targets: Vec::new(),
    };
    let mut readings =
        vec![Reading::new(agent.pattern, Meaning::Agent), Reading::new(family.pattern, Meaning::Crate)];
    let taken: Set<Term> = family.placements.iter().copied().chain([agent.pattern]).collect();
    for placement in placements.iter().filter(|it| !taken.contains(&it.pattern)).take(MOST_GUESSES) {
        if survey.used.contains(&survey.fluent_of(placement.pattern)) {
            readings.extend(
                nearest_meaning(placement, &level, survey).map(|it| Reading::new(placement.pattern, it)),
            );
        }
    }
    let mut meant = Set::default();
    for reading in &readings {
        for roles in reading.meaning.instances(&level, survey.form, &mut survey.reasoner.theory.terms) {
            let atom = reading.filled(roles, survey.form, &mut survey.reasoner.theory.terms);
            meant.insert(survey.packed(atom));
        }
    }
    let mapped = distinct(readings.iter().map(|reading| survey.fluent_of(reading.pattern)));
    let stated: Set<Term> =
        survey.initial.iter().copied().filter(|&it| mapped.contains(&survey.fluent_of(it))).collect();
    let is_unexplained = |atom: &&Term| {
        let fluent = survey.fluent_of(**atom);
        let is_read = |reading: &Reading| survey.reasoner.terms().may_unify(reading.pattern, **atom);
        let needs_a_meaning = mapped.contains(&fluent) || !survey.cells_in(**atom).is_empty();
        survey.dynamics.contains(&fluent) && needs_a_meaning && !readings.iter().any(is_read)
    };
    let unexplained = survey.initial.iter().find(is_unexplained).map(|&atom| survey.fluent_of(atom));
    FluentGuess { level, readings, is_regular: meant == stated, unexplained }
}

/// A fact that is missing or too many leaves the meaning clear.
fn nearest_meaning(placement: &Placement, level: &GridLevel, survey: &mut Survey) -> Option<Meaning> {
    let mistakes = |meaning: Meaning| {
        let instances = meaning.instances(level, survey.form, &mut survey.reasoner.theory.terms);
        let points: BTreeSet<GridPoint> =
            instances.iter().filter_map(|roles| survey.point_of(roles[CELL]?)).collect();
        (points.symmetric_difference(&placement.points).count(), meaning)
    };
    let meanings = [Meaning::Empty, Meaning::Vacant, Meaning::Crate, Meaning::Occupied].map(mistakes);
    let (mistakes, meaning) = meanings.into_iter().min_by_key(|it| it.0)?;
    (4 * mistakes <= placement.points.len()).then_some(meaning)
}

/// Whether the theory tells its crates apart.
pub fn names_crates(readings: &[Reading], terms: &Terms) -> bool {
    readings
        .iter()
        .any(|it| it.meaning == Meaning::Crate && terms.variables(it.pattern).contains(&(CRATE as u32)))
}

//! Slips in the facts of a map: the few that break a pattern which all the others keep.

use crate::check::draft::{Draft, Drafts};
use crate::check::grid::{MapEdge, MapGrid, links};
use crate::diagnostic::Code;
use crate::hash::{Map, Set};
use crate::logic::{Clause, Functor, Term};
use crate::text::listed;
use crate::theory::ActionTheory;

pub fn check(theory: &ActionTheory, grid: Option<&MapGrid>, drafts: &mut Drafts) {
    for predicate in theory.predicates().filter(|predicate| theory.used().contains(&predicate.functor)) {
        let (functor, links) = (predicate.functor, links(theory, predicate.functor));
        let off_grid = grid
            .filter(|grid| grid.relations.contains(&functor))
            .and_then(|grid| off_grid(theory, grid, &links));
        let draft = off_grid.or_else(|| fork(theory, &links)).or_else(|| one_way(theory, functor, &links));
        let draft = draft.or_else(|| repeated(theory, functor));
        draft.into_iter().for_each(|draft| drafts.add(draft.about([functor])));
    }
    let Some(grid) = grid.filter(|grid| !grid.relations.is_empty()) else { return };
    for functor in theory
        .fluents
        .iter()
        .copied()
        .chain(theory.goal_only_predicates())
        .filter(|it| !grid.relations.contains(it))
    {
        off_map(theory, grid, functor).into_iter().for_each(|draft| drafts.add(draft.about([functor])));
    }
}

fn repeated(theory: &ActionTheory, functor: Functor) -> Option<Draft> {
    let mut seen = Set::default();
    let fact = theory.facts(functor).find(|fact| fact.span.is_some() && !seen.insert(fact.head))?;
    let message = format!("{} is given twice; was another fact meant?", theory.terms.show(fact.head));
    Some(
        Draft::note(Code::RepeatedFact, fact.span, message).advise("if not, drop one: Prolog would try both"),
    )
}

/// A start or a target that is named like a cell, or stands where all others are cells, and is not on the map.
fn off_map(theory: &ActionTheory, grid: &MapGrid, functor: Functor) -> Option<Draft> {
    let terms = theory.terms;
    let stem = |cell: Term| terms.show(cell).replace(|c: char| !c.is_alphabetic(), "");
    let cells_stem = stem(*grid.embedding.points.keys().min()?);
    let is_common =
        cells_stem.len() > 1 && grid.embedding.points.keys().take(20).all(|&cell| stem(cell) == cells_stem);
    let facts: Vec<&Clause> = theory.facts(functor).collect();
    let things: Set<Term> = theory
        .fluents
        .iter()
        .take(20)
        .flat_map(|&it| theory.facts(it))
        .map(|fact| terms.arguments(fact.head)[0])
        .collect();
    (0..functor.1).find_map(|position| {
        let value = |fact: &Clause| terms.arguments(fact.head)[position];
        let strays: Vec<&&Clause> =
            facts.iter().filter(|fact| !grid.embedding.points.contains_key(&value(fact))).collect();
        let is_lone = strays.len() == 1 && facts.len() > 2 && !things.contains(&value(strays[0]));
        let fact = strays
            .into_iter()
            .take(100)
            .find(|fact| is_lone || is_common && stem(value(fact)) == cells_stem)?;
        let message = format!(
            "{} is not on the map: no fact of {} mentions it",
            terms.show(value(fact)),
            theory.name(grid.relations[0])
        );
        Some(Draft::warning(Code::Map, fact.span?, message))
    })
}

fn off_grid(theory: &ActionTheory, grid: &MapGrid, links: &[MapEdge]) -> Option<Draft> {
    let odd: Vec<&MapEdge> = links.iter().filter(|link| !link.fits(&grid.embedding)).collect();
    let (first, show) = (odd.first()?, |term: Term| theory.terms.show(term));
    let (from, to) = (show(first.from), show(first.to));
    let why = match grid.embedding.direction(first.from, first.to) {
        Some(direction) => {
            format!("by the other facts and the cells' names, {to} lies {} of {from}", direction.name())
        }
        None => format!("by their names, {from} and {to} are not side by side"),
    };
    let facts: Vec<String> = odd.iter().map(|link| show(link.fact.head)).collect();
    let message =
        format!("{} {} not fit the map: {why}", listed(&facts), if odd.len() == 1 { "does" } else { "do" });
    Some(Draft::warning(Code::Map, first.fact.span, message))
}

/// Two different cells that lie in one direction from a third.
fn fork(theory: &ActionTheory, links: &[MapEdge]) -> Option<Draft> {
    let mut exits = Map::default();
    links.iter().find_map(|link| {
        let direction = link.direction?;
        let ways = [(link.from, direction, link.to), (link.to, direction.opposite(), link.from)];
        let (_, other) = ways
            .into_iter()
            .map(|(from, direction, to)| {
                (to, *exits.entry((from, direction as u8)).or_insert((to, link.fact.head)))
            })
            .find(|(to, other)| other.0 != *to)?;
        let [fact, other] = [link.fact.head, other.1].map(|fact| theory.terms.show(fact));
        Some(Draft::warning(
            Code::Map,
            link.fact.span,
            format!("{fact} and {other} put two cells in one place"),
        ))
    })
}

/// One-way streets are common. A single one, in a map that is otherwise given both ways, is not.
fn one_way(theory: &ActionTheory, functor: Functor, links: &[MapEdge]) -> Option<Draft> {
    // Pairs of numbers are as often amounts as places.
    links.iter().find(|link| theory.terms.functor(link.from).is_some())?;
    let pairs: Set<(Term, Term)> = links.iter().map(|link| (link.from, link.to)).collect();
    let loops: Vec<&MapEdge> = links.iter().filter(|link| link.from == link.to).collect();
    let lone: Vec<&MapEdge> = links.iter().filter(|link| !pairs.contains(&(link.to, link.from))).collect();
    let both_ways = pairs.len().saturating_sub(loops.len() + lone.len()) / 2;
    if !theory.axioms_of(functor).is_empty()
        || lone.len() > 1
        || loops.len() > 1
        || both_ways + loops.len() < 2
    {
        return None;
    }
    let (name, show) = (theory.name(functor), |link: &MapEdge| theory.terms.show(link.fact.head));
    let message = match (lone.first(), loops.first()) {
        (Some(lone), Some(only)) => {
            format!("{name} is symmetric but for {}, and {} is its only loop", show(lone), show(only))
        }
        (Some(lone), None) => format!("{name} is symmetric but for {}; is that one way only?", show(lone)),
        (None, only) => format!("{} is the only loop of {name}; is it meant?", show(only?)),
    };
    let draft = Draft::warning(Code::Map, loops.first().or(lone.first())?.fact.span, message);
    Some(lone.iter().fold(draft, |draft, lone| {
        draft.advise(format!(
            "see whether a fact should lead from {} back to {}",
            theory.terms.show(lone.to),
            theory.terms.show(lone.from)
        ))
    }))
}

//! Mistakes in the facts of a map: the few that break a pattern which all the others keep.

use crate::check::draft::{Draft, Drafts};
use crate::check::grid::{MapEdge, MapGrid, links};
use crate::diagnostic::Code;
use crate::hash::{Map, Set};
use crate::logic::{Clause, Functor, Term};
use crate::text::listed;
use crate::theory::ActionTheory;

pub fn check(theory: &ActionTheory, grid: Option<&MapGrid>, drafts: &mut Drafts) {
    for functor in theory.used_predicates() {
        let links = links(theory, functor);
        let own_grid = grid.filter(|grid| grid.relations.contains(&functor));
        let draft = own_grid.and_then(|grid| off_grid(theory, grid, &links)).or_else(|| fork(theory, &links));
        let draft = draft.or_else(|| one_way(theory, functor, &links)).or_else(|| repeated(theory, functor));
        drafts.add_about(functor, draft);
    }
    let Some(grid) = grid.filter(|grid| !grid.relations.is_empty()) else { return };
    let placed = theory.fluents.iter().copied().chain(theory.goal_only_predicates());
    for functor in placed.filter(|it| !grid.relations.contains(it)) {
        drafts.add_about(functor, off_map(theory, grid, functor));
    }
}

fn repeated(theory: &ActionTheory, functor: Functor) -> Option<Draft> {
    let mut seen = Set::default();
    let fact = theory.facts(functor).find(|fact| fact.span.is_some() && !seen.insert(fact.head))?;
    let message = format!("{} is given twice; was another fact meant?", theory.terms.show(fact.head));
    let advice = theory.in_dialect("if not, drop one: Prolog would try both", "if not, drop one");
    Some(Draft::note(Code::RepeatedFact, fact.span, message).advise(advice))
}

/// A start or a target that is named like a cell, or stands where all others are cells, and is not on the map.
fn off_map(theory: &ActionTheory, grid: &MapGrid, functor: Functor) -> Option<Draft> {
    let terms = theory.terms;
    let stem = |cell: Term| terms.show(cell).replace(|c: char| !c.is_alphabetic(), "");
    let cells_stem = stem(*grid.embedding.points.keys().min()?);
    let is_common =
        cells_stem.len() > 1 && grid.embedding.points.keys().take(20).all(|&cell| stem(cell) == cells_stem);
    let facts: Vec<&Clause> = theory.facts(functor).collect();
    let initial_facts = theory.fluents.iter().take(20).flat_map(|&it| theory.facts(it));
    let things: Set<Term> = initial_facts.map(|fact| terms.arguments(fact.head)[0]).collect();
    (0..functor.1).find_map(|position| {
        let value = |fact: &Clause| terms.arguments(fact.head)[position];
        let strays: Vec<&&Clause> =
            facts.iter().filter(|fact| !grid.embedding.points.contains_key(&value(fact))).collect();
        let is_lone = strays.len() == 1 && facts.len() > 2 && !things.contains(&value(strays[0]));
        let fact =
            strays.iter().take(100).find(|it| is_lone || is_common && stem(value(it)) == cells_stem)?;
        let relation = theory.name(grid.relations[0]);
        let message =
            format!("{} is not on the map: no fact of {relation} mentions it", terms.show(value(fact)));
        Some(Draft::warning(Code::Map, fact.span?, message))
    })
}

fn off_grid(theory: &ActionTheory, grid: &MapGrid, links: &[MapEdge]) -> Option<Draft> {
    let odd: Vec<&MapEdge> = links.iter().filter(|link| !link.fits(&grid.embedding)).collect();
    let first = odd.first()?;
    let [from, to] = [first.from, first.to].map(|cell| theory.terms.show(cell));
    let why = match grid.embedding.direction(first.from, first.to) {
        Some(direction) => {
            format!("by the other facts and the cells' names, {to} lies {} of {from}", direction.name())
        }
        None => format!("by their names, {from} and {to} are not side by side"),
    };
    let facts: Vec<String> = odd.iter().map(|link| theory.terms.show(link.fact.head)).collect();
    let message =
        format!("{} {} not fit the map: {why}", listed(&facts), if odd.len() == 1 { "does" } else { "do" });
    Some(Draft::warning(Code::Map, first.fact.span, message))
}

/// Two different cells that lie in one direction from a third.
fn fork(theory: &ActionTheory, links: &[MapEdge]) -> Option<Draft> {
    let mut exits = Map::default();
    for link in links {
        let Some(direction) = link.direction else { continue };
        for (from, way, to) in [(link.from, direction, link.to), (link.to, direction.opposite(), link.from)] {
            let (known, earlier) = *exits.entry((from, way as u8)).or_insert((to, link.fact.head));
            if known != to {
                let [fact, other] = [link.fact.head, earlier].map(|fact| theory.terms.show(fact));
                let message = format!("{fact} and {other} put two cells in one place");
                return Some(Draft::warning(Code::Map, link.fact.span, message));
            }
        }
    }
    None
}

/// One-way streets are common. A single one, in a map that is otherwise given both ways, is not.
fn one_way(theory: &ActionTheory, functor: Functor, links: &[MapEdge]) -> Option<Draft> {
    // Pairs of numbers are as often amounts as places.
    links.iter().find(|link| theory.terms.functor(link.from).is_some())?;
    let pairs: Set<(Term, Term)> = links.iter().map(|link| (link.from, link.to)).collect();
    let loops: Vec<&MapEdge> = links.iter().filter(|link| link.from == link.to).collect();
    let lone: Vec<&MapEdge> = links.iter().filter(|link| !pairs.contains(&(link.to, link.from))).collect();
    let both_ways = pairs.len().saturating_sub(loops.len() + lone.len()) / 2;
    let has_rules = !theory.axioms_of(functor).is_empty();
    if has_rules || lone.len() > 1 || loops.len() > 1 || both_ways + loops.len() < 2 {
        return None;
    }
    let name = theory.name(functor);
    let show = |link: &MapEdge| theory.terms.show(link.fact.head);
    let message = match (lone.first(), loops.first()) {
        (Some(lone), Some(only)) => {
            format!("{name} is symmetric but for {}, and {} is its only loop", show(lone), show(only))
        }
        (Some(lone), None) => format!("{name} is symmetric but for {}; is that one way only?", show(lone)),
        (None, only) => format!("{} is the only loop of {name}; is it meant?", show(only?)),
    };
    let draft = Draft::warning(Code::Map, loops.first().or(lone.first())?.fact.span, message);
    let Some(lone) = lone.first() else { return Some(draft) };
    let [from, to] = [lone.from, lone.to].map(|cell| theory.terms.show(cell));
    Some(draft.advise(format!("see whether a fact should lead from {to} back to {from}")))
}

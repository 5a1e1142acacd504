//! Targets that are swapped, in a Sokoban theory whose other mistakes keep its states from showing that.

use crate::check::draft::Draft;
use crate::check::grid::MapGrid;
use crate::diagnostic::Code;
use crate::hash::Set;
use crate::logic::{Clause, Functor, Term};
use crate::sokoban::Direction;
use crate::sokoban::embedding::{GridPoint, beside};
use crate::theory::ActionTheory;

/// Crates are compared pair by pair.
const MOST_CRATES: usize = 30;

/// A crate with its `target/2` fact.
struct Delivery<'t> {
    fact: &'t Clause,
    thing: Term,
    target: GridPoint,
    /// Where pushes could take it, if it were alone on the map.
    range: Set<GridPoint>,
}

pub fn swapped<'t>(theory: &ActionTheory<'t>, grid: &MapGrid) -> Option<Draft> {
    let terms = theory.terms;
    let push = terms.find_symbol("push")?;
    theory.actions()?.iter().find(|action| action.0 == push)?;
    let floor: Set<GridPoint> = grid.embedding.points.values().copied().collect();
    let point = |fact: &Clause| grid.embedding.points.get(&terms.arguments(fact.head)[1]).copied();
    let delivery = |fact: &'t Clause| {
        let thing = terms.arguments(fact.head)[0];
        // Whatever it is called, the fluent for crates has a crate, a cell and a situation.
        let mut starts = theory.fluents.iter().filter(|it| it.1 == 3).flat_map(|&it| theory.facts(it));
        let start = point(starts.find(|start| terms.arguments(start.head)[0] == thing)?)?;
        Some(Delivery { fact, thing, target: point(fact)?, range: pushed_from(start, &floor) })
    };
    let facts: Vec<&Clause> =
        theory.facts(Functor(terms.find_symbol("target")?, 2)).take(MOST_CRATES).collect();
    let deliveries: Vec<Delivery> = facts.into_iter().filter_map(delivery).collect();
    let is_swapped = |stuck: &Delivery, other: &Delivery| {
        !stuck.range.contains(&stuck.target)
            && other.range.contains(&stuck.target)
            && stuck.range.contains(&other.target)
    };
    let mut pairs = deliveries.iter().flat_map(|stuck| deliveries.iter().map(move |other| (stuck, other)));
    let (stuck, other) = pairs.find(|(stuck, other)| is_swapped(stuck, other))?;
    let [thing, other] = [stuck.thing, other.thing].map(|it| terms.show(it));
    let message =
        format!("no pushes can take {thing} to its target on this map, since there is no room to push from");
    let advice = format!(
        "see whether the targets of {thing} and {other} are swapped: each can reach that of the other"
    );
    Some(Draft::warning(Code::Map, stuck.fact.span, message).advise(advice))
}

fn pushed_from(start: GridPoint, floor: &Set<GridPoint>) -> Set<GridPoint> {
    let mut reached = Set::from_iter([start]);
    let mut pending = vec![start];
    while let Some(point) = pending.pop() {
        for direction in Direction::ALL {
            let [behind, ahead] = [direction.opposite(), direction].map(|way| beside(point, way));
            if floor.contains(&behind) && floor.contains(&ahead) && reached.insert(ahead) {
                pending.push(ahead);
            }
        }
    }
    reached
}

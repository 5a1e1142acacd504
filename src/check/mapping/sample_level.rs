//! A level for a domain that has none of its own.

use crate::logic::{Clause, Functor};
use crate::theory::{ActionTheory, Theory, start_symbol};

/// A mapping is worked out from a level, so a domain that has the built-in names and no level gets one.
pub fn with_a_level(mut theory: Theory) -> Theory {
    let reading = ActionTheory::new(&theory);
    let used = |name: &str, arity: usize| {
        theory.terms.find_symbol(name).map(|it| Functor(it, arity)).filter(|&it| reading.is_used(it))
    };
    let (Some(map), Some(_), Some(_)) = (used("connected", 3), used("agent", 2), used("crate", 3)) else {
        return theory;
    };
    if reading.has_instance() {
        return theory;
    }
    let start = start_symbol(reading.successor);
    // Without rules for the way back, its levels are meant to have each link both ways.
    let has_ways_back = !reading.clauses(map).is_empty();
    let terms = &mut theory.terms;
    let start = terms.compound(start, &[]);
    let mut cell = |x: i32, y: i32| terms.named(&format!("loc{x}_{y}"), &[]);
    let grid = [1, 2, 3].map(|x| [1, 2, 3].map(|y| cell(x, y)));
    let [one, other, north, east, south, west] =
        ["a", "b", "north", "east", "south", "west"].map(|name| terms.named(name, &[]));
    let mut facts = vec![
        terms.named("agent", &[grid[0][0], start]),
        terms.named("crate", &[one, grid[1][0], start]),
        terms.named("crate", &[other, grid[1][1], start]),
        terms.named("target", &[one, grid[2][0]]),
        terms.named("target", &[other, grid[1][2]]),
    ];
    for (near, across) in (0..2).flat_map(|near| (0..3).map(move |across| (near, across))) {
        let links = [
            ([grid[near][across], grid[near + 1][across], east], west),
            ([grid[across][near], grid[across][near + 1], north], south),
        ];
        for (link @ [from, to, _], back) in links {
            facts.push(terms.named("connected", &link));
            if !has_ways_back {
                facts.push(terms.named("connected", &[to, from, back]));
            }
        }
    }
    facts.into_iter().for_each(|fact| _ = theory.add(Clause::fact(fact)));
    theory
}

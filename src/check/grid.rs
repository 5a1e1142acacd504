//! The plane grid that a theory's map lies on, told by the numbers in its cells' names or by compass directions.

use super::outline::Outline;
use crate::hash::{Map, Set};
use crate::logic::{Clause, Functor, Term, Terms};
use crate::sokoban::Direction;
use crate::watch;

/// Column, and row from the top.
pub type Point = (i64, i64);

pub struct Grid {
    /// The predicates whose facts join its cells.
    pub relations: Vec<Functor>,
    pub points: Map<Term, Point>,
}

/// A fact that joins two things.
pub struct Link<'t> {
    pub fact: &'t Clause,
    pub from: Term,
    pub to: Term,
    pub direction: Option<Direction>,
}

const STEPS: [Point; 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];
const WORDS: [[&str; 3]; 4] =
    [["north", "up", "n"], ["east", "right", "e"], ["south", "down", "s"], ["west", "left", "w"]];

/// The facts of a static predicate of two arguments, or of two and a direction.
pub fn links<'t>(outline: &Outline<'t>, functor: Functor) -> Vec<Link<'t>> {
    let terms = outline.terms;
    let direction = |fact: &Clause, position: usize| {
        watch::tick();
        let (name, []) = terms.parts(terms.arguments(fact.head)[position])? else { return None };
        Some(Direction::ALL[WORDS.iter().position(|words| words.contains(&terms.name(name)))?])
    };
    let facts = || outline.facts(functor).filter(|_| outline.is_static(functor));
    let is_label = |&position: &usize| {
        2 * facts().filter_map(|fact| direction(fact, position)).count() > facts().count()
    };
    let (from, to, label) = match (functor.1, (0..functor.1.min(3)).rev().find(is_label)) {
        (2, _) => (0, 1, None),
        (3, Some(label)) => (usize::from(label == 0), if label == 2 { 1 } else { 2 }, Some(label)),
        _ => return Vec::new(),
    };
    let link = |fact: &'t Clause| {
        let arguments = terms.arguments(fact.head);
        Link {
            fact,
            from: arguments[from],
            to: arguments[to],
            direction: label.and_then(|label| direction(fact, label)),
        }
    };
    facts().map(link).collect()
}

impl Grid {
    pub fn find(outline: &Outline) -> Option<Self> {
        let predicates =
            outline.predicates().map(|predicate| predicate.functor).filter(|it| outline.used.contains(it));
        let maps: Vec<(Functor, Vec<Link>)> =
            predicates.map(|it| (it, links(outline, it))).filter(|map| !map.1.is_empty()).collect();
        let by_compass = || maps.iter().find_map(|(functor, links)| Self::by_compass(*functor, links));
        Self::by_names(&maps, outline.terms).or_else(by_compass).or_else(|| Self::by_names_alone(outline))
    }

    pub fn step(&self, from: Term, to: Term) -> Option<Point> {
        let (from, to) = (self.points.get(&from)?, self.points.get(&to)?);
        Some((to.0 - from.0, to.1 - from.1))
    }

    /// None unless the cells lie side by side.
    pub fn direction(&self, from: Term, to: Term) -> Option<Direction> {
        let step = self.step(from, to)?;
        Some(Direction::ALL[STEPS.iter().position(|&other| other == step)?])
    }

    pub fn fits(&self, link: &Link) -> bool {
        watch::tick();
        self.direction(link.from, link.to)
            .is_some_and(|actual| link.direction.is_none_or(|said| said == actual))
    }

    /// The numbers may run along either axis and either way. The directions in the facts vote on it.
    fn by_names(maps: &[(Functor, Vec<Link>)], terms: &Terms) -> Option<Self> {
        let mut numbers = Map::default();
        for cell in maps.iter().flat_map(|map| &map.1).flat_map(|link| [link.from, link.to]) {
            numbers.entry(cell).or_insert_with(|| numbers_in(&terms.show(cell)));
        }
        let turned = |turn: usize| {
            let point = |(x, y): Point| {
                let (x, y) = if turn & 4 == 0 { (x, y) } else { (y, x) };
                (if turn & 2 == 0 { x } else { -x }, if turn & 1 == 0 { -y } else { y })
            };
            let points = numbers.iter().filter_map(|(&cell, numbers)| Some((cell, point((*numbers)?))));
            let mut grid = Self { relations: Vec::new(), points: points.collect() };
            let mut votes = 0;
            for (functor, links) in maps {
                let fitting = links.iter().filter(|link| grid.fits(link)).count();
                if 4 * fitting >= 3 * links.len() {
                    grid.relations.push(*functor);
                    votes += fitting;
                }
            }
            (votes, grid)
        };
        let (_, mut grid) =
            (0..8).rev().map(turned).max_by_key(|turned| turned.0).filter(|turned| turned.0 >= 2)?;
        let links = maps.iter().filter(|map| grid.relations.contains(&map.0)).flat_map(|map| &map.1);
        grid.points = links
            .flat_map(|link| [link.from, link.to])
            .filter_map(|cell| Some((cell, *grid.points.get(&cell)?)))
            .collect();
        // Streets called p1, p2 and p3 are no grid, and need not join in that order.
        let spans = |axis: fn(&Point) -> i64| grid.points.values().map(axis).collect::<Set<_>>().len() > 1;
        let has_directions =
            maps.iter().flat_map(|map| &map.1).any(|link| link.direction.is_some() && grid.fits(link));
        (has_directions || spans(|it| it.0) && spans(|it| it.1)).then_some(grid)
    }

    /// For a map that is stated in some other way, such as by lists of cells.
    fn by_names_alone(outline: &Outline) -> Option<Self> {
        let (terms, mut points) = (outline.terms, Map::default());
        let statics =
            outline.predicates().map(|predicate| predicate.functor).filter(|&it| outline.is_static(it));
        for &argument in statics.flat_map(|it| outline.facts(it)).flat_map(|fact| terms.arguments(fact.head))
        {
            for cell in terms.items(argument).unwrap_or_else(|| vec![argument]) {
                points.extend(numbers_in(&terms.show(cell)).map(|(x, y)| (cell, (x, -y))));
            }
        }
        let taken: Set<Point> = points.values().copied().collect();
        let has = |(x, y): Point, steps: &[Point]| {
            steps.iter().any(|step| taken.contains(&(x + step.0, y + step.1)))
        };
        let is_plane =
            taken.iter().any(|&it| has(it, &STEPS[..1]) && has(it, &STEPS[1..2]) && has(it, &[(1, -1)]));
        (is_plane && taken.len() == points.len() && taken.iter().all(|&it| has(it, &STEPS)))
            .then_some(Self { relations: Vec::new(), points })
    }

    fn by_compass(relation: Functor, links: &[Link]) -> Option<Self> {
        let mut exits = Map::<Term, Vec<(Term, Point)>>::default();
        for link in links {
            let (x, y) = STEPS[link.direction? as usize];
            exits.entry(link.from).or_default().push((link.to, (x, y)));
            exits.entry(link.to).or_default().push((link.from, (-x, -y)));
        }
        let (mut points, mut pending) = (Map::default(), vec![(links.first()?.from, (0, 0))]);
        let mut cells = Map::default();
        while let Some((cell, point)) = pending.pop() {
            match (points.insert(cell, point), cells.insert(point, cell)) {
                (None, None) => {
                    pending.extend(exits[&cell].iter().map(|&(to, (x, y))| (to, (point.0 + x, point.1 + y))))
                }
                known if known == (Some(point), Some(cell)) => {}
                _ => return None,
            }
        }
        (points.len() == exits.len()).then(|| Self { relations: vec![relation], points })
    }
}

/// The 3 and 2 of `loc3-2`, `p(3,2)`, `c32` or `c2`.
fn numbers_in(name: &str) -> Option<Point> {
    let runs: Vec<&str> = name.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
    let (first, second) = match runs[..] {
        [first, second] => (first, second),
        [both] if both.len() == 2 && name.len() > 2 => both.split_at(1),
        [row] if name.len() == row.len() + 1 && name.starts_with(|c: char| c.is_ascii_lowercase()) => {
            return Some((i64::from(name.as_bytes()[0] - b'a') + 1, row.parse::<u16>().ok()?.into()));
        }
        _ => return None,
    };
    Some((first.parse::<u16>().ok()?.into(), second.parse::<u16>().ok()?.into()))
}

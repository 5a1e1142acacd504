//! The plane grid that a theory's map lies on, told by the numbers in its cells' names or by compass directions.

use super::goal_terms::goal_terms;
use crate::diagram::{DiagramTemplate, TheoryHints};
use crate::hash::{Map, Set};
use crate::kb::Reasoner;
use crate::logic::{Clause, Functor, Term, Terms};
use crate::planner::Graph;
use crate::sokoban::Direction;
use crate::sokoban::embedding::{Embedding, Exits, GridPoint, beside};
use crate::theory::ActionTheory;
use crate::watch;

/// A theory's map as a plane grid.
pub struct MapGrid {
    /// The predicates whose facts join its cells.
    pub relations: Vec<Functor>,
    pub embedding: Embedding,
}

/// A fact that joins two things, which may be cells of a map.
pub struct MapEdge<'t> {
    pub fact: &'t Clause,
    pub from: Term,
    pub to: Term,
    pub direction: Option<Direction>,
}

/// A larger diagram is of no help in a finding.
const LARGEST_SIDE_IN_FINDINGS: usize = 40;
/// The names of each direction, in the order of `Direction::ALL`.
const WORDS: [[&str; 3]; 4] =
    [["north", "up", "n"], ["east", "right", "e"], ["south", "down", "s"], ["west", "left", "w"]];

/// The facts of a static predicate of two arguments, or of two and a direction.
pub fn links<'t>(theory: &ActionTheory<'t>, functor: Functor) -> Vec<MapEdge<'t>> {
    let terms = theory.terms;
    let direction = |fact: &Clause, position: usize| {
        watch::tick();
        let name = terms.atom_name(terms.arguments(fact.head)[position])?;
        Some(Direction::ALL[WORDS.iter().position(|words| words.contains(&name))?])
    };
    let facts = || theory.facts(functor).filter(|_| theory.is_static(functor));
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
        let direction = label.and_then(|label| direction(fact, label));
        MapEdge { fact, from: arguments[from], to: arguments[to], direction }
    };
    facts().map(link).collect()
}

impl MapEdge<'_> {
    /// Whether its cells lie side by side, in the direction that it names if it names one.
    pub fn fits(&self, embedding: &Embedding) -> bool {
        watch::tick();
        let actual = embedding.direction(self.from, self.to);
        actual.is_some() && (self.direction.is_none() || self.direction == actual)
    }
}

impl MapGrid {
    /// Returns `None` if the theory's map is no grid.
    pub fn of(reasoner: &Reasoner) -> Option<Self> {
        Self::find(&ActionTheory::new(&reasoner.theory))
    }

    pub(super) fn find(theory: &ActionTheory) -> Option<Self> {
        let candidates = theory.used_predicates().map(|functor| (functor, links(theory, functor)));
        let maps: Vec<(Functor, Vec<MapEdge>)> = candidates.filter(|map| !map.1.is_empty()).collect();
        let by_compass = || maps.iter().find_map(|(functor, links)| Self::by_compass(*functor, links));
        Self::by_names(&maps, theory.terms).or_else(by_compass).or_else(|| Self::by_names_alone(theory))
    }

    /// A template for these states, the first of which is the start. Returns `None` if the grid is too large.
    pub fn template(
        &self,
        reasoner: &Reasoner,
        states: &[&[Term]],
        largest_side: usize,
    ) -> Option<DiagramTemplate> {
        self.infer_template(&ActionTheory::new(&reasoner.theory), states, largest_side)
    }

    /// A template for the states that a check has explored.
    pub(super) fn template_for(&self, theory: &ActionTheory, graph: &Graph) -> Option<DiagramTemplate> {
        let states: Vec<&[Term]> = graph.nodes.iter().map(|node| &node.atoms[..]).collect();
        self.infer_template(theory, &states, LARGEST_SIDE_IN_FINDINGS)
    }

    fn infer_template(
        &self,
        theory: &ActionTheory,
        states: &[&[Term]],
        largest_side: usize,
    ) -> Option<DiagramTemplate> {
        let raster = self.embedding.raster(largest_side)?;
        let terms = theory.terms;
        let targets = terms.find_symbol("target").map_or(&[][..], |name| theory.clauses(Functor(name, 2)));
        let target_facts = &Vec::from_iter(targets.iter().map(|clause| clause.head));
        let hints =
            TheoryHints { terms, fluents: &theory.fluents, goal_terms: &goal_terms(theory), target_facts };
        DiagramTemplate::infer(raster, &hints, states)
    }

    /// The numbers may run along either axis and either way. Of those eight orientations, the one that most facts fit is taken.
    fn by_names(maps: &[(Functor, Vec<MapEdge>)], terms: &Terms) -> Option<Self> {
        let mut numbers = Map::default();
        for cell in maps.iter().flat_map(|map| &map.1).flat_map(|link| [link.from, link.to]) {
            numbers.entry(cell).or_insert_with(|| numbers_in(&terms.show(cell)));
        }
        let oriented = |orientation: usize| {
            let point = |(x, y): GridPoint| {
                let (x, y) = if orientation & 4 == 0 { (x, y) } else { (y, x) };
                (if orientation & 2 == 0 { x } else { -x }, if orientation & 1 == 0 { -y } else { y })
            };
            let points = numbers.iter().filter_map(|(&cell, numbers)| Some((cell, point((*numbers)?))));
            let mut grid = Self { relations: Vec::new(), embedding: points.collect() };
            let mut votes = 0;
            for (functor, links) in maps {
                let fitting = links.iter().filter(|link| link.fits(&grid.embedding)).count();
                if 4 * fitting >= 3 * links.len() {
                    grid.relations.push(*functor);
                    votes += fitting;
                }
            }
            (votes, grid)
        };
        let (_, Self { relations, embedding }) =
            (0..8).rev().map(oriented).max_by_key(|&(votes, _)| votes).filter(|&(votes, _)| votes >= 2)?;
        let links = maps.iter().filter(|map| relations.contains(&map.0)).flat_map(|map| &map.1);
        let cells = links.flat_map(|link| [link.from, link.to]);
        let embedding: Embedding =
            cells.filter_map(|cell| Some((cell, *embedding.points.get(&cell)?))).collect();
        // Streets called p1, p2 and p3 are no grid, and need not join in that order.
        let spans =
            |axis: fn(&GridPoint) -> i64| Set::from_iter(embedding.points.values().map(axis)).len() > 1;
        let has_directions =
            maps.iter().flat_map(|map| &map.1).any(|link| link.direction.is_some() && link.fits(&embedding));
        (has_directions || spans(|it| it.0) && spans(|it| it.1)).then_some(Self { relations, embedding })
    }

    /// For a map that is stated in some other way, such as by lists of cells.
    fn by_names_alone(theory: &ActionTheory) -> Option<Self> {
        let terms = theory.terms;
        let statics = theory.predicates().filter(|it| theory.is_static(it.functor));
        let arguments =
            statics.flat_map(|it| theory.facts(it.functor)).flat_map(|it| terms.arguments(it.head));
        let cells = arguments.flat_map(|&argument| terms.items(argument).unwrap_or_else(|| vec![argument]));
        let embedding: Embedding =
            cells.filter_map(|cell| numbers_in(&terms.show(cell)).map(|(x, y)| (cell, (x, -y)))).collect();
        let taken: Set<GridPoint> = embedding.points.values().copied().collect();
        let starts_a_block = |&(x, y): &GridPoint| {
            [(x + 1, y), (x, y - 1), (x + 1, y - 1)].iter().all(|it| taken.contains(it))
        };
        let has_neighbour =
            |&point: &GridPoint| Direction::ALL.iter().any(|&it| taken.contains(&beside(point, it)));
        let is_grid = taken.len() == embedding.cells.len()
            && taken.iter().any(starts_a_block)
            && taken.iter().all(has_neighbour);
        is_grid.then_some(Self { relations: Vec::new(), embedding })
    }

    fn by_compass(relation: Functor, links: &[MapEdge]) -> Option<Self> {
        let mut exits = Exits::default();
        for link in links {
            exits.entry(link.from).or_default().push((link.to, link.direction?));
            exits.entry(link.to).or_default().push((link.from, link.direction?.opposite()));
        }
        let embedding = Embedding::by_directions(links.first()?.from, &exits, Some).ok()?;
        (embedding.cells.len() == exits.len()).then(|| Self { relations: vec![relation], embedding })
    }
}

/// The 3 and 2 of `loc3-2`, `p(3,2)`, `c32` or `c2`.
fn numbers_in(name: &str) -> Option<GridPoint> {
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

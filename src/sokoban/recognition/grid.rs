//! Finds the atoms that say where the agent is, and lays them out in the plane.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::hash::{Map, Set};
use crate::kb::{GroundAction, GroundEffect, GroundTheory};
use crate::limits::BOARD_SIDE;
use crate::logic::{Symbol, Term, Terms};
use crate::planner::candidate_groups;
use crate::sokoban::Direction;
use crate::sokoban::embedding::{Embedding, Exits, Raster};
use crate::theory::Theory;

/// A cell is one object, or a pair of coordinates.
const MOST_OBJECTS_IN_A_CELL: usize = 2;

/// The agent's atom before an action and after it.
type Edge = (Term, Term);

/// The cells that the agent can get to, as squares of a rectangle.
pub struct AgentGrid {
    /// Its cells are the agent's atoms.
    pub raster: Raster,
    pub start: usize,
    /// By action: the square that the agent leaves, and where it goes.
    pub moves: Vec<(usize, Direction)>,
    pub squares_by_objects: Map<Vec<Term>, usize>,
    /// How many objects make a cell.
    pub objects_in_a_cell: usize,
}

/// A way in which a static fact can relate the two cells of an edge.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Relation {
    coordinate: usize,
    name: Symbol,
    arguments: Vec<Argument>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Argument {
    From,
    To,
    Other(Term),
}

impl AgentGrid {
    pub fn find(ground: &GroundTheory, theory: &Theory) -> Option<Self> {
        let initially: Set<Term> = ground.initially.iter().copied().collect();
        let groups = candidate_groups(&ground.atoms, MOST_OBJECTS_IN_A_CELL, &theory.terms);
        groups.into_iter().find_map(|atoms| {
            let [start] = Vec::from_iter(atoms.iter().copied().filter(|it| initially.contains(it)))[..]
            else {
                return None;
            };
            let members: Set<Term> = atoms.iter().copied().collect();
            let edges =
                ground.actions.iter().map(|action| edge(action, &members)).collect::<Option<Vec<_>>>()?;
            Self::lay_out(start, &edges, varying_arguments(&atoms, &theory.terms)?, theory)
        })
    }

    fn lay_out(start: Term, edges: &[Edge], cell: Range<usize>, theory: &Theory) -> Option<Self> {
        let objects = |atom: Term| &theory.terms.arguments(atom)[cell.clone()];
        let distinct: BTreeSet<Edge> = edges.iter().copied().collect();
        let directions = directions(&distinct, objects, theory);
        let mut exits = Exits::default();
        for edge @ &(from, to) in &distinct {
            exits.entry(from).or_default().push((to, *directions.get(edge)?));
        }
        let raster = Embedding::by_directions(start, &exits, Some).ok()?.raster(BOARD_SIDE)?;
        let moves = edges.iter().map(|edge| Some((*raster.squares.get(&edge.0)?, directions[edge])));
        Some(Self {
            start: raster.squares[&start],
            moves: moves.collect::<Option<_>>()?,
            squares_by_objects: raster
                .squares
                .iter()
                .map(|(&atom, &it)| (objects(atom).to_vec(), it))
                .collect(),
            objects_in_a_cell: cell.len(),
            raster,
        })
    }

    /// The squares whose objects an atom has, each after the position of the first of those.
    pub fn squares_in<'a>(&'a self, arguments: &'a [Term]) -> impl Iterator<Item = (usize, usize)> {
        let runs = arguments.windows(self.objects_in_a_cell).enumerate();
        runs.filter_map(|(position, objects)| Some((position, *self.squares_by_objects.get(objects)?)))
    }
}

/// None unless the action deletes just one of these atoms, and adds just one.
fn edge(action: &GroundAction, atoms: &Set<Term>) -> Option<Edge> {
    let only = |effects: &[GroundEffect]| {
        let mut members = effects.iter().map(|effect| effect.atom).filter(|atom| atoms.contains(atom));
        members.next().filter(|_| members.next().is_none())
    };
    only(&action.deletions).zip(only(&action.additions))
}

fn varying_arguments(atoms: &[Term], terms: &Terms) -> Option<Range<usize>> {
    let first = terms.arguments(atoms[0]);
    let varies =
        |&position: &usize| atoms.iter().any(|&atom| terms.arguments(atom)[position] != first[position]);
    Some((0..first.len()).find(varies)?..(0..first.len()).rfind(varies)? + 1)
}

/// Takes the one-way relation that covers most edges for east, and the best of the rest for north. A mirror image has
/// the same plans.
fn directions<'t>(
    edges: &BTreeSet<Edge>,
    objects: impl Fn(Term) -> &'t [Term],
    theory: &Theory,
) -> Map<Edge, Direction> {
    let Theory { terms, rules, .. } = theory;
    let mut facts = Map::<Term, Vec<Term>>::default();
    for clause in rules.own_predicates().filter(|it| it.relation.is_none()).flat_map(|it| it.clauses()) {
        for &object in terms.arguments(clause.head).iter().filter(|_| clause.is_ground_fact(terms)) {
            facts.entry(object).or_default().push(clause.head);
        }
    }
    let mut covered = BTreeMap::<Relation, BTreeSet<Edge>>::new();
    for &edge in edges {
        let pairs = objects(edge.0).iter().zip(objects(edge.1)).enumerate();
        for (coordinate, (&from, &to)) in pairs.filter(|(_, (from, to))| from != to) {
            let about_both = facts.get(&from).into_iter().flatten().filter_map(|&fact| terms.parts(fact));
            for (name, arguments) in about_both.filter(|parts| parts.1.contains(&to)) {
                let general = |&object: &Term| match object {
                    _ if object == from => Argument::From,
                    _ if object == to => Argument::To,
                    _ => Argument::Other(object),
                };
                let relation =
                    Relation { coordinate, name, arguments: arguments.iter().map(general).collect() };
                covered.entry(relation).or_default().insert(edge);
            }
        }
    }
    let mut directions = Map::default();
    for direction in [Direction::East, Direction::North] {
        let is_new_and_one_way = |edges: &&BTreeSet<Edge>| {
            edges
                .iter()
                .all(|&(from, to)| !edges.contains(&(to, from)) && !directions.contains_key(&(from, to)))
        };
        let widest = covered.values().filter(is_new_and_one_way).max_by_key(|edges| edges.len());
        for &(from, to) in widest.into_iter().flatten() {
            directions.extend([((from, to), direction), ((to, from), direction.opposite())]);
        }
    }
    directions
}

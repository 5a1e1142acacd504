//! Reads each action as a move or a push, and finds the crates.

use super::grid::AgentGrid;
use crate::hash::{Map, Set};
use crate::kb::{GroundAction, GroundTheory};
use crate::logic::{Symbol, Term, Terms};
use crate::sokoban::Direction;

/// The step of Sokoban that an action is taken for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StepOfAction {
    pub from: usize,
    pub direction: Direction,
    /// The kind of the crate, for a push.
    pub pushed: Option<usize>,
}

/// The crates that one predicate places and does not tell apart. A crate with a name is a kind of its own.
pub struct KindOfCrate {
    pub name: String,
    /// Where they start.
    pub squares: Vec<usize>,
}

/// The step of each action, and the crates that those push.
pub struct Steps {
    pub by_action: Vec<StepOfAction>,
    pub kinds: Vec<KindOfCrate>,
}

/// An atom without the objects of one cell: its name, the position of those, and its other arguments.
type Pattern = (Symbol, usize, Vec<Term>);

impl Steps {
    /// None if there is no crate, or if two things start on one square.
    pub fn read(ground: &GroundTheory, grid: &AgentGrid, terms: &Terms) -> Option<Self> {
        let mut numbers = Map::<Pattern, usize>::default();
        let mut kinds = Vec::new();
        let mut by_action = Vec::new();
        for (action, &(from, direction)) in ground.actions.iter().zip(&grid.moves) {
            let next = direction.from(from, grid.raster.width);
            let pattern =
                pushed_pattern(action, [next, direction.from(next, grid.raster.width)], grid, terms);
            let pushed = pattern.map(|pattern| {
                *numbers.entry(pattern).or_insert_with_key(|(predicate, _, others)| {
                    let name =
                        others.first().map_or_else(|| terms.name(*predicate).into(), |&it| terms.show(it));
                    kinds.push(KindOfCrate { name, squares: Vec::new() });
                    kinds.len() - 1
                })
            });
            by_action.push(StepOfAction { from, direction, pushed });
        }
        let mut taken = Set::from_iter([grid.start]);
        for (pattern, square) in ground.initially.iter().flat_map(|&atom| patterns(atom, grid, terms)) {
            let Some(&kind) = numbers.get(&pattern) else { continue };
            if !taken.insert(square) {
                return None;
            }
            kinds[kind].squares.push(square);
        }
        (!kinds.is_empty()).then_some(Self { by_action, kinds })
    }
}

/// The pattern that the action makes false of the first square and true of the second.
fn pushed_pattern(
    action: &GroundAction,
    [from, to]: [usize; 2],
    grid: &AgentGrid,
    terms: &Terms,
) -> Option<Pattern> {
    let added = action.additions.iter().flat_map(|effect| patterns(effect.atom, grid, terms));
    let deleted = || action.deletions.iter().flat_map(|effect| patterns(effect.atom, grid, terms));
    let mut arriving = added.filter(|&(_, square)| square == to).map(|(pattern, _)| pattern);
    arriving.find(|pattern| deleted().any(|(other, square)| square == from && other == *pattern))
}

/// Each square that an atom is about, with the rest of the atom.
fn patterns<'a>(atom: Term, grid: &'a AgentGrid, terms: &'a Terms) -> impl Iterator<Item = (Pattern, usize)> {
    terms.parts(atom).into_iter().flat_map(move |(name, arguments)| {
        grid.squares_in(arguments).map(move |(position, square)| {
            let others = [&arguments[..position], &arguments[position + grid.objects_in_a_cell..]].concat();
            ((name, position, others), square)
        })
    })
}

//! Gives a theory's things their signs, and sketches its states.

use super::goal_terms::goal_terms;
use super::grid::Grid;
use super::outline::Outline;
use super::sketch::{Sketch, Tile};
use crate::hash::{Map, Set};
use crate::kb::Reasoner;
use crate::logic::{Functor, Term};
use crate::planner::Graph;

/// A larger board is of no help in a message.
const LARGEST_SIDE: i64 = 40;
const AGENT_NAMES: [&str; 6] = ["agent", "robot", "player", "me", "man", "worker"];
/// An axiom that holds of every object would crowd the board with cells and directions.
const MOST_NEWCOMERS: usize = 4;

pub struct Painter {
    blank: Sketch,
    /// By cell.
    tiles: Map<Term, usize>,
    /// By atom: its sign and its tile.
    signs: Map<Term, (char, usize)>,
}

/// A fluent with all its arguments but the cell, and the position of that.
type Thing = (Functor, Vec<Term>, usize);

impl Painter {
    pub(super) fn new(outline: &Outline, grid: &Grid, graph: &Graph) -> Option<Self> {
        let states: Vec<&[Term]> = graph.nodes.iter().map(|node| &node.atoms[..]).collect();
        Self::of_states(outline, grid, &states, LARGEST_SIDE)
    }

    /// As [`Self::of_states`]. None if the theory's map is no grid.
    pub fn of_theory(reasoner: &Reasoner, states: &[&[Term]], largest_side: i64) -> Option<Self> {
        let outline = Outline::new(&reasoner.theory, reasoner);
        Self::of_states(&outline, &Grid::find(&outline)?, states, largest_side)
    }

    /// It has signs for the atoms of these states, the first of which is the start.
    pub(super) fn of_states(
        outline: &Outline,
        grid: &Grid,
        states: &[&[Term]],
        largest_side: i64,
    ) -> Option<Self> {
        let (mut painter, start) = (Self::blank(outline, grid, largest_side)?, *states.first()?);
        let mut seen = Set::default();
        let background = painter.background(outline, start);
        let (mut by_thing, mut by_name) = (Map::<Thing, char>::default(), Map::default());
        for (index, atoms) in states.iter().enumerate() {
            let fresh = atoms
                .iter()
                .filter(|&&atom| seen.insert(atom) && Some(outline.fluent_of(atom)) != background);
            let placed: Vec<(Term, Thing, usize)> =
                fresh.filter_map(|&atom| painter.locate(outline, atom)).collect();
            let newcomers: Set<&Thing> =
                placed.iter().map(|it| &it.1).filter(|it| !by_thing.contains_key(it)).collect();
            let admits = index == 0 || newcomers.len() <= MOST_NEWCOMERS && by_thing.len() < 26;
            for (atom, thing, tile) in placed {
                if admits && !by_thing.contains_key(&thing) {
                    by_thing.insert(thing.clone(), painter.admit(outline, &thing, start, &mut by_name));
                }
                painter.signs.extend(by_thing.get(&thing).map(|&sign| (atom, (sign, tile))));
            }
        }
        painter.mark_targets(outline, &by_name);
        Some(painter)
    }

    fn blank(outline: &Outline, grid: &Grid, largest_side: i64) -> Option<Self> {
        let points = || grid.points.values();
        let (left, top) = (points().map(|it| it.0).min()?, points().map(|it| it.1).min()?);
        let (width, height) =
            (points().map(|it| it.0).max()? - left + 1, points().map(|it| it.1).max()? - top + 1);
        if width.max(height) > largest_side {
            return None;
        }
        let tiles = grid
            .points
            .iter()
            .map(|(&cell, (x, y))| (cell, ((y - top) * width + x - left) as usize))
            .collect::<Map<_, _>>();
        let (legend, belongings) = Default::default();
        let mut blank = Sketch {
            width: width as usize,
            tiles: vec![None; (width * height) as usize],
            legend,
            belongings,
        };
        for (&cell, &tile) in &tiles {
            blank.tiles[tile] =
                Some(Tile { name: outline.terms.show(cell), things: String::new(), target: None });
        }
        Some(Self { blank, tiles, signs: Map::default() })
    }

    /// The fluent that says where there is room, not where something is: it fills the board, or all that others leave.
    fn background(&self, outline: &Outline, start: &[Term]) -> Option<Functor> {
        let (mut counts, mut covered) = (Map::<Functor, usize>::default(), Set::default());
        for (_, (fluent, name, _), tile) in start.iter().filter_map(|&atom| self.locate(outline, atom)) {
            *counts.entry(fluent).or_default() += usize::from(name.is_empty());
            covered.insert(tile);
        }
        let (count, fluent) = counts.into_iter().map(|(fluent, count)| (count, fluent)).max()?;
        (count > 1 && (2 * count > self.tiles.len() || covered.len() == self.tiles.len())).then_some(fluent)
    }

    fn locate(&self, outline: &Outline, atom: Term) -> Option<(Term, Thing, usize)> {
        let mut name = outline.terms.arguments(atom).to_vec();
        let position = name.iter().rposition(|it| self.tiles.contains_key(it))?;
        let tile = self.tiles[&name.remove(position)];
        Some((atom, (outline.fluent_of(atom), name, position), tile))
    }

    /// `by_name` has the sign of the first thing of each name.
    fn admit(
        &mut self,
        outline: &Outline,
        (fluent, names, position): &Thing,
        start: &[Term],
        by_name: &mut Map<Term, char>,
    ) -> char {
        let (terms, kind) = (outline.terms, outline.terms.name(fluent.0));
        let name = names.first().map_or(kind.into(), |&first| terms.show(first));
        let is_agent = names.is_empty()
            && start.iter().filter(|&&atom| outline.fluent_of(atom) == *fluent).count() == 1
            && !outline.fluents.iter().any(|other| AGENT_NAMES.contains(&terms.name(other.0)));
        let sign = sign_for(&name, is_agent, &self.blank.legend);
        let mut shown: Vec<String> = names.iter().map(|&it| terms.show(it)).collect();
        shown.insert(*position, "_".into());
        self.blank.legend.push((sign, format!("{kind}({})", shown.join(","))));
        if names.first().is_some_and(|&owner| *by_name.entry(owner).or_insert(sign) != sign) {
            self.blank.belongings.push((sign, format!("{kind} {name}")));
        }
        sign
    }

    /// The cells that the goal asks for; or if it tells none, those of `target/2`.
    fn mark_targets(&mut self, outline: &Outline, by_name: &Map<Term, char>) {
        let mut targets = self.cells_in(outline, &goal_terms(outline));
        if targets.is_empty() {
            let is_target =
                |&Functor(name, arity): &Functor| (outline.terms.name(name), arity) == ("target", 2);
            let functors = outline.predicates().map(|predicate| predicate.functor).filter(is_target);
            let heads: Vec<Term> = functors.flat_map(|it| outline.clauses(it)).map(|it| it.head).collect();
            targets = self.cells_in(outline, &heads);
        }
        for (tile, mention) in targets {
            let Some(tile) = &mut self.blank.tiles[tile] else { continue };
            let sign = outline.terms.arguments(mention).iter().find_map(|it| by_name.get(it));
            let sign = sign.filter(|it| it.is_alphabetic()).map_or('.', char::to_ascii_lowercase);
            tile.target = Some(if tile.target.is_none_or(|known| known == sign) { sign } else { '.' });
        }
    }

    /// The tile of the first cell among each term's arguments, with that term. Inner terms count too.
    fn cells_in(&self, outline: &Outline, terms: &[Term]) -> Vec<(usize, Term)> {
        let mut found = Vec::new();
        for &term in terms {
            outline.terms.walk(term, |part| {
                if let Some(&tile) = outline.terms.arguments(part).iter().find_map(|it| self.tiles.get(it)) {
                    found.push((tile, part));
                }
                true
            });
        }
        found
    }

    /// Where no name tells the agent, takes it for the thing that starts in one place and moves most.
    pub fn guess_agent(&mut self, start: &[Term], arrivals: &[Term]) {
        let count = |atoms: &[Term], sign: char| {
            atoms.iter().filter(|atom| self.signs.get(atom).is_some_and(|it| it.0 == sign)).count()
        };
        let signs = || self.blank.legend.iter().map(|entry| entry.0);
        if signs().any(|sign| sign == '@') {
            return;
        }
        let movers = signs().filter(|&sign| count(start, sign) == 1 && count(arrivals, sign) > 1);
        let Some(busiest) = movers.rev().max_by_key(|&sign| count(arrivals, sign)) else { return };
        let uses = self
            .signs
            .values_mut()
            .map(|it| &mut it.0)
            .chain(self.blank.legend.iter_mut().map(|it| &mut it.0));
        uses.filter(|sign| **sign == busiest).for_each(|sign| *sign = '@');
    }

    /// The sign of what this atom is about, and its tile.
    pub fn place(&self, atom: Term) -> Option<(char, usize)> {
        self.signs.get(&atom).copied()
    }

    /// The tile that this atom puts the agent on.
    pub fn agent_tile(&self, atom: Term) -> Option<usize> {
        self.signs.get(&atom).filter(|(sign, _)| *sign == '@').map(|&(_, tile)| tile)
    }

    pub fn sketch(&self, atoms: &[Term]) -> Sketch {
        let mut sketch = self.blank.clone();
        let signs: Vec<(char, usize)> =
            atoms.iter().filter_map(|atom| self.signs.get(atom).copied()).collect();
        signs
            .iter()
            .for_each(|&(sign, tile)| sketch.tiles[tile].iter_mut().for_each(|tile| tile.things.push(sign)));
        sketch.legend.retain(|entry| signs.iter().any(|sign| sign.0 == entry.0));
        sketch
    }
}

/// `crate-a` and `crateA` are A, and `box` is B.
fn sign_for(name: &str, is_alone: bool, legend: &[(char, String)]) -> char {
    let is_agent = is_alone || AGENT_NAMES.contains(&name);
    let tag = name.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or(name);
    let wishes = tag
        .chars()
        .next_back()
        .filter(|last| tag.len() == 1 || !last.is_lowercase())
        .into_iter()
        .chain(name.chars());
    let wishes = is_agent
        .then_some('@')
        .into_iter()
        .chain(wishes.filter(char::is_ascii_alphanumeric))
        .chain('A'..='Z');
    wishes
        .map(|sign| sign.to_ascii_uppercase())
        .find(|sign| legend.iter().all(|entry| entry.0 != *sign))
        .unwrap_or('$')
}

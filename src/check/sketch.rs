//! A state drawn on its grid, however wrong it is: things may share a cell, or be in several.

use super::grid::Grid;
use super::outline::Outline;
use crate::hash::{Map, Set};
use crate::logic::{Functor, Term};
use crate::planner::Graph;

/// A larger board is of no help in a message.
const LARGEST_SIDE: i64 = 40;
const AGENT_NAMES: [&str; 6] = ["agent", "robot", "player", "me", "man", "worker"];
/// A few states show which things there are.
const SAMPLE: usize = 1000;

#[derive(Clone, Debug)]
pub struct Sketch {
    pub width: usize,
    /// Row by row from the top. None where there is no cell.
    pub tiles: Vec<Option<Tile>>,
    /// Each sign on it, with the fluent that it stands for.
    pub legend: Vec<(char, String)>,
    /// A short name for each sign of what belongs to another thing, such as `key a`.
    pub belongings: Vec<(char, String)>,
}

#[derive(Clone, Debug)]
pub struct Tile {
    pub name: String,
    /// A sign for each thing on it: `@` for the agent, and else a capital or a digit.
    pub things: String,
    /// The lower-case sign of the thing that the goal wants here, or `.` for any.
    pub target: Option<char>,
}

pub struct Painter {
    blank: Sketch,
    /// By atom: its sign and its tile.
    signs: Map<Term, (char, usize)>,
}

impl Painter {
    pub fn new(outline: &Outline, grid: &Grid, graph: &Graph) -> Option<Self> {
        let states: Vec<&[Term]> = graph.nodes.iter().map(|node| &node.atoms[..]).collect();
        Self::of_states(outline, grid, &states, LARGEST_SIDE)
    }

    /// It has signs for the atoms of these states, the first of which is the start.
    pub fn of_states(outline: &Outline, grid: &Grid, states: &[&[Term]], largest_side: i64) -> Option<Self> {
        let (terms, points) = (outline.terms, || grid.points.values());
        let (left, top) = (points().map(|it| it.0).min()?, points().map(|it| it.1).min()?);
        let (width, height) =
            (points().map(|it| it.0).max()? - left + 1, points().map(|it| it.1).max()? - top + 1);
        if width.max(height) > largest_side {
            return None;
        }
        let tile_of = |cell: &Term| {
            grid.points.get(cell).map(|point| ((point.1 - top) * width + point.0 - left) as usize)
        };
        let mut blank = Sketch {
            width: width as usize,
            tiles: vec![None; (width * height) as usize],
            legend: Vec::new(),
            belongings: Vec::new(),
        };
        for cell in grid.points.keys() {
            blank.tiles[tile_of(cell)?] =
                Some(Tile { name: terms.show(*cell), things: String::new(), target: None });
        }
        let start = states.first()?;
        let count = |fluent: Functor| start.iter().filter(|&&atom| outline.fluent_of(atom) == fluent).count();
        // Such a fluent says where there is room, not where something is.
        let is_background =
            |fluent: &&Functor| fluent.1 == 2 && 2 * count(**fluent) > grid.points.len().max(2);
        let background: Set<Functor> = outline.fluents.iter().filter(is_background).copied().collect();
        let (mut signs, mut by_thing, mut by_name) = (Map::default(), Map::default(), Map::default());
        let names_agent = outline.fluents.iter().any(|fluent| AGENT_NAMES.contains(&terms.name(fluent.0)));
        for (index, &atoms) in states.iter().enumerate() {
            for &atom in atoms {
                let (fluent, arguments) = (outline.fluent_of(atom), terms.arguments(atom));
                if signs.contains_key(&atom) || background.contains(&fluent) {
                    continue;
                }
                let Some(position) = arguments.iter().rposition(|it| tile_of(it).is_some()) else { continue };
                let others = [&arguments[..position], &arguments[position + 1..]].concat();
                if index > SAMPLE && !by_thing.contains_key(&(fluent, others.clone())) {
                    continue;
                }
                let sign = *by_thing.entry((fluent, others.clone())).or_insert_with(|| {
                    let name = others.first().map_or(terms.name(fluent.0).into(), |&first| terms.show(first));
                    let is_alone = !names_agent && others.is_empty() && count(fluent) == 1;
                    let sign = sign_for(&name, is_alone, &blank.legend);
                    let mut shown: Vec<String> = arguments.iter().map(|&it| terms.show(it)).collect();
                    shown[position] = "_".into();
                    blank.legend.push((sign, format!("{}({})", terms.name(fluent.0), shown.join(","))));
                    if others.first().is_some_and(|&owner| *by_name.entry(owner).or_insert(sign) != sign) {
                        blank.belongings.push((sign, format!("{} {name}", terms.name(fluent.0))));
                    }
                    sign
                });
                signs.insert(atom, (sign, tile_of(&arguments[position])?));
            }
        }
        let wished =
            outline.needs(outline.rules_of(Functor::GOAL).iter().flat_map(|rule| rule.clause.conjuncts()));
        let wished = wished
            .iter()
            .map(|need| need.0)
            .filter(|it| outline.is_static(*it) && !grid.relations.contains(it));
        for fact in wished.flat_map(|functor| outline.clauses(functor)) {
            let arguments = terms.arguments(fact.head);
            if let Some(Some(tile)) = arguments.iter().find_map(tile_of).map(|tile| &mut blank.tiles[tile]) {
                let sign = arguments
                    .iter()
                    .find_map(|it| by_name.get(it))
                    .filter(|it| it.is_alphabetic() && tile.target.is_none());
                tile.target = Some(sign.map_or('.', char::to_ascii_lowercase));
            }
        }
        Some(Self { blank, signs })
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

impl Sketch {
    /// The most things on one tile.
    pub fn depth(&self) -> usize {
        self.tiles.iter().flatten().map(|tile| tile.things.len()).max().unwrap_or(0).clamp(1, 4)
    }

    /// With walls around it, and each tile `depth` signs wide.
    pub fn rows(&self, depth: usize) -> Vec<String> {
        let wall = "#".repeat(depth);
        let tile = |tile: &Option<Tile>| match tile {
            None => wall.clone(),
            Some(Tile { things, target, .. }) if things.is_empty() => {
                format!("{:depth$}", target.unwrap_or(' '))
            }
            Some(Tile { things, .. }) => format!("{things:depth$.depth$}"),
        };
        let rows = self
            .tiles
            .chunks(self.width)
            .map(|row| format!("#{}#", row.iter().map(tile).collect::<String>()));
        let edge = "#".repeat(self.width * depth + 2);
        [edge.clone()].into_iter().chain(rows).chain([edge]).collect()
    }
}

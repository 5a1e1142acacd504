//! Infers how to draw any theory on a grid: which fluents put things on cells, their signs, and the targets.

use super::{AGENT, ANY_TARGET, Diagram, DiagramSquare, DiagramTemplate, Marker};
use crate::hash::{Map, Set};
use crate::logic::{Functor, Term, Terms};
use crate::sokoban::embedding::Raster;
use crate::watch;

const AGENT_NAMES: [&str; 6] = ["agent", "robot", "player", "me", "man", "worker"];
/// A state that brings more new things than this adds none, since an axiom that holds of every object would crowd
/// the diagram with cells and directions.
const MOST_NEW_THINGS: usize = 4;

/// What a theory's clauses say about how its states should be drawn.
pub struct TheoryHints<'a> {
    pub terms: &'a Terms,
    pub fluents: &'a [Functor],
    /// The terms in which the goal may name the cells where things should end up.
    pub goal_terms: &'a [Term],
    /// The heads of `target/2`, which count only if the goal names no cell.
    pub target_facts: &'a [Term],
}

/// What an atom puts on a cell: the atom with that cell left out.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Thing {
    fluent: Functor,
    names: Vec<Term>,
    /// Where the cell stands among the arguments.
    position: usize,
}

struct Inference<'a> {
    hints: &'a TheoryHints<'a>,
    squares: Map<Term, usize>,
    start: &'a [Term],
    blank: Diagram,
    /// The sign of the first thing of each name.
    sign_by_name: Map<Term, char>,
}

impl DiagramTemplate {
    /// A template with markers for the atoms of these states, the first of which is the start.
    pub fn infer(raster: Raster, hints: &TheoryHints, states: &[&[Term]]) -> Option<Self> {
        let Raster { width, height, squares } = raster;
        let mut blank = Diagram::new(width, vec![DiagramSquare::Wall; width * height]);
        for (&cell, &square) in &squares {
            blank.squares[square] = DiagramSquare::named(hints.terms.show(cell));
        }
        let start = *states.first()?;
        let mut inference = Inference { hints, squares, start, blank, sign_by_name: Map::default() };
        let signs = inference.assign_signs(states);
        inference.add_targets();
        let blank = inference.blank;
        let marker = |(atom, sign, square): (Term, char, usize)| {
            let target = blank.squares[square].floor().and_then(|floor| floor.target);
            let is_own = |target: char| target == ANY_TARGET || target.eq_ignore_ascii_case(&sign);
            (atom, Marker { sign, square, is_home: sign != AGENT && target.is_some_and(is_own) })
        };
        Some(Self { markers: signs.into_iter().map(marker).collect(), blank })
    }

    /// Where no name tells the agent, takes it for the thing that starts in one place and moves most.
    /// `added` are the atoms that actions have made true.
    pub fn guess_agent(&mut self, start: &[Term], added: &[Term]) {
        let count = |atoms: &[Term], sign: char| {
            atoms.iter().filter(|atom| self.markers.get(atom).is_some_and(|it| it.sign == sign)).count()
        };
        let signs = || self.blank.legend.iter().map(|entry| entry.0);
        if signs().any(|sign| sign == AGENT) {
            return;
        }
        let movers = signs().filter(|&sign| count(start, sign) == 1 && count(added, sign) > 1);
        let Some(busiest) = movers.rev().max_by_key(|&sign| count(added, sign)) else { return };
        for marker in self.markers.values_mut().filter(|marker| marker.sign == busiest) {
            *marker = Marker { sign: AGENT, is_home: false, ..*marker };
        }
        self.blank.legend.iter_mut().filter(|entry| entry.0 == busiest).for_each(|entry| entry.0 = AGENT);
    }
}

impl Inference<'_> {
    /// Each atom that is shown, with its sign and its square.
    fn assign_signs(&mut self, states: &[&[Term]]) -> Vec<(Term, char, usize)> {
        let background = self.background();
        let mut seen = Set::default();
        let mut signs = Map::<Thing, char>::default();
        let mut shown = Vec::new();
        for (index, atoms) in states.iter().enumerate() {
            let fresh = atoms.iter().filter(|&&atom| seen.insert(atom));
            let mut placed: Vec<_> = fresh.filter_map(|&atom| self.locate(atom)).collect();
            placed.retain(|(_, thing, _)| Some(thing.fluent) != background);
            let new_things: Set<&Thing> =
                placed.iter().map(|it| &it.1).filter(|thing| !signs.contains_key(thing)).collect();
            let has_room = index == 0 || new_things.len() <= MOST_NEW_THINGS && signs.len() < 26;
            for (atom, thing, square) in placed {
                if has_room && !signs.contains_key(&thing) {
                    signs.insert(thing.clone(), self.add_to_legend(&thing));
                }
                if let Some(&sign) = signs.get(&thing) {
                    shown.push((atom, sign, square));
                }
            }
        }
        shown
    }

    /// The fluent that says where there is room, not where something is: it fills the map, or all that others leave.
    fn background(&self) -> Option<Functor> {
        let mut counts = Map::<Functor, usize>::default();
        let mut covered = Set::default();
        for (_, thing, square) in self.start.iter().filter_map(|&atom| self.locate(atom)) {
            *counts.entry(thing.fluent).or_default() += usize::from(thing.names.is_empty());
            covered.insert(square);
        }
        let (count, fluent) = counts.into_iter().map(|(fluent, count)| (count, fluent)).max()?;
        let cells = self.squares.len();
        (count > 1 && (2 * count > cells || covered.len() == cells)).then_some(fluent)
    }

    /// The atom, its thing, and the square of the last of its arguments that is a cell.
    fn locate(&self, atom: Term) -> Option<(Term, Thing, usize)> {
        watch::tick();
        let mut names = self.hints.terms.arguments(atom).to_vec();
        let position = names.iter().rposition(|name| self.squares.contains_key(name))?;
        let square = self.squares[&names.remove(position)];
        Some((atom, Thing { fluent: self.hints.terms.functor(atom)?, names, position }, square))
    }

    /// Returns the sign that the thing gets.
    fn add_to_legend(&mut self, Thing { fluent, names, position }: &Thing) -> char {
        let terms = self.hints.terms;
        let kind = terms.name(fluent.0);
        let name = names.first().map_or(kind.into(), |&first| terms.show(first));
        let is_lone = names.is_empty()
            && self.start.iter().filter(|&&atom| terms.functor(atom) == Some(*fluent)).count() == 1
            && !self.hints.fluents.iter().any(|other| AGENT_NAMES.contains(&terms.name(other.0)));
        let sign = sign_for(&name, is_lone || AGENT_NAMES.contains(&name.as_str()), &self.blank.legend);
        let mut arguments: Vec<String> = names.iter().map(|&it| terms.show(it)).collect();
        arguments.insert(*position, "_".into());
        self.blank.legend.push((sign, format!("{kind}({})", arguments.join(","))));
        if names.first().is_some_and(|&owner| *self.sign_by_name.entry(owner).or_insert(sign) != sign) {
            self.blank.belongings.push((sign, format!("{kind} {name}")));
        }
        sign
    }

    fn add_targets(&mut self) {
        let mut targets = self.cells_in(self.hints.goal_terms);
        if targets.is_empty() {
            targets = self.cells_in(self.hints.target_facts);
        }
        for (square, mention) in targets {
            let owner = self.hints.terms.arguments(mention).iter().find_map(|it| self.sign_by_name.get(it));
            let sign = owner.filter(|it| it.is_alphabetic()).map_or(ANY_TARGET, char::to_ascii_lowercase);
            self.blank.add_target(square, sign);
        }
    }

    /// The square of the first cell among each term's arguments, with that term. Inner terms count too.
    fn cells_in(&self, mentions: &[Term]) -> Vec<(usize, Term)> {
        let terms = self.hints.terms;
        let mut found = Vec::new();
        for &mention in mentions {
            terms.walk(mention, |part| {
                if let Some(&square) = terms.arguments(part).iter().find_map(|it| self.squares.get(it)) {
                    found.push((square, part));
                }
                true
            });
        }
        found
    }
}

/// A sign that is not yet in the legend: A for `crate-a` and `crateA`, and B for `box`.
fn sign_for(name: &str, is_agent: bool, legend: &[(char, String)]) -> char {
    let is_free = |sign: &char| legend.iter().all(|entry| entry.0 != *sign);
    if is_agent && is_free(&AGENT) {
        return AGENT;
    }
    let last_word = name.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or(name);
    let suffix = last_word.chars().next_back().filter(|last| last_word.len() == 1 || !last.is_lowercase());
    let preferred = suffix.into_iter().chain(name.chars()).filter(char::is_ascii_alphanumeric);
    preferred.chain('A'..='Z').map(|sign| sign.to_ascii_uppercase()).find(is_free).unwrap_or('$')
}

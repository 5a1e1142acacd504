//! A level as the facts of a theory, and the theory's terms back on the level.

use smallvec::SmallVec;

use super::facts::Vocabulary;
use super::{Crate, Direction, Level, Step};
use crate::diagnostic::Error;
use crate::hash::Map;
use crate::kb::{Reasoner, State};
use crate::logic::{Clause, Symbol, Term, Terms};
use crate::stop::Stop;
use crate::syntax::prolog::Loader;
use crate::theory::Theory;

/// More `target` facts than this, in a class of several crates, are stated as a rule instead.
const MOST_PAIRS: usize = 10_000;
const TARGET_RULE: &str = "target(Crate, Cell) :- crate_class(Crate, Class), class_target(Class, Cell).\n";

/// A level together with the terms that a theory calls its cells and crates.
pub struct LevelBinding {
    pub level: Level,
    words: Vocabulary,
    /// The term of each cell, if it has one.
    cell_terms: Vec<Option<Term>>,
    cells: Map<Term, usize>,
    /// Each crate's index in the level.
    crates: Map<Term, usize>,
}

impl LevelBinding {
    pub fn new(level: Level, words: Vocabulary, cells: Map<Term, usize>, crate_terms: &[Term]) -> Self {
        let mut cell_terms = vec![None; level.terrain.len()];
        cells.iter().for_each(|(&term, &cell)| cell_terms[cell] = Some(term));
        Self { level, words, cell_terms, cells, crates: crate_terms.iter().copied().zip(0..).collect() }
    }

    /// Adds a board's facts to a theory.
    pub fn add_facts(level: Level, theory: &mut Theory) -> Result<Self, Error> {
        let terms = &mut theory.terms;
        let words = Vocabulary::new(terms);
        let inside = (0..level.terrain.len()).filter(|&cell| level.is_inside(cell));
        let cells = inside.filter_map(|cell| Some((counted_cell(&level, cell, terms)?, cell))).collect();
        let crate_terms: Vec<Term> = level.crates.iter().map(|item| terms.named(&item.name, &[])).collect();
        let binding = Self::new(level, words, cells, &crate_terms);
        let (mut facts, needs_rule) = binding.target_facts(&crate_terms, terms);
        facts.extend(binding.map_facts(&crate_terms, terms).into_iter().map(Clause::fact));
        if needs_rule {
            Loader::new(theory).load("level", TARGET_RULE, None)?;
        }
        let declared = words.functors().into_iter().try_for_each(|functor| theory.declare(functor).map(drop));
        let added = declared.and_then(|()| facts.into_iter().try_for_each(|fact| theory.add(fact)));
        added.map(|()| binding).map_err(|message| theory.error(None, message))
    }

    /// The action that a step from a cell stands for. None if it walks off a map that has no name for that.
    pub fn action(&self, from: usize, step: Step, terms: &mut Terms) -> Option<Term> {
        let words = &self.words;
        let here = self.cell_terms[from]?;
        if step.is_push {
            return Some(terms.compound(words.push, &[here, words.directions[step.direction as usize]]));
        }
        let to = step.direction.from(from, self.level.width);
        let there = self.cell_terms[to].or_else(|| counted_cell(&self.level, to, terms))?;
        Some(terms.compound(words.walk, &[here, there]))
    }

    /// The cell that an action starts from, and its step.
    pub fn step_of(&self, action: Term, terms: &mut Terms) -> Option<(usize, Step)> {
        let from = *self.cells.get(terms.arguments(action).first()?)?;
        let both_kinds = |direction| [false, true].map(|is_push| Step { direction, is_push });
        let mut steps = Direction::ALL.into_iter().flat_map(both_kinds);
        steps.find(|&step| self.action(from, step, terms) == Some(action)).map(|step| (from, step))
    }

    /// The cell that a fluent puts the agent or a crate on, with the crate's class if it is about one.
    pub fn locate(&self, atom: Term, terms: &Terms) -> Option<(usize, Option<usize>)> {
        match terms.parts(atom)? {
            (name, [cell]) if name == self.words.agent => Some((*self.cells.get(cell)?, None)),
            (name, [item, cell]) if name == self.words.crate_at => {
                Some((*self.cells.get(cell)?, Some(self.level.crates[*self.crates.get(item)?].class)))
            }
            _ => None,
        }
    }

    /// Puts the level's agent and crates where these fluents have them.
    pub fn rearrange(&mut self, atoms: &[Term], terms: &Terms) {
        for &atom in atoms {
            let Some((cell, class)) = self.locate(atom, terms) else { continue };
            match class {
                None => self.level.agent = cell,
                Some(_) => self.level.crates[self.crates[&terms.arguments(atom)[0]]].cell = cell,
            }
        }
    }

    /// The cell that a step leaves the agent on. Wrong axioms may allow a step off the map, which goes nowhere.
    pub fn destination(&self, from: usize, step: Step) -> usize {
        let to = step.direction.from(from, self.level.width);
        if self.level.is_inside(to) { to } else { from }
    }

    /// The cells that the agent is on: one, unless the axioms are wrong.
    pub fn agents(&self, reasoner: &mut Reasoner, state: &State) -> Result<SmallVec<[usize; 1]>, Stop> {
        let answers = reasoner.solutions(self.words.agent, &[None, Some(state.situation())], state)?;
        Ok(answers.iter().filter_map(|answer| self.cells.get(&answer[0]).copied()).collect())
    }

    pub fn has_crate(&self, cell: usize, reasoner: &mut Reasoner, state: &State) -> Result<bool, Stop> {
        let Some(cell) = self.cell_terms[cell] else { return Ok(false) };
        let arguments = [None, Some(cell), Some(state.situation())];
        Ok(!reasoner.solutions(self.words.crate_at, &arguments, state)?.is_empty())
    }

    /// The level with its crates and its agent where the axioms say they are.
    pub fn level_in(&self, reasoner: &mut Reasoner, state: &State) -> Result<Level, Stop> {
        let answers =
            reasoner.solutions(self.words.crate_at, &[None, None, Some(state.situation())], state)?;
        let crates = answers.iter().filter_map(|answer| {
            let item = &self.level.crates[*self.crates.get(&answer[0])?];
            Some(Crate { cell: *self.cells.get(&answer[1])?, ..item.clone() })
        });
        let agent = self.agents(reasoner, state)?.first().copied().unwrap_or(self.level.agent);
        Ok(Level { agent, crates: crates.collect(), ..self.level.clone() })
    }

    fn map_facts(&self, crate_terms: &[Term], terms: &mut Terms) -> Vec<Term> {
        let Self { level, words, cell_terms, .. } = self;
        let mut facts = Vec::new();
        for (cell, term) in cell_terms.iter().enumerate() {
            let Some(here) = *term else { continue };
            for direction in [Direction::North, Direction::East] {
                let Some(there) = cell_terms[direction.from(cell, level.width)] else { continue };
                let name = words.directions[direction as usize];
                facts.push(terms.compound(words.connected, &[here, there, name]));
            }
        }
        let s0 = terms.compound(Symbol::S0, &[]);
        facts.extend(cell_terms[level.agent].map(|cell| terms.compound(words.agent, &[cell, s0])));
        for (item, &name) in level.crates.iter().zip(crate_terms) {
            facts.extend(cell_terms[item.cell].map(|cell| terms.compound(words.crate_at, &[name, cell, s0])));
        }
        facts
    }

    /// The facts, and whether they need [`TARGET_RULE`].
    fn target_facts(&self, crate_terms: &[Term], terms: &mut Terms) -> (Vec<Clause>, bool) {
        let target = self.words.target;
        let mut facts = Vec::new();
        let mut needs_rule = false;
        for (index, class) in self.level.classes.iter().enumerate() {
            let cells: Vec<Term> = class.targets.iter().filter_map(|&cell| self.cell_terms[cell]).collect();
            let members = self.level.crates.iter().zip(crate_terms).filter(|(item, _)| item.class == index);
            let members: Vec<Term> = members.map(|(_, &name)| name).collect();
            if self.level.classes.len() == 1 && class.letter.is_none() {
                let any = terms.variable(0);
                let variables = std::sync::Arc::<[Box<str>]>::from(["_".into()]);
                for &cell in &cells {
                    let fact = Clause::fact(terms.compound(target, &[any, cell]));
                    facts.push(Clause { variables: variables.clone(), ..fact });
                }
            } else if members.len() * cells.len() <= MOST_PAIRS {
                let pairs = members.iter().flat_map(|&name| cells.iter().map(move |&cell| [name, cell]));
                facts.extend(pairs.map(|pair| Clause::fact(terms.compound(target, &pair))));
            } else {
                let class = terms.integer(index as i64 + 1);
                let mut add =
                    |name: &str, pair: [Term; 2]| facts.push(Clause::fact(terms.named(name, &pair)));
                members.iter().for_each(|&name| add("crate_class", [name, class]));
                cells.iter().for_each(|&cell| add("class_target", [class, cell]));
                needs_rule = true;
            }
        }
        (facts, needs_rule)
    }
}

/// `loc3-2` is the term `-(loc3, 2)`.
fn counted_cell(level: &Level, cell: usize, terms: &mut Terms) -> Option<Term> {
    let (column, row) = level.coordinates(cell)?;
    let parts = [terms.named(&format!("loc{column}"), &[]), terms.integer(row as i64)];
    Some(terms.named("-", &parts))
}

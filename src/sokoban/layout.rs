//! Facts to a level: lays the part of the map that the agent can walk out on a plane grid.

use super::binding::LevelBinding;
use super::embedding::{Embedding, Exits, GridPoint, beside};
use super::engine::out_of_reach;
use super::facts::Vocabulary;
use super::level::CellNames;
use super::{Class, Crate, Direction, Level};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::hash::{Map, Set};
use crate::kb::{Reasoner, State};
use crate::limits::{BOARD_SIDE, BOARD_TOO_LARGE};
use crate::logic::{Arguments, Functor, Symbol, Term, distinct};
use crate::stop::Stop;
use crate::theory::Theory;

const MOST_WARNINGS: usize = 10;

/// The level that a theory's facts describe.
pub struct LevelLayout {
    pub binding: LevelBinding,
    /// Why there is no plan, if a crate is both off the walkable map and off its target.
    pub stranded: Option<String>,
    pub warnings: Vec<Diagnostic>,
}

/// The error is [`Stop::Undetermined`] if the facts are sound but determine no grid, so that only the general
/// planner can take them.
pub fn lay_out(reasoner: &mut Reasoner, start: &State) -> Result<LevelLayout, Stop> {
    let words = Vocabulary::new(&mut reasoner.theory.terms);
    let mut reader = FactReader { reasoner, start, words, mentioned: Set::default(), warnings: Vec::new() };
    let agent = reader.agent()?;
    let exits = reader.exits()?;
    let embedding = reader.embed(agent, &exits)?;
    let too_large = || reader.error(Functor(words.connected, 3), &[], BOARD_TOO_LARGE);
    let raster = embedding.raster(BOARD_SIDE).ok_or_else(too_large)?;
    let names = raster.squares.iter().map(|(&cell, &square)| (square, reader.show(cell)));
    let mut level = raster.empty_level(raster.squares[&agent], CellNames::Given(names.collect()));
    reader.check_mentioned(agent, Functor(words.agent, 2));
    let singled_out = reader.crates_with_own_targets();
    let mut crate_terms = Vec::new();
    let mut stranded = None;
    let mut classes = Map::default();
    let mut common_class = None;
    for (name, place) in reader.crates(agent)? {
        let Some(&cell) = raster.squares.get(&place) else {
            if stranded.is_none() && !reader.is_target(name, place)? {
                stranded = Some(out_of_reach(&reader.show(name), &reader.show(place)));
            }
            continue;
        };
        let is_common = singled_out.as_ref().is_some_and(|names| !names.contains(&name));
        let class = match common_class.filter(|_| is_common) {
            Some(class) => class,
            None => {
                let targets = reader.targets(name, &embedding.cells)?;
                let squares = targets.iter().filter_map(|target| raster.squares.get(target).copied());
                class_for(squares.collect(), &mut classes, &mut level)
            }
        };
        if is_common {
            common_class = Some(class);
        }
        level.crates.push(Crate { name: reader.show(name), cell, class });
        crate_terms.push(name);
    }
    assign_letters(&mut level);
    let binding = LevelBinding::new(level, words, raster.squares, &crate_terms);
    Ok(LevelLayout { binding, stranded, warnings: reader.warnings })
}

fn class_for(mut targets: Vec<usize>, classes: &mut Map<Vec<usize>, usize>, level: &mut Level) -> usize {
    targets.sort_unstable();
    targets.dedup();
    *classes.entry(targets).or_insert_with_key(|targets| {
        level.classes.push(Class { letter: None, targets: targets.clone() });
        level.classes.len() - 1
    })
}

/// Asks a theory for its map, agent, crates and targets, and reports what is wrong with them.
struct FactReader<'a> {
    reasoner: &'a mut Reasoner,
    start: &'a State,
    words: Vocabulary,
    /// The cells that `connected` mentions, and those that there has been a warning about.
    mentioned: Set<Term>,
    warnings: Vec<Diagnostic>,
}

impl FactReader<'_> {
    fn agent(&mut self) -> Result<Term, Stop> {
        let functor = Functor(self.words.agent, 2);
        match self.at_start(functor)?[..] {
            [] => {
                let message = "the level has no agent: it needs a fact agent(Cell, s0)";
                Err(self.error(functor, &[], message).into())
            }
            [(cell, _)] => Ok(cell),
            [(first, _), (second, _), ..] => {
                let [one, other] = [first, second].map(|cell| self.show(cell));
                let message = format!("the level has two agents: on {one} and on {other}");
                Err(self.error(functor, &[second], message).into())
            }
        }
    }

    /// Each crate with its cell.
    fn crates(&mut self, agent: Term) -> Result<Vec<(Term, Term)>, Stop> {
        let functor = Functor(self.words.crate_at, 3);
        let crates = self.at_start(functor)?;
        let mut names = Set::default();
        let mut taken = Set::from_iter([agent]);
        for &(name, cell) in &crates {
            if !names.insert(name) {
                let message = format!("crate {} starts on two cells", self.show(name));
                return Err(self.error(functor, &[name, cell], message).into());
            }
            if !taken.insert(cell) {
                let [item, place] = [name, cell].map(|term| self.show(term));
                let message = format!("crate {item} starts on {place}, where the agent or another crate is");
                return Err(self.error(functor, &[name, cell], message).into());
            }
            self.check_mentioned(cell, functor);
        }
        Ok(crates)
    }

    /// The first two arguments of a fluent's distinct atoms in `s0`.
    fn at_start(&mut self, functor: Functor) -> Result<Vec<(Term, Term)>, Stop> {
        let theory @ Theory { rules, terms, .. } = &self.reasoner.theory;
        let mut facts = rules.clauses(functor).iter().filter(|clause| clause.body.is_none());
        let is_initial = |head: Term| terms.arguments(head).ends_with(&[self.start.situation()]);
        if let Some(open) = facts.find(|fact| !terms.is_ground(fact.head) && is_initial(fact.head)) {
            return Err(theory.error(open.span, self.has_a_variable(open.head)).into());
        }
        let mut arguments = vec![None; functor.1];
        arguments[functor.1 - 1] = Some(self.start.situation());
        let answers = self.ground_solutions(functor.0, &arguments)?;
        Ok(distinct(answers.iter().map(|answer| (answer[0], answer[1]))))
    }

    fn exits(&mut self) -> Result<Exits<Term>, Stop> {
        let mut exits = Exits::default();
        for answer in self.ground_solutions(self.words.connected, &[None; 3])? {
            exits.entry(answer[0]).or_default().push((answer[1], answer[2]));
            self.mentioned.extend(&answer[..2]);
        }
        Ok(exits)
    }

    /// The crates that `target` facts name; all others share their targets. Returns `None` if `target` has rules.
    fn crates_with_own_targets(&self) -> Option<Set<Term>> {
        let theory = &self.reasoner.theory;
        let mut names = Set::default();
        for clause in theory.rules.clauses(Functor(self.words.target, 2)) {
            let &[name, cell] = theory.terms.arguments(clause.head) else { return None };
            let is_plain = theory.terms.is_ground(name) || theory.terms.is_variable(name);
            if clause.body.is_some() || !is_plain || !theory.terms.is_ground(cell) {
                return None;
            }
            names.insert(name);
        }
        Some(names)
    }

    /// A crate's targets. Where they cannot be listed, each cell is asked about, as the goal does.
    fn targets(&mut self, name: Term, cells: &[Term]) -> Result<Vec<Term>, Stop> {
        if let Ok((answers, true)) = self.reasoner.listing(self.words.target, &[Some(name), None], self.start)
            && answers.iter().all(|answer| self.reasoner.terms().is_ground(answer[1]))
        {
            answers.iter().for_each(|answer| self.check_mentioned(answer[1], Functor(self.words.target, 2)));
            return Ok(answers.iter().map(|answer| answer[1]).collect());
        }
        let mut targets = Vec::new();
        for &cell in cells {
            if self.is_target(name, cell)? {
                targets.push(cell);
            }
        }
        Ok(targets)
    }

    fn is_target(&mut self, name: Term, cell: Term) -> Result<bool, Stop> {
        self.reasoner.holds(self.words.target, &[name, cell], self.start)
    }

    fn ground_solutions(&mut self, name: Symbol, arguments: &[Option<Term>]) -> Result<Vec<Arguments>, Stop> {
        let (answers, is_exact) = self.reasoner.listing(name, arguments, self.start)?;
        let functor = Functor(name, arguments.len());
        if !is_exact {
            let name = self.reasoner.terms().show_functor(functor);
            let message =
                format!("{name} cannot be listed: a cut or a test in its rules meets an unbound variable");
            return Err(Stop::Undetermined(self.error(functor, &[], message)));
        }
        let terms = &mut self.reasoner.theory.terms;
        let is_open = |answer: &&Arguments| !answer.iter().all(|&term| terms.is_ground(term));
        let Some(open) = answers.iter().find(is_open) else { return Ok(answers) };
        let fact = terms.compound(name, open);
        Err(self.error(functor, &[], self.has_a_variable(fact)).into())
    }

    fn has_a_variable(&self, fact: Term) -> String {
        format!("{} has a variable in it; names start with a lower-case letter", self.show(fact))
    }

    /// Gives each walkable cell its point, and checks that points are neighbours exactly where cells are connected.
    fn embed(&self, agent: Term, exits: &Exits<Term>) -> Result<Embedding, Stop> {
        let refusal = |from: Term, to: Term, why: String| {
            let message = format!("the map is no plane grid: {why}");
            Stop::Undetermined(self.error(Functor(self.words.connected, 3), &[from, to], message))
        };
        let directions = || Direction::ALL.into_iter().zip(self.words.directions);
        let direction_of = |label: Term| Some(directions().find(|&(_, name)| name == label)?.0);
        let contradiction = |(from, to, label): (Term, Term, Term)| {
            let [from_name, to_name, name] = [from, to, label].map(|term| self.show(term));
            let why = match direction_of(label) {
                Some(_) => format!("by the other facts, {to_name} cannot lie {name} of {from_name}"),
                None => format!("{name} is not north, east, south or west"),
            };
            refusal(from, to, why)
        };
        let embedding = Embedding::by_directions(agent, exits, direction_of).map_err(contradiction)?;
        let points = &embedding.points;
        let cell_at: Map<GridPoint, Term> = points.iter().map(|(&cell, &point)| (point, cell)).collect();
        for &from in &embedding.cells {
            for (direction, name) in directions() {
                if let Some(&to) = cell_at.get(&beside(points[&from], direction))
                    && !exits.get(&from).is_some_and(|exits| exits.contains(&(to, name)))
                {
                    let fact =
                        format!("connected({}, {}, {})", self.show(from), self.show(to), direction.name());
                    let why = format!("two cells lie side by side, but {fact} does not hold");
                    return Err(refusal(from, to, why));
                }
            }
        }
        let edges = exits.iter().flat_map(|(&from, exits)| exits.iter().map(move |exit| (from, exit.0)));
        let entrances = edges.filter(|(from, to)| !points.contains_key(from) && points.contains_key(to));
        let Some((from, to)) = entrances.min() else { return Ok(embedding) };
        let [from_name, to_name] = [from, to].map(|cell| self.show(cell));
        let why = format!(
            "the way from {from_name} to {to_name} has no way back, since only north and east facts are mirrored"
        );
        Err(refusal(from, to, why))
    }

    fn check_mentioned(&mut self, cell: Term, functor: Functor) {
        if self.warnings.len() < MOST_WARNINGS && self.mentioned.insert(cell) {
            let message = format!("no connected fact mentions the cell {}", self.show(cell));
            self.warnings.push(self.error(functor, &[cell], message).into_warning(Code::Level));
        }
    }

    /// An error at the last fact of this predicate that has the most of these arguments.
    fn error(&self, functor: Functor, mentions: &[Term], message: impl Into<String>) -> Error {
        let theory = &self.reasoner.theory;
        let facts = theory.rules.clauses(functor).iter().filter(|clause| clause.body.is_none());
        let best = facts.max_by_key(|fact| {
            let arguments = theory.terms.arguments(fact.head);
            let mentioned = mentions.iter().filter(|term| arguments.contains(term)).count();
            (mentioned, !theory.terms.is_ground(fact.head))
        });
        theory.error(best.and_then(|fact| fact.span), message)
    }

    fn show(&self, term: Term) -> String {
        self.reasoner.terms().show(term)
    }
}

/// Draws a crate called `a` or `crate-a` as A where it can, and any other with a letter that is left.
fn assign_letters(level: &mut Level) {
    if level.classes.len() < 2 {
        return;
    }
    let mut unused: Vec<char> = ('a'..='z').collect();
    for takes_any in [false, true] {
        for item in &level.crates {
            let preferred = item.name.chars().next_back().map(|last| last.to_ascii_lowercase());
            let index = unused.iter().position(|&letter| takes_any || Some(letter) == preferred);
            let class = &mut level.classes[item.class];
            class.letter = class.letter.or_else(|| index.map(|index| unused.remove(index)));
        }
    }
}

//! Facts to a level: lays the part of the map that the agent can walk out on a plane grid.

use super::engine::out_of_reach;
use super::facts::{Chart, Vocabulary};
use super::level::CellNames;
use super::{Class, Crate, Direction, Level, Terrain};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::hash::{Map, Set};
use crate::kb::{Reasoner, State};
use crate::limits::{BOARD_SIDE, BOARD_TOO_LARGE};
use crate::logic::{Arguments, Functor, Symbol, Term};
use crate::stop::Stop;

const MOST_WARNINGS: usize = 10;

pub struct Layout {
    pub chart: Chart,
    /// A crate off the walkable map is also off its target, so there is no plan.
    pub stranded: Option<String>,
    pub warnings: Vec<Diagnostic>,
}

/// Why facts could not be laid out as a level.
pub enum Misfit {
    Stop(Stop),
    /// The facts are sound, but only the general planner can take them.
    NoGrid(Error),
}

impl From<Stop> for Misfit {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Undetermined(error) => Self::NoGrid(error),
            stop => Self::Stop(stop),
        }
    }
}

/// Column and row, from the agent's cell.
type Point = (isize, isize);

pub fn lay_out(reasoner: &mut Reasoner, start: &State) -> Result<Layout, Misfit> {
    let words = Vocabulary::new(&mut reasoner.theory.terms);
    let mut surveyor = Surveyor { reasoner, start, words, mentioned: Set::default(), warnings: Vec::new() };
    let (agent, exits) = (surveyor.agent()?, surveyor.exits()?);
    let points = surveyor.embed(agent, &exits)?;
    let (mut level, cell_terms) = surveyor.draw(&points);
    let cells: Map<Term, usize> =
        cell_terms.iter().zip(0..).filter_map(|(term, cell)| Some(((*term)?, cell))).collect();
    surveyor.check_mentioned(agent, Functor(words.agent, 2));
    level.agent = cells[&agent];
    let (mut crate_terms, mut stranded, mut classes) =
        (Vec::new(), None, Map::<Vec<usize>, usize>::default());
    let (singled_out, mut common_class) = (surveyor.crates_with_own_targets(), None);
    for (name, place) in surveyor.crates(agent)? {
        let Some(&cell) = cells.get(&place) else {
            if stranded.is_none() && !surveyor.is_target(name, place)? {
                stranded = Some(out_of_reach(&surveyor.show(name), &surveyor.show(place)));
            }
            continue;
        };
        let is_common = singled_out.as_ref().is_some_and(|names| !names.contains(&name));
        let class = match common_class.filter(|_| is_common) {
            Some(class) => class,
            None => {
                let targets = surveyor.targets(name, &points)?;
                class_for(
                    targets.iter().filter_map(|target| cells.get(target).copied()).collect(),
                    &mut classes,
                    &mut level,
                )
            }
        };
        common_class = common_class.or(is_common.then_some(class));
        level.crates.push(Crate { name: surveyor.reasoner.terms().show(name), cell, class });
        crate_terms.push(name);
    }
    assign_letters(&mut level);
    Ok(Layout {
        chart: Chart::new(level, words, cell_terms, &crate_terms),
        stranded,
        warnings: surveyor.warnings,
    })
}

fn class_for(mut targets: Vec<usize>, classes: &mut Map<Vec<usize>, usize>, level: &mut Level) -> usize {
    targets.sort_unstable();
    targets.dedup();
    *classes.entry(targets).or_insert_with_key(|targets| {
        level.classes.push(Class { letter: None, targets: targets.clone() });
        level.classes.len() - 1
    })
}

struct Surveyor<'a> {
    reasoner: &'a mut Reasoner,
    start: &'a State,
    words: Vocabulary,
    /// The cells that `connected` mentions, and those that there has been a warning about.
    mentioned: Set<Term>,
    warnings: Vec<Diagnostic>,
}

/// By cell: each neighbour with its direction.
type Exits = Map<Term, Vec<(Term, Term)>>;

impl Surveyor<'_> {
    fn agent(&mut self) -> Result<Term, Stop> {
        let functor = Functor(self.words.agent, 2);
        match self.at_start(functor)?[..] {
            [] => Err(self.error(
                functor,
                &[],
                "the level has no agent: it needs a fact agent(Cell, s0)".into(),
            )),
            [(cell, _)] => Ok(cell),
            [(first, _), (second, _), ..] => {
                let message =
                    format!("the level has two agents: on {} and on {}", self.show(first), self.show(second));
                Err(self.error(functor, &[second], message))
            }
        }
    }

    /// Each crate with its cell.
    fn crates(&mut self, agent: Term) -> Result<Vec<(Term, Term)>, Stop> {
        let functor = Functor(self.words.crate_at, 3);
        let crates = self.at_start(functor)?;
        let (mut names, mut taken) = (Set::default(), Set::from_iter([agent]));
        for &(name, cell) in &crates {
            if !names.insert(name) {
                return Err(self.error(
                    functor,
                    &[name, cell],
                    format!("crate {} starts on two cells", self.show(name)),
                ));
            }
            if !taken.insert(cell) {
                let message = format!(
                    "crate {} starts on {}, where the agent or another crate is",
                    self.show(name),
                    self.show(cell)
                );
                return Err(self.error(functor, &[name, cell], message));
            }
            self.check_mentioned(cell, functor);
        }
        Ok(crates)
    }

    /// The first two arguments of a fluent's distinct atoms in `s0`.
    fn at_start(&mut self, functor: Functor) -> Result<Vec<(Term, Term)>, Stop> {
        let (rules, terms) = (&self.reasoner.theory.rules, self.reasoner.terms());
        if let Some(open) = rules.clauses(functor).iter().find(|it| {
            it.body.is_none()
                && !terms.is_ground(it.head)
                && terms.arguments(it.head).ends_with(&[self.start.situation()])
        }) {
            return Err(self.reasoner.theory.error(open.span, self.has_a_variable(open.head)).into());
        }
        let mut arguments = vec![None; functor.1];
        arguments[functor.1 - 1] = Some(self.start.situation());
        let mut seen = Set::default();
        let answers = self.ground_solutions(functor.0, &arguments)?.into_iter();
        Ok(answers.map(|answer| (answer[0], answer[1])).filter(|&pair| seen.insert(pair)).collect())
    }

    fn exits(&mut self) -> Result<Exits, Stop> {
        let mut exits = Exits::default();
        for answer in self.ground_solutions(self.words.connected, &[None; 3])? {
            exits.entry(answer[0]).or_default().push((answer[1], answer[2]));
            self.mentioned.extend(&answer[..2]);
        }
        Ok(exits)
    }

    /// All other crates have the same targets. None unless plain facts show that.
    fn crates_with_own_targets(&self) -> Option<Set<Term>> {
        let (theory, mut names) = (&self.reasoner.theory, Set::default());
        for clause in theory.rules.clauses(Functor(self.words.target, 2)) {
            let &[name, cell] = theory.terms.arguments(clause.head) else { return None };
            let is_plain = theory.terms.is_ground(name) || theory.terms.is_variable(name);
            (clause.body.is_none() && is_plain && theory.terms.is_ground(cell))
                .then(|| names.insert(name))?;
        }
        Some(names)
    }

    /// Where they cannot be listed, each cell is asked about, as the goal does.
    fn targets(&mut self, name: Term, points: &[(Term, Point)]) -> Result<Vec<Term>, Stop> {
        if let Ok((answers, true)) = self.reasoner.listing(self.words.target, &[Some(name), None], self.start)
            && answers.iter().all(|answer| self.reasoner.terms().is_ground(answer[1]))
        {
            answers.iter().for_each(|answer| self.check_mentioned(answer[1], Functor(self.words.target, 2)));
            return Ok(answers.iter().map(|answer| answer[1]).collect());
        }
        let mut targets = Vec::new();
        for &(cell, _) in points {
            targets.extend(self.is_target(name, cell)?.then_some(cell));
        }
        Ok(targets)
    }

    fn is_target(&mut self, name: Term, cell: Term) -> Result<bool, Stop> {
        self.reasoner.holds(self.words.target, &[name, cell], self.start)
    }

    fn ground_solutions(&mut self, name: Symbol, arguments: &[Option<Term>]) -> Result<Vec<Arguments>, Stop> {
        let (answers, is_exact) = self.reasoner.listing(name, arguments, self.start)?;
        if !is_exact {
            let functor = Functor(name, arguments.len());
            let name = self.reasoner.terms().show_functor(functor);
            let message =
                format!("{name} cannot be listed: a cut or a test in its rules meets an unbound variable");
            return Err(Stop::Undetermined(self.error(functor, &[], message).into_error("")));
        }
        let terms = &mut self.reasoner.theory.terms;
        let Some(open) = answers.iter().find(|answer| !answer.iter().all(|&term| terms.is_ground(term)))
        else {
            return Ok(answers);
        };
        let fact = terms.compound(name, open);
        Err(self.error(Functor(name, arguments.len()), &[], self.has_a_variable(fact)))
    }

    fn has_a_variable(&self, fact: Term) -> String {
        format!("{} has a variable in it; names start with a lower-case letter", self.show(fact))
    }

    /// Gives each walkable cell its point, and checks that points are neighbours exactly where cells are connected.
    fn embed(&self, agent: Term, exits: &Exits) -> Result<Vec<(Term, Point)>, Misfit> {
        let refuse = |from: Term, to: Term, why: String| {
            let message = format!("the map is no plane grid: {why}");
            Err(Misfit::NoGrid(self.place(Functor(self.words.connected, 3), &[from, to], message)))
        };
        let exits_of = |cell: Term| exits.get(&cell).map_or(&[][..], Vec::as_slice);
        let (mut points, mut done) = (vec![(agent, (0, 0))], 0);
        let (mut point_of, mut cell_at) =
            (Map::from_iter([(agent, (0, 0))]), Map::from_iter([((0, 0), agent)]));
        while let Some(&(from, here)) = points.get(done) {
            for &(to, name) in exits_of(from) {
                let Some(index) = self.words.directions.iter().position(|&direction| direction == name)
                else {
                    return refuse(
                        from,
                        to,
                        format!("{} is not north, east, south or west", self.show(name)),
                    );
                };
                let (there, is_new) = (beside(here, Direction::ALL[index]), !point_of.contains_key(&to));
                if *point_of.entry(to).or_insert(there) != there || *cell_at.entry(there).or_insert(to) != to
                {
                    let [from_name, to_name, name] = [from, to, name].map(|term| self.show(term));
                    return refuse(
                        from,
                        to,
                        format!("by the other facts, {to_name} cannot lie {name} of {from_name}"),
                    );
                }
                points.extend(is_new.then_some((to, there)));
            }
            done += 1;
        }
        for &(from, here) in &points {
            for (direction, name) in Direction::ALL.into_iter().zip(self.words.directions) {
                if let Some(&to) =
                    cell_at.get(&beside(here, direction)).filter(|&&to| !exits_of(from).contains(&(to, name)))
                {
                    let fact =
                        format!("connected({}, {}, {})", self.show(from), self.show(to), direction.name());
                    return refuse(from, to, format!("two cells lie side by side, but {fact} does not hold"));
                }
            }
        }
        let entrances = exits.iter().flat_map(|(&from, exits)| exits.iter().map(move |exit| (from, exit.0)));
        if let Some((from, to)) =
            entrances.filter(|(from, to)| !point_of.contains_key(from) && point_of.contains_key(to)).min()
        {
            let (from_name, to_name) = (self.show(from), self.show(to));
            return refuse(
                from,
                to,
                format!(
                    "the way from {from_name} to {to_name} has no way back, since only north and east facts are mirrored"
                ),
            );
        }
        let ((left, top), (right, bottom)) = corners(&points);
        if (right - left).max(bottom - top) >= BOARD_SIDE as isize {
            return Err(self.error(Functor(self.words.connected, 3), &[], BOARD_TOO_LARGE.into()).into());
        }
        Ok(points)
    }

    /// An empty level with walls around the floor, and each cell's term.
    fn draw(&self, points: &[(Term, Point)]) -> (Level, Vec<Option<Term>>) {
        let ((left, top), (right, bottom)) = corners(points);
        let (width, height) = ((right - left + 3) as usize, (bottom - top + 3) as usize);
        let (mut terrain, mut cell_terms, mut names) =
            (vec![Terrain::Outside; width * height], vec![None; width * height], Map::default());
        for &(term, (x, y)) in points {
            let cell = (y - top + 1) as usize * width + (x - left + 1) as usize;
            [cell - width, cell, cell + width]
                .iter()
                .for_each(|&middle| terrain[middle - 1..=middle + 1].fill(Terrain::Wall));
            cell_terms[cell] = Some(term);
            names.insert(cell, self.show(term));
        }
        names.keys().for_each(|&cell: &usize| terrain[cell] = Terrain::Floor);
        let (crates, classes, decoration) = Default::default();
        (
            Level {
                width,
                terrain,
                agent: 0,
                crates,
                classes,
                decoration,
                cell_names: CellNames::Given(names),
            },
            cell_terms,
        )
    }

    fn check_mentioned(&mut self, cell: Term, functor: Functor) {
        if self.warnings.len() < MOST_WARNINGS && self.mentioned.insert(cell) {
            let message = format!("no connected fact mentions the cell {}", self.show(cell));
            self.warnings.push(self.place(functor, &[cell], message).into_warning(Code::Level));
        }
    }

    fn error(&self, functor: Functor, mentions: &[Term], message: String) -> Stop {
        self.place(functor, mentions, message).into()
    }

    /// At the last fact of this predicate that has the most of these arguments.
    fn place(&self, functor: Functor, mentions: &[Term], message: String) -> Error {
        let theory = &self.reasoner.theory;
        let facts = theory.rules.clauses(functor).iter().filter(|clause| clause.body.is_none());
        let best = facts.max_by_key(|fact| {
            let arguments = theory.terms.arguments(fact.head);
            (
                mentions.iter().filter(|term| arguments.contains(term)).count(),
                !theory.terms.is_ground(fact.head),
            )
        });
        theory.error(best.and_then(|fact| fact.span), message)
    }

    fn show(&self, term: Term) -> String {
        self.reasoner.terms().show(term)
    }
}

fn beside((x, y): Point, direction: Direction) -> Point {
    [(x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)][direction as usize]
}

fn corners(points: &[(Term, Point)]) -> (Point, Point) {
    points.iter().fold(((0, 0), (0, 0)), |(low, high), &(_, (x, y))| {
        ((x.min(low.0), y.min(low.1)), (x.max(high.0), y.max(high.1)))
    })
}

/// Draws a crate called `a` or `crate-a` as A where it can, and any other with a letter that is left.
fn assign_letters(level: &mut Level) {
    if level.classes.len() < 2 {
        return;
    }
    let mut unused: Vec<char> = ('a'..='z').collect();
    for takes_any in [false, true] {
        for item in &level.crates {
            let wish = item.name.chars().next_back().map(|last| last.to_ascii_lowercase());
            let index = unused.iter().position(|&letter| takes_any || Some(letter) == wish);
            let class = &mut level.classes[item.class];
            class.letter = class.letter.or_else(|| index.map(|index| unused.remove(index)));
        }
    }
}

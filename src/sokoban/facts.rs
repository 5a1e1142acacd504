//! A level as the facts of a theory, and the theory's terms back on the level.

use smallvec::SmallVec;

use super::{Crate, Direction, Level, Step};
use crate::diagnostic::{Error, Span};
use crate::hash::{Map, Set};
use crate::kb::{Predicate, Reasoner, State, Theory};
use crate::logic::{Clause, Formula, Functor, Symbol, Term, Terms};
use crate::stop::Stop;
use crate::syntax::prolog::{Loader, names_a_goal, withdraw, withdraw_at};

pub const AXIOMS: &str = include_str!("../../domains/sokoban.pl");
pub const AXIOMS_NAME: &str = "sokoban.pl";

/// More `target` facts than this, in a class of several crates, are stated as a rule instead.
const MOST_PAIRS: usize = 10_000;
const TARGET_RULE: &str = "target(Crate, Cell) :- crate_class(Crate, Class), class_target(Class, Cell).\n";

/// The names that the axioms and the levels agree on.
#[derive(Clone, Copy)]
pub struct Vocabulary {
    pub connected: Symbol,
    pub target: Symbol,
    pub agent: Symbol,
    pub crate_at: Symbol,
    walk: Symbol,
    push: Symbol,
    pub directions: [Term; 4],
}

impl Vocabulary {
    pub fn new(terms: &mut Terms) -> Self {
        let [connected, target, agent, crate_at, walk, push] =
            ["connected", "target", "agent", "crate", "move", "push"].map(|name| terms.symbol(name));
        let directions = Direction::ALL.map(|direction| terms.named(direction.name(), &[]));
        Self { connected, target, agent, crate_at, walk, push, directions }
    }

    pub fn functors(&self) -> [Functor; 4] {
        [
            Functor(self.connected, 3),
            Functor(self.target, 2),
            Functor(self.agent, 2),
            Functor(self.crate_at, 3),
        ]
    }
}

/// Whether a file without Poss, loaded alone, is meant for the built-in axioms. `successor` is the functor of
/// its own successor-state axioms, if it has any.
pub fn is_level(file: &mut Theory, successor: Option<Symbol>) -> bool {
    let [connected, target, agent, crates] = Vocabulary::new(&mut file.terms).functors();
    let has = |functor: Functor| !file.rules.clauses(functor).is_empty();
    let has_own_axiom = |fluent: Functor| {
        let calls_it = |part: &Formula| matches!(part, Formula::Atom(goal, _) if file.terms.functor(*goal) == Some(fluent));
        let mut bodies = file.rules.predicate(fluent).into_iter().flat_map(Predicate::bodies);
        bodies.any(|body| body.contains(&mut |part| calls_it(part)))
    };
    match successor {
        // Facts that lack their situation are a level's mistake.
        None => {
            [connected, agent, crates].into_iter().any(has)
                || has(Functor(agent.0, 1)) && has(Functor(crates.0, 2))
        }
        Some(Symbol::DO) => {
            let needs_no_goal = has(Functor::GOAL) || names_a_goal(file) || !has(target) && !has(crates);
            let is_complete =
                needs_no_goal && has_own_axiom(agent) && (has_own_axiom(crates) || !has(crates));
            has(connected) && has(agent) && !is_complete
        }
        Some(_) => false,
    }
}

/// Takes the map, the start and the targets out of a theory that has a start, so that its rules serve another level.
pub fn withdraw_level(theory: &mut Theory) {
    let functors @ [_, _, agent, _] = Vocabulary::new(&mut theory.terms).functors();
    let facts = |theory: &Theory, functor: Functor| -> Vec<Span> {
        // A successor-state axiom may have no body either.
        let is_fact = |clause: &&Clause| {
            let last = theory.terms.arguments(clause.head).last().and_then(|&it| theory.terms.parts(it));
            clause.body.is_none()
                && last.is_some_and(|(name, _)| ![Symbol::DO, Symbol::RESULT].contains(&name))
        };
        theory.rules.clauses(functor).iter().filter(is_fact).filter_map(|clause| clause.span).collect()
    };
    if !facts(theory, agent).is_empty() {
        functors.into_iter().for_each(|functor| withdraw_at(theory, functor, facts(theory, functor)));
    }
}

/// Refuses axioms whose agent or crates have their situation in another place than a level's facts do.
pub fn require_level_order(axioms: &Theory) -> Result<(), Error> {
    let terms = &axioms.terms;
    for predicate in axioms.rules.predicates() {
        let functor @ Functor(name, arity) = predicate.functor;
        if matches!((terms.name(name), arity), ("agent", 2) | ("crate", 3))
            && terms.written_position(functor).is_some()
        {
            let message = format!(
                "a level gives {} its situation last, and these axioms do not; write it last here too",
                terms.show_functor(functor)
            );
            return Err(axioms.error(predicate.clauses().first().and_then(|it| it.span), message));
        }
    }
    Ok(())
}

/// The predicates of a level's map and start that have facts, though no action or goal depends on them.
pub fn unread_facts(theory: &mut Theory) -> Vec<Functor> {
    let [connected, _, agent, crates] = Vocabulary::new(&mut theory.terms).functors();
    let mut pending = vec![Functor::POSS, Functor::GOAL, Functor(Symbol::PRIMITIVE_ACTION, 1)];
    let mut read = Set::default();
    while let Some(functor) = pending.pop() {
        if read.insert(functor) {
            for goal in theory.rules.clauses(functor).iter().flat_map(Clause::conjuncts) {
                goal.each_atom(&mut |term, _| pending.extend(theory.terms.functor(term)));
            }
        }
    }
    let has_facts = |functor: Functor| theory.rules.clauses(functor).iter().any(|it| it.body.is_none());
    [connected, agent, crates].into_iter().filter(|&it| !read.contains(&it) && has_facts(it)).collect()
}

/// A level together with the terms that a theory calls its cells and crates.
pub struct LevelBinding {
    pub level: Level,
    words: Vocabulary,
    /// By cell.
    cell_terms: Vec<Option<Term>>,
    cells: Map<Term, usize>,
    /// Indices into the level's crates.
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
        let chart = Self::new(level, words, cells, &crate_terms);
        let (mut facts, needs_rule) = chart.target_facts(&crate_terms, terms);
        facts.extend(chart.map_facts(&crate_terms, terms).into_iter().map(Clause::fact));
        if needs_rule {
            Loader::new(theory).load("level", TARGET_RULE, None)?;
        }
        let declared = words.functors().into_iter().try_for_each(|functor| theory.declare(functor).map(drop));
        let added = declared.and_then(|()| facts.into_iter().try_for_each(|fact| theory.add(fact)));
        added.map(|()| chart).map_err(|message| theory.error(None, message))
    }

    /// The action that a step from a cell stands for. None if it walks off a map that has no name for that.
    pub fn action(&self, from: usize, step: Step, terms: &mut Terms) -> Option<Term> {
        let (words, here) = (&self.words, self.cell_terms[from]?);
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
        let mut steps = Direction::ALL
            .into_iter()
            .flat_map(|direction| [false, true].map(|is_push| Step { direction, is_push }));
        steps.find(|&step| self.action(from, step, terms) == Some(action)).map(|step| (from, step))
    }

    /// The cell that a fluent puts the agent on; or a crate, and then with its class.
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
            match self.locate(atom, terms) {
                Some((cell, None)) => self.level.agent = cell,
                Some((cell, Some(_))) => {
                    self.level.crates[self.crates[&terms.arguments(atom)[0]]].cell = cell
                }
                None => {}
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
        Ok(!reasoner
            .solutions(self.words.crate_at, &[None, Some(cell), Some(state.situation())], state)?
            .is_empty())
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
        let (Self { level, words, cell_terms, .. }, mut facts) = (self, Vec::new());
        for (cell, term) in cell_terms.iter().enumerate() {
            for direction in [Direction::North, Direction::East] {
                if let Some(here) = *term
                    && let Some(there) = cell_terms[direction.from(cell, level.width)]
                {
                    facts.push(
                        terms.compound(words.connected, &[here, there, words.directions[direction as usize]]),
                    );
                }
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
        let (mut facts, mut needs_rule, target) = (Vec::new(), false, self.words.target);
        for (index, class) in self.level.classes.iter().enumerate() {
            let cells: Vec<Term> = class.targets.iter().filter_map(|&cell| self.cell_terms[cell]).collect();
            let members = self.level.crates.iter().zip(crate_terms).filter(|(item, _)| item.class == index);
            let members: Vec<Term> = members.map(|(_, &name)| name).collect();
            if self.level.classes.len() == 1 && class.letter.is_none() {
                let (any, variables) = (terms.variable(0), std::sync::Arc::<[Box<str>]>::from(["_".into()]));
                let fact = |&cell: &Term| Clause {
                    variables: variables.clone(),
                    ..Clause::fact(terms.compound(target, &[any, cell]))
                };
                facts.extend(cells.iter().map(fact));
            } else if members.len() * cells.len() <= MOST_PAIRS {
                let pairs = members.iter().flat_map(|&name| cells.iter().map(move |&cell| [name, cell]));
                facts.extend(pairs.map(|pair| Clause::fact(terms.compound(target, &pair))));
            } else {
                let class = terms.integer(index as i64 + 1);
                facts.extend(
                    members.iter().map(|&name| Clause::fact(terms.named("crate_class", &[name, class]))),
                );
                facts.extend(
                    cells.iter().map(|&cell| Clause::fact(terms.named("class_target", &[class, cell]))),
                );
                needs_rule = true;
            }
        }
        (facts, needs_rule)
    }
}

/// The axioms, with the map, the start and the targets that another theory has. Without targets there is no goal.
/// None if no agent is there at the start.
pub fn own_level(theory: &Theory, axioms: &Theory) -> Result<Option<Theory>, Stop> {
    let (mut reasoner, mut level) = (Reasoner::new(theory.clone()), axioms.clone());
    let (start, words) = (reasoner.initial_state()?, Vocabulary::new(&mut reasoner.theory.terms));
    let [connected, target, agent, crates] = words.functors();
    if let Some(&lacking) = [connected, agent, crates].iter().find(|&&it| theory.rules.clauses(it).is_empty())
    {
        let message = format!(
            "the built-in reference needs the facts of connected/3, agent/2 and crate/3, and there is no {}; with names of your own, take a level or a theory as the reference",
            reasoner.terms().show_functor(lacking)
        );
        return Err(theory.error(None, message).into());
    }
    let now = Some(start.situation());
    let mut questions = vec![(agent, vec![None, now]), (crates, vec![None, None, now])];
    // The ways back are the axioms' to derive, unless they are plain facts.
    questions.extend(
        words.directions[..2].iter().map(|&direction| (connected, vec![None, None, Some(direction)])),
    );
    let plain = theory.rules.clauses(connected).iter().filter(|clause| clause.body.is_none());
    let mut facts: Vec<Term> = plain.map(|clause| clause.head).collect();
    for (Functor(name, _), arguments) in questions {
        let answers = reasoner.solutions(name, &arguments, &start)?;
        facts.extend(answers.iter().map(|answer| reasoner.theory.terms.compound(name, answer)));
    }
    match theory.rules.clauses(target) {
        [] => withdraw(&mut level, Functor::GOAL, axioms.sources.len()),
        _ => facts.extend(targets(&mut reasoner, &start, &facts)?),
    }
    let mut known = Map::from_iter([(start.situation(), level.terms.compound(Symbol::S0, &[]))]);
    for fact in facts {
        let head = level.terms.import(reasoner.terms(), fact, &mut known);
        let variables = vec!["_".into(); level.terms.variable_count(head)].into();
        level
            .add(Clause { variables, ..Clause::fact(head) })
            .map_err(|message| theory.error(None, message))?;
    }
    let agent_here = Functor(Vocabulary::new(&mut level.terms).agent, 2);
    Ok((level.rules.clauses(agent_here).len() > axioms.rules.clauses(agent_here).len()).then_some(level))
}

/// The `target` facts that hold of the crates and cells which these facts name.
fn targets(reasoner: &mut Reasoner, start: &State, facts: &[Term]) -> Result<Vec<Term>, Stop> {
    let words = Vocabulary::new(&mut reasoner.theory.terms);
    let (answers, is_exact) = reasoner.listing(words.target, &[None, None], start)?;
    if is_exact {
        return Ok(answers
            .iter()
            .map(|answer| reasoner.theory.terms.compound(words.target, answer))
            .collect());
    }
    // A cut or a condition hides answers from a question with variables, so each pair is asked about by name.
    let mut crates = Vec::new();
    let mut cells = Vec::new();
    for &fact in facts {
        match reasoner.terms().parts(fact) {
            Some((name, &[from, to, _])) if name == words.connected => cells.extend([from, to]),
            Some((name, &[item, cell, _])) if name == words.crate_at => {
                crates.push(item);
                cells.push(cell);
            }
            _ => {}
        }
    }
    cells.sort_unstable();
    cells.dedup();
    let mut targets = Vec::new();
    for item in crates {
        for &cell in &cells {
            if reasoner.holds(words.target, &[item, cell], start)? {
                targets.push(reasoner.theory.terms.compound(words.target, &[item, cell]));
            }
        }
    }
    Ok(targets)
}

/// `loc3-2` is the term `-(loc3, 2)`.
fn counted_cell(level: &Level, cell: usize, terms: &mut Terms) -> Option<Term> {
    let (column, row) = level.coordinates(cell)?;
    let parts = [terms.named(&format!("loc{column}"), &[]), terms.integer(row as i64)];
    Some(terms.named("-", &parts))
}

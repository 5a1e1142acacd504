//! Reads a theory as Sokoban in its author's own vocabulary: which atoms are the map, the agent and the crates, and
//! which actions are the steps.
//!
//! A mapping is a guess. What is claimed under it is either proved, or replayed through both theories.

mod actions;
mod fluents;
mod geometry;
mod level;
mod picture;
mod reading;
mod restatement;
mod sample_level;
mod statics;
mod survey;
mod words;

use self::fluents::FluentGuess;
pub use self::level::{CellForm, GridLevel, Target};
use self::reading::{CRATE, Meaning, Reading};
pub use self::restatement::{ReferenceGoal, ReferenceTargets, Restatement};
pub use self::sample_level::with_a_level;
use self::statics::StaticsReader;
use self::survey::{Survey, answered};
use super::goal_terms::goal_terms;
use crate::diagnostic::Span;
use crate::hash::{Map, Set};
use crate::logic::{Clause, Formula, Functor, Symbol, Term, Terms, distinct};
use crate::proof::Domain;
use crate::search::Budget;
use crate::sokoban::embedding::beside;
use crate::sokoban::facts::has_built_in_names;
use crate::sokoban::{Direction, Step};
use crate::stop::Stop;
use crate::theory::{ActionTheory, Role, Theory, start_symbol};

/// A theory split into its rules and its level, with the meaning of each thing that the level says.
#[derive(Clone)]
pub struct Mapping {
    /// Its terms are those of everything here. It has no goal if that belongs to the level.
    pub domain: Domain,
    readings: Vec<Reading>,
    pub form: CellForm,
    /// The theory's own level.
    pub level: GridLevel,
    pub goal: GoalForm,
    /// The clauses of a goal that belongs to the level.
    pub own_goal: Vec<Clause>,
    /// The rules name every crate, so a level can have no others.
    pub has_fixed_crates: bool,
    /// The rules name some crate.
    pub names_a_crate: bool,
    /// Poss or a fluent depends on the targets.
    pub reads_targets: bool,
    pub goal_reads_targets: bool,
    /// Each step of Sokoban has an action that is possible and has the right effects, in a corridor.
    pub is_faithful: bool,
    /// The static facts of the theory's own level are just those that [`Self::facts_of`] gives.
    pub has_regular_map: bool,
    /// So are its fluents at the start.
    pub has_regular_start: bool,
    /// False if the level is a corridor, and does not show how a map runs across it.
    pub has_both_axes: bool,
    /// The predicates whose rules were taken for a way to write the level. Other levels give them as facts.
    pub computed: Vec<Functor>,
    /// A predicate whose rules are about the theory's own board, so that it can be compared on no other.
    pub board_rule: Option<Functor>,
    /// The fluents that have no meaning in Sokoban.
    pub helpers: Vec<Functor>,
}

/// How a theory says where the crates should end.
#[derive(Clone)]
pub enum GoalForm {
    Absent,
    /// By a rule for all levels.
    Rule,
    /// By a goal about its own level, which may ask for these targets.
    OfTheLevel(Vec<Target>),
}

/// What a theory has that no mapping was found for.
pub struct Unmapped {
    /// A sentence without its full stop.
    pub reason: String,
    pub span: Option<Span>,
}

impl Mapping {
    /// Only a limit is an error.
    pub fn find(program: &Theory, budget: &Budget) -> Result<Result<Self, Unmapped>, Stop> {
        let theory = ActionTheory::new(program);
        let unmapped = |reason: &str| Ok(Err(Unmapped { reason: reason.into(), span: None }));
        if program.rules.is_datalog() || !theory.has_instance() {
            return unmapped("it has no level of its own");
        }
        let Some(mut survey) = answered(Survey::new(&theory, budget))? else {
            return unmapped("its start cannot be worked out");
        };
        survey.points = geometry::floor(&mut survey)?;
        if survey.points.is_empty() {
            return unmapped("no facts or coordinates lay its cells out as a grid");
        }
        let mut best: Option<(f64, Result<Self, Unmapped>)> = None;
        for guess in fluents::guesses(&mut survey) {
            let mut mapping = Self::of(guess.clone(), &mut survey, false)?;
            if mapping.is_err() {
                mapping = Self::of(guess, &mut survey, true)?;
            }
            let fit = mapping.as_mut().map_or(Ok(-1.0), |mapping| mapping.read_actions(budget))?;
            if best.as_ref().is_none_or(|best| fit > best.0) {
                best = Some((fit, mapping));
            }
            if fit == 1.0 {
                break;
            }
        }
        match best {
            Some((0.0, Ok(_))) if !has_built_in_names(program) => {
                unmapped("none of its actions walks or pushes")
            }
            Some((_, mapping)) => Ok(mapping),
            None => unmapped("no fluents put one agent and some crates on different cells at the start"),
        }
    }

    fn of(
        guess: FluentGuess,
        survey: &mut Survey,
        keeps_board_rules: bool,
    ) -> Result<Result<Self, Unmapped>, Stop> {
        let theory = survey.theory;
        let FluentGuess { mut level, mut readings, is_regular: has_regular_start, unexplained } = guess;
        let mapped = distinct(readings.iter().map(|reading| survey.fluent_of(reading.pattern)));
        let mut reader = StaticsReader::new(survey, &mut level);
        reader.keeps_board_rules = keeps_board_rules;
        for root in [Functor::POSS, Functor::DECLARATION].into_iter().chain(mapped.iter().copied()) {
            reader.visit(root)?;
        }
        if let Some(functor) = unexplained.or(reader.unexplained) {
            let reason = format!(
                "{} says something about its level that Sokoban has no counterpart for",
                theory.name(functor)
            );
            return Ok(Err(Unmapped { reason, span: theory.first_span(functor) }));
        }
        reader.keeps_board_rules = false;
        let is_goal_explained = reader.visit(Functor::GOAL)?;
        let mut is_goal_a_rule = is_goal_explained;
        if let Some(target) = theory.terms.find_symbol("target") {
            reader.visit(Functor(target, 2))?;
        }
        let has_both_axes = reader.add_the_other_axis();
        let mut facts = Set::default();
        for predicate in theory.predicates() {
            if reader.survey.is_static(predicate.functor) {
                facts.extend(reader.facts_of_the_level(predicate.functor));
            }
        }
        let mut given: Set<Functor> =
            reader.readings.iter().map(|it| reader.survey.functor_of(it.pattern)).collect();
        given.extend(&mapped);
        let mut domain = Domain::of(theory, given, |clause| {
            let functor = theory.functor(clause.head);
            let head = reader.survey.packed(clause.head);
            match theory.role(clause) {
                Role::Start => mapped.contains(&functor) || !reader.survey.cells_in(head).is_empty(),
                _ => reader.replaced.contains(&functor) || clause.body.is_none() && facts.contains(&head),
            }
        });
        let mut named_crates = Set::default();
        for clause in domain.rules.rules.own_predicates().flat_map(|predicate| predicate.clauses()) {
            let functor = theory.functor(clause.head);
            let atoms = reader.survey.atoms_of(clause);
            if reader.survey.dynamics.contains(&functor) || mapped.contains(&functor) {
                named_crates.extend(atoms.iter().flat_map(|&atom| reader.crates_in(atom)));
            } else if reader.survey.used.contains(&functor) {
                is_goal_a_rule &=
                    !theory.is_fluent(functor) && !atoms.iter().any(|&atom| reader.names_a_thing(atom));
            }
        }
        let goal = match theory.program.has_goal() {
            false => GoalForm::Absent,
            true if is_goal_a_rule && !reader.level.targets.is_empty() => GoalForm::Rule,
            true if is_goal_explained => GoalForm::OfTheLevel(targets_in_the_goal(&mut reader)),
            true => GoalForm::OfTheLevel(Vec::new()),
        };
        let own_goal = if let GoalForm::OfTheLevel(_) = goal { theory.clauses(Functor::GOAL) } else { &[] };
        if !own_goal.is_empty() {
            domain.remove(Functor::GOAL);
        }
        let StaticsReader { readings: statics, is_regular, replaced, board_rule, .. } = reader;
        let derives_its_start = |&fluent: &Functor| {
            theory.clauses(fluent).iter().any(|it| it.body.is_some() && theory.is_about_the_start(it))
        };
        let mut computed: Vec<Functor> =
            replaced.iter().copied().chain(mapped.iter().copied().filter(derives_its_start)).collect();
        computed.sort_unstable();
        // A rule that gets even its own level wrong is no way to write a level.
        let board_rule = board_rule.or(replaced.into_iter().min().filter(|_| !is_regular));
        let has_targets = |predicates: &Set<Functor>| {
            statics
                .iter()
                .any(|it| it.meaning.is_target() && predicates.contains(&survey.functor_of(it.pattern)))
        };
        let [reads_targets, goal_reads_targets] = [&survey.dynamics, &survey.used].map(has_targets);
        readings.splice(0..0, statics);
        domain.rules.terms.clone_from(survey.reasoner.terms());
        let has_negative_coordinate =
            survey.form != CellForm::Name && level.floor.keys().any(|&(x, y)| x < 0 || y > 0);
        Ok(Ok(Self {
            domain,
            readings,
            form: survey.form,
            goal,
            own_goal: own_goal.to_vec(),
            has_fixed_crates: named_crates.len() == level.crates.len() && level.crates.len() > 1,
            names_a_crate: !named_crates.is_empty(),
            reads_targets,
            goal_reads_targets,
            is_faithful: false,
            has_regular_map: is_regular && is_goal_explained && !has_negative_coordinate,
            has_regular_start,
            has_both_axes,
            computed,
            board_rule,
            helpers: theory.fluents.iter().copied().filter(|fluent| !mapped.contains(fluent)).collect(),
            level,
        }))
    }

    /// Whether each predicate that a root depends on either has all its clauses in the domain, or is given by every level.
    pub fn keeps_what_is_behind(&self, theory: &Theory, root: Functor) -> bool {
        let is_whole = |functor: Functor| {
            self.domain.rules.rules.clauses(functor).len() == theory.rules.clauses(functor).len()
        };
        let is_given = |functor: Functor| self.domain.given.contains(&functor);
        let behind = self.domain.rules.rules.reachable(&self.domain.rules.terms, &[root], |_| true);
        behind.into_iter().all(|functor| is_whole(functor) || is_given(functor))
    }

    /// Whether the theory writes its level and its actions just as another does.
    pub fn has_vocabulary_of(&mut self, other: &mut Self) -> bool {
        self.glossary() == other.glossary() && self.domain.successor == other.domain.successor
    }

    /// From now on, a goal that is a rule for all levels is compared on the theory's own alone.
    pub fn treat_goal_as_instance(&mut self) {
        if let GoalForm::Rule = self.goal {
            self.own_goal = self.domain.rules.rules.clauses(Functor::GOAL).to_vec();
            self.domain.remove(Functor::GOAL);
            self.goal = GoalForm::OfTheLevel(Vec::new());
        }
    }

    /// How the theory writes where the agent and the crates are, and which cell lies east of which.
    pub fn level_patterns(&mut self) -> Vec<String> {
        let meanings = [Meaning::Agent, Meaning::Crate, Meaning::Link(Direction::East)];
        let readings =
            meanings.into_iter().filter_map(|meaning| self.readings.iter().find(|it| it.meaning == meaning));
        readings.map(|reading| reading.show(self.form, &mut self.domain.rules.terms)).collect()
    }

    pub fn terms(&mut self) -> &mut Terms {
        &mut self.domain.rules.terms
    }

    /// The directions in which the theory's levels are known to run.
    pub fn directions(&self) -> Vec<Direction> {
        let runs = |&direction: &Direction| {
            self.level.floor.keys().any(|&it| self.level.floor.contains_key(&beside(it, direction)))
        };
        Direction::ALL.into_iter().filter(|direction| self.has_both_axes || runs(direction)).collect()
    }

    pub fn has_open_targets(&self) -> bool {
        let targets = if let GoalForm::OfTheLevel(targets) = &self.goal
            && self.level.targets.is_empty()
        {
            targets
        } else {
            &self.level.targets
        };
        targets.iter().any(|target| target.owner.is_none())
            || !fluents::names_crates(&self.readings, &self.domain.rules.terms)
    }

    /// Whether it could write a target for one crate alone, though its own level has only open ones.
    pub fn could_own_targets(&self) -> bool {
        let terms = &self.domain.rules.terms;
        let has_owner = |reading: &Reading| terms.variables(reading.pattern).contains(&(CRATE as u32));
        self.has_open_targets() && self.readings.iter().any(|it| it.meaning.is_target() && has_owner(it))
    }

    /// Whether each crate of the theory's own level has one target, which no other has.
    pub fn has_one_target_each(&self) -> bool {
        let GridLevel { targets, crates, .. } = &self.level;
        let owners = distinct(targets.iter().filter_map(|target| target.owner));
        [owners.len(), targets.len(), distinct(targets.iter().map(|it| it.point)).len()] == [crates.len(); 3]
    }

    /// The names that a crate cannot have, since the theory would take it for something else.
    pub fn reserved_names(&self) -> Vec<Term> {
        let mut names = Vec::new();
        for reading in self.readings.iter().filter(|reading| reading.meaning.is_fluent()) {
            let terms = &self.domain.rules.terms;
            terms.walk(reading.pattern, |part| {
                names.extend(Some(part).filter(|&part| terms.is_ground(part)));
                !terms.is_ground(part)
            });
        }
        distinct(names)
    }

    /// A level as facts in the theory's vocabulary.
    pub fn facts_of(&mut self, level: &GridLevel) -> Vec<Clause> {
        let terms = &mut self.domain.rules.terms;
        let start = terms.compound(start_symbol(self.domain.successor), &[]);
        let mut facts = Vec::new();
        for reading in &self.readings {
            for roles in reading.meaning.instances(level, self.form, terms) {
                let atom = reading.filled(roles, self.form, terms);
                facts.push(if reading.meaning.is_fluent() { terms.extended(atom, start) } else { atom });
            }
        }
        // Prolog wants the facts of one predicate together.
        let functors = distinct(facts.iter().map(|&fact| terms.functor(fact)));
        facts.sort_by_key(|&fact| functors.iter().position(|&functor| functor == terms.functor(fact)));
        distinct(facts).into_iter().map(|fact| Clause::open_fact(fact, terms)).collect()
    }

    /// For a theory whose goal belongs to the level: a goal that asks for a level's targets.
    pub fn goal_of(&mut self, level: &GridLevel) -> Option<Clause> {
        let reading = self
            .readings
            .iter()
            .find(|it| it.meaning == Meaning::Crate)
            .filter(|_| !self.own_goal.is_empty())?;
        let terms = &mut self.domain.rules.terms;
        let situation = terms.variable(0);
        let mut names: Vec<Box<str>> = vec!["S".into()];
        let mut conditions = Vec::new();
        for target in &level.targets {
            let item = target.owner.unwrap_or_else(|| terms.variable(names.len()));
            names.push("_".into());
            let atom = reading.filled(
                [Some(item), level.floor.get(&target.point).copied(), None, None],
                self.form,
                terms,
            );
            conditions.push(Formula::Atom(terms.extended(atom, situation), Span::LIBRARY));
        }
        Some(Clause::rule(
            terms.compound(Symbol::GOAL, &[situation]),
            Formula::all(conditions),
            names.into(),
            terms,
        ))
    }

    /// The theory's actions for steps on its own level. None if it has no action for one.
    pub fn actions_for(&mut self, steps: &[Step]) -> Option<Vec<Term>> {
        let mut agent = self.level.agent;
        let mut crates: Map<_, Term> = self.level.crates.iter().map(|&(item, point)| (point, item)).collect();
        let mut actions = Vec::new();
        for &Step { direction, is_push } in steps {
            let mut roles = self.level.row_from(agent, direction);
            agent = beside(agent, direction);
            roles[CRATE] = crates.remove(&agent);
            crates.extend(roles[CRATE].map(|item| (beside(agent, direction), item)));
            let meaning = if is_push { Meaning::Push(direction) } else { Meaning::Walk(direction) };
            let fits = |it: &&Reading| {
                it.meaning == meaning && it.only_crate.is_none_or(|item| Some(item) == roles[CRATE])
            };
            actions.push(self.readings.iter().find(fits)?.filled(
                roles,
                self.form,
                &mut self.domain.rules.terms,
            ));
        }
        Some(actions)
    }

    /// Each pattern with what it was taken to mean. It is empty for the vocabulary of the built-in axioms.
    pub fn glossary(&mut self) -> Vec<(String, String)> {
        let shared = self.shared_names();
        let terms = &self.domain.rules.terms;
        let is_shared =
            |it: &Reading| terms.parts(it.pattern).is_some_and(|parts| shared.contains(&terms.name(parts.0)));
        let is_built_in = self.readings.iter().all(|it| it.meaning.is_action() || is_shared(it))
            && self.has_built_in_actions();
        let mut entries = Vec::new();
        for reading in self.readings.iter().filter(|_| !is_built_in) {
            let kind = reading.meaning.towards(Direction::North);
            let is_alike =
                |it: &&Reading| it.pattern == reading.pattern && it.meaning.towards(Direction::North) == kind;
            let directions =
                distinct(self.readings.iter().filter(is_alike).filter_map(|it| it.meaning.direction()));
            let names: Vec<&str> = directions.iter().map(|direction| direction.name()).collect();
            let direction = (names.len() < Direction::ALL.len()).then(|| names.join(" or "));
            let entry =
                (reading.show(self.form, &mut self.domain.rules.terms), reading.meaning.in_words(direction));
            if !entries.contains(&entry) {
                entries.push(entry);
            }
        }
        entries
    }
}

/// The cells that the goal names, each with the crate that it names beside it.
fn targets_in_the_goal(reader: &mut StaticsReader) -> Vec<Target> {
    let mut targets = Vec::new();
    for atom in goal_terms(reader.survey.theory) {
        let atom = reader.survey.packed(atom);
        if let [cell] = reader.survey.cells_in(atom)[..]
            && let Some(&point) = reader.survey.points.get(&cell)
        {
            targets.push(Target { owner: reader.crates_in(atom).first().copied(), point });
        }
    }
    distinct(targets)
}

//! An instance of the teacher's that takes the place of a submission's own facts.

use std::path::{Path, PathBuf};

use super::model_solution::ModelSolution;
use crate::check::{Mapping, instance_predicates};
use crate::diagnostic::Error;
use crate::files::{Disk, FileLocation, FileSystem};
use crate::hash::Set;
use crate::logic::{Clause, Functor, Symbol, Term, Terms};
use crate::search::Budget;
use crate::stop::Stop;
use crate::syntax::prolog::Loader;
use crate::tasks::puzzle::{Axioms, File, Puzzle};
use crate::text::decode;
use crate::theory::{ActionTheory, Role, Theory, objects, start_symbol};

/// The name and the arity of a predicate, apart from any one theory's terms.
type Indicator = (String, usize);

pub struct HiddenInstance {
    facts: InstanceText,
    /// The reference with this instance. None for the built-in axioms.
    pub reference: Option<ModelSolution>,
    /// If the task is Sokoban, how this instance writes a level.
    level_patterns: Option<Vec<String>>,
    /// The names of the things in it.
    pub names: Set<String>,
}

/// Facts as Prolog, with the predicates whose facts they replace.
struct InstanceText {
    path: PathBuf,
    text: String,
    files: InstanceFiles,
    /// Those that it has clauses for.
    defined: Set<Indicator>,
    /// Those that an instance of the reference may have facts for.
    given: Set<Indicator>,
}

/// The disk, except that the rules which an instance consults are empty. A submission's take their place.
struct InstanceFiles {
    /// The names of the reference's files and of the task's file, without their extensions.
    rules: Vec<PathBuf>,
}

impl HiddenInstance {
    /// A collection of levels gives an instance for each.
    pub fn read(
        path: &Path,
        task_file: &Path,
        reference: Option<&Puzzle>,
        budget: &Budget,
    ) -> Result<Vec<Self>, Error> {
        let origin = FileLocation::on_disk(path);
        let texts = if File::holds_levels(&path.to_string_lossy()) {
            File::read(origin, &Axioms::built_in(), None)?
                .puzzles
                .iter()
                .map(facts_of_a_board)
                .collect::<Result<_, _>>()?
        } else {
            vec![decode(&origin.read()?).into_owned()]
        };
        let model = reference
            .map_or_else(|| Ok(Axioms::built_in().theory.clone()), |it| it.theory().map(|it| it.0))?;
        let read_one = |text: String| {
            budget.run(|| {
                Self::new(InstanceText::new(path, text, task_file, &model)?, &model, reference, budget)
            })
        };
        texts
            .into_iter()
            .map(read_one)
            .collect::<Result<_, Stop>>()
            .map_err(|stop| stop.into_error(&path.to_string_lossy()))
    }

    fn new(
        (facts, names): (InstanceText, Set<String>),
        model: &Theory,
        reference: Option<&Puzzle>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let model = facts.put_into(facts.removed_from(model))?;
        let mapping = Mapping::find(&model, budget)?.ok();
        let reference =
            reference.map(|puzzle| ModelSolution::new(puzzle.with_theory(model), budget)).transpose()?;
        let is_sokoban = reference.as_ref().is_none_or(|reference| reference.analysed.is_sokoban());
        let level_patterns =
            is_sokoban.then(|| mapping.map(|mut mapping| mapping.level_patterns()).unwrap_or_default());
        Ok(Self { facts, reference, level_patterns, names })
    }

    pub fn is_sokoban(&self) -> bool {
        self.level_patterns.is_some()
    }

    /// The theory with this instance in place of its own. None if it writes its instance in another way.
    pub fn put_into(&self, theory: &Theory, budget: &Budget) -> Result<Option<Theory>, Stop> {
        let reading = ActionTheory::new(theory);
        let starts = reading
            .fluents
            .iter()
            .flat_map(|&fluent| reading.facts(fluent))
            .filter(|it| reading.is_about_the_start(it));
        let mut things: Set<Term> =
            starts.flat_map(|fact| objects(fact.head, &theory.terms)).copied().collect();
        things.retain(|&thing| theory.terms.integer_value(thing).is_none());
        let rules = self.facts.removed_from(theory);
        let names_a_thing = |fact: &Clause| {
            fact.body.is_none()
                && reading.role(fact) != Role::SuccessorState
                && theory.terms.arguments(fact.head).iter().any(|it| things.contains(it))
        };
        if reading.used_predicates().any(|functor| rules.rules.clauses(functor).iter().any(names_a_thing)) {
            return Ok(None);
        }
        if let Some(patterns) = self.level_patterns.as_ref().filter(|patterns| !patterns.is_empty())
            && let Ok(mut own) = Mapping::find(theory, budget)?
            && own.level_patterns() != *patterns
        {
            return Ok(None);
        }
        let own_sources = rules.sources.len() as u32;
        Ok(Some(starting_from(start_symbol(reading.successor), own_sources, self.facts.put_into(rules)?)))
    }
}

/// Situations begin with `s0` or with `[]`. This gives the facts from `first_source` on the start that the rules have.
fn starting_from(start: Symbol, first_source: u32, mut theory: Theory) -> Theory {
    let other_start = Functor(if start == Symbol::S0 { Symbol::NIL } else { Symbol::S0 }, 0);
    let fluents = ActionTheory::new(&theory).fluents;
    let mut facts = Vec::new();
    theory.remove_clauses(|clause, terms| {
        let situation = terms.arguments(clause.head).last().and_then(|&last| terms.functor(last));
        let is_of_the_other_start = situation == Some(other_start)
            && terms.functor(clause.head).is_some_and(|it| fluents.contains(&it))
            && clause.span.is_some_and(|span| span.source >= first_source);
        if is_of_the_other_start {
            facts.push(clause.clone());
        }
        is_of_the_other_start
    });
    let start = theory.terms.compound(start, &[]);
    for fact in facts {
        let arguments = [objects(fact.head, &theory.terms), &[start]].concat();
        let name = theory.terms.functor(fact.head).map_or(Symbol::NIL, |it| it.0);
        let head = theory.terms.compound(name, &arguments);
        _ = theory.add(Clause { head, ..fact });
    }
    theory
}

/// A reference that is a domain alone, with the instance that a submission has.
pub fn with_instance_of(submission: &Theory, reference: &Theory) -> Theory {
    let reading = ActionTheory::new(submission);
    let mut whole = reference.clone();
    let given = instance_predicates(&ActionTheory::new(reference));
    let mut known = Default::default();
    for predicate in reading.predicates() {
        let functor = whole.terms.import_functor(&submission.terms, predicate.functor);
        for fact in
            predicate.clauses().iter().filter(|it| given.contains(&functor) && is_a_fact(it, &reading))
        {
            let head = whole.terms.import(&submission.terms, fact.head, &mut known);
            _ = whole.add(Clause::open_fact(head, &whole.terms));
        }
    }
    whole
}

fn is_a_fact(clause: &Clause, theory: &ActionTheory) -> bool {
    clause.body.is_none() && matches!(theory.role(clause), Role::Fact | Role::Start)
}

fn facts_of_a_board(puzzle: &Puzzle) -> Result<String, Error> {
    let (theory, _) = puzzle.theory()?;
    let shared = Axioms::built_in().theory.sources.len() as u32;
    let clauses = theory.rules.own_predicates().flat_map(|predicate| predicate.clauses());
    let own = clauses.filter(|clause| clause.span.is_none_or(|span| span.source >= shared));
    Ok(own.map(|clause| clause.to_prolog(&theory.terms) + "\n").collect())
}

fn indicator(Functor(name, arity): Functor, terms: &Terms) -> Indicator {
    (terms.name(name).into(), arity)
}

impl InstanceText {
    /// It comes with the names of the things in it.
    fn new(
        path: &Path,
        text: String,
        task_file: &Path,
        model: &Theory,
    ) -> Result<(Self, Set<String>), Error> {
        let sources = model.sources.iter().map(|source| Path::new(&source.name));
        let rules = sources.chain([task_file]).filter_map(Path::file_stem).map(PathBuf::from).collect();
        let given = instance_predicates(&ActionTheory::new(model))
            .into_iter()
            .map(|it| indicator(it, &model.terms))
            .collect();
        let mut this =
            Self { path: path.into(), text, files: InstanceFiles { rules }, defined: Set::default(), given };
        let alone = this.put_into(Theory::default())?;
        if let Some(poss) = alone.rules.clauses(Functor::POSS).first() {
            return Err(
                alone.error(poss.span, "a hidden instance has facts and perhaps a goal, and no Poss axiom")
            );
        }
        let defined = alone.rules.own_predicates().filter(|predicate| !predicate.clauses().is_empty());
        this.defined = defined.map(|predicate| indicator(predicate.functor, &alone.terms)).collect();
        let clauses = alone.rules.own_predicates().flat_map(|predicate| predicate.clauses());
        Ok((this, clauses.flat_map(|clause| clause.constants(&alone.terms)).map(String::from).collect()))
    }

    /// The theory without the facts and the goal that these replace.
    fn removed_from(&self, theory: &Theory) -> Theory {
        let reading = ActionTheory::new(theory);
        let mut rules = theory.clone();
        rules.remove_clauses(|clause, terms| {
            let predicate = indicator(reading.functor(clause.head), terms);
            match self.defined.contains(&predicate) {
                true => is_a_fact(clause, &reading) || reading.role(clause) == Role::Goal,
                false => self.given.contains(&predicate) && is_a_fact(clause, &reading),
            }
        });
        // An instance need not have facts of every kind.
        for (name, arity) in &self.given {
            let name = rules.terms.symbol(name);
            if reading.is_used(Functor(name, *arity))
                && let Ok(predicate) = rules.declare(Functor(name, *arity))
            {
                predicate.is_open = true;
            }
        }
        rules
    }

    /// What the loader remarks on the two files together is nothing that the theory's author did.
    fn put_into(&self, mut theory: Theory) -> Result<Theory, Error> {
        let name = theory.name.clone();
        let remarks = theory.remarks.len();
        let origin = FileLocation { file_system: &self.files, path: &self.path };
        Loader::new(&mut theory).load(&self.path.to_string_lossy(), &self.text, Some(origin))?;
        if !name.is_empty() {
            theory.remarks.truncate(remarks);
            theory.name = name;
        }
        theory.reject_guesses().or_else(|error| if remarks == 0 { Err(error) } else { Ok(()) })?;
        Ok(theory)
    }
}

impl InstanceFiles {
    fn has_rules(&self, path: &Path) -> bool {
        path.file_stem().is_some_and(|stem| self.rules.iter().any(|name| name == stem))
    }
}

impl FileSystem for InstanceFiles {
    fn find(&self, path: &Path) -> Option<PathBuf> {
        if self.has_rules(path) { Some(path.into()) } else { Disk.find(path) }
    }

    fn identity(&self, name: &Path) -> Option<PathBuf> {
        Disk.identity(name).or(Some(name.into()))
    }

    fn read(&self, name: &Path) -> Result<Vec<u8>, Error> {
        if self.has_rules(name) { Ok(Vec::new()) } else { Disk.read(name) }
    }
}

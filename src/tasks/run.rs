//! Runs a Golog program in a puzzle's theory.

use std::collections::BTreeMap;

use super::instance::Instance;
use super::puzzle::Puzzle;
use super::simulator::{ActionOutcome, Simulator};
use super::solution::situation_text;
use crate::check::negate_as_prolog_does;
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::files::FileLocation;
use crate::golog::{self, Cause, Ending, Interpreter, Obstacle, Outline, Wanted};
use crate::kb::{Reasoner, State};
use crate::logic::{Clause, Functor, Symbol, Term, Terms, Writer};
use crate::search::Budget;
use crate::sokoban::binding::LevelBinding;
use crate::sokoban::{Level, Step};
use crate::stop::Stop;
use crate::syntax::prolog::{Loader, read_program};
use crate::text::decode;
use crate::theory::Theory;

/// The name, in messages, of the program that is given.
const PROGRAM: &str = "program";

/// A program, and what is wanted of it.
pub(crate) struct RunRequest<'a> {
    pub program: &'a str,
    /// A file with more procedures.
    pub procedures: Option<FileLocation<'a>>,
    pub wanted: Wanted,
    pub wants_boards: bool,
}

/// One way through a program.
pub(crate) struct Execution {
    pub actions: Vec<String>,
    /// The final situation in Prolog's syntax.
    pub term: String,
    /// None unless every action is a move or a push on a grid.
    pub steps: Option<Vec<Step>>,
    /// If boards are wanted: the level at the start, and after each push by that action's index.
    pub boards: Option<(Level, BTreeMap<usize, Level>)>,
}

/// How a run has ended, unless a limit or an error has stopped it.
pub(crate) enum RunEnd {
    Found,
    /// There are endlessly many executions, and the shortest have been given.
    Endless,
    /// There is none. It gives the actions that get furthest, and a sentence for each step that cannot follow them.
    Stuck {
        actions: Vec<String>,
        reasons: Vec<String>,
    },
}

/// `each` gets every execution as soon as it is found.
pub(crate) fn run(
    puzzle: &Puzzle,
    request: &RunRequest,
    budget: &Budget,
    warn: &mut dyn FnMut(&Diagnostic),
    each: &mut dyn FnMut(Execution),
) -> Result<RunEnd, Stop> {
    let (mut theory, binding) = puzzle.theory()?;
    if let Some(file) = request.procedures {
        add_procedures(file, &mut theory)?;
    }
    theory.sources.iter().try_for_each(|source| golog::require_plain_golog(&source.name, &source.text))?;
    let (program, span) = read_program(&mut theory, PROGRAM, request.program)?;
    let mut outline = Outline::of_procedures(&mut theory);
    outline.add(program, None, span, &mut theory);
    let mut reasoner = Reasoner::new(theory);
    let early_negations = negate_as_prolog_does(&mut reasoner);
    reasoner.stop_when(Some(Box::new(budget.alarm())));
    let mut instance = Instance::new(puzzle, reasoner, binding)?;
    instance.warn_of_prolog(None);
    instance.warnings.iter().filter(|it| it.code() != Code::PrologOrder).for_each(&mut *warn);
    let theory = &instance.reasoner.theory;
    for slip in outline.slips_within_reach(theory) {
        // The program may still have an execution that goes round a slip in a procedure.
        if slip.span().is_some_and(|it| it.source == span.source) || slip.code() == Code::OtherDialect {
            return Err(theory.locate(slip).into());
        }
        warn(&theory.locate(slip.clone().into_warning(slip.code())));
    }
    _ = instance.bind_level();
    let Instance { reasoner, start, binding, has_built_in_rules, stranded, .. } = &mut instance;
    let level = binding.as_ref().filter(|_| *has_built_in_rules && stranded.is_none());
    let mut report = |situation: Term, reasoner: &mut Reasoner| {
        Execution::new(situation, (start, binding.as_ref()), request.wants_boards, reasoner).map(&mut *each)
    };
    let mut interpreter = Interpreter::new(reasoner, start, level, budget);
    Ok(match golog::executions(program, request.wanted, &mut interpreter, &mut report)? {
        Ending::Found => RunEnd::Found,
        Ending::Endless => RunEnd::Endless,
        Ending::Stuck { situation, obstacles } => {
            early_negations.iter().for_each(warn);
            let actions = instance.reasoner.history(situation).0;
            let mut reasons = Vec::new();
            for obstacle in &obstacles {
                reasons.push(reason(obstacle, &actions, &outline, &mut instance)?);
            }
            reasons.dedup();
            RunEnd::Stuck {
                actions: actions.iter().map(|&it| instance.reasoner.terms().show(it)).collect(),
                reasons,
            }
        }
    })
}

/// The file may add procedures and predicates of its own, but the rules must stay as they are.
fn add_procedures(file: FileLocation, theory: &mut Theory) -> Result<(), Error> {
    let (name, sources, predicates) =
        (theory.name.clone(), theory.sources.len(), theory.rules.predicates().len());
    let (file_name, bytes) = (file.path.to_string_lossy(), file.read()?);
    golog::require_plain_golog(&file_name, &decode(&bytes))?;
    Loader::new(theory).load(&file_name, &decode(&bytes), Some(file))?;
    theory.name = name;
    theory.reject_guesses()?;
    let of_the_theory = theory.rules.predicates()[..predicates]
        .iter()
        .filter(|it| !Functor::FOR_PROGRAMS.contains(&it.functor));
    let is_added = |clause: &&Clause| clause.span.is_some_and(|span| span.source as usize >= sources);
    match of_the_theory.flat_map(|predicate| predicate.clauses()).find(is_added) {
        Some(clause) => {
            Err(theory
                .error(clause.span, "this would change the theory, and --procedures may only add to it"))
        }
        None => Ok(()),
    }
}

impl Execution {
    fn new(
        situation: Term,
        (start, binding): (&State, Option<&LevelBinding>),
        wants_boards: bool,
        reasoner: &mut Reasoner,
    ) -> Result<Self, Stop> {
        let actions = reasoner.history(situation).0;
        let terms = &mut reasoner.theory.terms;
        let steps: Option<Vec<Step>> = binding
            .and_then(|binding| actions.iter().map(|&it| Some(binding.step_of(it, terms)?.1)).collect());
        let mut execution = Self {
            actions: actions.iter().map(|&action| terms.show(action)).collect(),
            term: situation_text(situation, terms),
            steps,
            boards: None,
        };
        if let Some((binding, steps)) = binding.zip(execution.steps.as_ref()).filter(|_| wants_boards) {
            let mut state = start.clone();
            let mut boards = BTreeMap::new();
            for (index, (&action, step)) in actions.iter().zip(steps).enumerate() {
                reasoner.progress(&mut state, action)?;
                if step.is_push {
                    boards.insert(index, binding.level_in(reasoner, &state)?);
                }
            }
            execution.boards = Some((binding.level.clone(), boards));
        }
        Ok(execution)
    }
}

/// Says where a step stands, and why it cannot follow these actions.
fn reason(
    obstacle: &Obstacle,
    past: &[Term],
    outline: &Outline,
    instance: &mut Instance,
) -> Result<String, Stop> {
    let theory = &instance.reasoner.theory;
    let terms = &theory.terms;
    let step = show(obstacle.step, terms);
    let place = match obstacle.procedure {
        Some(procedure) => {
            let place = theory.error(outline.place_of(obstacle, theory), "");
            let line = place.line().map(|line| format!(" ({}:{line})", place.file())).unwrap_or_default();
            format!("In {}{line}, ", terms.show_functor(procedure))
        }
        None => "In the program, ".into(),
    };
    let is_procedure =
        |clause: &Clause| terms.functor(terms.arguments(clause.head)[0]) == terms.functor(obstacle.step);
    let why = match obstacle.cause {
        Cause::FalseTest(part) if terms.arguments(obstacle.step) == [part] => {
            format!("the test {step} is false")
        }
        Cause::FalseTest(part) => format!("the test {step} is false: it fails at {}", show(part, terms)),
        Cause::NoPlan => format!("there is no plan for {step}"),
        Cause::NoClauseOrNotPossible if terms.is_variable(obstacle.step) => "no action is possible".into(),
        Cause::NoClauseOrNotPossible if theory.rules.clauses(Functor::PROCEDURE).iter().any(is_procedure) => {
            format!("no clause of the procedure matches {step}")
        }
        Cause::NoClauseOrNotPossible
            if past.iter().chain([&obstacle.step]).all(|&it| terms.is_ground(it)) =>
        {
            let mut simulator = Simulator::new(instance);
            past.iter().try_for_each(|&action| simulator.apply(action))?;
            match simulator.try_action(obstacle.step)? {
                ActionOutcome::Refused { reason, .. } => reason,
                ActionOutcome::Taken(_) => format!("{step} is not possible"),
            }
        }
        Cause::NoClauseOrNotPossible => format!("no action {step} is possible"),
    };
    Ok(place + &why)
}

fn show(term: Term, terms: &Terms) -> String {
    let stand_in = |part: Term| match terms.parts(part) {
        Some((Symbol::NOW, [])) => Some("S".into()),
        _ => terms.is_variable(part).then(|| "_".into()),
    };
    Writer::spaced(terms, &stand_in).term(term)
}

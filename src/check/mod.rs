//! What is wrong with a theory, from reading its clauses and from exploring its states.

mod against;
mod clashes;
mod cycles;
mod dot;
mod draft;
mod effect_axioms;
mod every_instance;
mod explored;
mod finding;
mod game;
mod goal_terms;
mod grid;
mod guess;
mod invariants;
mod limits;
mod mapping;
mod numbered;
mod obstacles;
mod one_sided_effects;
mod passes;
mod prolog;
mod reading;
#[cfg(feature = "games")]
mod rulesheet;

use std::time::Duration;

use self::against::{Comparison, Extent, one_for_each_clause};
use self::draft::{Draft, Drafts};
pub use self::every_instance::{
    ProvedSokoban, ReferenceTheory, SokobanProof, against_sokoban, against_theory, instance_predicates,
    own_reference, prove_invariants,
};
pub use self::explored::{Explored, MOST_EFFORT};
pub use self::finding::{
    DeclaredInvariant, Diagnosis, EveryInstance, Finding, InvariantStatus, NumberedGoal, RuledOut,
};
pub use self::game::CheckedGame;
pub use self::grid::MapGrid;
use self::invariants::Invariants;
pub use self::limits::{cut_short, unfinished};
pub use self::mapping::{Mapping, Unmapped, with_a_level};
pub use self::numbered::{merged, place_goal};
use self::passes::Passes;
pub use self::passes::Schedule;
pub use self::prolog::{negate_as_prolog_does, warnings as prolog_warnings};
pub use self::reading::{no_situation, wrong_start};
use crate::diagnostic::{Code, Severity};
use crate::golog::Outline;
use crate::logic::{Dialect, Functor};
use crate::planner::Graph;
use crate::search::Budget;
use crate::stop::Stop;
use crate::syntax::prolog::read_actions;
use crate::text::listed;
use crate::theory::{ActionTheory, Theory, numbered_goals};
use crate::watch;

const EFFORT_WITHOUT_A_SITUATION: u64 = 100_000;
const STATES_WITHOUT_A_SITUATION: usize = 30;
const MOST_CELLS_TO_DRAW: usize = 400;
const ALONG_THE_PLAN: &str = "the invariants were tested along the plan";

/// Past the time limit or Ctrl-C, this long may go to putting together what an exploration has found.
pub const TIME_TO_KEEP_FINDINGS: Duration = Duration::from_secs(1);

/// How far a check goes, and what it compares the theory with.
pub struct CheckScope<'a> {
    pub most_states: usize,
    pub reference: Option<&'a mut Explored>,
    /// It draws the states of a Sokoban theory whose map is no grid of facts.
    pub mapping: Option<&'a mut Mapping>,
    /// The theory is proved to behave as its reference does, which therefore need not be explored.
    pub is_proved: bool,
    pub wants_dot: bool,
    /// What the theory was made from. Its axioms are then ours, and only their behaviour is the author's.
    pub game: Option<&'a dyn CheckedGame>,
    pub has_other_goal: bool,
    /// Which of several numbered goals the theory has for its goal.
    pub numbered_goal: Option<&'a str>,
}

pub fn check(mut program: Theory, scope: CheckScope, schedule: &Schedule) -> Result<Diagnosis, Stop> {
    let outline = Outline::of_procedures(&mut program);
    let budget = &schedule.exploration();
    let mut explored = Explored::unexplored(program, budget)?;
    let game = scope.game;
    let mut most_states = scope.most_states;
    // A call without its situation ranges over all of them, so it may never end, and a difference shows early.
    if game.is_none()
        && scope.reference.is_some()
        && reading::misplaces_a_situation(&ActionTheory::new(&explored.reasoner.theory))
    {
        explored.reasoner.limit_effort(EFFORT_WITHOUT_A_SITUATION);
        most_states = most_states.min(STATES_WITHOUT_A_SITUATION);
    }
    if let Some(game) = game.filter(|_| !scope.has_other_goal) {
        explored.graph = game.explore(&mut explored.reasoner.theory.terms, scope.most_states, budget)?;
    } else if game.is_some() || ActionTheory::new(&explored.reasoner.theory).has_instance() {
        explored.explore(most_states, budget)?;
    }
    // A program gives its actions their arguments, so Poss need not be able to list them.
    if explored.graph.fault.is_some()
        && explored.reasoner.theory.has_procedures()
        && explored.lists_no_actions()
    {
        explored.graph = Graph::default();
    }
    if explored.graph.explored > 1 {
        watch::extend_grace(TIME_TO_KEEP_FINDINGS);
    }
    // The action theory reads a copy, so that the reasoner can go on making terms.
    let program = explored.reasoner.theory.clone();
    let theory = ActionTheory::new(&program);
    let grid = MapGrid::find(&theory);
    let mut drafts = Drafts::default();
    let mut remarks = program.remarks.clone();
    // Only a few of each code are kept, and notes must not crowd out a warning.
    remarks.sort_by_key(|remark| remark.severity() == Severity::Note);
    remarks.into_iter().for_each(|remark| drafts.add(remark.into()));
    outline.slips(&program).into_iter().for_each(|slip| drafts.add(slip.into()));
    let mut passes = Passes::new(schedule);
    if game.is_none() {
        passes.read("the clauses were all read", &program.name, || {
            reading::read(&theory, &explored.graph, grid.as_ref(), &mut drafts);
            one_sided_effects::check(&theory, &explored.graph, &mut drafts);
        });
    }
    if let Some(cutoff) = &explored.graph.cutoff {
        passes.limits.extend(cut_short(&program.name, "the theory", explored.graph.explored, cutoff));
    }
    let mut notes = Vec::new();
    let comparison = match scope.reference.filter(|_| theory.has_instance()) {
        Some(reference) => passes.compare(&theory, &mut explored, reference, &mut notes)?,
        None => scope.is_proved.then_some(Comparison::Agrees(Extent::Whole)),
    };
    let matches_reference = match comparison {
        Some(Comparison::Agrees(extent)) => accept(&explored, extent, &mut drafts),
        Some(Comparison::Differs(faults)) => {
            drafts.all.splice(0..0, one_for_each_clause(&theory, faults));
            Some(false)
        }
        None => None,
    };
    notes.into_iter().for_each(|note| drafts.add(note));
    // A reference with the same names is a better judge than any guess.
    let needs_guesses =
        matches_reference.is_none() || drafts.all.iter().any(|draft| draft.code() == Code::BehaviourDiffers);
    if needs_guesses && game.is_none() {
        passes.read("the usual invariants were all tried", &program.name, || {
            guess::guess(&theory, &explored.graph, grid.as_ref(), &mut drafts)
        });
    }
    if let Some(game) = game {
        let task = "the endings of the game were all tested";
        passes.run(task, &mut explored, &mut drafts, |explored, drafts| game.check_endings(explored, drafts));
    }
    let mut invariants = Invariants::untested(&theory);
    if theory.has_instance() {
        behaviour(&theory, &explored, &mut drafts);
        invariants = test_invariants(&mut explored, &mut passes, &mut drafts).unwrap_or(invariants);
        obstacles_to_a_plan(&theory, &mut explored, &mut passes, &mut drafts);
    } else {
        drafts.add(no_instance(&theory, &explored));
    }
    if game.is_none() {
        passes.run("the effects were compared", &mut explored, &mut drafts, |explored, drafts| {
            effect_axioms::check(&theory, explored, drafts)?;
            clashes::check(&theory, explored, drafts)
        });
    }
    if game.is_none() && theory.terms.dialect == Dialect::Prolog {
        // With no time left, an early test is reported without running the states again to see if it matters.
        let is_late = budget.alarm()().is_some() && !explored.graph.is_complete();
        let graph = if is_late { &Graph::default() } else { &explored.graph };
        passes.read("it was clear where Prolog would differ", &program.name, || {
            prolog::check(&theory, &explored, graph, &mut drafts)
        });
    }
    if let Some(goal) = scope.numbered_goal {
        for draft in drafts.all.iter_mut().filter(|draft| numbered::ABOUT_THE_GOAL.contains(&draft.code())) {
            draft.diagnostic.message_mut().insert_str(0, &format!("for {goal}, "));
        }
    }
    // Anything may follow from a clause that is not there.
    drafts.all.sort_by_key(|it| (it.code() != Code::SwallowedClause, it.severity() == Severity::Note));
    let by_mapping = || {
        let mapping = scope
            .mapping
            .filter(|it| it.level.floor.len() <= MOST_CELLS_TO_DRAW && drafts.has_a_witness())?;
        mapping.template(&mapping.level.clone(), &mut explored.reasoner.theory.terms)
    };
    let template = grid.and_then(|grid| grid.template_for(&theory, &explored.graph)).or_else(by_mapping);
    let graph = &explored.graph;
    let plan_to = |goal| graph.actions_to(goal).into_iter().map(|it| explored.show(it)).collect();
    let mut shortest_plan: Option<Vec<String>> = graph.nearest_goal().map(plan_to);
    let unproven_plan =
        shortest_plan.take_if(|plan| plan.len() > 1 && explored.reasoner.open_action().is_some());
    let findings = drafts.all.into_iter().map(|it| it.finish(&explored.reasoner.theory, template.as_ref()));
    Ok(Diagnosis {
        findings: findings.chain(passes.limits).collect(),
        states: graph.explored,
        complete: explored.is_exhaustive(),
        shortest_plan,
        unproven_plan,
        is_complete_on_objects: graph.is_complete() && !explored.is_exhaustive(),
        matches_reference,
        invariants,
        is_plannable: theory.has_instance() && explored.has_goal(),
        dot: scope.wants_dot.then(|| dot::write(graph, theory.terms)),
        ..Diagnosis::default()
    })
}

/// Tests the declared invariants along a plan that was found beyond the explored states.
pub fn check_plan(mut program: Theory, plan: &[String], schedule: &Schedule) -> Result<Vec<Finding>, Stop> {
    if ActionTheory::new(&program).invariants().is_empty() {
        return Ok(Vec::new());
    }
    let plan = read_actions(&mut program.terms, &program.name, &format!("[{}]", plan.join(",")))?;
    let mut explored = Explored::unexplored(program, &Budget::new(schedule.budget.pool(), None))?;
    let mut drafts = Drafts::default();
    let mut passes = Passes::new(schedule);
    passes.run(ALONG_THE_PLAN, &mut explored, &mut drafts, |explored, drafts| {
        Invariants::declared(explored)?.test_along(&plan, explored, drafts)
    });
    let findings = drafts.all.into_iter().map(|draft| draft.finish(&explored.reasoner.theory, None));
    Ok(findings.chain(passes.limits).collect())
}

/// Lowers the errors to warnings, for a theory that behaves as the reference does. Returns `matches_reference`.
fn accept(explored: &Explored, extent: Extent, drafts: &mut Drafts) -> Option<bool> {
    if explored.graph.fault.is_some() {
        return None;
    }
    let remarks = &explored.reasoner.theory.remarks;
    let is_remark = |draft: &Draft| remarks.iter().any(|remark| remark.code() == draft.code());
    for draft in drafts.all.iter_mut().filter(|draft| extent != Extent::Part && !is_remark(draft)) {
        *draft.diagnostic.severity_mut() = draft.severity().max(Severity::Warning);
    }
    let (code, message) = match extent {
        Extent::Whole => return Some(true),
        Extent::Shape => (
            Code::OtherNames,
            "the reference has other names, so only the shapes of the two state graphs were compared",
        ),
        Extent::Part | Extent::EveryState => {
            (Code::PartlyCompared, "it agrees with the reference as far as both were explored")
        }
    };
    drafts.add(Draft::note(code, None, message));
    (extent == Extent::Shape).then_some(true)
}

fn no_instance(theory: &ActionTheory, explored: &Explored) -> Draft {
    let mut parts = vec!["the initial situation".to_owned()];
    if !explored.has_goal() {
        parts.push("a goal".into());
    }
    parts.extend(theory.missing().into_iter().map(|functor| format!("facts for {}", theory.name(functor))));
    let message = "this is a domain without an instance, so no states of its own were explored";
    let advice = format!("check a file that consults it and adds {}", listed(&parts));
    Draft::note(Code::NoInstance, None, message).advise(advice)
}

fn behaviour(theory: &ActionTheory, explored: &Explored, drafts: &mut Drafts) {
    let is_explained =
        drafts.all.iter().any(|draft| draft.severity() == Severity::Error && !draft.code().is_difference());
    explored.own_findings().filter(|_| !is_explained).for_each(|draft| drafts.add(draft));
    if !explored.has_goal() && !theory.has_procedures {
        let advice = match numbered_goals(theory.program).first() {
            Some(first) => format!("choose one of the numbered goals, as with --goal '{first}'"),
            None => format!("add {}, to say where a plan may end", theory.in_dialect("one", "`Goal(s) ≡ …`")),
        };
        let message =
            format!("there is no {}, so no plan was looked for", theory.in_dialect("goal/1 clause", "goal"));
        drafts.add(Draft::note(Code::NoGoal, None, message).advise(advice));
    } else if explored.has_goal()
        && let Some(draft) = reading::too_easy(theory, &explored.graph)
            .filter(|_| !drafts.has_error() && !drafts.has_a_witness())
    {
        drafts.add_or_fold(draft);
    }
}

/// None if their names could not be told.
fn test_invariants(
    explored: &mut Explored,
    passes: &mut Passes,
    drafts: &mut Drafts,
) -> Option<Vec<DeclaredInvariant>> {
    let mut invariants = None;
    let task = "the invariants were tested in every explored state";
    let ended = passes.run(task, explored, drafts, |explored, drafts| {
        invariants.insert(Invariants::declared(explored)?).test_in_every_state(explored, drafts)
    });
    let mut invariants = invariants?;
    if !ended && let Some(goal) = explored.graph.nearest_goal() {
        let plan = explored.graph.actions_to(goal);
        passes.run(ALONG_THE_PLAN, explored, drafts, |explored, drafts| {
            invariants.test_along(&plan, explored, drafts)
        });
    }
    Some(invariants.outcome(ended && explored.is_exhaustive(), explored))
}

fn obstacles_to_a_plan(
    theory: &ActionTheory,
    explored: &mut Explored,
    passes: &mut Passes,
    drafts: &mut Drafts,
) {
    // A program may give an action an argument that was not tried.
    let depends_on_programs = theory.has_procedures && explored.reasoner.open_action().is_some();
    if explored.graph.is_complete() && !depends_on_programs {
        let task = "it was clear why an action or the goal never comes about";
        passes.run(task, explored, drafts, |explored, drafts| obstacles::check(theory, explored, drafts));
        // The states show that there is no plan, even if there was no time to say why.
        let has_no_plan =
            explored.is_exhaustive() && explored.has_goal() && explored.graph.nearest_goal().is_none();
        if has_no_plan && !drafts.has_error() {
            drafts.add(Draft::error(Code::NoPlan, theory.first_span(Functor::GOAL), "there is no plan"));
        }
    }
}

//! Compares a Sokoban theory's rules with the built-in axioms on small levels, since its own may not show a fault.

mod family;
mod rules;
mod ties;

use self::family::family;
use self::ties::{LevelDependency, separate};
use super::against::{Comparison, Extent, compare};
use super::draft::Draft;
use super::explored::Explored;
use super::finding::{Diagnosis, Finding, OtherLevels};
use super::grid::MapGrid;
use super::limits::unfinished;
use crate::diagnostic::Code;
use crate::logic::{Clause, Functor};
use crate::planner::Cutoff;
use crate::search::Budget;
use crate::sokoban::facts::own_level;
use crate::stop::Stop;
use crate::theory::{ActionTheory, Theory};

/// More than any of the levels has under the built-in axioms.
const MOST_STATES: usize = 600;
/// The most states that are explored, over all levels.
/// Rules that look back reach it, and so does a theory that is costly to copy.
const MOST_WORK: usize = 6000;
const TERMS_PER_STATE: usize = 200;

/// What came of one level.
enum Trial {
    Agrees,
    Differs(Box<Finding>),
    /// The rules could not be run there, or only in part.
    Undecided,
}

/// Adds to the diagnosis of a theory that agrees with `reference`, which is `axioms` over the theory's own level.
pub fn check(
    program: Theory,
    reference: &Theory,
    axioms: &Theory,
    budget: &Budget,
    diagnosis: &mut Diagnosis,
) {
    let mut note = |LevelDependency(span), message: &str| {
        diagnosis.findings.push(Draft::note(Code::OneInstance, span, message).finish(&program, None));
    };
    let mut compared = OtherLevels { count: 0, with_goal: program.has_goal() };
    diagnosis.other_levels = Some(compared);
    let (mut rules, goal_tie) = match separate(program.clone(), reference) {
        Ok(parts) => parts,
        Err(tie) => {
            return note(tie, "this clause is about the theory's own level, so no other was compared");
        }
    };
    if let Some(tie) = goal_tie {
        compared.with_goal = false;
        note(tie, "the goal is about the theory's own level, so it was compared on no other");
    }
    let mut work = 0;
    for level in family() {
        if work > MOST_WORK || !rules.is_meant_for(&level) {
            continue;
        }
        let facts = rules.facts_of(&level);
        work += rules.theory.terms.count() / TERMS_PER_STATE;
        let trial = try_level(rules.theory.clone(), &facts, axioms, compared.with_goal, budget, &mut work);
        match trial {
            Ok(Trial::Agrees) => compared.count += 1,
            Ok(Trial::Differs(finding)) => {
                diagnosis.matches_reference = Some(false);
                diagnosis.findings.insert(0, *finding);
                break;
            }
            Err(Stop::Limit(_)) => {
                diagnosis.findings.push(unfinished(&program.name, "all the small levels were compared"));
                break;
            }
            Ok(Trial::Undecided) | Err(_) => {}
        }
    }
    diagnosis.other_levels = Some(compared);
}

fn try_level(
    mut program: Theory,
    facts: &[Clause],
    axioms: &Theory,
    with_goal: bool,
    budget: &Budget,
    work: &mut usize,
) -> Result<Trial, Stop> {
    budget.alarm()().map_or(Ok(()), Err)?;
    for fact in facts {
        program.add(fact.clone()).map_err(|message| program.error(None, message))?;
    }
    let Some(mut reference) = own_level(&program, axioms)? else { return Ok(Trial::Undecided) };
    for program in [&mut program, &mut reference] {
        if !with_goal && let Ok(goal) = program.declare(Functor::GOAL) {
            goal.retain(|_| false);
        }
    }
    let mut ours = Explored::new(program, MOST_STATES, budget)?;
    let mut theirs = Explored::new(reference, MOST_STATES, budget)?;
    *work += ours.graph.explored;
    for graph in [&ours.graph, &theirs.graph] {
        if let Some(Cutoff::Limit(limit)) = graph.cutoff {
            return Err(limit.into());
        }
    }
    if ours.graph.fault.is_some() {
        return Ok(Trial::Undecided);
    }
    let program = ours.reasoner.theory.clone();
    let theory = ActionTheory::new(&program);
    let mut draft = match compare(&theory, &mut ours, &mut theirs, budget)? {
        Comparison::Differs(draft) => draft,
        Comparison::Agrees(Extent::Part) => return Ok(Trial::Undecided),
        Comparison::Agrees(_) => return Ok(Trial::Agrees),
    };
    draft.diagnostic.message_mut().insert_str(0, "on another level, ");
    if let Some(witness) = &mut draft.witness {
        witness.begin_with_the_start(&ours.graph);
    }
    let template = MapGrid::find(&theory).and_then(|grid| grid.template_for(&theory, &ours.graph));
    let instance = facts.iter().map(|fact| fact.to_prolog(&program.terms) + "\n").collect();
    let finding = draft.finish(&ours.reasoner.theory, template.as_ref());
    Ok(Trial::Differs(Box::new(Finding { instance: Some(instance), ..finding })))
}

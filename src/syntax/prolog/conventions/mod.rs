//! The ways in which courses write an action theory, each brought to the one that the rest of the program knows:
//! `poss/2`, `goal/1`, and the situation as the last argument.

mod actions;
mod calls;
mod counters;
mod deepening;
mod enumeration;
mod evaluation;
mod goals;
mod limits;
mod names;
mod path;
mod positions;
mod programs;
mod reorder;
mod residue;
mod successor;

pub use actions::{assumed_actions, lacks_poss};
pub use deepening::{unwrap_goal, unwrap_question};
pub use goals::{adopt_goal_of_level, names_a_goal, require_goal};
pub use positions::other_successor;
pub use programs::is_transition;
pub use reorder::{reorder_question, replace_clauses, set_goal_aside};
pub use successor::other_start;

pub(super) use calls::CallGraph;
pub(super) use programs::hide;

use self::positions::SituationPositions;
use crate::diagnostic::Error;
use crate::logic::{Functor, Symbol};
use crate::theory::Theory;

/// The functor with which the theory's successor-state axioms make a situation. None if it has no such axiom.
pub fn own_successor(theory: &Theory) -> Option<Symbol> {
    let positions = SituationPositions::infer(theory, &CallGraph::new(theory));
    positions.has_axioms(theory).then_some(positions.successor)
}

/// For a theory that has Poss or successor-state axioms of its own.
pub fn adopt_conventions(theory: &mut Theory) -> Result<(), Error> {
    let has_poss = !theory.rules.clauses(Functor::POSS).is_empty();
    let graph = CallGraph::new(theory);
    let mut positions = SituationPositions::infer(theory, &graph);
    let had_transitions = programs::hide_transitions(theory, &graph, positions.successor);
    let had_reports = programs::hide_reports(theory, &graph, &positions);
    if had_transitions || had_reports {
        positions = SituationPositions::infer(theory, &graph);
    }
    goals::choose_goal(theory, &graph, &positions);
    let is_unwrapped = unwrap_goal(theory);
    if has_poss {
        programs::hide_example_plans(theory, positions.successor);
    }
    let positions = SituationPositions::infer(theory, &CallGraph::new(theory));
    reorder::move_situations_last(theory, &positions);
    if is_unwrapped || !has_poss {
        reorder::make_goal_a_fluent(theory, positions.successor);
    }
    if !has_poss {
        actions::supply_poss(theory)?;
    }
    Ok(())
}

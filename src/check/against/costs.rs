//! Compares what actions cost with what they cost in the reference.

use crate::check::draft::{Draft, Witness};
use crate::check::explored::{Explored, transitions};
use crate::diagnostic::Code;
use crate::hash::Map;
use crate::logic::{Clause, Functor};
use crate::stop::Stop;
use crate::theory::ActionTheory;

/// The first explored action whose cost differs. The two theories must have the same actions.
pub fn difference(
    theory: &ActionTheory,
    ours: &mut Explored,
    theirs: &mut Explored,
) -> Result<Option<Draft>, Stop> {
    let mut exported = Map::default();
    for (from, edge @ (action, _)) in transitions(&ours.graph) {
        if exported.contains_key(&action) {
            continue;
        }
        let their_action = theirs.reasoner.theory.terms.import(ours.reasoner.terms(), action, &mut exported);
        let (cost, their_cost) = (ours.reasoner.cost(action)?, theirs.reasoner.cost(their_action)?);
        if cost != their_cost {
            let terms = ours.reasoner.terms();
            let matches = |clause: &&Clause| terms.may_unify(terms.arguments(clause.head)[0], action);
            let span =
                theory.clauses(Functor::ACTION_COST).iter().find(matches).and_then(|clause| clause.span);
            let message = format!("{} costs {cost}, but {their_cost} in the reference", terms.show(action));
            let witness = Witness::through(&ours.graph, from, edge);
            return Ok(Some(Draft::error(Code::CostDiffers, span, message).shown_by(witness)));
        }
    }
    Ok(None)
}

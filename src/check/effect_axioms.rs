//! Effect axioms that the successor-state axioms contradict in some explored step.

use super::draft::{Draft, Drafts, Witness};
use super::explored::{Explored, transitions};
use crate::diagnostic::{Code, Span};
use crate::logic::{Clause, Formula, Term};
use crate::stop::Stop;
use crate::theory::{ActionTheory, Axiom, EffectAxiom};

/// The steps that are looked through, for each axiom.
pub const MOST_STEPS: usize = 5000;

/// Tests each effect axiom in the explored steps.
pub fn check(theory: &ActionTheory, explored: &mut Explored, drafts: &mut Drafts) -> Result<(), Stop> {
    if theory.program.effect_axioms.is_empty() {
        return Ok(());
    }
    let steps: Vec<_> = transitions(&explored.graph).take(MOST_STEPS).collect();
    for EffectAxiom { clause, value } in &theory.program.effect_axioms {
        let axiom = theory.axiom(clause);
        let is_about =
            |action: Term| axiom.action.is_some_and(|pattern| theory.terms.may_unify(pattern, action));
        if !theory.is_fluent(axiom.functor) || !drafts.wants(Code::EffectDiffers) {
            continue;
        }
        for &(from, (action, to)) in steps.iter().filter(|step| is_about(step.1.0)) {
            let atom = match counterexample(&axiom, *value, explored, from, (action, to)) {
                Ok(Some(atom)) => explored.reasoner.terms().show_pattern(atom),
                Ok(None) => continue,
                // An axiom that cannot be run has its own finding.
                Err(Stop::Input(_)) => break,
                Err(stop) => return Err(stop),
            };
            let [said, found] = [*value, !*value].map(|value| if value { "true" } else { "false" });
            let message = format!(
                "this effect axiom makes {atom} {said} after {}, but the other axioms of {} make it {found}",
                explored.show(action),
                theory.name(axiom.functor)
            );
            let draft = Draft::warning(Code::EffectDiffers, clause.span, message).about([axiom.functor]);
            let story = Witness::through(&explored.graph, from, (action, to));
            drafts.add(draft.advise("mend whichever of the two is wrong").shown_by(story));
            break;
        }
    }
    Ok(())
}

/// An atom to which the axiom gives this value in one step, and which has the other value after that step.
fn counterexample(
    axiom: &Axiom,
    value: bool,
    explored: &mut Explored,
    from: usize,
    (action, to): (Term, usize),
) -> Result<Option<Term>, Stop> {
    let state = explored.state(from)?;
    let holding = explored.graph.nodes[to].atoms.clone();
    let after = explored.reasoner.situation_after(action, &state);
    let terms = &mut explored.reasoner.theory.terms;
    let Clause { head, .. } = *axiom.clause;
    let atom = terms.compound(axiom.functor.0, axiom.objects());
    if !value {
        let conditions = axiom.clause.conjuncts().to_vec();
        for held in
            holding.into_iter().filter(|&held| terms.functor(held) == terms.functor(atom)).collect::<Vec<_>>()
        {
            let goal = explored.reasoner.in_situation(held, after);
            if explored.proves(axiom, &conditions, goal, &state)? {
                return Ok(Some(held));
            }
        }
        return Ok(None);
    }
    let is_this_step =
        Formula::equation(terms.arguments(head)[axiom.functor.1 - 1], after, Span::LIBRARY, terms);
    let question =
        Clause { head: atom, ..axiom.narrowed(&[&[is_this_step], axiom.clause.conjuncts()].concat()) };
    let made = explored.reasoner.answers(&question, &[], &[&state])?;
    let terms = explored.reasoner.terms();
    Ok(made.into_iter().find(|&made| !holding.iter().any(|&held| terms.may_unify(made, held))))
}

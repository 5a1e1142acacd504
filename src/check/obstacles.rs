//! What never comes about: the goal, or an action; and the likely reason.

use super::draft::{Draft, Drafts};
use super::explored::Explored;
use crate::diagnostic::{Code, Severity, Span};
use crate::hash::Set;
use crate::kb::{FalseCondition, Reasoner};
use crate::logic::{Clause, Functor, Symbol, Term};
use crate::planner::holds_in_none;
use crate::stop::Stop;
use crate::syntax::prolog::assumed_actions;
use crate::text::counted;
use crate::theory::{ActionTheory, Axiom, Branch, Needs};

/// The states that are visited again to see how far a condition gets.
const MOST_STATES: usize = 2000;
const MOST_EFFORT: u64 = 20_000_000;
const MOST_ACTIONS: usize = 8;
/// Facts are swapped pair by pair.
const MOST_TARGETS: usize = 6;

/// Explains each action that is never possible, and a goal that never holds. The graph must be complete.
pub fn check(theory: &ActionTheory, explored: &mut Explored, drafts: &mut Drafts) -> Result<(), Stop> {
    let is_unsolvable = explored.has_goal() && explored.graph.nearest_goal().is_none();
    if is_unsolvable && drafts.has_error() {
        return Ok(());
    }
    let mut waited_for = Needs::default();
    let mut idle = Vec::new();
    let taken: Set<Functor> =
        explored.graph.nodes.iter().flat_map(|node| &node.edges).map(|edge| theory.functor(edge.0)).collect();
    let is_told = |action: &Functor| drafts.all.iter().any(|draft| draft.about.contains(action));
    let actions = theory.actions().unwrap_or_default();
    for &action in actions.iter().filter(|it| !taken.contains(it) && !is_told(it)).take(MOST_ACTIONS) {
        let branches =
            theory.preconditions().filter(|found| theory.functor(found.2) == action).map(|it| (it.0, it.1));
        if let Some(failure) = furthest(theory, explored, branches.collect(), &mut waited_for)? {
            let message = format!("{} is never possible: {}", theory.name(action), failure.for_ever(false));
            let severity = if is_unsolvable { Severity::Warning } else { Severity::Note };
            idle.push(Draft::new(severity, Code::NeverPossible, failure.span, message).about([action]));
        }
    }
    if !is_unsolvable {
        idle.into_iter().for_each(|draft| drafts.add(draft));
        return Ok(());
    }
    let failure = furthest(theory, explored, theory.goal_branches(), &mut waited_for)?;
    for suspect in std::mem::take(&mut drafts.tentative) {
        if waited_for.contains(&(suspect.fluent, suspect.value))
            || suspect.draft.witness.is_some() && waited_for.contains(&(suspect.fluent, !suspect.value))
        {
            drafts.add_or_fold(suspect.draft);
        }
    }
    idle.into_iter().for_each(|draft| drafts.add(draft));
    let never = holds_in_none(explored.graph.nodes.len());
    let why = failure.as_ref().map(|failure| format!(": {}", failure.for_ever(false))).unwrap_or_default();
    let span = failure.and_then(|failure| failure.span).or(theory.clauses(Functor::GOAL)[0].span);
    let why = why + &assumed_actions(theory.program).unwrap_or_default();
    let mut draft = if explored.is_exhaustive() {
        Draft::error(Code::NoPlan, span, format!("there is no plan. The goal {never}{why}"))
    } else {
        let message =
            format!("no plan uses only the theory's own objects. With those, the goal {never}{why}");
        Draft::warning(Code::NoKnownPlan, span, message)
    };
    if let Some((span, advice)) = swapped_targets(theory, explored) {
        let span = span.or(draft.diagnostic.span());
        draft = draft.at(span).advise(advice);
    }
    drafts.add(draft);
    Ok(())
}

/// The condition at which the branches stop, in the state where they get furthest. What it asks about is noted.
fn furthest(
    theory: &ActionTheory,
    explored: &mut Explored,
    branches: Vec<(&Axiom, &Branch)>,
    waited_for: &mut Needs,
) -> Result<Option<FalseCondition>, Stop> {
    let terms = &mut explored.reasoner.theory.terms;
    let trial = |&(axiom, branch): &(&Axiom, &Branch)| {
        let situation = *theory.terms.arguments(axiom.clause.head).last()?;
        Some(Clause { head: terms.compound(Symbol::GOAL, &[situation]), ..axiom.narrowed(branch) })
    };
    let trials: Vec<Clause> = branches.iter().filter_map(trial).collect();
    let mut best: Option<FalseCondition> = None;
    let last_effort = explored.reasoner.effort() + MOST_EFFORT;
    for node in 0..explored.graph.nodes.len().min(MOST_STATES) {
        if explored.reasoner.effort() > last_effort {
            return Ok(None);
        }
        let state = explored.state(node)?;
        let goal = explored.reasoner.theory.terms.compound(Symbol::GOAL, &[state.situation()]);
        let failure = explored.reasoner.furthest_failure(goal, &trials, &state)?;
        best = best.into_iter().chain(failure).reduce(FalseCondition::furthest);
    }
    let conditions = branches.iter().flat_map(|(_, branch)| branch.iter());
    let failing = conditions.filter(|it| best.as_ref().is_some_and(|best| best.span == it.span()));
    waited_for.extend(theory.needs(failing));
    Ok(best.filter(|_| explored.graph.nodes.len() <= MOST_STATES))
}

/// Two facts that only the goal reads, with whose last arguments swapped there is a plan.
fn swapped_targets(theory: &ActionTheory, explored: &Explored) -> Option<(Option<Span>, String)> {
    let relation = theory.goal_only_predicates().into_iter().find(|relation| relation.1 == 2)?;
    let facts: Vec<&Clause> = theory.facts(relation).collect();
    let is_small = facts.len() <= MOST_TARGETS
        && explored.graph.nodes.len() <= MOST_STATES
        && explored.graph.merges_states
        && explored.reasoner.states_are_sets();
    let pairs = (0..facts.len()).flat_map(|one| (one + 1..facts.len()).map(move |other| [one, other]));
    pairs.filter(|_| is_small).find_map(|pair| {
        let mut program = theory.program.clone();
        let old = pair.map(|index| facts[index].head);
        let [one, other] = old.map(|fact| theory.terms.arguments(fact));
        let new: [Term; 2] =
            [[one[0], other[1]], [other[0], one[1]]].map(|it| program.terms.compound(relation.0, &it));
        let predicate = program.declare(relation).ok()?;
        predicate.retain(|clause| !old.contains(&clause.head));
        new.into_iter().for_each(|fact| predicate.add(Clause::fact(fact)));
        let mut reasoner = Reasoner::new(program);
        let goal = explored.graph.nodes.iter().position(|node| {
            if reasoner.effort() > MOST_EFFORT {
                return false;
            }
            let state = reasoner.state_of(&node.atoms);
            reasoner.is_goal(&state).unwrap_or(false)
        })?;
        let [one, other] = new.map(|fact| reasoner.terms().show(fact));
        let length = counted(explored.graph.way_to(goal).len(), "action");
        let advice =
            format!("see whether two facts are swapped: with {one} and {other} there is a plan of {length}");
        Some((facts[pair[0]].span, advice))
    })
}

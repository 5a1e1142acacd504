//! A goal that is content with too little, or asks about what is not there.

use crate::check::draft::{Draft, Drafts, Witness};
use crate::diagnostic::Code;
use crate::hash::Set;
use crate::logic::{Formula, Functor, Term};
use crate::planner::Graph;
use crate::theory::{ActionTheory, Axiom, Branch, objects, positives};

pub fn check(theory: &ActionTheory, drafts: &mut Drafts) {
    for (axiom, branch) in theory.goal_branches() {
        unknown_objects(theory, axiom, branch, drafts);
        drafts.add_about(Functor::GOAL, some_for_every(theory, axiom, branch));
    }
}

/// The shortest plan may need no action, or may make "every thing is on its target" true by losing things.
pub fn too_easy(theory: &ActionTheory, graph: &Graph) -> Option<Draft> {
    let goal = graph.nearest_goal()?;
    if goal == 0 {
        let span = theory.clauses(Functor::GOAL).first()?.span;
        let draft = Draft::warning(Code::GoalAtStart, span, "the goal already holds at the start");
        return Some(draft.shown_by(Witness::to(graph, 0)).about([Functor::GOAL]));
    }
    let mut conditions = theory.goal_branches().into_iter().flat_map(|(_, branch)| branch);
    conditions.find_map(|condition| met_by_losing_things(theory, graph, goal, condition))
}

/// A condition "there is no thing that lacks …", which holds at the nearest goal only with fewer things than at first.
fn met_by_losing_things(theory: &ActionTheory, graph: &Graph, goal: usize, test: &Formula) -> Option<Draft> {
    let Formula::Not(inner, _) = test else { return None };
    let [Formula::Atom(every, _), Formula::Not(..)] = inner.conjuncts() else { return None };
    let fluent = Some(theory.functor(*every)).filter(|&it| theory.is_fluent(it) && it.1 > 2)?;
    let count =
        |node: usize| graph.nodes[node].atoms.iter().filter(|&&it| theory.fluent_of(it) == fluent).count();
    let has_fewer = |node: usize| count(node) < count(0);
    let (action, node) = graph.way_to(goal).into_iter().find(|step| has_fewer(step.1))?;
    let message = format!(
        "the shortest plan reaches the goal by losing things: after {}, {} holds of fewer than at the start",
        theory.terms.show(action),
        theory.name(fluent)
    );
    let advice = "see that the action gives what it moves a new place";
    let draft = Draft::warning(Code::VacuousGoal, theory.effect_span(fluent, action), message).advise(advice);
    has_fewer(goal).then(|| draft.shown_by(Witness::arriving_at(graph, node)).about([fluent]))
}

/// Names that the goal wants a fluent to hold of, and that the rest of the theory does not have.
fn unknown_objects(theory: &ActionTheory, axiom: &Axiom, branch: &Branch, drafts: &mut Drafts) {
    let terms = theory.terms;
    let wanted = positives(branch).filter(|it| theory.is_fluent(theory.functor(it.0)));
    let mut known = None;
    for (goal, span) in wanted {
        let mut names = objects(goal, terms).iter().filter(|&&it| terms.atom_name(it).is_some());
        if let Some(&name) =
            names.find(|it| !known.get_or_insert_with(|| terms_in_use(theory, axiom)).contains(*it))
        {
            let name = terms.show(name);
            let message = format!("the goal asks about {name}, but no fact and no axiom mentions it");
            let advice = format!("correct the name, or check this goal with an instance that has {name}");
            let draft = Draft::warning(Code::UnknownObject, span, message).advise(advice);
            drafts.add_tentatively(theory.functor(goal), true, draft);
        }
    }
}

/// The terms in all facts and in the rules that a plan depends on, but for the goal's own predicate.
fn terms_in_use(theory: &ActionTheory, goal: &Axiom) -> Set<Term> {
    let mut found = Set::default();
    let mut note = |atom: Term| theory.terms.walk(atom, |term| found.insert(term));
    for predicate in theory.predicates().filter(|it| it.functor != goal.functor) {
        let is_used = theory.is_used(predicate.functor);
        for clause in predicate.clauses().iter().filter(|clause| is_used || clause.body.is_none()) {
            note(clause.head);
            clause.each_goal(|atom, _| note(atom));
        }
    }
    found
}

/// A goal that asks for one thing to be on its target, though targets are listed for several.
fn some_for_every(theory: &ActionTheory, axiom: &Axiom, branch: &Branch) -> Option<Draft> {
    let terms = theory.terms;
    let (fluents, statics): (Vec<Term>, Vec<Term>) =
        positives(branch).map(|(goal, _)| goal).partition(|&goal| theory.is_fluent(theory.functor(goal)));
    let ([fluent], [target], 2) = (&fluents[..], &statics[..], branch.len()) else { return None };
    let things = objects(*fluent, terms);
    let targeted = terms.arguments(*target);
    let has_several = |goal: Term| {
        theory.clauses(theory.functor(goal)).iter().filter(|it| it.body.is_none()).nth(1).is_some()
    };
    let is_open = things.len() > 1
        && terms.are_distinct_variables(things)
        && targeted.len() > 1
        && targeted.iter().all(|it| things.contains(it));
    (is_open && (has_several(*target) && has_several(*fluent) || !theory.has_instance())).then(|| {
        let [fluent, target] = [*fluent, *target].map(|goal| axiom.show(goal));
        let message = format!(
            "the goal holds as soon as some {fluent} has its {target}; should it ask that of every one?"
        );
        Draft::warning(Code::SomeForEvery, axiom.span_of(branch), message).advise(theory.in_dialect(
            format!("say that none lacks it: \\+ ( {fluent}, \\+ {target} )"),
            format!("say it of all: ∀… ({fluent} → {target})"),
        ))
    })
}

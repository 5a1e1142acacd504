//! A goal that is content with too little, or asks about what is not there.

use crate::check::draft::{Draft, Drafts, Story};
use crate::diagnostic::Code;
use crate::hash::Set;
use crate::logic::{Formula, Functor, Term};
use crate::planner::Graph;
use crate::theory::{ActionTheory, Axiom, Branch, objects, positives};

pub fn check(theory: &ActionTheory, drafts: &mut Drafts) {
    for (axiom, branch) in theory.goal_branches() {
        unknown_objects(theory, axiom, branch, drafts);
        some_for_every(theory, axiom, branch)
            .into_iter()
            .for_each(|draft| drafts.add(draft.about([Functor::GOAL])));
    }
}

/// The shortest plan may need no action, or may make "every thing is on its target" true by losing things.
pub fn too_easy(theory: &ActionTheory, graph: &Graph) -> Option<Draft> {
    let goal = graph.nearest_goal()?;
    if goal == 0 {
        let span = theory.clauses(Functor::GOAL).first()?.span;
        let draft = Draft::warning(Code::GoalAtStart, span, "the goal already holds at the start".into());
        return Some(draft.shown_by(Story::to(graph, 0)).about([Functor::GOAL]));
    }
    let mut conditions = theory.goal_branches().into_iter().flat_map(|(_, branch)| branch);
    conditions.find_map(|condition| {
        let Formula::Not(inner, _) = condition else { return None };
        let [Formula::Atom(every, _), Formula::Not(..)] = inner.conjuncts() else { return None };
        let fluent = Some(theory.functor(*every)).filter(|&it| theory.is_fluent(it) && it.1 > 2)?;
        let count = |node: usize| graph.nodes[node].atoms.iter().filter(|&&it| theory.fluent_of(it) == fluent).count();
        let way = graph.way_to(goal);
        let step = way.iter().position(|step| count(step.1) < count(0)).filter(|_| count(goal) < count(0))?;
        let (action, name) = (theory.terms.show(way[step].0), theory.name(fluent));
        let message = format!("the shortest plan reaches the goal by losing things: after {action}, {name} holds of fewer than at the start");
        let story = Story::through(graph, way[..step].last().map_or(0, |before| before.1), way[step]);
        let draft = Draft::warning(Code::VacuousGoal, theory.effect_span(fluent, way[step].0), message);
        Some(draft.advise("see that the action gives what it moves a new place").shown_by(story).about([fluent]))
    })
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
            drafts.suspect(theory.functor(goal), true, draft);
        }
    }
}

/// The terms in all facts and in the rules that a plan depends on, but for the goal's own predicate.
fn terms_in_use(theory: &ActionTheory, goal: &Axiom) -> Set<Term> {
    let mut found = Set::default();
    let mut note = |atom: Term| theory.terms.walk(atom, |term| found.insert(term));
    for predicate in theory.predicates().filter(|it| it.functor != goal.functor) {
        let is_used = theory.used().contains(&predicate.functor);
        for clause in predicate.clauses().iter().filter(|clause| is_used || clause.body.is_none()) {
            note(clause.head);
            clause.conjuncts().iter().for_each(|part| part.each_atom(&mut |atom, _| note(atom)));
        }
    }
    found
}

/// One thing in its place, where places are listed for several.
fn some_for_every(theory: &ActionTheory, axiom: &Axiom, branch: &Branch) -> Option<Draft> {
    let terms = theory.terms;
    let (fluents, statics): (Vec<Term>, Vec<Term>) =
        positives(branch).map(|(goal, _)| goal).partition(|&goal| theory.is_fluent(theory.functor(goal)));
    let ([fluent], [wish], 2) = (&fluents[..], &statics[..], branch.len()) else { return None };
    let (things, wished) = (objects(*fluent, terms), terms.arguments(*wish));
    let has_several = |goal: Term| {
        theory.clauses(theory.functor(goal)).iter().filter(|it| it.body.is_none()).nth(1).is_some()
    };
    let is_open = things.len() > 1
        && terms.are_distinct_variables(things)
        && wished.len() > 1
        && wished.iter().all(|it| things.contains(it));
    (is_open && (has_several(*wish) && has_several(*fluent) || !theory.has_instance())).then(|| {
        let (fluent, wish) = (axiom.show(*fluent), axiom.show(*wish));
        let message = format!(
            "the goal holds as soon as some {fluent} has its {wish}; should it ask that of every one?"
        );
        Draft::warning(Code::SomeForEvery, axiom.span_of(branch), message)
            .advise(format!("say that none lacks it: \\+ ( {fluent}, \\+ {wish} )"))
    })
}

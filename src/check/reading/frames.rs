//! Frame branches that do not carry their fluent forward.

use super::contradictions::own_variables;
use crate::check::draft::{Draft, Drafts, Witness};
use crate::check::explored::transitions;
use crate::diagnostic::{Code, Severity};
use crate::hash::Set;
use crate::logic::{Formula, Functor, Term, Terms, Variables};
use crate::planner::Graph;
use crate::theory::{ActionTheory, Axiom, Branch, objects, positives};

/// The branches of one fluent are compared pair by pair.
const MOST_BRANCHES: usize = 200;
/// For each fluent, the steps in which it is watched.
const MOST_STEPS: usize = 20_000;

pub fn check(theory: &ActionTheory, graph: &Graph, drafts: &mut Drafts) {
    for fluent in theory.used_fluents() {
        for (axiom, branch) in theory.successor_branches(fluent).take(MOST_BRANCHES) {
            drafts.add_about(fluent, carries_another(theory, axiom, branch));
        }
        if !drafts.doubts(fluent) {
            drafts.add_about(fluent, never_lasts(theory, graph, fluent));
        }
    }
}

/// A branch in the place and the shape of the fluent's frame, which reads another fluent that has a frame of its own.
///
/// A fluent may rightly be another's previous value. It then has no effects of its own, and either no test of the
/// action or no initial facts.
fn carries_another(theory: &ActionTheory, axiom: &Axiom, branch: &Branch) -> Option<Draft> {
    let terms = theory.terms;
    let head = axiom.clause.head;
    let changing: Vec<_> = positives(branch).filter(|it| !theory.is_static(theory.functor(it.0))).collect();
    let [(carried, span)] = changing[..] else { return None };
    let variables = |atom: Term| -> Variables {
        objects(atom, terms).iter().flat_map(|&object| terms.variables(object)).collect()
    };
    let other = theory.functor(carried);
    let tests: Vec<&Formula> = branch.iter().filter(|part| matches!(part, Formula::Not(..))).collect();
    let is_shaped_so = other.1 == axiom.functor.1
        && terms.arguments(carried).last().copied() == axiom.situation
        && variables(carried) == variables(head)
        && !positives(branch).any(|(goal, _)| mentions_the_action(terms, axiom, goal))
        && axiom.action_of(branch).is_none()
        && tests.iter().all(|test| is_about_the_action(terms, axiom, test));
    if !is_shaped_so
        || other == axiom.functor && (variables(head).is_empty() || overlap(terms, head, carried))
    {
        return None;
    }
    let branches_about = |atom: Term| {
        let branches = theory.successor_branches(theory.functor(atom));
        branches.filter(move |(axiom, _)| overlap(terms, axiom.clause.head, atom))
    };
    let lasts = |(axiom, other): (&Axiom, &Branch)| {
        let is_general = axiom.action_of(other).is_none() && !std::ptr::eq(other, branch);
        axiom.is_frame(other) || is_general && theory.needs(other).contains(&(axiom.functor, true))
    };
    if branches_about(head).any(lasts) || !branches_about(carried).any(|(axiom, it)| axiom.is_frame(it)) {
        return None;
    }
    let has_effects = branches_about(head).any(|(axiom, it)| axiom.action_of(it).is_some());
    let mut clauses = theory.clauses(axiom.functor).iter();
    let has_start = clauses.any(|it| theory.is_about_the_start(it) && overlap(terms, it.head, head));
    if !has_effects && (tests.is_empty() || !has_start) {
        return None;
    }
    let name = theory.name(axiom.functor);
    let written = axiom.show(carried);
    let message = format!(
        "this frame branch of {name} carries {written} forward, and no branch keeps what {name} itself was"
    );
    let mut arguments: Vec<String> = axiom.objects().iter().map(|&object| axiom.show(object)).collect();
    let position = terms.written_position(axiom.functor).unwrap_or(arguments.len());
    arguments.insert(position, axiom.show(axiom.situation?));
    let meant = format!("{}({})", terms.name(axiom.functor.0), arguments.join(", "));
    let advice = format!("see whether {meant} is meant, with a test for each action that ends it");
    Some(Draft::warning(Code::WrongFrame, span, message).advise(advice))
}

/// Whether two atoms of one fluent may be about the same objects.
fn overlap(terms: &Terms, one: Term, other: Term) -> bool {
    objects(one, terms).iter().zip(objects(other, terms)).all(|(&one, &other)| terms.may_unify(one, other))
}

fn mentions_the_action(terms: &Terms, axiom: &Axiom, goal: Term) -> bool {
    axiom.action.is_some_and(|action| terms.arguments(goal).contains(&action))
}

fn is_about_the_action(terms: &Terms, axiom: &Axiom, test: &Formula) -> bool {
    test.contains(
        &mut |part| matches!(part, Formula::Atom(goal, _) if mentions_the_action(terms, axiom, *goal)),
    )
}

/// A fluent's only frame branch has a test of the form "there is none", which is never seen to pass.
fn never_lasts(theory: &ActionTheory, graph: &Graph, fluent: Functor) -> Option<Draft> {
    let terms = theory.terms;
    let frames: Vec<_> = theory.frame_branches(fluent).collect();
    let [(axiom, branch)] = frames[..] else { return None };
    let mut tests = branch.iter().filter(|part| !is_about_the_action(terms, axiom, part));
    let test = tests.find(|part| !own_variables(terms, branch, part).is_empty())?;
    let hides_an_action = |goal| axiom.pattern_in(goal).is_none() && mentions_the_action(terms, axiom, goal);
    let is_general = axiom.action_of(branch).is_none() && positives(branch).count() == 1;
    if !is_general || axiom.any_goal(hides_an_action) {
        return None;
    }
    let patterns = theory.axioms_of(fluent).iter().flat_map(Axiom::patterns);
    let named: Set<Functor> = patterns.map(|(pattern, _)| theory.functor(pattern)).collect();
    let unnamed = transitions(graph).filter(|&(_, (action, _))| !named.contains(&theory.functor(action)));
    let mut first_loss = None;
    for (from, (action, to)) in unnamed.take(MOST_STEPS) {
        for &atom in graph.nodes[from].atoms.iter().filter(|&&atom| theory.fluent_of(atom) == fluent) {
            if graph.nodes[to].atoms.binary_search(&atom).is_ok() {
                return None;
            }
            first_loss.get_or_insert((atom, from, (action, to)));
        }
    }
    let (atom, from, step) = first_loss?;
    let elsewhere = branch.iter().filter(|part| !std::ptr::eq(*part, test));
    let elsewhere: Variables = elsewhere.flat_map(|part| part.mentioned(terms)).collect();
    // A name that two negations share shows that its author took it for one variable.
    let (severity, advice) = match own_variables(terms, branch, test).intersection(&elsewhere).next() {
        Some(&number) => (
            Severity::Warning,
            format!(
                "put all the tests of {} in one {}",
                axiom.name_of(number),
                theory.in_dialect("\\+ ( …, … )", "¬(… ∧ …)")
            ),
        ),
        None => (Severity::Note, format!("see whether {} is meant", axiom.show_formula(test))),
    };
    let message = format!(
        "the frame branch of {} was never seen to hold: {} is lost by {}, which its axiom does not name",
        theory.name(fluent),
        terms.show(atom),
        terms.show(step.0)
    );
    let draft = Draft::new(severity, Code::DeadFrame, test.span(), message);
    Some(draft.advise(advice).shown_by(Witness::through(graph, from, step)))
}

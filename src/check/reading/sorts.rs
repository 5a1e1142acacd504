//! Arguments of the wrong sort.

use crate::check::draft::{Draft, Drafts};
use crate::diagnostic::{Code, Span};
use crate::hash::Map;
use crate::logic::{Formula, Term};
use crate::text::is_misspelling;
use crate::theory::{ActionTheory, ArgumentPosition, Axiom, Branch, Sorts};

/// An argument where it stands in a clause.
struct Use {
    argument: Term,
    position: ArgumentPosition,
    goal: Term,
    span: Option<Span>,
    sort: usize,
}

pub fn check(theory: &ActionTheory, sorts: &Sorts, drafts: &mut Drafts) {
    let mut mentions = Map::<Term, usize>::default();
    for axiom in &theory.axioms {
        let mut count = |atom: Term| {
            theory.terms.walk(atom, |term| {
                *mentions.entry(term).or_default() += 1;
                !theory.terms.is_ground(term)
            })
        };
        count(axiom.clause.head);
        axiom.clause.each_goal(|goal, _| count(goal));
    }
    for axiom in theory.used_axioms() {
        let mut mistakes = axiom.branches().iter().filter_map(|branch| {
            let uses = uses(theory, sorts, axiom, branch);
            uses.iter().take(200).find_map(|it| {
                clash(theory, sorts, axiom, it, &uses).or_else(|| typo(theory, sorts, it, &mentions))
            })
        });
        if drafts.wants(Code::WrongSort)
            && let Some(draft) = mistakes.next()
        {
            drafts.add(draft.about(theory.subject_of(axiom)));
        }
    }
}

/// The head comes first, then the goals that bind, and last the tests.
fn uses(theory: &ActionTheory, sorts: &Sorts, axiom: &Axiom, branch: &Branch) -> Vec<Use> {
    let mut uses = Vec::new();
    let mut note = |goal: Term, is_action: bool, span: Option<Span>| {
        for (index, &argument) in theory.terms.arguments(goal).iter().enumerate() {
            let position = ArgumentPosition { functor: theory.functor(goal), is_action, index };
            if let Some(sort) = sorts.sort_at(position) {
                uses.push(Use { argument, position, goal, span, sort });
            }
        }
    };
    if axiom.is_successor_axiom() {
        note(axiom.clause.head, false, axiom.clause.span);
    }
    if let Some(action) = axiom.action {
        note(action, true, axiom.clause.span);
    }
    let (tests, binders): (Vec<_>, Vec<_>) = branch.iter().partition(|part| matches!(part, Formula::Not(..)));
    for part in binders.into_iter().chain(tests) {
        part.each_atom(&mut |goal, span| match axiom.pattern_in(goal) {
            Some(action) => note(action, true, Some(span)),
            None => note(goal, false, Some(span)),
        });
    }
    uses
}

/// Few values in an instance can make two sorts of one, so a clash counts only if something at hand would fit.
fn clash(theory: &ActionTheory, sorts: &Sorts, axiom: &Axiom, here: &Use, uses: &[Use]) -> Option<Draft> {
    let terms = theory.terms;
    let &Use { argument, position, goal, .. } = here;
    let first = uses.iter().find(|other| other.argument == argument).filter(|_| terms.is_variable(argument));
    let sort = first.map(|first| first.sort).or_else(|| sorts.sort_of(argument))?;
    // A branch for one type of thing is rightly idle where no such thing turns up.
    let is_anonymous = |&it: &Term| it == argument || axiom.show(it) == "_";
    let is_static = !position.is_action && theory.is_static(position.functor);
    if sort == here.sort || is_static && terms.arguments(goal).iter().all(is_anonymous) {
        return None;
    }
    let fits_at = |&index: &usize| sorts.sort_at(ArgumentPosition { index, ..position }) == Some(sort);
    let other_variable = uses.iter().find(|other| {
        other.sort == here.sort
            && other.goal != goal
            && other.argument != argument
            && terms.is_variable(other.argument)
            && !axiom.show(other.argument).starts_with('_')
    });
    let written = axiom.show(argument);
    let advice = match (0..position.functor.1).find(fits_at) {
        Some(index) => {
            let number = theory.argument_number(position.functor, index);
            format!("look at the order of the arguments: {written} would fit as argument {number}")
        }
        None => format!("see whether {} is meant", axiom.show(other_variable?.argument)),
    };
    let example = |at: &Use| terms.show(sorts.examples[&at.position]);
    let kind = first.map(|first| format!(", like {},", example(first))).unwrap_or_default();
    let message = format!(
        "{} never matches: {written}{kind} is of another kind than argument {} of {}, which is like {}",
        axiom.show(goal),
        theory.argument_number(position.functor, position.index),
        theory.name(position.functor),
        example(here)
    );
    Some(Draft::warning(Code::WrongSort, here.span, message).advise(advice))
}

/// A constant that occurs nowhere else, and is nearly one that would fit.
fn typo(theory: &ActionTheory, sorts: &Sorts, here: &Use, mentions: &Map<Term, usize>) -> Option<Draft> {
    let terms = theory.terms;
    let is_name = terms.is_ground(here.argument) && terms.functor(here.argument).is_some();
    if !is_name || sorts.sort_of(here.argument).is_some() || mentions.get(&here.argument) != Some(&1) {
        return None;
    }
    let written = terms.show(here.argument);
    let fitting = sorts.values_of(here.sort).map(|value| terms.show(value));
    let meant = fitting.filter(|other| is_misspelling(&written, other)).min()?;
    let message = format!("{written} occurs nowhere else; did you mean something like {meant}?");
    Some(Draft::warning(Code::WrongSort, here.span, message))
}

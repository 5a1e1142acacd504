//! A goal that is content with one thing in its place, where it lists places for several.

use crate::check::draft::{Draft, Drafts};
use crate::check::outline::Outline;
use crate::check::rule::{Branch, Rule, objects, positives};
use crate::logic::{Functor, Term};

pub fn check(outline: &Outline, drafts: &mut Drafts) {
    for (rule, branch) in outline.branches_of(Functor::GOAL) {
        some_for_every(outline, rule, branch)
            .into_iter()
            .for_each(|draft| drafts.add(draft.about([Functor::GOAL])));
    }
}

fn some_for_every(outline: &Outline, rule: &Rule, branch: &Branch) -> Option<Draft> {
    let terms = outline.terms;
    let (fluents, statics): (Vec<Term>, Vec<Term>) =
        positives(branch).map(|(goal, _)| goal).partition(|&goal| outline.is_fluent(outline.functor(goal)));
    let ([fluent], [wish], 2) = (&fluents[..], &statics[..], branch.len()) else { return None };
    let (things, wished) = (objects(*fluent, terms), terms.arguments(*wish));
    let has_several = |goal: Term| {
        outline.clauses(outline.functor(goal)).iter().filter(|it| it.body.is_none()).nth(1).is_some()
    };
    let is_open = things.len() > 1
        && terms.are_distinct_variables(things)
        && wished.len() > 1
        && wished.iter().all(|it| things.contains(it));
    (is_open && (has_several(*wish) && has_several(*fluent) || !outline.has_instance)).then(|| {
        let (fluent, wish) = (rule.show(*fluent), rule.show(*wish));
        let message = format!(
            "the goal holds as soon as some {fluent} has its {wish}; should it ask that of every one?"
        );
        Draft::warning("some-for-every", rule.span_of(branch), message)
            .advise(format!("say that none lacks it: \\+ ( {fluent}, \\+ {wish} )"))
    })
}

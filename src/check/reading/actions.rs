//! Actions whose declaration, Poss axiom and effects do not fit together.

use super::is_misspelling;
use crate::check::draft::{Draft, Drafts};
use crate::check::outline::{DECLARATION, Outline};
use crate::check::rule::{Branch, Rule, positives};
use crate::diagnostic::Code;
use crate::hash::{Map, Set};
use crate::logic::{Functor, Term};

pub fn check(outline: &Outline, drafts: &mut Drafts) {
    let Some(actions) = &outline.actions else { return };
    let known: Set<Functor> = actions.iter().copied().collect();
    declarations(outline, actions, &known, drafts);
    for rule in
        outline.rules.iter().filter(|rule| rule.is_successor_axiom() && outline.is_fluent(rule.functor))
    {
        for (pattern, span) in rule.patterns() {
            let functor = outline.functor(pattern);
            if known.contains(&functor) || !drafts.wants(Code::UnknownAction) {
                continue;
            }
            let (name, written) = (outline.name(functor), rule.show(pattern));
            drafts.add(
                match lookalike(outline, actions, functor) {
                    Some(meant) => Draft::error(
                        Code::UnknownAction,
                        span,
                        format!("{name} is not an action; {} is", outline.name(meant)),
                    )
                    .advise(format!("as it is, {written} matches no action: write it as Poss does")),
                    None => Draft::warning(
                        Code::UnknownAction,
                        span,
                        format!("{name} has no Poss axiom, so {written} matches no action"),
                    )
                    .advise("give it a Poss axiom, or drop this mention if the action never occurs"),
                }
                .about([rule.functor]),
            );
        }
    }
    let destinations = destinations(outline);
    // A theory without Poss is given clauses for it, which are not the author's.
    for (rule, branch, action) in outline.preconditions().filter(|found| found.0.clause.span.is_some()) {
        let draft = unbound(outline, rule, branch, action)
            .or_else(|| unmoored(outline, rule, branch, action, &destinations));
        draft.into_iter().for_each(|draft| drafts.add(draft.about([outline.functor(action)])));
    }
}

fn lookalike(outline: &Outline, actions: &[Functor], functor: Functor) -> Option<Functor> {
    let name = |functor: Functor| outline.terms.name(functor.0);
    actions.iter().copied().find(|&other| other.0 == functor.0 || is_misspelling(name(other), name(functor)))
}

fn declarations(outline: &Outline, actions: &[Functor], known: &Set<Functor>, drafts: &mut Drafts) {
    let clauses = outline.clauses(DECLARATION);
    let declared =
        clauses.iter().map(|clause| outline.terms.functor(outline.terms.arguments(clause.head)[0]));
    let Some(declared) = declared.collect::<Option<Vec<Functor>>>().filter(|declared| !declared.is_empty())
    else {
        return;
    };
    let mut unmatched: Set<Functor> = known - &declared.iter().copied().collect();
    for (clause, &functor) in clauses.iter().zip(&declared) {
        if !known.contains(&functor) && drafts.wants(Code::NoPrecondition) {
            let meant = lookalike(outline, actions, functor).filter(|meant| unmatched.remove(meant));
            let hint =
                meant.map(|meant| format!("; did you mean {}, which is not declared?", outline.name(meant)));
            let message = format!(
                "{} is declared, but no Poss axiom is about it{}",
                outline.name(functor),
                hint.unwrap_or_default()
            );
            drafts.add(
                Draft::warning(Code::NoPrecondition, clause.span, message).about([functor]).about(meant),
            );
        }
    }
    for (rule, _, action) in outline.preconditions() {
        let functor @ Functor(name, arity) = outline.functor(action);
        if rule.clause.span.is_some() && unmatched.remove(&functor) {
            let arguments =
                if arity == 0 { String::new() } else { format!("({})", vec!["_"; arity].join(", ")) };
            let message = format!(
                "{} has a Poss axiom but is never tried: no primitive_action declares it",
                outline.name(functor)
            );
            let advice = format!("add primitive_action({}{arguments}).", outline.terms.name(name));
            drafts.add(
                Draft::warning(Code::UndeclaredAction, rule.clause.span, message)
                    .advise(advice)
                    .about([functor]),
            );
        }
    }
}

/// An argument of the action that no condition mentions.
fn unbound(outline: &Outline, rule: &Rule, branch: &Branch, action: Term) -> Option<Draft> {
    let mut mentioned = outline.declared_variables(rule, action);
    let conditions = branch
        .iter()
        .filter(|part| !positives(std::slice::from_ref(part)).any(|it| rule.pattern_in(it.0).is_some()));
    conditions.for_each(|part| mentioned.extend(part.mentioned(outline.terms)));
    let open = rule.variables_in(action).into_iter().find(|number| !mentioned.contains(number))?;
    let position =
        outline.terms.arguments(action).iter().position(|&it| rule.variables_in(it).contains(&open));
    let name = match (rule.name_of(open), position) {
        ("_", Some(index)) => format!("argument {}", index + 1),
        (name, _) => name.to_owned(),
    };
    let message =
        format!("no condition mentions {name}, so {} is possible with any object there", rule.show(action));
    let advice = format!("add a condition that says what {name} may be; Prolog would leave it unbound");
    Some(Draft::warning(Code::UnboundArgument, rule.span_of(branch), message).advise(advice))
}

/// By action: each fluent that starts with one atom and that the action makes true of one of its arguments, with that argument's position.
fn destinations(outline: &Outline) -> Map<Functor, Vec<(Functor, usize)>> {
    let mut destinations = Map::<Functor, Vec<_>>::default();
    for &fluent in outline.fluents.iter().filter(|fluent| fluent.1 == 2) {
        // With no instance to show that, a fluent that is never made false may well be a collection.
        let has_tests = |(rule, branch): (&Rule, &Branch)| !rule.is_frame(branch) || branch.len() > 1;
        let is_single = match outline.has_instance {
            true => outline.facts(fluent).count() == 1,
            false => outline.axiom_branches(fluent).all(has_tests),
        };
        if !is_single {
            continue;
        }
        for (rule, branch) in outline.axiom_branches(fluent).filter(|(rule, branch)| !rule.is_frame(branch)) {
            if let Some(action) = rule.action_of(branch)
                && let Some(position) =
                    outline.terms.arguments(action).iter().position(|it| rule.objects() == [*it])
            {
                destinations.entry(outline.functor(action)).or_default().push((fluent, position));
            }
        }
    }
    destinations
}

/// An action that goes from one place to another, while no fluent says anything of where it starts.
fn unmoored(
    outline: &Outline,
    rule: &Rule,
    branch: &Branch,
    action: Term,
    destinations: &Map<Functor, Vec<(Functor, usize)>>,
) -> Option<Draft> {
    let (terms, arguments) = (outline.terms, outline.terms.arguments(action));
    let (fluents, statics): (Vec<Term>, Vec<Term>) =
        positives(branch).map(|(goal, _)| goal).partition(|&goal| !outline.is_static(outline.functor(goal)));
    let is_in = |variable: Term, goal: &Term| terms.arguments(*goal).contains(&variable);
    destinations.get(&outline.functor(action))?.iter().find_map(|&(fluent, position)| {
        let to = arguments[position];
        let is_origin = |&&from: &&Term| {
            from != to
                && terms.is_variable(from)
                && statics.iter().any(|goal| is_in(from, goal) && is_in(to, goal))
                && fluents.iter().all(|goal| !is_in(to, goal) || outline.has_instance)
                && !fluents.iter().any(|goal| is_in(from, goal))
        };
        let from = rule.show(
            *arguments.iter().find(is_origin).filter(|_| !outline.needs(branch).contains(&(fluent, true)))?,
        );
        let name = terms.name(fluent.0);
        let message = format!(
            "{} makes {name} true of {}, but its Poss never asks whether {name} holds of {from}",
            rule.show(action),
            rule.show(to)
        );
        let advice = format!("add {name}({from}, {})", rule.show(rule.situation?));
        Some(Draft::warning(Code::IgnoredPlace, rule.span_of(branch), message).advise(advice))
    })
}

//! Actions whose declaration, Poss axiom and effects do not fit together.

use super::lookalike;
use crate::check::draft::{Draft, Drafts};
use crate::diagnostic::Code;
use crate::hash::{Map, Set};
use crate::logic::{Functor, Term};
use crate::theory::{ActionTheory, Axiom, Branch, positives};

pub fn check(theory: &ActionTheory, drafts: &mut Drafts) {
    let Some(actions) = &theory.actions() else { return };
    let known: Set<Functor> = actions.iter().copied().collect();
    declarations(theory, actions, &known, drafts);
    let effect_axioms = theory.effect_axioms();
    let about_actions =
        theory.axioms.iter().filter(|it| it.is_successor_axiom() && theory.is_fluent(it.functor));
    for axiom in about_actions.chain(&effect_axioms) {
        for (pattern, span) in axiom.patterns() {
            let functor = theory.functor(pattern);
            if known.contains(&functor) || !drafts.wants(Code::UnknownAction) {
                continue;
            }
            let name = theory.name(functor);
            let written = axiom.show(pattern);
            let draft = if let Some(meant) = lookalike(theory, actions, theory.terms.name(functor.0)) {
                let message = format!("{name} is not an action; {} is", theory.name(meant));
                let advice = format!("as it is, {written} matches no action: write it as Poss does");
                Draft::error(Code::UnknownAction, span, message).advise(advice)
            } else {
                let message = format!("{name} has no Poss axiom, so {written} matches no action");
                let advice = "give it a Poss axiom, or drop this mention if the action never occurs";
                Draft::warning(Code::UnknownAction, span, message).advise(advice)
            };
            drafts.add(draft.about([axiom.functor]));
        }
    }
    let destinations = destinations(theory);
    // A theory without Poss is given clauses for it, which are not the author's.
    for (axiom, branch, action) in theory.preconditions().filter(|found| found.0.clause.span.is_some()) {
        let draft = unbound(theory, axiom, branch, action)
            .or_else(|| ignores_its_origin(theory, axiom, branch, action, &destinations));
        drafts.add_about(theory.functor(action), draft);
    }
}

fn declarations(theory: &ActionTheory, actions: &[Functor], known: &Set<Functor>, drafts: &mut Drafts) {
    let clauses = theory.clauses(Functor::DECLARATION);
    let declared = clauses.iter().map(|clause| theory.terms.functor(theory.terms.arguments(clause.head)[0]));
    let declared: Vec<Functor> = declared.collect::<Option<_>>().unwrap_or_default();
    if declared.is_empty() {
        return;
    }
    let mut unmatched: Set<Functor> = known - &declared.iter().copied().collect();
    for (clause, &functor) in clauses.iter().zip(&declared) {
        if !known.contains(&functor) && drafts.wants(Code::NoPrecondition) {
            let meant = lookalike(theory, actions, theory.terms.name(functor.0))
                .filter(|meant| unmatched.remove(meant));
            let mut message = format!("{} is declared, but no Poss axiom is about it", theory.name(functor));
            if let Some(meant) = meant {
                message += &format!("; did you mean {}, which is not declared?", theory.name(meant));
            }
            let draft = Draft::warning(Code::NoPrecondition, clause.span, message);
            drafts.add(draft.about([functor]).about(meant));
        }
    }
    for (axiom, _, action) in theory.preconditions() {
        let functor @ Functor(name, arity) = theory.functor(action);
        if axiom.clause.span.is_some() && unmatched.remove(&functor) {
            let arguments =
                if arity == 0 { String::new() } else { format!("({})", vec!["_"; arity].join(", ")) };
            let shown = theory.name(functor);
            let message =
                format!("{shown} has a Poss axiom but is never tried: no primitive_action declares it");
            let advice = format!("add primitive_action({}{arguments}).", theory.terms.name(name));
            let draft = Draft::warning(Code::UndeclaredAction, axiom.clause.span, message);
            drafts.add(draft.advise(advice).about([functor]));
        }
    }
}

/// An argument of the action that no condition mentions.
fn unbound(theory: &ActionTheory, axiom: &Axiom, branch: &Branch, action: Term) -> Option<Draft> {
    let mut mentioned = theory.declared_variables(axiom, action);
    for condition in branch.iter().filter(|part| !axiom.is_pattern(part)) {
        mentioned.extend(condition.mentioned(theory.terms));
    }
    let open = axiom.variables_in(action).into_iter().find(|number| !mentioned.contains(number))?;
    let position =
        theory.terms.arguments(action).iter().position(|&it| axiom.variables_in(it).contains(&open));
    let name = match (axiom.name_of(open), position) {
        ("_", Some(index)) => format!("argument {}", index + 1),
        (name, _) => name.to_owned(),
    };
    let message =
        format!("no condition mentions {name}, so {} is possible with any object there", axiom.show(action));
    let aside = theory.in_dialect("; Prolog would leave it unbound", "");
    let advice = format!("add a condition that says what {name} may be{aside}");
    Some(Draft::warning(Code::UnboundArgument, axiom.span_of(branch), message).advise(advice))
}

/// By action: each fluent that starts with at most one atom and that the action makes true of one of its arguments, with that argument's position.
fn destinations(theory: &ActionTheory) -> Map<Functor, Vec<(Functor, usize)>> {
    let mut destinations = Map::<Functor, Vec<_>>::default();
    for &fluent in theory.fluents.iter().filter(|fluent| fluent.1 == 2) {
        // With no instance to show that, a fluent that is never made false may well be a collection.
        let has_tests = |(axiom, branch): (&Axiom, &Branch)| !axiom.is_frame(branch) || branch.len() > 1;
        let is_single = match theory.has_instance() {
            true => theory.facts(fluent).count() <= 1,
            false => theory.successor_branches(fluent).all(has_tests),
        };
        if !is_single {
            continue;
        }
        for (axiom, branch) in theory.effect_branches(fluent) {
            if let Some(action) = axiom.action_of(branch)
                && let Some(position) =
                    theory.terms.arguments(action).iter().position(|it| axiom.objects() == [*it])
            {
                destinations.entry(theory.functor(action)).or_default().push((fluent, position));
            }
        }
    }
    destinations
}

/// An action that goes from one place to another, while no fluent says anything of where it starts.
fn ignores_its_origin(
    theory: &ActionTheory,
    axiom: &Axiom,
    branch: &Branch,
    action: Term,
    destinations: &Map<Functor, Vec<(Functor, usize)>>,
) -> Option<Draft> {
    let terms = theory.terms;
    let arguments = terms.arguments(action);
    let (fluents, statics): (Vec<Term>, Vec<Term>) =
        positives(branch).map(|(goal, _)| goal).partition(|&goal| !theory.is_static(theory.functor(goal)));
    let is_in = |variable: Term, goal: &Term| terms.arguments(*goal).contains(&variable);
    destinations.get(&theory.functor(action))?.iter().find_map(|&(fluent, position)| {
        let to = arguments[position];
        let is_origin = |&&from: &&Term| {
            from != to
                && terms.is_variable(from)
                && statics.iter().any(|goal| is_in(from, goal) && is_in(to, goal))
                && fluents.iter().all(|goal| !is_in(to, goal) || theory.has_instance())
                && !fluents.iter().any(|goal| is_in(from, goal))
        };
        let from = axiom.show(*arguments.iter().find(is_origin)?);
        if theory.needs(branch).contains(&(fluent, true)) {
            return None;
        }
        let name = terms.name(fluent.0);
        let [action, to] = [action, to].map(|term| axiom.show(term));
        let message = format!(
            "{action} makes {name} true of {to}, but its Poss never asks whether {name} holds of {from}"
        );
        let advice = format!("add {name}({from}, {})", axiom.show(axiom.situation?));
        Some(Draft::warning(Code::IgnoredPlace, axiom.span_of(branch), message).advise(advice))
    })
}

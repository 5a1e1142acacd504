//! Successor-state axioms that lack a part, or say more than they should.

use crate::check::draft::{Draft, Drafts, Story};
use crate::check::outline::Outline;
use crate::check::rule::{Branch, Rule, objects, positives};
use crate::diagnostic::Code;
use crate::hash::Set;
use crate::kb::step_of;
use crate::logic::{Formula, Functor, Node, Symbol, Term};
use crate::planner::Graph;
use crate::syntax::prolog::lacks_poss;
use crate::text::listed;

pub fn check(outline: &Outline, graph: &Graph, drafts: &mut Drafts) {
    let mut asked_later = Set::default();
    for rule in outline.rules.iter().filter(|rule| outline.used.contains(&rule.functor)) {
        rule.each_goal(|goal, _| {
            let is_later =
                outline.terms.arguments(goal).last().is_some_and(|&last| !outline.terms.is_ground(last));
            asked_later.extend(is_later.then(|| outline.functor(goal)));
        });
    }
    for &fluent in outline.fluents.iter().filter(|fluent| asked_later.contains(fluent)) {
        for (rule, branch) in outline.axiom_branches(fluent) {
            let draft = unbound(outline, rule, branch).or_else(|| unevaluated(outline, graph, rule, branch));
            draft.into_iter().for_each(|draft| drafts.add(draft.about([fluent])));
        }
        missing_parts(outline, fluent, drafts);
    }
}

fn missing_parts(outline: &Outline, fluent: Functor, drafts: &mut Drafts) {
    let (name, span, clauses) = (outline.name(fluent), outline.axiom_span(fluent), outline.clauses(fluent));
    let branches: Vec<(&Rule, &Branch)> = outline.axiom_branches(fluent).collect();
    let is_timeless = |rule: &Rule| !rule.is_successor_axiom() && !outline.is_about_the_start(rule.clause);
    if outline.rules_of(fluent).iter().any(|rule| is_timeless(rule) && rule.clause.body.is_some()) {
        return;
    }
    if branches.is_empty() {
        let message =
            format!("{name} has no successor-state axiom, so its facts hold in s0 and after no action");
        let advice = "say which actions make it true and which make it false; a fact that never changes needs no situation";
        return drafts.add(Draft::warning(Code::NoAxiom, span, message).advise(advice).about([fluent]));
    }
    let (frames, effects): (Vec<_>, Vec<_>) =
        branches.iter().partition(|(rule, branch)| rule.is_frame(branch));
    if effects.is_empty() {
        let draft = Draft::warning(Code::NoAddEffect, span, format!("no action makes {name} true"));
        drafts.suspect(
            fluent,
            true,
            draft.advise("add a branch such as `A = …` for each action that does").about([fluent]),
        );
    }
    if frames.iter().any(|(rule, branch)| branch.len() == 1 && rule.action_of(branch).is_none()) {
        let draft = Draft::warning(
            Code::NoDeleteEffect,
            outline.frame_span(fluent),
            format!("no action makes {name} false"),
        );
        drafts.suspect(
            fluent,
            false,
            draft.advise("add a test such as `\\+ A = …` for each action that does").about([fluent]),
        );
    }
    let handled: Option<Set<Functor>> =
        branches.iter().map(|(rule, branch)| outline.terms.functor(rule.action_of(branch)?)).collect();
    let (Some(handled), Some(actions)) = (handled, &outline.actions) else { return };
    let forgotten: Vec<String> =
        actions.iter().filter(|it| !handled.contains(it)).map(|&it| outline.name(it)).collect();
    if !forgotten.is_empty() && !lacks_poss(outline.theory) {
        let message = format!(
            "{name} has effect axioms but no frame axiom: after {} it holds of nothing",
            listed(&forgotten)
        );
        let advice = "add the branch that says: it held in S, and the action did not make it false";
        let draft = Draft::warning(Code::NoFrame, span, message).advise(advice).about([fluent]);
        // One that is false at first may be meant to tell of the last action alone.
        let is_lasting = clauses.iter().any(|clause| {
            clause.body.is_none() && step_of(clause, outline.successor, outline.terms).is_none()
        }) || !outline.has_instance;
        if is_lasting { drafts.add(draft) } else { drafts.suspect(fluent, true, draft) }
    }
}

/// A variable of the head that a branch says nothing of, or nothing but which actions it is not in.
fn unbound(outline: &Outline, rule: &Rule, branch: &Branch) -> Option<Draft> {
    let mut mentioned: Set<u32> =
        rule.variables_in(*outline.terms.arguments(rule.clause.head).last()?).into_iter().collect();
    for part in branch {
        let is_about_the_action =
            |goal: &Formula| matches!(goal, Formula::Atom(goal, _) if rule.pattern_in(*goal).is_some());
        if !matches!(part, Formula::Not(..)) || !part.contains(&mut |goal| is_about_the_action(goal)) {
            mentioned.extend(part.mentioned(outline.terms));
        }
    }
    let variables = rule.objects().iter().flat_map(|&argument| rule.variables_in(argument));
    let is_meant_for_all = |number: u32| rule.objects().len() == 1 && rule.name_of(number).starts_with('_');
    let name = rule
        .name_of(variables.filter(|&number| !is_meant_for_all(number)).find(|it| !mentioned.contains(it))?);
    let (action, fluent) = (rule.action_of(branch), outline.name(rule.functor));
    let cause = action.map_or("an action".into(), |action| rule.show(action));
    let message =
        format!("nothing in this branch binds {name}, so {cause} makes {fluent} true of every object");
    let earlier = positives(branch).find(|&(goal, _)| outline.functor(goal) == rule.functor);
    let advice = match (action, earlier) {
        (None, Some((goal, _))) => format!("see whether {} should be about {name}", rule.show(goal)),
        (Some(_), _) => {
            format!("say which {name} is affected, by the action's arguments or by what held in S")
        }
        (None, None) => "look at the brackets: a semicolon binds less tightly than a comma".into(),
    };
    Some(Draft::warning(Code::UnboundEffect, rule.span_of(branch), message).advise(advice))
}

/// `N = M - 1`, where `N` and `M` are the new and the old value of one argument.
fn unevaluated(outline: &Outline, graph: &Graph, rule: &Rule, branch: &Branch) -> Option<Draft> {
    let terms = outline.terms;
    let is_sum_of = |sum: Term, operand: Term| {
        let is_sum =
            matches!(terms.parts(sum), Some((name, [_, _])) if ["+", "-", "*"].contains(&terms.name(name)));
        is_sum && terms.is_variable(operand) && terms.arguments(sum).contains(&operand)
    };
    let earlier = positives(branch).filter(|&(goal, _)| outline.functor(goal) == rule.functor);
    let mut pairs = earlier.flat_map(|(goal, _)| rule.objects().iter().zip(objects(goal, terms)).enumerate());
    let (position, span, advice) = pairs.find_map(|(position, (&new, &old))| {
        if is_sum_of(new, old) {
            return Some((
                position,
                rule.clause.span,
                format!("put a variable New in the head, and add New is {}", rule.show(new)),
            ));
        }
        positives(branch).find_map(|(goal, span)| {
            let (Symbol::EQUALS, &[left, right]) = terms.parts(goal)? else { return None };
            let is_step = |(value, sum): &(Term, Term)| {
                *value == new && is_sum_of(*sum, old) || *value == old && is_sum_of(*sum, new)
            };
            let (value, sum) = [(left, right), (right, left)].into_iter().find(is_step)?;
            Some((
                position,
                Some(span),
                format!(
                    "write {} is {}, after the goals that bind its variables",
                    rule.show(value),
                    rule.show(sum)
                ),
            ))
        })
    })?;
    let is_built = |&&atom: &&Term| {
        outline.fluent_of(atom) == rule.functor
            && !matches!(terms.node(terms.arguments(atom)[position]), Node::Integer(_))
    };
    let found = graph
        .nodes
        .iter()
        .enumerate()
        .skip(1)
        .take(1000)
        .find_map(|(node, it)| Some((node, *it.atoms.iter().find(is_built)?)));
    let example = found.map(|(_, atom)| format!(", as in {}", terms.show(atom))).unwrap_or_default();
    let message = format!(
        "nothing is computed here, so {} holds a growing term in place of a number{example}",
        outline.name(rule.functor)
    );
    let draft = Draft::warning(Code::Unevaluated, span, message).advise(advice);
    Some(Draft { story: found.map(|(node, _)| Story::to(graph, node)), ..draft })
}

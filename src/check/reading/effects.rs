//! Successor-state axioms that lack a part, or say more than they should.

use crate::check::draft::{Draft, Drafts, Witness};
use crate::diagnostic::Code;
use crate::hash::Set;
use crate::logic::{Clause, Formula, Functor, Node, Symbol, Term};
use crate::planner::Graph;
use crate::syntax::prolog::lacks_poss;
use crate::text::listed;
use crate::theory::{ActionTheory, Axiom, Branch, objects, positives, step_of};

pub fn check(theory: &ActionTheory, graph: &Graph, drafts: &mut Drafts) {
    let mut asked_later = Set::default();
    for axiom in theory.used_axioms() {
        axiom.clause.each_goal(|goal, _| {
            if theory.terms.arguments(goal).last().is_some_and(|&last| !theory.terms.is_ground(last)) {
                asked_later.insert(theory.functor(goal));
            }
        });
    }
    for &fluent in theory.fluents.iter().filter(|fluent| asked_later.contains(fluent)) {
        for (axiom, branch) in theory.successor_branches(fluent) {
            let draft = unbound(theory, axiom, branch).or_else(|| unevaluated(theory, graph, axiom, branch));
            drafts.add_about(fluent, draft);
        }
        missing_parts(theory, fluent, drafts);
    }
}

fn missing_parts(theory: &ActionTheory, fluent: Functor, drafts: &mut Drafts) {
    let name = theory.name(fluent);
    let span = theory.axiom_span(fluent);
    let branches: Vec<(&Axiom, &Branch)> = theory.successor_branches(fluent).collect();
    let is_timeless = |axiom: &Axiom| !axiom.is_successor_axiom() && !theory.is_about_the_start(axiom.clause);
    if theory.axioms_of(fluent).iter().any(|axiom| is_timeless(axiom) && axiom.clause.body.is_some()) {
        return;
    }
    if branches.is_empty() {
        let message =
            format!("{name} has no successor-state axiom, so its facts hold in s0 and after no action");
        let advice = "say which actions make it true and which make it false; a fact that never changes needs no situation";
        return drafts.add(Draft::warning(Code::NoAxiom, span, message).advise(advice).about([fluent]));
    }
    if theory.effect_branches(fluent).next().is_none() {
        let draft = Draft::warning(Code::NoAddEffect, span, format!("no action makes {name} true"));
        let advice =
            format!("add a branch such as `{} = …` for each action that does", theory.in_dialect("A", "a"));
        drafts.add_tentatively(fluent, true, draft.advise(advice).about([fluent]));
    }
    if theory.frame_branches(fluent).any(|(axiom, it)| it.len() == 1 && axiom.action_of(it).is_none()) {
        let message = format!("no action makes {name} false");
        let draft = Draft::warning(Code::NoDeleteEffect, theory.frame_span(fluent), message);
        let advice = format!(
            "add a test such as `{}` for each action that does",
            theory.in_dialect("\\+ A = …", "a ≠ …")
        );
        drafts.add_tentatively(fluent, false, draft.advise(advice).about([fluent]));
    }
    let handled: Option<Set<Functor>> =
        branches.iter().map(|(axiom, branch)| theory.terms.functor(axiom.action_of(branch)?)).collect();
    let (Some(handled), Some(actions)) = (handled, theory.actions()) else { return };
    let forgotten: Vec<String> =
        actions.iter().filter(|it| !handled.contains(it)).map(|&it| theory.name(it)).collect();
    if !forgotten.is_empty() && !lacks_poss(theory.program) {
        let forgotten = listed(&forgotten);
        let message =
            format!("{name} has effect axioms but no frame axiom: after {forgotten} it holds of nothing");
        let advice = format!(
            "add the branch that says: it held in {}, and the action did not make it false",
            theory.in_dialect("S", "s")
        );
        let draft = Draft::warning(Code::NoFrame, span, message).advise(advice).about([fluent]);
        // One that is false at first may be meant to tell of the last action alone.
        let is_initial =
            |it: &Clause| it.body.is_none() && step_of(it, theory.successor, theory.terms).is_none();
        let is_lasting = theory.clauses(fluent).iter().any(is_initial) || !theory.has_instance();
        if is_lasting { drafts.add(draft) } else { drafts.add_tentatively(fluent, true, draft) }
    }
}

/// A variable of the head that a branch says nothing of, or nothing but which actions it is not in.
fn unbound(theory: &ActionTheory, axiom: &Axiom, branch: &Branch) -> Option<Draft> {
    let mut mentioned = theory.terms.variables(*theory.terms.arguments(axiom.clause.head).last()?);
    for part in branch {
        if !matches!(part, Formula::Not(..)) || !part.contains(&mut |goal| axiom.is_pattern(goal)) {
            mentioned.extend(part.mentioned(theory.terms));
        }
    }
    let mut variables = axiom.objects().iter().flat_map(|&argument| axiom.variables_in(argument));
    let is_meant_for_all = |number: u32| axiom.objects().len() == 1 && axiom.name_of(number).starts_with('_');
    let name = axiom.name_of(variables.find(|it| !is_meant_for_all(*it) && !mentioned.contains(it))?);
    let action = axiom.action_of(branch);
    let fluent = theory.name(axiom.functor);
    let cause = action.map_or("an action".into(), |action| axiom.show(action));
    let message =
        format!("nothing in this branch binds {name}, so {cause} makes {fluent} true of every object");
    let earlier = positives(branch).find(|&(goal, _)| theory.functor(goal) == axiom.functor);
    let advice = match (action, earlier) {
        (None, Some((goal, _))) => format!("see whether {} should be about {name}", axiom.show(goal)),
        (Some(_), _) => {
            let earlier = theory.in_dialect("S", "s");
            format!("say which {name} is affected, by the action's arguments or by what held in {earlier}")
        }
        (None, None) => theory
            .in_dialect(
                "look at the brackets: a semicolon binds less tightly than a comma",
                "look at the brackets: ∨ binds less tightly than ∧",
            )
            .into(),
    };
    Some(Draft::warning(Code::UnboundEffect, axiom.span_of(branch), message).advise(advice))
}

/// `N = M - 1`, where `N` and `M` are the new and the old value of one argument.
fn unevaluated(theory: &ActionTheory, graph: &Graph, axiom: &Axiom, branch: &Branch) -> Option<Draft> {
    let terms = theory.terms;
    let is_sum_of = |sum: Term, operand: Term| {
        let is_sum =
            matches!(terms.parts(sum), Some((name, [_, _])) if ["+", "-", "*"].contains(&terms.name(name)));
        is_sum && terms.is_variable(operand) && terms.arguments(sum).contains(&operand)
    };
    let earlier = positives(branch).filter(|&(goal, _)| theory.functor(goal) == axiom.functor);
    let mut pairs =
        earlier.flat_map(|(goal, _)| axiom.objects().iter().zip(objects(goal, terms)).enumerate());
    let (position, span, advice) = pairs.find_map(|(position, (&new, &old))| {
        if is_sum_of(new, old) {
            let advice = format!("put a variable New in the head, and add New is {}", axiom.show(new));
            return Some((position, axiom.clause.span, advice));
        }
        positives(branch).find_map(|(goal, span)| {
            let (Symbol::EQUALS, &[left, right]) = terms.parts(goal)? else { return None };
            let is_step = |(value, sum): &(Term, Term)| {
                *value == new && is_sum_of(*sum, old) || *value == old && is_sum_of(*sum, new)
            };
            let (value, sum) = [(left, right), (right, left)].into_iter().find(is_step)?;
            let [value, sum] = [value, sum].map(|term| axiom.show(term));
            let advice = format!("write {value} is {sum}, after the goals that bind its variables");
            Some((position, Some(span), advice))
        })
    })?;
    let is_built = |&&atom: &&Term| {
        theory.fluent_of(atom) == axiom.functor
            && !matches!(terms.node(terms.arguments(atom)[position]), Node::Integer(_))
    };
    let mut nodes = graph.nodes.iter().enumerate().skip(1).take(1000);
    let found = nodes.find_map(|(node, it)| Some((node, *it.atoms.iter().find(is_built)?)));
    let example = found.map(|(_, atom)| format!(", as in {}", terms.show(atom))).unwrap_or_default();
    let message = format!(
        "nothing is computed here, so {} holds a growing term in place of a number{example}",
        theory.name(axiom.functor)
    );
    let draft = Draft::warning(Code::Unevaluated, span, message).advise(advice);
    Some(Draft { witness: found.map(|(node, _)| Witness::to(graph, node)), ..draft })
}

//! Moves each predicate's situation to the end, under a name that is still written in the author's order.

use super::calls::CallGraph;
use super::positions::SituationPositions;
use super::successor::{equated, is_step};
use crate::hash::Map;
use crate::logic::{Clause, Formula, Functor, Symbol, Term, Terms, with_stack};
use crate::syntax::prolog::unfold::unfold_situation;
use crate::theory::{Predicate, Theory};

/// For each functor as it is written, the position of its situation.
type Moves = Map<Functor, usize>;

pub fn move_situations_last(theory: &mut Theory, positions: &SituationPositions) {
    let mut moves = Moves::default();
    let mut order = Vec::new();
    for functor in theory.rules.own_predicates().map(|predicate| predicate.functor) {
        if let Some(position) = positions.of(functor)
            && position + 1 < functor.1
            && (functor != Functor::POSS || has_action_last(theory))
        {
            moves.insert(functor, position);
            order.push(functor);
        }
    }
    // In a theory that has every other situation last, a single `poss(S, Action)` is a slip.
    let is_slip = order == [Functor::POSS] && theory.rules.clauses(Functor::POSS).len() == 1;
    if !order.is_empty() && !is_slip {
        relocate(theory, &order, &moves);
    }
}

/// Whether Poss is written `poss(S, Action)` throughout.
fn has_action_last(theory: &Theory) -> bool {
    let Theory { terms, rules, .. } = theory;
    rules.clauses(Functor::POSS).iter().all(|it| terms.functor(terms.arguments(it.head)[0]).is_none())
}

/// A goal about the last action is a fluent like any other, and as one it lets states be merged.
pub fn make_goal_a_fluent(theory: &mut Theory, successor: Symbol) {
    let terms = &theory.terms;
    let looks_at_a_step = |clause: &Clause| {
        let situation = terms.arguments(clause.head)[0];
        let equated = equated(clause, terms);
        is_step(situation, successor, terms) || equated.iter().any(|pair| is_step(pair.1, successor, terms))
    };
    if theory.rules.clauses(Functor::GOAL).iter().any(looks_at_a_step) {
        set_goal_aside(theory);
    }
}

/// Moves the clauses of `goal/1` to a predicate that is spelt the same, which `goal/1` and its callers then call.
pub fn set_goal_aside(theory: &mut Theory) {
    if !moves_made(theory).contains_key(&Functor::GOAL) && theory.has_goal() {
        relocate(theory, &[Functor::GOAL], &Moves::from_iter([(Functor::GOAL, 0)]));
    }
}

/// The question, calling the predicates that were moved and not their bridges.
pub fn reorder_question(theory: &mut Theory, question: Clause) -> Clause {
    let moves = moves_made(theory);
    if moves.is_empty() {
        return question;
    }
    with_moved_goals(&question, question.head, &moves, &mut theory.terms)
}

/// The moves that were made.
fn moves_made(theory: &mut Theory) -> Moves {
    let Theory { terms, rules, .. } = theory;
    let mut moves = Moves::default();
    for &Predicate { functor, .. } in rules.predicates() {
        if let Some(position) = terms.written_position(functor) {
            let name = terms.name(functor.0).to_owned();
            let written = Functor(terms.symbol(&name), functor.1);
            if rules.clauses(written).first().is_some_and(|clause| clause.span.is_none())
                && terms.reordered_symbol(written, position) == functor.0
                && (position + 1 < written.1 || written == Functor::GOAL)
            {
                moves.insert(written, position);
            }
        }
    }
    moves
}

fn relocate(theory: &mut Theory, order: &[Functor], moves: &Moves) {
    let graph = CallGraph::new(theory);
    let callers: Vec<Functor> = theory.rules.own_predicates().map(|predicate| predicate.functor).collect();
    for functor in callers.into_iter().filter(|functor| !moves.contains_key(functor)) {
        let calls_a_moved = graph.callees(functor).iter().any(|callee| moves.contains_key(callee));
        if calls_a_moved || moves.contains_key(&Functor::POSS) {
            let written = theory.rules.clauses(functor).iter();
            let clauses = written.map(|clause| moved_clause(clause, moves, &mut theory.terms)).collect();
            replace_clauses(theory, functor, clauses);
        }
    }
    if moves.contains_key(&Functor::POSS) {
        bridge_poss_closures(theory, moves);
    }
    for &functor in order {
        move_predicate(theory, functor, moves);
    }
}

fn move_predicate(theory: &mut Theory, functor: Functor, moves: &Moves) {
    let Some(written) = theory.rules.predicate(functor).cloned() else { return };
    let Some(span) = written.clauses().iter().find_map(|clause| clause.span) else { return };
    let general = theory.terms.most_general(functor);
    let call = moved(general, moves, &mut theory.terms);
    let new_functor = Functor(theory.terms.reordered_symbol(functor, moves[&functor]), functor.1);
    let mut clauses = Vec::new();
    for clause in written.clauses() {
        let clause = moved_clause(clause, moves, &mut theory.terms);
        clauses.extend(unfold_situation(clause, &mut theory.terms));
    }
    if let Ok(predicate) = theory.declare(new_functor) {
        predicate.is_open = written.is_open;
        predicate.is_multifile = written.is_multifile;
        predicate.is_declared_tabled = written.is_declared_tabled;
        predicate.declared_at = written.declared_at;
    }
    if functor == Functor::POSS {
        // The planner asks `poss(Action, S)`, however the author writes it.
        let restate = |clause: &Clause| Clause {
            head: theory.terms.renamed(clause.head, Symbol::POSS),
            span: None,
            ..clause.clone()
        };
        let restated = clauses.iter().map(restate).collect();
        replace_clauses(theory, Functor::POSS, restated);
        return replace_clauses(theory, new_functor, clauses);
    }
    replace_clauses(theory, new_functor, clauses);
    let name =
        |number: usize| if number == moves[&functor] { "S".into() } else { format!("X{number}").into() };
    let variables = (0..functor.1).map(name).collect();
    let bridge = Clause::rule(general, Formula::Atom(call, span), variables, &theory.terms);
    replace_clauses(theory, functor, vec![bridge]);
    if let Ok(predicate) = theory.declare(functor) {
        predicate.is_library = functor != Functor::GOAL;
        predicate.is_declared_tabled = false;
    }
}

/// Defines what a closure such as `poss(S)` calls: each predicate named `poss`, with its arguments as written.
fn bridge_poss_closures(theory: &mut Theory, moves: &Moves) {
    let named = theory.rules.own_predicates().filter(|predicate| predicate.functor.0 == Symbol::POSS);
    let named: Vec<_> = named.filter_map(|it| Some((it.functor, it.clauses().first()?.span?))).collect();
    for (functor, span) in named {
        let terms = &mut theory.terms;
        let closure = Functor(poss_closure(terms), functor.1);
        let head = terms.most_general(closure);
        let general = terms.most_general(functor);
        let call = Formula::Atom(moved(general, moves, terms), span);
        let variables = (0..functor.1).map(|number| format!("X{number}").into()).collect();
        let bridge = Clause::rule(head, call, variables, terms);
        if let Ok(predicate) = theory.declare(closure) {
            predicate.is_library = true;
            predicate.add(bridge);
        }
    }
}

/// A name that is spelt `poss`, and is not the one that the planner asks.
fn poss_closure(terms: &mut Terms) -> Symbol {
    terms.reordered_symbol(Functor::POSS, 1)
}

pub fn replace_clauses(theory: &mut Theory, functor: Functor, clauses: Vec<Clause>) {
    if let Ok(predicate) = theory.declare(functor) {
        predicate.retain(|_| false);
        for clause in clauses {
            predicate.add(clause);
        }
    }
}

fn moved_clause(clause: &Clause, moves: &Moves, terms: &mut Terms) -> Clause {
    with_moved_goals(clause, moved(clause.head, moves, terms), moves, terms)
}

fn with_moved_goals(clause: &Clause, head: Term, moves: &Moves, terms: &mut Terms) -> Clause {
    let Some(body) = &clause.body else { return Clause { head, ..clause.clone() } };
    let body = body.mapped(&mut |goal| moved(goal, moves, terms));
    clause.rewritten(head, body, terms)
}

fn moved(atom: Term, moves: &Moves, terms: &mut Terms) -> Term {
    let atom = if moves.contains_key(&Functor::POSS) { with_moved_poss(atom, terms) } else { atom };
    let Some((&functor, &position)) = terms.functor(atom).and_then(|it| moves.get_key_value(&it)) else {
        return atom;
    };
    let mut arguments = terms.arguments(atom).to_vec();
    arguments[position..].rotate_left(1);
    let name = terms.reordered_symbol(functor, position);
    terms.compound(name, &arguments)
}

/// `poss/2` has the planner's order, so it is replaced also where it is passed as a goal or a closure.
fn with_moved_poss(term: Term, terms: &mut Terms) -> Term {
    let Some((name, arguments)) = terms.parts(term) else { return term };
    let mut arguments = arguments.to_vec();
    for argument in &mut arguments {
        *argument = with_stack(|| moved(*argument, &Moves::from_iter([(Functor::POSS, 0)]), terms));
        if let Some((Symbol::POSS, _)) = terms.parts(*argument) {
            let closure = poss_closure(terms);
            *argument = terms.renamed(*argument, closure);
        }
    }
    terms.compound(name, &arguments)
}

//! `f(X, S) :- S = do(A, S1), …` says the same as `f(X, do(A, S1)) :- …`, which is the form that can be progressed.

use crate::logic::{Clause, Formula, Functor, Symbol, Term, Terms};

/// A clause for each branch, if all of them say what the situation is; or else the clause as it is.
pub fn unfold_situation(clause: Clause, terms: &mut Terms) -> Vec<Clause> {
    let (Some((name, &[.., situation])), Some(body)) = (terms.parts(clause.head), &clause.body) else {
        return vec![clause];
    };
    let is_asked_from_outside = matches!(name, Symbol::POSS | Symbol::GOAL | Symbol::INVARIANT);
    if clause.ordered || !terms.is_variable(situation) || is_asked_from_outside {
        return vec![clause];
    }
    let unfolded = body.disjuncts().iter().map(|branch| unfold_branch(&clause, branch, situation, terms));
    match unfolded.collect::<Option<Vec<Clause>>>() {
        Some(clauses) if !clauses.is_empty() => clauses,
        _ => vec![with_step_in_head(&clause, situation, terms).unwrap_or(clause)],
    }
}

fn unfold_branch(clause: &Clause, branch: &Formula, situation: Term, terms: &mut Terms) -> Option<Clause> {
    let mut goals = branch.conjuncts().to_vec();
    let (at, value) = (0..goals.len()).find_map(|at| Some((at, value_of(situation, &goals[at], terms)?)))?;
    goals.remove(at);
    let head = terms.replaced(clause.head, situation, value);
    let body = Formula::all(goals).mapped(&mut |goal| terms.replaced(goal, situation, value));
    let span = if clause.body_or_true().disjuncts().len() > 1 { branch.span() } else { clause.span };
    Some(Clause { span, ..clause.rewritten(head, body, terms) })
}

/// `f(X, S) :- f(Y, S1), ( S = do(a, S1), … ; S = do(b, S1), … )` as `f(X, do(A, S1)) :- f(Y, S1), ( A = a, … )`.
fn with_step_in_head(clause: &Clause, situation: Term, terms: &mut Terms) -> Option<Clause> {
    let choice = clause.conjuncts().iter().find(|goal| matches!(goal, Formula::Or(_)))?;
    let mut step = None;
    for branch in choice.disjuncts() {
        let value = branch.conjuncts().iter().find_map(|goal| value_of(situation, goal, terms))?;
        let (successor, &[_, before]) = terms.parts(value)? else { return None };
        if !terms.is_variable(before) || *step.get_or_insert((successor, before)) != (successor, before) {
            return None;
        }
    }
    let (successor, before) = step?;
    let action = terms.variable(clause.variables.len());
    let value = terms.compound(successor, &[action, before]);
    let body = clause.body.as_ref()?.mapped(&mut |goal| {
        let goal = terms.replaced(goal, situation, value);
        let Some((Symbol::EQUALS, &[left, right])) = terms.parts(goal) else { return goal };
        let other = if left == value { right } else { left };
        match terms.parts(other) {
            Some((name, &[named, earlier]))
                if [left, right].contains(&value) && (name, earlier) == (successor, before) =>
            {
                terms.compound(Symbol::EQUALS, &[action, named])
            }
            _ => goal,
        }
    });
    let mut name = "Action".to_owned();
    while clause.variables.iter().any(|other| **other == name) {
        name.push('1');
    }
    let variables = clause.variables.iter().cloned().chain([name.into()]).collect();
    let head = terms.replaced(clause.head, situation, value);
    Some(Clause { span: clause.span, ..Clause::rule(head, body, variables, terms) })
}

fn value_of(situation: Term, goal: &Formula, terms: &mut Terms) -> Option<Term> {
    let Formula::Atom(goal, _) = goal else { return None };
    let (Symbol::EQUALS, &[left, right]) = terms.parts(*goal)? else { return None };
    let (_, value) = [(left, right), (right, left)].into_iter().find(|sides| sides.0 == situation)?;
    let is_situation =
        matches!(terms.functor(value)?, Functor(Symbol::DO | Symbol::RESULT, 2) | Functor(Symbol::S0, 0));
    (is_situation && terms.replaced(value, situation, *goal) == value).then_some(value)
}

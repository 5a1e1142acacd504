//! `f(X, S) :- S = do(A, S1), …` says the same as `f(X, do(A, S1)) :- …`, which is the form that can be progressed.

use crate::logic::{Clause, Formula, Functor, Symbol, Term, Terms};

/// A clause for each branch, if all of them say what the situation is; or else the clause as it is.
pub fn unfold_situation(clause: Clause, terms: &mut Terms) -> Vec<Clause> {
    let is_asked_from_outside =
        |name: Symbol| [Symbol::POSS, Symbol::GOAL, Symbol::INVARIANT].contains(&name);
    let (Some((name, &[.., situation])), Some(body)) = (terms.parts(clause.head), &clause.body) else {
        return vec![clause];
    };
    if clause.ordered || !terms.is_variable(situation) || is_asked_from_outside(name) {
        return vec![clause];
    }
    let unfolded = body.disjuncts().iter().map(|branch| {
        let mut goals = branch.conjuncts().to_vec();
        let (index, value) = goals
            .iter()
            .enumerate()
            .find_map(|(index, goal)| Some((index, value_of(situation, goal, terms)?)))?;
        goals.remove(index);
        let body = if goals.len() == 1 { goals.remove(0) } else { Formula::And(goals) };
        let (head, body) = (
            terms.replaced(clause.head, situation, value),
            body.mapped(&mut |it| terms.replaced(it, situation, value)),
        );
        let span = if clause.body.as_ref()?.disjuncts().len() > 1 { branch.span() } else { clause.span };
        Some(Clause { span, ..Clause::rule(head, body, clause.variables.clone(), terms) })
    });
    unfolded
        .collect::<Option<Vec<Clause>>>()
        .filter(|clauses| !clauses.is_empty())
        .unwrap_or_else(|| vec![clause])
}

fn value_of(situation: Term, goal: &Formula, terms: &mut Terms) -> Option<Term> {
    let Formula::Atom(goal, _) = goal else { return None };
    let (Symbol::EQUALS, &[left, right]) = terms.parts(*goal)? else { return None };
    let (_, value) = [(left, right), (right, left)].into_iter().find(|sides| sides.0 == situation)?;
    let is_situation =
        matches!(terms.functor(value)?, Functor(Symbol::DO | Symbol::RESULT, 2) | Functor(Symbol::S0, 0));
    (is_situation && terms.replaced(value, situation, *goal) == value).then_some(value)
}

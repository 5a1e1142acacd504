//! What one formula says of an action theory: a definition, a rule, an effect, facts or the goal.

use std::ops::Range;

use super::expression::{Expression, Shape};
use crate::hash::Set;

/// A part of a formula, as an atom with the condition that is said of it.
#[derive(Clone)]
pub struct Assertion {
    pub force: Force,
    pub head: Expression,
    /// An empty conjunction if there is none.
    pub condition: Expression,
    /// The names that the formula starts by quantifying.
    pub universals: Vec<String>,
    /// The bytes of the whole formula.
    pub bytes: Range<usize>,
    /// It stands in a listing that is marked as Prolog.
    pub is_prolog: bool,
}

/// How an assertion's condition bears on its head.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Force {
    /// The head holds, and its names are constants.
    Fact,
    /// The head holds exactly when the condition does.
    Definition,
    /// The head holds if the condition does. The rules for a predicate are all the ways in which it can hold.
    Rule,
    /// The head is a Poss, and holds only if the condition does.
    Qualification,
    /// Under the condition, the head's action makes it true, or false.
    Effect(bool),
}

/// An assertion's force, head and condition.
pub type Part = (Force, Expression, Expression);

/// Why a formula is not used.
pub type Unused = &'static str;

const CLAUSE_FORM: Unused = "it is a disjunction, as in a clause form or a proof";
const NO_SHAPE: Unused = "it is no definition, rule, effect axiom or fact";
const CONSTRAINT: Unused = "it constrains a fluent without saying what an action does; if it is the goal, write `Goal(s) ≡` before it";
const FUNCTIONAL: Unused = "it is about a functional fluent; write f(x, y, s) for f(x, s) = y";

/// Reads a formula that is more than a list of literals. `fluents` has their names, in lower case.
pub fn assertions(formula: &Expression, fluents: &Set<String>) -> Result<Vec<Part>, Unused> {
    let no_condition = Expression::leaf(Shape::And, formula.bytes.clone());
    let parts = &formula.parts;
    match formula.shape {
        Shape::ForAll(_) => assertions(&parts[0], fluents),
        Shape::And => {
            Ok(parts.iter().map(|part| assertions(part, fluents)).collect::<Result<Vec<_>, _>>()?.concat())
        }
        // `Poss(a, s) → F ≡ …`, where the author has left out the brackets around the equivalence.
        Shape::Equivalent if parts[0].shape == Shape::Implies && is_guard(&parts[0].parts[0]) => {
            definition(&parts[0].parts[1], &parts[1])
        }
        // It says that a relation is symmetric, and defines nothing.
        Shape::Equivalent
            if parts[0].is_atom()
                && parts[0].symbol() == parts[1].symbol()
                && !formula.contains(Expression::is_successor) =>
        {
            Ok(vec![(Force::Rule, parts[0].clone(), parts[1].clone())])
        }
        Shape::Equivalent => definition(&parts[0], &parts[1]),
        // `∃y. C → E`, where the quantifier is meant for the condition alone.
        Shape::Exists(_)
            if parts[0].shape == Shape::Implies
                && parts[0].contains(|it| it.is_poss() || it.is_successor()) =>
        {
            let [condition, consequence] = [0, 1].map(|side| &parts[0].parts[side]);
            let is_shared = matches!(&formula.shape, Shape::Exists(names) if consequence.names().iter().any(|name| names.iter().any(|it| it == name)));
            let quantified = Expression::new(formula.shape.clone(), vec![condition.clone()]);
            implication(if is_shared { condition } else { &quantified }, consequence, fluents)
        }
        Shape::ImpliedBy if parts[0].is_atom() => Ok(vec![(Force::Rule, parts[0].clone(), parts[1].clone())]),
        Shape::ImpliedBy => implication(&parts[1], &parts[0], fluents),
        Shape::Implies => implication(&parts[0], &parts[1], fluents),
        Shape::Or => disjunctive_rule(formula),
        _ => implication(&no_condition, formula, fluents),
    }
}

/// The names that a formula starts by quantifying universally, also after an arrow.
pub fn universals(formula: &Expression) -> Vec<String> {
    match &formula.shape {
        Shape::ForAll(names) => [names.clone(), universals(&formula.parts[0])].concat(),
        Shape::Implies => universals(&formula.parts[1]),
        Shape::And => formula.parts.iter().flat_map(universals).collect(),
        _ => Vec::new(),
    }
}

/// Whether it is `Poss(a, s)` for any action, which only limits an axiom to the actions that can happen.
fn is_guard(condition: &Expression) -> bool {
    condition.is_poss() && condition.parts.first().is_some_and(|action| action.name().is_some())
}

fn definition(left: &Expression, right: &Expression) -> Result<Vec<Part>, Unused> {
    let is_defined = |side: &Expression| side.is_poss() || side.successor().is_some();
    let (head, condition) = if !is_defined(left) && is_defined(right)
        || !left.is_atom() && right.is_atom() && left.literal().is_none()
    {
        (right, left)
    } else {
        (left, right)
    };
    match head.literal() {
        Some((atom, true)) => Ok(vec![(Force::Definition, atom.clone(), condition.clone())]),
        Some((atom, false)) => {
            Ok(vec![(Force::Definition, atom.clone(), Expression::new(Shape::Not, vec![condition.clone()]))])
        }
        None if matches!(head.shape, Shape::Comparison(_)) => Err(FUNCTIONAL),
        None => Err(NO_SHAPE),
    }
}

fn implication(
    condition: &Expression,
    consequence: &Expression,
    fluents: &Set<String>,
) -> Result<Vec<Part>, Unused> {
    let is_effect = consequence.contains(Expression::is_successor);
    match consequence.shape {
        Shape::Equivalent | Shape::ImpliedBy | Shape::ForAll(_) if is_guard(condition) && is_effect => {
            return assertions(consequence, fluents);
        }
        Shape::Equivalent if consequence.parts[0].successor().is_some() => {
            let [effect, cause] = [0, 1].map(|side| consequence.parts[side].clone());
            let both = |cause: Expression| {
                Expression::new(Shape::And, vec![without_poss(condition, &effect), cause])
            };
            let denied = Expression::new(Shape::Not, vec![cause.clone()]);
            return Ok(vec![
                (Force::Effect(true), effect.clone(), both(cause)),
                (Force::Effect(false), effect.clone(), both(denied)),
            ]);
        }
        Shape::ForAll(_) if is_effect => return implication(condition, &consequence.parts[0], fluents),
        Shape::Implies if is_effect || !condition.is_poss() => {
            let both = Expression::new(Shape::And, vec![condition.clone(), consequence.parts[0].clone()]);
            return implication(&both, &consequence.parts[1], fluents);
        }
        _ if condition.is_poss() && !is_effect => {
            return Ok(vec![(Force::Qualification, condition.clone(), consequence.clone())]);
        }
        _ => {}
    }
    let mut found = Vec::new();
    for part in consequence.conjuncts() {
        let is_fluent = |atom: &Expression| atom.symbol().is_some_and(|name| fluents.contains(&name));
        let has_situation = |part: &Expression| {
            part.contains(|atom| is_fluent(atom) && atom.parts.iter().any(Expression::is_situation_variable))
        };
        match part.literal() {
            Some((atom, value)) if atom.successor().is_some() && !atom.is_poss() => {
                let condition = without_poss(condition, atom);
                // One alternative may be a frame axiom, and another an effect.
                let alternatives = match &condition.parts[..] {
                    [only] if only.shape == Shape::Or => &only.parts[..],
                    _ => std::slice::from_ref(&condition),
                };
                found.extend(alternatives.iter().map(|it| (Force::Effect(value), atom.clone(), it.clone())));
            }
            Some((atom, true)) if has_situation(atom) && !condition.parts.is_empty() => {
                return Err(CONSTRAINT);
            }
            Some((atom, true))
                if has_situation(condition)
                    && !atom.is_poss()
                    && !atom.contains(Expression::is_situation_variable) =>
            {
                return Err(CONSTRAINT);
            }
            Some((atom, true)) => found.push((Force::Rule, atom.clone(), condition.clone())),
            // What is not said of the initial situation is false there anyway.
            Some((atom, false)) if atom.contains(Expression::is_initial_situation) => {}
            Some(_) => return Err(CONSTRAINT),
            None if part.shape == Shape::Implies => found.extend(implication(condition, part, fluents)?),
            None if part.shape == Shape::Comparison("=") && is_effect => return Err(FUNCTIONAL),
            None => return Err(NO_SHAPE),
        }
    }
    Ok(found)
}

/// Only possible actions happen, so an effect need not ask. Where Poss alone names the action, an equation does.
fn without_poss(condition: &Expression, effect: &Expression) -> Expression {
    let action = effect.successor().and_then(|successor| successor.parts.first());
    let mut parts = Vec::new();
    for part in condition.conjuncts() {
        match (part.is_poss(), action, part.parts.first()) {
            (true, Some(action), Some(named)) if action.name().is_some() && named.is_atom() => {
                parts.push(Expression::new(Shape::Comparison("="), vec![action.clone(), named.clone()]));
            }
            (true, Some(action), Some(named)) if named.is_atom() && named.symbol() != action.symbol() => {
                parts.push(part.clone())
            }
            (true, ..) => {}
            (false, ..) => parts.push(part.clone()),
        }
    }
    Expression { shape: Shape::And, parts, bytes: condition.bytes.clone() }
}

/// `A ∨ ¬B`, which is the rule that B gives A, if it is about no situation.
fn disjunctive_rule(formula: &Expression) -> Result<Vec<Part>, Unused> {
    let literals: Option<Vec<_>> = formula.parts.iter().map(Expression::literal).collect();
    let (heads, conditions): (Vec<_>, Vec<_>) =
        literals.ok_or(CLAUSE_FORM)?.into_iter().partition(|literal| literal.1);
    let is_static = !formula
        .contains(|part| part.is_situation_variable() || part.is_successor() || part.is_initial_situation());
    let ([(head, _)], true) = (&heads[..], is_static) else { return Err(CLAUSE_FORM) };
    let condition =
        Expression::new(Shape::And, conditions.into_iter().map(|literal| literal.0.clone()).collect());
    Ok(vec![(Force::Rule, (*head).clone(), condition)])
}

impl Assertion {
    /// Whether it is an effect axiom that only says that its fluent keeps its value.
    pub fn is_frame_axiom(&self) -> bool {
        let Force::Effect(value) = self.force else { return false };
        let Some(situation) = self.situation() else { return false };
        let objects = &self.head.parts[..self.head.parts.len() - 1];
        let earlier = || objects.iter().chain([situation]).map(Expression::fingerprint);
        let is_earlier = |(atom, held): (&Expression, bool)| {
            held == value
                && atom.symbol() == self.head.symbol()
                && atom.parts.iter().map(Expression::fingerprint).eq(earlier())
        };
        self.condition.conjuncts().into_iter().filter_map(Expression::literal).any(is_earlier)
    }

    /// The action of a Poss or of a successor-state axiom.
    pub fn action(&self) -> Option<&Expression> {
        if self.head.is_poss() { self.head.parts.first() } else { self.head.successor()?.parts.first() }
    }

    /// The situation that its head ends in, alone or after an action.
    pub fn situation(&self) -> Option<&Expression> {
        self.head.successor().unwrap_or(&self.head).parts.last()
    }

    pub fn names(&self) -> Vec<&str> {
        [self.head.names(), self.condition.names()].concat()
    }

    /// The same text for assertions that differ only in their place.
    pub fn fingerprint(&self) -> String {
        format!("{:?}{}{}", self.force, self.head.fingerprint(), self.condition.fingerprint())
    }
}

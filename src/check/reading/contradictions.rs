//! Branches that can never hold, whatever the facts are.

use std::cmp::Ordering;

use super::substitution::Substitution;
use crate::check::draft::{Draft, Drafts};
use crate::diagnostic::{Code, Span};
use crate::logic::{Formula, Functor, Node, Symbol, Term, Terms, Variables};
use crate::theory::{ActionTheory, Axiom, Branch, negated_atom, positives};

/// Conditions are compared pair by pair.
pub const LONGEST_BRANCH: usize = 200;

pub fn check(theory: &ActionTheory, axiom: &Axiom, drafts: &mut Drafts) {
    let mut dead = Vec::new();
    let mut live = Vec::new();
    for branch in axiom.branches().iter().filter(|branch| branch.len() <= LONGEST_BRANCH) {
        match contradiction(theory, axiom, branch) {
            Some(draft) => dead.push((branch, draft)),
            None => live.extend(branch.iter().map(Formula::span)),
        }
    }
    for (branch, draft) in dead {
        // One that is dead only as a combination of live alternatives is no mistake.
        if branch.iter().any(|part| !live.contains(&part.span())) {
            drafts.add(draft.about(theory.subject_of(axiom)));
        }
    }
}

fn contradiction(theory: &ActionTheory, axiom: &Axiom, branch: &Branch) -> Option<Draft> {
    let terms = theory.terms;
    if let Some(draft) = two_actions(theory, axiom, branch) {
        return Some(draft);
    }
    let mut known = Substitution::new(terms);
    for (goal, span) in positives(branch) {
        if let Some((Symbol::EQUALS, &[left, right])) = terms.parts(goal)
            && !known.unify(left, right, &|_| true)?
        {
            let message = format!("{} contradicts the equations before it", axiom.show(goal));
            let advice = format!("join alternatives with {}", theory.in_dialect("a semicolon", "∨"));
            return Some(dead(axiom, branch, span, message).advise(advice));
        }
    }
    let negation = branch.iter().find_map(|part| failing_negation(theory, axiom, branch, part, &known));
    negation.or_else(|| failing_comparison(terms, axiom, branch, &known))
}

fn dead(axiom: &Axiom, branch: &Branch, span: impl Into<Option<Span>>, cause: String) -> Draft {
    let outcome = match axiom.action_of(branch) {
        Some(action) if axiom.functor == Functor::POSS => format!("{} is never possible", axiom.show(action)),
        _ => "this can never hold".into(),
    };
    Draft::error(Code::Contradiction, span, format!("{cause}, so {outcome}"))
}

fn two_actions(theory: &ActionTheory, axiom: &Axiom, branch: &Branch) -> Option<Draft> {
    let first = axiom.action_of(branch)?;
    let mut patterns = positives(branch).filter_map(|(goal, span)| Some((axiom.pattern_in(goal)?, span)));
    let (second, span) = patterns.find(|&(pattern, _)| !theory.terms.may_unify(first, pattern))?;
    let message =
        format!("no action is both {} and {}, so this can never hold", axiom.show(first), axiom.show(second));
    let or = theory.in_dialect("a semicolon", "∨");
    let advice = format!("join alternatives with {or}, and negate an action that ends the fluent");
    Some(Draft::error(Code::Contradiction, span, message).advise(advice))
}

/// A negation of what always holds in its branch, for some values of the negation's own variables.
fn failing_negation(
    theory: &ActionTheory,
    axiom: &Axiom,
    branch: &Branch,
    negation: &Formula,
    known: &Substitution,
) -> Option<Draft> {
    let terms = theory.terms;
    let Formula::Not(inner, _) = negation else { return None };
    // `\+ true` has no place to point at.
    let span = negation.span()?;
    let own = own_variables(terms, branch, negation);
    let is_own = |number: u32| own.contains(&number);
    let mut values = known.clone();
    let mut wanted = None;
    for part in inner.conjuncts() {
        let &Formula::Atom(denied, _) = part else { return None };
        if let Some((Symbol::EQUALS, &[left, right])) = terms.parts(denied) {
            if !values.unify(left, right, &is_own)? {
                return None;
            }
            continue;
        }
        let matching = |(goal, _): (Term, Span)| {
            let mut extended = values.clone();
            extended.unify(denied, goal, &is_own)?.then_some((goal, extended))
        };
        let is_namesake = |(goal, _): &(Term, Span)| terms.functor(*goal) == terms.functor(denied);
        let (goal, extended) = positives(branch).filter(is_namesake).find_map(matching)?;
        wanted = Some(goal);
        values = extended;
    }
    let written = axiom.show_formula(negation);
    let mentioned = negation.mentioned(terms);
    let is_related = |&goal: &Term| {
        terms.functor(goal) == Some(Functor(Symbol::EQUALS, 2))
            && !terms.variables(goal).is_disjoint(&mentioned)
    };
    if wanted.is_none() && always_holds(terms, inner, &is_own) {
        return Some(match own.first().map(|&number| axiom.name_of(number)) {
            Some(name) => {
                let cause = format!("{written} always fails, as nothing outside the negation binds {name}");
                let advice = format!(
                    "a variable of one negation is not that of another: bind {name} first, or put all its tests in one {}",
                    theory.in_dialect("\\+ ( …, … )", "¬(… ∧ …)")
                );
                dead(axiom, branch, span, cause).advise(advice)
            }
            None => dead(axiom, branch, span, format!("{written} always fails"))
                .advise("see whether one side is the wrong variable"),
        });
    }
    let wanted = wanted.or_else(|| positives(branch).map(|(goal, _)| goal).find(is_related))?;
    let cause = format!("{written} contradicts {}", axiom.show(wanted));
    let ends_the_fluent = negated_atom(negation).is_some_and(|(goal, _)| axiom.pattern_in(goal).is_some());
    let advice = if ends_the_fluent && axiom.is_successor_axiom() {
        "the action both adds and deletes the fluent, and the delete wins: keep one, or look at the brackets"
    } else {
        "see whether one of them is about the wrong variable"
    };
    Some(dead(axiom, branch, span, cause).advise(advice))
}

/// Whether these equations can be solved without the rest of their branch.
fn always_holds(terms: &Terms, equations: &Formula, is_own: &impl Fn(u32) -> bool) -> bool {
    let mut values = Substitution::new(terms);
    positives(equations.conjuncts()).all(|(goal, _)| {
        matches!(terms.arguments(goal), &[left, right] if values.unify(left, right, is_own) == Some(true))
    })
}

/// The variables of a negation that neither the head nor a goal beside it binds.
pub fn own_variables(terms: &Terms, branch: &Branch, negation: &Formula) -> Variables {
    let Formula::Not(_, shared) = negation else { return Variables::new() };
    let bound: Variables = branch.iter().flat_map(|part| part.bindable(terms)).collect();
    let mut own = negation.mentioned(terms);
    own.retain(|number| !shared.contains(number) && !bound.contains(number));
    own
}

/// A goal that compares two numbers.
struct Comparison {
    goal: Term,
    span: Span,
    left: Term,
    right: Term,
    /// How `left` may stand to `right`.
    allows: fn(Ordering) -> bool,
}

impl Comparison {
    fn read(terms: &Terms, (goal, span): (Term, Span), known: &Substitution) -> Option<Self> {
        let (name, &[left, right]) = terms.parts(goal)? else { return None };
        let allows = match terms.name(name) {
            "<" => Ordering::is_lt,
            ">" => Ordering::is_gt,
            "=<" => Ordering::is_le,
            ">=" => Ordering::is_ge,
            "=:=" => Ordering::is_eq,
            "=\\=" => Ordering::is_ne,
            _ => return None,
        };
        Some(Self { goal, span, left: known.follow(left), right: known.follow(right), allows })
    }

    /// Whether no values satisfy both.
    fn excludes(&self, other: &Self, terms: &Terms) -> bool {
        let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater];
        if [self.left, self.right] == [other.right, other.left] {
            return !orders.iter().any(|&order| (self.allows)(order) && (other.allows)(order.reverse()));
        }
        if self.left != other.left {
            return false;
        }
        if self.right == other.right {
            return !orders.iter().any(|&order| (self.allows)(order) && (other.allows)(order));
        }
        let &Node::Integer(one) = terms.node(self.right) else { return false };
        let &Node::Integer(another) = terms.node(other.right) else { return false };
        // If any number satisfies both, then so does one at a bound or next to it.
        let mut candidates =
            [one, another].into_iter().flat_map(|it| [-1, 0, 1].map(|by| it.saturating_add(by)));
        !candidates.any(|value| (self.allows)(value.cmp(&one)) && (other.allows)(value.cmp(&another)))
    }
}

fn failing_comparison(terms: &Terms, axiom: &Axiom, branch: &Branch, known: &Substitution) -> Option<Draft> {
    let comparisons: Vec<Comparison> =
        positives(branch).filter_map(|goal| Comparison::read(terms, goal, known)).collect();
    comparisons.iter().enumerate().find_map(|(index, this)| {
        let cause = if this.left == this.right && !(this.allows)(Ordering::Equal) {
            format!("{} compares a value with itself", axiom.show(this.goal))
        } else {
            let earlier = comparisons[..index].iter().find(|earlier| this.excludes(earlier, terms))?;
            format!("{} contradicts {}", axiom.show(this.goal), axiom.show(earlier.goal))
        };
        let advice = "look at the variables and the signs of the comparison";
        Some(dead(axiom, branch, this.span, cause).advise(advice))
    })
}

//! First-order formulas, which have the quantifiers that Prolog leaves unwritten.

use super::formula::Formula;
use super::stack::with_stack;
use super::term::{Term, Terms, Variables};
use crate::diagnostic::Span;

/// A formula of first-order logic. Its variables are numbered as in the clause that it belongs to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum FirstOrder {
    Atom(Term, Span),
    Not(Box<Self>),
    /// True when empty.
    And(Vec<Self>),
    /// False when empty.
    Or(Vec<Self>),
    Implies(Box<[Self; 2]>),
    Exists(Variables, Box<Self>),
    ForAll(Variables, Box<Self>),
}

/// A formula that belongs to no clause, and may have free variables.
pub struct OpenFormula {
    pub formula: FirstOrder,
    /// The name of each variable, by number. Several may have the same.
    pub variables: Vec<Box<str>>,
}

impl FirstOrder {
    pub const TRUE: Self = Self::And(Vec::new());
    pub const FALSE: Self = Self::Or(Vec::new());

    /// What a goal says, with each variable that is not `bound` quantified as tightly as it can be.
    /// None if it has a cut, which logic cannot say. An aggregate such as `findall` stays an atom.
    pub fn of(goal: &Formula, bound: &Variables, terms: &Terms) -> Option<Self> {
        with_stack(|| match goal {
            Formula::Cut => None,
            Formula::Atom(term, _) | Formula::FindAll(term, ..) => Some(
                Self::Atom(*term, goal.span().unwrap_or(Span::LIBRARY))
                    .quantified(Self::Exists, &goal.bindable(terms) - bound),
            ),
            Formula::And(parts) => {
                let linking = &linking_variables(parts, terms) - bound;
                let conjunction = Self::And(Self::of_each(parts, &(bound | &linking), terms)?);
                Some(conjunction.quantified(Self::Exists, linking))
            }
            Formula::Or(parts) => Self::of_each(parts, bound, terms).map(Self::Or),
            Formula::If(parts, _) => {
                let [test, then, otherwise] = (**parts).clone();
                let cases = [[test.clone(), then], [test.negated(), otherwise]];
                Self::of(&Formula::any(cases.iter().filter_map(flat_conjunction).collect()), bound, terms)
            }
            Formula::Not(inner, _) => Self::negation_of(inner, bound, terms),
        })
    }

    fn of_each(goals: &[Formula], bound: &Variables, terms: &Terms) -> Option<Vec<Self>> {
        goals.iter().map(|goal| Self::of(goal, bound, terms)).collect()
    }

    /// `\+ (A, \+ B)` is how Prolog says that every A is a B.
    fn negation_of(goal: &Formula, bound: &Variables, terms: &Terms) -> Option<Self> {
        match goal.conjuncts() {
            [conditions @ .., Formula::Not(consequence, _)] if !conditions.is_empty() => {
                let local = &goal.bindable(terms) - bound;
                let bound = bound | &local;
                let conditions = Self::And(Self::of_each(conditions, &bound, terms)?);
                let implication =
                    Self::Implies(Box::new([conditions, Self::of(consequence, &bound, terms)?]));
                Some(implication.quantified(Self::ForAll, local))
            }
            _ => Self::of(goal, bound, terms).map(Self::negated),
        }
    }

    /// Its variables that no quantifier binds.
    pub fn free_variables(&self, terms: &Terms) -> Variables {
        let inside = || {
            self.parts()
                .iter()
                .flat_map(|part| with_stack(|| part.free_variables(terms)))
                .collect::<Variables>()
        };
        match self {
            Self::Atom(atom, _) => terms.variables(*atom),
            Self::Exists(bound, _) | Self::ForAll(bound, _) => &inside() - bound,
            _ => inside(),
        }
    }

    pub fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }

    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Atom(..) => &[],
            Self::And(parts) | Self::Or(parts) => parts,
            Self::Implies(sides) => &sides[..],
            Self::Not(inner) | Self::Exists(_, inner) | Self::ForAll(_, inner) => std::slice::from_ref(inner),
        }
    }

    pub fn parts_mut(&mut self) -> &mut [Self] {
        match self {
            Self::Atom(..) => &mut [],
            Self::And(parts) | Self::Or(parts) => parts,
            Self::Implies(sides) => &mut sides[..],
            Self::Not(inner) | Self::Exists(_, inner) | Self::ForAll(_, inner) => std::slice::from_mut(inner),
        }
    }

    /// Its atoms, from left to right.
    pub fn atoms(&self) -> Vec<Term> {
        let mut atoms = Vec::new();
        let mut pending = vec![self];
        while let Some(next) = pending.pop() {
            if let Self::Atom(atom, _) = next {
                atoms.push(*atom);
            }
            pending.extend(next.parts().iter().rev());
        }
        atoms
    }

    /// Puts a formula in place of each atom for which `replacement` gives one.
    pub fn replace_atoms(&mut self, replacement: &mut impl FnMut(Term) -> Option<Self>) {
        if let Self::Atom(atom, _) = *self {
            if let Some(formula) = replacement(atom) {
                *self = formula;
            }
        } else {
            self.parts_mut().iter_mut().for_each(|part| with_stack(|| part.replace_atoms(replacement)));
        }
    }

    pub fn quantified(self, quantifier: fn(Variables, Box<Self>) -> Self, variables: Variables) -> Self {
        if variables.is_empty() { self } else { quantifier(variables, Box::new(self)) }
    }
}

/// The variables that one conjunct may bind and another mentions.
fn linking_variables(conjuncts: &[Formula], terms: &Terms) -> Variables {
    let mut seen = Variables::new();
    let mut repeated = Variables::new();
    let mut bindable = Variables::new();
    for conjunct in conjuncts {
        repeated.extend(conjunct.mentioned(terms).into_iter().filter(|&number| !seen.insert(number)));
        bindable.extend(conjunct.bindable(terms));
    }
    &repeated & &bindable
}

/// Both goals, without the `true` that a conditional needs for an empty branch. None if a part is `false`.
fn flat_conjunction(goals: &[Formula; 2]) -> Option<Formula> {
    let parts: Vec<Formula> = goals.iter().flat_map(Formula::conjuncts).cloned().collect();
    parts.iter().all(|part| !part.disjuncts().is_empty()).then(|| Formula::all(parts))
}

//! Guarded formulas: first-order logic with equality, in which an atom gives each quantified variable its values.

use std::rc::Rc;

use smallvec::SmallVec;

use crate::logic::{Functor, Term, Variables, with_stack};

/// What an argument stands for. Two constants are never equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Object {
    Constant(Term),
    Variable(u32),
}

/// A situation about which nothing is known but the reference's invariants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Moment {
    /// `s0`, for the base of an induction.
    Start,
    /// Any reachable situation, for its step.
    Now,
}

/// A relation that a formula leaves open, so that it may be true of anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    /// The facts that an instance gives a static predicate.
    Static(Functor),
    /// A fluent of the reference, whose arity counts the situation.
    Fluent(Functor, Moment),
    /// A fluent that the reference has no counterpart for.
    Helper(Functor),
    /// The first argument is the compound term that this functor makes of the others.
    Compound(Functor),
    /// The second argument is one more than the first.
    Successor,
    /// Any other arithmetic, known by the form of its goal.
    Arithmetic(Term),
    /// Whether the first proof of a guard is one after which the rest succeeds. Each cut has its own number.
    FirstProof(u32),
}

/// A relation with its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Atom {
    pub relation: Relation,
    pub arguments: SmallVec<[Object; 4]>,
}

/// A formula. A variable that no quantifier binds stands for some object.
#[derive(Clone, Debug)]
pub enum Guarded {
    Equal(Object, Object),
    Exists(Rc<Existential>),
    Not(Box<Self>),
    /// True when empty.
    And(Vec<Self>),
    /// False when empty.
    Or(Vec<Self>),
}

/// Says that the guard and the body both hold for some values of the variables.
#[derive(Debug)]
pub struct Existential {
    /// Each is one argument of the guard, in the same order.
    pub variables: Vec<u32>,
    pub guard: Atom,
    pub body: Guarded,
    pub free: Variables,
}

/// A relation, and the places of the arguments that a quantifier is to find.
pub type LookUp = (Relation, SmallVec<[usize; 4]>);

impl Existential {
    pub fn look_up(&self) -> LookUp {
        let is_sought = |&place: &usize| {
            self.guard.arguments[place].variable().is_some_and(|it| self.variables.contains(&it))
        };
        (self.guard.relation, (0..self.guard.arguments.len()).filter(is_sought).collect())
    }
}

impl Atom {
    /// An atom whose arguments are all variables.
    pub fn of(relation: Relation, variables: &[u32]) -> Self {
        Self { relation, arguments: variables.iter().copied().map(Object::Variable).collect() }
    }
}

impl Guarded {
    pub const TRUE: Self = Self::And(Vec::new());
    pub const FALSE: Self = Self::Or(Vec::new());

    pub fn is_true(&self) -> bool {
        matches!(self, Self::And(parts) if parts.is_empty())
    }

    pub fn is_false(&self) -> bool {
        matches!(self, Self::Or(parts) if parts.is_empty())
    }

    pub fn atom(atom: Atom) -> Self {
        Self::exists(Vec::new(), atom, Self::TRUE)
    }

    pub fn same(one: u32, other: u32) -> Self {
        Self::Equal(Object::Variable(one), Object::Variable(other))
    }

    pub fn exists(variables: Vec<u32>, guard: Atom, body: Self) -> Self {
        if body.is_false() {
            return body;
        }
        let mut free = body.free_variables();
        free.extend(guard.arguments.iter().filter_map(|argument| argument.variable()));
        free.retain(|variable| !variables.contains(variable));
        Self::Exists(Rc::new(Existential { variables, guard, body, free }))
    }

    pub fn for_all(variables: Vec<u32>, guard: Atom, body: Self) -> Self {
        Self::exists(variables, guard, body.negated()).negated()
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let parts: Vec<Self> = parts.into_iter().filter(|part| !part.is_true()).collect();
        if parts.iter().any(Self::is_false) {
            return Self::FALSE;
        }
        <[Self; 1]>::try_from(parts).map_or_else(Self::And, |[only]| only)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        let parts: Vec<Self> = parts.into_iter().filter(|part| !part.is_false()).collect();
        if parts.iter().any(Self::is_true) {
            return Self::TRUE;
        }
        <[Self; 1]>::try_from(parts).map_or_else(Self::Or, |[only]| only)
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            _ if self.is_true() => Self::FALSE,
            _ if self.is_false() => Self::TRUE,
            _ => Self::Not(Box::new(self)),
        }
    }

    /// This holds, and the other does not.
    pub fn without(&self, other: &Self) -> Self {
        Self::all([self.clone(), other.clone().negated()])
    }

    pub fn differs_from(&self, other: &Self) -> Self {
        Self::any([self.without(other), other.without(self)])
    }

    pub fn free_variables(&self) -> Variables {
        with_stack(|| match self {
            Self::Equal(one, other) => [one, other].into_iter().filter_map(|it| it.variable()).collect(),
            Self::Exists(existential) => existential.free.clone(),
            Self::Not(inner) => inner.free_variables(),
            Self::And(parts) | Self::Or(parts) => parts.iter().flat_map(Self::free_variables).collect(),
        })
    }

    /// Calls `visit` on the formula and on each inside it.
    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        with_stack(|| match self {
            Self::Equal(..) => {}
            Self::Exists(existential) => existential.body.walk(visit),
            Self::Not(inner) => inner.walk(visit),
            Self::And(parts) | Self::Or(parts) => parts.iter().for_each(|part| part.walk(visit)),
        });
    }

    pub fn constants(&self) -> Vec<Term> {
        let mut objects = Vec::new();
        self.walk(&mut |part| match part {
            Self::Equal(one, other) => objects.extend([*one, *other]),
            Self::Exists(existential) => objects.extend(&existential.guard.arguments),
            _ => {}
        });
        objects.into_iter().filter_map(Object::constant).collect()
    }
}

impl Object {
    pub fn variable(self) -> Option<u32> {
        if let Self::Variable(number) = self { Some(number) } else { None }
    }

    pub fn constant(self) -> Option<Term> {
        if let Self::Constant(term) = self { Some(term) } else { None }
    }
}

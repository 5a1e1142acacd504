//! The values of variables during an unfolding, and unification with symbolic objects.

use super::{LOOKING_BACK, Next, Obstacle, Unfolder, Unfolding};
use crate::logic::{Functor, Node, Term, Terms, distinct, with_stack};
use crate::proof::formula::{Atom, Guarded, Object, Relation};

/// What each variable stands for. A number is never used again, so no two quantifiers share one.
#[derive(Default)]
pub struct Substitution {
    slots: Vec<Slot>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Slot {
    Unbound,
    /// Some ground term. The formula has it as the variable of this number.
    Symbolic,
    Bound(Term),
}

impl Substitution {
    /// The first number of so many new variables.
    pub fn new_frame(&mut self, count: usize) -> u32 {
        let first = self.slots.len();
        self.slots.resize(first + count, Slot::Unbound);
        first as u32
    }

    pub fn new_object(&mut self, terms: &mut Terms) -> Term {
        self.slots.push(Slot::Symbolic);
        terms.variable(self.slots.len() - 1)
    }

    /// The term with every bound variable replaced by its value.
    pub fn resolve(&self, term: Term, terms: &mut Terms) -> Term {
        terms.substituted(term, &mut |number, terms| match self.slots[number] {
            Slot::Bound(value) => with_stack(|| self.resolve(value, terms)),
            _ => terms.variable(number),
        })
    }

    /// The variables in a term's value that are neither bound nor symbolic objects.
    pub fn unbound(&self, term: Term, terms: &Terms) -> Vec<u32> {
        let mut found = Vec::new();
        terms.each_variable(term, &mut |number| found.extend(self.unbound_in(number, terms)));
        distinct(found)
    }

    pub fn unbound_in(&self, variable: u32, terms: &Terms) -> Vec<u32> {
        match self.slots[variable as usize] {
            Slot::Unbound => vec![variable],
            Slot::Symbolic => Vec::new(),
            Slot::Bound(value) => with_stack(|| self.unbound(value, terms)),
        }
    }

    pub fn is_unbound(&self, variable: u32) -> bool {
        self.slots[variable as usize] == Slot::Unbound
    }
}

impl<'d> Unfolder<'d> {
    pub(super) fn resolve(&mut self, term: Term) -> Term {
        self.substitution.resolve(term, &mut self.terms)
    }

    pub(super) fn unify(&mut self, left: Term, right: Term, next: Next<'_, 'd>) -> Unfolding {
        let left = self.resolve(left);
        let right = self.resolve(right);
        if left == right {
            return next(self);
        }
        let is_unbound = |variable: &u32| self.substitution.is_unbound(*variable);
        match (self.terms.node(left).clone(), self.terms.node(right).clone()) {
            (Node::Variable(variable), _) if is_unbound(&variable) => self.bind(variable, right, next),
            (_, Node::Variable(variable)) if is_unbound(&variable) => self.bind(variable, left, next),
            (Node::Opaque(_), _) | (_, Node::Opaque(_)) => Err(Obstacle::of(LOOKING_BACK)),
            (Node::Variable(object), _) => self.equate(object, right, next),
            (_, Node::Variable(object)) => self.equate(object, left, next),
            (Node::Compound(one, lefts), Node::Compound(other, rights))
                if one == other && lefts.len() == rights.len() =>
            {
                self.unify_each(&lefts, &rights, next)
            }
            _ => Ok(Guarded::FALSE),
        }
    }

    fn unify_each(&mut self, lefts: &[Term], rights: &[Term], next: Next<'_, 'd>) -> Unfolding {
        let ([left, lefts @ ..], [right, rights @ ..]) = (lefts, rights) else { return next(self) };
        with_stack(|| self.unify(*left, *right, &mut |it| it.unify_each(lefts, rights, next)))
    }

    /// Gives a variable a resolved term for its value, for as long as `next` runs.
    fn bind(&mut self, variable: u32, value: Term, next: Next<'_, 'd>) -> Unfolding {
        if self.terms.variables(value).contains(&variable) {
            return Ok(Guarded::FALSE);
        }
        let before = std::mem::replace(&mut self.substitution.slots[variable as usize], Slot::Bound(value));
        let formula = next(self);
        self.substitution.slots[variable as usize] = before;
        formula
    }

    /// Unifies a symbolic object with a resolved term that is no unbound variable.
    fn equate(&mut self, object: u32, other: Term, next: Next<'_, 'd>) -> Unfolding {
        if let Some(value) = self.object_for(other)? {
            let rest = self.bind(object, other, next)?;
            return Ok(Guarded::all([Guarded::Equal(Object::Variable(object), value), rest]));
        }
        let Node::Compound(name, parts) = self.terms.node(other).clone() else { return Ok(Guarded::FALSE) };
        let arguments = [&[self.terms.variable(object as usize)], &parts[..]].concat();
        self.look_up(Relation::Compound(Functor(name, parts.len())), &arguments, next)
    }

    /// The object that a resolved term is. None if it is unbound, or a compound term that is not ground.
    fn object_for(&self, term: Term) -> Result<Option<Object>, Obstacle> {
        if self.terms.has_opaque(term) {
            return Err(Obstacle::of("a situation where an object belongs"));
        }
        Ok(match *self.terms.node(term) {
            Node::Variable(number) if !self.substitution.is_unbound(number) => Some(Object::Variable(number)),
            _ => self.terms.is_ground(term).then_some(Object::Constant(term)),
        })
    }

    /// Goes on as if the relation held, with a new symbolic object for each argument that is not an object yet.
    pub(super) fn look_up(
        &mut self,
        relation: Relation,
        arguments: &[Term],
        next: Next<'_, 'd>,
    ) -> Unfolding {
        self.relations.insert(relation);
        let mut guard = Atom::of(relation, &[]);
        let mut variables = Vec::new();
        let mut patterns = Vec::new();
        let mut values = Vec::new();
        for &argument in arguments {
            let argument = self.resolve(argument);
            if let Some(object) = self.object_for(argument)? {
                guard.arguments.push(object);
                continue;
            }
            let variable = self.substitution.slots.len() as u32;
            values.push(self.substitution.new_object(&mut self.terms));
            patterns.push(argument);
            variables.push(variable);
            guard.arguments.push(Object::Variable(variable));
        }
        let body = self.unify_each(&patterns, &values, next)?;
        Ok(Guarded::exists(variables, guard, body))
    }
}

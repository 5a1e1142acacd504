//! The ground values of a rule's variables. Grounding needs only this half of unification.

use smallvec::{SmallVec, smallvec};

use crate::logic::{Node, Term, Terms};

/// The error for a rulesheet that cannot be grounded, and is left to the reasoner.
pub struct Ungroundable;

impl Ungroundable {
    pub fn unless(condition: bool) -> Result<(), Self> {
        if condition { Ok(()) } else { Err(Self) }
    }
}

/// Keeps every recursion over a term shallow.
const LARGEST_TERM: u32 = 400;

/// The ground value of each variable of a rule, where it has one so far.
#[derive(Clone)]
pub struct VariableValues(SmallVec<[Option<Term>; 8]>);

impl VariableValues {
    pub fn new(variables: usize) -> Self {
        Self(smallvec![None; variables])
    }

    pub fn get(&self, number: u32) -> Option<Term> {
        self.0[number as usize]
    }

    /// Binds the variables of `pattern` so that it agrees with all that is ground in `term`, if that can be.
    pub fn fit(&mut self, pattern: Term, term: Term, terms: &Terms) -> Result<bool, Ungroundable> {
        match (terms.node(pattern), terms.node(term)) {
            (_, Node::Variable(_)) => Ok(true),
            (Node::Variable(_), _) if !terms.is_ground(term) => Err(Ungroundable),
            (Node::Variable(number), _) => Ok(*self.0[*number as usize].get_or_insert(term) == term),
            _ if terms.is_ground(pattern) && terms.is_ground(term) => Ok(pattern == term),
            (Node::Compound(f, patterns), Node::Compound(g, parts)) => {
                let is_alike = f == g && patterns.len() == parts.len();
                let mut pairs = patterns.iter().zip(parts);
                pairs
                    .try_fold(is_alike, |fits, (&pattern, &part)| Ok(fits && self.fit(pattern, part, terms)?))
            }
            _ => Ok(false),
        }
    }

    pub fn ground(&self, pattern: Term, terms: &mut Terms) -> Result<Term, Ungroundable> {
        self.call(pattern, terms).ok().filter(|&term| terms.is_ground(term)).ok_or(Ungroundable)
    }

    /// The pattern with these values. Its other variables are numbered from 0, so that like calls are equal.
    pub fn call(&self, pattern: Term, terms: &mut Terms) -> Result<Term, Ungroundable> {
        Ungroundable::unless(terms.size(pattern) <= LARGEST_TERM)?;
        let mut unbound = SmallVec::<[usize; 8]>::new();
        let call = terms.substituted(pattern, &mut |number, terms| {
            self.0[number].unwrap_or_else(|| {
                let known = unbound.iter().position(|&other| other == number);
                if known.is_none() {
                    unbound.push(number);
                }
                terms.variable(known.unwrap_or(unbound.len() - 1))
            })
        });
        Ungroundable::unless(terms.size(call) <= LARGEST_TERM).map(|()| call)
    }
}

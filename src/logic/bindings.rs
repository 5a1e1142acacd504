//! Unification, by structure sharing: a clause is never copied, only given a frame of fresh variables.

use smallvec::SmallVec;

use super::term::{Arguments, Node, Term, Terms};
use super::with_stack;
use crate::stop::Stop;

/// A term whose variable `n` is slot `frame + n` of the bindings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FramedTerm {
    pub term: Term,
    pub frame: u32,
}

impl FramedTerm {
    pub fn ground(term: Term) -> Self {
        Self { term, frame: 0 }
    }

    pub fn argument(self, position: usize, terms: &Terms) -> Self {
        self.with(terms.arguments(self.term)[position])
    }

    /// Another term of the same clause.
    pub fn with(self, term: Term) -> Self {
        Self { term, ..self }
    }
}

/// Variables, by their slots in the bindings.
pub type Slots = SmallVec<[u32; 8]>;

/// A term has grown too large to work with.
#[derive(Debug)]
pub struct TermTooLarge;

impl From<TermTooLarge> for Stop {
    fn from(_: TermTooLarge) -> Self {
        Self::input("a term grows past the size limit here")
    }
}

/// Room for the longest plan as a situation, with some to spare.
const LARGEST_TERM: u32 = 1 << 25;

/// A point to backtrack to.
#[derive(Clone, Copy)]
pub struct Mark {
    slots: usize,
    trail: usize,
}

/// The values of the variables in a proof, with a trail by which they are undone.
#[derive(Clone, Default)]
pub struct Bindings {
    slots: Vec<Option<FramedTerm>>,
    trail: Vec<u32>,
    /// Nodes that the present operation may still visit. Bindings can fold a huge term into a few slots.
    fuel: u32,
    /// Nodes visited by all operations so far.
    pub effort: u64,
    /// Set when a unification fails at an opaque constant: the constant, and the term that it met.
    pub clash: Option<(Term, Term)>,
}

impl Bindings {
    pub fn mark(&self) -> Mark {
        Mark { slots: self.slots.len(), trail: self.trail.len() }
    }

    pub fn undo(&mut self, mark: Mark) {
        for slot in self.trail.drain(mark.trail..) {
            self.slots[slot as usize] = None;
        }
        self.slots.truncate(mark.slots);
    }

    pub fn new_frame(&mut self, variables: usize) -> u32 {
        let frame = self.slots.len();
        self.slots.resize(frame + variables, None);
        frame as u32
    }

    pub fn variables_in_use(&self) -> usize {
        self.slots.len()
    }

    pub fn bind(&mut self, slot: u32, value: FramedTerm) {
        self.slots[slot as usize] = Some(value);
        self.trail.push(slot);
    }

    pub fn slot(&self, slot: u32) -> Option<FramedTerm> {
        self.slots[slot as usize]
    }

    /// Follows variables to their values, up to a non-variable or an unbound one.
    #[inline]
    pub fn follow(&self, terms: &Terms, mut bound: FramedTerm) -> FramedTerm {
        while let Node::Variable(number) = terms.node(bound.term)
            && let Some(value) = self.slot(bound.frame + number)
        {
            bound = value;
        }
        bound
    }

    /// Unifies with the occurs check. After a failure the caller undoes the partial bindings.
    pub fn unify(
        &mut self,
        terms: &Terms,
        left: FramedTerm,
        right: FramedTerm,
    ) -> Result<bool, TermTooLarge> {
        self.metered(|bindings| bindings.unify_nodes(terms, left, right))
    }

    pub fn is_ground(&mut self, terms: &Terms, bound: FramedTerm) -> Result<bool, TermTooLarge> {
        self.metered(|bindings| Ok(!bindings.has_unbound(terms, bound, &mut |_| true)?))
    }

    /// Adds the slot of each unbound variable in the term to `slots`.
    pub fn note_unbound(
        &mut self,
        terms: &Terms,
        bound: FramedTerm,
        slots: &mut Slots,
    ) -> Result<(), TermTooLarge> {
        let mut note = |slot: u32| {
            slots.push(slot);
            false
        };
        self.metered(|bindings| bindings.has_unbound(terms, bound, &mut note)).map(drop)
    }

    /// As [`Self::note_unbound`], for the value of a slot.
    pub fn note_unbound_in(
        &mut self,
        terms: &Terms,
        slot: u32,
        slots: &mut Slots,
    ) -> Result<(), TermTooLarge> {
        match self.slot(slot) {
            Some(value) => self.note_unbound(terms, value, slots)?,
            None => slots.push(slot),
        }
        Ok(())
    }

    /// The term with its bindings filled in. Unbound variables are numbered by their place in `unbound`.
    pub fn resolve(
        &mut self,
        terms: &mut Terms,
        bound: FramedTerm,
        unbound: &mut Vec<u32>,
    ) -> Result<Term, TermTooLarge> {
        let term = self.metered(|bindings| bindings.rebuild(terms, bound, unbound))?;
        if terms.size(term) > LARGEST_TERM { Err(TermTooLarge) } else { Ok(term) }
    }

    fn metered<T>(&mut self, operation: impl FnOnce(&mut Self) -> T) -> T {
        const FUEL: u32 = 1 << 18;
        self.fuel = FUEL;
        let result = operation(self);
        self.effort += u64::from(FUEL - self.fuel);
        result
    }

    fn spend_fuel(&mut self) -> Result<(), TermTooLarge> {
        self.fuel = self.fuel.checked_sub(1).ok_or(TermTooLarge)?;
        Ok(())
    }

    fn unify_nodes(
        &mut self,
        terms: &Terms,
        left: FramedTerm,
        right: FramedTerm,
    ) -> Result<bool, TermTooLarge> {
        let mut pending: SmallVec<[(FramedTerm, FramedTerm); 8]> = SmallVec::new();
        let mut next = Some((left, right));
        let is_plain = |term: Term| terms.is_ground(term) && !terms.has_opaque(term);
        while let Some((left, right)) = next {
            self.spend_fuel()?;
            let (left, right) = (self.follow(terms, left), self.follow(terms, right));
            let agree = match (terms.node(left.term), terms.node(right.term)) {
                (Node::Variable(a), Node::Variable(b)) if left.frame + a == right.frame + b => true,
                (_, Node::Variable(number)) => self.bind_acyclic(terms, right.frame + number, left)?,
                (Node::Variable(number), _) => self.bind_acyclic(terms, left.frame + number, right)?,
                _ if left.term == right.term && terms.is_ground(left.term) => true,
                (Node::Opaque(_), _) => self.note_clash(left.term, right.term),
                (_, Node::Opaque(_)) => self.note_clash(right.term, left.term),
                _ if is_plain(left.term) && is_plain(right.term) => false,
                (Node::Compound(f, xs), Node::Compound(g, ys)) if f == g && xs.len() == ys.len() => {
                    for (&x, &y) in xs.iter().zip(ys) {
                        pending.push((left.with(x), right.with(y)));
                    }
                    true
                }
                _ => false,
            };
            if !agree {
                return Ok(false);
            }
            next = pending.pop();
        }
        Ok(true)
    }

    fn note_clash(&mut self, opaque: Term, other: Term) -> bool {
        self.clash = Some((opaque, other));
        false
    }

    #[inline]
    fn bind_acyclic(&mut self, terms: &Terms, slot: u32, value: FramedTerm) -> Result<bool, TermTooLarge> {
        if !terms.is_ground(value.term) && self.has_unbound(terms, value, &mut |other| other == slot)? {
            return Ok(false);
        }
        self.bind(slot, value);
        Ok(true)
    }

    fn has_unbound(
        &mut self,
        terms: &Terms,
        bound: FramedTerm,
        wanted: &mut impl FnMut(u32) -> bool,
    ) -> Result<bool, TermTooLarge> {
        let bound = self.follow(terms, bound);
        match terms.node(bound.term) {
            Node::Variable(number) => return Ok(wanted(bound.frame + number)),
            Node::Compound(_, arguments) if !terms.is_ground(bound.term) => {
                for &argument in arguments {
                    self.spend_fuel()?;
                    if with_stack(|| self.has_unbound(terms, bound.with(argument), wanted))? {
                        return Ok(true);
                    }
                }
            }
            _ => {}
        }
        Ok(false)
    }

    fn rebuild(
        &mut self,
        terms: &mut Terms,
        bound: FramedTerm,
        unbound: &mut Vec<u32>,
    ) -> Result<Term, TermTooLarge> {
        let bound = self.follow(terms, bound);
        match terms.node(bound.term) {
            Node::Variable(number) => {
                let slot = bound.frame + number;
                let known = unbound.iter().position(|&other| other == slot);
                self.effort += unbound.len() as u64;
                Ok(terms.variable(known.unwrap_or_else(|| {
                    unbound.push(slot);
                    unbound.len() - 1
                })))
            }
            Node::Compound(name, arguments) if !terms.is_ground(bound.term) => {
                let name = *name;
                let mut arguments = Arguments::from_slice(arguments);
                with_stack(|| {
                    for argument in &mut arguments {
                        self.spend_fuel()?;
                        *argument = self.rebuild(terms, bound.with(*argument), unbound)?;
                    }
                    Ok(())
                })?;
                Ok(terms.intern(Node::Compound(name, arguments)))
            }
            _ => Ok(bound.term),
        }
    }
}

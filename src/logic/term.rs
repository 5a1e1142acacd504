//! Terms, each stored once in an arena.
//!
//! Equal terms have equal ids, so comparing and indexing ground terms is comparing integers,
//! and a situation two million actions deep is dropped with its arena, without recursion.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::hash::Hash;

use hashbrown::HashTable;
use smallvec::SmallVec;

use super::operators::Operators;
use super::stack::with_stack;
use super::symbol::{Functor, LOGIC_NAMES, Symbol, Symbols};
use crate::hash::{Map, Set, hash_of};
use crate::watch;

/// A term, as its number in an arena of [`Terms`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

impl Term {
    pub const FIRST: Self = Self(0);
    pub const LAST: Self = Self(u32::MAX);

    pub fn to_bits(self) -> u32 {
        self.0
    }

    pub fn from_bits(bits: u32) -> Self {
        Self(bits)
    }
}

/// A set of variables, by their numbers.
pub type Variables = BTreeSet<u32>;

/// The arguments of a compound term.
pub type Arguments = SmallVec<[Term; 4]>;

/// The first occurrence of each item, in order.
pub fn distinct<T: Copy + Eq + Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = Set::default();
    items.into_iter().filter(|&item| seen.insert(item)).collect()
}

/// The outermost part of a term.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// Numbered from 0 within its clause.
    Variable(u32),
    Integer(i64),
    /// The bits of an `f64` that is not NaN.
    Float(u64),
    Text(Symbol),
    /// An atom is a compound without arguments.
    Compound(Symbol, Arguments),
    /// A Skolem constant: it stands for any one of many ground terms, so no clause may look inside it.
    /// The term that it wraps only tells it from other such constants.
    Opaque(Term),
}

#[derive(Clone)]
struct Entry {
    node: Node,
    ground: bool,
    has_opaque: bool,
    /// The number of nodes when written out. Sharing can make it far more than the arena holds.
    size: u32,
}

/// The notation that the author of a theory writes formulas in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Prolog,
    Logic,
}

/// An arena in which each distinct term is stored once.
#[derive(Clone)]
pub struct Terms {
    /// The operators that its terms are read and written with.
    pub operators: Operators,
    /// How its formulas are shown in messages.
    pub dialect: Dialect,
    /// Whether `at-goal` is one name, as in PDDL.
    pub has_hyphenated_names: bool,
    symbols: Symbols,
    entries: Vec<Entry>,
    by_node: HashTable<Term>,
    /// The number of arguments that do not fit in their entries, and so lie on the heap.
    spilled: usize,
}

impl Terms {
    /// An empty arena. `vocabularies` are the lists of well-known names that follow those of logic, in order.
    pub fn new(vocabularies: &[&[&str]]) -> Self {
        let mut symbols = Symbols::default();
        for name in LOGIC_NAMES.iter().chain(vocabularies.iter().copied().flatten()) {
            symbols.intern(name);
        }
        Self {
            operators: Operators::default(),
            dialect: Dialect::Prolog,
            has_hyphenated_names: false,
            symbols,
            entries: Vec::new(),
            by_node: HashTable::new(),
            spilled: 0,
        }
    }

    pub fn intern(&mut self, node: Node) -> Term {
        watch::tick();
        let hash = hash_of(&node);
        if let Some(term) = self.find_by_hash(&node, hash) {
            return term;
        }
        let mut ground = !matches!(node, Node::Variable(_));
        let mut has_opaque = matches!(node, Node::Opaque(_));
        let mut size: u32 = 1;
        if let Node::Compound(_, arguments) = &node {
            for &argument in arguments {
                ground &= self.is_ground(argument);
                has_opaque |= self.has_opaque(argument);
                size = size.saturating_add(self.size(argument));
            }
            if arguments.spilled() {
                self.spilled += arguments.capacity();
            }
        }
        watch::require_room_to_grow::<Term>(self.by_node.len(), self.by_node.capacity());
        let term = Term(self.entries.len() as u32);
        self.entries.push(Entry { node, ground, has_opaque, size });
        self.by_node.insert_unique(hash, term, |term| {
            watch::tick();
            hash_of(&self.entries[term.0 as usize].node)
        });
        term
    }

    /// The term with this node, if there is one yet.
    pub fn find(&self, node: &Node) -> Option<Term> {
        self.find_by_hash(node, hash_of(node))
    }

    #[inline]
    fn find_by_hash(&self, node: &Node, hash: u64) -> Option<Term> {
        self.by_node.find(hash, |&term| self.node(term) == node).copied()
    }

    /// A term of another arena, in this one. `known` has those that are done, or that stand for something else.
    pub fn import(&mut self, from: &Self, term: Term, known: &mut Map<Term, Term>) -> Term {
        if let Some(&done) = known.get(&term) {
            return done;
        }
        let node = match from.node(term) {
            Node::Text(text) => Node::Text(self.symbol(from.name(*text))),
            Node::Compound(name, arguments) => Node::Compound(
                self.symbols.import(&from.symbols, *name),
                arguments.iter().map(|&argument| with_stack(|| self.import(from, argument, known))).collect(),
            ),
            Node::Opaque(label) => Node::Opaque(self.import(from, *label, known)),
            other => other.clone(),
        };
        *known.entry(term).or_insert(self.intern(node))
    }

    /// The term with each variable replaced by what `value_of` gives for its number.
    pub fn substituted(&mut self, term: Term, value_of: &mut dyn FnMut(usize, &mut Self) -> Term) -> Term {
        match self.node(term).clone() {
            Node::Variable(number) => value_of(number as usize, self),
            Node::Compound(name, mut arguments) if !self.is_ground(term) => {
                for argument in &mut arguments {
                    *argument = with_stack(|| self.substituted(*argument, value_of));
                }
                self.intern(Node::Compound(name, arguments))
            }
            _ => term,
        }
    }

    pub fn replaced(&mut self, term: Term, variable: Term, value: Term) -> Term {
        self.substituted(term, &mut |number, terms| {
            let found = terms.variable(number);
            if found == variable { value } else { found }
        })
    }

    /// A term with the same arguments and another name.
    pub fn renamed(&mut self, term: Term, name: Symbol) -> Term {
        self.intern(Node::Compound(name, Arguments::from_slice(self.arguments(term))))
    }

    /// The atom with one more argument at its end.
    pub fn extended(&mut self, atom: Term, last: Term) -> Term {
        let Some((name, arguments)) = self.parts(atom) else { return atom };
        let arguments = [arguments, &[last]].concat();
        self.compound(name, &arguments)
    }

    /// A functor of another arena, in this one.
    pub fn import_functor(&mut self, from: &Self, Functor(name, arity): Functor) -> Functor {
        Functor(self.symbols.import(&from.symbols, name), arity)
    }

    pub fn symbol(&mut self, name: &str) -> Symbol {
        self.symbols.intern(name)
    }

    /// The symbol of a name, if any text has had the name so far.
    pub fn find_symbol(&self, name: &str) -> Option<Symbol> {
        self.symbols.find(name)
    }

    /// The functor by which the library calls a predicate. No text can spell it, so no file can redefine it.
    /// Messages call it `shown`.
    pub fn private_functor(&mut self, written: Functor, shown: Functor) -> Functor {
        Functor(self.symbols.private(written, shown), written.1)
    }

    /// What [`Self::private_functor`] has given for this one.
    pub fn find_private_functor(&self, written: Functor) -> Option<Functor> {
        Some(Functor(self.symbols.find_private(written)?, written.1))
    }

    /// The inverse of [`Self::private_functor`]. Any other functor stays as it is.
    pub fn written_functor(&self, functor: Functor) -> Functor {
        self.symbols.public(functor.0).map_or(functor, |(written, _)| written)
    }

    pub(super) fn shown_functor(&self, functor: Functor) -> Functor {
        self.symbols.public(functor.0).map_or(functor, |(_, shown)| shown)
    }

    /// A name that is spelt like the functor's, for atoms whose argument at `position` has been moved to the end.
    /// They are written with that argument back in its place.
    pub fn reordered_symbol(&mut self, functor: Functor, position: usize) -> Symbol {
        self.symbols.reordered(functor, position)
    }

    /// Where the last argument is written, if the name came from [`Self::reordered_symbol`] with this arity.
    pub fn written_position(&self, functor: Functor) -> Option<usize> {
        self.symbols.written_position(functor)
    }

    pub fn compound(&mut self, name: Symbol, arguments: &[Term]) -> Term {
        self.intern(Node::Compound(name, Arguments::from_slice(arguments)))
    }

    pub fn named(&mut self, name: &str, arguments: &[Term]) -> Term {
        let name = self.symbol(name);
        self.compound(name, arguments)
    }

    pub fn variable(&mut self, number: usize) -> Term {
        self.intern(Node::Variable(number as u32))
    }

    pub fn integer(&mut self, value: i64) -> Term {
        self.intern(Node::Integer(value))
    }

    pub fn float(&mut self, value: f64) -> Term {
        self.intern(Node::Float(value.to_bits()))
    }

    pub fn string(&mut self, text: &str) -> Term {
        let text = self.symbol(text);
        self.intern(Node::Text(text))
    }

    /// The list of a text's character codes.
    pub fn codes(&mut self, text: &str) -> Term {
        let codes: Vec<Term> = text.chars().map(|c| self.integer(u32::from(c).into())).collect();
        self.list(&codes)
    }

    /// The list of a text's characters, as atoms.
    pub fn chars(&mut self, text: &str) -> Term {
        let chars: Vec<Term> = text.chars().map(|c| self.named(c.encode_utf8(&mut [0; 4]), &[])).collect();
        self.list(&chars)
    }

    /// `name(V0, V1, …)`: the term that every term of this functor is an instance of.
    pub fn most_general(&mut self, Functor(name, arity): Functor) -> Term {
        let arguments = (0..arity).map(|number| self.variable(number)).collect();
        self.intern(Node::Compound(name, arguments))
    }

    pub fn list(&mut self, items: &[Term]) -> Term {
        let nil = self.compound(Symbol::NIL, &[]);
        self.chain(Symbol::CONS, items, nil)
    }

    /// `link(first, link(second, … end))`.
    pub fn chain(&mut self, link: Symbol, items: &[Term], end: Term) -> Term {
        items.iter().rev().fold(end, |rest, &item| self.compound(link, &[item, rest]))
    }

    /// The inverse of [`Self::chain`].
    pub fn unchain(&self, link: Symbol, mut term: Term) -> (Vec<Term>, Term) {
        let mut items = Vec::new();
        while let Some((name, &[item, rest])) = self.parts(term)
            && name == link
        {
            items.push(item);
            term = rest;
        }
        (items, term)
    }

    /// The items of a proper list.
    pub fn items(&self, list: Term) -> Option<Vec<Term>> {
        let (items, end) = self.unchain(Symbol::CONS, list);
        matches!(self.parts(end), Some((Symbol::NIL, []))).then_some(items)
    }

    pub fn name(&self, symbol: Symbol) -> &str {
        self.symbols.name(symbol)
    }

    pub fn node(&self, term: Term) -> &Node {
        &self.entries[term.0 as usize].node
    }

    pub fn parts(&self, term: Term) -> Option<(Symbol, &[Term])> {
        match self.node(term) {
            Node::Compound(name, arguments) => Some((*name, arguments)),
            _ => None,
        }
    }

    pub fn functor(&self, term: Term) -> Option<Functor> {
        self.parts(term).map(|(name, arguments)| Functor(name, arguments.len()))
    }

    pub fn arguments(&self, term: Term) -> &[Term] {
        self.parts(term).map_or(&[], |(_, arguments)| arguments)
    }

    pub fn integer_value(&self, term: Term) -> Option<i64> {
        if let Node::Integer(value) = *self.node(term) { Some(value) } else { None }
    }

    /// The name of an atom.
    pub fn atom_name(&self, term: Term) -> Option<&str> {
        self.parts(term).filter(|parts| parts.1.is_empty()).map(|parts| self.name(parts.0))
    }

    /// As a goal or a head, `f()` is `f`.
    pub fn without_empty_brackets(&mut self, goal: Term) -> Term {
        match self.atom_name(goal).and_then(|name| name.strip_suffix("()")).map(str::to_owned) {
            Some(name) => self.named(&name, &[]),
            None => goal,
        }
    }

    pub fn is_variable(&self, term: Term) -> bool {
        matches!(self.node(term), Node::Variable(_))
    }

    pub fn is_ground(&self, term: Term) -> bool {
        self.entries[term.0 as usize].ground
    }

    /// An opaque constant for any situation in which this state holds.
    pub fn some_situation(&mut self, state: &[Term]) -> Term {
        let label = self.compound(Symbol::STATE, state);
        self.intern(Node::Opaque(label))
    }

    /// The inverse of [`Self::some_situation`].
    pub fn state_in(&self, situation: Term) -> Option<&[Term]> {
        let Node::Opaque(label) = *self.node(situation) else { return None };
        self.parts(label).filter(|parts| parts.0 == Symbol::STATE).map(|parts| parts.1)
    }

    pub fn has_opaque(&self, term: Term) -> bool {
        self.entries[term.0 as usize].has_opaque
    }

    pub fn size(&self, term: Term) -> u32 {
        self.entries[term.0 as usize].size
    }

    /// About how much memory they take, with the room that the table needs to grow.
    pub fn bytes(&self) -> usize {
        self.entries.len() * (size_of::<Entry>() + 20) + self.spilled * size_of::<Term>() + self.symbols.bytes
    }

    /// How many distinct terms there are.
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// Calls `visit` on the number of each variable in the term, from left to right.
    pub fn each_variable(&self, term: Term, visit: &mut impl FnMut(u32)) {
        self.walk(term, |term| {
            if let Node::Variable(number) = self.node(term) {
                visit(*number);
            }
            !self.is_ground(term)
        });
    }

    pub fn variables(&self, term: Term) -> Variables {
        let mut variables = Variables::new();
        self.each_variable(term, &mut |number| _ = variables.insert(number));
        variables
    }

    /// The variables by whose values `bagof` groups: those of the goal that neither the template nor a `^` has.
    pub fn free_variables(&self, template: Term, goal: Term) -> Variables {
        let (quantified, goal) = self.unchain(Symbol::CARET, goal);
        let mut free = self.variables(goal);
        for term in quantified.into_iter().chain([template]) {
            self.each_variable(term, &mut |number| _ = free.remove(&number));
        }
        free
    }

    /// Whether a goal has a cut that would act on the clause around it.
    pub fn has_cut(&self, goal: Term) -> bool {
        let mut pending = vec![goal];
        while let Some(goal) = pending.pop() {
            match self.parts(goal) {
                Some((Symbol::CUT, [])) => return true,
                Some((Symbol::AND | Symbol::OR | Symbol::BAR, both @ [_, _])) => pending.extend(both),
                Some((Symbol::THEN | Symbol::SOFT_THEN | Symbol::COLON, &[_, then])) => pending.push(then),
                _ => {}
            }
        }
        false
    }

    /// How many slots its variables need.
    pub fn variable_count(&self, term: Term) -> usize {
        let mut count = 0;
        self.each_variable(term, &mut |number| count = count.max(number as usize + 1));
        count
    }

    /// Visits the term and, wherever `enter` says so, its arguments from left to right.
    pub fn walk(&self, term: Term, mut enter: impl FnMut(Term) -> bool) {
        let mut pending: SmallVec<[Term; 16]> = smallvec::smallvec![term];
        while let Some(term) = pending.pop() {
            watch::tick();
            if enter(term) {
                pending.extend(self.arguments(term).iter().rev().copied());
            }
        }
    }

    pub fn are_distinct_variables(&self, terms: &[Term]) -> bool {
        let mut seen = Set::default();
        terms.iter().all(|&term| self.is_variable(term) && seen.insert(term))
    }

    /// Prolog's standard order of terms, as SWI-Prolog has it.
    pub fn compare(&self, mut left: Term, mut right: Term) -> Ordering {
        while left != right {
            let order = self.sort_key(left).partial_cmp(&self.sort_key(right)).unwrap_or(Ordering::Equal);
            let mut pairs = self.arguments(left).iter().zip(self.arguments(right));
            match pairs.find(|(left, right)| left != right) {
                Some(pair) if order.is_eq() => (left, right) = (*pair.0, *pair.1),
                _ => return order,
            }
        }
        Ordering::Equal
    }

    /// Numbers go by value, and a float comes before the integer that it equals.
    fn sort_key(&self, term: Term) -> (u8, f64, i128, &str) {
        match self.node(term) {
            Node::Variable(number) => (0, 0.0, i128::from(*number), ""),
            Node::Integer(value) => (1, *value as f64, i128::from(*value), ""),
            Node::Float(bits) => (1, f64::from_bits(*bits), -(1 << 64) - i128::from(*bits), ""),
            Node::Text(text) => (2, 0.0, 0, self.name(*text)),
            Node::Compound(Symbol::NIL, arguments) if arguments.is_empty() => (3, 0.0, -1, ""),
            Node::Compound(name, arguments) => (3, 0.0, arguments.len() as i128, self.name(*name)),
            Node::Opaque(label) => (4, 0.0, i128::from(label.0), ""),
        }
    }

    /// False only if the two terms cannot unify, whatever their variables stand for.
    pub fn may_unify(&self, left: Term, right: Term) -> bool {
        if left == right || self.is_variable(left) || self.is_variable(right) {
            return true;
        }
        let mut pairs = self.arguments(left).iter().zip(self.arguments(right));
        !(self.is_ground(left) && self.is_ground(right))
            && self.functor(left) == self.functor(right)
            && pairs.all(|(&left, &right)| with_stack(|| self.may_unify(left, right)))
    }
}

//! Interned names.

use std::sync::Arc;

use crate::hash::Map;
use crate::watch;

/// A name, as its number in a table of [`Symbols`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(u32);

/// A name and an arity, such as `agent/2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Functor(pub Symbol, pub usize);

/// Declares names that code matches on, as constants of [`Symbol`] and as a list. Their numbers go on from `$first`,
/// so a table must be given the lists in that order.
macro_rules! well_known {
    ($list:ident after $first:expr; $($constant:ident $name:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Order { $($constant),* }
        impl Symbol { $(pub const $constant: Self = Self::numbered($first + Order::$constant as usize);)* }
        pub const $list: &[&str] = &[$($name),*];
    };
}
pub(crate) use well_known;

well_known! {
    LOGIC_NAMES after 0;
    NIL "[]" CONS "[|]" NECK ":-" QUESTION "?-" SLASH "/" STATE "$state"
    AND "," OR ";" THEN "->" NOT "\\+" NOT_WORD "not" CUT "!" TRUE "true" FAIL "fail" FALSE "false"
    EQUALS "=" DIFFERS "\\=" FORALL "forall" FINDALL "findall" ONCE "once"
    BAR "|" SOFT_THEN "*->" CALL "call" IGNORE "ignore" COLON ":" CARET "^" LAMBDA ">>" CURLY "{}"
    BAGOF "bagof" SETOF "setof" AGGREGATE_ALL "aggregate_all" COUNT_OF_ALL "countofall"
}

impl Symbol {
    pub const fn numbered(number: usize) -> Self {
        Self(number as u32)
    }
}

/// The names of one arena of terms, each stored once.
#[derive(Clone, Default)]
pub struct Symbols {
    names: Vec<Arc<str>>,
    /// About how much memory the names take.
    pub bytes: usize,
    by_name: Map<Arc<str>, Symbol>,
    /// For each reordered name: the functor as it is written, and the position that its last argument has there.
    reordered: Map<Symbol, (Functor, usize)>,
    /// By functor as it is written, the name that the library calls it by.
    private: Map<Functor, Symbol>,
    /// For each private name: its functor as it is written, and the one that messages give for it.
    public: Map<Symbol, (Functor, Functor)>,
}

impl Symbols {
    pub fn intern(&mut self, name: &str) -> Symbol {
        if let Some(&symbol) = self.by_name.get(name) {
            return symbol;
        }
        watch::require_room_to_grow::<(Arc<str>, Symbol)>(self.by_name.len(), self.by_name.capacity());
        let symbol = Symbol(self.names.len() as u32);
        self.bytes += name.len() + 64;
        let name: Arc<str> = name.into();
        self.names.push(name.clone());
        self.by_name.insert(name, symbol);
        symbol
    }

    pub fn find(&self, name: &str) -> Option<Symbol> {
        self.by_name.get(name).copied()
    }

    pub fn private(&mut self, written: Functor, shown: Functor) -> Symbol {
        *self.private.entry(written).or_insert_with(|| {
            let symbol = Symbol(self.names.len() as u32);
            self.names.push(self.names[shown.0.0 as usize].clone());
            self.public.insert(symbol, (written, shown));
            symbol
        })
    }

    pub fn find_private(&self, written: Functor) -> Option<Symbol> {
        self.private.get(&written).copied()
    }

    pub fn public(&self, symbol: Symbol) -> Option<(Functor, Functor)> {
        self.public.get(&symbol).copied()
    }

    pub fn reordered(&mut self, written: Functor, position: usize) -> Symbol {
        if let Some((&symbol, _)) = self.reordered.iter().find(|entry| *entry.1 == (written, position)) {
            return symbol;
        }
        let symbol = Symbol(self.names.len() as u32);
        self.names.push(self.names[written.0.0 as usize].clone());
        self.reordered.insert(symbol, (written, position));
        symbol
    }

    pub fn written_position(&self, Functor(name, arity): Functor) -> Option<usize> {
        self.reordered.get(&name).filter(|(written, _)| written.1 == arity).map(|&(_, position)| position)
    }

    /// A symbol of another table, in this one.
    pub fn import(&mut self, from: &Self, symbol: Symbol) -> Symbol {
        let name = self.intern(from.name(symbol));
        match from.reordered.get(&symbol) {
            Some(&(written, position)) => self.reordered(Functor(name, written.1), position),
            None => name,
        }
    }

    pub fn name(&self, symbol: Symbol) -> &str {
        &self.names[symbol.0 as usize]
    }
}

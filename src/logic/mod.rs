//! Symbols, terms, formulas, unification and source spans. Knows nothing of actions or situations.

mod bindings;
mod formula;
pub mod operators;
mod symbol;
mod term;
mod write;

pub use bindings::{Bindings, Bound, Slots};
pub use formula::{Clause, Formula, Variables};
pub use symbol::Symbol;
pub use term::{Arguments, Functor, Node, Term, Terms};
pub use write::{Writer, quoted_if_needed};

/// Runs one level of a recursion whose depth the input decides, on more stack if it needs it.
pub fn deeper<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(64 << 10, 1 << 20, work)
}

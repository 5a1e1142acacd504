//! Symbols, terms, formulas, unification, and how they are written. Knows nothing of actions or situations.

mod bindings;
mod first_order;
mod formula;
pub mod operators;
mod simplify;
mod stack;
mod symbol;
mod term;
mod to_goal;
mod write;

pub use bindings::{Bindings, FramedTerm, Slots};
pub use first_order::{FirstOrder, OpenFormula};
pub use formula::{Clause, Formula};
pub use stack::{proof_depth_limit, with_stack, with_stack_of};
pub(crate) use symbol::well_known;
pub use symbol::{Functor, LOGIC_NAMES, Symbol};
pub use term::{Arguments, Dialect, Node, Term, Terms, Variables, distinct};
pub use write::{Writer, quoted_if_needed};

//! The Prolog in which theories, questions and plans are written.

mod clause;
mod conventions;
mod directive;
mod golog;
mod guarded;
mod lexer;
mod library;
mod library_index;
mod listing;
mod load;
mod overrun;
mod parser;
mod plan;
mod question;
mod statement;
#[cfg(test)]
mod tests;
mod unfold;

pub use conventions::{
    adopt_conventions, adopt_goal_of_level, assumed_actions, is_transition, lacks_poss, names_a_goal,
    other_start, other_successor, own_successor, require_goal, unwrap_goal,
};
pub use golog::{places_in_clause, read_program, supply_library_for_terms};
pub(super) use library::supply_library;
pub use listing::{listing, withdraw, withdraw_at};
pub use load::Loader;
pub use plan::read_actions;
pub use question::{read_question, replace_goal};

use super::Mistake;
use crate::theory::is_listed;

/// The predicates that a file cannot define. As in SWI-Prolog, it may define any that the ISO standard does not have.
const FIXED: &str = "=/2 is/2 =:=/2 =\\=/2 </2 >/2 =</2 >=/2 ==/2 \\==/2 @</2 @>/2 @=</2 @>=/2 =../2 var/1 \
    nonvar/1 ground/1 atom/1 atomic/1 compound/1 integer/1 number/1 length/2 sort/2";

/// The other predicates that SWI-Prolog does not let a file define. A world might have a use for their names.
const RESERVED: &str = "\\=/2 abolish/1 arg/3 asserta/1 assertz/1 atom_chars/2 atom_codes/2 atom_concat/3 \
    atom_length/2 bagof/3 call/1-8 callable/1 catch/3 char_code/2 clause/2 close/1-2 compare/3 copy_term/2 \
    fail/0 false/0 findall/3 float/1 functor/3 halt/0-1 keysort/2 nl/0-1 number_chars/2 number_codes/2 \
    numbervars/3 once/1 op/3 open/3-4 phrase/2-3 put_char/1-2 read/1-2 repeat/0 retract/1 retractall/1 setof/3 \
    sub_atom/5 subsumes_term/2 term_variables/2 throw/1 true/0 unify_with_occurs_check/2 write/1-2 writeq/1-2";

pub fn is_reserved(name: &str, arity: usize) -> bool {
    is_listed(RESERVED, name, arity)
}

fn is_fixed(name: &str, arity: usize) -> bool {
    is_listed(FIXED, name, arity)
}

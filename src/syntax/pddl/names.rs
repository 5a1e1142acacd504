//! PDDL's names in a theory, where a few names have a meaning of their own.

use crate::logic::{Functor, Symbol, Term, Terms};
use crate::theory::{ROOTS, Theory};

/// An object, or an action with its arguments. One that would be taken for a situation is written in capitals, which
/// changes nothing in PDDL. One that is spelt as a number is that number, as it is in a goal.
pub fn constant(name: &str, arguments: &[Term], terms: &mut Terms) -> Term {
    match (name, arguments.len()) {
        ("s0", 0) | ("do" | "result", 2) => terms.named(&name.to_uppercase(), arguments),
        _ => match name.parse::<u32>() {
            Ok(number) if arguments.is_empty() && number.to_string() == name => terms.integer(number.into()),
            _ => terms.named(name, arguments),
        },
    }
}

/// Declares a predicate with this name, or with as many `_` after it as it takes to find a free one.
pub fn free_symbol(name: &str, arity: usize, theory: &mut Theory) -> Result<Symbol, String> {
    let mut name = name.to_owned();
    loop {
        let functor = Functor(theory.terms.symbol(&name), arity);
        if !theory.rules.knows(functor)
            && ![&ROOTS[..], &[Functor::PROCEDURE, Functor::ACTION_COST]].concat().contains(&functor)
        {
            return theory.declare(functor).map(|_| functor.0);
        }
        name.push('_');
    }
}

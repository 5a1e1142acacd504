//! Goals that count without end, such as `between(1, inf, N)`, and those that use the count as a depth.

use super::calls::is_own;
use super::counters::{Uncounted, counter_from, first_count, first_number, is_endless};
use super::evaluation::Evaluation;
use super::limits::computed_from;
use super::path::{Path, Undecided};
use crate::diagnostic::Span;
use crate::logic::{Formula, Symbol, Term, Terms};

/// The most actions that a plan can be made to start with, by a counter that does not start at zero.
const MOST_SKIPPED: i64 = 50;

impl Evaluation<'_> {
    /// Evaluates a goal that makes or uses a counter, and postpones any other.
    pub fn count(&mut self, atom: Term, span: Span, path: &mut Path) -> Result<bool, Undecided> {
        let functor = self.theory.terms.functor(atom).ok_or(Undecided)?;
        let listed_from = first_number(functor, self.theory);
        let is_own = is_own(functor, self.theory);
        let has_list_situations = self.theory.successor_symbol() == Symbol::CONS;
        let situation = self.situation.map(|it| path.resolved(it, &mut self.theory.terms));
        let terms = &mut self.theory.terms;
        let name = if is_own { String::new() } else { terms.name(functor.0).to_owned() };
        let arguments = terms.arguments(atom).to_vec();
        let is_free = |term: Term| path.is_unbound(term, terms);
        let (variable, first) = match (&*name, &arguments[..]) {
            ("is", &[result, from]) | ("succ", &[from, result])
                if terms.has_opaque(from) && is_free(result) =>
            {
                return path.unify(result, computed_from(from, terms), span, terms);
            }
            (_, &[number]) if listed_from.is_some() && is_free(number) => (number, listed_from),
            ("between", &[low, high, number]) if is_endless(high, terms) && is_free(number) => {
                (number, terms.integer_value(low))
            }
            ("length", &[list, length]) if is_free(list) && is_free(length) => {
                path.unify(length, counter_from(0, terms), span, terms)?;
                (list, Some(0))
            }
            ("length", &[list, length]) if is_free(list) && terms.has_opaque(length) => {
                (list, first_count(length, terms))
            }
            ("length", &[list, length])
                if has_list_situations
                    && Some(list) == situation
                    && (is_free(length) || terms.has_opaque(length)) =>
            {
                let first = if is_free(length) { 0 } else { use_counter(length, path, terms)? };
                if terms.is_variable(length) {
                    path.unify(length, counter_from(0, terms), span, terms)?;
                    path.has_counted = true;
                }
                self.findings.has_counter = true;
                return self.require_actions(list, first, span, path);
            }
            _ if is_own && terms.has_opaque(atom) => return self.call_without_count(atom, span, path),
            _ => return path.postpone(&Formula::Atom(atom, span), terms).map(|()| true),
        };
        self.findings.has_counter = true;
        if is_own {
            self.findings.entered.insert(functor);
        }
        let counter = counter_from(first.ok_or(Undecided)?, terms);
        path.unify(variable, counter, span, terms)
    }

    /// A predicate that is called with every count holds if it does for any.
    fn call_without_count(&mut self, atom: Term, span: Span, path: &mut Path) -> Result<bool, Undecided> {
        let terms = &self.theory.terms;
        let functor = terms.functor(atom).ok_or(Undecided)?;
        let mut arguments = terms.arguments(atom).to_vec();
        let position = arguments.iter().position(|&it| terms.has_opaque(it)).ok_or(Undecided)?;
        let first = use_counter(arguments[position], path, terms)?;
        let uncounted = Uncounted::new(functor, position, self.theory).ok_or(Undecided)?;
        if uncounted.is_exact && first > 0 {
            let situation = arguments[uncounted.measured.ok_or(Undecided)?];
            if !self.require_actions(situation, first, span, path)? {
                return Ok(false);
            }
        }
        arguments.remove(position);
        let call = self.theory.terms.compound(uncounted.name, &arguments);
        self.findings.uncounted.push((functor, uncounted));
        path.postpone(&Formula::Atom(call, span), &mut self.theory.terms).map(|()| true)
    }

    /// Makes the situation have at least this many actions.
    fn require_actions(
        &mut self,
        situation: Term,
        count: i64,
        span: Span,
        path: &mut Path,
    ) -> Result<bool, Undecided> {
        if count > MOST_SKIPPED {
            return Err(Undecided);
        }
        let successor = self.theory.successor_symbol();
        let terms = &mut self.theory.terms;
        let names = &mut self.findings.variables;
        let first = names.len();
        names.resize(first + 1 + count.max(0) as usize, "_".into());
        let variables: Vec<Term> = (first..names.len()).map(|number| terms.variable(number)).collect();
        let pattern = terms.chain(successor, &variables[1..], variables[0]);
        path.unify(situation, pattern, span, terms)
    }
}

/// The counter's first value. Two uses would have to agree on the count, so only one is allowed.
fn use_counter(counter: Term, path: &mut Path, terms: &Terms) -> Result<i64, Undecided> {
    let was_used = std::mem::replace(&mut path.has_counted, true);
    first_count(counter, terms).filter(|_| !was_used).ok_or(Undecided)
}

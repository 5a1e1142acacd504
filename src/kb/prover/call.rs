//! `call/N`: goals that are put together at run time.

use super::listing::Dependence;
use super::{Next, Proof, Prover, Scope};
use crate::logic::{FramedTerm, Functor, Node, Symbol, Term, Terms, with_stack};
use crate::stop::Stop;
use crate::theory::Meaning;

impl<'a> Prover<'a> {
    /// Proves the goal that a closure makes with these further arguments.
    pub fn call_closure(
        &mut self,
        closure: FramedTerm,
        extra: &[FramedTerm],
        scope: Scope,
        next: Next<'_, 'a>,
    ) -> Proof {
        self.check_limits()?;
        let closure = self.work.bindings.follow(self.terms, closure);
        let closure = closure.with(self.terms.without_empty_brackets(closure.term));
        // In a listing, a goal may yet be bound, and so may a variable that a lambda would copy.
        let is_known = self.terms.functor(closure.term).is_some_and(|functor| functor.0 != Symbol::LAMBDA);
        if !is_known && self.dependence_of(closure)? != Dependence::None {
            return self.with_loose(extra, &mut |prover| prover.pass_over(closure, next));
        }
        let Some((name, own)) = self.terms.parts(closure.term) else {
            self.require_transparent(closure)?;
            return Err(Stop::input(match self.terms.node(closure.term) {
                Node::Variable(_) => "this goal is a variable that nothing has bound".to_owned(),
                _ => format!("{} cannot be a goal", self.terms.show(closure.term)),
            }));
        };
        let mut arguments: Vec<FramedTerm> = own.iter().map(|&argument| closure.with(argument)).collect();
        arguments.extend(extra);
        with_stack(|| match (name, &arguments[..]) {
            (Symbol::COLON | Symbol::CARET, &[_, inner, ..]) if name == Symbol::COLON || extra.is_empty() => {
                self.call_closure(inner, &arguments[2..], scope, next)
            }
            (Symbol::CUT, []) => next(self),
            (Symbol::LAMBDA, [parameters, body, rest @ ..]) => {
                self.call_lambda([*parameters, *body], rest, scope, next)
            }
            (Symbol::AND | Symbol::OR | Symbol::BAR | Symbol::THEN | Symbol::SOFT_THEN, [_, _]) => {
                self.with_compound(name, &arguments, |prover, goal| prover.call_control(goal, scope, next))
            }
            _ => {
                let Functor(name, _) = self.callee(Functor(name, arguments.len()));
                self.with_compound(name, &arguments, |prover, goal| prover.call(goal, scope, next))
            }
        })
    }

    /// The theory's own predicate, or else the library's. No clause can change what `findall` and its kin mean.
    fn callee(&self, functor: Functor) -> Functor {
        let is_fixed = matches!(functor.0, Symbol::FINDALL | Symbol::BAGOF | Symbol::SETOF | Symbol::ONCE);
        match self.rules.meaning(functor) {
            Some(Meaning::Builtin(_)) => functor,
            Some(Meaning::Defined(_)) if !is_fixed => functor,
            _ => {
                self.terms.find_private_functor(functor).filter(|&it| self.rules.knows(it)).unwrap_or(functor)
            }
        }
    }

    /// A formula must outlive the proof, so none is made here. The library has a predicate for each construct.
    fn call_control(&mut self, goal: FramedTerm, scope: Scope, next: Next<'_, 'a>) -> Proof {
        let (goal, variables) = self.with_variables_by_age(goal)?;
        let (name, arguments) = construct(goal, self.terms).ok_or_else(|| {
            Stop::input("a cut in a branch of a goal that is passed as an argument is not supported; give the goal a rule")
        })?;
        let functor = Functor(self.terms.symbol(name), arguments.len());
        let Functor(name, _) = self.terms.find_private_functor(functor).unwrap_or(functor);
        let goal = self.terms.compound(name, &arguments);
        self.with_values(&variables, |prover, frame| prover.call(frame.of(goal), scope, next))
    }

    /// `{Free, …}/[X, …]>>Body`. Each call has its own copy of the variables that are not free.
    fn call_lambda(
        &mut self,
        lambda: [FramedTerm; 2],
        arguments: &[FramedTerm],
        scope: Scope,
        next: Next<'_, 'a>,
    ) -> Proof {
        let mut unbound = Vec::new();
        let mut parameters = self.work.bindings.resolve(self.terms, lambda[0], &mut unbound)?;
        let body = self.work.bindings.resolve(self.terms, lambda[1], &mut unbound)?;
        let mut shared = 0;
        if let Some((Symbol::SLASH, &[free, list])) = self.terms.parts(parameters)
            && self.terms.functor(free).is_some_and(|it| it.0 == Symbol::CURLY)
        {
            shared = self.terms.variable_count(free);
            parameters = list;
        }
        let Some(parameters) = self.terms.items(parameters).filter(|it| it.len() <= arguments.len()) else {
            let message = "a lambda needs a list of parameters before >>, and an argument for each";
            return Err(Stop::input(message));
        };
        let (given, rest) = arguments.split_at(parameters.len());
        let pattern = self.terms.compound(Symbol::LAMBDA, &parameters);
        let free = self.variables_in(&unbound[..shared]);
        self.with_variables(unbound.len(), &[], |prover, copy| {
            for (slot, &variable) in (copy.frame..).zip(&free) {
                prover.work.bindings.bind(slot, variable);
            }
            prover.with_compound(Symbol::LAMBDA, given, |prover, given| {
                prover.unify(given, copy.of(pattern), &mut |prover| {
                    prover.call_closure(copy.of(body), rest, scope, next)
                })
            })
        })
    }

    /// Runs `body` on a term whose arguments may be from different clauses.
    pub fn with_compound(
        &mut self,
        name: Symbol,
        arguments: &[FramedTerm],
        body: impl FnOnce(&mut Self, FramedTerm) -> Proof,
    ) -> Proof {
        let pattern = self.terms.most_general(Functor(name, arguments.len()));
        self.with_values(arguments, |prover, frame| body(prover, frame.of(pattern)))
    }

    /// Runs `body` in a scope whose variables have these values.
    pub fn with_values(
        &mut self,
        values: &[FramedTerm],
        body: impl FnOnce(&mut Self, Scope) -> Proof,
    ) -> Proof {
        self.with_variables(values.len(), &[], |prover, scope| {
            for (slot, &value) in (scope.frame..).zip(values) {
                prover.work.bindings.bind(slot, value);
            }
            body(prover, scope)
        })
    }

    /// The term as it stands, and what its variables stand for. The oldest has number 0, so that two variables
    /// compare alike in every term.
    pub fn with_variables_by_age(&mut self, bound: FramedTerm) -> Result<(Term, Vec<FramedTerm>), Stop> {
        let mut unbound = Vec::new();
        let mut term = self.work.bindings.resolve(self.terms, bound, &mut unbound)?;
        if !unbound.is_sorted() {
            unbound.sort_unstable();
            term = self.work.bindings.resolve(self.terms, bound, &mut unbound)?;
        }
        Ok((term, self.variables_in(&unbound)))
    }

    pub fn variables_in(&mut self, slots: &[u32]) -> Vec<FramedTerm> {
        slots.iter().map(|&slot| self.variable_in(slot)).collect()
    }
}

/// The library's predicate for a control construct, and its arguments, each of which is called with cuts local to it.
/// None if a cut stands where that would change its meaning.
fn construct(goal: Term, terms: &mut Terms) -> Option<(&'static str, Vec<Term>)> {
    let fail = terms.compound(Symbol::FAIL, &[]);
    let (first, otherwise) = match terms.parts(goal)? {
        (Symbol::OR | Symbol::BAR, &[first, otherwise]) => (first, otherwise),
        _ => (goal, fail),
    };
    let is_alone = first == goal;
    match terms.parts(first) {
        Some((Symbol::THEN, &[test, then])) => Some(("if_then_else", vec![test, then, otherwise])),
        Some((Symbol::SOFT_THEN, &[test, then])) if !terms.has_cut(then) => {
            Some(("soft_if_then_else", vec![test, then, otherwise]))
        }
        Some((Symbol::AND, &[left, right])) if is_alone && !terms.has_cut(right) => {
            Some(("both", vec![left, right]))
        }
        _ if !terms.has_cut(first) => Some(("either", vec![first, otherwise])),
        // `A, !, B ; C` says the same as `A -> B ; C`.
        _ => {
            let (mut goals, last) = terms.unchain(Symbol::AND, first);
            goals.push(last);
            let cut = goals.iter().position(|&goal| terms.has_cut(goal))?;
            terms.atom_name(goals[cut])?;
            let truth = terms.compound(Symbol::TRUE, &[]);
            let [test, then] =
                [&goals[..cut], &goals[cut + 1..]].map(|part| terms.chain(Symbol::AND, part, truth));
            Some(("if_then_else", vec![test, then, otherwise]))
        }
    }
}

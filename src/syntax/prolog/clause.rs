//! Terms to clauses: Prolog's control constructs become formulas.

use std::sync::Arc;

use super::Mistake;
use super::parser::Sentence;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::logic::{Clause, Formula, Functor, Symbol, Term, Terms, with_stack};
use crate::theory::Theory;

/// Turns the terms of one sentence into clauses.
pub struct Translator<'a> {
    terms: &'a mut Terms,
    /// The control constructs that the theory has clauses of its own for. Goals call those.
    redefined: Vec<Functor>,
    sentence: Sentence,
    variables: Arc<[Box<str>]>,
    source: u32,
    /// The place of the `call` whose goal is being translated, since that goal stands nowhere in the text.
    call_span: Option<Span>,
    is_in_soft_condition: bool,
}

/// The control constructs that a file may define for itself.
pub fn redefinable_constructs() -> impl Iterator<Item = Functor> {
    let named = [(Symbol::NOT_WORD, 1), (Symbol::FORALL, 2), (Symbol::IGNORE, 1), (Symbol::AGGREGATE_ALL, 3)];
    let calls = (1..=8).map(|arity| (Symbol::CALL, arity));
    named.into_iter().chain(calls).map(|(name, arity)| Functor(name, arity))
}

/// The two sides of `Head :- Body`. Any other term is a head without a body.
pub fn head_and_body(term: Term, terms: &Terms) -> (Term, Option<Term>) {
    match terms.parts(term) {
        Some((Symbol::NECK, &[head, body])) => (head, Some(body)),
        _ => (term, None),
    }
}

impl<'a> Translator<'a> {
    pub fn new(theory: &'a mut Theory, sentence: Sentence, source: u32) -> Self {
        let is_own = |&functor: &Functor| theory.rules.predicate(functor).is_some_and(|it| !it.is_library);
        let redefined = redefinable_constructs().filter(is_own).collect();
        Self { redefined, source, call_span: None, ..Self::for_library(&mut theory.terms, sentence) }
    }

    pub fn for_library(terms: &'a mut Terms, mut sentence: Sentence) -> Self {
        Self {
            terms,
            redefined: Vec::new(),
            variables: std::mem::take(&mut sentence.variables).into(),
            sentence,
            source: Span::LIBRARY.source,
            call_span: Some(Span::LIBRARY),
            is_in_soft_condition: false,
        }
    }

    /// One clause, unless commas join several. What was only guessed at is added to `remarks`.
    pub fn clauses(mut self, term: Term, remarks: &mut Vec<Diagnostic>) -> Result<Vec<Clause>, Mistake> {
        let (head, body) = head_and_body(term, self.terms);
        let (facts, last) = self.terms.unchain(Symbol::AND, head);
        if !facts.is_empty() {
            let remark =
                Diagnostic::error(Code::JoinedFacts, self.whole_span(), "facts are joined by a comma");
            remarks.push(remark.advise("end each with a full stop"));
        }
        let parts = facts.into_iter().map(|fact| (fact, None)).chain([(last, body)]);
        parts.map(|(head, body)| self.clause(head, body, remarks)).collect()
    }

    fn clause(
        &mut self,
        head: Term,
        body: Option<Term>,
        remarks: &mut Vec<Diagnostic>,
    ) -> Result<Clause, Mistake> {
        if let Some((head, condition)) = self.implication(head).filter(|_| body.is_none()) {
            let span = self.span_of(head);
            let message = "a disjunction is no clause, and Prolog cannot load it";
            let advice = "write `A ; \\+ B` as the rule `A :- B.`, which is how it is read here";
            remarks.push(Diagnostic::error(Code::DisjunctiveClause, span, message).advise(advice));
            return Ok(Clause { span: Some(span), ..self.rule(head, Some(condition))? });
        }
        let head = match self.terms.parts(head) {
            Some((Symbol::COLON, &[module, head])) if self.terms.atom_name(module) == Some("user") => head,
            _ => head,
        };
        let refusal = match self.terms.parts(head) {
            Some((Symbol::OR | Symbol::BAR, [_, _])) => {
                "a disjunction is no clause; write a rule, `Head :- Body.`"
            }
            // `not(Goal) :- …` is a file's own definition of negation.
            Some((name @ (Symbol::NOT | Symbol::NOT_WORD), &[goal]))
                if name == Symbol::NOT || !self.terms.is_variable(goal) =>
            {
                "a negation is no clause; leave out what is false"
            }
            Some((name, [_, _])) if matches!(self.terms.name(name), "-->" | "=>" | "->" | "*->") => {
                "rules with an arrow are not supported; write `Head :- Body.`"
            }
            Some((Symbol::COLON, [_, _])) => "a clause for another module is not supported",
            Some((name, [_, _])) if matches!(self.terms.name(name), "term_expansion" | "goal_expansion") => {
                "term_expansion/2 and goal_expansion/2 are not supported"
            }
            _ => return Ok(Clause { span: Some(self.span_of(head)), ..self.rule(head, body)? }),
        };
        Err(Mistake::new(self.sentence.offset, refusal))
    }

    /// The `A` and `B` of `A ; \+ B`.
    fn implication(&self, term: Term) -> Option<(Term, Term)> {
        let (Symbol::OR, &[left, right]) = self.terms.parts(term)? else { return None };
        let negated = |term: Term| match self.terms.parts(term)? {
            (Symbol::NOT | Symbol::NOT_WORD, &[goal]) => Some(goal),
            _ => None,
        };
        match (negated(left), negated(right)) {
            (None, Some(condition)) => Some((left, condition)),
            (Some(condition), None) => Some((right, condition)),
            _ => None,
        }
    }

    pub fn rule(&mut self, head: Term, body: Option<Term>) -> Result<Clause, Mistake> {
        let head = self.terms.without_empty_brackets(head);
        let body = body.map(|body| self.formula(body)).transpose()?;
        let variables = self.variables.clone();
        let clause = match body {
            Some(body) => Clause::rule(head, body, variables, self.terms),
            None => Clause { variables, ..Clause::fact(head) },
        };
        Ok(Clause { span: Some(self.whole_span()), ..clause })
    }

    fn formula(&mut self, term: Term) -> Result<Formula, Mistake> {
        if self.terms.is_variable(term) {
            return Ok(self.call_at_run_time(term));
        }
        let Some((name, arguments)) = self.terms.parts(term) else {
            let offset = self.span_of(term).start as usize;
            return Err(Mistake::new(offset, "a number or a string cannot be a goal"));
        };
        let arguments = arguments.to_vec();
        if self.redefined.contains(&Functor(name, arguments.len())) {
            return Ok(Formula::Atom(term, self.span_of(term)));
        }
        with_stack(|| self.construct(term, name, &arguments))
    }

    /// The formula for a goal with this name and these arguments, which may be a control construct.
    fn construct(&mut self, term: Term, name: Symbol, arguments: &[Term]) -> Result<Formula, Mistake> {
        Ok(match (name, arguments) {
            (Symbol::AND, [_, _]) => self.conjunction(term)?,
            (Symbol::OR | Symbol::BAR | Symbol::THEN | Symbol::SOFT_THEN, [_, _]) => {
                self.disjunction(term)?
            }
            (Symbol::NOT | Symbol::NOT_WORD, &[goal]) => {
                let goal = self.formula(goal)?;
                self.negation(goal)
            }
            (Symbol::DIFFERS, &[left, right]) => {
                Formula::equation(left, right, self.span_of(term), self.terms).negated()
            }
            (Symbol::FORALL, &[condition, consequence]) => {
                let mut counterexample = self.formula(condition)?.conjuncts().to_vec();
                let consequence = self.formula(consequence)?;
                counterexample.push(self.negation(consequence));
                self.negation(Formula::And(counterexample))
            }
            (Symbol::FINDALL | Symbol::AGGREGATE_ALL | Symbol::BAGOF | Symbol::SETOF, &[_, goal, _]) => {
                Formula::FindAll(term, Box::new(self.formula(goal)?), Vec::new())
            }
            (Symbol::ONCE, &[goal]) => {
                Formula::conditional(self.formula(goal)?, Formula::TRUE, Formula::FALSE)
            }
            (Symbol::IGNORE, &[goal]) => {
                Formula::conditional(self.formula(goal)?, Formula::TRUE, Formula::TRUE)
            }
            (Symbol::CALL, &[goal]) | (Symbol::CARET, &[_, goal]) => self.with_local_cut(goal)?,
            (Symbol::CALL, [closure, extra @ ..]) => self.call(term, *closure, extra)?,
            (Symbol::COLON, &[module, goal]) => self.qualified(module, goal)?,
            (Symbol::LAMBDA, [_, _, ..]) => self.call_at_run_time(term),
            (Symbol::CUT, []) => Formula::Cut,
            (Symbol::TRUE, []) => Formula::TRUE,
            (Symbol::FAIL | Symbol::FALSE, []) => Formula::FALSE,
            _ => Formula::Atom(self.terms.without_empty_brackets(term), self.span_of(term)),
        })
    }

    /// A negation waits for its variables. One that calls a goal passed to it must not, since that goal's own
    /// variables, as in `on(_, a)`, are meant to stay unbound.
    fn negation(&self, goal: Formula) -> Formula {
        let is_call = |term: Term| {
            self.terms.functor(term).is_some_and(|it| {
                self.terms.written_functor(it).0 == Symbol::CALL && !self.redefined.contains(&it)
            })
        };
        if goal.contains(&mut |part| matches!(part, Formula::Atom(term, _) if is_call(*term))) {
            Formula::conditional(goal, Formula::FALSE, Formula::TRUE)
        } else {
            goal.negated()
        }
    }

    /// `call(Closure, Extra…)`, as the goal that it makes if the closure is written out.
    fn call(&mut self, term: Term, closure: Term, extra: &[Term]) -> Result<Formula, Mistake> {
        let span = self.span_of(term);
        let Some((name, arguments)) = self.terms.parts(closure).filter(|it| it.0 != Symbol::COLON) else {
            return Ok(Formula::Atom(term, span));
        };
        let goal = self.terms.compound(name, &[arguments, extra].concat());
        let outer = self.call_span.replace(span);
        let formula = self.with_local_cut(goal);
        self.call_span = outer;
        formula
    }

    /// A goal whose cuts must not reach the clause around it.
    fn with_local_cut(&mut self, goal: Term) -> Result<Formula, Mistake> {
        if self.terms.has_cut(goal) { Ok(self.call_at_run_time(goal)) } else { self.formula(goal) }
    }

    fn call_at_run_time(&mut self, goal: Term) -> Formula {
        let mut call = Functor(Symbol::CALL, 1);
        if self.redefined.contains(&call) {
            call = self.terms.private_functor(call, call);
        }
        Formula::Atom(self.terms.compound(call.0, &[goal]), self.span_of(goal))
    }

    /// `Module:Goal`. All files share one module, but `lists:member(X, L)` means the library's predicate.
    fn qualified(&mut self, module: Term, goal: Term) -> Result<Formula, Mistake> {
        let is_library =
            matches!(self.terms.atom_name(module), Some("lists" | "apply" | "pairs" | "ordsets"));
        match self.terms.functor(goal) {
            Some(functor) if is_library && super::library_index::defines(functor, self.terms) => {
                let Functor(name, _) = self.terms.private_functor(functor, functor);
                Ok(Formula::Atom(self.terms.renamed(goal, name), self.span_of(goal)))
            }
            _ => self.formula(goal),
        }
    }

    fn conjunction(&mut self, term: Term) -> Result<Formula, Mistake> {
        let (goals, last) = self.terms.unchain(Symbol::AND, term);
        let mut conjuncts = Vec::new();
        for goal in goals.into_iter().chain([last]) {
            match self.formula(goal)? {
                Formula::And(parts) => conjuncts.extend(parts),
                other => conjuncts.push(other),
            }
        }
        Ok(Formula::And(conjuncts))
    }

    /// `A ; B -> C ; D`: a branch with a condition takes the later ones as its else.
    fn disjunction(&mut self, term: Term) -> Result<Formula, Mistake> {
        let mut branches = Vec::new();
        let mut rest = Some(term);
        while let Some(mut goal) = rest.take() {
            if let Some((Symbol::OR | Symbol::BAR, &[first, others])) = self.terms.parts(goal) {
                goal = first;
                rest = Some(others);
            }
            match self.terms.parts(goal) {
                Some((Symbol::THEN, &[condition, then])) => {
                    branches.push((Some(self.formula(condition)?), self.formula(then)?));
                }
                // No goal has an effect, so `C *-> T ; E` says the same as `C, T ; C -> fail ; E`.
                Some((Symbol::SOFT_THEN, &[condition, then])) => {
                    let condition = self.soft_condition(condition)?;
                    let both = [condition.conjuncts(), self.formula(then)?.conjuncts()].concat();
                    branches.push((None, Formula::And(both)));
                    if rest.is_some() {
                        branches.push((Some(condition), Formula::FALSE));
                    }
                }
                _ => branches.push((None, self.formula(goal)?)),
            }
        }
        let joined = |reversed: Vec<Formula>| Formula::any(reversed.into_iter().rev().collect());
        let mut later = Vec::new();
        for (condition, branch) in branches.into_iter().rev() {
            match condition {
                Some(condition) => later = vec![Formula::conditional(condition, branch, joined(later))],
                None => later.push(branch),
            }
        }
        Ok(joined(later))
    }

    /// Such a condition is written twice, so one inside another is kept as a term, or each level would double the clause.
    fn soft_condition(&mut self, condition: Term) -> Result<Formula, Mistake> {
        if self.is_in_soft_condition {
            return Ok(self.call_at_run_time(condition));
        }
        self.is_in_soft_condition = true;
        let formula = self.with_local_cut(condition);
        self.is_in_soft_condition = false;
        formula
    }

    /// Goals are translated from left to right, as they were read, so each search goes on from the last.
    fn span_of(&mut self, term: Term) -> Span {
        if let Some(span) = self.call_span {
            return span;
        }
        let places = &mut self.sentence.places;
        let place = std::iter::from_fn(|| places.pop_front()).find(|place| place.0 == term);
        place.map_or(self.whole_span(), |place| Span::new(self.source, place.1))
    }

    fn whole_span(&self) -> Span {
        Span::new(self.source, self.sentence.offset..self.sentence.end)
    }
}

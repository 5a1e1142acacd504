//! A rulesheet's theory as a text that Prolog loads.

use super::calculation::is_function;
use super::variables::VariableNames;
use crate::diagnostic::Span;
use crate::logic::{Arguments, Clause, Formula, Functor, Symbol, Term, Terms, with_stack};
use crate::syntax::prolog::is_reserved;
use crate::theory::Theory;

/// Epilog's functions, with Prolog's names for them.
const ARITHMETIC: [(&str, &str); 9] = [
    ("plus", "+"),
    ("minus", "-"),
    ("times", "*"),
    ("quotient", "/"),
    ("remainder", "rem"),
    ("max", "max"),
    ("min", "min"),
    ("abs", "abs"),
    ("floor", "floor"),
];
const RELATIONS: [(&str, &str); 7] = [
    ("leq", "=<"),
    ("less", "<"),
    ("symleq", "@=<"),
    ("symless", "@<"),
    ("sum", "sum_list"),
    ("maximum", "max_list"),
    ("minimum", "min_list"),
];

pub fn as_prolog(theory: &Theory) -> String {
    let terms = theory.terms.clone();
    let mut writer =
        PrologWriter { theory, prolog: Theory::default(), terms, variables: VariableNames::default() };
    // Rulesheets name even the variables that they use once.
    let mut listing = String::from(":- style_check(-singleton).\n\n");
    for predicate in theory.rules.own_predicates() {
        let functor = Functor(writer.name_of(predicate.functor), predicate.functor.1);
        if predicate.clauses().is_empty() {
            listing += &format!(":- dynamic {}.\n", writer.terms.show_functor(functor));
        }
        listing.extend(predicate.clauses().iter().map(|clause| writer.clause(clause) + "\n"));
        listing.push('\n');
    }
    listing.pop();
    listing
}

struct PrologWriter<'a> {
    theory: &'a Theory,
    /// One with nothing but Prolog's built-in predicates.
    prolog: Theory,
    terms: Terms,
    variables: VariableNames,
}

impl PrologWriter<'_> {
    /// A sheet may define what Prolog has built in, such as `succ/2`.
    fn name_of(&mut self, functor: Functor) -> Symbol {
        let name = self.terms.name(functor.0).to_owned();
        let in_prolog = Functor(self.prolog.terms.symbol(&name), functor.1);
        let is_taken = self.prolog.rules.knows(in_prolog) || is_reserved(&name, functor.1);
        match is_taken && self.theory.rules.predicate(functor).is_some() {
            true => self.terms.symbol(&format!("sheet_{name}")),
            false => functor.0,
        }
    }

    fn clause(&mut self, clause: &Clause) -> String {
        self.variables = VariableNames::of(clause);
        let head = self.goal(clause.head);
        let body = clause.conjuncts().iter().map(|conjunct| self.formula(conjunct)).collect();
        std::mem::take(&mut self.variables).clause(head, body, None, &self.terms).to_prolog(&self.terms)
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        let mut all = |parts: &[Formula]| {
            parts.iter().map(|part| with_stack(|| self.formula(part))).collect::<Vec<_>>()
        };
        match formula {
            Formula::And(parts) => Formula::And(all(parts)),
            Formula::Or(parts) => Formula::Or(all(parts)),
            Formula::Not(inner, _) => self.formula(inner).negated(),
            Formula::If(parts, _) => Formula::If(parts.each_ref().map(|it| self.formula(it)).into(), vec![]),
            Formula::FindAll(call, inner, _) => self.aggregate(*call, inner),
            _ => formula.mapped(&mut |goal| self.goal(goal)),
        }
    }

    fn aggregate(&mut self, call: Term, inner: &Formula) -> Formula {
        let Some((name, &[template, _, result])) = self.terms.parts(call) else { return Formula::FALSE };
        let [all, distinct] = ["All", "Distinct"].map(|name| self.variables.fresh(name, &mut self.terms));
        let inner = self.formula(inner).to_term(&mut self.terms);
        let last = if name == Symbol::COUNT_OF_ALL { "length" } else { "=" };
        let goals = [
            self.terms.named("findall", &[template, inner, all]),
            self.terms.named("sort", &[all, distinct]),
            self.terms.named(last, &[distinct, result]),
        ];
        Formula::And(goals.map(|goal| Formula::Atom(goal, Span::first(0))).into())
    }

    fn goal(&mut self, goal: Term) -> Term {
        let Some(functor) = self.terms.functor(goal) else { return goal };
        let name = self.terms.name(functor.0).to_owned();
        let arguments = self.terms.arguments(goal).to_vec();
        if let Some((_, relation)) = RELATIONS.iter().find(|relation| relation.0 == name) {
            return self.terms.named(relation, &arguments);
        }
        let expression = match &arguments[..] {
            [expression, _] if name == "evaluate" => *expression,
            [inputs @ .., _] if ARITHMETIC.iter().any(|it| it.0 == name) => {
                self.terms.compound(functor.0, inputs)
            }
            [_, _, ..] if name == "mutex" => {
                let list = self.terms.list(&arguments);
                return self.terms.named("is_set", &[list]);
            }
            _ => {
                let name = self.name_of(functor);
                return self.terms.compound(name, &arguments);
            }
        };
        let is_computed =
            self.terms.parts(expression).is_some_and(|(name, _)| is_function(self.terms.name(name)));
        let expression = self.expression(expression);
        self.terms.named(if is_computed { "is" } else { "=" }, &[arguments[arguments.len() - 1], expression])
    }

    fn expression(&mut self, term: Term) -> Term {
        let Some((name, arguments)) = self.terms.parts(term) else { return term };
        let Some((_, operator)) = ARITHMETIC.iter().find(|it| it.0 == self.terms.name(name)) else {
            return term;
        };
        let mut operands = Arguments::from_slice(arguments);
        for operand in &mut operands {
            *operand = with_stack(|| self.expression(*operand));
        }
        if operands.len() == 1 && ["abs", "floor"].contains(operator) {
            return self.terms.named(operator, &operands);
        }
        operands.into_iter().reduce(|left, right| self.terms.named(operator, &[left, right])).unwrap_or(term)
    }
}

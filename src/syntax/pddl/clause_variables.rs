//! The variables of a clause that is put together from the goals of one or more schemas.

use super::declarations::Variable;
use crate::diagnostic::Span;
use crate::hash::{Map, Set};
use crate::logic::{Clause, Formula, Term, Terms};

/// Numbers and names the variables of one clause. Its branches use the same ones again, which keeps the clause small.
#[derive(Default)]
pub struct ClauseVariables {
    names: Vec<Box<str>>,
    numbers: Map<String, usize>,
    /// The first so many are the head's, and mean the same in every branch.
    in_head: usize,
    /// In the present branch: what each variable of its schema has become, and the numbers that are taken.
    renamed: Map<usize, Term>,
    taken: Set<usize>,
}

impl ClauseVariables {
    /// Must come before any branch.
    pub fn for_head(&mut self, name: &str, terms: &mut Terms) -> Term {
        let variable = self.free(name, terms);
        self.in_head = self.names.len();
        variable
    }

    /// `known` are the variables of the branch's schema that stand for variables of the head.
    pub fn begin_branch(&mut self, known: Map<usize, Term>) {
        self.renamed = known;
        self.taken.clear();
    }

    /// A term of a schema, in the present branch.
    pub fn term(&mut self, term: Term, schema: &[Variable], terms: &mut Terms) -> Term {
        terms.substituted(term, &mut |number, terms| {
            if let Some(&variable) = self.renamed.get(&number) {
                return variable;
            }
            let variable = self.free(schema[number].name, terms);
            *self.renamed.entry(number).or_insert(variable)
        })
    }

    pub fn formula(&mut self, formula: &Formula, schema: &[Variable], terms: &mut Terms) -> Formula {
        formula.mapped(&mut |goal| self.term(goal, schema, terms))
    }

    pub fn into_clause(self, head: Term, body: Formula, span: Span, terms: &Terms) -> Clause {
        let variables = self.names.into();
        let clause = match body.conjuncts() {
            [] => Clause { variables, ..Clause::fact(head) },
            _ => Clause::rule(head, body, variables, terms),
        };
        Clause { span: Some(span), ..clause }
    }

    /// One with this name, or with a number after it if the head or the branch has that.
    fn free(&mut self, wanted: &str, terms: &mut Terms) -> Term {
        let mut name = wanted.to_owned();
        let mut suffix = 1;
        loop {
            let number = *self.numbers.entry(name).or_insert_with_key(|name| {
                self.names.push(name.as_str().into());
                self.names.len() - 1
            });
            if number >= self.in_head && self.taken.insert(number) {
                return terms.variable(number);
            }
            // Past a few, the count of variables is a quicker way to a free number.
            suffix = if suffix < 4 { suffix + 1 } else { suffix.max(self.taken.len()) + 1 };
            name = format!("{wanted}{suffix}");
        }
    }
}

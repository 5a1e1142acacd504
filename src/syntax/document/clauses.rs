//! Turns assertions into clauses.
//!
//! A clause has no quantifiers: a variable that only a negation has means "there is none", and any other that the head
//! lacks means "there is some". That is also what authors mean by a variable that they leave free.

use std::sync::Arc;

use super::assertion::{Assertion, Force};
use super::expression::{Expression, Shape};
use super::translate::Translator;
use crate::diagnostic::{Code, Diagnostic};
use crate::hash::Set;
use crate::logic::{Clause, FirstOrder, Symbol, Term};

impl Translator<'_> {
    /// The clause that says that the head holds if the condition does.
    pub fn clause(&mut self, assertion: &Assertion) -> Clause {
        self.enter(assertion);
        let written = self.term(&assertion.head);
        let mut conjuncts = vec![self.condition(assertion)];
        let span = self.span(&assertion.head);
        let head = match assertion.force {
            Force::Fact => written,
            _ => self.without_arithmetic(written, &mut |translator, value, sum| {
                conjuncts.push(FirstOrder::Atom(translator.terms.named("is", &[value, sum]), span));
            }),
        };
        self.finish(head, FirstOrder::And(conjuncts), assertion)
    }

    /// The one clause for an action whose Poss holds only under each of these conditions.
    pub fn qualified(&mut self, qualifications: &[&Assertion]) -> Clause {
        let first = qualifications[0];
        self.enter(first);
        if qualifications.len() == 1
            && first.action().is_some_and(|it| it.parts.iter().all(|part| self.variable_name(part).is_some()))
        {
            return self.clause(first);
        }
        let action = match first.action() {
            Some(action) if action.is_atom() => {
                let name = self.symbol(action);
                let arguments = self.parameters(&action.parts);
                self.terms.compound(name, &arguments)
            }
            Some(action) => self.term(action),
            None => self.fresh_variable("a"),
        };
        let situation = self.fresh_variable("s");
        let head = self.terms.compound(Symbol::POSS, &[action, situation]);
        let mut conditions = Vec::new();
        for assertion in qualifications {
            self.enter(assertion);
            let equations = self.matching(&assertion.head, head);
            let condition = self.condition(assertion);
            conditions.push(match equations.is_empty() {
                true => condition,
                false => FirstOrder::Implies(Box::new([FirstOrder::And(equations), condition])),
            });
        }
        self.finish(head, FirstOrder::And(conditions), first)
    }

    /// Reiter's construction: a fluent holds after an action if that makes it true, or if it held and that does not
    /// make it false. These must be all the effect axioms of one fluent.
    pub fn successor_state_axiom(&mut self, effects: &[&Assertion]) -> Clause {
        let first = effects[0];
        self.enter(first);
        let objects = self.parameters(&first.head.parts[..first.head.parts.len() - 1]);
        let [action, situation] = ["a", "s"].map(|name| self.fresh_variable(name));
        let after = self.terms.compound(self.successor, &[action, situation]);
        let name = self.symbol(&first.head);
        let [head, earlier] =
            [after, situation].map(|last| self.terms.compound(name, &[&objects[..], &[last]].concat()));
        let mut branches = Vec::new();
        // If the fluent lasts too long, the mistake is in what should end it.
        let ending = effects.iter().find(|effect| effect.force == Force::Effect(false)).unwrap_or(&first);
        let mut frame = vec![FirstOrder::Atom(earlier, self.span(&ending.head))];
        for assertion in effects {
            self.enter(assertion);
            let mut conditions = self.matching(&assertion.head, head);
            conditions.push(self.condition(assertion));
            match (assertion.force, FirstOrder::And(conditions)) {
                (Force::Effect(false), condition) => frame.push(condition.negated()),
                (_, condition) => branches.push(condition),
            }
        }
        branches.push(FirstOrder::And(frame));
        self.finish(head, FirstOrder::Or(branches), first)
    }

    /// A new variable for each argument, named after it where that is a variable.
    fn parameters(&mut self, arguments: &[Expression]) -> Vec<Term> {
        let parameter = |(argument, number): (&Expression, usize)| {
            let name = self.variable_name(argument).filter(|name| *name != "_");
            self.fresh_variable(&name.map_or(format!("x{number}"), str::to_owned))
        };
        arguments.iter().zip(1..).map(parameter).collect()
    }

    /// The head must have been translated.
    fn condition(&mut self, assertion: &Assertion) -> FirstOrder {
        let condition = self.formula(&assertion.condition);
        self.note_free_variables(assertion);
        condition
    }

    /// The textbooks quantify a free variable over the whole axiom. Says so wherever the reading differs from that.
    fn note_free_variables(&mut self, assertion: &Assertion) {
        let is_two_way = matches!(assertion.force, Force::Definition | Force::Qualification);
        let is_goal = assertion.head.symbol().is_some_and(|name| name == "goal");
        let positive = positive_names(&assertion.condition);
        let universals: Set<&str> = assertion.universals.iter().map(String::as_str).collect();
        let mut seen: Set<&str> = assertion.head.names().into_iter().collect();
        for place in assertion.condition.descendants() {
            let Some(name) = place.name().filter(|name| self.is_in_scope(name) && seen.insert(name)) else {
                continue;
            };
            let is_positive = positive.contains(name);
            let reading = format!("it is read as \"{} {name}\"", if is_positive { "some" } else { "no" });
            let span = self.span(place);
            if name.starts_with('_') || is_positive && !is_two_way {
                continue;
            } else if universals.contains(name) {
                let message = format!(
                    "{name} is quantified over the whole axiom, but only its condition has it, so {reading}"
                );
                self.remarks.push(
                    Diagnostic::warning(Code::AssumedReading, span, message)
                        .advise("move its quantifier inside"),
                );
            } else if is_goal && !assertion.is_prolog && !name.starts_with(char::is_uppercase) {
                let message = format!("{name} is taken for a variable of the goal, and {reading}");
                let advice = "quantify it; or, if it is an object, see that a fact has it";
                self.remarks.push(Diagnostic::warning(Code::AssumedReading, span, message).advise(advice));
            } else if !std::mem::replace(&mut self.has_noted_a_free_variable, true) {
                let message =
                    format!("{name} has no quantifier, so {reading}; other such variables are read likewise");
                self.remarks.push(Diagnostic::note(Code::AssumedReading, span, message));
            }
        }
    }

    fn finish(&mut self, head: Term, condition: FirstOrder, assertion: &Assertion) -> Clause {
        let body = condition.to_goal(self.terms);
        let variables: Arc<[Box<str>]> = std::mem::take(&mut self.variables).into();
        let clause = match body.conjuncts() {
            [] => Clause { variables, ..Clause::fact(head) },
            _ => Clause::rule(head, body, variables, self.terms),
        };
        Clause { span: Some(self.span(&assertion.head)), ..clause }
    }
}

/// The names that occur outside every negation and inequality.
fn positive_names(condition: &Expression) -> Set<&str> {
    let mut names = Set::default();
    let mut pending = vec![condition];
    while let Some(next) = pending.pop() {
        names.extend(next.name());
        if !matches!(next.shape, Shape::Not | Shape::Comparison("\\=")) {
            pending.extend(&next.parts);
        }
    }
    names
}

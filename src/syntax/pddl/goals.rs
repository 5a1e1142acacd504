//! Conditions as goals that the prover can run, with their conjuncts in an order that keeps the search small.

use super::declarations::{Declarations, OBJECT, Role, Variable};
use super::expression::slip;
use super::names::free_symbol;
use super::schema::{Atom, Condition, SITUATION};
use crate::diagnostic::{Error, Span};
use crate::logic::{Formula, Term, Terms, Variables, with_stack};
use crate::theory::Theory;
use crate::watch;

/// The proofs of a conjunction's parts multiply. Past so many parts that may have several, each is proved only once.
const MOST_PARTS_WITH_CHOICES: usize = 2;

/// Makes goals of the conditions of one schema.
pub struct GoalWriter<'a, 't> {
    pub declarations: &'a mut Declarations<'t>,
    pub theory: &'a mut Theory,
    pub variables: &'a [Variable<'t>],
    /// The place of the goals that the text has no place for.
    pub span: Span,
    /// A rule may call itself, and then must not do so inside a negation.
    pub may_recurse: bool,
}

impl GoalWriter<'_, '_> {
    /// The goals that find values for `own` under which the condition holds. Its other variables have values already.
    ///
    /// Each conjunct is tested as soon as its variables are bound. They are bound by the atom that is likely to have
    /// the fewest answers, or else by their types.
    pub fn conjuncts(&mut self, condition: &Condition, own: &[usize]) -> Result<Vec<Formula>, Error> {
        let mut parts = Vec::new();
        flatten(condition, &mut parts);
        let has_many_choices =
            parts.iter().filter(|part| self.has_choices(part)).count() > MOST_PARTS_WITH_CHOICES;
        let mut unbound: Variables = own.iter().map(|&number| number as u32).collect();
        let mut pending: Vec<(&Condition, Variables)> =
            parts.into_iter().map(|part| (part, mentioned(part, &self.theory.terms))).collect();
        let mut goals = Vec::new();
        loop {
            for (part, _) in pending.extract_if(.., |(_, variables)| variables.is_disjoint(&unbound)) {
                let goal = with_stack(|| self.goal(part))?;
                let is_once = has_many_choices && !self.may_recurse && self.has_choices(part);
                goals.push(if is_once { goal.negated().negated() } else { goal });
            }
            let Some(&first_unbound) = unbound.first() else { return Ok(goals) };
            let answers = |index: usize| Some((self.likely_answers(pending[index].0, &unbound)?, index));
            let best = (0..pending.len()).filter_map(answers).min_by(|one, other| one.0.total_cmp(&other.0));
            let bound = match best {
                Some((_, index)) => {
                    let (part, variables) = pending.remove(index);
                    goals.push(self.goal(part)?);
                    &variables & &unbound
                }
                None => Variables::from([first_unbound]),
            };
            for number in bound {
                unbound.remove(&number);
                // Whatever an atom is about is an object.
                if best.is_none() || self.variables[number as usize].types != [OBJECT] {
                    goals.push(self.type_test(number as usize)?);
                }
            }
        }
    }

    /// None for a part that can only be tested.
    fn likely_answers(&self, part: &Condition, unbound: &Variables) -> Option<f64> {
        watch::tick();
        let Condition::Literal(atom, true) = part else { return None };
        let relation = &self.declarations.relations[atom.relation];
        let mut instances = 1.0;
        let mut facts = relation.facts as f64;
        for (&argument, parameter) in atom.arguments.iter().zip(&relation.parameters) {
            match self.theory.terms.variables(argument).first() {
                Some(number) if unbound.contains(number) => {
                    instances *= self.declarations.values_of(&self.variables[*number as usize]);
                }
                _ => facts /= self.declarations.values_of(parameter),
            }
        }
        match relation.role {
            Role::Static => Some(facts),
            Role::Fluent => Some(instances),
            Role::Derived | Role::Function => None,
        }
    }

    fn has_choices(&self, part: &Condition) -> bool {
        match part {
            Condition::Literal(atom, true) => {
                self.declarations.relations[atom.relation].role == Role::Derived
            }
            _ => matches!(part, Condition::Or(_) | Condition::Exists(.., true)),
        }
    }

    fn goal(&mut self, part: &Condition) -> Result<Formula, Error> {
        let (goal, is_positive) = match part {
            Condition::Literal(atom, is_positive) => (self.call(atom, None), *is_positive),
            &Condition::Equal([left, right], span, is_positive) => {
                (Formula::equation(left, right, span, &mut self.theory.terms), is_positive)
            }
            Condition::And(_) => (Formula::all(self.conjuncts(part, &[])?), true),
            Condition::Or(parts) => {
                let goals = parts.iter().map(|part| with_stack(|| self.goal(part)));
                (Formula::any(goals.collect::<Result<_, _>>()?), true)
            }
            Condition::Exists(own, inner, is_positive) => {
                (Formula::all(self.conjuncts(inner, own)?), *is_positive)
            }
        };
        Ok(if is_positive { goal } else { goal.negated() })
    }

    /// The atom in the schema's situation, or a function with this value.
    pub fn call(&mut self, atom: &Atom, value: Option<Term>) -> Formula {
        let relation = &self.declarations.relations[atom.relation];
        let last = match relation.role {
            Role::Static | Role::Function => value,
            Role::Fluent | Role::Derived => Some(self.theory.terms.variable(SITUATION)),
        };
        let arguments = [&atom.arguments, last.as_slice()].concat();
        Formula::Atom(self.theory.terms.compound(relation.symbol, &arguments), atom.span)
    }

    fn type_test(&mut self, number: usize) -> Result<Formula, Error> {
        let variable = self.theory.terms.variable(number);
        let mut tests = Vec::new();
        for &type_number in &self.variables[number].types {
            let declared = &mut self.declarations.types[type_number];
            let symbol = match declared.symbol {
                Some(symbol) => symbol,
                None => {
                    free_symbol(declared.name, 1, self.theory).map_err(|message| slip(self.span, message))?
                }
            };
            declared.symbol = Some(symbol);
            tests.push(Formula::Atom(self.theory.terms.compound(symbol, &[variable]), self.span));
        }
        Ok(Formula::any(tests))
    }
}

fn flatten<'c>(condition: &'c Condition, conjuncts: &mut Vec<&'c Condition>) {
    match condition {
        Condition::And(parts) => parts.iter().for_each(|part| with_stack(|| flatten(part, conjuncts))),
        _ => conjuncts.push(condition),
    }
}

fn mentioned(condition: &Condition, terms: &Terms) -> Variables {
    let of_terms = |arguments: &[Term]| arguments.iter().flat_map(|&it| terms.variables(it)).collect();
    with_stack(|| match condition {
        Condition::Literal(atom, _) => of_terms(&atom.arguments),
        Condition::Equal(sides, ..) => of_terms(sides),
        Condition::And(parts) | Condition::Or(parts) => {
            parts.iter().flat_map(|it| mentioned(it, terms)).collect()
        }
        Condition::Exists(_, inner, _) => mentioned(inner, terms),
    })
}

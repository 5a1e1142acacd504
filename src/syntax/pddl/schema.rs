//! Conditions and effects, over the variables of one action, one derived predicate or the goal.

use super::declarations::{Declarations, Role, Variable, undeclared};
use super::expression::Expression;
use crate::diagnostic::{Error, Span};
use crate::hash::Set;
use crate::limits::{ACTION_COST, ACTION_COST_TOO_HIGH};
use crate::logic::{Term, with_stack};
use crate::theory::Theory;

/// The most variables that can be in scope at once.
const MOST_VARIABLES: usize = 500;
/// Every schema has these variables, for the axioms that are made of it.
pub const SITUATION: usize = 0;
pub const ACTION: usize = 1;

/// A predicate or a function with its arguments, which are objects and the variables of a schema.
#[derive(Clone)]
pub struct Atom {
    pub relation: usize,
    pub arguments: Vec<Term>,
    pub span: Span,
}

/// A condition with its negations moved inwards. Each flag is false for a negation.
#[derive(Clone)]
pub enum Condition {
    Literal(Atom, bool),
    Equal([Term; 2], Span, bool),
    And(Vec<Condition>),
    Or(Vec<Condition>),
    Exists(Vec<usize>, Box<Condition>, bool),
}

/// An atom that an action adds or deletes, for all values of some variables that meet a condition.
pub struct Effect {
    pub atom: Atom,
    pub is_addition: bool,
    pub variables: Vec<usize>,
    pub condition: Condition,
}

/// All that an action does.
#[derive(Default)]
pub struct Effects {
    pub changes: Vec<Effect>,
    /// Its cost is this number, plus the values of these functions.
    pub fixed_cost: u32,
    pub cost_functions: Vec<Atom>,
}

/// Reads the parts of one schema, and numbers its variables.
pub struct SchemaReader<'a, 't> {
    declarations: &'a Declarations<'t>,
    theory: &'a mut Theory,
    pub variables: Vec<Variable<'t>>,
    /// The variables that can be named here, the innermost last.
    scope: Vec<usize>,
}

impl<'a, 't> SchemaReader<'a, 't> {
    pub fn new(declarations: &'a Declarations<'t>, theory: &'a mut Theory) -> Self {
        let variables = ["s", "a"].map(|name| Variable { name, types: Vec::new() }).into();
        Self { declarations, theory, variables, scope: Vec::new() }
    }

    /// Brings a list of variables into scope, and gives their numbers.
    pub fn introduce(&mut self, items: &[Expression<'t>]) -> Result<Vec<usize>, Error> {
        let first = self.variables.len();
        let mut seen = Set::default();
        if let Some(again) = items.iter().find(|item| item.variable().is_some_and(|name| !seen.insert(name)))
        {
            return Err(again.slip("this variable is in the list already"));
        }
        self.variables.extend(self.declarations.variables(items)?);
        self.scope.extend(first..self.variables.len());
        if self.scope.len() > MOST_VARIABLES {
            return Err(items[0].slip("there are more variables here than the limit of 500"));
        }
        Ok((first..self.variables.len()).collect())
    }

    /// Reads something in the scope of a quantifier, whose variables it is given.
    fn quantified<T>(
        &mut self,
        variables: &Expression<'t>,
        read: impl FnOnce(&mut Self, Vec<usize>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let outer = self.scope.len();
        let items = variables.list().ok_or_else(|| variables.expected("variables in brackets"))?;
        let numbers = self.introduce(items)?;
        let inner = read(self, numbers);
        self.scope.truncate(outer);
        inner
    }

    /// The condition, or else its negation.
    pub fn condition(&mut self, whole: &Expression<'t>, is_positive: bool) -> Result<Condition, Error> {
        let junction = |parts, is_conjunction: bool| match is_conjunction == is_positive {
            true => Condition::And(parts),
            false => Condition::Or(parts),
        };
        with_stack(|| match whole.parts() {
            None if whole.list().is_some_and(<[_]>::is_empty) => Ok(junction(Vec::new(), true)),
            Some((word @ ("and" | "or"), parts)) => {
                let parts = parts.iter().map(|part| self.condition(part, is_positive));
                Ok(junction(parts.collect::<Result<_, _>>()?, word == "and"))
            }
            Some(("not", [inner])) => self.condition(inner, !is_positive),
            Some(("imply", [premise, conclusion])) => {
                let premise = self.condition(premise, !is_positive)?;
                Ok(junction(vec![premise, self.condition(conclusion, is_positive)?], false))
            }
            Some((word @ ("exists" | "forall"), [variables, inner])) => {
                let is_existential = word == "exists";
                self.quantified(variables, |reader, numbers| {
                    let inner = reader.condition(inner, is_existential)?;
                    Ok(Condition::Exists(numbers, Box::new(inner), is_existential == is_positive))
                })
            }
            Some(("=", [left, right])) if left.word().and(right.word()).is_some() => {
                Ok(Condition::Equal([self.argument(left)?, self.argument(right)?], whole.span, is_positive))
            }
            Some(("=" | "<" | ">" | "<=" | ">=", [_, _])) => {
                Err(whole.unsupported("a comparison of numbers", ":numeric-fluents"))
            }
            Some(("preference", [.., last])) if last.list().is_some() => {
                Err(whole.unsupported("a preference", ":preferences"))
            }
            Some(("not", _)) => Err(whole.slip("`not` takes one condition")),
            Some(("imply", _)) => Err(whole.slip("`imply` takes two conditions")),
            Some(("=", _)) => Err(whole.slip("`=` takes two arguments")),
            Some((word @ ("exists" | "forall"), _)) => {
                Err(whole.slip(format!("`{word}` takes its variables in brackets, and one condition")))
            }
            _ => Ok(Condition::Literal(self.atom(whole, false)?, is_positive)),
        })
    }

    pub fn effects(&mut self, whole: &Expression<'t>) -> Result<Effects, Error> {
        let mut effects = Effects::default();
        self.add_effects(whole, &[], &[], &mut effects).map(|()| effects)
    }

    /// `variables` and `conditions` are those of the `forall` and `when` around it.
    fn add_effects(
        &mut self,
        whole: &Expression<'t>,
        variables: &[usize],
        conditions: &[Condition],
        effects: &mut Effects,
    ) -> Result<(), Error> {
        let mut add_change = |reader: &mut Self, atom: &Expression<'t>, is_addition: bool| {
            let atom = reader.basic_atom(atom)?;
            let condition = Condition::And(conditions.to_vec());
            effects.changes.push(Effect { atom, is_addition, variables: variables.to_vec(), condition });
            Ok(())
        };
        match whole.parts() {
            None if whole.list().is_some_and(<[_]>::is_empty) => Ok(()),
            Some(("not", [atom])) => add_change(self, atom, false),
            Some(("and", parts)) => parts
                .iter()
                .try_for_each(|part| with_stack(|| self.add_effects(part, variables, conditions, effects))),
            Some(("forall", [more, inner])) => self.quantified(more, |reader, numbers| {
                with_stack(|| reader.add_effects(inner, &[variables, &numbers].concat(), conditions, effects))
            }),
            Some(("when", [condition, inner])) => {
                let conditions = [conditions, &[self.condition(condition, true)?]].concat();
                with_stack(|| self.add_effects(inner, variables, &conditions, effects))
            }
            Some(("increase", [total, amount])) if is_total_cost(total) => {
                if !variables.is_empty() || !conditions.is_empty() {
                    return Err(whole.unsupported("a cost inside `when` or `forall`", ":numeric-fluents"));
                }
                self.add_cost(amount, effects)
            }
            Some(("increase" | "decrease" | "assign" | "scale-up" | "scale-down", [changed, _]))
                if changed.list().is_some() =>
            {
                Err(whole.unsupported("this change of a number", ":numeric-fluents"))
            }
            Some(("oneof", _)) => Err(whole.unsupported("`oneof`", ":non-deterministic")),
            Some(("probabilistic", _)) => Err(whole.unsupported("`probabilistic`", ":probabilistic-effects")),
            Some(("not", _)) => Err(whole.slip("`not` takes one atom")),
            Some(("when", _)) => Err(whole.slip("`when` takes one condition and one effect")),
            Some(("forall", _)) => {
                Err(whole.slip("`forall` takes its variables in brackets, and one effect"))
            }
            Some((word @ ("or" | "imply" | "exists" | "="), _)) => {
                Err(whole.slip(format!("`{word}` may stand in a condition, but not in an effect")))
            }
            _ => add_change(self, whole, true),
        }
    }

    fn add_cost(&mut self, amount: &Expression<'t>, effects: &mut Effects) -> Result<(), Error> {
        match amount.parts() {
            None => effects.fixed_cost = effects.fixed_cost.saturating_add(cost(amount)?),
            Some(("+" | "-" | "*" | "/", _)) => {
                return Err(amount.unsupported("arithmetic", ":numeric-fluents"));
            }
            Some(_) => effects.cost_functions.push(self.atom(amount, true)?),
        }
        Ok(())
    }

    /// An atom that an effect or the initial state may have.
    pub fn basic_atom(&mut self, whole: &Expression<'t>) -> Result<Atom, Error> {
        let atom = self.atom(whole, false)?;
        let relation = &self.declarations.relations[atom.relation];
        if relation.role == Role::Derived {
            return Err(
                whole.slip(format!("`{}` is derived, so only its rules can make it hold", relation.name))
            );
        }
        Ok(atom)
    }

    pub fn atom(&mut self, whole: &Expression<'t>, is_function: bool) -> Result<Atom, Error> {
        let arguments = whole.parts().map_or(&[][..], |parts| parts.1);
        let relation = self.declarations.relation_of(whole, arguments.len(), is_function)?;
        let arguments = arguments.iter().map(|argument| self.argument(argument));
        Ok(Atom { relation, arguments: arguments.collect::<Result<_, _>>()?, span: whole.span })
    }

    fn argument(&mut self, argument: &Expression<'t>) -> Result<Term, Error> {
        let Some(name) = argument.variable() else { return self.declarations.object(argument, self.theory) };
        match self.scope.iter().rfind(|&&number| self.variables[number].name == name) {
            Some(&number) => Ok(self.theory.terms.variable(number)),
            None => {
                let known: Vec<String> =
                    self.scope.iter().map(|&it| format!("?{}", self.variables[it].name)).collect();
                Err(undeclared(argument, "variable", known.iter().map(String::as_str)))
            }
        }
    }
}

/// Adds the names of the predicates that an effect mentions. What is malformed is reported when it is read.
pub fn note_changed<'t>(effect: &Expression<'t>, changed: &mut Set<&'t str>) {
    match effect.parts() {
        Some(("and" | "not", parts)) | Some(("forall" | "when", [_, parts @ ..])) => {
            parts.iter().for_each(|part| with_stack(|| note_changed(part, changed)));
        }
        Some((name, _)) => _ = changed.insert(name),
        None => {}
    }
}

pub fn is_total_cost(function: &Expression) -> bool {
    matches!(function.parts(), Some(("total-cost", []))) || function.word() == Some("total-cost")
}

/// A number such as `3` or `3.0`.
pub fn cost(number: &Expression) -> Result<u32, Error> {
    let word = number.word().unwrap_or_default();
    let (whole, fraction) = word.split_once('.').unwrap_or((word, ""));
    if whole.is_empty()
        || !whole.bytes().all(|digit| digit.is_ascii_digit())
        || fraction.contains(|it| it != '0')
    {
        return Err(number.expected("a cost, which is a whole number that is not negative"));
    }
    whole.parse().ok().filter(|&cost| cost <= ACTION_COST).ok_or_else(|| number.slip(ACTION_COST_TOO_HIGH))
}

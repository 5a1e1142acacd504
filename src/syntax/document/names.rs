//! Which names are variables, and which spellings are one name. `docs/logic.md` states the rules.

use super::assertion::{Assertion, Force};
use super::expression::{Expression, Shape};
use super::finder::Contents;
use super::spelling::{is_capitalised, is_short, is_situation_name, stem};
use crate::hash::{Map, Set};

/// What a whole document shows of its names.
#[derive(Default)]
pub struct Names {
    declared_constants: Option<Set<String>>,
    declared_variables: Set<String>,
    /// The arguments of the facts, and the names that only the head of a rule has.
    constants: Set<String>,
    /// Those constants that are longer than a letter, by their spelling in lower case.
    constants_in_any_case: Map<String, String>,
    /// The names that some formula quantifies or repeats.
    repeated: Set<String>,
    repeated_stems: Set<String>,
    /// The actions without arguments.
    plain_actions: Set<String>,
    has_capitalised_constants: bool,
    has_small_constants: bool,
    /// Whether some action has a capital letter for a parameter, which no fact has.
    has_capital_variables: bool,
}

/// How one assertion uses its names.
struct Usage<'a> {
    assertion: &'a Assertion,
    is_written_as_prolog: bool,
    in_head: Set<&'a str>,
    /// Those that are equated with an action, as in `a = move(x, y)`.
    for_actions: Set<&'a str>,
    universals: Set<&'a str>,
}

/// What a name is in one formula.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NameKind {
    Variable,
    Constant,
    /// A letter that names an object, where a variable is as likely.
    Either,
}

impl Names {
    pub fn of(assertions: &[Assertion], contents: &Contents) -> Self {
        let mut names = Self {
            declared_constants: contents.constants.as_ref().map(|list| list.iter().cloned().collect()),
            declared_variables: contents.variables.iter().cloned().collect(),
            ..Self::default()
        };
        let mut constants: Vec<String> = Vec::new();
        for assertion in assertions {
            let mut counts = Map::<&str, usize>::default();
            assertion.names().into_iter().for_each(|name| *counts.entry(name).or_default() += 1);
            if assertion.force == Force::Fact {
                let objects =
                    assertion.head.descendants().into_iter().filter(|part| !part.is_initial_situation());
                let objects = objects
                    .filter_map(Expression::name)
                    .filter(|name| !(name.starts_with('_') || assertion.is_prolog && is_capitalised(name)));
                constants.extend(objects.map(str::to_owned));
                continue;
            }
            if assertion.force != Force::Qualification
                && assertion.action().is_none()
                && !assertion.condition.parts.is_empty()
            {
                let lone = assertion
                    .head
                    .parts
                    .iter()
                    .filter_map(Expression::name)
                    .filter(|name| counts[name] == 1 && !is_short(name));
                constants.extend(
                    lone.filter(|name| {
                        !name.starts_with('_') && !assertion.universals.iter().any(|it| it == name)
                    })
                    .map(str::to_owned),
                );
            }
            names
                .repeated
                .extend(counts.into_iter().filter(|entry| entry.1 > 1).map(|entry| entry.0.to_owned()));
            names.repeated.extend(assertion.universals.iter().cloned());
            let plain_action = assertion.action().and_then(Expression::name).filter(|name| !is_short(name));
            if !assertion.condition.contains(|part| {
                part.shape == Shape::Comparison("=")
                    && part.parts.iter().any(|side| side.name() == plain_action)
            }) {
                names.plain_actions.extend(plain_action.map(str::to_owned));
            }
        }
        names.has_capitalised_constants = constants.iter().any(|name| is_capitalised(name));
        names.has_small_constants = constants.iter().any(|name| !is_capitalised(name));
        let objects: Set<&String> = constants.iter().collect();
        names.repeated_stems = names
            .repeated
            .iter()
            .filter(|it| !objects.contains(it))
            .map(|name| stem(name).to_owned())
            .collect();
        for constant in constants {
            if constant.chars().count() > 1 {
                names.constants_in_any_case.entry(constant.to_lowercase()).or_insert(constant.clone());
            }
            names.constants.insert(constant);
        }
        let mut parameters = assertions
            .iter()
            .filter(|it| it.head.is_poss())
            .filter_map(Assertion::action)
            .flat_map(Expression::names);
        let is_variable = |name: &str| {
            is_capitalised(name)
                && is_short(name)
                && names.repeated.contains(name)
                && !names.constants.contains(name)
        };
        names.has_capital_variables = !names.constants.is_empty() && parameters.any(is_variable);
        names
    }

    /// For a formula about a theory with these constants. Every other name in it is a variable.
    pub fn with_constants(constants: Vec<String>) -> Self {
        Self { declared_constants: Some(constants.into_iter().collect()), ..Self::default() }
    }

    /// The kind of each name of the assertion, where no quantifier inside that binds it.
    pub fn kinds_in(&self, assertion: &Assertion) -> Map<String, NameKind> {
        let mut counts = Map::<&str, usize>::default();
        for name in assertion
            .names()
            .into_iter()
            .flat_map(|name| [name].into_iter().chain(name.split('-').filter(|_| name.contains('-'))))
        {
            *counts.entry(name).or_default() += 1;
        }
        let equations =
            assertion.condition.descendants().into_iter().filter(|it| it.shape == Shape::Comparison("="));
        let usage = Usage {
            assertion,
            is_written_as_prolog: self.is_written_as_prolog(assertion, &counts),
            in_head: assertion.head.names().into_iter().collect(),
            for_actions: equations
                .filter(|it| it.parts[1].is_atom())
                .filter_map(|it| it.parts[0].name())
                .collect(),
            universals: assertion.universals.iter().map(String::as_str).collect(),
        };
        counts
            .iter()
            .map(|(&name, &count)| (name.to_owned(), self.kind_of(name, count > 1, &usage)))
            .collect()
    }

    /// `is_repeated` says whether this assertion has the name more than once.
    fn kind_of(&self, name: &str, is_repeated: bool, usage: &Usage) -> NameKind {
        let assertion = usage.assertion;
        let is_at = |place: Option<&Expression>| place.and_then(Expression::name) == Some(name);
        let is_declared = self.declared_variables.contains(name) || usage.universals.contains(name);
        let is_variable = match &self.declared_constants {
            _ if name.starts_with('_') || is_declared => true,
            _ if assertion.force == Force::Fact => assertion.is_prolog && is_capitalised(name),
            _ if is_at(assertion.situation().filter(|it| it.is_situation_variable())) => true,
            Some(constants) if constants.contains(name) => {
                is_at(assertion.action()) && assertion.head.successor().is_some() && is_repeated
            }
            _ if is_at(assertion.action()) && is_short(name) => true,
            Some(_) => true,
            None if self.plain_actions.contains(name) => false,
            None if is_situation_name(name)
                && !self.constants.contains(name)
                && assertion.action().is_some() =>
            {
                true
            }
            None if usage.is_written_as_prolog => {
                let is_like_the_constants = self.has_capitalised_constants && !is_short(name) && !is_repeated;
                is_capitalised(name)
                    && (assertion.is_prolog || !self.constants.contains(name) && !is_like_the_constants)
            }
            None if self.is_constant(name) => return kind_of_object(name, is_repeated, usage),
            None if is_capitalised(name) => is_short(name) && self.has_capital_variables,
            None => {
                is_short(name)
                    || self.repeated_stems.contains(stem(name))
                    || self.has_capitalised_constants && !self.has_small_constants && !name.contains('-')
            }
        };
        if is_variable { NameKind::Variable } else { NameKind::Constant }
    }

    fn is_written_as_prolog(&self, assertion: &Assertion, counts: &Map<&str, usize>) -> bool {
        let situation =
            assertion.situation().filter(|it| it.is_situation_variable()).and_then(Expression::name);
        let others = || {
            counts.iter().filter(|&(&name, _)| {
                !self.is_constant(name) && Some(name) != situation && !name.eq_ignore_ascii_case("s0")
            })
        };
        let has_small_variable = others().any(|(name, &count)| {
            name.starts_with(char::is_lowercase) && (is_short(name) || count > 1 && !name.contains('-'))
        });
        let has_capitals = match situation {
            Some(situation) => is_capitalised(situation),
            None => {
                !self.constants.is_empty()
                    && !self.has_capitalised_constants
                    && others().any(|(name, _)| is_capitalised(name))
            }
        };
        (assertion.is_prolog || has_capitals) && !has_small_variable
    }

    fn is_constant(&self, name: &str) -> bool {
        self.constants.contains(name)
            || is_capitalised(name) == is_capitalised(self.spelling_of(name))
                && self.spelling_of(name) != name
            || !self.repeated.contains(name) && self.spelling_of(name) != name
    }

    /// How the facts spell this constant, if that differs only in case.
    pub fn spelling_of<'n>(&'n self, name: &'n str) -> &'n str {
        self.constants_in_any_case.get(&name.to_lowercase()).map_or(name, |first| first)
    }
}

/// The exercise has crates `a`, `b` and `c`, and yet its axioms say "any crate `c`".
fn kind_of_object(name: &str, is_repeated: bool, usage: &Usage) -> NameKind {
    let is_letter = name.chars().count() == 1 && !is_capitalised(name);
    let is_in_head = usage.in_head.contains(name);
    match usage.assertion.action() {
        Some(_) if is_letter && (is_in_head || usage.for_actions.contains(name)) => NameKind::Variable,
        Some(_) if is_letter => NameKind::Either,
        None if is_letter && is_in_head && is_repeated => NameKind::Variable,
        _ => NameKind::Constant,
    }
}

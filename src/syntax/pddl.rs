//! A grounded theory as PDDL, with an action for each of the theory's, so that plans match step by step.

use std::collections::BTreeMap;

use crate::hash::{Map, Set};
use crate::kb::{Condition, Effect, Ground};
use crate::logic::{Functor, Term, Terms};
use crate::text::printable;

pub struct Pddl {
    pub domain: String,
    pub problem: String,
}

const KEYWORDS: &str =
    "and or not when imply forall exists either define domain problem object number assign increase decrease";
const LONGEST_NAME: usize = 80;

pub fn write(ground: &Ground, terms: &Terms) -> Pddl {
    let mut taken: Set<String> = KEYWORDS.split(' ').map(str::to_owned).collect();
    let (mut predicates, mut constants) =
        (BTreeMap::<Functor, String>::new(), BTreeMap::<Term, String>::new());
    let mut atoms = Map::default();
    for (&atom, functor) in ground.atoms.iter().filter_map(|atom| Some((atom, terms.functor(*atom)?))) {
        let mut words = vec![
            predicates
                .entry(functor)
                .or_insert_with(|| fresh_name(terms.name(functor.0), &mut taken))
                .clone(),
        ];
        for &object in terms.arguments(atom) {
            words.push(
                constants
                    .entry(object)
                    .or_insert_with(|| fresh_name(&terms.show(object), &mut taken))
                    .clone(),
            );
        }
        atoms.insert(atom, format!("({})", words.join(" ")));
    }
    let mut domain = String::from("(define (domain theory)\n");
    domain +=
        "  (:requirements :strips :negative-preconditions :disjunctive-preconditions :conditional-effects)\n";
    domain.extend(
        (!constants.is_empty()).then(|| format!("  (:constants{})\n", lines(constants.into_values()))),
    );
    let declaration = |(Functor(_, arity), name)| {
        format!("({name}{})", (1..=arity).map(|n| format!(" ?x{n}")).collect::<String>())
    };
    domain += &format!("  (:predicates{})\n", lines(predicates.into_iter().map(declaration)));
    for action in &ground.actions {
        let term = terms.show(action.term);
        let deletions = action.deletions.iter().map(|deletion| effect(deletion, false, &atoms));
        let effects = deletions.chain(action.additions.iter().map(|addition| effect(addition, true, &atoms)));
        domain += &format!(
            "\n  ; {}\n  (:action {}\n    :parameters ()\n",
            printable(&term),
            fresh_name(&term, &mut taken)
        );
        domain += &format!(
            "    :precondition {}\n    :effect (and{}))\n",
            condition(&action.precondition, &atoms),
            lines(effects)
        );
    }
    let initially = lines(ground.initially.iter().map(|atom| atoms[atom].clone()));
    let goal = lines(ground.goal.conjuncts().iter().map(|part| condition(part, &atoms)));
    let problem = format!(
        "(define (problem instance)\n  (:domain theory)\n  (:init{initially})\n  (:goal (and{goal})))\n"
    );
    Pddl { domain: domain + ")\n", problem }
}

fn effect(
    &Effect { atom, condition: ref only_if }: &Effect,
    adds: bool,
    atoms: &Map<Term, String>,
) -> String {
    let change = condition(&Condition::Is(atom, adds), atoms);
    if *only_if == Condition::TRUE {
        change
    } else {
        format!("(when {} {change})", condition(only_if, atoms))
    }
}

fn condition(whole: &Condition, atoms: &Map<Term, String>) -> String {
    let joined = |parts: &[Condition]| {
        parts.iter().map(|part| format!(" {}", condition(part, atoms))).collect::<String>()
    };
    match whole {
        Condition::Is(atom, true) => atoms[atom].clone(),
        Condition::Is(atom, false) => format!("(not {})", atoms[atom]),
        Condition::All(parts) => format!("(and{})", joined(parts)),
        Condition::Any(parts) => format!("(or{})", joined(parts)),
    }
}

fn lines(items: impl Iterator<Item = String>) -> String {
    items.map(|item| format!("\n      {item}")).collect()
}

/// A PDDL name is a letter and then letters, digits, `-` and `_`, in which case does not count.
fn fresh_name(text: &str, taken: &mut Set<String>) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').filter(|word| !word.is_empty());
    let mut stem = words.collect::<Vec<_>>().join("_").to_ascii_lowercase();
    stem.truncate(LONGEST_NAME);
    if !stem.starts_with(|c: char| c.is_ascii_alphabetic()) {
        stem.insert(0, 'n');
    }
    let mut name = stem.clone();
    while !taken.insert(name.clone()) {
        name += &format!("_{}", taken.len());
    }
    name
}

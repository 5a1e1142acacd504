//! A grounded theory as PDDL. Each action stands for one of the theory's, so that plans match step by step.

use std::collections::BTreeMap;

use crate::hash::{Map, Set};
use crate::kb::{Condition, GroundAction, GroundEffect, GroundTheory};
use crate::logic::{Functor, Term, Terms};
use crate::text::printable;

/// The texts of the two files.
pub struct Pddl {
    pub domain: String,
    pub problem: String,
}

const KEYWORDS: &str = "and or not when imply forall exists either define domain problem object number assign increase decrease total-cost";
const LONGEST_NAME: usize = 80;

/// `definitions` say what the atoms mean that the theory does not have. `costs` are by action, if the theory has any.
/// None if it takes more than `most_bytes`.
pub fn write(
    ground: &GroundTheory,
    definitions: &[(Term, Condition)],
    costs: Option<&[u32]>,
    terms: &Terms,
    most_bytes: usize,
) -> Option<Pddl> {
    let taken = KEYWORDS.split(' ').map(|keyword| (keyword.to_owned(), 1)).collect();
    let mut writer = Writer { terms, taken, atoms: Map::default(), symbols_left: most_bytes };
    let mut domain =
        format!("(define (domain theory)\n  (:requirements {})\n", requirements(ground, costs.is_some()));
    domain += &writer.declarations(&ground.atoms)?;
    if costs.is_some() {
        domain += "  (:functions (total-cost) - number)\n";
    }
    let problem = writer.problem(ground, costs.is_some());
    let room = most_bytes.checked_sub(problem.len())?;
    let mut append = |text: String| {
        domain += &text;
        (domain.len() <= room).then_some(())
    };
    for (atom, definition) in definitions {
        append(format!("  ; {} means {}\n", writer.atoms[atom], writer.condition(definition)))?;
    }
    for (index, action) in ground.actions.iter().enumerate() {
        append(writer.action(action, costs.map(|costs| costs[index]))?)?;
    }
    append(")\n".into())?;
    Some(Pddl { domain, problem })
}

/// Only those that the task uses.
fn requirements(ground: &GroundTheory, has_costs: bool) -> String {
    let effects = || ground.actions.iter().flat_map(GroundAction::effects).map(|effect| &effect.condition);
    let preconditions = ground.actions.iter().map(|action| &action.precondition);
    let mut has_negation = false;
    let mut has_disjunction = false;
    for condition in preconditions.chain(effects()).chain([&ground.goal]) {
        condition.each_literal(&mut |_, value| has_negation |= !value);
        has_disjunction |= condition.conjuncts().iter().any(|part| matches!(part, Condition::Any(_)));
    }
    let requirements = [
        (":strips", true),
        (":negative-preconditions", has_negation),
        (":disjunctive-preconditions", has_disjunction),
        (":conditional-effects", effects().any(|condition| *condition != Condition::TRUE)),
        (":action-costs", has_costs),
    ];
    let used = requirements.into_iter().filter(|&(_, is_used)| is_used);
    used.map(|(name, _)| name).collect::<Vec<&str>>().join(" ")
}

struct Writer<'a> {
    terms: &'a Terms,
    /// By name, how often it has been asked for.
    taken: Map<String, usize>,
    /// How each is written.
    atoms: Map<Term, String>,
    /// A term that shares its parts may be far too large to spell out.
    symbols_left: usize,
}

impl Writer<'_> {
    /// Also names the atoms.
    fn declarations(&mut self, atoms: &[Term]) -> Option<String> {
        let terms = self.terms;
        let mut predicates = BTreeMap::<Functor, String>::new();
        let mut constants = BTreeMap::<Term, String>::new();
        let mut named = Set::default();
        for &atom in atoms {
            let Some(functor) = terms.functor(atom) else { continue };
            let predicate =
                predicates.entry(functor).or_insert_with(|| self.fresh_name(terms.name(functor.0)));
            let mut text = format!("({predicate}");
            for &object in terms.arguments(atom) {
                if named.insert(object) {
                    let shown = self.show(object)?;
                    constants.insert(object, self.fresh_name(&shown));
                }
                text += &format!(" {}", constants[&object]);
            }
            self.atoms.insert(atom, text + ")");
        }
        let mut text = String::new();
        if !constants.is_empty() {
            text += &format!("  (:constants{})\n", lines(constants.into_values()));
        }
        let declaration = |(Functor(_, arity), name)| {
            format!("({name}{})", (1..=arity).map(|n| format!(" ?x{n}")).collect::<String>())
        };
        Some(text + &format!("  (:predicates{})\n", lines(predicates.into_iter().map(declaration))))
    }

    fn problem(&self, ground: &GroundTheory, has_costs: bool) -> String {
        let no_cost = has_costs.then(|| "(= (total-cost) 0)".to_owned());
        let initially = lines(ground.initially.iter().map(|atom| self.atoms[atom].clone()).chain(no_cost));
        let metric = if has_costs { "\n  (:metric minimize (total-cost))" } else { "" };
        let goal = lines(ground.goal.conjuncts().iter().map(|part| self.condition(part)));
        format!(
            "(define (problem instance)\n  (:domain theory)\n  (:init{initially})\n  (:goal (and{goal})){metric})\n"
        )
    }

    fn action(&mut self, action: &GroundAction, cost: Option<u32>) -> Option<String> {
        let term = self.show(action.term)?;
        let name = self.fresh_name(&term);
        let deletions = action.deletions.iter().map(|deletion| self.effect(deletion, false));
        let additions = action.additions.iter().map(|addition| self.effect(addition, true));
        Some(format!(
            "\n  ; {}\n  (:action {name}\n    :parameters ()\n    :precondition {}\n    :effect (and{}))\n",
            printable(&term),
            self.condition(&action.precondition),
            lines(
                deletions.chain(additions).chain(cost.map(|cost| format!("(increase (total-cost) {cost})")))
            )
        ))
    }

    fn effect(&self, effect: &GroundEffect, adds: bool) -> String {
        let change = self.condition(&Condition::Is(effect.atom, adds));
        if effect.condition == Condition::TRUE {
            change
        } else {
            format!("(when {} {change})", self.condition(&effect.condition))
        }
    }

    fn condition(&self, whole: &Condition) -> String {
        let joined = |parts: &[Condition]| {
            parts.iter().map(|part| format!(" {}", self.condition(part))).collect::<String>()
        };
        match whole {
            Condition::Is(atom, true) => self.atoms[atom].clone(),
            Condition::Is(atom, false) => format!("(not {})", self.atoms[atom]),
            Condition::All(parts) => format!("(and{})", joined(parts)),
            Condition::Any(parts) => format!("(or{})", joined(parts)),
        }
    }

    fn show(&mut self, term: Term) -> Option<String> {
        self.symbols_left = self.symbols_left.checked_sub(self.terms.size(term) as usize)?;
        Some(self.terms.show(term))
    }

    /// A PDDL name is a letter and then letters, digits, `-` and `_`, in which case does not count.
    /// One that is taken gets `__` and a number, which no other name has.
    fn fresh_name(&mut self, text: &str) -> String {
        let words =
            text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').filter(|word| !word.is_empty());
        let mut stem = words.collect::<Vec<_>>().join("_").to_ascii_lowercase();
        if !stem.starts_with(|c: char| c.is_ascii_alphabetic()) {
            stem.insert(0, 'n');
        }
        stem.truncate(LONGEST_NAME);
        let uses = self.taken.entry(stem.clone()).or_default();
        *uses += 1;
        if *uses == 1 { stem } else { format!("{stem}__{uses}") }
    }
}

fn lines(items: impl Iterator<Item = String>) -> String {
    items.map(|item| format!("\n      {item}")).collect()
}

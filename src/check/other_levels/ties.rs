//! Splits a Sokoban theory into its rules and its level, and tells where the rules are tied to that level.

use super::rules::{LevellessTheory, Listing, Targets};
use crate::diagnostic::Span;
use crate::hash::Set;
use crate::kb::Reasoner;
use crate::logic::{Clause, Formula, Functor, Node, Term, Terms};
use crate::sokoban::Direction;
use crate::sokoban::facts::Vocabulary;
use crate::theory::{ActionTheory, Theory, objects, start_symbol};

/// Built-ins whose answer depends on how things are named.
const TESTS_OF_NAMES: [&str; 9] =
    ["atom", "atomic", "compound", "integer", "number", "@<", "@>", "@=<", "@>="];

/// A clause that holds only for the theory's own level.
pub struct LevelDependency(pub Option<Span>);

/// The things of the theory's own level, in the theory's terms.
#[derive(Default)]
struct Things {
    cells: Set<Term>,
    crates: Set<Term>,
    under_crates: Set<Term>,
    under_the_agent: Set<Term>,
    /// The name and arity of each cell or crate that is a compound term, such as `loc(1, 2)`.
    forms: Set<Functor>,
    targets: Vec<Term>,
}

/// The rules, and what ties the goal if only that had to go. `reference` has the theory's level as plain facts.
pub fn separate(
    mut program: Theory,
    reference: &Theory,
) -> Result<(LevellessTheory, Option<LevelDependency>), LevelDependency> {
    let words = Vocabulary::new(&mut program.terms);
    let things = Things::of(reference, &mut program.terms);
    let reasoner = Reasoner::new(program);
    let theory = ActionTheory::new(&reasoner.theory);
    let [connected, target, agent, crates] = words.functors();
    let listings: Vec<(Functor, Listing)> = theory
        .predicates()
        .filter(|predicate| !words.functors().contains(&predicate.functor))
        .filter_map(|predicate| Some((predicate.functor, things.listed_by(&theory, predicate.functor)?)))
        .collect();
    let is_of_the_level = |clause: &Clause| match theory.functor(clause.head) {
        functor if functor == connected => !theory.needs(clause.conjuncts()).contains(&(connected, true)),
        functor if functor == agent || functor == crates => theory.is_about_the_start(clause),
        functor if listings.iter().any(|listing| listing.0 == functor) => is_given(&theory, clause),
        functor => functor == target,
    };
    let rules_behind = |roots: &[Functor]| -> Vec<&Clause> {
        let used = theory.program.rules.reachable(theory.terms, roots, |clause| !is_of_the_level(clause));
        let predicates = theory.predicates().filter(|predicate| used.contains(&predicate.functor));
        predicates.flat_map(|it| it.clauses()).filter(|clause| !is_of_the_level(clause)).collect()
    };
    let first_tie = |rules: &[&Clause]| {
        let is_tied = |clause: &Clause| {
            let is_initial_fact = clause.body.is_none() && theory.is_about_the_start(clause);
            is_initial_fact && theory.is_fluent(theory.functor(clause.head))
                || things.are_named_in(clause, theory.terms)
        };
        rules.iter().find(|clause| is_tied(clause)).map(|clause| LevelDependency(clause.span))
    };
    let dynamics = rules_behind(&[Functor::POSS, Functor::DECLARATION, connected, agent, crates]);
    if let Some(tie) = first_tie(&dynamics) {
        return Err(tie);
    }
    let (map, mirrors): (Vec<&Clause>, Vec<&Clause>) =
        theory.clauses(connected).iter().partition(|clause| is_of_the_level(clause));
    let given = directions_in(&map, &words, theory.terms)?;
    let targets = things.targets(theory.terms);
    let goal_tie = match theory.clauses(Functor::GOAL).first() {
        Some(goal) if targets.is_none() => Some(LevelDependency(goal.span)),
        _ => first_tie(&rules_behind(&[Functor::GOAL])),
    };
    let mut program = reasoner.theory.clone();
    for functor in words.functors().into_iter().chain(listings.iter().map(|listing| listing.0)) {
        if let Ok(predicate) = program.declare(functor) {
            predicate.retain(|clause| !is_of_the_level(clause));
        }
    }
    let others: Vec<&Clause> =
        dynamics.into_iter().filter(|it| theory.functor(it.head) != connected).collect();
    let mut known = known_directions(&given, &others, &words, theory.terms);
    let mirrored = known_directions(&given, &mirrors, &words, theory.terms);
    known.retain(|direction| mirrored.contains(direction));
    let rules = LevellessTheory {
        theory: program,
        start: start_symbol(theory.successor),
        stated: stated_directions(&given, &mirrors, &words, theory.terms),
        known,
        targets: targets.unwrap_or(Targets::Own),
        listings,
    };
    Ok((rules, goal_tie))
}

/// The head and the goals of a clause.
fn atoms(clause: &Clause) -> Vec<Term> {
    let mut atoms = vec![clause.head];
    for conjunct in clause.conjuncts() {
        conjunct.contains(&mut |part| {
            if let Formula::Atom(atom, _) | Formula::FindAll(atom, ..) = part {
                atoms.push(*atom);
            }
            false
        });
    }
    atoms
}

/// Any clause of a static predicate, or one of a fluent about the start.
fn is_given(theory: &ActionTheory, clause: &Clause) -> bool {
    !theory.is_fluent(theory.functor(clause.head)) || theory.is_about_the_start(clause)
}

/// The directions that these clauses of `connected/3` are about.
fn directions_in(
    map: &[&Clause],
    words: &Vocabulary,
    terms: &Terms,
) -> Result<Vec<Direction>, LevelDependency> {
    let mut directions = Vec::new();
    for clause in map {
        let written = terms.arguments(clause.head)[2];
        match words.directions.iter().position(|&word| word == written) {
            Some(index) => directions.push(Direction::ALL[index]),
            None if terms.is_variable(written) => directions.extend(Direction::ALL),
            None => return Err(LevelDependency(clause.span)),
        }
    }
    Ok(directions)
}

/// The directions in which a level must give its map, if it does so as the theory's own does.
fn stated_directions(
    given: &[Direction],
    mirrors: &[&Clause],
    words: &Vocabulary,
    terms: &Terms,
) -> Vec<Direction> {
    let is_derived = |direction: Direction| {
        mirrors.iter().any(|axiom| terms.arguments(axiom.head)[2] == words.directions[direction as usize])
    };
    let is_two_way = given.iter().any(|direction| given.contains(&direction.opposite()));
    let has_general_mirror = mirrors.iter().any(|axiom| terms.is_variable(terms.arguments(axiom.head)[2]));
    let mut stated = Vec::new();
    for forth in [Direction::North, Direction::East] {
        let back = forth.opposite();
        if given.contains(&forth) || given.contains(&back) {
            stated.extend([forth, back].into_iter().filter(|direction| given.contains(direction)));
        } else if is_derived(back) {
            stated.push(forth);
        } else if is_derived(forth) {
            stated.push(back);
        } else if is_two_way || has_general_mirror {
            stated.extend([forth, back]);
        } else {
            stated.push(forth);
        }
    }
    stated
}

/// All four, unless the rules name directions, and neither they nor the map name any on one axis.
fn known_directions(
    given: &[Direction],
    rules: &[&Clause],
    words: &Vocabulary,
    terms: &Terms,
) -> Vec<Direction> {
    let mut named = Set::default();
    for atom in rules.iter().flat_map(|axiom| atoms(axiom)) {
        terms.walk(atom, |term| named.insert(term));
    }
    let is_named = |direction: &Direction| named.contains(&words.directions[*direction as usize]);
    let names_none = !Direction::ALL.iter().any(is_named);
    let is_known = |direction: Direction| given.contains(&direction) || is_named(&direction);
    Direction::ALL.into_iter().filter(|it| names_none || is_known(*it) || is_known(it.opposite())).collect()
}

impl Things {
    fn of(reference: &Theory, terms: &mut Terms) -> Self {
        let [connected, target, agent, crates] = Vocabulary::new(terms).functors();
        let mut things = Self::default();
        let mut known = Default::default();
        let clauses = reference.rules.predicates().iter().flat_map(|predicate| predicate.clauses());
        for fact in clauses.filter(|clause| clause.body.is_none()) {
            let fact = terms.import(&reference.terms, fact.head, &mut known);
            match (terms.functor(fact), terms.arguments(fact)) {
                (Some(functor), &[from, to, _]) if functor == connected => things.cells.extend([from, to]),
                (Some(functor), &[cell, _]) if functor == agent => _ = things.under_the_agent.insert(cell),
                (Some(functor), &[name, cell, _]) if functor == crates => {
                    things.crates.insert(name);
                    things.under_crates.insert(cell);
                }
                (Some(functor), _) if functor == target => things.targets.push(fact),
                _ => {}
            }
        }
        things.cells.extend(things.under_crates.iter().chain(&things.under_the_agent));
        things.forms =
            things.cells.iter().chain(&things.crates).filter_map(|&it| terms.functor(it)).collect();
        things
    }

    /// Whether a clause names one of them, looks into a name, or has a number, such as the size of the board.
    fn are_named_in(&self, clause: &Clause, terms: &Terms) -> bool {
        let mut is_named = false;
        for atom in atoms(clause) {
            is_named |= terms.functor(atom).is_some_and(|it| TESTS_OF_NAMES.contains(&terms.name(it.0)));
            for &argument in terms.arguments(atom) {
                terms.walk(argument, |term| {
                    is_named |= matches!(terms.node(term), Node::Integer(_))
                        || terms.functor(term).is_some_and(|form| self.forms.contains(&form));
                    !is_named
                });
            }
        }
        is_named
    }

    /// Which of the level's things the facts of a predicate list, if they are just such a list.
    fn listed_by(&self, theory: &ActionTheory, functor: Functor) -> Option<Listing> {
        let terms = theory.terms;
        let is_fluent = theory.is_fluent(functor);
        let mut listed = Set::default();
        for clause in theory.clauses(functor).iter().filter(|clause| is_given(theory, clause)) {
            let arguments =
                if is_fluent { objects(clause.head, terms) } else { terms.arguments(clause.head) };
            let (&[thing], None) = (arguments, &clause.body) else { return None };
            listed.insert(thing);
        }
        let without_crates = &self.cells - &self.under_crates;
        let empty = &without_crates - &self.under_the_agent;
        let choices = match is_fluent {
            true => [(Listing::CellsWithoutCrates, &without_crates), (Listing::EmptyCells, &empty)],
            false => [(Listing::Cells, &self.cells), (Listing::Crates, &self.crates)],
        };
        choices.into_iter().find(|choice| !listed.is_empty() && *choice.1 == listed).map(|choice| choice.0)
    }

    /// None unless there is one target for each crate, and they are given in one of the usual ways.
    fn targets(&self, terms: &Terms) -> Option<Targets> {
        let column = |index: usize| -> Set<Term> {
            self.targets.iter().map(|&fact| terms.arguments(fact)[index]).collect()
        };
        let owners = column(0);
        let cells = column(1);
        let facts = self.targets.iter().collect::<Set<_>>().len();
        if cells.len() != self.crates.len() {
            None
        } else if owners.iter().all(|&owner| terms.is_variable(owner)) {
            Some(Targets::ForAnyCrate)
        } else if owners == self.crates && facts == cells.len() {
            Some(Targets::Own)
        } else if owners == self.crates && facts == cells.len() * owners.len() {
            Some(Targets::ForEachCrate)
        } else {
            None
        }
    }
}

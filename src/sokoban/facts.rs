//! The predicates that state a level, and ways to find, check, remove and copy their facts in a theory.

use super::Direction;
use crate::diagnostic::{Error, Span};
use crate::hash::{Map, Set};
use crate::kb::{Reasoner, State};
use crate::logic::{Clause, Formula, Functor, Symbol, Term, Terms};
use crate::stop::Stop;
use crate::syntax::prolog::{names_a_goal, withdraw, withdraw_at};
use crate::theory::{Predicate, Theory};

pub const AXIOMS: &str = include_str!("../../domains/sokoban.pl");
pub const AXIOMS_NAME: &str = "sokoban.pl";

/// The names that the axioms and the levels agree on.
#[derive(Clone, Copy)]
pub struct Vocabulary {
    pub connected: Symbol,
    pub target: Symbol,
    pub agent: Symbol,
    pub crate_at: Symbol,
    pub walk: Symbol,
    pub push: Symbol,
    pub directions: [Term; 4],
}

impl Vocabulary {
    pub fn new(terms: &mut Terms) -> Self {
        let [connected, target, agent, crate_at, walk, push] =
            ["connected", "target", "agent", "crate", "move", "push"].map(|name| terms.symbol(name));
        let directions = Direction::ALL.map(|direction| terms.named(direction.name(), &[]));
        Self { connected, target, agent, crate_at, walk, push, directions }
    }

    pub fn functors(&self) -> [Functor; 4] {
        let Self { connected, target, agent, crate_at, .. } = *self;
        [Functor(connected, 3), Functor(target, 2), Functor(agent, 2), Functor(crate_at, 3)]
    }
}

/// Whether a file without Poss, loaded alone, is meant for the built-in axioms. `successor` is the functor of
/// its own successor-state axioms, if it has any.
pub fn is_level(file: &mut Theory, successor: Option<Symbol>) -> bool {
    let [connected, target, agent, crates] = Vocabulary::new(&mut file.terms).functors();
    let has = |functor: Functor| !file.rules.clauses(functor).is_empty();
    let has_own_axiom = |fluent: Functor| {
        let calls_it = |part: &Formula| matches!(part, Formula::Atom(goal, _) if file.terms.functor(*goal) == Some(fluent));
        let mut bodies = file.rules.predicate(fluent).into_iter().flat_map(Predicate::bodies);
        bodies.any(|body| body.contains(&mut |part| calls_it(part)))
    };
    match successor {
        // Facts that lack their situation are a level's mistake.
        None => {
            [connected, agent, crates].into_iter().any(has)
                || has(Functor(agent.0, 1)) && has(Functor(crates.0, 2))
        }
        Some(Symbol::DO) => {
            let needs_no_goal = has(Functor::GOAL) || names_a_goal(file) || !has(target) && !has(crates);
            let is_complete =
                needs_no_goal && has_own_axiom(agent) && (has_own_axiom(crates) || !has(crates));
            has(connected) && has(agent) && !is_complete
        }
        Some(_) => false,
    }
}

/// Takes the map, the start and the targets out of a theory that has a start, so that its rules serve another level.
pub fn withdraw_level(theory: &mut Theory) {
    let functors @ [_, _, agent, _] = Vocabulary::new(&mut theory.terms).functors();
    let facts = |theory: &Theory, functor: Functor| -> Vec<Span> {
        // A successor-state axiom may have no body either.
        let is_fact = |clause: &&Clause| {
            let last = theory.terms.arguments(clause.head).last().and_then(|&it| theory.terms.parts(it));
            clause.body.is_none()
                && last.is_some_and(|(name, _)| ![Symbol::DO, Symbol::RESULT].contains(&name))
        };
        theory.rules.clauses(functor).iter().filter(is_fact).filter_map(|clause| clause.span).collect()
    };
    if !facts(theory, agent).is_empty() {
        functors.into_iter().for_each(|functor| withdraw_at(theory, functor, facts(theory, functor)));
    }
}

/// Refuses axioms whose agent or crates have their situation in another place than a level's facts do.
pub fn require_level_order(axioms: &Theory) -> Result<(), Error> {
    let terms = &axioms.terms;
    for predicate in axioms.rules.predicates() {
        let functor @ Functor(name, arity) = predicate.functor;
        if matches!((terms.name(name), arity), ("agent", 2) | ("crate", 3))
            && terms.written_position(functor).is_some()
        {
            let message = format!(
                "a level gives {} its situation last, and these axioms do not; write it last here too",
                terms.show_functor(functor)
            );
            return Err(axioms.error(predicate.clauses().first().and_then(|it| it.span), message));
        }
    }
    Ok(())
}

/// The predicates of a level's map and start that have facts, though no action or goal depends on them.
pub fn unread_facts(theory: &mut Theory) -> Vec<Functor> {
    let [connected, _, agent, crates] = Vocabulary::new(&mut theory.terms).functors();
    let mut pending = vec![Functor::POSS, Functor::GOAL, Functor(Symbol::PRIMITIVE_ACTION, 1)];
    let mut read = Set::default();
    while let Some(functor) = pending.pop() {
        if read.insert(functor) {
            for clause in theory.rules.clauses(functor) {
                clause.each_goal(|goal, _| pending.extend(theory.terms.functor(goal)));
            }
        }
    }
    let has_facts = |functor: Functor| theory.rules.clauses(functor).iter().any(|it| it.body.is_none());
    [connected, agent, crates].into_iter().filter(|&it| !read.contains(&it) && has_facts(it)).collect()
}

/// Whether a theory has a map, an agent and crates under the names that the axioms give them.
pub fn has_built_in_names(theory: &Theory) -> bool {
    let has = |(name, arity)| {
        theory.terms.find_symbol(name).is_some_and(|it| !theory.rules.clauses(Functor(it, arity)).is_empty())
    };
    [("connected", 3), ("agent", 2), ("crate", 3)].into_iter().all(has)
}

/// The axioms, with the map, the start and the targets that another theory has. Without targets there is no goal.
/// None if no agent is there at the start.
pub fn own_level(theory: &Theory, axioms: &Theory) -> Result<Option<Theory>, Stop> {
    let mut reasoner = Reasoner::new(theory.clone());
    let mut level = axioms.clone();
    let start = reasoner.initial_state()?;
    let words = Vocabulary::new(&mut reasoner.theory.terms);
    let [connected, target, agent, crates] = words.functors();
    let now = Some(start.situation());
    let mut questions = vec![(agent, vec![None, now]), (crates, vec![None, None, now])];
    // The ways back are the axioms' to derive, unless they are plain facts.
    for &direction in &words.directions[..2] {
        questions.push((connected, vec![None, None, Some(direction)]));
    }
    let plain = theory.rules.clauses(connected).iter().filter(|clause| clause.body.is_none());
    let mut facts: Vec<Term> = plain.map(|clause| clause.head).collect();
    for (Functor(name, _), arguments) in questions {
        let answers = reasoner.solutions(name, &arguments, &start)?;
        facts.extend(answers.iter().map(|answer| reasoner.theory.terms.compound(name, answer)));
    }
    match theory.rules.clauses(target) {
        [] => withdraw(&mut level, Functor::GOAL, axioms.sources.len()),
        _ => facts.extend(targets(&mut reasoner, &start, &facts)?),
    }
    let mut known = Map::from_iter([(start.situation(), level.terms.compound(Symbol::S0, &[]))]);
    for fact in facts {
        let head = level.terms.import(reasoner.terms(), fact, &mut known);
        level.add(Clause::open_fact(head, &level.terms)).map_err(|message| theory.error(None, message))?;
    }
    let agent_here = Functor(Vocabulary::new(&mut level.terms).agent, 2);
    Ok((level.rules.clauses(agent_here).len() > axioms.rules.clauses(agent_here).len()).then_some(level))
}

/// The `target` facts that hold of the crates and cells which these facts name.
fn targets(reasoner: &mut Reasoner, start: &State, facts: &[Term]) -> Result<Vec<Term>, Stop> {
    let words = Vocabulary::new(&mut reasoner.theory.terms);
    let (answers, is_exact) = reasoner.listing(words.target, &[None, None], start)?;
    if is_exact {
        let terms = &mut reasoner.theory.terms;
        return Ok(answers.iter().map(|answer| terms.compound(words.target, answer)).collect());
    }
    // A cut or a condition hides answers from a question with variables, so each pair is asked about by name.
    let mut crates = Vec::new();
    let mut cells = Vec::new();
    for &fact in facts {
        match reasoner.terms().parts(fact) {
            Some((name, &[from, to, _])) if name == words.connected => cells.extend([from, to]),
            Some((name, &[item, cell, _])) if name == words.crate_at => {
                crates.push(item);
                cells.push(cell);
            }
            _ => {}
        }
    }
    cells.sort_unstable();
    cells.dedup();
    let mut targets = Vec::new();
    for item in crates {
        for &cell in &cells {
            if reasoner.holds(words.target, &[item, cell], start)? {
                targets.push(reasoner.theory.terms.compound(words.target, &[item, cell]));
            }
        }
    }
    Ok(targets)
}

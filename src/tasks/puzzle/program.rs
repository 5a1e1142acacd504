//! Loads a `.pl` file, and tells whether it is a level for the axioms or a theory of its own.

use super::Axioms;
use crate::check::{no_situation, wrong_start};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::files::FileLocation;
use crate::logic::{Clause, Functor, Symbol};
use crate::sokoban::facts::{Vocabulary, is_level, require_level_order};
use crate::syntax::document::{self, Markup};
use crate::syntax::pddl;
use crate::syntax::prolog::{
    Loader, adopt_conventions, adopt_goal_of_level, other_start, other_successor, own_successor, unwrap_goal,
    withdraw,
};
use crate::theory::{Theory, numbered_goals};

const MOST_WARNINGS: usize = 10;

/// A `.pl` file, loaded beside the axioms unless it has its own.
pub(crate) struct PrologFile {
    pub theory: Theory,
    pub is_theory: bool,
    /// Whether it has Poss, a goal or successor-state axioms of its own.
    pub has_own_rules: bool,
    pub warnings: Vec<Diagnostic>,
    /// Why it is neither a level nor an action theory. It can then only be queried.
    pub refusal: Option<Error>,
}

impl PrologFile {
    pub fn load(
        name: &str,
        text: &str,
        origin: Option<FileLocation>,
        axioms: &Axioms,
    ) -> Result<Self, Error> {
        let mut theory = axioms.as_written().clone();
        Loader::new(&mut theory).load(name, text, origin)?;
        let shared = axioms.theory.sources.len();
        let poss = theory
            .rules
            .clauses(Functor::POSS)
            .iter()
            .find(|it| is_own(it, shared))
            .map(|clause| clause.span);
        if let Some(span) = poss
            && !axioms.is_built_in
        {
            return Err(
                theory.error(span, "this file has Poss axioms of its own, and --axioms is for levels")
            );
        }
        if axioms.is_built_in && (poss.is_some() || !is_plain_level(&mut theory, shared)) {
            let mut alone = Theory::default();
            Loader::new(&mut alone).load(name, text, origin)?;
            let successor = own_successor(&alone);
            if poss.is_some() || !is_level(&mut alone, successor) {
                return Ok(Self::of_theory(alone, poss.is_some() || successor.is_some()));
            }
        }
        Self::of_level(theory, axioms)
    }

    /// A document with axioms in logic, which is always a theory of its own.
    pub fn of_document(name: &str, text: &str, markup: Markup, axioms: &Axioms) -> Result<Self, Error> {
        if !axioms.is_built_in {
            return Err(Error::new(name, "this file has axioms of its own, and --axioms is for levels"));
        }
        let theory = document::read(name, text, markup)?;
        if theory.rules.clauses(Functor::POSS).is_empty() && own_successor(&theory).is_none() {
            let refusal = theory.reject_guesses().err().unwrap_or_else(|| theory.error(None, NO_AXIOMS));
            return Ok(Self::standalone(theory, Some(refusal)));
        }
        Ok(Self::of_theory(theory, true))
    }

    pub fn of_pddl(
        name: &str,
        text: &str,
        origin: Option<FileLocation>,
        axioms: &Axioms,
    ) -> Result<Self, Error> {
        if !axioms.is_built_in && axioms.pddl_domain.is_none() {
            return Err(Error::new(name, "this is PDDL, so --axioms must be a PDDL domain"));
        }
        pddl::read(name, text, origin, axioms.pddl_domain.as_deref())
            .map(|theory| Self::standalone(theory, None))
    }

    pub fn standalone(theory: Theory, refusal: Option<Error>) -> Self {
        Self { theory, is_theory: true, has_own_rules: true, warnings: Vec::new(), refusal }
    }

    /// For a file that is loaded without the axioms.
    fn of_theory(mut theory: Theory, has_actions: bool) -> Self {
        if let Some(remark) = other_successor(&theory) {
            let has_poss = !theory.rules.clauses(Functor::POSS).is_empty();
            let refusal = if has_poss { None } else { Some(theory.locate_with_advice(&remark)) };
            theory.remarks.push(remark);
            return Self::standalone(theory, refusal);
        }
        if !has_actions {
            let has_goal = !numbered_goals(&theory).is_empty();
            let refusal = theory.error(None, if has_goal { ONLY_GOALS } else { NO_THEORY });
            return Self::standalone(theory, Some(refusal));
        }
        let refusal = adopt_conventions(&mut theory).err();
        if let Some((fact, start)) = other_start(&theory) {
            theory.remarks.push(wrong_start(fact, start, &theory.terms));
        }
        Self::standalone(theory, refusal)
    }

    /// For a file that is loaded after the axioms.
    fn of_level(mut theory: Theory, axioms: &Axioms) -> Result<Self, Error> {
        let shared = axioms.theory.sources.len();
        let mut has_own_rules =
            theory.rules.clauses(Functor::GOAL).iter().any(|clause| is_own(clause, shared));
        if has_own_rules {
            withdraw(&mut theory, Functor::GOAL, shared);
        } else {
            has_own_rules = adopt_goal_of_level(&mut theory, shared);
        }
        if !axioms.is_built_in {
            adopt_conventions(&mut theory)?;
        } else if has_own_rules {
            unwrap_goal(&mut theory);
        }
        let vocabulary = Vocabulary::new(&mut theory.terms).functors();
        let mut misplaced = None;
        for clause in vocabulary[2..]
            .iter()
            .flat_map(|&fluent| theory.rules.clauses(fluent))
            .filter(|it| is_own(it, shared))
        {
            let situation = theory.terms.arguments(clause.head).last().copied().unwrap_or(clause.head);
            match theory.terms.parts(situation) {
                Some((Symbol::S0, [])) => require_level_order(&axioms.theory)?,
                Some((Symbol::NIL, [])) if theory.successor_symbol() == Symbol::CONS => {}
                Some((_, [])) => {
                    _ = misplaced.get_or_insert_with(|| wrong_start(clause, situation, &theory.terms))
                }
                _ => has_own_rules = true,
            }
        }
        for &fluent @ Functor(name, arity) in &vocabulary[2..] {
            if let Some(fact) =
                theory.rules.clauses(Functor(name, arity - 1)).iter().find(|it| is_own(it, shared))
                && !theory.rules.clauses(fluent).iter().any(|clause| is_own(clause, shared))
            {
                misplaced.get_or_insert_with(|| no_situation(fact));
            }
        }
        theory.remarks.extend(misplaced);
        let warnings = unused(&theory, axioms.as_written());
        Ok(Self { theory, is_theory: false, has_own_rules, warnings, refusal: None })
    }
}

const NO_THEORY: &str = "this is no action theory and no Sokoban level: a theory needs fluents with clauses about s0 \
    and do(A, S), a goal(S), and usually poss(Action, S); a level needs connected/3, agent/2, crate/3 and target/2 facts";

const NO_AXIOMS: &str = "no axiom about an action was found: write a precondition such as \
    Poss(move(x, y), s) <=> at(x, s), and a successor-state axiom for each fluent";

const ONLY_GOALS: &str = "this is no action theory yet: it has goals, but no poss/2 clause and no \
    successor-state axiom; write a poss(Action, S) for each action, and an axiom for each fluent";

/// Whether a clause is from the file itself, and not from the `shared` sources of the axioms.
fn is_own(clause: &Clause, shared: usize) -> bool {
    clause.span.is_some_and(|span| span.source as usize >= shared)
}

/// Whether the sources after the first `shared` have a map and nothing but ground facts. Such a file, which may be
/// huge, need not be loaded a second time to tell what it is.
fn is_plain_level(theory: &mut Theory, shared: usize) -> bool {
    let [connected, ..] = Vocabulary::new(&mut theory.terms).functors();
    let mut own = theory
        .rules
        .predicates()
        .iter()
        .flat_map(|predicate| predicate.clauses())
        .filter(|it| is_own(it, shared));
    theory.rules.clauses(connected).iter().any(|clause| is_own(clause, shared))
        && own.all(|clause| clause.body.is_none() && theory.terms.is_ground(clause.head))
}

/// Warnings of the predicates that a level adds and no rule calls. Most are misspellings.
fn unused(theory: &Theory, axioms: &Theory) -> Vec<Diagnostic> {
    let mut called = theory.rules.reachable(&theory.terms, &[Functor::POSS, Functor::GOAL], |_| true);
    called.extend(theory.predicates_of_procedures());
    theory
        .rules
        .bodies()
        .for_each(|body| body.each_atom(&mut |term, _| called.extend(theory.terms.functor(term))));
    let added = theory.rules.predicates().iter().skip(axioms.rules.predicates().len());
    let idle = added
        .filter(|predicate| !predicate.is_library && !called.contains(&predicate.functor))
        .filter_map(|predicate| {
            let message =
                format!("the axioms make no use of {}", theory.terms.show_functor(predicate.functor));
            let span = predicate.clauses().first()?.span?;
            // A predicate of the axioms is added anew when its situation is moved.
            (span.source as usize >= axioms.sources.len())
                .then(|| theory.locate(Diagnostic::warning(Code::StrayName, span, message)))
        });
    idle.take(MOST_WARNINGS).collect()
}

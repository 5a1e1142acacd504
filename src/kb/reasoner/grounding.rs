//! A theory as propositions: every atom and action that may ever occur, with conditions over the atoms.
//!
//! Starting from the atoms of `s0`, the axioms are proved symbolically over the atoms so far, and what the
//! possible actions may add joins them, until nothing new turns up.

use std::collections::BTreeMap;

use super::Reasoner;
use crate::diagnostic::Error;
use crate::hash::{Map, Set};
use crate::kb::condition::Condition;
use crate::kb::prover::{Flow, Mode, Prover};
use crate::kb::state::State;
use crate::kb::storage::{Coverage, Fluent};
use crate::logic::{Clause, FramedTerm, Symbol, Term};
use crate::stop::Stop;

/// Each round takes the actions one step further. A counter would go on for ever.
const MOST_ROUNDS: usize = 300;
const MORE_THAN_A_SET: &str = "a cut, a test or a findall sees more of a fluent than which of its atoms hold";

/// A theory as propositions: the atoms and the actions that may ever occur, with the start and the goal.
#[derive(Clone)]
pub struct GroundTheory {
    pub atoms: Vec<Term>,
    pub initially: Vec<Term>,
    pub actions: Vec<GroundAction>,
    pub goal: Condition,
}

/// A ground action. After it, an atom holds if it is added, or if it held and is not deleted.
#[derive(Clone)]
pub struct GroundAction {
    pub term: Term,
    pub precondition: Condition,
    pub additions: Vec<GroundEffect>,
    pub deletions: Vec<GroundEffect>,
}

impl GroundAction {
    pub fn effects(&self) -> impl Iterator<Item = &GroundEffect> {
        self.deletions.iter().chain(&self.additions)
    }
}

/// An atom that a ground action adds or deletes, under a condition.
#[derive(Clone)]
pub struct GroundEffect {
    pub atom: Term,
    /// Beyond the precondition and, for a deletion, the atom itself.
    pub condition: Condition,
}

/// Each distinct term with the condition under which it is proved, in the order of their first proofs.
#[derive(Default)]
struct Proofs {
    order: Vec<Term>,
    conditions: Map<Term, Vec<Condition>>,
}

impl Proofs {
    fn note(&mut self, term: Term, prover: &mut Prover) {
        let conditions = self.conditions.entry(term).or_default();
        if conditions.is_empty() {
            self.order.push(term);
        }
        conditions.push(prover.condition_since(0));
    }

    fn finish(mut self) -> impl Iterator<Item = (Term, Condition)> {
        let condition =
            move |term: Term| (term, Condition::any(self.conditions.remove(&term).unwrap_or_default()));
        self.order.into_iter().map(condition).filter(|proved| proved.1 != Condition::FALSE)
    }
}

impl Reasoner {
    /// The inner error says why the theory cannot be grounded within this many steps of unification.
    pub fn ground(&mut self, start: &State, effort: u64) -> Result<Result<GroundTheory, Error>, Stop> {
        self.ground_within(start, effort, None)
    }

    /// Whether a predicate that reads a fluent calls itself, which no condition over the atoms can stand for.
    fn recurses_through_fluents(&self) -> bool {
        self.theory
            .rules
            .own_predicates()
            .any(|it| it.is_tabled && !it.reads_no_fluent && it.relation.is_none())
    }

    /// The condition over these atoms under which a question holds. Its head is the variable for the situation.
    /// None if there is no such condition, or if it takes more than this effort.
    pub fn ground_question(
        &mut self,
        question: &Clause,
        atoms: &[Term],
        effort: u64,
    ) -> Result<Option<Condition>, Stop> {
        let possible = self.passing_state(atoms.iter().copied());
        let inputs = Vec::from_iter(
            self.terms().variables(question.head).into_iter().map(|it| (it as usize, possible.situation)),
        );
        let known = [&possible];
        let mut prover = self.prover(&known);
        (prover.mode, prover.most_effort) = (Mode::Symbolic(Vec::new()), effort);
        let mut proofs = Vec::new();
        let proof = prover.with_clause(question, &inputs, |prover, scope| {
            prover.prove_whole(question.conjuncts(), scope, question.ordered, &mut |prover| {
                proofs.push(prover.condition_since(0));
                Ok(Flow::More)
            })
        });
        self.work.missing_view = None;
        match proof {
            Err(Stop::Limit(limit)) => Err(limit.into()),
            proof => Ok(proof.ok().map(|_| Condition::any(proofs))),
        }
    }

    /// As [`Self::ground`]. If `reachable` has every atom and action of the reachable states, no other is tried.
    pub fn ground_within(
        &mut self,
        start: &State,
        effort: u64,
        reachable: Option<&Set<Term>>,
    ) -> Result<Result<GroundTheory, Error>, Stop> {
        let possible = State { situation: self.unnamed_situation(), ..start.clone() };
        let ground = if self.has_unlisted_fluent() {
            Err(Stop::input("the axioms of a fluent do not list its atoms"))
        } else if self.stores_views() {
            Err(Stop::input(MORE_THAN_A_SET))
        } else if self.theory.is_finite && self.recurses_through_fluents() {
            Err(Stop::input("a derived predicate calls itself"))
        } else {
            let atoms = start.listed_atoms();
            Grounder { reasoner: self, possible, atoms, effort_left: effort, reachable }.run()
        };
        let mut why = match ground {
            Ok(ground) => return Ok(Ok(ground)),
            Err(Stop::Limit(limit)) => return Err(limit.into()),
            Err(Stop::Refined) => {
                self.work.missing_view = None;
                self.theory.error(None, MORE_THAN_A_SET)
            }
            Err(stop) => self.theory.locate(stop.into_error(&self.theory.name)),
        };
        why.message_mut().insert_str(0, "the theory cannot be grounded: ");
        Ok(Err(why))
    }
}

struct Grounder<'r> {
    reasoner: &'r mut Reasoner,
    /// A state with every atom that may hold.
    possible: State,
    atoms: Vec<Term>,
    effort_left: u64,
    reachable: Option<&'r Set<Term>>,
}

impl Grounder<'_> {
    fn run(mut self) -> Result<GroundTheory, Stop> {
        let initially = self.atoms.clone();
        let mut met = Set::default();
        let mut counting_rounds = 0;
        while counting_rounds < MOST_ROUNDS {
            let situation = self.possible.situation;
            let mut proofs = Proofs::default();
            let coverage = self.coverage();
            self.prove(|prover| {
                prover.each_possible(situation, &mut |prover, action| {
                    proofs.note(action, prover);
                    Ok(Flow::More)
                })
            })?;
            let mut possible: Vec<(Term, Condition)> =
                proofs.finish().filter(|proved| self.may_occur(proved.0)).collect();
            // While new actions turn up, they alone are looked at. The last round is over them all.
            let is_whole = possible.iter().all(|(action, _)| met.contains(action));
            possible.retain(|&(action, _)| met.insert(action) || is_whole);
            let known = self.atoms.len();
            let actions = possible.into_iter().map(|(term, precondition)| self.action(term, precondition));
            let actions = actions.collect::<Result<Vec<GroundAction>, Stop>>()?;
            if is_whole && self.atoms.len() == known && self.coverage() == coverage {
                let goal = self.goal()?;
                return Ok(GroundTheory { atoms: self.atoms, initially, actions, goal });
            }
            if self.reachable.is_none() && self.has_new_values(known)? {
                counting_rounds += 1;
            }
        }
        Err(Stop::input("new fluents keep turning up, as they do with a counter"))
    }

    /// Look-ups that were made before this changed may not have been right.
    fn coverage(&self) -> Vec<Coverage> {
        self.reasoner.work.storage.iter().map(|storage| storage.coverage).collect()
    }

    /// Whether an atom after the first `known` has an argument that was computed or built.
    fn has_new_values(&mut self, known: usize) -> Result<bool, Stop> {
        let objects = self.prove(|prover| Ok(prover.objects()))?;
        let terms = self.reasoner.terms();
        let mut values = self.atoms[known..].iter().flat_map(|&atom| terms.arguments(atom));
        Ok(values.any(|&value| !objects.contains(value)))
    }

    fn goal(&mut self) -> Result<Condition, Stop> {
        let goal = self.reasoner.theory.terms.compound(Symbol::GOAL, &[self.possible.situation]);
        let mut proofs = Vec::new();
        self.prove(|prover| {
            prover.call_whole(FramedTerm::ground(goal), &mut |prover| {
                proofs.push(prover.condition_since(0));
                Ok(Flow::More)
            })
        })?;
        Ok(Condition::any(proofs))
    }

    fn action(&mut self, term: Term, precondition: Condition) -> Result<GroundAction, Stop> {
        let after = self.reasoner.situation_after(term, &self.possible);
        let fixed: BTreeMap<Term, bool> = precondition.literals().collect();
        let mut action = GroundAction { term, precondition, additions: Vec::new(), deletions: Vec::new() };
        for index in 0..self.reasoner.fluents.len() {
            let known = self.reasoner.fluents[index].effects.as_ref();
            let is_untouched =
                known.is_some_and(|effects| effects.of(term, self.reasoner.terms()).is_empty());
            if self.possible.relations[index].is_none() || is_untouched {
                continue;
            }
            let (mut additions, deletions) =
                self.prove(|prover| effects(prover, &prover.fluents[index], after))?;
            let deletions = deletions.unwrap_or_else(|| {
                // Derived afresh: every atom goes, and comes back if proved. One that only stays is no effect.
                let stays =
                    additions.extract_if(.., |(atom, condition)| *condition == Condition::Is(*atom, true));
                let stays: Set<Term> = stays.map(|proved| proved.0).collect();
                let atoms =
                    self.possible.relations[index].iter().flat_map(|relation| relation.matching(None));
                atoms.filter(|atom| !stays.contains(atom)).map(|atom| (atom, Condition::TRUE)).collect()
            });
            self.spend(10 * (additions.len() + deletions.len()) as u64);
            let effect = |(atom, condition): (Term, Condition), holds: Option<Term>| {
                let value =
                    |other: Term| fixed.get(&other).copied().or((holds == Some(other)).then_some(true));
                let condition = condition.given(&value);
                (condition != Condition::FALSE).then_some(GroundEffect { atom, condition })
            };
            let deletions = deletions.into_iter().filter(|proved| fixed.get(&proved.0) != Some(&false));
            action.deletions.extend(deletions.filter_map(|proved| effect(proved.clone(), Some(proved.0))));
            additions.retain(|proved| self.may_occur(proved.0));
            for addition in additions.into_iter().filter_map(|proved| effect(proved, None)) {
                let relation = self.possible.relations[index].get_or_insert_default();
                let terms = self.reasoner.terms();
                if !relation.contains(addition.atom, terms) {
                    relation.insert(addition.atom, terms);
                    self.atoms.push(addition.atom);
                }
                action.additions.push(addition);
            }
        }
        Ok(action)
    }

    fn prove<T>(&mut self, question: impl FnOnce(&mut Prover) -> Result<T, Stop>) -> Result<T, Stop> {
        let known = [&self.possible];
        let mut prover = self.reasoner.prover(&known);
        prover.mode = Mode::Symbolic(Vec::new());
        prover.most_effort = self.effort_left;
        let answer = question(&mut prover)?;
        let effort = prover.work.bindings.effort;
        self.spend(effort);
        Ok(answer)
    }

    fn may_occur(&self, term: Term) -> bool {
        self.reachable.is_none_or(|reachable| reachable.contains(&term))
    }

    fn spend(&mut self, effort: u64) {
        self.effort_left = self.effort_left.saturating_sub(effort);
    }
}

type Proved = Vec<(Term, Condition)>;

/// What is added and what is deleted; or all that holds and None, where the axiom does not tell them apart.
fn effects<'a>(
    prover: &mut Prover<'a>,
    fluent: &'a Fluent,
    after: Term,
) -> Result<(Proved, Option<Proved>), Stop> {
    let whole_axiom = prover.rules.clauses(fluent.functor);
    let own =
        fluent.effects.as_ref().map(|effects| effects.of(prover.terms.arguments(after)[0], prover.terms));
    let mut proved_by = |clauses: &'a [Clause]| {
        let mut proofs = Proofs::default();
        prover.each_atom_of(fluent, clauses, after, &mut |prover, atom| proofs.note(atom, prover))?;
        Ok::<Proved, Stop>(proofs.finish().collect())
    };
    match own {
        Some(effects) => Ok((proved_by(&effects.additions)?, Some(proved_by(&effects.deletions)?))),
        None => Ok((proved_by(whole_axiom)?, None)),
    }
}

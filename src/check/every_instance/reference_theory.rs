//! Whether a theory agrees with a reference of the user's own on every well-formed instance.

use super::instances::{is_instance_fact, named_constants, reference_domain, rule_texts, without_facts};
use super::replay::{OtherInstance, Replays};
use super::sokoban::{self, SokobanProof};
use super::verdict::{add_note, are_proved, conclude, open_claims};
use crate::check::explored::Explored;
use crate::check::finding::{Diagnosis, RuledOut};
use crate::check::mapping::{GoalForm, Mapping, Unmapped};
use crate::diagnostic::Code;
use crate::hash::{Map, Set};
use crate::logic::{Clause, Functor, Symbol, Term, distinct};
use crate::proof::{Claim, CounterInstance, Domain, Induction, Obligation, Sample};
use crate::search::Budget;
use crate::stop::Stop;
use crate::theory::{ActionTheory, PLANNER_ROOTS, Theory, objects, start_symbol};

/// The reference's own states from which it is guessed what an instance looks like.
const MOST_SAMPLE_STATES: usize = 400;
/// With more atoms in those than this, fewer are taken.
const MOST_SAMPLE_ATOMS: usize = 20_000;
const DYNAMICS: [Functor; 2] = [Functor::POSS, Functor::DECLARATION];

/// A reference of the user's own, with what is worked out about it once for all the theories that are compared with it.
#[derive(Clone)]
pub struct ReferenceTheory {
    theory: Theory,
    domain: Domain,
    /// If it is proved to be Sokoban, and declares no invariant that some level breaks.
    sokoban: Option<Mapping>,
    /// What that proof asks of a level.
    conditions: Vec<String>,
}

impl ReferenceTheory {
    pub fn new(theory: Theory, budget: &Budget) -> Result<Self, Stop> {
        let action_theory = ActionTheory::new(&theory);
        let mut sokoban =
            Mapping::find(&theory, budget)?.ok().filter(|it| it.is_faithful && it.has_regular_map);
        let mut conditions = Vec::new();
        if let Some(mapping) = &mut sokoban {
            let declared =
                distinct(action_theory.invariants().iter().map(|it| theory.terms.arguments(it.head)[0]))
                    .len();
            let proof = SokobanProof::of(mapping, budget)?;
            conditions = proof.conditions;
            let is_sokoban = are_proved(&proof.obligations)
                && (declared == 0
                    || sokoban::proved_invariants(mapping, budget)?.is_some_and(|it| it.len() == declared));
            sokoban = sokoban.filter(|_| is_sokoban);
        }
        Ok(Self { domain: reference_domain(&action_theory), sokoban, conditions, theory })
    }

    pub fn is_sokoban(&self) -> bool {
        self.sokoban.is_some()
    }
}

/// Adds to the diagnosis of a theory's own instance. `explored` is the reference on that.
pub fn against_theory(
    theory: &Theory,
    mapping: &mut Result<Mapping, Unmapped>,
    reference: &mut ReferenceTheory,
    explored: &Explored,
    budget: &Budget,
    diagnosis: &mut Diagnosis,
) -> Result<(), Stop> {
    if let (Ok(mapping), Some(reference_mapping)) = (mapping, &mut reference.sokoban) {
        if !matches!(reference_mapping.goal, GoalForm::Rule) {
            mapping.treat_goal_as_instance();
        }
        let mut proof = SokobanProof::of(mapping, budget)?;
        proof.conditions.retain(|condition| !reference.conditions.contains(condition));
        proof.conditions.extend_from_slice(&reference.conditions);
        return sokoban::compare(theory, mapping, &proof, Some(reference_mapping), budget, diagnosis);
    }
    if diagnosis.has(Code::OtherNames) || diagnosis.has(Code::BehaviourDiffers) {
        return Ok(());
    }
    let action_theory = ActionTheory::new(theory);
    let sample_states = sample_states(explored);
    let ComparedDomain { domain, things, unshared } =
        ComparedDomain::new(&action_theory, reference, explored, &sample_states);
    let mut induction = Induction::new(&domain, &reference.domain, None, budget)?;
    let mut obligations = induction.agreement()?;
    accept_identical_rules(&domain, &reference.domain, &mut obligations);
    let has_own_goal = names_things_in_its_goal(&domain, &things)
        && obligations.iter().any(|it| it.claim == Claim::Goal && it.attempt.is_err());
    let mut open = open_claims(&mut induction, &obligations)?;
    if has_own_goal {
        open.retain(|claim| *claim != Claim::Goal);
        let reference_goal = &reference.domain.rules.rules.clauses(Functor::GOAL);
        // Beside a goal that is a rule for every instance, it remains a claim without a proof.
        if reference_goal.is_empty() || names_things_in_its_goal(&reference.domain, &things) {
            obligations.retain(|obligation| obligation.claim != Claim::Goal);
        }
    }
    diagnosis.generality.has_own_goal = has_own_goal;
    diagnosis.generality.scope = "every well-formed instance".into();
    let mut replays = Replays::new(&action_theory, diagnosis, budget);
    if let Some(functor) = unshared.filter(|_| !are_proved(&obligations)) {
        let message = format!(
            "no other instance was tried, since the reference does not say what {} would be there",
            action_theory.name(functor)
        );
        add_note(theory, Code::OneInstance, action_theory.first_span(functor), &message, diagnosis);
    } else {
        let mut search =
            InstanceSearch { induction, domain: &domain, reference, compares_goals: !has_own_goal, budget };
        let searched = search.run(&open, explored, sample_states, &mut replays);
        // A fault that has been found is kept, though there was no time to look for more.
        if replays.refuted.is_empty() {
            diagnosis.generality.ruled_out = searched?.map(RuledOut::Objects);
        }
    }
    diagnosis.generality.rests_on_a_guess = diagnosis.matches_reference != Some(false)
        && !replays.findings.is_empty()
        && reference.theory.rules.clauses(Functor::INVARIANT).is_empty();
    conclude(theory, &obligations, replays, diagnosis);
    Ok(())
}

/// A theory without the facts that an instance of its reference would replace.
struct ComparedDomain {
    domain: Domain,
    /// The objects of the reference's own instance, as text.
    things: Set<String>,
    /// A predicate that depends on the instance, and that the reference does not have.
    unshared: Option<Functor>,
}

impl ComparedDomain {
    fn new(
        theory: &ActionTheory,
        reference: &ReferenceTheory,
        explored: &Explored,
        states: &[&[Term]],
    ) -> Self {
        let their_terms = explored.reasoner.terms();
        let values: Set<&Term> =
            states.iter().copied().flatten().flat_map(|&atom| their_terms.arguments(atom)).collect();
        let things: Set<String> = values.into_iter().map(|&value| their_terms.show(value)).collect();
        let mut terms = theory.terms.clone();
        let import = |&functor: &Functor| terms.import_functor(&reference.theory.terms, functor);
        let mut given: Set<Functor> = reference.domain.given.iter().map(import).collect();
        let is_fixed_there = |functor: Functor| {
            let name = reference.theory.terms.find_symbol(theory.terms.name(functor.0));
            name.is_some_and(|name| {
                !reference.domain.rules.rules.clauses(Functor(name, functor.1)).is_empty()
            })
        };
        let names_a_thing = |fact: &Clause| {
            theory.terms.arguments(fact.head).iter().any(|&value| things.contains(&theory.terms.show(value)))
        };
        let own: Vec<Functor> =
            theory.used_predicates().filter(|&it| !given.contains(&it) && !is_fixed_there(it)).collect();
        let has_instance_facts = |&functor: &Functor| {
            (theory.is_static(functor) || theory.is_fluent(functor))
                && theory.facts(functor).any(names_a_thing)
        };
        given.extend(own.iter().copied().filter(has_instance_facts));
        let unshared = own.into_iter().find(|&it| given.contains(&it) || theory.is_fluent(it));
        // The facts of a file without an instance are there beside every instance.
        let mut domain = if theory.has_instance() {
            without_facts(theory, given)
        } else {
            Domain::of(theory, given, |_| false)
        };
        domain.rules.terms = terms;
        Self { domain, things, unshared }
    }
}

fn names_things_in_its_goal(domain: &Domain, things: &Set<String>) -> bool {
    named_constants(domain, &[Functor::GOAL])
        .into_iter()
        .any(|constant| things.contains(&domain.rules.terms.show(constant)))
}

fn sample_states(explored: &Explored) -> Vec<&[Term]> {
    let nodes = &explored.graph.nodes;
    let most = MOST_SAMPLE_STATES
        .min(MOST_SAMPLE_ATOMS / nodes.first().map_or(1, |start| start.atoms.len() + 1))
        .max(1);
    nodes.iter().step_by(nodes.len().div_ceil(most).max(1)).map(|node| &node.atoms[..]).collect()
}

/// The same clauses do the same, whatever they are made of.
fn accept_identical_rules(ours: &Domain, theirs: &Domain, obligations: &mut [Obligation]) {
    if are_proved(obligations) {
        return;
    }
    let are_identical = |roots: &[Functor]| {
        rule_texts(ours, &[roots, &ours.used_fluents()].concat())
            == rule_texts(theirs, &[roots, &theirs.used_fluents()].concat())
    };
    let [same_actions, same_goal] = [&DYNAMICS[..], &PLANNER_ROOTS].map(are_identical);
    for obligation in obligations
        .iter_mut()
        .filter(|it| it.matters && if it.claim == Claim::Goal { same_goal } else { same_actions })
    {
        obligation.attempt = Ok(());
    }
}

/// Has the solver find the smallest instance that refutes each claim without a proof.
struct InstanceSearch<'a> {
    induction: Induction<'a>,
    domain: &'a Domain,
    reference: &'a ReferenceTheory,
    compares_goals: bool,
    budget: &'a Budget<'a>,
}

impl InstanceSearch<'_> {
    /// Returns the number of objects up to which no instance refutes any claim, if that is known.
    fn run(
        &mut self,
        open: &[Claim],
        explored: &Explored,
        states: Vec<&[Term]>,
        replays: &mut Replays,
    ) -> Result<Option<usize>, Stop> {
        if open.iter().all(|claim| replays.refuted.contains(claim)) || replays.has_failed {
            return Ok(None);
        }
        let reference = &self.reference.domain;
        let action_theory = ActionTheory::new(&self.reference.theory);
        let clauses = action_theory
            .predicates()
            .filter(|it| !action_theory.is_fluent(it.functor))
            .flat_map(|it| it.clauses());
        let static_facts: Vec<Term> = clauses
            .filter(|it| is_instance_fact(&action_theory, &reference.given, it))
            .map(|it| it.head)
            .collect();
        let roots = [&DYNAMICS[..], &reference.fluents].concat();
        let mut named = named_constants(reference, &roots);
        let values: Set<&Term> = static_facts
            .iter()
            .chain(states.iter().copied().flatten())
            .flat_map(|&it| explored.reasoner.terms().arguments(it))
            .collect();
        named.retain(|constant| values.contains(constant));
        let states = if action_theory.has_instance() { states } else { Vec::new() };
        let space = self.induction.instances_like(&Sample {
            terms: explored.reasoner.terms(),
            static_facts: &static_facts,
            states,
            named: &named,
        });
        let mut ruled_out = Some(usize::MAX);
        for claim in open {
            if replays.refuted.contains(claim) {
                continue;
            }
            match self.induction.counter_instance(claim, &space)? {
                CounterInstance::Found(facts) => {
                    ruled_out = None;
                    self.replay(&facts, replays)?;
                }
                CounterInstance::NoneUpTo(objects) => ruled_out = ruled_out.min(Some(objects)),
                CounterInstance::Undecided => ruled_out = None,
            }
        }
        Ok(ruled_out)
    }

    /// The solver takes arithmetic for any relation at all, so only a replay shows that the instance is one.
    fn replay(&mut self, facts: &[Term], replays: &mut Replays) -> Result<(), Stop> {
        let mut domain = self.domain.clone();
        domain.rules.terms.clone_from(self.induction.terms());
        let mut reference = self.reference.domain.clone();
        let their_start = reference.rules.terms.compound(start_symbol(reference.successor), &[]);
        for &fact in facts {
            let terms = &mut reference.rules.terms;
            let mut head = terms.import(&domain.rules.terms, fact, &mut Map::default());
            if let Some(fluent) = terms.functor(head).filter(|it| reference.fluents.contains(it)) {
                let arguments = [objects(head, terms), &[their_start]].concat();
                head = terms.compound(fluent.0, &arguments);
            }
            _ = reference.rules.add(Clause::fact(head));
        }
        let mut start = Explored::unexplored(reference.rules.clone(), self.budget)?;
        for name in start.invariant_names().unwrap_or_default() {
            if !start.reasoner.holds(Symbol::INVARIANT, &[name, their_start], &start.start).unwrap_or(false) {
                return Ok(());
            }
        }
        domain.remove(Functor::INVARIANT);
        if !self.compares_goals {
            reference.remove(Functor::GOAL);
        }
        let facts: Vec<Clause> = facts.iter().copied().map(Clause::fact).collect();
        replays.run(OtherInstance { domain: &domain, facts: &facts, level: None }, reference.rules, 1)?;
        Ok(())
    }
}

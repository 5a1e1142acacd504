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

/// A teacher's reference, with what is worked out about it once for all the theories that are compared with it.
#[derive(Clone)]
pub struct Teacher {
    theory: Theory,
    domain: Domain,
    /// If it is proved to be Sokoban, and declares no invariant that some level breaks.
    sokoban: Option<Mapping>,
}

impl Teacher {
    pub fn new(theory: Theory, budget: &Budget) -> Result<Self, Stop> {
        let reading = ActionTheory::new(&theory);
        let mut sokoban =
            Mapping::find(&theory, budget)?.ok().filter(|it| it.is_faithful && it.has_regular_map);
        if let Some(mapping) = &mut sokoban {
            let declared =
                distinct(reading.invariants().iter().map(|it| theory.terms.arguments(it.head)[0])).len();
            let is_sokoban = are_proved(&SokobanProof::of(mapping, budget)?.obligations)
                && (declared == 0
                    || sokoban::proved_invariants(mapping, budget)?.is_some_and(|it| it.len() == declared));
            sokoban = sokoban.filter(|_| is_sokoban);
        }
        Ok(Self { domain: reference_domain(&reading), sokoban, theory })
    }

    pub fn is_sokoban(&self) -> bool {
        self.sokoban.is_some()
    }
}

/// Adds to the diagnosis of a theory's own instance. `explored` is the reference on that.
pub fn against_theory(
    theory: &Theory,
    mapping: &mut Result<Mapping, Unmapped>,
    teacher: &mut Teacher,
    explored: &Explored,
    budget: &Budget,
    diagnosis: &mut Diagnosis,
) -> Result<(), Stop> {
    if let (Ok(mapping), Some(model)) = (mapping, &mut teacher.sokoban) {
        if !matches!(model.goal, GoalForm::Rule) {
            mapping.take_goal_for_the_levels();
        }
        let proof = SokobanProof::of(mapping, budget)?;
        return sokoban::compare(theory, mapping, &proof, Some(model), budget, diagnosis);
    }
    if diagnosis.has(Code::OtherNames) || diagnosis.has(Code::BehaviourDiffers) {
        return Ok(());
    }
    let reading = ActionTheory::new(theory);
    let sample_states = sample_states(explored);
    let mut terms = theory.terms.clone();
    let mut known = Map::default();
    let values =
        sample_states.iter().copied().flatten().flat_map(|&atom| explored.reasoner.terms().arguments(atom));
    let things: Set<Term> =
        values.map(|&value| terms.import(explored.reasoner.terms(), value, &mut known)).collect();
    let mut given: Set<Functor> =
        teacher.domain.given.iter().map(|&it| terms.import_functor(&teacher.theory.terms, it)).collect();
    let names_a_thing =
        |fact: &Clause| theory.terms.arguments(fact.head).iter().any(|value| things.contains(value));
    let mut own_facts = reading
        .used_predicates()
        .filter(|&it| !given.contains(&it) && (reading.is_static(it) || reading.is_fluent(it)));
    let own_facts: Vec<Functor> =
        own_facts.by_ref().filter(|&it| reading.facts(it).any(names_a_thing)).collect();
    let is_fixed_there = |functor: &Functor| {
        let name = teacher.theory.terms.find_symbol(theory.terms.name(functor.0));
        name.is_some_and(|name| !teacher.domain.rules.rules.clauses(Functor(name, functor.1)).is_empty())
    };
    let own_facts: Vec<Functor> = own_facts.into_iter().filter(|it| !is_fixed_there(it)).collect();
    given.extend(&own_facts);
    let mut domain = without_facts(&reading, given);
    domain.rules.terms = terms;
    let mut induction = Induction::new(&domain, &teacher.domain, None, budget)?;
    let mut obligations = induction.agreement()?;
    accept_identical_rules(&domain, &teacher.domain, &mut obligations);
    let goal_names_things = named_constants(&domain, &[Functor::GOAL]).iter().any(|it| things.contains(it));
    if goal_names_things && obligations.iter().any(|it| it.claim == Claim::Goal && it.attempt.is_err()) {
        obligations.retain(|obligation| obligation.claim != Claim::Goal);
        diagnosis.generality.has_own_goal = true;
    }
    diagnosis.generality.scope = "every well-formed instance".into();
    let mut replays = Replays::new(&reading, diagnosis, budget);
    if let Some(&functor) = own_facts.first().filter(|_| !are_proved(&obligations)) {
        let message = format!(
            "no other instance was tried, since the reference has no facts of {}",
            reading.name(functor)
        );
        add_note(theory, Code::OneInstance, reading.first_span(functor), &message, diagnosis);
    } else {
        let open = open_claims(&mut induction, &obligations)?;
        let mut search = InstanceSearch {
            induction,
            domain: &domain,
            teacher,
            compares_goals: !diagnosis.generality.has_own_goal,
            budget,
        };
        let searched = search.run(&open, explored, sample_states, &mut replays);
        // A fault that has been found is kept, though there was no time to look for more.
        if replays.refuted.is_empty() {
            diagnosis.generality.ruled_out = searched?.map(RuledOut::Objects);
        }
    }
    diagnosis.generality.rests_on_a_guess = diagnosis.matches_reference != Some(false)
        && !replays.findings.is_empty()
        && teacher.theory.rules.clauses(Functor::INVARIANT).is_empty();
    conclude(theory, &obligations, replays, diagnosis);
    Ok(())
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
    teacher: &'a Teacher,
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
        let reference = &self.teacher.domain;
        let reading = ActionTheory::new(&self.teacher.theory);
        let clauses =
            reading.predicates().filter(|it| !reading.is_fluent(it.functor)).flat_map(|it| it.clauses());
        let static_facts: Vec<Term> =
            clauses.filter(|it| is_instance_fact(&reading, &reference.given, it)).map(|it| it.head).collect();
        let roots = [&DYNAMICS[..], &reference.fluents].concat();
        let mut named = named_constants(reference, &roots);
        let values: Set<&Term> = static_facts
            .iter()
            .chain(states.iter().copied().flatten())
            .flat_map(|&it| explored.reasoner.terms().arguments(it))
            .collect();
        named.retain(|constant| values.contains(constant));
        let states = if reading.has_instance() { states } else { Vec::new() };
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
            ruled_out = ruled_out.min(match self.induction.counter_instance(claim, &space)? {
                CounterInstance::Found(facts) => self.replay(&facts, replays).map(|()| None)?,
                CounterInstance::NoneUpTo(objects) => Some(objects),
                CounterInstance::Undecided => None,
            });
        }
        Ok(ruled_out)
    }

    /// The solver takes arithmetic for any relation at all, so only a replay shows that the instance is one.
    fn replay(&mut self, facts: &[Term], replays: &mut Replays) -> Result<(), Stop> {
        let mut domain = self.domain.clone();
        domain.rules.terms.clone_from(self.induction.terms());
        let mut reference = self.teacher.domain.clone();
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

//! Whether a theory is Sokoban on every level: by a proof, or else by a search of the small levels.

use super::replay::{OtherInstance, Replay, Replays};
use super::small_levels::SmallLevels;
use super::verdict::{add_note, are_proved, conclude, open_claims};
use crate::check::against::unused_fluent;
use crate::check::finding::{Diagnosis, RuledOut};
use crate::check::mapping::{
    GoalForm, GridLevel, Mapping, ReferenceGoal, ReferenceTargets, Restatement, Unmapped,
};
use crate::diagnostic::Code;
use crate::hash::Map;
use crate::logic::{Clause, Functor, Term, Terms, distinct};
use crate::proof::{Claim, Induction, Obligation, Obstacle};
use crate::search::Budget;
use crate::sokoban::facts::{has_built_in_names, own_level};
use crate::sokoban::{Level, Step};
use crate::stop::Stop;
use crate::text::listed;
use crate::theory::{ActionTheory, Theory};

/// The levels that a proof is tried out on as well have up to so many cells. A rule may stop with an error, which logic does not see.
const CELLS_AFTER_A_PROOF: usize = 3;
/// Once there is one fault to mend, levels of more cells are not searched for another.
const CELLS_AFTER_A_FAULT: usize = 4;
const MOST_CELLS: usize = 5;
/// The most states that are explored, over all levels. A theory that is costly to copy gets fewer.
const MOST_WORK: usize = 2500;
const TERMS_PER_STATE: usize = 2000;
/// For a theory whose future may depend on more than where things are, so that one step shows too little.
const STATES_OF_A_LEVEL: usize = 8;

/// What has been proved of a theory under a mapping.
pub struct SokobanProof {
    pub obligations: Vec<Obligation>,
    open: Vec<Claim>,
    /// The targets that the goal is proved to ask for on the theory's own level.
    own_level: Option<GridLevel>,
    /// What it asks of a level, as in "with as many targets as crates".
    pub conditions: Vec<String>,
}

/// A theory whose own level the tuned engine can solve in its place.
pub struct ProvedSokoban {
    pub level: Level,
    mapping: Mapping,
}

impl SokobanProof {
    pub fn of(mapping: &mut Mapping, budget: &Budget) -> Result<Self, Stop> {
        let has_one_each = mapping.has_one_target_each();
        let targets = if has_one_each { ReferenceTargets::OneEach } else { ReferenceTargets::Any };
        let mut proof = Self::of_the_claims(mapping, targets, budget)?;
        if has_one_each && are_proved(&proof.obligations) && !is_right_for_any_targets(mapping, budget)? {
            proof.conditions.push("one target for each crate".into());
        }
        if mapping.has_fixed_crates {
            proof.conditions.push("no other crates than its own".into());
        }
        if mapping.could_own_targets() && matches!(mapping.goal, GoalForm::Rule) {
            proof.conditions.push("targets that any crate may use".into());
        }
        let as_facts = |&functor: &Functor| {
            format!("{} given as facts", mapping.domain.rules.terms.show_functor(functor))
        };
        proof.conditions.extend(mapping.computed.iter().map(as_facts));
        match &mapping.goal {
            GoalForm::Absent => {}
            GoalForm::Rule => proof.prove_goal_by_counting(mapping, budget)?,
            GoalForm::OfTheLevel(targets) => {
                let level = GridLevel { targets: targets.clone(), ..mapping.level.clone() };
                proof.own_level = asks_for_targets(mapping, &level, budget)?.then_some(level);
            }
        }
        Ok(proof)
    }

    fn of_the_claims(
        mapping: &mut Mapping,
        targets: ReferenceTargets,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (reference, built_in) =
            Restatement::new(mapping, reference_goal(mapping)).for_proofs(mapping, targets);
        let mut induction = Induction::new(&mapping.domain, &reference, Some(built_in), budget)?;
        let mut obligations = induction.agreement()?;
        let obstacle = match mapping.board_rule {
            Some(_) => Some("a rule about its own board"),
            None => {
                (!mapping.has_both_axes).then_some("a map that its own level shows in only one direction")
            }
        };
        if let Some(obstacle) = obstacle {
            obligations.iter_mut().for_each(|obligation| obligation.attempt = Err(Obstacle::of(obstacle)));
        }
        let open = open_claims(&mut induction, &obligations)?;
        Ok(Self { obligations, open, own_level: None, conditions: Vec::new() })
    }

    /// "Every target has a crate" says the same as "every crate is on a target" if there are as many of each.
    fn prove_goal_by_counting(&mut self, mapping: &mut Mapping, budget: &Budget) -> Result<(), Stop> {
        let may_count =
            mapping.has_both_axes && mapping.board_rule.is_none() && has_a_target_for_each(&mapping.level);
        let mut needs_equal_counts = false;
        if self.open.contains(&Claim::Goal) && may_count {
            let (reference, built_in) = Restatement::new(mapping, ReferenceGoal::TargetsAreFilled)
                .for_proofs(mapping, ReferenceTargets::Any);
            needs_equal_counts =
                Induction::new(&mapping.domain, &reference, Some(built_in), budget)?.proves_goal()?;
        }
        if needs_equal_counts {
            self.conditions.push("as many targets as crates".into());
            self.open.retain(|claim| *claim != Claim::Goal);
            self.obligations
                .iter_mut()
                .filter(|it| it.claim == Claim::Goal)
                .for_each(|it| it.attempt = Ok(()));
        }
        self.own_level = (!self.open.contains(&Claim::Goal)).then(|| mapping.level.clone());
        Ok(())
    }

    /// Whether it leaves nothing to compare on the theory's own level.
    pub fn covers_the_own_level(&self, mapping: &Mapping) -> bool {
        let covers_the_goal = mapping.level.targets.is_empty() || matches!(mapping.goal, GoalForm::Rule);
        mapping.has_regular_map
            && mapping.has_regular_start
            && covers_the_goal
            && are_proved(&self.obligations)
    }
}

/// For a theory that is proved where each crate has one target.
fn is_right_for_any_targets(mapping: &mut Mapping, budget: &Budget) -> Result<bool, Stop> {
    let goal = reference_goal(mapping);
    if !mapping.reads_targets && goal == ReferenceGoal::None {
        return Ok(true);
    }
    let (reference, built_in) = Restatement::new(mapping, goal).for_proofs(mapping, ReferenceTargets::Any);
    let mut induction = Induction::new(&mapping.domain, &reference, Some(built_in), budget)?;
    Ok(if mapping.reads_targets { are_proved(&induction.agreement()?) } else { induction.proves_goal()? })
}

fn reference_goal(mapping: &Mapping) -> ReferenceGoal {
    if let GoalForm::Rule = mapping.goal { ReferenceGoal::BuiltIn } else { ReferenceGoal::None }
}

/// Whether all its targets are open, and there are as many as crates.
fn has_a_target_for_each(level: &GridLevel) -> bool {
    level.targets.len() == level.crates.len() && level.targets.iter().all(|target| target.owner.is_none())
}

/// Whether a goal that belongs to the level is proved to be Sokoban's, with the targets of this one.
fn asks_for_targets(mapping: &mut Mapping, level: &GridLevel, budget: &Budget) -> Result<bool, Stop> {
    let mut domain = mapping.domain.clone();
    domain.rules = domain.with(&mapping.own_goal);
    let mut goals = vec![ReferenceGoal::BuiltIn];
    if has_a_target_for_each(level) {
        goals.insert(0, ReferenceGoal::TargetsAreFilled);
    }
    // The proof would give its target facts the goal's targets in place of their own.
    let reads_other_targets = mapping.goal_reads_targets || mapping.reads_targets;
    for goal in goals.into_iter().filter(|_| !level.targets.is_empty() && !reads_other_targets) {
        let (reference, built_in) =
            Restatement::new(mapping, goal).for_proofs(mapping, ReferenceTargets::Of(level));
        if Induction::new(&domain, &reference, Some(built_in), budget)?.proves_goal()? {
            return Ok(true);
        }
    }
    Ok(false)
}

impl ProvedSokoban {
    /// None unless Poss, the fluents and the goal are all proved, and the theory's own level is well formed.
    pub fn of(theory: &Theory, budget: &Budget) -> Result<Option<Self>, Stop> {
        let Ok(mut mapping) = Mapping::find(theory, budget)? else { return Ok(None) };
        if !(mapping.has_regular_map && mapping.has_regular_start && mapping.is_faithful) {
            return Ok(None);
        }
        let proof = SokobanProof::of(&mut mapping, budget)?;
        let Some(level) = proof.own_level.filter(|_| are_proved(&proof.obligations)) else { return Ok(None) };
        let layout =
            mapping.lay_out(&level).map(|laid_out| laid_out.0).filter(|layout| layout.stranded.is_none());
        Ok(layout.map(|layout| Self { level: layout.binding.level, mapping }))
    }

    /// The theory's actions for the engine's steps, in these terms.
    pub fn actions_for(&mut self, steps: &[Step], terms: &mut Terms) -> Option<Vec<Term>> {
        let actions = self.mapping.actions_for(steps)?;
        let mut known = Map::default();
        Some(
            actions
                .into_iter()
                .map(|action| terms.import(self.mapping.terms(), action, &mut known))
                .collect(),
        )
    }
}

/// What `--against sokoban` means on the theory's own level. None if the two cannot be compared there.
/// The error says why the theory cannot be read as Sokoban.
pub fn own_reference(
    theory: &Theory,
    mapping: &mut Result<Mapping, Unmapped>,
    axioms: &Theory,
) -> Result<Option<Theory>, Stop> {
    match mapping {
        Ok(mapping) if mapping.has_regular_map => {
            let goal =
                if mapping.level.targets.is_empty() { ReferenceGoal::None } else { ReferenceGoal::BuiltIn };
            Ok(Some(Restatement::new(mapping, goal).for_levels().on(&mapping.level.clone(), mapping)))
        }
        // The built-in axioms take any map as it is.
        _ if has_built_in_names(theory) => own_level(theory, axioms),
        Ok(_) => Ok(None),
        Err(Unmapped { reason, span }) => {
            Err(theory.error(*span, format!("the theory cannot be read as Sokoban: {reason}")).into())
        }
    }
}

/// Adds to the diagnosis of a theory's own instance. `proof` is the mapping's, if that has been worked out.
pub fn against_sokoban(
    theory: &Theory,
    mapping: &mut Result<Mapping, Unmapped>,
    proof: Option<SokobanProof>,
    budget: &Budget,
    diagnosis: &mut Diagnosis,
) -> Result<(), Stop> {
    match mapping {
        Ok(mapping) => {
            let was_compared = mapping.has_regular_map || has_built_in_names(theory);
            let proof = proof.map_or_else(|| SokobanProof::of(mapping, budget), Ok)?;
            compare(theory, mapping, &proof, None, budget, diagnosis)?;
            if !was_compared {
                let message = "the facts of the theory's own level are not quite those of a grid, so only its rules were compared";
                add_note(theory, Code::PartlyCompared, None, message, diagnosis);
            }
        }
        Err(Unmapped { reason, span }) => {
            add_note(
                theory,
                Code::OneInstance,
                *span,
                &format!("no other level was compared, since {reason}"),
                diagnosis,
            );
        }
    }
    Ok(())
}

/// `reference_mapping` is the mapping of a reference that has been proved to be Sokoban.
pub fn compare(
    theory: &Theory,
    mapping: &mut Mapping,
    proof: &SokobanProof,
    reference_mapping: Option<&mut Mapping>,
    budget: &Budget,
    diagnosis: &mut Diagnosis,
) -> Result<(), Stop> {
    let action_theory = ActionTheory::new(theory);
    diagnosis.generality.glossary = mapping.glossary();
    let with = if proof.conditions.is_empty() { "" } else { " with " };
    diagnosis.generality.scope = format!("every Sokoban level{with}{}", listed(&proof.conditions));
    diagnosis.generality.covers_every_level =
        proof.conditions.is_empty() && matches!(mapping.goal, GoalForm::Rule);
    if let Some(functor) = mapping.board_rule {
        let message = format!(
            "no other level was compared, since a rule of {} is about its own board",
            action_theory.name(functor)
        );
        add_note(theory, Code::OneInstance, action_theory.first_span(functor), &message, diagnosis);
        return Ok(());
    }
    diagnosis.generality.has_own_goal =
        matches!(mapping.goal, GoalForm::OfTheLevel(_)) && proof.own_level.is_none();

    let mut replays = Replays::new(&action_theory, diagnosis, budget);
    let reference_mapping = reference_mapping.and_then(|reference_mapping| {
        mapping.has_vocabulary_of(reference_mapping).then_some(reference_mapping)
    });
    let searched = LevelSearch::new(mapping, reference_mapping, proof).run(&mut replays, diagnosis);
    // A fault that has been found is kept, though there was no time to look for more.
    if replays.findings.is_empty() && diagnosis.matches_reference != Some(false) {
        searched?;
    }
    conclude(theory, &proof.obligations, replays, diagnosis);
    let used = mapping.domain.used_fluents();
    for &fluent in mapping.helpers.iter().filter(|fluent| !used.contains(fluent)) {
        diagnosis.findings.push(
            unused_fluent(&action_theory, fluent, "has no counterpart in Sokoban").finish(theory, None),
        );
    }
    Ok(())
}

/// Looks for the smallest level that refutes each claim without a proof.
struct LevelSearch<'a> {
    mapping: &'a mut Mapping,
    /// A reference in the same vocabulary tells better than the built-in one which clause is at fault.
    reference_mapping: Option<&'a mut Mapping>,
    reference: Restatement,
    open: &'a [Claim],
    states_of_a_level: usize,
    /// More than one choice of targets can matter.
    varies_targets: bool,
    copying: usize,
}

impl<'a> LevelSearch<'a> {
    fn new(
        mapping: &'a mut Mapping,
        reference_mapping: Option<&'a mut Mapping>,
        proof: &'a SokobanProof,
    ) -> Self {
        let goal = reference_goal(mapping);
        let used = mapping.domain.used_fluents();
        let looks_back =
            proof.obligations.iter().any(|it| it.attempt.as_ref().is_err_and(Obstacle::may_hide_history));
        let has_memory = looks_back || mapping.helpers.iter().any(|helper| used.contains(helper));
        Self {
            reference: Restatement::new(mapping, goal).for_levels(),
            open: &proof.open,
            states_of_a_level: if has_memory { STATES_OF_A_LEVEL } else { 1 },
            varies_targets: proof.open.contains(&Claim::Goal)
                || mapping.reads_targets && !proof.open.is_empty(),
            copying: 0,
            mapping,
            reference_mapping,
        }
    }

    fn run(&mut self, replays: &mut Replays, diagnosis: &mut Diagnosis) -> Result<(), Stop> {
        let levels = SmallLevels::new(self.mapping, MOST_CELLS, !self.open.is_empty());
        let mut domain = self.mapping.domain.clone();
        domain.remove(Functor::INVARIANT);
        let tried = diagnosis.generality.levels.insert(0);
        for cells in 2..=MOST_CELLS {
            // Every layout is tried once before any is tried with other targets.
            for choices in [0..1, 1..usize::MAX] {
                for layout in levels.layouts(cells) {
                    if choices.start > 0 && !(self.varies_targets && self.needs_targets(replays)) {
                        break;
                    }
                    for targets in levels.target_places(&layout).iter().take(choices.end).skip(choices.start)
                    {
                        if self.is_done(cells, replays) {
                            return Ok(());
                        }
                        let level = levels.level(&layout, targets, self.mapping);
                        let facts = self.mapping.facts_of(&level);
                        if domain.rules.terms.count() != self.mapping.terms().count() {
                            domain.rules.terms.clone_from(self.mapping.terms());
                        }
                        self.copying += domain.rules.terms.count() / TERMS_PER_STATE;
                        let reference = self.reference_on(&level, &facts);
                        let instance = OtherInstance {
                            domain: &domain,
                            facts: &facts,
                            level: Some((&level, self.mapping)),
                        };
                        match replays.run(instance, reference, self.states_of_a_level)? {
                            Replay::Agrees => *tried += 1,
                            Replay::Undecided => return Ok(()),
                            Replay::Differs => {}
                        }
                    }
                }
            }
            if self.mapping.has_both_axes && replays.refuted.is_empty() && !self.open.is_empty() {
                diagnosis.generality.ruled_out = Some(RuledOut::Cells(cells));
            }
        }
        Ok(())
    }

    fn needs_targets(&self, replays: &Replays) -> bool {
        self.mapping.reads_targets || !replays.refuted.contains(&Claim::Goal)
    }

    fn is_done(&self, cells: usize, replays: &Replays) -> bool {
        let is_settled = self.open.iter().all(|claim| replays.refuted.contains(claim));
        let most_cells = match (is_settled, replays.refuted.is_empty()) {
            (true, true) => CELLS_AFTER_A_PROOF,
            (true, false) => 0,
            (false, true) => MOST_CELLS,
            (false, false) => CELLS_AFTER_A_FAULT,
        };
        replays.has_failed || cells > most_cells || replays.states + self.copying > MOST_WORK
    }

    fn reference_on(&mut self, level: &GridLevel, facts: &[Clause]) -> Theory {
        let Some(reference_mapping) = &self.reference_mapping else {
            return self.reference.on(level, self.mapping);
        };
        let mut domain = reference_mapping.domain.clone();
        domain.remove(Functor::INVARIANT);
        let mut known = Map::default();
        for fact in facts {
            let head = domain.rules.terms.import(&self.mapping.domain.rules.terms, fact.head, &mut known);
            _ = domain.rules.add(Clause { head, ..fact.clone() });
        }
        domain.rules
    }
}

/// The names of the declared invariants that hold on every level. None unless the theory's actions are Sokoban's.
pub fn proved_invariants(mapping: &mut Mapping, budget: &Budget) -> Result<Option<Vec<String>>, Stop> {
    let (reference, built_in) =
        Restatement::new(mapping, ReferenceGoal::None).for_proofs(mapping, ReferenceTargets::Any);
    let mut domain = mapping.domain.clone();
    domain.remove(Functor::GOAL);
    let mut induction = Induction::new(&domain, &reference, Some(built_in), budget)?;
    // An invariant may read a fluent that no plan depends on.
    if !mapping.has_both_axes
        || mapping.board_rule.is_some()
        || induction.agreement()?.iter().any(|obligation| obligation.attempt.is_err())
    {
        return Ok(None);
    }
    Ok(Some(
        distinct(induction.proved_invariants()?)
            .into_iter()
            .map(|name| induction.terms().show(name))
            .collect(),
    ))
}

//! Runs a theory and its reference on another instance, and keeps the faults that show there.

use crate::check::against::{Comparison, compare_by_name};
use crate::check::draft::{Draft, Witness};
use crate::check::explored::Explored;
use crate::check::finding::{Diagnosis, Finding};
use crate::check::grid::MapGrid;
use crate::check::mapping::{GridLevel, Mapping};
use crate::diagnostic::{Code, Severity, Span};
use crate::hash::Set;
use crate::logic::{Clause, Functor};
use crate::planner::Cutoff;
use crate::proof::{Claim, Domain};
use crate::search::Budget;
use crate::stop::Stop;
use crate::syntax::prolog::{listing, withdraw_at};
use crate::theory::{ActionTheory, Theory};

/// On so small an instance, a question that takes more than this is taken to be endless.
const MOST_EFFORT: u64 = 300_000;
const EFFORT_PER_STATE: u64 = 3000;

/// The search for faults on other instances, and what it has found.
pub struct Replays<'a> {
    /// With its own instance.
    theory: &'a ActionTheory<'a>,
    budget: &'a Budget<'a>,
    pub refuted: Set<Claim>,
    /// The clauses that have a finding, on any instance.
    blamed: Set<Option<Span>>,
    pub findings: Vec<Finding>,
    notes: Vec<Draft>,
    /// A rule could not be run on some instance, so no more are tried.
    pub has_failed: bool,
    /// How many states have been explored. A costly one counts as several.
    pub states: usize,
}

/// An instance in the theory's own terms.
pub struct OtherInstance<'a> {
    pub domain: &'a Domain,
    pub facts: &'a [Clause],
    /// The Sokoban level that the facts describe, if they do.
    pub level: Option<(&'a GridLevel, &'a mut Mapping)>,
}

/// What came of one instance.
pub enum Replay {
    Agrees,
    /// Some rule was too costly to run there.
    Undecided,
    Differs,
}

impl<'a> Replays<'a> {
    /// It goes on from what the theory's own instance has shown.
    pub fn new(theory: &'a ActionTheory<'a>, diagnosis: &Diagnosis, budget: &'a Budget) -> Self {
        let faults = || {
            diagnosis.findings.iter().filter(|it| {
                it.statement.code().is_difference() && it.statement.code() != Code::BehaviourDiffers
            })
        };
        Self {
            theory,
            budget,
            refuted: faults().filter_map(|finding| finding.claim.clone()).collect(),
            blamed: faults().map(|finding| theory.clause_around(finding.statement.span())).collect(),
            findings: Vec::new(),
            notes: Vec::new(),
            has_failed: diagnosis
                .findings
                .iter()
                .any(|it| it.statement.code() == Code::CannotRun && it.severity == Severity::Error),
            states: 0,
        }
    }

    /// `reference` has the same instance. With one state to explore, it compares the start and each action from there.
    pub fn run(
        &mut self,
        mut instance: OtherInstance,
        reference: Theory,
        most_states: usize,
    ) -> Result<Replay, Stop> {
        self.budget.alarm()().map_or(Ok(()), Err)?;
        let mut ours = Explored::unexplored(instance.domain.with(instance.facts), self.budget)?;
        ours.reasoner.limit_effort(MOST_EFFORT);
        ours.explore(most_states, self.budget)?;
        let mut theirs = Explored::new(reference, most_states, self.budget)?;
        self.states += ours.graph.explored.max(1) + (ours.reasoner.effort() / EFFORT_PER_STATE) as usize;
        for graph in [&ours.graph, &theirs.graph] {
            if let Some(Cutoff::Limit(limit)) = graph.cutoff {
                return Err(limit.into());
            }
        }
        if theirs.graph.fault.is_some() {
            return Ok(Replay::Undecided);
        }
        let program = ours.reasoner.theory.clone();
        let theory = ActionTheory::new(&program);
        let known = self.refuted.len();
        let comparison = compare_by_name(
            &theory,
            [&mut ours, &mut theirs],
            &mut self.refuted,
            &mut self.notes,
            self.budget,
        )?;
        let mut faults = match (comparison, &ours.graph.fault) {
            (Comparison::Differs(faults), _) => faults,
            (_, Some((error, actions))) => {
                self.has_failed = true;
                let error = error.clone().reclassified(Severity::Error, Code::CannotRun);
                vec![Draft::from(error).shown_by(Witness::undrawn(actions.clone()))]
            }
            _ if ours.graph.cutoff.as_ref().is_some_and(|cutoff| *cutoff != Cutoff::States) => {
                return Ok(Replay::Undecided);
            }
            _ if known == self.refuted.len() => return Ok(Replay::Agrees),
            _ => Vec::new(),
        };
        faults.retain(|fault| self.blamed.insert(self.theory.clause_around(fault.diagnostic.span())));
        let mut facts = instance.facts.to_vec();
        let mut domain = instance.domain.clone();
        let (noun, template) = match &mut instance.level {
            Some((level, mapping)) => {
                facts.extend(mapping.goal_of(level));
                domain.rules.terms.clone_from(mapping.terms());
                ("level", mapping.template(level, &mut ours.reasoner.theory.terms))
            }
            None => {
                let theory = ActionTheory::new(&ours.reasoner.theory);
                ("instance", MapGrid::find(&theory).and_then(|grid| grid.template_for(&theory, &ours.graph)))
            }
        };
        let [facts, playable] = self.texts_of(&domain, &facts);
        for mut fault in faults {
            fault.diagnostic.message_mut().insert_str(0, &format!("on another {noun}, "));
            fault.witness.iter_mut().for_each(|witness| witness.begin_with_the_start(&ours.graph));
            self.findings.push(Finding {
                instance: Some(facts.clone()),
                playable: Some(playable.clone()),
                is_on_a_small_level: instance.level.is_some(),
                ..fault.finish(&ours.reasoner.theory, template.as_ref())
            });
        }
        Ok(Replay::Differs)
    }

    /// An instance as Prolog, and then the theory's own text with that instance in place of its own.
    fn texts_of(&self, domain: &Domain, facts: &[Clause]) -> [String; 2] {
        let mut program = domain.with(facts);
        let terms = &program.terms;
        let mut empty: Vec<Functor> = domain.given.iter().copied().collect();
        empty.retain(|&functor| program.rules.clauses(functor).is_empty());
        empty.sort_unstable();
        let declarations: String =
            empty.into_iter().map(|it| format!(":- dynamic {}.\n", terms.show_functor(it))).collect();
        let facts: String = facts.iter().map(|fact| fact.to_prolog(terms) + "\n").collect();
        for predicate in self.theory.predicates() {
            let kept: Set<Option<Span>> =
                program.rules.clauses(predicate.functor).iter().map(|it| it.span).collect();
            let spans =
                predicate.clauses().iter().filter(|it| !kept.contains(&it.span)).filter_map(|it| it.span);
            withdraw_at(&mut program, predicate.functor, spans.collect());
        }
        [format!("{declarations}{facts}"), format!("{declarations}{}", listing(&program))]
    }

    /// Puts the findings after those of the theory's own instance, and adds the notes that are new.
    pub fn report(self, diagnosis: &mut Diagnosis) {
        if !self.findings.is_empty() {
            diagnosis.matches_reference = Some(false);
            // A difference in the shape of the state graph names no axiom, and these do.
            diagnosis.findings.retain(|finding| finding.statement.code() != Code::BehaviourDiffers);
        }
        let own =
            diagnosis.findings.iter().take_while(|finding| finding.statement.code().is_difference()).count();
        diagnosis.findings.splice(own..own, self.findings);
        for note in self.notes {
            let note = note.finish(self.theory.program, None);
            let is_known =
                |it: &Finding| it.code == note.code && it.statement.span() == note.statement.span();
            if !diagnosis.findings.iter().any(is_known) {
                diagnosis.findings.push(note);
            }
        }
    }
}

//! What a check says of a theory.

use serde::Serialize;

use crate::diagnostic::{Code, Diagnostic, Error, Severity};
use crate::diagram::Diagram;
use crate::proof::Claim;
use crate::text::{counted, listed};

/// More invariants than this are counted, and not named.
const MOST_NAMES: usize = 6;

/// What came of checking a theory.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Diagnosis {
    /// The likeliest cause comes first.
    pub findings: Vec<Finding>,
    /// How many states were explored.
    pub states: usize,
    /// Whether those are all the reachable ones.
    pub complete: bool,
    /// Its actions in Prolog's syntax, if one was found.
    pub shortest_plan: Option<Vec<String>>,
    /// The exploration came to its end, but Poss allows actions on other terms than the objects that it tried.
    pub(crate) is_complete_on_objects: bool,
    /// A plan that may not be the shortest, because the theory's actions cannot all be listed.
    pub(crate) unproven_plan: Option<Vec<String>>,
    /// Whether the theory behaves as the reference does wherever they were compared. None without one, or if they agree as far as they were explored.
    pub matches_reference: Option<bool>,
    /// For a theory with several numbered goals, what came of each. It then has no `shortest_plan` of its own.
    pub goals: Vec<NumberedGoal>,
    /// With a reference: whether the two agree on every well-formed instance.
    pub every_instance: Option<EveryInstance>,
    /// What that verdict covers.
    pub(crate) generality: Generality,
    /// The invariants that the theory declares.
    pub invariants: Vec<DeclaredInvariant>,
    /// Whether the theory has both a goal and a start.
    pub(crate) is_plannable: bool,
    /// The state graph in Graphviz's language, if that was asked for.
    pub(crate) dot: Option<String>,
}

/// One of a theory's numbered goals, and whether it can be reached.
#[derive(Debug)]
#[non_exhaustive]
pub struct NumberedGoal {
    /// Such as `goal_state(2, S)`.
    pub goal: String,
    /// Its actions in Prolog's syntax, if one was found.
    pub shortest_plan: Option<Vec<String>>,
    /// Whether it is proven that there is no plan.
    pub is_unsolvable: bool,
}

/// Whether a theory agrees with its reference on every well-formed instance. The worst comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EveryInstance {
    /// A finding shows an instance on which they differ.
    Refuted,
    /// There is neither a proof nor such an instance.
    Unknown,
    /// By induction over actions.
    Proved,
}

/// The details of an [`EveryInstance`].
#[derive(Debug, Default)]
pub struct Generality {
    /// The instances that a proof is about, as in "every Sokoban level".
    pub scope: String,
    /// A proof would hold for every Sokoban level, its goal included, without any further condition.
    pub covers_every_level: bool,
    /// What is known of each axiom.
    pub claims: Vec<(Claim, EveryInstance)>,
    /// The goal belongs to the theory's own instance, and was compared only there.
    pub has_own_goal: bool,
    /// The only faults are on instances that are well formed by a guess, since the reference declares no invariant.
    pub rests_on_a_guess: bool,
    pub ruled_out: Option<RuledOut>,
    /// On how many generated levels the two agree.
    pub levels: Option<usize>,
    /// Each of the theory's patterns, with what it was taken to mean in Sokoban.
    pub glossary: Vec<(String, String)>,
}

/// The size up to which no instance shows a difference.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RuledOut {
    Cells(usize),
    /// Not counting those that the rules name.
    Objects(usize),
}

/// An invariant that a theory declares.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct DeclaredInvariant {
    /// In Prolog's syntax.
    pub name: String,
    /// What is known of it.
    pub status: InvariantStatus,
}

/// What is known of a declared invariant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum InvariantStatus {
    /// It holds in every reachable state of every well-formed instance.
    Proved,
    /// It holds in every reachable state of this instance.
    Holds,
    /// A finding shows a state in which it fails.
    Broken,
    /// It holds in the states that were explored, which are not all.
    Unknown,
}

/// One thing that is wrong with a theory, or may be.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// How sure it is.
    pub severity: Severity,
    /// Its kind, such as `two-places`.
    pub code: &'static str,
    /// The sentence, with its file and line.
    pub statement: Diagnostic,
    /// What to try.
    pub advice: Option<String>,
    /// The shortest sequence of actions that shows it, in Prolog's syntax.
    pub trace: Option<Vec<String>>,
    /// What merely follows from it.
    pub consequences: Vec<String>,
    /// If it shows only on another instance: that one's facts, as Prolog. The trace starts from there.
    pub instance: Option<String>,
    /// The states that illustrate it, each with its caption.
    pub(crate) boards: Vec<(&'static str, Diagram)>,
    /// An action that may follow the trace in only one of the theory and its reference.
    pub(crate) disputed: Option<String>,
    /// The claim that it refutes.
    pub(crate) claim: Option<Claim>,
    /// With an `instance`: the theory's rules and those facts, as one file.
    pub(crate) playable: Option<String>,
    /// Its `instance` is one of the generated Sokoban levels, which owe nothing to the theory's own.
    pub(crate) is_on_a_small_level: bool,
    /// Where the message quotes the reference, the part before that.
    pub(crate) without_the_reference: Option<String>,
}

impl Diagnosis {
    /// For a theory that was not explored: a finding for each mistake in `error`.
    pub(crate) fn of(severity: Severity, code: Code, error: Error) -> Self {
        let findings = error.each().into_iter().map(|error| Finding::new(severity, code, error)).collect();
        Self { findings, ..Self::default() }
    }

    /// For a theory of which a limit let nothing be checked. `cause` says which limit.
    pub(crate) fn unchecked(file: &str, cause: &str) -> Self {
        Self::of(Severity::Note, Code::Limit, Error::new(file, format!("nothing was checked: {cause}")))
    }

    /// Adds a finding after the errors and warnings.
    pub(crate) fn add(&mut self, finding: Finding) {
        for invariant in &mut self.invariants {
            if matches!(&finding.claim, Some(Claim::Invariant(name)) if *name == invariant.name) {
                invariant.status = InvariantStatus::Broken;
            }
        }
        self.findings.insert(self.findings.len() - self.count(Severity::Note), finding);
    }

    /// Whether the reference that was asked for could not be made of the theory's facts.
    pub(crate) fn lacks_reference(&self) -> bool {
        self.has(Code::NoReference)
    }

    pub(crate) fn has(&self, code: Code) -> bool {
        self.findings.iter().any(|finding| finding.statement.code() == code)
    }

    /// Whether a limit of time, memory or work ended some part of the check, which a finding `limit` then names.
    /// That it found no error then says little.
    pub fn is_cut_short(&self) -> bool {
        self.has(Code::Limit)
    }

    /// Why a lack of errors would not mean that there are none, as a clause for a summary.
    pub(crate) fn caveat(&self) -> Option<String> {
        let states = counted(self.states, "state");
        if self.is_cut_short() {
            Some(format!("a limit cut the check short, after {states}"))
        } else if !self.complete && !self.is_complete_on_objects && self.states > 0 {
            Some(format!("only the first {states} {} checked", if self.states == 1 { "was" } else { "were" }))
        } else {
            None
        }
    }

    /// If it agrees with the reference, a sentence that says on what.
    pub(crate) fn agreement(&self) -> Option<String> {
        let Generality { scope, ruled_out, has_own_goal, .. } = &self.generality;
        if self.every_instance == Some(EveryInstance::Proved) {
            return Some(format!("It is proved to behave as the reference does on {scope}."));
        }
        self.matches_reference.filter(|&matches| matches)?;
        let agrees = "It behaves as the reference does on this instance";
        Some(match ruled_out {
            _ if *has_own_goal && self.has_proved_claims() => {
                format!("{agrees}, and its actions are proved to on {scope}.")
            }
            Some(RuledOut::Cells(cells)) => {
                format!("{agrees} and on every level of up to {cells} cells, which is no proof.")
            }
            Some(RuledOut::Objects(objects)) => {
                format!(
                    "{agrees} and on those like it with up to {}, which is no proof.",
                    counted(*objects, "object")
                )
            }
            None => format!("{agrees}."),
        })
    }

    /// Whether Poss and the fluents, and the goal unless that belongs to the instance, are proved right.
    pub(crate) fn has_proved_claims(&self) -> bool {
        let claims = &self.generality.claims;
        !claims.is_empty() && claims.iter().all(|claim| claim.1 == EveryInstance::Proved)
    }

    /// A sentence on the declared invariants that are not broken, if there are any.
    pub(crate) fn invariant_summary(&self) -> Option<String> {
        let kinds = [
            (InvariantStatus::Proved, "proved for every instance"),
            (InvariantStatus::Holds, "true in every state of this instance"),
            (InvariantStatus::Unknown, "not settled"),
        ];
        let mut parts = Vec::new();
        for (status, words) in kinds {
            let names: Vec<&str> =
                self.invariants.iter().filter(|it| it.status == status).map(|it| &*it.name).collect();
            match names.len() {
                0 => {}
                1 => parts.push(format!("The invariant {} is {words}.", names[0])),
                2..=MOST_NAMES => parts.push(format!("The invariants {} are {words}.", listed(&names))),
                count => parts.push(format!("{count} invariants are {words}.")),
            }
        }
        (!parts.is_empty()).then(|| parts.join(" "))
    }

    /// Whether it is proven that there is no plan, for any of the goals if they are numbered.
    pub fn is_unsolvable(&self) -> bool {
        if !self.goals.is_empty() {
            return self.goals.iter().all(|goal| goal.is_unsolvable);
        }
        let is_exhausted = self.is_plannable && self.complete && self.shortest_plan.is_none();
        is_exhausted || self.has(Code::NoPlan)
    }

    /// How many findings have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }
}

impl Finding {
    /// Its advice, if that is about a clause and names nothing of the instance.
    pub(crate) fn general_advice(&self) -> Option<&str> {
        let is_about_a_clause =
            matches!(self.statement.code(), Code::PossDiffers | Code::FluentDiffers | Code::GoalDiffers);
        self.advice.as_deref().filter(|_| is_about_a_clause)
    }

    pub(crate) fn new(severity: Severity, code: Code, statement: Diagnostic) -> Self {
        statement.reclassified(severity, code).into()
    }
}

impl From<Diagnostic> for Finding {
    fn from(mut statement: Diagnostic) -> Self {
        Self {
            severity: statement.severity(),
            code: statement.code().into(),
            advice: statement.advice_mut().take(),
            statement,
            trace: None,
            consequences: Vec::new(),
            instance: None,
            boards: Vec::new(),
            disputed: None,
            claim: None,
            playable: None,
            is_on_a_small_level: false,
            without_the_reference: None,
        }
    }
}

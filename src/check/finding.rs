//! What a check says of a theory.

use crate::diagnostic::{Code, Diagnostic, Error, Severity};
use crate::diagram::Diagram;
use crate::text::counted;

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
    /// With the built-in axioms as the reference, the levels that were compared beside the theory's own.
    pub(crate) other_levels: Option<OtherLevels>,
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

/// The generated levels on which a theory agrees with the built-in axioms.
#[derive(Clone, Copy, Debug)]
pub struct OtherLevels {
    pub count: usize,
    /// The goal was compared there too.
    pub with_goal: bool,
}

/// One thing that is wrong with a theory, or may be.
#[derive(Debug)]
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
        let agrees = "It behaves as the reference does on this instance";
        self.matches_reference.filter(|&matches| matches)?;
        Some(match self.other_levels {
            None => format!("{agrees}."),
            Some(OtherLevels { count: 0, .. }) => {
                "Only this instance was compared, and there it agrees with the reference.".into()
            }
            Some(OtherLevels { count, with_goal: true }) => {
                format!("{agrees} and on {}.", counted(count, "small level"))
            }
            Some(OtherLevels { count, with_goal: false }) => {
                format!("{agrees}, and its actions do on {}.", counted(count, "small level"))
            }
        })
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
        }
    }
}

//! The mark for one task of one submission, and those of a whole class on many threads.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::feedback::Confidentiality;
use super::folder::SubmissionFolder;
use super::hidden::{HiddenInstance, with_instance_of};
use super::model_solution::ModelSolution;
use super::scheme::{Scheme, Task};
use crate::check::{Diagnosis, EveryInstance, Finding};
use crate::diagnostic::{Code, Error, Severity};
use crate::files::{FileLocation, FileSystem};
use crate::search::{Budget, Limit, Pool};
use crate::stop::{Stop, catch_panic};
use crate::tasks::batch::each_in_order;
use crate::tasks::check::{CheckOptions, Checker, Reference};
use crate::tasks::puzzle::{Axioms, File, Puzzle};
use crate::theory::{ActionTheory, Theory};
use crate::watch;

/// What came of one task of one submission.
pub struct Mark {
    pub status: MarkStatus,
    pub points: f64,
    /// The mark is provisional, and a person should look at the submission.
    pub needs_review: bool,
    /// In words that the student may see. It is empty for a pass without doubt.
    pub reason: String,
    /// For the analysed.
    pub findings: Vec<Finding>,
    /// The same, as far as the student may see them.
    pub feedback: Vec<Finding>,
    /// A limit was reached that may be due to the memory that other jobs had.
    may_lack_memory: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum MarkStatus {
    Passed,
    Failed,
    Missing,
    Unreadable,
    /// A limit was reached, or the submission could not be compared with the reference.
    Undecided,
}

/// `emit` gets the marks of each submission, in the order given. Once the pool is cancelled, it gets those that are whole.
pub fn mark_each(
    scheme: &Scheme,
    submissions: &[PathBuf],
    time_limit: Option<Duration>,
    (threads, pool): (usize, &Pool),
    mut emit: impl FnMut(&Path, Vec<Mark>) + Send,
) {
    let tasks = scheme.tasks.len();
    let attempt = |job: usize| scheme.tasks[job % tasks].mark(&submissions[job / tasks], time_limit, pool);
    let mut marks = Vec::new();
    let mut submission = 0;
    let collect = |(job, mark): (usize, Mark)| {
        if job / tasks != std::mem::replace(&mut submission, job / tasks) {
            marks.clear();
        }
        marks.push(mark);
        if marks.len() == tasks {
            emit(&submissions[submission], std::mem::take(&mut marks));
        }
    };
    each_in_order(
        submissions.len() * tasks,
        (threads, pool),
        attempt,
        |mark| mark.may_lack_memory,
        |job, mark| (job, mark),
        collect,
    );
}

impl Mark {
    fn zero(status: MarkStatus, reason: impl Into<String>) -> Self {
        let needs_review = status == MarkStatus::Undecided;
        Self {
            status,
            points: 0.0,
            needs_review,
            reason: reason.into(),
            findings: Vec::new(),
            feedback: Vec::new(),
            may_lack_memory: false,
        }
    }

    /// The error is about the submission's own text.
    fn unreadable(error: Error) -> Self {
        let mut mark = Self::zero(MarkStatus::Unreadable, error.to_string());
        mark.findings = Diagnosis::of(Severity::Error, Code::Unreadable, error).findings;
        mark.feedback.clone_from(&mark.findings);
        mark
    }

    pub fn has_passed(&self) -> bool {
        self.status == MarkStatus::Passed
    }
}

impl Task {
    /// None if the pool was cancelled first.
    fn mark(&self, folder: &Path, time_limit: Option<Duration>, pool: &Pool) -> Option<Mark> {
        let budget = Budget::new(pool, watch::deadline_after(time_limit));
        let ended = catch_panic(|| budget.run(|| self.mark_within(folder, &budget)));
        let mark = match ended.unwrap_or_else(|reason| Ok(Mark::zero(MarkStatus::Undecided, reason))) {
            Ok(mark) => mark,
            Err(Stop::Limit(limit)) => Mark {
                may_lack_memory: limit == Limit::Memory,
                ..Mark::zero(MarkStatus::Undecided, watch::reached(limit))
            },
            // The error may be in a file of the teacher's, so only the teacher sees it.
            Err(stop) => Mark {
                findings: Mark::unreadable(stop.into_error(&self.file.to_string_lossy())).findings,
                ..Mark::zero(MarkStatus::Undecided, "it could not be run beside the reference")
            },
        };
        // A job that has had most of its time is not worth holding up the others for.
        let has_time_left = budget.time_left().zip(time_limit).is_none_or(|(left, limit)| left > limit / 2);
        (!watch::is_cancelled())
            .then_some(Mark { may_lack_memory: mark.may_lack_memory && has_time_left, ..mark })
    }

    fn mark_within(&self, folder: &Path, budget: &Budget) -> Result<Mark, Stop> {
        let Some(folder) = SubmissionFolder::open(folder) else {
            return Ok(Mark::zero(MarkStatus::Missing, "there is no such folder"));
        };
        if folder.find(&self.file).is_none() {
            let lookalike =
                folder.lookalike(&self.file).map(|other| format!(", but there is {}", other.display()));
            let reason = format!(
                "there is no file {} in the folder{}",
                self.file.display(),
                lookalike.as_deref().unwrap_or_default()
            );
            return Ok(Mark { needs_review: lookalike.is_some(), ..Mark::zero(MarkStatus::Missing, reason) });
        }
        let (puzzle, theory) = match self.read(&folder) {
            Ok(read) => read,
            Err(error) => {
                return error.limit().map_or_else(|| Ok(Mark::unreadable(error)), |limit| Err(limit.into()));
            }
        };
        let wants_axioms = self.reference.as_ref().is_none_or(|reference| reference.puzzle.has_own_actions());
        if wants_axioms && !puzzle.has_own_actions() {
            return Ok(Mark::zero(
                MarkStatus::Failed,
                "it has no Poss axiom, so it is a level and no theory",
            ));
        }
        if self.instances.is_empty() {
            let diagnosis = self.check_own_instance(&puzzle, &theory, budget)?;
            return Ok(self.judge(diagnosis, &Confidentiality::new(self, &theory, None)));
        }
        self.mark_on_hidden_instances(&puzzle, &theory, budget)
    }

    fn read(&self, folder: &SubmissionFolder) -> Result<(Puzzle, Theory), Error> {
        let mut puzzles =
            File::read(FileLocation { file_system: folder, path: &self.file }, &Axioms::built_in(), None)?
                .puzzles;
        let puzzle = puzzles.pop().filter(|_| puzzles.is_empty());
        let puzzle = puzzle.ok_or_else(|| {
            Error::new(&self.file.to_string_lossy(), "this must be one theory or one level")
        })?;
        let theory = puzzle.theory_as_meant()?.0;
        Ok((puzzle, theory))
    }

    fn check_own_instance(
        &self,
        puzzle: &Puzzle,
        theory: &Theory,
        budget: &Budget,
    ) -> Result<Diagnosis, Stop> {
        if let Some(reference) = &self.reference {
            let model = reference.puzzle.theory()?.0;
            if !ActionTheory::new(&model).has_instance() && ActionTheory::new(theory).has_instance() {
                let whole = ModelSolution::new(
                    reference.puzzle.with_theory(with_instance_of(theory, &model)),
                    budget,
                )?;
                return check(puzzle, Some(&whole), CheckOptions::for_marking(self.every_instance), budget);
            }
        }
        check(puzzle, self.reference.as_ref(), CheckOptions::for_marking(self.every_instance), budget)
    }

    /// The worst of the instances decides. What holds of every instance is worked out with the first.
    fn mark_on_hidden_instances(
        &self,
        puzzle: &Puzzle,
        theory: &Theory,
        budget: &Budget,
    ) -> Result<Mark, Stop> {
        let mut first: Option<(Diagnosis, &HiddenInstance)> = None;
        for instance in &self.instances {
            let Some(whole) = instance.put_into(theory, budget)? else {
                if !instance.is_sokoban() || !self.every_instance {
                    return Ok(Mark::zero(
                        MarkStatus::Undecided,
                        "it writes its instance in other words than the hidden one has",
                    ));
                }
                return self.mark_by_a_proof_alone(puzzle, theory, budget);
            };
            let options = CheckOptions::for_marking(self.every_instance && first.is_none());
            let options = CheckOptions { hides_instance: !self.show_instances, ..options };
            let mut diagnosis =
                check(&puzzle.with_theory(whole), instance.reference.as_ref(), options, budget)?;
            let is_settled = diagnosis.matches_reference == Some(true)
                || first.as_ref().is_some_and(|it| it.0.has_proved_claims());
            if diagnosis.count(Severity::Error) > 0 || !is_settled && first.is_some() {
                diagnosis.generality = first.map(|first| first.0.generality).unwrap_or(diagnosis.generality);
                return Ok(self.judge(diagnosis, &Confidentiality::new(self, theory, Some(instance))));
            }
            first.get_or_insert((diagnosis, instance));
        }
        let (diagnosis, instance) = first.unzip();
        Ok(self.judge(diagnosis.unwrap_or_default(), &Confidentiality::new(self, theory, instance)))
    }

    /// A proof for every level covers the hidden ones, in any words.
    fn mark_by_a_proof_alone(&self, puzzle: &Puzzle, theory: &Theory, budget: &Budget) -> Result<Mark, Stop> {
        let diagnosis = check(puzzle, None, CheckOptions::for_marking(true), budget)?;
        let covers_every_level = diagnosis.generality.covers_every_level;
        let mut mark = self.judge(diagnosis, &Confidentiality::new(self, theory, None));
        if mark.has_passed() && !covers_every_level {
            mark.needs_review = true;
            mark.reason = "it cannot take the hidden levels, and its proof does not cover every level".into();
        }
        Ok(mark)
    }

    fn judge(&self, diagnosis: Diagnosis, confidentiality: &Confidentiality) -> Mark {
        let feedback: Vec<Finding> =
            diagnosis.findings.iter().filter_map(|it| confidentiality.for_the_student(it)).collect();
        let is_fault = |finding: &&Finding| {
            finding.severity == Severity::Error && finding.statement.code() != Code::NoReference
        };
        let agrees = diagnosis.matches_reference == Some(true);
        let is_proved = diagnosis.every_instance == Some(EveryInstance::Proved)
            || agrees && diagnosis.has_proved_claims();
        let passed = |needs_review: bool, reason: &str| Mark {
            points: self.points,
            needs_review,
            ..Mark::zero(MarkStatus::Passed, reason)
        };
        let mark = match feedback.iter().find(is_fault) {
            Some(fault) => self.failed(&diagnosis, &fault.statement),
            None if diagnosis.lacks_reference() => {
                Mark::zero(MarkStatus::Undecided, "it could not be read as Sokoban")
            }
            None if (is_proved || agrees) && diagnosis.findings.iter().any(runs_otherwise_in_prolog) => {
                passed(true, "it is right, but SWI-Prolog may run it otherwise")
            }
            None if is_proved || agrees && !self.every_instance => passed(false, ""),
            None if diagnosis.is_cut_short() => {
                Mark::zero(MarkStatus::Undecided, "a limit of time, memory or work cut the check short")
            }
            None if agrees => {
                passed(true, "it agrees with the reference wherever it was tried, but is not proved to")
            }
            None => Mark::zero(MarkStatus::Undecided, "it could be compared with the reference only in part"),
        };
        Mark { may_lack_memory: diagnosis.is_cut_short(), findings: diagnosis.findings, feedback, ..mark }
    }

    /// With partial credit, each axiom that is proved right earns its share. A fault outside all of them costs one share.
    fn failed(&self, diagnosis: &Diagnosis, fault: &Error) -> Mark {
        let mut mark = Mark::zero(MarkStatus::Failed, fault.to_string());
        let claims = &diagnosis.generality.claims;
        let count = |status: EveryInstance| claims.iter().filter(|claim| claim.1 == status).count();
        if self.partial_credit {
            let shares = claims.len().max(count(EveryInstance::Proved) + 1);
            mark.points =
                (100.0 * self.points * count(EveryInstance::Proved) as f64 / shares as f64).floor() / 100.0;
            mark.needs_review = claims.is_empty() || count(EveryInstance::Unknown) > 0;
        }
        // A rule that is taken to be endless has only passed a limit.
        mark.needs_review |= diagnosis.generality.rests_on_a_guess || fault.code() == Code::CannotRun;
        mark
    }
}

/// A test that comes too early may be harmless on one instance, and not on the next.
fn runs_otherwise_in_prolog(finding: &Finding) -> bool {
    match finding.statement.code() {
        Code::PrologOrder => true,
        Code::EarlyCut | Code::PrologLoops => finding.severity != Severity::Note,
        _ => false,
    }
}

fn check(
    puzzle: &Puzzle,
    reference: Option<&ModelSolution>,
    options: CheckOptions,
    budget: &Budget,
) -> Result<Diagnosis, Stop> {
    let against =
        Some(reference.map_or(Reference::Sokoban, |reference| Reference::Puzzle(&reference.puzzle)));
    let options = CheckOptions { against, ..options };
    let mut checker = Checker::new(&options, budget.pool());
    checker.analysed = reference.map(|reference| reference.analysed.clone());
    checker.check_until(puzzle, watch::deadline_after(budget.time_left()))
}

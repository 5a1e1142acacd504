//! What a student is told of the findings. It gives away neither the reference nor a hidden instance.

use super::hidden::HiddenInstance;
use super::scheme::Task;
use crate::check::Finding;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::hash::Set;
use crate::theory::Theory;

/// Decides what may be shown of the findings about one submission.
pub struct Confidentiality<'a> {
    task: &'a Task,
    own_files: Set<&'a str>,
    /// The instance that the findings were made with, if students may not see it.
    hidden: Option<&'a HiddenInstance>,
    /// The names in that instance that the submission does not have too.
    secrets: Set<&'a str>,
}

impl<'a> Confidentiality<'a> {
    /// `submission` is as the student wrote it.
    pub fn new(task: &'a Task, submission: &'a Theory, hidden: Option<&'a HiddenInstance>) -> Self {
        let hidden = hidden.filter(|_| !task.show_instances);
        let names = hidden.iter().flat_map(|hidden| &hidden.names).map(String::as_str);
        let secrets = names.filter(|name| submission.terms.find_symbol(name).is_none()).collect();
        Self {
            task,
            own_files: submission.sources.iter().map(|source| &*source.name).collect(),
            hidden,
            secrets,
        }
    }

    /// The finding as the student may see it. None if nothing of use is left.
    pub fn for_the_student(&self, finding: &Finding) -> Option<Finding> {
        let mut shown = finding.clone();
        if let Some(brief) = finding.without_the_reference.clone().filter(|_| !self.task.show_reference) {
            *shown.statement.message_mut() = brief;
        }
        let is_in_own_file = self.own_files.contains(finding.statement.file());
        let is_on_the_hidden_instance =
            self.hidden.is_some() && finding.trace.is_some() && !finding.is_on_a_small_level;
        // With other names, the advice lists the reference's own actions.
        if finding.statement.code() == Code::BehaviourDiffers && !self.task.show_reference {
            shown.advice = None;
        }
        let may_be_quoted = is_in_own_file || self.task.show_reference && self.task.show_instances;
        if may_be_quoted && !is_on_the_hidden_instance && !self.gives_away_a_name(&shown) {
            return Some(shown);
        }
        if finding.severity != Severity::Error {
            return None;
        }
        let place = if self.hidden.is_some() { " on a hidden instance" } else { "" };
        let message = match &finding.claim {
            Some(claim) => format!("{claim} goes wrong{place}"),
            None => format!("the theory goes wrong{place}"),
        };
        let mut statement = if is_in_own_file {
            shown.statement
        } else {
            Diagnostic::new(&self.task.file.to_string_lossy(), "")
        };
        *statement.message_mut() = message;
        let mut brief = Finding::new(finding.severity, finding.statement.code(), statement);
        brief.advice = finding.general_advice().map(String::from);
        Some(brief)
    }

    fn gives_away_a_name(&self, finding: &Finding) -> bool {
        let Finding { statement, advice, consequences, trace, .. } = finding;
        // The names of a generated level are the same for every class.
        if finding.is_on_a_small_level {
            return false;
        }
        let texts = [statement.message()]
            .into_iter()
            .chain(advice.iter().chain(consequences).chain(trace.iter().flatten()).map(String::as_str));
        let is_a_boundary = |letter: char| !letter.is_alphanumeric() && letter != '_';
        let has = |text: &str, name: &str| {
            text.match_indices(name).any(|(at, _)| {
                text[..at].chars().next_back().is_none_or(is_a_boundary)
                    && text[at + name.len()..].chars().next().is_none_or(is_a_boundary)
            })
        };
        texts.into_iter().any(|text| self.secrets.iter().any(|name| has(text, name)))
    }
}

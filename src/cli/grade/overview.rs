//! What is said of the class as a whole: how it did, and its commonest mistakes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::formats::{Marked, markup, rounded};
use crate::check::Finding;
use crate::diagnostic::Severity;
use crate::tasks::{MarkStatus, Scheme};
use crate::text::{counted, printable};

const MOST_MISTAKES: usize = 10;

#[derive(Default)]
pub struct Overview {
    submissions: usize,
    full_marks: usize,
    to_review: usize,
    /// How many submissions make each mistake, by the number of the task.
    mistakes: BTreeMap<(usize, String), usize>,
}

impl Overview {
    pub fn add(&mut self, marked: &Marked) {
        self.submissions += 1;
        self.full_marks += usize::from(marked.marks.iter().all(|mark| mark.has_passed()));
        self.to_review += usize::from(marked.needs_review());
        for (task, mark) in marked.marks.iter().enumerate() {
            let errors = mark.findings.iter().filter(|finding| finding.severity == Severity::Error);
            let differs = errors.clone().any(|finding| finding.claim.is_some());
            let mut kinds: BTreeSet<String> =
                errors.filter(|it| !differs || it.claim.is_some()).map(kind_of).collect();
            if mark.status == MarkStatus::Missing {
                kinds.insert("the file is missing".into());
            }
            kinds.into_iter().for_each(|kind| *self.mistakes.entry((task, kind)).or_default() += 1);
        }
    }

    fn summary(&self) -> String {
        let Self { submissions, full_marks, to_review, .. } = self;
        format!(
            "Marked {}: {full_marks} passed every task, and a person should look at {to_review}.",
            counted(*submissions, "submission")
        )
    }

    /// Each with the number of submissions that make it.
    fn commonest(&self, scheme: &Scheme) -> Vec<(usize, String)> {
        let mut mistakes = Vec::from_iter(&self.mistakes);
        mistakes.sort_by_key(|mistake| Reverse(mistake.1));
        let named = |((task, kind), &count): (&(usize, String), &usize)| {
            (count, format!("{}: {kind}", scheme.tasks[*task].name))
        };
        mistakes.into_iter().take(MOST_MISTAKES).map(named).collect()
    }

    pub fn text(&self, scheme: &Scheme) -> String {
        let lines: String = self
            .commonest(scheme)
            .iter()
            .map(|(count, mistake)| format!("{count:5}  {}\n", printable(mistake)))
            .collect();
        let heading = if lines.is_empty() { "" } else { "The commonest mistakes:\n" };
        format!("\n{}\n{heading}{lines}", self.summary())
    }

    pub fn html_footer(&self, scheme: &Scheme) -> String {
        let item = |(count, mistake): &(usize, String)| {
            format!("<li>{} ({})</li>\n", markup(mistake), counted(*count, "submission"))
        };
        let items: String = self.commonest(scheme).iter().map(item).collect();
        format!(
            "</table>\n<p>{}</p>\n<h2>The commonest mistakes</h2>\n<ol>\n{items}</ol>\n</html>\n",
            self.summary()
        )
    }
}

/// A mistake in words that do not depend on the instance that showed it.
fn kind_of(finding: &Finding) -> String {
    // Students give one action different numbers of arguments.
    let claim = finding.claim.as_ref().map(|claim| {
        claim.to_string().trim_end_matches(|it: char| it == '/' || it.is_ascii_digit()).to_owned()
    });
    match (claim, finding.general_advice()) {
        (Some(claim), Some(advice)) => format!("{claim} ({advice})"),
        (Some(claim), None) => claim,
        (None, _) => format!("an error of the kind {}", finding.code),
    }
}

pub fn html_header(scheme: &Scheme) -> String {
    let tasks: String = scheme
        .tasks
        .iter()
        .map(|task| format!("<th>{} ({})</th>", markup(&task.name), task.points))
        .collect();
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>Marks</title>\n\
         <style>body {{ font-family: sans-serif }} table {{ border-collapse: collapse }} \
         th, td {{ border: 1px solid #999; padding: .3em .6em; text-align: left; vertical-align: top }} \
         small {{ display: block; max-width: 30em; overflow-wrap: anywhere }}</style>\n\
         <h1>Marks</h1>\n<table>\n<tr><th>Submission</th>{tasks}<th>Total ({})</th></tr>\n",
        rounded(scheme.points())
    )
}

pub fn html_row(marked: &Marked) -> String {
    let mut row = format!("<tr><th>{}</th>", markup(marked.name));
    for mark in marked.marks {
        let review = if mark.needs_review { " <mark>to look at</mark>" } else { "" };
        row += &format!("<td>{}{review}<small>{}</small></td>", mark.points, markup(&mark.reason));
    }
    row + &format!("<td>{}</td></tr>\n", marked.total())
}

//! The marks of a class as text, JSON, CSV, JUnit's XML and Gradescope's JSON.
//!
//! Each is written a submission at a time. The last two may reach students, and so have only their feedback.

use quick_xml::escape::escape;
use serde::Serialize;
use serde_json::{Value, json};

use crate::cli::check::text;
use crate::print::{Palette, diagnosis, json_line};
use crate::tasks::{Mark, MarkStatus, Scheme, Task};
use crate::text::printable;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people
    Text,
    /// One object a line, for each submission and task
    Json,
    /// A gradebook with a row for each submission
    Csv,
    /// A test suite for each submission
    Junit,
    /// Gradescope's results.json, on one line for each submission
    Gradescope,
}

/// The marks of one submission, in the order of the scheme's tasks.
pub struct Marked<'a> {
    pub name: &'a str,
    pub scheme: &'a Scheme,
    pub marks: &'a [Mark],
}

#[derive(Serialize)]
struct Row<'a, F> {
    submission: &'a str,
    task: &'a str,
    passed: bool,
    points: Value,
    max_points: Value,
    status: &'static str,
    review: bool,
    #[serde(skip_serializing_if = "str::is_empty")]
    reason: &'a str,
    findings: Vec<F>,
}

impl Format {
    pub fn header(self, scheme: &Scheme) -> String {
        match self {
            Self::Csv => {
                let tasks = scheme.tasks.iter().map(|task| cell(&task.name));
                let rest = ["total", "max_points", "review", "reasons"].map(String::from);
                csv_line(["submission".into()].into_iter().chain(tasks).chain(rest))
            }
            Self::Junit => "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n".into(),
            _ => String::new(),
        }
    }

    pub fn entry(self, marked: &Marked) -> String {
        match self {
            Self::Text => marked.summary(),
            Self::Json => marked.json(),
            Self::Csv => marked.csv(),
            Self::Junit => marked.junit(),
            Self::Gradescope => marked.gradescope(),
        }
    }

    pub fn footer(self) -> &'static str {
        if self == Self::Junit { "</testsuites>\n" } else { "" }
    }
}

impl Marked<'_> {
    pub fn each(&self) -> impl Iterator<Item = (&Task, &Mark)> {
        self.scheme.tasks.iter().zip(self.marks)
    }

    pub fn total(&self) -> f64 {
        rounded(self.marks.iter().map(|mark| mark.points).sum())
    }

    pub fn needs_review(&self) -> bool {
        self.marks.iter().any(|mark| mark.needs_review)
    }

    fn summary(&self) -> String {
        let mut text =
            format!("{}: {} of {}\n", printable(self.name), self.total(), rounded(self.scheme.points()));
        for (task, mark) in self.each().filter(|(_, mark)| !mark.reason.is_empty()) {
            text += &format!("  {}: {}\n", headline(task, mark), printable(&mark.reason));
        }
        text
    }

    fn json(&self) -> String {
        let row = |(task, mark): (&Task, &Mark)| {
            json_line(&Row {
                submission: self.name,
                task: &task.name,
                passed: mark.has_passed(),
                points: number(mark.points),
                max_points: number(task.points),
                status: mark.status.into(),
                review: mark.needs_review,
                reason: &mark.reason,
                findings: mark.findings.iter().map(diagnosis::entry).collect(),
            })
        };
        self.each().map(row).collect()
    }

    fn csv(&self) -> String {
        let points = self.marks.iter().map(|mark| mark.points.to_string());
        let doubtful: Vec<&str> =
            self.each().filter(|(_, mark)| mark.needs_review).map(|(task, _)| &*task.name).collect();
        let reasons: Vec<String> = self
            .each()
            .filter(|it| !it.1.reason.is_empty())
            .map(|(task, mark)| format!("{}: {}", task.name, mark.reason))
            .collect();
        let rest = [
            self.total().to_string(),
            rounded(self.scheme.points()).to_string(),
            cell(&doubtful.join("; ")),
            cell(&reasons.join("; ")),
        ];
        csv_line([cell(self.name)].into_iter().chain(points).chain(rest))
    }

    /// A mark that a person should look at is an error, and so neither a pass nor a failure.
    fn junit(&self) -> String {
        let outcome = |mark: &Mark| match mark.status {
            _ if mark.needs_review => Some("error"),
            MarkStatus::Passed => None,
            _ => Some("failure"),
        };
        let [failures, errors] = ["failure", "error"]
            .map(|kind| self.marks.iter().filter(|mark| outcome(mark) == Some(kind)).count());
        let name = markup(self.name);
        let mut xml = format!(
            "  <testsuite name=\"{name}\" tests=\"{}\" failures=\"{failures}\" errors=\"{errors}\">\n",
            self.marks.len()
        );
        for (task, mark) in self.each() {
            xml += &format!("    <testcase classname=\"{name}\" name=\"{}\">", markup(&task.name));
            if let Some(element) = outcome(mark) {
                let lines: Vec<String> = feedback(task, mark).lines().map(markup).collect();
                let kind: &str = mark.status.into();
                xml += &format!(
                    "<{element} type=\"{kind}\" message=\"{}\">{}</{element}>",
                    markup(&mark.reason),
                    lines.join("\n")
                );
            }
            xml += "</testcase>\n";
        }
        xml + "  </testsuite>\n"
    }

    /// Gradescope reads the submission's own `output` as HTML unless it is told otherwise.
    fn gradescope(&self) -> String {
        let test = |(task, mark): (&Task, &Mark)| {
            json!({
                "name": task.name,
                "score": number(mark.points),
                "max_score": number(task.points),
                "status": if mark.has_passed() { "passed" } else { "failed" },
                "output": feedback(task, mark),
                "extra_data": { "review": mark.needs_review },
            })
        };
        json_line(&json!({
            "score": number(self.total()),
            "output": if self.needs_review() { "Some marks are provisional until a person has looked at them." } else { "" },
            "output_format": "text",
            "test_output_format": "text",
            "test_name_format": "text",
            "extra_data": { "submission": self.name },
            "tests": self.each().map(test).collect::<Vec<Value>>(),
        }))
    }

    /// All that the student is told.
    pub fn feedback(&self) -> String {
        let tasks: String = self.each().map(|(task, mark)| format!("\n{}", feedback(task, mark))).collect();
        format!("You have {} of {} points.\n{tasks}", self.total(), rounded(self.scheme.points()))
    }
}

/// Such as `axioms: 8 of 10, failed`.
fn headline(task: &Task, mark: &Mark) -> String {
    let status: &str = mark.status.into();
    let review = if mark.needs_review { ", for a person to look at" } else { "" };
    format!("{}: {} of {}, {status}{review}", printable(&task.name), mark.points, task.points)
}

fn feedback(task: &Task, mark: &Mark) -> String {
    let is_in_a_finding = mark.feedback.iter().any(|finding| finding.statement.to_string() == mark.reason);
    let reason = if is_in_a_finding || mark.reason.is_empty() {
        String::new()
    } else {
        format!(": {}", printable(&mark.reason))
    };
    let findings: String =
        mark.feedback.iter().map(|it| format!("\n{}", text::finding(it, Palette::Plain))).collect();
    format!("{}{reason}\n{findings}", headline(task, mark))
}

/// To two decimals, so that a sum of marks shows no error of rounding.
pub fn rounded(points: f64) -> f64 {
    (100.0 * points).round() / 100.0 + 0.0
}

/// A whole number is written without a point.
fn number(points: f64) -> Value {
    if points.fract() == 0.0 { json!(points as u64) } else { json!(points) }
}

/// One line of text for XML or HTML, neither of which can hold every character.
pub fn markup(text: &str) -> String {
    escape(printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into_owned()
}

/// A spreadsheet would run text that starts like a formula.
fn cell(text: &str) -> String {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

fn csv_line(cells: impl Iterator<Item = String>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    _ = writer.write_record(cells);
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

//! Questions about a theory: what is wrong with it, a goal, and the report.

use serde::Deserialize;
use serde_json::json;

use super::{Answer, Request, messages};
use crate::check::Diagnosis;
use crate::diagnostic::{Code, Error, Severity};
use crate::print::{self, heading, json_line};
use crate::tasks::{self, CheckOptions, Checker, PlanText, Puzzle, Reference, Reply};
use crate::web::job_class::JobClass;
use crate::web::posted::{PostedFiles, SOKOBAN};

const SECONDS_FOR_A_REPORT: f64 = 10.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CheckRequest {
    source: PostedFiles,
    against: Option<String>,
    states: Option<usize>,
    seconds: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct QueryRequest {
    source: PostedFiles,
    goal: String,
    #[serde(default)]
    past: Vec<String>,
    #[serde(default)]
    why: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ReportRequest {
    source: PostedFiles,
    against: Option<String>,
    seconds: Option<f64>,
}

pub fn check(request: &Request) -> Answer {
    let CheckRequest { source, against, states, seconds } = request.parse()?;
    let puzzle = source.puzzle();
    let used = source.used.take();
    let diagnosis = puzzle.and_then(|puzzle| {
        let reference = reference_file(&source, against.as_deref())?;
        let defaults = CheckOptions::default();
        let options = CheckOptions {
            against: against.map(|_| reference.as_ref().map_or(Reference::Sokoban, Reference::Puzzle)),
            most_states: states.unwrap_or(defaults.most_states).max(1),
            time_limit: Some(JobClass::Analysis.time(seconds.unwrap_or(5.0))),
            ..defaults
        };
        Checker::new(&options, &JobClass::Analysis.pool()).check(&puzzle)
    });
    let diagnosis = diagnosis.unwrap_or_else(|error| Diagnosis::of(Severity::Error, Code::Unreadable, error));
    Ok(json_line(&json!({
        "result": print::diagnosis::row(&source.file, &diagnosis),
        "plan": diagnosis.shortest_plan,
        "unsolvable": diagnosis.is_unsolvable(),
        "caveat": diagnosis.caveat(),
        "agreement": diagnosis.agreement(),
        "invariants": diagnosis.invariant_summary(),
        "playable": Vec::from_iter(diagnosis.findings.iter().map(|finding| &finding.playable)),
        "read": used,
    })))
}

pub fn query(request: &Request) -> Answer {
    let QueryRequest { source, goal, past, why } = request.parse()?;
    let after = PlanText { name: "past", text: &format!("[{}]", past.join(",")), line: 1 };
    match tasks::query(&source.puzzle()?, &goal, Some(&after), why, &mut Vec::new())? {
        (Reply::Rejected(reason), _) => Err(Error::new(after.name, reason).into()),
        (Reply::Answers(answers, explanation), warnings) => Ok(json_line(&json!({
            "text": print::reply::show(&answers, explanation.as_ref()),
            "answers": answers,
            "warnings": messages(&warnings),
        }))),
    }
}

pub fn report(request: &Request) -> Answer {
    let ReportRequest { source, against, seconds } = request.parse()?;
    let puzzle = source.puzzle()?;
    let reference = reference_file(&source, against.as_deref())?;
    let options = CheckOptions {
        against: against.map(|_| reference.as_ref().map_or(Reference::Sokoban, Reference::Puzzle)),
        // The seconds are for the check, and as many again for the search.
        time_limit: Some(JobClass::Search.time(2.0 * seconds.unwrap_or(SECONDS_FOR_A_REPORT))),
        ..CheckOptions::default()
    };
    let report = tasks::report(&puzzle, &options, &JobClass::Search.pool())?;
    Ok(json_line(&json!({ "latex": report.latex(&heading(&puzzle, true)) })))
}

/// None if there is no reference, or if it is the built-in one.
fn reference_file(source: &PostedFiles, against: Option<&str>) -> Result<Option<Puzzle>, Error> {
    against.filter(|&name| name != SOKOBAN).map(|name| source.reference(name)).transpose()
}

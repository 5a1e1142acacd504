//! The first execution of a Golog program, for the page to play.

use serde::Deserialize;
use serde_json::json;

use super::{Answer, Request, messages};
use crate::golog::Wanted;
use crate::print::{execution, json_line};
use crate::search::Budget;
use crate::tasks::{self, RunEnd, RunRequest};
use crate::watch::deadline_after;
use crate::web::job_class::JobClass;
use crate::web::posted::PostedFiles;

const SECONDS: f64 = 10.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProgramRequest {
    source: PostedFiles,
    program: String,
}

/// Without an execution, the actions are those that get furthest.
pub fn run(request: &Request) -> Answer {
    let ProgramRequest { source, program } = request.parse()?;
    let puzzle = source.puzzle()?;
    let pool = JobClass::Analysis.pool();
    let budget = Budget::new(&pool, deadline_after(Some(JobClass::Analysis.time(SECONDS))));
    let request =
        RunRequest { program: &program, procedures: None, wanted: Wanted::default(), wants_boards: false };
    let (mut warnings, mut actions) = (Vec::new(), Vec::new());
    let ended = tasks::run(&puzzle, &request, &budget, &mut |it| warnings.push(it.clone()), &mut |it| {
        actions = it.actions
    });
    let (actions, reason) = match ended.map_err(|stop| puzzle.error(stop))? {
        RunEnd::Stuck { actions, reasons } => {
            let reason = execution::dead_end(&actions, &reasons);
            (actions, Some(reason))
        }
        RunEnd::Found | RunEnd::Endless => (actions, None),
    };
    Ok(json_line(&json!({ "actions": actions, "reason": reason, "warnings": messages(&warnings) })))
}

//! Plans: found, printed in each format of `sitcalc solve`, and put into their level files.

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, PositionRequest, Request, messages};
use crate::clock::Instant;
use crate::diagnostic::Error;
use crate::print::solution::{Format, OptimizeChoice, Printout, Status, title_of, unfinished_sok};
use crate::print::{Palette, heading, json_line};
use crate::sokoban::formats::sok::{self, with_insertions};
use crate::tasks::{Plan, PlayedPlan, SavedSolutions, SolveOptions, solve_each};
use crate::web::job_class::JobClass;
use crate::web::posted::PostedFiles;

const PROGRESS_EVERY: Duration = Duration::from_millis(200);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SolveRequest {
    source: PostedFiles,
    #[serde(default)]
    past: Vec<String>,
    optimize: Option<OptimizeChoice>,
    seconds: Option<f64>,
}

pub fn solve(request: &Request) -> Answer {
    let SolveRequest { source, past, optimize, seconds } = request.parse()?;
    let puzzle = source.puzzle()?;
    let time = JobClass::Search.time(seconds.unwrap_or(60.0));
    let optimize = optimize.unwrap_or(OptimizeChoice::Auto).into();
    let options = SolveOptions { optimize, time_limit: Some(time), past, ..SolveOptions::default() };
    let mut pool = JobClass::Search.pool();
    let send_progress = request.send_progress;
    let last_sent = Mutex::new(Instant::now());
    pool.on_progress = Some(Box::new(move |expanded| {
        let Ok(mut last_sent) = last_sent.try_lock() else { return };
        if last_sent.elapsed() > PROGRESS_EVERY {
            *last_sent = Instant::now();
            send_progress(&json_line(&json!({ "progress": expanded })));
        }
    }));
    // One core is left for the person's moves.
    let threads = std::thread::available_parallelism().map_or(1, NonZeroUsize::get).max(2) - 1;
    let mut found = None;
    let keep = |solution| found = Some(solution);
    solve_each(&[&puzzle], &options, (threads, &pool), |_, solution| solution, keep);
    let solution = found.ok_or_else(|| Error::new(puzzle.file(), "the search was stopped"))?;
    let status = Status::of(&solution, optimize, |limit| JobClass::Search.reached(limit, time));
    let printout =
        Printout { puzzle: &puzzle, solution: &solution, status: &status, heading: &heading(&puzzle, false) };
    Ok(json_line(&json!({
        "result": printout.row(),
        "plan": solution.plan().or(solution.best.as_ref()).map(Plan::actions),
        "prints": options.past.is_empty().then(|| prints(&printout)),
        "warnings": messages(&solution.warnings),
    })))
}

/// Prints the actions so far as a plan, in each format. A plan that falls short of the goal has no `text` and no
/// `json`. `bare` is the level without its notes and saved games.
pub fn print(request: &Request) -> Answer {
    let PositionRequest { source, past } = request.parse()?;
    let puzzle = source.puzzle()?;
    let played = PlayedPlan::of(&puzzle, &past).map_err(|stop| puzzle.error(stop))?;
    let prints = match played {
        PlayedPlan::Finished(solution) => {
            let status = Status::of(&solution, Default::default(), |_| String::new());
            let heading = heading(&puzzle, false);
            prints(&Printout { puzzle: &puzzle, solution: &solution, status: &status, heading: &heading })
        }
        PlayedPlan::Unfinished(plan, level) => json!({
            "lurd": plan.lurd().map(|lurd| lurd + "\n"),
            "term": plan.term() + "\n",
            "sok": level.map(|level| unfinished_sok(&puzzle, &level, &plan)),
        }),
    };
    let level = puzzle.written_level()?;
    let bare = level.map(|level| sok::level(&title_of(&puzzle), Some(&level), None, None));
    Ok(json_line(&json!({ "prints": prints, "bare": bare })))
}

/// Gives the file's text with the actions so far added as a solution, or null if it has one as good.
pub fn record(request: &Request) -> Answer {
    let PositionRequest { source, past } = request.parse()?;
    source.read()?.require_place_for_solutions(&source.file)?;
    let puzzle = source.puzzle()?;
    let played = PlayedPlan::of(&puzzle, &past).map_err(|stop| puzzle.error(stop))?;
    let PlayedPlan::Finished(solution) = played else {
        return Err(Error::new(puzzle.file(), "the plan does not reach the goal").into());
    };
    let steps = solution.plan().and_then(|plan| plan.steps.as_deref());
    let insertions =
        SavedSolutions::of(&puzzle).zip(steps).map(|(saved, steps)| saved.insertions(steps, None));
    let bytes =
        insertions.filter(|it| !it.is_empty()).map(|it| with_insertions(source.text().as_bytes(), &it));
    Ok(json_line(&json!({ "text": bytes.as_deref().map(String::from_utf8_lossy) })))
}

fn prints(printout: &Printout) -> Value {
    let write =
        |format: Format| Some(printout.write(format, false, Palette::Plain)).filter(|text| !text.is_empty());
    json!({
        "text": write(Format::Text).as_deref().map(str::trim_start),
        "lurd": write(Format::Lurd),
        "term": write(Format::Term),
        "json": write(Format::Json),
        "sok": printout.solution.level.as_ref().and_then(|_| write(Format::Sok)),
    })
}

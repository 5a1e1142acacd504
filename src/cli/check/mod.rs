//! `sitcalc check`.

pub(super) mod text;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::ValueHint;

use super::console::Console;
use super::input::Selection;
use super::limits::{LimitFlags, deadline, deadline_for, watchdog_if_single};
use super::{Exit, TextOrJson, signals};
use crate::check::Diagnosis;
use crate::diagnostic::{Code, Error, Severity};
use crate::print::{self, Palette};
use crate::search::Limit;
use crate::stop::{Stop, within_limits};
use crate::tasks::{CheckOptions, Checker, Reference};
use crate::watch;

/// Find what is wrong with a theory's axioms
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sitcalc check mine.pl
  sitcalc check mine.pl --against sokoban
  sitcalc check class/*/instance.pl --against model.pl
  sitcalc check level.xsb --axioms pulling.pl
  sitcalc check mine.pl --dot | dot -Tsvg > states.svg")]
pub struct CheckArguments {
    /// Theories, levels or games. Several get a line each
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    /// A theory or a level to compare with, or `sokoban` for the built-in axioms over the file's own facts
    #[arg(short, long, value_name = "REFERENCE", value_hint = ValueHint::FilePath)]
    against: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    /// A goal about S in place of goal(S)
    #[arg(short, long)]
    goal: Option<String>,
    /// The most states to explore [default: 100000, or 500 with --dot]
    #[arg(short, long, value_name = "N")]
    states: Option<NonZeroUsize>,
    #[command(flatten)]
    limits: LimitFlags,
    /// How to print the findings
    #[arg(short, long, value_enum, default_value_t = TextOrJson::Text, ignore_case = true)]
    format: TextOrJson,
    /// Print the state graph for Graphviz, and the findings on standard error
    #[arg(long, conflicts_with = "format")]
    dot: bool,
}

/// Graphviz cannot lay out many more, and nobody could read them.
const STATES_TO_DRAW: usize = 500;

pub fn run(arguments: &CheckArguments, console: &Console) -> Result<Exit, Error> {
    arguments.limits.start();
    let is_alone = arguments.files.len() == 1;
    let _watchdog = watchdog_if_single(&arguments.files);
    let began = Instant::now();
    let path = arguments.against.as_deref().filter(|&path| path != Path::new("sokoban"));
    let reference = path
        .map(|path| arguments.selection.read_reference(path, &arguments.files[0], console))
        .transpose()?;
    if !is_alone && reference.as_ref().is_some_and(|it| Some(Path::new(it.file())) != path) {
        return Err(Error::new(
            "--against",
            "a PDDL domain can be the reference for only one problem at a time",
        ));
    }
    let defaults = CheckOptions::default();
    let states = if arguments.dot { STATES_TO_DRAW } else { defaults.most_states };
    let against = reference.as_ref().map_or(Reference::Sokoban, Reference::Puzzle);
    let options = CheckOptions {
        against: arguments.against.is_some().then_some(against),
        goal: arguments.goal.clone(),
        most_states: arguments.states.map_or(states, NonZeroUsize::get),
        time_limit: arguments.limits.time(),
        wants_dot: arguments.dot,
        ..defaults
    };
    if let Some(reference) = &reference {
        within_limits(reference.file(), deadline(), || reference.theory())?;
    }
    let time_for_the_reference = if is_alone { began.elapsed() } else { Duration::ZERO };
    let pool = arguments.limits.pool(0);
    signals::cancel_jobs_on_interrupt();
    let mut checker = Checker::new(&options, &pool);
    let mut exit = Exit::Yes;
    for path in &arguments.files {
        let name = path.to_string_lossy();
        let read = arguments.selection.read_to_check(path, console).map_err(Stop::from);
        let checked = read.and_then(|mut puzzle| {
            puzzle.reading_time += time_for_the_reference;
            checker.check_until(&puzzle, deadline_for(&puzzle))
        });
        let print = |diagnosis: Diagnosis| arguments.print(&name, &diagnosis, console);
        exit = exit.max(match checked {
            Ok(diagnosis) => print(diagnosis),
            Err(Stop::Limit(Limit::Cancelled)) => Exit::Interrupted,
            Err(Stop::Limit(limit)) => print(Diagnosis::unchecked(&name, &watch::reached(limit))),
            Err(stop) => {
                let error = stop.into_error(&name);
                if arguments.format == TextOrJson::Json || !is_alone {
                    print(Diagnosis::of(Severity::Error, Code::Unreadable, error.clone()));
                }
                console.reject(&error)
            }
        });
        if watch::is_cancelled() {
            return Ok(Exit::Interrupted);
        }
    }
    Ok(exit)
}

impl CheckArguments {
    fn print(&self, file: &str, diagnosis: &Diagnosis, console: &Console) -> Exit {
        match (&diagnosis.dot, self.format) {
            (Some(dot), _) => {
                console.print(dot);
                console.remark(text::whole(file, diagnosis, Palette::Plain).trim_end());
            }
            (_, TextOrJson::Json) => console.print(&print::diagnosis::line(file, diagnosis)),
            _ if self.files.len() > 1 => console.print(&text::line(file, diagnosis, console.palette)),
            _ => console.print(&text::whole(file, diagnosis, console.palette)),
        }
        if diagnosis.lacks_reference() {
            return console.reject(&Error::new(file, "it could not be compared with the built-in reference"));
        }
        if diagnosis.count(Severity::Error) > 0 {
            Exit::No
        } else if diagnosis.is_cut_short() {
            Exit::Limit
        } else {
            Exit::Yes
        }
    }
}

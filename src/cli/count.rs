//! `sitcalc count`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::ValueHint;

use super::console::Console;
use super::input::Selection;
use super::limits::{LimitFlags, deadline_for, report_stop, watchdog};
use super::progress::Progress;
use super::{Exit, TextOrJson, signals};
use crate::diagnostic::Error;
use crate::limits::PLAN_STEPS;
use crate::print::json_line;
use crate::search::Budget;
use crate::tasks::count;

/// Count the legal action sequences of each length
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  sitcalc count theory.pl --depth 5\n  sitcalc count level.xsb --depth 12 --axioms mine.pl --format json"
)]
pub struct CountArguments {
    /// A level file, a theory in Prolog (.pl), in logic (.tex, .md, .txt, .fol) or in PDDL (.pddl), or a game (.hrf or .zrf); - reads standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    /// The greatest length
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=PLAN_STEPS as i64))]
    depth: u32,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    limits: LimitFlags,
    /// How to print the counts
    #[arg(short, long, value_enum, default_value_t = TextOrJson::Text, ignore_case = true)]
    format: TextOrJson,
}

pub fn run(arguments: &CountArguments, console: &Console) -> Result<Exit, Error> {
    let limits = &arguments.limits;
    limits.start();
    let _watchdog = watchdog(&arguments.file);
    let puzzle = arguments.selection.read_one(&arguments.file, console)?;
    let mut pool = limits.pool(puzzle.bytes());
    let progress = Progress::attach(&mut pool, 1);
    signals::cancel_jobs_on_interrupt();
    let budget = Budget::new(&pool, deadline_for(&puzzle));
    let mut counts = Vec::new();
    let mut warnings = Vec::new();
    let ended = budget.run(|| count(&puzzle, arguments.depth as usize, &budget, &mut counts, &mut warnings));
    progress.finish();
    warnings.iter().for_each(|warning| console.warn(warning));
    if ended.is_ok() || !counts.is_empty() {
        let digits = counts.len().to_string().len();
        console.print(&match arguments.format {
            TextOrJson::Json => json_line(&BTreeMap::from([("counts", &counts)])),
            TextOrJson::Text => {
                counts.iter().zip(1..).map(|(count, length)| format!("{length:digits$}  {count}\n")).collect()
            }
        });
    }
    let Err(stop) = ended else { return Ok(Exit::Yes) };
    report_stop(stop, &puzzle, &format!("no count for length {}", counts.len() + 1), console)
}

//! `sitcalc count`.

use std::path::PathBuf;

use clap::ValueHint;
use serde::Serialize;

use super::console::Console;
use super::input::Selection;
use super::limits::{Limits, deadline_for, last_resort};
use super::progress::Progress;
use super::{Exit, TextOrJson};
use crate::diagnostic::Error;
use crate::limits::PLAN_STEPS;
use crate::print::json_line;
use crate::search::{Budget, Limit};
use crate::stop::Stop;
use crate::tasks::count;

/// Count the legal action sequences of each length
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  sitcalc count theory.pl --depth 5\n  sitcalc count level.xsb --depth 12 --axioms mine.pl --format json"
)]
pub struct Arguments {
    /// A level file, a .pl file of facts or axioms, or a game (.hrf or .zrf); - reads standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    /// The greatest length
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=PLAN_STEPS as i64))]
    depth: u32,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    limits: Limits,
    /// How to print the counts
    #[arg(short, long, value_enum, default_value_t = TextOrJson::Text, ignore_case = true)]
    format: TextOrJson,
}

#[derive(Serialize)]
struct Row<'a> {
    counts: &'a [u128],
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Exit, Error> {
    let limits = &arguments.limits;
    limits.start();
    let _last_resort = last_resort(&arguments.file);
    let puzzle = arguments.selection.read_one(&arguments.file, console)?;
    let mut pool = limits.pool(puzzle.bytes());
    let progress = Progress::watch(&mut pool, 1);
    console.on_interrupt(pool.cancelled.clone());
    let budget = Budget::new(&pool, deadline_for(&puzzle));
    let (mut counts, mut warnings) = (Vec::new(), Vec::new());
    let ended = budget.run(|| count(&puzzle, arguments.depth as usize, &budget, &mut counts, &mut warnings));
    progress.finish();
    warnings.iter().for_each(|warning| console.warn(warning));
    if ended.is_ok() || !counts.is_empty() {
        let digits = counts.len().to_string().len();
        console.print(&match arguments.format {
            TextOrJson::Json => json_line(&Row { counts: &counts }),
            TextOrJson::Text => {
                counts.iter().zip(1..).map(|(count, length)| format!("{length:digits$}  {count}\n")).collect()
            }
        });
    }
    match ended {
        Ok(()) => Ok(Exit::Yes),

        Err(Stop::Limit(Limit::Cancelled)) => Ok(Exit::Interrupted),
        Err(Stop::Limit(limit)) => {
            console.remark(&format!("no count for length {}: {}", counts.len() + 1, limits.reached(limit)));
            Ok(Exit::Limit)
        }
        Err(stop) => Err(puzzle.error(stop)),
    }
}

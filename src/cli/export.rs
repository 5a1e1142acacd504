//! `sitcalc export`.

use super::console::Console;
use super::limits::{deadline_for, report_stop, watchdog};
use super::output::OutputArguments;
use super::{Exit, signals};
use crate::diagnostic::Error;
use crate::files::checksum::with_checksum;
use crate::search::Budget;
use crate::tasks::export;

/// Write a level or a theory as PDDL, with one plan step for each action
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  sitcalc export levels.xsb --level 3 --output pddl\n  sitcalc export theory.pl --output pddl"
)]
#[command(mut_arg("output", |flag| flag.help("The folder for domain.pddl and problem.pddl")))]
pub struct ExportArguments {
    #[command(flatten)]
    arguments: OutputArguments,
}

pub fn run(ExportArguments { arguments }: &ExportArguments, console: &Console) -> Result<Exit, Error> {
    let limits = &arguments.limits;
    limits.start();
    let _watchdog = watchdog(&arguments.file);
    let puzzle = arguments.selection.read_one(&arguments.file, console)?;
    let pool = limits.pool(puzzle.bytes());
    signals::cancel_jobs_on_interrupt();
    let budget = Budget::new(&pool, deadline_for(&puzzle));
    let pddl = match budget.run(|| export(&puzzle, arguments.goal.as_deref(), &budget)) {
        Ok(pddl) => pddl,
        Err(stop) => return report_stop(stop, &puzzle, "nothing was written", console),
    };
    let [domain, problem] = [pddl.domain, pddl.problem].map(|text| with_checksum(&text, ';'));
    arguments.save(&[("domain.pddl", &domain), ("problem.pddl", &problem)], console)?;
    Ok(Exit::Yes)
}

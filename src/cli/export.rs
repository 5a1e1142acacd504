//! `sitcalc export`.

use std::path::PathBuf;

use clap::ValueHint;

use super::Exit;
use super::console::Console;
use super::input::Selection;
use super::limits::{Limits, deadline_for, last_resort};
use super::output::Overwrite;
use crate::diagnostic::Error;
use crate::files::checksum::with_checksum;
use crate::search::{Budget, Limit};
use crate::stop::Stop;
use crate::tasks::export;

/// Write a level or a theory as PDDL, with one plan step for each action
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  sitcalc export levels.xsb --level 3 --output pddl\n  sitcalc export theory.pl --output pddl"
)]
#[command(mut_arg("variant", |flag| flag.hide(true)))]
pub struct Arguments {
    /// A level file, a .pl file of facts or axioms, or a rulesheet (.hrf); - reads standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    /// The folder for domain.pddl and problem.pddl
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    output: PathBuf,
    #[command(flatten)]
    overwrite: Overwrite,
    #[command(flatten)]
    selection: Selection,
    /// A goal about S in place of goal(S)
    #[arg(short, long)]
    goal: Option<String>,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Exit, Error> {
    let limits = &arguments.limits;
    limits.start();
    let _last_resort = last_resort(&arguments.file);
    let puzzle = arguments.selection.read_one(&arguments.file, console)?;
    let pool = limits.pool(puzzle.bytes());
    console.on_interrupt(pool.cancelled.clone());
    let budget = Budget::new(&pool, deadline_for(&puzzle));
    let pddl = match budget.run(|| export(&puzzle, arguments.goal.as_deref(), &budget)) {
        Ok(pddl) => pddl,

        Err(Stop::Limit(Limit::Cancelled)) => return Ok(Exit::Interrupted),
        Err(Stop::Limit(limit)) => {
            console.remark(&format!("nothing was written: {}", limits.reached(limit)));
            return Ok(Exit::Limit);
        }
        Err(stop) => return Err(puzzle.error(stop)),
    };
    let [domain, problem] = [pddl.domain, pddl.problem].map(|text| with_checksum(&text, ';'));
    arguments.overwrite.save(
        &arguments.output,
        &[("domain.pddl", &domain), ("problem.pddl", &problem)],
        console,
    )?;
    Ok(Exit::Yes)
}

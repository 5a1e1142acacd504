//! `sitcalc report`.

use std::path::PathBuf;

use clap::ValueHint;

use super::Exit;
use super::console::Console;
use super::input::Selection;
use super::limits::{Limits, last_resort, work_on};
use super::output::Overwrite;
use crate::diagnostic::Error;
use crate::print::heading;
use crate::tasks::{CheckOptions, report};

/// Write the map, the axioms, a plan and the findings as a LaTeX document
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sitcalc report mine.pl --output writeup && pdflatex -output-directory writeup writeup/report.tex
  sitcalc report levels.xsb --level 3 --output writeup")]
#[command(mut_arg("variant", |flag| flag.hide(true)))]
pub struct Arguments {
    /// A level file, a .pl file of facts or axioms, or a rulesheet (.hrf); - reads standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    /// The folder for report.tex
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
    let options = CheckOptions {
        goal: arguments.goal.clone(),
        time_limit: puzzle.time_left(limits.time()),
        ..CheckOptions::default()
    };
    let pool = limits.pool(puzzle.bytes());
    let latex = work_on(&puzzle, || Ok(report(&puzzle, &options, &pool)?.latex(&heading(&puzzle, true))))?;
    arguments.overwrite.save(&arguments.output, &[("report.tex", &latex)], console)?;
    Ok(Exit::Yes)
}

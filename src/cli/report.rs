//! `sitcalc report`.

use std::path::PathBuf;

use clap::ValueHint;

use super::Exit;
use super::console::Console;
use super::input::Selection;
use super::limits::Limits;
use super::output::Overwrite;
use crate::error::Error;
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
    let (puzzle, limits) = (arguments.selection.read_one(&arguments.file, console)?, &arguments.limits);
    let options =
        CheckOptions { goal: arguments.goal.clone(), time_limit: limits.time(), ..CheckOptions::default() };
    let report = report(&puzzle, &options, &limits.pool(puzzle.bytes()))?;
    arguments.overwrite.save(
        &arguments.output,
        &[("report.tex", &report.latex(&heading(&puzzle, true)))],
        console,
    )?;
    Ok(Exit::Yes)
}

//! `sitcalc report`.

use super::Exit;
use super::console::Console;
use super::limits::{watchdog, work_on};
use super::output::OutputArguments;
use crate::diagnostic::Error;
use crate::print::heading;
use crate::tasks::{CheckOptions, report};

/// Write the map, the axioms, a plan and the findings as a LaTeX document
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sitcalc report mine.pl --output writeup && pdflatex -output-directory writeup writeup/report.tex
  sitcalc report levels.xsb --level 3 --output writeup")]
#[command(mut_arg("output", |flag| flag.help("The folder for report.tex")))]
pub struct ReportArguments {
    #[command(flatten)]
    arguments: OutputArguments,
}

pub fn run(ReportArguments { arguments }: &ReportArguments, console: &Console) -> Result<Exit, Error> {
    let limits = &arguments.limits;
    limits.start();
    let _watchdog = watchdog(&arguments.file);
    let puzzle = arguments.selection.read_one(&arguments.file, console)?;
    let options = CheckOptions {
        goal: arguments.goal.clone(),
        time_limit: puzzle.time_left(limits.time()),
        ..CheckOptions::default()
    };
    let pool = limits.pool(puzzle.bytes());
    let latex = work_on(&puzzle, || Ok(report(&puzzle, &options, &pool)?.latex(&heading(&puzzle, true))))?;
    arguments.save(&[("report.tex", &latex)], console)?;
    Ok(Exit::Yes)
}

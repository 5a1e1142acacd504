//! `sitcalc query`.

use std::path::PathBuf;

use clap::ValueHint;
use crossterm::style::Color;

use super::Exit;
use super::console::Console;
use super::input::Selection;
use crate::error::Error;
use crate::tasks::{PlanText, Reply, query};
use crate::text::printable;

/// Answer a goal by the axioms
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sitcalc query level.xsb 'poss(Action, S)'
  sitcalc query level.xsb 'crate(C, X, S), \\+ target(C, X)' --after uLul
  sitcalc query level.xsb 'agent(X, do(move(loc1-1,loc2-1), s0))'")]
pub struct Arguments {
    /// A level file, or a .pl file of facts or axioms; - reads standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    /// A Prolog goal, in which the variable S stands for the situation after --after, or s0
    goal: String,
    #[command(flatten)]
    selection: Selection,
    /// LURD, a list of actions or a do term
    #[arg(short, long, value_name = "PLAN")]
    after: Option<String>,
    /// Show the proof; this version cannot
    #[arg(long, hide = true)]
    why: bool,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Exit, Error> {
    if arguments.why {
        return Err(Error::new(
            "--why",
            "this version does not show proofs; `verify` names the condition of Poss that is false",
        ));
    }
    let puzzle = arguments.selection.read_one(&arguments.file, console)?;
    let after = arguments.after.as_deref().map(|text| PlanText { name: "plan", text, line: 1 });
    let (reply, warnings) = query(&puzzle, &arguments.goal, after.as_ref())?;
    warnings.iter().for_each(|warning| console.warn(warning));
    let line = |answer: &String| if answer.is_empty() { "true\n".into() } else { printable(answer) + "\n" };
    let (text, exit) = match reply {
        Reply::Rejected(reason) => {
            (format!("{}: {}.\n", console.paint("Invalid", Color::Red), printable(&reason)), Exit::No)
        }
        Reply::Answers(answers) if answers.is_empty() => ("false\n".into(), Exit::No),
        Reply::Answers(answers) => (answers.iter().map(line).collect(), Exit::Yes),
    };
    console.print(&text);
    Ok(exit)
}

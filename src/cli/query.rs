//! `sitcalc query`.

use std::path::PathBuf;

use clap::ValueHint;
use crossterm::style::Color;

use super::Exit;
use super::console::Console;
use super::input::Selection;
use crate::error::Error;
use crate::print::reply::show;
use crate::tasks::{PlanText, Reply, query};
use crate::text::printable;

/// Answer a goal by the axioms
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sitcalc query level.xsb 'poss(Action, S)'
  sitcalc query level.xsb 'crate(C, X, S), \\+ target(C, X)' --after uLul
  sitcalc query level.xsb 'goal(S)' --after uLul --why
  sitcalc query level.xsb 'agent(X, do(move(loc1-1,loc2-1), s0))'")]
#[command(mut_arg("variant", |flag| flag.hide(true)))]
pub struct Arguments {
    /// A level file, a .pl file of facts or axioms, or a rulesheet (.hrf); - reads standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    /// A Prolog goal, in which the variable S stands for the situation after --after, or s0
    goal: String,
    #[command(flatten)]
    selection: Selection,
    /// LURD, directions, a list of actions, a do term, or what solve prints
    #[arg(short, long, value_name = "PLAN")]
    after: Option<String>,
    /// Show the proof, or the failing conditions, regressed step by step to s0
    #[arg(long)]
    why: bool,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Exit, Error> {
    let puzzle = arguments.selection.read_one(&arguments.file, console)?;
    let after = arguments.after.as_deref().map(|text| PlanText { name: "plan", text, line: 1 });
    let (reply, warnings) = query(&puzzle, &arguments.goal, after.as_ref(), arguments.why)?;
    warnings.iter().for_each(|warning| console.warn(warning));
    let (text, exit) = match reply {
        Reply::Rejected(reason) => {
            (format!("{}: {}.\n", console.paint("Invalid", Color::Red), printable(&reason)), Exit::No)
        }
        Reply::Answers(answers, explanation) => {
            (show(&answers, explanation.as_ref()), if answers.is_empty() { Exit::No } else { Exit::Yes })
        }
    };
    console.print(&text);
    Ok(exit)
}

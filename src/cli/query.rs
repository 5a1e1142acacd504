//! `sitcalc query`.

use std::path::PathBuf;

use anstyle::AnsiColor;
use clap::ValueHint;

use super::console::Console;
use super::input::Selection;
use super::limits::{LimitFlags, none_by_default, run_alone, work_on};
use super::{Exit, signals};
use crate::diagnostic::Error;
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
#[command(mut_arg("time_limit", none_by_default))]
pub struct QueryArguments {
    /// A level file, a theory in Prolog (.pl), in logic (.tex, .md, .txt, .fol) or in PDDL (.pddl), or a rulesheet (.hrf); - reads standard input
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
    #[command(flatten)]
    limits: LimitFlags,
}

/// Answers are printed in batches of this size, so that the text of a long list is never all in memory.
const ANSWERS_AT_ONCE: usize = 4096;

pub fn run(arguments: &QueryArguments, console: &Console) -> Result<Exit, Error> {
    arguments.limits.start_without_default();
    let after = arguments.after.as_deref().map(|text| PlanText { name: "plan", text, line: 1 });
    let mut found = Vec::new();
    let ended = run_alone(&arguments.file, || {
        let puzzle = arguments.selection.read_one(&arguments.file, console)?;
        signals::cancel_jobs_on_interrupt();
        work_on(&puzzle, || query(&puzzle, &arguments.goal, after.as_ref(), arguments.why, &mut found))
    });
    if ended.as_ref().is_err_and(|error| error.limit().is_some()) {
        print_answers(&found, console);
    }
    let (reply, warnings) = ended?;
    warnings.iter().for_each(|warning| console.warn(warning));
    match &reply {
        Reply::Rejected(reason) => console.print(&format!(
            "{}: {}.\n",
            console.paint("Invalid", AnsiColor::BrightRed),
            printable(reason)
        )),
        Reply::Answers(answers, None) if !answers.is_empty() => print_answers(answers, console),
        Reply::Answers(answers, explanation) => console.print(&show(answers, explanation.as_ref())),
    }
    Ok(if matches!(reply, Reply::Answers(answers, _) if !answers.is_empty()) { Exit::Yes } else { Exit::No })
}

fn print_answers(answers: &[String], console: &Console) {
    answers.chunks(ANSWERS_AT_ONCE).for_each(|answers| console.print(&show(answers, None)));
}

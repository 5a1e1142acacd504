//! `sitcalc run`.

use std::path::PathBuf;

use clap::{ValueEnum, ValueHint};

use super::console::Console;
use super::input::{Selection, only_puzzle};
use super::limits::{LimitFlags, deadline_for, report_stop, watchdog};
use super::{Exit, signals};
use crate::diagnostic::Error;
use crate::files::FileLocation;
use crate::golog::{Wanted, require_plain_golog};
use crate::print::execution;
use crate::search::Budget;
use crate::stop::Stop;
use crate::tasks::{self, Execution, RunEnd, RunRequest};
use crate::text::{counted, decode, printable};

/// Run a Golog program, and print the actions of its execution
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sitcalc run courier.pl deliver_all
  sitcalc run courier.pl 'deliver_all : go_to(depot)' --all
  sitcalc run jugs.pl 'star(pi(a, a)) : ?(goal)' --shortest
  sitcalc run level.xsb 'place(c2) : achieve(goal)' --procedures crates.pl --steps")]
#[command(mut_arg("variant", |flag| flag.hide(true)))]
pub struct RunArguments {
    /// A level file, or a theory in Prolog, in logic or in PDDL; - reads standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    /// The name of a procedure, or any program
    #[arg(allow_hyphen_values = true)]
    program: String,
    #[command(flatten)]
    selection: Selection,
    /// Also load the procedures of this Prolog file
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    procedures: Option<PathBuf>,
    /// Print every distinct execution, and not only the first
    #[arg(short, long)]
    all: bool,
    /// Take only executions with the fewest actions
    #[arg(short, long)]
    shortest: bool,
    /// Show the board after each push
    #[arg(long, conflicts_with = "all")]
    steps: bool,
    /// How to print the executions
    #[arg(short, long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,
    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// The numbered actions, or with --all a list on each line
    Text,
    /// A do(…) term for each execution, which Prolog reads
    Term,
    /// One object a line
    Json,
}

pub fn run(arguments: &RunArguments, console: &Console) -> Result<Exit, Error> {
    let RunArguments { file, selection, all, shortest, format, limits, .. } = arguments;
    if arguments.steps && *format != Format::Text {
        return Err(Error::new("--steps", "boards are shown only with --format text"));
    }
    limits.start();
    let _watchdog = watchdog(file);
    let input = selection.read(file, &selection.axioms()?, console)?;
    require_plain_golog(&file.to_string_lossy(), &decode(&input.bytes))?;
    let puzzle = only_puzzle(input.file, file)?;
    let pool = limits.pool(puzzle.bytes());
    signals::cancel_jobs_on_interrupt();
    let budget = Budget::new(&pool, deadline_for(&puzzle));
    let request = RunRequest {
        program: &arguments.program,
        procedures: arguments.procedures.as_deref().map(FileLocation::on_disk),
        wanted: Wanted { all: *all, shortest: *shortest },
        wants_boards: arguments.steps,
    };
    let mut count = 0;
    let mut print = |execution: Execution| {
        count += 1;
        console.print(&match format {
            Format::Text if *all => execution::on_one_line(&execution),
            Format::Text => execution::in_full(&execution, console.palette),
            Format::Term => printable(&execution.term) + "\n",
            Format::Json => execution::as_json(&execution),
        });
    };
    let ended = budget.run(|| tasks::run(&puzzle, &request, &budget, &mut |it| console.warn(it), &mut print));
    // In the other formats, standard output has nothing but executions.
    let say = |text: &str| {
        if *format == Format::Text { console.print(text) } else { console.remark(text.trim_end()) }
    };
    let loss = if count == 0 { "no execution was found" } else { "there may be more executions" };
    match ended {
        Ok(RunEnd::Found) => {
            if *all && *format == Format::Text {
                console.print(&format!("\n{}.\n", counted(count, "execution")));
            }
            Ok(Exit::Yes)
        }
        Ok(RunEnd::Endless) => {
            console.remark(&format!("the executions have no end, so the limit is the shortest {count}"));
            Ok(Exit::Limit)
        }
        Ok(RunEnd::Stuck { actions, reasons }) => {
            say(&execution::dead_end(&actions, &reasons));
            Ok(Exit::No)
        }
        Err(Stop::TooCostly(error)) => {
            console.remark(&format!("{loss}: {}", printable(error.message())));
            Ok(Exit::Limit)
        }
        Err(stop) => report_stop(stop, &puzzle, loss, console),
    }
}

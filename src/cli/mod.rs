//! The command line: arguments in, text out. Each command has a file, and none has rules or search in it.

mod axioms;
mod bytes;
mod check;
mod console;
mod count;
#[cfg(feature = "pictures")]
mod draw;
mod export;
mod gomocup;
mod grade;
mod input;
mod limits;
mod list;
mod manual;
mod merge;
mod output;
mod play;
mod progress;
mod query;
mod regress;
mod report;
mod run;
mod save;
#[cfg(feature = "server")]
mod serve;
mod shorten;
mod signals;
mod solve;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use signal_hook::consts::SIGINT;

use self::console::Console;
use crate::diagnostic::Error;
use crate::stop::catch_panic;

#[derive(Parser)]
#[command(name = "sitcalc", version, after_help = EXAMPLES)]
/// A situation-calculus Sokoban planner: every plan is replayed through the axioms before it is printed
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  sitcalc solve levels.xsb                 Solve every level of a collection
  sitcalc verify level.xsb uLulDrrddLUruL  Replay a plan through the axioms
  sitcalc query level.xsb 'poss(A, S)'     Ask which actions are possible
  sitcalc run courier.pl deliver_all       Run a Golog program
  sitcalc check mine.pl                    Find what is wrong with your axioms
  sitcalc grade scheme.toml class/*        Mark a class
  sitcalc play levels.xsb --level 3        Play a level
  sitcalc play gomoku                      Play a game
  sitcalc serve                            Do all that in a browser

Exit codes: 0 yes, 1 no, 2 bad input, 3 a limit was reached, 4 a fault in sitcalc, 130 interrupted";

#[derive(Subcommand)]
enum Command {
    Solve(solve::SolveArguments),
    Verify(verify::VerifyArguments),
    Shorten(shorten::ShortenArguments),
    Merge(merge::MergeArguments),
    List(list::ListArguments),
    Axioms(axioms::AxiomsArguments),
    Query(query::QueryArguments),
    Regress(regress::RegressArguments),
    Run(run::RunArguments),
    Check(check::CheckArguments),
    Grade(grade::GradeArguments),
    Report(report::ReportArguments),
    #[cfg(feature = "pictures")]
    Draw(draw::DrawArguments),
    Count(count::CountArguments),
    Export(export::ExportArguments),
    Play(play::PlayArguments),
    #[cfg(feature = "server")]
    Serve(serve::ServeArguments),
    /// Play gomoku over the Gomocup protocol, on standard input and output
    #[command(after_help = "A copy of this program named pbrain-sitcalc does the same without arguments.")]
    Gomocup,
    /// Print a script that completes commands and flags in a shell
    #[command(
        after_help = "Example:\n  sitcalc completions bash > ~/.local/share/bash-completion/completions/sitcalc"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    Manual(manual::ManualArguments),
}

/// How a command ended. Where its levels or files ended differently, the variant that is listed last here wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Yes,
    No,
    Limit,
    BadInput,
    Fault,
    Interrupted,
}

impl Exit {
    fn code(self) -> u8 {
        match self {
            Self::Yes => 0,
            Self::No => 1,
            Self::BadInput => 2,
            Self::Limit => 3,
            Self::Fault => 4,
            Self::Interrupted => 130,
        }
    }
}

/// Runs the `sitcalc` command. It is for the binary alone.
pub fn run() -> ExitCode {
    let console = Console::new();
    let command = match CommandLine::try_parse() {
        _ if gomocup::is_called_as_a_brain() => Command::Gomocup,
        Ok(arguments) => arguments.command,
        Err(usage) if usage.use_stderr() => usage.exit(),
        Err(help) => {
            console.require_written(help.print());
            return ExitCode::SUCCESS;
        }
    };
    let exit = match catch_panic(|| dispatch(command, &console)) {
        Ok(ended) => ended.unwrap_or_else(|error| console.reject(&error)),
        Err(reason) => console.reject(&Error::new("sitcalc", reason)).max(Exit::Fault),
    };
    signals::die_if_caught();
    if exit == Exit::Interrupted {
        signals::die_of(SIGINT);
    }
    ExitCode::from(exit.code())
}

fn dispatch(command: Command, console: &Console) -> Result<Exit, Error> {
    match command {
        Command::Solve(arguments) => solve::run(&arguments, console),
        Command::Verify(arguments) => verify::run(&arguments, console),
        Command::Shorten(arguments) => shorten::run(&arguments, console),
        Command::Merge(arguments) => merge::run(&arguments, console),
        Command::List(arguments) => list::run(&arguments, console),
        Command::Axioms(arguments) => axioms::run(&arguments, console),
        Command::Query(arguments) => query::run(&arguments, console),
        Command::Regress(arguments) => regress::run(&arguments, console),
        Command::Run(arguments) => run::run(&arguments, console),
        Command::Check(arguments) => check::run(&arguments, console),
        Command::Grade(arguments) => grade::run(&arguments, console),
        Command::Report(arguments) => report::run(&arguments, console),
        #[cfg(feature = "pictures")]
        Command::Draw(arguments) => draw::run(&arguments, console),
        Command::Manual(arguments) => manual::run(&arguments, CommandLine::command()),
        Command::Count(arguments) => count::run(&arguments, console),
        Command::Export(arguments) => export::run(&arguments, console),
        Command::Play(arguments) => play::run(&arguments, console),
        #[cfg(feature = "server")]
        Command::Serve(arguments) => serve::run(&arguments, console),
        Command::Gomocup => Ok(gomocup::run(console)),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut CommandLine::command(), "sitcalc", &mut script);
            console.print(&String::from_utf8_lossy(&script));
            Ok(Exit::Yes)
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum TextOrJson {
    /// For people
    Text,
    /// One object a line
    Json,
}

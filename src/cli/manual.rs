//! `sitcalc manual`.

use std::path::PathBuf;

use clap::ValueHint;

use super::Exit;
use crate::diagnostic::Error;
use crate::files::file_error;

/// Write a man page for each command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sitcalc manual --output ~/.local/share/man/man1")]
pub struct ManualArguments {
    /// The folder for sitcalc.1, sitcalc-solve.1 and the others
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    output: PathBuf,
}

pub fn run(ManualArguments { output }: &ManualArguments, command_line: clap::Command) -> Result<Exit, Error> {
    let written =
        std::fs::create_dir_all(output).and_then(|()| clap_mangen::generate_to(command_line, output));
    written.map(|()| Exit::Yes).map_err(|cause| file_error(output, format!("cannot write here: {cause}")))
}

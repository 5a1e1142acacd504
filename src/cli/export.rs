//! `sitcalc export`.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use clap::ValueHint;

use super::Exit;
use super::console::Console;
use super::input::Selection;
use crate::error::Error;
use crate::tasks::export;
use crate::text::printable;

/// Write a level or a theory as PDDL, with one plan step for each action
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  sitcalc export levels.xsb --level 3 --output pddl\n  sitcalc export theory.pl --output pddl"
)]
pub struct Arguments {
    /// A level file, or a .pl file of facts or axioms; - reads standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    /// The folder for domain.pddl and problem.pddl
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    output: PathBuf,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Exit, Error> {
    let (pddl, folder) =
        (export(&arguments.selection.read_one(&arguments.file, console)?)?, &arguments.output);
    let files = [("domain.pddl", &*pddl.domain), ("problem.pddl", &*pddl.problem)];
    write_whole(folder, &files)
        .map_err(|cause| Error::new(&folder.to_string_lossy(), format!("cannot write here: {cause}")))?;
    files.iter().for_each(|(name, _)| {
        console.print(&format!("{}\n", printable(&folder.join(name).to_string_lossy())))
    });
    Ok(Exit::Yes)
}

/// Replaces no file until all are written.
fn write_whole(folder: &Path, files: &[(&str, &str)]) -> io::Result<()> {
    let draft = |name: &str| folder.join(format!(".{name}.{}", std::process::id()));
    fs::create_dir_all(folder)?;
    let written = files.iter().try_for_each(|(name, text)| fs::write(draft(name), text));
    let replaced = written
        .and_then(|()| files.iter().try_for_each(|(name, _)| fs::rename(draft(name), folder.join(name))));
    replaced.inspect_err(|_| files.iter().for_each(|(name, _)| _ = fs::remove_file(draft(name))))
}

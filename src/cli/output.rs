//! The files that `report` and `export` write.

use std::fs;
use std::path::{Path, PathBuf};

use clap::ValueHint;

use super::console::Console;
use super::input::Selection;
use super::limits::LimitFlags;
use crate::diagnostic::Error;
use crate::files::checksum::is_unedited;
use crate::files::replace::Replacement;
use crate::files::{file_error, read_file};
use crate::text::{decode, printable};

/// The arguments of the commands that write files about one puzzle into a folder.
#[derive(clap::Args)]
#[command(mut_arg("variant", |flag| flag.hide(true)))]
pub struct OutputArguments {
    /// A level file, a theory in Prolog (.pl), in logic (.tex, .md, .txt, .fol) or in PDDL (.pddl), or a rulesheet (.hrf); - reads standard input
    #[arg(value_hint = ValueHint::FilePath)]
    pub file: PathBuf,
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    output: PathBuf,
    /// Overwrite files that you have edited, or that sitcalc did not write
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    pub selection: Selection,
    /// A goal about S in place of goal(S)
    #[arg(short, long)]
    pub goal: Option<String>,
    #[command(flatten)]
    pub limits: LimitFlags,
}

impl OutputArguments {
    /// Writes each text under its name, and prints the paths. No file is replaced until all are written.
    pub fn save(&self, files: &[(&str, &str)], console: &Console) -> Result<(), Error> {
        let folder = &self.output;
        fs::create_dir_all(folder)
            .map_err(|cause| file_error(folder, format!("cannot write here: {cause}")))?;
        let paths: Vec<PathBuf> = files.iter().map(|(name, _)| folder.join(name)).collect();
        let mut replacements = Vec::new();
        for (path, (_, text)) in paths.iter().zip(files) {
            let replacement = Replacement::prepare(path, text.as_bytes())?;
            replacements.push((replacement, self.replaceable_contents(path)?));
        }
        for (replacement, old) in replacements {
            replacement.commit(old.as_deref())?;
        }
        for path in &paths {
            console.print(&format!("{}\n", printable(&path.to_string_lossy())));
        }
        Ok(())
    }

    /// What the file holds, if there is one. It is an error if that may be someone's work.
    fn replaceable_contents(&self, path: &Path) -> Result<Option<Vec<u8>>, Error> {
        if !path.exists() {
            return Ok(None);
        }
        let old = read_file(path)?;
        if self.force || is_unedited(&decode(&old)) {
            return Ok(Some(old));
        }
        let message = "this file has been edited, or sitcalc did not write it, so nothing was written; \
            choose another --output, or overwrite it with --force";
        Err(file_error(path, message))
    }
}

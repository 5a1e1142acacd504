//! The files that `report` and `export` write.

use std::fs;
use std::path::{Path, PathBuf};

use super::console::Console;
use crate::diagnostic::Error;
use crate::files::checksum::is_unedited;
use crate::files::read_file;
use crate::files::replace::Replacement;
use crate::text::{decode, printable};

#[derive(clap::Args)]
pub struct Overwrite {
    /// Overwrite files that you have edited, or that sitcalc did not write
    #[arg(long)]
    force: bool,
}

impl Overwrite {
    /// Writes each text under its name, and prints the paths. No file is replaced until all are written.
    pub fn save(&self, folder: &Path, files: &[(&str, &str)], console: &Console) -> Result<(), Error> {
        fs::create_dir_all(folder)
            .map_err(|cause| Error::new(&folder.to_string_lossy(), format!("cannot write here: {cause}")))?;
        let paths: Vec<PathBuf> = files.iter().map(|(name, _)| folder.join(name)).collect();
        let mut replacements = Vec::new();
        for (path, (_, text)) in paths.iter().zip(files) {
            replacements.push((Replacement::prepare(path, text.as_bytes())?, self.expendable(path)?));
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
    fn expendable(&self, path: &Path) -> Result<Option<Vec<u8>>, Error> {
        if !path.exists() {
            return Ok(None);
        }
        let old = read_file(path)?;
        if self.force || is_unedited(&decode(&old)) {
            return Ok(Some(old));
        }
        let message = "this file has been edited, or sitcalc did not write it, so nothing was written; \
            choose another --output, or overwrite it with --force";
        Err(Error::new(&path.to_string_lossy(), message))
    }
}

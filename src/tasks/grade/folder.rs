//! A submission's folder, outside of which none of its files can read.

use std::fs;
use std::path::{Path, PathBuf};

use crate::diagnostic::Error;
use crate::files::{FileSystem, file_error, read_all};

/// A file that a task asks for is looked for under another name in at most so many entries.
const MOST_ENTRIES: usize = 2000;

/// The files under a folder, by their paths from there. Links are followed, as far as they stay inside.
pub struct SubmissionFolder {
    root: PathBuf,
}

impl SubmissionFolder {
    /// None if there is no such folder.
    pub fn open(path: &Path) -> Option<Self> {
        path.canonicalize().ok().filter(|root| root.is_dir()).map(|root| Self { root })
    }

    /// A file that may have been meant for one that is missing: its name in another case, or in another folder.
    pub fn lookalike(&self, wanted: &Path) -> Option<PathBuf> {
        let wanted = wanted.file_name()?;
        let mut paths = vec![PathBuf::new()];
        let mut index = 0;
        while let Some(path) = paths.get(index).cloned().filter(|_| index < MOST_ENTRIES) {
            if path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(wanted))
                && self.find(&path).is_some()
            {
                return Some(path);
            }
            let folder = self.root.join(&path);
            if !folder.is_symlink() && !path.ends_with(".git") {
                let entries = fs::read_dir(folder).into_iter().flatten().flatten().take(MOST_ENTRIES);
                let mut inside: Vec<PathBuf> = entries.map(|entry| path.join(entry.file_name())).collect();
                inside.sort();
                paths.extend(inside);
            }
            index += 1;
        }
        None
    }
}

impl FileSystem for SubmissionFolder {
    fn find(&self, path: &Path) -> Option<PathBuf> {
        self.identity(path).map(|_| path.into())
    }

    /// A pipe or a device is no file, since reading it might never end.
    fn identity(&self, name: &Path) -> Option<PathBuf> {
        self.root.join(name).canonicalize().ok().filter(|real| real.starts_with(&self.root) && real.is_file())
    }

    fn read(&self, name: &Path) -> Result<Vec<u8>, Error> {
        let real =
            self.identity(name).ok_or_else(|| file_error(name, "there is no such file in the submission"))?;
        let file =
            fs::File::open(real).map_err(|cause| file_error(name, format!("cannot open it: {cause}")))?;
        read_all(&name.to_string_lossy(), file)
    }
}

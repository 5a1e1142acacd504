//! The files on disk that the page may read and write.

use std::cell::RefCell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::posted::normalized;
use crate::diagnostic::Error;
use crate::files::{Disk, FileLocation, FileSystem};
use crate::tasks::{Axioms, File};

/// The files on disk that the page may read and write. The list is fixed when the server starts, since otherwise the
/// page could reach any file by saving a line that consults it.
#[derive(Clone, Default)]
pub struct ServedFiles {
    /// The files on the command line.
    pub named: Vec<PathBuf>,
    /// The files that those consult, directly or through others.
    pub consulted: Vec<PathBuf>,
}

impl ServedFiles {
    pub fn with_what_they_consult(named: &[PathBuf]) -> Self {
        let mut served = Self::default();
        for path in named {
            if !served.has(path) {
                served.named.push(path.clone());
            }
        }
        served.consulted = served.others_consulted(true);
        served
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.named.iter().chain(&self.consulted).map(PathBuf::as_path)
    }

    /// Files that the served ones have come to consult since the start. None of them is read.
    pub fn newly_consulted(&self) -> Vec<PathBuf> {
        self.others_consulted(false)
    }

    /// The arguments that give a worker the same list.
    pub fn arguments(&self) -> Vec<OsString> {
        let mut arguments = Vec::new();
        for path in &self.consulted {
            let mut argument = OsString::from("--consulted=");
            argument.push(path);
            arguments.push(argument);
        }
        arguments.push("--".into());
        arguments.extend(self.named.iter().map(OsString::from));
        arguments
    }

    fn has(&self, path: &Path) -> bool {
        self.paths().any(|served| normalized(served) == normalized(path))
    }

    fn others_consulted(&self, may_read_them: bool) -> Vec<PathBuf> {
        let disk = RecordingDisk { served: self, may_read_others: may_read_them, others: RefCell::default() };
        for path in self.named.iter().filter(|path| can_consult(path)) {
            // What is wrong with it is told when it is opened.
            _ = File::read(FileLocation { file_system: &disk, path }, &Axioms::built_in(), None);
        }
        disk.others.take()
    }
}

/// What the page calls a file.
pub fn name_of(path: &Path) -> String {
    normalized(path).to_string_lossy().into()
}

fn can_consult(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ["pl", "zrf"].iter().any(|it| ending.eq_ignore_ascii_case(it)))
}

/// The disk, with a list of the files that were asked for and are not served.
struct RecordingDisk<'a> {
    served: &'a ServedFiles,
    may_read_others: bool,
    others: RefCell<Vec<PathBuf>>,
}

impl FileSystem for RecordingDisk<'_> {
    fn find(&self, path: &Path) -> Option<PathBuf> {
        Disk.find(path)
    }

    fn identity(&self, name: &Path) -> Option<PathBuf> {
        Disk.identity(name)
    }

    fn read(&self, name: &Path) -> Result<Vec<u8>, Error> {
        if self.served.has(name) {
            return Disk.read(name);
        }
        let mut others = self.others.borrow_mut();
        if others.iter().all(|other| normalized(other) != normalized(name)) {
            others.push(name.into());
        }
        if self.may_read_others { Disk.read(name) } else { Ok(Vec::new()) }
    }
}

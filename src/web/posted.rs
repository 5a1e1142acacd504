//! The files that a request brings, and the puzzle that it means among them. Nothing here reads the disk.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use crate::diagnostic::Error;
use crate::files::escape::restored;
use crate::files::{FileLocation, FileSystem};
use crate::tasks::{Axioms, File, Puzzle};
use crate::text::{no_such_level, without_declared_encoding};

/// A request's `source`: the texts of some files, and which puzzle among them is meant.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PostedFiles {
    /// Texts by name.
    files: BTreeMap<String, String>,
    pub file: String,
    /// The level's number in `file`, counted from 1.
    level: Option<usize>,
    /// A file whose rules replace the built-in ones.
    axioms: Option<String>,
    variant: Option<String>,
    /// The names of the files that have been read, each once.
    #[serde(skip)]
    pub used: RefCell<Vec<String>>,
}

/// The word for the built-in axioms, where a reference is named.
pub const SOKOBAN: &str = "sokoban";

impl PostedFiles {
    pub fn read(&self) -> Result<File, Error> {
        let axioms = match &self.axioms {
            Some(name) => Axioms::read(self.origin(name))?,
            None => Axioms::built_in(),
        };
        File::read(self.origin(&self.file), &axioms, self.variant.as_deref())
    }

    /// The text of the file that is meant.
    pub fn text(&self) -> &str {
        self.files.get(&self.file).map_or("", String::as_str)
    }

    pub fn puzzle(&self) -> Result<Puzzle, Error> {
        choose(self.read()?, &self.file, self.level.unwrap_or(1))
    }

    /// The puzzle to compare this one with. For [`SOKOBAN`] it is the same facts under the built-in axioms. Any other
    /// name is that of a file, which gives only the rules if this puzzle has `axioms`, and else the whole puzzle.
    pub fn reference(&self, name: &str) -> Result<Puzzle, Error> {
        let under = |axioms: Arc<Axioms>, name: &str, level: Option<usize>| {
            choose(File::read(self.origin(name), &axioms, None)?, name, level.unwrap_or(1))
        };
        match self.axioms {
            None if name == SOKOBAN => return self.puzzle()?.as_sokoban(),
            None => return under(Axioms::built_in(), name, None),
            Some(_) => {}
        }
        let is_built_in = name == SOKOBAN || under(Axioms::built_in(), name, None)?.has_built_in_rules();
        let axioms = if is_built_in { Axioms::built_in() } else { Axioms::read(self.origin(name))? };
        under(axioms, &self.file, self.level)
    }

    fn origin<'a>(&'a self, name: &'a str) -> FileLocation<'a> {
        FileLocation { file_system: self, path: Path::new(name) }
    }
}

fn choose(file: File, name: &str, level: usize) -> Result<Puzzle, Error> {
    let missing = Error::new(name, no_such_level(level, file.puzzles.len()));
    file.puzzles.into_iter().find(|puzzle| puzzle.number() == level).ok_or(missing)
}

impl FileSystem for PostedFiles {
    /// A browser gives files without their folders, so a file's name will do where only one has it.
    fn find(&self, path: &Path) -> Option<PathBuf> {
        let names = || self.files.keys().map(Path::new);
        let namesakes: Vec<&Path> = names().filter(|name| name.file_name() == path.file_name()).collect();
        let exact = namesakes.iter().find(|name| normalized(name) == normalized(path));
        exact.or(namesakes.first().filter(|_| namesakes.len() == 1)).map(PathBuf::from)
    }

    fn identity(&self, name: &Path) -> Option<PathBuf> {
        Some(name.into())
    }

    fn read(&self, name: &Path) -> Result<Vec<u8>, Error> {
        let name = name.to_string_lossy().into_owned();
        let text =
            self.files.get(&name).ok_or_else(|| Error::new(&name, "it is not among the posted files"))?;
        if !self.used.borrow().contains(&name) {
            self.used.borrow_mut().push(name);
        }
        Ok(restored(&without_declared_encoding(text)))
    }
}

/// The path without `.`, and with each `..` resolved as far as that goes without the disk.
pub fn normalized(path: &Path) -> PathBuf {
    let mut normalized = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normalized.file_name().is_some() => _ = normalized.pop(),
            _ => normalized.push(part),
        }
    }
    normalized
}

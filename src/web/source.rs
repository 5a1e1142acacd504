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
use crate::text::{counted, without_declared_encoding};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    /// Texts by name.
    files: BTreeMap<String, String>,
    pub file: String,
    /// Counted from 1.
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

impl Source {
    pub fn read(&self) -> Result<File, Error> {
        let axioms = self.axioms.as_deref().map(|name| Axioms::read(self.origin(name)));
        let axioms: Arc<Axioms> = axioms.unwrap_or_else(|| Ok(Axioms::built_in()))?;
        File::read(self.origin(&self.file), &axioms, self.variant.as_deref())
    }

    /// Of the file that is meant.
    pub fn text(&self) -> &str {
        self.files.get(&self.file).map_or("", String::as_str)
    }

    pub fn puzzle(&self) -> Result<Puzzle, Error> {
        choose(self.read()?, &self.file, self.level.unwrap_or(1))
    }

    /// With [`SOKOBAN`], the puzzle's own facts under the built-in axioms. Otherwise another of the files; or where
    /// the puzzle is a level under axioms, that level under the other file's rules.
    pub fn reference(&self, name: &str) -> Result<Puzzle, Error> {
        let under = |axioms: Arc<Axioms>, name: &str, level: Option<usize>| {
            choose(File::read(self.origin(name), &axioms, None)?, name, level.unwrap_or(1))
        };
        if self.axioms.is_none() {
            return if name == SOKOBAN {
                self.puzzle()?.as_sokoban()
            } else {
                under(Axioms::built_in(), name, None)
            };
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
    let count = counted(file.puzzles.len(), "level");
    let puzzle = file.puzzles.into_iter().find(|puzzle| puzzle.number() == level);
    puzzle.ok_or_else(|| {
        Error::new(name, format!("there is no level {level}: the file has {count}, counted from 1"))
    })
}

impl FileSystem for Source {
    /// A browser gives files without their folders, so a file's name will do where only one has it.
    fn find(&self, path: &Path) -> Option<PathBuf> {
        let names = || self.files.keys().map(Path::new);
        let namesakes: Vec<&Path> = names().filter(|name| name.file_name() == path.file_name()).collect();
        let exact = namesakes.iter().find(|name| plain(name) == plain(path));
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

/// Without `.`, and without `..` as far as that goes.
pub fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}

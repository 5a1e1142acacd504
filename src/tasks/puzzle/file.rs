//! Reads a file into puzzles, by the kind of file that its name says it is.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::{Axioms, Content, PrologFile, Puzzle};
use crate::diagnostic::{Diagnostic, Error};
use crate::files::{FileLocation, read_all};
#[cfg(feature = "games")]
use crate::games::GameRules;
use crate::sokoban::facts::require_level_order;
use crate::sokoban::formats::{self, LevelFormat};
use crate::stop::within_limits;
use crate::syntax::document::{Markup, mentions_actions};
use crate::syntax::{kif, pddl};
use crate::text::decode;

/// Reads the puzzles of a file: a collection of levels; with a name that ends in `.pl`, facts or a theory; with `.tex`,
/// `.md`, `.txt` or `.fol`, axioms in logic; with `.pddl`, a problem in PDDL; or with `.hrf` or `.zrf`, a game.
///
/// A malformed level is a puzzle like any other, and tells what is wrong with it when it is solved or verified.
pub fn load(path: impl AsRef<Path>) -> Result<Vec<Puzzle>, Error> {
    Ok(File::read(FileLocation::on_disk(path.as_ref()), &Axioms::built_in(), None)?.puzzles)
}

/// As [`load`], from memory. `name` is for messages, and its ending decides as a file's would.
/// The contents can consult no file.
pub fn parse(name: &str, contents: impl AsRef<[u8]>) -> Result<Vec<Puzzle>, Error> {
    let bytes = read_all(name, contents.as_ref())?;
    Ok(File::parse(name, &bytes, None, &Axioms::built_in(), None)?.puzzles)
}

/// The puzzles of one file, with what the file says around them.
#[derive(Default)]
pub(crate) struct File {
    /// The text before the first level.
    pub notes: String,
    /// `None` unless it is a collection of levels.
    pub format: Option<LevelFormat>,
    /// The line on which the first level's heading starts.
    pub first_line: usize,
    pub puzzles: Vec<Puzzle>,
    pub warnings: Vec<Diagnostic>,
}

impl File {
    /// Whether a file of this name is a collection, and no theory or game.
    pub fn holds_levels(name: &str) -> bool {
        let extension = Path::new(name).extension().unwrap_or_default();
        !["pl", "tex", "fol", "pddl", "hrf", "zrf"].iter().any(|other| extension.eq_ignore_ascii_case(other))
    }

    /// Numbers its levels and their lines as a part of a longer text, which has so many of each before it.
    pub fn continue_after(&mut self, levels: usize, lines: usize) {
        for puzzle in &mut self.puzzles {
            puzzle.number += levels;
            puzzle.levels_in_file += levels;
            if let Content::Board(entry) = &mut puzzle.content {
                entry.move_down(lines);
            }
        }
        for warning in self.warnings.iter_mut().filter(|_| lines > 0) {
            if let Some(line) = warning.line() {
                *warning = warning.clone().on_line(line + lines);
            }
        }
    }

    pub fn read(origin: FileLocation, axioms: &Arc<Axioms>, variant: Option<&str>) -> Result<Self, Error> {
        Self::parse(&origin.path.to_string_lossy(), &origin.read()?, Some(origin), axioms, variant)
    }

    pub fn parse(
        name: &str,
        bytes: &[u8],
        origin: Option<FileLocation>,
        axioms: &Arc<Axioms>,
        variant: Option<&str>,
    ) -> Result<Self, Error> {
        let is_pddl = pddl::is_pddl(name, bytes);
        if let Some(refusal) = kif::refusal(name, bytes).filter(|_| !is_pddl) {
            return Err(refusal);
        }
        let extension = Path::new(name).extension().map(|extension| extension.to_ascii_lowercase());
        let mut file = Self { first_line: 1, ..Self::default() };
        let markup = document_markup(name, bytes);
        let contents = match extension.as_ref().and_then(|extension| extension.to_str()) {
            other if other != Some("zrf") && variant.is_some() => {
                return Err(Error::new(name, "only a Zillions file (.zrf) has variants"));
            }
            _ if is_pddl => {
                let load = || PrologFile::of_pddl(name, &decode(bytes), origin, axioms).map(Box::new);
                vec![Content::Prolog(within_limits(name, None, load))]
            }
            _ if axioms.pddl_domain.is_some() => {
                return Err(Error::new(name, "--axioms is a PDDL domain, which needs a PDDL problem"));
            }
            Some("pl") => {
                let load = || PrologFile::load(name, &decode(bytes), origin, axioms).map(Box::new);
                vec![Content::Prolog(within_limits(name, None, load))]
            }
            _ if markup.is_some() => {
                let load = || {
                    PrologFile::of_document(name, &decode(bytes), markup.unwrap_or(Markup::Plain), axioms)
                        .map(Box::new)
                };
                vec![Content::Prolog(within_limits(name, None, load))]
            }
            Some("hrf" | "zrf") if !axioms.is_built_in => {
                return Err(Error::new(name, "a game has rules of its own, and --axioms is for levels"));
            }
            #[cfg(not(feature = "games"))]
            Some("hrf" | "zrf") => {
                return Err(Error::new(name, "reading a game needs the crate's `games` feature"));
            }
            #[cfg(feature = "games")]
            Some("hrf" | "zrf") => {
                let read = || GameRules::read(name, &decode(bytes), origin, variant);
                vec![Content::Game(within_limits(name, None, read))]
            }
            _ => {
                require_level_order(&axioms.theory)?;
                let collection = formats::read(name, bytes)?;
                file.notes = collection.notes;
                file.warnings = collection.warnings.into_list();
                file.format = Some(collection.format);
                file.first_line = collection.entries[0].lines.start;
                collection.entries.into_iter().map(Content::Board).collect()
            }
        };
        let name: Arc<str> = name.into();
        let levels_in_file = contents.len();
        let puzzle = |(content, number)| Puzzle {
            file: name.clone(),
            number,
            levels_in_file,
            reading_time: Duration::ZERO,
            axioms: axioms.clone(),
            content,
        };
        file.puzzles = contents.into_iter().zip(1..).map(puzzle).collect();
        Ok(file)
    }
}

/// None unless the file is a document with axioms in logic. Levels are kept in `.txt` and `.md` files too, and a
/// file that has a board is a file of levels.
fn document_markup(name: &str, bytes: &[u8]) -> Option<Markup> {
    let has_axioms = || mentions_actions(&decode(bytes)) && formats::read(name, bytes).is_err();
    Markup::of_file(name).filter(|_| !File::holds_levels(name) || has_axioms())
}

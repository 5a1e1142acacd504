//! A puzzle as it was read, and the theory that it stands for.

mod axioms;
mod file;
mod program;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use self::axioms::Axioms;
pub(crate) use self::file::File;
pub use self::file::{load, parse};
use self::program::PrologFile;
use crate::check::{Mapping, own_reference};
use crate::diagnostic::{Code, Diagnostic, Error};
#[cfg(feature = "games")]
use crate::games::GameRules;
use crate::search::{Budget, Pool};
use crate::sokoban::Level;
use crate::sokoban::binding::LevelBinding;
use crate::sokoban::facts::unread_facts;
use crate::sokoban::formats::{LevelEntry, SavedGame};
use crate::stop::Stop;
use crate::text::listed;
use crate::theory::Theory;

#[cfg(feature = "games")]
const NO_AXIOMS: &str = "this needs axioms, and a Zillions file has programs instead; it can be solved, verified, counted, checked and played";

/// One level, one theory or one game.
pub struct Puzzle {
    file: Arc<str>,
    number: usize,
    levels_in_file: usize,
    /// How long it took to read, where that counts against its time limit.
    pub(crate) reading_time: Duration,
    pub(super) axioms: Arc<Axioms>,
    pub(super) content: Content,
}

/// What a puzzle was read from. One that is malformed keeps its error until it is used.
pub(super) enum Content {
    Board(LevelEntry),
    Prolog(Result<Box<PrologFile>, Error>),
    #[cfg(feature = "games")]
    Game(Result<GameRules, Error>),
}

impl Puzzle {
    /// The name of the file that it is from.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// Its place in the file, counted from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// What reading it has left of a time limit.
    pub(crate) fn time_left(&self, limit: Option<Duration>) -> Option<Duration> {
        Some(limit?.saturating_sub(self.reading_time))
    }

    pub(crate) fn levels_in_file(&self) -> usize {
        self.levels_in_file
    }

    /// Its title, if the file gives one.
    pub fn title(&self) -> Option<&str> {
        match &self.content {
            Content::Board(entry) => entry.title.as_deref(),
            Content::Prolog(_) => None,
            #[cfg(feature = "games")]
            Content::Game(rules) => rules.as_ref().ok()?.title(),
        }
    }

    pub(crate) fn is_game(&self) -> bool {
        !matches!(self.content, Content::Board(_) | Content::Prolog(_))
    }

    pub(crate) fn is_pddl(&self) -> bool {
        matches!(&self.content, Content::Prolog(Ok(it)) if it.theory.terms.has_hyphenated_names)
    }

    /// Whether it is a PDDL domain without a problem.
    pub(crate) fn is_pddl_domain(&self) -> bool {
        self.is_pddl() && matches!(&self.content, Content::Prolog(Ok(it)) if !it.theory.has_goal())
    }

    /// Its rules, if it is a game.
    #[cfg(feature = "games")]
    pub(crate) fn rules(&self) -> Option<Result<&GameRules, Error>> {
        if let Content::Game(rules) = &self.content {
            Some(rules.as_ref().map_err(Error::clone))
        } else {
            None
        }
    }

    /// Its entry in a collection, if it is a board.
    pub(crate) fn entry(&self) -> Option<&LevelEntry> {
        if let Content::Board(entry) = &self.content { Some(entry) } else { None }
    }

    /// The level on its board, if it comes from a level file.
    pub(crate) fn written_level(&self) -> Result<Option<Level>, Error> {
        self.entry().map(|entry| entry.picture(self.file())?.level()).transpose()
    }

    pub(crate) fn saved_games(&self) -> &[SavedGame] {
        self.entry().map_or(&[], |entry| &entry.saved)
    }

    /// The axioms with this puzzle's facts, and for a board, the terms that name its cells and crates.
    pub(crate) fn theory(&self) -> Result<(Theory, Option<LevelBinding>), Error> {
        let (theory, binding) = self.theory_as_meant()?;
        theory.reject_guesses().map(|()| (theory, binding))
    }

    /// As [`Self::theory`], with the loader's guesses at what is miswritten.
    pub(crate) fn theory_as_meant(&self) -> Result<(Theory, Option<LevelBinding>), Error> {
        match &self.content {
            Content::Board(entry) => self.theory_of(entry.picture(self.file())?.level()?),
            Content::Prolog(program) => {
                let program = program.as_ref().map_err(Error::clone)?;
                program.refusal.clone().map_or_else(|| Ok((program.theory.clone(), None)), Err)
            }
            #[cfg(feature = "games")]
            Content::Game(rules) => match rules.as_ref().map_err(Error::clone)? {
                GameRules::Sheet(rulesheet) => Ok((rulesheet.theory.clone(), None)),
                GameRules::Zillions(_) => Err(Error::new(self.file(), NO_AXIOMS)),
            },
        }
    }

    pub(super) fn theory_of(&self, level: Level) -> Result<(Theory, Option<LevelBinding>), Error> {
        let mut theory = self.axioms.theory.clone();
        let binding = LevelBinding::add_facts(level, &mut theory)?;
        Ok((theory, Some(binding)))
    }

    /// A warning if the axioms that stand in for the built-in ones pass over this level's map or start.
    pub(crate) fn ignored_facts(&self) -> Option<Diagnostic> {
        if self.axioms.is_built_in {
            return None;
        }
        let (mut theory, _) = self.theory_as_meant().ok()?;
        let names: Vec<String> =
            unread_facts(&mut theory).into_iter().map(|it| theory.terms.show_functor(it)).collect();
        let message = format!(
            "these axioms make no use of the level's {} facts, so they do not play the level as it is given",
            listed(&names)
        );
        (!names.is_empty())
            .then(|| Error::new(&self.axioms.theory.name, message).into_warning(Code::IgnoredLevel))
    }

    /// As [`Self::theory`], but any Prolog will do, whether or not it has actions.
    pub(super) fn knowledge_base(&self) -> Result<(Theory, Option<LevelBinding>), Error> {
        match &self.content {
            Content::Prolog(Ok(program)) => {
                program.theory.reject_guesses().map(|()| (program.theory.clone(), None))
            }
            _ => self.theory(),
        }
    }

    /// Whether the tuned engine can stand in for its axioms.
    pub(crate) fn has_built_in_rules(&self) -> bool {
        self.axioms.is_built_in
            && !self.is_game()
            && !matches!(&self.content, Content::Prolog(Ok(program)) if program.has_own_rules)
    }

    /// Whether it may have other actions than the built-in `move` and `push`.
    pub(super) fn has_own_actions(&self) -> bool {
        let is_theory = matches!(&self.content, Content::Prolog(Ok(program)) if program.is_theory);
        is_theory || !self.axioms.is_built_in || self.is_game()
    }

    /// Its own map, start and targets under the built-in axioms: what [`Reference::Sokoban`](super::Reference) means.
    pub(crate) fn as_sokoban(&self) -> Result<Self, Error> {
        let axioms = Axioms::built_in();
        let theory = self.theory_as_meant()?.0;
        let pool = Pool::new(usize::MAX);
        let level = Mapping::find(&theory, &Budget::new(&pool, None))
            .and_then(|mut mapping| own_reference(&theory, &mut mapping, &axioms.theory));
        let level = level.map_err(|stop| self.error(stop))?;
        let theory = level.ok_or_else(|| Error::new(self.file(), "no agent is on the map at the start"))?;
        Ok(self.with_theory(theory))
    }

    /// A puzzle with this one's name, and another theory.
    pub(super) fn with_theory(&self, theory: Theory) -> Self {
        Self {
            file: self.file.clone(),
            number: self.number,
            levels_in_file: self.levels_in_file,
            reading_time: Duration::ZERO,
            axioms: Axioms::built_in(),
            content: Content::Prolog(Ok(Box::new(PrologFile::standalone(theory, None)))),
        }
    }

    /// What to tell the user when work on this puzzle has stopped.
    pub(crate) fn error(&self, stop: Stop) -> Error {
        stop.into_error(self.file())
    }

    /// About how much memory it takes.
    pub(crate) fn bytes(&self) -> usize {
        match &self.content {
            Content::Board(entry) => entry.bytes(),
            Content::Prolog(program) => program.as_ref().map_or(0, |program| program.theory.bytes()),
            #[cfg(feature = "games")]
            Content::Game(rules) => rules.as_ref().map_or(0, GameRules::bytes),
        }
    }
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Puzzle")
            .field("file", &self.file)
            .field("number", &self.number)
            .finish_non_exhaustive()
    }
}

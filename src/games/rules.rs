//! A file of rules, in either language.

use std::path::Path;

use super::game::Game;
use super::rulesheet::Rulesheet;
use super::zrf::Zillions;
use crate::diagnostic::{Diagnostic, Error};
use crate::files::FileLocation;
use crate::search::Budget;
use crate::stop::Stop;
use crate::text::decode;

/// The rules of a game, read from a Gamemaster rulesheet or a Zillions file.
pub enum GameRules {
    Sheet(Box<Rulesheet>),
    Zillions(Box<Zillions>),
}

impl GameRules {
    /// A name that ends in `.zrf` is a Zillions file, and any other a rulesheet. Only a text with an origin can include.
    pub fn read(
        name: &str,
        text: &str,
        origin: Option<FileLocation>,
        variant: Option<&str>,
    ) -> Result<Self, Error> {
        if Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zrf")) {
            let include = |file: &str| included(origin, file);
            return Ok(Self::Zillions(Box::new(Zillions::read(name, text, variant, &include)?)));
        }
        Ok(Self::Sheet(Box::new(Rulesheet::read(name, text)?)))
    }

    pub fn start(&self) -> Result<Box<dyn Game>, Error> {
        Ok(match self {
            Self::Sheet(rulesheet) => Box::new(rulesheet.start()?),
            Self::Zillions(zillions) => Box::new(zillions.start()),
        })
    }

    /// Starts a game whose rules stop at the budget's limits. Its errors must go through [`blame`].
    pub fn start_within(&self, budget: &Budget) -> Result<Box<dyn Game>, Error> {
        let mut game = self.start()?;
        let alarm = budget.alarm();
        game.stop_when(Box::new(alarm));
        Ok(game)
    }

    pub fn title(&self) -> Option<&str> {
        if let Self::Zillions(zillions) = self { zillions.title.as_deref() } else { None }
    }

    /// The titles of the file's variants.
    pub fn variants(&self) -> &[String] {
        if let Self::Zillions(zillions) = self { &zillions.variants } else { &[] }
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        match self {
            Self::Sheet(it) => {
                it.theory.remarks.iter().map(|remark| it.theory.locate_with_advice(remark)).collect()
            }
            Self::Zillions(zillions) => zillions.warnings.clone(),
        }
    }

    /// About how much memory the rules take.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Sheet(rulesheet) => 3 * rulesheet.theory.bytes(),
            Self::Zillions(zillions) => zillions.bytes(),
        }
    }
}

/// Why a game stopped. A rule that fails after a limit has been reached was interrupted, and is not at fault.
pub fn blame(stop: impl Into<Stop>, budget: &Budget) -> Stop {
    budget.alarm()().map_or_else(|| stop.into(), Stop::Limit)
}

/// The name and the text of a file beside the one that includes it.
fn included(includer: Option<FileLocation>, file: &str) -> Result<(String, String), String> {
    let includer = includer.ok_or("only a file can include other files")?;
    let path = includer.beside(file);
    let path =
        includer.file_system.find(&path).ok_or_else(|| format!("there is no file {}", path.display()))?;
    let bytes = includer.file_system.read(&path).map_err(|error| error.message().to_owned())?;
    Ok((path.to_string_lossy().into(), decode(&bytes).into()))
}

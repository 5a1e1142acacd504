//! The options that change the rules.

use super::node::{SExpr, SourceLine, ZrfResult};

/// The options of a Zillions game that change its rules.
#[derive(Default)]
pub struct ZrfOptions {
    pub passing: Passing,
    pub pass_partial: bool,
    pub maximal_captures: bool,
    pub recycle_captures: bool,
    pub include_off_pieces: bool,
    pub discard_cascades: bool,
    /// The options that Zillions does not have. Its language says that they are ignored.
    pub unknown: Vec<(String, SourceLine)>,
}

/// When a player may pass.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Passing {
    #[default]
    Never,
    /// Only for want of a move.
    Forced,
    Always,
}

impl ZrfOptions {
    /// Reads `(option "pass turn" true)` or the older `(pass-turn true)`. False if the part is neither.
    pub fn set(&mut self, part: &SExpr) -> ZrfResult<bool> {
        let (name, values) = match part.call() {
            ("option", [name, values @ ..]) => (name.name()?.to_lowercase(), values),
            (name, values) => (name.to_owned(), values),
        };
        let value = values.first().map_or("true", SExpr::head).to_lowercase();
        let is_on = || match value.as_str() {
            "true" | "1" => Ok(true),
            "false" | "0" => Ok(false),
            _ => Err(values[0].unexpected(&format!("`true` or `false` for \"{name}\""))),
        };
        let unsupported = |why: &str| part.at.fault(format!("the option \"{name}\" {why}"));
        match name.replace('-', " ").as_str() {
            "pass turn" if value == "forced" || value == "2" => self.passing = Passing::Forced,
            "pass turn" => self.passing = if is_on()? { Passing::Always } else { Passing::Never },
            "pass partial" => self.pass_partial = is_on()?,
            "maximal captures" if value == "2" => {
                return Err(unsupported("2 is not supported; with `true`, all captured pieces count alike"));
            }
            "maximal captures" => self.maximal_captures = is_on()?,
            "recycle captures" => self.recycle_captures = is_on()?,
            "include off pieces" => self.include_off_pieces = is_on()?,
            "discard cascades" => self.discard_cascades = is_on()?,
            "recycle promotions" if is_on()? => return Err(unsupported("is not supported")),
            "recycle promotions" => {}
            _ if part.head() != "option" => return Ok(false),
            _ if value == "false" || value == "0" => {}
            other if is_presentation(other) => {}
            other if is_foreign_rule(other) => {
                return Err(unsupported("is not supported: it turns on rules that are not in the file"));
            }
            _ => self.unknown.push((name, part.at)),
        }
        Ok(true)
    }
}

/// Whether an option only says how the game looks or sounds.
fn is_presentation(name: &str) -> bool {
    const NAMES: [&str; 7] = [
        "allow flipping",
        "prevent flipping",
        "highlight goals",
        "progressive levels",
        "selection screen",
        "silent ? moves",
        "smart moves",
    ];
    NAMES.contains(&name) || name.starts_with("animate ") || name.starts_with("show ")
}

/// Dagaz, another program that reads these files, keeps some rules in scripts that such an option turns on.
fn is_foreign_rule(name: &str) -> bool {
    ["deferred captures", "shared pieces", "ko"].contains(&name) || name.ends_with(" extension")
}

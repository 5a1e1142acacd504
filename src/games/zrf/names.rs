//! The names that the rules give to things. Each sort of thing is numbered from 0.

use super::node::{SExpr, SourceLine, ZrfResult};
use super::variants::GameParts;
use crate::hash::Map;

const LONGEST: usize = 200;

/// The names of one sort of thing in a Zillions game, such as its pieces, numbered from 0.
pub struct NameTable {
    sort: &'static str,
    limit: usize,
    names: Vec<String>,
    numbers: Map<String, u16>,
}

impl NameTable {
    pub fn new(sort: &'static str, limit: u16) -> Self {
        Self { sort, limit: limit.into(), names: Vec::new(), numbers: Map::default() }
    }

    pub fn count(&self) -> usize {
        self.names.len()
    }

    pub fn name(&self, number: impl Into<usize>) -> &str {
        &self.names[number.into()]
    }

    pub fn get(&self, name: &str) -> Option<u16> {
        self.numbers.get(name).copied()
    }

    /// Looks up a name that a person typed, whatever its case.
    pub fn get_in_any_case(&self, name: &str) -> Option<u16> {
        let is_alike = |known: &String| known.eq_ignore_ascii_case(name);
        self.get(name).or_else(|| self.names.iter().position(is_alike).map(|number| number as u16))
    }

    pub fn find(&self, node: &SExpr) -> Option<u16> {
        self.get(node.name().ok()?)
    }

    pub fn known(&self, node: &SExpr) -> ZrfResult<u16> {
        let name = node.name()?;
        self.get(name).ok_or_else(|| {
            let other =
                self.get_in_any_case(name).map(|other| format!(", but there is `{}`", self.name(other)));
            node.at.fault(format!("there is no {} `{name}`{}", self.sort, other.unwrap_or_default()))
        })
    }

    /// The numbers of the nodes' names, which must all be known.
    pub fn all_known(&self, nodes: &[SExpr]) -> ZrfResult<Vec<u16>> {
        nodes.iter().map(|node| self.known(node)).collect()
    }

    /// The number of the node's name, which may be new.
    pub fn declare(&mut self, node: &SExpr) -> ZrfResult<u16> {
        self.add(node.name()?, node.at)
    }

    pub fn add(&mut self, name: &str, at: SourceLine) -> ZrfResult<u16> {
        let Self { sort, limit, .. } = *self;
        if name.len() > LONGEST {
            return Err(at.fault(format!("the name of a {sort} is longer than the limit of {LONGEST} bytes")));
        }
        if let Some(number) = self.get(name) {
            return Ok(number);
        }
        if self.count() == limit {
            return Err(at.fault(format!("the game has more than the limit of {limit} {sort}s")));
        }
        self.numbers.insert(name.to_owned(), self.count() as u16);
        self.names.push(name.to_owned());
        Ok(self.count() as u16 - 1)
    }
}

/// The names that a Zillions game gives to everything but the parts of its board.
pub struct ZrfNames {
    pub players: NameTable,
    pub pieces: NameTable,
    pub attributes: NameTable,
    pub flags: NameTable,
    pub move_types: NameTable,
}

impl ZrfNames {
    pub fn read(parts: &GameParts) -> ZrfResult<Self> {
        let mut names = Self {
            players: NameTable::new("player", 32),
            pieces: NameTable::new("piece", 2000),
            attributes: NameTable::new("attribute", 1000),
            flags: NameTable::new("flag", 10_000),
            move_types: NameTable::new("move type", 1000),
        };
        let players = parts.required("players")?;
        players.arguments().iter().try_for_each(|name| names.players.declare(name).map(drop))?;
        if names.players.count() == 0 {
            return Err(players.unexpected("at least one player"));
        }
        for name in parts.each("move-priorities").last().into_iter().flat_map(SExpr::arguments) {
            names.move_types.declare(name)?;
        }
        parts.required("piece")?;
        for part in parts.each("piece").flat_map(SExpr::arguments) {
            match part.call() {
                ("name", [name]) => _ = names.pieces.declare(name)?,
                ("attribute", [name, _]) => _ = names.attributes.declare(name)?,
                ("moves" | "drops" | "dummy", _) => {}
                _ if part.is_presentation() => {}
                _ => return Err(part.unexpected("a part of a piece or a macro")),
            }
        }
        Ok(names)
    }
}

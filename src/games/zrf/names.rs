//! The things of one sort that the rules name, numbered from 0.

use super::node::{SExpr, ZrfResult};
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
        self.get(name).or_else(|| self.names.iter().position(is_alike).map(|number: usize| number as u16))
    }

    pub fn find(&self, node: &SExpr) -> Option<u16> {
        self.get(node.name().ok()?)
    }

    pub fn known(&self, node: &SExpr) -> ZrfResult<u16> {
        let name = node.name()?;
        self.get(name).ok_or_else(|| {
            let other =
                self.get_in_any_case(name).map(|other: u16| format!(", but there is `{}`", self.name(other)));
            node.at.fault(format!("there is no {} `{name}`{}", self.sort, other.unwrap_or_default()))
        })
    }

    /// The number of the node's name, which may be new.
    pub fn declare(&mut self, node: &SExpr) -> ZrfResult<u16> {
        self.add(node.name()?).map_err(|cause: String| node.at.fault(cause))
    }

    pub fn add(&mut self, name: &str) -> Result<u16, String> {
        if name.len() > LONGEST {
            return Err(format!("the name of a {} is longer than the limit of {LONGEST} bytes", self.sort));
        }
        if let Some(number) = self.get(name) {
            return Ok(number);
        }
        if self.count() == self.limit {
            return Err(format!("the game has more than the limit of {} {}s", self.limit, self.sort));
        }
        self.numbers.insert(name.to_owned(), self.count() as u16);
        self.names.push(name.to_owned());
        Ok(self.count() as u16 - 1)
    }
}

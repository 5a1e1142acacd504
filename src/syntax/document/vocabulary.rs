//! Which of a document's names are fluents and which are actions, as far as its formulas show that.

use super::expression::Expression;
use crate::hash::Set;

/// Names are in lower case, unless a field says otherwise.
#[derive(Default)]
pub struct Vocabulary {
    pub fluents: Set<String>,
    actions: Set<String>,
    /// The fluents that something is said of in the initial situation, as they are written.
    initial_fluents: Set<String>,
}

impl Vocabulary {
    pub fn of<'e>(formulas: impl Iterator<Item = &'e Expression>) -> Self {
        let mut vocabulary = Self::default();
        for part in formulas.flat_map(Expression::descendants) {
            if part.is_poss() || part.is_successor() {
                vocabulary.actions.extend(part.parts.first().and_then(Expression::symbol));
            } else if part.successor().is_some() {
                vocabulary.fluents.extend(part.symbol());
            } else if part.is_atom() && part.parts.last().is_some_and(Expression::is_initial_situation) {
                vocabulary.fluents.extend(part.symbol());
                vocabulary.initial_fluents.insert(part.written_symbol().into());
            }
        }
        vocabulary
    }

    pub fn is_action(&self, term: &Expression) -> bool {
        term.symbol().is_some_and(|name| self.actions.contains(&name) && !self.fluents.contains(&name))
    }

    /// The variable that the formula's first fluent has for its situation.
    pub fn situation_in<'e>(&self, formula: &'e Expression) -> Option<&'e Expression> {
        let is_fluent = |atom: &&Expression| atom.symbol().is_some_and(|name| self.fluents.contains(&name));
        let fluents = formula.descendants().into_iter().filter(is_fluent);
        fluents.filter_map(|atom| atom.parts.last()).find(|last| last.is_situation_variable())
    }

    /// Whether it has a Greek letter, or a fluent such as `F` that stands for any.
    pub fn is_schema(&self, formula: &Expression) -> bool {
        let is_greek = |name: &str| name.starts_with(|c: char| ('Α'..='ω').contains(&c));
        let is_any_fluent = |atom: &Expression| {
            let name = atom.written_symbol();
            matches!(name.as_bytes(), [b'A'..=b'Z'])
                && atom.successor().is_some()
                && !self.initial_fluents.contains(name)
        };
        formula.contains(|part| is_greek(part.name().unwrap_or(part.written_symbol())) || is_any_fluent(part))
    }
}

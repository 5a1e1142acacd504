//! The sections of `library.pl`, by the predicates that they define.

use std::sync::LazyLock;

use crate::hash::Map;
use crate::logic::{Functor, Terms};

pub const WELL_FORMED: &str = "the library is well formed";

/// The text of each section, by each name and arity in its heading.
pub static SECTIONS: LazyLock<Map<(&str, usize), &str>> = LazyLock::new(|| {
    let mut sections = Map::default();
    for section in include_str!("library.pl").split("\n%! ").skip(1) {
        let (heading, text) = section.split_once('\n').expect(WELL_FORMED);
        for (name, arity) in heading.split_whitespace().filter_map(|it| it.rsplit_once('/')) {
            sections.insert((name, arity.parse().expect(WELL_FORMED)), text);
        }
    }
    sections
});

pub fn defines(Functor(name, arity): Functor, terms: &Terms) -> bool {
    SECTIONS.contains_key(&(terms.name(name), arity))
}

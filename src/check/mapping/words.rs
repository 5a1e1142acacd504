//! The words that hint at what a name means. A hint only says what to try first.

use crate::logic::{Node, Term, Terms};
use crate::sokoban::Direction;

/// Sets of names for the directions, each in the order of [`Direction::ALL`].
pub const DIRECTIONS: [[&str; 4]; 5] = [
    ["north", "east", "south", "west"],
    ["up", "right", "down", "left"],
    ["n", "e", "s", "w"],
    ["u", "r", "d", "l"],
    ["above", "right", "below", "left"],
];
pub const AGENTS: [&str; 8] = ["agent", "player", "robot", "man", "worker", "keeper", "hero", "me"];
pub const CRATES: [&str; 5] = ["crate", "box", "block", "barrel", "stone"];

/// The words of a name such as `isLeftOf` or `north_of`, in lower case.
pub fn words_in(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    for letter in name.chars() {
        if !letter.is_lowercase() {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphabetic()) {
            word.extend(letter.to_lowercase());
        }
    }
    words
}

pub fn direction_called(word: &str) -> Option<Direction> {
    DIRECTIONS.iter().find_map(|names| Some(Direction::ALL[names.iter().position(|&name| name == word)?]))
}

/// The direction from a predicate's first argument to its second, if its name has a word for that.
/// `north(A, B)` leads north, but `north_of(A, B)` and `above(A, B)` lead south.
pub fn direction_in(name: &str) -> Option<Direction> {
    let words = words_in(name);
    let direction = words.iter().filter(|word| word.len() > 1).find_map(|word| direction_called(word))?;
    let is_about_the_first = words.iter().any(|word| ["of", "above", "below"].contains(&word.as_str()));
    Some(if is_about_the_first { direction.opposite() } else { direction })
}

/// The pattern with another direction's name for the argument that names this one. None if it has no such argument.
pub fn turned(pattern: Term, from: Direction, to: Direction, terms: &mut Terms) -> Option<Term> {
    let Node::Compound(name, mut arguments) = terms.node(pattern).clone() else { return None };
    let names_of = |argument: Term| {
        DIRECTIONS.iter().find(|names| terms.atom_name(argument) == Some(names[from as usize]))
    };
    let (place, names) =
        arguments.iter().enumerate().find_map(|(place, &it)| Some((place, names_of(it)?)))?;
    arguments[place] = terms.named(names[to as usize], &[]);
    Some(terms.compound(name, &arguments))
}

//! What the values on a rulesheet's board stand for: a piece with a sign, or an empty square.

use std::collections::BTreeMap;

use crate::games::picture::Piece;
use crate::logic::{Functor, Term, Terms};

const BLANKS: [&str; 7] = ["blank", "empty", "none", "free", "vacant", "nothing", "nil"];
/// Letters that stand for a blank, each with the letter before it, by which a lettered series is recognised.
const BLANK_LETTERS: [(&str, &str); 2] = [("b", "a"), ("e", "d")];

/// `kinds` are all that the board may hold, and this is one of them.
pub fn is_blank(kind: &[Term], kinds: &[&[Term]], roles: &[Term], terms: &Terms) -> bool {
    let is_on_board = |word: &str| kinds.iter().copied().flatten().any(|&value| terms.show(value) == word);
    let initials: Vec<String> =
        roles.iter().map(|&role| terms.show(role).chars().take(1).collect()).collect();
    // With `w` and `b` for white and black, or with tiles from `a` on, the letter is a piece like the others.
    let is_lettered = |word: &str, previous: &str| {
        is_on_board(previous)
            || initials.iter().any(|it| it == word) && initials.iter().all(|it| is_on_board(it))
    };
    let means_blank = |word: &String| match BLANK_LETTERS.iter().find(|(letter, _)| letter == word) {
        Some((letter, previous)) => !is_lettered(letter, previous),
        None => BLANKS.contains(&&word[..]),
    };
    let words = kind.iter().map(|&value| terms.show(value));
    let names: Vec<String> = words.filter(|word| word.parse::<i64>().is_err()).collect();
    !names.is_empty() && names.iter().all(means_blank) && !kind.iter().any(|value| roles.contains(value))
}

pub fn pieces(kinds: &[&[Term]], relation: Functor, roles: &[Term], terms: &Terms) -> Vec<Piece> {
    let mut signs = BTreeMap::<String, String>::new();
    let piece = |values: &&[Term]| {
        let owner = values.iter().find_map(|value| roles.iter().position(|role| role == value));
        let mut words: Vec<String> = values.iter().map(|&value| terms.show(value)).collect();
        // Numbers after a name only tell like pieces apart.
        if let Some(last) = words.iter().rposition(|word| word.parse::<i64>().is_err()) {
            words.truncate(last + 1);
        }
        let name = if words.is_empty() { terms.name(relation.0).to_owned() } else { words.join(" ") };
        let initials: String = name.split(' ').filter_map(|word| word.chars().next()).take(2).collect();
        let others = name.chars().skip(1).filter(char::is_ascii_alphanumeric).chain('a'..='z');
        let short = Some(name.clone()).filter(|name| name.chars().count() <= 2);
        let last_word = name.rsplit(' ').next().unwrap_or_default().chars().skip(1);
        let mut choices = (short.into_iter().chain([initials.clone()]))
            .chain(last_word.chain(others).map(|second| initials.chars().take(1).chain([second]).collect()));
        let sign = choices.find(|sign| *signs.entry(sign.clone()).or_insert_with(|| name.clone()) == name);
        Piece { sign: sign.unwrap_or("?".into()), name, owner }
    };
    kinds.iter().map(piece).collect()
}

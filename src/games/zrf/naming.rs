//! Moves as Prolog terms.

use super::board::NOWHERE;
use super::generate::MoveGenerator;
use super::leg::Leg;
use super::rules::ZrfRules;
use crate::hash::Map;
use crate::logic::quoted_if_needed;

/// By move. Those that would share a name are numbered from 1 in a last argument.
pub fn names(rules: &ZrfRules, generator: &MoveGenerator) -> Vec<String> {
    let spellings: Vec<_> =
        generator.moves.iter().map(|&last| spelling(rules, &generator.chain(last))).collect();
    // By spelling: how many moves have it, and how many of those are named.
    let mut tallies = Map::<_, (usize, usize)>::default();
    spellings.iter().for_each(|spelling| tallies.entry(spelling).or_default().0 += 1);
    let name = |index: usize| {
        let spelling @ (functor, names) = &spellings[index];
        let (alike, named) = tallies.entry(spelling).or_default();
        *named += 1;
        let number = (*alike > 1).then(|| named.to_string());
        let arguments: Vec<String> = names.iter().copied().map(quoted_if_needed).chain(number).collect();
        if arguments.is_empty() { functor.to_string() } else { format!("{functor}({})", arguments.join(",")) }
    };
    (0..spellings.len()).map(name).collect()
}

/// The functor, and the arguments without quotes.
pub fn spelling<'a>(rules: &'a ZrfRules, chain: &[&Leg]) -> (&'static str, Vec<&'a str>) {
    let squares = &rules.board.squares;
    let pieces = &rules.names.pieces;
    let (functor, source) = match chain[0] {
        first if first.is_pass() => return ("pass", Vec::new()),
        first if first.first.from == NOWHERE => ("drop", pieces.name(first.piece)),
        first => ("move", squares.name(first.first.from)),
    };
    let mut arguments = vec![source];
    arguments.extend(chain.iter().map(|leg| squares.name(leg.first.to)));
    let promotion = chain.iter().rev().find_map(|leg| leg.add.promotion.filter(|&new| new != leg.piece));
    arguments.extend(promotion.map(|piece| pieces.name(piece)));
    (functor, arguments)
}

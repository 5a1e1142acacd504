//! The strategies, and how they are dealt out to threads.

use self::Strategy::*;
use crate::sokoban::engine::Way;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Forwards along the packing plan.
    Pack,
    /// The same, but it clears crates far out of the way, and favours novelty.
    PackAndClear,
    /// Backwards to a loose position, the hub.
    Loosen,
    /// Forwards to the hub.
    Approach,
    /// The same, but it favours novelty.
    Explore,
    /// Short searches, each with a packing plan or a hub of its own, and with ties broken by chance.
    Gamble,
}

/// Those that build on each other's searches, and so stay on one thread.
const TEAMS: [&[Strategy]; 4] = [&[PackAndClear], &[Loosen, Approach, Explore], &[Pack], &[Gamble]];

impl Strategy {
    pub const COUNT: usize = Gamble as usize + 1;

    /// Of each round.
    pub fn shares(self) -> u64 {
        match self {
            Pack => 2,
            PackAndClear => 5,
            Loosen => 2,
            Approach => 1,
            Explore => 2,
            Gamble => 2,
        }
    }

    pub fn shares_of(hand: &[Self]) -> u64 {
        hand.iter().map(|strategy| strategy.shares()).sum()
    }

    pub fn favours_novelty(self) -> bool {
        matches!(self, PackAndClear | Explore)
    }

    pub fn way(self) -> Way {
        if self == Loosen { Way::Pull } else { Way::Push }
    }

    /// A hand for each thread, with about equal shares. The first has `other_shares` of work already.
    pub fn deal(threads: usize, other_shares: u64) -> Vec<Vec<Self>> {
        let mut hands = vec![(0, Vec::new()); threads];
        hands[0].0 = other_shares;
        for team in TEAMS {
            if let Some((load, hand)) = hands.iter_mut().min_by_key(|hand| hand.0) {
                *load += Self::shares_of(team);
                hand.extend(team);
            }
        }
        hands.into_iter().map(|(load, hand)| if load == 0 { vec![Gamble] } else { hand }).collect()
    }
}

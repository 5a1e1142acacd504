//! The strategies of feature-space search, and how they are divided among threads.

use self::Strategy::*;
use crate::sokoban::engine::board::Way;

/// A way to set up a feature-space search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Forwards along the packing plan.
    Pack,
    /// The same, but it clears crates far out of the way, and favours novelty.
    PackAndClear,
    /// Backwards to a loose position, the hub.
    FindHub,
    /// Forwards to the hub.
    ToHub,
    /// The same, but it favours novelty.
    ToHubWithNovelty,
    /// Short searches, each with a packing plan or a hub of its own, and with ties broken by chance.
    RandomRestart,
}

/// Groups of strategies that build on each other's searches, and so stay on one thread.
const DEPENDENT_STRATEGIES: [&[Strategy]; 4] =
    [&[PackAndClear], &[FindHub, ToHub, ToHubWithNovelty], &[Pack], &[RandomRestart]];

impl Strategy {
    pub const COUNT: usize = RandomRestart as usize + 1;

    /// Its part of the work in each round.
    pub fn shares(self) -> u64 {
        match self {
            Pack => 2,
            PackAndClear => 5,
            FindHub => 2,
            ToHub => 1,
            ToHubWithNovelty => 2,
            RandomRestart => 2,
        }
    }

    pub fn shares_of(strategies: &[Self]) -> u64 {
        strategies.iter().map(|strategy| strategy.shares()).sum()
    }

    pub fn favours_novelty(self) -> bool {
        matches!(self, PackAndClear | ToHubWithNovelty)
    }

    pub fn way(self) -> Way {
        if self == FindHub { Way::Pull } else { Way::Push }
    }

    /// The strategies for each thread, with about equal shares of work. The first thread has `other_shares`
    /// already.
    pub fn assign(threads: usize, other_shares: u64) -> Vec<Vec<Self>> {
        let mut assignments = vec![(0, Vec::new()); threads];
        assignments[0].0 = other_shares;
        for team in DEPENDENT_STRATEGIES {
            if let Some((load, strategies)) = assignments.iter_mut().min_by_key(|strategies| strategies.0) {
                *load += Self::shares_of(team);
                strategies.extend(team);
            }
        }
        assignments
            .into_iter()
            .map(|(load, strategies)| if load == 0 { vec![RandomRestart] } else { strategies })
            .collect()
    }
}

//! What large neighbourhood search aims at, and how large its repairs are.

use crate::hash::Random;

/// The most crates that can be freed at once.
pub const MOST_FREED: usize = 8;

/// What a repair tries to lower.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// The cost of the gap. Each move costs `thrift` more, whether it has been made or lies between a defect and its
    /// mate, so that detours count.
    SmallerGap { thrift: i32 },
    /// The pushes of a plan that has no gap, and must not get one.
    FewerPushes,
}

/// How to repair.
#[derive(Clone, Copy)]
pub struct Settings {
    pub aim: Aim,
    pub most_freed: usize,
    /// The states that a repair may expand.
    pub states: usize,
}

impl Settings {
    /// Many small repairs do more than a few large ones.
    pub fn for_closing(thrift: i32) -> Self {
        Self { aim: Aim::SmallerGap { thrift }, most_freed: MOST_FREED, states: 400 }
    }

    /// A crate must find its whole way to gain anything, which takes more states.
    pub fn for_shortening(random: &mut Random) -> Self {
        let (most_freed, states) = [(3, 1500), (4, 2000), (4, 4000), (7, 4000)][random.below(4)];
        Self { aim: Aim::FewerPushes, most_freed, states }
    }
}

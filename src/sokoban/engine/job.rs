//! What the engine is asked for, and what it answers.

use crate::search::Limit;
use crate::sokoban::Step;

/// What kind of plan to look for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Optimize {
    /// The fewest actions where a fixed amount of work proves it; else the shortest plan found.
    #[default]
    Auto,
    /// The fewest actions, proven.
    Moves,
    /// The fewest pushes, proven.
    Pushes,
    /// The first plan found, as fast as possible.
    None,
}

/// What a plan can be proven to have the fewest of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metric {
    /// Actions: moves and pushes together.
    Moves,
    /// Pushes alone.
    Pushes,
}

impl Metric {
    /// How many moves or pushes the steps have.
    pub(super) fn of(self, steps: &[Step]) -> u32 {
        steps.iter().filter(|step| step.is_push || self == Self::Moves).count() as u32
    }

    /// A key by which the better of two plans is the lesser. Fewer moves break a tie.
    pub(super) fn rank(self, steps: &[Step]) -> (u32, usize) {
        (self.of(steps), steps.len())
    }
}

/// What the engine found for a level.
#[derive(Debug)]
pub enum Answer {
    Plan {
        steps: Vec<Step>,
        optimal: Option<Metric>,
    },
    /// It is proven that there is no plan, for this reason.
    Unsolvable(String),
    /// A limit ended a proof. No plan costs less than the bound.
    Unproven {
        limit: Limit,
        best: Option<Vec<Step>>,
        lower_bound: u32,
    },
}

/// A request to the engine.
pub enum Job {
    Solve(Optimize),
    /// As [`Optimize::Auto`], with less work on shortening the plan and on proving it.
    SolveBriefly,
    /// Improves these steps, which solve the level.
    Shorten(Vec<Step>, Metric),
}

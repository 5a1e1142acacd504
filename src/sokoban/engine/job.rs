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
    /// The fewest pushes, and among those plans the fewest actions, proven.
    PushesMoves,
    /// The fewest actions, and among those plans the fewest pushes, proven.
    MovesPushes,
    /// The least total cost, proven. An action costs 1 unless the theory says otherwise.
    Cost,
    /// The first plan found, as fast as possible.
    None,
}

impl Optimize {
    /// What the plan for a level must be proven to have the fewest of.
    pub(crate) fn metric(self) -> Option<Metric> {
        match self {
            Self::Moves | Self::Cost => Some(Metric::Moves),
            Self::Pushes => Some(Metric::Pushes),
            Self::PushesMoves => Some(Metric::PushesMoves),
            Self::MovesPushes => Some(Metric::MovesPushes),
            Self::Auto | Self::None => None,
        }
    }
}

/// What a plan can be proven to have the fewest of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metric {
    /// Actions: moves and pushes together.
    Moves,
    /// Pushes alone.
    Pushes,
    /// Pushes, and among the plans with so few, actions.
    PushesMoves,
    /// Actions, and among the plans with so few, pushes.
    MovesPushes,
    /// The sum of the costs of the actions.
    Cost,
}

impl Metric {
    /// The number that counts first: moves or pushes.
    pub(crate) fn first(self) -> Self {
        match self {
            Self::Moves | Self::MovesPushes | Self::Cost => Self::Moves,
            Self::Pushes | Self::PushesMoves => Self::Pushes,
        }
    }

    /// The word that the command line and JSON have for it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Moves => "moves",
            Self::Pushes => "pushes",
            Self::PushesMoves => "pushes-moves",
            Self::MovesPushes => "moves-pushes",
            Self::Cost => "cost",
        }
    }

    /// How many the steps have of its first number.
    pub(super) fn of(self, steps: &[Step]) -> u32 {
        steps.iter().filter(|step| step.is_push || self.first() == Self::Moves).count() as u32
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
    /// As [`Optimize::Auto`], with less work on shortening the plan and on proving it the best in moves or pushes.
    SolveBriefly(Metric),
    /// Improves these steps, which solve the level.
    Shorten(Vec<Step>, Metric),
}

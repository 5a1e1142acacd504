//! What a search makes least.

use super::job::Metric;
use crate::sokoban::Step;

/// How the cost of a plan is counted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PlanCost {
    /// Walking is free, so a search need not know where in its region the agent is.
    Pushes,
    /// The cost of a step that pushes nothing, and of a push.
    Steps { walk: u32, push: u32 },
}

/// The searches keep a cost in 31 bits, and one from both ends adds two of them up.
const HIGHEST_COST: u32 = 1 << 30;

impl PlanCost {
    pub const MOVES: Self = Self::Steps { walk: 1, push: 1 };

    /// The cost that counts the metric's first number.
    pub fn in_units_of(metric: Metric) -> Self {
        if metric.first() == Metric::Pushes { Self::Pushes } else { Self::MOVES }
    }

    /// A cost by which every plan that is cheaper than these steps is better by both numbers of the metric, in their
    /// order, provided that the steps have the least first number. None if the steps would cost too much to count.
    pub fn breaking_ties(metric: Metric, steps: &[Step]) -> Option<Self> {
        let (moves, pushes) = (Metric::Moves.of(steps), Metric::Pushes.of(steps));
        let cost = match metric.first() {
            Metric::Pushes => Self::Steps { walk: 1, push: moves - pushes + 1 },
            _ => Self::Steps { walk: pushes + 1, push: pushes + 2 },
        };
        (cost.of(steps) < HIGHEST_COST).then_some(cost)
    }

    #[inline]
    pub fn of_counts(self, walks: u32, pushes: u32) -> u32 {
        match self {
            Self::Pushes => pushes,
            Self::Steps { walk, push } => {
                walks.saturating_mul(walk).saturating_add(pushes.saturating_mul(push))
            }
        }
    }

    pub fn of(self, steps: &[Step]) -> u32 {
        let pushes = Metric::Pushes.of(steps);
        self.of_counts(steps.len() as u32 - pushes, pushes)
    }

    /// A key by which the better of two plans is the lesser. Fewer moves break a tie.
    pub fn rank(self, steps: &[Step]) -> (u32, usize) {
        (self.of(steps), steps.len())
    }
}

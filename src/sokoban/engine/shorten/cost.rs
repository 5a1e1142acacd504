//! What the shortener makes less.

use crate::sokoban::Step;
use crate::sokoban::engine::job::Metric;

/// How the cost of a plan is counted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PlanCost {
    Pushes,
    /// Each move costs 1, and each push costs this much more.
    Moves {
        surcharge: u32,
    },
}

impl PlanCost {
    pub fn in_units_of(metric: Metric) -> Self {
        if metric == Metric::Pushes { Self::Pushes } else { Self::Moves { surcharge: 0 } }
    }

    pub fn of(self, steps: &[Step]) -> u32 {
        match self {
            Self::Pushes => Metric::Pushes.of(steps),
            Self::Moves { surcharge } => {
                Metric::Moves.of(steps).saturating_add(surcharge.saturating_mul(Metric::Pushes.of(steps)))
            }
        }
    }
}

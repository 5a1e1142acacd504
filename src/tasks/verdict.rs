//! The result of replaying a plan.

/// What the axioms say of a plan.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// The number of actions in the plan.
    pub moves: usize,
    /// How many of those that were taken are pushes.
    pub pushes: usize,
    /// The total cost of a valid plan, if the theory asks for the least.
    pub cost: Option<u64>,
    /// The first step that is not possible, counted from 1.
    pub failed_step: Option<usize>,
    /// Why the plan is no solution: the step and the false condition of its Poss, or that of the goal.
    pub reason: Option<String>,
    /// How many LURD letters had the wrong case for what they did.
    pub(crate) miscased: usize,
    /// Each player's name and score, for a game that the plan finishes.
    pub(crate) scores: Option<Vec<(String, u8)>>,
}

impl Verdict {
    /// Whether every step is possible and the goal holds at the end.
    pub fn is_valid(&self) -> bool {
        self.reason.is_none()
    }

    pub(super) fn of(moves: usize) -> Self {
        Self { moves, pushes: 0, cost: None, failed_step: None, reason: None, miscased: 0, scores: None }
    }

    pub(super) fn failed(self, step: usize, refusal: &str) -> Self {
        Self { failed_step: Some(step), reason: Some(format!("step {step}: {refusal}")), ..self }
    }
}

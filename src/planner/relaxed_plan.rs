//! The relaxed-plan heuristic of Hoffmann and Nebel, which guides a greedy search and is not admissible.
//!
//! A state is evaluated only when it is expanded. Until then it has its parent's estimate, and ranks first if its
//! action is in the parent's relaxed plan.

use super::relaxation::{FactQueue, HIGHEST_COST, Heuristic, RelaxedTask};
use crate::search::{Budget, Limit};

/// A successor by an action that is not in the relaxed plan counts as so much further from the goal.
const PENALTY: u32 = 3;

/// The number of actions in a plan for the delete relaxation.
pub struct RelaxedPlan<'a> {
    task: &'a RelaxedTask<'a>,
    /// A fact's cost is its h-add value: that of its cheapest achiever, counting the sum of the preconditions.
    queue: FactQueue,
    /// By fact, the operator that gave it its cost.
    achievers: Vec<u32>,
    /// By operator: how many preconditions are not yet reached, and its cost with those that are.
    operators: Vec<(u32, u32)>,
    unreached_operators: Vec<(u32, u32)>,
    /// By action, for the assessed state.
    is_in_plan: Vec<bool>,
    length: u32,
    budget: &'a Budget<'a>,
}

impl<'a> RelaxedPlan<'a> {
    pub fn new(task: &'a RelaxedTask, budget: &'a Budget) -> Self {
        let no_action = task.operators.count() as u32 - 1;
        let unreached = |(&action, operator): (&u32, u32)| {
            (task.preconditions.get(operator).len() as u32, u32::from(action != no_action))
        };
        let operators: Vec<(u32, u32)> = task.actions.iter().zip(0..).map(unreached).collect();
        Self {
            task,
            queue: FactQueue::new(task),
            achievers: vec![0; task.consumers.count()],
            unreached_operators: operators.clone(),
            operators,
            is_in_plan: vec![false; task.operators.count()],
            length: 0,
            budget,
        }
    }

    /// Returns whether the goal can be reached.
    fn explore(&mut self, state: &[u32]) -> bool {
        let task = self.task;
        self.queue.restart(task, state);
        self.operators.copy_from_slice(&self.unreached_operators);
        while let Some((fact, fact_cost)) = self.queue.pop() {
            if fact == task.goal {
                return true;
            }
            for &operator in task.consumers.get(fact) {
                let (missing, cost) = &mut self.operators[operator as usize];
                *missing -= 1;
                *cost = HIGHEST_COST.min(*cost + fact_cost);
                if *missing > 0 {
                    continue;
                }
                for &effect in task.effects.get(operator) {
                    if self.queue.offer(effect, *cost) {
                        self.achievers[effect as usize] = operator;
                    }
                }
            }
        }
        false
    }

    /// Follows the achievers back from the goal. A fact that is dealt with then costs nothing.
    fn extract_plan(&mut self) {
        self.is_in_plan.fill(false);
        let mut pending = vec![self.task.goal];
        while let Some(fact) = pending.pop() {
            if std::mem::take(&mut self.queue.costs[fact as usize]) > 0 {
                let operator = self.achievers[fact as usize];
                self.is_in_plan[self.task.actions[operator as usize] as usize] = true;
                pending.extend(self.task.preconditions.get(operator));
            }
        }
        let actions = &self.is_in_plan[..self.is_in_plan.len() - 1];
        self.length = actions.iter().filter(|&&is_in_plan| is_in_plan).count() as u32;
    }
}

impl Heuristic for RelaxedPlan<'_> {
    fn assess(&mut self, state: &[u32]) -> Result<Option<u32>, Limit> {
        self.budget.spend(self.task.size())?;
        if !self.explore(state) {
            return Ok(None);
        }
        self.extract_plan();
        Ok(Some(self.length))
    }

    fn after(&mut self, action: usize, _: &[u32]) -> Result<Option<u32>, Limit> {
        Ok(Some(self.length + if self.is_in_plan[action] { 0 } else { PENALTY }))
    }
}

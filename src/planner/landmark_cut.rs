//! The landmark-cut heuristic of Helmert and Domshlak, which is admissible.
//!
//! A *landmark* is a set of actions of which every plan has one. Each round finds a landmark, counts the cost of its
//! cheapest action, and takes that off the cost of all its actions, until the goal can be reached for nothing.
//! A successor starts from the landmarks of its parent that its action has not used up, as Pommerening and Helmert
//! propose. That takes a round or two in place of dozens.

use std::ops::Range;

use super::relaxation::{FactQueue, HIGHEST_COST, Heuristic, RelaxedTask, UNREACHED};
use crate::search::{Budget, Limit};

/// The supporter of an operator that cannot be applied.
const NO_FACT: u32 = u32::MAX;

/// The sum of the costs of landmarks, which share out the cost of each action between them.
pub struct LandmarkCut<'a> {
    task: &'a RelaxedTask<'a>,
    /// By action, and then 0 for the operators that belong to none.
    costs: Vec<u32>,
    /// What the landmarks so far have left of those.
    remaining: Vec<u32>,
    /// The estimate of the assessed state, its landmarks, and what those have left of the costs.
    assessed: u32,
    landmarks: Vec<Landmark>,
    landmark_actions: Vec<u32>,
    remaining_when_assessed: Vec<u32>,
    /// A fact's cost is its h-max value: that of its cheapest achiever, counting only the dearest precondition.
    queue: FactQueue,
    operators: Vec<OperatorState>,
    unreached_operators: Vec<OperatorState>,
    /// By fact, in the present round.
    zones: Vec<Zone>,
    marked: Vec<u32>,
    candidates: Vec<u32>,
    budget: &'a Budget<'a>,
}

struct Landmark {
    cost: u32,
    /// Where its actions are in `landmark_actions`, in ascending order.
    actions: Range<usize>,
}

#[derive(Clone, Copy)]
struct OperatorState {
    missing_preconditions: u32,
    /// Its dearest precondition.
    supporter: u32,
}

/// Where a fact lies in the graph that joins each operator's supporter to its effects.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Zone {
    Unknown,
    /// The goal can be reached from it for nothing.
    Goal,
    /// It can be reached without passing through the goal zone.
    BeforeGoal,
    BeyondGoal,
}

impl<'a> LandmarkCut<'a> {
    pub fn new(task: &'a RelaxedTask, costs: &[u32], budget: &'a Budget) -> Self {
        let costs = [costs, &[0]].concat();
        let unreached = |operator: u32| OperatorState {
            missing_preconditions: task.preconditions.get(operator).len() as u32,
            supporter: NO_FACT,
        };
        let operators: Vec<OperatorState> = (0..task.actions.len() as u32).map(unreached).collect();
        Self {
            task,
            remaining: costs.clone(),
            assessed: 0,
            landmarks: Vec::new(),
            landmark_actions: Vec::new(),
            remaining_when_assessed: costs.clone(),
            costs,
            queue: FactQueue::new(task),
            unreached_operators: operators.clone(),
            operators,
            zones: vec![Zone::Unknown; task.consumers.count()],
            marked: Vec::new(),
            candidates: Vec::new(),
            budget,
        }
    }

    /// Adds landmarks until the remaining costs allow no more, and gives the sum of theirs.
    fn add_landmarks(&mut self, state: &[u32]) -> Result<Option<u32>, Limit> {
        self.explore(state);
        self.budget.spend(self.task.size())?;
        let mut sum = 0;
        loop {
            match self.queue.costs[self.task.goal as usize] {
                UNREACHED => return Ok(None),
                0 => return Ok(Some(sum)),
                _ => {}
            }
            let mut work = self.mark_goal_zone();
            let landmark = self.cut();
            sum = HIGHEST_COST.min(sum + landmark.cost);
            work += self.charge(&landmark);
            self.landmarks.push(landmark);
            self.budget.spend(30 + 2 * work)?;
        }
    }

    /// Finds the cost of every fact, and the supporter of every operator.
    fn explore(&mut self, state: &[u32]) {
        let task = self.task;
        self.queue.restart(task, state);
        self.operators.copy_from_slice(&self.unreached_operators);
        while let Some((fact, cost)) = self.queue.pop() {
            for &operator in task.consumers.get(fact) {
                let progress = &mut self.operators[operator as usize];
                progress.missing_preconditions -= 1;
                if progress.missing_preconditions == 0 {
                    progress.supporter = fact;
                    self.apply(operator, cost);
                }
            }
        }
    }

    #[inline]
    fn apply(&mut self, operator: u32, supporter_cost: u32) {
        let cost = HIGHEST_COST.min(supporter_cost + self.cost_of(operator));
        self.task.effects.get(operator).iter().for_each(|&effect| _ = self.queue.offer(effect, cost));
    }

    #[inline]
    fn cost_of(&self, operator: u32) -> u32 {
        self.remaining[self.task.actions[operator as usize] as usize]
    }

    /// The `candidates` become the operators that lead into the zone at some cost. Returns the work.
    fn mark_goal_zone(&mut self) -> usize {
        self.marked.drain(..).for_each(|fact| self.zones[fact as usize] = Zone::Unknown);
        self.candidates.clear();
        self.mark(self.task.goal, Zone::Goal);
        let mut work = 0;
        let mut done = 0;
        while let Some(&fact) = self.marked.get(done) {
            let achievers = self.task.achievers.get(fact);
            for &operator in achievers {
                match self.operators[operator as usize].supporter {
                    NO_FACT => {}
                    _ if self.cost_of(operator) > 0 => self.candidates.push(operator),
                    _ if self.needs_goal_zone(operator) => {}
                    _ => {
                        work += self.task.preconditions.get(operator).len();
                        let supporter = self.break_tie(operator);
                        if self.zones[supporter as usize] == Zone::Unknown {
                            self.mark(supporter, Zone::Goal);
                        }
                    }
                }
            }
            work += 1 + achievers.len();
            done += 1;
        }
        work
    }

    /// Such an operator cannot be the first to enter the zone.
    fn needs_goal_zone(&self, operator: u32) -> bool {
        self.task.preconditions.get(operator).iter().any(|&fact| self.zones[fact as usize] == Zone::Goal)
    }

    /// Of the dearest preconditions, one that has no free achiever becomes the supporter, as Lauer and Fickert propose.
    /// The goal zone then ends there, and a small zone has a small cut.
    fn break_tie(&mut self, operator: u32) -> u32 {
        let Self { task, queue: FactQueue { costs, .. }, .. } = &*self;
        let present = self.operators[operator as usize].supporter;
        let dearest = task.preconditions.get(operator).iter().copied();
        let mut dearest = dearest.filter(|&fact| costs[fact as usize] == costs[present as usize]);
        let has_no_free_achiever =
            |&fact: &u32| task.achievers.get(fact).iter().all(|&it| self.cost_of(it) > 0);
        let supporter = dearest.find(has_no_free_achiever).unwrap_or(present);
        self.operators[operator as usize].supporter = supporter;
        supporter
    }

    fn mark(&mut self, fact: u32, zone: Zone) {
        self.zones[fact as usize] = zone;
        self.marked.push(fact);
    }

    /// The actions by which the goal zone can first be entered.
    fn cut(&mut self) -> Landmark {
        let mut actions = std::mem::take(&mut self.candidates);
        actions.retain(|&operator| {
            !self.needs_goal_zone(operator)
                && self.is_before_goal(self.operators[operator as usize].supporter)
        });
        actions.iter_mut().for_each(|operator| *operator = self.task.actions[*operator as usize]);
        actions.sort_unstable();
        actions.dedup();
        let cost = actions.iter().map(|&action| self.remaining[action as usize]).min();
        let first = self.landmark_actions.len();
        self.landmark_actions.extend(&actions);
        self.candidates = actions;
        Landmark {
            cost: cost.expect("a goal that can be reached has a cut"),
            actions: first..self.landmark_actions.len(),
        }
    }

    /// A fact that is cheaper than the goal is reached without the goal zone, so this searches back for one of those.
    /// That is far quicker than a search forwards from the state.
    fn is_before_goal(&mut self, start: u32) -> bool {
        let goal_cost = self.queue.costs[self.task.goal as usize];
        match self.zones[start as usize] {
            Zone::Unknown if self.queue.costs[start as usize] < goal_cost => {
                return true;
            }
            Zone::Unknown => {}
            zone => return zone == Zone::BeforeGoal,
        }
        let first = self.marked.len();
        self.mark(start, Zone::BeyondGoal);
        let mut done = first;
        while let Some(&fact) = self.marked.get(done) {
            for &operator in self.task.achievers.get(fact) {
                let supporter = self.operators[operator as usize].supporter;
                match self.zones.get(supporter as usize) {
                    Some(Zone::Unknown) if self.queue.costs[supporter as usize] >= goal_cost => {
                        self.mark(supporter, Zone::BeyondGoal);
                    }
                    Some(Zone::Unknown | Zone::BeforeGoal) => {
                        self.marked.drain(first..).for_each(|fact| self.zones[fact as usize] = Zone::Unknown);
                        self.mark(start, Zone::BeforeGoal);
                        return true;
                    }
                    _ => {}
                }
            }
            done += 1;
        }
        false
    }

    /// Takes a landmark's cost off its actions, and lowers the costs of the facts to match. Returns the work.
    fn charge(&mut self, landmark: &Landmark) -> usize {
        let task = self.task;
        let mut work = 0;
        for index in landmark.actions.clone() {
            let action = self.landmark_actions[index];
            self.remaining[action as usize] -= landmark.cost;
            for &operator in task.operators.get(action) {
                if self.operators[operator as usize].supporter != NO_FACT {
                    work += self.choose_supporter(operator);
                }
            }
        }
        while let Some((fact, _)) = self.queue.pop() {
            let consumers = task.consumers.get(fact);
            for &operator in consumers {
                if self.operators[operator as usize].supporter == fact {
                    work += self.choose_supporter(operator);
                }
            }
            work += 2 + consumers.len() / 2;
        }
        work
    }

    /// Applies an operator again, whose supporter or own cost has fallen. Returns the work.
    #[inline]
    fn choose_supporter(&mut self, operator: u32) -> usize {
        let preconditions = self.task.preconditions.get(operator);
        let supporter = &mut self.operators[operator as usize].supporter;
        let mut dearest = self.queue.costs[*supporter as usize];
        for &fact in preconditions {
            if self.queue.costs[fact as usize] > dearest {
                (*supporter, dearest) = (fact, self.queue.costs[fact as usize]);
            }
        }
        self.apply(operator, dearest);
        2 + preconditions.len()
    }
}

impl Heuristic for LandmarkCut<'_> {
    fn assess(&mut self, state: &[u32]) -> Result<Option<u32>, Limit> {
        self.remaining.copy_from_slice(&self.costs);
        self.landmarks.clear();
        self.landmark_actions.clear();
        let estimate = self.add_landmarks(state)?;
        self.assessed = estimate.unwrap_or(0);
        self.remaining_when_assessed.copy_from_slice(&self.remaining);
        Ok(estimate)
    }

    fn after(&mut self, action: usize, successor: &[u32]) -> Result<Option<u32>, Limit> {
        let unused_cost = self.remaining_when_assessed[action];
        let inherited = self.assessed.saturating_sub(self.costs[action] - unused_cost);
        // Such a successor already ranks behind its parent, and the search may well end before its turn comes.
        if unused_cost > 0 {
            return Ok(Some(inherited));
        }
        self.remaining.copy_from_slice(&self.remaining_when_assessed);
        for landmark in &self.landmarks {
            let actions = &self.landmark_actions[landmark.actions.clone()];
            if actions.binary_search(&(action as u32)).is_ok() {
                actions.iter().for_each(|&other| self.remaining[other as usize] += landmark.cost);
            }
        }
        let (landmarks, landmark_actions) = (self.landmarks.len(), self.landmark_actions.len());
        let more = self.add_landmarks(successor)?;
        self.landmarks.truncate(landmarks);
        self.landmark_actions.truncate(landmark_actions);
        Ok(more.map(|more| inherited + more))
    }
}

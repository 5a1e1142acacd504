//! A proof on any number of threads. A* and a bidirectional search raise the lower bound, while the search for a first
//! plan and the shortener lower the ceiling. One thread does all that in turns, and hands tasks to those that are idle.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::board::with_stack;
use super::bound::PatternTables;
use super::context::SolverContext;
use super::cost::PlanCost;
use super::exact::{OptimalSearch, ProofSearches};
use super::first_plan::first_plan;
use super::job::{Answer, Metric};
use super::shorten::{Shortener, shorten};
use crate::search::{Limit, race};
use crate::sokoban::Step;

/// With helpers, the pattern tables are built as soon as for this many threads. The search waits while they are.
const THREADS_FOR_PATTERNS: usize = 2;
/// A search tells the other threads how far it is, and hears from them, after this much work.
const WORK_BETWEEN_NEWS: u64 = 4_000_000;

/// What the threads of a proof have found so far.
struct Findings<const N: usize> {
    best: Option<Vec<Step>>,
    lower_bound: u32,
    /// The first thread builds them for all.
    patterns: Arc<PatternTables<N>>,
}

/// What the threads of a proof have in common.
struct Proof<const N: usize> {
    metric: Metric,
    cost: PlanCost,
    findings: Mutex<Findings<N>>,
}

/// What a helper does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Task {
    SearchBothWays,
    FindPlans,
}

/// The cheapest plan, which is the best by the metric. After a limit, the best that is known and the bound on its cost.
pub fn prove<const N: usize>(
    context: &SolverContext<N>,
    (metric, cost): (Metric, PlanCost),
    best: Option<Vec<Step>>,
    first_pause: u64,
) -> Result<Answer, Limit> {
    let search = OptimalSearch::with_cost(context, metric, cost)?;
    let findings = Findings { best, lower_bound: 0, patterns: context.groups.borrow().tables() };
    let proof = Proof { metric, cost, findings: Mutex::new(findings) };
    let ended = proof.lead(context, search, first_pause).and_then(|answer| answer.ok_or(Limit::Time));
    let Findings { best, lower_bound, .. } =
        proof.findings.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(ended.unwrap_or_else(|limit| Answer::Unproven { limit, best, lower_bound }))
}

impl<const N: usize> Proof<N> {
    fn lead(
        &self,
        context: &SolverContext<N>,
        mut search: OptimalSearch<N>,
        first_pause: u64,
    ) -> Result<Option<Answer>, Limit> {
        let board = context.board;
        let mut shortener = Shortener::new(context, self.cost).for_a_proof();
        // A bound on pushes is often exact long before A* has a plan to show for it. One on moves seldom is.
        let (mut tasks, side_parts) = match self.cost {
            PlanCost::Pushes => (vec![Task::FindPlans, Task::SearchBothWays], 1),
            PlanCost::Steps { .. } => (vec![Task::SearchBothWays, Task::FindPlans], 8),
        };
        tasks.retain(|&task| task == Task::FindPlans || board.has_one_goal());
        let mut work = first_pause;
        // On a large board a plan comes first, since it may meet the first bound.
        let mut search_work = if board.is_large() { 0 } else { work };
        race(context.budget, |race| {
            loop {
                if let Some(answer) = self.search(context, &mut search, search_work, true)? {
                    return Ok(Some(answer));
                }
                for _ in 0..race.reserve_threads() {
                    let task = if tasks.is_empty() { Task::FindPlans } else { tasks.remove(0) };
                    let seed = 1 + race.helpers() as u64;
                    race.spawn(move |budget| {
                        with_stack::<N, _>(|| {
                            SolverContext::open(board, true, budget, |context| self.help(context, task, seed))
                        })
                    });
                    if task == Task::SearchBothWays {
                        search.keep_to(ProofSearches::AStar);
                    }
                    context.groups.borrow_mut().serve(THREADS_FOR_PATTERNS);
                }
                // A thread that comes later would have to repeat all that the bidirectional search has done.
                tasks.retain(|&task| task == Task::FindPlans);
                if !tasks.is_empty()
                    && let Some(unsolvable) = self.find_plans(context, &mut shortener, work / side_parts)
                {
                    return Ok(Some(unsolvable));
                }
                work += work / 2 + 1;
                search_work = work;
            }
        })
    }

    #[inline(never)]
    fn help(&self, context: &SolverContext<N>, task: Task, seed: u64) -> Result<Option<Answer>, Limit> {
        context.seed.set(seed);
        if task == Task::SearchBothWays {
            let mut search = OptimalSearch::with_cost(context, self.metric, self.cost)?;
            search.keep_to(ProofSearches::Bidirectional);
            return self.search(context, &mut search, u64::MAX, false);
        }
        let mut shortener = Shortener::new(context, self.cost).for_a_proof();
        loop {
            context.groups.borrow_mut().adopt(self.findings().patterns.clone());
            let has_plan = self.findings().best.is_some();
            let work = 8 * WORK_BETWEEN_NEWS + context.budget.work() / if has_plan { 8 } else { 1 };
            if let Some(unsolvable) = self.find_plans(context, &mut shortener, work) {
                return Ok(Some(unsolvable));
            }
            // The shortener may have nothing left to try until another thread finds a plan.
            std::thread::sleep(Duration::from_millis(1));
            context.budget.spend(WORK_BETWEEN_NEWS as usize / 16)?;
        }
    }

    /// Searches for about this much work. None if that does not finish the proof.
    fn search(
        &self,
        context: &SolverContext<N>,
        search: &mut OptimalSearch<N>,
        work: u64,
        is_lead: bool,
    ) -> Result<Option<Answer>, Limit> {
        let until = context.budget.work().saturating_add(work);
        loop {
            let findings = self.findings();
            findings.best.iter().for_each(|best| search.offer(best.clone()));
            if !is_lead {
                context.groups.borrow_mut().adopt(findings.patterns.clone());
            }
            drop(findings);
            let ended = search.run(WORK_BETWEEN_NEWS.min(until.saturating_sub(context.budget.work())));
            search.best().inspect(|best| self.offer(best));
            let mut findings = self.findings();
            findings.lower_bound = findings.lower_bound.max(search.lower_bound());
            if is_lead {
                findings.patterns = context.groups.borrow().tables();
            }
            if !matches!(ended, Ok(None)) || context.budget.work() >= until {
                return ended;
            }
        }
    }

    /// Looks for a first plan, or a better one. It may prove that there is none, and then gives that answer.
    ///
    /// A limit that stops this work will stop the proof too, unless it is this work's own memory.
    fn find_plans<'s, 'a>(
        &self,
        context: &'s SolverContext<'a, N>,
        shortener: &mut Shortener<'s, 'a, N>,
        work: u64,
    ) -> Option<Answer> {
        let findings = self.findings();
        let (best, lower_bound) = (findings.best.clone(), findings.lower_bound);
        drop(findings);
        if let Some(mut steps) = best {
            if shortener.run(&mut steps, lower_bound, work).is_err() {
                *shortener = Shortener::new(context, self.cost).for_a_proof();
            }
            self.offer(&steps);
            return None;
        }
        match first_plan(context, 2 * work).ok()?? {
            Answer::Plan { mut steps, .. } => {
                self.offer(&steps);
                _ = shorten(context, &mut steps, Some(self.metric), work / 2);
                self.offer(&steps);
                None
            }
            unsolvable => Some(unsolvable),
        }
    }

    fn offer(&self, steps: &[Step]) {
        let best = &mut self.findings().best;
        if best.as_ref().is_none_or(|best| self.cost.rank(steps) < self.cost.rank(best)) {
            *best = Some(steps.to_vec());
        }
    }

    fn findings(&self) -> MutexGuard<'_, Findings<N>> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

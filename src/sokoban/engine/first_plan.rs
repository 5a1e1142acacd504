//! Any plan, as soon as possible: a push at a time from both ends, beside feature-space search, in rounds of growing work.

use super::board::Way;
use super::bound::PatternDatabase;
use super::context::SolverContext;
use super::exact::GreedySearch;
use super::fess::{FessTables, MOST_WORDS, MeetingTable, Portfolio, SearchFactory, Strategy};
use super::job::Answer;
use crate::search::{Budget, Limit, if_it_fits, race};
use crate::sokoban::Step;

/// For the greedy search alone, and for a share of the first round.
const FIRST_TRY: u64 = 300_000;
const FIRST_SHARE: u64 = 1_000_000;
const LARGEST_SHARE: u64 = 1_000_000_000;
/// On a small floor there is little to plan, and many states are worth more than well-chosen ones.
const SMALL_FLOOR: usize = 80;
const MOST_HELPERS: usize = 15;

/// None if this much work finds no answer.
pub fn first_plan<const N: usize>(context: &SolverContext<N>, work: u64) -> Result<Option<Answer>, Limit> {
    let until = context.budget.work().saturating_add(work);
    let mut greedy = GreedySearch::new(context)?;
    if let Some(answer) = greedy.run(FIRST_TRY.min(work))? {
        return Ok(Some(answer));
    }
    // As a constant, this keeps feature-space search from being compiled for sizes that it never runs on.
    if const { N <= MOST_WORDS }
        && let Some(tables) = context.tables()?
        && let Some(answer) = if_it_fits(with_fess(context, tables, &mut greedy, until))?
    {
        return Ok(answer);
    }
    shares(context.budget, until, 1)
        .find_map(|share| greedy.run_from_both_ends(share).transpose())
        .transpose()
}

fn with_fess<'a, const N: usize>(
    context: &SolverContext<'a, N>,
    tables: &'a FessTables<N>,
    greedy: &mut GreedySearch<N>,
    until: u64,
) -> Result<Option<Answer>, Limit> {
    let greedy_shares = if context.board.floor.len() <= SMALL_FLOOR { 48 } else { 3 };
    let meetings = &MeetingTable::new(tables, context.budget);
    let mut portfolio = Portfolio::new(context.factory(tables)?, meetings);
    race(context.budget, |race| {
        let mut own = Strategy::assign(1, 0).concat();
        for (share, round) in
            shares(context.budget, until, greedy_shares + Strategy::shares_of(&own)).zip(0..)
        {
            let assignments = match round {
                // An easy level gets the same plan on any number of threads.
                0 => Vec::new(),
                1 => {
                    let mut assignments =
                        Strategy::assign(1 + race.reserve_threads(MOST_HELPERS), greedy_shares);
                    own = assignments.remove(0);
                    assignments
                }
                // A thread that falls idle later would have to repeat all that a strategy has done.
                _ => vec![vec![Strategy::RandomRestart]; race.reserve_threads(MOST_HELPERS)],
            };
            for strategies in assignments {
                let seed = 1 + race.helpers() as u64;
                race.spawn(move |budget| help(tables, meetings, strategies, seed, budget));
            }
            if let Some(steps) = portfolio.round(&own, share)? {
                return Ok(Some(unproven(steps)));
            }
            if let Some(answer) = greedy.run_from_both_ends(greedy_shares * share)? {
                return Ok(Some(answer));
            }
        }
        Ok(None)
    })
}

fn help<const N: usize>(
    tables: &FessTables<N>,
    meetings: &MeetingTable,
    mut strategies: Vec<Strategy>,
    seed: u64,
    budget: &Budget,
) -> Result<Option<Answer>, Limit> {
    let factory = SearchFactory::new(
        tables,
        PatternDatabase::deadlocks(&tables.board, Way::Push, budget),
        seed,
        budget,
    )?;
    let mut portfolio = Portfolio::new(factory, meetings);
    for share in shares(budget, u64::MAX, 1) {
        let began = budget.work();
        if let Some(steps) = portfolio.round(&strategies, share)? {
            return Ok(Some(unproven(steps)));
        }
        // Random restarts never run out of states.
        if budget.work() == began {
            strategies = vec![Strategy::RandomRestart];
        }
    }
    Ok(None)
}

/// The work for one share in each round, where a round has `count` of them, until the budget has done so much.
fn shares(budget: &Budget, until: u64, count: u64) -> impl Iterator<Item = u64> {
    let growing =
        std::iter::successors(Some(FIRST_SHARE), |share| Some(LARGEST_SHARE.min(share + share / 4)));
    growing.map_while(move |share| {
        Some(share.min(until.saturating_sub(budget.work()).div_ceil(count))).filter(|&it| it > 0)
    })
}

fn unproven(steps: Vec<Step>) -> Answer {
    Answer::Plan { steps, optimal: None }
}

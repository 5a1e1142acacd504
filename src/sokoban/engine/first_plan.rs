//! Any plan, as soon as possible: several kinds of search take turns, in rounds of growing work.

use super::board::{Board, USUAL_WORDS, Way, with_stack};
use super::bound::PatternDatabase;
use super::context::SolverContext;
use super::delivery::deliver_all;
use super::exact::GreedySearch;
use super::fess::{FessTables, MeetingTable, Portfolio, SearchFactory, Strategy};
use super::job::Answer;
use super::lns::NeighbourhoodSearch;
use crate::search::{Budget, Limit, if_it_fits, race};
use crate::sokoban::Step;

/// For the greedy search alone, and for a share of the first round.
const FIRST_TRY: u64 = 300_000;
const FIRST_SHARE: u64 = 1_000_000;
const LARGEST_SHARE: u64 = 1_000_000_000;
/// On a small floor there is little to plan, and many states are worth more than well-chosen ones.
const SMALL_FLOOR: usize = 80;
/// Until the portfolio has had this much work it is the likelier to succeed, and from then on neighbourhood search is.
const PORTFOLIO_LEAD: u64 = 300_000_000;
/// Before and after that, the work for neighbourhood search: so many hundredths of the portfolio's for each crate.
const EARLY_NEIGHBOURHOOD_SHARE: u64 = 4;
const LATE_NEIGHBOURHOOD_SHARE: u64 = 12;
/// Feature-space search is quick with so few crates, so they earn nothing early.
const FEW_CRATES: u64 = 16;
/// More crates than these earn no more.
const CRATES_THAT_COUNT: usize = 60;
/// Once memory is full, the searches that keep little go on until the work is this many times what it was.
const WORK_AFTER_FULL_MEMORY: u64 = 8;

/// None if this much work finds no answer.
pub fn first_plan<const N: usize>(context: &SolverContext<N>, work: u64) -> Result<Option<Answer>, Limit> {
    let budget = context.budget;
    let began = budget.work();
    let until = began.saturating_add(work);
    if context.board.is_large()
        && let Some(steps) = deliver_all(context.board, budget)?
    {
        return Ok(Some(unproven(steps)));
    }
    let mut greedy = GreedySearch::new(context)?;
    if let Some(answer) = greedy.run(FIRST_TRY.min(work))? {
        return Ok(Some(answer));
    }
    if !context.board.is_large()
        && let Some(steps) = deliver_all(context.board, budget)?
    {
        return Ok(Some(unproven(steps)));
    }
    if let Some(answer) = if_it_fits(in_rounds(context, Some(&mut greedy), until))? {
        return Ok(answer);
    }
    let alone = shares(budget, until, 1).find_map(|share| greedy.run_from_both_ends(share).transpose());
    if let Some(answer) = if_it_fits(alone.transpose())? {
        return Ok(answer);
    }
    drop(greedy);
    let limited = until.min(began + WORK_AFTER_FULL_MEMORY * (budget.work() - began));
    match in_rounds(context, None, limited)? {
        None if limited < until => Err(Limit::Memory),
        answer => Ok(answer),
    }
}

/// Without a greedy search, it runs only the searches that start afresh time and again.
fn in_rounds<const N: usize>(
    context: &SolverContext<N>,
    mut greedy: Option<&mut GreedySearch<N>>,
    until: u64,
) -> Result<Option<Answer>, Limit> {
    let SolverContext { board, budget, .. } = *context;
    // As a constant, this keeps feature-space search from being compiled for sizes that it never runs on.
    let tables = if const { N <= USUAL_WORDS } { context.tables()? } else { None };
    let meetings = tables.map(|tables| MeetingTable::new(tables, budget));
    let shared = tables.zip(meetings.as_ref());
    let portfolio = shared.map(|(tables, meetings)| Ok(Portfolio::new(context.factory(tables)?, meetings)));
    // Each run has seeds of its own, so that none repeats what an earlier one has tried in vain.
    let seed = budget.work() + context.seed.get();
    let mut searches = Searches::new(board, portfolio.transpose()?, seed, budget);
    let greedy_shares = if board.floor.len() <= SMALL_FLOOR { 48 } else { 3 };
    let keeps_trees = greedy.is_some();
    let assign = |threads: usize| match keeps_trees {
        true => Strategy::assign(threads, greedy_shares),
        false => vec![vec![Strategy::RandomRestart]; threads],
    };
    race(budget, |race| {
        let mut own = assign(1).concat();
        for (share, round) in shares(budget, until, greedy_shares + Strategy::shares_of(&own)).zip(0..) {
            let assignments = match round {
                // An easy level gets the same plan on any number of threads.
                0 => Vec::new(),
                1 => {
                    let mut assignments = assign(1 + race.reserve_threads());
                    own = assignments.remove(0);
                    assignments
                }
                // A thread that falls idle later would have to repeat all that a strategy has done.
                _ => vec![vec![Strategy::RandomRestart]; race.reserve_threads()],
            };
            for strategies in assignments {
                let seed = seed + 1 + race.helpers() as u64;
                race.spawn(move |budget| {
                    with_stack::<N, _>(|| help(board, shared, (&strategies, seed), budget))
                });
            }
            if let Some(steps) = searches.round(&own, share, until.saturating_sub(budget.work()))? {
                return Ok(Some(unproven(steps)));
            }
            if let Some(greedy) = &mut greedy
                && let Some(answer) = greedy.run_from_both_ends(greedy_shares * share)?
            {
                return Ok(Some(answer));
            }
        }
        Ok(None)
    })
}

/// The searches of one thread that prove nothing.
struct Searches<'t, 'a, const N: usize> {
    portfolio: Option<Portfolio<'t, 'a, N>>,
    neighbourhoods: NeighbourhoodSearch<'a, N>,
    crates: u64,
    /// The work that the portfolio has had.
    work: u64,
}

impl<'t, 'a, const N: usize> Searches<'t, 'a, N> {
    fn new(
        board: &'a Board<N>,
        portfolio: Option<Portfolio<'t, 'a, N>>,
        seed: u64,
        budget: &'a Budget<'a>,
    ) -> Self {
        let crates = board.start.cells.len().min(CRATES_THAT_COUNT) as u64;
        Self { portfolio, neighbourhoods: NeighbourhoodSearch::new(board, seed, budget), crates, work: 0 }
    }

    /// Neighbourhood search gets no more than `most_work`.
    fn round(
        &mut self,
        strategies: &[Strategy],
        share: u64,
        most_work: u64,
    ) -> Result<Option<Vec<Step>>, Limit> {
        let work = Strategy::shares_of(strategies) * share;
        if const { N <= USUAL_WORDS }
            && let Some(portfolio) = &mut self.portfolio
            && let Some(steps) = portfolio.round(strategies, share)?
        {
            return Ok(Some(steps));
        }
        self.work += work;
        let hundredths = match self.portfolio {
            Some(_) if self.work < PORTFOLIO_LEAD => {
                EARLY_NEIGHBOURHOOD_SHARE * self.crates.saturating_sub(FEW_CRATES)
            }
            _ => LATE_NEIGHBOURHOOD_SHARE * self.crates,
        };
        let work = most_work.min(work * hundredths / 100);
        self.portfolio.iter().for_each(|portfolio| portfolio.overlook(work));
        self.neighbourhoods.run(work)
    }
}

#[inline(never)]
fn help<const N: usize>(
    board: &Board<N>,
    shared: Option<(&FessTables<N>, &MeetingTable)>,
    (strategies, seed): (&[Strategy], u64),
    budget: &Budget,
) -> Result<Option<Answer>, Limit> {
    let portfolio = shared.filter(|_| const { N <= USUAL_WORDS }).map(|(tables, meetings)| {
        let groups = PatternDatabase::deadlocks(&tables.board, Way::Push, budget);
        Ok(Portfolio::new(SearchFactory::new(tables, groups, seed, budget)?, meetings))
    });
    let mut searches = Searches::new(board, portfolio.transpose()?, seed, budget);
    for share in shares(budget, u64::MAX, 1) {
        if let Some(steps) = searches.round(strategies, share, u64::MAX)? {
            return Ok(Some(unproven(steps)));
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

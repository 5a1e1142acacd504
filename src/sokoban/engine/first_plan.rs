//! Any plan, as soon as possible: a push at a time from both ends, beside the fast searches, in rounds of growing work.

use super::greedy::Greedy;
use super::workshop::Workshop;
use super::{Answer, Way};
use crate::search::{Budget, Limit, if_it_fits, race};
use crate::sokoban::Step;
use crate::sokoban::bound::Groups;
use crate::sokoban::fast::{MOST_WORDS, Nursery, Portfolio, Site, Strategy, Trail};

/// For the greedy search alone, and for a share of the first round.
const FIRST_TRY: u64 = 300_000;
const FIRST_SHARE: u64 = 1_000_000;
const LARGEST_SHARE: u64 = 1_000_000_000;
/// On a small floor there is little to plan, and many states are worth more than well-chosen ones.
const SMALL_FLOOR: usize = 80;
const MOST_HELPERS: usize = 15;

/// None if this much work finds no answer.
pub fn first_plan<const N: usize>(shop: &Workshop<N>, work: u64) -> Result<Option<Answer>, Limit> {
    let (until, mut greedy) = (shop.budget.work().saturating_add(work), Greedy::new(shop)?);
    if let Some(answer) = greedy.run(FIRST_TRY.min(work))? {
        return Ok(Some(answer));
    }
    // As a constant, this keeps the fast searches from being compiled for sizes that they never run on.
    if const { N <= MOST_WORDS }
        && let Some(site) = shop.site()?
        && let Some(answer) = if_it_fits(with_fast_searches(shop, site, &mut greedy, until))?
    {
        return Ok(answer);
    }
    shares(shop.budget, until, 1).find_map(|share| greedy.run_from_both_ends(share).transpose()).transpose()
}

fn with_fast_searches<'a, const N: usize>(
    shop: &Workshop<'a, N>,
    site: &'a Site<N>,
    greedy: &mut Greedy<N>,
    until: u64,
) -> Result<Option<Answer>, Limit> {
    let greedy_shares = if shop.board.floor.len() <= SMALL_FLOOR { 48 } else { 3 };
    let trail = &Trail::new(site, shop.budget);
    let mut portfolio = Portfolio::new(shop.nursery(site)?, trail);
    race(shop.budget, |race| {
        let mut own = Strategy::deal(1, 0).concat();
        for (share, round) in shares(shop.budget, until, greedy_shares + Strategy::shares_of(&own)).zip(0..) {
            let hands = match round {
                // An easy level gets the same plan on any number of threads.
                0 => Vec::new(),
                1 => {
                    let mut hands = Strategy::deal(1 + race.hire(MOST_HELPERS), greedy_shares);
                    own = hands.remove(0);
                    hands
                }
                // A thread that falls idle later would have to repeat all that a strategy has done.
                _ => vec![vec![Strategy::Gamble]; race.hire(MOST_HELPERS)],
            };
            for hand in hands {
                let seed = 1 + race.helpers() as u64;
                race.enter(move |budget| help(site, trail, hand, seed, budget));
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
    site: &Site<N>,
    trail: &Trail,
    mut hand: Vec<Strategy>,
    seed: u64,
    budget: &Budget,
) -> Result<Option<Answer>, Limit> {
    let nursery = Nursery::new(site, Groups::deadlocks(&site.board, Way::Push, budget), seed, budget)?;
    let mut portfolio = Portfolio::new(nursery, trail);
    for share in shares(budget, u64::MAX, 1) {
        let began = budget.work();
        if let Some(steps) = portfolio.round(&hand, share)? {
            return Ok(Some(unproven(steps)));
        }
        // Gambles never run dry.
        if budget.work() == began {
            hand = vec![Strategy::Gamble];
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

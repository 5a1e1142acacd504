//! Vicinity search, after Gouezel: the best plan among those that stay near a given one, again and again.

use super::pushes::Pushes;
use super::vicinity::{Leeway, Vicinity};
use super::{Board, CellSet, Metric};
use crate::search::{Budget, Limit, Order, Outcome, Search};
use crate::sokoban::Step;

/// From the cheapest to search to the dearest.
const LEEWAYS: [Leeway; 7] = [
    Leeway { far: 0, near: 1, radius: 2 },
    Leeway { far: 1, near: 0, radius: 0 },
    Leeway { far: 0, near: 2, radius: 1 },
    Leeway { far: 0, near: 2, radius: 3 },
    Leeway { far: 1, near: 1, radius: 1 },
    Leeway { far: 2, near: 0, radius: 0 },
    Leeway { far: 3, near: 0, radius: 0 },
];
/// Costs must fit in 31 bits.
const LONGEST_PLAN: usize = 200_000;

/// What a plan costs.
#[derive(Clone, Copy)]
enum Price {
    Pushes,
    /// Each move 1, and each push this much more.
    Moves {
        surcharge: u32,
    },
}

impl Price {
    fn of(self, steps: &[Step]) -> u32 {
        let pushes = steps.iter().filter(|step| step.is_push).count() as u32;
        match self {
            Self::Pushes => pushes,
            Self::Moves { surcharge } => {
                (steps.len() as u32).saturating_add(surcharge.saturating_mul(pushes))
            }
        }
    }
}

/// Improves a solution for about this much work, and never makes it worse. After a limit, `steps` are the best so far.
///
/// Pushes are cut first, since that is cheap and mostly saves moves too. Without a metric, a push costs as much as nine moves.
pub fn shorten<const N: usize>(
    board: &Board<N>,
    steps: &mut Vec<Step>,
    metric: Option<Metric>,
    work: u64,
    budget: &Budget,
) -> Result<(), Limit> {
    let surcharge = match metric {
        Some(Metric::Moves) => 0,
        Some(Metric::Pushes) => 1000,
        None => 8,
    };
    let (price, mut trial) = (Price::Moves { surcharge }, steps.clone());
    let ended = descend(board, &mut trial, Price::Pushes, work / 3 * 2, budget);
    let cost = |steps: &[Step]| {
        (metric.filter(|&it| it == Metric::Pushes).map(|_| Price::Pushes.of(steps)), price.of(steps))
    };
    let ended = ended.and_then(|()| {
        let mut polished = if cost(&trial) < cost(steps) { trial.clone() } else { steps.clone() };
        let ended = descend(board, &mut polished, price, work / 3, budget);
        if cost(&polished) < cost(&trial) {
            trial = polished;
        }
        ended
    });
    if cost(&trial) < cost(steps) {
        *steps = trial;
    }
    ended
}

fn descend<const N: usize>(
    board: &Board<N>,
    steps: &mut Vec<Step>,
    price: Price,
    work: u64,
    budget: &Budget,
) -> Result<(), Limit> {
    let (until, mut leeway) = (budget.work().saturating_add(work), 0);
    let (metric, surcharge) = match price {
        Price::Pushes => (Metric::Pushes, 0),
        Price::Moves { surcharge } => (Metric::Moves, surcharge),
    };
    while leeway < LEEWAYS.len()
        && budget.work() < until
        && (1..=LONGEST_PLAN).contains(&steps.len())
        && price.of(steps) > 0
    {
        let mut lease = budget.lease();
        lease.grow((steps.len() + board.grid.is_floor.len()) * size_of::<CellSet<N>>())?;
        let vicinity = Vicinity::new(board, layouts(board, steps), LEEWAYS[leeway]);
        let mut search = Search::new(
            Pushes::new(board, metric, budget)?.within(vicinity, surcharge),
            Order::Optimal,
            budget,
        )?;
        search.look_below(price.of(steps));
        match search.run(until.saturating_sub(budget.work()))? {
            Outcome::Found(path) => {
                *steps = search.problem.steps(&path);
                leeway = leeway.min(1);
            }
            _ => leeway += 1,
        }
    }
    Ok(())
}

/// Before the first push, and after each.
fn layouts<const N: usize>(board: &Board<N>, steps: &[Step]) -> Vec<CellSet<N>> {
    let (mut agent, mut layouts) = (board.start.agent, vec![board.start.crates]);
    for step in steps {
        agent = board.grid.next(agent, step.direction);
        if step.is_push {
            let others = layouts[layouts.len() - 1] - CellSet::only(agent);
            layouts.push(others | CellSet::only(board.grid.next(agent, step.direction)));
        }
    }
    layouts
}

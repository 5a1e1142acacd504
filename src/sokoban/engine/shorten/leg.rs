//! The way from one position of a plan to a later one is a level of its own, and one whose bound is nearly exact.

use super::Price;
use super::swaps::swap_runs;
use super::vicinity::{Leeway, Vicinity};
use crate::search::{Budget, Limit, Order, Outcome, Search};
use crate::sokoban::Step;
use crate::sokoban::engine::proof::Proof;
use crate::sokoban::engine::pushes::Pushes;
use crate::sokoban::engine::workshop::Workshop;
use crate::sokoban::engine::{Answer, Board, CellSet, Metric, Position, walk};

/// Which ways are looked at.
#[derive(Clone, Copy, Debug)]
pub enum Scope {
    /// For the fewest pushes.
    All,
    Near(Leeway),
    Swaps,
}

pub struct Rerouting<const N: usize> {
    /// The crates after each push.
    pub layouts: Vec<CellSet<N>>,
    /// More work would find no better way.
    pub is_settled: bool,
}

/// The best way that this much work finds for the `leg`. Swaps are cheap, and go on to their end.
pub fn reroute<const N: usize>(
    board: &Board<N>,
    leg: &[Position<N>],
    (scope, price): (Scope, Price),
    work: u64,
    budget: &Budget,
) -> Result<Rerouting<N>, Limit> {
    let leeway = match scope {
        Scope::All => None,
        Scope::Near(leeway) => Some(leeway),
        Scope::Swaps => return Ok(Rerouting { layouts: swap_runs(board, leg, budget)?, is_settled: true }),
    };
    let mut lease = budget.lease();
    lease.grow(
        Board::<N>::bytes(&board.grid, board.classes.len())
            + (leg.len() + board.grid.is_floor.len()) * size_of::<CellSet<N>>(),
    )?;
    budget.spend(100 * board.grid.is_floor.len())?;
    let board = &board.leg(leg[0].clone(), &leg[leg.len() - 1].cells, budget)?;
    let layouts: Vec<CellSet<N>> = leg.iter().map(|position| position.crates).collect();
    let known = walk::spell_out(board, layouts[1..].iter().copied()).unwrap_or_default();
    let (steps, is_settled) = Workshop::open(board, true, budget, |shop| match leeway {
        Some(leeway) => search_near(shop, known, Vicinity::new(board, layouts, leeway), price, work),
        None => prove(shop, known, work),
    })?;
    Ok(Rerouting {
        layouts: walk::positions(board, &steps).skip(1).map(|it| it.crates).collect(),
        is_settled,
    })
}

fn prove<const N: usize>(
    shop: &Workshop<N>,
    known: Vec<Step>,
    work: u64,
) -> Result<(Vec<Step>, bool), Limit> {
    let mut proof = Proof::new(shop, Metric::Pushes)?;
    proof.offer(known);
    Ok(match proof.run(work)? {
        Some(Answer::Plan { steps, .. }) => (steps, true),
        _ => (proof.best().cloned().unwrap_or_default(), false),
    })
}

/// Vicinity search, after Gouezel.
fn search_near<const N: usize>(
    shop: &Workshop<N>,
    known: Vec<Step>,
    vicinity: Vicinity<N>,
    price: Price,
    work: u64,
) -> Result<(Vec<Step>, bool), Limit> {
    let pushes = match price {
        Price::Pushes => Pushes::new(shop, Metric::Pushes)?.within(vicinity, 0),
        Price::Moves { surcharge } => Pushes::new(shop, Metric::Moves)?.within(vicinity, surcharge),
    };
    let mut search = Search::new(pushes, Order::Optimal, shop.budget)?;
    search.look_below(price.of(&known));
    Ok(match search.run(work)? {
        Outcome::Found(path) => (search.problem.keys.steps(&path), true),
        outcome => (known, outcome != Outcome::Paused),
    })
}

//! A *segment* is the part of a plan between two of its positions. Taken as a level of its own, its bound is
//! nearly exact.

use super::swaps::swap_runs;
use crate::search::{BestFirstSearch, Budget, Limit, Order, SearchOutcome};
use crate::sokoban::Step;
use crate::sokoban::engine::board::{Board, CellSet, Position, walk};
use crate::sokoban::engine::context::SolverContext;
use crate::sokoban::engine::cost::PlanCost;
use crate::sokoban::engine::exact::{OptimalSearch, PushProblem, Vicinity, VicinitySize};
use crate::sokoban::engine::job::{Answer, Metric};

/// Which other ways through a segment are looked at.
#[derive(Clone, Copy, Debug)]
pub enum RerouteScope {
    /// Every way, for the fewest pushes.
    All,
    Near(VicinitySize),
    Swaps,
}

/// The best way through a segment that was found.
pub struct Rerouting<const N: usize> {
    /// The crates after each push.
    pub layouts: Vec<CellSet<N>>,
    /// More work would find no better way.
    pub is_settled: bool,
}

/// The best way that this much work finds for the `segment`. Swaps are cheap, and go on to their end.
pub fn reroute<const N: usize>(
    board: &Board<N>,
    segment: &[Position<N>],
    (scope, price): (RerouteScope, PlanCost),
    work: u64,
    budget: &Budget,
) -> Result<Rerouting<N>, Limit> {
    let size = match scope {
        RerouteScope::All => None,
        RerouteScope::Near(size) => Some(size),
        RerouteScope::Swaps => {
            return Ok(Rerouting { layouts: swap_runs(board, segment, budget)?, is_settled: true });
        }
    };
    let mut lease = budget.lease();
    lease.grow(
        Board::<N>::bytes(&board.grid, board.classes.len())
            + (segment.len() + board.grid.is_floor.len()) * size_of::<CellSet<N>>(),
    )?;
    budget.spend(100 * board.grid.is_floor.len())?;
    let board = &board.with_ends(segment[0].clone(), &segment[segment.len() - 1].cells, budget)?;
    let layouts: Vec<CellSet<N>> = segment.iter().map(|position| position.crates).collect();
    let known = walk::spell_out(board, layouts[1..].iter().copied()).unwrap_or_default();
    let (steps, is_settled) = SolverContext::open(board, true, budget, |context| match size {
        Some(size) => search_near(context, known, Vicinity::new(board, layouts, size), price, work),
        None => prove(context, known, work),
    })?;
    Ok(Rerouting {
        layouts: walk::positions(board, &steps).skip(1).map(|it| it.crates).collect(),
        is_settled,
    })
}

fn prove<const N: usize>(
    context: &SolverContext<N>,
    known: Vec<Step>,
    work: u64,
) -> Result<(Vec<Step>, bool), Limit> {
    let mut proof = OptimalSearch::new(context, Metric::Pushes)?;
    proof.offer(known);
    Ok(match proof.run(work)? {
        Some(Answer::Plan { steps, .. }) => (steps, true),
        _ => (proof.best().cloned().unwrap_or_default(), false),
    })
}

/// Vicinity search, after Gouezel.
fn search_near<const N: usize>(
    context: &SolverContext<N>,
    known: Vec<Step>,
    vicinity: Vicinity<N>,
    price: PlanCost,
    work: u64,
) -> Result<(Vec<Step>, bool), Limit> {
    let pushes = PushProblem::new(context, price)?.within(vicinity);
    let mut search = BestFirstSearch::new(pushes, Order::Optimal, context.budget)?;
    search.look_below(price.of(&known));
    Ok(match search.run(work)? {
        SearchOutcome::Found(path) => (search.problem.keys.steps(&path), true),
        outcome => (known, outcome != SearchOutcome::Paused),
    })
}

//! Saves walking by doing the same pushes in another order. A *run* is the pushes of one crate in a row.

use crate::search::{Budget, Limit};
use crate::sokoban::engine::board::{Board, CellSet, Position, walk};

/// So many runs in a row may be done sooner or later, by any number of others.
const MOST_RUNS: usize = 3;

/// The crate's cells before and after.
type Push = (usize, usize);

#[derive(Clone, Copy)]
struct Stop<const N: usize> {
    crates: CellSet<N>,
    agent: usize,
    walked: usize,
}

/// The crates after each push, once no swap of two neighbouring stretches helps. The last run stays the last.
pub fn swap_runs<const N: usize>(
    board: &Board<N>,
    segment: &[Position<N>],
    budget: &Budget,
) -> Result<Vec<CellSet<N>>, Limit> {
    let push = |pair: &[Position<N>]| Some((pair[1].agent, (pair[1].crates - pair[0].crates).first()?));
    let mut pushes: Vec<Push> = segment.windows(2).filter_map(push).collect();
    let start = Stop { crates: segment[0].crates, agent: segment[0].agent, walked: 0 };
    let mut resume = 0;
    let mut is_settled = false;
    while !is_settled {
        let next = swap_one(board, start, &mut pushes, resume, budget)?;
        (resume, is_settled) = (next.unwrap_or(0), next.is_none() && resume == 0);
    }
    let mut layouts = vec![start.crates];
    pushes.iter().for_each(|&(from, to)| layouts.push(layouts[layouts.len() - 1].moved(from, to)));
    Ok(layouts.split_off(1))
}

/// Makes the first swap that helps, of those that begin at run `resume` or later, and tells at which.
fn swap_one<const N: usize>(
    board: &Board<N>,
    start: Stop<N>,
    pushes: &mut [Push],
    resume: usize,
    budget: &Budget,
) -> Result<Option<usize>, Limit> {
    let mut stops = vec![start];
    for &push in &*pushes {
        stops.extend(follow(board, stops[stops.len() - 1], [push].iter(), usize::MAX, budget)?);
    }
    let runs: Vec<usize> =
        (0..stops.len() - 1).filter(|&at| at == 0 || pushes[at].0 != pushes[at - 1].1).collect();
    for (one, &first) in runs.iter().enumerate().skip(resume) {
        for (other, &middle) in runs.iter().enumerate().skip(one + 1) {
            let mut sooner = stops[first];
            let most = if other - one > MOST_RUNS { MOST_RUNS } else { usize::MAX };
            for pair in runs[other..].windows(2).take(most) {
                let end = pair[1];
                let before = stops[pair[1] + 1];
                let Some(further) = follow(board, sooner, pushes[pair[0]..end].iter(), usize::MAX, budget)?
                else {
                    break;
                };
                sooner = further;
                let rest = pushes[first..middle].iter().chain([&pushes[end]]);
                if follow(board, sooner, rest, before.walked, budget)?
                    .is_some_and(|after| after.crates == before.crates)
                {
                    pushes[first..end].rotate_left(middle - first);
                    return Ok(Some(one));
                }
            }
        }
    }
    Ok(None)
}

/// None if a push is impossible, or the steps walked in all reach `limit`.
fn follow<'p, const N: usize>(
    board: &Board<N>,
    mut stop: Stop<N>,
    pushes: impl Iterator<Item = &'p Push>,
    limit: usize,
    budget: &Budget,
) -> Result<Option<Stop<N>>, Limit> {
    for &(from, to) in pushes {
        let (Stop { crates, agent, walked }, stand) = (stop, 2 * from - to);
        let is_possible = crates.contains(from)
            && !crates.contains(to)
            && (agent == stand || board.reach(CellSet::only(agent), &crates).contains(stand));
        let most = if is_possible { limit.saturating_sub(walked) } else { 0 };
        let steps = walk::layers(board, agent, &crates).take(most).position(|layer| layer.contains(stand));
        let in_vain = if is_possible { most.min(board.grid.stride) } else { 5 };
        budget.spend(5 + N * (2 + steps.unwrap_or(in_vain)))?;
        let Some(steps) = steps else { return Ok(None) };
        stop = Stop { crates: crates.moved(from, to), agent: from, walked: walked + steps };
    }
    Ok(Some(stop))
}

//! Which crates to free: those that are nearest to one crate and its work. What counts as near is left to chance, since
//! a mixture of kinds does much better than any one.

use super::gap::Gap;
use super::half_plan::HalfPlan;
use crate::hash::Random;
use crate::sokoban::Direction;
use crate::sokoban::engine::board::{Grid, Walker};

/// The slots of so many crates of `own`, beginning with `slot`. The gap must have measured its home.
pub fn neighbourhood<const N: usize>(
    grid: &Grid,
    ([own, other], gap): ([&HalfPlan<N>; 2], &Gap<N>),
    slot: usize,
    count: usize,
    random: &mut Random,
) -> Vec<usize> {
    let home = |slot: usize| other.front.cells[gap.mate(own.way, slot)];
    let distances = walks_from(grid, focus(grid, (own, gap), (slot, home(slot)), random));
    // Either where each crate ends, or the nearest that it ever comes.
    let mut nearest: Vec<u16> = own.front.cells.iter().map(|&cell| distances[cell]).collect();
    if random.below(2) == 0 {
        own.moves.iter().for_each(|it| nearest[it.slot] = nearest[it.slot].min(distances[it.step.from]));
    }
    if random.below(2) == 0 {
        nearest.iter_mut().enumerate().for_each(|(slot, it)| *it = distances[home(slot)].min(*it));
    }
    // In quarters of a step.
    let noise = 4 << random.below(4);
    let rank = |other: usize| (other != slot, 4 * usize::from(nearest[other]) + random.below(noise), other);
    let mut ranks: Vec<(bool, usize, usize)> = (0..nearest.len()).map(rank).collect();
    ranks.sort_unstable();
    ranks.into_iter().take(count).map(|(.., slot)| slot).collect()
}

/// The cells that nearness is measured from: the crate's, its home, its way so far or its way on.
fn focus<const N: usize>(
    grid: &Grid,
    (own, gap): (&HalfPlan<N>, &Gap<N>),
    (slot, home): (usize, usize),
    random: &mut Random,
) -> Vec<usize> {
    let cell = own.front.cells[slot];
    let mut cells = match random.below(6) {
        0 => vec![cell],
        1 => vec![home],
        2 => vec![cell, home],
        3 => {
            own.moves.iter().filter(|it| it.slot == slot).map(|it| it.step.from).chain([cell, home]).collect()
        }
        _ => {
            let distance = |cell: usize| gap.distance(own.way, cell, home);
            let onwards = |&cell: &usize| {
                let mut beside = Direction::ALL.map(|direction| grid.next(cell, direction));
                beside.rotate_left(random.below(4));
                beside.into_iter().find(|&next| grid.has_floor(next) && distance(next) < distance(cell))
            };
            std::iter::successors(Some(cell), onwards).collect()
        }
    };
    if random.below(8) == 0 {
        // The crates that stand between there and the agent.
        let walk = Walker::new(grid).walk(cells[0], own.front.agent, |_| true).unwrap_or_default();
        cells.extend(grid.cells_along(cells[0], walk).filter(|&cell| own.front.crates.contains(cell)));
    }
    cells
}

/// By cell, the steps across the empty floor from the nearest of these.
fn walks_from(grid: &Grid, mut queue: Vec<usize>) -> Vec<u16> {
    let mut distances = vec![u16::MAX; grid.is_floor.len()];
    queue.iter().for_each(|&cell| distances[cell] = 0);
    let mut done = 0;
    while let Some(&cell) = queue.get(done) {
        done += 1;
        for next in Direction::ALL.map(|direction| grid.next(cell, direction)) {
            if grid.has_floor(next) && distances[next] == u16::MAX {
                distances[next] = distances[cell] + 1;
                queue.push(next);
            }
        }
    }
    distances
}

//! What the beams on a level learn from each other, as in ant colony optimisation.
//!
//! Parts of a level that lie far apart hardly interact, so a beam that fails has still solved some. The pushes that it
//! made there count in favour of later beams, and those near the work that it left undone count against them.

use crate::hash::{Random, Set};
use crate::sokoban::engine::board::{Board, CellSet, Position, Way};

/// A push gains or loses up to about as much as it does by the matching bound.
const REWARD: i32 = 25;
const BLAME: i32 = -15;
/// Each beam that makes a push takes its value so many hundredths of the way there.
const LEARNING_RATE: i32 = 30;
/// After each beam, the value of one push in this many is halved.
const EVAPORATION: usize = 32;
/// So many steps from undone work is near it.
const NEARNESS: usize = 2;

/// A value for each push. A pull has that of the push which it undoes.
pub struct Pheromone {
    values: Vec<i32>,
}

impl Pheromone {
    pub fn new(cells: usize) -> Self {
        Self { values: vec![0; 4 * cells] }
    }

    #[inline]
    pub fn of(&self, way: Way, from: usize, to: usize) -> i32 {
        self.values[index(way, from, to)]
    }

    /// Learns from a beam that went through these positions, and was to bring the crates to `homes`.
    pub fn learn<const N: usize>(
        &mut self,
        board: &Board<N>,
        (way, homes): (Way, CellSet<N>),
        positions: &[Position<N>],
        random: &mut Random,
    ) {
        let Some(last) = positions.last() else { return };
        let undone = (last.crates - homes) | (homes - last.crates);
        let near = (0..NEARNESS).fold(undone, |near, _| near | board.around(&near) & board.floor);
        self.values.iter_mut().filter(|_| random.below(EVAPORATION) == 0).for_each(|value| *value /= 2);
        let step = |pair: &[Position<N>]| {
            (pair[0].crates - pair[1].crates).first().zip((pair[1].crates - pair[0].crates).first())
        };
        for (from, to) in positions.windows(2).filter_map(step).collect::<Set<(usize, usize)>>() {
            let aim = if near.contains(from) || near.contains(to) { BLAME } else { REWARD };
            let value = &mut self.values[index(way, from, to)];
            *value += (aim - *value) * LEARNING_RATE / 100;
        }
    }
}

#[inline]
fn index(way: Way, from: usize, to: usize) -> usize {
    let (from, to) = if way == Way::Push { (from, to) } else { (to, from) };
    4 * from + 2 * usize::from(to > from) + usize::from(from.abs_diff(to) == 1)
}

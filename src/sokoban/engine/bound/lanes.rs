//! Rows of costs in blocks of eight, which the compiler turns into vector instructions.

const WIDTH: usize = 8;

/// A block of costs that one vector instruction can handle.
pub type Lanes = [i32; WIDTH];

/// How many blocks hold a row of this many costs.
pub fn blocks(costs: usize) -> usize {
    costs.div_ceil(WIDTH)
}

/// The last block is filled up with `padding`.
pub fn row_of(costs: impl ExactSizeIterator<Item = i32>, padding: i32) -> Vec<Lanes> {
    let mut row = vec![[padding; WIDTH]; blocks(costs.len())];
    row.as_flattened_mut().iter_mut().zip(costs).for_each(|(entry, cost)| *entry = cost);
    row
}

#[inline(always)]
pub fn by_lane(lane: impl Fn(usize) -> i32) -> Lanes {
    [lane(0), lane(1), lane(2), lane(3), lane(4), lane(5), lane(6), lane(7)]
}

/// The least entry of so many blocks.
#[inline(always)]
pub fn least(blocks: usize, block: impl Fn(usize) -> Lanes) -> i32 {
    let mut least = [i32::MAX; WIDTH];
    for index in 0..blocks {
        let block = block(index);
        least = by_lane(|lane| least[lane].min(block[lane]));
    }
    least.into_iter().fold(i32::MAX, i32::min)
}

//! Sets of cells, with and without vector instructions.

use super::*;

#[test]
fn vector_instructions_change_neither_plans_nor_work() {
    let (pool, collection) = (Pool::new(usize::MAX), crate::load("levels/warehouse.sok").unwrap());
    let mut level = collection[11].instance().unwrap().bind_level().unwrap().0.level.clone();
    // A passage under the walls stretches the grid to the sizes that have vector floods.
    for rows in [8, 20, 40] {
        let (width, door) =
            (level.width, level.terrain.iter().rposition(|&it| it == Terrain::Floor).unwrap());
        level.terrain.resize(door / width * width + (rows + 2) * width, Terrain::Wall);
        (1..=rows).for_each(|row| level.terrain[door + row * width] = Terrain::Floor);
        let [portable, vector] = [true, false].map(|is_portable| {
            IS_PORTABLE.set(is_portable);
            let budget = Budget::new(&pool, None);
            (
                format!("{:?}", super::super::solve(&level, Job::Solve(Optimize::Pushes), &budget).unwrap()),
                budget.work(),
            )
        });
        assert_eq!(portable, vector);
    }
}

fn assert_floods_and_shifts_match_cell_by_cell<const N: usize>(strides: std::ops::RangeInclusive<usize>) {
    let mut rng = Rng::with_seed(N as u64);
    for stride in [*strides.start(), *strides.end(), rng.usize(strides.clone()), 64.min(*strides.end())] {
        let is_free: Vec<bool> = (0..64 * N)
            .map(|cell| cell == 64 * N / 2 || cell % stride != stride - 1 && rng.u8(..10) < 7)
            .collect();
        let free: CellSet<N> = (0..64 * N).filter(|&cell| is_free[cell]).collect();
        for direction in Direction::ALL {
            let moved = free.cells().map(|cell| direction.from(cell, stride)).filter(|&cell| cell < 64 * N);
            assert!(free.shifted(direction, stride) == moved.collect(), "{N} words, stride {stride}");
        }
        let (mut reached, mut pending) = (BTreeSet::new(), vec![64 * N / 2]);
        while let Some(cell) = pending.pop() {
            if is_free.get(cell) == Some(&true) && reached.insert(cell) {
                pending.extend(Direction::ALL.map(|direction| direction.from(cell, stride)));
            }
        }
        assert!(
            CellSet::only(64 * N / 2).flood(&free, stride).cells().eq(reached),
            "{N} words, stride {stride}"
        );
    }
}

#[test]
fn floods_and_shifts_match_cell_by_cell() {
    for is_portable in [true, false] {
        IS_PORTABLE.set(is_portable);
        assert_floods_and_shifts_match_cell_by_cell::<2>(2..=63);
        assert_floods_and_shifts_match_cell_by_cell::<4>(2..=63);
        assert_floods_and_shifts_match_cell_by_cell::<8>(9..=63);
        assert_floods_and_shifts_match_cell_by_cell::<16>(2..=63);
    }
    assert_floods_and_shifts_match_cell_by_cell::<32>(2..=251);
    assert_floods_and_shifts_match_cell_by_cell::<1024>(128..=251);
}

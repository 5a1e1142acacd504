//! The lower bound.

use super::*;

#[test]
fn conflicts_raise_the_bound_and_never_past_the_fewest_pushes() {
    let (mut raised, mut lost) = (0, 0);
    in_solver_contexts(3000, |world, context| {
        let (start, groups, mut conflicts) = (&context.board.start, context.groups.borrow(), Vec::new());
        let (mut bound, fewest) =
            (Heuristic::new(context.board, context.budget).unwrap(), world.optimum(&world.start, false));
        let Some(plain) = bound.start_from(start, &CellSet::EMPTY).unwrap() else { return };
        if groups.assess(&start.crates, start.agent, &mut conflicts).unwrap() {
            lost += 1;
            return assert_eq!(fewest, None, "{}", world.facts());
        }
        let sharp = bound.start_among(start, &CellSet::EMPTY, &conflicts, groups.prices()).unwrap().unwrap();
        assert!(plain <= sharp && fewest.is_none_or(|fewest| sharp as usize <= fewest), "{}", world.facts());
        raised += usize::from(plain < sharp);
    });
    assert!(raised > 10 && lost > 10, "{raised} {lost}");
}

#[test]
fn the_bound_never_exceeds_the_fewest_pushes() {
    let pool = Pool::new(usize::MAX);
    let (budget, mut exact) = (Budget::new(&pool, None), 0);
    for world in cases(600).map(RandomLevel::random) {
        let Some(fewest) = world.optimum(&world.start, false) else { continue };
        let level = Bench::new(&world).level;
        let board = Board::<2>::new(&level, Grid::new(&level), &budget).unwrap();
        let frozen = FreezeTest::new(&board).frozen(&board, &board.start.crates);
        let bound =
            Heuristic::new(&board, &budget).unwrap().start_from(&board.start, &frozen).unwrap().unwrap()
                as usize;
        assert!(bound <= fewest, "{}", world.facts());
        // A lone crate's distance knows where the agent is, so it is the truth.
        assert!(world.start.crates.len() > 1 || bound == fewest, "{}", world.facts());
        exact += usize::from(fewest > 0 && bound == fewest);
    }
    assert!(exact > 100);
}

#[test]
fn the_bound_after_a_push_is_the_bound_from_scratch() {
    let pool = Pool::new(usize::MAX);
    let (budget, mut compared) = (Budget::new(&pool, None), 0);
    // So much work has paid for every table.
    budget.spend(usize::MAX / 2).unwrap();
    for (seed, mut world) in cases(600).map(|seed| (seed, RandomLevel::random(seed))) {
        if seed % 4 == 0 {
            // With far more targets than crates, each crate counts its nearest one.
            let corridor: Vec<Spot> = (-40..=0).map(|column| (column, 1)).collect();
            world.floor.extend(&corridor);
            world.targets.iter_mut().for_each(|targets| targets.extend(&corridor));
        }
        let level = Bench::new(&world).level;
        let board = Board::<8>::new(&level, Grid::new(&level), &budget).unwrap();
        let (start, freeze) = (&board.start, FreezeTest::new(&board));
        let [mut bound, mut fresh] = [(); 2].map(|()| Heuristic::new(&board, &budget).unwrap());
        let frozen = freeze.frozen(&board, &start.crates);
        let Some(_) = bound.start_from(start, &frozen).unwrap() else { continue };
        let reach = board.reach(CellSet::only(start.agent), &start.crates);
        for (direction, movable) in
            Direction::ALL.into_iter().zip(board.pushable(&start.crates, &reach, &board.live))
        {
            for (slot, &from) in start.cells.iter().enumerate().filter(|(_, cell)| movable.contains(**cell)) {
                let mut cells = start.cells.clone();
                cells[slot] = board.grid.next(from, direction);
                let after = Position { agent: from, crates: cells.iter().copied().collect(), cells };
                let now_frozen = freeze.frozen(&board, &after.crates);
                let updated = bound.after(
                    start,
                    CrateMove { slot, to: after.cells[slot], agent: from },
                    Some(&now_frozen).filter(|now| **now != frozen),
                );
                assert_eq!(updated, fresh.start_from(&after, &now_frozen), "{}", world.facts());
                compared += 1;
            }
        }
    }
    assert!(compared > 500);
}

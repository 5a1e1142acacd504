use std::collections::BTreeSet;

use fastrand::Rng;

use super::macros::{Arrival, Macros, Way, count_regions};
use super::rooms::Rooms;
use super::state::{Move, State};
use super::traps::Traps;
use super::{Atlas, Portfolio, suits};
use crate::search::{Budget, Pool};
use crate::sokoban::engine::{Board, CellSet, Grid};
use crate::sokoban::oracle::{Layout, Spot, World, cases, name};
use crate::sokoban::{Level, lurd};

fn level_of(world: &World) -> Level {
    world.puzzle().instance().unwrap().chart().unwrap().0.level.clone()
}

/// Runs a test on the random levels whose crates all stand where the agent could walk.
fn on_boards(count: u64, mut test: impl FnMut(&World, &Level, &Board<2>, &Budget, &mut Rng)) {
    let pool = Pool::new(usize::MAX);
    for seed in cases(count) {
        let (world, budget) = (World::random(seed), Budget::new(&pool, None));
        let level = level_of(&world);
        let board = Board::new(&level, Grid::new(&level), &budget).unwrap();
        if board.start.cells.len() == world.start.crates.len() {
            test(&world, &level, &board, &budget, &mut Rng::with_seed(seed));
        }
    }
}

fn spot(world: &World, level: &Level, board: &Board<2>, cell: usize) -> Spot {
    let written = level.cell_name(board.grid.level_cell(cell));
    *world.floor.iter().find(|&&spot| name(spot) == written).unwrap()
}

/// The oracle keeps its crates in its own order, which the start tells.
fn layout_of(world: &World, level: &Level, board: &Board<2>, state: &State<2>) -> Layout {
    let spot = |cell: usize| spot(world, level, board, cell);
    let slot_of = |start: &Spot| board.start.cells.iter().position(|&cell| spot(cell) == *start).unwrap();
    let crates = world.start.crates.iter().map(|start| spot(state.position.cells[slot_of(start)])).collect();
    Layout { agent: spot(state.position.agent), crates }
}

fn moves_of(board: &Board<2>, budget: &Budget, state: &State<2>, way: Way) -> Vec<(Move, i32)> {
    let (mut macros, mut moves) = (Macros::new(board, budget), Vec::new());
    for slot in 0..state.position.cells.len() {
        let visit = |arrival: &Arrival<2>| {
            moves.push((arrival.step, arrival.more_regions));
            true
        };
        macros.each(state, slot, (way, &board.floor), visit).unwrap();
    }
    moves
}

#[test]
fn macro_moves_are_all_that_one_crate_can_do_and_pulls_undo_them() {
    on_boards(300, |world, level, board, budget, _| {
        let start = State::start(board);
        let walks = |layout: &Layout| {
            let (mut seen, mut pending) = (BTreeSet::from([layout.clone()]), vec![layout.clone()]);
            while let Some(next) = pending.pop() {
                let steps = world
                    .successors(&next)
                    .into_iter()
                    .map(|it| it.1)
                    .filter(|it| it.crates == layout.crates);
                pending.extend(steps.filter(|it| seen.insert(it.clone())));
            }
            seen
        };
        let mut expected = BTreeSet::new();
        for moved in 0..world.start.crates.len() {
            let others_stand = |it: &Layout| {
                (0..it.crates.len()).all(|at| at == moved || it.crates[at] == world.start.crates[at])
            };
            let (mut seen, mut pending) = (BTreeSet::new(), vec![world.start.clone()]);
            while let Some(next) = pending.pop() {
                let steps = world.successors(&next).into_iter().map(|it| it.1).filter(others_stand);
                pending.extend(steps.filter(|it| seen.insert(it.clone())));
            }
            expected.extend(seen);
        }
        let mut found = walks(&world.start);
        expected.extend(found.iter().cloned());
        for (step, more_regions) in moves_of(board, budget, &start, Way::Push) {
            let after = start.after(board, step);
            found.extend(walks(&layout_of(world, level, board, &after)));
            assert_eq!(count_regions(board, &after), count_regions(board, &start) + more_regions);
            assert_eq!(after.hash(), start.hash_after(board, step));
            let mut pulls = moves_of(board, budget, &after, Way::Pull).into_iter();
            assert!(pulls.any(|pull| after.hash_after(board, pull.0) == start.hash()));
        }
        assert_eq!(found, expected, "{}", world.facts());
    });
}

#[test]
fn no_trap_is_seen_in_a_position_that_has_a_plan() {
    let mut lost = 0;
    on_boards(250, |world, level, board, budget, rng| {
        let traps = Traps::shared(board, budget).unwrap();
        let mut state = State::start(board);
        for _ in 0..25 {
            // Learning waits until other work has earned it a turn.
            budget.spend(1_000_000).unwrap();
            let is_lost = traps.borrow_mut().is_lost(&state).unwrap();
            assert!(
                !is_lost || world.optimum(&layout_of(world, level, board, &state), false).is_none(),
                "{}",
                world.facts()
            );
            lost += usize::from(is_lost);
            let step = rng.choice(moves_of(board, budget, &state, Way::Push)).filter(|_| !is_lost);
            state = step.map_or(State::start(board), |step| state.after(board, step.0));
        }
    });
    assert!(lost > 500, "{lost}");
}

#[test]
fn a_crate_s_effect_on_the_rooms_is_the_same_as_from_scratch() {
    let level =
        crate::load("levels/warehouse.sok").unwrap()[11].instance().unwrap().chart().unwrap().0.level.clone();
    let (pool, mut rng, mut broken) = (Pool::new(usize::MAX), Rng::with_seed(1), BTreeSet::new());
    let budget = Budget::new(&pool, None);
    let board = Board::<8>::new(&level, Grid::new(&level), &budget).unwrap();
    let (mut kept, floor) = (Rooms::new(&board), board.floor.cells().collect::<Vec<_>>());
    assert_eq!(kept.start_from(&CellSet::EMPTY), 0);
    for _ in 0..300 {
        let cell = *rng.choice(&floor).unwrap();
        let others =
            (0..8).map(|_| *rng.choice(&floor).unwrap()).collect::<CellSet<8>>() - CellSet::only(cell);
        kept.start_from(&others);
        let all = others | CellSet::only(cell);
        assert_eq!(kept.broken_with(&all, cell), Rooms::new(&board).start_from(&all));
        broken.insert(kept.broken_with(&all, cell));
    }
    assert!(broken.len() > 1, "{broken:?}");
}

#[test]
fn the_portfolio_finds_a_plan_exactly_where_there_is_one() {
    let mut solved = 0;
    on_boards(400, |world, _, board, budget, _| {
        if suits(board) && !world.is_solved(&world.start) {
            let atlas = Atlas::new(board, budget).unwrap();
            let portfolio = Portfolio::new(board, &atlas, budget).unwrap();
            let steps = portfolio.and_then(|mut portfolio| portfolio.round(20_000_000).unwrap());
            assert_eq!(steps.is_some(), world.optimum(&world.start, false).is_some(), "{}", world.facts());
            assert!(steps.iter().all(|steps| world.accepts(&lurd(steps))));
            solved += usize::from(steps.is_some());
        }
    });
    assert!(solved > 50, "{solved}");
}

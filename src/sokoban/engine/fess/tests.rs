use std::collections::BTreeSet;

use fastrand::Rng;

use super::deadlock_tests::DeadlockTests;
use super::factory::SearchFactory;
use super::macro_moves::{Arrival, MacroMoves, count_regions};
use super::meeting_table::MeetingTable;
use super::portfolio::Portfolio;
use super::rooms::Rooms;
use super::start_cells::StartCells;
use super::state::{FessState, MacroMove};
use super::strategy::Strategy;
use super::tables::FessTables;
use crate::search::{Budget, Pool};
use crate::sokoban::engine::board::{Board, CellSet, Grid, Way, walk};
use crate::sokoban::engine::bound::{Heuristic, PatternDatabase};
use crate::sokoban::engine::deadlock::FreezeTest;
use crate::sokoban::oracle::{OraclePosition, RandomLevel, Spot, cases, name};
use crate::sokoban::{Answer, Job, Level, Optimize, Step, formats, lurd, solve};

fn level_of(world: &RandomLevel) -> Level {
    world.puzzle().instance().unwrap().bind_level().unwrap().0.level.clone()
}

/// Runs a test on the random levels whose crates all stand where the agent could walk.
fn on_boards(count: u64, mut test: impl FnMut(&RandomLevel, &Level, &Board<2>, &Budget, &mut Rng)) {
    let pool = Pool::new(usize::MAX);
    for seed in cases(count) {
        let (world, budget) = (RandomLevel::random(seed), Budget::new(&pool, None));
        let level = level_of(&world);
        let board = Board::new(&level, Grid::new(&level), &budget).unwrap();
        if board.start.cells.len() == world.start.crates.len() {
            test(&world, &level, &board, &budget, &mut Rng::with_seed(seed));
        }
    }
}

fn spot(world: &RandomLevel, level: &Level, board: &Board<2>, cell: usize) -> Spot {
    let written = level.cell_name(board.grid.level_cell(cell));
    *world.floor.iter().find(|&&spot| name(spot) == written).unwrap()
}

/// The oracle keeps its crates in its own order, which the start tells.
fn layout_of(world: &RandomLevel, level: &Level, board: &Board<2>, state: &FessState<2>) -> OraclePosition {
    let spot = |cell: usize| spot(world, level, board, cell);
    let slot_of = |start: &Spot| board.start.cells.iter().position(|&cell| spot(cell) == *start).unwrap();
    let crates = world.start.crates.iter().map(|start| spot(state.position.cells[slot_of(start)])).collect();
    OraclePosition { agent: spot(state.position.agent), crates }
}

fn moves_of<const N: usize>(
    board: &Board<N>,
    budget: &Budget,
    state: &FessState<N>,
    way: Way,
) -> Vec<(MacroMove, i32)> {
    let (mut macros, mut moves) = (MacroMoves::new(board, budget), Vec::new());
    for slot in 0..state.position.cells.len() {
        let visit = |arrival: &Arrival<N>| {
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
        let start = FessState::start(board);
        let walks = |layout: &OraclePosition| {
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
            let others_stand = |it: &OraclePosition| {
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
fn no_deadlock_is_seen_in_a_position_that_has_a_plan() {
    let mut lost = 0;
    on_boards(250, |world, level, board, budget, rng| {
        let deadlocks =
            DeadlockTests::shared(board, PatternDatabase::deadlocks(board, Way::Push, budget), budget)
                .unwrap();
        let mut state = FessState::start(board);
        for _ in 0..25 {
            // Learning waits until other work has earned it a turn.
            budget.spend(1_000_000).unwrap();
            let is_lost = deadlocks.borrow_mut().is_lost(&state).unwrap();
            assert!(
                !is_lost || world.optimum(&layout_of(world, level, board, &state), false).is_none(),
                "{}",
                world.facts()
            );
            lost += usize::from(is_lost);
            let step = rng.choice(moves_of(board, budget, &state, Way::Push)).filter(|_| !is_lost);
            state = step.map_or(FessState::start(board), |step| state.after(board, step.0));
        }
    });
    assert!(lost > 500, "{lost}");
}

#[test]
fn a_crate_s_effect_on_the_rooms_is_the_same_as_from_scratch() {
    let level = crate::load("levels/warehouse.sok").unwrap()[11]
        .instance()
        .unwrap()
        .bind_level()
        .unwrap()
        .0
        .level
        .clone();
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
fn each_hand_finds_a_plan_where_there_is_one_and_only_there() {
    let (mut solved, mut with_spare_targets) = (0, 0);
    on_boards(400, |world, _, board, budget, _| {
        let has_plan = world.optimum(&world.start, false).is_some();
        let Some(tables) = FessTables::new(board, &mut budget.lease(), budget).unwrap() else {
            return assert!(!has_plan || !board.has_one_goal(), "{}", world.facts());
        };
        for strategies in Strategy::assign(4, 0).iter().filter(|_| !world.is_solved(&world.start)) {
            let (meetings, groups) = (
                MeetingTable::new(&tables, budget),
                PatternDatabase::deadlocks(&tables.board, Way::Push, budget),
            );
            let mut portfolio =
                Portfolio::new(SearchFactory::new(&tables, groups, 0, budget).unwrap(), &meetings);
            let steps = portfolio.round(strategies, 5_000_000).unwrap();
            assert!(
                steps.is_some() == has_plan || !board.has_one_goal(),
                "{strategies:?} on\n{}",
                world.facts()
            );
            assert!(steps.iter().all(|steps| world.accepts(&lurd(steps))));
            solved += usize::from(steps.is_some());
            with_spare_targets += usize::from(steps.is_some() && !board.has_one_goal());
        }
    });
    assert!(solved > 200 && with_spare_targets > 50, "{solved} {with_spare_targets}");
}

#[test]
fn every_strategy_is_dealt_once_and_no_helper_is_idle() {
    for threads in 1..8 {
        let assignments = Strategy::assign(threads, 3);
        let kinds: BTreeSet<usize> = assignments.concat().into_iter().map(|it| it as usize).collect();
        assert!(
            assignments.len() == threads && assignments[1..].iter().all(|strategies| !strategies.is_empty())
        );
        assert_eq!(kinds.len(), Strategy::COUNT);
        assert_eq!(
            assignments.concat().iter().filter(|&&it| it != Strategy::RandomRestart).count(),
            Strategy::COUNT - 1
        );
    }
}

/// Every deadlock test of either direction, and the bound with its conflicts, after learning from wrong turns off the plan.
fn assert_nothing_flags_a_plan(level: &Level, steps: &[Step], largest_group: usize) {
    let pool = Pool::new(usize::MAX);
    let budget = &Budget::new(&pool, None);
    let board = &Board::<8>::new(level, Grid::new(level), budget).unwrap();
    let tables = FessTables::new(board, &mut budget.lease(), budget).unwrap().unwrap();
    let (groups, pulled) = (
        PatternDatabase::with_conflicts(board, budget),
        PatternDatabase::deadlocks(board, Way::Pull, budget),
    );
    [&groups, &pulled].iter().for_each(|it| it.borrow_mut().build_up_to(largest_group));
    let (deadlocks, bases) = (
        DeadlockTests::shared(board, groups.clone(), budget).unwrap(),
        StartCells::new(board, &tables.geometry),
    );
    let states: Vec<FessState<8>> = walk::positions(board, steps)
        .map(|it| FessState::new(board, it.cells.into_iter(), it.agent))
        .collect();
    let mut rng = Rng::with_seed(1);
    for mut state in states.iter().step_by(states.len().div_ceil(10)).cloned() {
        while let Some(step) =
            rng.choice(moves_of(board, budget, &state, Way::Push)).filter(|_| rng.u8(..8) > 0)
        {
            let after = state.after(board, step.0);
            state = if deadlocks.borrow_mut().is_lost(&after).unwrap() { state } else { after };
        }
    }
    let (mut bound, mut conflicts) = (Heuristic::new(board, budget).unwrap(), Vec::new());
    for (state, left) in states.iter().rev().zip(0..) {
        let (position, name) = (&state.position, level.draw(&[]).join("\n"));
        assert!(!deadlocks.borrow_mut().is_lost(state).unwrap(), "{left} pushes before the end of\n{name}");
        assert!(
            !bases.is_lost(board, state, budget).unwrap()
                && !pulled.borrow_mut().is_lost(&position.crates, position.agent).unwrap(),
            "{name}"
        );
        assert!(!groups.borrow().assess(&position.crates, position.agent, &mut conflicts).unwrap());
        let frozen = FreezeTest::new(board).frozen(board, &position.crates);
        let prices = groups.borrow().prices().to_vec();
        assert!(
            bound.start_among(position, &frozen, &conflicts, &prices).unwrap().unwrap() <= left,
            "{name}"
        );
    }
}

#[test]
fn nothing_flags_a_state_on_a_shortest_plan() {
    let pool = Pool::new(usize::MAX);
    for puzzle in crate::load("levels/warehouse.sok").unwrap() {
        let level = puzzle.instance().unwrap().bind_level().unwrap().0.level.clone();
        let answer = solve(&level, Job::Solve(Optimize::Pushes), &Budget::new(&pool, None));
        let Ok(Answer::Plan { steps, .. }) = answer else { panic!("{answer:?}") };
        assert_nothing_flags_a_plan(&level, &steps, 4);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn nothing_flags_a_state_on_the_plans_that_people_have_saved() {
    let (path, mut checked) = ("../shared/levels/formats/original-and-extra.sok", 0);
    let collection = formats::read(path, &std::fs::read(path).unwrap()).unwrap();
    for (entry, puzzle) in collection.entries.iter().zip(crate::load(path).unwrap()) {
        let level = entry.picture(path).unwrap().level().unwrap();
        let solves = |moves: &&String| crate::verify(&puzzle, moves).is_ok_and(|it| it.is_valid());
        let Some(moves) = entry.saved.iter().map(|game| &game.moves).find(solves) else { continue };
        if Grid::new(&level).words() <= 8 {
            let steps: Vec<Step> = moves.chars().filter_map(Step::of_letter).collect();
            assert_nothing_flags_a_plan(&level, &steps, if checked % 10 == 0 { 3 } else { 2 });
            checked += 1;
        }
    }
    assert!(checked >= 90, "{checked}");
}

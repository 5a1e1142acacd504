//! The inner loops of the searches, for `benches/kernels.rs` to time. This is no part of the library's promise.

use std::hint::black_box;

use super::board::cpu::IS_PORTABLE;
use super::board::{Board, CellSet, Grid, Position, Way, walk};
use super::bound::{CrateMove, Heuristic, PatternDatabase};
use super::deadlock::{FreezeTest, pi_corral};
use super::fess::{FessState, MacroMoves};
use super::job::{Answer, Job, Optimize};
use crate::search::{Budget, Pool};
use crate::sokoban::{formats, solve};

/// Gets a kernel's name, and a job that runs it once on each of so many positions.
pub type Timer<'a> = &'a mut dyn FnMut(&str, usize, &mut dyn FnMut());

/// Whether this thread leaves out the vector instructions.
pub fn set_portable(is_portable: bool) {
    IS_PORTABLE.set(is_portable);
}

/// The positions are those along a plan for the level, which must have one and fit in `N` words.
pub fn each_kernel<const N: usize>(level: &str, timer: Timer) {
    let collection = formats::read("level", level.as_bytes()).expect("the text is a collection");
    let level = collection.entries[0].picture("level").and_then(|it| it.level()).expect("it has a level");
    let pool = Pool::new(usize::MAX);
    let budget = &Budget::new(&pool, None);
    let Ok(Answer::Plan { steps, .. }) = solve(&level, Job::Solve(Optimize::None), budget) else {
        panic!("the level has no plan")
    };
    let board = &Board::<N>::new(&level, Grid::new(&level), budget).expect("there is no limit");
    let positions: Vec<(Position<N>, FessState<N>)> = walk::positions(board, &steps)
        .map(|it| (it.clone(), FessState::new(board, it.cells.into_iter(), it.agent)))
        .collect();
    let mut time = |name: &str, kernel: &mut dyn FnMut(&Position<N>, &FessState<N>)| {
        timer(name, positions.len(), &mut || {
            positions.iter().for_each(|(position, state)| kernel(position, state))
        });
    };

    time("the agent's reach", &mut |it, _| _ = black_box(board.reach(CellSet::only(it.agent), &it.crates)));
    let freeze = FreezeTest::new(board);
    time("frozen crates", &mut |it, _| _ = black_box(freeze.frozen(board, &it.crates)));
    time("PI-corrals", &mut |it, state| {
        _ = black_box(pi_corral(board, &it.crates, &board.misplaced(it), &state.region, budget))
    });
    let mut bound = Heuristic::new(board, budget).expect("there is no limit");
    time("the bound, and that of each push", &mut |it, state| {
        _ = black_box(bound.start_from(it, &CellSet::EMPTY));
        for push in board.shifts(&it.crates, &state.region, Way::Push, &board.live) {
            let slot = it.cells.iter().position(|&cell| cell == push.from).unwrap_or(0);
            _ = black_box(bound.after(it, CrateMove { slot, to: push.to, agent: push.agent }, None));
        }
    });
    let mut macros = MacroMoves::new(board, budget);
    time("all macro moves", &mut |it, state| {
        (0..it.cells.len())
            .for_each(|slot| _ = macros.each(state, slot, (Way::Push, &board.live), |_| black_box(true)));
    });
    let groups = PatternDatabase::with_conflicts(board, budget);
    let mut conflicts = Vec::new();
    groups.borrow_mut().build_up_to(3);
    time("conflicts of up to three crates", &mut |it, _| {
        _ = black_box(groups.borrow().assess(&it.crates, it.agent, &mut conflicts))
    });
}

//! The engine beside searches that prune nothing, on random levels.

mod axioms;
mod bounds;
mod cells;
mod optima;
mod plans;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fastrand::Rng;

use super::board::cpu::IS_PORTABLE;
use super::board::{Board, CellSet, Grid, Position, walk};
use super::bound::{CrateMove, Heuristic};
use super::context::SolverContext;
use super::cost::PlanCost;
use super::deadlock::FreezeTest;
use super::delivery::deliver_all;
use super::exact::{GreedySearch, OptimalSearch, PushProblem};
use super::job::{Answer, Job, Metric, Optimize};
use super::lns::{NeighbourhoodSearch, NeighbourhoodShortening};
use super::shorten::shorten;
use super::{optimum, strategy, unsolvable};
use crate::kb::State;
use crate::logic::Symbol;
use crate::search::{Budget, Pool};
use crate::sokoban::oracle::{OraclePosition, RandomLevel, Spot, cases, name};
use crate::sokoban::{Direction, Level, Step, Terrain, lurd};
use crate::tasks::Instance;
use crate::{Outcome, SolveOptions};

fn solve(world: &RandomLevel, optimize: Optimize) -> Outcome {
    crate::solve(&world.puzzle(), &SolveOptions { optimize, ..SolveOptions::default() }).outcome
}

fn assert_modes_agree_with_the_oracle(world: &RandomLevel) -> bool {
    let (moves, pushes) = (world.optimum(&world.start, true), world.optimum(&world.start, false));
    for optimize in [Optimize::Moves, Optimize::Pushes, Optimize::None, Optimize::Auto] {
        match (solve(world, optimize), optimize) {
            (Outcome::Unsolvable(_), _) => {
                assert_eq!(moves, None, "{optimize:?} on\n{}", world.facts())
            }
            (Outcome::Solved(plan), _) if !world.accepts(&plan.lurd().unwrap()) => panic!("{plan:?}"),
            (Outcome::Solved(plan), Optimize::None) => assert_eq!(plan.optimal(), None),
            (Outcome::Solved(plan), Optimize::Pushes) => {
                assert_eq!(
                    (plan.pushes(), plan.optimal()),
                    (pushes, Some(Metric::Pushes)),
                    "{}",
                    world.facts()
                );
            }
            (Outcome::Solved(plan), _) => {
                assert_eq!(
                    (Some(plan.moves()), plan.optimal()),
                    (moves, Some(Metric::Moves)),
                    "{}",
                    world.facts()
                );
            }
            (other, _) => panic!("{other:?} on\n{}", world.facts()),
        }
    }
    moves.is_some()
}

/// Random levels and symmetric ones, with every pattern database built.
fn in_solver_contexts(count: u64, mut test: impl FnMut(&RandomLevel, &SolverContext<2>)) {
    let pool = Pool::new(usize::MAX);
    for world in cases(count).map(RandomLevel::random).chain(cases(300).map(RandomLevel::symmetric)) {
        let (level, budget) = (Bench::new(&world).level, Budget::new(&pool, None));
        let board = Board::<2>::new(&level, Grid::new(&level), &budget).unwrap();
        if unsolvable::by_counting(&level).is_none() && !world.is_solved(&world.start) {
            SolverContext::open(&board, true, &budget, |context| {
                context.groups.borrow_mut().build_up_to(4);
                test(&world, context);
            });
        }
    }
}

fn steps_of(world: &RandomLevel, answer: Answer) -> Option<Vec<Step>> {
    let Answer::Plan { steps, .. } = answer else { return None };
    assert!(world.accepts(&lurd(&steps)), "{}", world.facts());
    Some(steps)
}

/// The level as the engine gets it, with the axioms beside it.
struct Bench {
    instance: Instance,
    level: Level,
    spots: BTreeMap<String, Spot>,
}

impl Bench {
    fn new(world: &RandomLevel) -> Self {
        let mut instance = world.puzzle().instance().unwrap();
        let level = instance.bind_level().unwrap().0.level.clone();
        Self { instance, level, spots: world.floor.iter().map(|&spot| (name(spot), spot)).collect() }
    }

    fn layout_in(&mut self, state: &State) -> (Level, OraclePosition) {
        let (chart, reasoner) = self.instance.bind_level().unwrap();
        let level = chart.level_in(reasoner, state).unwrap();
        let mut crates = level.crates.clone();
        crates.sort_by(|a, b| a.name.cmp(&b.name));
        let spot = |cell: usize| self.spots[&level.cell_name(cell)];
        let layout = OraclePosition {
            agent: spot(level.agent),
            crates: crates.iter().map(|item| spot(item.cell)).collect(),
        };
        (level, layout)
    }

    fn by_axioms(&mut self, state: &State) -> Vec<State> {
        let reasoner = &mut self.instance.reasoner;
        let actions = reasoner.solutions(Symbol::POSS, &[None, Some(state.situation())], state).unwrap();
        let after = |action: &crate::logic::Arguments| {
            let mut state = state.clone();
            reasoner.progress(&mut state, action[0]).unwrap();
            state
        };
        actions.iter().map(after).collect()
    }

    /// The agent, and the crates' cells without their names.
    fn outline(&self, board: &Board<2>, agent: usize, crates: CellSet<2>) -> (Spot, BTreeSet<Spot>) {
        let spot = |cell: usize| self.spots[&self.level.cell_name(board.grid.level_cell(cell))];
        (spot(agent), crates.cells().map(spot).collect())
    }
}

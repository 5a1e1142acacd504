use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fastrand::Rng;

use super::beam::FrontToFront;
use super::board::cpu::IS_PORTABLE;
use super::board::{Board, CellSet, Grid, Position};
use super::bound::{CrateMove, Heuristic};
use super::context::SolverContext;
use super::cost::PlanCost;
use super::deadlock::FreezeTest;
use super::delivery::deliver_all;
use super::exact::{GreedySearch, OptimalSearch, PushProblem};
use super::job::{Answer, Job, Metric, Optimize};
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

#[test]
fn every_mode_agrees_with_a_search_that_prunes_nothing() {
    let mut kinds = BTreeMap::new();
    for world in cases(1200).map(RandomLevel::random) {
        let is_named = world.targets.iter().any(|targets| *targets != world.targets[0]);
        *kinds.entry((is_named, assert_modes_agree_with_the_oracle(&world))).or_insert(0) += 1;
    }
    assert!(kinds.len() == 4 && kinds.values().all(|&count| count >= 50), "{kinds:?}");
}

#[test]
fn both_two_number_optima_agree_with_a_search_that_prunes_nothing() {
    let (mut solved, mut differ) = (0, 0);
    let worlds = (0..).map(RandomLevel::random).filter(|world| !world.is_solved(&world.start));
    for world in worlds.filter(|world| world.optimum(&world.start, true).is_some()).take(cases(2000).count())
    {
        let by_pushes = world.best_by(|moves, pushes| (pushes, moves));
        let by_moves = world.best_by(|moves, pushes| (moves, pushes));
        for (optimize, best) in [(Optimize::PushesMoves, by_pushes), (Optimize::MovesPushes, by_moves)] {
            let Outcome::Solved(plan) = solve(&world, optimize) else { panic!("{}", world.facts()) };
            assert!(world.accepts(&plan.lurd().unwrap()));
            let found = (Some(plan.moves()).zip(plan.pushes()), plan.optimal());
            assert_eq!(found, (best, optimize.metric()), "{}", world.facts());
        }
        solved += 1;
        differ += usize::from(by_pushes != by_moves);
    }
    assert!(solved >= 2000 && differ > 20, "{solved} {differ}");
}

#[test]
fn ties_are_broken_rightly_from_one_end_and_from_both() {
    let mut broken = 0;
    in_solver_contexts(900, |world, context| {
        for (metric, best) in [
            (Metric::PushesMoves, world.best_by(|moves, pushes| (pushes, moves))),
            (Metric::MovesPushes, world.best_by(|moves, pushes| (moves, pushes))),
        ] {
            let first = OptimalSearch::new(context, metric).unwrap().run(u64::MAX).unwrap().unwrap();
            let Some(first) = steps_of(world, first) else { continue };
            let cost = PlanCost::breaking_ties(metric, &first).unwrap();
            let new = || OptimalSearch::with_cost(context, metric, cost).unwrap();
            for (mut proof, work) in [(new(), u64::MAX), (new().without_head_start(), 1)] {
                proof.offer(first.clone());
                let answer = std::iter::repeat_with(|| proof.run(work)).find_map(Result::unwrap).unwrap();
                let steps = steps_of(world, answer).unwrap();
                assert_eq!(
                    Some((steps.len(), Metric::Pushes.of(&steps) as usize)),
                    best,
                    "{}",
                    world.facts()
                );
                broken += usize::from(cost.of(&steps) < cost.of(&first));
            }
        }
    });
    assert!(broken > 50, "{broken}");
}

#[test]
fn auto_proves_the_optimum_wherever_its_first_proof_breaks_off() {
    let pool = Pool::new(usize::MAX);
    let budget = Budget::new(&pool, None);
    for world in cases(400).map(RandomLevel::random) {
        let Some(fewest) = world.optimum(&world.start, true) else { continue };
        let level = Bench::new(&world).level;
        let board = Board::<2>::new(&level, Grid::new(&level), &budget).unwrap();
        for quick_proof in (0..30).map(|turn| 10 * turn * turn) {
            let answer = SolverContext::open(&board, true, &budget, |context| {
                strategy::good_plan(context, quick_proof, &strategy::PROOF_STEPS, strategy::SHORTENING)
            })
            .unwrap();
            let is_right = matches!(&answer, Answer::Plan { steps, optimal: Some(Metric::Moves) } if steps.len() == fewest);
            assert!(is_right, "{answer:?} on\n{}", world.facts());
        }
    }
}

#[test]
fn a_proof_gives_the_optimum_wherever_it_pauses_and_shortening_never_hurts() {
    let pool = Pool::new(usize::MAX);
    let (budget, mut gains) = (Budget::new(&pool, None), 0);
    for world in cases(400).map(RandomLevel::random) {
        let level = Bench::new(&world).level;
        let board = Board::<2>::new(&level, Grid::new(&level), &budget).unwrap();
        for metric in [Metric::Moves, Metric::Pushes] {
            let Some(fewest) = world.optimum(&world.start, metric == Metric::Moves) else { continue };
            let cost =
                |steps: &[Step]| steps.iter().filter(|step| step.is_push || metric == Metric::Moves).count();
            for pause in [0, 300, 3000, 30_000] {
                let answer = SolverContext::open(&board, true, &budget, |context| {
                    optimum::best_plan(context, metric, pause)
                })
                .unwrap();
                assert!(
                    matches!(&answer, Answer::Plan { steps, optimal: Some(_) } if cost(steps) == fewest),
                    "{answer:?}"
                );
            }
            let Outcome::Solved(plan) = solve(&world, Optimize::None) else { panic!() };
            let given: Vec<Step> = plan.lurd().unwrap().chars().filter_map(Step::of_letter).collect();
            for work in [0, 3000, 10_000_000] {
                let mut steps = given.clone();
                SolverContext::open(&board, true, &budget, |context| {
                    shorten(context, &mut steps, Some(metric), work)
                })
                .unwrap();
                assert!(world.accepts(&lurd(&steps)) && (fewest..=cost(&given)).contains(&cost(&steps)));
                gains += usize::from(cost(&steps) < cost(&given));
            }
        }
    }
    assert!(gains > 10, "{gains}");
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

#[test]
fn proofs_from_one_end_and_from_both_give_the_optimum_and_never_bound_it_from_above() {
    let mut symmetric = 0;
    in_solver_contexts(900, |world, context| {
        for metric in [Metric::Moves, Metric::Pushes] {
            let fewest = world.optimum(&world.start, metric == Metric::Moves).map(|it| it as u32);
            symmetric += usize::from(fewest.is_some() && !context.board.symmetries.is_empty());
            let new = || OptimalSearch::new(context, metric).unwrap();
            for (mut proof, work) in
                [(new(), u64::MAX), (new().without_head_start(), u64::MAX), (new().without_head_start(), 1)]
            {
                let answer = loop {
                    // It is enough work to build the pattern databases of the pulls.
                    context.budget.spend(10_000_000).unwrap();
                    assert!(fewest.is_none_or(|fewest| proof.lower_bound() <= fewest), "{}", world.facts());
                    if let Some(answer) = proof.run(work).unwrap() {
                        break answer;
                    }
                };
                assert_eq!(
                    steps_of(world, answer).map(|steps| metric.of(&steps)),
                    fewest,
                    "{}",
                    world.facts()
                );
            }
        }
    });
    assert!(symmetric > 60, "{symmetric}");
}

#[test]
fn greedy_searches_from_both_ends_find_a_plan_exactly_where_there_is_one() {
    in_solver_contexts(900, |world, context| {
        for work in [1, u64::MAX] {
            let mut greedy = GreedySearch::new(context).unwrap();
            let mut turns = std::iter::repeat_with(|| {
                context.budget.spend(10_000_000).and_then(|()| greedy.run_from_both_ends(work))
            });
            let answer = turns.find_map(Result::unwrap).unwrap();
            assert_eq!(
                steps_of(world, answer).is_some(),
                world.optimum(&world.start, false).is_some(),
                "{}",
                world.facts()
            );
        }
    });
}

#[test]
fn beams_solve_nearly_all_small_levels_and_deliveries_many_and_no_plan_is_wrong() {
    let (mut solvable, mut by_beams, mut by_deliveries) = (0, 0, 0);
    in_solver_contexts(900, |world, context| {
        let is_solvable = world.optimum(&world.start, false).is_some();
        let count = |steps: Option<Vec<Step>>| {
            steps
                .inspect(|steps| assert!(world.accepts(&lurd(steps)), "{}", world.facts()))
                .into_iter()
                .count()
        };
        solvable += usize::from(is_solvable);
        by_beams += count(FrontToFront::new(context.board, 0, context.budget).run(300_000).unwrap());
        by_deliveries += count(deliver_all(context.board, context.budget).unwrap());
    });
    assert!(
        10 * by_beams > 9 * solvable && 3 * by_deliveries > solvable,
        "{solvable} {by_beams} {by_deliveries}"
    );
}

#[test]
fn a_proof_with_helpers_gives_the_optimum() {
    for (world, helpers) in cases(200).map(RandomLevel::random).zip([1, 2, 3].into_iter().cycle()) {
        let Some(by_moves) = world.best_by(|moves, pushes| (moves, pushes)) else { continue };
        let by_pushes = world.best_by(|moves, pushes| (pushes, moves)).unwrap();
        let pool = Pool::new(usize::MAX);
        pool.add_idle_threads(helpers);
        let (level, budget) = (Bench::new(&world).level, Budget::new(&pool, None));
        let board = Board::<2>::new(&level, Grid::new(&level), &budget).unwrap();
        for (metric, best) in [(Metric::MovesPushes, by_moves), (Metric::PushesMoves, by_pushes)] {
            let answer = SolverContext::open(&board, true, &budget, |it| optimum::best_plan(it, metric, 0));
            let steps = steps_of(&world, answer.unwrap()).unwrap();
            assert_eq!((steps.len(), Metric::Pushes.of(&steps) as usize), best, "{}", world.facts());
        }
    }
}

/// A walled level of this many columns and rows of floor, with the agent at the top left.
fn open_level(columns: usize, rows: usize, sign: impl Fn(usize, usize) -> char) -> String {
    let wall = "#".repeat(columns + 2) + "\n";
    let row =
        |y: usize| (0..columns).map(|x| if (x, y) == (0, 0) { '@' } else { sign(x, y) }).collect::<String>();
    wall.clone() + &(0..rows).map(|y| format!("#{}#\n", row(y))).collect::<String>() + &wall
}

#[test]
fn large_easy_levels_get_short_plans_with_little_work_and_memory() {
    let at_home = open_level(212, 212, |x, y| match (x, y) {
        (1, 0) => '$',
        (2, 0) => '.',
        _ if y > 1 && x % 2 == 1 && y % 2 == 1 => '*',
        _ => ' ',
    });
    let row =
        open_level(202, 5, |x, y| if (1..=200).contains(&x) { [' ', '$', ' ', '.', ' '][y] } else { ' ' });
    let across = open_level(118, 118, |x, y| match x {
        3 | 110 if y % 8 == 4 && y < 100 => {
            if x == 3 {
                '$'
            } else {
                '.'
            }
        }
        _ => ' ',
    });
    for (text, pushes, most_moves) in [(at_home, 1, 1), (row, 400, 1000), (across, 12 * 107, 2700)] {
        let puzzle = crate::parse("easy.xsb", text).unwrap().remove(0);
        let level = puzzle.entry().unwrap().picture("easy.xsb").unwrap().level().unwrap();
        let pool = Pool::new(200 << 20);
        let budget = Budget::new(&pool, None);
        let answer = super::solve(&level, Job::Solve(Optimize::Auto), &budget).unwrap();
        let Answer::Plan { steps, .. } = answer else { panic!("{answer:?}") };
        assert_eq!((level.as_solution(&steps).is_some(), Metric::Pushes.of(&steps)), (true, pushes));
        assert!(
            steps.len() <= most_moves && budget.work() < 200_000_000,
            "{} {}",
            steps.len(),
            budget.work()
        );
    }
}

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
                format!("{:?}", super::solve(&level, Job::Solve(Optimize::Pushes), &budget).unwrap()),
                budget.work(),
            )
        });
        assert_eq!(portable, vector);
    }
}

#[test]
fn every_size_of_cell_set_gives_the_same_optima() {
    for (west, south) in [(15, 3), (25, 8), (30, 16), (70, 1), (50, 50), (110, 55), (240, 240)] {
        let has_few_crates = |world: &RandomLevel| world.start.crates.len() <= 2;
        for mut world in (1000 * west as u64..).map(RandomLevel::random).filter(has_few_crates).take(5) {
            // A corridor with bends stretches the grid, and no crate gets far into it.
            world.floor.insert((0, 1));
            world
                .floor
                .extend((-west..=0).map(|column| (column, 0)).chain((-south..0).map(|row| (-west, row))));
            assert_modes_agree_with_the_oracle(&world);
        }
    }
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

fn outline(layout: &OraclePosition) -> (Spot, BTreeSet<Spot>) {
    (layout.agent, layout.crates.iter().copied().collect())
}

#[test]
fn the_engine_steps_exactly_as_the_axioms_do() {
    let pool = Pool::new(usize::MAX);
    let budget = Budget::new(&pool, None);
    for seed in cases(200) {
        let (world, mut rng) = (RandomLevel::random(seed), Rng::with_seed(seed));
        let mut bench = Bench::new(&world);
        let mut state = bench.instance.start.clone();
        for _ in 0..25 {
            let (level, layout) = bench.layout_in(&state);
            let board = Board::<2>::new(&level, Grid::new(&level), &budget).unwrap();
            let (Position { agent, crates, .. }, mut by_engine) = (board.start.clone(), BTreeSet::new());
            let here = CellSet::only(agent);
            for (direction, pushed) in
                Direction::ALL.into_iter().zip(board.pushable(&crates, &here, &board.floor))
            {
                let ahead = board.shift(&here, direction) & ((board.floor - crates) | pushed);
                by_engine.extend(ahead.first().map(|to| {
                    bench.outline(&board, to, (crates - pushed) | board.shift(&pushed, direction))
                }));
            }
            let next = bench.by_axioms(&state);
            let by_axioms: BTreeSet<OraclePosition> =
                next.iter().map(|state| bench.layout_in(state).1).collect();
            assert_eq!(by_engine, by_axioms.iter().map(outline).collect(), "seed {seed}");
            assert_eq!(
                by_axioms,
                world.successors(&layout).into_iter().map(|step| step.1).collect(),
                "seed {seed}"
            );
            assert_eq!(
                board.misplaced(&board.start).is_empty(),
                bench.instance.reasoner.is_goal(&state).unwrap()
            );
            state = rng.choice(next).unwrap_or(state);
        }
    }
}

#[test]
fn the_search_expands_the_pushes_of_the_axioms_but_for_lost_ones() {
    let pool = Pool::new(usize::MAX);
    let (budget, mut compared) = (Budget::new(&pool, None), 0);
    for world in cases(400).map(RandomLevel::random).filter(|world| !world.is_solved(&world.start)) {
        let mut bench = Bench::new(&world);
        let board = Board::<2>::new(&bench.level, Grid::new(&bench.level), &budget).unwrap();
        let edges = SolverContext::open(&board, false, &budget, |context| {
            PushProblem::new(context, PlanCost::MOVES).unwrap().first_successors()
        });
        let mut by_engine: BTreeMap<_, _> =
            edges.iter().map(|(to, cost)| (bench.outline(&board, to.agent, to.crates), *cost)).collect();
        let (mut seen, mut walks) = (
            BTreeSet::from([world.start.agent]),
            VecDeque::from([(bench.instance.start.clone(), world.start.agent, 0)]),
        );
        while let Some((state, from, mut walked)) = walks.pop_front() {
            walked += 1;
            for after in bench.by_axioms(&state) {
                let layout = bench.layout_in(&after).1;
                if layout.crates == world.start.crates {
                    if seen.insert(layout.agent) {
                        walks.push_back((after, layout.agent, walked));
                    }
                    continue;
                }
                let (end, further) = through_tunnel(&world, from, layout);
                match end.as_ref().and_then(|end| by_engine.remove(&outline(end))) {
                    Some(cost) => assert_eq!(cost, walked + further, "{}", world.facts()),
                    None => {
                        assert_eq!(end.and_then(|end| world.optimum(&end, false)), None, "{}", world.facts())
                    }
                }
                compared += 1;
            }
        }
        assert!(by_engine.is_empty(), "the axioms lack {by_engine:?} on\n{}", world.facts());
    }
    assert!(compared > 500);
}

/// Pushes on while the agent and the crate are both between walls. None if the way is blocked.
fn through_tunnel(
    world: &RandomLevel,
    from: Spot,
    mut layout: OraclePosition,
) -> (Option<OraclePosition>, u32) {
    let (east, north) = (layout.agent.0 - from.0, layout.agent.1 - from.1);
    let is_narrow = |(x, y): Spot| {
        !world.floor.contains(&(x + north, y + east)) && !world.floor.contains(&(x - north, y - east))
    };
    for further in 0.. {
        let ahead = (layout.agent.0 + east, layout.agent.1 + north);
        let pushed = layout.crates.iter().position(|&spot| spot == ahead).unwrap();
        if !is_narrow(layout.agent) || !is_narrow(ahead) || world.targets[pushed].contains(&ahead) {
            return (Some(layout), further);
        }
        let Some(step) = world.successors(&layout).into_iter().find(|step| step.1.agent == ahead) else {
            break;
        };
        layout = step.1;
    }
    (None, 0)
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

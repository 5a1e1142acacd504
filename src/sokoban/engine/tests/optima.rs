//! Every proof gives the optimum.

use super::*;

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
                strategy::good_plan(
                    context,
                    Metric::Moves,
                    quick_proof,
                    &strategy::PROOF_STEPS,
                    strategy::SHORTENING,
                )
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

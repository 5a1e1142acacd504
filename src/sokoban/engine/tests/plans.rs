//! The searches that find and shorten plans.

use super::*;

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
fn neighbourhood_search_solves_nearly_all_small_levels_and_deliveries_many_and_no_plan_is_wrong() {
    let (mut solvable, mut by_repairs, mut by_deliveries) = (0, 0, 0);
    in_solver_contexts(900, |world, context| {
        let is_solvable = world.optimum(&world.start, false).is_some();
        let count = |steps: Option<Vec<Step>>| {
            steps
                .inspect(|steps| assert!(world.accepts(&lurd(steps)), "{}", world.facts()))
                .into_iter()
                .count()
        };
        solvable += usize::from(is_solvable);
        by_repairs += count(NeighbourhoodSearch::new(context.board, 0, context.budget).run(300_000).unwrap());
        by_deliveries += count(deliver_all(context.board, context.budget).unwrap());
    });
    assert!(
        100 * by_repairs > 97 * solvable && 3 * by_deliveries > solvable,
        "{solvable} {by_repairs} {by_deliveries}"
    );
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
        let level = level_of(text);
        let pool = Pool::new(200 << 20);
        let budget = Budget::new(&pool, None);
        let answer = super::super::solve(&level, Job::Solve(Optimize::Auto), &budget).unwrap();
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
fn neighbourhood_search_shortens_long_plans_to_the_fewest_pushes() {
    let (mut too_long, mut by_repairs, mut by_new_plans) = (0, 0, 0);
    in_solver_contexts(2500, |world, &SolverContext { board, budget, .. }| {
        let Some(fewest) = world.optimum(&world.start, false) else { return };
        let Some(steps) = NeighbourhoodSearch::new(board, 0, budget).run(300_000).unwrap() else { return };
        let way: Vec<_> = walk::positions(board, &steps).collect();
        if way.len() == fewest + 1 {
            return;
        }
        let is_shortest = |layouts: Option<Vec<CellSet<2>>>| {
            let Some(layouts) = layouts else { return false };
            let steps = walk::spell_out(board, layouts).unwrap();
            assert!(world.accepts(&lurd(&steps)), "{}", world.facts());
            Metric::Pushes.of(&steps) as usize == fewest
        };
        let new = || NeighbourhoodShortening::new(board, 0, budget);
        let mut shortening = new();
        too_long += 1;
        by_repairs += usize::from(is_shortest(new().repair(&way, 200_000).unwrap()));
        by_new_plans += usize::from((0..4).any(|_| is_shortest(shortening.new_plan(&way, 100_000).unwrap())));
    });
    assert!(
        too_long >= 10 && 2 * by_repairs.min(by_new_plans) > too_long,
        "{too_long} {by_repairs} {by_new_plans}"
    );
}

#[test]
fn neighbourhood_search_solves_many_rooms_past_the_limits_of_feature_space_search() {
    // In each room a crate must leave its target, since it stands in the door of the other's.
    let room =
        ["## ####", "#     #", "# $   #", "#     #", "###*###", "#     #", "#   . #", "#     #", "#######"];
    let corridor = format!("#{}#\n", " ".repeat(7 * 14 + 1));
    let storey = corridor + &room.map(|row| format!("# {}#\n", row.repeat(14))).concat();
    let wall = "#".repeat(7 * 14 + 3) + "\n";
    let text = format!("{wall}{}{wall}", storey.repeat(5)).replacen(' ', "@", 1);
    let level = level_of(text);
    let pool = Pool::new(200 << 20);
    let budget = Budget::new(&pool, None);
    let answer = super::super::solve(&level, Job::Solve(Optimize::None), &budget).unwrap();
    let Answer::Plan { steps, .. } = answer else { panic!("{answer:?}") };
    assert!(level.crates.len() == 140 && level.as_solution(&steps).is_some());
}

fn level_of(text: String) -> Level {
    let puzzle = crate::parse("test.xsb", text).unwrap().remove(0);
    puzzle.entry().unwrap().picture("test.xsb").unwrap().level().unwrap()
}

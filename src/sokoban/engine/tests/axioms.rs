//! The engine does what the axioms say.

use super::*;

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

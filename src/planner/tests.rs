use super::*;
use crate::search::Pool;
use crate::sokoban::facts::AXIOMS;
use crate::sokoban::oracle::{RandomLevel, cases};
use crate::syntax::prolog::Loader;
use crate::theory::Theory;

#[derive(Debug, PartialEq)]
struct Behaviour {
    shortest_plan: Option<usize>,
    counts: Counts,
}

/// The theory compiled and progressed directly, where each can be done within some megabytes.
fn both_ways(text: &str) -> [Option<Behaviour>; 2] {
    let mut theory = Theory::default();
    Loader::new(&mut theory).load("test.pl", text, None).unwrap();
    let (mut reasoner, pool) = (Reasoner::new(theory), Pool::new(3 << 20));
    let (start, budget) = (reasoner.initial_state().unwrap(), Budget::new(&pool, None));
    let behaviour = |found: Found, space: &mut dyn StateSpace| {
        let mut counts = Vec::new();
        count::by_layers(space, 6, &budget, &mut counts).ok()?;
        Some(Behaviour { shortest_plan: plan_of(found).map(|plan| plan.len()), counts })
    };
    let compiled = reasoner.ground(&start, TURNS[1].0).unwrap().ok().and_then(|ground| {
        let mut search = |request| {
            Form::Grounded(ground.clone(), &mut reasoner).search(request, None, u64::MAX, &budget).ok()
        };
        let (shortest, any) = (search(Request::SHORTEST)?, search(Request::ANY)?);
        let compiled = behaviour(shortest, &mut GroundSpace::new(&ground, reasoner.terms(), &budget).ok()?)?;
        assert_eq!(plan_of(any).is_some(), compiled.shortest_plan.is_some(), "{text}");
        landmarks_find_the_least_cost(&ground, &reasoner, text);
        Some(compiled)
    });
    let direct = ProgressionSpace::merging(&mut reasoner, &start, &budget).ok().and_then(|mut space| {
        behaviour(uniform_cost_search(&mut space, None, u64::MAX, &budget).ok()?, &mut space)
    });
    [compiled, direct]
}

fn plan_of(found: Found) -> Option<Vec<Term>> {
    if let Found::Plan { actions, .. } = found { Some(actions) } else { None }
}

/// With random costs, of which some are nothing and some are large.
fn landmarks_find_the_least_cost(ground: &GroundTheory, reasoner: &Reasoner, text: &str) {
    let cost = |action: Term| [0, 1, 1, 2, 3, 700][(crate::hash::hash_of((action, text)) % 6) as usize];
    let pool = Pool::new(usize::MAX);
    let budget = Budget::new(&pool, None);
    let costs = ground.actions.iter().map(|action| cost(action.term)).collect();
    let search = GroundSearch::new(ground, costs, reasoner.terms(), &budget).unwrap();
    let total = |found: Found| plan_of(found).map(|plan| plan.into_iter().map(cost).sum::<u32>());
    let [by_projections, by_landmarks] = search.by_each_heuristic().map(total);
    assert_eq!(by_projections, by_landmarks, "{text}");
}

#[test]
fn the_compiled_axioms_agree_with_a_search_that_prunes_nothing() {
    for level in cases(150).map(RandomLevel::random).filter(|level| level.start.crates.len() <= 2) {
        let [compiled, direct] = both_ways(&format!("{AXIOMS}{}", level.facts()));
        assert_eq!(
            compiled.as_ref().unwrap().shortest_plan,
            level.optimum(&level.start, true),
            "{}",
            level.facts()
        );
        assert!(direct.is_none() || direct == compiled, "{}", level.facts());
    }
}

/// Rules about tokens on three spots, made of random pieces. Many of them copy tokens or lose them.
fn random_theory(seed: u64) -> String {
    let rng = std::cell::RefCell::new(fastrand::Rng::with_seed(seed));
    let pick = |choices: &[&'static str]| choices[rng.borrow_mut().usize(..choices.len())];
    let test = || {
        pick(&[
            "true",
            "true",
            "lit(S)",
            "\\+ lit(S)",
            "\\+ at(_, Y, S)",
            "at(_, Y, S)",
            "(at(a, X, S) ; at(b, Y, S))",
            "(lit(S) -> T = a ; T = b)",
        ])
    };
    let poss = format!(
        "poss(go(T, X, Y), S) :- {}, link(X, Y), {}.",
        pick(&["at(T, X, S)", "at(T, X, S)", "token(T)"]),
        test()
    );
    let arrival = pick(&[
        "A = go(T, _, X)",
        "A = go(T, _, X)",
        "A = go(_, Y, X), at(T, Y, S)",
        "A = go(T, _, X), lit(S)",
    ]);
    let leap = pick(&["fail", "fail", "A = flip, at(T, Y, S), link(X, Y)", "A = flip, token(T), X = 1"]);
    let departure = pick(&[
        "A = go(T, X, _)",
        "A = go(T, X, _)",
        "A = go(_, X, _)",
        "A = go(T, _, _)",
        "(A = go(T, X, _), \\+ lit(S))",
    ]);
    let exception = pick(&[
        "true",
        "\\+ fail",
        "\\+ A = flip",
        "\\+ (A = go(U, _, X), U \\= T)",
        "(A = flip ; A = go(_, _, _))",
    ]);
    let goal = || {
        pick(&[
            "at(a, 3, S)",
            "at(b, 1, S)",
            "at(b, 3, S)",
            "at(_, 2, S)",
            "\\+ at(a, 1, S)",
            "\\+ at(_, 2, S)",
            "\\+ at(b, _, S)",
            "lit(S)",
        ])
    };
    let lamp =
        pick(&["A = flip ; lit(S)", "A = flip, \\+ lit(S) ; lit(S), \\+ A = flip", "at(a, 2, do(A, S))"]);
    format!(
        "token(a). token(b). link(1, 2). link(2, 3). {} at(a, 1, s0). at(b, 2, s0).
        {poss} poss(flip, S) :- {}.
        at(T, X, do(A, S)) :- {arrival} ; {leap} ; at(T, X, S), \\+ {departure}, {exception}.
        lit(do(A, S)) :- {lamp}.
        goal(S) :- {}, {}.",
        pick(&["", "link(3, 1).", "link(2, 1). link(3, 2)."]),
        pick(&["true", "at(a, 2, S)", "fail"]),
        goal(),
        goal(),
    )
}

#[test]
fn compiling_and_its_bound_keep_the_behaviour_of_any_theory() {
    let mut solvable = [0, 0];
    for theory in cases(1500).map(random_theory) {
        let [Some(compiled), Some(direct)] = both_ways(&theory) else { continue };
        assert_eq!(compiled, direct, "{theory}");
        solvable[usize::from(direct.shortest_plan.is_some())] += 1;
    }
    assert!(solvable.iter().all(|&count| count > 300), "{solvable:?}");
}

#[test]
fn the_bound_knows_push_distances_and_dead_squares_from_the_axioms_alone() {
    let estimate = |board: &str| {
        let mut instance = crate::parse("level", board).unwrap()[0].instance().unwrap();
        let (ground, pool) =
            (instance.reasoner.ground(&instance.start, u64::MAX).unwrap().unwrap(), Pool::new(usize::MAX));
        let budget = Budget::new(&pool, None);
        let (terms, costs) = (instance.reasoner.terms(), vec![1; ground.actions.len()]);
        let start = GroundSpace::new(&ground, terms, &budget).unwrap().start();
        projection::ProjectionHeuristic::new(&ground, &costs, terms, &budget).unwrap().estimate(&start)
    };
    assert_eq!(estimate("########\n#@     #\n# $  . #\n#  $ . #\n#      #\n########"), Some(5));
    assert_eq!(estimate("########\n#@ $   #\n# $  . #\n#    . #\n#      #\n########"), None);
}

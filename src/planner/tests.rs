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
    let observe = |space: &mut dyn StateSpace| {
        let (shortest_plan, mut counts) =
            (find(space, Aim::Shortest, &budget).ok()?.ok().map(|found| found.0.len()), Vec::new());
        assert_eq!(find(space, Aim::Any, &budget).ok()?.is_ok(), shortest_plan.is_some(), "{text}");
        count::by_layers(space, 6, &budget, &mut counts).ok()?;
        Some(Behaviour { shortest_plan, counts })
    };
    let ground = reasoner.ground(&start, TURNS[1].0).unwrap().ok();
    let compiled =
        ground.and_then(|ground| observe(&mut GroundSpace::new(&ground, reasoner.terms(), &budget).ok()?));
    [
        compiled,
        ProgressionSpace::merging(&mut reasoner, &start, &budget)
            .ok()
            .and_then(|mut space| observe(&mut space)),
    ]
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
        let space = GroundSpace::new(&ground, instance.reasoner.terms(), &budget).ok().unwrap();
        space.estimate(&space.start())
    };
    assert_eq!(estimate("########\n#@     #\n# $  . #\n#  $ . #\n#      #\n########"), Some(5));
    assert_eq!(estimate("########\n#@ $   #\n# $  . #\n#    . #\n#      #\n########"), None);
}

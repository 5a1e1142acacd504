use crate::search::{Budget, Pool};
use crate::sokoban::oracle::cases;
use crate::sokoban::recognition::recognise;
use crate::{Optimize, Outcome, SolveOptions, planner};

const ANONYMOUS: &str = include_str!("../../../domains/pddl/sokoban/domain.pddl");

/// Crates with names, a predicate for free cells, and one that is kept true of the crates on targets.
const NAMED: &str = "(define (domain sokoban) (:types cell direction box)
    (:predicates (agent ?c) (in ?b ?c) (free ?c) (home ?b) (target ?c) (connected ?a ?b ?d))
    (:action move :parameters (?from ?to - cell ?way - direction)
      :precondition (and (agent ?from) (connected ?from ?to ?way) (free ?to))
      :effect (and (not (agent ?from)) (agent ?to) (free ?from) (not (free ?to)) (increase (total-cost) 1)))
    (:action push :parameters (?box - box ?from ?next ?beyond - cell ?way - direction)
      :precondition (and (agent ?from) (connected ?from ?next ?way) (in ?box ?next)
                         (connected ?next ?beyond ?way) (free ?beyond))
      :effect (and (not (agent ?from)) (agent ?next) (not (in ?box ?next)) (in ?box ?beyond) (free ?from)
                   (not (free ?beyond)) (when (target ?beyond) (home ?box))
                   (when (not (target ?beyond)) (not (home ?box))) (increase (total-cost) 1))))";

/// A problem for one of the two domains, on a floor of four by four with a few walls.
fn random_problem(seed: u64, has_names: bool) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut floor: Vec<i32> = (0..20).filter(|cell| cell % 5 < 4).collect();
    random.shuffle(&mut floor);
    floor.truncate(random.usize(12..=16));
    floor.sort_by_key(|cell| ![6, 7, 11, 12].contains(cell) || random.u8(..) < 40);
    let (crates, others) = floor.split_at(2);
    let targets = [floor[random.usize(..6)], floor[random.usize(6..floor.len())]];
    let mut facts = format!("(agent c{})", others[0]);
    for (way, step) in [("n", -5), ("e", 1), ("s", 5), ("w", -1)] {
        for cell in floor.iter().filter(|&cell| floor.contains(&(cell + step))) {
            facts += &format!(" (connected c{cell} c{} {way})", cell + step);
        }
    }
    let each =
        |cells: &[i32], fact: &dyn Fn(i32) -> String| cells.iter().map(|&it| fact(it)).collect::<String>();
    let mut objects = each(&floor, &|cell| format!("c{cell} ")) + "- cell n e s w - direction ";
    let mut goal = each(&targets, &|cell| format!("(crate c{cell})"));
    if has_names {
        objects += &each(crates, &|cell| format!("b{cell} - box "));
        facts += &each(crates, &|cell| format!("(in b{cell} c{cell})"));
        facts += &each(crates, &|cell| {
            if targets.contains(&cell) { format!("(home b{cell})") } else { "".into() }
        });
        facts += &each(&others[1..], &|cell| format!("(free c{cell})"));
        facts += &each(&targets, &|cell| format!("(target c{cell})"));
        goal = each(crates, &|cell| format!("(home b{cell})"));
    } else {
        facts += &each(crates, &|cell| format!("(crate c{cell})"));
    }
    format!(
        "(define (problem p) (:domain sokoban) (:objects {objects}) (:init {facts}) (:goal (and {goal}))
         (:metric minimize (total-cost)))"
    )
}

/// Whether it is recognised. If so, the engine must give the least cost that the general planner does.
fn is_rightly_recognised(text: &str) -> bool {
    let puzzles = crate::parse("task.pddl", text).unwrap();
    let (mut instance, pool) = (puzzles[0].instance().unwrap(), Pool::new(usize::MAX));
    let budget = Budget::new(&pool, None);
    let mut ground = instance.task(&budget, &mut Vec::new()).ground_if_finite().unwrap().unwrap();
    planner::drop_constants(&mut ground, &budget).unwrap();
    let costs = planner::costs(&ground, true, &mut instance.reasoner).unwrap();
    if recognise(&ground, &costs, &instance.reasoner.theory, &budget).unwrap().is_none() {
        return false;
    }
    let request = planner::Request { aim: planner::Aim::Shortest, counts_costs: true };
    let expected = match planner::solve(instance.task(&budget, &mut Vec::new()), request, None).unwrap() {
        planner::PlannerAnswer::Plan { actions, .. } => {
            Some(actions.iter().map(|&it| u64::from(instance.reasoner.cost(it).unwrap())).sum())
        }
        _ => None,
    };
    match crate::solve(&puzzles[0], &SolveOptions { optimize: Optimize::Cost, ..SolveOptions::default() })
        .outcome
    {
        Outcome::Solved(plan) => assert_eq!(plan.cost(), expected, "{text}"),
        outcome => {
            assert!(matches!(outcome, Outcome::Unsolvable(_)) && expected.is_none(), "{outcome:?} {text}")
        }
    }
    true
}

#[test]
fn sokoban_is_recognised_however_it_is_written() {
    for (domain, has_names) in [(ANONYMOUS, false), (NAMED, true)] {
        let texts: Vec<String> =
            cases(60).map(|seed| format!("{domain}{}", random_problem(seed, has_names))).collect();
        let others = Vec::from_iter(texts.iter().filter(|text| !is_rightly_recognised(text)));
        assert!(3 * others.len() < 2 * texts.len(), "{}", others.len());
        // Where no crate can be pushed, or none can get to a target, there is nothing to recognise.
        for text in others {
            let outcome =
                crate::solve(&crate::parse("task.pddl", text).unwrap()[0], &SolveOptions::default()).outcome;
            assert!(!matches!(outcome, Outcome::Solved(plan) if plan.cost() > Some(0)), "{text}");
        }
    }
}

#[test]
fn a_domain_that_lacks_any_one_literal_is_never_solved_wrongly() {
    let mut unrecognised = 0;
    for (domain, has_names) in [(ANONYMOUS, false), (NAMED, true)] {
        let starts =
            domain.match_indices('(').map(|(at, _)| at).filter(|&at| at > domain.find("(:action").unwrap());
        for start in
            starts.filter(|&at| !domain[..at].ends_with("not ") && !domain[at..].starts_with("(total"))
        {
            let end = start + domain[start..].find(')').unwrap() + 1;
            let inner = &domain[start + 1..end];
            let end = if inner.starts_with("not (") { end + 1 } else { end };
            if inner.starts_with([':', '?']) || !inner.starts_with("not (") && inner.contains('(') {
                continue;
            }
            for seed in cases(3) {
                let text =
                    format!("{}(and){}{}", &domain[..start], &domain[end..], random_problem(seed, has_names));
                unrecognised += usize::from(!is_rightly_recognised(&text));
            }
        }
    }
    assert!(unrecognised > 80, "{unrecognised}");
}

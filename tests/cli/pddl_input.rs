//! PDDL as the input of every command.

use super::*;

const BRIDGE: &str = "domains/pddl/bridge/four-walkers.pddl";
const DOMAIN: &str = "domains/pddl/bridge/domain.pddl";

fn with_bridge(domain: &str, problem: &str, arguments: &[&str]) -> Run {
    with_files(&[("domain.pddl", domain), ("p.pddl", problem)], arguments)
}

#[test]
fn a_problem_is_a_theory_like_any_other() {
    let runs = [
        sitcalc(&["solve", BRIDGE]),
        sitcalc(&["solve", "domains/pddl/sokoban/corner.pddl", "--optimize", "cost", "--format", "ipc"]),
        sitcalc(&["verify", BRIDGE, "(CROSS-ALONE scout near far)\n(cross-alone cook near far)"]),
        sitcalc(&["query", BRIDGE, "lantern-at(Bank, S)", "--after", "cross-alone(scout, near, far)"]),
        sitcalc(&["check", BRIDGE]),
        sitcalc(&["axioms", DOMAIN]),
        sitcalc(&["run", BRIDGE, "cross-alone(elder, near, far) : pi(a, a)", "--all"]),
        piped("cross-alone(scout, far, near)\n1\nhint\nundo\n", &["play", BRIDGE]),
    ];
    insta::assert_snapshot!(runs.map(|run| run.transcript()).join("\n\n"));
}

#[test]
fn every_format_of_a_plan_verifies_at_its_cost() {
    for format in ["text", "term", "json", "ipc"] {
        let plan = sitcalc(&["solve", BRIDGE, "--format", format]).out;
        let verdict = piped(&plan, &["verify", BRIDGE, "--plan-file", "-", "--format", "json"]);
        assert_eq!((verdict.code, verdict.column("cost")), (0, "[17]".into()), "{plan}{}", verdict.err);
    }
    for file in ["levels/first.xsb", "domains/towers.pl"] {
        let plan = sitcalc(&["solve", file, "--format", "ipc"]).out;
        assert_eq!(piped(&plan, &["verify", file, "--plan-file", "-"]).code, 0, "{plan}");
    }
}

#[test]
fn the_least_cost_is_proven_in_any_language() {
    let roads = "at(a, s0). road(a, b, 1). road(b, c, 1). road(a, c, 5).
        poss(go(X, Y), S) :- at(X, S), road(X, Y, _).  at(Y, do(go(_, Y), _)).
        action_cost(go(X, Y), C) :- road(X, Y, C).  goal(S) :- at(c, S).";
    // A counter keeps a theory from being grounded.
    let counting =
        format!("{roads} n(0, s0). n(N, do(_, S)) :- n(M, S), N is M + 1. poss(wait, S) :- n(_, S).");
    let files = [("a.xsb", CORRIDOR), ("roads.pl", roads), ("counting.pl", &counting)];
    let run = with_files(&files, &["solve", "a.xsb", "roads.pl", "counting.pl", "-o", "cost", "-f", "json"]);
    assert_eq!([run.column("cost"), run.column("optimal")], ["[2,2,2]", r#"["cost","cost","cost"]"#]);
    assert_eq!(with_files(&files, &["solve", "roads.pl", "-f", "json"]).column("moves"), "[1]");
    let negative = with_files(&[("r.pl", &edited(roads, "c, 5", "c, -5"))], &["solve", "r.pl", "-o", "cost"]);
    assert!(negative.code == 2 && negative.err.contains("r.pl:3:9: go(a,c) costs -5"), "{}", negative.err);
}

#[test]
fn a_file_as_people_save_it_gives_the_same_plan() {
    let (domain, problem) = (project_file(DOMAIN), project_file(BRIDGE));
    let expected = sitcalc(&["solve", BRIDGE, "--format", "ipc"]).out;
    let changes: [fn(&str) -> String; 4] = [
        |text| text.to_uppercase(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        |text| text.replace('\n', "\r"),
        |text| text.replace(" - ", " -").replace(" ?", "?"),
    ];
    for change in changes {
        assert_eq!(
            with_bridge(&change(&domain), &change(&problem), &["solve", "p.pddl", "-f", "ipc"]).out,
            expected
        );
    }
    assert_eq!(piped(&problem, &["solve", "-", "--axioms", DOMAIN, "-f", "ipc"]).out, expected);
    assert_eq!(piped(&(domain + &problem), &["solve", "-", "-f", "ipc"]).out, expected);
}

#[test]
fn names_that_mean_something_in_a_theory_are_only_names() {
    let task = "(define (domain d) (:types number) (:predicates (goal) (poss ?x) (succ ?x ?y) (number ?x))
        (:action do :parameters (?a ?s - number) :precondition (and (poss ?a) (succ ?a ?s) (number ?s))
          :effect (and (poss ?s) (goal))))
        (define (problem p) (:domain d) (:objects s0 s1 - number) (:init (poss s1) (succ s1 s0) (number s0))
          (:goal (and (goal) (poss s0))))";
    let plan = piped(task, &["solve", "-", "--format", "ipc"]).out;
    assert_eq!(plan, "(do s1 s0)\n; cost = 1 (unit cost)\n");
    assert_eq!(with_files(&[("t.pddl", task)], &["verify", "t.pddl", &plan]).code, 0);
}

#[test]
fn derived_predicates_may_be_recursive() {
    let task = "(define (domain d) (:predicates (wire ?x ?y) (closed ?x ?y) (source ?x) (live ?x))
        (:derived (live ?x) (or (source ?x) (exists (?y) (and (closed ?y ?x) (live ?y)))))
        (:action close :parameters (?x ?y) :precondition (wire ?x ?y) :effect (and (closed ?x ?y) (closed ?y ?x))))
        (define (problem p) (:domain d) (:objects a b c d) (:init (source a) (wire a b) (wire b d) (wire a c) (wire c d))
          (:goal (and (live d) (not (live b)))))";
    let plan = piped(task, &["solve", "-", "--format", "ipc"]).out;
    assert!(
        plan.contains("(close a c)") && plan.contains("(close c d)") && plan.contains("cost = 2"),
        "{plan}"
    );
}

#[test]
fn what_export_writes_reads_back() {
    for file in ["levels/first.xsb", EXERCISE, "domains/jugs.pl", "domains/towers.pl"] {
        let folder = scratch(&[]);
        assert_eq!(sitcalc(&["export", file, "--output", folder.path().to_str().unwrap()]).code, 0);
        let fewest = |run: Run| (run.column("moves"), run.column("optimal"));
        let exported = run_in(folder.path(), &["solve", "problem.pddl", "-o", "moves", "-f", "json"], "");
        assert_eq!(
            fewest(exported),
            fewest(sitcalc(&["solve", file, "-o", "moves", "-f", "json"])),
            "{file}"
        );
    }
}

#[test]
fn a_wrong_domain_is_found_out_against_the_right_one() {
    let (domain, problem) = (project_file(DOMAIN), project_file(BRIDGE));
    let wrong = edited(&domain, "(not (at ?fast ?from)) ", "");
    let files = [("mine.pddl", &wrong[..]), ("domain.pddl", &domain), ("p.pddl", &problem)];
    for reference in ["p.pddl", "domain.pddl"] {
        let run = with_files(&files, &["check", "p.pddl", "--axioms", "mine.pddl", "--against", reference]);
        assert!(run.code == 1 && run.out.contains("fluent-differs]: mine.pddl:"), "{}", run.transcript());
    }
}

#[test]
fn a_slip_gets_its_line_and_column_and_another_requirement_its_name() {
    let (domain, problem) = (project_file(DOMAIN), project_file(BRIDGE));
    let in_domain = [
        (":action-costs", ":numeric-fluents"),
        ("(:action cross-alone", "(:durative-action cross-alone"),
        ("(lantern-at ?from) (not", "(lantern ?from) (not"),
        ("(at ?who ?from) (lantern", "(at ?who) (lantern"),
        ("(at ?who ?to)", "(at ?whom ?to)"),
        ("?from ?to - bank", "?from ?to - bnak"),
        ("(not (= ?from ?to)))", "(not (= ?from ?to))"),
        ("(minutes ?who))))", "(minutes ?who)))"),
        ("(minutes ?who))))", "(minutes ?who)))))"),
        ("(not (= ?from ?to))", "(< (minutes ?who) 3)"),
        ("(increase (total-cost)", "(decrease (total-cost)"),
        (":precondition", ":preconditions"),
        ("(at ?who ?to)", "(or (at ?who ?to))"),
        ("(domain bridge)", "(domain ferry)"),
    ];
    let in_problem = [
        ("(at cook near)", "(at cooks near)"),
        ("(minutes cook) 2", "(minutes cook) 2.5"),
        ("(at cook near)", "(at near cook)"),
        ("minimize", "maximize"),
        ("; The least", "The least"),
    ];
    let texts = (in_domain.map(|(from, to)| (edited(&domain, from, to), problem.clone())).into_iter())
        .chain(in_problem.map(|(from, to)| (domain.clone(), edited(&problem, from, to))));
    let mut messages: Vec<String> =
        texts.map(|(domain, problem)| with_bridge(&domain, &problem, &["solve", "p.pddl"]).err).collect();
    messages.push(with_files(&[("p.pddl", &problem)], &["solve", "p.pddl"]).err);
    messages.push(piped(&format!("(define (domain d) {}", "(and ".repeat(100_000)), &["solve", "-"]).err);
    messages.push(sitcalc(&["solve", "levels/first.xsb", "--axioms", DOMAIN]).err);
    insta::assert_snapshot!(
        messages.iter().map(|text| text.lines().next().unwrap().to_owned() + "\n").collect::<String>()
    );
}

#[test]
fn costs_are_compared_with_a_reference_and_exported() {
    let (domain, problem) = (project_file(DOMAIN), project_file(BRIDGE));
    let wrong = edited(&domain, "(minutes ?slow)", "(minutes ?fast)");
    let files = [("domain.pddl", &domain[..]), ("p.pddl", &problem), ("wrong.pddl", &wrong)];
    let check =
        with_files(&files, &["check", "p.pddl", "--axioms", "wrong.pddl", "--against", "domain.pddl"]);
    assert!(check.code == 1 && check.out.contains("costs 1, but 2 in the reference"), "{}", check.out);
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_string_lossy().into_owned();
    assert_eq!(sitcalc(&["export", BRIDGE, "--output", &path("")]).code, 0);
    let solved = sitcalc(&["solve", &path("domain.pddl"), &path("problem.pddl"), "--format", "json"]);
    assert_eq!((solved.code, solved.column("cost")), (0, "[17]".into()), "{}", solved.err);
}

#[test]
fn a_derived_predicate_may_go_round_a_cycle_of_objects_that_are_numbers() {
    let domain = "(define (domain d) (:predicates (source ?x) (wire ?x ?y) (live ?x))
        (:derived (live ?x) (or (source ?x) (exists (?y) (and (wire ?y ?x) (live ?y)))))
        (:action connect :parameters (?x) :precondition (not (wire ?x ?x)) :effect (source ?x)))";
    let problem = "(define (problem p) (:domain d) (:objects 1 2)
        (:init (wire 1 2) (wire 2 1) (wire 2 2)) (:goal (live 2)))";
    let plan = "(connect 1)\n; cost = 1 (unit cost)\n";
    assert_eq!(with_bridge(domain, problem, &["solve", "p.pddl", "-f", "ipc"]).out, plan);
    assert_eq!(with_bridge(domain, problem, &["solve", "p.pddl", "-f", "ipc", "-g", "live(1, S)"]).out, plan);
    let in_prolog = with_bridge(domain, problem, &["axioms", "p.pddl", "--format", "prolog"]).out;
    assert_eq!(with_files(&[("p.pl", &in_prolog)], &["solve", "p.pl", "-f", "ipc"]).out, plan);
}

#[test]
fn a_problem_that_starts_with_nothing_is_checked() {
    let domain =
        "(define (domain d) (:predicates (key) (open)) (:action turn :precondition (key) :effect (open)))";
    let check =
        with_bridge(domain, "(define (problem p) (:domain d) (:init) (:goal (open)))", &["check", "p.pddl"]);
    assert_eq!(check.code, 1, "{}", check.out);
}

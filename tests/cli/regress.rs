//! `sitcalc regress`.

use fastrand::Rng;
use insta::assert_snapshot;

use crate::random_theory::{cases, condition, theory};
use crate::*;

const DOCUMENT: &str = "domains/logic/exercise.tex";

#[test]
fn each_step_names_its_axiom_and_is_simplified() {
    let formulas = [
        "crate(c, l, do(push(x, d), s))",
        "Poss(move(loc3-3, loc3-2), do(move(loc3-2, loc3-3), S_0))",
        "∃y agent(y, do(act, s))",
        "Goal(do(move(x, y), s))",
    ];
    assert_snapshot!(
        formulas.map(|formula| sitcalc(&["regress", DOCUMENT, formula]).transcript()).join("\n\n")
    );
}

#[test]
fn the_manual_shows_what_really_happens() {
    let manual = project_file("docs/logic.md");
    let (command, expected) = manual.split("```console\n").nth(1).unwrap().split_once('\n').unwrap();
    let run = sitcalc(&["regress", DOCUMENT, command.split('\'').nth(1).unwrap()]);
    assert_eq!(run.out, expected.split("```").next().unwrap());
}

#[test]
fn a_formula_may_be_in_prolog_or_in_logic() {
    let result =
        |file: &str, formula: &str| sitcalc(&["regress", file, formula, "-f", "json"]).rows().remove(0);
    for file in [EXERCISE, DOCUMENT] {
        for formula in ["agent(Y, do(move(X, Z), S))", "agent(y, do(move(x, z), s))"] {
            let row = result(file, formula);
            assert_eq!(row["formula"], "z = y ∨ (agent(y, s) ∧ x ≠ y)", "{file} {formula}");
            assert_eq!((row["steps"].as_array().unwrap().len(), &row["holds"]), (1, &Value::Null));
        }
    }
}

#[test]
fn a_formula_has_the_constants_of_its_document_and_keeps_its_quantifiers() {
    let document = "Clear(A, S0)\nOn(A, Table)\nPoss(Lift(x), s) <=> Clear(x, s)\nClear(x, do(a, s)) <=> Clear(x, s) and a != Lift(x)";
    for (formula, expected) in [
        ("Clear(Table, S0)", "clear(table, s0) false"),
        ("Clear(A, do(Lift(Table), S0))", "clear(a, s0) true"),
        ("Clear(x, do(a, s))", "clear(x, s) ∧ a ≠ lift(x) null"),
        ("∀y Clear(A, do(Lift(y), S0))", "∀y (clear(a, s0) ∧ y ≠ a) null"),
    ] {
        let row =
            with_files(&[("t.fol", document)], &["regress", "t.fol", formula, "-f", "json"]).rows().remove(0);
        assert_eq!(format!("{} {}", row["formula"].as_str().unwrap(), row["holds"]), expected);
    }
}

#[test]
fn the_goal_regresses_through_a_whole_plan_to_a_truth_about_the_start() {
    let plan = sitcalc(&["solve", EXERCISE, "-f", "term"]).out;
    let holds =
        |situation: &str| sitcalc(&["regress", EXERCISE, &format!("goal({situation})"), "-f", "json"]);
    let all_but_the_last = &plan[plan.find(",do(").unwrap() + 1..plan.rfind(')').unwrap()];
    let runs = [holds(plan.trim()), holds(all_but_the_last)];
    assert_eq!(
        runs.map(|run| (run.column("holds"), run.code)),
        [("[true]".into(), 0), ("[false]".into(), 1)]
    );
}

#[test]
fn what_logic_cannot_say_is_refused() {
    let theory = "poss(go, _).\nup(do(A, S)) :- A = go, ! ; up(S).\nlit(do(go, _)).\n\
        above(X, S) :- lit(S), above(X, S).\ngoal(S) :- up(S), above(a, S).";
    for (formula, words) in [
        ("up(do(go, S))", "t.pl:2:1: this uses a cut"),
        ("above(a, do(go, S))", "t.pl:4:1: above/2 is defined in terms of itself"),
        ("lit(a, do(go, S))", "the theory has no lit/2; did you mean lit/1?"),
        ("lit(do(stop, S))", "the theory has no action stop/0"),
        ("lit(do(go, s)", "formula:1:4: this bracket is never closed"),
    ] {
        let run = with_files(&[("t.pl", theory)], &["regress", "t.pl", formula]);
        assert!(run.code == 2 && run.err.contains(words), "{formula}: {}", run.err);
    }
}

#[test]
fn a_regressed_formula_has_the_value_that_progression_gives() {
    let mut values = [0, 0];
    for seed in cases(25) {
        let rng = &mut Rng::with_seed(seed);
        let folder = scratch(&[("t.pl", &theory(rng))]);
        let run = |arguments: &[&str]| run_in(folder.path(), arguments, "");
        let mut situation = String::from("s0");
        for _ in 0..3 {
            let possible = run(&["query", "t.pl", "poss(A, S)", "--after", &situation]).out;
            let actions: Vec<&str> = possible.lines().filter_map(|line| line.strip_prefix("A = ")).collect();
            situation = format!("do({}, {situation})", actions[rng.usize(..actions.len())]);
            let question = condition(rng, &[], 2);
            let progressed = run(&["query", "t.pl", &question, "--after", &situation]).code;
            let regressed = run(&["regress", "t.pl", &question.replace('S', &situation)]);
            assert_eq!(
                regressed.code, progressed,
                "seed {seed}: {question} in {situation}\n{}",
                regressed.err
            );
            values[progressed as usize] += 1;
        }
    }
    assert!(values.iter().all(|&count| count >= 15), "{values:?}");
}

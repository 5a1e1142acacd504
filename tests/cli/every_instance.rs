//! `check --against` on every instance, declared invariants, and solving under axioms that are proved to be Sokoban.

use serde_json::json;

use crate::check::{faults, line_of};
use crate::findings::{of_kind, row, run, theory};
use crate::*;

const AGAINST: [&str; 2] = ["--against", "sokoban"];

/// The right rules, and a corridor in which one push solves the level.
fn corridor() -> String {
    edited(
        &theory("check-instance"),
        "connected(Next, _, Direction).",
        "connected(Next, Beyond, Direction), \\+ crate(_, Beyond, S).",
    )
}

#[test]
fn a_fault_that_the_own_level_hides_is_shown_on_another() {
    let goal = "\\+ ( crate(Crate, Cell, S), \\+ target(Crate, Cell) )";
    let typed =
        edited(&theory("check-instance"), "crate(_, Next, S),", "crate(C, Next, S), crate(C),") + "crate(a).";
    let cases = [
        (theory("check-instance"), "poss-differs", "poss(push"),
        (typed, "poss-differs", "poss(push"),
        (edited(&theory("check-instance"), goal, "crate(a, loc3-1, S)"), "poss-differs", "poss(push"),
        (edited(&corridor(), goal, "crate(C, X, S), target(C, X)"), "goal-differs", "goal(S)"),
        (
            edited(&corridor(), "(To, From, north)", "(From, To, north)"),
            "poss-differs",
            "connected(From, To, south)",
        ),
        (
            edited(&corridor(), "crate(Crate, Next, S)\n", "crate(Crate, _, S), crate(_, Next, S)\n"),
            "fluent-differs",
            "A = push(From, Direction),\n        connected(From, Next",
        ),
    ];
    for (wrong, code, culprit) in cases {
        let result = row(&wrong, &AGAINST);
        assert_eq!(faults(&result), [format!("error {code} {}", line_of(&wrong, culprit))]);
        assert_eq!(result["matches_reference"], false);
        // With that level in place of its own, the theory has the same fault at once.
        let finding = &result["findings"][0];
        let rules = &wrong[..wrong.find("connected(loc1-1").unwrap()];
        let again = row(&format!("{rules}{}", finding["instance"].as_str().unwrap()), &AGAINST);
        let same = &of_kind(&again, code)[0];
        assert_eq!([&same["trace"], &same["instance"]], [&finding["trace"], &Value::Null]);
    }
    let text = run(&theory("check-instance"), &AGAINST);
    assert!(text.code == 1 && text.out.contains("#@AB#") && !text.out.contains("behaves"), "{}", text.out);
}

const FERRY: &str = "domains/class/ferry.pl";
const GOAL: &str = "\\+ ( crate(Crate, Cell, S), \\+ target(Crate, Cell) )";
const MAP: &str = "connected(loc1-1,loc2-1,east). connected(loc2-1,loc3-1,east).";

fn with_test(test: &str) -> String {
    edited(&corridor(), "\\+ crate(_, To, S).", &format!("\\+ crate(_, To, S), {test}."))
}

pub fn against(theory: &str, reference: &str) -> Value {
    let files = [("t.pl", theory), ("model.pl", reference)];
    with_files(&files, &["check", "t.pl", "--against", "model.pl", "-f", "json"]).rows().remove(0)
}

fn codes(result: &Value) -> Vec<&str> {
    result["findings"].as_array().unwrap().iter().map(|finding| finding["code"].as_str().unwrap()).collect()
}

#[test]
fn every_style_of_sokoban_is_proved_and_solved_by_the_engine() {
    let styles = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/styles")).unwrap();
    for style in styles.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        let style = style.to_str().unwrap();
        let checked = sitcalc(&["check", style, "--against", "sokoban", "-f", "json"]);
        assert_eq!(
            (checked.code, &checked.rows()[0]["every_instance"]),
            (0, &json!("proved")),
            "{}",
            checked.out
        );
        // Only the engine counts pushes.
        let solved = sitcalc(&["solve", style, "--optimize", "pushes", "-f", "json"]);
        assert_eq!(solved.column("optimal"), r#"["pushes"]"#, "{style}: {}", solved.err);
    }
}

#[test]
fn other_ways_to_state_the_same_rules_are_proved() {
    let right = corridor();
    let south = "connected(From, To, south) :- connected(To, From, north).\n";
    let no_mirrors =
        edited(&edited(&right, south, ""), "connected(From, To, west) :- connected(To, From, east).", "");
    let empty = "empty(loc3-1, s0).
        empty(X, do(A, S)) :- A = move(X, _) ; A = push(X, _) ; empty(X, S), A \\= move(_, X),
            \\+ (A = push(F, D), connected(F, N, D), connected(N, X, D)).";
    let any_target = edited(&right, "target(a,loc3-1)", "target(_,loc3-1)");
    for theory in [
        edited(&any_target, GOAL, "forall(target(_, X), crate(_, X, S))"),
        any_target,
        edited(&right, GOAL, "forall(target(C, X), crate(C, X, S))"),
        edited(&right, GOAL, "crate(a, loc3-1, S)").replace("target(a,loc3-1).", ""),
        no_mirrors + "connected(loc2-1,loc1-1,west). connected(loc3-1,loc2-1,west).",
        with_test("cell(To)") + "cell(loc1-1). cell(loc2-1). cell(loc3-1).",
        with_test("empty(To, S)") + empty,
        with_test("!"),
        edited(
            &right,
            "    agent(From, S),\n    connected(From, Next",
            "    once(agent(X, S)), X == From,\n    connected(From, Next",
        ),
        right
            .replace("north", "up")
            .replace("south", "down")
            .replace("east", "right")
            .replace("west", "left"),
        right
            .replace("push(From, Direction)", "push(Direction, From)")
            .replace("push(Cell, _)", "push(_, Cell)"),
    ] {
        let result = row(&theory, &AGAINST);
        assert_eq!(result["every_instance"], "proved", "{theory}\n{result}");
    }
}

#[test]
fn the_mapping_is_shown_or_what_could_not_be_mapped() {
    let result = sitcalc(&["check", "tests/styles/coordinates.pl", "--against", "sokoban", "-f", "json"])
        .rows()
        .remove(0);
    let entry = json!({ "pattern": "player(CellX, CellY, S)", "meaning": "the agent is on Cell" });
    assert!(result["mapping"].as_array().unwrap().contains(&entry), "{result}");
    assert_eq!(row(&corridor(), &AGAINST)["mapping"], Value::Null);
    let ice =
        edited(&project_file("tests/styles/stored-empty.pl"), "empty(To, S).", "empty(To, S), \\+ ice(To).");
    let run = run(&(ice + "ice(a4)."), &AGAINST);
    assert!(run.code == 2 && run.out.contains("ice/1 says something about its level"), "{}", run.out);
}

#[test]
fn a_fault_in_other_words_is_drawn_and_blamed_in_those_words() {
    for (style, from, to, culprit) in [
        ("coordinates", ",\n    \\+ block(_, X2, Y2, S).", ".", "poss(push"),
        ("stored-empty", "    A = push(P, _, _);\n", "", "empty(P, result"),
        (
            "clause-per-object",
            "link(Y, Z, D), not(on(_, Z, S)).\n\n",
            "link(Y, Z, _), not(on(_, Z, S)).\n\n",
            "poss(pushC",
        ),
        ("reified", "deletes(shove(Stone, _, Mid, _), lies(Stone, Mid)).", "", "holds(F, do"),
    ] {
        let wrong = edited(&project_file(&format!("tests/styles/{style}.pl")), from, to);
        let result = row(&wrong, &["--against", "sokoban", "--states", "500"]);
        let differences: Vec<&Value> = result["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["code"].as_str().unwrap().ends_with("differs"))
            .collect();
        assert_eq!(
            Vec::from_iter(differences.iter().map(|it| it["line"].to_string())),
            [line_of(&wrong, culprit).to_string()],
            "{result}"
        );
        assert!(run(&wrong, &["--against", "sokoban", "--states", "500"]).out.contains("    ###"), "{style}");
    }
}

#[test]
fn each_of_several_faults_is_shown_once() {
    let wrong = edited(&theory("check-instance"), "\\+ A = move(Cell, _),", "");
    let wrong = edited(&wrong, GOAL, "crate(C, X, S), target(C, X)");
    let result = row(&wrong, &AGAINST);
    let mut errors: Vec<String> = faults(&result).into_iter().filter(|it| it.starts_with("error")).collect();
    errors.sort();
    let expected = [("fluent", "agent(Cell, S),\n"), ("goal", "goal(S)"), ("poss", "poss(push")];
    assert_eq!(
        errors,
        expected.map(|(kind, culprit)| format!("error {kind}-differs {}", line_of(&wrong, culprit)))
    );
}

#[test]
fn a_rule_that_the_corridor_never_needs_is_missed_on_another_level() {
    let wrong = edited(&corridor(), "connected(From, To, south) :- connected(To, From, north).\n", "");
    let result = row(&wrong, &AGAINST);
    let finding = &result["findings"][0];
    assert!(result["every_instance"] == "refuted" && finding["line"].is_u64(), "{result}");
    assert!(finding["message"].as_str().unwrap().contains("south) holds only there"), "{finding}");
}

#[test]
fn what_cannot_matter_is_a_note() {
    let waits = corridor() + "primitive_action(wait). poss(wait, _).";
    let counts = corridor() + "moved(do(A, S)) :- A = move(_, _) ; moved(S).";
    for (theory, code) in [(waits, "idle-action"), (counts, "unused-fluent")] {
        let result = row(&theory, &AGAINST);
        assert!(result["every_instance"] == "proved" && codes(&result).contains(&code), "{result}");
        let result = against(&theory, &corridor());
        assert_eq!(result["every_instance"], "proved", "{result}");
    }
}

#[test]
fn without_a_proof_the_answer_is_unknown_and_says_what_was_ruled_out() {
    let counting = edited(&corridor(), "\\+ crate(_, To, S).", "findall(C, crate(C, To, S), []).");
    let result = row(&counting, &AGAINST);
    assert_eq!(
        (&result["every_instance"], &result["ruled_out"]),
        (&json!("unknown"), &json!({ "cells": 4 }))
    );
    assert_eq!(
        (codes(&result), &result["findings"][0]["line"]),
        (vec!["unproved"], &json!(line_of(&counting, "findall")))
    );
    // A fault that needs a larger level than is searched is never called proved.
    let far = with_test(
        "\\+ (connected(To, A, east), connected(A, B, east), connected(B, C, east), connected(C, D, east), connected(D, _, east))",
    );
    let one_way = edited(
        &corridor(),
        MAP,
        "connected(X, Y, east) :- next(X, Y). next(loc1-1,loc2-1). next(loc2-1,loc3-1).",
    );
    for theory in [far, one_way] {
        let run = run(&theory, &["--against", "sokoban", "-f", "json"]);
        assert_eq!((run.code, run.column("every_instance")), (0, r#"["unknown"]"#.into()), "{}", run.out);
    }
}

#[test]
fn what_is_assumed_of_a_level_is_true_of_a_real_one() {
    let cells: Vec<(i32, i32)> = (0..12).map(|it| (it % 4, it / 4)).filter(|&cell| cell != (1, 1)).collect();
    let mut facts = String::from(
        "sokoban_point(p(X, Y), X, Y). agent(p(0, 0), s0). crate(a, p(2, 1), s0). crate(b, p(1, 0), s0).
        sokoban_own_target(a, p(3, 1)). sokoban_own_target(b, p(1, 0)).
        sokoban_crate_name(a). sokoban_crate_name(b). sokoban_listed(a). sokoban_listed(b).\n",
    );
    for &(x, y) in &cells {
        facts += &format!("sokoban_floor(p({x}, {y})).\n");
        for (name, next) in
            [("east", (x + 1, y)), ("north", (x, y + 1))].into_iter().filter(|it| cells.contains(&it.1))
        {
            facts += &format!("sokoban_{name}(p({x}, {y}), p({}, {})).\n", next.0, next.1);
        }
    }
    let result = row(
        &(project_file("domains/sokoban.pl") + &project_file("src/check/mapping/meanings.pl") + &facts),
        &[],
    );
    let statuses: Vec<&Value> =
        result["invariants"].as_array().unwrap().iter().map(|it| &it["status"]).collect();
    assert!(statuses.len() == 8 && statuses.iter().all(|&it| it == "proved" || it == "holds"), "{result}");
}

#[test]
fn a_teachers_reference_is_compared_on_every_instance_that_meets_its_invariants() {
    let instance =
        "route(p, q). route(q, p). ferry(p, s0). waiting(car, p, s0). goal(S) :- waiting(car, q, S).";
    let model = project_file(FERRY) + instance;
    let student = |name: &str| project_file(&format!("domains/class/submissions/{name}/ferry.pl")) + instance;
    assert_eq!(against(&student("right"), &model)["every_instance"], "proved");

    let wrong = student("one-slip");
    let result = against(&wrong, &model);
    assert_eq!(faults(&result), [format!("error poss-differs {}", line_of(&wrong, "poss(board"))]);
    let facts = result["findings"][0]["instance"].as_str().unwrap();
    let on_it = |rules: &str| edited(rules, instance, &format!("{facts} goal(S) :- ferry(q, S)."));
    let again = against(&on_it(&wrong), &on_it(&model));
    assert_eq!(
        (&again["findings"][0]["code"], &again["findings"][0]["instance"]),
        (&json!("poss-differs"), &Value::Null)
    );

    // Without invariants, two ferries would tell the two apart. No such instance is offered, and nothing is proved.
    let undeclared = project_file(FERRY).split("% What a well-formed").next().unwrap().to_owned() + instance;
    let result = against(&student("right"), &undeclared);
    assert_eq!(
        (&result["every_instance"], &result["matches_reference"]),
        (&json!("unknown"), &json!(true)),
        "{result}"
    );
    assert_eq!(against(&wrong, &undeclared)["every_instance"], "refuted");
}

#[test]
fn a_cut_that_hides_answers_of_a_fluent_is_no_proof() {
    let model = "lamp(a). lit(a, s0). goal(S) :- \\+ lit(_, S).
        poss(on(X), S) :- lamp(X), \\+ lit(X, S).
        poss(link(X), S) :- lit(Y, S), lamp(X), wire(Y, X). wire(a, a).
        lit(X, do(A, S)) :- A = on(X) ; lit(X, S), A \\= link(X).";
    let first_only = edited(
        model,
        "A = on(X) ; lit(X, S), A \\= link(X).",
        "( A = on(X) -> true ; lit(X, S), A \\= link(X) ).",
    );
    assert_ne!(against(&first_only, model)["every_instance"], "proved");
}

#[test]
fn an_invariant_is_proved_or_holds_or_is_broken_or_unknown() {
    let invariants = "
        invariant(apart, S) :- \\+ ( agent(X, S), crate(_, X, S) ).
        invariant(one_crate, S) :- \\+ ( crate(C, _, S), crate(D, _, S), C \\= D ).
        invariant(at_home, S) :- agent(loc1-1, S).";
    let statuses = |result: Value| {
        Vec::from_iter(
            result["invariants"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| format!("{} {}", it["name"], it["status"]).replace('"', "")),
        )
    };
    assert_eq!(
        statuses(row(&(corridor() + invariants), &[])),
        ["apart proved", "one_crate holds", "at_home broken"]
    );
    let part = row(&(corridor() + invariants), &["--states", "1"]);
    assert_eq!(statuses(part), ["apart proved", "one_crate unknown", "at_home broken"]);
    let ferry = project_file(FERRY)
        + &project_file("domains/class/hidden/islands.pl")
        + "invariant(afloat, S) :- \\+ ferry(reef, S).";
    assert_eq!(
        statuses(row(&ferry, &[])),
        ["one_ferry proved", "one_car_aboard proved", "one_place proved", "afloat holds"]
    );
}

#[test]
fn only_axioms_that_are_proved_go_to_the_engine() {
    let level = "########\n#@$ $..#\n#      #\n########\n";
    let solve = |axioms: &str| {
        with_files(
            &[("l.xsb", level), ("a.pl", axioms)],
            &["solve", "l.xsb", "--axioms", "a.pl", "-o", "pushes", "-f", "json"],
        )
    };
    assert_eq!(solve(&corridor()).column("optimal"), r#"["pushes"]"#);
    for axioms in [theory("check-instance"), edited(&corridor(), GOAL, "crate(C, X, S), target(C, X)")] {
        let run = solve(&axioms);
        assert!(run.code == 2 && (run.out + &run.err).contains("proved to be those of Sokoban"));
    }
}

#[test]
fn a_domain_without_a_level_is_compared_on_every_level() {
    let domain = |name: &str| project_file(&format!("domains/class/submissions/{name}/sokoban.pl"));
    let answer = |text: &str| row(text, &["--against", "sokoban"]);
    assert_eq!(answer(&domain("right"))["every_instance"], "proved");
    assert_eq!(answer(&project_file("domains/sokoban.pl"))["every_instance"], "proved");
    let wrong = domain("one-slip");
    assert_eq!(
        faults(&answer(&wrong)),
        [format!("error fluent-differs {}", line_of(&wrong, "agent(X, S), not"))]
    );
}

#[test]
fn an_action_that_the_theory_never_mentions_is_missing() {
    let model =
        "poss(on, S) :- \\+ lit(S). poss(smash, S) :- lit(S). lit(do(A, S)) :- A = on ; lit(S), A \\= smash.
        goal(S) :- lit(S).";
    let result =
        against("poss(on, S) :- \\+ lit(S). lit(do(A, S)) :- A = on ; lit(S). goal(S) :- lit(S).", model);
    assert_eq!(result["findings"][0]["advice"], "add a Poss axiom for smash/0", "{result}");
}

//! Faults that `check` must find, right theories that resemble them, and what it says when a limit stops it.

use crate::check::{faults, whole_exercise};
use crate::*;

const NONE: [&str; 0] = [];

pub fn theory(name: &str) -> String {
    project_file(&format!("tests/theories/{name}.pl"))
}

pub fn run(theory: &str, options: &[&str]) -> Run {
    with_files(&[("t.pl", theory)], &[&["check", "t.pl"], options].concat())
}

pub fn row(theory: &str, options: &[&str]) -> Value {
    let run = run(theory, &[options, &["--format", "json"]].concat());
    assert_eq!(run.err, "");
    run.rows().remove(0)
}

fn found(theory: &str) -> Vec<String> {
    faults(&row(theory, &[]))
}

pub fn of_kind(row: &Value, code: &str) -> Vec<Value> {
    row["findings"].as_array().unwrap().iter().filter(|finding| finding["code"] == code).cloned().collect()
}

fn says(finding: &Value, words: &str) -> bool {
    finding["message"].as_str().unwrap().contains(words)
}

#[test]
fn a_branch_that_can_never_hold_is_an_error() {
    let radio = theory("dead-frame");
    let with_tests = |tests: &str| found(&edited(&radio, "\\+ A = tune(New), \\+ X = New", tests));
    assert_eq!(found(&radio), ["error contradiction 7"]);
    for dead in [
        "A \\= tune(New), X \\= New",
        "not((A = tune(New) ; New = X))",
        "A \\= _",
        "X \\= X",
        "Y = X, Y \\= X",
        "X = jazz, X = news",
        "X = jazz, \\+ X = jazz",
        "Y = X, \\+ tuned(Y, S)",
        "station(X), \\+ (tuned(Y, S), station(Y))",
        "between(1, 3, N), N > 2, N < 3",
        "between(1, 3, N), between(1, 3, M), N < M, M =< N",
    ] {
        assert_eq!(with_tests(dead), ["error contradiction 7"], "{dead}");
    }
    for live in [
        "\\+ (A = tune(New), X \\= New)",
        "A \\= tune(_)",
        "station(Other), Other \\= X, A \\= tune(Other)",
        "A \\= tune(_), between(1, 3, N), N > 1, N < 3",
        "(A = tune(New) -> X = New ; true)",
    ] {
        assert_eq!(with_tests(live), NONE, "{live}");
    }
    assert_eq!(with_tests("A \\= tune(New), \\+ station(New)"), ["warning dead-frame 7"]);
}

#[test]
fn a_frame_that_carries_another_fluent_is_told_from_a_previous_value() {
    let boots = theory("wrong-frame");
    assert_eq!(found(&boots), ["warning wrong-frame 8"]);
    let right = edited(
        &boots,
        "muddy(B, do(A, S)) :- shelved(B, S), A \\= wear(B)",
        "muddy(B, do(A, S)) :- muddy(B, S), A \\= brush(B)",
    );
    assert_eq!(found(&edited(&right, "; shiny(B, S)", "; muddy(B, S)")), ["warning wrong-frame 7"]);
    for rules in [
        "was(B, do(_, S)) :- muddy(B, S).",
        "was(left, s0). was(B, do(_, S)) :- muddy(B, S).",
        "was(B, do(A, S)) :- muddy(B, S), A \\= wear(B).",
        "was(B, do(A, S)) :- A = wear(B) ; muddy(B, S), A \\= brush(B) ; was(B, S).",
        "was(B, do(A, S)) :- A = wear(B) ; muddy(B, S), shelved(B, S).",
    ] {
        let theory = edited(&right, "goal(S) :-", &format!("{rules}\ngoal(S) :- (was(left, S) ; true),"));
        assert_eq!(found(&theory), NONE, "{rules}");
    }
    let reified = "poss(brush(left), _). holds(muddy(left), s0). holds(shelved(left), s0).
        holds(shelved(B), do(_, S)) :- holds(shelved(B), S).
        holds(muddy(B), do(A, S)) :- holds(shelved(B), S), A \\= brush(B).
        goal(S) :- \\+ holds(muddy(left), S).";
    assert_eq!(found(reified), ["warning wrong-frame 3"]);
}

#[test]
fn a_fact_without_its_situation_is_told_from_a_type() {
    let boots = theory("fact-without-situation");
    assert_eq!(found(&boots), ["warning initial-situation 3"]);
    let beside_others = edited(&boots, "boot(left).", "boot(left). boot(right). muddy(right, s0).");
    assert_eq!(found(&beside_others), ["warning initial-situation 3"]);
    let rules = "poss(go(X), _) :- room(X). room(a). room(b). goal(S) :- at(r, b, S), \\+ lit(S).
        at(R, X, do(A, S)) :- A = go(X), R = r ; at(R, X, S), A \\= go(_).
        lit(do(A, S)) :- lit(S), A \\= go(_).";
    let files = [("rules.pl", rules), ("facts.pl", "at(r, a).\nlit."), ("t.pl", ":- [rules, facts].")];
    let consulted = with_files(&files, &["check", "t.pl", "-f", "json"]).rows().remove(0);
    assert_eq!(faults(&consulted), ["warning initial-situation 1", "warning initial-situation 2"]);
    assert_eq!(consulted["findings"][0]["file"], "facts.pl");
    assert_eq!(found(&(whole_exercise() + "crate(a). crate(b). crate(c). agent(bob).")), NONE);
}

#[test]
fn a_direction_called_s_is_no_misspelt_situation() {
    let south = theory("south");
    let faults_in = |theory: &str| faults(&row(theory, &["--states", "50"]));
    assert_eq!(faults_in(&south), ["error misplaced-situation 6"]);
    assert_eq!(faults_in(&edited(&south, " link(low, top, n).", "")), ["error misplaced-situation 6"]);
    assert_eq!(faults_in(&edited(&south, "at(top, s0)", "at(top, s)"))[0], "error initial-situation 4");
}

#[test]
fn a_declared_predicate_may_have_no_clauses_whatever_it_resembles() {
    let dishes = theory("dynamic-sort");
    for name in ["plate", "washed", "at", "cups"] {
        assert_eq!(row(&dishes.replace("plate", name), &[])["findings"], Value::Array(Vec::new()), "{name}");
    }
    assert_eq!(found(&edited(&dishes, ":- dynamic plate/1.", "")), ["error undefined 4"]);
}

#[test]
fn an_action_that_adds_and_deletes_one_atom_gets_a_note() {
    let lamp = row(&theory("clash"), &[]);
    assert!(says(&of_kind(&lamp, "clash")[0], "flick both adds and deletes lit; the add wins"));
    let clashes = |axiom: &str| {
        let theory = format!(
            "poss(flick(L), _) :- lamp(L). lamp(a). lamp(b). goal(S) :- lit(b, S). lit(a, s0). {axiom}"
        );
        of_kind(&row(&theory, &[]), "clash").len()
    };
    assert_eq!(clashes("lit(L, do(flick(L), _)). lit(L, do(A, S)) :- lit(L, S), \\+ A = flick(L)."), 1);
    assert_eq!(
        clashes(
            "lit(L, do(A, S)) :- on(A, L) ; lit(L, S), \\+ off(A, L). on(flick(L), L). off(flick(a), a)."
        ),
        1
    );
    assert_eq!(clashes("lit(L, do(A, S)) :- A = flick(L) ; lit(L, S), A \\= flick(_)."), 0);
    assert_eq!(clashes("lit(L, do(A, S)) :- A = flick(L), \\+ lit(L, S) ; lit(L, S), A \\= flick(L)."), 0);
    let bracketed = run(&edited(&theory("clash"), "A = flick ; lit(S)", "(A = flick ; lit(S))"), &[]);
    assert!(bracketed.out.contains("the delete wins"), "{}", bracketed.out);
}

#[test]
fn each_numbered_goal_is_checked() {
    let one = theory("numbered-goals");
    let alone = run(&one, &[]);
    assert!(alone.code == 0 && alone.out.contains("The shortest plan has 1 action"), "{}", alone.out);
    let two = one + "goal_state(2, S) :- slack(S), taut(S).\ntaut([wind|_]).\n";
    let both = row(&two, &[]);
    let expected = serde_json::json!([
        { "goal": "goal_state(1, S)", "shortest_plan": 1, "unsolvable": false },
        { "goal": "goal_state(2, S)", "shortest_plan": null, "unsolvable": true },
    ]);
    assert_eq!(both["goals"], expected);
    assert_eq!(faults(&both), ["error no-plan 5"]);
    assert!(says(&of_kind(&both, "no-plan")[0], "taut(S) never holds"));
    let text = run(&two, &[]);
    assert!(text.code == 1 && text.out.contains("goal_state(2, S): There is no plan."), "{}", text.out);
    assert_eq!(run(&two, &["--goal", "goal_state(1, S)"]).code, 0);
    let model = edited(&two, "slack(S), taut(S)", "taut(S)");
    let against = with_files(&[("t.pl", &two), ("model.pl", &model)], &["check", "t.pl", "-a", "model.pl"]);
    assert!(against.out.contains("for goal_state(2, S), after wind, the goal is false"), "{}", against.out);
}

#[test]
fn a_poss_that_the_author_did_not_write_is_never_blamed() {
    let ferry = "at(a, s0). road(a, b). road(b, a).
        at(Y, do(go(X, Y), S)) :- at(X, S), road(X, Y).
        goal(S) :- at(b, S).";
    assert_eq!(row(ferry, &[])["findings"], Value::Array(Vec::new()));
}

#[test]
fn a_predicate_that_is_only_a_closure_is_used() {
    let lamps = "lamp(a). lamp(b). lamps([a, b]). lamp(c, spare).
        poss(light(L), S) :- lamps(All), maplist(lamp, All), member(L, All), \\+ lit(L, S).
        lit(L, do(A, S)) :- A = light(L) ; lit(L, S).
        goal(S) :- lit(b, S).";
    assert_eq!(found(lamps), NONE);
    assert_eq!(found(&edited(lamps, "lamp(a).", "lamp(a). lamp(L) :- L \\= _."))[0], "error contradiction 1");
}

#[test]
fn an_unsupported_built_in_is_named_only_where_it_is_used() {
    let lamp = "poss(light, S) :- \\+ lit(S). lit(do(light, _)). goal(S) :- lit(S).\n";
    let printing = row(&format!("{lamp}remember(X) :- assertz(seen(X))."), &[]);
    assert_eq!(printing["findings"], Value::Array(Vec::new()));
    let used = row(&edited(lamp, "\\+ lit(S)", "\\+ lit(S), assertz(seen)"), &[]);
    assert!(says(
        &of_kind(&used, "undefined")[0],
        "assertz/1 is built into SWI-Prolog, but is not supported"
    ));
}

#[test]
fn invariants_are_tested_along_a_plan_beyond_the_explored_states() {
    // With fewer lamps the planner's three seconds are enough on any machine.
    let lamps = theory("check-cut-short").replace("18", "7");
    let run_on = |theory: &str| run(theory, &["--states", "20", "--format", "json"]);
    let broken = run_on(&lamps);
    let finding = &of_kind(&broken.rows()[0], "invariant")[0];
    assert_eq!((broken.code, finding["trace"].as_array().unwrap().len()), (1, 7));
    let kept = run_on(&edited(&lamps, "forall(lamp(L), on(L,S))", "forall(between(1,6,L), on(L,S))"));
    assert_eq!((kept.code, kept.column("shortest_plan")), (0, "[6]".into()));
}

#[test]
fn a_limit_is_reported_as_a_limit() {
    let lamps = theory("check-cut-short").replace("18", "40");
    let lamps = edited(&lamps, "forall(lamp(L), on(L,S))", "on(1,S)");
    let game = project_file("domains/games/gomoku.zrf");
    let cases = [
        ("t.pl", &lamps, ["--memory-limit", "12"]),
        ("t.pl", &lamps, ["--time-limit", "0.2"]),
        ("t.pl", &theory("lost-count"), ["--time-limit", "0.5"]),
        ("t.pl", &theory("many-actions"), ["--time-limit", "0.5"]),
        ("t.zrf", &game, ["--time-limit", "0.2"]),
    ];
    for (name, text, limit) in cases {
        let run = |more: &[&str]| with_files(&[(name, text)], &[&["check", name], &limit[..], more].concat());
        let json = run(&["--format", "json"]);
        assert_eq!(faults(&json.rows()[0]).iter().find(|it| it.starts_with("error")), None);
        assert!(json.code == 3 && !of_kind(&json.rows()[0], "limit").is_empty(), "{}", json.out);
        for run in [run(&[]), run(&[name])] {
            assert!(run.code == 3 && !run.out.contains("no errors"), "{}", run.out);
        }
    }
    // The limit must be well above the size of the program, which differs from build to build.
    let seen = row(&lamps, &["--memory-limit", "80"]);
    assert!(seen["states"].as_u64() > Some(0));
    assert!(says(&of_kind(&seen, "limit")[0], &format!("after {} states: the memory limit", seen["states"])));
}

#[test]
fn the_cap_on_states_is_said_but_is_no_limit() {
    for files in [&["domains/towers.pl"][..], &["domains/towers.pl"; 2]] {
        let run = sitcalc(&[&["check", "--states", "5"], files].concat());
        assert!(run.out.contains("only the first 5 states were checked"), "{}", run.out);
        assert!(run.code == 0 && !run.out.contains("no errors"));
    }
}

#[test]
fn the_library_tells_of_a_limit() {
    let puzzle = sitcalc::load("domains/towers.pl").unwrap().remove(0);
    let mut options = sitcalc::CheckOptions::default();
    assert!(!sitcalc::check(&puzzle, &options).unwrap().is_cut_short());
    options.memory_limit = 5000;
    assert!(sitcalc::check(&puzzle, &options).unwrap().is_cut_short());
}

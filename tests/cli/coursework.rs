//! Habits of real coursework, on which `check` must raise no false alarm and say what to change.

use crate::check::faults;
use crate::*;

const NONE: [&str; 0] = [];

const LAMPS: &str = "\
lamp(a).
lamp(b).
poss(light(X), S) :- lamp(X), \\+ lit(X, S).
lit(X, do(A, S)) :- A = light(X) ; lit(X, S).
";
const BOTH_LIT: &str = "goal(S) :- lit(a, S), lit(b, S).\n";

const INTERPRETER: &str = "\
run([], S, S).
run([Step|Steps], S, End) :- run(Step, S, Next), run(Steps, Next, End).
run(test(Formula), S, S) :- true_in(Formula, S).
run(A, S, do(A, S)) :- poss(A, S).
true_in(both(P, Q), S) :- true_in(P, S), true_in(Q, S).
true_in(on(X), S) :- lit(X, S).
";

fn run(theory: &str, arguments: &[&str]) -> Run {
    with_files(&[("t.pl", theory)], &[&arguments[..1], &["t.pl"], &arguments[1..]].concat())
}

fn row(theory: &str) -> Value {
    run(theory, &["check", "--format", "json"]).rows().remove(0)
}

#[track_caller]
fn assert_says(theory: &str, words: &str) {
    let transcript = run(theory, &["check"]).transcript();
    assert!(transcript.contains(words), "{transcript}");
}

#[test]
fn an_interpreter_is_no_fluent_and_can_still_be_queried() {
    let theory = [LAMPS, BOTH_LIT, INTERPRETER].concat();
    let checked = row(&theory);
    assert_eq!(checked["findings"], Value::Array(Vec::new()));
    assert!(checked["states"] == 4 && checked["complete"] == true, "{checked}");
    let asked = run(&theory, &["query", "run([light(b), test(on(b))], s0, End)"]);
    assert_eq!(asked.out, "End = do(light(b),s0)\n");
}

#[test]
fn a_situation_in_place_of_an_object_is_still_an_error() {
    let theory = edited(&[LAMPS, BOTH_LIT].concat(), "lit(X, do", "lit(S, do");
    assert!(faults(&row(&theory)).contains(&"error misplaced-situation 4".to_owned()));
}

#[test]
fn a_goal_may_call_a_predicate_about_two_situations() {
    let goal =
        "step(A, S, do(A, S)) :- lamp(X), A = light(X).\ngoal(S) :- step(light(a), S, Next), lit(b, Next).\n";
    assert_eq!(faults(&row(&[LAMPS, goal].concat())), NONE);
}

#[test]
fn neither_a_planner_nor_a_printer_is_taken_as_the_goal() {
    let rest = "dark(c, s0).
        bright(S) :- lit(a, S), lit(b, S).
        step(A, S, do(A, S)) :- poss(A, S).
        search(S, S) :- bright(S).
        search(S, End) :- step(_, S, Next), search(Next, End).
        plan(End) :- search(s0, End).
        history(s0, []).
        history(do(A, S), [A|As]) :- history(S, As).
        show(S) :- history(S, As), write(As), nl.";
    let theory = [LAMPS, rest].concat();
    assert_says(&theory, "so bright(S), which no axiom uses, is taken as the goal");
    assert_says(&theory, "Explored all 4 reachable states");
}

#[test]
fn an_example_plan_does_not_keep_states_apart() {
    let example = "example(P) :- P = do(light(a), do(light(b), s0)).\ntry :- example(P), goal(P).\n";
    let theory = [LAMPS, BOTH_LIT, example].concat();
    assert_eq!(row(&theory)["states"], 4);
    assert_eq!(run(&theory, &["query", "try"]).out, "true\n");
}

#[test]
fn a_file_erases_no_clauses_of_a_predicate_that_it_declared_before_them() {
    let erases = |before: &str, after: &str| {
        let domain = [before, ":- [start].\n", after, LAMPS, BOTH_LIT].concat();
        let files = [("t.pl", &*domain), ("start.pl", "lit(a, s0).")];
        with_files(&files, &["check", "t.pl"]).out.contains("erased-clauses")
    };
    assert!(!erases(":- dynamic lit/2.\n", ""));
    assert!(!erases(":- discontiguous lit/2.\n", ""));
    assert!(erases("", ":- dynamic lit/2.\n"));
    assert!(erases("", ""));
}

#[test]
fn a_broken_declaration_is_told_once() {
    let theory = [":- multifile lamp(a), lamp(b), lit(x, s).\n", LAMPS, BOTH_LIT].concat();
    assert_eq!(faults(&row(&theory)), ["warning broken-declaration 1"]);
    assert_says(&theory, "Try: write lamp/1, lit/2\n");
}

#[test]
fn a_syntax_error_names_its_likely_cause() {
    assert_says("poss(Go(x), _).", "`Go` is a variable, so it takes no arguments");
    assert_says("turn(left # right).", "found `#`, which is no operator");
    assert_says("p :- not(q(a), r.", "a bracket before it is not closed");
    assert_says("lit(a, []).\ngoal_state(1, S) :- lit(b, S).", "it has goals, but no poss/2 clause");
}

#[test]
fn a_goal_about_a_thing_of_another_instance_says_so() {
    let theory = [LAMPS, "goal(S) :- lit(a, S), lit(porch, S).\n"].concat();
    assert_eq!(faults(&row(&theory)), ["warning unknown-object 5", "error no-plan 5"]);
    assert_says(&theory, "the goal asks about porch");
}

#[test]
fn what_is_picked_up_is_not_lost() {
    let theory = "shelf(top). shelf(low).
        on(jar, top, s0). on(tin, low, s0).
        poss(take(X, P), S) :- on(X, P, S).
        poss(put(X, P), S) :- held(X, S), shelf(P).
        on(X, P, do(A, S)) :- A = put(X, P) ; on(X, P, S), A \\= take(X, P).
        held(X, do(A, S)) :- A = take(X, _) ; held(X, S), A \\= put(X, _).
        goal(S) :- on(jar, top, S), on(jar, low, S).";
    assert_eq!(faults(&row(theory)), ["error no-plan 7"]);
}

#[test]
fn a_counter_is_no_occupant() {
    let counter = "uses(a, 0, s0). uses(b, 0, s0).
        uses(X, N, do(light(X), S)) :- uses(X, M, S), N is M + 1.
        uses(X, N, do(light(Y), S)) :- uses(X, N, S), X \\= Y.
        goal(S) :- uses(a, 1, S), uses(b, 1, S).";
    assert_eq!(faults(&row(&[LAMPS, counter].concat())), NONE);
}

#[test]
fn all_lists_are_of_one_sort() {
    let theory = "wanted([x, y]).
        bag([], [x, y], s0).
        bag([X|In], Out, do(pack, S)) :- bag(In, [X|Out], S).
        poss(pack, S) :- bag(_, [_|_], S).
        goal(S) :- wanted(All), bag(All, _, S).";
    let checked = run(theory, &["check", "--states", "1"]);
    assert!(!checked.out.contains("wrong-sort"), "{}", checked.out);
}

#[test]
fn arguments_are_counted_as_the_author_writes_them() {
    let theory = "at(s0, hall). way(hall, yard).
        at(do(A, S), X) :- A = go(X) ; at(S, X), A \\= go(_).
        poss(go(Y), S) :- at(S, X), way(X, Y).
        goal(S) :- at(S, yard).";
    assert_eq!(faults(&row(theory)), NONE);
    assert_says(&edited(theory, "at(S, yard)", "at(yard)"), "give the situation as argument 1");
    assert_says(&edited(theory, "at(S, yard)", "at(yard, S)"), "must be argument 1 of at/2");
    assert_says(&format!("{theory}\nat(start, yard)."), "argument 1 of at/2 is a situation");
}

#[test]
fn another_name_for_the_start_is_one_error() {
    let theory = [LAMPS, BOTH_LIT, "lit(a, first).\nlit(c, first).\n"].concat();
    assert_eq!(faults(&row(&theory)), ["error initial-situation 6"]);
}

#[test]
fn a_frame_about_any_object_is_told_which_one() {
    let theory = edited(&[LAMPS, BOTH_LIT].concat(), "; lit(X, S)", "; lit(_, S)");
    assert_says(&theory, "see whether lit(_, S) should be about X");
}

#[test]
fn recursion_on_the_parts_of_a_formula_is_no_loop() {
    let theory = "holds(both(P, Q), S) :- holds(P, S), holds(Q, S).
        holds(on, do(press, _)).
        holds(bright, S) :- holds(on, S).
        poss(press, _).
        goal(S) :- holds(both(on, on), S).";
    let checked = run(theory, &["check", "--time-limit", "1"]);
    assert!(checked.code != 2 && !checked.out.contains("prolog-loops"), "{}", checked.out);
}

#[test]
fn an_open_argument_is_numbered_and_gets_no_second_remark() {
    let theory = [LAMPS, BOTH_LIT, "poss(swap(_, X), _) :- lamp(X)."].concat();
    assert_says(&theory, "no condition mentions argument 1");
    assert!(!run(&theory, &["check"]).out.contains("same-argument"));
}

#[test]
fn each_branch_may_name_its_situation_after_the_earlier_one_is_read() {
    let theory = "level(0, s0).
        level(N, Now) :-
            level(M, Then),
            ( M < 2, N is M + 1, Now = result(fill, Then) ; M > 0, N is M - 1, result(drain, Then) = Now ).
        goal(S) :- level(2, S).";
    let checked = row(theory);
    assert_eq!(faults(&checked), NONE);
    assert!(checked["complete"] == true && checked["shortest_plan"] == 2, "{checked}");
    assert_eq!(run(theory, &["verify", "[fill, drain]"]).code, 1);
}

#[test]
fn an_early_test_is_told_in_each_clause_that_has_it() {
    let early = "poss(swap(X, Y), _) :- X \\= Y, lamp(X), lamp(Y).\n";
    let theory = [early, &early.replace("swap", "link"), LAMPS, BOTH_LIT].concat();
    let checked = run(&theory, &["check", "--states", "1"]);
    assert_eq!(checked.out.matches("[prolog-order]").count(), 2, "{}", checked.out);
}

#[test]
fn a_theory_may_ask_which_predicates_it_has() {
    let goal = "spare(X) :- current_predicate(extra/1), extra(X).
        goal(S) :- current_predicate(lamp/1), \\+ spare(_), lit(a, S).";
    let theory = [LAMPS, goal].concat();
    let checked = row(&theory);
    assert_eq!(faults(&checked), NONE);
    assert_eq!(checked["shortest_plan"], 1);
    assert_eq!(run(&theory, &["query", "current_predicate(P)"]).code, 2);
    assert_eq!(run(&theory, &["query", "current_predicate(write/1)"]).code, 2);
}

#[test]
fn foreach_keeps_the_bindings_that_its_instances_share() {
    let theory = [LAMPS, "goal(S) :- foreach(lamp(X), lit(X, S))."].concat();
    assert_eq!(run(&theory, &["solve", "--format", "json"]).column("moves"), "[2]");
    let ask = |goal: &str| run(&theory, &["query", goal]).out;
    assert_eq!(ask("foreach(lamp(_X), member(_X, [a, Y]))"), "Y = b\n");
    assert_eq!(ask("foreach(lamp(_X), Y = _X)"), "false\n");
}

#[test]
fn a_level_may_use_a_predicate_only_as_a_closure() {
    let level = "connected(a, b, east). connected(b, c, east).
        agent(a, s0). crate(box, b, s0).
        far(c).
        target(box, Cell) :- include(far, [a, b, c], [Cell]).";
    let solved = run(level, &["solve"]);
    assert!(solved.code == 0 && solved.err.is_empty(), "{}", solved.transcript());
}

#[test]
fn a_clause_that_a_call_cannot_match_has_no_early_test() {
    let theory = "lamp(a). holds(not(P), S) :- \\+ holds(P, S). holds(on(X), do(light(X), _)).
        poss(light(X), _) :- lamp(X). goal(S) :- holds(on(X), S), lamp(X).";
    assert_eq!(with_files(&[("t.pl", theory)], &["solve", "t.pl", "-f", "term"]).err, "");
}

use insta::assert_snapshot;

use crate::*;

#[test]
fn goals_are_answered_in_the_situation_they_name() {
    let questions: &[&[&str]] = &[
        &["poss(Action, S)"],
        &["crate(C, X, S), \\+ target(C, X)", "--after", "uLulD"],
        &["goal(S)", "--after", EXERCISE_PLAN],
        &["goal(S)."],
        &["connected(loc1-2, X, south)"],
        &["agent(X, S), agent(Y, s0), S = do(Last, _)", "--after", "u"],
        &["crate(a, X, do(push(loc3-3,west), S))", "--after", "u"],
        &["poss(A, S), crate(b, loc1-2, do(A, S))"],
        &["agent(X, do(move(loc1-1,loc1-2), s0))"],
        &["agent(X, S)", "--after", "uLL"],
        &["agent(X)"],
        &["agent(X, S"],
    ];
    let ask = |question: &&[&str]| {
        format!(
            "{}\n{}\n\n",
            question.join(" "),
            sitcalc(&[&["query", EXERCISE], *question].concat()).transcript()
        )
    };
    assert_snapshot!(questions.iter().map(ask).collect::<String>());
}

#[test]
fn edited_axioms_give_other_answers() {
    let sticky = edited(&project_file("domains/sokoban.pl"), "\\+ A = push(Cell, _)", "true");
    let files = [("level.xsb", CORRIDOR), ("sticky.pl", &sticky)];
    let ask = |more: &[&str]| {
        with_files(&files, &[&["query", "level.xsb", "agent(X, S)", "--after", "RR"], more].concat()).out
    };
    assert_eq!(
        [ask(&[]), ask(&["--axioms", "sticky.pl"])],
        ["X = loc3-1\n", "X = loc1-1\nX = loc2-1\nX = loc3-1\n"]
    );
}

#[test]
fn a_mixed_level_names_the_targets_of_each_crate() {
    let targets = piped("OOOOOOO\nORAXX O\nOa SS O\nOOOOOOO", &["query", "-", "target(C, X)"])
        .out
        .replace(", X = ", "@")
        .replace("C = ", "");
    assert_eq!(targets, "a@loc1-1\nc1@loc3-1\nc1@loc4-1\nc2@loc3-1\nc2@loc4-1\n");
    let wall = "O".repeat(124);
    let many = format!("{wall}\nORA{}O\nO a{}O\n{wall}", "X".repeat(120), "S".repeat(120));
    assert_eq!(
        piped(
            &many,
            &["query", "-", "findall(X, target(c7, X), _All), length(_All, N), \\+ target(c7, loc2-1)"]
        )
        .out,
        "N = 120\n"
    );
}

const DOORS: &str = "\
door(front).
door(back).
poss(unlock(D), _) :- door(D).
poss(shut(D), _) :- door(D).
poss(take, _).
poss(wait, _).
open(back, []).
open(D, [A|S]) :-
    (   A = unlock(D), key(S)
    ;   \\+ A = shut(D), open(D, S)
    ).
key([take|_]).
key([_|S]) :- key(S).
lit(_, []).
lit(D, [A|S]) :- lit(D, S), A \\= shut(D).
goal(S) :- open(front, S).
link(P, Q) :- link(Q, P).
link(a, b).
link(b, c).
path(X, Z) :- path(X, Y), link(Y, Z).
path(X, Y) :- link(X, Y).
size(N, Size) :- N < 3, !, Size = small.
size(_, big).
down(0).
down(N) :- N > 0, M is N - 1, down(M).
up(N) :- M is N + 1, up(M).
";

/// The transcript of each `[file, goal, plan]` with `--why`.
fn explained(questions: &[[&str; 3]], run: impl Fn(&[&str]) -> Run) -> String {
    let ask = |&[file, goal, plan]: &[&str; 3]| {
        let transcript = run(&["query", file, goal, "--after", plan, "--why"]).transcript();
        format!("{goal} after {plan:?}\n{transcript}\n\n")
    };
    questions.iter().map(ask).collect()
}

#[test]
fn why_regresses_the_shipped_theories() {
    let questions = [
        [EXERCISE, "crate(a, X, S), \\+ target(b, X)", "uLulD"],
        [EXERCISE, "goal(S)", "uLulD"],
        [EXERCISE, "agent(loc3-3, S)", "uLul"],
        [EXERCISE, "poss(push(_, east), S)", "uL"],
        [EXERCISE, "connected(From, _, south)", ""],
        ["levels/first.xsb", "poss(A, S), agent(X, do(A, S))", ""],
        ["domains/jugs.pl", "holds(large, L, S), L > 3", "[fill(large), pour(large,small), empty(small)]"],
    ];
    assert_snapshot!(explained(&questions, sitcalc));
}

#[test]
fn why_follows_lists_recursion_and_control() {
    let questions = [
        ("goal(S)", "[wait, unlock(front), take, wait]"),
        ("findall(D, open(D, S), Open)", "[take, unlock(front), wait]"),
        ("lit(back, S)", "[wait, shut(back), wait]"),
        ("path(c, a)", ""),
        ("link(a, c)", ""),
        ("size(1, big) ; size(5, small)", ""),
        ("N > 2, between(1, 2, N)", ""),
        ("door(D) -> open(D, S) ; true", ""),
        ("up(0)", ""),
    ];
    let questions = questions.map(|(goal, plan)| ["doors.pl", goal, plan]);
    assert_snapshot!(explained(&questions, |arguments| with_files(&[("doors.pl", DOORS)], arguments)));
}

#[test]
fn why_stays_short_after_a_long_plan_or_a_deep_proof() {
    let files = [("level.xsb", CORRIDOR), ("doors.pl", DOORS)];
    let why = |file, goal, plan| with_files(&files, &["query", file, goal, "--after", plan, "--why"]).out;
    let plan = format!("R{}", "lr".repeat(50_000));
    let kept = why("level.xsb", "crate(_, X, S), \\+ crate(_, loc2-1, S)", &plan);
    assert!(kept.contains("crate(c1, loc3-1, S100001): kept through steps 2-100001"), "{kept}");
    assert!(kept.contains("crate(_, loc2-1, S1) is false: made false by step 1"), "{kept}");
    let deep = why("doors.pl", "down(10000)", "");
    assert!(deep.starts_with("true\n  down(10000)") && deep.contains("reasons not shown"), "{deep}");
    assert!(kept.lines().count() < 30 && deep.lines().count() < 200);
}

#[test]
fn why_prints_nothing_that_a_terminal_acts_on() {
    let run = with_files(&[("doors.pl", DOORS)], &["query", "doors.pl", "door('\u{202e}')", "--why"]);
    assert_eq!(run.out, "false\n  door('\u{fffd}') is false: no fact or rule matches\n");
}

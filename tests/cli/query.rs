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

use insta::assert_snapshot;

use crate::*;

#[test]
fn a_plan_is_valid_in_every_form_that_solve_prints() {
    let text = sitcalc(&["solve", EXERCISE]).out;
    let numbered: Vec<&str> = text.lines().filter(|line| line.contains('(')).collect();
    let (term, json) =
        (sitcalc(&["solve", EXERCISE, "-f", "term"]).out, sitcalc(&["solve", EXERCISE, "-f", "json"]));
    let list = json.rows()[0]["actions"].to_string().replace('"', "");
    for plan in [EXERCISE_PLAN, "uLulD 2r2d\r\nLUruL*dd", &numbered.join("\n"), &term, &list] {
        let run = piped(plan, &["verify", EXERCISE, "--plan-file", "-", "--format", "json"]);
        assert_eq!((run.code, &*run.err), (0, ""), "{plan}");
        assert_eq!(
            run.out,
            "{\"file\":\"domains/exercise.pl\",\"level\":1,\"valid\":true,\"moves\":14,\"pushes\":5}\n"
        );
    }
}

#[test]
fn a_rejection_names_the_step_the_action_and_the_condition() {
    let plans = [
        "uLL",
        "r",
        "dLU",
        "uu",
        "dlLuuUU",
        "move(loc3-2,loc2-2)",
        "move(loc1-1,loc1-2)",
        "push(loc3-2,north)",
        "jump(x)",
        "uL",
        "uxL",
        "[move(a",
    ];
    let verify = |plan: &str| format!("{plan}\n{}\n", sitcalc(&["verify", EXERCISE, plan]).transcript());
    assert_snapshot!(plans.map(verify).join("\n"));
    let steps =
        |plan: &str| piped(CORRIDOR, &["verify", "-", plan, "-f", "json"]).rows()[0].get("step").cloned();
    assert_eq!([steps("RRR"), steps("R"), steps("RR")], [Some(3.into()), Some(Value::Null), None]);
}

#[test]
fn wrong_case_is_mentioned_and_is_no_failure() {
    let run = sitcalc(&["verify", EXERCISE, &EXERCISE_PLAN.to_lowercase()]);
    assert_eq!((run.code, run.err.contains("the case is wrong in 5 letters")), (0, true));
}

#[test]
fn saved_games_are_all_replayed_and_a_snapshot_is_no_failure() {
    let saved = format!("{CORRIDOR}\nSolution\n2R\n\nHalfway\nR\n\nBackwards\n[]L\n");
    assert_snapshot!(piped(&saved, &["verify", "-"]).transcript());
    assert_eq!(piped(&format!("{saved}\nWrong\nuR"), &["verify", "-"]).code, 1);
    assert_eq!(piped(CORRIDOR, &["verify", "-"]).code, 2);
}

#[test]
fn edited_axioms_give_other_verdicts() {
    let axioms = project_file("domains/sokoban.pl");
    let table = [
        (
            "    \\+ crate(_, To, S).",
            "    true.",
            "move(loc1-1,loc2-1), move(loc2-1,loc1-1), push(loc1-1,east), push(loc2-1,east)",
            1,
            0,
        ),
        (
            "connected(Next, Beyond, Direction),",
            "connected(Next, Beyond, Direction), Direction \\= east,",
            "RR",
            0,
            1,
        ),
        ("\\+ ( A = push(From, Direction), connected(From, Cell, Direction) )", "true", "RR", 0, 1),
        ("\\+ ( crate(Crate, Cell, S), \\+ target(Crate, Cell) )", "agent(loc2-1, S)", "R", 1, 0),
    ];
    for (from, to, plan, built_in, own) in table {
        let files = [("level.xsb", CORRIDOR), ("mine.pl", &edited(&axioms, from, to))];
        assert_eq!(with_files(&files, &["verify", "level.xsb", plan]).code, built_in, "{to}");
        assert_eq!(
            with_files(&files, &["verify", "level.xsb", plan, "--axioms", "mine.pl"]).code,
            own,
            "{to}"
        );
    }
}

#[test]
fn a_theory_of_another_world_is_verified_by_its_own_axioms() {
    let theory =
        "poss(flip, S) :- \\+ lit(S).\npos(x).\nlit(result(A, S)) :- A = flip ; lit(S).\ngoal(S) :- lit(S).";
    let verify = |plan: &str| with_files(&[("lamp.pl", theory)], &["verify", "lamp.pl", plan]);
    assert_eq!(verify("flip").code, 0);
    assert_eq!(
        verify("flip, flip").out,
        "Invalid: step 2: flip is not possible: \\+ lit(S) is false, because lit(S) holds (lamp.pl:1).\n"
    );
}

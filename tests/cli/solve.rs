use insta::assert_snapshot;
use serde_json::json;

use crate::*;

#[test]
fn the_exercise_has_its_known_answers() {
    let run = sitcalc(&["solve", EXERCISE, "domains/exercise-any-target.pl", "--format", "json"]);
    assert_eq!([run.column("moves"), run.column("optimal")], ["[14,8]", r#"["moves","moves"]"#]);
    assert_eq!([&run.rows()[0]["lurd"], &run.rows()[0]["actions"][1]], [EXERCISE_PLAN, "push(loc3-3,west)"]);
    let swapped = edited(
        &edited(&project_file(EXERCISE), "target(a, loc1-2)", "target(a, loc1-1)"),
        "target(c, loc1-1)",
        "target(c, loc1-2)",
    );
    let run = with_files(&[("swapped.pl", &swapped)], &["solve", "swapped.pl", "--format", "json"]);
    assert_eq!((run.code, run.column("status")), (1, r#"["unsolvable"]"#.into()));
}

#[test]
fn a_person_sees_the_board_the_actions_and_the_claim() {
    assert_snapshot!("exercise", sitcalc(&["solve", EXERCISE]).transcript());
    let collection = format!(
        "First\n{CORRIDOR}\nStuck\n#####\n#$@.#\n#####\n\nOpen\n####\n#@$.\n####\n\nDone\n####\n#@*#\n####\n"
    );
    assert_snapshot!("collection", piped(&collection, &["solve", "-", "--steps"]).transcript());
}

#[test]
fn each_format_prints_the_plan() {
    let printed = |format: &str| {
        piped(&format!("\"A\" <b>\n{CORRIDOR}Author: X\n"), &["solve", "-", "--format", format])
    };
    assert_eq!(printed("lurd").out, "RR\n");
    assert_eq!(printed("term").out, "do(push(loc2-1,east),do(push(loc1-1,east),s0))\n");
    assert_eq!(printed("sok").out, format!("\"A\" <b>\n{CORRIDOR}Author: X\n\nSolution 2/2\nRR\n"));
    let mut row = printed("json").rows().remove(0);
    assert!(
        ["seconds", "stored", "search_bytes"].iter().all(|key| row
            .as_object_mut()
            .unwrap()
            .remove(*key)
            .unwrap()
            .is_number())
    );
    let expected = json!({"file": "-", "level": 1, "title": "\"A\" <b>", "status": "solved", "optimal": "moves", "moves": 2, "pushes": 2, "lurd": "RR", "expanded": 1});
    assert_eq!(row, expected);
}

#[test]
fn the_shipped_levels_solve_alike_on_every_run_of_one_thread_and_their_solutions_verify() {
    let solve = |threads: &str| {
        sitcalc(&[
            "solve",
            "levels/warehouse.sok",
            "levels/lettered.txt",
            "levels/first.xsb",
            "-o",
            "none",
            "-j",
            threads,
            "-f",
            "sok",
        ])
    };
    let (alone, again, together) = (solve("1"), solve("1"), solve("20"));
    assert_eq!((alone.code, together.code, &alone.out), (0, 0, &again.out));
    for run in [alone, together] {
        let verified = piped(&run.out, &["verify", "-", "--format", "json"]);
        assert_eq!(verified.column("valid"), json!(vec![true; 15]).to_string());
    }
}

#[test]
fn odd_levels_get_their_answers() {
    let table = [
        ("$ *.\n#####\n#@$.#\n#####", "solved", "R"),
        ("#######\n#*#@$.#\n#######", "solved", "R"),
        ("*****\n#####\n#@$.#\n#####", "solved", "R"),
        ("######\n#.@$.#\n######", "solved", "R"),
        ("###\n#@#\n###", "solved", ""),
        ("########\n#$#@$..#\n########", "unsolvable", "crate c1 at loc1-1 is off its target and sealed off"),
        ("#######\n#@$ $.#\n#######", "unsolvable", "2 crates for 1 target"),
        ("#####\n#$@.#\n#####", "unsolvable", "crate c1 at loc1-1 is on a dead square"),
        (
            "#######\n#@$$..#\n#######",
            "unsolvable",
            "crates c1 at loc2-1 and c2 at loc3-1 can never move again",
        ),
        ("######\n#.@$ #\n######", "unsolvable", "crate c1 at loc3-1 can reach no target"),
        (
            "########\n# $ $. #\n#@  .  #\n########",
            "unsolvable",
            "can reach only 1 target between them: loc5-2",
        ),
        (
            "OOOOOOOO\nORA BbaO\nOOOOOOOO",
            "unsolvable",
            "the agent is shut out by crates a at loc2-1 and b at loc4-1",
        ),
        (
            "OOOOOOOO\nO    OOO\nORA B baO\nOOOOOOOOO",
            "unsolvable",
            "every sequence of pushes runs into a deadlock",
        ),
        ("#####\n#@$. \n#####", "invalid", "-:2:5: the border is open"),
    ];
    for (board, status, detail) in table {
        let run = piped(board, &["solve", "-", "--format", "json"]);
        let row = &run.rows()[0];
        assert_eq!(row["status"], status, "{board}");
        assert!(
            row["lurd"] == detail || row["reason"].as_str().is_some_and(|reason| reason.contains(detail)),
            "{row}"
        );
        assert_eq!(
            Some(run.code as usize),
            ["solved", "unsolvable", "invalid"].iter().position(|known| *known == status)
        );
    }
}

#[test]
fn the_gravest_result_decides_the_exit_code_and_stops_nothing() {
    let files =
        [("yes", CORRIDOR), ("no", "#####\n#$@.#\n#####"), ("limit", ENDLESS), ("bad", "####\n#$.#\n####")];
    let run = |names: &[&str]| {
        with_files(&files, &[&["solve", "-o", "moves", "-t", "0.2", "-f", "json"], names].concat())
    };
    assert_eq!([run(&["no", "yes"]).code, run(&["limit", "no"]).code], [1, 3]);
    let all = run(&["bad", "limit", "missing", "no", "yes"]);
    assert_eq!(
        (all.code, all.column("status")),
        (2, r#"["invalid","timeout","unsolvable","solved"]"#.into())
    );
    assert!(all.err.contains("missing: cannot open it"));
}

#[test]
fn facts_that_are_no_level_are_refused_with_their_line() {
    let exercise = project_file(EXERCISE);
    let refusals = [
        ("agent(loc3-2, s0).", ""),
        ("agent(loc3-2, s0).", "agent(loc3-2, s0). agent(loc1-1, s0)."),
        ("agent(loc3-2, s0).", "agent(loc3-2, s)."),
        ("agent(loc3-2, s0).", "agent(loc3-2)."),
        ("agent(loc3-2, s0).", "agent(loc2-2, s0)."),
        ("crate(a, loc2-3, s0).", "crate(A, loc2-3, s0)."),
        ("crate(a, loc2-3, s0).", "crate(a, loc2-3, s0),"),
        ("target(c, loc1-1).", ":- [missing]."),
    ];
    let refuse = |(from, to): (&str, &str)| {
        let run = with_files(
            &[("level.pl", &edited(&exercise, from, to))],
            &["solve", "level.pl", "--format", "json"],
        );
        assert_eq!(run.code, 2, "{to}");
        format!("{to}\n    {}\n", run.rows()[0]["reason"].as_str().unwrap())
    };
    assert_snapshot!(refusals.map(refuse).concat());
}

#[test]
fn facts_may_be_spread_over_files_and_name_cells_off_the_map() {
    let map = "link(a, b). link(b, 'C').\nconnected(X, Y, east) :- link(X, Y).";
    let level = ":- ['map.pl'].\nagent(a, s0).\ncrate(x, b, s0).\ncrate(y, far, s0).\ntarget(_, 'C').\ntraget(y, far).";
    let solve = |level: &str| {
        with_files(&[("map.pl", map), ("level.pl", level)], &["solve", "level.pl", "-f", "term"])
    };
    assert_snapshot!(solve(level).transcript());
    assert_eq!(solve(&edited(level, "traget", "target")).out, "do(push(a,east),s0)\n");
    assert_eq!(solve(&edited(level, "traget(y, far)", "target(_, _)")).out, "s0\n");
}

#[test]
fn targets_that_rules_give_are_those_of_the_goal() {
    let map =
        "connected(a, b, east). connected(b, c, east). connected(c, d, east). agent(a, s0). crate(x, b, s0).";
    for rule in [
        "target(_, X) :- X \\= a, X \\= b.",
        "target(_, X) :- member(X, [d, c]), !.",
        "target(_, X) :- X @> b.",
    ] {
        assert_eq!(
            with_files(&[("l.pl", &format!("{map}\n{rule}"))], &["solve", "l.pl", "-f", "lurd"]).out,
            "R\n",
            "{rule}"
        );
    }
}

#[test]
fn a_title_cannot_act_on_the_terminal() {
    let level = format!("a\x1b[2Jb\x07\n{CORRIDOR}\nx\x1b[0m\nR");
    for arguments in [&["solve", "-"][..], &["solve", "-", "-f", "json"], &["list", "-"], &["verify", "-"]] {
        let run = piped(&level, arguments);
        assert!(run.out.contains("[2Jb") && !run.out.contains(['\x1b', '\x07']), "{arguments:?}");
    }
}

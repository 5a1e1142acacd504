//! Axioms are checked, played and questioned as on the command line.

use super::*;
use crate::check::line_of;

const HALL: &str = "#######\n#@ $ .#\n#######\n";

fn without(condition: &str) -> String {
    edited(&project_file(AXIOMS), condition, "true")
}

#[test]
fn findings_are_those_of_the_command_line() {
    let server = Server::start();
    for file in
        [EXERCISE, JUGS, "domains/starter.pl", "domains/first-attempt.pl", "domains/games/tictactoe.hrf"]
    {
        let answer = server.ask("check", json!({ "source": shipped(file), "states": 300, "seconds": 10 }));
        assert_eq!(answer["result"], sitcalc(&["check", file, "--states", "300", "-f", "json"]).rows()[0]);
        assert_eq!(answer["read"], json!([file]));
    }
}

#[test]
fn a_text_that_cannot_be_read_is_a_finding_at_its_line() {
    let files = [("a.pl", ":- consult(b)."), ("b.pl", "\nposs(a,"), ("unused.pl", "")];
    let answer = Server::start().ask("check", json!({ "source": source(&files) }));
    let finding = &answer["result"]["findings"][0];
    assert_eq!(json!([finding["code"], finding["file"], finding["line"]]), json!(["unreadable", "b.pl", 2]));
    assert_eq!(answer["read"], json!(["a.pl", "b.pl"]));
}

#[test]
fn a_disputed_action_is_possible_in_only_one_of_the_two_walks() {
    let (server, axioms) = (Server::start(), without("\\+ crate(_, To, S)"));
    let source = under_axioms(("a.xsb", HALL), &axioms);
    let result = &server.ask("check", json!({ "source": source, "against": "sokoban" }))["result"];
    let check = ["check", "a.xsb", "--axioms", "mine.pl", "--against", "sokoban", "-f", "json"];
    assert_eq!(*result, with_files(&[("a.xsb", HALL), ("mine.pl", &axioms)], &check).rows()[0]);
    let finding = &result["findings"][0];
    assert_eq!(
        (&finding["trace"], text(&finding["disputed"])),
        (&json!(["move(loc1-1,loc2-1)"]), "move(loc2-1,loc3-1)")
    );
    let refusal = |reference: Option<&str>| {
        let next = json!([{ "plan": finding["disputed"] }]);
        let body =
            json!({ "source": source, "reference": reference, "past": finding["trace"], "next": next });
        server.ask("walk", body)["refusal"].take()
    };
    assert_eq!(refusal(None), Value::Null);
    assert_says(&refusal(Some("sokoban")), "crate(_, loc3-1, S) is false");
}

#[test]
fn wrong_axioms_leave_the_agent_behind_or_copy_a_crate() {
    let server = Server::start();
    let leaves_behind = without("\\+ A = move(Cell, _)");
    let copies = without("\\+ ( A = push(From, Direction), connected(From, Cell, Direction) )");
    for (axioms, unmade) in [
        (leaves_behind, json!([[], ["agent(loc2-1)", "crate(c1,loc3-1)"]])),
        (copies, json!([["agent(loc1-1)"], ["agent(loc2-1)"]])),
    ] {
        let source = under_axioms(("a.xsb", HALL), &axioms);
        for (first, second) in [
            (json!({ "go": "east" }), json!({ "go": "east" })),
            (json!({ "cell": "loc2-1" }), json!({ "cell": "loc3-1" })),
        ] {
            let steps = &server.ask("walk", json!({ "source": source, "next": [first, second] }))["steps"];
            assert_eq!((each(steps, "letter"), &each(steps, "unmade")), (json!(["r", "R"]), &unmade));
            assert_eq!(each(&steps[1]["made"], "text"), json!(["agent(loc3-1)", "crate(c1,loc4-1)"]));
            // The page sends one key at a time.
            let later = server
                .ask("walk", json!({ "source": source, "past": [steps[0]["action"]], "next": [second] }));
            assert_eq!(later["steps"][0], steps[1]);
        }
    }
}

#[test]
fn keys_steer_the_agent_of_another_vocabulary() {
    let server = Server::start();
    for (style, past, push) in [
        ("stored-empty", "step(c2,c3)", "push(c3,b3,a3)"),
        (
            "shared-location",
            "walkTo(robby,cell-3-2,cell-3-3)",
            "pushBox(robby,boxA,cell-3-3,cell-2-3,cell-1-3)",
        ),
    ] {
        let source = shipped(&format!("tests/styles/{style}.pl"));
        let whole =
            server.ask("walk", json!({ "source": source, "next": [{ "go": "north" }, { "go": "west" }] }));
        assert_eq!(each(&whole["steps"], "action"), json!([past, push]));
        let rest =
            server.ask("walk", json!({ "source": source, "past": [past], "next": [{ "go": "west" }] }));
        assert_eq!(rest["steps"][0], whole["steps"][1]);
    }
}

#[test]
fn a_query_has_the_answers_and_the_reasons_of_the_command_line() {
    let server = Server::start();
    for (file, goal, past) in [
        (EXERCISE, "poss(A, S)", &[][..]),
        (EXERCISE, "goal(S)", &["move(loc3-2,loc3-3)", "push(loc3-3,west)"]),
        (JUGS, "holds(Jug, Litres, S)", &["fill(large)", "pour(large,small)"]),
    ] {
        for why in [&[][..], &["--why"]] {
            let body = json!({ "source": shipped(file), "goal": goal, "past": past, "why": !why.is_empty() });
            let answer = server.ask("query", body);
            let run =
                sitcalc(&[&["query", file, goal, "--after", &format!("[{}]", past.join(","))], why].concat());
            assert_eq!(
                (text(&answer["text"]), items(&answer["answers"]).is_empty()),
                (&run.out[..], run.code == 1)
            );
        }
    }
}

#[test]
fn the_report_is_that_of_the_command_line() {
    let theory = project_file(EXERCISE);
    let folder = scratch(&[("a.pl", &theory)]);
    assert_eq!(run_in(folder.path(), &["report", "a.pl", "--output", "."], "").code, 0);
    let answer =
        Server::start().ask("report", json!({ "source": source(&[("a.pl", &theory)]), "seconds": 60 }));
    assert_eq!(text(&answer["latex"]), std::fs::read_to_string(folder.path().join("report.tex")).unwrap());
}

#[test]
fn on_another_level_a_reference_gives_its_rules_and_not_its_level() {
    let (server, rules) = (Server::start(), project_file("domains/sokoban.pl"));
    let wrong =
        edited(&rules, "poss(push(From, Direction), S) :-", "poss(push(From, Direction), S) :- fail,");
    let facts = project_file(EXERCISE);
    let files = json!({ "a.xsb": CORRIDOR, "mine.pl": rules, "facts.pl": facts, "wrong.pl": wrong + &facts });
    let source = json!({ "files": files, "file": "a.xsb", "axioms": "mine.pl" });
    for (against, matches) in [("sokoban", true), ("facts.pl", true), ("wrong.pl", false)] {
        let answer = server.ask("check", json!({ "source": source, "against": against }));
        assert_eq!(answer["result"]["matches_reference"], matches, "{against}");
        let walked =
            server.ask("walk", json!({ "source": source, "reference": against, "next": [{ "plan": "R" }] }));
        assert_eq!(walked["refused"], json!((!matches).then_some("push(loc1-1,east)")), "{against}");
    }
}

#[test]
fn the_report_has_what_the_reference_shows() {
    let server = Server::start();
    let wrong =
        edited(&project_file(AXIOMS), "connected(Next, Beyond, Direction)", "connected(Next, Beyond, _)");
    for (axioms, words) in
        [(wrong, "unlike in the reference"), (project_file(AXIOMS), "as the reference does")]
    {
        let source = under_axioms(("a.xsb", "#####\n#@$.#\n#   #\n#####\n"), &axioms);
        assert_says(&server.ask("report", json!({ "source": source, "against": "sokoban" }))["latex"], words);
    }
}

#[test]
fn a_missing_axiom_is_blamed_on_its_gap_and_not_on_a_right_clause() {
    let server = Server::start();
    let starter = project_file("domains/starter.pl");
    let push = "poss(push(A, D), S) :- agent(A, S), connected(A, B, D), crate(_, B, S), connected(B, C, D), \\+ crate(_, C, S).";
    for (theory, blamed) in [
        (starter.clone(), "% GAP 1"),
        (edited(&starter, "% GAP 1: poss(push", "% push"), "primitive_action(push"),
        (edited(&starter, "% GAP 1", &format!("{push} %")), "% GAP 3"),
    ] {
        let answer =
            server.ask("check", json!({ "source": source(&[("a.pl", &theory)]), "against": "sokoban" }));
        assert_eq!(answer["result"]["findings"][0]["line"], line_of(&theory, blamed), "{blamed}");
    }
}

#[test]
fn the_board_has_its_targets_however_the_goal_names_them() {
    let server = Server::start();
    for (goal, expected) in [
        ("crate(a, loc1-4, S), crate(b, loc1-3, S)", "loc1-4=a loc1-3=b"),
        ("crate(_, loc1-4, S), \\+ crate(_, loc2-2, S)", "loc1-4=."),
        ("home(c, loc1-4, S). home(Crate, Cell, S) :- crate(Crate, Cell, S)", "loc1-4=c"),
        ("done(S). done(S) :- crate(a, Cell, S), Cell = loc1-4", "loc1-4=."),
        ("\\+ (member(Cell, [loc1-4, loc1-3]), \\+ crate(_, Cell, S))", "loc1-4=. loc1-3=."),
        ("agent(_, S)", "loc1-3=b loc1-2=a loc1-1=c"),
    ] {
        let theory = format!("{}\ngoal(S) :- {goal}.", project_file("domains/starter.pl"));
        let walked = server.ask("walk", json!({ "source": source(&[("a.pl", &theory)]) }));
        let board = &walked["start"]["board"];
        let name = |cell: &Value| text(&board["names"][cell.as_u64().unwrap() as usize]);
        let targets = items(&board["targets"]).iter().map(|it| format!("{}={}", name(&it[0]), text(&it[1])));
        assert_eq!(Vec::from_iter(targets).join(" "), expected, "{goal}");
    }
}

#[test]
fn a_hurried_check_finds_the_first_difference_or_says_that_it_was_cut_short() {
    let server = Server::start();
    for seconds in [0.0, 0.002, 0.01, 0.05] {
        let body =
            json!({ "source": shipped("domains/starter.pl"), "against": "sokoban", "seconds": seconds });
        let codes = each(&server.ask("check", body)["result"]["findings"], "code");
        assert!(texts(&codes).iter().any(|code| ["poss-differs", "limit"].contains(code)), "{codes}");
    }
}

//! Levels and theories are listed, walked and solved as on the command line.

use super::*;

const WAREHOUSE: &str = "levels/warehouse.sok";
const FIRST: &str = "levels/first.xsb";

/// Each as it is posted, and as the command line names it.
fn puzzles() -> Vec<(Value, Vec<&'static str>)> {
    let mut fifth = shipped(WAREHOUSE);
    fifth["level"] = 5.into();
    vec![
        (fifth, vec![WAREHOUSE, "--level", "5"]),
        (shipped(EXERCISE), vec![EXERCISE]),
        (under_axioms((FIRST, &project_file(FIRST)), &project_file(AXIOMS)), vec![FIRST, "--axioms", AXIOMS]),
        (shipped(JUGS), vec![JUGS]),
    ]
}

fn timeless(mut row: Value) -> Value {
    row.as_object_mut().unwrap().remove("seconds").unwrap();
    row
}

fn timeless_text(out: &str) -> String {
    Run { code: 0, out: out.into(), err: String::new() }.transcript()
}

#[test]
fn a_collection_is_listed_with_its_bad_levels_and_saved_games() {
    let server = Server::start();
    let listed = server.ask("levels", json!({ "source": shipped(WAREHOUSE) }));
    assert_eq!(
        each(&listed["levels"], "title").to_string(),
        sitcalc(&["list", WAREHOUSE, "-f", "json"]).column("title")
    );
    let collection = format!("<b>Bold</b>\n\n{CORRIDOR}\nSolution\nRR\n\nEmpty\n\n#####\n#$ .#\n#####\n");
    let levels = &server.ask("levels", json!({ "source": source(&[("-", &collection)]) }))["levels"];
    let (rows, saved) = (Vec::from_iter(CORRIDOR.lines()), json!([{ "title": "Solution", "lurd": "RR" }]));
    assert_eq!(
        levels[0],
        json!({ "title": "<b>Bold</b>", "rows": rows, "saved": saved, "error": null, "warnings": [] })
    );
    assert_eq!(
        levels[1]["error"],
        text(&piped(&collection, &["list", "-", "-f", "json"]).rows()[1]["reason"])
    );
}

#[test]
fn a_solution_is_printed_as_by_the_command_line() {
    let server = Server::start();
    for (source, file) in puzzles() {
        let answer = server.ask("solve", json!({ "source": source, "optimize": "moves" }));
        let solve =
            |format| sitcalc(&[&["solve", "-j", "1", "-o", "moves", "-f", format], &file[..]].concat());
        let (prints, row) = (&answer["prints"], timeless(solve("json").rows().remove(0)));
        assert_eq!(timeless(answer["result"].clone()), row);
        assert_eq!(timeless(serde_json::from_str(text(&prints["json"])).unwrap()), row);
        assert_eq!(timeless_text(text(&prints["text"])), timeless_text(&solve("text").out));
        let printed = server.ask("print", json!({ "source": source, "past": answer["plan"] }));
        for format in ["lurd", "term", "sok"] {
            let run = solve(format);
            assert_eq!(printed["prints"][format], prints[format]);
            match prints[format].as_str() {
                // The notes of a collection stand before its first level.
                Some(sok) if format == "sok" => {
                    assert!(sok.contains("Solution") && run.out.contains(sok.trim()), "{sok}")
                }
                print => assert_eq!(print, (run.code == 0).then_some(&run.out[..]), "{file:?} {format}"),
            }
        }
    }
}

#[test]
fn a_search_from_here_gives_the_rest_of_a_shortest_plan() {
    let server = Server::start();
    for (source, file) in puzzles() {
        let solve = |past: &[&str]| {
            server.ask("solve", json!({ "source": source, "optimize": "moves", "past": past }))
        };
        let whole = solve(&[]);
        let whole = texts(&whole["plan"]);
        for done in [1, whole.len() / 2, whole.len()] {
            let rest = solve(&whole[..done]);
            let plan = [&whole[..done], &texts(&rest["plan"])].concat();
            assert_eq!((plan.len(), &rest["prints"]), (whole.len(), &Value::Null));
            assert_eq!(sitcalc(&[&["verify"], &file[..], &[&plan.join(" ")]].concat()).code, 0, "{plan:?}");
        }
    }
}

#[test]
fn an_unfinished_plan_is_saved_as_a_snapshot() {
    let prints =
        &Server::start().ask("print", json!({ "source": corridor(), "past": PUSHES[..1] }))["prints"];
    assert_eq!([&prints["lurd"], &prints["term"]], ["R\n", "do(push(loc1-1,east),s0)\n"]);
    assert_eq!([&prints["text"], &prints["json"]], [&Value::Null; 2]);
    let verified = piped(text(&prints["sok"]), &["verify", "-", "-f", "json"]);
    assert_eq!(
        (verified.code, verified.column("plan"), verified.column("moves")),
        (0, r#"["Snapshot"]"#.into(), "[1]".into())
    );
}

#[test]
fn the_changes_of_a_walk_add_up_to_what_the_axioms_say() {
    let server = Server::start();
    for (source, file) in puzzles() {
        let plan = sitcalc(&[&["solve", "-f", "term"], &file[..]].concat()).out;
        let walk = server.ask("walk", json!({ "source": source, "next": [{ "plan": plan }] }));
        assert_eq!((&walk["goal"], &walk["refusal"]), (&json!(true), &Value::Null));
        let mut fluents = items(&walk["start"]["fluents"]).to_vec();
        for step in items(&walk["steps"]) {
            fluents.retain(|fluent| !items(&step["unmade"]).contains(&fluent["text"]));
            fluents.extend_from_slice(items(&step["made"]));
        }
        let query = |goal: &str| sitcalc(&[&["query", file[0], goal, "--after", &plan], &file[1..]].concat());
        let holding: Vec<String> = fluents.iter().map(|it| text(&it["text"]).replace(')', ",S)")).collect();
        assert_eq!(
            (query(&holding.join(",")).code, fluents.len()),
            (0, items(&walk["start"]["fluents"]).len())
        );
        let possible: String =
            texts(&walk["possible"]).iter().map(|action| format!("A = {action}\n")).collect();
        assert_eq!(possible, query("poss(A, S)").out);
        assert_eq!(walk["start"]["board"].is_null(), file == [JUGS]);
    }
}

#[test]
fn keys_and_clicks_become_actions() {
    let server = Server::start();
    let walk = |next: Value| server.ask("walk", json!({ "source": shipped(FIRST), "next": next }));
    let letters = |next: Value| texts(&each(&walk(next)["steps"], "letter")).concat();
    assert_eq!(
        letters(
            json!([{ "go": "west" }, { "go": "east" }, { "go": "east" }, { "go": "west" }, { "go": "north" }])
        ),
        "rRlU"
    );
    assert_eq!(
        letters(json!([{ "cell": "loc4-4" }, { "cell": "loc4-3" }, { "cell": "loc4-2" }, { "go": "south" }])),
        "uurrrddd"
    );
    assert_eq!(letters(json!([{ "cell": "loc2-2" }, { "cell": "loc3-2" }])), "rR");
    assert_says(&walk(json!([{ "cell": "loc3-2" }]))["refusal"], "no free way leads to loc3-2");
}

#[test]
fn a_walk_goes_on_from_its_past_on_the_same_board() {
    let server = Server::start();
    let whole = server.ask("walk", json!({ "source": corridor(), "next": [{ "plan": "RR" }] }));
    let rest =
        server.ask("walk", json!({ "source": corridor(), "past": PUSHES[..1], "next": [{ "go": "east" }] }));
    assert_eq!((&rest["start"], items(&rest["steps"])), (&Value::Null, &items(&whole["steps"])[1..]));
    assert_eq!(rest["situation"], "do(push(loc2-1, east), do(push(loc1-1, east), s0))");
    assert_eq!(
        rest["steps"][0]["made"][1],
        json!({ "text": "crate(c1,loc4-1)", "sign": "$", "cell": 10, "home": true })
    );
    let board = &whole["start"]["board"];
    assert_eq!(
        [&board["names"][10], &board["targets"], &board["dead"]],
        [&json!("loc4-1"), &json!([[10, "."]]), &json!([7])]
    );
}

#[test]
fn a_refused_step_shows_the_condition_that_is_false() {
    let server = Server::start();
    for (file, plan, holds, condition) in [
        (FIRST, "rRRR", json!([true, true, true, false, null]), "connected(loc5-2, Beyond, east)"),
        (JUGS, "fill(small) fill(small)", json!([true, true, false]), "3 < 3"),
    ] {
        let walk = server.ask("walk", json!({ "source": shipped(file), "next": [{ "plan": plan }] }));
        let verdict = sitcalc(&["verify", file, plan, "-f", "json"]).rows().remove(0);
        assert_eq!(verdict["step"], items(&walk["steps"]).len() + 1);
        assert_says(&verdict["reason"], text(&walk["refusal"]));
        let conditions = &walk["precondition"]["conditions"];
        assert_eq!(each(conditions, "holds"), holds);
        assert_eq!(items(conditions).iter().find(|it| it["holds"] == false).unwrap()["filled"], condition);
    }
}

#[test]
fn a_deadlock_is_flagged_only_where_there_is_no_plan() {
    let (server, level) = (Server::start(), "#######\n#@$ . #\n#######\n");
    let past = [PUSHES[0], PUSHES[1], "push(loc3-1,east)"];
    for (done, status) in [(0, "solved"), (2, "solved"), (3, "unsolvable")] {
        let body = json!({ "source": source(&[("a.xsb", level)]), "past": past[..done] });
        assert_eq!(server.ask("solve", body.clone())["result"]["status"], status);
        assert_eq!(server.ask("deadlock", body)["deadlock"].is_string(), status == "unsolvable");
    }
    // Other rules might pull the crate back.
    let own = json!({ "source": under_axioms(("a.xsb", level), &project_file(AXIOMS)), "past": past });
    assert_eq!(server.ask("deadlock", own), json!({ "deadlock": null }));
}

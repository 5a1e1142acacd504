//! `check`, beyond the catalogue of mistakes.

use insta::assert_snapshot;

use crate::*;

fn theories_in(folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let names = entries.map(|entry| format!("{folder}/{}", entry.unwrap().file_name().display()));
    let mut names: Vec<String> = names.filter(|name| name.ends_with(".pl")).collect();
    names.sort();
    names
}

fn check_all(files: &[String], more: &[&str]) -> Run {
    sitcalc(
        &[&["check", "--format", "json"], more, &files.iter().map(String::as_str).collect::<Vec<_>>()]
            .concat(),
    )
}

/// The severity, code and line of each finding that is more than a note.
pub fn faults(row: &Value) -> Vec<String> {
    let findings = row["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] != "note");
    findings.map(|it| format!("{} {} {}", it["severity"], it["code"], it["line"]).replace('"', "")).collect()
}

pub fn whole_exercise() -> String {
    sitcalc(&["axioms", EXERCISE, "--format", "prolog"]).out
}

pub fn line_of(text: &str, part: &str) -> usize {
    text[..text.find(part).unwrap()].matches('\n').count() + 1
}

#[test]
fn right_theories_in_any_style_get_no_error_and_no_warning() {
    let mut files =
        ["domains", "domains/course", "tests/styles", "tests/styles/other"].map(theories_in).concat();
    files.retain(|name| !["domains/starter.pl", "domains/first-attempt.pl"].contains(&&**name));
    let run = check_all(&files, &[]);
    assert_eq!((run.code, run.rows().len(), &*run.err), (0, files.len(), ""));
    run.rows().iter().for_each(|row| assert_eq!(faults(row), [""; 0], "{row}"));
    for level in ["1", "2", "3", "4"] {
        let run =
            sitcalc(&["check", "levels/warehouse.sok", "--level", level, "--states", "2000", "-f", "json"]);
        assert_eq!(faults(&run.rows()[0]), [""; 0]);
    }
}

#[test]
fn every_style_of_the_exercise_behaves_as_the_exercise_does() {
    let mut files = theories_in("tests/styles");
    files.push("domains/course/named.pl".into());
    assert!(files.len() >= 5);
    for reference in [EXERCISE, "tests/styles/coordinates.pl"] {
        for row in check_all(&files, &["--against", reference]).rows() {
            let summary =
                ["states", "complete", "shortest_plan", "matches_reference"].map(|key| row[key].to_string());
            assert_eq!(summary, ["202", "true", "14", "true"], "{row}");
        }
        let others = check_all(&files, &["--against", "domains/exercise-any-target.pl"]);
        assert!(others.rows().iter().all(|row| row["matches_reference"] == false));
    }
}

#[test]
fn a_difference_is_traced_to_the_clause_behind_it() {
    let right = whole_exercise();
    let edits = [
        ("\\+ crate(_, Beyond, S)", "true", "poss-differs", "poss(push"),
        ("\\+ A = push(Cell, _)", "true", "fluent-differs", "agent(Cell, S),"),
        ("\\+ A = move(Cell, _)", "\\+ A = move(Cell, _), \\+ A = pull(Cell)", "", ""),
        (
            "connected(From, Cell, Direction)\n",
            "connected(Cell, From, Direction)\n",
            "fluent-differs",
            "connected(Cell, From",
        ),
        (
            "connected(loc1-3, loc1-4, north)",
            "connected(loc1-3, loc1-2, north)",
            "poss-differs",
            "connected(loc1-3, loc1-2",
        ),
        (
            "connected(To, From, east)",
            "connected(From, To, east)",
            "poss-differs",
            "connected(From, To, west)",
        ),
        (
            "primitive_action(push(_From, _Direction))",
            "primitive_action(push(X, X))",
            "poss-differs",
            "primitive_action(push",
        ),
        ("target(b, loc1-3)", "target(b, loc1-4)", "goal-differs", "target(b"),
        ("crate(Crate, Cell, S), \\+ target", "crate(S, Cell, Crate), \\+ target", "goal-differs", "goal(S)"),
    ];
    for (from, to, code, culprit) in edits {
        let wrong = edited(&right, from, to);
        let run = with_files(
            &[("mine.pl", &wrong), ("model.pl", &right)],
            &["check", "mine.pl", "-a", "model.pl", "-f", "json"],
        );
        match code {
            "" => assert_eq!((run.code, run.column("matches_reference")), (0, "[true]".into())),
            _ => assert_eq!(
                faults(&run.rows()[0])[0],
                format!("error {code} {}", line_of(&wrong, culprit)),
                "{to}"
            ),
        }
    }
}

#[test]
fn the_reference_may_be_the_built_in_axioms_or_a_board() {
    let wrong = edited(&whole_exercise(), "\\+ A = push(Cell, _)", "true");
    let files = [
        ("right.pl", &*whole_exercise()),
        ("wrong.pl", &wrong),
        ("board.txt", "OOOO\nO  OO\nObA O\nOaBRO\nOcC O\nOOOOO"),
    ];
    for reference in ["sokoban", "board.txt"] {
        let run =
            with_files(&files, &["check", "right.pl", "wrong.pl", "--against", reference, "-f", "json"]);
        assert_eq!((run.code, run.column("matches_reference")), (1, "[true,false]".into()));
    }
    assert_snapshot!(with_files(&files, &["check", "wrong.pl", "--against", "sokoban"]).transcript());
    let run = sitcalc(&["check", "domains/towers.pl", "--against", "sokoban"]);
    assert_eq!((run.code, run.out.contains("cannot be read as Sokoban")), (2, true));
    assert!(run.out.contains("The shortest plan has 15") && run.err.contains("could not be compared"));
}

#[test]
fn a_comma_that_swallows_a_fact_is_the_first_finding() {
    let unfinished = "poss(push(From, D), S) :- agent(From, S),";
    let theory = edited(&project_file("domains/starter.pl"), "% GAP 1", &format!("{unfinished}\n% GAP 1"));
    let run = |more: &[&str]| with_files(&[("t.pl", &theory)], &[more, &["t.pl", "-f", "json"]].concat());
    let (alone, against) = (run(&["check"]), run(&["check", "--against", "sokoban"]));
    let mut expected = faults(&alone.rows()[0]);
    assert_eq!(expected[0], format!("warning swallowed-clause {}", line_of(&theory, unfinished)));
    expected.push("error no-reference null".into());
    assert_eq!((alone.code, against.code, faults(&against.rows()[0])), (1, 2, expected));
    assert!(run(&["count", "--depth", "1"]).err.contains("swallows the next one, agent(loc3-2, s0)"));
}

#[test]
fn axioms_that_pass_over_the_level_are_told_so_once() {
    let run = |command: &[&str], axioms: &str| {
        piped(CORRIDOR, &[&command[..1], &["-", "--axioms", axioms], &command[1..]].concat())
    };
    let warning = "make no use of the level's connected/3, agent/2 and crate/3 facts";
    for command in [&["check"][..], &["solve"], &["axioms"], &["count", "--depth", "1"], &["verify", "r"]] {
        let own_names = run(command, "tests/styles/clause-per-object.pl").transcript();
        assert_eq!(own_names.matches(warning).count(), 1, "{own_names}");
        assert!(!run(command, "domains/starter.pl").transcript().contains("make no use"), "{command:?}");
    }
}

#[test]
fn a_missing_consult_is_named_as_it_is_written() {
    let run = with_files(&[("t.pl", ":- ['rules.pl'].")], &["check", "t.pl"]);
    assert!(run.err.contains("cannot find rules.pl beside this file"), "{}", run.err);
}

#[test]
fn a_board_has_its_targets_before_there_is_a_goal() {
    let run = sitcalc(&["check", "domains/starter.pl", "--against", "sokoban"]);
    assert!(["#bA", "#aB", "#cC"].iter().all(|row| run.out.contains(row)), "{}", run.out);
}

#[test]
fn sokoban_in_another_vocabulary_is_refuted_in_its_own_words() {
    let wrong = edited(
        &project_file("tests/styles/stored-empty.pl"),
        "box(_, Mid, S), empty(To, S)",
        "box(_, Mid, S)",
    );
    let run = with_files(
        &[("mine.pl", &wrong), ("model.pl", &whole_exercise())],
        &["check", "mine.pl", "--against", "model.pl", "-s", "500"],
    );
    assert_snapshot!(run.transcript());
}

#[test]
fn a_class_gets_a_line_each_whatever_it_hands_in() {
    let right = whole_exercise();
    let swapped = edited(&right, "target(c, loc1-1)", "target(c, loc1-4)");
    let files = [("a.pl", &*right), ("b.pl", "poss(go(X), S) :- at(X S).\nat(a, s0"), ("c.pl", &swapped)];
    let arguments = ["check", "a.pl", "b.pl", "absent.pl", "c.pl"];
    let text = with_files(&files, &arguments);
    assert_eq!((text.code, text.out.lines().count()), (2, 4));
    let json = with_files(&files, &[&arguments[..], &["-f", "json"]].concat());
    assert_eq!(json.column("shortest_plan"), "[14,null,null,null]");
    assert_eq!(faults(&json.rows()[1]), ["error unreadable 1", "error unreadable 2"]);
}

#[test]
fn a_declared_invariant_is_an_error_with_the_shortest_story() {
    let claim =
        "invariant(room(Cell), S) :- connected(Cell, _, _), \\+ ( agent(Cell, S), crate(_, Cell, S) ).\n";
    let right = whole_exercise() + claim;
    assert_eq!(with_files(&[("t.pl", &right)], &["check", "t.pl"]).code, 0);
    let run = with_files(
        &[("t.pl", &edited(&right, "\\+ crate(_, To, S)", "true"))],
        &["check", "t.pl", "-f", "json"],
    );
    let findings = run.rows()[0]["findings"].as_array().unwrap().clone();
    let broken = findings.iter().find(|finding| finding["code"] == "invariant").unwrap();
    assert_eq!((run.code, broken["trace"].to_string()), (1, r#"["move(loc3-2,loc2-2)"]"#.into()));
    assert!(broken["message"].as_str().unwrap().starts_with("the invariant room(loc2-2) is broken"));
}

#[test]
fn a_domain_alone_is_read_and_told_so() {
    let domain = edited(&project_file("domains/course/domain.pl"), "not(A = push(X, _))", "not(A = push(X))");
    assert_snapshot!(with_files(&[("domain.pl", &domain)], &["check", "domain.pl"]).transcript());
}

#[test]
fn an_exploration_that_is_cut_short_says_so_and_still_looks_for_a_plan() {
    let run = sitcalc(&["check", "domains/towers.pl", "--states", "5", "-f", "json"]);
    assert_eq!(
        (run.code, ["states", "complete", "shortest_plan"].map(|key| run.column(key))),
        (0, ["[5]", "[false]", "[15]"].map(String::from))
    );
    let run = sitcalc(&[
        "check",
        "domains/towers.pl",
        "--states",
        "5",
        "--goal",
        "on(4, nowhere, S)",
        "-f",
        "json",
    ]);
    assert_eq!((run.code, faults(&run.rows()[0])), (1, vec!["error no-plan null".to_owned()]));
}

#[test]
fn the_state_graph_is_drawn_with_any_names() {
    let theory = r#"poss(go(X), S) :- at(Y, S), way(Y, X). way('a"\\', b). way(b, 'a"\\'). at('a"\\', s0). at(X, do(go(X), _)). goal(S) :- at(b, S)."#;
    assert_snapshot!(with_files(&[("t.pl", theory)], &["check", "t.pl", "--dot"]).transcript());
}

#[test]
fn every_command_warns_where_prolog_would_differ() {
    let theory =
        "poss(go(X), S) :- not at(X, S), near(X).\nnear(a). near(b). near(X) :- near(X).\nopen(a, b, c).
        at(a, s0). at(X, do(go(X), _)). goal(S) :- at(b, S).";
    for command in [&["solve"][..], &["count", "--depth", "1"], &["query", "goal(S)"], &["verify", "go(b)"]] {
        let run = with_files(&[("t.pl", theory)], &[&command[..1], &["t.pl"], &command[1..]].concat());
        for warning in
            ["no prefix operator", "X is not yet bound", "never finishes near/1", "open/3 is built into"]
        {
            assert_eq!(run.err.matches(warning).count(), 1, "{command:?}: {}", run.err);
        }
    }
}

#[test]
fn bad_theories_end_in_a_message() {
    let start = "at(a, s0). at(X, do(go(X), _)). goal(S) :- at(b, S).\n";
    let deep = format!("poss(go(b), S) :- {}at(a, S){}.", "\\+ (".repeat(600), ")".repeat(600));
    let nested = format!("poss(go(b), S) :- {}at(a, S){}.", "\\+ \\+ (".repeat(160), ")".repeat(160));
    let wide = format!("poss(go(b), S) :- {}at(a, S).", "(at(a, S) ; at(c, S)), ".repeat(3000));
    let many: String = (0..20_000).map(|n| format!("poss(a{n}, S) :- p{n}(S).\n")).collect();
    let theories = [
        (&*deep, 2, "deeper than the limit of 500"),
        (&nested, 0, "no errors"),
        (&wide, 0, "no errors"),
        (&many, 1, "p0/1 has no clauses"),
        (":- [t]. :- include(t). poss(go(b), _).", 0, "no errors"),
        ("poss(go(X), _) :- n(X). n(0). n(s(X)) :- n(X).", 3, "n/1 never ends"),
        ("poss(go(b), S) :- \\+ poss(go(b), S).", 1, "depends on its own negation"),
        (
            "poss(go(b), _) :- shell('touch made').",
            1,
            "shell/1 is built into SWI-Prolog, but is not supported",
        ),
        (":- open(made, write, _). poss(go(b), _).", 2, "the directive open/3 is not supported"),
        (
            "poss(go(b), _). poss(fly(_, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _), _).",
            3,
            "too many instances",
        ),
    ];
    for (theory, code, message) in theories {
        let folder = scratch(&[("t.pl", &format!("{start}{theory}"))]);
        let run = run_in(folder.path(), &["check", "t.pl"], "");
        assert!(
            run.code == code && run.transcript().contains(message),
            "{theory:.60}: {:.900}",
            run.transcript()
        );
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[test]
fn a_cut_that_drops_answers_is_told_from_one_that_does_not() {
    let rest =
        "at(a, s0). at(C, do(go(C), _)). goal(S) :- at(b, S).\nposs(go(Y), S) :- at(X, S), road(X, Y), !.";
    let found = |roads: &str| {
        faults(
            &with_files(&[("t.pl", &format!("{roads}{rest}"))], &["check", "t.pl", "-f", "json"]).rows()[0],
        )
    };
    assert_eq!(found("road(a, b). road(a, c). "), ["warning early-cut 2"]);
    assert_eq!(found("road(a, b). road(b, c). "), [""; 0]);
}

#[test]
fn no_match_is_claimed_that_was_not_seen() {
    let model = "hungry(s0). fruit(apple). fruit(fungus). poison(fungus). eaten(X, do(A, S)) :- A = eat(X) ; eaten(X, S).
        poss(eat(X), S) :- fruit(X), \\+ poison(X), \\+ eaten(X, S).\ngoal(S) :- eaten(_, S).";
    for wrong in [edited(model, "\\+ poison", "poison"), edited(model, "goal(S) :- eaten(_, S).", "")] {
        let run = with_files(
            &[("t.pl", &wrong), ("model.pl", model)],
            &["check", "t.pl", "-a", "model.pl", "-f", "json"],
        );
        assert_eq!((run.code, run.column("matches_reference")), (1, "[false]".into()));
    }
    let run = with_files(
        &[("t.pl", &whole_exercise().replace(", s0).", ", s)."))],
        &["check", "t.pl", "-a", "sokoban", "-f", "json"],
    );
    assert_eq!((run.code, run.column("matches_reference")), (1, "[null]".into()));
}

#[test]
fn arguments_in_another_order_are_another_vocabulary_and_one_wrong_object_is_not() {
    let (towers, jugs) = (project_file("domains/towers.pl"), project_file("domains/jugs.pl"));
    let turned =
        towers.replace("shift(Disc, To)", "shift(To, Disc)").replace("shift(Disc, Peg)", "shift(Peg, Disc)");
    let matches = |mine: &str, model: &str| {
        let files = [("mine.pl", mine), ("model.pl", model)];
        with_files(&files, &["check", "mine.pl", "-a", "model.pl", "-f", "json"]).column("matches_reference")
    };
    assert_eq!(matches(&edited(&turned, "shift(Disc, _)", "shift(_, Disc)"), &towers), "[true]");
    assert_eq!(matches(&edited(&jugs, "capacity(small", "capacity(4"), &jugs), "[false]");
}

#[test]
fn an_invariant_may_look_back() {
    let switch = "on(do(A, S)) :- A = up ; on(S), \\+ A = down. poss(up, _). poss(down, S) :- on(S). goal(S) :- on(S).";
    let code = |claim: &str| {
        with_files(&[("t.pl", &format!("{switch} {claim}"))], &["check", "t.pl", "-s", "50", "-t", "1"]).code
    };
    assert_eq!(code("invariant(switched, S) :- \\+ on(S) ; S = do(up, _)."), 0);
    assert_eq!(code("twice(do(up, do(up, _))). invariant(never_twice, S) :- \\+ twice(S)."), 1);
}

#[test]
fn another_vocabulary_is_compared_by_shape() {
    let model = project_file("domains/towers.pl");
    let renamed = model.replace("shift", "carry").replace("smaller_on", "blocked");
    let wrong = edited(&renamed, "Other < Disc", "Other + 1 < Disc");
    let check = |text: &str| {
        with_files(&[("mine.pl", text), ("model.pl", &model)], &["check", "mine.pl", "--against", "model.pl"])
    };
    assert_snapshot!(check(&renamed).transcript() + &check(&wrong).transcript());
}

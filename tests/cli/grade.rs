//! `sitcalc grade`.

use std::fs;

use serde_json::json;

use crate::*;

const SCHEME: &str = "[[task]]\nname = \"axioms\"\nfile = \"mine.pl\"\nreference = \"model.pl\"\ninstances = [\"hidden.pl\"]\npoints = 10\n";
const OWN_INSTANCE: &str = "route(p, q). ferry(p, s0). waiting(car, p, s0). goal(S) :- waiting(car, q, S).\n";

fn ferry(student: &str) -> String {
    project_file(&format!("domains/class/submissions/{student}/ferry.pl"))
}

/// A folder with the scheme for the ferry, and with these files.
fn class(scheme: &str, files: &[(&str, &str)]) -> tempfile::TempDir {
    let hidden = format!(":- [model].\n{}", project_file("domains/class/hidden/islands.pl"));
    let folder = scratch(&[
        ("scheme.toml", scheme),
        ("model.pl", &project_file("domains/class/ferry.pl")),
        ("hidden.pl", &hidden),
    ]);
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn grade(folder: &tempfile::TempDir, arguments: &[&str]) -> Run {
    run_in(folder.path(), &[&["grade", "scheme.toml"], arguments].concat(), "")
}

#[test]
fn the_example_class_gets_the_same_marks_on_any_number_of_threads() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("domains/class");
    let students = ["submissions/right", "submissions/one-slip/", "submissions/own-words"];
    let run = |more: &[&str]| run_in(&folder, &[&["grade", "scheme.toml"], &students[..], more].concat(), "");
    let marks = run(&["-f", "json"]);
    assert_eq!((marks.code, marks.column("points")), (0, "[10,6,8,5.14,10,0]".into()), "{}", marks.err);
    assert_eq!(marks.column("passed"), "[true,true,false,false,true,false]");
    assert_eq!(
        (&marks.rows()[2]["submission"], &marks.rows()[3]["task"]),
        (&json!("submissions/one-slip"), &json!("ferry"))
    );
    assert_eq!(run(&["-f", "json", "-j", "1"]).out, marks.out);
    insta::assert_snapshot!(run(&[]).transcript());
}

#[test]
fn a_hidden_instance_replaces_the_facts_of_the_students_own_file() {
    // With its own single car and one-way route, the slip would not show.
    let files =
        [("a/mine.pl", ferry("right") + OWN_INSTANCE), ("b/mine.pl", ferry("one-slip") + OWN_INSTANCE)];
    let folder =
        class(&format!("{SCHEME}every_instance = false\n"), &files.each_ref().map(|it| (it.0, &*it.1)));
    let run = grade(&folder, &["a", "b", "-f", "json"]);
    assert_eq!((run.column("points"), run.column("review")), ("[10,0]".into(), "[false,false]".into()));
    assert!(run.rows()[1]["findings"][0]["trace"].to_string().contains("skerry"), "{}", run.out);
}

#[test]
fn feedback_gives_away_nothing_unless_the_scheme_says_so() {
    let secrets = ["skerry", "holm", "mainland", "van", "truck", "there, ", "model.pl", "hidden.pl"];
    for (options, shown) in [("", 0), ("show_instances = true\nshow_reference = true\n", 4)] {
        let folder = class(&format!("{SCHEME}{options}"), &[("b/mine.pl", &ferry("one-slip"))]);
        assert_eq!(grade(&folder, &["b", "--output", "out"]).code, 0);
        for file in ["students/b/feedback.txt", "students/b/results.json", "results.json", "junit.xml"] {
            let text = fs::read_to_string(folder.path().join("out").join(file)).unwrap();
            let count = secrets.iter().filter(|secret| text.contains(**secret)).count();
            assert!(
                text.contains("mine.pl:6") && if shown == 0 { count == 0 } else { count >= shown },
                "{text}"
            );
        }
    }
}

#[test]
fn a_fault_in_sokoban_is_shown_on_a_generated_level_and_not_the_hidden_one() {
    let scheme = edited(&edited(SCHEME, "model.pl", "sokoban"), "hidden.pl", "store.pl");
    let files = [("store.pl", "hidden/store.pl"), ("b/mine.pl", "submissions/one-slip/sokoban.pl")];
    let files = files.map(|(name, from)| (name, project_file(&format!("domains/class/{from}"))));
    let run = grade(&class(&scheme, &files.each_ref().map(|it| (it.0, &*it.1))), &["b", "-f", "gradescope"]);
    assert!(
        run.out.contains("Level: connected(loc1-1")
            && !["flour", "aisle", "door"].iter().any(|it| run.out.contains(it)),
        "{}",
        run.out
    );
}

#[test]
fn each_bad_submission_has_its_row_and_costs_the_others_nothing() {
    let right = ferry("right");
    let endless = edited(&right, "aboard(Car, S).", "aboard(Car, S), between(1, inf, N), N < 0.");
    let hungry =
        edited(&right, "aboard(Car, S).", "aboard(Car, S), findall(N, between(1, 900000000, N), _).");
    let deep = edited(&right, "aboard(Car, S).", "aboard(Car, S), numlist(1, 900000000, _).");
    let folder = class(
        SCHEME,
        &[
            ("renamed/work/Mine.pl", &right),
            ("broken/mine.pl", "poss(a, S) :- ."),
            ("endless/mine.pl", &endless),
            ("hungry/mine.pl", &hungry),
            ("deep/mine.pl", &deep),
            ("copier/mine.pl", ":- ['../model.pl']."),
            ("level/mine.pl", "connected(a, b, east). agent(a, s0)."),
            ("counting/mine.pl", &edited(&right, "\\+ aboard(_, S)", "findall(C, aboard(C, S), [])")),
            ("right/mine.pl", &right),
        ],
    );
    let students =
        ["absent", "renamed", "broken", "endless", "hungry", "copier", "level", "counting", "right"];
    let run = grade(&folder, &[&students[..], &["-f", "json", "-t", "5", "-m", "200"]].concat());
    let summary =
        |row: &Value| format!("{} {} {}", row["status"].as_str().unwrap(), row["points"], row["review"]);
    let expected = [
        "missing 0 false",
        "missing 0 true",
        "unreadable 0 false",
        "undecided 0 true",
        "undecided 0 true",
        "unreadable 0 false",
        "failed 0 false",
        "passed 10 true",
        "passed 10 false",
    ];
    assert_eq!(Vec::from_iter(run.rows().iter().map(summary)), expected, "{}", run.out);
    assert!(run.rows()[..8].iter().all(|row| row["reason"].is_string()) && run.code == 0);
    assert_eq!(summary(&grade(&folder, &["deep", "-f", "json"]).rows()[0]), "failed 0 true");
}

#[cfg(unix)]
#[test]
fn a_link_cannot_lead_out_of_a_submission() {
    let folder =
        class(SCHEME, &[("a/mine.pl", ":- [link]."), ("b/other", ""), ("c/real.pl", &ferry("right"))]);
    for (link, target) in
        [("a/link.pl", "../model.pl"), ("b/mine.pl", "../model.pl"), ("c/mine.pl", "real.pl")]
    {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    assert_eq!(
        grade(&folder, &["a", "b", "c", "-f", "json"]).column("status"),
        r#"["unreadable","missing","passed"]"#
    );
}

#[test]
fn names_and_text_stay_text() {
    let name = "=1+1 <b>\"x\" & y,\u{1}z";
    let folder = class(SCHEME, &[(&format!("{name}/mine.pl"), "poss('<i>]]>', S) :- .")]);
    let printed = grade(&folder, &["--output", "out", "-f", "csv", "--", name]).out;
    let read = |file: &str| fs::read_to_string(folder.path().join("out").join(file)).unwrap();
    assert_eq!(printed, read("gradebook.csv"));
    let row = csv::Reader::from_reader(printed.as_bytes()).records().next().unwrap().unwrap();
    assert!(row[0].starts_with("'=1+1 <b>\"x\" & y,") && row.len() == 6, "{row:?}");
    let xml = read("junit.xml");
    let mut reader = quick_xml::Reader::from_str(&xml);
    let mut elements = Vec::new();
    loop {
        match reader.read_event().unwrap() {
            quick_xml::events::Event::Start(element) => elements.push(format!("{:?}", element.name())),
            quick_xml::events::Event::Eof => break,
            _ => {}
        }
    }
    assert!(elements.len() == 4 && !xml.contains('\u{1}'), "{xml}");
    assert!(!read("class.html").contains("<b>") && read("class.html").contains("&lt;b&gt;"));
    let results: Value = serde_json::from_str(&read("results.json")).unwrap();
    assert_eq!(
        [&results["score"], &results["tests"][0]["max_score"], &results["test_output_format"]],
        [&json!(0), &json!(10), &json!("text")]
    );
}

#[test]
fn an_edited_gradebook_is_not_overwritten() {
    let folder = class(SCHEME, &[("x/a/mine.pl", &ferry("right")), ("y/A/mine.pl", &ferry("one-slip"))]);
    let run = |more: &[&str]| grade(&folder, &[&["x/a", "y/A", "--output", "out"], more].concat());
    assert_eq!((run(&[]).code, run(&[]).code), (0, 0));
    assert!(
        ["a", "A-2"].iter().all(|name| folder
            .path()
            .join("out/students")
            .join(name)
            .join("feedback.txt")
            .exists())
    );
    let gradebook = folder.path().join("out/gradebook.csv");
    fs::write(&gradebook, "corrected by hand").unwrap();
    assert_eq!((run(&[]).code, fs::read_to_string(&gradebook).unwrap()), (2, "corrected by hand".into()));
    assert_eq!(run(&["--force"]).code, 0);
}

#[test]
fn a_slip_in_the_scheme_is_refused_with_its_line() {
    for (from, to, words) in [
        ("points = 10", "point = 10", "scheme.toml:6:1: unknown field `point`"),
        ("points = 10", "points = -1", "scheme.toml:6:10: points must be"),
        ("mine.pl", "../model.pl", "scheme.toml:3:8: this must name a file inside"),
        ("hidden.pl", "hiden.pl", "scheme.toml:5:14: there is no such file"),
        ("hidden.pl", "a/rules.pl", "and no Poss axiom"),
        ("[[task]]", &format!("{SCHEME}[[task]]"), "scheme.toml:8:8: another task has this name"),
        (SCHEME, "", "has no [[task]]"),
    ] {
        let run = grade(&class(&edited(SCHEME, from, to), &[("a/rules.pl", &ferry("right"))]), &["a"]);
        assert!(run.code == 2 && run.out.is_empty() && run.err.contains(words), "{words}: {}", run.err);
    }
}

#[test]
fn a_hidden_instance_suits_situations_that_are_lists() {
    let lists = ferry("right").replace("do(A, S)", "[A|S]");
    let run = grade(&class(SCHEME, &[("b/mine.pl", &lists)]), &["b", "-f", "json"]);
    assert_eq!(
        (run.column("points"), run.column("review")),
        ("[10]".into(), "[false]".into()),
        "{}",
        run.out
    );
}

#[test]
fn a_pass_is_flagged_if_its_proof_leaves_something_out() {
    let scheme = edited(&edited(SCHEME, "model.pl", "sokoban"), "hidden.pl", "store.pl");
    let store = project_file("domains/class/hidden/store.pl");
    let right = project_file("domains/class/submissions/right/sokoban.pl");
    let early = edited(
        &right,
        "not(crate(_, Beyond, S))",
        r"crate(C, Next, S), not((Other \= C, crate(Other, Beyond, S)))",
    );
    let renamed =
        (right + &store).replace("connected", "link").replace("crate", "box").replace("agent", "man");
    let one_goal = renamed.split("goal(S)").next().unwrap().to_owned()
        + "goal(S) :- box(flour, bay, S), box(sugar, dock, S).\n"
        + &renamed[renamed.find("% A store").unwrap()..];
    let files =
        [("store.pl", &*store), ("a/mine.pl", &renamed), ("b/mine.pl", &one_goal), ("c/mine.pl", &early)];
    let run = grade(&class(&scheme, &files), &["a", "b", "c", "-f", "json"]);
    let columns = (run.column("passed"), run.column("review"));
    assert_eq!(columns, ("[true,true,true]".into(), "[false,true,true]".into()), "{}", run.out);
}

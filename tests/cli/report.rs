use std::fs;
use std::process::Command;

use crate::*;

/// The report of a file in the project's root, or of `-`.
fn report(input: &str, arguments: &[&str]) -> String {
    let folder = scratch(&[]);
    let run = piped(input, &[&["report", "--output", folder.path().to_str().unwrap()], arguments].concat());
    assert_eq!(run.code, 0, "{}", run.err);
    fs::read_to_string(folder.path().join("report.tex")).unwrap()
}

/// The report of the first of these files.
fn report_of(files: &[(&str, &str)]) -> String {
    let folder = scratch(files);
    let run = run_in(folder.path(), &["report", files[0].0, "--output", "out"], "");
    assert_eq!((run.code, run.out.trim()), (0, "out/report.tex"), "{}", run.err);
    fs::read_to_string(folder.path().join("out/report.tex")).unwrap()
}

/// Heeds none of the marks where a line may break.
#[track_caller]
fn assert_says(report: &str, phrases: &[&str]) {
    let text = report.replace("\\wrap{}", "");
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase} in {text}");
    }
}

fn broken_course() -> String {
    let frame = "crate(C, X, S), not((A = push(From, Dir), connected(From, X, Dir))).";
    let domain = edited(&project_file("domains/course/domain.pl"), frame, "crate(C, X, S).");
    report_of(&[("named.pl", &project_file("domains/course/named.pl")), ("domain.pl", &domain)])
}

/// A corridor in which the plan has this many pushes.
fn long_corridor(pushes: usize) -> String {
    let wall = "#".repeat(pushes + 4);
    report(&format!("{wall}\n#@${}.#\n{wall}\n", " ".repeat(pushes - 1)), &["-"])
}

#[test]
fn the_report_of_the_exercise_is_current() {
    let report = report("", &[EXERCISE]);
    assert!(
        report == project_file("report/report.tex"),
        "run: cargo run -- report {EXERCISE} --output report"
    );
    assert_says(
        &report,
        &[
            "The map has 11 cells",
            "\\subsection{Successor-state axioms}",
            "The plan has 14 actions, and no plan is shorter.",
            EXERCISE_PLAN,
            "14 & push(loc3-3,west) & agent(loc2-3), crate(b,loc1-3) & agent(loc3-3), crate(b,loc2-3)",
            "visits 9 of the 11 cells. Never visited: loc1-2, loc1-1.",
            "It found no errors and no warnings.",
        ],
    );
}

#[test]
fn a_plan_that_visits_every_cell_is_told_so() {
    let walk = "connected(p1_1, p2_1, east). connected(p2_1, p3_1, east). agent(p1_1, s0).\n\
                goal(S) :- agent(p3_1, S).";
    assert_says(&report_of(&[("walk.pl", walk)]), &["The agent visits every one of the 3 cells."]);
}

#[test]
fn another_goal_has_its_own_plan() {
    let report = report(CORRIDOR, &["-", "--goal", "agent(loc2-1, S)"]);
    assert_says(&report, &["The plan has 1 action,", "Never visited: loc3-1, loc4-1."]);
}

#[test]
fn an_agent_of_any_name_is_followed() {
    assert_says(&report("", &["tests/styles/shared-location.pl"]), &["The agent visits 9 of the 11 cells."]);
}

#[test]
fn a_key_does_not_take_the_target_of_its_crate() {
    let report = report("", &["domains/course/keys.pl"]);
    assert_says(&report, &["\\belonging{key a}", "\\crate{A}", "\\target{A}", "2 & pickup(c) &"]);
}

#[test]
fn a_theory_without_a_grid_lists_its_fluents() {
    let report = report("", &["domains/towers.pl"]);
    assert_says(&report, &["on(1,left), on(2,left)", "8 & shift(4,right) & on(4,right) & on(4,left)"]);
    assert!(!report.contains("The map") && !report.contains("plan visits"));
}

#[test]
fn a_broken_theory_has_its_findings_with_their_stories_and_boards() {
    let phrases =
        ["There is no plan", "two-places", "\\emph{Story:} push(loc3-2,west)", "}{before}", "}{after}"];
    assert_says(&broken_course(), &phrases);
}

#[test]
fn a_domain_without_an_instance_has_its_axioms() {
    assert_says(
        &report("", &["domains/course/domain.pl"]),
        &["Poss(push(", "none was looked for", "no-instance"],
    );
}

#[test]
fn what_is_left_out_is_told() {
    let phrases = ["too large to draw", "Left out here: 181 more clauses", "Left out here: 40 more steps"];
    assert_says(&long_corridor(240), &phrases);
    let report = report(ENDLESS, &["-", "--time-limit", "0.000001"]);
    assert_says(&report, &["No plan was found: the time limit was reached."]);
}

#[test]
fn bad_input_leaves_the_old_report() {
    let folder = scratch(&[("bad.pl", "poss(a, S) :- ."), ("good.xsb", CORRIDOR), ("report.tex", "old")]);
    for [file, output] in [["bad.pl", "."], ["good.xsb", "report.tex"]] {
        assert_eq!(run_in(folder.path(), &["report", file, "--output", output], "").code, 2);
        assert_eq!(fs::read_to_string(folder.path().join("report.tex")).unwrap(), "old");
    }
}

/// The text of the pages, without white space. Nothing may stick out of them.
fn compiled(report: &str) -> String {
    let folder = scratch(&[("report.tex", report)]);
    let output = |name: &str, arguments: &[&str]| {
        let output = Command::new(name).args(arguments).current_dir(folder.path()).output().unwrap();
        let text = String::from_utf8_lossy(&output.stdout).into_owned();
        assert!(output.status.success() && !text.contains("Overfull"), "{text}");
        text
    };
    output("pdflatex", &["-halt-on-error", "-interaction=nonstopmode", "report.tex"]);
    output("pdftotext", &["-raw", "report.pdf", "-"]).split_whitespace().collect()
}

#[test]
#[ignore = "needs LaTeX"]
fn reports_compile() {
    assert!(compiled(&project_file("report/report.tex")).contains(EXERCISE_PLAN));
    assert!(compiled(&broken_course()).contains("two-places"));
    assert!(compiled(&long_corridor(60)).contains("afterstep60"));
    assert!(compiled(&long_corridor(240)).contains("40moresteps"));
}

#[test]
#[ignore = "needs LaTeX"]
fn any_name_is_printed_as_it_is() {
    const SIGNS: &str = r"_&%#\~^${}<|>--ß中";
    let printed = SIGNS.replace('中', "[U+4E2D]");
    let title = compiled(&report(&format!("A{SIGNS}\n{CORRIDOR}"), &["-"]));
    assert!(title.contains(&format!("A{printed}")), "{title}");

    // A quoted atom doubles its backslash, in the file and in the report.
    let (signs, quoted) = (SIGNS.replace('\\', r"\\"), printed.replace('\\', r"\\"));
    let theory = "link('c1-1?', 'c2-1?'). link('c2-1?', 'c3-1?'). at('box?', 'c1-1?', s0).\n\
                  poss('go?'(X, Y), S) :- at(_, X, S), link(X, Y).\n\
                  at(B, Y, do(A, S)) :- A = 'go?'(X, Y), at(B, X, S) ; at(B, Y, S).\n\
                  goal(S) :- at('box?', 'c3-1?', S).";
    let text = compiled(&report_of(&[(&format!("file{SIGNS}.pl"), &theory.replace('?', &signs))]));
    let (body, findings) = text.split_once("Findings").unwrap();
    for part in [body, findings] {
        assert!(part.contains(&format!("file{printed}.pl")), "{part}");
        for name in ["c2-1", "box", "go"] {
            assert!(part.contains(&format!("{name}{quoted}")), "{name} in {part}");
        }
    }
}

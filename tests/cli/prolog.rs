//! SWI-Prolog as the judge of what we print.

use std::path::PathBuf;
use std::process::Command;

use crate::*;

const JUDGE: &str = "
legal(s0).
legal(do(A, S)) :- legal(S), once(poss(A, S)).
judge(S) :- ( legal(S), goal(S) -> writeln(yes) ; writeln(no) ).
";

/// What a goal prints, once the files have loaded without a warning.
fn swipl(files: &[(&str, &str)], goal: &str) -> String {
    let folder = scratch(files);
    let consults: String = files.iter().map(|file| format!("consult('{}'), ", file.0)).collect();
    let arguments = ["-q", "-g", &format!("{consults}{goal}"), "-t", "halt"];
    let output = Command::new("swipl").args(arguments).current_dir(folder.path()).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn prolog_accepts_our_plans_under_the_theory_that_we_print() {
    let mut levels =
        vec![(EXERCISE, "1"), ("domains/exercise-any-target.pl", "1"), ("levels/first.xsb", "1")];
    levels.extend(["1", "2"].map(|level| ("levels/lettered.txt", level)));
    levels.extend(["1", "2", "3", "4", "5", "6"].map(|level| ("levels/warehouse.sok", level)));
    for (file, level) in levels {
        let theory = sitcalc(&["axioms", file, "--level", level, "--format", "prolog"]).out;
        let term = sitcalc(&["solve", file, "--level", level, "--format", "term"]).out;
        let goal = format!("S = {term}, judge(S), S = do(A, Before), judge(Before), judge(do(A, S))");
        assert_eq!(
            swipl(&[("theory.pl", &theory), ("judge.pl", JUDGE)], &goal),
            "yes\nno\nno\n",
            "{file} {level}"
        );
    }
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn prolog_loads_the_axioms_beside_a_level_and_agrees_at_every_step() {
    let (axioms, facts) = (project_file("domains/sokoban.pl"), project_file(EXERCISE));
    let actions =
        sitcalc(&["solve", EXERCISE, "--format", "json"]).rows()[0]["actions"].as_array().unwrap().clone();
    let mut situation = "s0".to_owned();
    for action in actions {
        situation = format!("do({},{situation})", action.as_str().unwrap());
        let goal = format!(
            "_S = {situation}, findall(_X, (poss(_X, _S) ; agent(_X, _S) ; crate(_C, _Y, _S), _X = on(_C, _Y) ; goal(_S), _X = goal), _All), sort(_All, All)"
        );
        let theirs = swipl(
            &[("sokoban.pl", &axioms), ("level.pl", &facts)],
            &format!("{goal}, format('All = ~q~n', [All])"),
        );
        assert_eq!(sitcalc(&["query", EXERCISE, &goal]).out, theirs);
    }
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn any_name_survives_the_way_to_prolog() {
    let facts = r"agent('it''s', s0). crate('X y', cell-2- -3, s0). target(_, [(a:-b), 'é\n', -(1), - - a]).
        connected('it''s', cell-2- -3, east). connected(cell-2- -3, in((a, b)), east).
        connected(in((a, b)), [(a:-b), 'é\n', -(1), - - a], east).";
    let run = |command: &str, format: &str| {
        with_files(&[("odd.pl", facts)], &[command, "odd.pl", "--format", format]).out
    };
    let plan = format!("plan({}).", run("solve", "term"));
    assert_eq!(
        swipl(
            &[("theory.pl", &run("axioms", "prolog")), ("judge.pl", JUDGE), ("plan.pl", &plan)],
            "plan(S), judge(S)"
        ),
        "yes\n"
    );
}

/// It is broken on purpose, and does not load.
const FIRST_ATTEMPT: &str = "domains/first-attempt.pl";

fn prolog_files(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.flat_map(|path| if path.is_dir() { prolog_files(&path) } else { vec![path] });
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "pl")).collect()
}

/// A domain has none: it waits for an instance.
fn has_initial_state(file: &Path) -> bool {
    let text = std::fs::read_to_string(file).unwrap();
    let mut code = text.lines().filter(|line| !line.starts_with('%'));
    code.any(|line| line.contains("s0)") || line.contains("[])"))
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn prolog_agrees_at_every_step_of_random_walks_through_every_theory() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let [sokoban, walks] = ["domains/sokoban.pl", "tests/cli/walks.pl"].map(|path| root.join(path));
    let files = ["domains", "tests/styles"].into_iter().flat_map(|folder| prolog_files(&root.join(folder)));
    // A hidden instance and a file of procedures have no axioms of their own, and some submissions are broken on purpose.
    let parts = ["domains/class/hidden", "domains/class/submissions", "domains/golog/crates.pl"]
        .map(|folder| root.join(folder));
    let files = files.filter(|file| !parts.iter().any(|folder| file.starts_with(folder)));
    let files: Vec<_> =
        files.filter(|file| !file.ends_with(FIRST_ATTEMPT) && has_initial_state(file)).collect();
    assert!(files.len() >= 20, "{files:?}");
    for file in &files {
        let goal = format!(
            "consult({file:?}), (current_predicate(poss/2) -> true ; consult({sokoban:?})), \
             use_module({walks:?}), print_walks(3, 16)"
        );
        let (steps, file) = (swipl(&[], &goal), file.to_str().unwrap());
        assert_ne!(steps, "", "{file}");
        for step in steps.lines() {
            let [plan, question, answer] = step.split('\t').collect::<Vec<_>>()[..] else { panic!("{step}") };
            let run = sitcalc(&["query", file, question, "--after", plan]);
            assert_eq!(run.out.trim_end(), answer, "{file} after {plan}: {}", run.err);
        }
    }
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn prolog_accepts_our_lines_under_the_axioms_of_a_rulesheet() {
    for game in ["domains/games/tictactoe.hrf", "domains/games/tictactoe-solo.hrf"] {
        let (axioms, line) =
            (sitcalc(&["axioms", game, "-f", "prolog"]).out, sitcalc(&["solve", game, "-f", "term"]).out);
        let goal = format!("judge({}), judge(do(mark(1,1), s0))", line.trim());
        assert_eq!(swipl(&[("game.pl", &axioms), ("judge.pl", JUDGE)], &goal), "yes\nno\n", "{game}");
    }
}

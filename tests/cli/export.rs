use std::process::Command;

use insta::assert_snapshot;

use crate::*;

fn exported(folder: &Path) -> String {
    ["domain.pddl", "problem.pddl"].map(|name| std::fs::read_to_string(folder.join(name)).unwrap()).join("\n")
}

#[test]
fn a_level_becomes_a_domain_and_a_problem() {
    let folder = scratch(&[("level", "#####\n#@$.#\n#####")]);
    assert_eq!(run_in(folder.path(), &["export", "level", "--output", "out/pddl"], "").code, 0);
    assert_snapshot!(exported(&folder.path().join("out/pddl")));
}

#[test]
fn a_theory_that_cannot_be_grounded_leaves_the_old_files() {
    let counter = "poss(up, _). goal(S) :- n(3, S).\nn(0, s0). n(N, do(up, S)) :- n(M, S), N is M + 1.";
    let folder = scratch(&[("counter.pl", counter), ("domain.pddl", "old"), ("problem.pddl", "old")]);
    let run = run_in(folder.path(), &["export", "counter.pl", "--output", "."], "");
    assert_eq!(
        (run.code, run.err.contains("cannot be grounded"), &*exported(folder.path())),
        (2, true, "old\nold")
    );
}

#[test]
#[ignore = "needs Fast Downward, from the Python package up-fast-downward"]
fn fast_downward_finds_plans_of_the_same_length() {
    let odd = "poss(go(X, Y), S) :- and(X, S), e(X, Y). e('A', a). e(a, 'a)'). e('a)', 1). and('A', s0).
        and(Y, do(go(_, Y), _)). goal(S) :- and(1, S).";
    let mut theories = ["exercise", "exercise-any-target", "exercise-keys", "towers"]
        .map(|name| project_file(&format!("domains/{name}.pl")))
        .to_vec();
    theories.push(odd.into());
    let find = "from importlib.util import find_spec; print(find_spec('up_fast_downward').submodule_search_locations[0], end='')";
    let package =
        String::from_utf8(Command::new("python3").args(["-c", find]).output().unwrap().stdout).unwrap();
    for theory in theories {
        let folder = scratch(&[("theory.pl", &theory)]);
        assert_eq!(run_in(folder.path(), &["export", "theory.pl", "--output", "."], "").code, 0);
        let arguments = [
            &*format!("{package}/downward/fast-downward.py"),
            "domain.pddl",
            "problem.pddl",
            "--search",
            "astar(blind())",
        ];
        let output = Command::new("python3").args(arguments).current_dir(folder.path()).output().unwrap();
        let ours = run_in(folder.path(), &["solve", "theory.pl", "--format", "json"], "").rows()[0]["moves"]
            .to_string();
        let log = String::from_utf8_lossy(&output.stdout);
        assert!(log.contains(&format!("Plan length: {ours} step(s)")), "{log}");
    }
}
